// Evaluation and interpolation on plain residues below a run-time prime.
//
// Both are linear in the coefficients and the values, so only the points are turned into forms.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/field/modulus.hpp"
#include "camelot/poly/detail/erased.hpp"

namespace camelot::detail {

[[nodiscard]] std::vector<std::uint32_t> evaluate_residues(
    Modulus modulus, std::span<const std::uint32_t> coefficients,
    std::span<const std::uint32_t> points, const Context& context);

// As many coefficients as points. Throws InvalidArgument if a point is repeated.
[[nodiscard]] std::vector<std::uint32_t> interpolate_residues(Modulus modulus,
                                                              std::span<const std::uint32_t> points,
                                                              std::span<const std::uint32_t> values,
                                                              const Context& context);

// Throws InvalidArgument, naming `what` they are, unless all the numbers are below `prime`.
void require_reduced(std::span<const std::uint32_t> numbers, std::uint32_t prime, const char* what);

// A request on host data, modulo a run-time prime that outlives it.
[[nodiscard]] Request residue_request(const char* name, const std::uint32_t& prime,
                                      const Context& context);

[[nodiscard]] std::vector<std::uint32_t> point_forms(Modulus modulus,
                                                     std::span<const std::uint32_t> points);

}  // namespace camelot::detail
