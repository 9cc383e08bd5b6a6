// Modular arithmetic on vectors of words. Highway compiles this once for each instruction set.
#if defined(CAMELOT_FIELD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_FIELD_LANES_INL
#undef CAMELOT_FIELD_LANES_INL
#else
#define CAMELOT_FIELD_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "camelot/field/modulus.hpp"
#include "field/centred.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// At most kMost lanes, each a word below the prime unless it is said to be centred.
template <std::size_t kMost>
class LaneField {
 public:
  using Tag = hn::CappedTag<std::uint32_t, kMost>;
  using Words = hn::Vec<Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());

  explicit LaneField(Modulus field)
      : prime_(splat(field.prime())),
        inverse_(splat(field.prime_inverse())),
        radix_(splat(centred(field.one(), field.prime()))) {
    const std::uint64_t half = field.prime() / 2;
    const std::uint64_t radix = std::abs(centred(field.one(), field.prime()));
    const std::uint64_t folded = (radix << 31) + (std::uint64_t{1} << 32);
    run_ = std::min<std::uint64_t>((INT64_MAX - folded) / (half * half), 1 << 20);
  }

  static HWY_INLINE Words splat(std::uint32_t word) { return hn::Set(Tag(), word); }
  static HWY_INLINE Words load(const std::uint32_t* from) { return hn::LoadU(Tag(), from); }
  static HWY_INLINE void store(Words words, std::uint32_t* to) { hn::StoreU(words, Tag(), to); }

  [[nodiscard]] HWY_INLINE Words sub(Words a, Words b) const {
    return hn::Add(hn::Sub(a, b), hn::IfThenZeroElse(hn::Eq(hn::Max(a, b), a), prime_));
  }
  [[nodiscard]] HWY_INLINE Words add(Words a, Words b) const { return sub(a, hn::Sub(prime_, b)); }
  [[nodiscard]] HWY_INLINE Words centre(Words a) const {
    return hn::Sub(a, hn::IfThenElseZero(hn::Gt(a, hn::ShiftRight<1>(prime_)), prime_));
  }

#if HWY_TARGET == HWY_SCALAR
  using Sums = std::int64_t;
  static HWY_INLINE Sums no_sums() { return 0; }
  static HWY_INLINE Words odd_lanes(Words a) { return a; }
  static HWY_INLINE void accumulate(Sums& sums, Words a, Words, Words b, Words) {
    sums += std::int64_t{lane(a)} * lane(b);
  }
  HWY_INLINE void fold(Sums& sums) const {
    sums = (sums >> 32) * lane(radix_) + (sums & UINT32_MAX);
  }
  [[nodiscard]] HWY_INLINE Words mul(Words a, Words b) const {
    const auto wide = static_cast<Sums>(std::uint64_t{hn::GetLane(a)} * hn::GetLane(b));
    return sub(high(wide), correction(wide));
  }

 private:
  static HWY_INLINE std::int32_t lane(Words a) { return hn::GetLane(a); }
  static HWY_INLINE Words high(Sums sums) { return splat(sums >> 32); }
  [[nodiscard]] HWY_INLINE Words correction(Sums sums) const {
    const std::uint32_t quotient = static_cast<std::uint32_t>(sums) * hn::GetLane(inverse_);
    return splat(std::uint64_t{quotient} * hn::GetLane(prime_) >> 32);
  }
#else
  using Wide = hn::Vec<hn::Repartition<std::int64_t, Tag> >;
  // A signed 64-bit sum of products for each lane.
  struct Sums {
    Wide even;
    Wide odd;
  };
  static HWY_INLINE Sums no_sums() { return {wide(splat(0)), wide(splat(0))}; }
  // Moves the odd lanes to the even ones, which are those that the processor multiplies.
  static HWY_INLINE Words odd_lanes(Words a) {
    return words(hn::ShiftRight<32>(hn::BitCast(hn::Repartition<std::uint64_t, Tag>(), a)));
  }
  // Adds the products of centred lanes. At most run() may be added between folds.
  static HWY_INLINE void accumulate(Sums& sums, Words a, Words a_odd, Words b, Words b_odd) {
    sums.even = hn::Add(sums.even, signed_products(a, b));
    sums.odd = hn::Add(sums.odd, signed_products(a_odd, b_odd));
  }
  // Shrinks the sums, keeping them congruent.
  HWY_INLINE void fold(Sums& sums) const { sums = {folded(sums.even), folded(sums.odd)}; }
  // As Modulus::mul.
  [[nodiscard]] HWY_INLINE Words mul(Words a, Words b) const {
    const Sums products{wide(hn::MulEven(a, b)), wide(hn::MulEven(odd_lanes(a), odd_lanes(b)))};
    return sub(high(products), correction(products));
  }

 private:
  template <class Vector>
  static HWY_INLINE Words words(Vector v) {
    return hn::BitCast(Tag(), v);
  }
  template <class Vector>
  static HWY_INLINE Wide wide(Vector v) {
    return hn::BitCast(hn::Repartition<std::int64_t, Tag>(), v);
  }
  static HWY_INLINE Wide signed_products(Words a, Words b) {
    const hn::RebindToSigned<Tag> tag;
    return hn::MulEven(hn::BitCast(tag, a), hn::BitCast(tag, b));
  }
  [[nodiscard]] HWY_INLINE Wide folded(Wide sum) const {
    return hn::Add(wide(hn::OddEven(splat(0), words(sum))),
                   signed_products(odd_lanes(words(sum)), radix_));
  }
  static HWY_INLINE Words high(const Sums& sums) {
    return hn::OddEven(words(sums.odd), odd_lanes(words(sums.even)));
  }
  // The high word of the multiple of p that has the same low word as the sum.
  [[nodiscard]] HWY_INLINE Words correction(const Sums& sums) const {
    return high({wide(hn::MulEven(words(hn::MulEven(words(sums.even), inverse_)), prime_)),
                 wide(hn::MulEven(words(hn::MulEven(words(sums.odd), inverse_)), prime_))});
  }
#endif

 public:
  // mul(a, b) - mul(c, d) - mul(e, f).
  [[nodiscard]] HWY_INLINE Words cross(Words a, Words b, Words c, Words d, Words e, Words f) const {
    if (hn::GetLane(prime_) >> 31 != 0) return sub(sub(mul(a, b), mul(c, d)), mul(e, f));
    // The words are signed ones as they are, and the sum is below p 2^32 in size.
    auto sums = no_sums();
    accumulate(sums, a, odd_lanes(a), b, odd_lanes(b));
    d = hn::Sub(splat(0), d);
    f = hn::Sub(splat(0), f);
    accumulate(sums, c, odd_lanes(c), d, odd_lanes(d));
    accumulate(sums, e, odd_lanes(e), f, odd_lanes(f));
    return reduce(sums);
  }

  // At least 1, and 6 to 8 for a 31-bit prime.
  [[nodiscard]] std::size_t run() const { return run_; }

  // Sums that have just been folded, divided by 2^32 modulo p.
  [[nodiscard]] HWY_INLINE Words reduce(const Sums& sums) const {
    const Words top = high(sums);
    const Words negative = hn::Sub(splat(0), hn::ShiftRight<31>(top));
    return sub(hn::Add(top, hn::And(negative, prime_)), correction(sums));
  }

 private:
  Words prime_;
  Words inverse_;
  Words radix_;  // 2^32 modulo p, centred.
  std::size_t run_;
};

// The widest vectors that the instruction set has.
using WidestField = LaneField<16>;

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
