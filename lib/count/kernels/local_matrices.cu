#include <algorithm>

#include "core/integer.hpp"
#include "count/kernels/local_matrices.cuh"

namespace camelot::detail {
namespace {

// The lists that a graph on the GPU holds, of the ranks from `first` on.
struct ShortSides {
  GraphView graph;
  Vertex first;
  bool earlier;

  [[nodiscard]] __device__ WarpList of(Vertex rank) const {
    const Vertex v = rank - first;
    if (v >= graph.vertex_count) return {};
    const Vertex before = graph.earlier[v];
    return earlier ? WarpList{graph.list(v), before}
                   : WarpList{graph.list(v) + before, graph.degree(v) - before};
  }
};

// Some consecutive arcs in shared memory, by their tails and heads, in open addressing.
struct ArcTable {
  static constexpr unsigned kMostArcs = 2048, kSlotBits = 13, kSlots = 1 << kSlotBits;
  static constexpr unsigned short kEmpty = 0xffff;

  __device__ static unsigned home(Vertex tail, Vertex head) {
    return (head * 0x9e3779b1 + tail * 0x85ebca6b) >> (32 - kSlotBits);
  }
  // For the whole block.
  __device__ void fill(const Vertex* tails, const Vertex* lists, unsigned count) {
    for (unsigned i = threadIdx.x; i < sizeof slots / sizeof(uint4); i += blockDim.x)
      reinterpret_cast<uint4*>(slots)[i] = {~0U, ~0U, ~0U, ~0U};
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
      unsigned slot = home(tails[i], heads[i] = lists[i]);
      while (atomicCAS(slots + slot, kEmpty, static_cast<unsigned short>(i)) != kEmpty)
        slot = (slot + 1) % kSlots;
    }
    __syncthreads();
  }
  // Calls found(j) if the head is member j of a tail, whose `count` members start at place `first`.
  template <class Found>
  __device__ void find(Vertex tail, Vertex head, unsigned first, unsigned count,
                       const Found& found) const {
    unsigned j = count;
    for (unsigned slot = home(tail, head), at = 0; (at = slots[slot]) != kEmpty;
         slot = (slot + 1) % kSlots) {
      if (heads[at] == head && at - first < count) {
        j = at - first;
        break;
      }
    }
    if (j < count) found(j);
  }

  alignas(uint4) unsigned short slots[kSlots];
  Vertex heads[kMostArcs];
};

enum class Meeting { count, half, symmetric };

// A block takes an arc for each thread. If that leads from a root to a member, a warp looks up the
// short side of the member's list among the root's members, which meets each of their edges once.
template <Meeting kMeeting>
__global__ void __launch_bounds__(kBlockThreads, 6)
    meet_kernel(__grid_constant__ const LocalMatrices local,
                __grid_constant__ const ShortSides sides, std::uint64_t* total) {
  constexpr unsigned kWarps = kBlockThreads / kWarpLanes;
  // Places count from the block's first arc.
  struct Row {
    WarpList list;
    std::uint32_t* bits;
    Vertex root, members;
    int first, place;
  };
  __shared__ ArcTable table;
  __shared__ Row rows[kBlockThreads];
  __shared__ int row_count, low, high;
  if (threadIdx.x == 0) row_count = 0, low = INT_MAX, high = 0;
  __syncthreads();
  const std::size_t base = local.first_arc + std::size_t{blockIdx.x} * kBlockThreads;
  if (const std::size_t arc = base + threadIdx.x; arc < local.end_arc) {
    const Vertex root = local.tails[arc], members = local.members(root);
    const int place = threadIdx.x, first = local.first_member(root) - base;
    const int begin = sides.earlier ? first : place + 1,
              end = sides.earlier ? place : first + members;
    const bool is_row = static_cast<Vertex>(place - first) < members && begin < end;
    const WarpList list = is_row ? sides.of(local.graph.lists[arc]) : WarpList{};
    if (list.length != 0) {
      auto* const bits = kMeeting == Meeting::count ? nullptr : local.rows(root).bits;
      rows[atomicAdd(&row_count, 1)] = {
          list, const_cast<std::uint32_t*>(bits), root, members, first, place};
      atomicMin(&low, begin), atomicMax(&high, end);
    }
  }
  __syncthreads();
  if (row_count == 0) return;
  std::uint32_t edges = 0;
  for (int tile = low; tile < high; tile += min(high - tile, int{ArcTable::kMostArcs})) {
    if (tile != low) __syncthreads();
    table.fill(local.tails + (base + tile), local.graph.lists + (base + tile),
               min(high - tile, int{ArcTable::kMostArcs}));
    for (int r = threadIdx.x / kWarpLanes; r < row_count; r += kWarps) {
      if (r + kWarps < row_count) rows[r + kWarps].list.prefetch();
      const Row row = rows[r];
      const unsigned i = row.place - row.first, stride = warp_words(row.members);
      std::uint32_t* const own = row.bits + std::size_t{i} * stride;
      row.list.scan([&](Vertex v) {
        table.find(row.root, v, row.first - tile, row.members, [&](unsigned j) {
          if constexpr (kMeeting == Meeting::count) ++edges;
          if constexpr (kMeeting != Meeting::count) atomicOr(own + j / 32, 1U << j % 32);
          if constexpr (kMeeting == Meeting::symmetric)
            atomicOr(row.bits + std::size_t{j} * stride + i / 32, 1U << i % 32);
        });
      });
      __syncwarp();
    }
  }
  if constexpr (kMeeting == Meeting::count) add_warp_total(total, edges);
}

template <Meeting kMeeting>
void meet(const LocalMatrices& local, const DeviceGraph& part, std::uint64_t* total,
          Stream stream) {
  const auto blocks = ceil_div(local.end_arc - local.first_arc, kBlockThreads);
  if (blocks == 0) return;
  const ShortSides sides{part.view(), part.first(), part.ranking() == Ranking::falling_degree};
  meet_kernel<kMeeting><<<blocks, kBlockThreads, 0, stream>>>(local, sides, total);
  check_launch("gathering neighbourhoods");
}

void for_each_part(const Neighbourhoods& wanted, const GraphVisitor& visit) {
  if (wanted.parts_before) wanted.parts_before(visit);
  visit(wanted.graph);
}

LocalMatrices all_roots(const Neighbourhoods& wanted) {
  const DeviceGraph& graph = wanted.graph;
  return {graph.view(),      graph.tails(), wanted.side, wanted.least_members, 0,
          graph.arc_count(), wanted.share};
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

DeviceVector<std::uint32_t> make_matrices(LocalMatrices local, std::size_t words,
                                          const Neighbourhoods& wanted, const Context& context) {
  require_budget(context, true, 1.0 * sizeof(std::uint32_t) * words, "a vertex's neighbourhood");
  auto bits = device_zeros<std::uint32_t>(words, context);
  local.bits = bits.data();
  for_each_part(wanted, [&](const DeviceGraph& part) {
    const auto fill = wanted.symmetric ? meet<Meeting::symmetric> : meet<Meeting::half>;
    fill(local, part, nullptr, context.stream);
  });
  return bits;
}

// Makes every root's matrix, however few its members, if they take a small share of `bytes`.
void try_keeping(KeptMatrices& kept, const Neighbourhoods& wanted, double bytes,
                 const Context& context) {
  constexpr double kShare = 0.25;
  LocalMatrices local = all_roots(wanted);
  local.least_members = 1;
  auto offsets = matrix_offsets(local, context);
  const std::size_t words = fetch_word(offsets.data() + local.graph.vertex_count, context);
  kept.too_large = words == 0 || sizeof(std::uint32_t) * words > kShare * bytes;
  if (kept.too_large) return;
  local.offsets = offsets.data();
  kept.bits = make_matrices(local, words, wanted, context);
  kept.offsets = std::move(offsets);
}

}  // namespace

Tally count_local_edges(const Neighbourhoods& wanted, const Pass& pass) {
  // The host waits after this many, for progress and cancellation.
  constexpr std::size_t kArcsAtOnce = 1 << 26;
  const Context& context = pass.context;
  const std::size_t arcs = wanted.graph.arc_count();
  LocalMatrices local = all_roots(wanted);
  auto total = device_zeros<std::uint64_t>(1, context);  // It takes 2^43 edges to wrap.
  std::uint64_t reported = 0;
  for_each_part(wanted, [&](const DeviceGraph& part) {
    for (local.first_arc = 0; local.first_arc < arcs; local.first_arc = local.end_arc) {
      local.end_arc = std::min(arcs, local.first_arc + kArcsAtOnce);
      meet<Meeting::count>(local, part, total.data(), context.stream);
      if (local.end_arc != arcs) gpu::synchronize(context);
      const std::uint64_t done = &part == &wanted.graph ? pass.units * local.end_arc / arcs : 0;
      pass.meter.advance(done - std::exchange(reported, done));
    }
  });
  return total.to_host()[0];
}

void for_each_matrix_batch(const Neighbourhoods& wanted, double bytes, const Context& context,
                           const std::function<void(const LocalMatrices&, double)>& work,
                           KeptMatrices* kept) {
  constexpr double kWordBytes = sizeof(std::uint32_t), kLeastWords = 256;
  const DeviceGraph& graph = wanted.graph;
  LocalMatrices local = all_roots(wanted);
  if (kept != nullptr && !kept->too_large) {
    if (kept->bits.size() == 0) try_keeping(*kept, wanted, bytes, context);
    local.offsets = kept->offsets.data();
    local.bits = kept->bits.data();
    if (!kept->too_large) return work(local, 1);
  }
  const auto offsets = matrix_offsets(local, context);
  local.offsets = offsets.data();
  const Vertex n = local.graph.vertex_count;
  const ListCut all{n, graph.arc_count(), fetch_word(offsets.data() + n, context)};
  const double total = all.offset + wanted.arc_words * all.arc;
  // A partition has made room for its batch.
  double room = wanted.parts_before
                    ? total
                    : graph.spare_bytes(context, std::min(bytes, kWordBytes * total)) / kWordBytes;
  if (room < total) {
    const double most =
        wanted.side == NeighbourSide::earlier ? graph.most_earlier() : graph.most_neighbours();
    room = std::max(room / 2,
                    room - most * (most / 32 + 1) - wanted.arc_words * graph.most_neighbours());
  }
  const auto cuts = cut_lists(local.graph.starts, offsets.data(), wanted.arc_words, all,
                              static_cast<std::size_t>(std::max(room, kLeastWords)), context);
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const std::size_t words = cuts[i].offset - cuts[i - 1].offset;
    if (words == 0) continue;
    local.first_arc = cuts[i - 1].arc;
    local.end_arc = cuts[i].arc;
    local.first_offset = cuts[i - 1].offset;
    auto bits = make_matrices(local, words, wanted, context);
    local.bits = bits.data();
    work(local, static_cast<double>(words) / all.offset);
  }
}

}  // namespace camelot::detail
