// What one field looks like.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace camelot::detail {

enum class Sort {
  missing,  // Empty, or a marker such as NA.
  integer,
  measure,  // A fraction, a date, a time, or NetworkX's attributes: seldom a vertex.
  symbol,   // Punctuation alone.
  word,
};

constexpr bool is_number(Sort sort) { return sort == Sort::integer || sort == Sort::measure; }

[[nodiscard]] Sort sort_of(std::string_view field);

// Decimal digits of any length, with an optional sign, and optionally a point and zeros.
[[nodiscard]] bool is_integer(std::string_view label);

// A number, also with a decimal comma, or the weight among NetworkX's attributes.
[[nodiscard]] std::optional<double> weight_in(std::string_view field);

// Empty, or what R, pandas, SQL and spreadsheets write for no value.
[[nodiscard]] bool is_missing(std::string_view field);

// Without separators or unmatched brackets at its ends, enclosing quotes, or invisible spaces.
[[nodiscard]] std::string_view without_punctuation(std::string_view label);

// An integer's shortest spelling, also from one such as 1e+05; any other label as it is.
[[nodiscard]] std::string plain_spelling(std::string_view label);

// The same of an edge's colour. Signs are written as 1, +1 and 1.0, and with any kind of minus.
[[nodiscard]] std::string colour_spelling(std::string_view colour);

// The colours in a cell such as `a|b`, of which a missing value is none.
[[nodiscard]] std::vector<std::string> colours_in_cell(std::string_view cell);

}  // namespace camelot::detail
