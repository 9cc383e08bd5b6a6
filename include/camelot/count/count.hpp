/// @file
/// @brief Counting with no proof: plans, and cliques of every size.
#pragma once

#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/forecast.hpp"
#include "camelot/count/census.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot {

/// @brief A QueryPlan for the copies of one pattern.
/// @snippet count_snippets_test.cpp count-plan
class CountPlan {
 public:
  /// @brief Plans to count the copies of `pattern` in `graph`: the maps that keep the pattern's
  /// arcs and colours, divided by its automorphisms.
  /// @throws InvalidArgument if the pattern has colours and the graph has none.
  CountPlan(const Graph& graph, const Pattern& pattern, const Context& context = {});

  /// @brief As QueryPlan::forecast().
  [[nodiscard]] Forecast forecast() const;
  /// @brief Runs the count, on the plan's context.
  [[nodiscard]] Natural count() const;

 private:
  QueryPlan plan_;
};

/// @brief As CountPlan, for census().
class CensusPlan {
 public:
  /// @brief Plans a census, with the arguments and errors of census().
  CensusPlan(const Graph& graph, unsigned size, const Context& context = {});

  /// @brief As CountPlan::forecast().
  [[nodiscard]] Forecast forecast() const;
  /// @brief Runs the census, on the plan's context.
  [[nodiscard]] std::vector<CensusRow> rows() const;

 private:
  Query query_;
  QueryPlan plan_;
};

/// @brief The cliques of every size, in one pass by pivoting, on the CPU.
///
/// It takes time O(n * 3^(d / 3)) at worst, where d is the degeneracy, and far less in social
/// graphs. Directions and colours are ignored.
/// @return Entry k - 1 counts the cliques of k vertices, up to the largest clique.
/// @snippet count_snippets_test.cpp clique-counts
[[nodiscard]] std::vector<Natural> clique_counts(const Graph& graph, const Context& context = {});

/// @brief What clique_counts() is predicted to cost, from a sample of its search.
[[nodiscard]] Forecast clique_counts_forecast(const Graph& graph, const Context& context = {});

}  // namespace camelot
