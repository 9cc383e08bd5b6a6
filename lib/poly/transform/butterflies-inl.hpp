// The butterflies of LaneNetwork at each width. Highway compiles this once for each instruction
// set.
//
// A *pack* is one vector of elements: digits() vectors, one for each digit. Each class is called on
// two packs in memory, and on the digits of their twiddles.
#if defined(CAMELOT_POLY_BUTTERFLIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_POLY_BUTTERFLIES_INL
#undef CAMELOT_POLY_BUTTERFLIES_INL
#else
#define CAMELOT_POLY_BUTTERFLIES_INL
#endif

#include "field/arithmetic.hpp"
#include "field/limb_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

// For a LaneField or a LimbLaneField.
template <class Field, bool kIsBackward>
struct NarrowButterfly {
  using Tag = typename Field::Tag;
  using Lane = hn::TFromD<Tag>;
  static constexpr bool kBackward = kIsBackward;
  static constexpr std::size_t kMostDigits = 1;

  static constexpr std::size_t digits() { return 1; }

  HWY_INLINE void operator()(Lane* u, Lane* v, const hn::Vec<Tag>* w) const {
    const auto x = hn::LoadU(Tag(), u);
    auto y = hn::LoadU(Tag(), v);
    if constexpr (!kBackward) y = field.mul(y, *w);
    hn::StoreU(field.add(x, y), Tag(), u);
    hn::StoreU(kBackward ? field.mul(field.sub(x, y), *w) : field.sub(x, y), Tag(), v);
  }

  Field field;
};

// Wide elements as short digits in 64-bit lanes, so that a column of a Montgomery product needs no
// carries. Nothing is reduced before the end: a level adds at most 2p, which the spare bits hold.
struct DigitFormat {
  static constexpr std::size_t kSpareBits = 6;
  static constexpr std::size_t kMostDigits = 37;

  explicit DigitFormat(FieldRef field) {
    const std::size_t needed = significant_bits(prime_of<kMaxLimbs>(field)) + kSpareBits;
    bits = needed <= 31 * 29 ? 29 : 28;  // A column sums 2 * digits products, below 2^64.
    digits = (needed + bits - 1) / bits;
  }

  int bits;
  std::size_t digits;
};

// With kDigits not 0, for that many digits of 29 bits, with every loop unrolled.
template <std::size_t kDigits>
class DigitButterfly {
 public:
  using Tag = LimbTag;
  using Lane = std::uint64_t;
  static constexpr bool kBackward = false;
  static constexpr std::size_t kMostDigits = kDigits != 0 ? kDigits : DigitFormat::kMostDigits;

  explicit DigitButterfly(FieldRef field) : format_(field), limbs_(field.words / 2) {
    const auto prime = prime_of<kMaxLimbs>(field);
    const auto narrow = slice<kMaxLimbs + 1>(prime);
    const auto twice = wrapping_add(narrow, narrow);
    inverse_ = negated_inverse(prime.limbs[0]) & mask();
    for (std::size_t d = 0; d < digits(); ++d) {
      prime_[d] = bits_from(prime, d * bits()) & mask();
      // Each digit borrows from the next, so that subtracting a digit leaves it positive.
      bias_[d] = (bits_from(twice, d * bits()) & mask()) + (d + 1 < digits() ? mask() + 1 : 0) -
                 (d != 0 ? 1 : 0);
    }
  }

  [[nodiscard]] std::size_t digits() const { return kDigits != 0 ? kDigits : format_.digits; }

  HWY_NOINLINE void operator()(Lane* u, Lane* v, const Limbs* w) const {
    Limbs t[kMostDigits];
    multiply(t, v, w);
    Limbs sum = splat_limb(0);
    Limbs difference = splat_limb(0);
    for (std::size_t d = 0; d < digits(); ++d) {
      const Limbs x = hn::LoadU(Tag(), u + d * kLimbLanes);
      sum = hn::Add(carry(sum), hn::Add(x, t[d]));
      difference = hn::Add(carry(difference), hn::Sub(hn::Add(x, splat_limb(bias_[d])), t[d]));
      hn::StoreU(low(sum), Tag(), u + d * kLimbLanes);
      hn::StoreU(low(difference), Tag(), v + d * kLimbLanes);
    }
  }

  // From one vector of elements.
  void pack(Lane* to, const std::uint32_t* elements) const {
    HWY_ALIGN Lane limbs[kMaxLimbs + 2][kLimbLanes];
    for (std::size_t lane = 0; lane < kLimbLanes; ++lane) {
      for (std::size_t k = 0; k < limbs_; ++k) {
        limbs[k][lane] = LimbArithmetic::load(elements, lane * limbs_ + k);
      }
    }
    for (const std::size_t k : {limbs_, limbs_ + 1}) hn::Store(splat_limb(0), Tag(), limbs[k]);
    for (std::size_t d = 0; d < digits(); ++d) {
      const std::size_t k = d * bits() / 64;
      const int shift = d * bits() % 64;
      Limbs digit = hn::ShiftRightSame(hn::Load(Tag(), limbs[k]), shift);
      if (shift != 0) {
        digit = hn::Or(digit, hn::ShiftLeftSame(hn::Load(Tag(), limbs[k + 1]), 64 - shift));
      }
      hn::StoreU(low(digit), Tag(), to + d * kLimbLanes);
    }
  }

  // To one vector of elements, times `factor` and fully reduced.
  void unpack(std::uint32_t* elements, const Lane* from, const Limbs* factor) const {
    Limbs t[kMostDigits];
    Limbs less[kMostDigits];
    multiply(t, from, factor);
    Limbs borrow = splat_limb(0);
    for (std::size_t d = 0; d < digits(); ++d) {
      less[d] = hn::Sub(hn::Sub(t[d], splat_limb(prime_[d])), borrow);
      borrow = hn::ShiftRight<63>(less[d]);
    }
    HWY_ALIGN Lane limbs[kMaxLimbs + 2][kLimbLanes];
    for (std::size_t k = 0; k < limbs_ + 2; ++k) hn::Store(splat_limb(0), Tag(), limbs[k]);
    for (std::size_t d = 0; d < digits(); ++d) {
      const Limbs digit = hn::IfThenElse(hn::Eq(borrow, splat_limb(0)), low(less[d]), t[d]);
      const std::size_t k = d * bits() / 64;
      const int shift = d * bits() % 64;
      hn::Store(hn::Or(hn::Load(Tag(), limbs[k]), hn::ShiftLeftSame(digit, shift)), Tag(),
                limbs[k]);
      if (shift != 0) hn::Store(hn::ShiftRightSame(digit, 64 - shift), Tag(), limbs[k + 1]);
    }
    for (std::size_t lane = 0; lane < kLimbLanes; ++lane) {
      for (std::size_t k = 0; k < limbs_; ++k) {
        LimbArithmetic::store(elements, lane * limbs_ + k, limbs[k][lane]);
      }
    }
  }

 private:
  [[nodiscard]] int bits() const { return kDigits != 0 ? 29 : format_.bits; }
  [[nodiscard]] Lane mask() const { return (Lane{1} << bits()) - 1; }
  [[nodiscard]] HWY_INLINE Limbs low(Limbs x) const { return hn::And(x, splat_limb(mask())); }
  [[nodiscard]] HWY_INLINE Limbs carry(Limbs x) const { return hn::ShiftRightSame(x, bits()); }

  // The Montgomery product, below 2p, by columns.
  HWY_INLINE void multiply(Limbs* out, const Lane* x, const Limbs* w) const {
    Limbs quotient[kMostDigits];
    Limbs sum = splat_limb(0);
    if constexpr (kDigits != 0) {
      CAMELOT_UNROLL
      for (std::size_t k = 0; k < 2 * kDigits; ++k) column(k, sum, quotient, out, x, w);
    } else {
      for (std::size_t k = 0; k < 2 * digits(); ++k) column(k, sum, quotient, out, x, w);
    }
  }

  HWY_INLINE void column(std::size_t k, Limbs& sum, Limbs* quotient, Limbs* out, const Lane* x,
                         const Limbs* w) const {
    const std::size_t n = digits();
    Limbs plain = k < n ? half_products(hn::LoadU(Tag(), x + k * kLimbLanes), w[0]) : splat_limb(0);
    Limbs multiples = splat_limb(0);
    for (std::size_t i = k < n ? 0 : k + 1 - n; i < (k < n ? k : n); ++i) {
      plain = hn::Add(plain, half_products(hn::LoadU(Tag(), x + i * kLimbLanes), w[k - i]));
      multiples = hn::Add(multiples, half_products(quotient[i], splat_limb(prime_[k - i])));
    }
    sum = hn::Add(hn::Add(carry(sum), plain), multiples);
    if (k < n) {
      quotient[k] = low(half_products(sum, splat_limb(inverse_)));
      sum = hn::Add(sum, half_products(quotient[k], splat_limb(prime_[0])));
    } else {
      out[k - n] = low(sum);
    }
  }

  DigitFormat format_;
  std::size_t limbs_;
  Lane inverse_ = 0;
  Lane prime_[kMostDigits] = {};
  Lane bias_[kMostDigits] = {};  // 2p.
};

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
