// The numbering of orbits of up to five vertices: that of ORCA (Hocevar and Demsar, 2014), after
// Przulj (2007).
#pragma once

#include <vector>

#include "graph/shape.hpp"

namespace camelot::detail {

// Each orbit's pattern, numbered so that its root, of `length` 1 or 2, comes first. Smaller ones
// come first.
[[nodiscard]] std::vector<Shape> graphlet_orbits(unsigned length);

}  // namespace camelot::detail
