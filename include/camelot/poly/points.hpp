/// @file
/// @brief Evaluation at many points, and interpolation.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "camelot/poly/poly.hpp"

namespace camelot {
namespace detail {

void erased_evaluate(const Request& request, Input f, Input points, const Output& values);
void erased_interpolate(const Request& request, Input points, Input values, const Output& f);

}  // namespace detail

/// @brief The values of `f`, of any degree, at `points`, which may repeat.
///
/// Takes time O(n log^2 n) and memory O(n log n) for n points and coefficients.
/// @throws InvalidArgument if there are more than 2^25 points or 2^30 coefficients.
template <PrimeField F>
[[nodiscard]] std::vector<F> evaluate(const Poly<F>& f, detail::HostInput<F> points,
                                      const Context& context = {}) {
  std::vector<F> values;
  detail::erased_evaluate(detail::host_request<F>("evaluate", context),
                          detail::input(f.coefficients()), detail::input(points),
                          detail::output(values));
  return values;
}

/// @brief evaluate() in GPU memory, at the same cost. `values` may overlap the other arguments.
/// @throws InvalidArgument unless there are as many values as points, at most 2^25.
template <PrimeField F>
void evaluate(DeviceSpan<F> values, detail::DeviceInput<F> coefficients,
              detail::DeviceInput<F> points, const Context& context = {}) {
  detail::require_length("evaluate", "the values", values.size(), points.size());
  detail::erased_evaluate(detail::device_request<F>("evaluate", context),
                          detail::input(coefficients), detail::input(points),
                          detail::output_at(values.data()));
}

/// @brief The polynomial of degree below n that takes `values` at the n `points`.
///
/// Takes time O(n log^2 n) and memory O(n log n). Equally spaced points are recognised, and take
/// about two thirds of the time.
/// @param points,values Vectors, arrays or spans of field elements.
/// @param context Where to compute.
/// @throws InvalidArgument if the lengths differ or exceed 2^25, or a point is repeated. The
///   message names the point.
template <detail::ElementRange Points, class F = std::ranges::range_value_t<Points>>
[[nodiscard]] Poly<F> interpolate(const Points& points, detail::HostInput<F> values,
                                  const Context& context = {}) {
  std::vector<F> coefficients;
  detail::erased_interpolate(detail::host_request<F>("interpolate", context), detail::input(points),
                             detail::input(values), detail::output(coefficients));
  return Poly<F>(std::move(coefficients));
}

/// @brief interpolate() in GPU memory, at the same cost. `coefficients` may overlap the other
/// arguments. Waits for the stream twice, to check the points.
/// @throws InvalidArgument if the three lengths differ or exceed 2^25, or a point is repeated.
template <PrimeField F>
void interpolate(DeviceSpan<F> coefficients, detail::DeviceInput<F> points,
                 detail::DeviceInput<F> values, const Context& context = {}) {
  detail::require_length("interpolate", "the coefficients", coefficients.size(), points.size());
  detail::erased_interpolate(detail::device_request<F>("interpolate", context),
                             detail::input(points), detail::input(values),
                             detail::output_at(coefficients.data()));
}

/// @brief evaluate() on plain residues, such as those that a ProofPolynomial's `evaluate` is
/// handed.
/// @throws InvalidArgument also if a coefficient or a point is not below the prime.
[[nodiscard]] std::vector<std::uint32_t> evaluate(Modulus field,
                                                  std::span<const std::uint32_t> coefficients,
                                                  std::span<const std::uint32_t> points,
                                                  const Context& context = {});

/// @brief interpolate() on plain residues. It gives as many coefficients as there are points.
/// @throws InvalidArgument also if a point or a value is not below the prime.
[[nodiscard]] std::vector<std::uint32_t> interpolate(Modulus field,
                                                     std::span<const std::uint32_t> points,
                                                     std::span<const std::uint32_t> values,
                                                     const Context& context = {});

}  // namespace camelot
