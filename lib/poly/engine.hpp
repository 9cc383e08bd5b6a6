// The batched primitives that every polynomial algorithm is written over.
//
// An engine computes in one field, in one kind of memory, for one call. It is not thread-safe. On
// the GPU every primitive only enqueues work, except those that return a result.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "camelot/core/context.hpp"
#include "camelot/core/device_vector.hpp"
#include "camelot/core/host_device.hpp"
#include "camelot/field/zp.hpp"

namespace camelot::detail {

// A view of `length` elements, and of further rows like it. Distances count 32-bit words, so
// slicing needs no knowledge of the element's width.
struct Rows {
  std::uint32_t* data = nullptr;
  std::size_t length = 0;
  std::ptrdiff_t step = 0;    // From one element to the next.
  std::ptrdiff_t stride = 0;  // From one row to the next.

  [[nodiscard]] CAMELOT_HOST_DEVICE std::uint32_t* at(std::size_t row, std::size_t i) const {
    return data + static_cast<std::ptrdiff_t>(row) * stride + static_cast<std::ptrdiff_t>(i) * step;
  }
  // Up to `count` elements from `begin`.
  [[nodiscard]] Rows slice(std::size_t begin, std::size_t count = SIZE_MAX) const {
    if (begin >= length) return {data, 0, step, stride};
    return {at(0, begin), std::min(count, length - begin), step, stride};
  }
  [[nodiscard]] Rows first(std::size_t count) const { return slice(0, count); }
  [[nodiscard]] Rows reversed() const {
    return length == 0 ? *this : Rows{at(0, length - 1), length, -step, stride};
  }
  // Every `distance`-th element, from the first.
  [[nodiscard]] Rows every(std::size_t distance) const {
    return {data, (length + distance - 1) / distance, step * static_cast<std::ptrdiff_t>(distance),
            stride};
  }
  // The first element, `count` times.
  [[nodiscard]] Rows repeated(std::size_t count) const { return {data, count, 0, stride}; }
  // Rows of `count` elements, the first at `begin` and the others `distance` elements apart.
  [[nodiscard]] Rows split(std::size_t begin, std::size_t count, std::size_t distance) const {
    return {at(0, begin), count, step, step * static_cast<std::ptrdiff_t>(distance)};
  }
  [[nodiscard]] Rows row(std::size_t index) const { return {at(index, 0), length, step, stride}; }
};

struct FreeMemory {
  void operator()(void* data) const noexcept { std::free(data); }
};
using HostWords = std::unique_ptr<std::uint32_t, FreeMemory>;

// Uninitialised and aligned for any vector. Throws ResourceError if memory is short.
[[nodiscard]] HostWords allocate_words(std::size_t count);

// Consecutive elements in an engine's memory, which it owns unless it borrows the caller's.
struct Array : Rows {
  HostWords host{};
  DeviceBuffer device{};
};

enum class ElementOp {
  zero,      // out = 0
  copy,      // out = a
  negate,    // out = -a
  invert,    // out = 1 / a, or 0 where a is 0
  add,       // out = a + b
  subtract,  // out = a - b
  multiply,  // out = a * b
};

// `batch` independent products of small matrices whose entries are polynomials modulo
// x^size - 1. Item i takes row i of each view. All elements are consecutive, no operand is empty
// or longer than `size`, and no output overlaps an operand.
struct Convolution {
  static constexpr std::size_t kMaxEntries = 4;

  std::size_t size = 0;  // A power of two, at most Cutoffs::longest_convolution.
  std::size_t batch = 1;
  unsigned rows = 1;  // Each dimension is 1 or 2, and matrices are stored by rows.
  unsigned inner = 1;
  unsigned columns = 1;
  std::array<Rows, kMaxEntries> left{};   // rows by inner
  std::array<Rows, kMaxEntries> right{};  // inner by columns
  std::array<Rows, kMaxEntries> out{};    // rows by columns, all of one length
  std::size_t first = 0;    // `out` receives coefficients first .. first + length - 1 < size.
  bool schoolbook = false;  // Forbids transforms.

  [[nodiscard]] CAMELOT_HOST_DEVICE unsigned outputs() const { return rows * columns; }
  // The entries of `left`, then those of `right`.
  [[nodiscard]] CAMELOT_HOST_DEVICE unsigned operands() const { return (rows + columns) * inner; }
  [[nodiscard]] CAMELOT_HOST_DEVICE const Rows& operand(unsigned index) const {
    return index < rows * inner ? left[index] : right[index - rows * inner];
  }
  // The operands of term `term` < inner of an output.
  [[nodiscard]] CAMELOT_HOST_DEVICE unsigned left_operand(unsigned output, unsigned term) const {
    return output / columns * inner + term;
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE unsigned right_operand(unsigned output, unsigned term) const {
    return rows * inner + term * columns + output % columns;
  }
  // The most products of two elements that one coefficient sums.
  [[nodiscard]] std::size_t terms() const;
};

// The state of Euclid's algorithm on a pair (f, g): the degree of f, and a bound on that of g.
struct Degrees {
  std::ptrdiff_t f = 0;
  std::ptrdiff_t g = 0;
};

// Euclid's algorithm, one coefficient at a time. F and G hold the coefficients of f and g from
// the top down, and the matrix M starts as the identity. While degrees.g >= stop, and at most
// F.length times:
//
//   if G[0] != 0 and degrees.g < degrees.f: swap F with G, the degrees, and the rows of M
//   c = G[0] / F[0];  G = (G - c F) / z;  M[1] -= c M[0];  M[0] *= z;  degrees.g -= 1
//
// After n steps, z^n times the new (F, G) is M(z) times the old, and M has degree at most n.
struct EuclidSteps {
  Rows f{};  // F and G: consecutive, of one length, and left unchanged. F[0] is not 0.
  Rows g{};
  Rows matrix{};  // Receives M by rows: four rows of F.length + 1 coefficients.
  Degrees degrees{};
  std::ptrdiff_t stop = 0;
  Rows last{};  // On the host, if `matrix` is empty, M is not kept and this receives the last F.
  // On the host, an element to multiply by what the steps take out of the resultant of f and g: the
  // sign of each swap, and F[0] for each step that leaves degrees.g at 0 or more.
  std::uint32_t* resultant = nullptr;
};

// One level of a transform whose entries are polynomials modulo x^ring + 1. `in` is a sequence of
// blocks, each `half` entries u and then `half` entries v. Forward, (u, v) becomes
// (u + x^e v, u - x^e v); backward, (u + v, x^-e (u - v)). The exponent e is shift(block).
struct SsLevel {
  Rows out{};  // Consecutive, of one length, and not overlapping.
  Rows in{};
  std::size_t ring = 0;  // These three are powers of two.
  std::size_t half = 0;
  std::size_t blocks = 0;  // In one transform. `in` may hold many transforms.
  bool backward = false;

  // In (0, ring).
  [[nodiscard]] CAMELOT_HOST_DEVICE std::size_t shift(std::size_t block) const;
};

// The low bits of `index` in reverse order, as many as index the power of two `length`.
CAMELOT_HOST_DEVICE inline std::size_t reverse_bits(std::size_t index, std::size_t length) {
#ifdef __CUDA_ARCH__
  return length == 1 ? 0 : __brevll(index) >> (__clzll(static_cast<long long>(length)) + 1);
#else
  std::size_t reversed = 0;
  for (; length > 1; length /= 2, index /= 2) reversed = 2 * reversed + index % 2;
  return reversed;
#endif
}

CAMELOT_HOST_DEVICE inline std::size_t SsLevel::shift(std::size_t block) const {
  return (2 * reverse_bits(block, blocks) + 1) * (ring / 2 / blocks);
}

// The sizes at which the algorithms change method. The defaults suit one-word fields on a CPU.
struct Cutoffs {
  // Longer products take Schönhage-Strassen.
  std::size_t longest_convolution = std::size_t{1} << 26;
  // A product with a factor shorter than this is not worth cutting up to save on transforms.
  std::size_t split_product = 128;
  // The fewest terms of a series quotient that are found at once.
  std::size_t division_block = 64;
  // Polynomials of up to this many coefficients are evaluated by Horner's rule.
  std::size_t horner = 256;
  // The most steps given to euclid_steps(). Just under a power of two, so that products of the
  // matrices fit transforms of half that length.
  std::size_t euclid_steps = 248;
  // Schönhage-Strassen multiplies rings up to this length, at least 4, by the schoolbook method.
  std::size_t ss_schoolbook = 128;
  // It takes this many elements at a time, so that they stay in the cache.
  std::size_t ss_chunk = std::size_t{1} << 14;
};

class Engine {
 public:
  // `in_gpu_memory` says where arrays live. The field's prime must outlive the engine.
  Engine(FieldRef field, Context context, bool in_gpu_memory)
      : field_(field), context_(std::move(context)), in_gpu_memory_(in_gpu_memory) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Applies `op` to `rows` rows of out.length elements, with any steps and strides. `out` may be
  // the same view as `a` or `b`, but must not overlap them otherwise.
  virtual void map(ElementOp op, Rows out, Rows a, Rows b, std::size_t rows) = 0;
  // out[i] = first + i * increment, an integer in [0, 2^32).
  virtual void ramp(Rows out, std::uint32_t first, int increment) = 0;
  // One past the last position whose element is zero, or is not; 0 if there is none.
  [[nodiscard]] virtual std::size_t find_last(Rows a, bool zero) = 0;
  virtual void convolve(const Convolution& job) = 0;
  // Returns the degrees after the steps.
  [[nodiscard]] virtual Degrees euclid_steps(const EuclidSteps& job) = 0;
  virtual void ss_level(const SsLevel& level) = 0;
  // Frees what it keeps between convolutions.
  virtual void drop_workspace() {}

  [[nodiscard]] FieldRef field() const { return field_; }
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] bool in_gpu_memory() const { return in_gpu_memory_; }

  // Uninitialised.
  [[nodiscard]] Array allocate(std::size_t length) const;
  // A consecutive copy of `a`, cut or padded with zeros to `length`.
  [[nodiscard]] Array copy_of(Rows a, std::size_t length);
  [[nodiscard]] Array constant(std::uint32_t value);
  // `a` without the zeros at its end.
  [[nodiscard]] Array trimmed(Array a);

  // out = a, cut or padded with zeros.
  void assign(Rows out, Rows a, std::size_t rows = 1);
  void zero(Rows out, std::size_t rows = 1) { map(ElementOp::zero, out, out, out, rows); }
  void negate(Rows out, Rows a, std::size_t rows = 1) { map(ElementOp::negate, out, a, a, rows); }
  void invert(Rows out, Rows a) { map(ElementOp::invert, out, a, a, 1); }
  void add(Rows out, Rows a, Rows b, std::size_t rows = 1) { map(ElementOp::add, out, a, b, rows); }
  void subtract(Rows out, Rows a, Rows b, std::size_t rows = 1) {
    map(ElementOp::subtract, out, a, b, rows);
  }
  void multiply(Rows out, Rows a, Rows b, std::size_t rows = 1) {
    map(ElementOp::multiply, out, a, b, rows);
  }

  Cutoffs cutoffs{};

 private:
  FieldRef field_;
  Context context_;
  bool in_gpu_memory_;
};

// An engine that computes on the GPU or the CPU. The caller holds a GpuScope for the former.
[[nodiscard]] std::unique_ptr<Engine> make_engine(FieldRef field, const Context& context,
                                                  bool on_gpu);

// The CPU's engine is for one-word fields, and the GPU's for fields of one or two words. The wide
// engine serves the rest. It keeps its arrays in host memory, and `on_gpu` says where it computes
// products.
[[nodiscard]] std::unique_ptr<Engine> make_cpu_engine(FieldRef field, const Context& context);
[[nodiscard]] std::unique_ptr<Engine> make_gpu_engine(FieldRef field, const Context& context);
[[nodiscard]] std::unique_ptr<Engine> make_wide_engine(FieldRef field, const Context& context,
                                                       bool on_gpu);

}  // namespace camelot::detail
