// The automorphisms of patterns of any size, by individualising and refining (McKay, 1981).
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "camelot/field/natural.hpp"
#include "camelot/graph/pattern.hpp"
#include "graph/shape.hpp"

namespace camelot::detail {

inline constexpr unsigned kMaxPatternSize = Pattern::kMaxCliqueVertices;

// Bit v stands for vertex v of a pattern.
using PatternMask = std::uint64_t;
using PatternMasks = std::array<PatternMask, kMaxPatternSize>;

[[nodiscard]] constexpr PatternMask only(unsigned v) { return PatternMask{1} << v; }
// The vertices below `size`, which is not 0.
[[nodiscard]] constexpr PatternMask first_vertices(unsigned size) {
  return ~PatternMask{0} >> (kMaxPatternSize - size);
}

// A pattern as numbers, which are equal where it asks for the same.
struct PatternLabels {
  explicit PatternLabels(const Pattern& pattern);

  [[nodiscard]] std::uint32_t arc(unsigned u, unsigned v) const { return arcs[u * size + v]; }
  // Sets these vertices apart from the others.
  void mark(PatternMask marked);
  // Whether exchanging the two is an automorphism.
  [[nodiscard]] bool twins(unsigned u, unsigned v) const;
  // The connected parts, by the arcs that must be there.
  [[nodiscard]] std::vector<PatternMask> components() const;

  unsigned size;
  PatternMasks joined{};
  // Places in the lists below, which are sorted. Marks are above the places.
  std::vector<std::uint32_t> vertices, arcs;
  std::vector<std::vector<std::string>> choices;
  std::vector<ArcRule> rules;
};

// Throws ResourceError, as isomorphic() does, in the unheard-of case that the search is too long.
struct Symmetry {
  // `base` is an order of all the vertices, and by default is their own.
  explicit Symmetry(const PatternLabels& labels, std::span<const unsigned> base = {});

  // For each vertex, the others to which it can go under the automorphisms that fix all before it
  // in the base. Exactly one map of each copy gives every vertex a lesser image than those.
  PatternMasks above{};
  PatternMasks orbits{};  // Under all automorphisms.
  Natural count = 1;
};

[[nodiscard]] bool isomorphic(const PatternLabels& a, const PatternLabels& b);

// The pairs (i, h), sorted, of each vertex i and each h above it.
[[nodiscard]] std::vector<std::pair<unsigned, unsigned>> order_conditions(const Pattern& pattern);

}  // namespace camelot::detail
