// The subproduct tree of a set of points: evaluation and interpolation.
//
// A node is the product of 1 - x_i z over its points, so padding with the point 0 changes no node.
// Evaluation is the transposed algorithm of Bostan, Lecerf and Schost (2003), which divides only
// at the root. Each level is one batched convolution.
#pragma once

#include <cstddef>
#include <vector>

#include "poly/call.hpp"
#include "poly/engine.hpp"

namespace camelot::detail {

class PointTree {
 public:
  // What building a tree and passing through it needs.
  [[nodiscard]] static Demand demand(std::size_t points);

  // There is at least one point, and the points outlive the tree.
  PointTree(Engine& engine, Rows points);

  // The product of all x - x_i.
  [[nodiscard]] Array vanishing_polynomial() const;
  [[nodiscard]] Array evaluate(Rows f) const;
  // For each point, the product of its differences from the others. Refuses repeated points.
  [[nodiscard]] Array distinct_weights(const Call& call) const;
  // Takes the result of distinct_weights().
  [[nodiscard]] Array interpolate(Rows values, Array weights) const;

 private:
  // Nodes of `size` points that hold any real point.
  [[nodiscard]] std::size_t nodes(std::size_t size) const;
  // The left (0) or right (1) children, of `size` points, of the level above.
  [[nodiscard]] Rows children(std::size_t size, std::size_t side) const;
  [[nodiscard]] std::size_t root_size() const { return std::size_t{1} << (levels_.size() - 1); }
  [[nodiscard]] Rows root() const { return levels_.back().first(points_.length + 1); }
  // Takes the polynomial's coefficients from the top down.
  [[nodiscard]] Array evaluate_reversed(Rows f) const;

  Engine& engine_;
  Rows points_;
  std::vector<Array> levels_;  // Level l has an even number of nodes of 2^l + 1 coefficients.
};

}  // namespace camelot::detail
