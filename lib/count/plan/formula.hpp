// A query as sums and products of connected terms (Lovász, 1967; Curticapean, Dell and Marx, 2017).
//
//   induced maps(H)    = the sum of (-1)^j one-to-one maps(F), over the ways F of adding j edges
//   maps(H, e absent)  = maps(H) - maps(H with e)
//   one-to-one maps(H) = the sum of induced maps(F), over those F, where searches find them
//   one-to-one maps(F) = the sum of mu(p) homomorphisms(F / p), over the partitions p of F
//   homomorphisms(F)   = the product of those of F's components
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "camelot/count/query.hpp"
#include "graph/symmetry.hpp"
#include "graph/term.hpp"

namespace camelot::detail {

// The labels of a formula's terms.
struct VertexLabel {
  Label root : 2 = 0;     // 1 and 2 are the ends of an arc, and both ends of an edge are 1.
  Label power : 4 = 0;    // Of its weight.
  Label colour : 26 = 0;  // From 1 among Formula::colours, or 0 for any.
};
struct PairLabel {
  Label links : 4 = 0;  // Those that it allows, as in Rules.
  // Of the weights of its arc and of the reverse. In an undirected graph both are of the edge's.
  Label power : 7 = 0, back_power : 7 = 0;
  Label tests : 14 = 0;  // From 1 among Formula::tests, or 0 for none.
};

// What a pair's two arcs must meet, or if it is `negated`, must not both meet.
struct PairTest {
  ArcRule out, in;
  bool negated = false;
  auto operator<=>(const PairTest&) const = default;
};

struct Formula {
  struct Summand {
    std::int64_t times;
    std::uint32_t node;
  };
  struct Node {
    enum class Kind {
      sum,
      product,
      homomorphisms,  // Of the term, which is connected.
      maps,           // The one-to-one ones, likewise.
      induced_maps,
    };
    Kind kind;
    bool rooted;  // It has a value for each row of the answer, and not only for each graph.
    std::vector<Summand> parts{};
    std::uint32_t term = 0;
  };
  struct Column {
    std::uint32_t node, divisor;
  };

  // What it may depend on.
  struct Graphs {
    bool directed;
    bool triangles;  // If they have none, no term has.
    bool operator==(const Graphs&) const = default;
  };

  // Gives up after `most_steps`, of about a microsecond each. leaf_of(term) says which of its
  // counts is to be found; it is homomorphisms unless there is a pattern_of(). Induced maps are
  // then found for all terms that have more edges too, so it must have no arcs or colours.
  using LeafOf = std::function<Node::Kind(const Term&)>;
  [[nodiscard]] static std::optional<Formula> of(const Query& query, Graphs graphs,
                                                 const LeafOf& leaf_of, double most_steps,
                                                 const Context& context);

  // With its roots first. Large terms have none, nor have some with weights, arcs or colours.
  [[nodiscard]] std::optional<Pattern> pattern_of(const Term& term) const;

  bool directed = false;
  std::vector<std::vector<std::string>> colours;  // A vertex has any of a list.
  std::vector<std::vector<PairTest>> tests;       // A pair passes all of a list.
  std::vector<Term> terms;
  std::vector<Node> nodes;  // Each after its parts.
  std::vector<Column> columns;
};

// How many weights of edges or arcs a copy's product has.
[[nodiscard]] inline unsigned weights_in(const Pattern& pattern, bool directed_graph) {
  return directed_graph ? pattern.arcs().size() : pattern.edge_count();
}

// With `rooted`, what a row of this kind stands for is marked.
[[nodiscard]] PatternLabels rooted_labels(const Pattern& pattern, Per per, bool rooted);
// The maps of one copy that agree on that.
[[nodiscard]] Natural maps_of_a_copy(const Pattern& pattern, Per per, bool rooted);

}  // namespace camelot::detail
