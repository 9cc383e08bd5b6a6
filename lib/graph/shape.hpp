// Graphs of at most twelve vertices as bit masks: patterns and their parts.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

// Bit v stands for vertex v of a shape.
using VertexMask = unsigned;
inline constexpr unsigned kMaxShapeSize = 12;

// The number of members. Baseline x86-64 has no population count, and planners ask millions of
// times.
[[nodiscard]] inline unsigned size_of(VertexMask vertices) {
  static constexpr auto kSizes = [] {
    std::array<std::uint8_t, 1 << kMaxShapeSize> sizes{};
    for (VertexMask mask = 0; mask < sizes.size(); ++mask) sizes[mask] = std::popcount(mask);
    return sizes;
  }();
  return kSizes[vertices];
}

// For `for (const unsigned v : Members(mask))`, in increasing order.
class Members {
 public:
  explicit Members(std::uint64_t mask) : mask_(mask) {}
  [[nodiscard]] Members begin() const { return *this; }
  [[nodiscard]] static Members end() { return Members(0); }
  unsigned operator*() const { return std::countr_zero(mask_); }
  void operator++() { mask_ &= mask_ - 1; }
  bool operator==(const Members&) const = default;

 private:
  std::uint64_t mask_;
};

struct Shape {
  unsigned size = 0;
  std::array<VertexMask, kMaxShapeSize> rows{};  // Joined in either direction.
  // For each vertex, the neighbours from which it has no arc.
  std::array<std::uint16_t, kMaxShapeSize> one_way{};
  // 0 is any colour. Others number the pattern's names in bytewise order, with gaps.
  std::array<std::uint8_t, kMaxShapeSize> colours{};

  // It has the links of the pattern, which must fit, and none of its other rules.
  [[nodiscard]] static Shape of(const Pattern& pattern);
  // With no colours.
  [[nodiscard]] Pattern pattern() const;

  [[nodiscard]] VertexMask all() const { return (1U << size) - 1; }
  [[nodiscard]] bool adjacent(unsigned u, unsigned v) const { return (rows[u] >> v & 1) != 0; }
  [[nodiscard]] Link link(unsigned u, unsigned v) const {
    if (!adjacent(u, v)) return Link::none;
    return static_cast<Link>(3 - 2 * (one_way[u] >> v & 1) - (one_way[v] >> u & 1));
  }
  // Whether it has no directions and no colours.
  [[nodiscard]] bool is_plain() const {
    return one_way == decltype(one_way){} && colours == decltype(colours){};
  }
  [[nodiscard]] unsigned degree(unsigned v) const { return size_of(rows[v]); }
  void join(unsigned u, unsigned v) {
    rows[u] |= 1U << v;
    rows[v] |= 1U << u;
  }

  // The shape whose vertex i is vertices[i].
  [[nodiscard]] Shape select(std::span<const unsigned> vertices) const;
  [[nodiscard]] Shape select(VertexMask vertices) const;
  // Of a plain shape.
  [[nodiscard]] Shape complement() const;

  [[nodiscard]] unsigned edge_count() const;
  [[nodiscard]] bool is_clique() const { return 2 * edge_count() == size * (size - 1); }
  // Whether exchanging the two is an automorphism.
  [[nodiscard]] bool twins(unsigned u, unsigned v) const {
    const VertexMask others = all() & ~(1U << u | 1U << v);
    if (((rows[u] ^ rows[v]) & others) != 0 || colours[u] != colours[v]) return false;
    bool same = link(u, v) == link(v, u);
    for (const unsigned w : Members(rows[u] & others)) same &= link(u, w) == link(v, w);
    return same;
  }
  // The members of `vertices` that have no twin before them in it. A search need try no other.
  [[nodiscard]] VertexMask without_twins(VertexMask vertices) const;
  // The vertices that are joined to any of `vertices`.
  [[nodiscard]] VertexMask neighbours(VertexMask vertices) const;
  // The connected components of the part on `vertices`.
  [[nodiscard]] std::vector<VertexMask> components(VertexMask vertices) const;
  [[nodiscard]] bool is_connected() const { return components(all()).size() == 1; }

  auto operator<=>(const Shape&) const = default;
};

// The vertices that `v` can go to under the automorphisms that fix each vertex of `fixed`.
// Automorphisms keep arcs and colours.
[[nodiscard]] VertexMask orbit(const Shape& shape, unsigned v, VertexMask fixed);

[[nodiscard]] bool isomorphic(const Shape& a, const Shape& b);

// Tells a shape's vertices, or its ordered pairs, apart up to its automorphisms.
class Places {
 public:
  explicit Places(const Shape& shape) : shape_(shape) {}
  // Whether no earlier call named one like it. A vertex is named twice.
  [[nodiscard]] bool is_new(unsigned u, unsigned v);

 private:
  Shape shape_;
  std::vector<Shape> seen_;
};

// A renumbering that is the same for all isomorphic plain shapes.
[[nodiscard]] Shape canonical(const Shape& shape);

// Canonical shapes, each with how many times it occurs.
using ShapeCounts = std::map<Shape, std::uint64_t>;

}  // namespace camelot::detail
