#include <chrono>
#include <thread>

#include "core/integer.hpp"
#include "core/profile.hpp"
#include "count/kernels/tasks.cuh"

namespace camelot::detail {
namespace {

// A stream whose copies pass a running kernel.
class SideStream {
 public:
  SideStream() {
    check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "making a stream");
  }
  SideStream(const SideStream&) = delete;
  SideStream& operator=(const SideStream&) = delete;
  ~SideStream() { cudaStreamDestroy(stream_); }

  void copy(void* to, const void* from, std::size_t bytes) const {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "watching a search");
    check_cuda(cudaStreamSynchronize(stream_), "watching a search");
  }

 private:
  cudaStream_t stream_ = nullptr;
};

// Whether the stream ends within one round. Short work is waited for without sleeping.
bool ends_soon(Stream stream, bool may_sleep) {
  const auto until =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(kProfile.gpu.round);
  while (std::chrono::steady_clock::now() < until) {
    if (const auto status = cudaStreamQuery(stream); status != cudaErrorNotReady) {
      check_cuda(status, "searching");
      return true;
    }
    if (may_sleep) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return false;
}

}  // namespace

TaskList::TaskList(std::size_t units, const Context& context)
    : state_(std::vector<QueueState>{{0, units, 0}}, context) {}

void TaskList::watch(const TaskQueue& queue, const Pass& pass) {
  const Context& context = pass.context;
  std::uint64_t reported = 0;
  if (!ends_soon(context.stream, false)) {
    const SideStream side;
    try {
      while (!ends_soon(context.stream, true)) {
        QueueState now{};
        side.copy(&now, state_.data(), sizeof now);
        const double share = std::min(0.99, now.taken / (queue.task_count(now.units) + 1.0));
        const auto done = std::max(reported, static_cast<std::uint64_t>(share * pass.units));
        pass.meter.advance(done - std::exchange(reported, done));
      }
    } catch (...) {
      const unsigned long long stop = 1;
      side.copy(&state_.data()->stop, &stop, sizeof stop);
      gpu::synchronize(context);
      throw;
    }
  }
  pass.meter.advance(pass.units - reported);
}

std::vector<Tally> DeviceTally::values() const {
  const auto digits = digits_.to_host();
  std::vector<Tally> sums(digits.size() / kDigits);
  for (std::size_t i = 0; i < digits.size(); ++i)
    sums[i / kDigits] += Tally{digits[i]} << 32 * (i % kDigits);
  return sums;
}

unsigned resident_blocks(const void* kernel, unsigned threads, std::size_t shared_bytes,
                         const Context& context) {
  int processors = 0, each = 0;
  check_cuda(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, context.gpu),
             "sizing a search");
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes),
             "sizing a search");
  return processors * std::max(each, 1);
}

WarpLaunch::WarpLaunch(const void* kernel, WarpRoom wanted, const Context& context)
    : room{round_up(wanted.shared_words, 4), round_up(wanted.stack_words, 4), wanted.spare_bytes} {
  constexpr std::size_t kBlockWordBytes = WarpRoom::kWarpsInBlock * sizeof(std::uint32_t);
  const bool in_shared = room.shared_words + room.stack_words <= WarpRoom::kMaxSharedWords;
  shared_bytes = kBlockWordBytes * (room.shared_words + (in_shared ? room.stack_words : 0));
  blocks = resident_blocks(kernel, WarpRoom::kWarpsInBlock * kWarpLanes, shared_bytes, context);
  if (in_shared) return;
  const double block_bytes = 1.0 * kBlockWordBytes * room.stack_words;
  require_memory(context, true, block_bytes, "searching");
  blocks = static_cast<unsigned>(std::clamp<double>(room.spare_bytes / block_bytes, 1, blocks));
  stacks =
      DeviceVector<std::uint32_t>(blocks * WarpRoom::kWarpsInBlock * room.stack_words, context);
}

}  // namespace camelot::detail
