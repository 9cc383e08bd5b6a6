#include "camelot/field/integer.hpp"

#include <limits>
#include <ostream>

#include "camelot/core/error.hpp"
#include "core/text.hpp"

namespace camelot {

Integer Integer::from_string(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::string_view digits = text.substr(negative ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    throw ParseError(detail::text("\"{}\" is not a decimal integer", text));
  }
  const Integer magnitude = Natural::from_string(digits);
  return negative ? -magnitude : magnitude;
}

std::int64_t Integer::to_int64() const {
  using Limits = std::numeric_limits<std::int64_t>;
  if (*this < Limits::min() || *this > Limits::max()) {
    throw InvalidArgument(detail::text("{} does not fit in 64 signed bits", to_string(*this)));
  }
  const std::uint64_t bits = magnitude_.to_uint64();
  return static_cast<std::int64_t>(negative_ ? 0 - bits : bits);
}

double Integer::to_double() const noexcept {
  return is_negative() ? -magnitude_.to_double() : magnitude_.to_double();
}

Natural Integer::modulo(const Natural& modulus) const {
  const Natural rest = magnitude_ % modulus;
  return negative_ && rest != 0 ? modulus - rest : rest;
}

Integer& Integer::operator+=(const Integer& b) {
  if (negative_ == b.negative_) {
    magnitude_ += b.magnitude_;
  } else if (magnitude_ >= b.magnitude_) {
    magnitude_ -= b.magnitude_;
  } else {
    magnitude_ = b.magnitude_ - magnitude_;
    negative_ = b.negative_;
  }
  return *this;
}

Integer& Integer::operator*=(const Integer& b) {
  magnitude_ *= b.magnitude_;
  negative_ = negative_ != b.negative_;
  return *this;
}

std::ostream& Integer::write(std::ostream& out) const { return out << to_string(*this); }

}  // namespace camelot
