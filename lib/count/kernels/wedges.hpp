// Counting from the wedges between two vertices, in a graph that is ranked by falling degree.
#pragma once

#include "count/kernels/device_graph.hpp"
#include "count/kernels/roots.hpp"
#include "count/kernels/wedge_sums.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

// Whether a plain shape is C4 or C5.
[[nodiscard]] bool is_wedge_cycle(const Shape& shape);
// Whether it is K2,3, perhaps with one edge on the larger side. These take every wedge, which is
// quadratic at a hub, and run only on the CPU.
[[nodiscard]] bool has_wedge_twins(const Shape& shape);
// A house runs only there too, and takes 8 bytes an edge.
[[nodiscard]] bool is_house(const Shape& shape);

// These take a shape of any of those kinds. The first is for samples, and the second gives what
// falls to this process.
[[nodiscard]] RootSearch wedge_search(const RankedGraph& graph, const Shape& shape,
                                      WedgeSums& sums);
[[nodiscard]] WedgeSums sum_wedges(const RankedGraph& graph, const Shape& shape, const Pass& pass);

// What falls to this GPU. Throws ResourceError if the least room to work in does not fit.
[[nodiscard]] WedgeSums gpu_sum_cycles(const DeviceGraph& graph, unsigned length, const Pass& pass);

}  // namespace camelot::detail
