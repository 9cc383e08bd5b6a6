// The primes that transforms work in, and the way back from them to a one-word field.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "camelot/field/modulus.hpp"
#include "poly/engine.hpp"

namespace camelot::detail {

// A prime below 2^31, so that twice it fits a word, and its roots of unity.
class NttPrime {
 public:
  // No such prime has a longer transform than 2^27.
  static constexpr unsigned kMaxLevels = 27;

  [[nodiscard]] static constexpr bool has_transform(std::uint32_t prime, std::size_t size) {
    return prime < 1U << 31 && (prime - 1) % size == 0;
  }

  explicit NttPrime(Modulus modulus);
  // With the powers of the form `root`, whose order is 2^levels, for transforms up to that length.
  NttPrime(Modulus modulus, std::uint32_t root, unsigned levels);

  [[nodiscard]] CAMELOT_HOST_DEVICE const Modulus& modulus() const { return modulus_; }
  // The form of the root of order 2^level, by default ntt_root()'s, or of its inverse.
  [[nodiscard]] CAMELOT_HOST_DEVICE std::uint32_t root(unsigned level, bool inverse) const {
    return roots_[inverse ? 1 : 0][level];
  }
  // The form of the factor in the butterflies of block `index`, which is the same at every level:
  // the block splits x^2h - w^2 into x^h - w and x^h + w. Block 2i has the square root of block
  // i's factor, and the factor of i + j is the product of theirs if i and j share no bit.
  [[nodiscard]] CAMELOT_HOST_DEVICE std::uint32_t twiddle(std::size_t index, bool inverse) const {
    std::uint32_t product = modulus_.one();
    for (unsigned level = 2; index != 0; ++level, index /= 2) {
      if (index % 2 == 1) product = modulus_.mul(product, root(level, inverse));
    }
    return product;
  }

 private:
  void set_roots(std::uint32_t longest, unsigned levels);

  Modulus modulus_;
  std::array<std::array<std::uint32_t, kMaxLevels + 1>, 2> roots_{};  // 0 past the longest.
};

inline constexpr std::size_t kMaxCrtPrimes = 3;

// Garner's algorithm with every constant factor folded in. Residue i is what the unscaled inverse
// transform of a Montgomery product leaves modulo prime i. With mul() of that prime,
//   digit[i] = mul(residue[i], own[i]) - sum over j < i of mul(digit[j], earlier[i][j]),
// and with mul() of the field, the result is the sum of mul(digit[i], weight[i]).
struct Recombination {
  Modulus field;
  unsigned count = 0;
  std::array<Modulus, kMaxCrtPrimes> primes{field, field, field};
  std::array<std::uint32_t, kMaxCrtPrimes> own{};
  std::array<std::array<std::uint32_t, kMaxCrtPrimes>, kMaxCrtPrimes> earlier{};
  std::array<std::uint32_t, kMaxCrtPrimes> weight{};
};

// The primes that an engine can transform in, by number: seven fixed ones, then the field's own.
class PrimeSet {
 public:
  static constexpr unsigned kOwn = 7;

  struct Plan {
    std::array<unsigned, kMaxCrtPrimes> numbers{};
    Recombination recombination;
  };

  // With `prefer_30_bits`, plans take primes below 2^30 for as long as those have the roots.
  PrimeSet(Modulus field, bool prefer_30_bits) : field_(field), prefer_30_bits_(prefer_30_bits) {}

  [[nodiscard]] static const NttPrime& fixed(unsigned number);
  [[nodiscard]] NttPrime prime(unsigned number) const {
    return number == kOwn ? NttPrime(field_) : fixed(number);
  }
  // The fewest primes that give the job's exact result.
  [[nodiscard]] unsigned needed(const Convolution& job) const;
  // The inverse transforms leave their results multiplied by `scale`, a divisor of the size.
  [[nodiscard]] Plan plan(const Convolution& job, std::size_t scale) const;

 private:
  // An index into the table of triples.
  [[nodiscard]] std::size_t triple_for(std::size_t size) const;

  Modulus field_;
  bool prefer_30_bits_;
};

}  // namespace camelot::detail
