#include "graph/read/lines.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "core/execution.hpp"

namespace camelot::detail {
namespace {

// It passes eight bytes at once if none is a control character as low as CR.
std::size_t line_length(std::string_view text) {
  constexpr std::uint64_t kBytes = 0x0101010101010101;
  std::size_t length = 0;
  for (std::uint64_t word = 0; length + sizeof word <= text.size();) {
    std::memcpy(&word, text.data() + length, sizeof word);
    const std::uint64_t low = (word - ('\r' + 1) * kBytes) & ~word & 0x80 * kBytes;
    length += std::countr_zero(low) / 8;
    if (low == 0) continue;
    if (is_line_end(text[length])) return length;
    ++length;
  }
  while (length < text.size() && !is_line_end(text[length])) ++length;
  return length;
}

}  // namespace

[[gnu::flatten]] std::optional<double> to_real(std::string_view word) {
  if (word.empty()) return std::nullopt;
  if (const auto whole = to_natural(word)) return static_cast<double>(*whole);
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 1;  // Kept if the number is too large or too small, and so is not zero.
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error == std::errc::invalid_argument || end != word.end()) return std::nullopt;
  return value;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

[[gnu::flatten]] bool is_among(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (take_word(words) == word) return true;
  }
  return false;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMaxBytes = 60;
  std::string shown(text.substr(0, kMaxBytes));
  for (char& c : shown) c = static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? ' ' : c;
  return '"' + shown + (text.size() > kMaxBytes ? "...\"" : "\"");
}

[[gnu::flatten]] bool Lines::next() {
  if (rest_.empty()) return is_cut_ ? throw NeedsMoreText() : false;
  if (++number_ % kLinesBetweenChecks == 0) check_cancelled(*context_);
  const std::size_t length = line_length(rest_);
  raw_ = rest_.substr(0, length);
  line_ = trimmed(raw_);
  rest_.remove_prefix(length);
  rest_.remove_prefix(ending_length(rest_));
  return true;
}

[[gnu::flatten]] bool Lines::next_content(std::string_view comment_marks) {
  while (next()) {
    if (!line_.empty() && std::ranges::find(comment_marks, line_.front()) == comment_marks.end())
      return true;
  }
  return false;
}

std::uint64_t Lines::natural(std::string_view what) {
  const auto text = word();
  const auto value = to_natural(text);
  if (!value) fail_expected(what, text);
  return *value;
}

double Lines::real(std::string_view what) {
  const auto text = word();
  const auto value = to_real(text);
  if (!value) fail_expected(what, text);
  return *value;
}

Vertex Lines::vertex(std::size_t vertex_count) {
  // The usual word is read in one pass. Any other is read again, to say what is wrong with it.
  constexpr std::ptrdiff_t kMostDigits = 10;
  const char *at = line_.data(), *const end = at + line_.size();
  while (at != end && is_blank(*at)) ++at;
  const char* const first = at;
  std::uint64_t value = 0;
  for (; at != end && is_digit(*at); ++at) value = 10 * value + (*at - '0');
  if (at != first && at - first <= kMostDigits && (at == end || is_blank(*at))) [[likely]] {
    line_ = {at, end};
  } else {
    value = natural("a vertex number");
  }
  if (value == 0 || value > vertex_count) {
    fail(text("vertex {} is not from 1 to {}", value, vertex_count));
  }
  return static_cast<Vertex>(value - 1);
}

std::size_t Lines::vertex_count() {
  const auto count = natural("the number of vertices");
  if (count > Graph::kMaxVertices) {
    fail(text("{} vertices are more than the limit of {}", count, Graph::kMaxVertices));
  }
  return count;
}

void Lines::fail_expected(std::string_view what, std::string_view found) const {
  fail(text("expected {}, found {}", what, found.empty() ? "nothing" : excerpt(found)));
}

}  // namespace camelot::detail
