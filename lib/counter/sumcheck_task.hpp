// The task of a sumcheck certificate: parts that are proved and checked alone, and then joined.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "camelot/count/query.hpp"
#include "camelot/scheme/options.hpp"
#include "certify/check/inputs.hpp"
#include "counter/task.hpp"

namespace camelot::detail {

class SumcheckTask : public ProofTask {
 public:
  using Finished = std::function<void(std::size_t part, std::string_view bytes)>;

  [[nodiscard]] virtual std::size_t parts() const = 0;
  [[nodiscard]] virtual std::size_t part_size(std::size_t part) const = 0;
  // Of proving so many of the parts, and checking each.
  [[nodiscard]] virtual Forecast forecast(std::size_t parts, const Context& context) const = 0;
  // Hands over each of these parts in turn.
  virtual void prove(std::span<const std::uint32_t> parts, const Context& context,
                     const Finished& finished) const = 0;
  [[nodiscard]] virtual Verdict check(std::size_t part, std::string_view bytes,
                                      const Context& context) const = 0;
  // Of checking each of the parts alone.
  [[nodiscard]] virtual Forecast check_forecast(const Context& context) const = 0;
  // From all the parts, in order. Throws Error if it fails its own check.
  [[nodiscard]] virtual Certificate join(std::string_view parts, const Context& context) const = 0;

  [[nodiscard]] Forecast prove_forecast(const Context& context) const final {
    return forecast(parts(), context);
  }
  [[nodiscard]] Certificate prove(const Context& context) const final;
};

// What a job stores of a sumcheck task.
struct StoredSumcheck {
  std::string header;
  check::Subject subject;
};

// A certificate of version 2 whose choices are made here. Throws as SubgraphCounter::plan().
[[nodiscard]] std::shared_ptr<const SumcheckTask> plan_sumcheck(const Graph& graph,
                                                                const Query& query,
                                                                const ProofOptions& options,
                                                                const Context& context);
// The task of plan_sumcheck(), planned again in at least so many parts if it has fewer.
[[nodiscard]] std::pair<std::shared_ptr<const SumcheckTask>, StoredSumcheck> for_job(
    std::shared_ptr<const SumcheckTask> task, std::size_t parts);

// For a header of either version that is about this subject. Throws ParseError.
[[nodiscard]] std::shared_ptr<const SumcheckTask> stored_sumcheck(const StoredSumcheck& stored,
                                                                  const Context& context);
[[nodiscard]] std::shared_ptr<const SumcheckTask> first_sumcheck(const StoredSumcheck& stored,
                                                                 const Context& context);

// Whether the bytes start as a sumcheck certificate of version 2 does.
[[nodiscard]] bool is_second_sumcheck(std::string_view bytes);

}  // namespace camelot::detail
