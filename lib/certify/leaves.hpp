// The choice of a certificate's leaves: the pattern's listing, or the terms of its formula.
#pragma once

#include <optional>
#include <vector>

#include "certify/check/inputs.hpp"
#include "certify/peel/plan.hpp"
#include "certify/terms/term_plan.hpp"

namespace camelot::detail {

// One of the two is set.
struct LeafPlans {
  std::optional<PeelPlan> listing;
  TermPlan terms;
  // Of very many terms, only a few were sampled. That serves a forecast, and gives each part's
  // size. To prove them takes schedule_terms() and then plan_leaves().
  bool is_survey = false;
};

// Completes a header that has its question and its graph's outline, but for the answer. It has at
// least so many parts. The choice depends on neither the device, the threads nor timing.
[[nodiscard]] LeafPlans choose_leaves(check::Header& header, const check::Subject& subject,
                                      Method method, std::size_t parts, const Context& context);

void schedule_terms(check::Header& header, const Graph& graph, const Context& context);

// For leaves that were chosen before.
[[nodiscard]] LeafPlans plan_leaves(const check::Header& header, const check::Subject& subject,
                                    const Context& context);

}  // namespace camelot::detail
