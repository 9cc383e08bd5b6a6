/// @file
/// @brief Prime fields whose modulus is chosen at run time.
///
/// Every value carries its field, and no state is global. An operation on values of two fields
/// with different primes throws InvalidArgument. Integers do not convert by themselves.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "camelot/field/natural.hpp"

namespace camelot {
namespace detail {
struct DynamicAccess;
struct DynamicConstants;

// An entry of a list in braces. Neither std::int64_t nor std::uint64_t holds all that users write.
struct ListedInteger {
  template <std::integral I>
    requires(sizeof(I) <= sizeof(std::uint64_t))
  ListedInteger(I value) : bits(value), is_signed(std::is_signed_v<I>) {}
  std::uint64_t bits;
  bool is_signed;
};
}  // namespace detail

class DynamicElement;

/// @brief The integers modulo an odd prime of up to 1024 bits. Copies share their constants, and
/// threads may share them too.
///
/// Nothing here takes constant time: do not use it on secret keys.
/// @snippet fields.cpp dynamic-field
class DynamicField {
 public:
  /// @brief Tests the prime, in O(log p) products: exactly below 2^32, and by Baillie-PSW above.
  /// @throws InvalidArgument unless `prime` is an odd prime of at most 1024 bits.
  explicit DynamicField(const Natural& prime);
  /// @brief The same field, in O(1). A move is a copy, so a field is never empty.
  DynamicField(const DynamicField&) = default;
  /// @copydoc DynamicField(const DynamicField&)
  DynamicField& operator=(const DynamicField&) = default;

  /// @brief The prime.
  [[nodiscard]] const Natural& modulus() const noexcept;

  /// @brief The residue of a number of any size, in time linear in its length.
  [[nodiscard]] DynamicElement operator()(const Natural& value) const;
  /// @brief The residue of any integer, negative ones included.
  template <std::signed_integral I>
  [[nodiscard]] DynamicElement operator()(I value) const;
  /// @brief The residue of an optional sign and decimal digits, or `0x` and hexadecimal digits.
  /// @throws ParseError if `text` is anything else.
  [[nodiscard]] DynamicElement from_string(std::string_view text) const;

  /// @brief Whether the primes are equal.
  [[nodiscard]] bool operator==(const DynamicField& other) const noexcept;

 private:
  friend detail::DynamicAccess;
  std::shared_ptr<const detail::DynamicConstants> constants_;
};

/// @brief An element of a DynamicField, which makes them. Operations cost what those of Zp do, and
/// a call into the library; for many elements use DynamicVector.
class DynamicElement {
 public:
  /// @brief Zero.
  explicit DynamicElement(const DynamicField& field) : field_(field) {}

  /// @brief Its field.
  [[nodiscard]] const DynamicField& field() const noexcept { return field_; }
  /// @brief The residue, in [0, p).
  [[nodiscard]] Natural value() const;
  /// @brief Whether this is 0.
  [[nodiscard]] bool is_zero() const noexcept { return words_ == decltype(words_){}; }
  /// @brief The inverse.
  /// @throws InvalidArgument if this is 0.
  [[nodiscard]] DynamicElement inv() const;
  /// @brief A power, in O(log exponent) products. 0^0 is 1.
  [[nodiscard]] DynamicElement pow(const Natural& exponent) const;
  /// @brief The square root with the lesser residue, or nothing; see Zp::sqrt().
  [[nodiscard]] std::optional<DynamicElement> sqrt() const;

  /// @brief Adds `b`.
  DynamicElement& operator+=(const DynamicElement& b);
  /// @brief Subtracts `b`.
  DynamicElement& operator-=(const DynamicElement& b);
  /// @brief Multiplies by `b`.
  DynamicElement& operator*=(const DynamicElement& b);
  /// @brief Divides by `b`.
  /// @throws InvalidArgument if `b` is 0.
  DynamicElement& operator/=(const DynamicElement& b) { return *this *= b.inv(); }

  /// @brief The sum.
  friend DynamicElement operator+(DynamicElement a, const DynamicElement& b) { return a += b; }
  /// @brief The difference.
  friend DynamicElement operator-(DynamicElement a, const DynamicElement& b) { return a -= b; }
  /// @brief The product.
  friend DynamicElement operator*(DynamicElement a, const DynamicElement& b) { return a *= b; }
  /// @brief The quotient, as operator/=().
  friend DynamicElement operator/(DynamicElement a, const DynamicElement& b) { return a /= b; }
  /// @brief The negative.
  friend DynamicElement operator-(const DynamicElement& a) { return DynamicElement(a.field_) -= a; }
  /// @brief Whether fields and residues are equal. It never throws.
  friend bool operator==(const DynamicElement&, const DynamicElement&) = default;

 private:
  friend detail::DynamicAccess;
  DynamicField field_;
  std::array<std::uint32_t, 32> words_{};
};

/// @cond
template <std::signed_integral I>
DynamicElement DynamicField::operator()(I value) const {
  if (value >= 0) return (*this)(Natural(value));
  return -(*this)(Natural(-(value + 1)) + 1);  // -value may overflow.
}
/// @endcond

/// @brief Elements of one DynamicField, packed as densely as an array of Zp, or padded to 128, 256,
/// 384, 512 or 1024 bits. Operations take time linear in the elements that they touch.
class DynamicVector {
 public:
  /// @brief `size` zeros.
  /// @throws InvalidArgument if `size` is 2^48 or more.
  DynamicVector(const DynamicField& field, std::size_t size);
  /// @brief The residues of these integers, as in `DynamicVector(field, {1, -2})`.
  DynamicVector(const DynamicField& field, std::initializer_list<detail::ListedInteger> values);
  /// @brief The residues of these integers.
  DynamicVector(const DynamicField& field, std::span<const std::uint64_t> values);
  /// @copydoc DynamicVector(const DynamicField&, std::span<const std::uint64_t>)
  DynamicVector(const DynamicField& field, std::span<const Natural> values);

  /// @brief Its field.
  [[nodiscard]] const DynamicField& field() const noexcept { return field_; }
  /// @brief The number of elements.
  [[nodiscard]] std::size_t size() const noexcept;
  /// @brief A copy of one element. See set() for changing one.
  /// @throws InvalidArgument if `index` is not below size().
  // The const makes `v[i] = c`, which would change only a copy, an error.
  [[nodiscard]] const DynamicElement operator[](std::size_t index) const;
  /// @brief Changes one element.
  /// @throws InvalidArgument if `index` is not below size().
  void set(std::size_t index, const DynamicElement& element);
  /// @brief All the residues.
  [[nodiscard]] std::vector<Natural> values() const;
  /// @brief All the residues, as machine integers.
  /// @throws InvalidArgument if the prime has more than 64 bits.
  [[nodiscard]] std::vector<std::uint64_t> to_uint64() const;

  /// @brief Whether fields and elements are equal. It never throws.
  friend bool operator==(const DynamicVector&, const DynamicVector&) = default;

 private:
  friend detail::DynamicAccess;
  DynamicField field_;
  std::vector<std::uint32_t> words_;
};

/// @brief The residue in decimal.
[[nodiscard]] std::string to_string(const DynamicElement& a);
/// @brief Writes the residue in decimal, or in hexadecimal after `std::hex`.
std::ostream& operator<<(std::ostream& out, const DynamicElement& a);

}  // namespace camelot

/// @brief Lets a camelot::DynamicElement be the key of an unordered container.
template <>
struct std::hash<camelot::DynamicElement> {
  /// @brief A hash of the residue, which may change between releases.
  std::size_t operator()(const camelot::DynamicElement& a) const noexcept;
};
