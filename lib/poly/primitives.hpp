// The parts of an engine's primitives that every device and width shares, over the classes of
// field/arithmetic.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "field/batch/batch_entries.hpp"
#include "poly/engine.hpp"

namespace camelot::detail {

// Element i of a row of Engine::map().
template <class Arithmetic>
CAMELOT_LIMB_FUNCTION void map_element(const Arithmetic& field, ElementOp op, const Rows& out,
                                       const Rows& a, const Rows& b, std::size_t row,
                                       std::size_t i) {
  using Element = typename Arithmetic::Element;
  if (op == ElementOp::zero) return field.store(out.at(row, i), 0, Element{});
  Element x = field.load(a.at(row, i), 0);
  if (op == ElementOp::negate) {
    x = field.raw.sub(Element{}, x);
  } else if (op == ElementOp::invert) {
    if (x != Element{}) x = field.inv(x);
  } else if (op >= ElementOp::add) {
    const Element y = field.load(b.at(row, i), 0);
    x = op == ElementOp::add        ? field.raw.add(x, y)
        : op == ElementOp::subtract ? field.raw.sub(x, y)
                                    : times(field, x, y);
  }
  field.store(out.at(row, i), 0, x);
}

// Coefficient i of one output of Engine::convolve(), by the schoolbook method.
template <class Arithmetic>
CAMELOT_LIMB_FUNCTION void schoolbook_element(const Arithmetic& field, const Convolution& job,
                                              std::size_t item, unsigned output, std::size_t i) {
  typename Arithmetic::Sum sum{};
  for (unsigned term = 0; term < job.inner; ++term) {
    const Rows& a = job.operand(job.left_operand(output, term));
    const Rows& b = job.operand(job.right_operand(output, term));
    for (std::size_t k = job.first + i; k + 1 < a.length + b.length; k += job.size) {
      const std::size_t begin = k < a.length ? 0 : k + 1 - a.length;
      const auto count = static_cast<int>((k < b.length ? k + 1 : b.length) - begin);
      const std::uint32_t* falling = a.at(item, k - begin + 1 - count);
      const std::uint32_t* rising = b.at(item, begin);
      for (int j = 0; j < count; ++j) {
        field.accumulate(sum, field.load(falling, count - 1 - j), field.load(rising, j));
      }
    }
  }
  field.store(job.out[output].at(item, i), 0, field.total(sum));
}

// Butterfly number `pair` of Engine::ss_level(), which lies in `block` with the exponent `shift`.
template <class Arithmetic>
CAMELOT_LIMB_FUNCTION void ss_butterfly(const Arithmetic& field, const SsLevel& level,
                                        std::size_t pair, std::size_t block, std::size_t shift) {
  const std::size_t low = pair + block * level.half * level.ring;
  const std::size_t high = low + level.half * level.ring;
  // The coefficient that x^shift moves to this one, with a change of sign if it wraps round.
  const bool wraps = (pair & (level.ring - 1)) < shift;
  const std::size_t moved = high - shift + (wraps ? level.ring : 0);
  const auto u = field.load(level.in.data, low);
  const auto v = field.load(level.in.data, level.backward ? high : moved);
  if (level.backward) {
    field.store(level.out.data, low, field.raw.add(u, v));
    field.store(level.out.data, moved, wraps ? field.raw.sub(v, u) : field.raw.sub(u, v));
  } else {
    field.store(level.out.data, wraps ? high : low, field.raw.add(u, v));
    field.store(level.out.data, wraps ? low : high, field.raw.sub(u, v));
  }
}

// The steps that EuclidSteps describes. A State holds F, G and M as suits its device.
template <class State>
#ifdef __CUDACC__
__device__ __forceinline__
#endif
    Degrees run_euclid_steps(State& state, const EuclidSteps& job) {
  // Degrees are at most 2^25, and wider counters would lengthen each step of a kernel.
  auto f = static_cast<int>(job.degrees.f);
  auto g = static_cast<int>(job.degrees.g);
  const auto stop = static_cast<int>(job.stop);
  for (auto left = static_cast<int>(job.f.length); left != 0 && g >= stop; --left, --g) {
    if (state.g_leads()) {
      if (g < f) {
        std::swap(f, g);
        state.swap_rows();
      }
      // Later coefficients are 0, or cannot reach the front in the steps that are left.
      state.eliminate(std::min(left, f + 1));
    }
    state.shift();
  }
  return {f, g};
}

}  // namespace camelot::detail
