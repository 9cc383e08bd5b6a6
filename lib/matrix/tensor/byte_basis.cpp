// The ranges here hold for the worst possible entries, so no product is probabilistic. Only the
// dense scheme of proofs does with less.
#include "matrix/tensor/byte_basis.hpp"
#include "core/profile.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <functional>
#include <numeric>

namespace camelot::detail {

namespace {

using Moduli = std::array<std::uint32_t, kMaxPlanes>;

// Pairwise coprime, with the greatest product for nine.
constexpr Moduli kLargest{256, 253, 251, 249, 247, 245, 241, 239, 233, 229};

// A long product runs at the GPU's power limit, and tensor cores draw less for seven-bit numbers
// than for eight-bit ones. So where ten planes have range to spare, the first of these that has
// enough is taken.
constexpr std::array<Moduli, 5> kFrugal{{{256, 251, 247, 127, 125, 123, 121, 119, 113, 109},
                                         {256, 251, 247, 241, 127, 125, 123, 121, 119, 113},
                                         {256, 251, 247, 241, 239, 127, 125, 123, 121, 119},
                                         {256, 251, 247, 241, 239, 233, 127, 125, 123, 121},
                                         kLargest}};

// The rounded fraction is off by at most 10 * 255 * 2^-17 < 0.02, so it rounds correctly for sums
// of up to 0.48 M in size.
double largest_sum(const Moduli& moduli, int planes) {
  constexpr double kUsableRange = 0.47;
  return std::accumulate(moduli.begin(), moduli.begin() + planes, kUsableRange, std::multiplies());
}

}  // namespace

ByteBasis::ByteBasis(Modulus prime_field, std::size_t inner) : field(prime_field), planes(1) {
  assert(inner <= kMaxInner);
  const std::uint32_t prime = field.prime();
  const double needed = prime / 2.0 * (prime / 2.0) * inner;
  while (largest_sum(kLargest, planes) < needed) ++planes;
  const Moduli chosen =
      planes < kMaxPlanes
          ? kLargest
          : *std::ranges::find_if(
                kFrugal, [&](const Moduli& set) { return largest_sum(set, planes) >= needed; });
  std::uint64_t range = 1;
  for (int i = 0; i < planes; ++i) {
    moduli[i] = chosen[i];
    reciprocals[i] = 1.0 / chosen[i];
    range = range * chosen[i] % prime;
  }
  minus_range = field.neg(range);

  for (int i = 0; i < planes; ++i) {
    const std::uint32_t modulus = moduli[i];
    std::uint32_t cofactor = 1;  // M / m[i], modulo m[i].
    std::uint64_t cofactor_mod_p = 1;
    for (int j = 0; j < planes; ++j) {
      if (j == i) continue;
      cofactor = cofactor * moduli[j] % modulus;
      cofactor_mod_p = cofactor_mod_p * moduli[j] % prime;
    }
    std::uint32_t inverse = 1;
    for (std::uint32_t multiple = cofactor; multiple != 1; ++inverse) {
      multiple += cofactor - (multiple + cofactor >= modulus ? modulus : 0);
    }
    const auto element = static_cast<std::uint32_t>(cofactor_mod_p * inverse % prime);
    const int shift = 16 * (i % 2);
    low[i / 2] |= (element & 0xffff) << shift;
    high[i / 2] |= (element >> 16) << shift;
    fraction[i / 2] |= static_cast<std::uint32_t>(std::lround(0x1p16 * inverse / modulus)) << shift;
  }
}

double ByteShape::predicted_seconds() const {
  return kProfile.matrix.gpu_mac * rows * inner * cols + kProfile.matrix.gpu_entry * entries();
}

}  // namespace camelot::detail
