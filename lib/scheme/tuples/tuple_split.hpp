// Choosing the tuple scheme's three groups.
#pragma once

#include "scheme/tuples/tuple_lists.hpp"

namespace camelot::detail {

// The split of the pattern's vertices with the least cost, if making an entry of a factor costs
// `entry_macs` products of the matrix multiplication. Lengths are estimated from the degrees and a
// fixed sample of edges, so no list is made, and the choice is the same on every machine.
[[nodiscard]] Groups cheapest_split(const Graph& graph, const Pattern& pattern, unsigned levels,
                                    double entry_macs);

}  // namespace camelot::detail
