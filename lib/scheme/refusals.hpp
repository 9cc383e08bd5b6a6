// The words in which both verifiers turn down another question, or a check that costs too much.
#pragma once

#include "camelot/core/digest.hpp"
#include "camelot/graph/pattern.hpp"
#include "camelot/proof/forecast.hpp"
#include "camelot/scheme/statement.hpp"

namespace camelot::detail {

[[nodiscard]] Verdict other_graph(const Digest& stated, const Digest& asked);
[[nodiscard]] Verdict other_pattern(const Pattern& stated, const Pattern& asked);
// For two questions that differ in more than their patterns.
[[nodiscard]] Verdict other_kind(const Statement& stated, const Statement& asked);
[[nodiscard]] Verdict other_mode(const Pattern& stated);

// Such as "the weighted copies of 21 patterns at each vertex".
[[nodiscard]] std::string question_text(const Statement& question);

// Throws ResourceError if a check of at least so many seconds is past the limit.
void require_time(double seconds, const VerifyOptions& options);
// As require_time(), and then announces the cost.
void admit(const Forecast& cost, const VerifyOptions& options);

}  // namespace camelot::detail
