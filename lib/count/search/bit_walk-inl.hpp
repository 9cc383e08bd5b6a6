// Backtracking over rows of bits. Filling a slot narrows the candidates of all later ones.
#if defined(CAMELOT_COUNT_BIT_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_COUNT_BIT_WALK_INL
#undef CAMELOT_COUNT_BIT_WALK_INL
#else
#define CAMELOT_COUNT_BIT_WALK_INL
#endif

#include "count/kernels/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

// A light view: its sets live in `scratch`, and outlast it. The matrix is a whole ranked graph, or
// the neighbourhood of slot 0's image if that slot is joined to all others.
template <class Rows>
class BitWalk {
 public:
  BitWalk(Rows rows, const Rules& rules, Pace& pace, AlignedWords& scratch)
      : rows_(rows), rules_(rules), pace_(pace) {
    scratch.grow((Rules::kSlots + 1) * Rules::kSlots * rows.words());
    sets_ = scratch.data();
    for (unsigned j = 1; j < rules.size; ++j) {
      for (unsigned i = 0; i < j; ++i) {
        const BitWord joined = rules.are_joined(i, j), ordered = rules.are_ordered(i, j);
        narrowings_[i][j] = {joined - 1, (joined | rules.are_apart(i, j)) - 1, ordered - 1,
                             rows.plane(rules.plane[i][j]).row(0)};
      }
    }
  }

  [[nodiscard]] HWY_INLINE const Rows& rows() const { return rows_; }
  // For `slot`, once the first `placed` are filled. The caller sets those that a walk starts from.
  [[nodiscard]] HWY_INLINE BitWord* candidates(unsigned placed, unsigned slot) const {
    return sets_ + (placed * Rules::kSlots + slot) * rows_.words();
  }
  [[nodiscard]] HWY_INLINE Vertex image(unsigned slot) const { return images_[slot]; }

  // Gives each slot all the vertices of its colour, for a walk in the whole of `graph`.
  void start(const Graph& graph) {
    for (unsigned slot = 0; slot < rules_.size; ++slot) {
      rows_.fill(candidates(0, slot));
      if (rules_.colours[slot] == Rules::kAnyColour) continue;
      for (Vertex v = 0; v < rows_.side(); ++v) {
        if (graph.colours()[v] != rules_.colours[slot]) erase_bit(candidates(0, slot), v);
      }
    }
  }

  // Once the slots before `slot` are filled, calls leaf() for each way to fill those before `stop`
  // that leaves each later slot a candidate.
  template <class Leaf>
  void walk(unsigned slot, unsigned stop, const Leaf& leaf) {
    if (slot == stop) return leaf();
    rows_.branch(candidates(slot, slot), pace_,
                 [&](std::size_t v) HWY_ATTR __attribute__((always_inline)) {
                   if (!place(slot, v)) return;
                   if (slot + 1 == stop) return leaf();
                   walk(slot + 1, stop, leaf);
                 });
  }

  // As place(), and false too if the root is no candidate.
  HWY_INLINE bool place_root(Vertex root) {
    return (candidates(0, 0)[root / kBitWordBits] & bit_of(root)) != 0 && place(0, root);
  }
  // False if that leaves a later slot with no candidate.
  HWY_INLINE bool place(unsigned slot, std::size_t v) {
    images_[slot] = v;
    pace_.tick_node(3 + 2 * (rules_.size - slot) * rows_.row_steps());
    for (unsigned later = slot + 1, size = rules_.size; later < size; ++later) {
      if (!narrow(candidates(slot + 1, later), candidates(slot, later), v,
                  narrowings_[slot][later]))
        return false;
    }
    return true;
  }

 private:
  // Each is all ones or all zeros: to keep non-neighbours and not neighbours, to keep both, and to
  // keep the vertices below v.
  struct Narrowing {
    BitWord flip, free, below;
    const BitWord* plane;
  };

  HWY_INLINE bool narrow(BitWord* HWY_RESTRICT to, const BitWord* HWY_RESTRICT from, std::size_t v,
                         const Narrowing& how) const {
    const BitWord* around = how.plane + v * rows_.words();
    const std::size_t own = v / kBitWordBits;
    const BitWord in_own = ~bit_of(v) & (how.below | -bit_of(v));
    if constexpr (Rows::kVectors) {
      const typename Rows::Tag d;
      const hn::RebindToSigned<decltype(d)> signs;
      auto any = hn::Zero(d);
      for (std::size_t w = 0; w < rows_.words(); w += hn::Lanes(d)) {
        const auto offsets =
            hn::Add(hn::Iota(signs, 0), hn::Set(signs, static_cast<std::int64_t>(w - own)));
        const auto after = hn::BitCast(d, hn::VecFromMask(signs, hn::Gt(offsets, hn::Zero(signs))));
        const auto allowed =
            hn::IfThenElse(hn::RebindMask(d, hn::Eq(offsets, hn::Zero(signs))), hn::Set(d, in_own),
                           hn::Or(after, hn::Set(d, how.below)));
        const auto suited =
            hn::Or(hn::Xor(hn::Load(d, around + w), hn::Set(d, how.flip)), hn::Set(d, how.free));
        const auto kept = hn::And(hn::And(hn::Load(d, from + w), suited), allowed);
        hn::Store(kept, d, to + w);
        any = hn::Or(any, kept);
      }
      return !hn::AllTrue(d, hn::Eq(any, hn::Zero(d)));
    } else {
      BitWord any = 0;
      for (std::size_t w = 0; w < rows_.words(); ++w) {
        const BitWord allowed = w > own ? ~BitWord{0} : w == own ? in_own : how.below;
        any |= to[w] = from[w] & ((around[w] ^ how.flip) | how.free) & allowed;
      }
      return any != 0;
    }
  }

  const Rows rows_;
  const Rules& rules_;
  Pace& pace_;
  BitWord* sets_;
  Vertex images_[Rules::kSlots]{};
  Narrowing narrowings_[Rules::kSlots][Rules::kSlots];
};

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
