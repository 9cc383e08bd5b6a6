#include "graph/tables/spelling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "graph/read/lines.hpp"
#include "graph/unicode.hpp"

namespace camelot::detail {
namespace {

using namespace std::string_view_literals;

bool is_letter(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80) != 0; }

// An integer written with an exponent, if no digit of it can have been rounded away.
std::optional<std::int64_t> exact_with_exponent(std::string_view label) {
  constexpr double kExactBelow = 1e15;
  const auto mark = label.find_first_of("eE");
  if (mark == label.npos || !label.substr(mark + 1).starts_with('+')) return std::nullopt;
  const auto value = to_real(label);
  const auto exponent = to_natural(label.substr(mark + 2));
  if (!value || !exponent || std::abs(*value) >= kExactBelow || *value != std::trunc(*value)) {
    return std::nullopt;
  }
  const std::size_t digits = std::ranges::count_if(label.substr(0, mark), is_digit);
  constexpr std::size_t kSpreadsheetDigits = 3;  // They show at least as many of a long number.
  if (digits >= kSpreadsheetDigits && digits <= *exponent) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

// Such as 0.5, 1,5, 80%, 2020-01-31, 1/2/2020 or 12:30.
bool is_measure(std::string_view field) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  if (field.empty() || !(is_digit(field[0]) || field[0] == '.')) return false;
  std::size_t marks = 0, dashes = 0, points = 0;
  for (const char c : field) {
    if (is_digit(c)) continue;
    if (".,-/:%+eETZ "sv.find(c) == std::string_view::npos) return false;
    dashes += c == '-' || c == '/';
    points += c == '.';
    marks += c == ',' || c == ':' || c == '%';
  }
  // More points make an address or a section number.
  const bool is_spaced = field.find(' ') != field.npos;
  return points <= 1 && (!is_spaced || dashes >= 2) &&
         (points + marks != 0 || dashes == 2 || to_real(field));
}

}  // namespace

[[gnu::flatten]] Sort sort_of(std::string_view field) {
  if (is_integer(field)) return Sort::integer;
  if (is_missing(field)) return Sort::missing;
  if (is_letter(field[0])) return Sort::word;
  if (field.starts_with('{') && field.ends_with('}')) return Sort::measure;
  if (std::ranges::none_of(field, [](char c) { return is_digit(c) || is_letter(c); })) {
    return Sort::symbol;
  }
  if (!is_measure(field)) return Sort::word;
  return exact_with_exponent(field) ? Sort::integer : Sort::measure;
}

bool is_integer(std::string_view label) {
  if (label.starts_with('-') || label.starts_with('+')) label.remove_prefix(1);
  std::size_t digits = 0;
  while (digits < label.size() && is_digit(label[digits])) ++digits;
  if (digits == 0 || digits == label.size()) return digits != 0;
  return label[digits] == '.' && label.find_first_not_of('0', digits + 1) == label.npos;
}

std::optional<double> weight_in(std::string_view field) {
  if (field.starts_with('{')) {
    constexpr std::string_view kKey = "'weight':";
    const auto at = std::min(field.find(kKey), field.find(R"("weight":)"));
    if (at == field.npos) return std::nullopt;
    field.remove_prefix(at + kKey.size());
    field = trimmed(field.substr(0, field.find_first_of(",}")));
    // NumPy 2 writes np.float64(0.5).
    if (field.ends_with(')')) field = field.substr(0, field.size() - 1).substr(field.find('(') + 1);
  }
  if (field.find(',') == field.npos) return to_real(field);
  std::string number(field);
  std::ranges::replace(number, ',', '.');
  return to_real(number);
}

bool is_missing(std::string_view field) {
  static constexpr std::array kMarkers{
      "NA"sv,   "N/A"sv,   "n/a"sv,    "NaN"sv,     "nan"sv, "NULL"sv, "null"sv, "None"sv, "<NA>"sv,
      "#N/A"sv, "#REF!"sv, "#NAME?"sv, "#VALUE!"sv, "\\N"sv, "-"sv,    "?"sv,    "."sv};
  if (field.empty()) return true;
  if ("Nn<#\\-?."sv.find(field[0]) == std::string_view::npos) return false;
  return std::ranges::find(kMarkers, field) != kMarkers.end();
}

std::string_view without_punctuation(std::string_view label) {
  constexpr std::string_view kOpening = "([{";
  constexpr std::string_view kClosing = ")]}";
  const auto is_plain = [](char c) { return is_digit(c) || (is_letter(c) && (c & 0x80) == 0); };
  if (label.empty() || (is_plain(label.front()) && is_plain(label.back()))) return label;
  std::ptrdiff_t open = 0;
  for (const char c : label) {
    open += (kOpening.find(c) != kOpening.npos) - (kClosing.find(c) != kClosing.npos);
  }
  for (auto before = label.npos; label.size() < before && label.size() > 1;) {
    before = label.size();
    if (open > 0 && kOpening.find(label.front()) != kOpening.npos) {
      label.remove_prefix(1);
      --open;
    } else if (open < 0 && kClosing.find(label.back()) != kClosing.npos) {
      label.remove_suffix(1);
      ++open;
    } else if (before > 2 && label.front() == label.back() &&
               (label.front() == '\'' || label.front() == '"')) {
      label = label.substr(1, before - 2);
    }
    // The last of these ends a file of DOS.
    const std::size_t last =
        ",;:\x1a"sv.find(label.back()) != label.npos ? 1 : unseen_at_end(label);
    if (last < label.size()) label.remove_suffix(last);
    const std::size_t first = ",;\x1a"sv.find(label[0]) != label.npos ? 1 : unseen_at_start(label);
    if (first < label.size()) label.remove_prefix(first);
  }
  return label;
}

std::string plain_spelling(std::string_view label) {
  if (!is_integer(label)) {
    const auto value = exact_with_exponent(label);
    return value ? std::to_string(*value) : std::string(label);
  }
  auto digits = label.substr(0, label.find('.'));
  digits.remove_prefix(std::min(digits.find_first_not_of("+-0"), digits.size()));
  if (digits.empty()) return "0";
  return std::string(label.starts_with('-') ? 1 : 0, '-').append(digits);
}

std::string colour_spelling(std::string_view colour) {
  for (const std::string_view minus : {"\u2212", "\u2013"}) {
    if (!colour.starts_with(minus)) continue;
    const auto rest = colour.substr(minus.size());
    if (rest.empty() || is_integer(rest)) return plain_spelling(std::string("-").append(rest));
  }
  return plain_spelling(colour);
}

std::vector<std::string> colours_in_cell(std::string_view cell) {
  std::vector<std::string> colours;
  while (!cell.empty()) {
    const auto end = std::min(cell.find('|'), cell.size());
    const auto colour = trimmed(cell.substr(0, end));
    cell.remove_prefix(std::min(end + 1, cell.size()));
    if (colour == "-" || !is_missing(colour)) colours.push_back(colour_spelling(colour));
  }
  return colours;
}

}  // namespace camelot::detail
