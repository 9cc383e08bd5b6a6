/// @file
/// @brief The small graphs whose copies are counted.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/graph.hpp"

namespace camelot {

/// @brief A graph of 3 to 9 numbered vertices, and whether its copies must be induced.
///
/// It is a small value. automorphism_count() and isomorphic() search a pruned part of the at most
/// 9! numberings, and the other members take time O(1).
class Pattern {
 public:
  /// @brief The fewest vertices that a pattern may have.
  static constexpr unsigned kMinVertices = 3;
  /// @brief The most vertices that a pattern may have.
  static constexpr unsigned kMaxVertices = 9;

  /// @brief The pattern with these edges, not induced. Repeated edges are merged.
  /// @throws InvalidArgument if `vertex_count` is not from 3 to 9, or an edge is a loop or names a
  /// vertex that is not below `vertex_count`.
  Pattern(unsigned vertex_count, const std::vector<Edge>& edges);
  /// @brief Reads a pattern, not induced. `text` is the first of these that fits:
  ///
  /// - a name, in either case: `K6`, `C6`, `P6`, `star6`, `wheel6` or `empty6`, where the number
  ///   counts vertices; a complete multipartite graph such as `K3,3`; `triangle`, `prism` or
  ///   `octahedron`;
  /// - `g6:` and a graph6 string;
  /// - edges such as `0-1,1-2,2-0`. The vertices are the numbers that appear, in order, and a
  ///   number alone is a vertex that need have no edge;
  /// - the path of a graph file.
  /// @throws ParseError if it is none of these, or the graph has not 3 to 9 vertices.
  /// @throws IoError if the file cannot be read.
  [[nodiscard]] static Pattern parse(std::string_view text);

  /// @brief The same pattern, with copies that must (or need not) be induced.
  [[nodiscard]] Pattern induced(bool induced = true) const;
  /// @brief Whether copies must be induced.
  [[nodiscard]] bool is_induced() const noexcept { return induced_; }
  /// @brief The number of vertices.
  [[nodiscard]] unsigned vertex_count() const noexcept { return vertex_count_; }
  /// @brief The number of edges.
  [[nodiscard]] unsigned edge_count() const noexcept;
  /// @brief Whether `u` and `v` are joined.
  /// @throws InvalidArgument if either is not a vertex.
  [[nodiscard]] bool adjacent(unsigned u, unsigned v) const;
  /// @brief The pairs u < v that are joined, sorted.
  [[nodiscard]] std::vector<Edge> edges() const;
  /// @brief The number of automorphisms.
  [[nodiscard]] std::uint32_t automorphism_count() const;
  /// @brief Whether the two are the same graph up to numbering. The mode is not compared.
  [[nodiscard]] bool isomorphic(const Pattern& other) const;
  /// @brief The graph6 string of this numbering.
  [[nodiscard]] std::string graph6() const;

  /// @brief Whether the two have the same numbered edges and the same mode.
  friend bool operator==(const Pattern& a, const Pattern& b) = default;

 private:
  std::array<std::uint16_t, kMaxVertices> rows_{};
  unsigned vertex_count_;
  bool induced_ = false;
};

}  // namespace camelot
