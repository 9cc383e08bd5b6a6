#include "graph/ranked_graph.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "core/execution.hpp"
#include "graph/bulk.hpp"
#include "graph/forms.hpp"

namespace camelot::detail {
namespace {

// Takes vertices from the front of an order by remaining degree, which it keeps sorted by swaps.
std::vector<Vertex> degeneracy_order(const Graph& graph) {
  auto order = rank_order(graph, Ranking::rising_degree);
  const std::size_t n = order.size();
  std::vector<Vertex> places(n), degrees(n), firsts(n + 1);
  for (Vertex place = n; place-- > 0;) {
    const Vertex v = order[place];
    places[v] = firsts[degrees[v] = graph.neighbours(v).size()] = place;
  }
  for (Vertex degree = n, next = n; degree-- > 0;) {
    const bool occurs = degrees[order[firsts[degree]]] == degree;
    next = firsts[degree] = occurs ? firsts[degree] : next;
  }
  for (std::size_t taken = 0; taken < n; ++taken) {
    const Vertex v = order[taken];
    for (const Vertex u : graph.neighbours(v)) {
      if (degrees[u] <= degrees[v]) continue;
      const Vertex first = firsts[degrees[u]--]++, other = order[first];
      std::swap(order[first], order[places[u]]);
      std::swap(places[other], places[u]);
    }
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

std::vector<Vertex> rank_order(const Graph& graph, Ranking ranking) {
  if (ranking == Ranking::degeneracy) return degeneracy_order(graph);
  const std::size_t n = graph.vertex_count();
  const auto key = [&](Vertex v) -> std::size_t {
    const std::size_t degree = graph.neighbours(v).size();
    if (ranking == Ranking::by_number) return 0;
    return ranking == Ranking::rising_degree ? degree : n - 1 - degree;
  };
  std::vector<Vertex> ends(n), order(n);
  for (Vertex v = 0; v < n; ++v) ++ends[key(v)];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (Vertex v = n; v-- > 0;) order[--ends[key(v)]] = v;
  return order;
}

RankedGraph::RankedGraph(const Graph& graph, Ranking ranking, const Context& context)
    : ranking_(ranking) {
  const std::size_t n = graph.vertex_count();
  require_memory(context, false, 24.0 * n + 10.0 * graph.edge_count(), "ordering the graph");
  order_ = rank_order(graph, ranking);
  graph_ = ranking == Ranking::by_number ? graph : GraphAccess::renumbered(graph, order_, context);
  check_cancelled(context);
  starts_ = GraphAccess::starts(graph_).data();
  lists_ = GraphAccess::neighbours(graph_).data();
  resize_on_huge_pages(earlier_, n);
  std::mutex mutex;
  parallel_ranges(context, n, kBulkGrain / 8, [&](std::size_t begin, std::size_t end) {
    std::size_t most_before = 0, most_after = 0, most = 0;
    for (Vertex v = begin; v < end; ++v) {
      const auto around = neighbours(v);
      earlier_[v] = std::ranges::lower_bound(around, v) - around.begin();
      most_before = std::max<std::size_t>(most_before, earlier_[v]);
      most_after = std::max(most_after, around.size() - earlier_[v]);
      most = std::max(most, around.size());
    }
    const std::scoped_lock lock(mutex);
    most_earlier_ = std::max(most_earlier_, most_before);
    most_later_ = std::max(most_later_, most_after);
    most_neighbours_ = std::max(most_neighbours_, most);
  });
}

std::shared_ptr<const RankedGraph> RankedGraph::of(const Graph& graph, Ranking ranking,
                                                   const Context& context) {
  return GraphForms::of<RankedGraph>(graph, static_cast<int>(ranking),
                                     [&] { return RankedGraph(graph, ranking, context); });
}

std::vector<Vertex> RankedGraph::ranks() const {
  std::vector<Vertex> ranks(order_.size());
  for (Vertex v = 0; v < ranks.size(); ++v) ranks[order_[v]] = v;
  return ranks;
}

GraphView RankedGraph::view() const {
  return {static_cast<Vertex>(vertex_count()),
          starts_,
          lists_,
          earlier_.data(),
          GraphAccess::links(graph_).data(),
          graph_.colours().data()};
}

}  // namespace camelot::detail
