// The prover's free choices: the pattern's numbering, the graph's ranking, and the moduli.
#pragma once

#include <cstdint>
#include <vector>

#include "certify/peel/instance.hpp"

namespace camelot::detail {

// The cheapest of some likely orders, by samples of their searches: an instance of the numbered
// pattern, in one part.
[[nodiscard]] PeelInstance choose_order(const Graph& graph, const Pattern& pattern,
                                        const Context& context);

// For so many parts of about equal work.
[[nodiscard]] std::vector<std::uint32_t> balanced_moduli(const PeelInstance& instance,
                                                         std::uint32_t parts);

}  // namespace camelot::detail
