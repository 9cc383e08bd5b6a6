#include "camelot/core/context.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <limits>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"

namespace camelot {
namespace {

const char* why_no_gpu([[maybe_unused]] int gpu) noexcept {
  if constexpr (detail::kWithCuda) return detail::gpu::unusable(gpu);
  return "this build of Camelot has no CUDA support";
}

// Memory that the kernel could give without swapping, within the control group's limit.
std::uint64_t free_host_memory() {
  auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::ifstream info("/proc/meminfo");
  std::string key;
  for (std::uint64_t kibibytes = 0; info >> key >> kibibytes;) {
    if (key == "MemAvailable:") {
      bytes = kibibytes * 1024;
      break;
    }
    info.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  if (std::uint64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace

int gpu_count() noexcept {
  if constexpr (detail::kWithCuda) return detail::gpu::count();
  return 0;
}

bool gpu_available(int gpu) noexcept { return why_no_gpu(gpu) == nullptr; }

std::string gpu_name(int gpu) {
  detail::require_gpu({.gpu = gpu});
  if constexpr (detail::kWithCuda) return detail::gpu::name(gpu);
  return {};
}

void synchronize(const Context& context) {
  detail::require_gpu(context);
  if constexpr (detail::kWithCuda) detail::gpu::synchronize(context);
}

void release_gpu_memory(const Context& context) {
  detail::require_gpu(context);
  if constexpr (detail::kWithCuda) detail::gpu::release_memory(context);
}

std::string_view version() noexcept { return CAMELOT_VERSION; }

namespace detail {

void require_gpu(const Context& context) {
  if (const char* reason = why_no_gpu(context.gpu)) {
    throw DeviceError("GPU " + std::to_string(context.gpu) + " is not usable: " + reason);
  }
}

bool use_gpu(const Context& context, bool worthwhile) {
  if (context.device == Device::automatic) return worthwhile && gpu_available(context.gpu);
  if (context.device == Device::gpu) require_gpu(context);
  return context.device == Device::gpu;
}

unsigned thread_count(const Context& context) {
  constexpr unsigned kMaxThreads = 1024;
  if (context.threads != 0) return std::min(context.threads, kMaxThreads);
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return kMaxThreads;  // More CPUs yet.
  return static_cast<unsigned>(CPU_COUNT(&allowed));
}

std::uint64_t available_memory(const Context& context, bool on_gpu) {
  std::uint64_t bytes = 0;
  if (!on_gpu) {
    bytes = free_host_memory();
  } else if constexpr (kWithCuda) {
    bytes = gpu::free_memory(context);
  }
  return context.memory_budget == 0 ? bytes : std::min(bytes, context.memory_budget);
}

void require_memory(const Context& context, bool on_gpu, double bytes, std::string_view work) {
  constexpr double kNotWorthAsking = 1 << 26;  // Asking the system costs more than small calls do.
  const bool within_budget = context.memory_budget == 0 || bytes <= context.memory_budget;
  if (within_budget && bytes < kNotWorthAsking) return;
  const auto available = static_cast<double>(available_memory(context, on_gpu));
  if (bytes <= available) return;
  throw ResourceError(std::string(work) + " needs " + format_bytes(bytes) + " of " +
                      (on_gpu ? "GPU " : "") + "memory, but " + format_bytes(available) +
                      " is available");
}

void check_cancelled(const Context& context) {
  if (context.cancel != nullptr && context.cancel->load(std::memory_order_relaxed)) {
    throw Cancelled("cancelled");
  }
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"bytes", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g %s", bytes, kUnits[unit]);
  return text.data();
}

Context inner_context(const Context& context, unsigned threads) {
  Context inner = context;
  inner.threads = threads;
  inner.progress = nullptr;
  return inner;
}

ProgressMeter::ProgressMeter(const Context& context, std::string_view stage, std::uint64_t total)
    : context_(context), progress_{.stage = stage, .total = total} {
  advance(0);
}

void ProgressMeter::advance(std::uint64_t units) {
  check_cancelled(context_);
  if (!context_.progress) return;
  const std::scoped_lock lock(mutex_);
  progress_.done += units;
  context_.progress(progress_);
}

}  // namespace detail
}  // namespace camelot
