/// @file
/// @brief Arithmetic modulo a word-sized prime chosen at run time.
#pragma once

#include <cstdint>

#include "camelot/core/host_device.hpp"

namespace camelot {
namespace detail {
[[noreturn]] void throw_bad_modulus(std::uint32_t value);
[[noreturn]] void throw_inverse_of_zero();
struct TrustedPrime {};
}  // namespace detail

/// @brief Whether `n` is prime. Deterministic, in O(log n) products.
[[nodiscard]] CAMELOT_HOST_DEVICE constexpr bool is_prime(std::uint32_t n) noexcept {
  if (n < 2 || n % 2 == 0) return n == 2;
  std::uint32_t odd = n - 1;
  while (odd % 2 == 0) odd /= 2;
  // No composite below 4759123141 is a strong probable prime to all three bases (Jaeschke 1993).
  const std::uint32_t bases[] = {2, 7, 61};
  for (const std::uint32_t base : bases) {
    if (base % n == 0) continue;
    std::uint64_t x = 1;
    for (std::uint64_t square = base % n, e = odd; e != 0; e /= 2, square = square * square % n) {
      if (e % 2 == 1) x = x * square % n;
    }
    if (x == 1) continue;
    for (std::uint32_t e = odd; x != n - 1 && e != (n - 1) / 2; e *= 2) x = x * x % n;
    if (x != n - 1) return false;
  }
  return true;
}

/// @brief An odd prime p below 2^32, and Montgomery arithmetic modulo it.
///
/// The operations work on *forms*: the form of the residue v is v * 2^32 mod p, always below p.
/// A `Zp` of this width holds exactly that word. The class is trivially copyable, so it can be a
/// kernel's argument, and everything but the checked constructor works in device code.
/// An operation takes time O(1) unless it says otherwise, and does not check that it is given
/// forms.
class Modulus {
 public:
  /// @brief Tests the prime and finds its constants, in O(log p) products.
  /// @throws InvalidArgument unless `prime` is an odd prime.
  constexpr explicit Modulus(std::uint32_t prime) : Modulus(checked(prime), {}) {}

  /// @cond
  CAMELOT_HOST_DEVICE constexpr Modulus(std::uint32_t prime, detail::TrustedPrime) noexcept
      : prime_(prime),
        inverse_(prime),
        one_((0U - prime) % prime),
        shift_(static_cast<std::uint32_t>(std::uint64_t{one_} * one_ % prime)) {
    for (int bits = 3; bits < 32; bits *= 2) inverse_ *= 2 - prime * inverse_;
  }
  /// @endcond

  /// @brief p.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t prime() const noexcept {
    return prime_;
  }
  /// @brief The inverse of p modulo 2^32, for callers that reduce in their own vector code.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t prime_inverse() const noexcept {
    return inverse_;
  }
  /// @brief The form of 1.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t one() const noexcept { return one_; }

  /// @brief The form of `value`, which need not be below p.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t to_form(
      std::uint32_t value) const noexcept {
    return mul(value, shift_);
  }
  /// @brief The residue in [0, p) whose form is `form`.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t from_form(
      std::uint32_t form) const noexcept {
    return reduce(form);
  }

  /// @brief `wide` / 2^32 modulo p, in [0, p). `wide` must be below p * 2^32.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t reduce(
      std::uint64_t wide) const noexcept {
    const std::uint32_t quotient = static_cast<std::uint32_t>(wide) * inverse_;
    const auto high = static_cast<std::uint32_t>(wide >> 32);
#ifdef __CUDA_ARCH__
    // nvcc spends two more instructions on the portable spelling.
    if (!__builtin_is_constant_evaluated()) return sub(high, __umulhi(quotient, prime_));
#endif
    return sub(high, static_cast<std::uint32_t>(std::uint64_t{quotient} * prime_ >> 32));
  }

  /// @brief The form of the sum.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t add(std::uint32_t a,
                                                                std::uint32_t b) const noexcept {
    return sub(a, prime_ - b);
  }
  /// @brief The form of the difference.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t sub(std::uint32_t a,
                                                                std::uint32_t b) const noexcept {
    return a - b + (a < b ? prime_ : 0);
  }
  /// @brief The form of the negative.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t neg(std::uint32_t a) const noexcept {
    return sub(0, a);
  }
  /// @brief The form of the product. If `b` is any plain word instead, the plain product.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t mul(std::uint32_t a,
                                                                std::uint32_t b) const noexcept {
    return reduce(std::uint64_t{a} * b);
  }
  /// @brief The form of the square.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t square(std::uint32_t a) const noexcept {
    return mul(a, a);
  }
  /// @brief The form of a power, in O(log exponent) products. 0^0 is 1.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t pow(
      std::uint32_t a, std::uint64_t exponent) const noexcept {
    std::uint32_t result = one_;
    for (; exponent != 0; exponent /= 2, a = mul(a, a)) {
      if (exponent % 2 == 1) result = mul(result, a);
    }
    return result;
  }
  /// @brief The form of the inverse, in O(log p) products.
  /// @throws InvalidArgument on the host if `a` is 0. In device code the result is then 0.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr std::uint32_t inv(std::uint32_t a) const {
#ifndef __CUDA_ARCH__
    if (a == 0) detail::throw_inverse_of_zero();
#endif
    return pow(a, prime_ - 2);
  }

  /// @brief Whether the primes are equal.
  friend CAMELOT_HOST_DEVICE constexpr bool operator==(Modulus a, Modulus b) noexcept {
    return a.prime_ == b.prime_;
  }

 private:
  static constexpr std::uint32_t checked(std::uint32_t prime) {
    if (prime == 2 || !is_prime(prime)) detail::throw_bad_modulus(prime);
    return prime;
  }

  std::uint32_t prime_;
  std::uint32_t inverse_;
  std::uint32_t one_;
  std::uint32_t shift_;  // 2^64 mod p.
};

}  // namespace camelot
