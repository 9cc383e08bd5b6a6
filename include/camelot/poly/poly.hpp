/// @file
/// @brief Polynomials over a prime field: arithmetic, division and series.
///
/// With n rounded up to a power of two and a word-sized prime, plan for 40n bytes for a product of
/// n coefficients, 80n for a division or ss_mul(), 256n for a GCD, and 4n (21 + log2 n) for n
/// points. Empty and zero arguments are valid unless a call says otherwise, and arguments may
/// alias, as in `a *= a`.
///
/// For primes of up to 64 bits, a call on the GPU copies its arguments once and its result back.
/// Over 64 bits only the products run there, unless they have fewer than about 2,000 terms, and the
/// steps between them run on the CPU. Such a call on DeviceSpan therefore copies wide coefficients
/// to the host, and waits.
///
/// Outputs in GPU memory must have the exact length, and keep their leading zeros.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ostream>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "camelot/poly/detail/erased.hpp"

namespace camelot {
namespace detail {

[[nodiscard]] constexpr std::size_t product_length(std::size_t a, std::size_t b) noexcept {
  return a == 0 || b == 0 ? 0 : a + b - 1;
}

void erased_multiply(const Request& request, Input a, Input b, const Output& product);
void erased_quorem(const Request& request, Input a, Input b, const Output& quotient,
                   const Output& remainder);
void erased_inverse_series(const Request& request, Input f, std::size_t terms,
                           const Output& inverse);
void erased_pow(const Request& request, Input f, const Natural& exponent, const Output& power);
void erased_pow_mod(const Request& request, Input f, const Natural& exponent, Input modulus,
                    const Output& power);

template <class Polynomial, class Element>
[[nodiscard]] std::string polynomial_text(const Polynomial& f, const Element& zero,
                                          const Element& one) {
  std::string text;
  for (std::size_t power = f.coefficients().size(); power-- > 0;) {
    if (f[power] == zero) continue;
    if (!text.empty()) text += " + ";
    if (power == 0 || f[power] != one) text += to_string(f[power]) + (power == 0 ? "" : "*");
    if (power >= 1) text += 'x';
    if (power >= 2) text += '^' + std::to_string(power);
  }
  return text.empty() ? "0" : text;
}

}  // namespace detail

/// @brief A polynomial in one variable, with value semantics. It never has a leading zero.
///
/// An operation on n coefficients takes time O(n) or less, except the product, quotient and
/// remainder of two polynomials. Those are multiply() and quorem() with the default Context, and
/// have their limits and errors.
/// @snippet snippets_test.cpp polynomials
template <PrimeField F>
class Poly {
 public:
  /// @brief The zero polynomial.
  Poly() = default;
  /// @brief From coefficients, constant term first. Leading zeros are dropped.
  explicit Poly(std::vector<F> coefficients) : coefficients_(std::move(coefficients)) { trim(); }
  /// @copydoc Poly(std::vector<F>)
  Poly(std::initializer_list<F> coefficients) : Poly(std::vector<F>(coefficients)) {}
  /// @cond
  template <detail::Respelled<F> Other>
  Poly(const Poly<Other>&) {
    detail::refuse_respelled<Other, F>();
  }
  /// @endcond

  /// @brief A random polynomial of exactly `length` coefficients, so of degree `length` - 1.
  /// @param length The number of coefficients; 0 gives the zero polynomial.
  /// @param generator A source such as `std::mt19937_64`.
  template <std::uniform_random_bit_generator Generator>
  [[nodiscard]] static Poly random(std::size_t length, Generator& generator) {
    std::vector<F> coefficients(length);
    for (F& coefficient : coefficients) coefficient = random_element(generator);
    while (length != 0 && coefficients.back() == F()) {
      coefficients.back() = random_element(generator);
    }
    return Poly(std::move(coefficients));
  }

  /// @brief The degree; -1 for the zero polynomial.
  [[nodiscard]] std::ptrdiff_t degree() const noexcept { return std::ssize(coefficients_) - 1; }
  /// @brief Whether this is the zero polynomial.
  [[nodiscard]] bool is_zero() const noexcept { return coefficients_.empty(); }
  /// @brief The degree() + 1 coefficients, constant term first.
  [[nodiscard]] const std::vector<F>& coefficients() const& noexcept { return coefficients_; }
  /// @brief The same, moved out of a temporary.
  [[nodiscard]] std::vector<F> coefficients() && noexcept { return std::move(coefficients_); }
  /// @brief The coefficient of x^power; 0 past the degree. See set() for changing one.
  // The const makes `f[i] = c`, which would change only a copy, an error.
  [[nodiscard]] const F operator[](std::size_t power) const noexcept {
    return power < coefficients_.size() ? coefficients_[power] : F();
  }
  /// @brief The coefficient of the highest power; 0 for the zero polynomial.
  [[nodiscard]] F leading() const noexcept { return is_zero() ? F() : coefficients_.back(); }
  /// @brief Changes the coefficient of x^power, which may change the degree.
  /// @throws std::length_error if no vector can be that long.
  void set(std::size_t power, F coefficient) {
    if (power >= coefficients_.size()) {
      if (coefficient == F()) return;
      coefficients_.resize(std::max(power, power + 1));  // power + 1 may wrap round.
    }
    coefficients_[power] = coefficient;
    trim();
  }

  /// @brief The value at `x`, in O(n). See evaluate() for many points.
  [[nodiscard]] F operator()(const F& x) const noexcept {
    F value;
    for (std::size_t i = coefficients_.size(); i-- > 0;) value = value * x + coefficients_[i];
    return value;
  }

  /// @brief A power, in the time of about two products of its length. 0^0 is 1. See pow_mod().
  /// @throws InvalidArgument if it would have more than 2^30 coefficients.
  [[nodiscard]] Poly pow(const Natural& exponent, const Context& context = {}) const {
    std::vector<F> power;
    detail::erased_pow(detail::host_request<F>("pow", context), detail::input(coefficients_),
                       exponent, detail::output(power));
    return Poly(std::move(power));
  }

  /// @brief Adds a scalar, in O(1).
  // These are templates so that `f += {1}` still adds a polynomial.
  template <std::convertible_to<F> Scalar>
  Poly& operator+=(const Scalar& scalar) {
    set(0, (*this)[0] + F(scalar));
    return *this;
  }
  /// @brief Subtracts a scalar, in O(1).
  template <std::convertible_to<F> Scalar>
  Poly& operator-=(const Scalar& scalar) {
    return *this += -F(scalar);
  }
  /// @brief Adds, in O(n).
  Poly& operator+=(const Poly& other) { return combine(other, std::plus<>()); }
  /// @brief Subtracts, in O(n).
  Poly& operator-=(const Poly& other) { return combine(other, std::minus<>()); }
  /// @brief Multiplies by a scalar, in O(n).
  Poly& operator*=(F factor) {
    for (F& coefficient : coefficients_) coefficient *= factor;
    trim();
    return *this;
  }
  /// @brief Divides by a scalar, in O(n).
  /// @throws InvalidArgument if it is 0.
  Poly& operator/=(const F& divisor) { return *this *= divisor.inv(); }
  /// @brief Multiplies; see multiply().
  Poly& operator*=(const Poly& other) { return *this = *this * other; }
  /// @brief Keeps the quotient; see quorem().
  Poly& operator/=(const Poly& divisor) { return *this = *this / divisor; }
  /// @brief Keeps the remainder; see quorem().
  Poly& operator%=(const Poly& divisor) { return *this = *this % divisor; }

  /// @brief The sum.
  [[nodiscard]] friend Poly operator+(Poly a, const Poly& b) { return std::move(a += b); }
  /// @brief The difference.
  [[nodiscard]] friend Poly operator-(Poly a, const Poly& b) { return std::move(a -= b); }
  /// @brief The negative.
  [[nodiscard]] friend Poly operator-(const Poly& a) { return Poly() - a; }
  /// @brief The product with a scalar.
  [[nodiscard]] friend Poly operator*(Poly a, const F& b) { return std::move(a *= b); }
  /// @brief The product with a scalar.
  [[nodiscard]] friend Poly operator*(const F& a, Poly b) { return std::move(b *= a); }
  /// @brief The quotient by a scalar.
  /// @throws InvalidArgument if it is 0.
  [[nodiscard]] friend Poly operator/(Poly a, const F& b) { return std::move(a /= b); }
  /// @brief The product; see multiply().
  [[nodiscard]] friend Poly operator*(const Poly& a, const Poly& b) { return multiply(a, b); }
  /// @brief The quotient; see quorem().
  [[nodiscard]] friend Poly operator/(const Poly& a, const Poly& b) {
    std::vector<F> quotient;
    a.divide(b, detail::output(quotient), {});
    return Poly(std::move(quotient));
  }
  /// @brief The remainder; see quorem().
  [[nodiscard]] friend Poly operator%(const Poly& a, const Poly& b) {
    std::vector<F> remainder;
    a.divide(b, {}, detail::output(remainder));
    return Poly(std::move(remainder));
  }
  /// @brief Whether all coefficients are equal.
  [[nodiscard]] friend bool operator==(const Poly&, const Poly&) = default;
  /// @brief Writes to_string() of the polynomial.
  friend std::ostream& operator<<(std::ostream& out, const Poly& f) { return out << to_string(f); }

 private:
  // Reduces at least 64 bits more than the modulus has, so the bias is below 2^-64.
  template <class Generator>
  static F random_element(Generator& generator) {
    constexpr std::size_t kDraws = (sizeof(F) + 7) / 8 + 1;
    static constexpr std::uint64_t kLargest = UINT64_MAX;
    const F base = F(kLargest) + F(1);
    std::uniform_int_distribution<std::uint64_t> digit;
    F element;
    for (std::size_t i = 0; i < kDraws; ++i) element = element * base + F(digit(generator));
    return element;
  }

  template <class Operation>
  Poly& combine(const Poly& other, Operation operation) {
    const std::size_t length = other.coefficients_.size();
    if (length > coefficients_.size()) coefficients_.resize(length);
    for (std::size_t i = 0; i < length; ++i) {
      coefficients_[i] = operation(coefficients_[i], other.coefficients_[i]);
    }
    trim();
    return *this;
  }

  void divide(const Poly& divisor, const detail::Output& quotient,
              const detail::Output& remainder) const {
    detail::erased_quorem(detail::host_request<F>("quorem", {}), detail::input(coefficients_),
                          detail::input(divisor.coefficients_), quotient, remainder);
  }

  void trim() noexcept {
    while (!is_zero() && coefficients_.back() == F()) coefficients_.pop_back();
  }

  std::vector<F> coefficients_;
};

/// @brief The sum with a scalar.
template <PrimeField F, std::convertible_to<F> Scalar>
[[nodiscard]] Poly<F> operator+(Poly<F> a, const Scalar& b) {
  return std::move(a += b);
}
/// @brief The sum with a scalar.
template <PrimeField F, std::convertible_to<F> Scalar>
[[nodiscard]] Poly<F> operator+(const Scalar& a, Poly<F> b) {
  return std::move(b += a);
}
/// @brief The difference with a scalar.
template <PrimeField F, std::convertible_to<F> Scalar>
[[nodiscard]] Poly<F> operator-(Poly<F> a, const Scalar& b) {
  return std::move(a -= b);
}
/// @brief The difference with a scalar.
template <PrimeField F, std::convertible_to<F> Scalar>
[[nodiscard]] Poly<F> operator-(const Scalar& a, const Poly<F>& b) {
  return -b + a;
}

/// @brief The polynomial as text, highest power first, such as `3*x^2 + x + 5`; or `0`. Takes time
/// O(n).
template <PrimeField F>
[[nodiscard]] std::string to_string(const Poly<F>& f) {
  return detail::polynomial_text(f, F(), F(1));
}

/// @brief The formal derivative, in O(n).
template <PrimeField F>
[[nodiscard]] Poly<F> derivative(const Poly<F>& f) {
  std::vector<F> coefficients(f.is_zero() ? 0 : f.coefficients().size() - 1);
  F power;
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    power += F(1);
    coefficients[i] = f[i + 1] * power;
  }
  return Poly<F>(std::move(coefficients));
}

/// @brief The product, in time O(n log n) and memory O(n), by the fastest method for the lengths
/// and the field.
/// @throws InvalidArgument if it would have more than 2^30 coefficients.
template <PrimeField F>
[[nodiscard]] Poly<F> multiply(const Poly<F>& a, const Poly<F>& b, const Context& context = {}) {
  std::vector<F> product;
  detail::erased_multiply(detail::host_request<F>("multiply", context),
                          detail::input(a.coefficients()), detail::input(b.coefficients()),
                          detail::output(product));
  return Poly<F>(std::move(product));
}

/// @brief The product of coefficients in GPU memory, in time O(n log n). `product` may overlap the
/// factors.
/// @throws InvalidArgument unless its length is a.size() + b.size() - 1, or 0 if a factor is
///   empty, and at most 2^30.
template <PrimeField F>
void multiply(DeviceSpan<F> product, detail::DeviceInput<F> a, detail::DeviceInput<F> b,
              const Context& context = {}) {
  detail::require_length("multiply", "the product", product.size(),
                         detail::product_length(a.size(), b.size()));
  detail::erased_multiply(detail::device_request<F>("multiply", context), detail::input(a),
                          detail::input(b), detail::output_at(product.data()));
}

/// @brief The result of quorem().
template <PrimeField F>
struct QuotientRemainder {
  Poly<F> quotient;   ///< The quotient.
  Poly<F> remainder;  ///< The remainder, of lower degree than the divisor.
};

/// @brief Divides `a` by `b` with remainder, in time O(n log n) and memory O(n).
/// @throws InvalidArgument if `b` is zero, or either has more than 2^30 coefficients.
template <PrimeField F>
[[nodiscard]] QuotientRemainder<F> quorem(const Poly<F>& a, const Poly<F>& b,
                                          const Context& context = {}) {
  std::vector<F> quotient;
  std::vector<F> remainder;
  detail::erased_quorem(detail::host_request<F>("quorem", context), detail::input(a.coefficients()),
                        detail::input(b.coefficients()), detail::output(quotient),
                        detail::output(remainder));
  return {Poly<F>(std::move(quotient)), Poly<F>(std::move(remainder))};
}

/// @brief Divides coefficients in GPU memory, in time O(n log n). Waits for the stream once, to
/// check the divisor.
///
/// `quotient` has a.size() - b.size() + 1 coefficients, or none if `a` is the shorter, and
/// `remainder` has b.size() - 1. They may overlap `a` and `b`.
/// @throws InvalidArgument if a length is wrong, or `b` is empty or ends in 0, or either has more
/// than 2^30 coefficients.
template <PrimeField F>
void quorem(DeviceSpan<F> quotient, DeviceSpan<F> remainder, detail::DeviceInput<F> a,
            detail::DeviceInput<F> b, const Context& context = {}) {
  if (b.size() != 0) {
    detail::require_length("quorem", "the quotient", quotient.size(),
                           a.size() - std::min(a.size(), b.size() - 1));
    detail::require_length("quorem", "the remainder", remainder.size(), b.size() - 1);
  }
  detail::erased_quorem(detail::device_request<F>("quorem", context), detail::input(a),
                        detail::input(b), detail::output_at(quotient.data()),
                        detail::output_at(remainder.data()));
}

/// @brief The remainder of f^exponent by `modulus`, in O(log exponent) products of its length.
/// @throws InvalidArgument if `modulus` is zero or has more than 2^29 coefficients, or `f` has more
///   than 2^30.
template <PrimeField F>
[[nodiscard]] Poly<F> pow_mod(const Poly<F>& f, const Natural& exponent, const Poly<F>& modulus,
                              const Context& context = {}) {
  std::vector<F> power;
  detail::erased_pow_mod(detail::host_request<F>("pow_mod", context),
                         detail::input(f.coefficients()), exponent,
                         detail::input(modulus.coefficients()), detail::output(power));
  return Poly<F>(std::move(power));
}

/// @brief The inverse of `f` modulo x^terms, in time O(terms log terms).
/// @throws InvalidArgument if the constant term of `f` is 0, or `terms` exceeds 2^30.
template <PrimeField F>
[[nodiscard]] Poly<F> inverse_series(const Poly<F>& f, std::size_t terms,
                                     const Context& context = {}) {
  std::vector<F> inverse;
  detail::erased_inverse_series(detail::host_request<F>("inverse_series", context),
                                detail::input(f.coefficients()), terms, detail::output(inverse));
  return Poly<F>(std::move(inverse));
}

/// @brief The first inverse.size() terms of 1 / `f`, in GPU memory, where the two may overlap, in
/// time O(n log n). Waits for the stream once, to check the constant term.
/// @throws InvalidArgument if the constant term of `f` is 0, or there are more than 2^30 terms.
template <PrimeField F>
void inverse_series(DeviceSpan<F> inverse, detail::DeviceInput<F> f, const Context& context = {}) {
  detail::erased_inverse_series(detail::device_request<F>("inverse_series", context),
                                detail::input(f), inverse.size(),
                                detail::output_at(inverse.data()));
}

}  // namespace camelot
