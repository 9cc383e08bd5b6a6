// The question on the command line, and the notes that restate it.
#pragma once

#include <optional>

#include "camelot/counter/counter.hpp"
#include "graph/pattern_file.hpp"
#include "graph_input.hpp"

namespace camelot::cli {

struct QuestionArguments : GraphArguments {
  std::string form;
  std::vector<std::string> patterns, pattern_colours;
  bool induced = false;

  // Every file that the question may be read from, for require_writable().
  [[nodiscard]] std::vector<std::string> files() const;
};

// The graph and the patterns; and those or --form.
void add_patterns(CommandLine& line, QuestionArguments& arguments);
void add_question(CommandLine& line, QuestionArguments& arguments);

// The patterns of the command line. Their colours may depend on the graph's file.
class AskedPatterns {
 public:
  explicit AskedPatterns(const QuestionArguments& arguments);

  [[nodiscard]] bool is_directed() const;
  // As they were typed, or as FILE#K.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  // With their mode and colours.
  [[nodiscard]] std::vector<Pattern> in(const GraphFile& file) const;

 private:
  const QuestionArguments& arguments_;
  std::vector<std::string> names_;
  std::vector<detail::PatternSource> sources_;
  std::vector<std::string> colour_lists_;  // From --pattern-colours.
};

// Reads the instance of --form, and notes the question.
[[nodiscard]] FormCounter asked_weights(const QuestionArguments& arguments);

void note_question(const std::optional<Pattern>& pattern, std::string_view counted = "copies");
// Also notes what the user may not have meant.
void note_question(const Pattern& pattern, const Graph& graph, std::string_view counted = "copies");
// The same, but briefly if there are many.
void note_questions(const std::vector<Pattern>& patterns, const Graph& graph,
                    std::string_view counted);

}  // namespace camelot::cli
