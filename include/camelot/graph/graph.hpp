/// @file
/// @brief Simple undirected graphs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "camelot/core/digest.hpp"

namespace camelot {

/// @brief A vertex's number, from 0.
using Vertex = std::uint32_t;
/// @brief Two vertices, in either order.
using Edge = std::pair<Vertex, Vertex>;

/// @brief A simple undirected graph on the vertices 0 .. n-1, in 8 bytes a vertex and 8 an edge.
///
/// It never changes once built, so copies share their storage and cost O(1).
/// @snippet snippets_test.cpp graphs
class Graph {
 public:
  /// @brief The most vertices that a graph may have.
  static constexpr std::size_t kMaxVertices = std::size_t{1} << 28;

  /// @brief The graph with no vertices.
  Graph() = default;
  /// @brief The graph with these edges, in time O(n + edges log degree). Loops are dropped and
  /// repeated edges merged.
  /// @throws InvalidArgument if `vertex_count` exceeds kMaxVertices, or an edge names a vertex that
  /// is not below `vertex_count`.
  Graph(std::size_t vertex_count, const std::vector<Edge>& edges);
  /// @brief The graph that joins u and v where `rows[u][v]` or `rows[v][u]` is not zero, in time
  /// O(n^2). The diagonal is ignored.
  /// @param rows Any range of ranges of numbers, such as a vector of vectors.
  /// @throws InvalidArgument if the matrix is not square.
  template <class Rows = std::vector<std::vector<int>>>
  [[nodiscard]] static Graph from_adjacency_matrix(const Rows& rows) {
    const std::size_t side = std::size(rows);
    std::vector<Edge> edges;
    Vertex u = 0;
    for (const auto& row : rows) {
      if (std::size(row) != side) throw_not_square(side, u, std::size(row));
      Vertex v = 0;
      for (const auto& entry : row) {
        if (entry != 0) edges.emplace_back(u, v);
        ++v;
      }
      ++u;
    }
    return {side, edges};
  }

  /// @brief n.
  [[nodiscard]] std::size_t vertex_count() const noexcept {
    return lists_ ? lists_->starts.size() - 1 : 0;
  }
  /// @brief The number of edges.
  [[nodiscard]] std::size_t edge_count() const noexcept {
    return lists_ ? lists_->neighbours.size() / 2 : 0;
  }
  /// @brief The neighbours of `v`, in increasing order. Valid while any copy of the graph lives.
  /// @throws InvalidArgument if `v` is not a vertex.
  [[nodiscard]] std::span<const Vertex> neighbours(Vertex v) const {
    if (v >= vertex_count()) throw_not_vertex(v, vertex_count());
    const Vertex* all = lists_->neighbours.data();
    return {all + lists_->starts[v], all + lists_->starts[v + 1]};
  }
  /// @brief Whether `u` and `v` are joined, in O(log degree).
  /// @throws InvalidArgument if either is not a vertex.
  [[nodiscard]] bool adjacent(Vertex u, Vertex v) const;
  /// @brief The pairs u < v that are joined, sorted, in time O(n + edges).
  [[nodiscard]] std::vector<Edge> edges() const;
  /// @brief SHA-256 of n and the sorted pairs u < v, all as little-endian 32-bit words. It takes
  /// time O(n + edges).
  [[nodiscard]] Digest digest() const;

  /// @brief Whether the two have the same vertices and edges, in time O(n + edges).
  friend bool operator==(const Graph& a, const Graph& b) noexcept {
    return a.vertex_count() == b.vertex_count() &&
           (a.vertex_count() == 0 || *a.lists_ == *b.lists_);
  }

 private:
  struct Lists {
    std::vector<std::size_t> starts;
    std::vector<Vertex> neighbours;
    bool operator==(const Lists&) const = default;
  };

  [[noreturn]] static void throw_not_vertex(Vertex v, std::size_t vertex_count);
  [[noreturn]] static void throw_not_square(std::size_t side, std::size_t row, std::size_t length);

  std::shared_ptr<const Lists> lists_;
};

}  // namespace camelot
