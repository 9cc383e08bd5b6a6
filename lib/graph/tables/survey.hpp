// One pass over all of a table's rows, before any is taken for an edge.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "graph/tables/column.hpp"
#include "graph/tables/rows.hpp"

namespace camelot::detail {

// What some consecutive rows show.
struct RowFigures {
  std::size_t rows = 0;
  std::size_t copies = 0;        // Of a first row of words, which are not counted before it is.
  bool first_is_reused = false;  // One of its first two fields is among another row's first two.
  std::size_t width = 0, reach = 0;  // The greatest.
  bool is_rectangular = true;
  // The first row of one field, and the first with more or fewer labels than those before it.
  std::optional<Row> lone, odd;
  // As RowReader gives them.
  LineSample set_aside, marked, continued;

  std::vector<Column> columns;
  std::size_t usual_labels = 0;  // Those of `first_labelled`.
  std::optional<Row> first_labelled;

  void append(const RowFigures& later);
};

// The first row may be a header, so it is left out of every figure until count_first_row().
class Survey : public RowFigures {
 public:
  static constexpr std::size_t kMaxColumns = 256;

  Survey(const Source& source, const Dialect& chosen);
  void count_first_row();
  // Goes on with a stream's next window, and returns where it stopped. Only that window's pairs
  // are kept.
  TextPlace count_window(const Source& window, TextPlace start);

  [[nodiscard]] const Row& first() const { return head.front(); }
  // The rows of `head` that have been counted.
  [[nodiscard]] std::span<const Row> data() const {
    return std::span(head).subspan(first_counted_ ? 0 : 1);
  }
  // Empty past the last.
  [[nodiscard]] const Column& column(std::size_t i) const;
  [[nodiscard]] double shared(std::size_t i, std::size_t j) const {
    return column(i).values.shared_with(column(j).values);
  }
  [[noreturn]] void refuse(std::size_t line, const std::string& cause,
                           std::vector<Advice> advice = {}) const {
    refuse_rows(head, line, cause, std::move(advice));
  }

  Dialect dialect;
  std::vector<Row> titles;  // Above a header.
  std::vector<Row> head;    // The first rows after them.
  std::size_t first_width = 0;
  // The line of the last row, if it alone is narrower than the others and has no line end.
  std::size_t broken_line = 0;
  // The first two fields of the counted rows, in any order, if all are small plain integers; else
  // empty. They are usually the ends, and keeping them saves a second pass.
  Pairs plain_pairs;
  std::string_view last_preamble;  // As RowReader gives it.
  TextPlace end;                   // Of the rows that were counted.

 private:
  class Counter;

  void count_below_head(const Source& source, TextPlace start);
  // For a last row with no line end, before it is counted.
  void note_if_broken(std::size_t line, std::size_t row_width);

  ReadBudget* budget_;
  std::size_t plain_limit_;  // 0 once a row is not plain.
  bool first_counted_ = false, may_be_header_ = false, sample_integers_ = true;
};

}  // namespace camelot::detail
