#include "camelot/counter/counter.hpp"

#include "classic/instance_polynomial.hpp"
#include "core/execution.hpp"
#include "counter/polynomial_task.hpp"
#include "counter/sumcheck_task.hpp"
#include "scheme/dense/dense.hpp"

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
  if (options.scheme == Scheme::sumcheck) {
    return ProofPlan(
        std::make_shared<const detail::SumcheckTask>(graph_, pattern, options, context));
  }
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

Verdict SubgraphCounter::verify(const Pattern& pattern, const Certificate& certificate,
                                const VerifyOptions& options, const Context& context) const {
  if (certificate.statement().scheme == Scheme::sumcheck) {
    return detail::verify_sumcheck(graph_, pattern, certificate.to_bytes(), options, context);
  }
  return detail::verify_polynomial(graph_, pattern, certificate, options, context);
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
