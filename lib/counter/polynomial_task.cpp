#include "counter/polynomial_task.hpp"

#include <utility>

#include "classic/instance_polynomial.hpp"
#include "core/text.hpp"
#include "counter/statement.hpp"
#include "proof/polynomial/protocol.hpp"
#include "scheme/binding.hpp"
#include "scheme/refusals.hpp"

namespace camelot::detail {
namespace {

CountingProblem derive_problem(const ProofInput& input, const Statement& statement,
                               const Context& context, const TimeCheck& check) {
  if (const auto* instance = std::get_if<classic::Instance>(&input)) {
    return {{}, instance_polynomial(*instance, statement.levels), instance->prime() - 1, 1};
  }
  return make_problem(std::get<Graph>(input), *statement.pattern,
                      {statement.scheme, statement.levels, statement.groups}, context, check);
}

}  // namespace

Digest digest_of(const ProofInput& input) {
  return std::visit([](const auto& held) { return held.digest(); }, input);
}

std::optional<Verdict> input_mismatch(const ProofInput& input, const Statement& statement) {
  const auto other = [](const std::string& what) {
    return rejected(Rejection::other_input, "it is for " + what);
  };
  const auto* instance = std::get_if<classic::Instance>(&input);
  if (instance != nullptr && statement.pattern) return other("a graph, not for weights");
  if (instance == nullptr && !statement.pattern) return other("weights, not for a graph");
  if (const auto* graph = std::get_if<Graph>(&input);
      graph != nullptr &&
      (graph->is_directed() || graph->is_coloured() || graph->has_edge_colours())) {
    return other("a graph with no arcs and no colours");
  }
  if (const auto digest = digest_of(input); digest != statement.input) {
    if (instance == nullptr) return other_graph(statement.input, digest);
    return other(text("another instance, with the digest {} and not {}", to_hex(statement.input),
                      to_hex(digest)));
  }
  if (instance != nullptr && statement.primes != std::vector{instance->prime()}) {
    return rejected(Rejection::other_input, "its prime is not the instance's");
  }
  return std::nullopt;
}

PolynomialTask::PolynomialTask(ProofInput input, Statement statement, const Context& context,
                               const TimeCheck& check)
    : input_(std::move(input)),
      statement_(std::move(statement)),
      problem_(derive_problem(input_, statement_, context, check)) {
  require_valid(statement_);
}

PolynomialTask::PolynomialTask(const Graph& graph, const Pattern& pattern, CountingProblem problem)
    : input_(graph),
      statement_{graph.digest(),        pattern,
                 problem.choice.scheme, problem.choice.levels,
                 problem.choice.groups, primes_exceeding(problem.bound)},
      problem_(std::move(problem)) {
  require_valid(statement_);
}

std::string PolynomialTask::primes_shortfall() const {
  Natural product = 1;
  for (const auto prime : statement_.primes) product *= prime;
  if (product > problem_.bound) return {};
  return text("it has too few primes: their product {} does not exceed the bound {} on the answer",
              to_string(product), to_string(problem_.bound));
}

Verdict PolynomialTask::verify(const Certificate& certificate, const VerifyOptions& options,
                               const Context& context) const {
  if (const auto reason = primes_shortfall(); !reason.empty())
    return rejected(Rejection::malformed, reason);
  const Natural sum = certificate.proof().sum(node_count(statement_.levels), context);
  if (const Natural expected = certificate.count() * problem_.divisor; sum != expected) {
    return rejected(Rejection::wrong_count,
                    text("its count does not match its polynomial, which sums to {} where a count "
                         "of {} needs {}",
                         to_string(sum), to_string(certificate.count()), to_string(expected)));
  }
  return verify_any(bind_verifier(options, context), certificate.proof(), options.bits, context);
}

Forecast PolynomialTask::forecast(std::size_t points, const Context& context) const {
  return forecast_points(*problem_.polynomial, points, context);
}

Forecast PolynomialTask::verify_forecast(const Context& context) const {
  const std::size_t points = verifying_points(statement_.primes, length(), kDefaultVerifyBits);
  return PiecewisePlan(*problem_.polynomial, points, verifier_context(context)).forecast;
}

Forecast PolynomialTask::prove_forecast(const Context& context) const {
  return forecast(proving_points(statement_.primes, length()), context);
}

Certificate PolynomialTask::prove(const Context& context) const {
  const Forecast cost = prove_forecast(context);
  Context settled = context;
  settled.device = cost.device;
  return certificate_of(prove_any(bind(cost, settled), settled), settled);
}

AnyPolynomial PolynomialTask::bind(const Forecast& forecast, const Context& context) const {
  return bind_polynomial(*problem_.polynomial, statement_.primes, forecast, context);
}

AnyPolynomial PolynomialTask::bind_verifier(const VerifyOptions& options,
                                            const Context& context) const {
  const PiecewisePlan plan(*problem_.polynomial,
                           verifying_points(statement_.primes, length(), options.bits), context);
  admit(plan.forecast, options);
  return plan.bind(statement_.primes, context);
}

Certificate PolynomialTask::certificate_of(Proof proof, const Context& context) const {
  const Natural sum = proof.sum(node_count(statement_.levels), context);
  if (sum > problem_.bound || sum % problem_.divisor != 0) {
    throw Error("the polynomial sums to " + to_string(sum) +
                ", which no count can give: the hardware may be faulty");
  }
  return {statement_, sum / problem_.divisor, std::move(proof)};
}

Context verifier_context(Context context) {
  if (context.device == Device::automatic) context.device = Device::cpu;
  return context;
}

// The steps are numbered as in docs/proofs.md. A Certificate has passed step 2 by existing.
Verdict verify_polynomial(const ProofInput& input, const std::optional<Pattern>& pattern,
                          const Certificate& certificate, const VerifyOptions& options,
                          const Context& context) {
  const Context verifier = verifier_context(context);
  const Statement& statement = certificate.statement();

  if (auto other = input_mismatch(input, statement)) return *other;  // Step 1.
  if (pattern && !pattern->isomorphic(*statement.pattern))
    return other_pattern(*statement.pattern, *pattern);
  if (pattern && pattern->is_induced() != statement.pattern->is_induced())
    return other_mode(*statement.pattern);
  const PolynomialTask task(input, statement, verifier,
                            [&](double seconds) { require_time(seconds, options); });  // Step 3.
  return task.verify(certificate, options, verifier);
}

}  // namespace camelot::detail
