// Strassen's algorithm, written once over the primitives of a device.
//
// A level saves an eighth of the products. On the GPU it also adds 22 passes over memory, so it
// pays only at large sides there.
#pragma once

#include <array>
#include <cstddef>

#include "core/integer.hpp"
#include "matrix/view.hpp"

namespace camelot::detail {

// Entry [table][2i + j][r] is the weight of quadrant (i, j) in product r: tables 0 and 1 form the
// two factors, and table 2 adds the product to the result. Stored proofs depend on these numbers.
CAMELOT_HOST_DEVICE constexpr int strassen_weight(int table, int quadrant, int r) {
  constexpr int kWeights[3][4][7] = {{{1, 0, 1, 0, 1, -1, 0},
                                      {0, 0, 0, 0, 1, 0, 1},
                                      {0, 1, 0, 0, 0, 1, 0},
                                      {1, 1, 0, 1, 0, 0, -1}},
                                     {{1, 1, 0, -1, 0, 1, 0},
                                      {0, 0, 1, 0, 0, 1, 0},
                                      {0, 0, 0, 1, 0, 0, 1},
                                      {1, 0, -1, 0, 1, 0, 1}},
                                     {{1, 0, 0, 1, -1, 0, 1},
                                      {0, 0, 1, 0, 1, 0, 0},
                                      {0, 1, 0, 1, 0, 0, 0},
                                      {1, -1, 1, 0, 0, 1, 0}}};
  return kWeights[table][quadrant][r];
}

// c = a * b with `levels` levels, or as many as the shape has room for. A Backend has:
//   allocate(words)             an array with data();
//   multiply(c, a, b)           the plain product;
//   combine(out, x, sign, y)    out = x + sign * y, where x and y count as zero past their ends.
// The last is what pads odd sides.
template <class Backend>
void strassen(Backend& backend, unsigned levels, View c, ConstView a, RightFactor b) {
  if (levels == 0 || std::min({c.rows, c.cols, a.cols}) < 2) return backend.multiply(c, a, b);
  const std::size_t rows = ceil_div(c.rows, 2);
  const std::size_t inner = ceil_div(a.cols, 2);
  const std::size_t cols = ceil_div(c.cols, 2);
  auto scratch = backend.allocate(c.count * (rows * inner + inner * cols + rows * cols));
  auto* next = scratch.data();
  const auto take = [&](std::size_t height, std::size_t width) {
    const View view{next, height, width, width, c.count};
    next += c.count * height * width;
    return view;
  };
  const View left = take(rows, inner);
  const View right = b.transposed ? take(cols, inner) : take(inner, cols);
  const View product = take(rows, cols);

  // Each factor is one quadrant with weight 1, plus or minus at most one other.
  const auto factor = [&](int table, int r, View out, const auto& quadrant) -> ConstView {
    ConstView first;
    ConstView second;
    int sign = 0;
    bool found = false;
    for (int q = 0; q < 4; ++q) {
      const int weight = strassen_weight(table, q, r);
      if (weight == 1 && !found) {
        first = quadrant(q);
        found = true;
      } else if (weight != 0) {
        second = quadrant(q);
        sign = weight;
      }
    }
    if (sign == 0 && first.rows == out.rows && first.cols == out.cols) return first;
    backend.combine(out, first, sign, second);
    return out;
  };

  std::array<bool, 4> written{};
  for (int r = 0; r < 7; ++r) {
    const ConstView x = factor(
        0, r, left, [&](int q) { return a.block(q / 2 * rows, q % 2 * inner, rows, inner); });
    const ConstView y = factor(1, r, right, [&](int q) {
      return b.block(q / 2 * inner, q % 2 * cols, inner, cols).stored;
    });
    strassen(backend, levels - 1, product, x, {y, b.transposed});
    for (int q = 0; q < 4; ++q) {
      const int weight = strassen_weight(2, q, r);
      if (weight == 0) continue;
      const View out = c.block(q / 2 * rows, q % 2 * cols, rows, cols);
      backend.combine(out, written[q] ? ConstView(out) : ConstView(), weight, product);
      written[q] = true;
    }
  }
}

// How often every side can be halved while the shortest is at least `least_side`.
inline unsigned paying_levels(std::size_t rows, std::size_t inner, std::size_t cols,
                              std::size_t least_side) {
  unsigned levels = 0;
  for (auto side = std::min({rows, inner, cols}); side >= least_side; side /= 2) ++levels;
  return levels;
}

}  // namespace camelot::detail
