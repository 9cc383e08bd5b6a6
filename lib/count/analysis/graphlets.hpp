// The numbering of orbits: that of ORCA (Hocevar and Demsar, 2014), after Przulj (2007).
#pragma once

#include <vector>

#include "graph/shape.hpp"

namespace camelot::detail {

// What an orbit consists of. The value is its number of vertices.
enum class Root : unsigned { vertex = 1, edge = 2 };

// Each orbit's pattern, numbered so that the root comes first. Smaller patterns come first.
[[nodiscard]] const std::vector<Shape>& orbit_shapes(Root root);

}  // namespace camelot::detail
