// Lines, words and numbers of a text file, and errors that name the line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/error.hpp"
#include "camelot/graph/graph.hpp"
#include "core/text.hpp"

namespace camelot::detail {

// A fault in a graph file, at line 0 if no one line is to blame. The caller adds the file's name.
struct LineError : ParseError {
  LineError(std::size_t line_number, const std::string& message, std::vector<Advice> ways = {})
      : ParseError(message, std::move(ways)), line(line_number) {}
  std::size_t line;
};

// Only the start of a text has been read, and that does not settle what was asked of it.
struct NeedsMoreText {};

// Runs `action`, and gives its faults the file's name.
template <class Action>
void naming(const std::string& name, const Action& action) {
  try {
    action();
  } catch (const LineError& error) {
    const auto line = error.line == 0 ? "" : text(":{}", error.line);
    throw ParseError(text("{}{}: {}", name, line, error.what()),
                     {error.advice().begin(), error.advice().end()});
  }
}

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_white(char c) { return is_blank(c) || is_line_end(c); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// A folder is compiled as one, and the compiler's allowance for inlining then runs out. So what is
// done for each word says that it must be inlined, or that all which it calls must be.
[[gnu::always_inline]] inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

// Removes and returns the first blank-separated word; empty if there is none.
[[gnu::always_inline]] inline std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word(text.begin(), text.begin() + length);
  text.remove_prefix(length);
  return word;
}

// The value of 1 to 18 decimal digits.
[[gnu::always_inline]] inline std::optional<std::uint64_t> to_natural(std::string_view word) {
  constexpr std::size_t kMaxDigits = 18;
  if (word.empty() || word.size() > kMaxDigits) return std::nullopt;
  std::uint64_t value = 0;
  for (const char c : word) {
    if (!is_digit(c)) return std::nullopt;
    value = 10 * value + (c - '0');
  }
  return value;
}

[[nodiscard]] std::optional<double> to_real(std::string_view word);

[[nodiscard]] std::string lower_case(std::string_view text);

// Whether `word` is among the blank-separated `words`.
[[nodiscard]] bool is_among(std::string_view word, std::string_view words);

// The start of a user's text, in quotes and without control characters, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

// The length of the line ending that `text` starts with. Python's csv module ends lines with
// CR CR LF on Windows.
[[gnu::always_inline]] inline std::size_t ending_length(std::string_view text) {
  if (text.empty() || text[0] == '\n') return text.empty() ? 0 : 1;
  if (text[0] != '\r' || text.size() < 2) return 1;
  return text[1] == '\n' ? 2 : text.size() > 2 && text[1] == '\r' && text[2] == '\n' ? 3 : 1;
}

inline constexpr std::size_t kLinesBetweenChecks = 1 << 16;  // For cancellation.

// The start of a line.
struct TextPlace {
  const char* at = nullptr;
  std::size_t lines_before = 0;
};

// Walks over lines that end in LF, CRLF or CR.
class Lines {
 public:
  // If the text `is_cut`, moving past its end throws NeedsMoreText.
  Lines(std::string_view text, const Context& context, std::size_t lines_before = 0,
        bool is_cut = false)
      : rest_(text), number_(lines_before), context_(&context), is_cut_(is_cut) {}

  // Moves to the next line; false at the end of the text.
  bool next();
  // Moves to the next line that is not blank and does not start with one of `comment_marks`.
  bool next_content(std::string_view comment_marks);

  // What is left of the line. It starts with no blanks at either end.
  [[nodiscard]] std::string_view line() const { return line_; }
  // The line with its blanks, which matter between tabs.
  [[nodiscard]] std::string_view raw_line() const { return raw_; }
  // Where the next line starts.
  [[nodiscard]] TextPlace place() const { return {std::to_address(rest_.begin()), number_}; }
  // From 1.
  [[nodiscard]] std::size_t number() const { return number_; }

  // Passes over blanks, and then over `c` if it is there.
  void skip(char c) {
    line_ = trimmed(line_);
    if (line_.starts_with(c)) line_.remove_prefix(1);
  }
  // These take the line's next word. All but word() fail unless it is what they return.
  std::string_view word() { return take_word(line_); }
  std::uint64_t natural(std::string_view what);
  double real(std::string_view what);
  // The file numbers vertices from 1, and the result from 0.
  Vertex vertex(std::size_t vertex_count);
  std::size_t vertex_count();

  [[noreturn]] void fail(const std::string& message) const { throw LineError(number_, message); }
  [[noreturn]] void fail_expected(std::string_view what, std::string_view found) const;

 private:
  std::string_view rest_, raw_, line_;
  std::size_t number_;
  const Context* context_;
  bool is_cut_;
};

}  // namespace camelot::detail
