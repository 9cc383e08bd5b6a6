#include "counter/sumcheck_task.hpp"

#include <numeric>
#include <utility>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "counter/statement.hpp"

namespace camelot::detail {
namespace {

// One call saves nothing as it goes, so longer work belongs in a job.
constexpr double kDay = 86400;
constexpr double kMostDays = 30;

std::size_t least_parts(const ProofOptions& options) {
  if (options.levels) throw InvalidArgument("a sumcheck certificate has no levels");
  const std::size_t parts = options.parts.value_or(1);
  if (parts != 0 && parts <= kMaxPeelParts) return parts;
  throw InvalidArgument(
      text("the number of parts must be from 1 to {}, got {}", kMaxPeelParts, parts));
}

std::string header_bytes(const Graph& graph, const PeelPlan& plan) {
  const Pattern& pattern = plan.pattern();
  const bool arcs = graph.is_directed() || pattern.is_directed();
  std::string bytes(kSumcheckMagic);
  const auto put = [&](unsigned byte) { bytes += static_cast<char>(byte); };
  append_word(bytes, Certificate::kFormatVersion);
  append_field(bytes, graph.digest());
  put(pattern.vertex_count());
  put(pattern.is_induced() ? 1 : 0);
  put(plan.choices().ranking);
  put((arcs ? 1 : 0) + (pattern.colours().empty() ? 0 : 2));
  for (unsigned j = 0; j < pattern.vertex_count(); ++j) {
    for (unsigned i = 0; i < j; ++i)
      put(static_cast<unsigned>(pattern.link(i, j)) & (arcs ? 3 : 1));
  }
  for (const auto& [a, b] : peel_schedule(pattern.vertex_count())) {
    put(a);
    put(b);
  }
  for (const auto& name : pattern.colours()) {
    append_word(bytes, name.size());
    bytes += name;
  }
  append_words(bytes, plan.choices().moduli);
  return bytes;
}

}  // namespace

SumcheckTask::SumcheckTask(const Graph& graph, const Pattern& pattern, const ProofOptions& options,
                           const Context& context)
    : graph_(graph),
      memory_budget_(context.memory_budget),
      plan_(std::in_place, graph, pattern, least_parts(options), context),
      verifier_(graph, SumcheckHeader(header_bytes(graph, *plan_)), context) {
  require_length();
}

SumcheckTask::SumcheckTask(const Graph& graph, SumcheckHeader header, const Context& context)
    : graph_(graph),
      memory_budget_(context.memory_budget),
      verifier_(graph, std::move(header), context) {
  require_length();
}

void SumcheckTask::require_length() const {
  const std::size_t bytes = verifier_.header().bytes.size() + parts() * verifier_.part_size();
  if (bytes <= kMaxSumcheckBytes) return;
  throw ResourceError(text("a certificate of {} parts would take {}, and the limit is 2 GiB",
                           parts(), format_bytes(bytes)));
}

std::shared_ptr<const SumcheckTask> SumcheckTask::split(std::size_t parts) const {
  return std::make_shared<const SumcheckTask>(graph_, *statement().pattern,
                                              ProofOptions{.parts = parts},
                                              Context{.memory_budget = memory_budget_});
}

const PeelPlan& SumcheckTask::plan(const Context& context) const {
  const std::scoped_lock lock(planning_);
  if (plan_) return *plan_;
  const Statement& stored = statement();
  if (stored.schedule != peel_schedule(stored.pattern->vertex_count())) {
    throw InvalidArgument(
        "this release can verify the job's schedule of pairs, but cannot prove by it");
  }
  return plan_.emplace(graph_, *stored.pattern, PeelChoices{stored.ranking, stored.moduli},
                       context);
}

Forecast SumcheckTask::verify_forecast(const Context& context) const {
  return verifier_.forecast(parts(), context);
}

Forecast SumcheckTask::forecast(std::size_t parts, const Context& context) const {
  if (parts == 0) return {};
  Forecast cost = plan(context).forecast(parts, context);
  const Forecast checking = verifier_.forecast(parts, context);
  cost.seconds += checking.seconds;
  cost.host_bytes += checking.host_bytes;
  cost.parts = parts;
  return cost;
}

void SumcheckTask::prove(std::span<const std::uint32_t> parts, const Context& context,
                         const std::function<void(const PeelPart&)>& finished) const {
  plan(context).prove(verifier_.header().bytes, parts, context, [&](const PeelPart& part) {
    const Verdict verdict = verifier_.check(part.index, part.bytes, context);
    if (!verdict.accepted) {
      throw Error(
          text("a part failed its own check, so the hardware may be faulty: {}", verdict.reason));
    }
    finished(part);
  });
}

Certificate SumcheckTask::prove(const Context& context) const {
  if (const double days = prove_forecast(context).seconds / kDay; days > kMostDays) {
    throw ResourceError(
        text("certifying is predicted to take {:.3g} days, and one call takes on at most {}. A "
             "certificate needs a search of nearly every copy, even where a formula or pivoting "
             "counts them at once: count with no certificate, or spread a job over many machines",
             days, kMostDays));
  }
  std::vector<std::uint32_t> all(parts());
  std::iota(all.begin(), all.end(), 0);
  std::string bytes = verifier_.header().bytes;
  prove(all, context, [&](const PeelPart& part) { bytes += part.bytes; });
  return Certificate::from_bytes(bytes);
}

}  // namespace camelot::detail
