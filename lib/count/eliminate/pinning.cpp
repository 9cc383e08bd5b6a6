#include "count/eliminate/pinning.hpp"

#include <algorithm>
#include <cmath>

namespace camelot::detail {
namespace {

// The links between two sorts.
double links_between(double a, double b) {
  constexpr double kDegree = 50, kClustering = 0.25;
  return a * b * std::min(kClustering, kDegree / std::max(a, b));
}

// Also without triangles that hang on an edge, since those become tables.
VertexMask core_of(const Shape& shape, VertexMask part) {
  part = cyclic_part(shape, part);
  for (const unsigned v : Members(size_of(part) > 3 ? part : 0)) {
    const VertexMask around = shape.rows[v] & part;
    if (size_of(around) == 2 && (shape.neighbours(around) & around) != 0) {
      const VertexMask rest = core_of(shape, part & ~(1U << v));
      return rest != 0 ? rest : around | 1U << v;
    }
  }
  return part;
}

double pin_cost(const Shape& shape, VertexMask part, unsigned pin, const SortSizes& sizes,
                unsigned lookahead) {
  part &= ~(1U << pin);
  const Reach reach(shape, part, 1U << pin, sizes);
  double cost = 1, inner = INFINITY;
  for (const unsigned v : Members(part)) {
    for (const unsigned u : Members(shape.rows[v] & part))
      cost += links_between(reach.sizes[u], reach.sizes[v]);
  }
  part = core_of(shape, part);
  if (part == 0 || lookahead == 0) return sizes[pin] * cost * (1 + size_of(part));
  for (const unsigned v : Members(part))
    inner = std::min(inner, pin_cost(shape, part, v, reach.sizes, lookahead - 1));
  return sizes[pin] * (2 * cost + inner);
}

}  // namespace

Reach::Reach(const Shape& shape, VertexMask part, VertexMask pinned, const SortSizes& before)
    : sizes(before) {
  for (const unsigned v : Members(pinned)) sizes[v] = 1;
  for (VertexMask last = pinned, next; (next = shape.neighbours(last) & part) != 0; last = next) {
    part &= ~next;
    ++radius;
    for (const unsigned v : Members(next)) {
      order[count++] = v;
      sizes[v] = INFINITY;
      for (const unsigned u : Members(shape.rows[v] & last)) {
        const double found = links_between(before[u], before[v]) * sizes[u] / before[u];
        if (found < sizes[v]) sizes[v] = found, sources[v] = u;
      }
      sizes[v] = sizes[v] * before[v] / (sizes[v] + before[v]);
    }
  }
}

VertexMask cyclic_part(const Shape& shape, VertexMask part) {
  for (VertexMask before = 0; before != part;) {
    before = part;
    for (const unsigned v : Members(part)) {
      if (size_of(shape.rows[v] & part) < 2) part &= ~(1U << v);
    }
  }
  return part;
}

unsigned best_pin(const Shape& shape, const SortSizes& sizes, VertexMask preferred) {
  unsigned best = 0;
  double least = INFINITY;
  for (unsigned v = 0; v < shape.size; ++v) {
    const double cost = pin_cost(shape, shape.all(), v, sizes, shape.size > 7 ? 1 : 2) *
                        ((preferred >> v & 1) != 0 ? 0.99 : 1);
    if (cost < least) least = cost, best = v;
  }
  return best;
}

unsigned pin_depth(const Shape& shape) {
  const VertexMask part = core_of(shape, shape.all());
  if (part == 0) return 0;
  const Shape core = shape.select(part);
  SortSizes sizes;
  sizes.fill(kTypicalVertices);
  return 1 + pin_depth(core.select(core.all() & ~(1U << best_pin(core, sizes, 0))));
}

}  // namespace camelot::detail
