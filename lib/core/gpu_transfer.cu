// Copies to, from and within the GPU.
//
// The driver stages ordinary host memory through pinned buffers on one thread, at a fraction of the
// bus's speed. So long arrays are staged here, on several.
#include <cstring>
#include <mutex>
#include <vector>

#include "core/cuda.cuh"
#include "core/execution.hpp"
#include "core/gpu_staging.hpp"
#include "core/parallel.hpp"

namespace camelot::detail::gpu {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;
// Each thread needs two chunks to repay its start. Fewer threads than the least are no faster than
// the driver, and the most fill the bus.
constexpr std::size_t kBytesPerThread = 2 * kChunkBytes;
constexpr std::size_t kLeastThreads = 3;
constexpr std::size_t kMostThreads = 8;

// Pinning takes longer than copying, so chunks are kept for reuse, like the GPU's memory pool.
class PinnedChunk {
 public:
  PinnedChunk() {
    Spares& kept = spares();
    const std::scoped_lock lock(kept.mutex);
    if (kept.chunks.empty()) {
      kept.chunks.reserve(kept.total + 1);  // So that giving a chunk back cannot fail.
      check_cuda(cudaHostAlloc(&data_, kChunkBytes, cudaHostAllocPortable), "pinning memory");
      ++kept.total;
    } else {
      data_ = kept.chunks.back();
      kept.chunks.pop_back();
    }
  }
  PinnedChunk(const PinnedChunk&) = delete;
  PinnedChunk& operator=(const PinnedChunk&) = delete;
  ~PinnedChunk() {
    const std::scoped_lock lock(spares().mutex);
    spares().chunks.push_back(data_);
  }

  [[nodiscard]] void* data() const { return data_; }

  static void free_spares() {
    Spares& kept = spares();
    const std::scoped_lock lock(kept.mutex);
    for (; !kept.chunks.empty(); kept.chunks.pop_back(), --kept.total) {
      check_cuda(cudaFreeHost(kept.chunks.back()), "releasing pinned memory");
    }
  }

 private:
  struct Spares {
    std::mutex mutex;
    std::vector<void*> chunks;
    std::size_t total = 0;
  };
  static Spares& spares() {
    static Spares kept;
    return kept;
  }

  void* data_ = nullptr;
};

void enqueue_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                  const Context& context) {
  if (bytes == 0) return;
  const GpuScope scope(context);
  check_cuda(cudaMemcpyAsync(to, from, bytes, kind, context.stream), "copying");
}

bool is_pageable(const void* host, const Context& context) {
  const GpuScope scope(context);
  cudaPointerAttributes memory{};
  check_cuda(cudaPointerGetAttributes(&memory, host), "querying host memory");
  return memory.type == cudaMemoryTypeUnregistered;
}

unsigned copying_threads(std::size_t bytes, const Context& context) {
  const auto threads = std::clamp<std::size_t>(bytes / kBytesPerThread, 1, kMostThreads);
  return threads < kLeastThreads ? 1 : std::min<unsigned>(threads, thread_count(context));
}

// Whether staging is faster than the driver's own copy.
bool repays_chunks(const void* host, std::size_t bytes, const Context& context) {
  return copying_threads(bytes, context) >= kLeastThreads && is_pageable(host, context);
}

// Calls move(chunk, begin, end) for each stretch of the bytes.
template <class Move>
void for_each_chunk(std::size_t bytes, const Context& context, const Move& move) {
  // The stream may be CUDA's per-thread one, which is another stream on the other threads.
  gpu::synchronize(context);
  const Context team = inner_context(context, copying_threads(bytes, context));
  parallel_ranges(team, bytes, kChunkBytes, [&](std::size_t begin, std::size_t end) {
    const GpuScope scope(context);
    const PinnedChunk chunk;
    move(chunk.data(), begin, end);
  });
}

}  // namespace

void upload_written(void* device, std::size_t bytes,
                    const std::function<void(void*, std::size_t, std::size_t)>& write,
                    const Context& context) {
  for_each_chunk(bytes, context, [&](void* chunk, std::size_t begin, std::size_t end) {
    write(chunk, begin, end);
    enqueue_copy(static_cast<char*>(device) + begin, chunk, end - begin, cudaMemcpyHostToDevice,
                 context);
    gpu::synchronize(context);
  });
}

void upload(void* device, const void* host, std::size_t bytes, const Context& context) {
  if (bytes == 0) return;
  if (repays_chunks(host, bytes, context)) {
    const auto write = [&](void* to, std::size_t begin, std::size_t end) {
      std::memcpy(to, static_cast<const char*>(host) + begin, end - begin);
    };
    return upload_written(device, bytes, write, context);
  }
  enqueue_copy(device, host, bytes, cudaMemcpyHostToDevice, context);
  // CUDA has read pageable memory by now, but reads pinned memory only when the stream gets there.
  if (!is_pageable(host, context)) gpu::synchronize(context);
}

void download(void* host, const void* device, std::size_t bytes, const Context& context) {
  if (!repays_chunks(host, bytes, context)) {
    enqueue_copy(host, device, bytes, cudaMemcpyDeviceToHost, context);
    return gpu::synchronize(context);
  }
  for_each_chunk(bytes, context, [&](void* chunk, std::size_t begin, std::size_t end) {
    enqueue_copy(chunk, static_cast<const char*>(device) + begin, end - begin,
                 cudaMemcpyDeviceToHost, context);
    gpu::synchronize(context);
    std::memcpy(static_cast<char*>(host) + begin, chunk, end - begin);
  });
}

void copy(void* to, const void* from, std::size_t bytes, const Context& context) {
  enqueue_copy(to, from, bytes, cudaMemcpyDeviceToDevice, context);
}

void zero(void* device, std::size_t bytes, const Context& context) {
  if (bytes == 0) return;
  const GpuScope scope(context);
  check_cuda(cudaMemsetAsync(device, 0, bytes, context.stream), "clearing memory");
}

void release_pinned_memory() { PinnedChunk::free_spares(); }

}  // namespace camelot::detail::gpu
