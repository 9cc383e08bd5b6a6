// An input and a statement about it, with all that proving and verifying derive from the two.
#pragma once

#include <variant>

#include "camelot/classic/classic.hpp"
#include "camelot/counter/certificate.hpp"
#include "camelot/proof/forecast.hpp"

namespace camelot::detail {

using ProofInput = std::variant<Graph, classic::Instance>;

// What stands behind a ProofPlan or a Job: a PolynomialTask or a SumcheckTask.
class ProofTask {
 public:
  virtual ~ProofTask() = default;

  [[nodiscard]] virtual const Statement& statement() const = 0;
  [[nodiscard]] virtual Forecast prove_forecast(const Context& context) const = 0;
  [[nodiscard]] virtual Forecast verify_forecast(const Context& context) const = 0;
  [[nodiscard]] virtual Certificate prove(const Context& context) const = 0;
};

}  // namespace camelot::detail
