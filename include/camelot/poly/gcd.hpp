/// @file
/// @brief Euclid's algorithm on polynomials.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "camelot/poly/poly.hpp"

namespace camelot {

/// @brief A polynomial written as a combination of two others, a and b.
template <PrimeField F>
struct Bezout {
  Poly<F> value;  ///< s * a + t * b.
  Poly<F> s;      ///< The cofactor of a.
  Poly<F> t;      ///< The cofactor of b.
};

namespace detail {

using RemainderOutput = std::array<Output, 3>;  // In the order of Bezout's members.

void erased_half_gcd(const Request& request, Input a, Input b, std::size_t degree,
                     const std::array<RemainderOutput, 2>& outputs);
void erased_resultant(const Request& request, Input a, Input b, std::uint32_t* resultant);

template <class F>
struct BezoutParts {
  std::array<std::vector<F>, 3> parts;

  RemainderOutput outputs() { return {output(parts[0]), output(parts[1]), output(parts[2])}; }
  Bezout<F> take() {
    return {Poly<F>(std::move(parts[0])), Poly<F>(std::move(parts[1])),
            Poly<F>(std::move(parts[2]))};
  }
};

}  // namespace detail

/// @brief Euclid's algorithm, stopped as soon as a remainder's degree is below `degree`.
///
/// Takes time O(n log^2 n) and memory O(n) for n coefficients.
/// @return The first two consecutive members of the sequence a, b, a mod b, ... of which the second
///   has degree below `degree`. They are not made monic.
/// @throws InvalidArgument if either has more than 2^25 coefficients.
/// @snippet snippets_test.cpp half-gcd
template <PrimeField F>
[[nodiscard]] std::pair<Bezout<F>, Bezout<F>> half_gcd(const Poly<F>& a, const Poly<F>& b,
                                                       std::size_t degree,
                                                       const Context& context = {}) {
  detail::BezoutParts<F> above;
  detail::BezoutParts<F> below;
  detail::erased_half_gcd(detail::host_request<F>("half_gcd", context),
                          detail::input(a.coefficients()), detail::input(b.coefficients()), degree,
                          {above.outputs(), below.outputs()});
  return {above.take(), below.take()};
}

/// @brief The monic greatest common divisor, with the cofactors that Euclid's algorithm gives.
///   All three are zero if `a` and `b` are.
///
/// Takes time O(n log^2 n) and memory O(n) for n coefficients.
/// @throws InvalidArgument if either has more than 2^25 coefficients.
template <PrimeField F>
[[nodiscard]] Bezout<F> xgcd(const Poly<F>& a, const Poly<F>& b, const Context& context = {}) {
  detail::BezoutParts<F> last;
  detail::erased_half_gcd(detail::host_request<F>("xgcd", context), detail::input(a.coefficients()),
                          detail::input(b.coefficients()), 0, {last.outputs(), {}});
  auto [divisor, s, t] = last.take();
  if (divisor.is_zero()) return {};
  const F scale = divisor.leading().inv();
  return {std::move(divisor) * scale, std::move(s) * scale, std::move(t) * scale};
}

/// @brief The monic greatest common divisor; zero if `a` and `b` are.
///
/// Takes time O(n log^2 n) and memory O(n) for n coefficients.
/// @throws InvalidArgument if either has more than 2^25 coefficients.
template <PrimeField F>
[[nodiscard]] Poly<F> gcd(const Poly<F>& a, const Poly<F>& b, const Context& context = {}) {
  std::vector<F> coefficients;
  detail::erased_half_gcd(detail::host_request<F>("gcd", context), detail::input(a.coefficients()),
                          detail::input(b.coefficients()), 0,
                          {detail::RemainderOutput{detail::output(coefficients)}, {}});
  Poly<F> divisor(std::move(coefficients));
  if (!divisor.is_zero()) divisor /= divisor.leading();
  return divisor;
}

/// @brief The determinant of Sylvester's matrix: the product of `b` over the roots of `a`, times
///   the leading coefficient of `a` to the degree of `b`. It is 0 if either is zero.
///
/// Takes time O(n log^2 n) and memory O(n) for n coefficients, on the CPU whatever the context's
/// device.
/// @throws InvalidArgument if either has more than 2^25 coefficients.
template <PrimeField F>
[[nodiscard]] F resultant(const Poly<F>& a, const Poly<F>& b, const Context& context = {}) {
  F value;
  detail::erased_resultant(detail::host_request<F>("resultant", context),
                           detail::input(a.coefficients()), detail::input(b.coefficients()),
                           detail::words_of(&value));
  return value;
}

}  // namespace camelot
