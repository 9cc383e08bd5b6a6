#include "count/plan/weights.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <climits>
#include <cmath>

#include "camelot/core/error.hpp"
#include "camelot/count/query.hpp"
#include "core/text.hpp"
#include "graph/shape.hpp"

namespace camelot {
namespace {

using namespace detail;

constexpr std::size_t kLimbDigits = 18;
constexpr std::int64_t kLimb = 1'000'000'000'000'000'000;

struct Decimal {
  bool negative = false;
  std::string digits;  // With no 0 at either end.
  int exponent = 0;
};

Decimal parse_decimal(std::string_view whole) {
  constexpr int kMostDigits = 400;
  const auto take_sign = [](std::string_view& part) {
    const bool minus = part.starts_with('-');
    part.remove_prefix(minus || part.starts_with('+'));
    return minus;
  };
  const auto all_digits = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of("0123456789") == part.npos;
  };
  const auto mark = whole.find_first_of("eE");
  std::string_view front = whole.substr(0, mark),
                   back = mark == whole.npos ? "0" : whole.substr(mark + 1);
  Decimal number{take_sign(front), std::string(front)};
  const bool inverse = take_sign(back);
  const auto point = front.find('.');
  if (point != front.npos) number.digits.erase(point, 1);
  if (!all_digits(number.digits) || !all_digits(back))
    throw InvalidArgument(text("the weight \"{:.40}\" is no decimal number", whole));
  const auto read = std::from_chars(back.data(), back.data() + back.size(), number.exponent);
  const int trailing = number.digits.size() - (number.digits.find_last_not_of('0') + 1);
  number.digits.resize(number.digits.size() - trailing);
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  if (read.ec != std::errc() || number.exponent > kMostDigits ||
      number.digits.size() > kMostDigits || front.size() > 3 * kMostDigits)
    throw InvalidArgument(
        text("the weight \"{:.40}\" is past 400 digits or an exponent of 400", whole));
  number.exponent = (inverse ? -number.exponent : number.exponent) + trailing -
                    static_cast<int>(point == front.npos ? 0 : front.size() - point - 1);
  return number;
}

WeightList decimal_list(std::span<const std::string> values) {
  WeightList list;
  for (const auto& value : values) {
    if (value.size() > kLimbDigits)
      list.width = std::max(list.width,
                            (parse_decimal(value).digits.size() + kLimbDigits - 1) / kLimbDigits);
  }
  for (const auto& value : values) {
    auto [negative, digits, exponent] = parse_decimal(value);
    list.shifts.push_back(exponent);
    digits.insert(0, list.width * kLimbDigits - digits.size(), '0');
    for (const char* at = digits.data(); at != digits.data() + digits.size(); at += kLimbDigits) {
      std::from_chars(at, at + kLimbDigits, list.limbs.emplace_back());
      list.limbs.back() *= negative ? -1 : 1;
    }
  }
  return list;
}

}  // namespace

// The shifts come as each number's own exponent.
Weights::Weights(WeightList list) {
  const auto leading = [&](std::size_t i) {
    const auto limbs = std::span(list.limbs).subspan(i * list.width, list.width);
    return limbs.subspan(std::ranges::find_if(limbs, std::identity()) - limbs.begin());
  };
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (!leading(i).empty()) list.exponent = std::min(list.exponent, list.shifts[i]);
  }
  for (std::size_t i = 0; i < list.size(); ++i) {
    const auto limbs = leading(i);
    list.shifts[i] = limbs.empty() ? 0 : list.shifts[i] - list.exponent;
    if (limbs.empty()) continue;
    list.is_signed |= limbs[0] < 0;
    list.bits = std::max(list.bits, std::log2(std::abs(1.0 * limbs[0]) + (limbs.size() > 1)) +
                                        (limbs.size() - 1) * std::log2(kLimb) +
                                        list.shifts[i] * std::log2(list.base));
  }
  list_ = std::make_shared<const WeightList>(std::move(list));
}

Weights Weights::integers(std::span<const std::int64_t> values) {
  return Weights({.limbs{values.begin(), values.end()}, .shifts = std::vector<int>(values.size())});
}

Weights Weights::decimals(std::span<const std::string> values) {
  return Weights(decimal_list(values));
}

Weights Weights::reals(std::span<const double> values) {
  WeightList list;
  list.base = 2;
  for (const double value : values) {
    if (!std::isfinite(value)) throw InvalidArgument(text("the weight {} is not finite", value));
    int exponent = 0;
    const auto whole = static_cast<std::int64_t>(std::ldexp(std::frexp(value, &exponent), 53));
    const int zeros = whole == 0 ? 0 : std::countr_zero(static_cast<Word>(whole));
    list.limbs.push_back(whole >> zeros);
    list.shifts.push_back(exponent - 53 + zeros);
  }
  return Weights(std::move(list));
}

// A prime that divides no number of automorphisms needs one pass. Other sums are taken exactly.
Weights Weights::modulo(std::span<const std::string> values, const Natural& prime) {
  WeightList list = decimal_list(values);
  if (prime > kMaxShapeSize && prime.bit_width() <= 31) list.prime = prime.to_uint64();
  return Weights(std::move(list));
}

std::vector<Word> WeightList::residues(Ring ring, std::size_t first, std::size_t count) const {
  const auto reduced = [&](std::int64_t value) -> Word {
    const auto modulus = static_cast<std::int64_t>(ring.prime);
    return modulus == 0 ? value : (value % modulus + modulus) % modulus;
  };
  std::vector<Word> values(count), powers{1};
  for (std::size_t i = 0; i < count; ++i) {
    for (const auto limb : std::span(limbs).subspan((first + i) * width, width))
      values[i] = reduced(static_cast<std::int64_t>(values[i] * reduced(kLimb) + reduced(limb)));
    const std::size_t shift = shifts[first + i];
    while (powers.size() <= shift)
      powers.push_back(reduced(static_cast<std::int64_t>(powers.back() * base)));
    ring.multiply(values[i], powers[shift]);
  }
  return values;
}

}  // namespace camelot
