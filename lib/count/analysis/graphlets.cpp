#include "count/analysis/graphlets.hpp"

#include <algorithm>
#include <string_view>

namespace camelot::detail {
namespace {

// A digit is a vertex.
struct Graphlet {
  std::string_view edges;
  std::string_view vertex_roots, edge_roots;  // One from each orbit, in order.
};

constexpr Graphlet kGraphlets[] = {
    {"01", "0", ""},
    {"01 02", "1 0", "01"},
    {"01 02 12", "0", "01"},
    {"01 03 12", "2 0", "03 01"},
    {"03 13 23", "0 3", "03"},
    {"01 03 12 23", "0", "01"},
    {"03 12 13 23", "0 1 3", "03 12 13"},
    {"01 02 03 12 23", "1 0", "01 02"},
    {"01 02 03 12 13 23", "0", "01"},
    {"01 04 12 23", "3 0 1", "04 01"},
    {"04 13 23 34", "0 1 4 3", "04 13 34"},
    {"04 14 24 34", "0 4", "04"},
    {"01 02 04 12 23", "3 1 0", "04 01 02"},
    {"04 12 13 23 34", "0 4 1 3", "04 34 12 13"},
    {"04 14 23 24 34", "0 2 4", "04 23 24"},
    {"01 04 12 23 34", "0", "01"},
    {"01 13 14 23 24", "0 2 3 1", "01 23 13"},
    {"01 12 13 14 23 24", "0 3 2 1", "01 23 13 12"},
    {"01 04 14 23 24 34", "0 4", "01 04"},
    {"01 13 14 23 24 34", "0 2 1 3", "01 23 13 34"},
    {"02 03 04 12 13 14", "2 0", "02"},
    {"01 03 04 12 23 34", "1 4 0", "12 01 04 03"},
    {"03 04 13 14 23 24 34", "0 3", "03 34"},
    {"04 12 13 14 23 24 34", "0 1 4", "04 12 14"},
    {"01 04 12 13 14 23 34", "0 3 1", "04 01 34 13"},
    {"02 03 04 12 13 14 24", "3 0 2", "03 02 24"},
    {"01 03 04 13 14 23 24 34", "2 0 3", "23 01 03 34"},
    {"01 03 04 12 14 23 24 34", "0 4", "01 04"},
    {"01 03 04 12 13 14 23 24 34", "0 1", "01 13"},
    {"01 02 03 04 12 13 14 23 24 34", "0", "01"},
};

Shape shape_of(std::string_view edges) {
  Shape shape;
  for (std::size_t i = 0; i < edges.size(); i += 3) {
    const unsigned u = edges[i] - '0', v = edges[i + 1] - '0';
    shape.join(u, v);
    shape.size = std::max(shape.size, v + 1);
  }
  return shape;
}

}  // namespace

std::vector<Shape> graphlet_orbits(unsigned length) {
  std::vector<Shape> shapes;
  for (const auto& graphlet : kGraphlets) {
    const Shape shape = shape_of(graphlet.edges);
    const auto roots = length == 1 ? graphlet.vertex_roots : graphlet.edge_roots;
    for (std::size_t i = 0; i < roots.size(); i += length + 1) {
      std::vector<unsigned> order;
      VertexMask rest = shape.all();
      for (const char digit : roots.substr(i, length)) {
        rest &= ~(1U << order.emplace_back(digit - '0'));
      }
      for (const unsigned v : Members(rest)) order.push_back(v);
      shapes.push_back(shape.select(order));
    }
  }
  return shapes;
}

}  // namespace camelot::detail
