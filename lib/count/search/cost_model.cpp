#include "count/search/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "core/profile.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kMaxSamples = 600;
constexpr std::size_t kCachedEdges = 1'000'000;
// A sample cannot show that something never happens.
constexpr double kLeastFound = 0.01;

}  // namespace

bool CostModel::worth_planning(double choices_tried, double best_seconds) {
  constexpr double kMaxChoices = 5000;  // Once there is a plan. Six vertices have 1,956.
  return std::isinf(best_seconds) ||
         choices_tried < std::min(kMaxChoices, best_seconds / kProfile.count.choice);
}

DegreeSums::DegreeSums(const Graph& graph) {
  const auto starts = GraphAccess::starts(graph);
  std::vector<Vertex> with_degree;
  for (std::size_t v = 0; v + 1 < starts.size(); ++v) {
    const std::size_t degree = starts[v + 1] - starts[v];
    if (degree >= with_degree.size()) with_degree.resize(degree + 1);
    ++with_degree[degree];
  }
  most_neighbours_ = with_degree.size() - 1;
  for (std::size_t degree = 0; degree <= most_neighbours_; ++degree) {
    if (with_degree[degree] == 0) continue;
    for (double power = with_degree[degree]; double& moment : moments_)
      moment += std::exchange(power, power * degree);
  }
}

// Walks start at evenly spaced places in the neighbour lists, so at a uniform edge.
CostModel::CostModel(const Graph& graph, const DegreeSums& degrees)
    : DegreeSums(degrees),
      visit_seconds_(graph.edge_count() < kCachedEdges ? kProfile.count.cached_visit
                                                       : kProfile.count.uncached_visit) {
  const auto arcs = 2 * graph.edge_count();
  const auto samples = std::min({arcs, 100 + arcs / 32, kMaxSamples});
  std::minstd_rand random;
  const auto any_neighbour = [&](Vertex v) {
    const auto around = graph.neighbours(v);
    return around[random() % around.size()];
  };
  const auto starts = GraphAccess::starts(graph);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const Vertex start =
        std::ranges::upper_bound(starts, sample * arcs / samples) - starts.begin() - 1;
    Vertex end = start;
    for (unsigned distance = 0; distance < kDistances; ++distance) {
      const Vertex previous = std::exchange(end, any_neighbour(end));
      if (end == start) break;
      const bool start_lesser = graph.neighbours(start).size() < graph.neighbours(end).size();
      const auto [lesser, greater] = start_lesser ? Edge(start, end) : Edge(end, start);
      const double weight = static_cast<double>(graph.neighbours(lesser).size()) / samples;
      const Vertex third = any_neighbour(lesser);
      lesser_degree_[distance] += weight;
      if (third != previous && graph.adjacent(third, greater)) shared_[distance] += weight;
    }
  }
}

double DegreeSums::degree(unsigned leaves) const {
  return moments_[leaves + 1] / std::max(moments_[leaves], 1.0);
}

CostModel::Step CostModel::step(const Shape& shape, VertexMask placed, unsigned next,
                                bool induced) const {
  const VertexMask anchors = shape.rows[next] & placed;
  const unsigned anchor_count = size_of(anchors);
  const double density = degree(0) / vertices();
  const double closing = std::max(shared_[0] / std::max(lesser_degree_[0], 1.0), density);
  double scanned = vertices();
  double found = scanned - size_of(placed);
  if (anchor_count == 1) {
    // Edges that close cycles say less about the anchor's degree than separate branches do.
    const VertexMask taken = shape.neighbours(anchors) & placed;
    scanned = degree(shape.components(taken).size());
    found = scanned - size_of(taken);
  } else if (anchor_count > 1) {
    unsigned distance = kDistances - 1;
    for (const unsigned u : Members(anchors)) {
      const VertexMask others = anchors & ~(1U << u);
      if ((shape.neighbours(shape.rows[u] & placed) & others) != 0)
        distance = std::min(distance, 1U);
      if ((shape.rows[u] & others) != 0) distance = 0;
    }
    scanned = lesser_degree_[distance];
    found = shared_[distance] * std::pow(closing, anchor_count - 2);
  }
  if (induced) {
    const VertexMask near = shape.neighbours(anchors);
    for (const unsigned u : Members(placed & ~anchors)) {
      found *= 1 - ((near >> u & 1) != 0 ? closing : density);
    }
  }
  return {std::max(found, kLeastFound), visit_seconds_ + kProfile.count.scan * scanned};
}

}  // namespace camelot::detail
