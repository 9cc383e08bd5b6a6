// Induced counts of disconnected shapes from those of connected ones: the linked-cluster expansion.
#pragma once

#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/field/natural.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

// The induced copies of a canonical shape, in a graph with these connected sets of up to its size.
[[nodiscard]] Natural induced_copies(const Shape& shape, const ShapeCounts& connected,
                                     const Context& context);

// About how long that takes for all of `shapes`.
[[nodiscard]] double cluster_seconds(const std::vector<Shape>& shapes);

}  // namespace camelot::detail
