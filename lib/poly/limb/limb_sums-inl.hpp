// Sums of multiples of limbs modulo a prime p of one limb, on vectors, where float_lanes-inl.hpp
// serves.
//
// A multiple of a limb is a weight times its lower half, and another times its upper half. The sum
// of those is kept exactly modulo 2^64, and over p as a double, which is exact enough to tell the
// quotient. A term thus takes seven instructions, where a Montgomery product takes over thirty.
#if defined(CAMELOT_POLY_LIMB_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_POLY_LIMB_SUMS_INL
#undef CAMELOT_POLY_LIMB_SUMS_INL
#else
#define CAMELOT_POLY_LIMB_SUMS_INL
#endif

#include "poly/limb/float_lanes-inl.hpp"

#ifdef CAMELOT_FLOAT_LANES
HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

// Modulo 2^64.
HWY_INLINE Limbs low_products(Limbs a, Limbs b) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
  // Some Xeons make this instruction wait for its destination's old value, so that is an operand.
  asm("vpmullq %1, %0, %0" : "+v"(b.raw) : "v"(a.raw));
  return b;
#else
  return hn::Mul(a, b);
#endif
}

// g++ would load again for each use, and most of these loads span two cache lines.
HWY_INLINE Limbs load_once(const std::uint64_t* from) {
  Limbs x = hn::LoadU(LimbTag(), from);
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
  asm("" : "+v"(x.raw));
#endif
  return x;
}

// An integer of either sign: itself modulo 2^64, and its ratio to p.
struct LimbSum {
  HWY_INLINE LimbSum() : low(splat_limb(0)), ratio(splat_float(0)) {}

  Limbs low;
  Floats ratio;
};

// The sum modulo p, if its ratio is below 2^51 and right to within 0.2. Less the nearest multiple
// of p, it is then within 0.7 p of 0.
HWY_INLINE Limbs remainders(const LimbSum& sum, std::uint64_t p) {
  const Limbs prime = splat_limb(p);
  const Limbs rest = hn::Sub(sum.low, low_products(prime, nearest_limbs(sum.ratio)));
  if (HWY_TARGET <= HWY_AVX3 && p >> 63 == 0) return hn::Min(rest, hn::Add(rest, prime));
  // Where the fraction leaves the sign open, the magnitude is below 2^63.
  const Floats fraction = hn::Sub(sum.ratio, hn::Round(sum.ratio));
  const auto clear = hn::RebindMask(LimbTag(), hn::Gt(hn::Abs(fraction), splat_float(0.25)));
  const Limbs sign = hn::IfThenElse(clear, hn::BitCast(LimbTag(), fraction), rest);
  return hn::Add(rest, hn::And(hn::Sub(splat_limb(0), hn::ShiftRight<63>(sign)), prime));
}

struct LimbHalves {
  LimbHalves() = default;
  explicit HWY_INLINE LimbHalves(Limbs x)
      : limbs{hn::And(x, splat_limb(UINT32_MAX)), hn::ShiftRight<32>(x)},
        floats{small_floats(limbs[0]), small_floats(limbs[1])} {}

  Limbs limbs[2];
  Floats floats[2];
};

// A factor, as in a raw product.
class LimbWeights {
 public:
  HWY_INLINE LimbWeights(const LimbModulus<false>& field, double inverse, std::uint64_t factor)
      : limbs_{field.reduce(factor), field.reduce(Uint128{factor} << 32)},
        ratios_{over_prime(limbs_[0], inverse), over_prime(limbs_[1], inverse)} {}

  // Up to 300 terms keep the ratio right to within 0.2.
  HWY_INLINE void accumulate(LimbSum& sum, const LimbHalves& x) const {
    sum.low = hn::Add(sum.low, hn::Add(low_products(x.limbs[0], splat_limb(limbs_[0])),
                                       low_products(x.limbs[1], splat_limb(limbs_[1]))));
    // The next term then waits for one sum, and not for two multiply-adds.
    const Floats lower = hn::Mul(x.floats[0], splat_float(ratios_[0]));
    sum.ratio = hn::Add(sum.ratio, hn::MulAdd(x.floats[1], splat_float(ratios_[1]), lower));
  }

 private:
  // By way of a signed limb, which converts with no branch.
  static HWY_INLINE double over_prime(std::uint64_t x, double inverse) {
    const auto half = static_cast<double>(static_cast<std::int64_t>(x >> 1));
    return (2 * half + static_cast<int>(x & 1)) * inverse;
  }

  std::uint64_t limbs_[2];
  double ratios_[2];
};

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
