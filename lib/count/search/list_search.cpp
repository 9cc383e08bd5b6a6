// Counting by backtracking over neighbour lists, in memory O(n) a thread.
//
// Adjacency to an image is tested by binary search until that has cost as much as marking all its
// neighbours would, and by the marks from then on. So a hub costs little when it is hardly used.
#include <algorithm>
#include <array>
#include <limits>

#include "count/search/search.hpp"

namespace camelot::detail {
namespace {

class ListSearch final : public RootVisitor {
 public:
  ListSearch(const RankedGraph& graph, const Rules& rules, RootedTotals totals,
             const Context& context)
      : RootVisitor(context),
        graph_(graph.view()),
        rules_(rules),
        totals_(totals),
        marks_(graph.vertex_count()) {
    for (unsigned slot = 0; slot < rules.size; ++slot) {
      const VertexMask earlier = (1U << slot) - 1,
                       tested = rules.apart[slot] | rules.above[slot] | rules.directed[slot];
      if (size_of(rules.joined[slot] & earlier) == 1 && (tested & earlier) == 0 &&
          rules.colours[slot] == Rules::kAnyColour)
        whole_lists_ |= 1U << slot;
    }
  }

  void visit(Vertex root) override {
    if (!has_colour(0, root) || !place(0, root)) return;
    const unsigned rooted = totals_.by_arc != nullptr ? 2 : 1, size = rules_.size;
    walk(1, rooted, [&] {
      Tally maps = rooted == size;
      if (rooted < size) walk(rooted, size - 1, [&] { maps += count(size - 1); });
      maps_ += maps;
      if (totals_.by_root != nullptr) totals_.by_root[root] += maps;
      if (rooted == 2) totals_.by_arc[graph_.starts[root] + graph_.place(root, images_[1])] += maps;
    });
  }
  Natural finish() override { return as_natural(maps_); }

 private:
  using List = std::span<const Vertex>;
  // In steps of a scan. Scanning a marked list means testing an unmarked one, which costs more.
  static constexpr std::size_t kListSteps = 20, kBinarySearchCost = 12, kMarkedScanCost = 3;

  // Once the slots before `slot` are filled, calls leaf() for each way to fill those before `stop`.
  template <class Leaf>
  void walk(unsigned slot, unsigned stop, const Leaf& leaf) {
    if (slot == stop) return leaf();
    const List found = candidates(slot);
    const VertexMask clashes = rules_.clashes(slot, slot);
    pace().branch(found.size(), [&](std::size_t i) {
      bool fresh = true;
      for (const unsigned other : Members(clashes)) fresh &= found[i] != images_[other];
      if (fresh && place(slot, found[i])) walk(slot + 1, stop, leaf);
    });
  }

  std::size_t count(unsigned slot) {
    const List found = candidates(slot);
    auto total = found.size();
    for (const unsigned i : Members(rules_.clashes(slot, slot)))
      total -= std::ranges::binary_search(found, images_[i]);
    return total;
  }

  bool place(unsigned slot, Vertex v) {
    pace().tick_node(3);
    if (graph_.degree(v) < size_of(rules_.joined[slot])) return false;
    if ((marked_ >> slot & 1) != 0) toggle_marks(slot);
    images_[slot] = v;
    lists_[slot] = {graph_.list(v), graph_.degree(v)};
    searched_[slot] = 0;
    return true;
  }

  // The vertices that suit `slot` given those before it, in increasing order, except that the
  // images of Rules::clashes() may be among them. Valid until the next call for that slot.
  List candidates(unsigned slot) {
    if ((whole_lists_ >> slot & 1) == 0) return tested_candidates(slot);
    pace().tick(kListSteps);
    return lists_[std::countr_zero(rules_.joined[slot])];
  }
  List tested_candidates(unsigned slot) {
    const VertexMask earlier = (1U << slot) - 1;
    const VertexMask joined = rules_.joined[slot] & earlier, apart = rules_.apart[slot] & earlier;
    Vertex least = 0;
    for (const unsigned i : Members(rules_.above[slot] & earlier))
      least = std::max(least, images_[i] + 1);
    const List found = joined != 0 ? beside(joined, apart, least, buffers_[slot])
                                   : anywhere(apart, least, buffers_[slot]);
    const VertexMask directed = rules_.directed[slot] & earlier;
    if (directed == 0 && rules_.colours[slot] == Rules::kAnyColour) return found;

    auto& suited = suited_[slot];
    suited.clear();
    pace().tick(3 * found.size());
    for (const Vertex v : found) {
      if (has_colour(slot, v)) suited.push_back(v);
    }
    for (const unsigned i : Members(directed)) {
      const List around = lists_[i];
      const std::size_t first_arc = graph_.starts[images_[i]];
      auto at = around.begin();  // Both lists are sorted, and one holds the other.
      std::erase_if(suited, [&](Vertex v) {
        if (*at != v) ++at;
        if (*at != v) at = std::lower_bound(at, around.end(), v);
        return !rules_.allows(i, slot, graph_.link(first_arc + (at - around.begin())));
      });
    }
    return suited;
  }

  // The vertices from `least` on that are joined to the images of all of `joined`, and to none of
  // `apart`. They are kept in `buffer` or in the graph.
  List beside(VertexMask joined, VertexMask apart, Vertex least, std::vector<Vertex>& buffer) {
    unsigned anchor = 0;
    auto best = std::numeric_limits<std::size_t>::max();
    for (const unsigned slot : Members(joined)) {
      const auto cost = lists_[slot].size() * ((marked_ >> slot & 1) != 0 ? kMarkedScanCost : 1);
      if (cost <= best) anchor = slot;
      best = std::min(best, cost);
    }
    List list = lists_[anchor];
    if (least != 0) list = {std::ranges::lower_bound(list, least), list.end()};
    const VertexMask tested = (joined | apart) & ~(1U << anchor);
    pace().tick(kListSteps + (tested == 0 ? 0 : list.size()));
    if (tested == 0) return list;
    for (const unsigned slot : Members(tested & ~marked_)) charge(slot, list.size());

    if (buffer.size() < list.size()) buffer.resize(list.size());
    Vertex* const first = buffer.data();
    Vertex* last = first;
    const VertexMask by_marks = tested & marked_, wanted = joined & by_marks;
    for (const Vertex v : list) {
      *last = v;
      last += (marks_[v] & by_marks) == wanted;
    }
    for (const unsigned slot : Members(tested & ~marked_)) {
      const bool unwanted = (apart >> slot & 1) != 0;
      last = std::remove_if(first, last, [&](Vertex v) {
        return std::ranges::binary_search(lists_[slot], v) == unwanted;
      });
    }
    return {first, last};
  }
  // The same with none that is joined.
  List anywhere(VertexMask apart, Vertex least, std::vector<Vertex>& buffer) {
    buffer.clear();
    pace().tick(std::size_t{2} * graph_.vertex_count);
    for (const unsigned slot : Members(apart & ~marked_)) toggle_marks(slot);
    for (Vertex v = least; v < graph_.vertex_count; ++v) {
      if ((marks_[v] & apart) == 0) buffer.push_back(v);
    }
    return buffer;
  }

  [[nodiscard]] bool has_colour(unsigned slot, Vertex v) const {
    return rules_.colours[slot] == Rules::kAnyColour || rules_.colours[slot] == graph_.colours[v];
  }
  void toggle_marks(unsigned slot) {
    marked_ ^= 1U << slot;
    for (const Vertex v : lists_[slot]) marks_[v] ^= 1U << slot;
  }
  // Accounts for binary searches in an unmarked slot's list, and marks it if that is now cheaper.
  void charge(unsigned slot, std::size_t searches) {
    searched_[slot] += kBinarySearchCost * searches;
    if (searched_[slot] > lists_[slot].size()) toggle_marks(slot);
  }

  const GraphView graph_;
  const Rules rules_;
  const RootedTotals totals_;
  VertexMask whole_lists_ = 0;        // The slots whose only rule is one edge to an earlier one.
  std::vector<std::uint16_t> marks_;  // Bit s: joined to the image of slot s, if that is marked.
  VertexMask marked_ = 0;
  std::array<Vertex, Rules::kSlots> images_{};
  std::array<List, Rules::kSlots> lists_{};
  std::array<std::size_t, Rules::kSlots> searched_{};
  std::array<std::vector<Vertex>, Rules::kSlots> buffers_, suited_;
  Tally maps_ = 0;
};

}  // namespace

RootSearch list_search(const RankedGraph& graph, const Rules& rules, RootedTotals totals) {
  return {graph.vertex_count(), (2.0 + sizeof(Vertex)) * graph.vertex_count(),
          [&graph, &rules, totals](const Context& context) {
            return std::make_unique<ListSearch>(graph, rules, totals, context);
          }};
}

}  // namespace camelot::detail
