#include "graph/restating.hpp"

#include <algorithm>
#include <tuple>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/text.hpp"
#include "graph/tables/spelling.hpp"

namespace camelot::detail {
namespace {

// A colour that the graph lacks matches nothing, which is seldom meant if it has the same number.
void require_spelling(const std::vector<std::string>& asked, std::span<const std::string> names) {
  for (const auto& colour : asked) {
    if (std::ranges::binary_search(names, colour)) continue;
    const auto same = std::ranges::find(names, colour_spelling(colour), colour_spelling);
    if (same == names.end()) continue;
    throw InvalidArgument(
        text("the pattern has the colour \"{}\", which the graph spells \"{}\"; spell it so, after "
             "a backslash in a pattern's text",
             colour, *same));
  }
}

}  // namespace

void require_countable(const Graph& graph, const Pattern& pattern, const Context& context) {
  check_cancelled(context);
  if (context.device == Device::gpu) require_gpu(context);
  if (!pattern.colours().empty() && !graph.is_coloured()) {
    throw InvalidArgument("the pattern has colours, but the graph has none");
  }
  if (pattern.has_edge_colours() && !graph.has_edge_colours()) {
    throw InvalidArgument("the pattern's edges have colours, but the graph's have none",
                          {{Setting::edge_colours, "SOURCE", "to name their column or attribute"}});
  }
  const unsigned size = pattern.vertex_count();
  for (unsigned v = 0; graph.is_coloured() && v < size; ++v)
    require_spelling(pattern.colour_choices(v), graph.colour_names());
  for (unsigned at = 0, end = pattern.has_edge_colours() ? size * size : 0; at < end; ++at) {
    const ArcRule rule = pattern.rule(at / size, at % size);
    for (const auto& any_of : rule.colours) require_spelling(any_of, graph.edge_colour_names());
    require_spelling(rule.banned, graph.edge_colour_names());
  }
}

Graph complement(const Graph& graph, const Context& context) {
  const double n = graph.vertex_count();
  require_memory(context, false, 8 * n * n - 16.0 * graph.edge_count(), "the graph's complement");
  std::vector<Edge> edges;
  for (Vertex u = 0; u < graph.vertex_count(); ++u) {
    check_cancelled(context);
    const auto around = graph.neighbours(u);
    auto next = std::ranges::upper_bound(around, u);
    for (Vertex v = u + 1; v < graph.vertex_count(); ++v) {
      if (next != around.end() && *next == v) {
        ++next;
      } else {
        edges.emplace_back(u, v);
      }
    }
  }
  return {graph.vertex_count(), edges};
}

Pattern complement(const Pattern& pattern) {
  const Graph opposite = complement(Graph(pattern.vertex_count(), pattern.edges()), {});
  return Pattern(pattern.vertex_count(), opposite.edges()).induced();
}

Graph mutual_pairs(const Graph& graph) {
  if (!graph.is_directed()) return graph.plain();
  auto edges = graph.edges();
  std::erase_if(edges,
                [&](Edge edge) { return graph.link(edge.first, edge.second) != Link::mutual; });
  return {graph.vertex_count(), edges};
}

Graph two_core(const Graph& graph) {
  std::vector<Vertex> degrees(graph.vertex_count()), leaves;
  for (Vertex v = 0; v < degrees.size(); ++v) {
    degrees[v] = graph.neighbours(v).size();
    if (degrees[v] == 1) leaves.push_back(v);
  }
  while (!leaves.empty()) {
    const Vertex leaf = leaves.back();
    leaves.pop_back();
    for (const Vertex v : graph.neighbours(leaf)) {
      if (degrees[v] <= 1) continue;
      if (--degrees[v] == 1) leaves.push_back(v);
    }
  }
  auto edges = graph.edges();
  std::erase_if(edges,
                [&](Edge edge) { return degrees[edge.first] < 2 || degrees[edge.second] < 2; });
  return {graph.vertex_count(), edges};
}

bool has_triangle(const Graph& graph) {
  std::vector<Vertex> marks(graph.vertex_count());
  for (Vertex u = 0; u < marks.size(); ++u) {
    const auto around = graph.neighbours(u);
    for (const Vertex v : around) marks[v] = u + 1;
    for (const Vertex v : around) {
      const auto further = graph.neighbours(v);
      if (std::pair(further.size(), v) < std::pair(around.size(), u) &&
          std::ranges::any_of(further, [&](Vertex w) { return marks[w] == u + 1; }))
        return true;
    }
  }
  return false;
}

Natural binomial(std::size_t n, unsigned k) {
  Natural value = 1;
  for (unsigned i = 0; i < k; ++i) value = value * (n - i) / (i + 1);
  return value;
}

bool is_complete(const Pattern& pattern) {
  return 2 * pattern.edge_count() == pattern.vertex_count() * (pattern.vertex_count() - 1);
}

Pattern renumbered(const Pattern& pattern, std::span<const unsigned> order) {
  const unsigned size = pattern.vertex_count();
  std::vector<unsigned> places(size);
  std::vector<std::string> colours;
  for (unsigned i = 0; i < size; ++i) {
    places[order[i]] = i;
    if (!pattern.colours().empty()) colours.push_back(pattern.colours()[order[i]]);
  }
  auto arcs = pattern.arcs();
  for (auto& [u, v] : arcs) std::tie(u, v) = Edge(places[u], places[v]);
  const auto moved = pattern.is_directed() ? Pattern::directed(size, arcs) : Pattern(size, arcs);
  return (colours.empty() ? moved : moved.with_colours(colours)).induced(pattern.is_induced());
}

Pattern led_by(const Pattern& pattern, unsigned u, unsigned v) {
  std::vector order{u};
  if (v != u) order.push_back(v);
  for (unsigned w = 0; w < pattern.vertex_count(); ++w) {
    if (w != u && w != v) order.push_back(w);
  }
  return renumbered(pattern, order);
}

}  // namespace camelot::detail
