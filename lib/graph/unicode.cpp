#include "graph/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>

namespace camelot::detail {
namespace {

const utf8proc_uint8_t* utf8_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// The length of the first character, if it is well formed and passes; else 0.
template <class Test>
std::size_t first_character_if(std::string_view text, const Test& test) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(utf8_bytes(text), std::ssize(text), &code);
  return length > 0 && test(code, *utf8proc_get_property(code)) ? length : 0;
}

std::string unicode_mapped(std::string_view text, int options, utf8proc_custom_func change) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto length = utf8proc_map_custom(utf8_bytes(text), std::ssize(text), &mapped,
                                          static_cast<utf8proc_option_t>(options), change, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  if (length == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return length < 0 ? std::string(text) : std::string(mapped, mapped + length);
}

}  // namespace

std::size_t printable_length(std::string_view text) {
  return first_character_if(text, [](auto code, const auto& kind) {
    return kind.category != UTF8PROC_CATEGORY_CC && code != 0xfffe && code != 0xffff;
  });
}

std::size_t unseen_at_start(std::string_view text) {
  return first_character_if(text, [](auto, const auto& kind) {
    return kind.category == UTF8PROC_CATEGORY_ZS ||
           (kind.category == UTF8PROC_CATEGORY_CF &&
            kind.boundclass == UTF8PROC_BOUNDCLASS_CONTROL);
  });
}

std::size_t unseen_at_end(std::string_view text) {
  for (std::size_t length = 1; length <= std::min<std::size_t>(text.size(), 4); ++length) {
    if (unseen_at_start(text.substr(text.size() - length)) == length) return length;
  }
  return 0;
}

std::string normal_form(std::string_view text) {
  return unicode_mapped(text, UTF8PROC_COMPOSE, [](utf8proc_int32_t code, void*) {
    constexpr auto kNarrowed = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
    utf8proc_int32_t narrow = code;
    const bool is_wide = utf8proc_get_property(code)->decomp_type == UTF8PROC_DECOMP_TYPE_WIDE;
    return is_wide && utf8proc_decompose_char(code, &narrow, 1, kNarrowed, nullptr) == 1 ? narrow
                                                                                         : code;
  });
}

std::string without_case(std::string_view text) {
  return unicode_mapped(text, UTF8PROC_CASEFOLD, nullptr);
}

std::string utf8_of(unsigned code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  return {bytes.begin(), bytes.begin() + length};
}

}  // namespace camelot::detail
