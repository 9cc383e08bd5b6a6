// One pass over all of a table's rows, before any is taken for an edge.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "graph/tables/rows.hpp"
#include "graph/tables/spelling.hpp"

namespace camelot::detail {

// The distinct values of a column whose hashes start with enough zeros to leave at most 1,024
// (Wegman's adaptive sampling). Columns keep the same values, so their overlap can be estimated.
class ValueSample {
 public:
  void add(std::uint64_t hash) {
    if (hash <= most_) insert(hash);
  }
  // These are exact up to 1,024 values.
  [[nodiscard]] double distinct() const;
  [[nodiscard]] double shared_with(const ValueSample& other) const;
  [[nodiscard]] bool has_repeat() const { return has_repeat_; }

 private:
  void insert(std::uint64_t hash);

  std::vector<std::uint64_t> slots_;  // Open addressing; 0 is a free slot.
  std::uint64_t most_ = ~std::uint64_t{0};
  std::size_t size_ = 0;
  bool has_repeat_ = false;
};

struct Column {
  std::array<std::size_t, 5> by_sort{};
  std::size_t empties = 0, zeros = 0, arrows = 0;
  bool may_weigh_zero =
      false;  // A fraction or NetworkX's attributes may hold a weight of 0 or less.
  std::uint64_t least = ~std::uint64_t{0}, most = 0;  // Of the natural numbers.
  bool has_plus = false, has_minus = false;
  ValueSample values;

  [[nodiscard]] std::size_t count(Sort sort) const { return by_sort[static_cast<int>(sort)]; }
  // How many fields are not missing.
  [[nodiscard]] std::size_t filled() const;
  // The widest sort that it holds.
  [[nodiscard]] Sort sort() const;
  [[nodiscard]] bool is_numeric() const { return is_number(sort()); }
  [[nodiscard]] bool may_hold_labels() const {
    return sort() == Sort::integer || sort() == Sort::word;
  }
  // No value is repeated, as in a column of ids.
  [[nodiscard]] bool is_key() const { return filled() > 1 && !values.has_repeat(); }
  // It numbers the rows from 0 or 1, in any order.
  [[nodiscard]] bool is_counter() const;
};

[[nodiscard]] inline bool is_arrow(std::string_view field) {
  return field == "->" || field == "--" || field == "<->";
}

// The first row may be a header, so it is left out of every figure until count_first_row().
class Survey {
 public:
  static constexpr std::size_t kMaxColumns = 256;

  Survey(const Source& source, const Dialect& chosen);
  void count_first_row();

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
  std::size_t rows = 0;
  std::size_t copies = 0;        // Of a first row of words, which are not counted before it is.
  bool first_is_reused = false;  // One of its first two fields is among another row's first two.
  std::size_t width = 0, reach = 0;  // The greatest.
  bool is_rectangular = true;
  // The first row of one field, and the first with more or fewer labels than those before it.
  std::optional<Row> lone, odd;
  // The line of the last row, if it alone is narrower than the others and has no line end.
  std::size_t broken_line = 0;
  // The first two fields of the counted rows, if all are small plain integers; else empty. They are
  // usually the ends, and keeping them saves a second pass.
  std::vector<Edge> plain_pairs;
  // As RowReader gives them.
  std::string_view last_preamble;
  LineSample set_aside, marked, continued;

 private:
  template <class AnyRow>
  void count(const AnyRow& row, std::size_t row_width, std::size_t row_reach);
  Sort count_field(std::size_t i, std::string_view field, std::optional<std::uint64_t> natural);
  void drop_plain_pairs();

  ReadBudget* budget_;
  std::size_t plain_limit_;  // 0 once a row is not plain.
  std::vector<Column> columns_;
  std::size_t usual_labels_ = 0;
  bool first_counted_ = false, sample_integers_ = true;
};

}  // namespace camelot::detail
