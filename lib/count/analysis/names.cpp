#include "camelot/count/display.hpp"
#include "graph/pattern_names.hpp"
#include "graph/pattern_text.hpp"
#include "graph/shape.hpp"

namespace camelot {

using namespace detail;

bool is_connected(const Pattern& pattern) {
  if (pattern.vertex_count() > Pattern::kMaxVertices) return pattern.edge_count() != 0;
  return Shape::of(pattern).is_connected();
}

std::string common_name(const Pattern& pattern) { return name_of(pattern); }

std::string edge_text(const Pattern& pattern) { return pattern_items(pattern); }

}  // namespace camelot
