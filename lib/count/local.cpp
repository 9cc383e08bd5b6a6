// Counts for each vertex and edge. A search whose first one or two slots have no order conditions
// finds, from each root or arc, the copies in which that takes their place.
#include "camelot/count/local.hpp"

#include <algorithm>

#include "count/formulas/by_orbits.hpp"
#include "count/plan/searcher.hpp"
#include "graph/restating.hpp"

namespace camelot {
namespace detail {
namespace {

// The pattern with these vertices first.
Pattern led_by(const Pattern& pattern, std::vector<unsigned> order) {
  for (unsigned v = 0; v < pattern.vertex_count(); ++v) {
    if (std::ranges::count(order, v) == 0) order.push_back(v);
  }
  return renumbered(pattern, order);
}

// One search for each orbit of vertices, or of edges.
std::vector<Search> plan_rooted(Searcher& searcher, const Pattern& pattern, bool edges,
                                std::vector<bool>& one_way) {
  one_way.clear();
  const Shape shape = Shape::of(pattern);
  const auto marked = [&](std::initializer_list<unsigned> firsts) {
    Shape result = shape;
    std::uint8_t mark = 0;
    for (const unsigned v : firsts) result.colours[v] += mark += Pattern::kMaxVertices + 1;
    return result;
  };
  std::vector<Search> searches;
  std::vector<Shape> seen;
  const auto is_seen = [&](const Shape& place) {
    return std::ranges::any_of(seen, [&](const Shape& other) { return isomorphic(place, other); });
  };
  const auto add = [&](const std::vector<unsigned>& firsts, Rooting rooting) {
    searches.push_back(searcher.choose(led_by(pattern, firsts), CountMethod::automatic,
                                       Searcher::kNever, rooting));
  };
  for (unsigned u = 0; u < shape.size; ++u) {
    if (!edges && !is_seen(marked({u}))) {
      seen.push_back(marked({u}));
      add({u}, Rooting::vertex);
    }
    for (const unsigned v : Members(edges ? shape.rows[u] : 0)) {
      if (is_seen(marked({u, v})) || shape.link(u, v) == Link::in) continue;
      one_way.push_back(shape.link(u, v) == Link::out);
      seen.push_back(marked({u, v}));
      const bool reversible = is_seen(marked({v, u}));
      seen.push_back(marked({v, u}));
      add({u, v}, reversible ? Rooting::edge : Rooting::arc);
    }
  }
  return searches;
}

// From totals for the arcs of the ranked graph to those of some of the input's pairs, each of which
// takes its own from `forward` and its reverse's from `backward`.
template <class Value>
std::vector<Value> sum_both_arcs(const std::vector<Edge>& pairs, const RankedGraph& ranked,
                                 const std::vector<Value>& forward,
                                 const std::vector<Value>& backward) {
  std::vector<Vertex> ranks(ranked.vertex_count());
  for (Vertex v = 0; v < ranks.size(); ++v) ranks[ranked.original(v)] = v;
  const GraphView view = ranked.view();
  const auto at = [&](const std::vector<Value>& by_arc, Vertex u, Vertex v) {
    const Vertex place = view.place(u, v);
    return place < view.degree(u) && view.list(u)[place] == v ? by_arc[view.starts[u] + place]
                                                              : Value(0);
  };
  std::vector<Value> sums;
  sums.reserve(pairs.size());
  for (const auto& [u, v] : pairs)
    sums.push_back(at(forward, ranks[u], ranks[v]) + at(backward, ranks[v], ranks[u]));
  return sums;
}

class LocalCounter {
 public:
  LocalCounter(const Graph& graph, bool edges, bool arcs, const Context& context)
      : graph_(graph),
        edges_(edges),
        arcs_(arcs),
        context_(context),
        rows_(edges ? graph.edge_count() : graph.vertex_count()) {}

  [[nodiscard]] std::vector<Natural> count(const Pattern& pattern) const {
    constexpr double kBytesPerRow = 120;
    require_countable(graph_, pattern, context_);
    require_memory(context_, false, kBytesPerRow * (rows_ + graph_.edge_count()), "counting");
    const unsigned k = pattern.vertex_count();
    const bool plain = !pattern.is_directed() && pattern.colours().empty();
    const bool no_edge = pattern.edge_count() == 0;
    if (graph_.vertex_count() < k || (edges_ && no_edge)) return std::vector<Natural>(rows_);
    if (plain && no_edge && !pattern.is_induced()) {
      return std::vector<Natural>(rows_, binomial(graph_.vertex_count() - 1, k - 1));
    }
    if (k > Pattern::kMaxVertices)
      return by_pivoting(no_edge ? complement(graph_, context_) : mutual_pairs(graph_), k);
    if (plain && is_complete(pattern) && k > 3 && context_.device != Device::gpu) {
      return by_pivoting(mutual_pairs(graph_), k);
    }

    Searcher searcher(graph_, context_);
    std::vector<Search> searches;
    const auto seconds = [&] {
      double sum = 0;
      for (auto& search : searches) sum += searcher.seconds(search);
      return sum;
    };
    searcher.choose_target([&] { searches = plan_rooted(searcher, pattern, edges_, one_way_); },
                           seconds);
    if (plain && context_.device != Device::gpu &&
        seconds() > orbit_seconds(graph_, pattern, context_))
      return counts_by_orbits(graph_, pattern, edges_, context_);
    return by_searches(searcher, searches, seconds());
  }

 private:
  [[nodiscard]] std::vector<Natural> by_searches(Searcher& searcher, std::vector<Search>& searches,
                                                 double seconds) const {
    const RankedGraph& ranked = searcher.ranked();
    std::vector<Tally> totals(edges_ ? 2 * rows_ : rows_);
    Work work(context_, seconds);
    std::vector<Tally> backward;
    for (const bool one_way : {false, true}) {
      for (std::size_t i = 0; i < searches.size(); ++i) {
        if ((arcs_ && one_way_[i]) != one_way) continue;
        searcher.add_rooted(searches[i], totals, work.pass(searcher.seconds(searches[i])));
      }
      if (edges_ && !one_way) backward = totals;
    }
    work.finish();
    if (edges_)
      totals = sum_both_arcs(arcs_ ? graph_.arcs() : graph_.edges(), ranked, totals, backward);
    std::vector<Natural> counts(totals.size());
    for (std::size_t i = 0; i < totals.size(); ++i)
      counts[edges_ ? i : ranked.original(i)] = as_natural(totals[i]);
    return counts;
  }

  // A clique has size - 1 edges at each of its vertices.
  [[nodiscard]] std::vector<Natural> by_pivoting(const Graph& joined, unsigned size) const {
    const RankedGraph ranked(joined, Ranking::falling_degree, context_);
    std::vector<Natural> by_arc(2 * joined.edge_count());
    Work work(context_, 1);
    sum_over_roots(edge_clique_search(ranked, size, by_arc), work.pass(1));
    work.finish();
    if (edges_) return sum_both_arcs(graph_.edges(), ranked, by_arc, by_arc);
    std::vector<Natural> counts(rows_);
    for (Vertex v = 0; v < rows_; ++v) {
      std::size_t arc = ranked.start(v);
      for (const Vertex u : ranked.earlier(v)) {
        counts[ranked.original(u)] += by_arc[arc];
        counts[ranked.original(v)] += by_arc[arc++];
      }
    }
    for (auto& count : counts) count /= size - 1;
    return counts;
  }

  const Graph& graph_;
  const bool edges_, arcs_;
  mutable std::vector<bool> one_way_;  // For each search.
  const Context& context_;
  const std::size_t rows_;
};

}  // namespace
}  // namespace detail

std::vector<Natural> vertex_counts(const Graph& graph, const Pattern& pattern,
                                   const Context& context) {
  return detail::LocalCounter(graph, /*edges=*/false, /*arcs=*/false, context).count(pattern);
}

std::vector<Natural> edge_counts(const Graph& graph, const Pattern& pattern,
                                 const Context& context) {
  return detail::LocalCounter(graph, /*edges=*/true, /*arcs=*/false, context).count(pattern);
}

std::vector<Natural> arc_counts(const Graph& graph, const Pattern& pattern,
                                const Context& context) {
  const auto arcs = graph.arcs(), edges = graph.edges();
  auto counts =
      detail::LocalCounter(graph, /*edges=*/true, pattern.is_directed(), context).count(pattern);
  if (pattern.is_directed()) return counts.resize(arcs.size()), counts;
  std::vector<Natural> by_arc;
  for (const auto& [u, v] : arcs) {
    by_arc.push_back(counts[std::ranges::lower_bound(edges, Edge(std::min(u, v), std::max(u, v))) -
                            edges.begin()]);
  }
  return by_arc;
}

}  // namespace camelot
