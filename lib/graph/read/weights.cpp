#include "graph/read/weights.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

namespace camelot::detail {
namespace {

constexpr std::int64_t kMaxDigits = 400, kMaxExponent = 400;
constexpr std::int64_t kMaxPadding = 20;  // More zeros than this become an exponent.

struct Decimal {
  bool negative = false, negative_exponent = false;
  char mark = 0;
  std::string_view whole{}, fraction{}, exponent{};

  [[nodiscard]] bool may_be_thousands() const {
    return fraction.size() == 3 && exponent.empty() && !whole.empty() && whole.size() <= 3 &&
           whole[0] != '0';
  }
};

std::string_view take_digits(std::string_view& rest) {
  const auto digits = rest.substr(0, std::ranges::find_if_not(rest, is_digit) - rest.begin());
  rest.remove_prefix(digits.size());
  return digits;
}

// True for a minus, which may be the typographer's.
bool take_sign(std::string_view& rest) {
  for (const std::string_view sign : {"+", "-", "\u2212"}) {
    if (!rest.starts_with(sign)) continue;
    rest.remove_prefix(sign.size());
    return sign != "+";
  }
  return false;
}

std::optional<Decimal> split(std::string_view rest) {
  rest = trimmed(rest);
  if (rest.size() > 2 && rest.front() == rest.back() && (rest[0] == '"' || rest[0] == '\'')) {
    rest = trimmed(rest.substr(1, rest.size() - 2));
  }
  Decimal number{.negative = take_sign(rest)};
  number.whole = take_digits(rest);
  if (rest.starts_with('.') || rest.starts_with(',')) {
    number.mark = rest[0];
    rest.remove_prefix(1);
    number.fraction = take_digits(rest);
  }
  if (number.fraction.empty() && (number.whole.empty() || number.mark == ',')) return std::nullopt;
  if (rest.find_first_of("eEdD") == 0) {
    rest.remove_prefix(1);
    number.negative_exponent = take_sign(rest);
    number.exponent = take_digits(rest);
    if (number.exponent.empty()) return std::nullopt;
  }
  return rest.empty() ? std::optional(number) : std::nullopt;
}

Decimal require_decimal(std::string_view written, std::size_t line, bool allows_comma) {
  const auto number = split(written);
  if (number && (allows_comma || number->mark != ',')) return *number;
  if (trimmed(written).empty()) throw LineError(line, "the edge has no weight");
  throw LineError(line, text("expected a weight such as 2, -0.5 or 1e6, with no unit and no "
                             "thousands separator, found {}",
                             excerpt(written)));
}

// Of the value 0.DIGITS times 10^point.
std::string spelled(std::string digits, std::int64_t point) {
  const auto size = std::ssize(digits);
  const auto padding = std::max({std::int64_t{0}, point - size, 1 - point});
  if (padding > kMaxPadding || size + padding > kMaxDigits) {
    if (size > 1) digits.insert(1, 1, '.');
    return text("{}e{}", digits, point - 1);
  }
  if (point <= 0) return text("0.{}{}", std::string(-point, '0'), digits);
  return point < size ? digits.insert(point, 1, '.') : digits.append(padding, '0');
}

std::string normalised(const Decimal& number, std::string_view written, std::size_t line) {
  if (std::ssize(number.whole) + std::ssize(number.fraction) > kMaxDigits) {
    throw LineError(line,
                    text("the weight {} has more than {} digits", excerpt(written), kMaxDigits));
  }
  std::int64_t exponent = 0;
  for (const char c : number.exponent)
    exponent = std::min(10 * exponent + (c - '0'), kMaxExponent + 1);
  auto digits = std::string(number.whole).append(number.fraction);
  digits.erase(digits.find_last_not_of('0') + 1);
  const std::int64_t zeros = std::min(digits.find_first_not_of('0'), digits.size());
  digits.erase(0, zeros);
  const auto point =
      std::ssize(number.whole) - zeros + (number.negative_exponent ? -exponent : exponent);
  // The limit holds for the result too, so that it can be read again.
  if (exponent > kMaxExponent || (!digits.empty() && std::abs(point - 1) > kMaxExponent)) {
    throw LineError(line, text("the weight {} needs an exponent past {} in size", excerpt(written),
                               kMaxExponent));
  }
  if (digits.empty()) return "0";
  const auto size = spelled(std::move(digits), point);
  return number.negative ? negated(size) : size;
}

}  // namespace

bool zero_is_edge(ZeroRule zeros, bool is_loop, std::size_t line) {
  if (zeros != ZeroRule::refuse || is_loop) return zeros == ZeroRule::keep;
  throw LineError(line, "an edge has the weight 0",
                  {{Setting::zeros, "keep", "if such an entry is an edge"},
                   {Setting::zeros, "drop", "if it stands for no edge"}});
}

void require_rule_for_full_matrix(ZeroRule zeros) {
  if (zeros == ZeroRule::keep)
    throw InvalidArgument("a 0 in a matrix that has every entry is no edge, and cannot be kept");
}

std::string exact_weight(std::string_view written, std::size_t line) {
  return normalised(require_decimal(written, line, false), written, line);
}

std::string last_weight(Lines& lines) {
  const auto rest = trimmed(lines.line());
  const auto word = lines.word();
  if (word != rest) lines.fail_expected("one real number as the weight", rest);
  return exact_weight(word, lines.number());
}

std::string negated(const std::string& weight) {
  return weight == "0" ? weight : weight[0] == '-' ? weight.substr(1) : text("-{}", weight);
}

bool is_decimal(std::string_view written) { return split(written).has_value(); }

std::string TableWeights::read(std::string_view written, std::size_t line) {
  const Decimal number = require_decimal(written, line, true);
  if (number.mark != 0) {
    if (mark_ == 0) {
      mark_ = number.mark;
      first_ = excerpt(written);
      first_line_ = line;
    }
    if (number.mark != mark_) {
      throw LineError(line, text("the weights {} and {} (line {}) have different decimal marks, "
                                 "or one separates thousands; write all with a point alone",
                                 excerpt(written), first_, first_line_));
    }
    is_sure_ |= !number.may_be_thousands();
  }
  return normalised(number, written, line);
}

void TableWeights::finish() const {
  // Where the point separates thousands, spreadsheets put semicolons or tabs between fields.
  const bool point_may_group = separator_ == ';' || separator_ == '\t';
  if (is_sure_ || mark_ == 0 || (mark_ == '.' && !point_may_group)) return;
  throw LineError(first_line_,
                  text("the weight {} may have a decimal mark or a thousands separator; remove "
                       "such separators, or if it is decimal, add a 0 to its end",
                       first_));
}

bool is_unnamed_weight(std::string_view source) { return lower_case(source) == "weight"; }

void require_unnamed_weight(std::string_view source, std::string_view format) {
  if (source.empty() || is_unnamed_weight(source)) return;
  throw InvalidArgument(
      text("the format {} has no column or attribute {}; an edge's one value is called \"weight\"",
           format, excerpt(source)),
      {{Setting::weights, "weight", "to take that value"}});
}

}  // namespace camelot::detail
