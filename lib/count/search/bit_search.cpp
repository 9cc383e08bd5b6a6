// Counting by a walk over rows of bits. The last two vertices are counted together.
#include "count/kernels/targets.hpp"
#include "count/search/search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "count/search/bit_search.cpp"
#include <hwy/foreach_target.h>

#include "count/search/bit_walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

class BitSearch final : public RootVisitor {
 public:
  BitSearch(const RankedGraph& graph, const AdjacencyBits* whole, const Rules& rules,
            RootedTotals totals, const Context& context)
      : RootVisitor(context), graph_(graph), whole_(whole), rules_(rules), totals_(totals) {
    if (whole == nullptr) {
      local_.emplace(graph);
    } else {
      with_rows(*whole, [&](auto rows) HWY_ATTR {
        BitWalk(rows, rules_, pace(), sets_).start(graph.graph());
      });
    }
  }

  void visit(Vertex root) override {
    if (local_) {
      if (graph_.neighbours(root).size() + 1 < rules_.size) return;
      pace().tick(local_->gather(graph_.neighbours(root)));
    }
    const Tally before = copies_;
    with_rows(local_ ? local_->bits() : *whole_, [&](auto rows) HWY_ATTR {
      BitWalk walk(rows, rules_, pace(), sets_);
      const auto leaf = [&]() HWY_ATTR
                        __attribute__((always_inline)) { copies_ += count_last_two(walk); };
      const auto from_arc = [&]() HWY_ATTR {
        const Tally earlier = copies_;
        if (rules_.size == 3) copies_ += rows.size(walk.candidates(2, 2));
        if (rules_.size > 3) walk.walk(2, rules_.size - 2, leaf);
        const Vertex place = local_ ? walk.image(1) : graph_.view().place(root, walk.image(1));
        totals_.by_arc[graph_.start(root) + place] += copies_ - earlier;
      };
      if (!local_ && !walk.place_root(root)) return;
      for (unsigned slot = 1; local_ && slot < rules_.size; ++slot) {
        rows.fill(walk.candidates(1, slot),
                  rules_.are_ordered(0, slot) ? graph_.earlier(root).size() : 0);
      }
      if (totals_.by_arc != nullptr) return walk.walk(1, 2, from_arc);
      walk.walk(1, rules_.size - 2, leaf);
    });
    if (totals_.by_root != nullptr) totals_.by_root[root] += copies_ - before;
  }
  Natural finish() override { return as_natural(copies_); }

 private:
  template <class Walk>
  HWY_INLINE std::uint64_t count_last_two(const Walk& walk) {
    const unsigned first = rules_.size - 2, second = first + 1;
    const auto rows = walk.rows().plane(rules_.plane[first][second]);
    const BitWord* a = walk.candidates(first, first);
    const BitWord* b = walk.candidates(first, second);
    const bool joined = rules_.are_joined(first, second);
    const auto size_a = rows.size(a), size_b = rows.size(b);
    std::uint64_t pairs = joined ? 0 : size_a * size_b - rows.common(a, b);
    std::uint64_t edges = 0;
    if (joined || rules_.are_apart(first, second)) {
      const bool swapped = size_b < size_a && rules_.plane[first][second] == 0;
      pace().tick(5 + (swapped ? size_b : size_a) * rows.row_steps());
      edges = rows.edges_between(swapped ? b : a, swapped ? a : b);
    }
    // If they are ordered, they are twins, with one set.
    return (joined ? edges : pairs - edges) >> rules_.are_ordered(first, second);
  }

  const RankedGraph& graph_;
  const AdjacencyBits* whole_;
  const Rules rules_;
  const RootedTotals totals_;
  std::optional<Neighbourhood> local_;
  AlignedWords sets_;
  Tally copies_ = 0;
};

std::unique_ptr<RootVisitor> new_bit_search(const RankedGraph& graph, const AdjacencyBits* whole,
                                            const Rules& rules, RootedTotals totals,
                                            const Context& context) {
  return std::make_unique<BitSearch>(graph, whole, rules, totals, context);
}

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {

HWY_EXPORT(new_bit_search);

RootSearch bit_search(const RankedGraph& graph, const AdjacencyBits* whole, const Rules& rules,
                      RootedTotals totals) {
  const double local_bytes =
      sizeof(Vertex) * graph.vertex_count() + AdjacencyBits::bytes_for(graph.most_neighbours());
  return {graph.vertex_count(), whole != nullptr ? 0 : local_bytes,
          [&graph, whole, &rules, totals](const Context& context) {
            return HWY_DYNAMIC_DISPATCH(new_bit_search)(graph, whole, rules, totals, context);
          }};
}

}  // namespace camelot::detail
#endif
