#include "graph/read/rows.hpp"

#include <algorithm>
#include <array>

#include "graph/read/labels.hpp"

namespace camelot::detail {
namespace {

// In order of preference: commas and blanks are common inside fields, and tabs are not.
constexpr std::array kSeparators{'\t', ';', ',', RowReader::kBlanks};
constexpr std::size_t kSampleRows = 50;
constexpr std::size_t kMaxLinesInRow = 100;

// The length of the quoted field that `row` starts with, with its quotes; npos if it stays open.
std::size_t quoted_length(std::string_view row) {
  auto quote = row.find('"', 1);
  while (quote != row.npos && row.substr(quote).starts_with("\"\"")) {
    quote = row.find('"', quote + 2);
  }
  return quote == row.npos ? quote : quote + 1;
}

}  // namespace

bool starts_with_integers(const Fields& row) {
  return row.size() >= 2 && is_integer(row[0]) && is_integer(row[1]);
}

std::size_t filled_count(const Fields& row) {
  return std::ranges::count_if(row, [](auto field) { return !field.empty(); });
}

RowReader::RowReader(const Lines& lines) : lines_(lines) {
  std::array<std::size_t, kSeparators.size()> rows_split{};
  std::size_t rows = 0;
  std::size_t integer_pairs = 0;
  for (; rows < kSampleRows && next_line(); ++rows) {
    for (std::size_t i = 0; i < kSeparators.size(); ++i) {
      split(lines_.raw_line(), kSeparators[i]);
      rows_split[i] += filled_count(fields_) >= 2;
    }
    integer_pairs += starts_with_integers(fields_);
  }
  lines_ = lines;
  // In "1 2 0,5" the comma belongs to a weight.
  if (integer_pairs == rows) return;
  // Blanks also split titles and names, so they must win clearly.
  const auto best = std::max_element(rows_split.begin(), rows_split.end() - 1);
  if (2 * *best > rows_split.back()) separator_ = kSeparators[best - rows_split.begin()];
}

bool RowReader::next_line() {
  while (lines_.next_content("#%")) {
    if (!lines_.line().starts_with("//")) return true;
  }
  return false;
}

bool RowReader::split(std::string_view row, char separator) {
  fields_.clear();
  if (row.ends_with('}')) row = row.substr(0, row.find(" {"));  // NetworkX's attributes.
  const auto separates = [&](char c) {
    return separator == kBlanks ? is_blank(c) : c == separator;
  };
  const auto pads = [&](char c) { return is_blank(c) && (separator == kBlanks || c != separator); };
  while (true) {
    while (!row.empty() && pads(row.front())) row.remove_prefix(1);
    if (row.empty() || (fields_.size() >= 2 && row.front() == '#')) return true;
    const auto quoted = row.front() == '"' ? quoted_length(row) : 0;
    if (quoted == row.npos) return false;
    std::size_t length = quoted;
    for (; length < row.size() && !separates(row[length]); ++length) {
      if (row[length] == ' ' && row.substr(length).starts_with(" # "))
        row = row.substr(0, length + 1);
    }
    const auto field = trimmed(row.substr(0, length));
    fields_.push_back(field.size() == quoted && quoted != 0 ? trimmed(field.substr(1, quoted - 2))
                                                            : field);
    row.remove_prefix(std::min(length + 1, row.size()));
  }
}

void RowReader::split_integers(std::string_view row) {
  for (const char separator : kSeparators) {
    split(row, separator);
    if (starts_with_integers(fields_)) return;
  }
  split(row, separator_);
}

bool RowReader::next() {
  while (next_line()) {
    auto row = lines_.raw_line();
    const auto first_line = lines_.number();
    while (!split(row, separator_)) {
      if (lines_.number() - first_line == kMaxLinesInRow || !lines_.next()) {
        throw LineError(first_line, "a quote is opened and not closed");
      }
      row = {row.begin(), lines_.raw_line().end()};
    }
    if (fields_.size() == 1) split_integers(row);
    if (fields_.size() >= 3 && (fields_[1] == "--" || fields_[1] == "->" || fields_[1] == "<->")) {
      fields_.erase(fields_.begin() + 1);
    }
    if (filled_count(fields_) != 0) return true;
  }
  return false;
}

}  // namespace camelot::detail
