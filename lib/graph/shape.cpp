#include "graph/shape.hpp"

#include <algorithm>
#include <vector>

namespace camelot::detail {
namespace {

using VertexMasks = std::array<VertexMask, kMaxShapeSize>;

// Looks for isomorphisms from one shape to another of its size.
class Matcher {
 public:
  Matcher(const Shape& shape, const Shape& other) : shape_(shape), other_(other) {
    for (unsigned w = 0; w < other.size; ++w) {
      linked_[w][0] = other.all() & ~other.rows[w] & ~(1U << w);
      for (const unsigned x : Members(other.rows[w]))
        linked_[w][static_cast<unsigned>(other.link(w, x))] |= 1U << x;
    }
  }

  // Whether one sends each vertex u from `next` on into allowed[u].
  [[nodiscard]] bool extends(unsigned next, const VertexMasks& allowed) const {
    if (next == shape_.size) return true;
    for (const unsigned image : Members(allowed[next])) {
      if (other_.degree(image) != shape_.degree(next) ||
          other_.colours[image] != shape_.colours[next])
        continue;
      VertexMasks rest = allowed;
      bool possible = true;
      for (unsigned u = next + 1; possible && u < shape_.size; ++u) {
        rest[u] &= linked_[image][static_cast<unsigned>(shape_.link(next, u))];
        possible = rest[u] != 0;
      }
      if (possible && extends(next + 1, rest)) return true;
    }
    return false;
  }

 private:
  const Shape& shape_;
  const Shape& other_;
  std::array<std::array<VertexMask, 4>, kMaxShapeSize> linked_{};  // By vertex and Link.
};

// Finds the numbering that maximises, vertex by vertex, the adjacency to the earlier vertices and
// then the degree.
class CanonicalSearch {
 public:
  explicit CanonicalSearch(const Shape& shape) : shape_(shape) { place(0, shape.all()); }
  [[nodiscard]] Shape result() const { return shape_.select({best_.data(), shape_.size}); }

 private:
  void place(unsigned position, VertexMask left) {
    if (left == 0 || position >= order_.size()) {  // The second test is for g++ 14's warning.
      best_ = order_;
      return;
    }
    for (const unsigned v : Members(shape_.without_twins(left))) {
      unsigned key = 0;
      for (unsigned i = 0; i < position; ++i) key = 2 * key + shape_.adjacent(order_[i], v);
      key = key * kMaxShapeSize + shape_.degree(v);
      if (key < keys_[position]) continue;
      if (key > keys_[position]) std::fill(keys_.begin() + position, keys_.end(), 0);
      keys_[position] = key;
      order_[position] = v;
      place(position + 1, left & ~(1U << v));
    }
  }

  const Shape& shape_;
  std::array<unsigned, kMaxShapeSize> order_{}, best_{}, keys_{};
};

}  // namespace

Shape Shape::of(const Pattern& pattern) {
  Shape shape{pattern.vertex_count()};
  for (const auto& [u, v] : pattern.edges()) shape.join(u, v);
  for (const auto& [u, v] : pattern.arcs())
    shape.one_way[u] |= (pattern.link(u, v) == Link::out) << v;
  const auto& names = pattern.colours();
  for (unsigned v = 0; v < names.size(); ++v) {
    if (names[v] == Pattern::kAnyColour) continue;
    for (const auto& name : names) shape.colours[v] += name <= names[v];
  }
  return shape;
}

Pattern Shape::pattern() const {
  std::vector<Edge> edges;
  for (unsigned u = 0; u < size; ++u) {
    for (const unsigned v : Members(rows[u])) {
      if (link(u, v) != Link::in) edges.emplace_back(u, v);
    }
  }
  return one_way == decltype(one_way){} ? Pattern(size, edges) : Pattern::directed(size, edges);
}

Shape Shape::select(std::span<const unsigned> vertices) const {
  Shape part{static_cast<unsigned>(vertices.size())};
  for (unsigned i = 0; i < part.size; ++i) {
    part.colours[i] = colours[vertices[i]];
    for (unsigned j = 0; j < part.size; ++j) {
      part.rows[i] |= (rows[vertices[i]] >> vertices[j] & 1) << j;
      part.one_way[i] |= (one_way[vertices[i]] >> vertices[j] & 1) << j;
    }
  }
  return part;
}

Shape Shape::select(VertexMask vertices) const {
  std::array<unsigned, kMaxShapeSize> list{};
  std::size_t count = 0;
  for (const unsigned v : Members(vertices)) list[count++] = v;
  return select({list.data(), count});
}

Shape Shape::complement() const {
  Shape other{size};
  for (unsigned v = 0; v < size; ++v) other.rows[v] = all() & ~rows[v] & ~(1U << v);
  return other;
}

unsigned Shape::edge_count() const {
  unsigned ends = 0;
  for (unsigned v = 0; v < size; ++v) ends += degree(v);
  return ends / 2;
}

VertexMask Shape::without_twins(VertexMask vertices) const {
  VertexMask kept = 0;
  for (const unsigned v : Members(vertices)) {
    bool twin = false;
    for (const unsigned u : Members(kept)) twin |= twins(u, v);
    if (!twin) kept |= 1U << v;
  }
  return kept;
}

VertexMask Shape::neighbours(VertexMask vertices) const {
  VertexMask around = 0;
  for (const unsigned v : Members(vertices)) around |= rows[v];
  return around;
}

std::vector<VertexMask> Shape::components(VertexMask vertices) const {
  std::vector<VertexMask> parts;
  while (vertices != 0) {
    VertexMask part = 0;
    for (VertexMask fresh = vertices & -vertices; fresh != 0;
         fresh = neighbours(fresh) & vertices) {
      part |= fresh;
      vertices &= ~fresh;
    }
    parts.push_back(part);
  }
  return parts;
}

VertexMask orbit(const Shape& shape, unsigned v, VertexMask fixed) {
  VertexMask found = 1U << v;
  if ((fixed & found) != 0) return found;
  VertexMasks allowed{};
  for (unsigned u = 0; u < shape.size; ++u) {
    allowed[u] = (fixed >> u & 1) != 0 ? 1U << u : shape.all() & ~fixed;
  }
  for (const unsigned image : Members(allowed[v] & ~found)) {
    if (shape.degree(image) != shape.degree(v) ||
        ((shape.rows[image] ^ shape.rows[v]) & fixed) != 0)
      continue;
    allowed[v] = 1U << image;
    if (shape.twins(v, image) || Matcher(shape, shape).extends(0, allowed)) found |= 1U << image;
  }
  return found;
}

bool isomorphic(const Shape& a, const Shape& b) {
  VertexMasks allowed;
  allowed.fill(b.all());
  return a.size == b.size && a.edge_count() == b.edge_count() && Matcher(a, b).extends(0, allowed);
}

bool Places::is_new(unsigned u, unsigned v) {
  Shape place = shape_;
  place.colours[u] += kMaxShapeSize + 1;
  place.colours[v] += 2 * (kMaxShapeSize + 1);
  const auto is_like = [&](const Shape& other) { return isomorphic(place, other); };
  if (std::ranges::any_of(seen_, is_like)) return false;
  seen_.push_back(place);
  return true;
}

Shape canonical(const Shape& shape) { return CanonicalSearch(shape).result(); }

}  // namespace camelot::detail
