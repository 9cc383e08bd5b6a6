// The vector loops behind a stage's table on the CPU.
#if defined(CAMELOT_PEEL_KERNELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_PEEL_KERNELS_INL
#undef CAMELOT_PEEL_KERNELS_INL
#else
#define CAMELOT_PEEL_KERNELS_INL
#endif

#include <algorithm>
#include <bit>
#include <span>
#include <type_traits>
#include <vector>

#include "certify/rounds/field127.hpp"
#include "count/kernels/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

// False if the result is empty.
template <class Rows>
HWY_INLINE bool intersect(const Rows& rows, const BitWord* HWY_RESTRICT a,
                          const BitWord* HWY_RESTRICT b, BitWord* HWY_RESTRICT both) {
  if constexpr (Rows::kVectors) {
    const typename Rows::Tag d;
    auto any = hn::Zero(d);
    for (std::size_t w = 0; w < rows.words(); w += hn::Lanes(d)) {
      const auto met = hn::And(hn::Load(d, a + w), hn::Load(d, b + w));
      hn::Store(met, d, both + w);
      any = hn::Or(any, met);
    }
    return !hn::AllTrue(d, hn::Eq(any, hn::Zero(d)));
  } else {
    BitWord any = 0;
    for (std::size_t w = 0; w < rows.words(); ++w) any |= both[w] = a[w] & b[w];
    return any != 0;
  }
}

// As Rows::for_each(), but a set of two words takes one loop, and so one mispredicted branch.
template <class Rows, class Body>
HWY_INLINE void for_each_member(const Rows& rows, const BitWord* set, const Body& body) {
  if constexpr (std::is_same_v<Rows, AdjacencyRows<2>>) {
    for (auto rest = __uint128_t{set[1]} << kBitWordBits | set[0]; rest != 0; rest &= rest - 1) {
      const auto low = static_cast<BitWord>(rest),
                 high = static_cast<BitWord>(rest >> kBitWordBits);
      const std::size_t place = std::countr_zero(low);
      body(place + (std::countr_zero(high) & -(place / kBitWordBits)));
    }
  } else {
    rows.for_each(set, body);
  }
}

// For each vertex, which of some sets hold it.
class TransposedSets {
 public:
  // Set i has `words` words, and starts at sets[i * stride].
  HWY_NOINLINE void assign(const BitWord* sets, std::size_t count, std::size_t stride,
                           std::size_t words) {
    const std::size_t blocks = ceil_div(count, kBitWordBits);
    length_ = blocks == 1 ? 1 : round_up(blocks, AlignedWords::kLineWords);
    bits_.assign_zeros(words * kBitWordBits * length_);
    filled_.clear();
    for (std::size_t w = 0; w < words; ++w) {
      BitWord any = 0;
      for (std::size_t b = 0; b < blocks; ++b) {
        const std::size_t first = b * kBitWordBits;
        any |= transpose(sets + first * stride + w, std::min(kBitWordBits, count - first), stride,
                         bits_.data() + w * kBitWordBits * length_ + b);
      }
      for (const unsigned bit : Members(any)) filled_.push_back(w * kBitWordBits + bit);
    }
  }

  // The vertices that any set holds.
  [[nodiscard]] std::span<const Vertex> filled() const { return filled_; }

  template <class Body>
  HWY_INLINE void for_each(Vertex v, const Body& body) const {
    for (std::size_t w = 0; w < length_; ++w) {
      for (const unsigned bit : Members(row(v)[w])) body(w * kBitWordBits + bit);
    }
  }

  // How many i there are such that set i here holds u, and set i of `other` holds v.
  [[nodiscard]] HWY_INLINE std::uint64_t common(Vertex u, const TransposedSets& other,
                                                Vertex v) const {
    const BitWord *a = row(u), *b = other.row(v);
    if (length_ == 1) return std::popcount(*a & *b);
    const hn::CappedTag<BitWord, AlignedWords::kLineWords> d;
    auto sums = hn::Zero(d);
    for (std::size_t w = 0; w < length_; w += hn::Lanes(d))
      sums = hn::Add(sums, count_common(d, a + w, b + w));
    return hn::GetLane(hn::SumOfLanes(d, sums));
  }

 private:
  [[nodiscard]] HWY_INLINE const BitWord* row(Vertex v) const { return bits_.data() + v * length_; }

  template <unsigned kStep>
  static HWY_INLINE void swap_corners(BitWord* block) {
    constexpr BitWord kLower = ~BitWord{0} / ((BitWord{1} << kStep) + 1);
    for (unsigned first = 0; first < kBitWordBits; first += 2 * kStep) {
      for (unsigned i = first; i < first + kStep; ++i) {
        const BitWord moved = (block[i] >> kStep ^ block[i + kStep]) & kLower;
        block[i] ^= moved << kStep;
        block[i + kStep] ^= moved;
      }
    }
    if constexpr (kStep > 1) swap_corners<kStep / 2>(block);
  }

  // One square of bits. Returns the union of its words.
  HWY_INLINE BitWord transpose(const BitWord* from, std::size_t count, std::size_t stride,
                               BitWord* to) const {
    constexpr int kFewBits = 48;
    BitWord block[kBitWordBits], any = 0;
    int members = 0;
    for (std::size_t i = 0; i < count; ++i) {
      any |= block[i] = from[i * stride];
      members += std::popcount(block[i]);
    }
    if (members <= kFewBits || count <= 2) {
      for (std::size_t i = 0; i < count && members != 0; ++i) {
        for (const unsigned bit : Members(block[i])) to[bit * length_] |= BitWord{1} << i;
      }
      return any;
    }
    std::fill(block + count, block + kBitWordBits, 0);
    swap_corners<kBitWordBits / 2>(block);
    for (const unsigned bit : Members(any)) to[bit * length_] = block[bit];
    return any;
  }

  AlignedWords bits_;
  std::size_t length_ = 0;
  std::vector<Vertex> filled_;
};

// A value to be added at each member of a set.
struct SetValue {
  Element127 value;
  const BitWord* set;
};

// The same, as three digits that leave a word room for 2^21 of them.
struct SetDigits {
  static constexpr unsigned kBits = 43;

  static HWY_INLINE SetDigits of(const SetValue& from) {
    const auto digit = [&](unsigned i) {
      return static_cast<BitWord>(from.value >> i * kBits) & ((BitWord{1} << kBits) - 1);
    };
    return {{digit(0), digit(1), digit(2)}, from.set};
  }

  BitWord digits[3];
  const BitWord* set;
};

// Calls found(v, sum) for each member v of `any`, which is word w of the sets' union, with the sum
// of the values whose sets hold v. The sums of four vectors of members stay in registers.
template <class Found>
HWY_INLINE void sum_by_masks(std::span<const SetDigits> values, std::size_t w, BitWord any,
                             const Found& found) {
  const hn::CappedTag<BitWord, AlignedWords::kLineWords> d;
  using Vector = hn::Vec<decltype(d)>;
  constexpr std::size_t kMostMembers = 4 * AlignedWords::kLineWords;
  const std::size_t lanes = hn::Lanes(d);
  HWY_ALIGN BitWord bits[kMostMembers], sums[3][kMostMembers];
  for (std::size_t i = 0; i < kMostMembers; ++i) bits[i] = BitWord{1} << i;

  while (any != 0) {
    const unsigned first = std::countr_zero(any);
    Vector a0 = hn::Zero(d), a1 = a0, a2 = a0, b0 = a0, b1 = a0, b2 = a0;
    Vector c0 = a0, c1 = a0, c2 = a0, e0 = a0, e1 = a0, e2 = a0;
    const auto four = [&](const auto& step) HWY_ATTR {
      step(0, a0, a1, a2);
      step(lanes, b0, b1, b2);
      step(2 * lanes, c0, c1, c2);
      step(3 * lanes, e0, e1, e2);
    };
    for (const SetDigits& value : values) {
      const Vector members = hn::Set(d, value.set[w] >> first);
      four([&](std::size_t at, Vector& low, Vector& middle, Vector& high) HWY_ATTR {
        const auto held = hn::TestBit(members, hn::Load(d, bits + at));
        low = hn::IfThenElse(held, hn::Add(low, hn::Set(d, value.digits[0])), low);
        middle = hn::IfThenElse(held, hn::Add(middle, hn::Set(d, value.digits[1])), middle);
        high = hn::IfThenElse(held, hn::Add(high, hn::Set(d, value.digits[2])), high);
      });
    }
    four([&](std::size_t at, Vector& low, Vector& middle, Vector& high) HWY_ATTR {
      hn::Store(low, d, sums[0] + at);
      hn::Store(middle, d, sums[1] + at);
      hn::Store(high, d, sums[2] + at);
    });
    const BitWord summed = any >> first & ((BitWord{1} << 4 * lanes) - 1);
    for (const unsigned i : Members(summed)) {
      found(w * kBitWordBits + first + i,
            ElementSum{sums[0][i] + (Element127{sums[1][i]} << SetDigits::kBits),
                       Element127{sums[2][i]} << (2 * SetDigits::kBits - 64)});
    }
    any ^= summed << first;
  }
}

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
