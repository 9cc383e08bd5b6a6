// Schönhage-Strassen multiplication (Schönhage 1977; von zur Gathen and Gerhard, section 8.3).
//
// With y = x^piece, a polynomial modulo x^ring + 1 is one modulo y^pieces + 1 whose coefficients
// fit the ring modulo x^(2 piece) + 1. There x is a root of unity of order 4 piece, so a transform
// in y needs only additions and shifts.
#include "camelot/poly/ss_mul.hpp"

#include <bit>

#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "poly/ring.hpp"

namespace camelot::detail {
namespace {

// Threads take this many chunks at a time, which outweighs the cost of starting them.
constexpr std::size_t kChunksPerTask = 4;

// The greatest number of pieces for which the smaller ring has the roots.
std::size_t piece_count(std::size_t ring) { return std::size_t{1} << std::bit_width(ring) / 2; }

void schoolbook(Engine& engine, Rows out, Rows a, Rows b, std::size_t ring) {
  // The product is the middle of (-a + x^ring a) * b.
  const std::size_t batch = out.length / ring;
  const Array twice = engine.allocate(2 * out.length);
  engine.negate(twice.split(0, ring, 2 * ring), a.split(0, ring, ring), batch);
  engine.assign(twice.split(ring, ring, 2 * ring), a.split(0, ring, ring), batch);
  engine.convolve({.size = 2 * ring,
                   .batch = batch,
                   .left = {twice.split(0, 2 * ring, 2 * ring)},
                   .right = {b.split(0, ring, ring)},
                   .out = {out.split(0, ring, ring)},
                   .first = ring,
                   .schoolbook = true});
}

void transform_pieces(Engine& engine, Array& data, Array& spare, std::size_t ring, bool backward) {
  const std::size_t pieces = piece_count(ring);
  for (std::size_t level = 1; level < pieces; level *= 2) {
    check_cancelled(engine.context());
    const std::size_t blocks = backward ? pieces / 2 / level : level;
    engine.ss_level({.out = spare,
                     .in = data,
                     .ring = 2 * ring / pieces,
                     .half = pieces / 2 / blocks,
                     .blocks = blocks,
                     .backward = backward});
    std::swap(data, spare);
  }
}

void unscaled_products(Engine& engine, Rows out, Rows a, Rows b, std::size_t ring);

// Gives the products times the piece counts of all depths.
void split_and_multiply(Engine& engine, Rows out, Rows a, Rows b, std::size_t ring) {
  if (ring <= engine.cutoffs.ss_schoolbook) return schoolbook(engine, out, a, b, ring);
  const std::size_t piece = ring / piece_count(ring);
  const std::size_t pieces = out.length / piece;
  Array spare = engine.allocate(2 * out.length);
  const auto transformed = [&](Rows factor) {
    Array data = engine.allocate(2 * out.length);
    engine.assign(data.split(0, 2 * piece, 2 * piece), factor.split(0, piece, piece), pieces);
    transform_pieces(engine, data, spare, ring, false);
    return data;
  };
  Array left = transformed(a);
  const Array right = transformed(b);
  unscaled_products(engine, spare, left, right, 2 * piece);
  transform_pieces(engine, spare, left, ring, true);

  // Each piece's upper half belongs to the next piece, and the last one's, negated, to the first.
  engine.add(out.split(piece, piece, piece), spare.split(2 * piece, piece, 2 * piece),
             spare.split(piece, piece, 2 * piece), pieces - 1);
  engine.subtract(out.split(0, piece, ring), spare.split(0, piece, 2 * ring),
                  spare.split(2 * ring - piece, piece, 2 * ring), out.length / ring);
}

// The same, a chunk at a time.
void unscaled_products(Engine& engine, Rows out, Rows a, Rows b, std::size_t ring) {
  const std::size_t chunk = round_up(engine.cutoffs.ss_chunk, ring);
  const std::size_t task = kChunksPerTask * chunk;
  const auto run = [&](Engine& worker, std::size_t begin, std::size_t end) {
    for (; begin < end; begin += chunk) {
      split_and_multiply(worker, out.slice(begin, chunk), a.slice(begin, chunk),
                         b.slice(begin, chunk), ring);
    }
  };
  if (engine.in_gpu_memory() || out.length <= task) return run(engine, 0, out.length);
  const Context single = inner_context(engine.context(), 1);
  parallel_ranges(engine.context(), out.length, task, [&](std::size_t begin, std::size_t end) {
    const auto worker = make_engine(engine.field(), single, false);
    worker->cutoffs = engine.cutoffs;
    run(*worker, begin, end);
  });
}

}  // namespace

void schoenhage_strassen(Engine& engine, Rows out, Rows a, Rows b, std::size_t ring) {
  unscaled_products(engine, out, a, b, ring);
  std::uint64_t scale = 1;
  for (; ring > engine.cutoffs.ss_schoolbook; ring = 2 * ring / piece_count(ring)) {
    scale *= piece_count(ring);
  }
  // Each depth doubles the data, so the scale can pass 2^32 although the ring's length cannot.
  constexpr std::uint64_t kLargestDivisor = 1U << 30;
  while (scale > 1) {
    const auto divisor = static_cast<std::uint32_t>(std::min(scale, kLargestDivisor));
    const Array factor = engine.constant(divisor);
    engine.invert(factor, factor);
    engine.multiply(out, out, factor.repeated(out.length));
    scale /= divisor;
  }
}

void erased_ss_mul(const Request& request, Input a, Input b, std::size_t length,
                   const Output& products) {
  require_length(request.name, "the second factor", b.size, a.size);
  require_at_most(request, "the length", a.size, kMaxLength);
  if (a.size != 0 && !std::has_single_bit(length)) {
    refuse(request, text("the length must be a power of two, got {}", length));
  }
  if (a.size != 0 && a.size % length != 0) {
    refuse(request, text("{} coefficients are not whole polynomials of length {}", a.size, length));
  }
  const Call call(request, product_demand(2 * a.size));
  if (a.size == 0) return;
  call.produce(products, a.size, [&](Rows result) {
    schoenhage_strassen(call.engine(), result, call.read(a), call.read(b), length);
  });
}

}  // namespace camelot::detail
