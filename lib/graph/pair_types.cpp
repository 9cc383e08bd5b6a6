#include "graph/pair_types.hpp"

#include <algorithm>

#include "graph/graph_access.hpp"

namespace camelot::detail {

PairTypes::PairTypes(const Graph& graph) : graph_(graph), links_(GraphAccess::links(graph).data()) {
  if (graph.has_edge_colours()) kinds_ = GraphAccess::edge_colouring(graph)->kinds.data();
}

std::uint32_t PairTypes::of(Vertex u, Vertex v) const {
  const std::size_t arc = GraphAccess::arc(graph_, u, v);
  const bool joined =
      arc < GraphAccess::starts(graph_)[u + 1] && GraphAccess::neighbours(graph_)[arc] == v;
  return joined ? (*this)[arc] : 0;
}

std::vector<char> PairTypes::meeting(const ArcRule& out, const ArcRule& in) const {
  const auto* const colouring = GraphAccess::edge_colouring(graph_);
  const std::size_t kinds = colouring == nullptr ? 1 : colouring->colours.size();
  std::vector<char> meets(4 * kinds, 1);
  for (const Link way : {Link::out, Link::in}) {
    const ArcRule& rule = way == Link::out ? out : in;
    const auto test = [&](const std::vector<std::string>& names, bool wanted) {
      const auto places = places_among(graph_.edge_colour_names(), names);
      const auto is_named = [&](auto colour) { return std::ranges::binary_search(places, colour); };
      for (std::size_t kind = 0; kind < kinds; ++kind) {
        const bool has =
            colouring != nullptr &&
            std::ranges::any_of(
                colouring->colours[way == Link::out ? kind : colouring->reverses[kind]], is_named);
        if (has != wanted) std::fill_n(&meets[4 * kind], 4, 0);
      }
    };
    for (const auto& any_of : rule.colours) test(any_of, true);
    if (!rule.banned.empty()) test(rule.banned, false);
    for (std::size_t type = 0; type < meets.size(); ++type) {
      if ((type & static_cast<unsigned>(way)) != 0 ? rule.absent : rule.present) meets[type] = 0;
    }
  }
  return meets;
}

std::vector<std::uint32_t> places_among(std::span<const std::string> names,
                                        std::span<const std::string> wanted) {
  std::vector<std::uint32_t> places;
  for (const auto& name : wanted) {
    const auto found = std::ranges::lower_bound(names, name);
    if (found != names.end() && *found == name) places.push_back(found - names.begin());
  }
  return places;
}

}  // namespace camelot::detail
