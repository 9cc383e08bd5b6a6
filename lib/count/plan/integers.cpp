#include "count/plan/integers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "camelot/field/modulus.hpp"

namespace camelot::detail {
namespace {

using Pair = __uint128_t;

void negate(std::span<Word> words) {
  Word carry = 1;
  for (Word& word : words) carry &= (word = ~word + carry) == 0;
}

// It wraps at the end of `sum`.
void add_words(std::span<Word> sum, std::span<const Word> term, Word times) {
  Pair carry = 0;
  for (auto next = term.begin(); Word& word : sum) {
    carry += Pair{next == term.end() ? 0 : *next++} * times + word;
    word = static_cast<Word>(carry);
    carry >>= 64;
  }
}

}  // namespace

Word power(Ring ring, Word base, std::uint64_t exponent) {
  Word result = 1;
  for (; exponent != 0; exponent /= 2, ring.multiply(base, Word{base})) {
    if (exponent % 2 == 1) ring.multiply(result, base);
  }
  return result;
}

Natural Integers::magnitude(std::size_t i) const {
  if (width == 1) return is_negative(i) ? -words[i] : words[i];
  std::vector<Word> own(&words[i * width], &words[i * width] + width);
  if (is_negative(i)) negate(own);
  std::vector<std::uint32_t> halves(2 * width);
  std::memcpy(halves.data(), own.data(), width * sizeof(Word));
  return Natural::from_words(halves);
}

Word Integers::residue_modulo(std::size_t i, Word prime) const {
  Word rest = is_negative(i) ? prime - 1 : 0;
  for (auto w = (i + 1) * width; w-- > i * width;) {
    if (rest != 0)
      rest = (rest << 32 | words[w] >> 32) % prime << 32 | (words[w] & 0xffffffff);
    else
      rest = words[w];
    rest %= prime;
  }
  return rest;
}

void Integers::set_width(std::size_t wanted) {
  if (wanted == width) return;
  Integers other(size(), wanted, is_signed);
  for (std::size_t i = 0; i < other.size(); ++i) {
    std::ranges::fill(other[i], -Word{is_negative(i)});
    std::copy_n(&words[i * width], std::min(width, wanted), other[i].begin());
  }
  *this = std::move(other);
}

void Integers::set(std::size_t i, const Natural& value) {
  set_width(std::max(width, (value.bit_width() + is_signed + 63) / 64));
  std::ranges::fill((*this)[i], 0);
  std::ranges::copy(std::as_bytes(value.words()), std::as_writable_bytes((*this)[i]).begin());
}

void Integers::copy(std::size_t to, const Integers& other, std::size_t from, std::size_t count) {
  if (other.is_signed && !is_signed) set_width(width + 1), is_signed = true;
  set_width(std::max(width, other.width + (is_signed && !other.is_signed)));
  if (width == other.width && count > 1)
    return (void)std::copy_n(&other.words[from * width], count * width, &words[to * width]);
  for (; count != 0; --count, ++to, ++from) {
    for (std::size_t w = 0; w < width; ++w)
      words[to * width + w] =
          w < other.width ? other.words[from * other.width + w] : -Word{other.is_negative(from)};
  }
}

void Integers::add(std::size_t to, const Integers& other, std::size_t from, Word times,
                   bool subtracts) {
  const auto sum = (*this)[to];
  if (subtracts) negate(sum);
  add_words(sum, other[from], times);
  if (subtracts) negate(sum);
}

void Integers::divide(std::size_t i, std::uint32_t divisor) {
  const bool negative = is_negative(i);
  const auto own = (*this)[i];
  if (negative) negate(own);
  Word rest = 0;
  for (auto word = own.rbegin(); word != own.rend(); ++word) {
    const Word quotient = rest == 0 ? *word / divisor : (Pair{rest} << 64 | *word) / divisor;
    rest = *word - quotient * divisor;
    *word = quotient;
  }
  if (negative) negate(own);
}

void Integers::narrow() {
  bool any_negative = false;
  for (std::size_t i = 0; is_signed && i < size(); ++i) any_negative |= is_negative(i);
  is_signed = any_negative;
  std::size_t needed = 1;
  for (std::size_t i = 0; needed < width && i < size(); ++i) {
    const auto own = (*this)[i];
    auto used = width;
    while (used > needed && own[used - 1] == (is_signed ? -(own[used - 2] >> 63) : 0)) --used;
    needed = used;
  }
  set_width(needed);
}

Moduli::Moduli(double bits, bool is_signed) : is_signed_(is_signed), rings_(1) {
  constexpr double kRounding = 0.01;
  double held = 64;
  for (std::uint32_t prime = (1U << 31) - 1; held < bits + kRounding + is_signed; prime -= 2) {
    if (!is_prime(prime)) continue;
    rings_.push_back({prime});
    held += std::log2(prime);
  }
  // With primes, the top bit stays clear until the sign is settled.
  products_ = Integers(rings_.size() + 1,
                       rings_.size() == 1 ? 1 : static_cast<std::size_t>(held / 64 + 1.02));
  inverses_.resize(rings_.size());
  for (std::size_t i = 1; i < rings_.size(); ++i) {
    products_[1][1] = 1;
    add_words(products_[i + 1], products_[i], rings_[i].prime);
    inverses_[i] = power(rings_[i], products_.residue(i, rings_[i]), rings_[i].prime - 2);
  }
}

void Moduli::refine_further(Integers& values, std::size_t i, std::size_t ring, Word residue) const {
  const Word prime = rings_[ring].prime, known = values.residue(i, rings_[ring]);
  if (residue == known) return;
  add_words(values[i], products_[ring], (residue + prime - known) * inverses_[ring] % prime);
}

// An entry less the whole product is taken if that is the smaller in size.
void Moduli::settle_signs(Integers& values, std::size_t begin, std::size_t end) const {
  if (!is_signed_ || rings_.size() == 1) return;
  std::vector<Word> opposite;
  for (auto i = begin; i < end; ++i) {
    const auto own = values[i];
    opposite.assign(own.begin(), own.end());
    negate(opposite);
    add_words(opposite, products_[rings_.size()], 1);
    if (!std::lexicographical_compare(opposite.rbegin(), opposite.rend(), own.rbegin(), own.rend()))
      continue;
    std::ranges::copy(opposite, own.begin());
    negate(own);
  }
}

}  // namespace camelot::detail
