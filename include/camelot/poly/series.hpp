/// @file
/// @brief Logarithms and exponentials of power series.
///
/// Term k of either divides by k, so modulo p they have at most p terms.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "camelot/poly/poly.hpp"

namespace camelot {
namespace detail {

void erased_log_series(const Request& request, Input f, std::size_t terms, const Output& series);
void erased_exp_series(const Request& request, Input f, std::size_t terms, const Output& series);

}  // namespace detail

/// @brief The logarithm of `f` modulo x^terms, in time O(terms log terms).
/// @throws InvalidArgument unless the constant term of `f` is 1, and `terms` is at most the prime
/// and 2^30.
template <PrimeField F>
[[nodiscard]] Poly<F> log_series(const Poly<F>& f, std::size_t terms, const Context& context = {}) {
  std::vector<F> series;
  detail::erased_log_series(detail::host_request<F>("log_series", context),
                            detail::input(f.coefficients()), terms, detail::output(series));
  return Poly<F>(std::move(series));
}

/// @brief The exponential of `f` modulo x^terms, in time O(terms log terms).
/// @throws InvalidArgument unless the constant term of `f` is 0, and `terms` is at most the prime
/// and 2^30.
template <PrimeField F>
[[nodiscard]] Poly<F> exp_series(const Poly<F>& f, std::size_t terms, const Context& context = {}) {
  std::vector<F> series;
  detail::erased_exp_series(detail::host_request<F>("exp_series", context),
                            detail::input(f.coefficients()), terms, detail::output(series));
  return Poly<F>(std::move(series));
}

}  // namespace camelot
