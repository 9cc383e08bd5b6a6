// Which vertex of a core to pin, by the sizes that its sorts would have in a typical graph.
#pragma once

#include "graph/shape.hpp"

namespace camelot::detail {

using SortSizes = std::array<double, kMaxShapeSize>;
inline constexpr double kTypicalVertices = 2000;

// How the vertices of `part` are found from the pinned ones, nearest first.
struct Reach {
  Reach(const Shape& shape, VertexMask part, VertexMask pinned, const SortSizes& before);

  unsigned count = 0, radius = 0;
  std::array<unsigned, kMaxShapeSize> order{}, sources{};
  SortSizes sizes;
};

// What is left of `part` without its trees.
[[nodiscard]] VertexMask cyclic_part(const Shape& shape, VertexMask part);

// Ties go to `preferred` vertices.
[[nodiscard]] unsigned best_pin(const Shape& shape, const SortSizes& sizes, VertexMask preferred);

// About how many pins, one inside another, the connected shape needs.
[[nodiscard]] unsigned pin_depth(const Shape& shape);

}  // namespace camelot::detail
