// A ranked graph's lists of earlier neighbours, cut up for a GPU that cannot hold them all.
//
// A clique is found from its last vertex, the root, and needs only the lists of the root's earlier
// neighbours. So a batch of roots stays on the GPU while the lists before it pass by, part by part.
#pragma once

#include <functional>

#include "graph/ranked_graph.hpp"

namespace camelot::detail {

// Consecutive ranks.
struct RankRange {
  Vertex first, end;
};

class Partition {
 public:
  // What a range takes on the GPU. A batch has each arc's tail too.
  static constexpr double kVertexBytes = 20, kArcBytes = 4;

  // A batch and a part fit in `bytes` together, where a root takes work_bytes(root) beside its
  // list. Throws ResourceError if one root does not fit. It refers to the graph.
  Partition(const RankedGraph& graph, double bytes,
            const std::function<double(Vertex)>& work_bytes);

  [[nodiscard]] const RankedGraph& graph() const { return graph_; }
  [[nodiscard]] const std::vector<RankRange>& batches() const { return batches_; }
  // They cover the ranks below the batch.
  [[nodiscard]] std::vector<RankRange> parts_before(RankRange batch) const;

  // With these lists end to end: where each of the range starts, and then where the last ends.
  [[nodiscard]] std::span<const std::size_t> starts(RankRange range) const {
    return {&starts_[range.first], range.end - range.first + std::size_t{1}};
  }
  // Their entries from place `first` on.
  void copy(std::size_t first, std::span<Vertex> entries) const;

 private:
  const RankedGraph& graph_;
  std::vector<std::size_t> starts_;
  std::vector<RankRange> batches_, parts_;
};

}  // namespace camelot::detail
