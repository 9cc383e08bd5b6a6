/// @file
/// @brief Polynomials and transforms over a DynamicField.
///
/// Each call has the cost, limits and errors of its namesake for Poly, and runs the same code. It
/// also throws InvalidArgument if its arguments' primes differ.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <utility>

#include "camelot/field/dynamic_field.hpp"
#include "camelot/poly/ntt_plan.hpp"

namespace camelot {

/// @brief As Poly, over a prime chosen at run time. It never has a leading zero.
/// @snippet fields.cpp dynamic-field
class DynamicPoly {
 public:
  /// @brief From coefficients, constant term first. Leading zeros are dropped.
  explicit DynamicPoly(DynamicVector coefficients);
  /// @brief From the residues of integers, constant term first; with none, the zero polynomial.
  explicit DynamicPoly(const DynamicField& field,
                       std::initializer_list<detail::ListedInteger> values = {})
      : DynamicPoly(DynamicVector(field, values)) {}

  /// @brief Its field.
  [[nodiscard]] const DynamicField& field() const noexcept { return coefficients_.field(); }
  /// @brief The degree; -1 for the zero polynomial.
  [[nodiscard]] std::ptrdiff_t degree() const noexcept { return std::ssize(coefficients_) - 1; }
  /// @brief Whether this is the zero polynomial.
  [[nodiscard]] bool is_zero() const noexcept { return degree() < 0; }
  /// @brief The degree() + 1 coefficients, constant term first.
  [[nodiscard]] const DynamicVector& coefficients() const& noexcept { return coefficients_; }
  /// @brief The same, moved out of a temporary.
  [[nodiscard]] DynamicVector coefficients() && noexcept { return std::move(coefficients_); }
  /// @brief The coefficient of x^power; 0 past the degree. See set() for changing one.
  [[nodiscard]] const DynamicElement operator[](std::size_t power) const;
  /// @brief The coefficient of the highest power; 0 for the zero polynomial.
  [[nodiscard]] DynamicElement leading() const { return (*this)[coefficients_.size() - 1]; }
  /// @brief Changes the coefficient of x^power, which may change the degree.
  /// @throws InvalidArgument if that would give 2^48 coefficients or more.
  void set(std::size_t power, const DynamicElement& coefficient);
  /// @brief The value at `x`, in O(n).
  [[nodiscard]] DynamicElement operator()(const DynamicElement& x) const;
  /// @brief A power; see Poly::pow().
  [[nodiscard]] DynamicPoly pow(const Natural& exponent, const Context& context = {}) const;

  /// @brief Adds, in O(n).
  DynamicPoly& operator+=(const DynamicPoly& other);
  /// @brief Subtracts, in O(n).
  DynamicPoly& operator-=(const DynamicPoly& other);
  /// @brief Multiplies; see multiply().
  DynamicPoly& operator*=(const DynamicPoly& other);
  /// @brief Keeps the quotient; see quorem().
  DynamicPoly& operator/=(const DynamicPoly& divisor);
  /// @brief Keeps the remainder; see quorem().
  DynamicPoly& operator%=(const DynamicPoly& divisor);
  /// @brief Adds a scalar, in O(1).
  DynamicPoly& operator+=(const DynamicElement& scalar);
  /// @brief Subtracts a scalar, in O(1).
  DynamicPoly& operator-=(const DynamicElement& scalar) { return *this += -scalar; }
  /// @brief Multiplies by a scalar, in O(n).
  DynamicPoly& operator*=(const DynamicElement& scalar);
  /// @brief Divides by a scalar, in O(n).
  /// @throws InvalidArgument if it is 0.
  DynamicPoly& operator/=(const DynamicElement& scalar) { return *this *= scalar.inv(); }

  /// @brief The sum.
  friend DynamicPoly operator+(DynamicPoly a, const DynamicPoly& b) { return std::move(a += b); }
  /// @brief The difference.
  friend DynamicPoly operator-(DynamicPoly a, const DynamicPoly& b) { return std::move(a -= b); }
  /// @brief The product.
  friend DynamicPoly operator*(DynamicPoly a, const DynamicPoly& b) { return std::move(a *= b); }
  /// @brief The quotient.
  friend DynamicPoly operator/(DynamicPoly a, const DynamicPoly& b) { return std::move(a /= b); }
  /// @brief The remainder.
  friend DynamicPoly operator%(DynamicPoly a, const DynamicPoly& b) { return std::move(a %= b); }
  /// @brief The sum with a scalar.
  friend DynamicPoly operator+(DynamicPoly a, const DynamicElement& b) { return std::move(a += b); }
  /// @brief The difference with a scalar.
  friend DynamicPoly operator-(DynamicPoly a, const DynamicElement& b) { return std::move(a -= b); }
  /// @brief The product with a scalar.
  friend DynamicPoly operator*(DynamicPoly a, const DynamicElement& b) { return std::move(a *= b); }
  /// @brief The quotient by a scalar.
  friend DynamicPoly operator/(DynamicPoly a, const DynamicElement& b) { return std::move(a /= b); }
  /// @brief The sum with a scalar.
  friend DynamicPoly operator+(const DynamicElement& a, DynamicPoly b) { return std::move(b += a); }
  /// @brief The difference with a scalar.
  friend DynamicPoly operator-(const DynamicElement& a, const DynamicPoly& b) { return -b + a; }
  /// @brief The product with a scalar.
  friend DynamicPoly operator*(const DynamicElement& a, DynamicPoly b) { return std::move(b *= a); }
  /// @brief The negative.
  friend DynamicPoly operator-(const DynamicPoly& a) { return DynamicPoly(a.field()) - a; }
  /// @brief Whether fields and coefficients are equal. It never throws.
  friend bool operator==(const DynamicPoly&, const DynamicPoly&) = default;

 private:
  void trim();

  DynamicVector coefficients_;
};

/// @brief The result of quorem().
struct DynamicQuotientRemainder {
  DynamicPoly quotient;   ///< The quotient.
  DynamicPoly remainder;  ///< The remainder, of lower degree than the divisor.
};

/// @brief A polynomial written as a combination of two others, a and b.
struct DynamicBezout {
  DynamicPoly value;  ///< s * a + t * b.
  DynamicPoly s;      ///< The cofactor of a.
  DynamicPoly t;      ///< The cofactor of b.
};

/// @brief The polynomial as text, such as `3*x^2 + x + 5`.
[[nodiscard]] std::string to_string(const DynamicPoly& f);
/// @brief Writes to_string() of the polynomial.
std::ostream& operator<<(std::ostream& out, const DynamicPoly& f);
/// @brief The formal derivative.
[[nodiscard]] DynamicPoly derivative(const DynamicPoly& f);
/// @brief The product.
[[nodiscard]] DynamicPoly multiply(const DynamicPoly& a, const DynamicPoly& b,
                                   const Context& context = {});
/// @brief Divides `a` by `b` with remainder.
[[nodiscard]] DynamicQuotientRemainder quorem(const DynamicPoly& a, const DynamicPoly& b,
                                              const Context& context = {});
/// @brief The remainder of f^exponent by `modulus`.
[[nodiscard]] DynamicPoly pow_mod(const DynamicPoly& f, const Natural& exponent,
                                  const DynamicPoly& modulus, const Context& context = {});
/// @brief The inverse of `f` modulo x^terms.
[[nodiscard]] DynamicPoly inverse_series(const DynamicPoly& f, std::size_t terms,
                                         const Context& context = {});
/// @brief The logarithm of `f` modulo x^terms.
[[nodiscard]] DynamicPoly log_series(const DynamicPoly& f, std::size_t terms,
                                     const Context& context = {});
/// @brief The exponential of `f` modulo x^terms.
[[nodiscard]] DynamicPoly exp_series(const DynamicPoly& f, std::size_t terms,
                                     const Context& context = {});
/// @brief The distinct elements at which `f` is 0, in increasing order of their residues.
[[nodiscard]] DynamicVector roots(const DynamicPoly& f, const Context& context = {});
/// @brief The determinant of Sylvester's matrix; 0 if either is zero.
[[nodiscard]] DynamicElement resultant(const DynamicPoly& a, const DynamicPoly& b,
                                       const Context& context = {});
/// @brief The monic greatest common divisor; zero if `a` and `b` are.
[[nodiscard]] DynamicPoly gcd(const DynamicPoly& a, const DynamicPoly& b,
                              const Context& context = {});
/// @brief gcd() with the cofactors that Euclid's algorithm gives.
[[nodiscard]] DynamicBezout xgcd(const DynamicPoly& a, const DynamicPoly& b,
                                 const Context& context = {});
/// @brief Euclid's algorithm, stopped as soon as a remainder's degree is below `degree`.
[[nodiscard]] std::pair<DynamicBezout, DynamicBezout> half_gcd(const DynamicPoly& a,
                                                               const DynamicPoly& b,
                                                               std::size_t degree,
                                                               const Context& context = {});
/// @brief The values of `f` at `points`, which may repeat.
[[nodiscard]] DynamicVector evaluate(const DynamicPoly& f, const DynamicVector& points,
                                     const Context& context = {});
/// @brief The polynomial of degree below n that takes `values` at the n distinct `points`.
[[nodiscard]] DynamicPoly interpolate(const DynamicVector& points, const DynamicVector& values,
                                      const Context& context = {});

/// @brief As NttPlan, over a prime chosen at run time.
class DynamicNttPlan {
 public:
  /// @brief Checks the arguments, as NttPlan does.
  DynamicNttPlan(const DynamicField& field, std::size_t length,
                 const NttOptions<DynamicElement>& options = {});

  /// @brief Its field.
  [[nodiscard]] const DynamicField& field() const noexcept { return field_; }
  /// @brief The length n of one transform.
  [[nodiscard]] std::size_t length() const noexcept { return plan_.length(); }
  /// @brief The root of unity.
  [[nodiscard]] DynamicElement root() const;
  /// @brief Replaces each run of n coefficients by its values.
  void forward(DynamicVector& data, const Context& context = {}) const;
  /// @brief Undoes forward(), the division by n included.
  void inverse(DynamicVector& data, const Context& context = {}) const;

 private:
  DynamicField field_;
  detail::ErasedNttPlan plan_;
};

}  // namespace camelot
