// Products and quotients of polynomials in an engine's memory.
//
// A polynomial is a view of consecutive coefficients from the constant term. Outputs overlap no
// input.
#pragma once

#include <cstddef>

#include "poly/call.hpp"
#include "poly/engine.hpp"

namespace camelot::detail {

// What a product of `length` coefficients needs.
[[nodiscard]] Demand product_demand(std::size_t length);

// out = coefficients first .. first + out.length - 1 of a * b.
void multiply_window(Engine& engine, Rows out, Rows a, Rows b, std::size_t first = 0);

// The first out.length terms of 1 / a, where a[0] is not 0.
void invert_series(Engine& engine, Rows out, Rows a);

// The terms of 1 / a that come after `known`, and are no more than those.
void extend_inverse(Engine& engine, Rows next, Rows known, Rows a);

// The first out.length terms of a / b, where b[0] is not 0.
void divide_series(Engine& engine, Rows out, Rows a, Rows b);

// The quotient of a by b, whose leading coefficient is not 0.
[[nodiscard]] Array quotient_of(Engine& engine, Rows a, Rows b);

// a - quotient * b, in b.length - 1 coefficients, given their quotient.
[[nodiscard]] Array remainder_of(Engine& engine, Rows a, Rows b, Rows quotient);

// Products modulo x^ring + 1 of consecutive polynomials of `ring` coefficients, a power of two.
void schoenhage_strassen(Engine& engine, Rows out, Rows a, Rows b, std::size_t ring);

}  // namespace camelot::detail
