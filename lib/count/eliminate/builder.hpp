// Turns terms into a program. Equal tables are made once, whichever terms need them.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "count/eliminate/program.hpp"

namespace camelot::detail {

// Over which vertices of a cyclic core a sum is split, by which of them comes first in the graph's
// order. Walks from that vertex then pass no greater hub.
enum class Splitting {
  cliques,  // All of a clique, and none of any other core.
  orbits,   // Those that are alike in the core's shape.
  all,      // More tables, but near-linear time at hubs for up to five vertices.
};

class ProgramBuilder {
 public:
  // Marks on a vertex's label: the table is keyed by that vertex, or by that edge.
  static constexpr Label kFirstRoot = 1U << 30, kSecondRoot = 1U << 31;

  explicit ProgramBuilder(Splitting splitting);

  // A table of the top scope's vertices or arcs, which the caller loads by its label. Label 0 is
  // all ones.
  [[nodiscard]] Id input(Id space, Label label);
  // The table that sums, over all maps of a connected term, the product of its labels' entries.
  // Labels are tables, and edges[v][u] is the transpose of edges[u][v].
  [[nodiscard]] Id add(const Term& term) { return sum(term, term.shape().all()); }

  [[nodiscard]] Program& program() { return program_; }

 private:
  using Space = Program::Space;
  using Factors = std::vector<Factor>;
  struct Sums;

  [[nodiscard]] Id space(Space wanted, double size);
  [[nodiscard]] Id links(Id a, Id b);
  [[nodiscard]] Id table(Id space, std::vector<Step> steps, Label input = 0);
  [[nodiscard]] Id product(Id space, const Factors& factors = {});
  [[nodiscard]] const Step* as_product(Id table) const;
  [[nodiscard]] Step step(Id table, Map target) const;
  [[nodiscard]] Id space_of(Label label) const;

  [[nodiscard]] Id sum(Term term, VertexMask part);
  [[nodiscard]] Id at_vertex(const Term& term, VertexMask part, unsigned root);
  [[nodiscard]] Id at_edge(Term term, VertexMask part, unsigned u, unsigned v);
  void fold_onto_edge(Term& term, VertexMask parts, unsigned u, unsigned v);
  [[nodiscard]] Id piece(Term term, VertexMask part, unsigned u, unsigned v);
  [[nodiscard]] Id core(const Term& marked);
  void pin(const Term& marked, VertexMask pinned, VertexMask split, Sums& sums);

  const Splitting splitting_;
  Program program_;
  std::vector<double> sizes_;  // A guess at each sort's cells for one pin.
  std::map<std::pair<Id, unsigned>, Id> scopes_;
  std::map<std::array<Id, 6>, Id> spaces_;
  std::unordered_map<std::string, Id> tables_;
  std::unordered_map<Term, Id, Term::Hash> cores_;
};

}  // namespace camelot::detail
