// The question on the command line, and the notes that restate it.
#pragma once

#include <optional>

#include "commands.hpp"
#include "graph/pattern_file.hpp"

namespace camelot::cli {

// The arguments that ask a question.
void add_question(CommandLine& line, Arguments& arguments);

// The pattern of the command line. Its colours may depend on the graph's file.
class AskedPattern {
 public:
  explicit AskedPattern(const Arguments& arguments);

  [[nodiscard]] bool is_directed() const { return source_.shape().is_directed(); }
  // With its mode and colours.
  [[nodiscard]] Pattern in(const GraphFile& file) const;

 private:
  const Arguments& arguments_;
  detail::PatternSource source_;
  std::optional<Pattern> listed_;  // With the colours of --pattern-colours.
};

// Reads the instance of --form, and notes the question.
[[nodiscard]] FormCounter asked_weights(const Arguments& arguments);

// A graph and a pattern, or an instance of weights.
class Question {
 public:
  // Reads the input, and notes the question.
  Question(const Arguments& arguments, const Context& context);

  [[nodiscard]] const std::optional<Pattern>& pattern() const { return pattern_; }
  // Null for weights.
  [[nodiscard]] const SubgraphCounter* counter() const { return graph_ ? &*graph_ : nullptr; }
  [[nodiscard]] ProofPlan plan(const ProofOptions& options, const Context& context) const;
  [[nodiscard]] Verdict verify(const Certificate& certificate, const VerifyOptions& options,
                               const Context& context) const;

 private:
  std::optional<Pattern> pattern_;
  std::optional<SubgraphCounter> graph_;
  std::optional<FormCounter> weights_;
};

void note_question(const std::optional<Pattern>& pattern);
// Also notes what the user may not have meant.
void note_question(const Pattern& pattern, const Graph& graph);

}  // namespace camelot::cli
