// The GPU runtime as host code sees it, with no CUDA header.
//
// Functions defined in .cu files exist only in a build with CUDA. A .cpp file calls them under
// `if constexpr (kWithCuda)`, after use_gpu() or require_gpu().
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "camelot/core/context.hpp"

namespace camelot::detail {

inline constexpr bool kWithCuda = CAMELOT_WITH_CUDA;

// Throws DeviceError, with the cause, unless the context's GPU is usable.
void require_gpu(const Context& context);

// Whether the context demands its GPU, or leaves the choice to Profile::gpu_repays() and that takes
// it. It never starts CUDA, so with 0 for `gpu_seconds` it says whether to predict them at all.
[[nodiscard]] bool wants_gpu(const Context& context, double cpu_seconds, double gpu_seconds);

// The same, if the GPU is usable. Throws DeviceError if it is demanded and is not.
[[nodiscard]] bool use_gpu(const Context& context, double cpu_seconds, double gpu_seconds);

// Makes the context's GPU current, and restores the caller's afterwards. It drops an error that the
// caller's own CUDA calls left behind. Every entry to GPU work holds one.
class GpuScope {
 public:
  explicit GpuScope(const Context& context);
  GpuScope(const GpuScope&) = delete;
  GpuScope& operator=(const GpuScope&) = delete;
  ~GpuScope();

 private:
  void* previous_ = nullptr;  // The driver's context, if the thread had one.
  bool changed_ = false;
};

// What `owner` left on the context's GPU, or else the result of make(), which is then kept for it.
// Only the last few are kept. make() is given the default stream, which outlives any owner.
[[nodiscard]] std::shared_ptr<const void> keep_on_gpu(
    const void* owner, const Context& context,
    const std::function<std::shared_ptr<const void>(const Context&)>& make);
// Drops what it left, or with null what all did.
void forget_on_gpu(const void* owner) noexcept;

namespace gpu {

[[nodiscard]] int count() noexcept;
// Whether this process has worked on the GPU. It makes no CUDA call.
[[nodiscard]] bool started(int gpu) noexcept;
// Null if the GPU is usable, else the reason.
[[nodiscard]] const char* unusable(int gpu) noexcept;
[[nodiscard]] std::string name(int gpu);
// Bytes taken from the driver. They are kept, so this is the peak since release_memory(). It is 0
// on a GPU with no memory pools.
[[nodiscard]] std::uint64_t reserved_memory(const Context& context);
// Bytes that an allocation could get, counting those kept for reuse.
[[nodiscard]] std::uint64_t free_memory(const Context& context);

[[nodiscard]] void* allocate(std::size_t bytes, const Context& context);
void deallocate(void* data, const Context& context) noexcept;
// Both return what is kept for reuse. The first calls the second.
void release_memory(const Context& context);
void release_pinned_memory();

// These are ordered on the context's stream. download() and synchronize() wait for it, and
// upload() may.
void upload(void* device, const void* host, std::size_t bytes, const Context& context);
void download(void* host, const void* device, std::size_t bytes, const Context& context);
void copy(void* to, const void* from, std::size_t bytes, const Context& context);
void zero(void* device, std::size_t bytes, const Context& context);
void synchronize(const Context& context);

}  // namespace gpu
}  // namespace camelot::detail
