/// @file
/// @brief Vector operations on arrays of plain residues, such as those that a ProofPolynomial's
/// `evaluate` is handed.
///
/// Each takes time O(n) on the calling thread, but for a power. `out` may be an input. They throw
/// InvalidArgument, and change nothing, if the lengths differ, an input is not below the prime, or
/// `out` overlaps an input without being it.
#pragma once

#include <cstdint>
#include <span>

#include "camelot/field/integer.hpp"
#include "camelot/field/modulus.hpp"

namespace camelot {

/// @brief Sets `out[i]` to `a[i] + b[i]`.
void batch_add(Modulus field, std::span<std::uint32_t> out, std::span<const std::uint32_t> a,
               std::span<const std::uint32_t> b);
/// @brief Sets `out[i]` to `a[i] + b`, for any integer `b`.
void batch_add(Modulus field, std::span<std::uint32_t> out, std::span<const std::uint32_t> a,
               const Integer& b);
/// @brief Sets `out[i]` to `a[i] - b[i]`.
void batch_sub(Modulus field, std::span<std::uint32_t> out, std::span<const std::uint32_t> a,
               std::span<const std::uint32_t> b);
/// @brief Sets `out[i]` to `a[i] * b[i]`.
void batch_mul(Modulus field, std::span<std::uint32_t> out, std::span<const std::uint32_t> a,
               std::span<const std::uint32_t> b);
/// @brief Sets `out[i]` to `a[i] * b`, for any integer `b`.
void batch_mul(Modulus field, std::span<std::uint32_t> out, std::span<const std::uint32_t> a,
               const Integer& b);
/// @brief Sets `out[i]` to a power of `a[i]`, in O(log exponent) products each. 0^0 is 1.
void batch_pow(Modulus field, std::span<std::uint32_t> out, std::span<const std::uint32_t> a,
               const Natural& exponent);
/// @brief Sets `out[i]` to the inverse of `a[i]`, or 0 for 0.
void batch_inv(Modulus field, std::span<std::uint32_t> out, std::span<const std::uint32_t> a);

}  // namespace camelot
