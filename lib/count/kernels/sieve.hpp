// Finding neighbours, wedges and intersections, for many pins at once, on either device.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/graph_view.hpp"

namespace camelot::detail {

using Index = std::uint32_t;
inline constexpr Index kNowhere = ~Index{0};

// How far past its last entry a sieve may write.
inline constexpr Index kSlack = 16;

// A null map is the identity.
CAMELOT_HOST_DEVICE inline Index through(const Index* map, Index i) {
  return map == nullptr ? i : map[i];
}

// For each cell, those that it is linked to: from starts[2 * cell] the ones whose vertices are
// earlier than its own, and from starts[2 * cell + 1] the later ones.
struct Lists {
  const Index* starts = nullptr;
  const Index* heads = nullptr;
  const Index* links = nullptr;
};

// Cells that stand for a pin and a cell of the parent. On the CPU they are sorted by pin.
struct Cells {
  Index count = 0;
  Index* pins = nullptr;
  Index* parents = nullptr;
};

// One pass over part of the parent's list for each source, which keeps some of the links.
struct Sieve {
  enum class Kind {
    near,   // The sources are pins, and each link makes a cell.
    reach,  // Links from one pin's sources to the same head make one cell.
    meet,   // Only links to cells that exist are kept.
  };
  enum class Side { earlier, later, both };

  Index pin_count = 0;
  Cells sources;
  Lists lists;
  Side side = Side::both;
  const Index* flips = nullptr;  // For the links' numbers.
  // If there are floors, a head's vertex must be at least `gap` above its pin's floor.
  const Index *floors = nullptr, *vertices = nullptr;
  Index gap = 0;
  // For each link kept: its source, its cell (or if near, its head) and, unless null, its number.
  Index *tails = nullptr, *heads = nullptr, *links = nullptr;

  // The top scope's lists are sorted, so there a floor only shortens them.
  [[nodiscard]] CAMELOT_HOST_DEVICE bool tests_floors() const {
    return floors != nullptr && vertices != nullptr;
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE Index begin(Index source) const {
    const Index first =
        lists.starts[std::size_t{2} * sources.parents[source] + (side == Side::later)];
    if (floors == nullptr || vertices != nullptr) return first;
    return first + GraphView::place_in(lists.heads + first, end(source) - first,
                                       floors[sources.pins[source]] + gap);
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE Index end(Index source) const {
    return lists.starts[std::size_t{2} * sources.parents[source] + 1 + (side != Side::earlier)];
  }

  [[nodiscard]] CAMELOT_HOST_DEVICE Index link(Index place) const {
    return through(flips, through(lists.links, place));
  }

  // A Finder has claim(head, wanted) and find(head, found), which give one pin's cell; and
  // keep(kept, cell, place), which writes the link.
  template <Kind kKind, class Finder>
  CAMELOT_HOST_DEVICE void sift(Index place, bool with_floor, Index floor, Finder& finder) const {
    Index head = lists.heads[place];
    bool kept = !with_floor || vertices[head] >= floor;
    if constexpr (kKind == Kind::reach) head = finder.claim(head, kept);
    if constexpr (kKind == Kind::meet) head = finder.find(head, kept);
    finder.keep(kept, head, place);
  }
};

}  // namespace camelot::detail
