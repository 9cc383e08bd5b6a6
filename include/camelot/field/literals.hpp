/// @file
/// @brief The suffix `_p`, for moduli too wide for a built-in integer.
#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "camelot/field/detail/limbs.hpp"

namespace camelot {
namespace detail {

// A wide number as a template argument. It is empty because nvcc cannot name a kernel whose
// arguments depend on a struct that holds an array.
template <std::uint64_t... Limbs>
struct WideConstant {
  static constexpr std::size_t kLimbs = sizeof...(Limbs);
  static constexpr WideUint<kLimbs> kValue{{Limbs...}};

  operator Natural() const { return kValue; }
};

// 16 for anything but a digit.
constexpr unsigned digit_value(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
  if (digit >= 'A' && digit <= 'F') return digit - 'A' + 10;
  return 16;
}

struct ParsedLiteral {
  WideUint<kMaxLimbs> value{};
  bool is_integer = true;
  bool fits = true;
};

template <char... Text>
constexpr ParsedLiteral parse_literal() {
  constexpr char kText[] = {Text..., '\0'};
  const bool hexadecimal = kText[0] == '0' && (kText[1] == 'x' || kText[1] == 'X');
  const bool binary = kText[0] == '0' && (kText[1] == 'b' || kText[1] == 'B');
  const unsigned base = hexadecimal ? 16 : binary ? 2 : kText[0] == '0' ? 8 : 10;
  ParsedLiteral parsed;
  for (std::size_t i = hexadecimal || binary ? 2 : 0; i < sizeof...(Text); ++i) {
    if (kText[i] == '\'') continue;
    Uint128 carry = digit_value(kText[i]);
    if (carry >= base) parsed.is_integer = false;
    for (std::uint64_t& limb : parsed.value.limbs) {
      carry += Uint128{limb} * base;
      limb = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) parsed.fits = false;
  }
  return parsed;
}

template <char... Text>
inline constexpr ParsedLiteral kParsedLiteral = parse_literal<Text...>();

template <char... Text, std::size_t... Index>
constexpr auto wide_constant(std::index_sequence<Index...>) {
  return WideConstant<kParsedLiteral<Text...>.value.limbs[Index]...>{};
}

}  // namespace detail

/// @brief Holds the suffix `_p`: write `using namespace camelot::literals`.
inline namespace literals {

/// @brief An integer literal of up to 1024 bits, in any base, as the modulus of a Zp, as one of
/// its elements or as an exponent.
///
/// Every spelling of a number gives the same field type. A number below 2^64 is a built-in integer,
/// so `Zp<7_p>` is `Zp<7>`. Digit separators are allowed.
///
/// For a literal of 65 to 128 bits, nvcc 13.0 warns `integer constant is too large`. The value is
/// right all the same, and `-diag-suppress 23` silences the warning.
template <char... Text>
CAMELOT_HOST_DEVICE constexpr auto operator""_p() noexcept {
  constexpr detail::ParsedLiteral kParsed = detail::kParsedLiteral<Text...>;
  static_assert(kParsed.is_integer, "_p: the literal must be an integer");
  static_assert(kParsed.fits, "_p: the literal may have at most 1024 bits");
  constexpr unsigned kBits = detail::significant_bits(kParsed.value);
  constexpr std::uint64_t kLow = kParsed.value.limbs[0];
  if constexpr (kBits > 64) {
    return decltype(detail::wide_constant<Text...>(
        std::make_index_sequence<(kBits + 63) / 64>{})){};
  } else if constexpr (kLow <= INT_MAX) {
    return static_cast<int>(kLow);
  } else if constexpr (kLow <= INT64_MAX) {
    return static_cast<std::int64_t>(kLow);
  } else {
    return kLow;
  }
}

}  // namespace literals
}  // namespace camelot
