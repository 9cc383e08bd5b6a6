// The directed graphs on 3 and 4 vertices, up to isomorphism.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

// A numbered digraph: a Link in two bits for each of the pairs 01, 02, 12, 03, 13 and 23. So one on
// three vertices has the same code as it has with a fourth that stands alone.
using DigraphCode = unsigned;

constexpr unsigned pair_count(unsigned size) { return size * (size - 1) / 2; }
constexpr DigraphCode code_count(unsigned size) { return 1U << 2 * pair_count(size); }

// The part of a code for the pair u < v.
constexpr DigraphCode with_link(unsigned u, unsigned v, unsigned link) {
  return link << 2 * (pair_count(v) + u);
}

struct DigraphClasses {
  // `size` is 3 or 4.
  [[nodiscard]] static const DigraphClasses& of(unsigned size);

  // From the fewest arcs to the most. Triads are in their usual order.
  std::vector<DigraphCode> codes;
  std::vector<Pattern> patterns;       // Induced.
  std::vector<std::uint8_t> class_of;  // For every code.
};

// The place among DigraphClasses of a pattern of 3 or 4 vertices.
[[nodiscard]] std::size_t digraph_class(const Pattern& pattern);

}  // namespace camelot::detail
