/// @file
/// @brief Signed integers of any size.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "camelot/field/natural.hpp"

namespace camelot {

/// @brief An integer that never wraps: a sign and a Natural, whose costs it has.
class Integer {
 public:
  /// @brief Zero.
  Integer() = default;
  /// @brief The value of a built-in integer.
  template <std::integral I>
  Integer(I value) {
    if constexpr (std::is_signed_v<I>) negative_ = value < 0;
    // The least value of a type has no negative in it.
    magnitude_ = negative_ ? Natural(0 - (value + 1)) + 1 : Natural(value);
  }
  /// @brief The same number.
  Integer(Natural value) noexcept : magnitude_(std::move(value)) {}
  /// @brief Reads an optional `-` and then what Natural::from_string() reads.
  /// @throws ParseError for any other text.
  [[nodiscard]] static Integer from_string(std::string_view text);

  /// @brief Whether it is below zero.
  [[nodiscard]] bool is_negative() const noexcept { return negative_ && magnitude_ != 0; }
  /// @brief The absolute value.
  [[nodiscard]] const Natural& magnitude() const noexcept { return magnitude_; }
  /// @brief The value as a machine integer.
  /// @throws InvalidArgument if it does not fit.
  [[nodiscard]] std::int64_t to_int64() const;
  /// @brief The value as a floating-point number, rounded.
  [[nodiscard]] double to_double() const noexcept;
  /// @brief The least non-negative number that is congruent to this one.
  /// @throws InvalidArgument if `modulus` is 0.
  [[nodiscard]] Natural modulo(const Natural& modulus) const;

  /// @brief Adds `b`.
  Integer& operator+=(const Integer& b);
  /// @brief Subtracts `b`.
  Integer& operator-=(const Integer& b) { return *this += -b; }
  /// @brief Multiplies by `b`.
  Integer& operator*=(const Integer& b);

  /// @brief The negative.
  friend Integer operator-(Integer a) noexcept {
    a.negative_ = !a.negative_;
    return a;
  }
  /// @brief The sum.
  friend Integer operator+(Integer a, const Integer& b) { return std::move(a += b); }
  /// @brief The difference.
  friend Integer operator-(Integer a, const Integer& b) { return std::move(a -= b); }
  /// @brief The product.
  friend Integer operator*(Integer a, const Integer& b) { return std::move(a *= b); }
  /// @brief Equality.
  friend bool operator==(const Integer& a, const Integer& b) noexcept { return (a <=> b) == 0; }
  /// @brief Numerical order.
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) noexcept {
    if (a.is_negative() != b.is_negative()) return b.is_negative() <=> a.is_negative();
    return a.is_negative() ? b.magnitude_ <=> a.magnitude_ : a.magnitude_ <=> b.magnitude_;
  }
  /// @brief Writes the number in decimal.
  friend std::ostream& operator<<(std::ostream& out, const Integer& number) {
    return number.write(out);
  }

 private:
  std::ostream& write(std::ostream& out) const;

  Natural magnitude_;
  bool negative_ = false;  // Zero may have either sign.
};

/// @brief The number in decimal.
// A template, so that to_string() of what converts to a Natural stays unambiguous.
template <std::same_as<Integer> Number>
[[nodiscard]] std::string to_string(const Number& number) {
  return std::string(number.is_negative() ? 1 : 0, '-').append(to_string(number.magnitude()));
}

}  // namespace camelot
