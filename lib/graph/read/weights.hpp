// Weights as exact decimal text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "camelot/graph/read.hpp"
#include "graph/read/lines.hpp"

namespace camelot::detail {

// Whether an entry that is listed with the weight 0 is an edge. Throws LineError if the rule does
// not say, and it matters.
[[nodiscard]] bool zero_is_edge(ZeroRule zeros, bool is_loop, std::size_t line);
// Throws InvalidArgument unless the rule suits a matrix that has every entry.
void require_rule_for_full_matrix(ZeroRule zeros);

// The one spelling of a decimal number, as GraphFile::weights has it. Throws LineError if `written`
// is anything else.
[[nodiscard]] std::string exact_weight(std::string_view written, std::size_t line);

// The same for what is left of the line, which must be one number.
[[nodiscard]] std::string last_weight(Lines& lines);

[[nodiscard]] std::string negated(const std::string& weight);

// Whether `written` has the form of a number, with a point or a comma, whatever its size.
[[nodiscard]] bool is_decimal(std::string_view written);

// The weights of one table. Its decimal mark may be a comma, and only all of them together can show
// that the mark in 1,234 does not separate thousands.
class TableWeights {
 public:
  explicit TableWeights(char separator) : separator_(separator) {}

  [[nodiscard]] std::string read(std::string_view written, std::size_t line);
  // Throws LineError if the mark is still in doubt.
  void finish() const;

 private:
  char separator_, mark_ = 0;
  std::string first_;  // That has a mark.
  std::size_t first_line_ = 0;
  bool is_sure_ = false;
};

// Whether `source` is the word for a value that the file does not name.
[[nodiscard]] bool is_unnamed_weight(std::string_view source);

// Throws InvalidArgument unless it is that, or empty.
void require_unnamed_weight(std::string_view source, std::string_view format);

}  // namespace camelot::detail
