// How the prover of a term goes about it: the order of its edges, and the moves that make each
// one's table T. Only the graph's size and degrees enter, so every machine makes the same choices.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "graph/shape.hpp"

namespace camelot::detail {

struct Move;

// Makes the vector of a part's sums by the image of its root: the root's weights, times what each
// move gives.
struct RootedMoves {
  unsigned root = 0;
  std::vector<Move> moves;
  double cost = 0, support = 0;
};

// It crosses the one edge from the root to `vertex`, or else it pins `vertex` to each image in
// turn.
struct Move {
  static constexpr unsigned kNoGuide = ~0U;

  unsigned vertex = 0;
  bool pins = false;
  VertexMask narrowed = 0;        // The pin's neighbours.
  unsigned guide = kNoGuide;      // A neighbour with few images, beside which the pin's must lie.
  std::vector<Edge> shortened{};  // Lists that deeper pins read often enough to filter them first.
  // Beyond the edge; or the parts that the pin leaves, of which `rooted` has the root.
  std::vector<std::shared_ptr<const RootedMoves>> parts{};
  std::shared_ptr<const RootedMoves> rooted{};
  double cost = 0;  // For each image, if it pins.
};

// A piece that hangs on the vertex x, or on the edge from x to y, joins its weights.
struct Fold {
  unsigned x, y;
  Move move;
};

// For T(u, v), where u is the image of a and v that of b.
struct StageMoves {
  std::vector<Fold> folds;
  VertexMask alone = 0;  // What is left of the components that have neither.
  std::optional<Move>
      rows;  // It pins a. If the edge is in no cycle, T has rank one and this is empty.
  double cost = 0;
};

class MoveChooser {
 public:
  explicit MoveChooser(const Graph& graph);

  // `shape` no longer has the edge.
  [[nodiscard]] StageMoves stage(const Shape& shape, unsigned a, unsigned b) const;
  // Each edge once, as (a, b).
  [[nodiscard]] std::vector<Edge> schedule(Shape shape);

  double vertices, arcs, degree;  // The last is the mean at the end of an edge.

 private:
  // The edge of a cycle with which to start, and the cost of all that are in cycles.
  [[nodiscard]] std::pair<double, Edge> best_start(const Shape& shape);

  std::map<Shape, double> costs_;
};

void remove_edge(Shape& shape, Edge edge);

}  // namespace camelot::detail
