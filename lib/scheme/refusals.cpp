#include "scheme/refusals.hpp"

#include <array>
#include <cmath>
#include <utility>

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

std::string question_text(const Statement& question) {
  constexpr std::array kCounted{"copies", "one-to-one maps", "homomorphisms"};
  constexpr std::array kRows{"", " at each vertex", " at each edge", " at each arc"};
  const auto& patterns = question.patterns;
  return text("the {}{}{} of {}{}",
              question.has_weights || question.has_vertex_weights ? "weighted " : "",
              question.rooted ? "rooted " : "", kCounted[static_cast<int>(question.counted)],
              patterns.size() > 1 ? quantity(patterns.size(), "pattern")
                                  : spelled(patterns.empty() ? *question.pattern : patterns[0]),
              kRows[static_cast<int>(question.per)]);
}

Verdict other_kind(const Statement& stated, const Statement& asked) {
  return rejected(Rejection::other_pattern, text("it is for another question: {}, not {}",
                                                 question_text(stated), question_text(asked)));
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
