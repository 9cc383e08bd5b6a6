// Modular arithmetic on vectors of limbs. Highway compiles this once for each instruction set.
#if defined(CAMELOT_FIELD_LIMB_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_FIELD_LIMB_LANES_INL
#undef CAMELOT_FIELD_LIMB_LANES_INL
#else
#define CAMELOT_FIELD_LIMB_LANES_INL
#endif

#include <cstring>

#include "field/lanes-inl.hpp"
#include "field/limb_arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

using LimbTag = hn::CappedTag<std::uint64_t, 8>;
using Limbs = hn::Vec<LimbTag>;
inline constexpr std::size_t kLimbLanes = hn::MaxLanes(LimbTag());

HWY_INLINE Limbs splat_limb(std::uint64_t limb) { return hn::Set(LimbTag(), limb); }

// The first `count` limbs, at most a vector, and then zeros.
HWY_INLINE Limbs load_first_limbs(const std::uint64_t* from, std::size_t count) {
#if HWY_MEM_OPS_MIGHT_FAULT
  HWY_ALIGN std::uint64_t limbs[kLimbLanes] = {};
  if (count != 0) std::memcpy(limbs, from, count * sizeof *from);
  return hn::Load(LimbTag(), limbs);
#else
  return hn::MaskedLoad(hn::FirstN(LimbTag(), count), LimbTag(), from);
#endif
}

// No more than `count` lanes.
HWY_INLINE void store_first_limbs(Limbs x, std::uint64_t* to, std::size_t count) {
  if (count >= kLimbLanes) return hn::StoreU(x, LimbTag(), to);
  HWY_ALIGN std::uint64_t limbs[kLimbLanes];
  hn::Store(x, LimbTag(), limbs);
  std::memcpy(to, limbs, count * sizeof *to);
}

// The products of the lanes' lower halves.
HWY_INLINE Limbs half_products(Limbs a, Limbs b) {
#if HWY_TARGET == HWY_SCALAR
  return splat_limb((hn::GetLane(a) & UINT32_MAX) * (hn::GetLane(b) & UINT32_MAX));
#else
  const hn::Repartition<std::uint32_t, LimbTag> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
#endif
}

// As LimbModulus.
template <bool kSpecial>
class LimbLaneField {
 public:
  using Tag = LimbTag;

  explicit LimbLaneField(const LimbModulus<false>& field)
      : prime_(splat_limb(field.prime)), inverse_(splat_limb(field.inverse)) {}

  [[nodiscard]] HWY_INLINE Limbs sub(Limbs a, Limbs b) const {
    const Limbs difference = hn::Sub(a, b);
    return hn::IfThenElse(hn::Lt(a, b), hn::Add(difference, prime_), difference);
  }
  [[nodiscard]] HWY_INLINE Limbs add(Limbs a, Limbs b) const { return sub(a, hn::Sub(prime_, b)); }
  [[nodiscard]] HWY_INLINE Limbs mul(Limbs a, Limbs b) const {
#if HWY_TARGET == HWY_SCALAR
    const LimbModulus<kSpecial> field{hn::GetLane(prime_), hn::GetLane(inverse_)};
    return splat_limb(field.mul(hn::GetLane(a), hn::GetLane(b)));
#else
    const auto [low, high] = product(a, b);
    if constexpr (kSpecial) {
      const Limbs quotient = hn::Add(low, hn::ShiftLeft<32>(low));
      const Limbs most = hn::Sub(quotient, upper(quotient));
      return sub(high, hn::IfThenElse(hn::Lt(quotient, low), hn::Sub(most, splat_limb(1)), most));
    } else {
      const Limbs cross =
          hn::Add(half_products(upper(low), inverse_), half_products(low, upper(inverse_)));
      const Limbs quotient = hn::Add(half_products(low, inverse_), hn::ShiftLeft<32>(cross));
      return sub(high, product(quotient, prime_).high);
    }
#endif
  }

 private:
  struct Product {
    Limbs low;
    Limbs high;
  };

  static HWY_INLINE Limbs upper(Limbs a) { return hn::ShiftRight<32>(a); }
  static HWY_INLINE Limbs lower(Limbs a) { return hn::And(a, splat_limb(UINT32_MAX)); }
  static HWY_INLINE Product product(Limbs a, Limbs b) {
    const Limbs bottom = half_products(a, b);
    const Limbs first = hn::Add(half_products(upper(a), b), upper(bottom));
    const Limbs second = hn::Add(half_products(a, upper(b)), lower(first));
    return {hn::Or(hn::ShiftLeft<32>(second), lower(bottom)),
            hn::Add(hn::Add(half_products(upper(a), upper(b)), upper(first)), upper(second))};
  }

  Limbs prime_;
  Limbs inverse_;
};

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
