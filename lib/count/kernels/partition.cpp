#include "count/kernels/partition.hpp"

#include <algorithm>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"

namespace camelot::detail {

Partition::Partition(const RankedGraph& graph, double bytes,
                     const std::function<double(Vertex)>& work_bytes)
    : graph_(graph), starts_(graph.vertex_count() + 1) {
  // Every batch costs one more trip of the parts, whatever their size.
  constexpr double kPartShare = 0.125;
  // More trips than this would take far longer than the count itself.
  constexpr double kMostTrips = 1e5;
  const double batch_bytes = (1 - kPartShare) * bytes;
  const auto add = [&](std::vector<RankRange>& ranges, double& used, double own, double room) {
    if (own > room || 0.5 * batches_.size() * parts_.size() > kMostTrips) {
      throw ResourceError(
          text("{} of GPU memory is too little for this graph, even in parts", format_bytes(bytes)),
          {{Setting::device, "cpu"}});
    }
    if (ranges.empty() || used + own > room) {
      const Vertex first = ranges.empty() ? 0 : ranges.back().end;
      ranges.push_back({first, first}), used = 0;
    }
    ++ranges.back().end, used += own;
  };
  double in_batch = 0, in_part = 0;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    const std::size_t arcs = graph.earlier(v).size();
    starts_[v + 1] = starts_[v] + arcs;
    add(batches_, in_batch, kVertexBytes + 2 * kArcBytes * arcs + work_bytes(v), batch_bytes);
    add(parts_, in_part, kVertexBytes + kArcBytes * arcs, bytes - batch_bytes);
  }
}

std::vector<RankRange> Partition::parts_before(RankRange batch) const {
  std::vector<RankRange> before;
  for (const auto [first, end] : parts_) {
    if (first < batch.first) before.push_back({first, std::min(end, batch.first)});
  }
  return before;
}

void Partition::copy(std::size_t first, std::span<Vertex> entries) const {
  constexpr Vertex kAhead = 4;
  for (Vertex v = std::ranges::upper_bound(starts_, first) - starts_.begin() - 1; !entries.empty();
       ++v) {
    if (v + kAhead < graph_.vertex_count()) __builtin_prefetch(graph_.earlier(v + kAhead).data());
    const std::size_t count = std::min(starts_[v + 1] - first, entries.size());
    std::copy_n(graph_.earlier(v).data() + (first - starts_[v]), count, entries.data());
    first += count, entries = entries.subspan(count);
  }
}

}  // namespace camelot::detail
