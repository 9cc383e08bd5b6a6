// Counting by wedge_sums.hpp, on the CPU.
#pragma once

#include <optional>

#include "count/kernels/roots.hpp"
#include "count/kernels/wedge_sums.hpp"
#include "graph/ranked_graph.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

// Which of them a plain shape is, if any.
[[nodiscard]] std::optional<WedgeShape> wedge_shape(const Shape& shape);

// The copies, which need not be induced. The graph is ranked by falling degree.
[[nodiscard]] Natural count_by_wedges(const RankedGraph& graph, WedgeShape shape, const Pass& pass);

[[nodiscard]] Estimate sample_wedges(const RankedGraph& graph, WedgeShape shape,
                                     const Context& context);

}  // namespace camelot::detail
