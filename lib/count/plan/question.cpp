// What all ways need to know of a question: its rows, and how large its answers can be.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "camelot/core/error.hpp"
#include "count/plan/ways.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {
namespace {

// The homomorphisms at each vertex of a deep spanning tree of the `left` vertices that `root`
// reaches.
std::vector<double> tree_maps(const Graph& graph, const Shape& shape, unsigned root,
                              VertexMask& left) {
  std::vector<double> maps(graph.vertex_count(), 1);
  for (left &= ~(1U << root); (shape.rows[root] & left) != 0;) {
    const auto below = tree_maps(graph, shape, std::countr_zero(shape.rows[root] & left), left);
    for (Vertex v = 0; v < maps.size(); ++v) {
      double sum = 0;
      for (const Vertex u : graph.neighbours(v)) sum += below[u];
      maps[v] *= sum;
    }
  }
  return maps;
}

}  // namespace

std::size_t row_count(const Graph& graph, Per per) {
  if (per != Per::arc)
    return per == Per::graph ? 1 : per == Per::vertex ? graph.vertex_count() : graph.edge_count();
  return 2 * graph.edge_count() - std::ranges::count(GraphAccess::links(graph), Link::in);
}

std::size_t Question::rows() const {
  return batch != nullptr && query.per == Per::graph ? batch->count : row_count(asked, query.per);
}

unsigned Question::most_vertices() const {
  return std::ranges::max(query.patterns, {}, &Pattern::vertex_count).vertex_count();
}

RowPlaces::RowPlaces(Question& question, Per per) {
  if (per == Per::graph) return;
  Searcher& searcher = question.searcher;
  // The GPU ranks the graph itself, and vertices need only the order.
  const auto order = rank_order(searcher.graph(), Ranking::falling_degree);
  std::vector<Index> ranks(order.size());
  for (Vertex rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  if (per == Per::vertex) {
    forward = std::move(ranks);
    return;
  }
  if (searcher.graph().edge_count() > kMaxEliminatedEdges)
    throw ResourceError("a row for each edge or arc of this question takes at most 2^31 - 2 edges");
  const GraphView view = searcher.ranked().view();
  const auto arc = [&](Vertex u, Vertex v) -> Index {
    const Vertex place = view.place(u, v);
    return place < view.degree(u) && view.list(u)[place] == v ? view.starts[u] + place : kNowhere;
  };
  for (const auto& [u, v] : per == Per::edge ? question.asked.edges() : question.asked.arcs()) {
    forward.push_back(arc(ranks[u], ranks[v]));
    backward.push_back(arc(ranks[v], ranks[u]));
  }
}

// No connected shape has more homomorphisms than the star of its size (Sidorenko, 1994), or than
// any of its spanning trees.
double answer_bits(Question& question) {
  constexpr double kWordBits = 63;
  constexpr std::size_t kMostTrees = 8;
  const DegreeSums& model = question.searcher.degrees();
  const auto& patterns = question.query.patterns;
  double most = 0;
  for (const bool by_trees : {false, true}) {
    most = 0;
    for (const Pattern& pattern : patterns) {
      const Shape shape = Shape::of(pattern);
      double bits =
          question.query.counted == Counted::homomorphisms ? 2 * std::log2(shape.size) : 0;
      for (VertexMask part : shape.components(shape.all())) {
        double maps = model.moment(size_of(part) - 1);
        if (question.batch != nullptr) {
          maps = std::min(maps, question.batch->most_vertices *
                                    std::pow(model.most_neighbours(), size_of(part) - 1));
        }
        if (by_trees) {
          const auto tree =
              tree_maps(question.searcher.graph(), shape, std::countr_zero(part), part);
          maps = std::min(maps, std::reduce(tree.begin(), tree.end()));
        }
        bits += std::log2(maps + 1);
      }
      most = std::max(most, bits);
    }
    if (most < kWordBits || patterns.size() > kMostTrees) break;
  }
  return most;
}

}  // namespace camelot::detail
