// Counting by wedges/wedge_sums.hpp on the GPU. A block is the team, and takes roots in turn.
#include <algorithm>

#include "count/gpu/gpu_count.hpp"
#include "count/kernels/tasks.cuh"

namespace camelot::detail {
namespace {

struct BlockTeam {
  static constexpr Vertex threads = 512, lanes = 16, groups = threads / lanes;

  __device__ static void sync() { __syncthreads(); }
  [[nodiscard]] __device__ static Vertex group_sum(Vertex term) {
    return __reduce_add_sync(0xffffU << (threadIdx.x & lanes), term);
  }
  __device__ static Vertex increment(Vertex& word) { return atomicAdd(&word, 1); }
  __device__ void reach(Vertex v, bool fresh) const {
    if (fresh) reached[atomicAdd(count, 1)] = v;
  }
  [[nodiscard]] __device__ Vertex reached_count() const { return *count; }
  __device__ void forget() const {
    sync();
    if (thread == 0) *count = 0;
  }
  __device__ bool tick(std::size_t) const { return queue.tick_alone(); }

  Vertex thread, group, lane;
  Vertex *table, *reached, *count;
  TaskQueue& queue;
  WedgeSums sums{};
};

// Each block has 2n words of `scratch`, of which the table is in shared memory if it fits.
template <bool kWedges>
__global__ void __launch_bounds__(BlockTeam::threads, 3)
    wedge_kernel(WedgeJob job, TaskQueue queue, Vertex* scratch, bool shared_table,
                 std::uint64_t* plus, std::uint64_t* minus) {
  extern __shared__ Vertex wedge_table[];
  __shared__ Vertex reached_count, root;
  const Vertex n = job.graph.vertex_count;
  Vertex* own = scratch + std::size_t{2} * n * blockIdx.x;
  BlockTeam team{threadIdx.x,
                 threadIdx.x / BlockTeam::lanes,
                 threadIdx.x % BlockTeam::lanes,
                 shared_table ? wedge_table : own + n,
                 own,
                 &reached_count,
                 queue};
  for (Vertex v = threadIdx.x; v < n; v += BlockTeam::threads) team.table[v] = 0;
  if (threadIdx.x == 0) reached_count = 0;
  while (true) {
    if (threadIdx.x == 0) {
      // A root with no later neighbour has no edge of its own.
      root = n;
      for (Task task{}; root == n && queue.take_alone(task);) {
        if (job.graph.degree(task.unit) > job.graph.earlier[task.unit]) root = task.unit;
      }
    }
    __syncthreads();
    const Vertex taken = root;
    if (taken == n) break;
    if constexpr (kWedges) {
      sum_over_wedges(job, taken, team);
    } else {
      sum_over_edges(job, taken, team);
    }
  }
  add_to_tally(plus, team.sums.plus);
  add_to_tally(minus, team.sums.minus);
}

}  // namespace

Natural gpu_count_by_wedges(const DeviceGraph& graph, WedgeShape shape, const Pass& pass) {
  constexpr std::size_t kMaxSharedBytes = 47 << 10;
  const Context& context = pass.context;
  const GpuScope scope(context);
  const std::size_t n = graph.vertex_count(), table_bytes = sizeof(Vertex) * n;
  const std::size_t arcs = shape == WedgeShape::house ? graph.arc_count() : 0;
  require_memory(context, true, 2.0 * table_bytes + 1.0 * sizeof(Vertex) * arcs, "counting");
  auto triangles = device_zeros<Vertex>(arcs, context);
  const WedgeJob job{shape, graph.view(), triangles.data()};
  DeviceTally plus(context), minus(context);
  const auto run = [&](auto kernel) {
    const std::size_t shared = table_bytes <= kMaxSharedBytes ? table_bytes : 0;
    const unsigned most =
        resident_blocks(reinterpret_cast<const void*>(kernel), BlockTeam::threads, shared, context);
    const double spare =
        graph.spare_bytes(context, 2.0 * table_bytes * most + 4.0 * arcs) - 4.0 * arcs;
    const auto blocks =
        static_cast<unsigned>(std::clamp<double>(spare / (2.0 * table_bytes), 1, most));
    DeviceVector<Vertex> scratch(2 * n * blocks, context);
    TaskList tasks(n, context);
    kernel<<<blocks, BlockTeam::threads, shared, context.stream>>>(
        job, tasks.queue(), scratch.data(), shared != 0, plus.digits(), minus.digits());
    check_launch("counting wedges");
    tasks.watch(tasks.queue(), pass.part(job.has_edge_pass() && job.has_wedge_pass() ? 0.5 : 1));
  };
  if (job.has_edge_pass()) run(wedge_kernel<false>);
  if (job.has_wedge_pass()) run(wedge_kernel<true>);
  return as_natural(WedgeSums{plus.value(), minus.value()}.copies());
}

}  // namespace camelot::detail
