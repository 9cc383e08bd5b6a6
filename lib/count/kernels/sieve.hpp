// Finding neighbours, wedges and intersections, for many pins at once, on either device.
#pragma once

#include <cstddef>
#include <cstdint>

#include "camelot/core/host_device.hpp"

namespace camelot::detail {

using Index = std::uint32_t;
inline constexpr Index kNowhere = ~Index{0};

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

  Cells sources;
  Lists lists;
  Side side = Side::both;
  const Index* flips = nullptr;  // For the links' numbers.
  // If there are floors, a head's vertex must be at least `gap` above its pin's floor.
  const Index *floors = nullptr, *vertices = nullptr;
  Index gap = 0;
  // For each link kept: its source, its cell (or if near, its head) and, unless null, its number.
  Index *tails = nullptr, *heads = nullptr, *links = nullptr;

  [[nodiscard]] CAMELOT_HOST_DEVICE Index begin(Index source) const {
    return lists.starts[std::size_t{2} * sources.parents[source] + (side == Side::later)];
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE Index end(Index source) const {
    return lists.starts[std::size_t{2} * sources.parents[source] + 1 + (side != Side::earlier)];
  }

  // A Finder has claim(pin, head, wanted) and find(pin, head), which give a cell or kNowhere; and
  // append(kept), which gives a place to write to, or kNowhere.
  template <Kind kKind, class Finder>
  CAMELOT_HOST_DEVICE void sift(Index source, Index pin, Index place, Finder& finder) const {
    Index head = lists.heads[place];
    if constexpr (kKind == Kind::reach) {
      head = finder.claim(pin, head,
                          floors == nullptr || through(vertices, head) >= floors[pin] + gap);
    }
    if constexpr (kKind == Kind::meet) head = finder.find(pin, head);
    const Index at = finder.append(kKind == Kind::near || head != kNowhere);
    if (Finder::kSkips && at == kNowhere) return;
    tails[at] = source;
    heads[at] = head;
    if (links != nullptr) links[at] = through(flips, through(lists.links, place));
  }
};

}  // namespace camelot::detail
