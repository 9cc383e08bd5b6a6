// The words and marks of Graphviz's DOT.
#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "graph/formats/formats.hpp"

namespace camelot::detail {

// Throws LineError for a token that is malformed, and NeedsMoreText at the end of a cut text.
class DotTokens {
 public:
  explicit DotTokens(const Source& source) : source_(source), rest_(source.text) { advance(); }

  [[nodiscard]] bool at_end() const { return kind_ == Kind::end; }
  [[nodiscard]] std::size_t line() const { return line_; }
  // Whether the token is this mark, or this keyword in any letter case.
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] bool is_id() const { return kind_ == Kind::id; }
  // The text after the token.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  // These move past the token if it is the one wanted. Otherwise the last two throw.
  bool take(std::string_view word);
  void expect(std::string_view word);
  // It stays valid while this object lives.
  std::string_view id(std::string_view what);
  [[noreturn]] void fail_expected(std::string_view what) const;

 private:
  enum class Kind { end, mark, keyword, id };

  void advance();
  void skip_space();
  std::string_view pass(std::size_t size);
  std::string_view take_quoted();
  std::string_view take_html();
  [[noreturn]] void fail_unclosed(const char* what) const;

  const Source& source_;
  std::string_view rest_, token_;
  Kind kind_ = Kind::end;
  std::size_t line_ = 1, lines_passed_ = 0;
  std::deque<std::string> rewritten_;
};

}  // namespace camelot::detail
