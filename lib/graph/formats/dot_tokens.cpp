#include "graph/formats/dot_tokens.hpp"

#include <algorithm>

namespace camelot::detail {
namespace {

bool is_in_dot_name(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80) != 0 || is_digit(c);
}

// Of -?(.DIGITS|DIGITS(.DIGITS?)?), or 0.
std::size_t numeral_length(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t sign = text.starts_with('-');
  std::size_t end = std::min(text.find_first_not_of(kDigits, sign), text.size());
  const bool has_point = text.substr(end).starts_with('.');
  if (has_point) end = std::min(text.find_first_not_of(kDigits, end + 1), text.size());
  return end > sign + has_point ? end : 0;
}

}  // namespace

bool DotTokens::is(std::string_view word) const {
  if (kind_ != Kind::keyword) return kind_ == Kind::mark && token_ == word;
  return lower_case(token_) == word;
}

bool DotTokens::take(std::string_view word) { return is(word) && (advance(), true); }

void DotTokens::expect(std::string_view word) {
  if (!take(word)) fail_expected(excerpt(word));
}

std::string_view DotTokens::id(std::string_view what) {
  if (!is_id()) fail_expected(what);
  const auto found = token_;
  advance();
  return found;
}

void DotTokens::fail_expected(std::string_view what) const {
  throw LineError(line_, text("expected {}, found {}", what,
                              at_end() ? "the end; the file may be cut short" : excerpt(token_)));
}

void DotTokens::fail_unclosed(const char* what) const {
  if (source_.is_cut) throw NeedsMoreText();
  throw LineError(lines_passed_ + 1, text("{} is opened and not closed", what));
}

std::string_view DotTokens::pass(std::size_t size) {
  const auto passed = rest_.substr(0, size);
  for (std::size_t i = 0; i < passed.size(); ++i) {
    if (!is_line_end(passed[i]) || ending_length(rest_.substr(i)) != 1) continue;
    if (++lines_passed_ % kLinesBetweenChecks == 0) check_cancelled(source_.context);
  }
  rest_.remove_prefix(passed.size());
  return passed;
}

void DotTokens::skip_space() {
  while (!rest_.empty()) {
    if (is_white(rest_[0])) {
      pass(1);
    } else if (rest_[0] == '#' || rest_.starts_with("//")) {
      pass(std::ranges::find_if(rest_, is_line_end) - rest_.begin());
    } else if (rest_.starts_with("/*")) {
      const auto close = rest_.find("*/", 2);
      if (close == rest_.npos) fail_unclosed("a comment");
      pass(close + 2);
    } else {
      return;
    }
  }
  if (source_.is_cut) throw NeedsMoreText();
}

// A backslash escapes only a quote and a line end, and + joins two strings.
std::string_view DotTokens::take_quoted() {
  std::string joined;
  for (bool is_first = true;; is_first = false) {
    std::size_t close = 1;
    while (close < rest_.size() && rest_[close] != '"') close += rest_[close] == '\\' ? 2 : 1;
    if (close >= rest_.size()) fail_unclosed("a quote");
    auto inside = pass(close + 1).substr(1, close - 1);
    skip_space();
    const bool goes_on = rest_.starts_with('+');
    if (is_first && !goes_on && inside.find('\\') == inside.npos) return inside;
    source_.budget.take(sizeof(std::string) + inside.size());
    while (!inside.empty()) {
      const std::size_t size = inside[0] == '\\' ? 2 : 1;
      if (size == 2 && is_line_end(inside[1])) {
        inside.remove_prefix(1 + ending_length(inside.substr(1)));
        continue;
      }
      joined += inside.starts_with("\\\"") ? "\"" : inside.substr(0, size);
      inside.remove_prefix(size);
    }
    if (!goes_on) return rewritten_.emplace_back(std::move(joined));
    pass(1), skip_space();
    if (!rest_.starts_with('"')) throw LineError(lines_passed_ + 1, "expected a quote after +");
  }
}

std::string_view DotTokens::take_html() {
  for (std::size_t at = 0, depth = 0; at < rest_.size(); ++at) {
    depth += rest_[at] == '<';
    if (rest_[at] == '>' && --depth == 0) return pass(at + 1).substr(1, at - 1);
  }
  fail_unclosed("a string in angle brackets");
}

void DotTokens::advance() {
  skip_space();
  line_ = lines_passed_ + 1;
  kind_ = rest_.empty() ? Kind::end : Kind::id;
  if (rest_.empty()) return;
  if (rest_[0] == '"' || rest_[0] == '<') {
    token_ = rest_[0] == '"' ? take_quoted() : take_html();
  } else if (const std::size_t length = numeral_length(rest_); length != 0) {
    // Graphviz would make two names of it.
    if (length < rest_.size() && (is_in_dot_name(rest_[length]) || rest_[length] == '.')) {
      const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_white));
      throw LineError(line_, text("the name in {} starts like a number, and so needs double quotes",
                                  excerpt(word)));
    }
    token_ = pass(length);
  } else if (is_in_dot_name(rest_[0])) {
    constexpr std::size_t kLongestKeyword = 8;
    token_ = pass(std::ranges::find_if_not(rest_, is_in_dot_name) - rest_.begin());
    if (token_.size() <= kLongestKeyword &&
        is_among(lower_case(token_), "node edge graph digraph subgraph strict"))
      kind_ = Kind::keyword;
  } else {
    kind_ = Kind::mark;
    token_ = pass(rest_.starts_with("->") || rest_.starts_with("--") ? 2 : 1);
  }
}

}  // namespace camelot::detail
