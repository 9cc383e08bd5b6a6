// The connected terms of a directed graph's census, all in one pass on the CPU. Elimination would
// make a table for each way to direct a triangle or a wedge; this keeps them in one small array.
#pragma once

#include "count/kernels/roots.hpp"
#include "graph/digraphs.hpp"
#include "graph/ranked_graph.hpp"

namespace camelot::detail {

// A copy of a code is a set of edges that are linked exactly as its joined pairs are, whatever is
// between the other pairs. Its visitors add each connected copy of up to `size` vertices, 3 or 4,
// to the entry of some code for it. The graph is ranked by rising degree.
[[nodiscard]] RootSearch link_search(const RankedGraph& graph, unsigned size,
                                     std::vector<Tally>& copies);

// From those, the induced copies of each of DigraphClasses, in a graph of at least `size` vertices.
[[nodiscard]] std::vector<Tally> induced_digraphs(std::vector<Tally> copies, std::size_t n,
                                                  unsigned size);

}  // namespace camelot::detail
