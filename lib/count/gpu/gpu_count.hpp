// The searches on the GPU, in a graph ranked by falling degree. They exist only in a build with
// CUDA, and throw ResourceError if the least room to work in does not fit.
#pragma once

#include "count/kernels/device_graph.hpp"
#include "count/kernels/wedge_sums.hpp"
#include "count/pivot/pivoting.hpp"
#include "count/search/search.hpp"

namespace camelot::detail {

// The result is right only for this size, which is at least 3.
[[nodiscard]] CliqueWays gpu_count_cliques(const DeviceGraph& graph, unsigned size,
                                           const Pass& pass);

[[nodiscard]] Natural gpu_count_by_wedges(const DeviceGraph& graph, WedgeShape shape,
                                          const Pass& pass);

// The maps that meet the rules, of at least three slots, by `bits`, `local_bits` or `lists`. They
// are one tally or, `by_unit`, one for each arc if the first two slots are joined and else each
// root.
[[nodiscard]] std::vector<Tally> gpu_search(const DeviceGraph& graph, const Rules& rules,
                                            Search::Kind kind, bool by_unit, const Pass& pass);

}  // namespace camelot::detail
