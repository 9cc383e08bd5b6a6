// The task of a sumcheck certificate: the prover, with the verifier checking each part that it
// makes.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "certify/peel/plan.hpp"
#include "certify/sumcheck_verifier.hpp"
#include "counter/task.hpp"

namespace camelot::detail {

class SumcheckTask final : public ProofTask {
 public:
  // Makes the prover's choices. Throws as SubgraphCounter::plan().
  SumcheckTask(const Graph& graph, const Pattern& pattern, const ProofOptions& options,
               const Context& context);
  // Takes the choices from a header that is about this graph. Throws as SumcheckVerifier.
  SumcheckTask(const Graph& graph, SumcheckHeader header, const Context& context);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const SumcheckVerifier& verifier() const { return verifier_; }
  [[nodiscard]] std::size_t parts() const { return verifier_.header().parts; }
  // The same question, planned for the same memory, in at least so many parts.
  [[nodiscard]] std::shared_ptr<const SumcheckTask> split(std::size_t parts) const;

  [[nodiscard]] const Statement& statement() const override { return verifier_.header().statement; }
  [[nodiscard]] Forecast prove_forecast(const Context& context) const override {
    return forecast(parts(), context);
  }
  [[nodiscard]] Forecast verify_forecast(const Context& context) const override;
  [[nodiscard]] Certificate prove(const Context& context) const override;

  [[nodiscard]] Forecast forecast(std::size_t parts, const Context& context) const;
  // Hands over each of these parts in turn, once it has passed the verifier.
  void prove(std::span<const std::uint32_t> parts, const Context& context,
             const std::function<void(const PeelPart&)>& finished) const;

 private:
  // Stored choices are planned only when there is work, so that assembling needs no prover.
  [[nodiscard]] const PeelPlan& plan(const Context& context) const;
  void require_length() const;

  Graph graph_;
  std::uint64_t memory_budget_;
  mutable std::mutex planning_;
  mutable std::optional<PeelPlan> plan_;
  SumcheckVerifier verifier_;
};

}  // namespace camelot::detail
