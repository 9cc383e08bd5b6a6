// Finishes a job of the first version, which no plan makes any more.
#include <mutex>
#include <optional>

#include "certify/check/first_version.hpp"
#include "certify/peel/plan.hpp"
#include "counter/statement.hpp"
#include "counter/sumcheck_task.hpp"

namespace camelot::detail {
namespace {

class FirstSumcheckTask final : public SumcheckTask {
 public:
  FirstSumcheckTask(const StoredSumcheck& stored, const Context& context)
      : graph_(stored.subject.graph), verifier_(graph_, SumcheckHeader(stored.header), context) {
    if (parts() * part_size(0) > kMaxSumcheckBytes)
      throw ResourceError("the job's certificate would pass the limit of 2 GiB");
  }

  [[nodiscard]] const Statement& statement() const override { return verifier_.header().statement; }
  [[nodiscard]] std::size_t parts() const override { return verifier_.header().parts; }
  [[nodiscard]] std::size_t part_size(std::size_t) const override { return verifier_.part_size(); }
  [[nodiscard]] Forecast verify_forecast(const Context& context) const override {
    return verifier_.forecast(parts(), context);
  }
  [[nodiscard]] Forecast check_forecast(const Context& context) const override {
    return verify_forecast(context);
  }

  [[nodiscard]] Forecast forecast(std::size_t parts, const Context& context) const override {
    if (parts == 0) return {};
    Forecast cost = plan(context).forecast(parts, context);
    cost.seconds += verifier_.forecast(parts, context).seconds;
    return cost;
  }
  void prove(std::span<const std::uint32_t> parts, const Context& context,
             const Finished& finished) const override {
    plan(context).prove(verifier_.header().bytes, parts, context,
                        [&](const PeelPart& part) { finished(part.index, part.bytes); });
  }
  [[nodiscard]] Verdict check(std::size_t part, std::string_view bytes,
                              const Context& context) const override {
    return verifier_.check(part, bytes, context);
  }
  [[nodiscard]] Certificate join(std::string_view parts, const Context&) const override {
    return Certificate::from_bytes(std::string(verifier_.header().bytes).append(parts));
  }

 private:
  // Stored choices are planned only when there is work, so that assembling needs no prover.
  const PeelPlan& plan(const Context& context) const {
    const std::scoped_lock lock(planning_);
    if (!plan_) plan_.emplace(PeelPlan::stored(graph_, statement(), context));
    return *plan_;
  }

  Graph graph_;
  SumcheckVerifier verifier_;
  mutable std::mutex planning_;
  mutable std::optional<PeelPlan> plan_;
};

}  // namespace

std::shared_ptr<const SumcheckTask> first_sumcheck(const StoredSumcheck& stored,
                                                   const Context& context) {
  return std::make_shared<const FirstSumcheckTask>(stored, context);
}

}  // namespace camelot::detail
