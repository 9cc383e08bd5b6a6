// The prover's free choices: the pattern's numbering, the graph's ranking, and the moduli.
#pragma once

#include <cstdint>
#include <vector>

#include "certify/peel/instance.hpp"
#include "certify/peel/sample.hpp"

namespace camelot::detail {

// The cheapest of some likely orders, by samples of their searches: an instance of the numbered
// pattern, in one part.
[[nodiscard]] PeelInstance choose_order(const Graph& graph, const Pattern& pattern,
                                        const Context& context);

// Balanced parts: `least_parts` of them, times what power of two brings a table on the GPU within
// `table_bytes`, or as near as any does.
[[nodiscard]] std::vector<std::uint32_t> choose_moduli(const PeelInstance& instance,
                                                       const SearchSample& sample,
                                                       std::uint32_t least_parts,
                                                       double table_bytes);

}  // namespace camelot::detail
