#include "graph/read/lines.hpp"

#include <charconv>

#include "core/execution.hpp"

namespace camelot::detail {

std::optional<double> to_real(std::string_view word) {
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

bool is_among(std::string_view word, std::string_view words) {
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

bool Lines::next() {
  if (rest_.empty()) return is_cut_ ? throw NeedsMoreText() : false;
  if (++number_ % kLinesBetweenChecks == 0) check_cancelled(*context_);
  std::size_t length = 0;
  while (length < rest_.size() && !is_line_end(rest_[length])) ++length;
  raw_ = rest_.substr(0, length);
  line_ = trimmed(raw_);
  rest_.remove_prefix(length);
  rest_.remove_prefix(ending_length(rest_));
  return true;
}

bool Lines::next_content(std::string_view comment_marks) {
  while (next()) {
    if (!line_.empty() && comment_marks.find(line_.front()) == comment_marks.npos) return true;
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
  const auto value = natural("a vertex number");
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
