#include "count/orbits/arc_graph.hpp"

#include <algorithm>

#include "graph/ranked_graph.hpp"

namespace camelot::detail {

ArcGraph::ArcGraph(const Graph& graph)
    : numbers_(graph.vertex_count()),
      starts_(graph.vertex_count() + 1),
      first_edges_(graph.vertex_count() + 1),
      steps_(2 * graph.edge_count()) {
  const auto order = rank_order(graph, Ranking::rising_degree);
  for (Vertex v = 0; v < order.size(); ++v) {
    numbers_[order[v]] = v;
    starts_[v + 1] = starts_[v] + graph.neighbours(order[v]).size();
  }
  middles_ = starts_;
  for (Vertex v = 0; v < order.size(); ++v) {
    for (const Vertex u : graph.neighbours(order[v])) steps_[middles_[numbers_[u]]++].to = v;
  }
  middles_ = starts_;
  ArcId arc = 0;
  for (Vertex v = 0; v < order.size(); ++v) {
    for (auto i = middles_[v]; i < starts_[v + 1]; ++i, arc += 2) {
      steps_[i].arc = arc;
      steps_[middles_[steps_[i].to]++].arc = opposite(arc);
    }
    first_edges_[v + 1] = edge_of(arc);
  }
}

std::span<const Step> ArcGraph::below(Vertex v, Vertex bound) const {
  const auto part = bound > v ? higher(v) : lower(v);
  return {around(v).begin(), std::ranges::lower_bound(part, bound, {}, &Step::to)};
}

const Step* ArcGraph::find(Vertex u, Vertex v) const {
  const auto before = below(u, v).size();
  const auto steps = around(u);
  return before < steps.size() && steps[before].to == v ? &steps[before] : nullptr;
}

}  // namespace camelot::detail
