// The bit matrices of many roots' neighbourhoods at once, in global memory.
#pragma once

#include <functional>

#include "count/kernels/device_graph.hpp"
#include "count/kernels/warp_sets.cuh"

namespace camelot::detail {

// Which of a root's neighbours its matrix is about.
enum class NeighbourSide { earlier, later, all };

// Those of the roots whose lists hold the arcs from `first_arc` to `end_arc`.
struct LocalMatrices {
  GraphView graph;
  const Vertex* tails;
  NeighbourSide side;
  Vertex least_members;  // A root with fewer has no matrix.
  std::size_t first_arc = 0, end_arc = 0;
  RootShare share{};  // Nor has another share's root.
  const std::size_t* offsets = nullptr;
  std::size_t first_offset = 0;
  std::uint32_t* bits = nullptr;

  // Row i of the root's matrix is for the head of the arc first_member(root) + i.
  [[nodiscard]] __device__ std::size_t first_member(Vertex root) const {
    return graph.starts[root] + (side == NeighbourSide::later ? graph.earlier[root] : 0);
  }
  [[nodiscard]] __device__ Vertex members(Vertex root) const {
    const Vertex before = graph.earlier[root];
    const Vertex count = side == NeighbourSide::earlier
                             ? before
                             : graph.degree(root) - (side == NeighbourSide::later ? before : 0);
    return count < least_members || !share.has(root) ? 0 : count;
  }
  [[nodiscard]] __device__ WarpRows rows(Vertex root) const {
    const unsigned words = warp_words(members(root));
    return {bits + (offsets[root] - first_offset), words, words};
  }
};

inline std::size_t fetch_word(const std::size_t* word, const Context& context) {
  std::size_t value = 0;
  gpu::download(&value, word, sizeof value, context);
  return value;
}

// For a caller that asks again and again for one graph and side. Small matrices are made only once.
struct KeptMatrices {
  DeviceVector<std::size_t> offsets;
  DeviceVector<std::uint32_t> bits;
  bool too_large = false;
};

using GraphVisitor = std::function<void(const DeviceGraph&)>;

// The roots whose neighbourhoods are wanted.
struct Neighbourhoods {
  const DeviceGraph& graph;
  NeighbourSide side;
  Vertex least_members;
  RootShare share{};
  // If the graph is a batch of a Partition, this visits the parts before it.
  std::function<void(const GraphVisitor&)> parts_before{};
  bool symmetric = true;      // Otherwise a row has only the short side of its member's list.
  std::size_t arc_words = 0;  // What the caller's work takes for each arc.
};

// The edges in all of them, with no matrices.
[[nodiscard]] Tally count_local_edges(const Neighbourhoods& wanted, const Pass& pass);

// Calls work(matrices, its share of all) for batches of roots that fit in `bytes`, or for single
// roots that do not. Throws ResourceError if one of those does not fit in memory.
void for_each_matrix_batch(const Neighbourhoods& wanted, double bytes, const Context& context,
                           const std::function<void(const LocalMatrices&, double)>& work,
                           KeptMatrices* kept = nullptr);

}  // namespace camelot::detail
