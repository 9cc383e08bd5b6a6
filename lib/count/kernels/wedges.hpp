// Counting by wedge_sums.hpp, in a graph that is ranked by falling degree.
#pragma once

#include "count/kernels/device_graph.hpp"
#include "count/kernels/roots.hpp"
#include "count/kernels/wedge_sums.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

// Whether a plain shape is C4 or C5.
[[nodiscard]] bool is_wedge_cycle(const Shape& shape);

// Its visitors add to `sums` as they finish.
[[nodiscard]] RootSearch cycle_search(const RankedGraph& graph, unsigned length, WedgeSums& sums);

// Throws ResourceError if the least room to work in does not fit.
[[nodiscard]] WedgeSums gpu_sum_cycles(const DeviceGraph& graph, unsigned length, RootShare share,
                                       const Pass& pass);

}  // namespace camelot::detail
