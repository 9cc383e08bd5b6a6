#include "count/kernels/rules.hpp"

#include <algorithm>

#include "graph/shape.hpp"

namespace camelot::detail {

std::uint32_t colour_number(const std::string& name, const Graph& graph) {
  if (name == Pattern::kAnyColour) return Rules::kAnyColour;
  const auto names = graph.colour_names();
  const auto found = std::ranges::lower_bound(names, name);
  return found != names.end() && *found == name ? found - names.begin() : names.size();
}

std::uint8_t listed_links(Link wanted, bool induced, bool directed_graph) {
  if (wanted == Link::none) return induced ? Rules::kAnyEdge : 0;
  constexpr unsigned kMutual = 1U << static_cast<unsigned>(Link::mutual);
  const unsigned links = 1U << static_cast<unsigned>(wanted) | (induced ? 0 : kMutual);
  return directed_graph ? links : (links & kMutual) != 0 ? Rules::kAnyEdge : 0;
}

Rules Rules::of(const Pattern& pattern, const Graph& graph) {
  Rules rules{.size = pattern.vertex_count()};
  const Shape shape = Shape::of(pattern);
  for (unsigned j = 0; j < rules.size; ++j) {
    for (const unsigned h : Members(orbit(shape, j, (1U << j) - 1) & ~(1U << j)))
      rules.above[h] |= 1U << j;
    rules.joined[j] = shape.rows[j];
    if (pattern.is_induced()) rules.apart[j] = shape.all() & ~shape.rows[j] & ~(1U << j);
    rules.colours[j] =
        pattern.colours().empty() ? kAnyColour : colour_number(pattern.colours()[j], graph);
    for (const unsigned i : Members(shape.rows[j] & ((1U << j) - 1))) {
      const auto links = listed_links(shape.link(i, j), pattern.is_induced(), graph.is_directed());
      auto& plane = rules.plane[i][j];
      while (plane < rules.planes && rules.plane_links[plane] != links) ++plane;
      if (plane == rules.planes) rules.plane_links[rules.planes++] = links;
      if (plane != 0) rules.directed[j] |= 1U << i;
    }
  }
  return rules;
}

}  // namespace camelot::detail
