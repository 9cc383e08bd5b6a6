// Elimination on the GPU. Each call of the worker is a kernel or a few, on the context's stream.
#include <bit>
#include <cub/device/device_scan.cuh>

#include "camelot/core/error.hpp"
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

// The threads of a warp that name one total add to it once.
__device__ void add_together(Index& total, Index term) {
  const unsigned peers = __match_any_sync(__activemask(), reinterpret_cast<Counter>(&total));
  term = __reduce_add_sync(peers, term);
  if (lane_index() + 1 == __ffs(peers)) atomicAdd(&total, term);
}

__device__ std::size_t thread_index() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// Cells by their pin and their parent, in open addressing. Each pin has its own stretch of slots,
// which stays in the cache while its lists are read.
struct CellTable {
  struct alignas(8) Slot {
    Index head, cell;
  };

  Slot* slots;
  const Index* starts;
  Cells cells;
  Index* counts;  // Of links, and of cells.

  // Calls stop(slot) from the head's home on, and returns the slot at which that is true.
  template <class Stop>
  __device__ Index probe(Index pin, Index head, const Stop& stop) const {
    const Index first = starts[pin], end = starts[pin + 1];
    Index slot = first + __umulhi(head * 0x9e3779b1, end - first);
    while (!stop(slots[slot])) slot = slot + 1 == end ? first : slot + 1;
    return slot;
  }
  // Gives the slot, and whether this thread filled it.
  __device__ Index enter(Index pin, Index head, bool& fresh) const {
    return probe(pin, head, [&](Slot& slot) {
      Index old = __ldcg(&slot.head);
      if (old == kNowhere) old = atomicCAS(&slot.head, kNowhere, head);
      fresh = old == kNowhere;
      return fresh || old == head;
    });
  }
};

// What one thread finds. It is written once the block has made room for all.
struct Finder {
  const CellTable& table;
  Index pin;
  bool fresh = false, kept = false;
  Index parent = 0, head = 0, place = 0;

  // The slot stands for the cell until the kernel has ended.
  __device__ Index claim(Index wanted_head, bool wanted) {
    return wanted ? table.enter(pin, parent = wanted_head, fresh) : kNowhere;
  }
  __device__ Index find(Index wanted_head, bool& found) const {
    CellTable::Slot there{};
    table.probe(pin, wanted_head, [&](const CellTable::Slot& slot) {
      there = slot;
      return there.head == wanted_head || there.head == kNowhere;
    });
    found = there.head == wanted_head;
    return there.cell;
  }
  __device__ void keep(bool wanted, Index cell, Index at) {
    kept = wanted, head = cell, place = at;
  }
};

// How many numbers a block wants, and the first of them.
struct Taken {
  Index count, first;
};

// A number for each thread that wants one, with one addition to the counter for the whole block.
__device__ Index take_number(Index* counter, bool wanted, Taken& shared) {
  const Index own = wanted ? atomicAdd(&shared.count, 1) : 0;
  __syncthreads();
  if (threadIdx.x == 0 && shared.count != 0) shared.first = atomicAdd(counter, shared.count);
  __syncthreads();
  return shared.first + own;
}

// A thread for each link that is looked at. `offsets` has each source's first.
template <Sieve::Kind kKind>
__global__ void __launch_bounds__(kBlockThreads)
    sieve_kernel(__grid_constant__ const Sieve sieve, const Index* offsets,
                 const Index* block_sources, Index looks, __grid_constant__ const CellTable table) {
  __shared__ Taken taken[2];
  if (threadIdx.x < 2) taken[threadIdx.x] = {};
  __syncthreads();
  const Index look = blockIdx.x * kBlockThreads + threadIdx.x, first = block_sources[blockIdx.x];
  const Index source = first + GraphView::place_in(offsets + first + 1,
                                                   block_sources[blockIdx.x + 1] - first, look + 1);
  Finder finder{table, through(sieve.sources.pins, source)};
  if (look < looks) {
    const Index past = source + 1 == sieve.sources.count ? looks : offsets[source + 1];
    const Index floor = sieve.tests_floors() ? sieve.floors[finder.pin] + sieve.gap : 0;
    sieve.sift<kKind>(sieve.end(source) - (past - look), sieve.tests_floors(), floor, finder);
  }
  if constexpr (kKind == Sieve::Kind::reach) {
    const Index cell = take_number(table.counts + 1, finder.fresh, taken[1]);
    if (finder.fresh) {
      table.slots[finder.head].cell = cell;
      table.cells.pins[cell] = finder.pin;
      table.cells.parents[cell] = finder.parent;
    }
  }
  // If all links are kept they keep their order, which keeps later reads close together.
  const bool all = kKind != Sieve::Kind::meet && !sieve.tests_floors();
  const Index at = all ? look : take_number(table.counts, finder.kept, taken[0]);
  if (!finder.kept) return;
  sieve.tails[at] = source;
  sieve.heads[at] = finder.head;
  if (sieve.links != nullptr) sieve.links[at] = sieve.link(finder.place);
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

  Index sift(Sieve::Kind kind, const Sieve& sieve, std::size_t looks, Cells& cells, Index heads) {
    using Kind = Sieve::Kind;
    if (looks == 0 || (kind == Kind::meet && cells.count == 0)) return 0;
    const auto firsts = pool.take<Index>(sieve.sources.count),
               stretches = pool.take<Index>(sieve.pin_count + 1);
    Index *const offsets = firsts.get(), *const starts = stretches.get();
    if (kind != Kind::near) zero(starts, (sieve.pin_count + 1) * sizeof(Index));
    each(sieve.sources.count, [=] __device__(Index i) {
      offsets[i] = sieve.end(i) - sieve.begin(i);
      if (kind == Kind::reach) add_together(starts[sieve.sources.pins[i]], offsets[i]);
    });
    exclusive_sums(offsets, sieve.sources.count);
    const auto bounds = pool.take<Index>(blocks(looks) + 1);
    Index* const block_sources = bounds.get();
    each(blocks(looks) + 1, [=] __device__(Index block) {
      const std::size_t look = std::min(looks - 1, std::size_t{block} * kBlockThreads);
      block_sources[block] = GraphView::place_in(offsets, sieve.sources.count, look + 1) - 1;
    });
    const auto launch = [&](auto kernel, CellTable table) {
      kernel<<<blocks(looks), kBlockThreads, 0, context.stream>>>(sieve, offsets, block_sources,
                                                                  looks, table);
      check_launch("eliminating");
    };
    if (kind == Kind::near) return launch(sieve_kernel<Kind::near>, {}), looks;

    const Cells given = cells;
    const Index known = kind == Kind::meet ? cells.count : 0;
    each(known, [=] __device__(Index cell) { add_together(starts[given.pins[cell]], 1); });
    each(sieve.pin_count,
         [=] __device__(Index pin) { starts[pin] = 2 * min(starts[pin], heads) + 1; });
    exclusive_sums(starts, sieve.pin_count + 1);
    const std::size_t size = std::size_t{2} * cells.count + sieve.pin_count;
    if (size >= kNowhere) throw ResourceError("GPU: one vertex reaches too many others");
    const auto slots = pool.take<CellTable::Slot>(size);
    set_bytes(slots.get(), 0xff, size * sizeof(CellTable::Slot));
    const CellTable table{slots.get(), starts, cells, nullptr};
    each(known, [=] __device__(Index cell) {
      bool fresh = false;
      table.slots[table.enter(given.pins[cell], given.parents[cell], fresh)].cell = cell;
    });
    const auto [sifted, made] = tallied<Index, 2>([&](Index* counts) {
      launch(kind == Kind::meet ? sieve_kernel<Kind::meet> : sieve_kernel<Kind::reach>,
             {slots.get(), starts, cells, counts});
    });
    if (kind == Kind::meet) return sifted;
    const Index kept = sieve.tests_floors() ? sifted : looks;
    cells.count = made;
    each(kept,
         [=] __device__(Index link) { sieve.heads[link] = table.slots[sieve.heads[link]].cell; });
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
  TermEvaluator<GpuWorker>(job, pass, true, bytes, 1)
      .run(graph.view(), graph.arc_count(), graph.tails());
}

}  // namespace camelot::detail
