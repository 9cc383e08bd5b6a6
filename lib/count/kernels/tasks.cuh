// Sharing a search among warps that stay on the GPU until a queue of tasks is empty.
#pragma once

#include <cstdint>

#include "camelot/core/host_device.hpp"
#include "core/cuda.cuh"
#include "core/totals.cuh"
#include "count/kernels/roots.hpp"

namespace camelot::detail {

inline constexpr unsigned kWarpLanes = 32;
inline constexpr unsigned kAllLanes = ~0U;

__device__ __forceinline__ unsigned lane_index() { return threadIdx.x % kWarpLanes; }

// One of `slices` interleaved shares of a unit's search.
struct Task {
  std::size_t unit;
  unsigned slice, slices;

  // If `slices` divides 32: the bits of each word of a set whose vertices fall to this slice.
  [[nodiscard]] __device__ std::uint32_t mask() const {
    std::uint32_t bits = 1U << slice;
    for (unsigned period = slices; period < 32; period *= 2) bits |= bits << period;
    return bits;
  }
};

// The host and the kernel share these while it runs.
struct QueueState {
  unsigned long long taken;
  unsigned long long units;  // A kernel that lists the units may count them here.
  unsigned long long stop;
};

// Units come heaviest first, and the first `heavy` of them are sliced, so that no hub stalls a warp
// while the rest idle.
struct TaskQueue {
  static constexpr int kUnitBits = 44;

  QueueState* state = nullptr;
  const std::uint64_t* keys = nullptr;  // If set, the low kUnitBits of each name a unit.
  std::size_t heavy = 0;
  unsigned slices = 1;
  unsigned checked = 0;  // The clock when this thread last read `stop`.

  [[nodiscard]] CAMELOT_HOST_DEVICE std::size_t task_count(std::size_t units) const {
    return units + (units < heavy ? units : heavy) * (slices - 1);
  }
  [[nodiscard]] __device__ bool stopped() const {
    return *static_cast<volatile unsigned long long*>(&state->stop) != 0;
  }
  // For one thread. False if there is none left.
  __device__ bool take_alone(Task& task) const {
    const std::size_t index = atomicAdd(&state->taken, 1);
    const std::size_t units = state->units, sliced = units < heavy ? units : heavy;
    if (index >= task_count(units) || stopped()) return false;
    task = index < sliced * slices
               ? Task{index / slices, static_cast<unsigned>(index % slices), slices}
               : Task{index - sliced * (slices - 1), 0, 1};
    if (keys != nullptr) task.unit = keys[task.unit] % (std::uint64_t{1} << kUnitBits);
    return true;
  }
  // For all lanes of a warp.
  __device__ bool take(Task& task) const {
    task = {0, 0, 0};
    if (lane_index() == 0) take_alone(task);
    task = {__shfl_sync(kAllLanes, task.unit, 0), __shfl_sync(kAllLanes, task.slice, 0),
            __shfl_sync(kAllLanes, task.slices, 0)};
    return task.slices != 0;
  }
  // A thread calls this at each step, and abandons its task if the result is true. It goes by the
  // clock, since one step can take a million times as long as another.
  __device__ bool tick_alone() {
    constexpr unsigned kCyclesBetweenChecks = 1 << 20;
    const auto now = static_cast<unsigned>(clock());
    if (now - checked < kCyclesBetweenChecks) return false;
    if (stopped()) return true;
    checked = now;
    return false;
  }
  // For all lanes of a warp.
  __device__ bool tick() { return __any_sync(kAllLanes, tick_alone()); }
};

// Owns a queue's state.
class TaskList {
 public:
  TaskList(std::size_t units, const Context& context);
  [[nodiscard]] TaskQueue queue() { return {state_.data()}; }
  // Waits for the kernel that empties `queue`, and reports its progress. If the work is cancelled,
  // it stops the kernel and throws.
  void watch(const TaskQueue& queue, const Pass& pass);

 private:
  DeviceVector<QueueState> state_;
};

// Sums of 128 bits, each as four digits of 32 bits that are carried on the host.
class DeviceTally {
 public:
  static constexpr std::size_t kDigits = 4;

  explicit DeviceTally(const Context& context, std::size_t count = 1)
      : digits_(device_zeros<std::uint64_t>(kDigits * count, context)) {}
  [[nodiscard]] std::uint64_t* digits() { return digits_.data(); }
  [[nodiscard]] std::vector<Tally> values() const;
  [[nodiscard]] Tally value() const { return values().front(); }

 private:
  DeviceVector<std::uint64_t> digits_;
};

// All lanes call it, at most 2^32 times in all.
__device__ inline void add_to_tally(std::uint64_t* digits, Tally term) {
  for (int i = 0; i < 4; ++i)
    add_warp_total(digits + i, static_cast<std::uint32_t>(term >> 32 * i));
}

// The blocks of a kernel that the GPU can run at once.
[[nodiscard]] unsigned resident_blocks(const void* kernel, unsigned threads,
                                       std::size_t shared_bytes, const Context& context);

// A warp's own memory, in words of 32 bits that start on 16 bytes.
struct WarpRoom {
  static constexpr unsigned kWarpsInBlock = 4;
  static constexpr std::size_t kMaxSharedWords = 3072;

  std::size_t shared_words = 0;  // At most kMaxSharedWords.
  std::size_t stack_words = 0;   // In shared memory too if they fit, and otherwise in global.
  double spare_bytes = 0;        // For the stacks of all warps.
};

template <class Body>
__global__ void __launch_bounds__(WarpRoom::kWarpsInBlock* kWarpLanes, Body::kLeastBlocks)
    warp_task_kernel(TaskQueue queue, WarpRoom room, std::uint32_t* stacks,
                     __grid_constant__ const Body body) {
  extern __shared__ uint4 warp_memory[];
  const unsigned warp = threadIdx.x / kWarpLanes;
  const unsigned words = room.shared_words + (stacks == nullptr ? room.stack_words : 0);
  std::uint32_t* shared = reinterpret_cast<std::uint32_t*>(warp_memory) + warp * words;
  const std::size_t index = blockIdx.x * WarpRoom::kWarpsInBlock + warp;
  body(queue, shared,
       stacks == nullptr ? shared + room.shared_words : stacks + index * room.stack_words);
}

struct WarpLaunch {
  WarpLaunch(const void* kernel, WarpRoom wanted, const Context& context);

  WarpRoom room;
  unsigned blocks;
  std::size_t shared_bytes;
  DeviceVector<std::uint32_t> stacks;
};

// Runs body(queue, shared, stack), a __device__ callable, once in each warp, and waits. The body
// takes tasks until there are none. Body::kLeastBlocks bounds its registers. With `slices` above 1,
// the heaviest few units for each warp are sliced, and at least the first `heavy`.
template <class Body>
void run_warps(TaskList& tasks, const std::uint64_t* keys, unsigned slices, WarpRoom room,
               const Body& body, const Pass& pass, std::size_t heavy = 0) {
  constexpr std::size_t kSlicedForEachWarp = 2;
  WarpLaunch launch(reinterpret_cast<const void*>(warp_task_kernel<Body>), room, pass.context);
  TaskQueue queue = tasks.queue();
  queue.keys = keys;
  queue.slices = slices;
  queue.heavy = std::max(heavy, kSlicedForEachWarp * WarpRoom::kWarpsInBlock * launch.blocks);
  warp_task_kernel<<<launch.blocks, WarpRoom::kWarpsInBlock * kWarpLanes, launch.shared_bytes,
                     pass.context.stream>>>(queue, launch.room, launch.stacks.data(), body);
  check_launch("searching");
  tasks.watch(queue, pass);
}

}  // namespace camelot::detail
