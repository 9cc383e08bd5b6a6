#include "graph/symmetry.hpp"

#include "graph/shape.hpp"

namespace camelot::detail {

std::vector<std::pair<unsigned, unsigned>> order_conditions(const Pattern& pattern) {
  const auto shape = Shape::of(pattern);
  std::vector<std::pair<unsigned, unsigned>> conditions;
  for (unsigned i = 0; i < shape.size; ++i) {
    for (const unsigned h : Members(orbit(shape, i, (1U << i) - 1))) {
      if (h != i) conditions.emplace_back(i, h);
    }
  }
  return conditions;
}

}  // namespace camelot::detail
