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

/// @brief A small graph with numbered vertices, and whether its copies must be induced.
///
/// It has 1 to 9 vertices, or up to 64 if it is complete or has no edge. One of up to 9 may have
/// directions and colours. An undirected edge is a mutual pair, in a pattern as in a graph.
///
/// It is a small value. automorphism_count() and isomorphic() search a pruned part of the at most
/// 9! numberings, and the other members take time O(1).
class Pattern {
 public:
  /// @brief The fewest vertices with which a pattern can be proved, or be part of a census.
  static constexpr unsigned kMinVertices = 3;
  /// @brief The most vertices that a pattern of any shape may have, and that can be proved.
  static constexpr unsigned kMaxVertices = 9;
  /// @brief The most vertices of a pattern that is complete or has no edge.
  static constexpr unsigned kMaxCliqueVertices = 64;
  /// @brief The colour of a vertex whose image may have any.
  static constexpr std::string_view kAnyColour = "*";

  /// @brief The pattern with these edges, not induced. Repeated edges are merged.
  /// @throws InvalidArgument if `vertex_count` is out of range, or an edge is a loop or names a
  /// vertex that is not below `vertex_count`.
  Pattern(unsigned vertex_count, const std::vector<Edge>& edges);
  /// @brief The pattern with an arc from the first vertex of each pair to the second. A copy has
  /// those arcs, and an induced copy no others.
  /// @throws InvalidArgument as the constructor does, or for more than 9 vertices.
  [[nodiscard]] static Pattern directed(unsigned vertex_count, const std::vector<Edge>& arcs);
  /// @brief Reads a pattern. `text` is the first of these that fits:
  ///
  /// - a name, in either case: `K6`, `C6`, `P6`, `star6`, `wheel6` or `empty6`, where the number
  ///   counts vertices; a complete multipartite graph such as `K3,3`; `triangle`, `claw`, `paw`,
  ///   or any other that common_name() gives. A triad such as `030T` is directed and induced, and
  ///   no other pattern is induced;
  /// - `g6:` and a graph6 string;
  /// - edges such as `0-1,1-2,2-0`. The vertices are the numbers that appear, in order, and a
  ///   number alone is a vertex that need have no edge. `0>1` is an arc, and makes the pattern
  ///   directed;
  /// - the path of a graph file. Its arcs are kept, and its vertices' `colour_attribute`.
  /// @throws ParseError if it is none of these, or the number of vertices is out of range, or the
  /// file has loops, kinds of edge or colours that the pattern would lose.
  /// @throws IoError if the file cannot be read.
  [[nodiscard]] static Pattern parse(std::string_view text, std::string_view colour_attribute = {});

  /// @brief The same pattern, with copies that must (or need not) be induced.
  [[nodiscard]] Pattern induced(bool induced = true) const;
  /// @brief The same pattern, where the image of vertex v must have the colour `colours[v]`, unless
  /// that is kAnyColour.
  /// @throws InvalidArgument unless there is one name for each vertex, and at most 9 vertices.
  [[nodiscard]] Pattern with_colours(std::vector<std::string> colours) const;
  /// @brief Each vertex's colour; empty if all are kAnyColour.
  [[nodiscard]] const std::vector<std::string>& colours() const noexcept { return colours_; }
  /// @brief Whether it was made from arcs.
  [[nodiscard]] bool is_directed() const noexcept { return directed_; }
  /// @brief Whether copies must be induced.
  [[nodiscard]] bool is_induced() const noexcept { return induced_; }
  /// @brief The number of vertices.
  [[nodiscard]] unsigned vertex_count() const noexcept { return vertex_count_; }
  /// @brief The number of edges: of pairs that are joined, in either direction or both.
  [[nodiscard]] unsigned edge_count() const noexcept;
  /// @brief Whether `u` and `v` are joined.
  /// @throws InvalidArgument if either is not a vertex.
  [[nodiscard]] bool adjacent(unsigned u, unsigned v) const;
  /// @brief How `u` is joined to `v`.
  /// @throws InvalidArgument if either is not a vertex.
  [[nodiscard]] Link link(unsigned u, unsigned v) const;
  /// @brief The pairs u < v that are joined, sorted.
  [[nodiscard]] std::vector<Edge> edges() const;
  /// @brief The arcs, sorted. An undirected edge gives two.
  [[nodiscard]] std::vector<Edge> arcs() const;
  /// @brief The number of automorphisms that keep arcs and colours, where kAnyColour is a colour of
  /// its own.
  /// @throws InvalidArgument for more than 12 vertices, where it does not fit.
  [[nodiscard]] std::uint32_t automorphism_count() const;
  /// @brief Whether the two are the same up to numbering, with arcs and colours. The mode is not
  /// compared.
  [[nodiscard]] bool isomorphic(const Pattern& other) const;
  /// @brief The graph6 string of this numbering, which shows neither directions nor colours.
  [[nodiscard]] std::string graph6() const;
  /// @brief Text from which parse() gives this numbering: `g6:` and graph6(), or if the pattern is
  /// directed, its arcs. It shows neither the colours nor the mode.
  [[nodiscard]] std::string text() const;

  /// @brief Whether the two have the same numbered arcs and colours, and the same mode.
  friend bool operator==(const Pattern& a, const Pattern& b) = default;

 private:
  std::array<std::uint16_t, kMaxVertices> rows_{};  // The heads of each vertex's arcs.
  unsigned vertex_count_;
  bool induced_ = false;
  bool directed_ = false;
  bool large_clique_ = false;  // Past kMaxVertices, this stands for the rows.
  std::vector<std::string> colours_;
};

}  // namespace camelot
