// Counting by wedge_sums.hpp on the GPU. A block is the team, and takes roots in turn.
#include <algorithm>

#include "count/kernels/tasks.cuh"
#include "count/kernels/wedges.hpp"

namespace camelot::detail {
namespace {

struct BlockTeam {
  static constexpr Vertex threads = 512, lanes = 16, groups = threads / lanes;

  __device__ static void sync() { __syncthreads(); }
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
__global__ void __launch_bounds__(BlockTeam::threads, 3)
    wedge_kernel(GraphView graph, unsigned length, TaskQueue queue, Vertex* scratch,
                 bool shared_table, std::uint64_t* plus, std::uint64_t* minus) {
  extern __shared__ Vertex wedge_table[];
  __shared__ Vertex reached_count, root;
  const Vertex n = graph.vertex_count;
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
        if (graph.degree(task.unit) > graph.earlier[task.unit]) root = task.unit;
      }
    }
    __syncthreads();
    const Vertex taken = root;
    if (taken == n) break;
    sum_cycles(graph, length, taken, team);
  }
  add_to_tally(plus, team.sums.plus);
  add_to_tally(minus, team.sums.minus);
}

}  // namespace

WedgeSums gpu_sum_cycles(const DeviceGraph& graph, unsigned length, const Pass& pass) {
  constexpr std::size_t kMaxSharedBytes = 47 << 10;
  const Context& context = pass.context;
  const GpuScope scope(context);
  const std::size_t n = graph.vertex_count(), table_bytes = sizeof(Vertex) * n;
  require_memory(context, true, 2.0 * table_bytes, "counting");
  DeviceTally plus(context), minus(context);
  const std::size_t shared = table_bytes <= kMaxSharedBytes ? table_bytes : 0;
  const unsigned most = resident_blocks(reinterpret_cast<const void*>(wedge_kernel),
                                        BlockTeam::threads, shared, context);
  const double spare = graph.spare_bytes(context, 2.0 * table_bytes * most);
  const auto blocks =
      static_cast<unsigned>(std::clamp<double>(spare / (2.0 * table_bytes), 1, most));
  DeviceVector<Vertex> scratch(2 * n * blocks, context);
  TaskList tasks(n, context);
  wedge_kernel<<<blocks, BlockTeam::threads, shared, context.stream>>>(
      graph.view(), length, tasks.queue(), scratch.data(), shared != 0, plus.digits(),
      minus.digits());
  check_launch("counting wedges");
  tasks.watch(tasks.queue(), pass);
  return {plus.value(), minus.value()};
}

}  // namespace camelot::detail
