// The questions of `count`, `census` and `orbits`, for the commands that certify their answers.
#pragma once

#include "answers.hpp"
#include "question.hpp"

namespace camelot::cli {

struct CountArguments : QuestionArguments {
  AnswerFlags answer;
  Per per = Per::graph;
  bool maps = false, homomorphisms = false;

  // The flags that say what is counted.
  void add_counted(CommandLine& line);
};

// These refuse the flags that they would ignore. The first refers to its arguments.
[[nodiscard]] Asking count_asking(const CountArguments& arguments);
[[nodiscard]] Asking census_asking(const GraphArguments& arguments, unsigned size, bool connected);
[[nodiscard]] Asking orbit_asking(const GraphArguments& arguments, unsigned size, bool edges,
                                  bool each = false);

}  // namespace camelot::cli
