// Elimination on the GPU. Each call of the worker is a kernel or a few, on the context's stream.
#include <bit>
#include <cub/device/device_scan.cuh>

#include "core/cuda.cuh"
#include "core/profile.hpp"
#include "count/eliminate/eliminator.hpp"
#include "count/kernels/tasks.cuh"

namespace camelot::detail {
namespace {

using Counter = unsigned long long;
using Thread = Lane<Word, kWarpLanes>;

__device__ void add_word(Word* total, Word term) {
  if (term != 0) atomicAdd(reinterpret_cast<Counter*>(total), term);
}

__device__ Word warp_total(Word term) {
  for (int distance = 16; distance != 0; distance /= 2)
    term += __shfl_xor_sync(kAllLanes, term, distance);
  return term;
}

__device__ std::size_t thread_index() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// Cells by their pin and their parent, in open addressing.
struct CellTable {
  static constexpr Counter kEmpty = ~Counter{0};

  Counter* keys;
  Index* values;
  Index size;
  Cells cells;
  Index* counts;  // Of links, and of cells.

  [[nodiscard]] __device__ static Counter key_of(Index pin, Index head) {
    return Counter{pin} << 32 | head;
  }
  [[nodiscard]] __device__ Index home(Counter key) const {
    return __umulhi((key * 0x9e3779b97f4a7c15) >> 32, size);
  }
  [[nodiscard]] __device__ Index next(Index slot) const { return slot + 1 == size ? 0 : slot + 1; }

  // Gives the slot, and whether this thread filled it.
  __device__ Index enter(Counter key, bool& fresh) const {
    for (Index slot = home(key);; slot = next(slot)) {
      Counter old = __ldcg(keys + slot);
      if (old == kEmpty) old = atomicCAS(keys + slot, kEmpty, key);
      if ((fresh = old == kEmpty) || old == key) return slot;
    }
  }
};

// One thread's look.
template <Sieve::Kind kKind>
struct Finder {
  const Sieve& sieve;
  const CellTable& table;
  Index source, pin, look;

  // The slot stands for the cell until the kernel has ended.
  __device__ Index claim(Index head, bool wanted) const {
    bool fresh = false;
    const unsigned lanes = __activemask();
    const Index slot = wanted ? table.enter(table.key_of(pin, head), fresh) : kNowhere;
    __syncwarp(lanes);  // So that the warp adds to the counter once.
    if (fresh) {
      const Index cell = table.values[slot] = atomicAdd(table.counts + 1, 1);
      table.cells.pins[cell] = pin;
      table.cells.parents[cell] = head;
    }
    return slot;
  }
  __device__ Index find(Index head, bool& found) const {
    const Counter key = table.key_of(pin, head);
    const unsigned lanes = __activemask();
    Index slot = table.home(key);
    Counter there = table.keys[slot];
    while (there != key && there != table.kEmpty) there = table.keys[slot = table.next(slot)];
    __syncwarp(lanes);
    found = there == key;
    return found ? table.values[slot] : kNowhere;
  }
  // Near cells keep the order of their lists, which keeps later reads close together.
  __device__ void keep(bool kept, Index head, Index place) const {
    if (!kept) return;
    const Index at = kKind == Sieve::Kind::near ? look : atomicAdd(table.counts, 1);
    sieve.tails[at] = source;
    sieve.heads[at] = head;
    if (sieve.links != nullptr) sieve.links[at] = sieve.link(place);
  }
};

// A thread for each link that is looked at. `offsets` has each source's first.
template <Sieve::Kind kKind>
__global__ void __launch_bounds__(kBlockThreads)
    sieve_kernel(__grid_constant__ const Sieve sieve, const Index* offsets, Index looks,
                 CellTable table) {
  __shared__ Index bounds[2];
  const Index first = blockIdx.x * kBlockThreads, look = first + threadIdx.x;
  if (threadIdx.x < 2) {
    const Index at = min(looks - 1, first + threadIdx.x * (kBlockThreads - 1));
    bounds[threadIdx.x] = GraphView::place_in(offsets, sieve.sources.count, at + 1) - 1;
  }
  __syncthreads();
  if (look >= looks) return;
  const Index source =
      bounds[0] + GraphView::place_in(offsets + bounds[0] + 1, bounds[1] - bounds[0], look + 1);
  const Index pin = through(sieve.sources.pins, source),
              floor = sieve.tests_floors() ? sieve.floors[pin] + sieve.gap : 0;
  const Index past = source + 1 == sieve.sources.count ? looks : offsets[source + 1];
  Finder<kKind> finder{sieve, table, source, pin, look};
  sieve.sift<kKind>(sieve.end(source) - (past - look), sieve.tests_floors(), floor, finder);
}

template <std::size_t kCount>
__global__ void measure_kernel(__grid_constant__ const std::array<Sieve, kCount> sieves,
                               Word* totals) {
  const Sieve& sieve = sieves[blockIdx.y];
  Word looks = 0;
  for (auto i = thread_index(); i < sieve.sources.count; i += gridDim.x * blockDim.x)
    looks += sieve.end(i) - sieve.begin(i);
  looks = warp_total(looks);
  if (lane_index() == 0) add_word(totals + blockIdx.y, looks);
}

// Neighbouring threads with one target add up before one of them adds to it.
__global__ void __launch_bounds__(kBlockThreads)
    step_kernel(__grid_constant__ const Product product) {
  const auto i = thread_index();
  Word value = 0;
  if (i < product.count) product.term(value, i, Lane<Word, 1>{});
  if (product.sets) {
    if (i < product.count) product.out.values[i] = value;
    return;
  }
  const Index target = i < product.count ? through(product.out.map, i) : kNowhere;
  const bool starts = __shfl_up_sync(kAllLanes, target, 1) != target || lane_index() == 0;
  const unsigned later = __ballot_sync(kAllLanes, starts) >> lane_index() >> 1;
  const unsigned length = later == 0 ? kWarpLanes - lane_index() : __ffs(later);
  for (unsigned distance = 1; distance < kWarpLanes; distance *= 2) {
    const Word other = __shfl_down_sync(kAllLanes, value, distance);
    if (distance < length) value += other;
  }
  if (starts && target != kNowhere) add_word(product.out.values + target, value);
}

// The elements that one warp takes.
constexpr Index kStretch = 8;

__device__ void run_warp(const Product& product, Index stretch, Thread lane) {
  const Index end = min(product.count, (stretch + 1) * kStretch);
  product.sum_runs(stretch * kStretch, end, lane, [&](Index target, Word sum) {
    if (product.sets) {
      *lane.at(product.out, target) = sum;
    } else if (product.out.wide) {
      add_word(lane.at(product.out, target), sum);
    } else if (sum = warp_total(sum); lane.first == 0) {
      add_word(product.out.values + target, sum);
    }
  });
}
__device__ void run_warp(const Spread& spread, Index cell, Thread lane) {
  spread.row(cell, lane, [](Word mask) { return __any_sync(kAllLanes, mask != 0); });
}
__device__ void run_warp(const Floors& floors, Index cell, Thread lane) { floors.row(cell, lane); }

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    lane_kernel(__grid_constant__ const Kernel kernel, Index warps) {
  const auto warp = thread_index() / kWarpLanes;
  if (warp < warps) run_warp(kernel, warp, {blockIdx.y, lane_index()});
}

}  // namespace

// Its members are public, and it has a name, for the lambdas.
struct GpuWorker {
  static constexpr unsigned kLanes = kWarpLanes;
  static constexpr auto kCosts = kProfile.gpu_elimination;
  static constexpr double kFirstPins = 1e9, kGrowth = 16, kGoodLooks = 1e8, kGoodWideBytes = 2e9;
  static constexpr double kCachedBytes = 1e9, kSharedFrom = 0;

  explicit GpuWorker(Ledger& ledger) : pool(ledger), context(ledger.context) {}

  static unsigned blocks(std::size_t threads) { return ceil_div(threads, kBlockThreads); }

  template <class Body>
  void each(Index count, const Body& body) {
    launch_for_each("eliminating", count, context.stream, body);
  }
  void set_bytes(void* data, int byte, std::size_t bytes) {
    if (bytes != 0) check_cuda(cudaMemsetAsync(data, byte, bytes, context.stream), "eliminating");
  }
  void zero(void* data, std::size_t bytes) { set_bytes(data, 0, bytes); }
  void upload(void* to, const void* from, std::size_t bytes) {
    gpu::upload(to, from, bytes, context);
  }
  void download(void* to, const void* from, std::size_t bytes) {
    gpu::download(to, from, bytes, context);
  }
  void fill(Word* values, std::size_t count, const std::function<void(std::span<Word>)>& write) {
    staged.resize(std::max(count, staged.size()));
    write({staged.data(), count});
    upload(values, staged.data(), count * sizeof(Word));
  }
  void read(Word* values, std::size_t count,
            const std::function<void(std::span<const Word>)>& take) {
    staged.resize(std::max(count, staged.size()));
    download(staged.data(), values, count * sizeof(Word));
    take({staged.data(), count});
  }
  void exclusive_sums(Index* values, std::size_t count) {
    std::size_t bytes = 0;
    check_cuda(cub::DeviceScan::ExclusiveSum(nullptr, bytes, values, values, count), "summing");
    const auto scratch = pool.take<char>(bytes);
    check_cuda(
        cub::DeviceScan::ExclusiveSum(scratch.get(), bytes, values, values, count, context.stream),
        "summing");
  }

  // Gives launch() that many zeros on the GPU, and returns what it leaves there.
  template <class T, std::size_t kCount>
  std::array<T, kCount> tallied(const std::function<void(T*)>& launch) {
    std::array<T, kCount> totals{};
    const auto on_gpu = pool.take<T>(kCount);
    zero(on_gpu.get(), sizeof totals);
    launch(on_gpu.get());
    check_launch("eliminating");
    download(totals.data(), on_gpu.get(), sizeof totals);
    return totals;
  }

  Index most(const Index* values, Index count) {
    return tallied<Index, 1>([&](Index* top) {
      each(count, [=] __device__(Index i) {
        if (values[i] > *top) atomicMax(top, values[i]);
      });
    })[0];
  }

  template <std::size_t kCount>
  std::array<Word, kCount> measure(const std::array<Sieve, kCount>& sieves) {
    Index most = 0;
    for (const Sieve& sieve : sieves) most = std::max(most, sieve.sources.count);
    if (most == 0) return {};
    return tallied<Word, kCount>([&](Word* totals) {
      const dim3 grid(std::min(blocks(most), 2048U), kCount);
      measure_kernel<<<grid, kBlockThreads, 0, context.stream>>>(sieves, totals);
    });
  }

  Index sift(Sieve::Kind kind, const Sieve& sieve, std::size_t looks, Cells& cells, Index) {
    using Kind = Sieve::Kind;
    if (looks == 0 || (kind == Kind::meet && cells.count == 0)) return 0;
    const auto starts = pool.take<Index>(sieve.sources.count);
    Index* const offsets = starts.get();
    each(sieve.sources.count,
         [=] __device__(Index i) { offsets[i] = sieve.end(i) - sieve.begin(i); });
    exclusive_sums(offsets, sieve.sources.count);
    const auto launch = [&](auto kernel, CellTable table) {
      kernel<<<blocks(looks), kBlockThreads, 0, context.stream>>>(sieve, offsets, looks, table);
      check_launch("eliminating");
    };
    if (kind == Kind::near) return launch(sieve_kernel<Kind::near>, {}), looks;

    const auto size =
        static_cast<Index>(std::min(4e9, (kind == Kind::meet ? 3.0 : 1.5) * cells.count + 1));
    const auto keys = pool.take<Counter>(size);
    const auto values = pool.take<Index>(size);
    set_bytes(keys.get(), 0xff, size * sizeof(Counter));
    const CellTable table{keys.get(), values.get(), size, cells, nullptr};
    each(kind == Kind::meet ? cells.count : 0, [=] __device__(Index cell) {
      bool fresh = false;
      table.values[table.enter(table.key_of(table.cells.pins[cell], table.cells.parents[cell]),
                               fresh)] = cell;
    });
    const auto [kept, made] = tallied<Index, 2>([&](Index* counts) {
      launch(kind == Kind::meet ? sieve_kernel<Kind::meet> : sieve_kernel<Kind::reach>,
             {keys.get(), values.get(), size, cells, counts});
    });
    if (kind == Kind::meet) return kept;
    cells.count = made;
    each(kept, [=] __device__(Index link) { sieve.heads[link] = table.values[sieve.heads[link]]; });
    return kept;
  }

  void run(const Product& product, unsigned = 1) {
    if (product.count == 0) return;
    step_kernel<<<blocks(product.count), kBlockThreads, 0, context.stream>>>(product);
    check_launch("eliminating");
  }

  template <class Kernel>
  void run_wide(const Kernel& kernel, Index groups) {
    Index warps = kernel.out.size;
    if constexpr (std::is_same_v<Kernel, Product>) warps = ceil_div(kernel.count, kStretch);
    if (warps == 0) return;
    const dim3 grid(blocks(std::size_t{warps} * kWarpLanes), groups);
    lane_kernel<<<grid, kBlockThreads, 0, context.stream>>>(kernel, warps);
    check_launch("eliminating");
  }

  Pool pool;
  const Context& context;
  std::vector<Word> staged;
};

void eliminate(const DeviceGraph& graph, const Elimination& job, const Pass& pass) {
  const GpuScope scope(pass.context);
  const double bytes = graph.spare_bytes(pass.context, INFINITY);
  Eliminator<GpuWorker>(job, pass, true, bytes, 1)
      .run(graph.view(), graph.arc_count(), graph.tails());
}

}  // namespace camelot::detail
