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
  // Leaves the outputs of one item, times the job's size, at the start of `space`. That has an
  // array for each operand, `distance` apart.
  void (*convolve)(unsigned prime, const Convolution& job, std::size_t item, double* space,
                   std::size_t distance);
  // out[i] from residues[i], residues[distance + i], ..., one for each prime. They are read to the
  // end of a vector.
  void (*join)(const LimbJoin& join, std::size_t size, Rows out, const double* residues,
               std::size_t distance);
};

// Those for this processor; null if it has no fused multiply-add on vectors.
[[nodiscard]] const LimbTransforms* limb_transforms();

}  // namespace camelot::detail::poly_cpu
