#include "table.hpp"

#include <charconv>
#include <iostream>

#include "camelot/core/error.hpp"
#include "support/program.hpp"

namespace camelot::cli {
namespace {

// Apostrophes are skipped too, so that adding one never makes two names the same.
bool starts_formula(std::string_view name) {
  const auto first = name.find_first_not_of(" '");
  if (first == name.npos || std::string_view("=+-@").find(name[first]) == name.npos) return false;
  const bool negative_integer =
      name[0] == '-' && name.find_first_not_of("0123456789", 1) == name.npos;
  return !negative_integer;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

std::string table_cell(std::string_view name) {
  auto cell = printable(replaced(std::string(name), "\\x", "\\x5cx"));
  if (starts_formula(cell)) cell.insert(0, 1, '\'');
  if (cell.find('"') == cell.npos) return cell;
  return '"' + replaced(cell, "\"", "\"\"") + '"';
}

Table::Table(bool json, std::string opening, std::string prefix)
    : json_(json), buffer_(std::move(opening)), prefix_(std::move(prefix)) {}

void Table::separate() {
  if (!first_cell_) {
    buffer_ += json_ ? ',' : '\t';
  } else if (json_) {
    buffer_ += first_row_ ? "[" : ",[";
  } else {
    buffer_ += prefix_;
  }
  first_row_ = first_cell_ = false;
}

void Table::add_cell(std::string_view cell) {
  separate();
  buffer_ += cell;
}

void Table::add_digits(std::string_view digits) {
  separate();
  if (json_) buffer_ += '"';
  buffer_ += digits;
  if (json_) buffer_ += '"';
}

void Table::add_counts(std::span<const std::uint64_t> counts) {
  char digits[20];
  for (const auto count : counts) {
    add_digits({digits, std::to_chars(digits, std::end(digits), count).ptr});
  }
}

void Table::end_row() {
  constexpr std::size_t kBufferBytes = 1 << 16;
  buffer_ += json_ ? ']' : '\n';
  first_cell_ = true;
  if (buffer_.size() < kBufferBytes) return;
  write_out(buffer_);
  buffer_.clear();
}

void Table::finish() { write_out(json_ ? buffer_ + "]}\n" : buffer_); }

void write_out(std::string_view text) {
  clear_progress();
  if (!(std::cout << text)) throw ResourceError("cannot write to standard output");
}

void flush_out() {
  std::cout.flush();
  write_out({});
}

}  // namespace camelot::cli
