#include "poly/cpu/word_loops.hpp"

#include <algorithm>

#include "poly/primitives.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poly/cpu/word_loops.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

using Field = WidestField;
using Words = Field::Words;
constexpr std::size_t kLanes = Field::kLanes;

// Rows with fewer outputs than this take the scalar schoolbook loop.
constexpr std::size_t kVectorSchoolbook = 4;

// Montgomery's trick, with a chain in each lane. `out` may be `a`. Returns how many it inverted.
std::size_t invert_vectors(Modulus modulus, std::uint32_t* out, const std::uint32_t* a,
                           std::size_t count) {
  constexpr std::size_t kChain = 64;
  const Field field(modulus);
  const Words one = Field::splat(modulus.one());
  const Words zero = Field::splat(0);
  std::size_t done = 0;
  while (const std::size_t vectors = std::min(kChain, (count - done) / kLanes)) {
    Words before[kChain];
    Words product = one;
    for (std::size_t i = 0; i < vectors; ++i) {
      before[i] = product;
      const Words value = Field::load(a + done + i * kLanes);
      product = field.mul(product, hn::IfThenElse(hn::Eq(value, zero), one, value));
    }
    Words inverse = one;
    for (std::uint32_t exponent = modulus.prime() - 2; exponent != 0; exponent /= 2) {
      if (exponent % 2 == 1) inverse = field.mul(inverse, product);
      product = field.mul(product, product);
    }
    for (std::size_t i = vectors; i-- > 0;) {
      const Words value = Field::load(a + done + i * kLanes);
      const auto absent = hn::Eq(value, zero);
      Field::store(hn::IfThenZeroElse(absent, field.mul(inverse, before[i])),
                   out + done + i * kLanes);
      inverse = field.mul(inverse, hn::IfThenElse(absent, one, value));
    }
    done += vectors * kLanes;
  }
  return done;
}

// The leading elements of a row that vectors can take. Returns their number.
std::size_t map_vectors(Modulus modulus, const Field& field, ElementOp op, Rows out, Rows a,
                        Rows b) {
  if (out.step != 1 || a.step != 1 || (b.step != 0 && b.step != 1)) return 0;
  const std::size_t whole = out.length / kLanes * kLanes;
  switch (op) {
    case ElementOp::zero:
      std::fill_n(out.data, out.length, 0);
      return out.length;
    case ElementOp::copy:
      if (out.data != a.data) std::copy_n(a.data, out.length, out.data);
      return out.length;
    case ElementOp::invert:
      return invert_vectors(modulus, out.data, a.data, whole);
    default:
      break;
  }
  for (std::size_t i = 0; i < whole; i += kLanes) {
    const Words x = Field::load(a.data + i);
    const Words y = b.step == 0 ? Field::splat(*b.data) : Field::load(b.data + i);
    Field::store(op == ElementOp::multiply ? field.mul(x, y)
                 : op == ElementOp::add    ? field.add(x, y)
                 : op == ElementOp::negate ? field.sub(Field::splat(0), x)
                                           : field.sub(x, y),
                 out.data + i);
  }
  return whole;
}

void map_kernel(Modulus modulus, ElementOp op, Rows out, Rows a, Rows b, std::size_t rows) {
  const Field field(modulus);
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t i = map_vectors(modulus, field, op, out.row(row), a.row(row), b.row(row));
    for (; i < out.length; ++i) map_element(WordArithmetic(modulus), op, out, a, b, row, i);
  }
}

// Outputs overlap no input, so the last vector may repeat some of the work.
HWY_INLINE void sum_and_difference(Modulus modulus, const Field& field, std::uint32_t* sum,
                                   std::uint32_t* difference, const std::uint32_t* a,
                                   const std::uint32_t* b, std::size_t count) {
  if (count < kLanes) {
    for (std::size_t i = 0; i < count; ++i) {
      sum[i] = modulus.add(a[i], b[i]);
      difference[i] = modulus.sub(a[i], b[i]);
    }
    return;
  }
  for (std::size_t next = 0; next < count; next += kLanes) {
    const std::size_t i = std::min(next, count - kLanes);
    const Words x = Field::load(a + i);
    const Words y = Field::load(b + i);
    Field::store(field.add(x, y), sum + i);
    Field::store(field.sub(x, y), difference + i);
  }
}

void ss_level_kernel(Modulus modulus, const SsLevel& level) {
  const Field field(modulus);
  const std::size_t distance = level.half * level.ring;
  for (std::size_t block = 0; 2 * block * distance < level.in.length; ++block) {
    const std::size_t shift = level.shift(block % level.blocks);
    const std::size_t rest = level.ring - shift;
    for (std::size_t entry = 0; entry < level.half; ++entry) {
      const std::size_t offset = 2 * block * distance + entry * level.ring;
      const std::uint32_t* u = level.in.data + offset;
      const std::uint32_t* v = u + distance;
      std::uint32_t* low = level.out.data + offset;
      std::uint32_t* high = low + distance;
      // What wraps round changes sign.
      if (level.backward) {
        sum_and_difference(modulus, field, low, high + rest, v, u, shift);
        sum_and_difference(modulus, field, low + shift, high, u + shift, v + shift, rest);
      } else {
        sum_and_difference(modulus, field, high, low, u, v + rest, shift);
        sum_and_difference(modulus, field, low + shift, high + shift, u + shift, v, rest);
      }
    }
  }
}

// Writes the centred elements, and then kLanes + 1 zeros.
HWY_INLINE void copy_centred(Modulus modulus, const Field& field, std::uint32_t* to, Rows from) {
  std::size_t i = 0;
  for (; i + kLanes <= from.length; i += kLanes) {
    Field::store(field.centre(Field::load(from.data + i)), to + i);
  }
  Field::store(Field::splat(0), to + from.length + 1);
  to[from.length] = 0;
  for (; i < from.length; ++i) to[i] = centred(from.data[i], modulus.prime());
}

// Coefficients k .. k + kLanes - 1 of a * b, where `a` has zeros on both sides.
HWY_INLINE Words product_vector(const Field& field, Rows a, Rows b, std::size_t k) {
  auto sums = Field::no_sums();
  const std::size_t end = std::min(b.length, k + kLanes);
  for (std::size_t j = k < a.length ? 0 : k + 1 - a.length; j < end;) {
    for (const std::size_t stop = std::min(end, j + field.run()); j < stop; ++j) {
      const Words factor = Field::splat(b.data[j]);
      const std::uint32_t* window = a.data + k - j;
      Field::accumulate(sums, Field::load(window), Field::load(window + 1), factor, factor);
    }
    field.fold(sums);
  }
  return field.reduce(sums);
}

void schoolbook_kernel(Modulus modulus, const Convolution& job, std::size_t begin,
                       std::size_t end) {
  const std::size_t length = job.out[0].length;
  if (length < kVectorSchoolbook) {
    for (std::size_t item = begin; item < end; ++item) {
      for (unsigned output = 0; output < job.outputs(); ++output) {
        for (std::size_t i = 0; i < length; ++i) {
          schoolbook_element(WordArithmetic(modulus), job, item, output, i);
        }
      }
    }
    return;
  }

  const Field field(modulus);
  std::array<Rows, 2 * Convolution::kMaxEntries> padded{};
  std::size_t words = kLanes;
  for (unsigned i = 0; i < job.operands(); ++i) words += job.operand(i).length + kLanes + 1;
  const HostWords store = allocate_words(words);
  std::fill_n(store.get(), kLanes, 0);
  for (std::size_t item = begin; item < end; ++item) {
    std::uint32_t* next = store.get() + kLanes;
    for (unsigned i = 0; i < job.operands(); ++i) {
      padded[i] = {next, job.operand(i).length};
      copy_centred(modulus, field, next, job.operand(i).row(item));
      next += padded[i].length + kLanes + 1;
    }
    for (unsigned output = 0; output < job.outputs(); ++output) {
      const std::array left{job.left_operand(output, 0), job.left_operand(output, 1)};
      const std::array right{job.right_operand(output, 0), job.right_operand(output, 1)};
      for (std::size_t i = 0; i < length; i += kLanes) {
        Words sum = Field::splat(0);
        for (unsigned term = 0; term < job.inner; ++term) {
          Rows a = padded[left[term]];
          Rows b = padded[right[term]];
          if (a.length < b.length) std::swap(a, b);
          for (std::size_t k = job.first + i; k + 1 < a.length + b.length; k += job.size) {
            sum = field.add(sum, product_vector(field, a, b, k));
          }
        }
        std::uint32_t* to = job.out[output].at(item, i);
        if (i + kLanes <= length) {
          Field::store(sum, to);
        } else {
          std::uint32_t lanes[kLanes];
          Field::store(sum, lanes);
          for (std::size_t lane = 0; i + lane < length; ++lane) to[lane] = lanes[lane];
        }
      }
    }
  }
}

constexpr poly_cpu::WordLoops kWordLoops{map_kernel, ss_level_kernel, schoolbook_kernel};
const poly_cpu::WordLoops* loops() { return &kWordLoops; }

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {

HWY_EXPORT(loops);
const poly_cpu::WordLoops& poly_cpu::word_loops() { return *HWY_DYNAMIC_DISPATCH(loops)(); }

}  // namespace camelot::detail
#endif
