#include "camelot/counter/counter.hpp"

#include "certify/check/first_version.hpp"
#include "certify/check/verifier.hpp"
#include "classic/instance_polynomial.hpp"
#include "core/execution.hpp"
#include "count/plan/planner.hpp"
#include "counter/polynomial_task.hpp"
#include "counter/subject.hpp"
#include "counter/sumcheck_file.hpp"
#include "counter/sumcheck_task.hpp"
#include "scheme/dense/dense.hpp"
#include "scheme/refusals.hpp"

namespace camelot {

const Statement& ProofPlan::statement() const noexcept { return task_->statement(); }

Forecast ProofPlan::forecast(const Context& context) const {
  return task_->prove_forecast(context);
}

Forecast ProofPlan::verify_forecast(const Context& context) const {
  return task_->verify_forecast(context);
}

Certificate ProofPlan::prove(const Context& context) const { return task_->prove(context); }

Natural SubgraphCounter::count(const Pattern& pattern, const Context& context) const {
  return CountPlan(graph_, pattern, context).count();
}

double SubgraphCounter::count_seconds(const Pattern& pattern, const Context& context) const {
  Context on_cpu = context;
  on_cpu.device = Device::cpu;
  return CountPlan(graph_, pattern, on_cpu).forecast().seconds;
}

std::vector<CensusRow> SubgraphCounter::census(unsigned size, const Context& context) const {
  return camelot::census(graph_, size, context);
}

ProofPlan SubgraphCounter::plan(const Pattern& pattern, const ProofOptions& options,
                                const Context& context) const {
  if (options.scheme == Scheme::sumcheck) return plan(Query{{pattern}}, options, context);
  return ProofPlan(std::make_shared<const detail::PolynomialTask>(
      graph_, pattern, detail::choose_problem(graph_, pattern, options, context)));
}

Certificate SubgraphCounter::prove(const Pattern& pattern, const ProofOptions& options,
                                   const Context& context) const {
  return plan(pattern, options, context).prove(context);
}

Certificate SubgraphCounter::certify(const Pattern& pattern, const Context& context) const {
  return prove(pattern, {Scheme::sumcheck}, context);
}

ProofPlan SubgraphCounter::plan(const Query& query, const ProofOptions& options,
                                const Context& context) const {
  if (options.scheme != Scheme::sumcheck && options.scheme != Scheme::automatic)
    throw InvalidArgument(
        "only a sumcheck certificate takes a query; a polynomial proof is of one pattern's copies");
  return ProofPlan(detail::plan_sumcheck(graph_, query, options, context));
}

Certificate SubgraphCounter::certify(const Query& query, const Context& context) const {
  return plan(query, {}, context).prove(context);
}

Verdict SubgraphCounter::verify(const Pattern& pattern, const Certificate& certificate,
                                const VerifyOptions& options, const Context& context) const {
  return verify(Query{{pattern}}, certificate, options, context);
}

Verdict SubgraphCounter::verify(const Query& query, const Certificate& certificate,
                                const VerifyOptions& options, const Context& context) const {
  using namespace detail;
  Query unchosen = query;
  unchosen.method = Method::automatic;
  // A pattern's colours, where the graph has none, only make the certificate another's.
  require_query({&graph_, 1}, unchosen);
  const Statement &stated = certificate.statement(), asked = question_of(query);
  const SumcheckFile* const file = certificate.sumcheck_.get();
  if (file != nullptr && file->header) {
    const auto judge = [&](const check::Subject& subject) {
      return check::verify(subject, asked, *file->header, file->bytes, options, context);
    };
    return verdict_on(graph_, query, *file->header, judge, context);
  }
  const Pattern& pattern = query.patterns[0];
  if (stated.pattern &&
      (query.patterns.size() > 1 || query.per != Per::graph || query.counted != Counted::copies ||
       asked.has_weights || asked.has_vertex_weights))
    return other_kind(stated, asked);
  // These formats know no more of a pattern than its links and colours.
  if (stated.pattern &&
      (!pattern.is_basic() || !pattern.isomorphic(stated.pattern->induced(pattern.is_induced()))))
    return other_pattern(*stated.pattern, pattern);
  if (file != nullptr) return verify_sumcheck(graph_, pattern, file->bytes, options, context);
  return verify_polynomial(graph_, pattern, certificate, options, context);
}

Counts SubgraphCounter::answer(const Certificate& certificate) const {
  const detail::SumcheckFile* const file = certificate.sumcheck_.get();
  if (file != nullptr && file->header && !file->header->is_listing)
    return detail::answer_in(graph_, *file->header);
  detail::CountTable table{detail::Integers(1), {0}, {0, 1}};
  table.values.set(0, certificate.count());
  return Counts(std::move(table));
}

Natural FormCounter::count(const Context& context) const {
  return classic::direct_sum(instance_, context);
}

double FormCounter::count_seconds(const Context& context) const {
  // The blocks of the direct sum add up to the one product of no levels.
  return detail::instance_polynomial(instance_, 0)
      ->cost({.threads = detail::thread_count(context)}, 1)
      .seconds;
}

ProofPlan FormCounter::plan(const ProofOptions& options, const Context& context) const {
  detail::require_valid(options, std::nullopt);
  Statement statement{.input = instance_.digest(), .primes = {instance_.prime()}};
  if (options.levels) {
    statement.levels = *options.levels;
  } else {
    statement.levels = detail::default_dense_levels(instance_.side(), 1, context);
    while (detail::coefficient_count(statement.levels) > instance_.prime()) --statement.levels;
  }
  return ProofPlan(std::make_shared<const detail::PolynomialTask>(instance_, statement, context));
}

Certificate FormCounter::prove(const ProofOptions& options, const Context& context) const {
  return plan(options, context).prove(context);
}

Verdict FormCounter::verify(const Certificate& certificate, const VerifyOptions& options,
                            const Context& context) const {
  return detail::verify_polynomial(instance_, std::nullopt, certificate, options, context);
}

}  // namespace camelot
