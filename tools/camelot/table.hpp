// A result with many rows, written as it is made.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace camelot::cli {

// A name as a cell that readers of tables, and spreadsheets, take for that text and nothing else.
[[nodiscard]] std::string table_cell(std::string_view name);

// Rows of cells on standard output: separated by tabs, or as the JSON arrays of one array.
class Table {
 public:
  // `opening` is the header row, or the JSON up to the rows. `prefix` starts each row of text.
  Table(bool json, std::string opening, std::string prefix);

  // `cell` is from table_cell(), or is a JSON string.
  void add_cell(std::string_view cell);
  void add_digits(std::string_view digits);
  void add_counts(std::span<const std::uint64_t> counts);
  // Throws ResourceError if the output has failed.
  void end_row();
  void finish();

 private:
  void separate();

  bool json_;
  std::string buffer_, prefix_;
  bool first_row_ = true, first_cell_ = true;
};

// These throw ResourceError if the output fails, so that no more work is done for nothing.
void write_out(std::string_view text);
void flush_out();

}  // namespace camelot::cli
