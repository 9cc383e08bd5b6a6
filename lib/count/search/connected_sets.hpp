// One pass over all small connected sets of vertices (Wernicke, 2006).
#pragma once

#include "count/kernels/roots.hpp"
#include "count/search/cost_model.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

// As its visitors finish, they add to `result` the induced copies of each connected shape of 1 to
// `size` vertices that occurs. Each is visited, so the counts cannot reach 2^64.
[[nodiscard]] RootSearch connected_set_search(const Graph& graph, unsigned size,
                                              ShapeCounts& result);

[[nodiscard]] double connected_sets_seconds(unsigned size, const CostModel& model);

}  // namespace camelot::detail
