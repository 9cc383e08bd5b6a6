#include "camelot/field/natural.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <ostream>
#include <vector>

#include "camelot/core/error.hpp"
#include "core/text.hpp"

namespace camelot {
namespace {

using Digits = std::span<const std::uint32_t>;

// Zeros to work in, on the stack for a product or a quotient of numbers that need no allocation.
class ScratchDigits {
 public:
  explicit ScratchDigits(std::size_t size)
      : many_(size > few_.size() ? size : 0),
        digits_(many_.empty() ? few_.data() : many_.data(), size) {}
  ScratchDigits(const ScratchDigits&) = delete;
  ScratchDigits& operator=(const ScratchDigits&) = delete;

  [[nodiscard]] std::span<std::uint32_t> digits() const { return digits_; }

 private:
  std::array<std::uint32_t, 2 * detail::SmallWords::kInPlace> few_{};
  std::vector<std::uint32_t> many_;
  std::span<std::uint32_t> digits_;
};

// Adds factor * a to as many digits of `sum`, and returns the digit that is carried out.
std::uint32_t add_digit_multiple(std::uint32_t* sum, Digits a, std::uint32_t factor) {
  std::uint64_t carry = 0;
  for (std::size_t i = 0; i < a.size(); ++i, carry >>= 32) {
    carry += std::uint64_t{a[i]} * factor + sum[i];
    sum[i] = static_cast<std::uint32_t>(carry);
  }
  return static_cast<std::uint32_t>(carry);
}

// The same for a difference, and the digit that is borrowed.
std::uint32_t subtract_digit_multiple(std::uint32_t* rest, Digits a, std::uint32_t factor) {
  std::uint64_t borrow = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    borrow += std::uint64_t{a[i]} * factor;
    const auto low = static_cast<std::uint32_t>(borrow);
    borrow = (borrow >> 32) + (rest[i] < low ? 1 : 0);
    rest[i] -= low;
  }
  return static_cast<std::uint32_t>(borrow);
}

// Leaves the quotient, and returns the remainder.
std::uint32_t divide_by_digit(std::span<std::uint32_t> digits, std::uint32_t divisor) {
  std::uint64_t rest = 0;
  for (auto i = digits.size(); i-- > 0; rest %= divisor) {
    rest = rest << 32 | digits[i];
    digits[i] = static_cast<std::uint32_t>(rest / divisor);
  }
  return static_cast<std::uint32_t>(rest);
}

// Long division by a divisor whose top bit is set, and which exceeds the top digits of `rest`. The
// remainder is left in the low digits and the quotient above it. A digit guessed from the leading
// ones is at most 2 too large (Knuth, section 4.3.1).
void divide_by_digits(std::span<std::uint32_t> rest, Digits divisor) {
  const std::size_t n = divisor.size();
  for (std::size_t j = rest.size() - n; j-- > 0;) {
    const std::uint64_t leading = std::uint64_t{rest[j + n]} << 32 | rest[j + n - 1];
    auto digit = static_cast<std::uint32_t>(std::min<std::uint64_t>(leading / divisor.back(), ~0U));
    std::int64_t top =
        std::int64_t{rest[j + n]} - subtract_digit_multiple(&rest[j], divisor, digit);
    for (; top < 0; --digit) top += add_digit_multiple(&rest[j], divisor, 1);
    rest[j + n] = digit;
  }
}

}  // namespace

void detail::SmallWords::reserve(std::size_t size) {
  constexpr std::size_t kMost = std::numeric_limits<std::uint32_t>::max();
  if (size > kMost) throw ResourceError("a Natural must have fewer than 2^32 words");
  const std::size_t capacity = std::clamp(2 * std::size_t{size_}, size, kMost);
  auto* heap = new std::uint32_t[capacity];
  std::copy_n(data(), size_, heap);
  if (capacity_ > kInPlace) release(store_.heap);
  store_.heap = heap;
  capacity_ = static_cast<std::uint32_t>(capacity);
}

void detail::SmallWords::release(const std::uint32_t* heap) noexcept { delete[] heap; }

Natural Natural::from_words(std::span<const std::uint32_t> words) {
  std::size_t size = words.size();
  while (size != 0 && words[size - 1] == 0) --size;
  Natural number;
  number.words_ = {words.data(), size};
  return number;
}

Natural Natural::from_string(std::string_view text) {
  constexpr std::size_t kMaxDigits = 100000;
  if (text.size() > kMaxDigits) throw ParseError("a number may have at most 100,000 digits");
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) {
    throw ParseError("\"" + std::string(text) + "\" is not a non-negative decimal integer");
  }
  Natural number;
  for (const char digit : text) number = number * 10 + (digit - '0');
  return number;
}

std::size_t Natural::bit_width() const noexcept {
  return words().empty() ? 0 : 32 * (words_.size() - 1) + std::bit_width(words().back());
}

std::uint64_t Natural::to_uint64() const {
  if (words_.size() > 2)
    throw InvalidArgument(detail::text("{} does not fit in 64 bits", to_string(*this)));
  std::uint64_t value = 0;
  for (auto i = words_.size(); i-- > 0;) value = value << 32 | words()[i];
  return value;
}

double Natural::to_double() const noexcept {
  double value = 0;
  for (auto i = words_.size(); i-- > 0;) value = value * 0x1p32 + words()[i];
  return value;
}

Natural& Natural::operator+=(const Natural& b) {
  const std::size_t size = std::max(words_.size(), b.words_.size());
  words_.resize(size);
  std::uint32_t* digits = words_.data();
  std::uint32_t carry = add_digit_multiple(digits, b.words(), 1);
  for (std::size_t i = b.words_.size(); carry != 0 && i < size; ++i) carry = ++digits[i] == 0;
  if (carry != 0) {
    words_.resize(size + 1);
    words_.data()[size] = 1;
  }
  return *this;
}

Natural& Natural::operator-=(const Natural& b) {
  if (*this < b) throw_negative();
  std::uint32_t* digits = words_.data();
  std::uint32_t borrow = subtract_digit_multiple(digits, b.words(), 1);
  for (std::size_t i = b.words_.size(); borrow != 0; ++i) borrow = digits[i]-- == 0;
  words_.trim();
  return *this;
}

Natural& Natural::operator*=(const Natural& b) {
  const ScratchDigits scratch(words_.size() + b.words_.size());
  const auto product = scratch.digits();
  for (std::size_t j = 0; j < b.words_.size(); ++j) {
    product[words_.size() + j] = add_digit_multiple(&product[j], words(), b.words()[j]);
  }
  return *this = from_words(product);
}

Natural& Natural::operator/=(const Natural& divisor) {
  divide(divisor);
  return *this;
}

Natural& Natural::operator%=(const Natural& divisor) { return *this = divide(divisor); }

void Natural::throw_negative() { throw InvalidArgument("a Natural cannot be negative"); }

std::strong_ordering Natural::compare(const Natural& b) const noexcept {
  const Digits x = words();
  const Digits y = b.words();
  if (x.size() != y.size()) return x.size() <=> y.size();
  return std::lexicographical_compare_three_way(x.rbegin(), x.rend(), y.rbegin(), y.rend());
}

Natural Natural::divide(const Natural& divisor) {
  const std::size_t n = divisor.words_.size();
  if (n == 0) throw InvalidArgument("Natural: division by zero");
  if (words_.size() < n) return std::exchange(*this, {});
  if (n == 1) {
    const std::uint32_t rest = divide_by_digit({words_.data(), words_.size()}, divisor.words()[0]);
    words_.trim();
    return rest;
  }
  const std::uint32_t scale = 1U << std::countl_zero(divisor.words().back());
  const ScratchDigits scaled(n);
  add_digit_multiple(scaled.digits().data(), divisor.words(), scale);
  const ScratchDigits scratch(words_.size() + 1);
  const auto rest = scratch.digits();
  rest.back() = add_digit_multiple(rest.data(), words(), scale);
  divide_by_digits(rest, scaled.digits());
  divide_by_digit(rest.first(n), scale);
  *this = from_words(rest.subspan(n));
  return from_words(rest.first(n));
}

std::string to_string(const Natural& number) {
  constexpr std::size_t kGroupDigits = 9;
  constexpr std::uint32_t kGroup = 1000000000;
  std::string text;
  Natural rest = number;
  for (; rest >= kGroup; rest /= kGroup) {
    const auto group = std::to_string(rest % kGroup);
    text.insert(0, std::string(kGroupDigits - group.size(), '0') + group);
  }
  return std::to_string(rest.to_uint64()) + text;
}

std::ostream& operator<<(std::ostream& out, const Natural& number) {
  return out << to_string(number);
}

}  // namespace camelot
