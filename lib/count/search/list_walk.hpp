// Backtracking over neighbour lists, in memory O(n) a thread.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "count/kernels/rules.hpp"
#include "count/search/placement.hpp"

namespace camelot::detail {

class ListWalk {
 public:
  static constexpr double kBytesPerVertex = Placement::kBytesPerVertex;

  // The graph is a ranked one.
  ListWalk(const Graph& graph, const Rules& rules, Pace& pace)
      : graph_(graph), rules_(rules), pace_(pace), placement_(graph, pace) {
    for (unsigned slot = 0; slot < rules.size; ++slot) {
      const VertexMask earlier = (1U << slot) - 1;
      const bool plain =
          ((rules.apart[slot] | rules.above[slot] | rules.directed[slot]) & earlier) == 0 &&
          rules.colours[slot] == Rules::kAnyColour;
      if (plain && size_of(rules.joined[slot] & earlier) == 1) steps_ |= 1U << slot;
    }
  }

  // Calls leaf() for each way to fill the first `stop` slots, at least one, with `root` in slot 0.
  template <class Leaf>
  void walk_from(Vertex root, unsigned stop, const Leaf& leaf) {
    if (has_colour(0, root) && place(0, root)) walk(1, stop, leaf);
  }
  // The same for the slots from `slot` on, once those before it are filled.
  template <class Leaf>
  void walk(unsigned slot, unsigned stop, const Leaf& leaf) {
    if (slot == stop) return leaf();
    const auto found = (steps_ >> slot & 1) != 0
                           ? placement_.list(std::countr_zero(rules_.joined[slot]))
                           : candidates(slot, slot);
    const VertexMask clashes = rules_.clashes(slot, slot);
    pace_.branch(found.size(), [&](std::size_t i) {
      if (is_fresh(found[i], clashes) && place(slot, found[i])) walk(slot + 1, stop, leaf);
    });
  }

  // The vertices that suit `slot` given the first `placed`, in increasing order, except that the
  // images of Rules::clashes() may be among them. Valid until the next call for that slot.
  std::span<const Vertex> candidates(unsigned placed, unsigned slot);
  // How many truly suit it.
  std::size_t count(unsigned placed, unsigned slot);

  [[nodiscard]] bool is_fresh(Vertex v, VertexMask slots) const {
    bool fresh = true;
    for (const unsigned i : Members(slots)) fresh &= v != image(i);
    return fresh;
  }
  [[nodiscard]] Vertex image(unsigned slot) const { return placement_.image(slot); }

 private:
  // Whether `v` is joined to the slot's image.
  [[nodiscard]] bool touches(unsigned slot, Vertex v) { return placement_.touches(slot, v); }
  // The least vertex that the order conditions leave for `slot`.
  [[nodiscard]] Vertex least(unsigned placed, unsigned slot) const {
    Vertex bound = 0;
    for (const unsigned i : Members(rules_.above[slot] & ((1U << placed) - 1))) {
      bound = std::max(bound, image(i) + 1);
    }
    return bound;
  }
  [[nodiscard]] bool has_colour(unsigned slot, Vertex v) const {
    return rules_.colours[slot] == Rules::kAnyColour || rules_.colours[slot] == graph_.colours()[v];
  }
  bool place(unsigned slot, Vertex v) {
    pace_.tick_node(3);
    if (graph_.neighbours(v).size() < size_of(rules_.joined[slot])) return false;
    placement_.place(slot, v);
    return true;
  }

  const Graph& graph_;
  const Rules rules_;
  Pace& pace_;
  Placement placement_;
  VertexMask steps_ = 0;  // The slots whose candidates are one whole list.
  std::array<std::vector<Vertex>, Rules::kSlots> buffers_, suited_;
};

}  // namespace camelot::detail
