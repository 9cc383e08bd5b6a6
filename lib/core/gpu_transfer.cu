// Copies to, from and within the GPU.
//
// The driver stages ordinary host memory through pinned buffers on one thread, at a fraction of the
// bus's speed. So long arrays are staged here, on several.
#include <cstring>
#include <mutex>
#include <vector>

#include "core/cuda.cuh"
#include "core/execution.hpp"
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

// Returns false, having done nothing, where the driver's own copy is as fast. Otherwise it waits.
bool copy_in_chunks(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                    const Context& context) {
  const bool to_gpu = kind == cudaMemcpyHostToDevice;
  std::size_t threads = std::min(bytes / kBytesPerThread, kMostThreads);
  if (threads >= kLeastThreads) threads = std::min<std::size_t>(threads, thread_count(context));
  if (threads < kLeastThreads || !is_pageable(to_gpu ? from : to, context)) return false;

  // The stream may be CUDA's per-thread one, which is another stream on the other threads.
  gpu::synchronize(context);
  const Context team = inner_context(context, static_cast<unsigned>(threads));
  parallel_ranges(team, bytes, kChunkBytes, [&](std::size_t begin, std::size_t end) {
    const GpuScope scope(context);
    const PinnedChunk chunk;
    void* target = static_cast<char*>(to) + begin;
    const void* source = static_cast<const char*>(from) + begin;
    if (to_gpu) std::memcpy(chunk.data(), source, end - begin);
    enqueue_copy(to_gpu ? target : chunk.data(), to_gpu ? chunk.data() : source, end - begin, kind,
                 context);
    gpu::synchronize(context);
    if (!to_gpu) std::memcpy(target, chunk.data(), end - begin);
  });
  return true;
}

}  // namespace

void upload(void* device, const void* host, std::size_t bytes, const Context& context) {
  if (bytes == 0 || copy_in_chunks(device, host, bytes, cudaMemcpyHostToDevice, context)) return;
  enqueue_copy(device, host, bytes, cudaMemcpyHostToDevice, context);
  // CUDA has read pageable memory by now, but reads pinned memory only when the stream gets there.
  if (!is_pageable(host, context)) gpu::synchronize(context);
}

void download(void* host, const void* device, std::size_t bytes, const Context& context) {
  if (copy_in_chunks(host, device, bytes, cudaMemcpyDeviceToHost, context)) return;
  enqueue_copy(host, device, bytes, cudaMemcpyDeviceToHost, context);
  gpu::synchronize(context);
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
