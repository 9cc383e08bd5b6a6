// A graph in GPU memory, ranked there. It needs no CUDA header, and a build with CUDA.
#pragma once

#include <cstdint>

#include "camelot/core/device_vector.hpp"
#include "count/kernels/partition.hpp"
#include "count/kernels/shares.hpp"

namespace camelot::detail {

// These are ordered on the context's stream. The first is stable.
void sort_keys(DeviceVector<std::uint64_t>& keys, int first_bit, int end_bit,
               const Context& context);
void exclusive_sums(DeviceVector<std::size_t>& values, const Context& context);

// A place between two vertices' lists.
struct ListCut {
  Vertex vertex;
  std::size_t arc, offset;
};

// Cuts the vertices into runs, and gives both ends too. A vertex weighs `arc_weight` for each arc,
// and its step in `offsets` unless that is null. Less its last vertex, a run weighs under `most`.
[[nodiscard]] std::vector<ListCut> cut_lists(const std::size_t* starts, const std::size_t* offsets,
                                             std::size_t arc_weight, ListCut end, std::size_t most,
                                             const Context& context);

// The same vertices, lists and order as RankedGraph.
class DeviceGraph {
 public:
  // Throws ResourceError if it does not fit: 16 bytes an edge, or 20 while a directed one is
  // sorted.
  DeviceGraph(const Graph& graph, Ranking ranking, const Context& context);
  // Only the earlier neighbours of a range, whose own vertices are then numbered from 0.
  DeviceGraph(const Partition& partition, RankRange range, bool with_tails, const Context& context);

  [[nodiscard]] GraphView view() const {
    return {static_cast<Vertex>(vertex_count()),
            starts_.data(),
            lists_.data(),
            earlier_.data(),
            links_.data(),
            colours_.data()};
  }
  [[nodiscard]] std::size_t vertex_count() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t arc_count() const { return lists_.size(); }
  // The vertex in whose list each arc stands.
  [[nodiscard]] const Vertex* tails() const { return tails_.data(); }

  // The rank of vertex 0.
  [[nodiscard]] Vertex first() const { return first_; }
  [[nodiscard]] Ranking ranking() const { return ranking_; }
  [[nodiscard]] Vertex most_earlier() const { return most_earlier_; }
  [[nodiscard]] Vertex most_neighbours() const { return most_neighbours_; }
  // The bytes wanted, or fewer if less is left of the budget or of the GPU's memory.
  [[nodiscard]] double spare_bytes(const Context& context, double wanted) const;

 private:
  Ranking ranking_;
  DeviceVector<std::size_t> starts_;
  DeviceVector<Vertex> earlier_, lists_, tails_;
  DeviceVector<Link> links_;
  DeviceVector<std::uint32_t> colours_;
  Vertex first_ = 0, most_earlier_ = 0, most_neighbours_ = 0;
};

}  // namespace camelot::detail
