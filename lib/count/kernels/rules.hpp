// What a numbered pattern demands of its vertices' images. Both devices read it as it is.
#pragma once

#include <cstdint>

#include "camelot/core/host_device.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

// A slot is a vertex of the pattern. Searches fill the slots in order, with distinct images.
struct Rules {
  static constexpr unsigned kSlots = Pattern::kMaxVertices;
  static constexpr std::uint32_t kAnyColour = ~std::uint32_t{0};
  // A set of links has bit t for the Link of value t.
  static constexpr std::uint8_t kAnyEdge = 0b1110;
  static constexpr unsigned kMaxPlanes = 6;

  // Of a basic pattern, with the order conditions of its Symmetry, so that each copy has one map.
  // Colours are numbered as `graph` numbers them.
  [[nodiscard]] static Rules of(const Pattern& pattern, const Graph& graph);

  [[nodiscard]] CAMELOT_HOST_DEVICE bool are_joined(unsigned i, unsigned j) const {
    return (joined[j] >> i & 1) != 0;
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE bool are_apart(unsigned i, unsigned j) const {
    return (apart[j] >> i & 1) != 0;
  }
  // For i < j.
  [[nodiscard]] CAMELOT_HOST_DEVICE bool are_ordered(unsigned i, unsigned j) const {
    return (above[j] >> i & 1) != 0;
  }
  // For joined slots i < j: whether the image of i may have this link to that of j.
  [[nodiscard]] CAMELOT_HOST_DEVICE bool allows(unsigned i, unsigned j, Link link) const {
    return (plane_links[plane[i][j]] >> static_cast<unsigned>(link) & 1) != 0;
  }
  // Those of the first `placed` slots whose images no other rule keeps from the slot.
  [[nodiscard]] CAMELOT_HOST_DEVICE VertexMask clashes(unsigned placed, unsigned slot) const {
    return ((1U << placed) - 1) & ~joined[slot] & ~above[slot];
  }

  unsigned size = 0;
  // For each slot: the others whose images must be, and must not be, joined to its own; and the
  // earlier ones whose images must be less than its own.
  VertexMask joined[kSlots]{}, apart[kSlots]{}, above[kSlots]{};
  // For each slot, the earlier joined ones where the direction matters.
  VertexMask directed[kSlots]{};
  std::uint32_t colours[kSlots]{};
  // Pairs i < j that allow the same links share a plane. Plane 0 is that of any edge.
  unsigned planes = 1;
  std::uint8_t plane[kSlots][kSlots]{};
  std::uint8_t plane_links[kMaxPlanes]{kAnyEdge};
};

// The links of the graph that suit a pair of the pattern, or those that do not if it is not joined.
[[nodiscard]] std::uint8_t listed_links(Link wanted, bool induced, bool directed_graph);

// A name that the graph lacks gets a number that no vertex has.
[[nodiscard]] std::uint32_t colour_number(const std::string& name, const Graph& graph);

}  // namespace camelot::detail
