// Vector transforms modulo one prime q below 2^31, on one thread.
//
// A *spectrum* is a transform stopped at the length L of a vector: its block i is the polynomial
// modulo x^L - twiddle(i)^2, in words below 2q. Multiplying such blocks by the schoolbook method is
// quicker than the levels inside vectors, which need shuffles and a twiddle for each lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "poly/engine.hpp"
#include "poly/primes.hpp"

namespace camelot::detail::poly_cpu {

// Four of the widest vectors.
inline constexpr std::size_t kShortestTransform = 64;
// Loops may read this many words past the end of their data: two of the widest vectors.
inline constexpr std::size_t kOverread = 32;
// A block of this length stays in the first-level cache, and is transformed a level at a time.
inline constexpr std::size_t kLeafLength = std::size_t{1} << 12;

// The first values of NttPrime::twiddle(), as plain residues w and as floor(w 2^32 / q).
struct Twiddles {
  std::vector<std::uint32_t> values;
  std::vector<std::uint32_t> quotients;
};

struct NttTables {
  // Serves lengths up to `longest`; all lengths if that is kLeafLength or more.
  NttTables(const NttPrime& ntt_prime, std::size_t longest);

  NttPrime prime;
  std::size_t reach;  // `longest`, capped at kLeafLength. The tables have half as many entries.
  Twiddles forward;
  Twiddles inverse;
};

struct NttLoops {
  std::size_t vector_length;  // L.

  // From coefficients to values in bit-reversed order, or back without the division by the length.
  void (*transform)(const NttTables& tables, Rows data, bool inverse);
  // Puts in data[0 .. size) the spectrum of `source`, whose words are below `bound`.
  void (*to_spectrum)(const NttTables& tables, std::uint32_t* data, std::size_t size, Rows source,
                      std::uint32_t bound);
  // Replaces the first spectra of the job's operands, which lie `distance` words apart, by those of
  // its outputs divided by 2^32, in words below q.
  void (*multiply_spectra)(const NttTables& tables, const Convolution& job, std::uint32_t* spectra,
                           std::size_t distance);
  // From such a product to its coefficients times size / L, in words below 2q.
  void (*from_spectrum)(const NttTables& tables, std::uint32_t* data, std::size_t size);
  // out[i] from residues[i], residues[distance + i], ..., one for each prime.
  void (*recombine)(const Recombination& crt, std::uint32_t* out, const std::uint32_t* residues,
                    std::size_t distance, std::size_t count);
};

// Those for this processor.
[[nodiscard]] const NttLoops& ntt_loops();

}  // namespace camelot::detail::poly_cpu
