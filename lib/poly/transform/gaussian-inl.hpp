// The field of kGoldilocks in vectors of doubles. Highway compiles this once for each instruction
// set.
//
// There 2^96 is -1. So an element is re + im i with i = 2^48, sums need no reduction for five
// levels, and the roots of unity of order 32 are powers of two. Bounds are on both parts' sizes.
#if defined(CAMELOT_POLY_GAUSSIAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_POLY_GAUSSIAN_INL
#undef CAMELOT_POLY_GAUSSIAN_INL
#else
#define CAMELOT_POLY_GAUSSIAN_INL
#endif

#include <bit>
#include <utility>

#include "poly/limb/float_lanes-inl.hpp"

#ifdef CAMELOT_FLOAT_LANES

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

struct Gaussians {
  Floats re;
  Floats im;
};

// Below 2^48.
HWY_INLINE Gaussians gaussians_of(Limbs x) {
  return {small_floats(hn::And(x, splat_limb((std::uint64_t{1} << 48) - 1))),
          small_floats(hn::ShiftRight<48>(x))};
}

// The residues, from below 2^50.
HWY_INLINE Limbs residues_of(const Gaussians& x, const LimbLaneField<true>& field) {
  // The bits of a sum with kRounder are a positive integer, kExcess * 2^48 too great. These terms
  // cancel that in both parts.
  constexpr double kExcess = std::bit_cast<std::uint64_t>(kRounder) >> 48;
  const Limbs re = hn::BitCast(LimbTag(), hn::Add(x.re, splat_float(kRounder + kExcess)));
  const Limbs im = hn::BitCast(LimbTag(), hn::Add(x.im, splat_float(kRounder - kExcess)));
  const Limbs middle = half_products(hn::ShiftRight<16>(im), splat_limb(UINT32_MAX));
  return field.add(field.add(hn::ShiftLeft<48>(im), middle), hn::Sub(re, hn::ShiftRight<48>(im)));
}

// x * 2^kBits, at most 2^47 + x * 2^(kBits - 48).
template <int kBits>
HWY_INLINE Gaussians shifted(const Gaussians& x) {
  constexpr double kUp = std::uint64_t{1} << kBits;
  const Floats rounder = splat_float(kRounder);
  const Floats down = splat_float(kUp / 0x1p48);
  const Floats unit = splat_float(0x1p48 / kUp);
  const Floats re_high = hn::Sub(hn::MulAdd(x.re, down, rounder), rounder);
  const Floats im_high = hn::Sub(hn::MulAdd(x.im, down, rounder), rounder);
  return {hn::MulSub(hn::NegMulAdd(re_high, unit, x.re), splat_float(kUp), im_high),
          hn::MulAdd(hn::NegMulAdd(im_high, unit, x.im), splat_float(kUp), re_high)};
}

// At most 2^48 + 2^39, for x below 2^53 and w below 2^33. Each product is cut at 2^48.
HWY_INLINE Gaussians times(const Gaussians& x, const Gaussians& w) {
  const Floats rounder = splat_float(kRounder * 0x1p48);
  const Floats re_first = hn::MulAdd(x.re, w.re, rounder);
  const Floats im_first = hn::MulAdd(x.re, w.im, rounder);
  const Floats re_high = hn::NegMulAdd(x.im, w.im, re_first);
  const Floats im_high = hn::MulAdd(x.im, w.re, im_first);
  const Floats re_low = hn::Add(hn::MulAdd(x.re, w.re, hn::Sub(rounder, re_first)),
                                hn::NegMulAdd(x.im, w.im, hn::Sub(re_first, re_high)));
  const Floats im_low = hn::Add(hn::MulAdd(x.re, w.im, hn::Sub(rounder, im_first)),
                                hn::MulAdd(x.im, w.re, hn::Sub(im_first, im_high)));
  const Floats down = splat_float(0x1p-48);
  return {hn::MulAdd(hn::Sub(rounder, im_high), down, re_low),
          hn::MulAdd(hn::Sub(re_high, rounder), down, im_low)};
}

// (u, v) = (u + 2^kBits v, u - 2^kBits v), for kBits below 96.
template <int kBits>
HWY_INLINE void shift_butterfly(Gaussians& u, Gaussians& v) {
  const Gaussians x = u;
  Gaussians y = v;
  if constexpr (kBits % 48 != 0) y = shifted<kBits % 48>(y);
  if constexpr (kBits < 48) {
    u = {hn::Add(x.re, y.re), hn::Add(x.im, y.im)};
    v = {hn::Sub(x.re, y.re), hn::Sub(x.im, y.im)};
  } else {
    u = {hn::Sub(x.re, y.im), hn::Add(x.im, y.re)};
    v = {hn::Add(x.re, y.im), hn::Sub(x.im, y.re)};
  }
}

// Level kHalf of a transform in time, on a sample of its elements: x[k] is number kFirst + k kStep.
template <int kHalf, int kFirst, int kStep, int... kPairs>
HWY_INLINE void shift_level(Gaussians* x, std::integer_sequence<int, kPairs...> /*pairs*/) {
  constexpr int kApart = kHalf / kStep;
  (shift_butterfly<96 / kHalf*(kFirst + kPairs % kApart * kStep)>(
       x[kPairs + kPairs / kApart * kApart], x[kPairs + kPairs / kApart * kApart + kApart]),
   ...);
}

// All the levels within such a sample.
template <int kCount, int kFirst, int kStep>
HWY_INLINE void shift_levels(const Gaussians* in, Gaussians* out, std::size_t distance) {
  Gaussians x[kCount];
  CAMELOT_UNROLL
  for (int k = 0; k < kCount; ++k) x[k] = in[kFirst + k * kStep];
  constexpr auto kPairs = std::make_integer_sequence<int, kCount / 2>();
  shift_level<kStep, kFirst, kStep>(x, kPairs);
  if constexpr (kCount > 2) shift_level<2 * kStep, kFirst, kStep>(x, kPairs);
  if constexpr (kCount > 4) shift_level<4 * kStep, kFirst, kStep>(x, kPairs);
  CAMELOT_UNROLL
  for (int k = 0; k < kCount; ++k) out[(kFirst + k * kStep) * distance] = x[k];
}

template <int kCount, int... kFirst>
HWY_INLINE void last_shift_levels(const Gaussians* in, Gaussians* out, std::size_t distance,
                                  std::integer_sequence<int, kFirst...> /*samples*/) {
  (shift_levels<kCount, kFirst, 8>(in, out, distance), ...);
}

// The transform of length 8, 16 or 32 with the root 2^(192 / length). It takes `in` in bit-reversed
// order, and spoils it, so `out` may be the same. The results are below 2^53 if the operands' sizes
// add up to less.
static HWY_NOINLINE void shift_transform(Gaussians* in, std::size_t length, Gaussians* out,
                                         std::size_t distance) {
  if (length == 8) return shift_levels<8, 0, 1>(in, out, distance);
  for (std::size_t first = 0; first < length; first += 8)
    shift_levels<8, 0, 1>(in + first, in + first, 1);
  constexpr auto kSamples = std::make_integer_sequence<int, 8>();
  if (length == 16) return last_shift_levels<2>(in, out, distance, kSamples);
  last_shift_levels<4>(in, out, distance, kSamples);
}

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
#endif
