// The rows and fields of an edge list.
#pragma once

#include <string_view>
#include <vector>

#include "graph/read/text.hpp"

namespace camelot::detail {

using Fields = std::vector<std::string_view>;

[[nodiscard]] bool starts_with_integers(const Fields& row);
// The number of fields that are not empty.
[[nodiscard]] std::size_t filled_count(const Fields& row);

class RowReader {
 public:
  // Stands for any run of spaces and tabs.
  static constexpr char kBlanks = ' ';

  // Chooses the separator from the first rows.
  explicit RowReader(const Lines& lines);

  // Moves to the next row that is not a comment and has a field that is not empty.
  bool next();
  // Without their surrounding blanks and quotes. A doubled quote within stays doubled, which keeps
  // labels distinct and in order.
  [[nodiscard]] const Fields& fields() const { return fields_; }
  [[nodiscard]] const Lines& lines() const { return lines_; }
  [[nodiscard]] char separator() const { return separator_; }

 private:
  bool next_line();
  // False if a quote is left open.
  bool split(std::string_view row, char separator);
  // Two integers are an edge whatever separates them.
  void split_integers(std::string_view row);

  Lines lines_;
  char separator_ = kBlanks;
  Fields fields_;
};

}  // namespace camelot::detail
