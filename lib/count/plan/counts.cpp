#include "camelot/count/counts.hpp"

#include <algorithm>
#include <cstdlib>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "count/plan/integers.hpp"

namespace camelot {
namespace {

std::size_t place(const Counts& counts, std::size_t row, std::size_t column) {
  if (row >= counts.rows() || column >= counts.columns()) {
    throw InvalidArgument(detail::text("there is no row {} and column {} in a table of {} by {}",
                                       row, column, counts.rows(), counts.columns()));
  }
  return row * counts.columns() + column;
}

std::string exact_text(const detail::CountTable& table, std::size_t i, long exponent) {
  Natural value = table.values.magnitude(i);
  if (value == 0) return "0";
  for (long k = 0; table.base == 2 && k < -exponent; ++k) value *= 5;
  std::string digits = to_string(value);
  for (; exponent < 0 && digits.back() == '0'; ++exponent) digits.pop_back();
  if (const std::size_t fraction = -exponent; exponent < 0) {
    digits.insert(0, fraction + 1 - std::min(fraction + 1, digits.size()), '0');
    digits.insert(digits.end() + exponent, '.');
  }
  return detail::text("{}{}", table.values.is_negative(i) ? "-" : "", digits);
}

}  // namespace

Counts::Counts(detail::CountTable table) {
  table.values.narrow();
  table_ = std::make_shared<const detail::CountTable>(std::move(table));
}

std::size_t Counts::rows() const noexcept { return table_->offsets.back(); }
std::size_t Counts::columns() const noexcept { return table_->exponents.size(); }
std::span<const std::size_t> Counts::offsets() const noexcept { return table_->offsets; }

Natural Counts::at(std::size_t row, std::size_t column) const {
  const auto i = place(*this, row, column);
  if (table_->exponents[column] == 0 && !table_->values.is_negative(i))
    return table_->values.magnitude(i);
  const auto digits = exact_text(*table_, i, table_->exponents[column]);
  if (digits.find_first_of("-.") == digits.npos) return Natural::from_string(digits);
  throw InvalidArgument(
      detail::text("the sum is {}, which is no natural number", text(row, column)));
}

std::string Counts::text(std::size_t row, std::size_t column) const {
  const auto i = place(*this, row, column);
  return table_->base == 2 ? detail::text("{}", real(row, column))
                           : exact_text(*table_, i, table_->exponents[column]);
}

// The C library rounds text correctly. With no point in it, the locale has no say.
double Counts::real(std::size_t row, std::size_t column) const {
  const auto i = place(*this, row, column);
  const Natural value = table_->values.magnitude(i);
  std::string digits = table_->base == 2 ? "0x0" : to_string(value);
  for (auto w = table_->base == 2 ? value.words().size() : 0; w-- > 0;)
    digits += detail::text("{:08x}", value.words()[w]);
  digits += detail::text("{}{}", table_->base == 2 ? 'p' : 'e', table_->exponents[column]);
  return (table_->values.is_negative(i) ? -1 : 1) * std::strtod(digits.c_str(), nullptr);
}

bool Counts::fits_words() const noexcept {
  return table_->values.width == 1 && !table_->values.is_signed &&
         std::ranges::all_of(table_->exponents, std::logical_not());
}

std::span<const std::uint64_t> Counts::words() const {
  if (!fits_words()) throw InvalidArgument("not every entry is an integer from 0 to 2^64 - 1");
  return table_->values.words;
}

}  // namespace camelot
