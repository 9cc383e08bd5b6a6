// Sets of vertices as words of bits. Highway compiles this once for each instruction set.
#if defined(CAMELOT_COUNT_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_COUNT_BITS_INL
#undef CAMELOT_COUNT_BITS_INL
#else
#define CAMELOT_COUNT_BITS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "count/kernels/adjacency_bits.hpp"
#include "count/kernels/pace.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE BitWord bit_of(std::size_t v) { return BitWord{1} << v % kBitWordBits; }
HWY_INLINE void erase_bit(BitWord* set, std::size_t v) { set[v / kBitWordBits] &= ~bit_of(v); }

// The bits of `word` at the places of those of `mask`, moved together.
HWY_INLINE BitWord extract_bits(BitWord word, BitWord mask) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return _pext_u64(word, mask);
#else
  BitWord packed = 0;
  for (const unsigned bit : Members(word & mask)) {
    packed |= BitWord{1} << std::popcount(mask & (bit_of(bit) - 1));
  }
  return packed;
#endif
}

// The common bits of each lane. On AVX2 Highway sums the bytes by nine instructions, where one
// does.
template <class Tag>
HWY_INLINE hn::Vec<Tag> count_common(Tag d, const BitWord* a, const BitWord* b) {
  const auto both = hn::And(hn::Load(d, a), hn::Load(d, b));
#if HWY_TARGET == HWY_AVX2
  return hn::SumsOf8(hn::PopulationCount(hn::BitCast(hn::Repartition<std::uint8_t, Tag>(), both)));
#else
  return hn::PopulationCount(both);
#endif
}

// A view of one plane of AdjacencyBits. `kWords` is the length of its rows, or 0 for any multiple
// of 8. Sets have that length too, and are aligned as rows are.
template <std::size_t kWords>
class AdjacencyRows {
 public:
  static constexpr bool kVectors = kWords == 0 || kWords > 2;
  using Tag = hn::CappedTag<BitWord, kWords == 0 ? AlignedWords::kLineWords : kWords>;

  explicit AdjacencyRows(const AdjacencyBits& matrix)
      : bits_(matrix.bits.data()), words_(matrix.words), side_(matrix.side) {}

  [[nodiscard]] HWY_INLINE AdjacencyRows plane(unsigned index) const {
    AdjacencyRows other = *this;
    other.bits_ = row(index * side_);
    return other;
  }
  [[nodiscard]] HWY_INLINE std::size_t side() const { return side_; }
  [[nodiscard]] HWY_INLINE std::size_t words() const { return kWords != 0 ? kWords : words_; }
  [[nodiscard]] HWY_INLINE const BitWord* row(std::size_t v) const { return bits_ + v * words(); }
  // Of one pass over a row, for Pace.
  [[nodiscard]] HWY_INLINE std::size_t row_steps() const { return 1 + words() / 8; }

  // Makes `set` the vertices from `first` on.
  HWY_INLINE void fill(BitWord* set, std::size_t first = 0) const {
    for (std::size_t w = 0; w < words(); ++w) set[w] = word_below(side_, w) & ~word_below(first, w);
  }

  // Calls body(v) for each member, in increasing order.
  template <class Body>
  HWY_INLINE void for_each(const BitWord* set, const Body& body) const {
    if constexpr (kWords != 0) {
      for (std::size_t w = 0; w < kWords; ++w) {
        for (const unsigned bit : Members(set[w])) body(w * kBitWordBits + bit);
      }
    } else {
      // Most words of a long set are empty, and testing each would mispredict.
      for (std::size_t first = 0; first < words(); first += kBitWordBits) {
        for (const unsigned i : Members(filled_words(set, first))) {
          for (const unsigned bit : Members(set[first + i])) body((first + i) * kBitWordBits + bit);
        }
      }
    }
  }
  // The same, as Pace::branch() does it.
  template <class Body>
  HWY_INLINE void branch(const BitWord* set, Pace& pace, const Body& body) const {
    if (!pace.sampling()) return for_each(set, body);
    pace.sample_branch(size(set), [&](std::size_t i) HWY_ATTR { body(nth_member(set, i)); });
  }

  // The size of the intersection.
  [[nodiscard]] HWY_INLINE std::uint64_t common(const BitWord* a, const BitWord* b) const {
    std::uint64_t count = 0;
    if constexpr (kWords == 0) {
      auto sums = hn::Zero(Tag());
      for (std::size_t w = 0; w < words(); w += hn::Lanes(Tag()))
        sums = hn::Add(sums, count_common(Tag(), a + w, b + w));
      count = total(sums);
    } else {
      for (std::size_t w = 0; w < words(); ++w) count += std::popcount(a[w] & b[w]);
    }
    return count;
  }
  [[nodiscard]] HWY_INLINE std::uint64_t size(const BitWord* set) const { return common(set, set); }

  // The pairs in a x b that the rows join, in time proportional to the size of `a`.
  [[nodiscard]] HWY_INLINE std::uint64_t edges_between(const BitWord* a, const BitWord* b) const {
    if constexpr (kVectors) {
      const std::size_t lanes = hn::Lanes(Tag());
      std::size_t first = 0, last = words();
      if constexpr (kWords == 0) {
        while (first < last && is_empty(b + first)) first += lanes;
        while (first < last && is_empty(b + last - lanes)) last -= lanes;
      }
      auto sums = hn::Zero(Tag());
      for_each(a, [&](std::size_t v) HWY_ATTR {
        for (std::size_t w = first; w < last; w += lanes)
          sums = hn::Add(sums, count_common(Tag(), row(v) + w, b + w));
      });
      return total(sums);
    } else {
      std::uint64_t count = 0;
      for_each(a, [&](std::size_t v) HWY_ATTR { count += common(row(v), b); });
      return count;
    }
  }
  // For symmetric rows.
  [[nodiscard]] HWY_INLINE std::uint64_t edges_within(const BitWord* set) const {
    return edges_between(set, set) / 2;
  }

  // Makes `smaller` the matrix of the set's members, numbered in order.
  HWY_INLINE void compact(const BitWord* set, AdjacencyBits& smaller) const {
    smaller.reset(size(set));
    std::size_t at = 0;
    for (std::size_t w = 0; w < words(); ++w) {
      if (set[w] == 0) continue;
      const std::size_t shift = at % kBitWordBits, taken = std::popcount(set[w]);
      BitWord* to = smaller.bits.data() + at / kBitWordBits;
      for_each(set, [&](std::size_t v) HWY_ATTR {
        const BitWord packed = extract_bits(row(v)[w], set[w]);
        to[0] |= packed << shift;
        if (shift + taken > kBitWordBits) to[1] = packed >> (kBitWordBits - shift);
        to += smaller.words;
      });
      at += taken;
    }
  }

 private:
  static HWY_INLINE std::uint64_t total(hn::Vec<Tag> sums) {
    return hn::GetLane(hn::SumOfLanes(Tag(), sums));
  }
  static HWY_INLINE bool is_empty(const BitWord* lanes) {
    return hn::AllTrue(Tag(), hn::Eq(hn::Load(Tag(), lanes), hn::Zero(Tag())));
  }
  // Bit i says whether word first + i has a member.
  HWY_INLINE BitWord filled_words(const BitWord* set, std::size_t first) const {
    BitWord filled = 0;
    for (auto w = first; w < std::min(words(), first + kBitWordBits); w += hn::Lanes(Tag())) {
      std::uint8_t bits[8];
      hn::StoreMaskBits(Tag(), hn::Ne(hn::Load(Tag(), set + w), hn::Zero(Tag())), bits);
      filled |= BitWord{bits[0]} << (w - first);
    }
    return filled;
  }

  const BitWord* bits_;
  std::size_t words_, side_;
};

// Calls body(rows) with the view that suits the matrix, which has a vertex.
template <class Body>
HWY_INLINE void with_rows(const AdjacencyBits& matrix, const Body& body) {
  if (matrix.words == 1) return body(AdjacencyRows<1>(matrix));
  if (matrix.words == 2) return body(AdjacencyRows<2>(matrix));
  if (matrix.words == 4) return body(AdjacencyRows<4>(matrix));
  body(AdjacencyRows<0>(matrix));
}

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
