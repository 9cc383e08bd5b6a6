// Counting homomorphisms: maps that keep edges, and need not be injective.
//
// Once some vertices have images, each connected part of the rest can be counted alone, and its
// count depends only on the images of its boundary. So parts multiply, and their counts are reused.
// A tree takes time O(edges), and a cycle O(n * edges) at most, whatever its length.
#pragma once

#include "count/kernels/roots.hpp"
#include "count/search/cost_model.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

struct HomomorphismPlan {
  // How a part's counts are kept, by the image of the last vertex of its boundary.
  enum class Memo {
    none,
    table,   // The boundary is one vertex. All counts are found beforehand.
    cache,   // Counts are kept until the boundary's last vertex but one moves.
    spread,  // As `cache`, for a part of one vertex, but all are found at once.
  };

  // The connected part that is searched from one vertex.
  struct Part {
    VertexMask joined = 0;    // Its neighbours that have images already.
    VertexMask children = 0;  // The first vertices of the parts that its removal leaves.
    Memo memo = Memo::none;
    unsigned key = 0;    // The boundary's last vertex.
    unsigned guard = 0;  // The one before.
  };

  unsigned size = 0;
  unsigned root = 0;
  std::array<Part, Pattern::kMaxVertices> parts{};
  double seconds = 0;
};

// The shape is connected.
[[nodiscard]] HomomorphismPlan plan_homomorphisms(const Shape& shape, const CostModel& model);

[[nodiscard]] Natural count_homomorphisms(const Graph& graph, const HomomorphismPlan& plan,
                                          const CostModel& model, const Pass& pass);

// Estimates that. `by_degree` has the vertices by falling degree.
[[nodiscard]] Estimate sample_homomorphisms(const Graph& graph, std::span<const Vertex> by_degree,
                                            const HomomorphismPlan& plan, const CostModel& model,
                                            const Context& context, double worth_seconds);

}  // namespace camelot::detail
