// The members of Graph that concern the colours of edges.
#include <algorithm>
#include <map>
#include <string_view>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "graph/forms.hpp"

namespace camelot {

using detail::GraphAccess;

Graph Graph::with_edge_colours(const std::vector<Edge>& pairs,
                               const std::vector<std::string>& colours) const {
  if (pairs.size() != colours.size()) {
    throw InvalidArgument(
        detail::text("{} edges need as many colours, got {}", pairs.size(), colours.size()));
  }
  auto colouring = std::make_shared<EdgeColouring>();
  std::map<std::string_view, std::uint32_t> places;
  for (const auto& name : colours) places.try_emplace(name);
  for (auto& [name, place] : places) {
    place = colouring->names.size();
    colouring->names.emplace_back(name);
  }
  const auto arc = [&](Vertex u, Vertex v) { return GraphAccess::arc(*this, u, v); };
  std::vector<std::pair<std::size_t, std::uint32_t>> listed;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [u, v] = pairs[i];
    if (const Link found = link(u, v); found == Link::none || found == Link::in) {
      throw InvalidArgument(detail::text("the graph has no {} from {} to {} to colour",
                                         is_directed() ? "arc" : "edge", u, v));
    }
    listed.emplace_back(arc(u, v), places[colours[i]]);
    if (!is_directed()) listed.emplace_back(arc(v, u), listed.back().second);
  }
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());

  std::map<std::vector<std::uint32_t>, std::uint32_t> numbers{{{}, 0}};
  std::vector<const std::vector<std::uint32_t>*> sets{&numbers.begin()->first};
  std::vector<std::uint32_t> set_of(2 * edge_count()), set;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    set.push_back(listed[i].second);
    if (i + 1 < listed.size() && listed[i + 1].first == listed[i].first) continue;
    const auto [entry, fresh] = numbers.try_emplace(set, sets.size());
    if (fresh) sets.push_back(&entry->first);
    set_of[listed[i].first] = entry->second;
    set.clear();
  }

  std::map<Edge, std::uint32_t> kinds{{{0, 0}, 0}};
  colouring->kinds.reserve(set_of.size());
  // The arcs into a vertex come in the order of its own list.
  const auto starts = GraphAccess::starts(*this);
  std::vector<std::size_t> back(starts.begin(), starts.end());
  for (std::size_t at = 0; const Vertex v : GraphAccess::neighbours(*this)) {
    const Edge both{set_of[at++], set_of[back[v]++]};
    colouring->kinds.push_back(kinds.try_emplace(both, kinds.size()).first->second);
  }
  colouring->colours.resize(kinds.size());
  colouring->reverses.resize(kinds.size());
  for (const auto& [both, kind] : kinds) {
    colouring->colours[kind] = *sets[both.first];
    colouring->reverses[kind] = kinds.at({both.second, both.first});
  }
  Graph graph = *this;
  graph.edge_colouring_ = std::move(colouring);
  graph.forms_ = std::make_shared<detail::GraphForms>();
  return graph;
}

std::span<const std::uint32_t> Graph::edge_colours(Vertex u, Vertex v) const {
  if (!adjacent(u, v) || !has_edge_colours()) return {};
  return edge_colouring_->colours[edge_colouring_->kinds[GraphAccess::arc(*this, u, v)]];
}

void GraphAccess::list_edge_colours(const Graph& graph, Vertex offset, std::vector<Edge>& arcs,
                                    std::vector<std::string>& colours) {
  if (!graph.has_edge_colours()) return;
  for (const auto& [u, v] : graph.is_directed() ? graph.arcs() : graph.edges()) {
    for (const auto colour : graph.edge_colours(u, v)) {
      arcs.emplace_back(offset + u, offset + v);
      colours.push_back(graph.edge_colour_names()[colour]);
    }
  }
}

}  // namespace camelot
