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
#include <vector>

namespace camelot {

/// @brief A non-negative integer that never wraps. For n words, sums, comparisons and division by a
/// word take time O(n), and products and text O(n^2).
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
    for (std::common_type_t<I, std::uint64_t> rest = value; rest != 0; rest >>= 32) {
      words_.push_back(static_cast<std::uint32_t>(rest));
    }
  }
  /// @brief The number with these base-2^32 digits, least significant first.
  [[nodiscard]] static Natural from_words(std::span<const std::uint32_t> words);
  /// @brief Reads decimal digits.
  /// @throws ParseError if `text` is empty, holds anything else, or has over 100,000 digits.
  [[nodiscard]] static Natural from_string(std::string_view text);

  /// @brief The base-2^32 digits, least significant first, with no leading zero.
  [[nodiscard]] std::span<const std::uint32_t> words() const noexcept { return words_; }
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
  /// @throws InvalidArgument if `divisor` is 0 or not below 2^32.
  Natural& operator/=(std::uint64_t divisor);

  /// @brief The sum.
  friend Natural operator+(Natural a, const Natural& b) { return a += b; }
  /// @brief The difference, as operator-=().
  friend Natural operator-(Natural a, const Natural& b) { return a -= b; }
  /// @brief The product.
  friend Natural operator*(Natural a, const Natural& b) { return a *= b; }
  /// @brief The quotient, as operator/=().
  friend Natural operator/(Natural a, std::uint64_t divisor) { return a /= divisor; }
  /// @brief The remainder of operator/=().
  friend std::uint32_t operator%(Natural a, std::uint64_t divisor) { return a.divide(divisor); }
  /// @brief Equality.
  friend bool operator==(const Natural& a, const Natural& b) = default;
  /// @brief Numerical order.
  friend std::strong_ordering operator<=>(const Natural& a, const Natural& b) noexcept {
    return a.compare(b);
  }

 private:
  [[noreturn]] static void throw_negative();
  [[nodiscard]] std::strong_ordering compare(const Natural& b) const noexcept;
  std::uint32_t divide(std::uint64_t divisor);
  void trim() noexcept;

  std::vector<std::uint32_t> words_;
};

/// @brief The number in decimal.
[[nodiscard]] std::string to_string(const Natural& number);

/// @brief Writes the number in decimal.
std::ostream& operator<<(std::ostream& out, const Natural& number);

}  // namespace camelot
