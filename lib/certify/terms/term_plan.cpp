#include "certify/terms/term_plan.hpp"

#include <algorithm>
#include <numeric>

#include "core/gpu.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"

namespace camelot::detail {
namespace {

// Most loops of a census are too short to fill a GPU or many cores, so several parts are proved at
// once.
struct TermLayout {
  Forecast forecast;
  unsigned provers = 1;
};

double core_seconds(const check::Header& header, std::size_t leaf, const TermCost& cost) {
  return header.primes * (cost.seconds / header.leaves[leaf].parts() + cost.part_seconds);
}

TermLayout lay_out(const check::Header& header, const std::vector<TermCost>& costs,
                   std::size_t parts, const Context& context) {
  constexpr double kMostProvers = 8, kAmpleGpuBytes = 16e9;
  const double share = 1.0 * parts / header.parts(), n = header.outline.vertices,
               m = header.outline.edges;
  double seconds = 0, cpu_seconds = 0, host_seconds = 0, loops = 0, thread_bytes = 0;
  for (std::size_t leaf = 0; const TermCost& cost : costs) {
    const double count = share * header.leaves[leaf].parts();
    seconds += count * core_seconds(header, leaf, cost);
    cpu_seconds += count * core_seconds(header, leaf++, cost) * cost.cpu_scale;
    host_seconds += count * header.primes * cost.host_seconds;
    loops += count * header.primes * cost.loops;
    thread_bytes = std::max(thread_bytes, cost.thread_bytes);
  }
  const double kept = loops == 0 ? 0 : std::min(n * n, kMostKeptEntries);
  const double bytes = 500 * n + 100 * m + 20 * kept;
  constexpr double kShortPart = 2, kAmpleBytes = 2e9;
  const double cpu_bytes = bytes + thread_count(context) * thread_bytes;
  TermLayout on_cpu{{.seconds = shared_seconds(context, cpu_seconds), .parts = parts}};
  if (seconds < kShortPart * parts && seconds > parts * kProfile.cpu.task &&
      thread_count(context) > 1) {
    const double room = std::min(kAmpleBytes, available_memory(context, false) / 4.0);
    on_cpu.provers =
        std::clamp<double>(room / cpu_bytes, 1, std::min<double>(thread_count(context), parts));
  }
  on_cpu.forecast.host_bytes = on_cpu.provers * cpu_bytes;

  const double host_bytes = bytes + 200 * m,
               gpu_bytes = 300 * (n + m) + 33 * kept + 4 * thread_bytes;
  const auto gpu_seconds = [&](double provers) {
    return kProfile.terms.gpu_share * (seconds - host_seconds) +
           (host_seconds + kProfile.terms.gpu_loop * loops) / provers;
  };
  double provers = std::min<double>({kMostProvers, 1.0 * thread_count(context), 1.0 * parts});
  if (!use_gpu(context, loops == 0 ? 0 : on_cpu.forecast.seconds, gpu_seconds(provers)) ||
      loops == 0)
    return on_cpu;
  const double available = available_memory(context, /*on_gpu=*/true);
  provers =
      std::min({provers, available / gpu_bytes, available_memory(context, false) / host_bytes});
  if (provers < 1 && context.device != Device::gpu) return on_cpu;
  require_memory(context, /*on_gpu=*/true, gpu_bytes, "certifying");
  const unsigned count = std::max(1.0, provers);
  // Spare memory goes to more teams.
  const double spare = std::min(
      {available / 2, kAmpleGpuBytes, count * (gpu_bytes + 500 * thread_bytes) + 1e9 * seconds});
  return {{Device::gpu, 0, gpu_seconds(count), count * host_bytes,
           std::max(count * gpu_bytes, spare), parts},
          count};
}

}  // namespace

Forecast TermPlan::forecast(const check::Header& header, std::size_t parts,
                            const Context& context) const {
  return lay_out(header, costs, parts, context).forecast;
}

void TermPlan::prove(const check::Verifier& verifier, std::span<const std::uint32_t> parts,
                     const Context& context,
                     const std::function<void(std::size_t, std::string_view)>& finished) const {
  const check::Header& header = verifier.header();
  const TermLayout layout = lay_out(header, costs, parts.size(), context);
  const auto seconds_of = [&](std::uint32_t part) {
    return core_seconds(header, header.leaf_of(part), costs[header.leaf_of(part)]);
  };
  const double all_seconds =
      std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus(), seconds_of);
  Work work(context, all_seconds, "certifying");
  const MoveChooser chooser(verifier.inputs().subject.graph);
  const Context each = inner_context(context, context.threads);
  std::deque<TermProver> provers;
  for (unsigned i = 0; i < layout.provers; ++i)
    provers.emplace_back(verifier, chooser, layout.forecast.gpu_bytes / layout.provers);

  // Parts are saved between waves, which take some seconds. The longest of a wave start first.
  constexpr double kWaveSeconds = 5;
  const double wave =
      provers.size() == 1 ? 0 : all_seconds * kWaveSeconds / layout.forecast.seconds;
  while (!parts.empty()) {
    std::vector<Pass> passes;
    double seconds = 0;
    while (passes.size() < parts.size() && (passes.size() < provers.size() || seconds < wave))
      seconds += passes.emplace_back(work.pass(seconds_of(parts[passes.size()]))).seconds;
    std::vector<std::size_t> order(passes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t i) { return passes[i].seconds; });
    std::vector<std::string> proved(passes.size());
    const auto prove_one = [&](std::size_t task, unsigned worker) {
      const std::size_t i = order[task];
      proved[i] =
          provers[worker].prove(parts[i], costs[header.leaf_of(parts[i])],
                                {each, passes[i].meter, passes[i].seconds, passes[i].units});
    };
    within_threads(context, [&] {
      parallel_for(inner_context(context, layout.provers), order.size(), prove_one);
    });
    for (std::size_t i = 0; i < proved.size(); ++i) finished(parts[i], proved[i]);
    parts = parts.subspan(proved.size());
  }
  work.finish();
}

}  // namespace camelot::detail
