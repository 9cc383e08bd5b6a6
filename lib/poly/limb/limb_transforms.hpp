// Convolutions over a field of one limb, by transforms in vectors of doubles, on one thread.
//
// The sums of products are found exactly, modulo two to four primes of 49 bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "poly/engine.hpp"

namespace camelot::detail::poly_cpu {

inline constexpr unsigned kFloatPrimes = 4;
inline constexpr unsigned kFloatPrimeBits = 49;
// Convolutions have from 2^6 to 2^26 coefficients.
inline constexpr std::size_t kShortestFloatTransform = 64;
inline constexpr unsigned kFloatLevels = 26;

// An array that the cache cannot hold is kept as rows, with gaps that spread them over its sets.
// The levels between rows run on a panel of a few columns at a time, on the way in and out.
struct FloatLayout {
  static constexpr std::size_t kRows = 64;
  static constexpr std::size_t kShortestInRows = std::size_t{1} << 18;
  static constexpr std::size_t kGap = 72;  // It also allows reads past the end.

  explicit FloatLayout(std::size_t size)
      : rows(size < kShortestInRows ? 1 : kRows),
        columns(size / rows),
        stride(columns + kGap),
        distance(rows * stride) {}

  std::size_t rows;
  std::size_t columns;
  std::size_t stride;    // From one row to the next.
  std::size_t distance;  // From one array to the next.
};

// A prime q just below 2^49. Its constants are centred residues.
struct FloatPrime {
  double q;
  // Forward and inverse, the twiddles of the blocks 1, 2, 4, ...; see NttPrime::twiddle().
  std::array<std::array<double, kFloatLevels - 1>, 2> twiddles;
  // For each number of primes in use, the inverse of the product of the others.
  std::array<double, kFloatPrimes + 1> share;
};

[[nodiscard]] const std::array<FloatPrime, kFloatPrimes>& float_primes();

// The way back from the first `count` primes, whose product is M, to the field of `prime`.
struct LimbJoin {
  unsigned count = 0;
  std::uint64_t prime = 0;
  // What M / q adds to an element for each q, and last what -M adds, as centred residues.
  std::array<std::int64_t, kFloatPrimes + 1> weights{};
  std::array<double, kFloatPrimes + 1> ratios{};  // Those over the prime, to the last bit.
};

// Rounding must be to the nearest.
struct LimbTransforms {
  // Leaves the outputs of one item at the start of `space`, but for the levels between rows and a
  // division by the job's size. That has an array for each operand.
  void (*convolve)(unsigned prime, const Convolution& job, std::size_t item, double* space);
  // Gives `out` its coefficients in the columns from `begin` to `end`, which cut no panel.
  // Each prime has an array at `residues`, `distance` after the one before.
  void (*join)(const LimbJoin& join, const Convolution& job, Rows out, const double* residues,
               std::size_t distance, std::size_t begin, std::size_t end);
};

// Those for this processor; null if it has no fused multiply-add on vectors.
[[nodiscard]] const LimbTransforms* limb_transforms();

}  // namespace camelot::detail::poly_cpu
