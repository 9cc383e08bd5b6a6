// A largest clique, by branching with a greedy colouring as the bound (Tomita and Seki, 2003), over
// rows of bits (San Segundo, Rodríguez-Losada and Jiménez, 2011).
#pragma once

#include <vector>

#include "graph/ranked_graph.hpp"

namespace camelot::detail {

// The graph is in a degeneracy order.
[[nodiscard]] std::vector<Vertex> find_largest_clique(const RankedGraph& graph,
                                                      const Context& context);

}  // namespace camelot::detail
