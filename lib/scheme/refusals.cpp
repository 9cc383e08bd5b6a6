#include "scheme/refusals.hpp"

#include <cmath>

#include "camelot/core/error.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

std::string spelled(const Pattern& pattern) {
  std::string words = pattern.text();
  const char* before = " in the colours ";
  for (const auto& name : pattern.colours()) words += std::exchange(before, ",") + name;
  return words;
}

}  // namespace

Verdict other_graph(const Digest& stated, const Digest& asked) {
  return rejected(
      Rejection::other_input,
      text("it is for another graph, with the digest {} and not {}, or for the same one with other "
           "directions or colours, or with its vertices in another order: labels sort bytewise "
           "unless all are integers, so n10 comes before n2",
           to_hex(stated), to_hex(asked)));
}

Verdict other_pattern(const Pattern& stated, const Pattern& asked) {
  return rejected(Rejection::other_pattern,
                  text("it is for another pattern: {}, not {}", spelled(stated), spelled(asked)));
}

Verdict other_mode(const Pattern& stated) {
  return rejected(Rejection::other_mode,
                  stated.is_induced()
                      ? "it counts induced copies, and the question is of all copies"
                      : "it counts all copies, and the question is of induced copies");
}

void require_time(double seconds, const VerifyOptions& options) {
  if (seconds <= options.max_seconds) return;
  throw ResourceError(
      text("verifying is predicted to take {:.3g} s or more, and the limit is {:g} s", seconds,
           options.max_seconds),
      {{Setting::max_seconds, text("{:.0f}", std::ceil(2 * seconds)), "to allow that"}});
}

void admit(const Forecast& cost, const VerifyOptions& options) {
  require_time(cost.seconds, options);
  if (options.announce) options.announce(cost);
}

}  // namespace camelot::detail
