// A partial map of a shape into a graph, and the vertices that can extend it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "count/kernels/pace.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

// Adjacency to an image is tested by binary search until that has cost as much as marking all its
// neighbours would, and by the marks from then on. So a hub costs little when it is hardly used.
class Placement {
 public:
  static constexpr double kBytesPerVertex = sizeof(std::uint16_t);

  Placement(const Graph& graph, Pace& pace)
      : graph_(graph), pace_(pace), marks_(graph.vertex_count()) {}

  // Replaces the slot's image.
  void place(unsigned slot, Vertex v) {
    if ((marked_ >> slot & 1) != 0) toggle_marks(slot);
    images_[slot] = v;
    lists_[slot] = graph_.neighbours(v);
    searched_[slot] = 0;
  }
  [[nodiscard]] Vertex image(unsigned slot) const { return images_[slot]; }
  [[nodiscard]] std::span<const Vertex> list(unsigned slot) {
    pace_.tick(kListSteps);
    return lists_[slot];
  }

  // The vertices from `least` on that are joined to the images of all of `joined`, which is not
  // empty, and to none of `apart`, in increasing order. They are kept in `buffer` or in the graph.
  std::span<const Vertex> candidates(VertexMask joined, VertexMask apart, Vertex least,
                                     std::vector<Vertex>& buffer);

  // Whether `v` is joined to the slot's image.
  [[nodiscard]] bool touches(unsigned slot, Vertex v) {
    if ((marked_ >> slot & 1) == 0) charge(slot, 1);
    return (marked_ >> slot & 1) != 0 ? (marks_[v] >> slot & 1) != 0
                                      : std::ranges::binary_search(lists_[slot], v);
  }

 private:
  static constexpr std::size_t kListSteps = 20;

  void toggle_marks(unsigned slot);
  // Accounts for binary searches in an unmarked slot's list, and marks it if that is now cheaper.
  void charge(unsigned slot, std::size_t searches);

  const Graph& graph_;
  Pace& pace_;
  std::vector<std::uint16_t> marks_;  // Bit s: joined to the image of slot s, if that is marked.
  VertexMask marked_ = 0;
  std::array<Vertex, Pattern::kMaxVertices> images_{};
  std::array<std::span<const Vertex>, Pattern::kMaxVertices> lists_{};
  std::array<std::size_t, Pattern::kMaxVertices> searched_{};
};

}  // namespace camelot::detail
