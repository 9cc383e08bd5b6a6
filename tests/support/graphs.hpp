// Random graphs, and a subgraph counter that shares no code with the library's.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot::test {

// Each pair is joined with probability `density`. A seed gives the same graph everywhere.
inline Graph random_graph(unsigned n, double density, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Edge> edges;
  for (Vertex v = 0; v < n; ++v) {
    for (Vertex u = 0; u < v; ++u) {
      if (static_cast<double>(random() >> 11) * 0x1p-53 < density) edges.emplace_back(u, v);
    }
  }
  return {n, edges};
}

inline Graph star_graph(Vertex leaves) {
  std::vector<Edge> edges(leaves);
  for (Vertex v = 0; v < leaves; ++v) edges[v] = {0, v + 1};
  return {leaves + std::size_t{1}, edges};
}

inline Pattern random_pattern(unsigned n, double density, std::uint64_t seed) {
  return {n, random_graph(n, density, seed).edges()};
}

// One pattern for each graph on `n` vertices, up to isomorphism: 156 for six. For n <= 6.
inline std::vector<Pattern> all_patterns(unsigned n) {
  const auto bit = [](unsigned u, unsigned v) {
    return 1U << (std::max(u, v) * (std::max(u, v) - 1) / 2 + std::min(u, v));
  };
  std::vector<Pattern> patterns;
  std::vector<bool> seen(1U << n * (n - 1) / 2);
  for (unsigned code = 0; code < seen.size(); ++code) {
    if (seen[code]) continue;
    std::vector<Edge> edges;
    for (Vertex v = 0; v < n; ++v) {
      for (Vertex u = 0; u < v; ++u) {
        if ((code & bit(u, v)) != 0) edges.emplace_back(u, v);
      }
    }
    patterns.emplace_back(n, edges);
    std::vector<unsigned> image(n);
    std::iota(image.begin(), image.end(), 0);
    do {
      unsigned moved = 0;
      for (const auto& [u, v] : edges) moved |= bit(image[u], image[v]);
      seen[moved] = true;
    } while (std::next_permutation(image.begin(), image.end()));
  }
  return patterns;
}

// Tries every injective map, one vertex at a time, and counts those that keep the pattern.
inline std::uint64_t brute_force_maps(const Graph& graph, const Pattern& pattern) {
  const auto n = graph.vertex_count();
  const unsigned k = pattern.vertex_count();
  const bool induced = pattern.is_induced();
  std::vector<char> joined(n * n);
  for (const auto& [u, v] : graph.edges()) joined[u * n + v] = joined[v * n + u] = 1;
  char wanted[Pattern::kMaxVertices][Pattern::kMaxVertices] = {};
  for (const auto& [u, v] : pattern.edges()) wanted[v][u] = 1;
  Vertex image[Pattern::kMaxVertices] = {};
  const auto extend = [&](const auto& self, unsigned placed) -> std::uint64_t {
    if (placed == k) return 1;
    std::uint64_t maps = 0;
    for (Vertex v = 0; v < n; ++v) {
      bool fits = true;
      for (unsigned i = 0; fits && i < placed; ++i) {
        const char edge = joined[v * n + image[i]];
        fits = v != image[i] && (induced ? edge == wanted[placed][i] : edge >= wanted[placed][i]);
      }
      image[placed] = v;
      if (fits) maps += self(self, placed + 1);
    }
    return maps;
  };
  return extend(extend, 0);
}

// The number of copies, in time up to n^k.
inline std::uint64_t brute_force_count(const Graph& graph, const Pattern& pattern) {
  const auto maps = brute_force_maps(graph, pattern);
  return maps == 0 ? 0
                   : maps / brute_force_maps({pattern.vertex_count(), pattern.edges()}, pattern);
}

inline Natural binomial(std::uint64_t n, unsigned k) {
  Natural result = 1;
  for (unsigned i = 0; i < k; ++i) result = result * (n - i) / (i + 1);
  return result;
}

}  // namespace camelot::test
