#include "certify/peel/plan.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "camelot/core/error.hpp"
#include "certify/peel/choose.hpp"
#include "certify/peel/prover.hpp"
#include "certify/peel/streamed_table.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

constexpr const char* kWorkName = "listing this pattern for a sumcheck certificate";

PeelChoices checked(const PeelChoices& choices, unsigned k) {
  if (choices.ranking > static_cast<unsigned>(Ranking::falling_degree)) {
    throw InvalidArgument(text("the ranking must be 0, 1 or 2, not {}", choices.ranking));
  }
  if (choices.moduli.size() != k) {
    throw InvalidArgument(text("there are {} moduli for {} vertices", choices.moduli.size(), k));
  }
  std::uint64_t parts = 1;
  for (const std::uint32_t modulus : choices.moduli) {
    parts *= modulus;
    if (parts == 0 || parts > kMaxPeelParts) {
      throw InvalidArgument(text("the moduli must make from 1 to {} parts", kMaxPeelParts));
    }
  }
  return choices;
}

void require_primes(const PeelInstance& instance) {
  if (instance.prime_count() <= kPrimeGaps.size()) return;
  throw InvalidArgument(
      text("the count may need more than the {} primes that a certificate has", kPrimeGaps.size()));
}

}  // namespace

std::vector<std::pair<unsigned, unsigned>> peel_schedule(unsigned k) {
  std::vector<std::pair<unsigned, unsigned>> schedule;
  for (unsigned j = k; j-- > 0;) {
    for (unsigned a = k - 1; a > j; --a) schedule.emplace_back(a, j);
  }
  return schedule;
}

PeelPlan::PeelPlan(const Graph& graph, const Pattern& pattern, std::size_t parts,
                   const Context& context)
    : instance_(choose_order(graph, pattern, context)) {
  const PeelInstance whole = instance_;
  require_primes(whole);
  const SearchSample sample = sample_search(whole, SampleEffort::forecast, context);
  choices_ = {static_cast<std::uint32_t>(whole.graph().ranking()), balanced_moduli(whole, parts)};
  instance_ = PeelInstance(whole.shared_graph(), whole.pattern(), choices_.moduli);
  cost_ = peel_cost(instance_, sample, choices_.moduli);
  require_memory(context, /*on_gpu=*/false, cost_.least_bytes(), kWorkName);
}

PeelPlan::PeelPlan(const Graph& graph, const Pattern& pattern, const PeelChoices& choices,
                   const Context& context)
    : choices_(checked(choices, pattern.vertex_count())),
      instance_(std::make_shared<const RankedGraph>(graph, static_cast<Ranking>(choices.ranking),
                                                    context),
                pattern, choices.moduli) {
  require_primes(instance_);
  cost_ = peel_cost(instance_, sample_search(instance_, SampleEffort::forecast, context),
                    choices.moduli);
}

bool can_list(const Pattern& pattern) {
  const unsigned k = pattern.vertex_count();
  const bool uniform =
      pattern.edge_count() == 0 || pattern.arcs().size() == std::size_t{k} * (k - 1);
  return pattern.is_basic() &&
         (k <= Pattern::kMaxVertices || (uniform && pattern.colours().empty()));
}

PeelPlan PeelPlan::stored(const Graph& graph, const Statement& statement, const Context& context) {
  const Pattern& pattern = *statement.pattern;
  if (!can_list(pattern) || statement.schedule != peel_schedule(pattern.vertex_count()))
    throw InvalidArgument("this release can verify the job's listing, but cannot prove it");
  return {graph, pattern, PeelChoices{statement.ranking, statement.moduli}, context};
}

std::uint32_t PeelPlan::part_count() const noexcept {
  return std::reduce(choices_.moduli.begin(), choices_.moduli.end(), 1U, std::multiplies());
}

double PeelPlan::core_seconds() const {
  const auto room = TableRoom::on_cpu(instance_, TableRoom::default_bytes(instance_), 1);
  return part_count() * (cost_.core_seconds + repeated(room, &StageCost::search_seconds));
}

double PeelPlan::repeated(const TableRoom& room, double StageCost::* seconds) const {
  double again = 0;
  for (const StageCost& stage : cost_.stages)
    again += (room.searches(stage.row_slot, stage.entries) - 1) * stage.*seconds;
  return prime_count() * again;
}

// A search's frames and stacks have the other half.
double PeelPlan::gpu_spare_bytes(double available, const Context& context) const {
  constexpr double kPlaces = 1 << 27;
  const double wanted = kGpuCellBytes * (kPlaces + 4.0 * instance_.graph().graph().edge_count());
  const double spare = std::max(0.0, available - cost_.gpu_bytes) / 2;
  return context.memory_budget != 0 ? spare : std::min(spare, wanted);
}

// The threads leave the table at least half of what can be spared, if it can use that.
PeelPlan::CpuBytes PeelPlan::cpu_bytes(const Context& context) const {
  const double spare = std::max(
      0.0, available_memory(context, /*on_gpu=*/false) - cost_.least_bytes() - aside_bytes_);
  const double wanted = context.memory_budget != 0 ? INFINITY : TableRoom::default_bytes(instance_);
  const double kept = std::min({spare / 2, wanted, cost_.table_bytes});
  const double others = std::min((thread_count(context) - 1) * cost_.search_bytes, spare - kept);
  return {cost_.search_bytes + others, std::min(wanted, cost_.least_table_bytes + spare - others)};
}

Forecast PeelPlan::forecast(std::uint32_t parts, const Context& context) const {
  const CpuBytes bytes = cpu_bytes(context);
  const auto room = TableRoom::on_cpu(instance_, bytes.table, thread_count(context));
  const double core_seconds = cost_.core_seconds + repeated(room, &StageCost::search_seconds);
  Forecast forecast{.seconds = shared_seconds(context, parts * core_seconds), .parts = parts};
  // Asking a GPU for its memory would start it.
  const double spare = gpu_spare_bytes(
      context.memory_budget != 0 ? context.memory_budget : std::numeric_limits<double>::max(),
      context);
  const double gpu_seconds =
      parts * (cost_.gpu_seconds + shared_seconds(context, cost_.host_seconds) +
               repeated(TableRoom::on_gpu(instance_, spare), &StageCost::gpu_search_seconds));
  if (use_gpu(context, has_tables() ? forecast.seconds : 0, gpu_seconds) &&
      (context.device == Device::gpu || cost_.gpu_bytes <= available_memory(context, true))) {
    require_memory(context, /*on_gpu=*/false, cost_.vector_bytes, kWorkName);
    require_memory(context, /*on_gpu=*/true, cost_.gpu_bytes, kWorkName);
    const double gpu_bytes = cost_.gpu_bytes + std::min(spare, cost_.gpu_table_bytes);
    return {Device::gpu, 0, gpu_seconds, cost_.vector_bytes, gpu_bytes, parts};
  }
  require_memory(context, /*on_gpu=*/false, cost_.least_bytes(), kWorkName);
  forecast.host_bytes = cost_.fixed_bytes + bytes.search + std::min(bytes.table, cost_.table_bytes);
  return forecast;
}

void PeelPlan::prove(std::string_view header, std::span<const std::uint32_t> parts,
                     const Context& context, const std::function<void(PeelPart)>& finished,
                     unsigned primes) const {
  for (const std::uint32_t part : parts) {
    if (part >= part_count()) {
      throw InvalidArgument(text("there is no part {} among {}", part, part_count()));
    }
  }
  if (parts.empty()) return;
  [[maybe_unused]] const Forecast predicted = forecast(parts.size(), context);
  const auto prove_with = [&](TableMaker* tables) {
    Work work(context, parts.size() * cost_.core_seconds, "certifying");
    for (const std::uint32_t part : parts) {
      finished(prove_part(instance_, cost_, header, primes != 0 ? primes : prime_count(), part,
                          tables, work, context));
    }
    work.finish();
  };
  if (cost_.stages.empty()) return prove_with(nullptr);
  if constexpr (kWithCuda) {
    if (predicted.device == Device::gpu && has_tables()) {
      const GpuScope scope(context);
      const double spare = gpu_spare_bytes(available_memory(context, /*on_gpu=*/true), context);
      return prove_with(gpu_table_maker(instance_, spare, context).get());
    }
  }
  const CpuBytes bytes = cpu_bytes(context);
  prove_with(cpu_table_maker(instance_, bytes.table, bytes.search, context).get());
}

}  // namespace camelot::detail
