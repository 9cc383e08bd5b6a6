#include "counter/sumcheck_task.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <tuple>
#include <utility>

#include "certify/header_bytes.hpp"
#include "certify/leaves.hpp"
#include "certify/terms/reading.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "count/plan/planner.hpp"
#include "counter/statement.hpp"
#include "counter/subject.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kMostAskedParts = std::size_t{1} << check::kMaxShifts;
constexpr double kFileCopies = 3;  // That are in memory at once.

class SecondSumcheckTask final : public SumcheckTask {
 public:
  // Makes the choices.
  SecondSumcheckTask(check::Subject subject, const Statement& question, Method method,
                     std::size_t parts, const Context& context)
      : subject_(std::move(subject)),
        method_(method),
        planning_(inner_context(context, context.threads)) {
    planning_.cancel = nullptr;
    draft_.statement = question;
    draft_.statement.input = subject_.graph.digest();
    draft_.outline = check::Outline::of(subject_.graph);
    draft_.weights = subject_.digest_of_weights();
    plans_ = choose_leaves(draft_, subject_, method, parts, context);
    // An answer is seldom over half as wide as its bound.
    const double width = draft_.is_listing ? 0 : check::answer_bits(draft_, subject_) / 16 + 1;
    bytes_ = header_bytes(draft_).size() + draft_.body_size() +
             width * draft_.rows() * question.patterns.size();
    require_length();
    if (plans_->listing) plans_->listing->set_aside(kFileCopies * bytes_);
    if (plans_->is_survey) survey_.swap(plans_);
  }

  SecondSumcheckTask(const StoredSumcheck& stored, const Context& context)
      : subject_(stored.subject),
        header_(stored.header),
        draft_(header_),
        bytes_(header_.size() + draft_.body_size()) {
    require_length();
    verifier_.emplace(subject_, draft_, context);
  }

  [[nodiscard]] std::shared_ptr<const SecondSumcheckTask> split(std::size_t parts) const {
    Statement question = draft_.statement;
    question.schedule.clear();
    return std::make_shared<const SecondSumcheckTask>(subject_, question, method_, parts,
                                                      planning_);
  }
  [[nodiscard]] StoredSumcheck stored() const {
    std::ignore = verifier(planning_);
    return {header_, subject_};
  }

  [[nodiscard]] const Statement& statement() const override { return draft_.statement; }
  [[nodiscard]] std::size_t parts() const override { return draft_.parts(); }
  [[nodiscard]] std::size_t part_size(std::size_t part) const override {
    return draft_.part_size(part);
  }

  [[nodiscard]] Forecast verify_forecast(const Context&) const override {
    // Each term is met some tens of times, and those of large patterns far more often.
    const double size =
        std::ranges::max(statement().patterns, {}, &Pattern::vertex_count).vertex_count();
    return check::verifying_cost(draft_,
                                 draft_.statement.terms * std::max(50.0, std::pow(1.7, size)));
  }
  [[nodiscard]] Forecast check_forecast(const Context& context) const override {
    Forecast cost = verify_forecast(context);
    cost.seconds += shared_seconds(context, 2 * draft_.primes * reading_seconds(draft_));
    return cost;
  }

  [[nodiscard]] Forecast forecast(std::size_t count, const Context& context) const override {
    if (count == 0) return {};
    const LeafPlans& leaves = survey_ ? *survey_ : plans(context);
    Forecast cost = leaves.listing ? leaves.listing->forecast(count, context)
                                   : leaves.terms.forecast(draft_, count, context);
    cost.seconds += 1.0 * count / parts() * check_forecast(context).seconds;
    cost.host_bytes += kFileCopies * bytes_;
    cost.parts = count;
    cost.certificate_bytes = bytes_;
    return cost;
  }

  void prove(std::span<const std::uint32_t> parts, const Context& context,
             const Finished& finished) const override {
    const LeafPlans& leaves = plans(context);
    if (!leaves.listing)
      require_memory(context, false, forecast(parts.size(), context).host_bytes, "certifying");
    const check::Verifier& checker = verifier(context);
    if (leaves.listing) {
      const Digest& digest = checker.header().digest;
      return leaves.listing->prove(
          std::string(digest.begin(), digest.end()), parts, context,
          [&](const PeelPart& part) { finished(part.index, part.bytes); }, draft_.primes);
    }
    leaves.terms.prove(checker, parts, context, finished);
  }

  [[nodiscard]] Verdict check(std::size_t part, std::string_view bytes,
                              const Context& context) const override {
    return verifier(context).check_part(part, bytes, context);
  }

  // The answer is the counting engine's and the leaves are the prover's, so each checks the other.
  [[nodiscard]] Certificate join(std::string_view parts, const Context& context) const override {
    const Context quiet = inner_context(context, context.threads);
    const check::Verifier& checker = verifier(quiet);
    std::string file = std::string(header_).append(parts);
    append_reading(checker, file, quiet);
    if (const Verdict verdict = checker.check(file, quiet); !verdict.accepted)
      throw Error(
          "the certificate failed its own check, so the hardware or a job's file may be faulty: " +
          verdict.reason);
    return Certificate::from_bytes(file);
  }

 private:
  void require_length() const {
    if (bytes_ <= kMaxSumcheckBytes) return;
    throw ResourceError(text("a certificate of {} would take {}, and the limit is 2 GiB",
                             quantity(parts(), "part"), format_bytes(bytes_)));
  }

  // Stored choices are planned only when there is work, so that assembling needs no prover.
  const LeafPlans& plans(const Context& context) const {
    const check::Header& scheduled = survey_ ? verifier(context).header() : draft_;
    const std::scoped_lock lock(mutex_);
    if (plans_) return *plans_;
    plans_ = plan_leaves(scheduled, subject_, context);
    if (plans_->listing) plans_->listing->set_aside(kFileCopies * bytes_);
    return *plans_;
  }

  // The header holds the answer, which is counted only once there is work.
  const check::Verifier& verifier(const Context& context) const {
    const std::scoped_lock lock(mutex_);
    if (verifier_) return *verifier_;
    check::Header whole = draft_;
    if (survey_) schedule_terms(whole, subject_.graph, context);
    header_ = answered_header(std::move(whole), subject_, context);
    return verifier_.emplace(subject_, check::Header(header_), context);
  }

  check::Subject subject_;
  Method method_ = Method::automatic;
  Context planning_;
  mutable std::string header_;
  check::Header draft_;
  std::optional<LeafPlans> survey_;  // If set, the draft's terms are not yet scheduled.
  mutable std::mutex mutex_;
  mutable std::optional<LeafPlans> plans_;
  mutable std::optional<check::Verifier> verifier_;
  double bytes_ = 0;
};

void require_parts(std::size_t parts) {
  if (parts != 0 && parts <= kMostAskedParts) return;
  throw InvalidArgument(
      text("the number of parts must be from 1 to {}, got {}", kMostAskedParts, parts));
}

}  // namespace

Certificate SumcheckTask::prove(const Context& context) const {
  // One call saves nothing as it goes, so longer work belongs in a job.
  constexpr double kDay = 86400, kMostDays = 30;
  if (const double days = prove_forecast(context).seconds / kDay; days > kMostDays) {
    throw ResourceError(text(
        "certifying is predicted to take {:.3g} days, and one call takes on at most {}. Count with "
        "no certificate, or spread a job over many machines",
        days, kMostDays));
  }
  std::vector<std::uint32_t> all(parts());
  std::iota(all.begin(), all.end(), 0);
  std::string bytes;
  prove(all, context, [&](std::size_t, std::string_view part) { bytes += part; });
  return join(bytes, context);
}

std::shared_ptr<const SumcheckTask> plan_sumcheck(const Graph& graph, const Query& query,
                                                  const ProofOptions& options,
                                                  const Context& context) {
  if (options.levels) throw InvalidArgument("a sumcheck certificate has no levels");
  require_parts(options.parts.value_or(1));
  Query counted = query;
  counted.method = Method::automatic;
  require_answerable({&graph, 1}, counted, context);
  return std::make_shared<const SecondSumcheckTask>(subject_of(graph, query), question_of(query),
                                                    query.method, options.parts.value_or(1),
                                                    context);
}

std::pair<std::shared_ptr<const SumcheckTask>, StoredSumcheck> for_job(
    std::shared_ptr<const SumcheckTask> task, std::size_t parts) {
  auto planned = std::static_pointer_cast<const SecondSumcheckTask>(std::move(task));
  if (planned->parts() < parts) require_parts(parts), planned = planned->split(parts);
  return {planned, planned->stored()};
}

std::shared_ptr<const SumcheckTask> stored_sumcheck(const StoredSumcheck& stored,
                                                    const Context& context) {
  if (!is_second_sumcheck(stored.header)) return first_sumcheck(stored, context);
  return std::make_shared<const SecondSumcheckTask>(stored, context);
}

// Any later version is then refused by its number.
bool is_second_sumcheck(std::string_view bytes) {
  return bytes.starts_with(check::kMagic) && bytes.size() >= 12 &&
         ByteReader(bytes.substr(8)).word("the version") > 1;
}

}  // namespace camelot::detail
