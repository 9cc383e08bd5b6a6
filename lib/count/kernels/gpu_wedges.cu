// Counting by wedge_sums.hpp on the GPU. A block is the team, and takes roots in turn.
#include <algorithm>
#include <bit>

#include "core/integer.hpp"
#include "count/kernels/warp_sets.cuh"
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
    wedge_kernel(GraphView graph, unsigned length, Vertex first, RootShare share, TaskQueue queue,
                 Vertex* scratch, bool shared_table, std::uint64_t* plus, std::uint64_t* minus) {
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
        const Vertex v = first + task.unit;
        if (share.has(v) && graph.degree(v) > graph.earlier[v]) root = v;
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

// A table of n words misses every cache. So the first roots of C4, which have most of the wedges,
// go in windows that fit in shared memory, and each wedge is found from its far end.
struct Window {
  static constexpr unsigned kThreads = 1024, kEndsOfATask = 8;

  Vertex first, end;
  unsigned bits;        // Of a counter. No two vertices have more in common than a degree.
  const uint2* places;  // Where each vertex's earlier neighbours in the window start and end.
};

__global__ void __launch_bounds__(Window::kThreads, 1)
    window_kernel(GraphView graph, Window window, RootShare share, TaskQueue queue,
                  std::uint64_t* plus) {
  constexpr unsigned kWarps = Window::kThreads / kWarpLanes;
  extern __shared__ uint4 window_table[];
  __shared__ std::size_t taken;
  auto* const counters = reinterpret_cast<std::uint32_t*>(window_table);
  const std::uint32_t mask = ~0U >> (32 - window.bits);
  const std::size_t tasks = queue.state->units;
  Vertex used = window.end - window.first;
  Tally sum = 0;
  for (Task task{};;) {
    if (threadIdx.x == 0) taken = queue.take_alone(task) ? task.unit : tasks;
    __syncthreads();
    const std::size_t own = taken;
    __syncthreads();
    if (own == tasks) break;
    for (std::size_t far = window.first + own; far < graph.vertex_count; far += tasks) {
      const Vertex degree = graph.degree(far), bound = min(Vertex(far), window.end) - window.first;
      if (degree < 2 || !share.has(far)) continue;
      for (Vertex i = threadIdx.x; 128 * i < used * window.bits; i += Window::kThreads)
        window_table[i] = {};
      bool counted = false;
      std::uint64_t squares = 0;
      // Each lane fetches one list's place, and then the warp takes them in turn.
      for (Vertex first = 0; first < degree; first += Window::kThreads) {
        WarpList list{};
        if (const Vertex i = first + threadIdx.x / kWarpLanes + kWarps * lane_index(); i < degree) {
          const Vertex middle = graph.list(far)[i];
          const uint2 places = window.places[middle];
          list = {graph.list(middle) + places.x, places.y - places.x};
        }
        if (first == 0) __syncthreads();
        const auto from_lane = [&](unsigned lanes) {
          const auto address = reinterpret_cast<std::uintptr_t>(list.entries);
          return WarpList{
              // NOLINTNEXTLINE(performance-no-int-to-ptr): lanes pass only numbers.
              reinterpret_cast<const Vertex*>(__shfl_sync(kAllLanes, address, __ffs(lanes) - 1)),
              __shfl_sync(kAllLanes, list.length, __ffs(lanes) - 1)};
        };
        for (unsigned rest = __ballot_sync(kAllLanes, list.length != 0); rest != 0;) {
          const WarpList now = from_lane(rest);
          rest &= rest - 1;
          if (rest != 0) from_lane(rest).prefetch();
          counted = true;
          now.scan([&](Vertex root) {
            if (root - window.first >= bound) return;
            const unsigned bit = (root - window.first) * window.bits;
            squares += atomicAdd(counters + bit / 32, 1U << bit % 32) >> bit % 32 & mask;
          });
        }
      }
      sum += Tally{squares} * 2;
      used = __syncthreads_or(counted) ? bound : 0;
    }
  }
  add_to_tally(plus, sum);
}

// Takes windows while they have enough wedges to repay a visit to every far end, and returns the
// first root that is left. Each takes half of what is left of the pass's progress.
Vertex sum_windows(const DeviceGraph& on_gpu, RootShare share, DeviceTally& plus, Pass& pass) {
  constexpr double kWedgesOfAnEnd = 1000;
  const Context& context = pass.context;
  const GraphView graph = on_gpu.view();
  const Vertex n = graph.vertex_count;
  if (2.0 * on_gpu.most_earlier() * on_gpu.arc_count() < kWedgesOfAnEnd * n) return 0;
  int bytes = 0;
  check_cuda(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, context.gpu),
             "sizing a search");
  bytes -= 1024;  // For the kernel's own variables.
  check_cuda(
      cudaFuncSetAttribute(window_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
      "sizing a search");
  // GPUs that share a count must end their windows at one root, so they take what every GPU has.
  constexpr int kLeastBytes = 98 << 10;
  if (share.count > 1) bytes = kLeastBytes;
  DeviceVector<uint2> places(n, context);
  Window window{0, 0, 0, places.data()};
  for (; window.end < n; window.first = window.end) {
    std::size_t starts[2];
    gpu::download(starts, graph.starts + window.first, sizeof starts, context);
    window.bits = std::bit_ceil<unsigned>(std::bit_width(starts[1] - starts[0]));
    window.end = std::min(n, window.first + 8 * bytes / window.bits);
    auto wedges = device_zeros<std::uint64_t>(1, context);
    launch_for_each("sizing a window", round_up(n, kWarpLanes), context.stream,
                    [=, places = places.data(), wedges = wedges.data()] __device__(std::size_t v) {
                      const auto place = [&](Vertex bound) {
                        return GraphView::place_in(graph.list(v), graph.earlier[v], bound);
                      };
                      if (v < n) places[v] = {place(window.first), place(window.end)};
                      add_warp_total(
                          wedges,
                          v < n ? std::uint64_t{places[v].y - places[v].x} * graph.degree(v) : 0);
                    });
    if (wedges.to_host()[0] < kWedgesOfAnEnd * (n - window.first)) break;
    TaskList tasks(ceil_div(n - window.first, Window::kEndsOfATask), context);
    const unsigned blocks = resident_blocks(reinterpret_cast<const void*>(window_kernel),
                                            Window::kThreads, bytes, context);
    window_kernel<<<blocks, Window::kThreads, bytes, context.stream>>>(
        graph, window, share, tasks.queue(), plus.digits());
    check_launch("counting wedges");
    tasks.watch(tasks.queue(), pass.part(0.5));
    pass.units /= 2;
  }
  return window.first;
}

void add_cycles(const DeviceGraph& graph, unsigned length, RootShare share, DeviceTally& plus,
                DeviceTally& minus, const Pass& pass) {
  constexpr std::size_t kMaxSharedBytes = 47 << 10;
  constexpr double kMostBytes = 16e9;
  const Context& context = pass.context;
  const std::size_t n = graph.vertex_count(), table_bytes = sizeof(Vertex) * n;
  require_memory(context, true, 2.0 * table_bytes, "counting");
  const std::size_t shared = table_bytes <= kMaxSharedBytes ? table_bytes : 0;
  Pass rest = pass;
  const Vertex first = length == 4 && shared == 0 ? sum_windows(graph, share, plus, rest) : 0;
  const unsigned most = resident_blocks(reinterpret_cast<const void*>(wedge_kernel),
                                        BlockTeam::threads, shared, context);
  const double spare = graph.spare_bytes(context, std::min(2.0 * table_bytes * most, kMostBytes));
  const auto blocks =
      static_cast<unsigned>(std::clamp<double>(spare / (2.0 * table_bytes), 1, most));
  DeviceVector<Vertex> scratch(2 * n * blocks, context);
  TaskList tasks(n - first, context);
  wedge_kernel<<<blocks, BlockTeam::threads, shared, context.stream>>>(
      graph.view(), length, first, share, tasks.queue(), scratch.data(), shared != 0, plus.digits(),
      minus.digits());
  check_launch("counting wedges");
  tasks.watch(tasks.queue(), rest);
}

}  // namespace

WedgeSums gpu_sum_cycles(const DeviceGraph& graph, unsigned length, const Pass& pass) {
  const GpuScope scope(pass.context);
  DeviceTally plus(pass.context), minus(pass.context);
  for_each_share(pass, 1, graph.arc_count(), [&](std::size_t, RootShare share, const Pass& part) {
    add_cycles(graph, length, share, plus, minus, part);
  });
  return {plus.value(), minus.value()};
}

}  // namespace camelot::detail
