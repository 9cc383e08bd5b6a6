// Sorting many lists of vertices.
#pragma once

#include <span>

#include "camelot/graph/graph.hpp"

namespace camelot::detail {

// Sorts the heads from each start to the next, which are distinct, on one thread.
void sort_lists(std::span<const std::size_t> starts, Vertex* heads);

}  // namespace camelot::detail
