// The generated graphs that several benchmarks count in.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "graph/forms.hpp"

namespace camelot::bench {

// The same graph, without the orders and the copy on a GPU that earlier counts left with it.
inline Graph unprepared(const Graph& graph) { return detail::GraphForms::forgotten(graph); }

// Asks joined(u, v) once for each u < v, in a fixed order.
template <class Joined>
Graph graph_of(Vertex n, Joined joined) {
  std::vector<Edge> edges;
  for (Vertex v = 0; v < n; ++v) {
    for (Vertex u = 0; u < v; ++u) {
      if (joined(u, v)) edges.emplace_back(u, v);
    }
  }
  return {n, edges};
}

// Of density 1 / `one_in`.
inline Graph random_graph(Vertex n, unsigned one_in, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  return graph_of(n, [&](Vertex, Vertex) { return random() % one_in == 0; });
}

// A hub, the last vertex, joined to a cycle.
inline Graph wheel(Vertex rim) {
  std::vector<Edge> edges;
  for (Vertex v = 0; v < rim; ++v) edges.insert(edges.end(), {{v, (v + 1) % rim}, {v, rim}});
  return {rim + 1, edges};
}

}  // namespace camelot::bench
