// Exact arithmetic modulo a prime q below 2^49, on vectors of doubles that hold integers of either
// sign. Highway compiles this once for each instruction set that has a fused multiply-add.
//
// Bounds are on magnitudes, as multiples of q. A twiddle is at most 0.54.
#if defined(CAMELOT_POLY_FLOAT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_POLY_FLOAT_LANES_INL
#undef CAMELOT_POLY_FLOAT_LANES_INL
#else
#define CAMELOT_POLY_FLOAT_LANES_INL
#endif

#include "field/limb_lanes-inl.hpp"

// A compiler that may regroup sums would undo the rounding on which all this rests.
#undef CAMELOT_FLOAT_LANES
#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64 && !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__)
#define CAMELOT_FLOAT_LANES

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

using FloatTag = hn::Rebind<double, LimbTag>;
using Floats = hn::Vec<FloatTag>;

HWY_INLINE Floats splat_float(double x) { return hn::Set(FloatTag(), x); }
HWY_INLINE Floats load_floats(const double* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE void store_floats(Floats x, double* to) { hn::StoreU(x, FloatTag(), to); }
// To the second-level cache.
HWY_INLINE void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

// A sum of this and a number below 2^51 is rounded to an integer, which its low bits then hold.
inline constexpr double kRounder = 0x1.8p52;

// The nearest integer, in two's complement.
HWY_INLINE Limbs nearest_limbs(Floats x) {
  const Floats rounder = splat_float(kRounder);
  return hn::Sub(hn::BitCast(LimbTag(), hn::Add(x, rounder)), hn::BitCast(LimbTag(), rounder));
}

// For limbs below 2^52.
HWY_INLINE Floats small_floats(Limbs x) {
#if HWY_TARGET <= HWY_AVX3
  return hn::ConvertTo(FloatTag(), hn::BitCast(hn::RebindToSigned<LimbTag>(), x));
#else
  return hn::Sub(hn::Or(hn::BitCast(FloatTag(), x), splat_float(0x1p52)), splat_float(0x1p52));
#endif
}

class FloatField {
 public:
  explicit FloatField(double prime)
      : prime_(splat_float(prime)), inverse_(splat_float(1 / prime)) {}

  [[nodiscard]] HWY_INLINE Floats inverse() const { return inverse_; }

  // From an integer x of up to 2^51 times q, to at most 0.5 + x / 2^53.
  [[nodiscard]] HWY_INLINE Floats reduce(Floats x) const {
    const Floats rounder = splat_float(kRounder);
    return hn::NegMulAdd(hn::Sub(hn::MulAdd(x, inverse_, rounder), rounder), prime_, x);
  }
  // At most 0.5 + a b / 8, if a b is below 4. The second term is what rounding the product lost.
  [[nodiscard]] HWY_INLINE Floats mul(Floats a, Floats b) const {
    const Floats high = hn::Mul(a, b);
    return hn::Add(reduce(high), hn::MulSub(a, b, high));
  }
  // At most 0.51.
  [[nodiscard]] HWY_INLINE Floats residues(Limbs x) const {
    return hn::Add(reduce(hn::Mul(small_floats(hn::ShiftRight<32>(x)), splat_float(0x1p32))),
                   small_floats(hn::And(x, splat_limb(UINT32_MAX))));
  }

  HWY_INLINE void forward(Floats& u, Floats& v, Floats w) const {
    const Floats term = mul(v, w);
    v = hn::Sub(u, term);
    u = hn::Add(u, term);
  }
  HWY_INLINE void backward(Floats& u, Floats& v, Floats w) const {
    const Floats gap = hn::Sub(u, v);
    u = hn::Add(u, v);
    v = mul(gap, w);
  }

 private:
  Floats prime_;
  Floats inverse_;
};

// Transposes a square of vectors, by exchanging its off-diagonal blocks of each side in turn.
template <std::size_t kSide = kLimbLanes / 2>
HWY_INLINE void transpose(Floats* rows) {
  const FloatTag tag;
  CAMELOT_UNROLL
  for (std::size_t i = 0; i < kLimbLanes; ++i) {
    if ((i & kSide) != 0) continue;
    const Floats a = rows[i];
    const Floats b = rows[i + kSide];
    if constexpr (kSide == 1) {
      rows[i] = hn::InterleaveLower(tag, a, b);
      rows[i + kSide] = hn::InterleaveUpper(tag, a, b);
    } else if constexpr (kSide == kLimbLanes / 2) {
      rows[i] = hn::ConcatLowerLower(tag, b, a);
      rows[i + kSide] = hn::ConcatUpperUpper(tag, b, a);
    } else {
      rows[i] = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(b), a);
      rows[i + kSide] = hn::OddEvenBlocks(b, hn::SwapAdjacentBlocks(a));
    }
  }
  if constexpr (kSide > 1) transpose<kSide / 2>(rows);
}

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
#endif
