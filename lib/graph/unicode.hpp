// What the readers and writers ask of Unicode. It keeps utf8proc in one file.
#pragma once

#include <string>
#include <string_view>

namespace camelot::detail {

// The length of the character that starts `text`; 0 if it is malformed, a control, or one of the
// two that XML forbids.
[[nodiscard]] std::size_t printable_length(std::string_view text);

// The length of a space or an invisible mark at that end of `text`; 0 if there is none. Tabs are
// not counted, nor are joiners, which belong to a word.
[[nodiscard]] std::size_t unseen_at_start(std::string_view text);
[[nodiscard]] std::size_t unseen_at_end(std::string_view text);

// These give malformed text back as it is.
// With accents composed, and wide letters made narrow.
[[nodiscard]] std::string normal_form(std::string_view text);
[[nodiscard]] std::string without_case(std::string_view text);

// Empty if there is no such character.
[[nodiscard]] std::string utf8_of(unsigned code);

}  // namespace camelot::detail
