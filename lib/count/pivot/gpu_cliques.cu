// Cliques on the GPU, as in pivoting.hpp. Those of three and four vertices are the edges and the
// triangles among each root's earlier neighbours. For more, a warp takes an edge, and searches
// among its common earlier neighbours in the matrix of its later end. Once four vertices or fewer
// are wanted, it copies the candidates' edges to shared memory and counts them there.
#include <algorithm>

#include "camelot/core/error.hpp"
#include "core/integer.hpp"
#include "count/kernels/local_matrices.cuh"
#include "count/kernels/small_cliques.cuh"
#include "count/pivot/pivoting.hpp"

namespace camelot::detail {
namespace {

constexpr unsigned kLeafSize = 4;
constexpr unsigned kTableCopies = 4;  // Warps that add to one word wait for each other.

struct CliqueBody {
  static constexpr unsigned kLeastBlocks = 5;

  LocalMatrices local;
  unsigned size;
  unsigned capacity;     // Of the SmallMatrix.
  unsigned level_words;  // Of the stack, for each vertex held.
  unsigned most_pivots;
  std::uint64_t* whole;      // The cliques that need no pivot.
  unsigned long long* ways;  // The others: two words for each copy, held and pivots.

  __device__ void operator()(TaskQueue& queue, std::uint32_t* shared, std::uint32_t* stack) const;
};

class CliqueWarp {
 public:
  __device__ CliqueWarp(const CliqueBody& job, std::uint32_t* shared, std::uint32_t* stack)
      : job_(job), small_(shared, job.capacity), stack_(stack) {}

  __device__ void search(const Task& task, TaskQueue& queue) {
    const Vertex root = job_.local.tails[task.unit];
    const unsigned second = task.unit - job_.local.first_member(root);
    rows_ = job_.local.rows(root);
    rows_.words = warp_words(second);
    held_ = 2;
    const std::uint32_t slice_mask = task.mask();
    // The node in hand. It branches next on the last of its others below `end`.
    std::uint32_t* level = stack_;
    unsigned members = rows_.assign(
        set_of(level), [&](unsigned w) { return rows_.row(second)[w] & bits_below(second, w); });
    unsigned pivots = 0, end = 0;
    bool more = false;
    while (!queue.tick()) {
      // Each slice repeats the edge's own node, but only the first counts what that finds.
      const auto counts = [&] { return held_ != 2 || task.slice == 0; };
      const unsigned wanted = job_.size - held_;
      bool open = pivots + members >= wanted;
      if (open && (wanted <= 2 || (wanted <= kLeafSize && members <= job_.capacity))) {
        if (counts()) count_leaf(set_of(level), members, pivots);
        open = false;
      } else if (open) {
        more = choose_pivot(level, members, pivots);
        end = WarpRows::kNone;
      }
      // Finds the next node: a child, or else the rest of the set under one more pivot.
      for (;; open = false) {
        if (!open) {
          if (held_-- == 2) return;
          level -= job_.level_words;
          pivots = level[0] / 2;
          more = level[0] % 2 != 0;
          end = level[1];
        }
        const std::uint32_t* const rest = set_of(level);
        const std::uint32_t* const others = others_of(level);
        const unsigned v = rows_.last_below(others, end, held_ == 2 ? slice_mask : ~0U);
        if (v != WarpRows::kNone) {
          __syncwarp();
          if (lane_index() == 0) level[0] = 2 * pivots + more, level[1] = v;
          level += job_.level_words;
          ++held_;
          members = rows_.assign(set_of(level), [&](unsigned w) {
            return (rest[w] | (others[w] & bits_below(v, w))) & __ldg(rows_.row(v) + w);
          });
          break;
        }
        if (more) {
          ++pivots;
          members = rows_.common(rest, rest);
          __syncwarp();
          break;
        }
        if (counts() && lane_index() == 0) add_ways(held_, pivots, 1);
      }
    }
  }

  __device__ void finish() const { add_to_tally(job_.whole, whole_); }

 private:
  // A level has two words for its node's counts, and then the candidates. Once the node has
  // chosen its pivot, those are split into the pivot's neighbours and the others.
  __device__ static std::uint32_t* set_of(std::uint32_t* level) { return level + 2; }
  __device__ std::uint32_t* others_of(std::uint32_t* level) const {
    return level + 2 + rows_.words;
  }

  __device__ void add_ways(unsigned held, unsigned pivots, std::uint64_t count) const {
    if (held + pivots < job_.size || count == 0) return;
    const unsigned copy = blockIdx.x % kTableCopies;
    unsigned long long* sum =
        job_.ways + 2 * ((copy * job_.size + held) * (job_.most_pivots + 1) + pivots);
    if (atomicAdd(sum, count) + count < count) atomicAdd(sum + 1, 1);
  }

  // Makes pivots of the members joined to all others, drops those with too few neighbours, takes
  // one more pivot if that pays, and lists the members to branch on. Returns whether it took one.
  __device__ bool choose_pivot(std::uint32_t* level, unsigned members, unsigned& pivots) const {
    std::uint32_t* const set = set_of(level);
    std::uint32_t* const kept = others_of(level);
    unsigned fewest_missed = WarpRows::kNone, best = 0, universal = 0, left = 0;
    for (unsigned w = 0; w < rows_.words; ++w) {
      const unsigned v = 32 * w + lane_index();
      const bool member = (set[w] >> lane_index() & 1) != 0;
      const unsigned degree = member ? rows_.degree_in(v, set) : 0, missed = members - 1 - degree;
      const bool keep = member && missed != 0 && held_ + pivots + 1 + degree >= job_.size;
      universal += member && missed == 0;
      if (keep && missed < fewest_missed) fewest_missed = missed, best = v;
      const std::uint32_t word = __ballot_sync(kAllLanes, keep);
      left += __popc(word);
      if (lane_index() == 0) kept[w] = word;
    }
    pivots += __reduce_add_sync(kAllLanes, universal);
    const unsigned missed = __reduce_min_sync(kAllLanes, fewest_missed);
    const unsigned pivot =
        __reduce_min_sync(kAllLanes, fewest_missed == missed ? best : WarpRows::kNone);
    const bool pays = left != 0 && pivot_pays(left, missed, job_.size - held_);
    __syncwarp();
    for (unsigned w = lane_index(); w < rows_.words; w += kWarpLanes) {
      set[w] = pays ? kept[w] & rows_.row(pivot)[w] : 0;
      kept[w] &= ~set[w] & ~(pays && w == pivot / 32 ? 1U << pivot % 32 : 0);
    }
    __syncwarp();
    return pays;
  }

  __device__ void count_leaf(const std::uint32_t* set, unsigned members, unsigned pivots) {
    const unsigned wanted = job_.size - held_;
    std::uint32_t edges = 0, triangles = 0;
    if (wanted == 1) {
      if (lane_index() == 0) whole_ += members;
    } else if (wanted == 2) {
      const std::uint32_t twice =
          __reduce_add_sync(kAllLanes, rows_.edges_between(set, members, set));
      if (lane_index() == 0) whole_ += twice / 2;
    } else if (members >= 2) {
      small_.gather(rows_, set, members);
      if (pivots + 2 >= wanted) edges = count_small_edges(small_);
      if (pivots + 3 >= wanted) triangles = count_small_triangles(small_);
      whole_ += wanted == 3 ? triangles : count_small_four_cliques(small_);
    }
    if (pivots == 0) return;
    edges = __reduce_add_sync(kAllLanes, edges);
    triangles = __reduce_add_sync(kAllLanes, triangles);
    const unsigned taken = lane_index();
    if (taken < wanted)
      add_ways(held_ + taken, pivots,
               taken == 0   ? 1
               : taken == 1 ? members
               : taken == 2 ? edges
                            : triangles);
  }

  const CliqueBody& job_;
  SmallMatrix small_;
  std::uint32_t* stack_;
  WarpRows rows_{};
  unsigned held_ = 0;
  Tally whole_ = 0;
};

__device__ void CliqueBody::operator()(TaskQueue& queue, std::uint32_t* shared,
                                       std::uint32_t* stack) const {
  CliqueWarp warp(*this, shared, stack);
  for (Task task{}; queue.take(task);) warp.search(task, queue);
  warp.finish();
}

// The arcs to earlier vertices with `wanted` or more common neighbours before them, most first.
DeviceVector<std::uint64_t> list_edges(const LocalMatrices& local, unsigned wanted,
                                       QueueState* state, const Context& context) {
  constexpr unsigned kSizeBits = 16, kMostSize = (1U << kSizeBits) - 1;
  DeviceVector<std::uint64_t> keys(local.end_arc - local.first_arc, context);
  launch_for_each("sizing edges", keys.size(), context.stream,
                  [=, keys = keys.data()] __device__(std::size_t index) {
                    const std::size_t arc = local.first_arc + index;
                    const Vertex root = local.tails[arc];
                    const std::size_t i = arc - local.first_member(root);
                    unsigned size = 0;
                    for (unsigned w = 0; i < local.members(root) && 32 * w < i; ++w)
                      size += __popc(local.rows(root).row(i)[w] & bits_below(i, w));
                    const bool kept = size >= wanted;
                    if (kept) atomicAdd(&state->units, 1);
                    keys[index] = std::uint64_t{kMostSize - (kept ? min(size, kMostSize) : 0)}
                                      << TaskQueue::kUnitBits |
                                  arc;
                  });
  sort_keys(keys, TaskQueue::kUnitBits, TaskQueue::kUnitBits + kSizeBits, context);
  return keys;
}

// A warp takes 32 arcs, and for each that starts a block of 32 rows, those rows.
__global__ void __launch_bounds__(kBlockThreads)
    local_triangle_kernel(__grid_constant__ const LocalMatrices local, std::uint64_t* total) {
  const std::size_t stride = std::size_t{gridDim.x} * kBlockThreads;
  Tally triangles = 0;
  for (auto arc = local.first_arc + std::size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
       arc - lane_index() < local.end_arc; arc += stride) {
    const Vertex own_root = local.tails[min(arc, local.end_arc - 1)];
    const std::size_t row = arc - local.first_member(own_root);
    const bool starts = arc < local.end_arc && row < local.members(own_root) && row % 32 == 0;
    for (unsigned rest = __ballot_sync(kAllLanes, starts); rest != 0; rest &= rest - 1) {
      const Vertex root = __shfl_sync(kAllLanes, own_root, __ffs(rest) - 1);
      triangles += count_block_triangles(local.rows(root), local.members(root),
                                         __shfl_sync(kAllLanes, row, __ffs(rest) - 1) / 32);
    }
  }
  add_to_tally(total, triangles);
}

constexpr std::size_t kKeyWords = 4;  // For each arc, while list_edges() sorts.

// The matrices take up to `bytes`, and the search up to half as much.
void add_cliques(Neighbourhoods roots, unsigned size, double bytes, CliqueWays& result,
                 const Pass& pass) {
  constexpr unsigned kSlices = 16;
  // Sets shrink with depth, and less memory fits more warps.
  constexpr unsigned kDeepCapacity = 160;
  const Context& context = pass.context;
  const unsigned most = roots.graph.most_earlier();
  if (most + 1 < size) return;
  if (size == 3) return result.add(size, 0, count_local_edges(roots, pass));
  DeviceTally whole(context);
  if (size == 4) {
    constexpr unsigned kMostBlocks = 1 << 13;
    roots.symmetric = false;
    for_each_matrix_batch(roots, bytes, context, [&](const LocalMatrices& local, double share) {
      const unsigned blocks = std::min(stride_blocks(local.end_arc - local.first_arc), kMostBlocks);
      local_triangle_kernel<<<blocks, kBlockThreads, 0, context.stream>>>(local, whole.digits());
      check_launch("counting cliques");
      if (share < 1) gpu::synchronize(context);
      pass.meter.advance(pass.part(share).units);
    });
    return result.add(size, 0, whole.value());
  }

  // The edges among a root's earlier neighbours are counted in 32 bits. It takes 2^31 edges to
  // fail.
  if (most > UINT16_MAX) throw ResourceError("the graph is too dense to count cliques on the GPU");
  const bool deep = size > 2 + kLeafSize;
  const unsigned capacity =
      std::min<unsigned>(round_up(most, 32), deep ? kDeepCapacity : SmallMatrix::kMaxSide);
  auto ways = device_zeros<unsigned long long>(2 * kTableCopies * size * (most + 1), context);
  roots.arc_words = kKeyWords;
  for_each_matrix_batch(roots, bytes, context, [&](const LocalMatrices& local, double share) {
    TaskList tasks(0, context);
    const auto keys = list_edges(local, size - 2, tasks.queue().state, context);
    const CliqueBody body{local, size,           capacity,   2 + 2 * warp_words(most),
                          most,  whole.digits(), ways.data()};
    const WarpRoom room{SmallMatrix::words_for(capacity), std::size_t{size} * body.level_words,
                        bytes / 2};
    run_warps(tasks, keys.data(), deep || most > capacity ? kSlices : 1, room, body,
              pass.part(share));
  });
  result.add(size, 0, whole.value());
  const auto sums = ways.to_host();
  for (std::size_t i = 0; i < sums.size() / 2; ++i) {
    result.add(i / (most + 1) % size, i % (most + 1), Tally{sums[2 * i + 1]} << 64 | sums[2 * i]);
  }
}

}  // namespace

CliqueWays gpu_count_cliques(const DeviceGraph& graph, unsigned size, const Pass& pass) {
  constexpr double kMatrixBytes = 1 << 30;
  const GpuScope scope(pass.context);
  // Asking for free memory takes longer than a small count.
  const double most = (graph.most_earlier() / 8.0 + 20) * graph.arc_count();
  const double wanted = size == 3 ? 0 : size == 4 ? std::min(most, kMatrixBytes) : kMatrixBytes;
  CliqueWays result;
  for_each_share(pass, 1, graph.arc_count(), [&](std::size_t, RootShare share, const Pass& part) {
    add_cliques({graph, NeighbourSide::earlier, size - 1, share}, size,
                graph.spare_bytes(pass.context, 2 * wanted) / 2, result, part);
  });
  return result;
}

CliqueWays gpu_count_cliques(const RankedGraph& graph, unsigned size, double bytes,
                             const Pass& pass) {
  const Context& context = pass.context;
  const GpuScope scope(context);
  const double stack_bytes = size > 4 ? bytes / 8 : 0;
  const Partition partition(graph, bytes - stack_bytes, [&](Vertex root) {
    const std::size_t members = graph.earlier(root).size();
    const std::size_t words = (size > 3 ? warp_words(members) : 0) + (size > 4 ? kKeyWords : 0);
    return 1.0 * sizeof(std::uint32_t) * members * words;
  });
  CliqueWays result;
  const auto& batches = partition.batches();
  // More shares than keep all peers busy would only bring the lists to the GPU again.
  for_each_share(pass, batches.size(), 0, [&](std::size_t piece, RootShare share, const Pass& own) {
    const RankRange range = batches[piece];
    const DeviceGraph batch(partition, range, true, context);
    const auto parts_before = [&](const GraphVisitor& visit) {
      for (const RankRange part : partition.parts_before(range))
        visit(DeviceGraph(partition, part, false, context));
    };
    add_cliques({batch, NeighbourSide::earlier, size - 1, share, parts_before}, size,
                2 * stack_bytes, result, own);
  });
  return result;
}

}  // namespace camelot::detail
