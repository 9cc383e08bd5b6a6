// Answers a query by trying every map. It shares no code with the library's methods.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "camelot/count/query.hpp"

namespace camelot::test {

// The sums of one pattern, for each row. `weights` and `vertex_weights` may be empty.
template <class Value>
std::vector<Value> sum_all_maps(const Graph& graph, const Pattern& pattern, const Query& query,
                                const std::vector<Value>& weights = {},
                                const std::vector<Value>& vertex_weights = {}) {
  const unsigned n = graph.vertex_count(), k = pattern.vertex_count();
  const auto numbered = [n](const std::vector<Edge>& pairs, bool both_ways) {
    std::vector<int> places(n * n, -1);
    for (int i = 0; const auto& [u, v] : pairs)
      places[u * n + v] = places[both_ways ? v * n + u : u * n + v] = i++;
    return places;
  };
  const auto arcs = numbered(graph.arcs(), false), edges = numbered(graph.edges(), true);
  const auto own_arcs = pattern.arcs(), own_edges = pattern.edges();
  const std::set<Edge> wanted(own_arcs.begin(), own_arcs.end());
  const auto colour = [&](unsigned i) {
    return pattern.colours().empty() ? "*" : pattern.colours()[i];
  };
  const auto& rows = query.per == Per::arc ? arcs : edges;
  auto roots = query.per == Per::arc ? own_arcs : own_edges;
  if (query.rooted) roots = {{0, 1}};
  std::vector<Value> sums(query.per == Per::graph    ? 1
                          : query.per == Per::vertex ? n
                          : query.per == Per::edge   ? graph.edge_count()
                                                     : graph.arcs().size());
  std::vector<unsigned> image(k);
  const auto add_map = [&] {
    Value product(1);
    for (const auto& [i, j] : graph.is_directed() ? own_arcs : own_edges) {
      if (!weights.empty())
        product *= weights[(graph.is_directed() ? arcs : edges)[image[i] * n + image[j]]];
    }
    for (unsigned i = 0; i < k && !vertex_weights.empty(); ++i) product *= vertex_weights[image[i]];
    if (query.per == Per::graph) sums[0] += product;
    for (unsigned i = 0; query.per == Per::vertex && i < (query.rooted ? 1 : k); ++i)
      sums[image[i]] += product;
    for (std::size_t e = 0; query.per > Per::vertex && e < roots.size(); ++e)
      sums[rows[image[roots[e].first] * n + image[roots[e].second]]] += product;
  };
  const auto suits = [&](unsigned i, unsigned j) {
    const bool there = arcs[image[i] * n + image[j]] >= 0;
    return wanted.contains({i, j}) ? there : !there || !pattern.is_induced();
  };
  const auto extend = [&](const auto& self, unsigned j) -> void {
    if (j == k) return add_map();
    for (image[j] = 0; image[j] < n; ++image[j]) {
      bool fits = colour(j) == "*" || colour(j) == graph.colour_names()[graph.colours()[image[j]]];
      for (unsigned i = 0; fits && i < j; ++i)
        fits = (image[i] != image[j] || query.counted == Counted::homomorphisms) && suits(i, j) &&
               suits(j, i);
      if (fits) self(self, j + 1);
    }
  };
  extend(extend, 0);
  if (query.counted != Counted::copies) return sums;

  std::iota(image.begin(), image.end(), 0);
  int symmetries = 0;
  do {
    bool same = std::ranges::all_of(
        wanted, [&](Edge arc) { return wanted.contains({image[arc.first], image[arc.second]}); });
    for (unsigned i = 0; i < k; ++i) same = same && colour(i) == colour(image[i]);
    if (query.rooted && query.per == Per::edge) same = same && image[0] + image[1] == 1;
    if (query.rooted && query.per != Per::edge)
      same = same && image[0] == 0 && (query.per == Per::vertex || image[1] == 1);
    symmetries += same;
  } while (std::ranges::next_permutation(image).found);
  for (Value& sum : sums) sum /= Value(symmetries);
  return sums;
}

}  // namespace camelot::test
