#include "poly/ring.hpp"

#include <bit>

#include "camelot/poly/poly.hpp"
#include "poly/short_inputs.hpp"

namespace camelot::detail {
namespace {

// A factor this many times as long as the other is multiplied in blocks.
constexpr std::size_t kUnbalanced = 16;

void cyclic_product(Engine& engine, Rows out, Rows a, Rows b, std::size_t size, std::size_t first,
                    std::size_t batch = 1) {
  engine.convolve(
      {.size = size, .batch = batch, .left = {a}, .right = {b}, .out = {out}, .first = first});
}

// Overlap-save: each block of `a` gives the coefficients whose terms all lie inside it.
void multiply_in_blocks(Engine& engine, Rows out, Rows a, Rows b) {
  const std::size_t size = 4 * std::bit_ceil(b.length);
  const std::size_t overlap = b.length - 1;
  const std::size_t gain = size - overlap;
  const std::size_t blocks = (a.length - overlap) / gain;
  const std::size_t done = overlap + blocks * gain;
  multiply_window(engine, out.first(overlap), a, b);
  cyclic_product(engine, out.split(overlap, gain, gain), a.split(0, size, gain),
                 b.split(0, b.length, 0), size, overlap, blocks);
  multiply_window(engine, out.slice(done), a, b, done);
}

// A product a little longer than `size`: the few coefficients that wrap round are found apart.
void multiply_with_wrap(Engine& engine, Rows out, Rows a, Rows b, std::size_t size) {
  const Array top = engine.allocate(a.length + b.length - 1 - size);
  multiply_window(engine, top, a, b, size);
  cyclic_product(engine, out.first(size), a, b, size, 0);
  engine.subtract(out.first(top.length), out, top);
  engine.assign(out.slice(size), top);
}

void multiply_without_ntt(Engine& engine, Rows out, Rows a, Rows b, std::size_t first) {
  const std::size_t ring = std::bit_ceil(a.length + b.length - 1);
  const Array product = engine.allocate(ring);
  schoenhage_strassen(engine, product, engine.copy_of(a, ring), engine.copy_of(b, ring), ring);
  engine.assign(out, product.slice(first));
}

// The polynomial modulo x^size - 1.
Array wrapped(Engine& engine, Rows f, std::size_t size) {
  if (f.length <= size) return {f};
  Array sum = engine.allocate(size);
  const std::size_t both = std::min(size, f.length - size);
  engine.add(sum.first(both), f, f.slice(size));
  engine.assign(sum.slice(both), f.slice(both));
  for (std::size_t first = 2 * size; first < f.length; first += size)
    engine.add(sum.first(f.length - first), sum, f.slice(first));
  return sum;
}

// Extends quotient[0 .. known) of a / b by the terms `next`, given as many terms of 1 / b.
void extend_quotient(Engine& engine, Rows next, Rows known, Rows a, Rows b, Rows inverse) {
  const Rows rest = a.slice(known.length, next.length);
  const Array error = engine.allocate(std::min(next.length, std::max(rest.length, b.length - 1)));
  multiply_window(engine, error, known, b, known.length);
  engine.subtract(error.first(rest.length), rest, error);
  engine.negate(error.slice(rest.length), error.slice(rest.length));
  multiply_window(engine, next, error, inverse);
}

}  // namespace

Demand product_demand(std::size_t length) {
  constexpr std::size_t kArrays = 10;  // Two transforms for each of three primes, and the data.
  return {.time = length, .memory = kArrays * std::bit_ceil(length)};
}

void multiply_window(Engine& engine, Rows out, Rows a, Rows b, std::size_t first) {
  if (out.length == 0) return;
  a = a.first(first + out.length);
  b = b.first(first + out.length);
  if (a.length == 0 || b.length == 0 || first >= a.length + b.length - 1) return engine.zero(out);
  // Drop the low coefficients that cannot reach the window.
  for (int factor = 0; factor < 2; ++factor, std::swap(a, b)) {
    const std::size_t unused = first - std::min(first, b.length - 1);
    a = a.slice(unused);
    first -= unused;
  }
  if (a.length < b.length) std::swap(a, b);
  const std::size_t full = a.length + b.length - 1;
  engine.zero(out.slice(full - first));
  out = out.first(full - first);

  // Coefficients may wrap round as long as they land below the window.
  const std::size_t size = std::bit_ceil(std::max(first + out.length, full - first));
  const std::size_t longest = engine.cutoffs.longest_convolution;
  const std::size_t half = size / 2;
  const bool worth_splitting = b.length >= engine.cutoffs.split_product || size > longest;
  if (first == 0 && worth_splitting) {
    if (a.length / kUnbalanced >= b.length && 4 * std::bit_ceil(b.length) <= longest) {
      return multiply_in_blocks(engine, out, a, b);
    }
    if (a.length <= half && full - half <= half / 4 && half <= longest) {
      return multiply_with_wrap(engine, out, a, b, half);
    }
  }
  if (size > longest) return multiply_without_ntt(engine, out, a, b, first);
  cyclic_product(engine, out, a, b, size, first);
}

// Newton's iteration: the known terms serve as the inverse that finds as many again.
void extend_inverse(Engine& engine, Rows next, Rows known, Rows a) {
  extend_quotient(engine, next, known, {}, a, known);
}

void invert_series(Engine& engine, Rows out, Rows a) {
  engine.invert(out.first(1), a);
  for (std::size_t known = 1; known < out.length; known *= 2) {
    extend_inverse(engine, out.slice(known, known), out.first(known), a);
  }
}

void divide_series(Engine& engine, Rows out, Rows a, Rows b) {
  if (out.length == 0) return;
  // The inverse is needed to half the precision at most (Karp and Markstein 1997).
  const std::size_t block =
      std::min(std::bit_floor((out.length + 1) / 2),
               std::max(std::bit_ceil(b.length), engine.cutoffs.division_block));
  const Array inverse = engine.allocate(block);
  invert_series(engine, inverse, b);
  multiply_window(engine, out.first(block), a, inverse);
  for (std::size_t known = block; known < out.length; known += block) {
    extend_quotient(engine, out.slice(known, block), out.first(known), a, b, inverse);
  }
}

Array quotient_of(Engine& engine, Rows a, Rows b) {
  const std::size_t length = a.length < b.length ? 0 : a.length - b.length + 1;
  const Array reversed = engine.allocate(length);
  divide_series(engine, reversed, engine.copy_of(a.reversed(), length),
                engine.copy_of(b.reversed(), std::min(length, b.length)));
  return engine.copy_of(reversed.reversed(), length);
}

Array remainder_of(Engine& engine, Rows a, Rows b, Rows quotient) {
  Array remainder = engine.allocate(b.length - 1);
  // The remainder is also its own residue modulo x^size - 1, which takes transforms half as long.
  const std::size_t size = std::bit_ceil(remainder.length);
  if (quotient.length >= engine.cutoffs.split_product && quotient.length <= 2 * size &&
      remainder.length + quotient.length > size + size / 4 &&
      size <= engine.cutoffs.longest_convolution) {
    cyclic_product(engine, remainder, wrapped(engine, quotient, size), wrapped(engine, b, size),
                   size, 0);
    engine.subtract(remainder, wrapped(engine, a, size), remainder);
    return remainder;
  }
  multiply_window(engine, remainder, quotient, b);
  // Where `a` is shorter than this the quotient is empty, and the rest is 0 already.
  engine.subtract(remainder.first(a.length), a, remainder);
  return remainder;
}

void erased_multiply(const Request& request, Input a, Input b, const Output& product) {
  const std::size_t length = product_length(a.size, b.size);
  require_at_most(request, "the product's length", length, kMaxLength);
  if (short_multiply(request, a, b, product)) return;
  const Call call(request, product_demand(length));
  call.produce(product, length, [&](Rows result) {
    multiply_window(call.engine(), result, call.read(a), call.read(b));
  });
}

void erased_quorem(const Request& request, Input a, Input b, const Output& quotient,
                   const Output& remainder) {
  if (b.size == 0) refuse(request, "division by zero: the divisor is the zero polynomial");
  require_at_most(request, "the length", std::max(a.size, b.size), kMaxLength);
  if (short_quorem(request, a, b, quotient, remainder)) return;
  const Call call(request, product_demand(2 * a.size));
  Engine& engine = call.engine();
  const Array dividend = call.read(a);
  const Array divisor = call.read(b);
  if (request.device_data && engine.find_last(divisor.slice(b.size - 1), true) != 0) {
    refuse(request, "division by zero: the divisor's last coefficient is 0");
  }
  const Array whole = quotient_of(engine, dividend, divisor);
  const Array rest = remainder ? remainder_of(engine, dividend, divisor, whole) : Array{};
  if (quotient) call.write(quotient, whole);
  if (remainder) call.write(remainder, rest);
}

void erased_inverse_series(const Request& request, Input f, std::size_t terms,
                           const Output& inverse) {
  require_at_most(request, "the number of terms", terms, kMaxLength);
  const Call call(request, product_demand(2 * terms));
  const Array series = call.read({f.words, std::min(f.size, std::max<std::size_t>(terms, 1))});
  if (call.engine().find_last(series.first(1), false) == 0) {
    refuse(request, "division by zero: the constant term is 0");
  }
  call.produce(inverse, terms, [&](Rows result) { invert_series(call.engine(), result, series); });
}

}  // namespace camelot::detail
