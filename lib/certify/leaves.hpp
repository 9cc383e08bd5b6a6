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
};

// Completes a header that has its question and its graph's outline, but for the answer. It has at
// least so many parts. The choice depends on neither the device, the threads nor timing.
[[nodiscard]] LeafPlans choose_leaves(check::Header& header, const check::Subject& subject,
                                      Method method, std::size_t parts, const Context& context);

// For leaves that were chosen before.
[[nodiscard]] LeafPlans plan_leaves(const check::Header& header, const check::Subject& subject,
                                    const Context& context);

}  // namespace camelot::detail
