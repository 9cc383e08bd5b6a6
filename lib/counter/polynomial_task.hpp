// The task of a polynomial proof, in the dense or the tuple scheme.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "camelot/proof/polynomial.hpp"
#include "counter/task.hpp"
#include "scheme/problem.hpp"

namespace camelot::detail {

[[nodiscard]] Digest digest_of(const ProofInput& input);

// A rejection if the statement is not about this input.
[[nodiscard]] std::optional<Verdict> input_mismatch(const ProofInput& input,
                                                    const Statement& statement);

class PolynomialTask final : public ProofTask {
 public:
  // The statement must be about the input. Throws as make_problem() does, and InvalidArgument if
  // the statement is not valid.
  PolynomialTask(ProofInput input, Statement statement, const Context& context,
                 const TimeCheck& check = {});
  // The task that the planner chose.
  PolynomialTask(const Graph& graph, const Pattern& pattern, CountingProblem problem);

  [[nodiscard]] const ProofInput& input() const { return input_; }
  [[nodiscard]] const Statement& statement() const override { return statement_; }
  [[nodiscard]] std::size_t length() const { return coefficient_count(statement_.levels); }

  // Why the primes cannot determine the answer; empty if they can.
  [[nodiscard]] std::string primes_shortfall() const;
  // Steps 4 to 6 of the verifier, for a certificate with this statement.
  [[nodiscard]] Verdict verify(const Certificate& certificate, const VerifyOptions& options,
                               const Context& context) const;

  [[nodiscard]] Forecast forecast(std::size_t points, const Context& context) const;
  [[nodiscard]] Forecast verify_forecast(const Context& context) const override;
  [[nodiscard]] Forecast prove_forecast(const Context& context) const override;
  [[nodiscard]] Certificate prove(const Context& context) const override;
  // As bind_polynomial().
  [[nodiscard]] AnyPolynomial bind(const Forecast& forecast, const Context& context) const;
  // The same for a verifier, which announces its cost and keeps to its limits.
  [[nodiscard]] AnyPolynomial bind_verifier(const VerifyOptions& options,
                                            const Context& context) const;

  // Reads the count off a true proof.
  [[nodiscard]] Certificate certificate_of(Proof proof, const Context& context) const;

 private:
  ProofInput input_;
  Statement statement_;
  CountingProblem problem_;
};

// A verifier uses the GPU only on demand.
[[nodiscard]] Context verifier_context(Context context);

// The whole verifier of polynomial proofs. The question is the input and `pattern`, which is empty
// for weights.
[[nodiscard]] Verdict verify_polynomial(const ProofInput& input,
                                        const std::optional<Pattern>& pattern,
                                        const Certificate& certificate,
                                        const VerifyOptions& options, const Context& context);

}  // namespace camelot::detail
