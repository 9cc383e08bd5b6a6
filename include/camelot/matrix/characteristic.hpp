/// @file
/// @brief The characteristic polynomial of a matrix.
#pragma once

#include <utility>
#include <vector>

#include "camelot/matrix/elimination.hpp"
#include "camelot/poly/poly.hpp"

namespace camelot {
namespace detail {
void erased_characteristic(MatrixRef a, const Output& coefficients, const Context& context);
}  // namespace detail

/// @brief The determinant of x I - `a`, which is monic; 1 for the 0-by-0 matrix.
///
/// Takes O(n^3) operations on one CPU thread, whatever the context's device, and memory for two
/// more matrices. The prime may be less than n.
/// @throws InvalidArgument unless `a` is square.
template <PrimeField F>
[[nodiscard]] Poly<F> characteristic_polynomial(const Matrix<F>& a, const Context& context = {}) {
  std::vector<F> coefficients;
  detail::erased_characteristic(detail::ref_of(a), detail::output(coefficients), context);
  return Poly<F>(std::move(coefficients));
}

}  // namespace camelot
