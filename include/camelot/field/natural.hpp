/// @file
/// @brief Non-negative integers of any size: the type of an exact count.
#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "camelot/field/detail/small_words.hpp"

namespace camelot {

/// @brief A non-negative integer that never wraps. For n words, sums, comparisons and division by a
/// word take time O(n), and products, other divisions and text O(n^2). A number below 2^128 needs
/// no allocation.
class Natural {
 public:
  /// @brief Zero.
  Natural() = default;
  /// @brief The value of a built-in integer.
  /// @throws InvalidArgument if `value` is negative.
  template <std::integral I>
  Natural(I value) {
    if constexpr (std::is_signed_v<I>) {
      if (value < 0) throw_negative();
    }
    words_ = detail::SmallWords::of<std::common_type_t<I, std::uint64_t>>(value);
  }
  /// @brief The number with these base-2^32 digits, least significant first.
  [[nodiscard]] static Natural from_words(std::span<const std::uint32_t> words);
  /// @brief Reads decimal digits.
  /// @throws ParseError if `text` is empty, holds anything else, or has over 100,000 digits.
  [[nodiscard]] static Natural from_string(std::string_view text);

  /// @brief The base-2^32 digits, least significant first, with no leading zero. They are valid
  /// until the number is changed, moved or destroyed.
  [[nodiscard]] std::span<const std::uint32_t> words() const noexcept {
    return {words_.data(), words_.size()};
  }
  /// @brief The number of binary digits; 0 for zero.
  [[nodiscard]] std::size_t bit_width() const noexcept;
  /// @brief The value as a machine integer.
  /// @throws InvalidArgument if it is 2^64 or more.
  [[nodiscard]] std::uint64_t to_uint64() const;
  /// @brief The value as a floating-point number, rounded.
  [[nodiscard]] double to_double() const noexcept;

  /// @brief Adds `b`.
  Natural& operator+=(const Natural& b);
  /// @brief Subtracts `b`.
  /// @throws InvalidArgument if the result would be negative.
  Natural& operator-=(const Natural& b);
  /// @brief Multiplies by `b`.
  Natural& operator*=(const Natural& b);
  /// @brief Divides by `divisor`, rounding down.
  /// @throws InvalidArgument if `divisor` is 0.
  Natural& operator/=(const Natural& divisor);
  /// @brief Keeps the remainder of operator/=().
  Natural& operator%=(const Natural& divisor);

  /// @brief The sum.
  friend Natural operator+(Natural a, const Natural& b) { return std::move(a += b); }
  /// @brief The difference, as operator-=().
  friend Natural operator-(Natural a, const Natural& b) { return std::move(a -= b); }
  /// @brief The product.
  friend Natural operator*(Natural a, const Natural& b) { return std::move(a *= b); }
  /// @brief The quotient, as operator/=().
  friend Natural operator/(Natural a, const Natural& divisor) { return std::move(a /= divisor); }
  /// @brief The remainder of operator/=().
  friend Natural operator%(Natural a, const Natural& divisor) { return std::move(a %= divisor); }
  /// @brief The remainder by a built-in integer: a `uint32_t`, or a `uint64_t` if `I` has 64 bits.
  template <std::integral I>
    requires(sizeof(I) <= sizeof(std::uint64_t))
  friend auto operator%(Natural a, I divisor) {
    using Remainder = std::conditional_t<sizeof(I) <= 4, std::uint32_t, std::uint64_t>;
    return static_cast<Remainder>((a %= divisor).to_uint64());
  }
  /// @brief Equality.
  friend bool operator==(const Natural& a, const Natural& b) noexcept { return a.compare(b) == 0; }
  /// @brief Numerical order.
  friend std::strong_ordering operator<=>(const Natural& a, const Natural& b) noexcept {
    return a.compare(b);
  }

 private:
  [[noreturn]] static void throw_negative();
  [[nodiscard]] std::strong_ordering compare(const Natural& b) const noexcept;
  // Keeps the quotient, and returns the remainder.
  Natural divide(const Natural& divisor);

  detail::SmallWords words_;
};

/// @brief The number in decimal.
[[nodiscard]] std::string to_string(const Natural& number);

/// @brief Writes the number in decimal.
std::ostream& operator<<(std::ostream& out, const Natural& number);

}  // namespace camelot
