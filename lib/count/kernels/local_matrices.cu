#include <algorithm>

#include "count/kernels/local_matrices.cuh"

namespace camelot::detail {
namespace {

// A few lanes scan the short side of each member's list, which meets each edge once.
void fill_matrices(LocalMatrices local, bool short_side_earlier, Stream stream) {
  constexpr unsigned kLanes = 8;
  launch_for_each(
      "gathering neighbourhoods", (local.end_arc - local.first_arc) * kLanes, stream,
      [=] __device__(std::size_t index) {
        const GraphView& graph = local.graph;
        const std::size_t arc = local.first_arc + index / kLanes;
        const Vertex root = local.tails[arc], size = local.members(root);
        const std::size_t first = local.first_member(root), i = arc - first;
        if (i >= size) return;
        const WarpRows rows = local.rows(root);
        auto* bits = const_cast<std::uint32_t*>(rows.bits);
        const Vertex u = graph.lists[arc];
        const Vertex begin = short_side_earlier ? 0 : graph.earlier[u];
        const Vertex end = short_side_earlier ? graph.earlier[u] : graph.degree(u);
        const Vertex low = short_side_earlier ? 0 : i + 1, high = short_side_earlier ? i : size;
        for (Vertex at = begin + index % kLanes; at < end && low < high; at += kLanes) {
          const Vertex v = graph.list(u)[at];
          const std::size_t j = low + GraphView::place_in(graph.lists + first + low, high - low, v);
          if (j == high || graph.lists[first + j] != v) continue;
          atomicOr(bits + i * rows.stride + j / 32, 1U << j % 32);
          atomicOr(bits + j * rows.stride + i / 32, 1U << i % 32);
        }
      });
}

// Where each root's matrix starts, and then the words of all.
DeviceVector<std::size_t> matrix_offsets(LocalMatrices local, const Context& context) {
  const std::size_t n = local.graph.vertex_count;
  DeviceVector<std::size_t> offsets(n + 1, context);
  launch_for_each("sizing neighbourhoods", n + 1, context.stream,
                  [local, n, sizes = offsets.data()] __device__(std::size_t root) {
                    const std::size_t members = root == n ? 0 : local.members(root);
                    sizes[root] = members * warp_words(members);
                  });
  exclusive_sums(offsets, context);
  return offsets;
}

DeviceVector<std::uint32_t> make_matrices(LocalMatrices local, std::size_t words, Ranking ranking,
                                          const Context& context) {
  require_memory(context, true, 1.0 * sizeof(std::uint32_t) * words, "a vertex's neighbourhood");
  auto bits = device_zeros<std::uint32_t>(words, context);
  local.bits = bits.data();
  fill_matrices(local, ranking == Ranking::falling_degree, context.stream);
  return bits;
}

// Makes every root's matrix, however few its members, if they take a small share of `bytes`.
void try_keeping(KeptMatrices& kept, LocalMatrices local, Ranking ranking, double bytes,
                 const Context& context) {
  constexpr double kShare = 0.25;
  local.least_members = 1;
  auto offsets = matrix_offsets(local, context);
  const std::size_t words = fetch_word(offsets.data() + local.graph.vertex_count, context);
  kept.too_large = words == 0 || sizeof(std::uint32_t) * words > kShare * bytes;
  if (kept.too_large) return;
  local.offsets = offsets.data();
  kept.bits = make_matrices(local, words, ranking, context);
  kept.offsets = std::move(offsets);
}

}  // namespace

void for_each_matrix_batch(const DeviceGraph& graph, NeighbourSide side, Vertex least_members,
                           double bytes, const Context& context,
                           const std::function<void(const LocalMatrices&, double)>& work,
                           KeptMatrices* kept) {
  const std::size_t n = graph.vertex_count();
  LocalMatrices local{graph.view(), graph.tails(), side, least_members, 0, graph.arc_count()};
  if (kept != nullptr && !kept->too_large) {
    if (kept->bits.size() == 0) try_keeping(*kept, local, graph.ranking(), bytes, context);
    local.offsets = kept->offsets.data();
    local.bits = kept->bits.data();
    if (!kept->too_large) return work(local, 1);
  }
  const auto offsets = matrix_offsets(local, context);
  local.offsets = offsets.data();
  const std::size_t total = fetch_word(offsets.data() + n, context);
  const auto run = [&](std::size_t words) {
    if (words == 0) return;
    auto bits = make_matrices(local, words, graph.ranking(), context);
    local.bits = bits.data();
    work(local, static_cast<double>(words) / total);
  };
  const double wanted = std::min(bytes, 1.0 * sizeof(std::uint32_t) * total);
  const double room = graph.spare_bytes(context, wanted) / sizeof(std::uint32_t);
  if (total <= room) return run(total);
  const auto all = offsets.to_host();
  local.end_arc = 0;
  for (std::size_t first = 0, end = 0; first < n; first = end) {
    const auto fits = [&](std::size_t offset) { return offset - all[first] <= room; };
    end = std::partition_point(all.begin() + first + 2, all.end(), fits) - all.begin() - 1;
    local.first_arc = local.end_arc;
    local.end_arc = fetch_word(local.graph.starts + end, context);
    local.first_offset = all[first];
    run(all[end] - all[first]);
  }
}

}  // namespace camelot::detail
