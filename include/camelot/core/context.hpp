/// @file
/// @brief Where and how a call computes.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

/// @cond
struct CUstream_st;
/// @endcond

namespace camelot {

/// @brief The kind of processor to compute on. Every kind gives the same result.
enum class Device {
  automatic,  ///< The GPU if there is one and the work is large enough to gain, else the CPU.
  cpu,        ///< The CPU. CUDA is never started.
  gpu,        ///< The GPU. The call throws DeviceError if none is usable.
};

/// @brief A CUDA stream: the same type as `cudaStream_t`, named without a CUDA header.
using Stream = CUstream_st*;

/// @brief How far one stage of a long call has come.
struct Progress {
  std::string_view stage{};  ///< What is being done, in words for display.
  std::uint64_t done = 0;    ///< Units finished.
  std::uint64_t total = 0;   ///< Units in the stage.
};

/// @brief Execution settings, taken by every call that may do much work.
///
/// Calls that share no mutable argument may run at the same time, with the same context or not.
///
/// Beside the errors that it lists, any call that takes a context may throw:
/// - DeviceError, if a GPU is demanded and none is usable, or if the GPU fails;
/// - ResourceError, if the work does not fit in memory or in #memory_budget;
/// - Cancelled, once #cancel is set.
///
/// The library stays usable after all of these but a failure of the GPU.
/// @snippet snippets_test.cpp context
struct Context {
  /// @brief The processor to use.
  Device device = Device::automatic;
  /// @brief The most CPU threads to use; 0 means all that the process may run on.
  unsigned threads = 0;
  /// @brief Which GPU to use, as CUDA numbers them.
  int gpu = 0;
  /// @brief The stream that GPU work is put on; null is CUDA's default stream.
  Stream stream = nullptr;
  /// @brief The most working memory to plan for, in bytes; 0 means what is free on the device.
  std::uint64_t memory_budget = 0;
  /// @brief Called now and then during long work, never from two threads at once.
  std::function<void(const Progress&)> progress{};
  /// @brief Long work throws Cancelled soon after this flag is set, as by a signal handler.
  const std::atomic<bool>* cancel = nullptr;
};

/// @brief The number of GPUs that CUDA reports; 0 with no driver or in a build without CUDA.
[[nodiscard]] int gpu_count() noexcept;

/// @brief Whether GPU number `gpu` exists and this build has code for it.
[[nodiscard]] bool gpu_available(int gpu = 0) noexcept;

/// @brief The product name of GPU number `gpu`.
/// @throws DeviceError if it is not usable.
[[nodiscard]] std::string gpu_name(int gpu = 0);

/// @brief Waits for all work on the context's stream.
/// @throws DeviceError if no GPU is usable, or if that work failed.
void synchronize(const Context& context = {});

/// @brief Returns to the driver the GPU memory and the pinned host memory that Camelot keeps for
/// reuse between calls. Waits for the context's stream first.
/// @throws DeviceError if no GPU is usable.
void release_gpu_memory(const Context& context = {});

/// @brief The library's version, as `major.minor.patch`.
[[nodiscard]] std::string_view version() noexcept;

}  // namespace camelot
