// The two grammars of rows: a delimited table, and words between blanks.
//
// A table follows RFC 4180, with one separator for the file. Blanks around a field are no part of
// it. Words may be quoted as its fields are, and a `#` after them starts a remark. In both, a row
// may end with NetworkX's `{...}`, which is one field, and a line that starts with `#`, `%` or `//`
// is a comment unless the dialect takes it for a row.
//
// The splitting is not a library's because it starts anywhere in a text, copies no field, and knows
// those comments and braces. libcsv split the same CSV at 480 MB/s, against 840.
#pragma once

#include <array>
#include <deque>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/read/pieces.hpp"

namespace camelot::detail {

using Fields = std::span<const std::string_view>;

// Stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

struct Dialect {
  // Where a line that starts with a comment's mark is a row, if it is as wide as the others.
  enum class Marked { nowhere, below_first_row, anywhere };

  char separator = kBlanks;
  std::size_t width = 0;  // Of most of the first rows, or RowReader::kAllFields if any will do.
  Marked marked = Marked::nowhere;

  [[nodiscard]] bool is_table() const { return separator != kBlanks; }
};

// From the options, or else from the first rows. Throws if those fit two separators equally.
[[nodiscard]] Dialect choose_dialect(const Source& source);

// A row that outlives its reader.
struct Row {
  std::vector<std::string> fields{};
  std::size_t line = 0;
  std::string text{};

  // Empty past the row's end.
  [[nodiscard]] std::string_view operator[](std::size_t i) const {
    return i < fields.size() ? std::string_view(fields[i]) : std::string_view();
  }
  [[nodiscard]] std::size_t size() const { return fields.size(); }
};

// Some lines of a kind, and how many there are in all.
struct LineSample {
  std::size_t count = 0;
  std::vector<Row> rows{};

  static constexpr std::size_t kKeptLines = 100;
  void append(const LineSample& later);
};

class RowReader {
 public:
  static constexpr std::size_t kAllFields = std::numeric_limits<std::size_t>::max();

  // If the text is cut, moving past its last whole row throws NeedsMoreText.
  RowReader(const Source& source, const Dialect& dialect, std::size_t kept_fields = kAllFields);
  // For the rows that start in a piece below the first row.
  RowReader(const Source& source, const Dialect& dialect, std::size_t kept_fields,
            const Piece& piece);
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader();

  // Moves to the next row that has a field that is not empty.
  bool next();
  // The line that next() would look at first. A caller that has read some lines itself may move on.
  [[nodiscard]] TextPlace place() const { return {std::to_address(rest_.begin()), lines_passed_}; }
  void move_to(TextPlace place) {
    rest_ = {place.at, rest_.data() + rest_.size()};
    lines_passed_ = place.lines_before;
  }
  // No row that starts there or later is read, nor one that the end of a cut text breaks.
  void stop_at(const char* limit) { limit_ = limit, is_bounded_ = true; }

  // The first `kept_fields`, without their quotes. Valid until next().
  [[nodiscard]] Fields fields() const { return fields_; }
  // Empty past the row's end.
  [[nodiscard]] std::string_view operator[](std::size_t i) const {
    return i < fields_.size() ? fields_[i] : std::string_view();
  }
  [[nodiscard]] std::size_t width() const { return width_; }
  // The width without the empty fields at the end.
  [[nodiscard]] std::size_t reach() const { return reach_; }
  // Where the row starts.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Row copy() const;

  // These tell of all the text that has been passed.
  // Whether a field has gone on after its closing quote, and was taken as it is written.
  [[nodiscard]] bool saw_stray_quote() const { return stray_quote_; }
  // The last comment above the first row, without its mark.
  [[nodiscard]] std::string_view last_preamble() const { return preamble_; }
  // Comments that would have fitted as rows.
  [[nodiscard]] const LineSample& set_aside() const { return set_aside_; }
  // Rows that start like comments, and rows that go on over several lines.
  [[nodiscard]] const LineSample& marked() const { return marked_; }
  [[nodiscard]] const LineSample& continued() const { return continued_; }

 private:
  // Both return where they stopped; null if a quote is not closed.
  const char* split(const char* at, const char* end);
  const char* take_quoted(const char* open, const char* end);
  void keep(std::string_view field);
  bool is_row_despite_mark(std::string_view line);
  void record(LineSample& sample) const;
  [[nodiscard]] bool pads(char c) const {
    return is_blank(c) && (c != dialect_.separator || c == kBlanks);
  }
  [[nodiscard]] bool stops(char c) const { return stops_[static_cast<unsigned char>(c)]; }

  const Source& source_;
  Dialect dialect_;
  std::size_t kept_fields_;
  std::array<bool, 256> stops_{};  // What ends a field that has no quotes.
  std::string_view rest_, text_, preamble_;
  const char* limit_;  // No row starts here or later.
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
  std::size_t width_ = 0, reach_ = 0, line_ = 0, lines_passed_ = 0, line_breaks_ = 0;
  bool started_ = false, stray_quote_ = false, is_bounded_ = false, ran_out_ = false;
  LineSample set_aside_, marked_, continued_;
};

// Refuses a file, and shows `rows` as they were split.
[[noreturn]] void refuse_rows(std::span<const Row> rows, std::size_t line, const std::string& cause,
                              std::vector<Advice> advice = {});

}  // namespace camelot::detail
