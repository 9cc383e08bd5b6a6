// A ranked graph's arrays, on the host or on the GPU.
#pragma once

#include <cstddef>

#include "camelot/core/host_device.hpp"
#include "camelot/graph/graph.hpp"

namespace camelot::detail {

// An arc is a place in `lists`, so each edge has two.
struct GraphView {
  Vertex vertex_count = 0;
  const std::size_t* starts = nullptr;
  const Vertex* lists = nullptr;    // Each is sorted.
  const Vertex* earlier = nullptr;  // How many of each vertex's neighbours are less than it.
  const Link* links = nullptr;      // Null if the graph is undirected.
  const std::uint32_t* colours = nullptr;

  [[nodiscard]] CAMELOT_HOST_DEVICE Vertex degree(Vertex v) const {
    return starts[v + 1] - starts[v];
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE const Vertex* list(Vertex v) const { return lists + starts[v]; }
  [[nodiscard]] CAMELOT_HOST_DEVICE Link link(std::size_t arc) const {
    return links == nullptr ? Link::mutual : links[arc];
  }
  // How many neighbours of `v` are less than `bound`.
  [[nodiscard]] CAMELOT_HOST_DEVICE Vertex place(Vertex v, Vertex bound) const {
    return place_in(list(v), degree(v), bound);
  }
  // In time O(log degree).
  [[nodiscard]] CAMELOT_HOST_DEVICE Link link(Vertex u, Vertex v) const {
    const Vertex at = place(u, v);
    return at < degree(u) && list(u)[at] == v ? link(starts[u] + at) : Link::none;
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE static Vertex place_in(const Vertex* sorted, Vertex length,
                                                           Vertex bound) {
    Vertex first = 0;
    while (length != 0) {
      const Vertex half = length / 2;
      const bool less = sorted[first + half] < bound;
      first += less ? half + 1 : 0;
      length = less ? length - half - 1 : half;
    }
    return first;
  }
};

}  // namespace camelot::detail
