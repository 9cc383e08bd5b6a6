// Predicts how a search branches in a graph. It is quick and rough: it proposes orders, of which
// samples choose, and it decides alone only for short work. It never changes what is counted.
#pragma once

#include <array>

#include "camelot/graph/graph.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

// All that a formula's bounds need.
class DegreeSums {
 public:
  // Takes time O(n). The graph must have a vertex.
  explicit DegreeSums(const Graph& graph);

  [[nodiscard]] double vertices() const { return moments_[0]; }
  // The sum of this power of the degrees, up to the eleventh.
  [[nodiscard]] double moment(unsigned power) const { return moments_[power]; }
  // The mean degree of the centre of a star with this many leaves, up to seven.
  [[nodiscard]] double degree(unsigned leaves) const;
  [[nodiscard]] std::size_t most_neighbours() const { return most_neighbours_; }

 private:
  std::array<double, kMaxShapeSize> moments_{};
  std::size_t most_neighbours_ = 0;
};

class CostModel : public DegreeSums {
 public:
  // Planning goes on only while what it could save repays the choices tried.
  [[nodiscard]] static bool worth_planning(double choices_tried, double best_seconds);

  // For each map of the vertices placed so far, on average.
  struct Step {
    double found;    // Images for the next vertex.
    double seconds;  // To find them in neighbour lists.
  };

  // It samples some walks.
  CostModel(const Graph& graph, const DegreeSums& degrees);

  [[nodiscard]] Step step(const Shape& shape, VertexMask placed, unsigned next, bool induced) const;

  // The mean over the edges.
  [[nodiscard]] double lesser_degree() const { return lesser_degree_[0]; }
  // To start on a vertex's list, which in a large graph misses the cache.
  [[nodiscard]] double visit_seconds() const { return visit_seconds_; }

 private:
  static constexpr unsigned kDistances = 3;

  // For the two ends of a walk of 1, 2 and 3 edges: the lesser degree, and the common neighbours.
  std::array<double, kDistances> lesser_degree_{}, shared_{};
  double visit_seconds_;
};

}  // namespace camelot::detail
