#include "camelot/core/context.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/machine.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"

namespace camelot {
namespace {

const char* why_no_gpu([[maybe_unused]] int gpu) noexcept {
  if constexpr (detail::kWithCuda) return detail::gpu::unusable(gpu);
  return "this build of Camelot has no CUDA support";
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
  detail::forget_on_gpu(nullptr);
  if constexpr (detail::kWithCuda) detail::gpu::release_memory(context);
}

const char* to_string(Setting setting) noexcept {
  constexpr std::array kNames{"format",   "index",     "header",  "columns",     "bipartite",
                              "directed", "colours",   "memory",  "max_seconds", "device",
                              "levels",   "separator", "labels",  "zeros",       "ignore_sizes",
                              "force",    "method",    "weights", "edge_colours"};
  static_assert(kNames.size() == static_cast<std::size_t>(Setting::edge_colours) + 1);
  return kNames[static_cast<std::size_t>(setting)];
}

std::string_view version() noexcept { return CAMELOT_VERSION; }

namespace detail {

void require_gpu(const Context& context) {
  if (const char* reason = why_no_gpu(context.gpu)) {
    throw DeviceError(text("GPU {} is not usable: {}", context.gpu, reason),
                      {{Setting::device, "cpu", "to compute without it"}});
  }
}

bool wants_gpu(const Context& context, double cpu_seconds, double gpu_seconds) {
  if (context.device != Device::automatic) return context.device == Device::gpu;
  if constexpr (kWithCuda) {
    return kProfile.gpu_repays(cpu_seconds, gpu_seconds, gpu::started(context.gpu));
  }
  return false;
}

bool use_gpu(const Context& context, double cpu_seconds, double gpu_seconds) {
  if (!wants_gpu(context, cpu_seconds, gpu_seconds)) return false;
  if (context.device == Device::automatic) return gpu_available(context.gpu);
  require_gpu(context);
  return true;
}

unsigned thread_count(const Context& context) {
  constexpr unsigned kMaxThreads = 1024;
  if (context.threads != 0) return std::min(context.threads, kMaxThreads);
  static const unsigned quota = std::min(core_quota(), kMaxThreads);
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return quota;  // More CPUs yet.
  return std::min<unsigned>(CPU_COUNT(&allowed), quota);
}

double shared_seconds(const Context& context, double core_seconds) {
  if (core_seconds < kProfile.cpu.task) return core_seconds;
  return core_seconds / kProfile.speedup(thread_count(context));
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
  std::vector<Advice> advice;
  if (!within_budget && bytes <= available_memory({.gpu = context.gpu}, on_gpu)) {
    advice.push_back(
        {Setting::memory_budget, text("{:.0f}MB", std::ceil(bytes / 1e6)), "to allow that"});
  }
  throw ResourceError(text("{} needs {} of {}memory, but {} is available", work,
                           format_bytes(bytes), on_gpu ? "GPU " : "", format_bytes(available)),
                      advice);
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
  return bytes < 999.5 ? text("{:.3g} {}", bytes, kUnits[unit]) : "more than 1000 PB";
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
