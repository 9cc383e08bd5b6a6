// The short forms of a query about one pattern, and the cliques of every size.
#include "camelot/count/count.hpp"

#include "camelot/count/local.hpp"
#include "count/plan/planner.hpp"

namespace camelot {
namespace {

std::vector<Natural> local_counts(const Graph& graph, const Pattern& pattern, Per per,
                                  const Context& context) {
  const Counts counts = QueryPlan(graph, {{pattern}, per}, context).run();
  std::vector<Natural> column(counts.rows());
  for (std::size_t row = 0; row < column.size(); ++row) column[row] = counts.at(row, 0);
  return column;
}

detail::CliqueSizes every_size(detail::Searcher& searcher) {
  return {1, static_cast<unsigned>(searcher.ranked().most_earlier() + 4)};
}

}  // namespace

CountPlan::CountPlan(const Graph& graph, const Pattern& pattern, const Context& context)
    : plan_(graph, {{pattern}}, context) {}

Forecast CountPlan::forecast() const { return plan_.forecast(); }

Natural CountPlan::count() const { return plan_.run().at(0, 0); }

std::vector<Natural> vertex_counts(const Graph& graph, const Pattern& pattern,
                                   const Context& context) {
  return local_counts(graph, pattern, Per::vertex, context);
}

std::vector<Natural> edge_counts(const Graph& graph, const Pattern& pattern,
                                 const Context& context) {
  return local_counts(graph, pattern, Per::edge, context);
}

std::vector<Natural> arc_counts(const Graph& graph, const Pattern& pattern,
                                const Context& context) {
  return local_counts(graph, pattern, Per::arc, context);
}

std::vector<Natural> clique_counts(const Graph& graph, const Context& context) {
  return detail::shared_clique_counts(graph, context, nullptr);
}

std::vector<Natural> detail::shared_clique_counts(const Graph& graph, const Context& context,
                                                  Peers* peers) {
  Searcher searcher(graph.plain(), context, peers);
  Work work(context, 1, "counting", peers);
  auto counts = searcher.count_cliques(every_size(searcher), work.pass(1));
  work.finish();
  if (!counts.empty()) counts.erase(counts.begin());
  return counts;
}

Forecast clique_counts_forecast(const Graph& graph, const Context& context) {
  detail::Searcher searcher(graph.plain(), context);
  detail::CliqueWays unused;
  const auto search = clique_search(searcher.ranked(), every_size(searcher), unused);
  return {.seconds = searcher.host_seconds(sample_roots(search, context).seconds),
          .host_bytes = search.visitor_bytes * detail::thread_count(context) +
                        48.0 * graph.vertex_count() + 20.0 * graph.edge_count()};
}

}  // namespace camelot
