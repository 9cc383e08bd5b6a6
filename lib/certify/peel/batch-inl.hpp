// Adds the terms of many prefixes to a stage's table at once. Each prefix gives an outer product of
// two sets of candidates, so a batch gives a product of matrices, which is taken a row at a time.
#if defined(CAMELOT_PEEL_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMELOT_PEEL_BATCH_INL
#undef CAMELOT_PEEL_BATCH_INL
#else
#define CAMELOT_PEEL_BATCH_INL
#endif

#include <algorithm>
#include <type_traits>
#include <vector>

#include "certify/peel/frame.hpp"
#include "certify/peel/kernels-inl.hpp"
#include "certify/peel/row_sums.hpp"
#include "count/kernels/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {

class PrefixBatch {
 public:
  PrefixBatch(const PeelInstance& instance, const PeelStage& stage, RowSums& sums, bool upper_half,
              Pace& pace)
      : instance_(instance),
        stage_(stage),
        sums_(sums),
        pace_(pace),
        set_count_(instance.sets(stage.row_slot).size()),
        column_set_(instance.set_of(stage.row_slot, stage.column_slot)),
        mirrored_(upper_half) {
    const unsigned j = stage.row_slot, a = stage.column_slot;
    for (unsigned slot = j + 1; slot < instance.slots(); ++slot) {
      if (slot == a) continue;
      auto& groups = slot < a ? tied_ : free_;
      const unsigned set = instance.set_of(j, slot),
                     rule = slot < a ? instance.rule_index(j, slot) : 0;
      if (groups.empty() || groups.back().set != set || groups.back().rule != rule ||
          groups.back().count == kMostLeaves) {
        groups.push_back({set, rule, leaves_.size(), 0});
      }
      ++groups.back().count;
      leaves_.push_back(slot);
    }
  }

  // The batch is empty.
  void enter(const SearchFrame& frame) {
    frame_ = &frame;
    members_ = frame.members();
    words_ = frame.planes().words;
    capacity_ = batch_prefixes(words_);
    sets_.grow(capacity_ * set_count_ * words_);
    if (factors_.size() < capacity_) factors_.resize(capacity_, 1);
    met_.grow(words_);
    made_row_.grow(words_);
    weights_.clear();
    for (const Vertex v : members_) {
      for (const unsigned slot : leaves_) weights_.push_back(stage_.weights[slot][v]);
    }
  }

  // A member's row of a rule. It lasts until the next call.
  template <class Rows>
  [[nodiscard]] HWY_INLINE const BitWord* row(const Rows& rows, unsigned rule, std::size_t member) {
    if (!std::is_same_v<Rows, AdjacencyRows<0>> || frame_->holds_planes())
      return rows.plane(rule).row(member);
    frame_->make_row(rule, member, made_row_.data());
    return made_row_.data();
  }

  // Where the next prefix's sets are to be written.
  [[nodiscard]] HWY_INLINE BitWord* next() { return set(count_, 0); }

  template <class Rows>
  HWY_INLINE void keep(const Rows& rows) {
    if (!free_.empty()) factors_[count_] = free_leaves(rows);
    if (++count_ == capacity_) flush(rows);
  }

  template <class Rows>
  HWY_NOINLINE void flush(const Rows& rows) {
    if (count_ == 0) return;
    by_row_.assign(set(0, 0), count_, set_count_ * words_, words_);
    column_sizes_.resize(count_);
    for (std::size_t p = 0; p < count_; ++p) column_sizes_[p] = rows.size(set(p, column_set_));
    const bool counting = stage_.row_slot + 2 == instance_.slots();
    const TransposedSets* by_column = &by_row_;
    if (counting && column_set_ != 0) {
      by_column_.assign(set(0, column_set_), count_, set_count_ * words_, words_);
      by_column = &by_column_;
    }
    for (const Vertex u : by_row_.filled()) {
      if (counting && gram_pays(u, *by_column)) {
        add_gram_row(u, *by_column);
      } else {
        add_row(rows, u);
      }
      sums_.make_room();
    }
    count_ = 0;
  }

 private:
  static constexpr unsigned kMostLeaves = 3;  // Whose sums fit in registers.

  // Leaves that have the same candidates. They are neighbours in leaves_.
  struct LeafGroup {
    unsigned set, rule;
    std::size_t first;
    unsigned count;
  };
  struct Term {
    Element127 value;
    Vertex column;
  };

  HWY_INLINE BitWord* set(std::size_t prefix, unsigned index) {
    return sets_.data() + (prefix * set_count_ + index) * words_;
  }

  template <unsigned kCount, class Rows>
  HWY_INLINE Element127 leaf_product(const Rows& rows, std::size_t first,
                                     const BitWord* candidates) const {
    const Element127* weights = weights_.data() + first;
    const std::size_t stride = leaves_.size();
    const Field127 field = stage_.field;
    ElementSum sums[kCount];
    for_each_member(rows, candidates, [&](std::size_t v) HWY_ATTR {
      for (unsigned i = 0; i < kCount; ++i) sums[i].add(weights[v * stride + i]);
    });
    Element127 product = field.reduce(sums[0]);
    for (unsigned i = 1; i < kCount; ++i) product = field.mul(product, field.reduce(sums[i]));
    return product;
  }

  // `product` times the group's sums.
  template <class Rows>
  HWY_NOINLINE Element127 times_leaves(const Rows& rows, Element127 product, const LeafGroup& group,
                                       const BitWord* candidates) const {
    const Element127 sums = group.count == 1 ? leaf_product<1>(rows, group.first, candidates)
                            : group.count == 2
                                ? leaf_product<2>(rows, group.first, candidates)
                                : leaf_product<kMostLeaves>(rows, group.first, candidates);
    return product == 1 ? sums : stage_.field.mul(product, sums);
  }

  // The product of the leaves that have lost their rule with the row's slot, for the next prefix.
  template <class Rows>
  HWY_INLINE Element127 free_leaves(const Rows& rows) {
    Element127 product = 1;
    for (const LeafGroup& group : free_)
      product = times_leaves(rows, product, group, set(count_, group.set));
    pace_.tick(leaves_.size() * words_);
    return product;
  }

  template <class Rows>
  HWY_INLINE Element127 value_of(const Rows& rows, std::size_t prefix, Vertex u) {
    Element127 product = factors_[prefix];
    for (const LeafGroup& group : tied_) {
      if (!intersect(rows, set(prefix, group.set), row(rows, group.rule, u), met_.data())) return 0;
      product = times_leaves(rows, product, group, met_.data());
    }
    return product;
  }

  // Drops the columns that mirroring will give.
  HWY_INLINE BitWord wanted_columns(BitWord word, std::size_t w, Vertex u) const {
    if (!mirrored_ || w > u / kBitWordBits) return word;
    return w < u / kBitWordBits ? 0 : word & -bit_of(u);
  }

  // In the first stage every value is 1, so an entry is the size of an intersection.
  [[nodiscard]] bool gram_pays(Vertex u, const TransposedSets& by_column) const {
    const std::size_t prefixes = by_row_.common(u, by_row_, u);
    return by_column.filled().size() * (4 + count_ / 256) < prefixes * (16 + 12 * words_);
  }

  void add_gram_row(Vertex u, const TransposedSets& by_column) {
    auto columns = by_column.filled();
    if (mirrored_) columns = {std::ranges::lower_bound(columns, u), columns.end()};
    if (terms_.size() < columns.size()) terms_.resize(columns.size());
    std::size_t found = 0;
    for (const Vertex v : columns) {
      const std::uint64_t count = by_row_.common(u, by_column, v);
      terms_[found] = {count, v};
      found += count != 0 ? 1 : 0;
    }
    pace_.tick(columns.size() * (4 + count_ / 256));
    add_terms(u, found);
  }

  template <class Rows>
  HWY_INLINE void add_row(const Rows& rows, Vertex u) {
    std::size_t terms = 0;
    values_.clear();
    by_row_.for_each(u, [&](std::size_t prefix) HWY_ATTR {
      const Element127 value = value_of(rows, prefix, u);
      if (value == 0) return;
      values_.push_back({value, set(prefix, column_set_)});
      terms += column_sizes_[prefix];
    });
    pace_.tick((values_.size() + 1) * instance_.slots() * words_ + terms);
    if (values_.empty()) return;
    // A word's masked additions take as long as one or two additions to the table.
    if (values_.size() > 2 && terms > values_.size() * rows.words()) return add_by_masks(rows, u);
    const Vertex* members = members_.data();
    RowSums::Adder adder(sums_, members[u]);
    BitWord* columns = met_.data();
    for (const SetValue& each : values_) {
      for (std::size_t w = 0; w < rows.words(); ++w) columns[w] = wanted_columns(each.set[w], w, u);
      adder.add(rows.size(columns), [&, value = each.value](const auto& add) HWY_ATTR {
        rows.for_each(columns, [&](std::size_t v) HWY_ATTR { add(members[v], value); });
      });
    }
  }

  template <class Rows>
  HWY_INLINE void add_by_masks(const Rows& rows, Vertex u) {
    BitWord* any = met_.data();
    std::fill_n(any, rows.words(), 0);
    digits_.resize(values_.size());
    for (std::size_t i = 0; i < values_.size(); ++i) {
      for (std::size_t w = 0; w < rows.words(); ++w) any[w] |= values_[i].set[w];
      digits_[i] = SetDigits::of(values_[i]);
    }
    if (terms_.size() < members_.size()) terms_.resize(members_.size());
    const Field127 field = stage_.field;
    Term* term = terms_.data();
    for (std::size_t w = 0; w < rows.words(); ++w) {
      sum_by_masks(digits_, w, wanted_columns(any[w], w, u),
                   [&](std::size_t v, const ElementSum& sum)
                       HWY_ATTR { *term++ = {field.reduce(sum), static_cast<Vertex>(v)}; });
    }
    add_terms(u, term - terms_.data());
  }

  void add_terms(Vertex u, std::size_t count) {
    const Vertex* members = members_.data();
    RowSums::Adder(sums_, members[u]).add(count, [&](const auto& add) HWY_ATTR {
      for (const Term& term : std::span(terms_.data(), count))
        add(members[term.column], term.value);
    });
  }

  const PeelInstance& instance_;
  const PeelStage stage_;
  RowSums& sums_;
  Pace& pace_;
  const std::size_t set_count_;
  const unsigned column_set_;
  const bool mirrored_;
  std::vector<unsigned> leaves_;
  std::vector<LeafGroup> tied_, free_;

  const SearchFrame* frame_ = nullptr;
  std::span<const Vertex> members_;
  std::size_t words_ = 0, capacity_ = 0, count_ = 0;
  Elements127 weights_;  // For each member, those of each of leaves_.
  AlignedWords sets_, met_, made_row_;
  Elements127 factors_;  // For each prefix, the product of its free leaves.
  std::vector<Vertex> column_sizes_;
  TransposedSets by_row_, by_column_;
  std::vector<SetValue> values_;
  std::vector<SetDigits> digits_;
  std::vector<Term> terms_;
};

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
