// The fields of sumcheck certificates: the integers modulo a prime 2^127 - d, for a small d.
#pragma once

#include <array>
#include <cstdint>

#include "camelot/core/host_device.hpp"

namespace camelot::detail {

// An element, always below its prime. Its bytes are those of the certificate.
using Element127 = __uint128_t;

// The values of d, in the order in which a certificate uses them.
inline constexpr std::array<std::uint32_t, 8> kPrimeGaps = {1, 25, 39, 295, 309, 507, 511, 577};

// A sum of up to 2^50 elements that is not yet reduced: low + 2^64 * high.
struct ElementSum {
  Element127 low = 0, high = 0;

  // The sum of four digits[i] * 2^(32 i).
  CAMELOT_HOST_DEVICE static ElementSum of_digits(const std::uint64_t* digits) {
    return {digits[0] + (Element127{digits[1]} << 32), digits[2] + (Element127{digits[3]} << 32)};
  }
  CAMELOT_HOST_DEVICE void add(Element127 x) {
    low += static_cast<std::uint64_t>(x);
    high += x >> 64;
  }
};

// A sum of up to 2^50 products that is not yet reduced: the sum of words[i] * 2^(64 i).
struct ProductSum {
  Element127 words[4] = {};

  void add(Element127 a, Element127 b) {
    const Element127 a0 = static_cast<std::uint64_t>(a), a1 = a >> 64;
    const Element127 b0 = static_cast<std::uint64_t>(b), b1 = b >> 64;
    const Element127 bottom = a0 * b0, middle = a0 * b1 + a1 * b0 + (bottom >> 64);
    const Element127 top = a1 * b1 + (middle >> 64);
    words[0] += static_cast<std::uint64_t>(bottom);
    words[1] += static_cast<std::uint64_t>(middle);
    words[2] += static_cast<std::uint64_t>(top);
    words[3] += top >> 64;
  }
};

class Field127 {
 public:
  CAMELOT_HOST_DEVICE explicit constexpr Field127(std::uint32_t gap) : gap_(gap) {}

  [[nodiscard]] CAMELOT_HOST_DEVICE constexpr Element127 prime() const { return kTop - gap_; }

  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 add(Element127 a, Element127 b) const {
    return settle(a + b);
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 sub(Element127 a, Element127 b) const {
    const Element127 difference = a - b;
    return (difference - (gap_ & sign(difference))) & (kTop - 1);
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 mul(Element127 a, Element127 b) const {
    const Element127 bottom = wide(low(a), low(b));
    // The high words have 63 bits, so this cannot wrap.
    const Element127 middle = wide(low(a), high(b)) + wide(high(a), low(b)) + high(bottom);
    return reduce(middle << 64 | low(bottom), wide(high(a), high(b)) + high(middle));
  }
  // 2 a - b: the line through b at 0 and a at 1, taken at 2.
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 doubled_less(Element127 a, Element127 b) const {
    return sub(add(a, a), b);
  }
  // The line through a at 0 and b at 1, taken at r.
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 line(Element127 a, Element127 b,
                                                    Element127 r) const {
    return add(a, mul(r, sub(b, a)));
  }

  // The residue of lower + 2^128 * upper, for any two.
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 reduce(Element127 lower, Element127 upper) const {
    const Element127 first = wide(low(upper), 2 * gap_) + low(lower);
    return fold(low(first), wide(high(upper), 2 * gap_) + high(lower) + high(first));
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 reduce(const ElementSum& sum) const {
    return fold(low(sum.low), sum.high + high(sum.low));
  }
  [[nodiscard]] Element127 reduce(const ProductSum& sum) const {
    return reduce(reduce(ElementSum{sum.words[0], sum.words[1]}),
                  reduce(ElementSum{sum.words[2], sum.words[3]}));
  }

 private:
  static constexpr Element127 kTop = Element127{1} << 127;

  CAMELOT_HOST_DEVICE static std::uint64_t low(Element127 x) {
    return static_cast<std::uint64_t>(x);
  }
  CAMELOT_HOST_DEVICE static std::uint64_t high(Element127 x) { return low(x >> 64); }
  CAMELOT_HOST_DEVICE static Element127 wide(std::uint64_t a, std::uint64_t b) {
    return Element127{a} * b;
  }
  // All ones if the top bit is set.
  CAMELOT_HOST_DEVICE static std::uint64_t sign(Element127 x) { return 0 - (high(x) >> 63); }

  // For x below twice the prime.
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 settle(Element127 x) const {
    return (x + (gap_ & sign(x + gap_))) & (kTop - 1);
  }
  // The residue of word + 2^64 * rest, for rest below 2^116.
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 fold(std::uint64_t word, Element127 rest) const {
    const std::uint64_t wrapped = low(rest >> 63) * gap_;
    return settle(((rest << 64 | word) & (kTop - 1)) + wrapped);
  }

  std::uint64_t gap_;
};

}  // namespace camelot::detail
