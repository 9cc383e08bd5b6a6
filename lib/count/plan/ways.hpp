// The ways to answer a query. The planner compares them by their forecasts, and runs one.
#pragma once

#include <memory>
#include <optional>

#include "camelot/count/query.hpp"
#include "count/eliminate/builder.hpp"
#include "count/eliminate/eliminate.hpp"
#include "count/plan/integers.hpp"
#include "count/plan/searcher.hpp"

namespace camelot::detail {

// More patterns than this are a census, in which searches would gain nothing from each other.
inline constexpr std::size_t kMostSearched = 8;
// A larger induced pattern may have no formula, and would spoil that of others.
inline constexpr unsigned kSharedInduced = 6;

[[nodiscard]] inline bool is_weighted(const Query& query) {
  return query.weights.list() != nullptr || query.vertex_weights.list() != nullptr;
}
[[nodiscard]] inline bool is_plain(const Pattern& pattern) {
  return !pattern.is_directed() && pattern.colours().empty() && pattern.is_basic();
}
[[nodiscard]] inline bool is_large(const Pattern& pattern) {
  return pattern.vertex_count() > Pattern::kMaxVertices;
}
// Large patterns have too many terms, or too deep ones, unless they are sparse.
[[nodiscard]] inline bool has_formula(const Pattern& pattern) {
  constexpr unsigned kMostEdges = 15;
  return !is_large(pattern) || (pattern.vertex_count() <= kMaxShapeSize && !pattern.is_induced() &&
                                pattern.edge_count() <= kMostEdges);
}

// Choices within a method, which tests pin.
struct Tactics {
  SearchKinds searches = SearchKinds::automatic;
  bool one_pass = false;
  std::optional<Splitting> splitting{};
  Elimination::Lanes lanes = Elimination::Lanes::where_dense;
  std::size_t most_edges = kMaxEliminatedEdges;  // For elimination, and for a row for each.
  Peers* peers = nullptr;                        // Who share the work.
  double most_subgraphs = 1e4;                   // For want of room on a GPU.
};

// Several graphs that lie side by side as one, and where their weights start. If the question has
// the same answer in the whole, they count as one.
struct Collection {
  std::vector<Index> graphs;  // Of each vertex.
  Index count = 1;
  std::size_t most_vertices = 0;
  std::size_t first_weight = 0, first_vertex_weight = 0;
};

// A query in the searcher's graph. That may be a simpler one than was `asked` about, with the same
// vertices.
struct Question {
  Query query;
  Graph asked;
  Searcher searcher;
  Tactics tactics;
  const Collection* batch = nullptr;

  [[nodiscard]] bool is_collection() const { return batch != nullptr && batch->count > 1; }
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] unsigned most_vertices() const;  // Of a pattern.
};

[[nodiscard]] std::size_t row_count(const Graph& graph, Per per);

// Where the rows lie in tables of the ranked graph: a vertex's rank, or an edge's two arcs. An arc
// that the searcher's graph lacks is kNowhere.
struct RowPlaces {
  RowPlaces(Question& question, Per per);

  std::vector<Index> forward, backward;
};

class Way {
 public:
  Way() = default;
  Way(const Way&) = delete;
  Way& operator=(const Way&) = delete;
  virtual ~Way() = default;

  // On the clock, without setting up.
  [[nodiscard]] virtual double seconds() = 0;
  // Takes the samples that planning did without.
  virtual void sample() {}
  [[nodiscard]] virtual double bytes() const { return 0; }
  virtual void describe(std::vector<PlanStep>& steps) = 0;
  // Row after row.
  [[nodiscard]] virtual Integers run(Work& work) = 0;
};

// These refer to the question. A way that does not apply, or cannot beat `to_beat`, may be null.

// A search, or pivoting, for each pattern. It takes the question's graph and rows, but this query.
[[nodiscard]] std::unique_ptr<Way> by_searches(Question& question, const Query& query,
                                               double to_beat);
// A search among candidates for each pattern, whatever its size and its rules.
[[nodiscard]] std::unique_ptr<Way> by_matching(Question& question);
// Induced patterns of one size, from a visit to each connected set of vertices.
[[nodiscard]] std::unique_ptr<Way> by_one_pass(Question& question, double to_beat);
// Induced patterns of three or four vertices, on the CPU.
[[nodiscard]] std::unique_ptr<Way> by_link_sums(Question& question);
// Writing it takes a share of `worth_seconds` at most.
[[nodiscard]] std::unique_ptr<Way> by_formula(Question& question, double to_beat,
                                              double worth_seconds);

// From subgraphs with about this share of the edges, and at most those that the tactics allow. It
// takes no weights of over 1,000 bits on their common scale.
[[nodiscard]] std::unique_ptr<Way> by_subgraphs(Question& question, double of_edges = 1);

// Sets `way` to the one with the least forecast that the query's method allows, or throws.
void plan_part(Question& question, std::unique_ptr<Way>& way);
[[noreturn]] void refuse(Method method, std::string_view why);

// log2 of a bound on any entry of the answer, before it is divided or weighted.
[[nodiscard]] double answer_bits(Question& question);

}  // namespace camelot::detail
