/// @file
/// @brief Schönhage-Strassen multiplication modulo x^N + 1.
#pragma once

#include <cstddef>
#include <vector>

#include "camelot/poly/detail/erased.hpp"

namespace camelot {
namespace detail {

void erased_ss_mul(const Request& request, Input a, Input b, std::size_t length,
                   const Output& products);

}  // namespace detail

/// @brief Many products modulo x^length + 1, each at the cost of ss_mul().
/// @param a,b Equally many polynomials of `length` coefficients each, one after another.
/// @param length A power of two.
/// @param context Where to compute.
/// @return The products, laid out likewise.
/// @throws InvalidArgument if the sizes differ, exceed 2^30 or are no multiple of `length`, or if
///   that is no power of two.
template <detail::ElementRange Factors, class F = std::ranges::range_value_t<Factors>>
[[nodiscard]] std::vector<F> ss_mul_batch(const Factors& a, detail::HostInput<F> b,
                                          std::size_t length, const Context& context = {}) {
  std::vector<F> products;
  detail::erased_ss_mul(detail::host_request<F>("ss_mul", context), detail::input(a),
                        detail::input(b), length, detail::output(products));
  return products;
}

/// @brief ss_mul_batch() in GPU memory, at the same cost. `products` may overlap the factors.
/// @throws InvalidArgument as the form on the host does, or unless `products` has the size of `a`.
template <PrimeField F>
void ss_mul_batch(DeviceSpan<F> products, detail::DeviceInput<F> a, detail::DeviceInput<F> b,
                  std::size_t length, const Context& context = {}) {
  detail::require_length("ss_mul", "the product", products.size(), a.size());
  detail::erased_ss_mul(detail::device_request<F>("ss_mul", context), detail::input(a),
                        detail::input(b), length, detail::output_at(products.data()));
}

/// @brief The product modulo x^N + 1 of two polynomials of N coefficients, constant term first.
///
/// The Schönhage-Strassen method needs no root of unity in the field and no other prime. It takes
/// time O(N log N log log N) and memory O(N).
/// @throws InvalidArgument unless both have the same length: 0, or a power of two up to 2^30.
template <detail::ElementRange Factor, class F = std::ranges::range_value_t<Factor>>
[[nodiscard]] std::vector<F> ss_mul(const Factor& a, detail::HostInput<F> b,
                                    const Context& context = {}) {
  return ss_mul_batch(a, b, std::size(a), context);
}

/// @brief ss_mul() in GPU memory, at the same cost. `product` may overlap the factors.
/// @throws InvalidArgument unless all three have the same length: 0, or a power of two up to 2^30.
template <PrimeField F>
void ss_mul(DeviceSpan<F> product, detail::DeviceInput<F> a, detail::DeviceInput<F> b,
            const Context& context = {}) {
  ss_mul_batch(product, a, b, a.size(), context);
}

}  // namespace camelot
