/// @file
/// @brief The small graphs whose copies are counted and found.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/graph.hpp"

namespace camelot {

/// @brief What a pattern asks of the arc from the image of one vertex to that of another.
struct ArcRule {
  bool present = false;  ///< The arc must be there.
  bool absent = false;   ///< It must not be.
  /// @brief It must have a colour from each of these lists. All are sorted.
  std::vector<std::vector<std::string>> colours{};
  /// @brief If it is there, it has none of these colours. They are sorted.
  std::vector<std::string> banned{};

  /// @brief Whether they ask the same.
  friend bool operator==(const ArcRule& a, const ArcRule& b) = default;
  /// @brief Some order, for sorting.
  friend std::strong_ordering operator<=>(const ArcRule& a, const ArcRule& b) = default;
};

/// @brief A graph of 1 to 64 numbered vertices, and whether its copies must be induced.
///
/// It may have directions, ask for colours of vertices and edges, and forbid edges. An undirected
/// edge is a mutual pair, in a pattern as in a graph.
/// @snippet count_snippets_test.cpp typed-pattern
class Pattern {
 public:
  /// @brief The fewest vertices with which a pattern can be proved, or be part of a census.
  static constexpr unsigned kMinVertices = 3;
  /// @brief The most vertices with which every method, and a polynomial proof, takes a pattern.
  static constexpr unsigned kMaxVertices = 9;
  /// @brief The most vertices of a clique, and of any other pattern.
  static constexpr unsigned kMaxCliqueVertices = 64;
  /// @brief The colour of a vertex whose image may have any.
  static constexpr std::string_view kAnyColour = "*";

  /// @brief The pattern with these edges, not induced. Repeated edges are merged.
  /// @throws InvalidArgument if `vertex_count` is out of range, or an edge is a loop or names a
  /// vertex that is not below `vertex_count`.
  Pattern(unsigned vertex_count, const std::vector<Edge>& edges);
  /// @brief The pattern with an arc from the first vertex of each pair to the second. A copy has
  /// those arcs, and an induced copy no others.
  /// @throws InvalidArgument as the constructor does.
  [[nodiscard]] static Pattern directed(unsigned vertex_count, const std::vector<Edge>& arcs);
  /// @brief Reads a pattern. `text` is the first of these that fits:
  ///
  /// - a name, in either case: `K6`, `C6`, `P6`, `star6`, `wheel6` or `empty6`, where the number
  ///   counts vertices; a complete multipartite graph such as `K3,3`; `triangle`, `petersen`,
  ///   or any other that common_name() gives. A triad such as `030T` is directed and induced, and
  ///   no other pattern is induced;
  /// - `g6:` and a graph6 string;
  /// - edges such as `0-1,1-2,2-0`. The vertices are the numbers that appear, in order, and a
  ///   number alone is a vertex that need have no edge. `0>1` is an arc, and makes the pattern
  ///   directed. `0-1:neg` has that colour, and `0-1:a|b` either. `no 0-2` is absent, and
  ///   `no 0-2:neg` lacks that colour;
  /// - the path of a graph file. Its arcs are kept, and its vertices' `colour_attribute`;
  /// - edges between names, such as `A>B,B>C`, which are numbered as they first appear.
  /// @throws ParseError if it is none of these, contradicts itself, or has over 64 vertices, or if
  /// the file has loops, kinds of edge or colours that the pattern would lose.
  /// @throws IoError if the file cannot be read.
  [[nodiscard]] static Pattern parse(std::string_view text, std::string_view colour_attribute = {});

  /// @brief The same pattern, with copies that must (or need not) be induced.
  [[nodiscard]] Pattern induced(bool induced = true) const;
  /// @brief The same pattern, where the image of vertex v must have the colour `colours[v]`, unless
  /// that is kAnyColour.
  /// @throws InvalidArgument unless there is one name for each vertex.
  [[nodiscard]] Pattern with_colours(std::vector<std::string> colours) const;
  /// @brief As with_colours(), where the image may have any of `choices[v]`, or any colour at all
  /// if that is empty.
  [[nodiscard]] Pattern with_colour_choices(std::vector<std::vector<std::string>> choices) const;
  /// @brief The same pattern, where this edge, or arc if it is directed, must have one of these
  /// colours. It may have others too. Each call adds a demand, so two can ask for both of two.
  /// @throws InvalidArgument if the pattern has no such edge, or forbids it all these colours.
  [[nodiscard]] Pattern with_edge_colour(Edge edge, std::vector<std::string> any_of) const;
  /// @brief The same pattern, where this edge, or arc if it is directed, must be absent; or if
  /// `colours` are given, must have none of those.
  /// @throws InvalidArgument if it is a loop, or the pattern needs what it forbids.
  [[nodiscard]] Pattern without(Edge edge, const std::vector<std::string>& colours = {}) const;
  /// @brief The same pattern with names for its vertices, which are only for display.
  /// @throws InvalidArgument unless there is a distinct name for each vertex.
  [[nodiscard]] Pattern with_names(std::vector<std::string> names) const;

  /// @brief Each vertex's colour, or its choices joined by `|`; empty if all are kAnyColour.
  [[nodiscard]] const std::vector<std::string>& colours() const noexcept { return colours_; }
  /// @brief The colours that the image of `v` may have, sorted; empty if it may have any.
  /// @throws InvalidArgument if `v` is not a vertex.
  [[nodiscard]] std::vector<std::string> colour_choices(unsigned v) const;
  /// @brief What it asks of the arc from `u` to `v`, in its mode.
  /// @throws InvalidArgument if either is not a vertex.
  [[nodiscard]] ArcRule rule(unsigned u, unsigned v) const;
  /// @brief Whether a rule names a colour of edges.
  [[nodiscard]] bool has_edge_colours() const noexcept;
  /// @brief Whether link(), the mode and one colour for each vertex say all that it asks.
  [[nodiscard]] bool is_basic() const noexcept;
  /// @brief The name of `v`; its number, unless it was given another.
  /// @throws InvalidArgument if `v` is not a vertex.
  [[nodiscard]] std::string name(unsigned v) const;
  /// @brief Whether it was made from arcs.
  [[nodiscard]] bool is_directed() const noexcept { return directed_; }
  /// @brief Whether copies must be induced.
  [[nodiscard]] bool is_induced() const noexcept { return induced_; }
  /// @brief The number of vertices.
  [[nodiscard]] unsigned vertex_count() const noexcept { return vertex_count_; }
  /// @brief The number of edges: of pairs that are joined, in either direction or both.
  [[nodiscard]] unsigned edge_count() const noexcept { return edge_count_; }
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
  /// @brief The number of automorphisms that keep every rule and every choice of colours, where
  /// kAnyColour is a choice of its own. A copy has that many maps.
  /// @throws InvalidArgument if there are 2^32 or more.
  [[nodiscard]] std::uint32_t automorphism_count() const;
  /// @brief Whether the two are the same up to numbering, with their rules and colours. The mode is
  /// not compared.
  [[nodiscard]] bool isomorphic(const Pattern& other) const;
  /// @brief The graph6 string of this numbering, which shows neither directions nor colours.
  [[nodiscard]] std::string graph6() const;
  /// @brief Text from which parse() gives this numbering: `g6:` and graph6(), or if the pattern has
  /// arcs or rules, a list of them. It shows neither the vertices' colours nor the mode.
  [[nodiscard]] std::string text() const;

  /// @brief Whether the two have the same numbered rules and colours, and the same mode.
  friend bool operator==(const Pattern& a, const Pattern& b) {
    return a.vertex_count_ == b.vertex_count_ && a.induced_ == b.induced_ &&
           a.directed_ == b.directed_ && a.rows_ == b.rows_ && a.colours_ == b.colours_ &&
           a.choices_ == b.choices_ && a.rules_ == b.rules_;
  }

 private:
  [[nodiscard]] bool has_arc(unsigned u, unsigned v) const { return (rows_[u] >> v & 1) != 0; }
  [[nodiscard]] Pattern with_rule(Edge edge, const ArcRule& more) const;

  std::array<std::uint64_t, kMaxCliqueVertices> rows_{};  // The heads of each vertex's arcs.
  unsigned vertex_count_, edge_count_ = 0;
  bool induced_ = false;
  bool directed_ = false;
  std::vector<std::string> colours_, names_;
  std::vector<std::vector<std::string>> choices_;  // Only if some vertex has several.
  std::map<Edge, ArcRule> rules_;                  // Those that say more than the rows.
};

}  // namespace camelot
