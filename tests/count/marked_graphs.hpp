// Random questions with arcs and colours, and a lister of copies that shares no code with the
// library's searches.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "camelot/graph/pattern.hpp"

namespace camelot::test {

struct MarkedQuestion {
  Graph graph;
  Pattern pattern;
};

// Seeds run through all mixtures of directions, colours and modes, for 1 to 5 pattern vertices.
inline MarkedQuestion random_marked_question(unsigned seed) {
  std::mt19937 random(seed);
  const auto arcs = [&](unsigned n, unsigned percent) {
    std::vector<Edge> pairs;
    for (Vertex u = 0; u < n; ++u) {
      for (Vertex v = 0; v < n; ++v) {
        if (u != v && random() % 100 < percent) pairs.emplace_back(u, v);
      }
    }
    return pairs;
  };
  const auto colours = [&](unsigned n, const std::vector<std::string>& names) {
    std::vector<std::string> chosen(n);
    for (auto& name : chosen) name = names[random() % names.size()];
    return chosen;
  };
  const unsigned n = 11, k = 1 + seed / 16 % 5;
  Graph graph = (seed & 1) != 0 ? Graph::directed(n, arcs(n, 55)) : Graph(n, arcs(n, 35));
  Pattern pattern = (seed & 2) != 0 ? Pattern::directed(k, arcs(k, 45)) : Pattern(k, arcs(k, 35));
  if ((seed & 4) != 0) {
    graph = graph.with_colours(colours(n, {"red", "red", "blue"}));
    pattern = pattern.with_colours(
        colours(k, {"red", "red", "blue", "*", "*", seed % 7 == 0 ? "green" : "*"}));
  }
  return {graph, pattern.induced((seed & 8) != 0)};
}

struct Copies {
  std::uint64_t count = 0;
  std::vector<std::uint64_t> by_vertex;
  std::map<Edge, std::uint64_t> by_edge;  // For u < v.
  std::map<Edge, std::uint64_t> by_arc;
};

// A copy is the image of the pattern's arcs, and of its vertices with their colours' names.
inline Copies list_copies(const Graph& graph, const Pattern& pattern) {
  const auto graph_arcs = graph.arcs(), pattern_arcs = pattern.arcs();
  const std::set<Edge> has(graph_arcs.begin(), graph_arcs.end());
  const std::set<Edge> wants(pattern_arcs.begin(), pattern_arcs.end());
  const auto colour = [&](unsigned i) {
    return pattern.colours().empty() ? "*" : pattern.colours()[i];
  };
  std::set<std::pair<std::map<Vertex, std::string>, std::set<Edge>>> seen;
  std::vector<Vertex> image;
  const auto suits = [&](unsigned i, unsigned j) {
    const bool there = has.contains({image[i], image[j]});
    return wants.contains({i, j}) ? there : !there || !pattern.is_induced();
  };
  const auto extend = [&](const auto& self) -> void {
    const unsigned j = image.size();
    if (j == pattern.vertex_count()) {
      std::map<Vertex, std::string> vertices;
      std::set<Edge> arcs;
      for (unsigned i = 0; i < j; ++i) vertices[image[i]] = colour(i);
      for (const auto& [u, v] : wants) arcs.emplace(image[u], image[v]);
      seen.emplace(vertices, arcs);
      return;
    }
    for (Vertex v = 0; v < graph.vertex_count(); ++v) {
      image.push_back(v);
      bool fits = colour(j) == "*" || colour(j) == graph.colour_names()[graph.colours()[v]];
      for (unsigned i = 0; i < j; ++i) fits = fits && image[i] != v && suits(i, j) && suits(j, i);
      if (fits) self(self);
      image.pop_back();
    }
  };
  extend(extend);
  Copies copies{seen.size(), std::vector<std::uint64_t>(graph.vertex_count()), {}, {}};
  for (const auto& [vertices, arcs] : seen) {
    for (const auto& entry : vertices) ++copies.by_vertex[entry.first];
    for (const auto& arc : arcs) ++copies.by_arc[arc];
    for (const auto& [u, v] : arcs)
      copies.by_edge[std::minmax(u, v)] += u < v || !arcs.contains({v, u});
  }
  return copies;
}

}  // namespace camelot::test
