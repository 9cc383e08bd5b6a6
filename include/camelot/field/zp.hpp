/// @file
/// @brief Prime fields whose modulus is a compile-time constant.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>

#include "camelot/core/host_device.hpp"
#include "camelot/field/detail/field_ref.hpp"
#include "camelot/field/detail/static_field.hpp"
#include "camelot/field/literals.hpp"
#include "camelot/field/modulus.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/field/wide_uint.hpp"

namespace camelot {
namespace detail {

[[noreturn]] void throw_bad_element(std::string_view text);
[[nodiscard]] std::string hexadecimal(const Natural& number);
std::ostream& write_element(std::ostream& out, const Natural& value);
// The sign and the letters and digits that come next. Sets failbit unless they form a number.
[[nodiscard]] std::string read_element(std::istream& in);
// Writes the root, if there is one.
[[nodiscard]] bool erased_sqrt(FieldRef field, std::uint32_t* root, const std::uint32_t* a);

[[nodiscard]] inline std::size_t hash_bytes(const void* bytes, std::size_t size) noexcept {
  return std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
}

struct NumberText {
  bool negative = false;
  unsigned base = 10;
  std::string_view digits;  // Empty if the text is not a number.
};

constexpr NumberText split_number(std::string_view text) {
  NumberText number{.negative = text.starts_with('-'), .digits = {}};
  if (number.negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.starts_with("0x") || text.starts_with("0X")) {
    number.base = 16;
    text.remove_prefix(2);
  }
  for (const char digit : text) {
    if (digit_value(digit) >= number.base) return number;
  }
  number.digits = text;
  return number;
}

inline constexpr auto kSecp256k1Prime =
    0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f_p;

template <auto P>
using FieldFor = decltype(choose_field<P>());

// Whether two types differ only in the integer type of a modulus, as Zp<7> and Zp<7u> do. Compilers
// print such types alike, so their own errors would explain nothing.
template <class A, class B>
inline constexpr bool kRespelled = false;
template <template <class> class T, class A, class B>
inline constexpr bool kRespelled<T<A>, T<B>> = kRespelled<A, B>;

template <class A, class B>
concept Respelled = kRespelled<A, B>;

template <class A, class B>
CAMELOT_HOST_DEVICE constexpr void refuse_respelled() {
  static_assert(!kRespelled<A, B>,
                "Zp<P>: one modulus is written with two integer types, as in Zp<7> and Zp<7u>, "
                "which makes two types; give the field one name and use that");
}

}  // namespace detail

/// @brief An element of the field of integers modulo the odd prime `P`, of up to 1024 bits.
///
/// `P` is an integer or a literal with the suffix `_p`. Any other `P` than an odd prime fails to
/// compile. An element is trivially copyable and always fully reduced. It takes 4 bytes if `P` is
/// below 2^32, and otherwise 8 for each 64 bits of `P`. All but text, Natural and sqrt() works in
/// constant expressions and in CUDA kernels. With n limbs in `P`, a sum takes O(n) time, and a
/// product or a wide inverse O(n^2).
///
/// The test of `P` is exact below 2^32. Above, it is the Baillie-PSW test, which no composite is
/// known to pass. Its cost in each source file grows with the cube of the width: a fraction of a
/// second at 256 bits, and several seconds at 1024. `Zp<7>` and `Zp<7u>` are different types, and
/// an expression that mixes them fails to compile.
///
/// Primes just below a power of two, such as 2^255 - 19, reduce faster, by *folding*, which needs
/// little more than half the multiplications. An element's bytes are an internal form: store and
/// exchange value() or text.
///
/// For kernels of your own, `nvcc -std=c++20` needs no other flag. A thread takes one element, and
/// Thrust's algorithms take a Zp as any other value. Write a generic kernel as `template <class
/// F>`, because nvcc rejects `template <auto P>` for a wide `P`.
///
/// Nothing here takes constant time: do not use it on secret keys.
/// @snippet snippets_test.cpp fields
template <auto P>
class Zp {
  using Field = detail::FieldFor<P>;
  using Form = typename Field::Form;
  static_assert(!std::is_same_v<Field, detail::NoField>,
                "Zp<P>: the modulus P must be an odd prime");

 public:
  /// @brief The type of a residue: `uint32_t` or `uint64_t` if `P` fits, and otherwise a WideUint.
  using Value = typename Field::Value;

  /// @brief Zero.
  constexpr Zp() = default;
  /// @brief The residue of any integer, negative ones included.
  template <std::integral I>
  CAMELOT_HOST_DEVICE constexpr Zp(I value) noexcept : Zp(magnitude(value)) {
    if constexpr (std::is_signed_v<I>) {
      if (value < 0) *this = -*this;
    }
  }
  /// @brief The residue of a number of any width.
  template <std::size_t Limbs>
  CAMELOT_HOST_DEVICE constexpr explicit Zp(const WideUint<Limbs>& value) noexcept {
    if constexpr (Limbs <= Field::kLimbs) {
      form_ = Field::to_form(detail::slice<Field::kLimbs>(value));
    } else {
      for (std::size_t i = 2 * Limbs; i-- != 0;) append(detail::word_at(value, i), kWordBase);
    }
  }
  /// @brief The residue of a literal with the suffix `_p`.
  template <std::uint64_t... Limbs>
  CAMELOT_HOST_DEVICE constexpr explicit Zp(detail::WideConstant<Limbs...>) noexcept
      : Zp(WideUint<sizeof...(Limbs)>{{Limbs...}}) {}
  /// @brief The residue of a number of any size. Host only.
  explicit Zp(const Natural& value) noexcept {
    for (std::size_t i = value.words().size(); i-- != 0;) append(value.words()[i], kWordBase);
  }
  /// @cond
  template <detail::Respelled<Zp> Other>
  CAMELOT_HOST_DEVICE constexpr Zp(const Other&) noexcept {
    detail::refuse_respelled<Other, Zp>();
  }
  /// @endcond
  /// @brief The residue of a number in text, in time linear in its length.
  /// @param text An optional sign, then decimal digits, or `0x` and hexadecimal digits.
  /// @throws ParseError if `text` is anything else.
  [[nodiscard]] static constexpr Zp from_string(std::string_view text) {
    constexpr std::size_t kGroupDigits = 15;  // So that 16^digits fits in 64 bits.
    const detail::NumberText number = detail::split_number(text);
    if (number.digits.empty()) detail::throw_bad_element(text);
    Zp result;
    for (std::size_t first = 0; first < number.digits.size(); first += kGroupDigits) {
      std::uint64_t group = 0;
      std::uint64_t scale = 1;
      for (const char digit : number.digits.substr(first, kGroupDigits)) {
        group = group * number.base + detail::digit_value(digit);
        scale *= number.base;
      }
      result.append(group, scale);
    }
    return number.negative ? -result : result;
  }

  /// @brief P.
  [[nodiscard]] CAMELOT_HOST_DEVICE static constexpr Value modulus() noexcept {
    return Field::modulus();
  }
  /// @brief The residue, in [0, P).
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr Value value() const noexcept {
    return Field::from_form(form_);
  }
  /// @brief The square. In a wide field it is faster than a product.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr Zp square() const noexcept {
    return wrap(Field::square(form_));
  }
  /// @brief The inverse.
  /// @throws InvalidArgument on the host if this is 0. In device code the result is then 0.
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr Zp inv() const { return wrap(Field::inv(form_)); }
  /// @brief A power, in O(log |exponent|) products. 0^0 is 1.
  /// @throws InvalidArgument as inv() does, if `exponent` is negative.
  template <std::integral I>
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr Zp pow(I exponent) const {
    if constexpr (std::is_signed_v<I>) {
      return (exponent < 0 ? inv() : *this).pow(magnitude(exponent));
    } else {
      return pow(magnitude(exponent));
    }
  }
  /// @brief A power with a wide exponent, in O(log exponent) products.
  template <std::size_t Limbs>
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr Zp pow(
      const WideUint<Limbs>& exponent) const noexcept {
    return wrap(detail::raise(Field{}, Field::one(), form_, exponent.limbs, Limbs));
  }
  /// @brief A power whose exponent is a literal with the suffix `_p`.
  template <std::uint64_t... Limbs>
  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr Zp pow(
      detail::WideConstant<Limbs...>) const noexcept {
    return pow(WideUint<sizeof...(Limbs)>{{Limbs...}});
  }
  /// @brief A power with an exponent of any size, in O(log exponent) products. Host only.
  [[nodiscard]] Zp pow(const Natural& exponent) const noexcept {
    const auto words = exponent.words();
    return wrap(detail::raise(Field{}, Field::one(), form_, words.data(), words.size()));
  }
  /// @brief The square root with the lesser residue, or nothing if this is no square. Host only.
  ///
  /// Takes O(log P + k^2) products, where 2^k is the greatest power of two that divides P - 1.
  [[nodiscard]] std::optional<Zp> sqrt() const {
    Zp root;
    const bool found =
        detail::erased_sqrt(detail::erase_type<Field>(), reinterpret_cast<std::uint32_t*>(&root),
                            reinterpret_cast<const std::uint32_t*>(this));
    return found ? std::optional(root) : std::nullopt;
  }

  /// @brief The sum.
  friend CAMELOT_HOST_DEVICE constexpr Zp operator+(const Zp& a, const Zp& b) noexcept {
    return wrap(Field::add(a.form_, b.form_));
  }
  /// @brief The difference.
  friend CAMELOT_HOST_DEVICE constexpr Zp operator-(const Zp& a, const Zp& b) noexcept {
    return wrap(Field::sub(a.form_, b.form_));
  }
  /// @brief The product.
  friend CAMELOT_HOST_DEVICE constexpr Zp operator*(const Zp& a, const Zp& b) noexcept {
    return wrap(Field::mul(a.form_, b.form_));
  }
  /// @brief The quotient.
  /// @throws InvalidArgument on the host if `b` is 0. In device code the result is then 0.
  friend CAMELOT_HOST_DEVICE constexpr Zp operator/(const Zp& a, const Zp& b) {
    return a * b.inv();
  }
  /// @brief The negative.
  friend CAMELOT_HOST_DEVICE constexpr Zp operator-(const Zp& a) noexcept { return Zp() - a; }
  /// @brief Equality.
  friend CAMELOT_HOST_DEVICE constexpr bool operator==(const Zp& a, const Zp& b) noexcept {
    return a.form_ == b.form_;
  }
  /// @brief Adds `b`.
  CAMELOT_HOST_DEVICE constexpr Zp& operator+=(const Zp& b) noexcept { return *this = *this + b; }
  /// @brief Subtracts `b`.
  CAMELOT_HOST_DEVICE constexpr Zp& operator-=(const Zp& b) noexcept { return *this = *this - b; }
  /// @brief Multiplies by `b`.
  CAMELOT_HOST_DEVICE constexpr Zp& operator*=(const Zp& b) noexcept { return *this = *this * b; }
  /// @brief Divides by `b`, as operator/() does.
  CAMELOT_HOST_DEVICE constexpr Zp& operator/=(const Zp& b) { return *this = *this / b; }

  /// @brief Writes the residue in decimal, or in hexadecimal after `std::hex`.
  friend std::ostream& operator<<(std::ostream& out, const Zp& a) {
    return detail::write_element(out, a.value());
  }
  /// @brief Reads what from_string() reads; after `std::hex` the `0x` is optional. On bad text it
  /// sets `failbit` and leaves `a` unchanged.
  friend std::istream& operator>>(std::istream& in, Zp& a) {
    if (const std::string text = detail::read_element(in); !text.empty()) a = from_string(text);
    return in;
  }

 private:
  static constexpr std::uint64_t kWordBase = std::uint64_t{1} << 32;

  CAMELOT_HOST_DEVICE static constexpr Zp wrap(const Form& form) noexcept {
    Zp result;
    result.form_ = form;
    return result;
  }

  template <class I>
  CAMELOT_HOST_DEVICE static constexpr auto magnitude(I value) noexcept {
    using Unsigned = std::conditional_t<(sizeof(I) > 8), detail::Uint128, std::uint64_t>;
    auto bits = static_cast<Unsigned>(+value);
    if constexpr (std::is_signed_v<I>) bits = value < 0 ? 0 - bits : bits;
    if constexpr (sizeof(I) > 8) {
      return WideUint<2>{
          {static_cast<std::uint64_t>(bits), static_cast<std::uint64_t>(bits >> 64)}};
    } else {
      return WideUint<1>{{bits}};
    }
  }

  // One step of Horner's rule.
  CAMELOT_HOST_DEVICE constexpr void append(std::uint64_t digit, std::uint64_t base) noexcept {
    *this = *this * Zp(base) + Zp(digit);
  }

  Form form_{};
};

/// @brief The field of the curve secp256k1: the integers modulo 2^256 - 2^32 - 977.
using Secp256k1Field = Zp<detail::kSecp256k1Prime>;

/// @brief The residue in decimal, in time O(n^2) for n limbs.
template <auto P>
[[nodiscard]] std::string to_string(const Zp<P>& a) {
  return to_string(Natural(a.value()));
}

/// @brief The residue as `0x` and lower-case hexadecimal digits, with no leading zeros, in time
/// O(n^2) for n limbs.
template <auto P>
[[nodiscard]] std::string to_hex_string(const Zp<P>& a) {
  return "0x" + detail::hexadecimal(a.value());
}

/// @cond
template <class A, detail::Respelled<A> B>
CAMELOT_HOST_DEVICE A operator+(const A& a, const B&) {
  return detail::refuse_respelled<A, B>(), a;
}
template <class A, detail::Respelled<A> B>
CAMELOT_HOST_DEVICE A operator-(const A& a, const B&) {
  return detail::refuse_respelled<A, B>(), a;
}
template <class A, detail::Respelled<A> B>
CAMELOT_HOST_DEVICE A operator*(const A& a, const B&) {
  return detail::refuse_respelled<A, B>(), a;
}
template <class A, detail::Respelled<A> B>
CAMELOT_HOST_DEVICE A operator/(const A& a, const B&) {
  return detail::refuse_respelled<A, B>(), a;
}
template <class A, detail::Respelled<A> B>
CAMELOT_HOST_DEVICE bool operator==(const A&, const B&) {
  return detail::refuse_respelled<A, B>(), false;
}
/// @endcond

namespace detail {

template <auto P, auto Q>
inline constexpr bool kRespelled<Zp<P>, Zp<Q>> =
    !std::is_same_v<Zp<P>, Zp<Q>> && std::is_same_v<FieldFor<P>, FieldFor<Q>>;

template <class F>
struct ZpTraits {};
template <auto P>
struct ZpTraits<Zp<P>> {
  using Field = FieldFor<P>;
};

template <class F>
[[nodiscard]] FieldRef field_of() noexcept {
  return erase_type<typename ZpTraits<F>::Field>();
}

template <class F>
[[nodiscard]] const std::uint32_t* words_of(const F* elements) noexcept {
  return reinterpret_cast<const std::uint32_t*>(elements);
}
template <class F>
[[nodiscard]] std::uint32_t* words_of(F* elements) noexcept {
  return reinterpret_cast<std::uint32_t*>(elements);
}

}  // namespace detail

/// @brief Satisfied by every `Zp<P>`.
template <class F>
concept PrimeField = requires { typename detail::ZpTraits<F>::Field; };

}  // namespace camelot

/// @brief Lets a camelot::Zp be the key of an unordered container.
template <auto P>
struct std::hash<camelot::Zp<P>> {  // NOLINT(bugprone-std-namespace-modification)
  /// @brief A hash of the residue, which may change between releases.
  std::size_t operator()(const camelot::Zp<P>& a) const noexcept {
    return camelot::detail::hash_bytes(&a, sizeof a);
  }
};
