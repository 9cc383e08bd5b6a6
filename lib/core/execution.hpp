// What the library derives from a Context: threads, memory, cancellation and progress.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "camelot/core/context.hpp"

namespace camelot::detail {

// At least 1.
[[nodiscard]] unsigned thread_count(const Context& context);

// The time on the clock of work that takes one core `core_seconds`, shared among the threads.
[[nodiscard]] double shared_seconds(const Context& context, double core_seconds);

// The context's budget, or what is free on the host or the GPU if that is less.
[[nodiscard]] std::uint64_t available_memory(const Context& context, bool on_gpu);

// Throws ResourceError, naming `work` and both sizes, if `bytes` exceeds available_memory().
void require_memory(const Context& context, bool on_gpu, double bytes, std::string_view work);
// The same, but on the GPU only under a budget: an allocation there fails cleanly by itself, and
// asking for free memory is slow.
inline void require_budget(const Context& context, bool on_gpu, double bytes,
                           std::string_view work) {
  if (!on_gpu || context.memory_budget != 0) require_memory(context, on_gpu, bytes, work);
}

// Throws Cancelled if the context's flag is set.
void check_cancelled(const Context& context);

// Such as "1.5 GB", or "more than 1000 PB".
[[nodiscard]] std::string format_bytes(double bytes);

// The same context for an inner call: it reports no progress, and uses `threads` threads.
[[nodiscard]] Context inner_context(const Context& context, unsigned threads);

// The same context, for a call that may use a GPU but has never failed for want of one.
[[nodiscard]] inline Context without_demand(Context context) {
  if (context.device == Device::gpu && !gpu_available(context.gpu)) context.device = Device::cpu;
  return context;
}

// Reports one stage of work. Threads may share it.
class ProgressMeter {
 public:
  ProgressMeter(const Context& context, std::string_view stage, std::uint64_t total);
  // Also throws Cancelled if the context's flag is set.
  void advance(std::uint64_t units);

 private:
  const Context& context_;
  Progress progress_;
  std::mutex mutex_;
};

}  // namespace camelot::detail
