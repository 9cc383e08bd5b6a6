// The parts of an engine's primitives that every device and width shares, over the classes of
// field/arithmetic.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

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

// Engine::euclid_steps() in host memory. subtract(target, factor, source, count) takes a multiple
// of `count` elements from as many others, and may run on to the end of a vector.
template <class Arithmetic, class Subtract>
Degrees host_euclid_steps(const Arithmetic& field, const EuclidSteps& job, Subtract subtract) {
  using Element = typename Arithmetic::Element;
  struct Row {
    std::uint32_t* coefficients;
    std::array<std::uint32_t*, 2> matrix;
    std::size_t length = 1;  // A bound on those of the two entries.
  };
  struct State {
    [[nodiscard]] bool g_leads() const { return field.load(g.coefficients, 0) != Element{}; }
    void swap_rows() {
      std::swap(f, g);
      inverse = field.inv(field.load(f.coefficients, 0));
      std::swap(degrees.f, degrees.g);
      if (resultant != nullptr && degrees.f % 2 == 1 && degrees.g % 2 == 1) {
        field.store(resultant, 0, field.raw.sub(Element{}, field.load(resultant, 0)));
      }
    }
    void eliminate(std::size_t count) {
      const Element factor = times(field, field.load(g.coefficients, 0), inverse);
      subtract(g.coefficients, factor, f.coefficients, count);
      for (int column = 0; column < columns; ++column) {
        subtract(g.matrix[column], factor, f.matrix[column], f.length);
      }
      g.length = std::max(g.length, f.length);
    }
    void shift() {
      if (--degrees.g >= 0 && resultant != nullptr) {
        field.store(resultant, 0,
                    times(field, field.load(resultant, 0), field.load(f.coefficients, 0)));
      }
      g.coefficients += words;
      f = {f.coefficients, {f.matrix[0] - words, f.matrix[1] - words}, f.length + 1};
    }

    const Arithmetic& field;
    Subtract& subtract;
    std::ptrdiff_t words;
    int columns;  // Of M that are kept.
    Row f;
    Row g;
    Degrees degrees;
    std::uint32_t* resultant;
    Element inverse = field.inv(field.load(f.coefficients, 0));
  };

  // Shifts move pointers, so each array has zeros to move into on both sides.
  constexpr std::size_t kVectorWords = 16;
  const std::size_t size = job.f.length * job.f.step;
  const std::size_t room = 2 * size + job.f.step + kVectorWords;
  std::vector<std::uint32_t> store(6 * room);
  const auto start = [&](Rows from, std::size_t index) {
    std::uint32_t* first = store.data() + 3 * index * room;
    const Row row{first, {first + room + size, first + 2 * room + size}};
    std::copy_n(from.data, size, first);
    field.store(row.matrix[index], 0, field.one());
    return row;
  };
  State state{field,           subtract,        job.f.step,  job.matrix.length == 0 ? 0 : 2,
              start(job.f, 0), start(job.g, 1), job.degrees, job.resultant};
  const Degrees after = run_euclid_steps(state, job);
  if (state.columns == 0) std::copy_n(state.f.coefficients, size, job.last.data);
  for (int i = 0; i < 2 * state.columns; ++i) {
    std::copy_n((i < 2 ? state.f : state.g).matrix[i % 2], size + job.f.step, job.matrix.at(i, 0));
  }
  return after;
}

// The same for a field of more than one word.
template <class Arithmetic>
Degrees wide_euclid_steps(const Arithmetic& field, const EuclidSteps& job) {
  const auto subtract = [&](std::uint32_t* target, const typename Arithmetic::Element& factor,
                            const std::uint32_t* source, std::size_t count) {
    constexpr std::size_t kVector = sizeof factor == sizeof(std::uint64_t) ? 8 : 1;
    run_multiple(field, {target, source, count < kVector ? count : round_up(count, kVector), true},
                 factor);
  };
  return host_euclid_steps(field, job, subtract);
}

}  // namespace camelot::detail
