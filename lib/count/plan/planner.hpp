// The one planner. It restates a query as simpler ones, and chooses each one's way and the device
// by predicted time.
#pragma once

#include <list>

#include "count/plan/ways.hpp"

namespace camelot::detail {

// Throws as QueryPlan does, for these graphs and all of the query's weights.
void require_answerable(std::span<const Graph> graphs, const Query& query, const Context& context);

// The same, but for what the graphs have to have for the patterns.
void require_query(std::span<const Graph> graphs, const Query& query);

// With no values or offsets.
[[nodiscard]] CountTable empty_table(const Query& query, bool directed_graph);

// As clique_counts(), with any peers.
[[nodiscard]] std::vector<Natural> shared_clique_counts(const Graph& graph, const Context& context,
                                                        Peers* peers);

class Planner {
 public:
  // If there is a `batch`, the query has been checked. It refers to the batch.
  Planner(const Graph& graph, const Query& query, Context context, const Tactics& tactics = {},
          const Collection* batch = nullptr);
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;

  [[nodiscard]] Forecast forecast();
  [[nodiscard]] std::vector<PlanStep> steps();
  [[nodiscard]] CountTable run();
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  // The graph in which a pattern is sought.
  enum class Form { given, plain, mutual, opposite, core };
  // Some of the columns.
  struct Part {
    Form form;
    Question question;
    std::vector<std::size_t> columns{};
    std::unique_ptr<Way> way{};
  };

  void place(std::size_t column, const Tactics& tactics, const Collection* batch);
  [[nodiscard]] Graph graph_in(Form form) const;
  void try_opposite_cliques(Part& part);

  Context context_;
  Context running_;  // With all of this process's threads, where its peers have fewer.
  Peers* peers_;
  Graph graph_;
  Query query_;
  std::size_t rows_;
  std::list<Part> parts_;
  std::map<std::size_t, Natural> constants_;  // Columns that need no work.
};

}  // namespace camelot::detail
