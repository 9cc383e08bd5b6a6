/// @file
/// @brief The roots of a polynomial in its field.
#pragma once

#include <vector>

#include "camelot/poly/poly.hpp"

namespace camelot {
namespace detail {
void erased_roots(const Request& request, Input f, const Output& roots);
}  // namespace detail

/// @brief The distinct elements at which `f` is 0, in increasing order of their residues.
///
/// Takes expected time O(n log^2 n log(n p)) for n coefficients. The result involves no chance.
/// @throws InvalidArgument if `f` is zero, or has more than 2^25 coefficients.
template <PrimeField F>
[[nodiscard]] std::vector<F> roots(const Poly<F>& f, const Context& context = {}) {
  std::vector<F> found;
  detail::erased_roots(detail::host_request<F>("roots", context), detail::input(f.coefficients()),
                       detail::output(found));
  return found;
}

}  // namespace camelot
