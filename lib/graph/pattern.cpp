#include "camelot/graph/pattern.hpp"

#include <algorithm>
#include <bit>

#include "camelot/core/error.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"
#include "graph/pattern_text.hpp"
#include "graph/shape.hpp"

namespace camelot {
namespace {

constexpr unsigned kMaxWordFactorial = 12;

void require_vertices(unsigned u, unsigned v, unsigned vertex_count) {
  if (std::max(u, v) < vertex_count) return;
  throw InvalidArgument(detail::text("a pattern of {} vertices, numbered from 0, has no vertex {}",
                                     vertex_count, std::max(u, v)));
}

[[noreturn]] void throw_size(unsigned vertex_count) {
  throw InvalidArgument(detail::text(
      "a pattern must have 1 to 9 vertices, or up to 64 if it is complete or has no edge; got {}",
      vertex_count));
}

void require_small(unsigned vertex_count, const char* what) {
  if (vertex_count <= Pattern::kMaxVertices) return;
  throw InvalidArgument(
      detail::text("a pattern with {} may have at most 9 vertices, got {}", what, vertex_count));
}

std::vector<std::string> sorted(std::vector<std::string> names) {
  std::ranges::sort(names);
  return names;
}

}  // namespace

Pattern::Pattern(unsigned vertex_count, const std::vector<Edge>& edges)
    : vertex_count_(vertex_count) {
  if (vertex_count == 0 || vertex_count > kMaxCliqueVertices) throw_size(vertex_count);
  std::array<std::uint64_t, kMaxCliqueVertices> rows{};
  for (const auto& [u, v] : edges) {
    require_vertices(u, v, vertex_count);
    if (u == v) throw InvalidArgument("a pattern cannot have a loop");
    rows[u] |= std::uint64_t{1} << v;
    rows[v] |= std::uint64_t{1} << u;
  }
  if (vertex_count <= kMaxVertices) {
    std::copy_n(rows.begin(), kMaxVertices, rows_.begin());
    return;
  }
  large_clique_ = !edges.empty();
  for (unsigned v = 0; large_clique_ && v < vertex_count; ++v) {
    if (std::popcount(rows[v]) + 1U != vertex_count) throw_size(vertex_count);
  }
}

Pattern Pattern::directed(unsigned vertex_count, const std::vector<Edge>& arcs) {
  require_small(vertex_count, "directions");
  Pattern pattern(vertex_count, arcs);
  pattern.directed_ = true;
  pattern.rows_ = {};
  for (const auto& [u, v] : arcs) pattern.rows_[u] |= 1U << v;
  return pattern;
}

Pattern Pattern::induced(bool induced) const {
  Pattern pattern = *this;
  pattern.induced_ = induced;
  return pattern;
}

Pattern Pattern::with_colours(std::vector<std::string> colours) const {
  require_small(vertex_count_, "colours");
  if (colours.size() != vertex_count_) {
    throw InvalidArgument(detail::text("a pattern of {} vertices needs as many colours, got {}",
                                       vertex_count_, colours.size()));
  }
  if (std::ranges::count(colours, kAnyColour) == vertex_count_) colours.clear();
  Pattern pattern = *this;
  pattern.colours_ = std::move(colours);
  return pattern;
}

unsigned Pattern::edge_count() const noexcept {
  if (large_clique_) return vertex_count_ * (vertex_count_ - 1) / 2;
  unsigned count = 0;
  for (unsigned u = 0; u < kMaxVertices; ++u) {
    for (const unsigned v : detail::Members(rows_[u])) count += u < v || (rows_[v] >> u & 1) == 0;
  }
  return count;
}

Link Pattern::link(unsigned u, unsigned v) const {
  require_vertices(u, v, vertex_count_);
  if (vertex_count_ > kMaxVertices) return large_clique_ && u != v ? Link::mutual : Link::none;
  return static_cast<Link>((rows_[u] >> v & 1) + 2 * (rows_[v] >> u & 1));
}

bool Pattern::adjacent(unsigned u, unsigned v) const { return link(u, v) != Link::none; }

std::vector<Edge> Pattern::edges() const {
  std::vector<Edge> pairs;
  for (unsigned u = 0; u < vertex_count_; ++u) {
    for (unsigned v = u + 1; v < vertex_count_; ++v) {
      if (adjacent(u, v)) pairs.emplace_back(u, v);
    }
  }
  return pairs;
}

std::vector<Edge> Pattern::arcs() const {
  std::vector<Edge> pairs;
  for (unsigned u = 0; u < vertex_count_; ++u) {
    for (unsigned v = 0; v < vertex_count_; ++v) {
      if (adjacent(u, v) && link(u, v) != Link::in) pairs.emplace_back(u, v);
    }
  }
  return pairs;
}

std::uint32_t Pattern::automorphism_count() const {
  if (vertex_count_ <= kMaxVertices) return detail::automorphism_count(detail::Shape::of(*this));
  if (vertex_count_ > kMaxWordFactorial) {
    throw InvalidArgument(
        detail::text("the pattern has {}! automorphisms, which is past 2^32", vertex_count_));
  }
  std::uint32_t factorial = 1;
  for (unsigned i = 2; i <= vertex_count_; ++i) factorial *= i;
  return factorial;
}

bool Pattern::isomorphic(const Pattern& other) const {
  if (vertex_count_ != other.vertex_count_) return false;
  if (vertex_count_ > kMaxVertices) return large_clique_ == other.large_clique_;
  return sorted(colours_) == sorted(other.colours_) &&
         detail::isomorphic(detail::Shape::of(*this), detail::Shape::of(other));
}

std::string Pattern::graph6() const {
  // Each character is '?' plus six bits. A size past 62 is '~' and three characters.
  const unsigned n = vertex_count_;
  std::string head(1, static_cast<char>('?' + n % 64));
  if (n > 62) head = std::string{'~', '?', static_cast<char>('?' + n / 64), head[0]};
  std::string bits(detail::ceil_div(n * (n - 1) / 2, 6), '?');
  for (const auto& [u, v] : edges()) {
    const unsigned bit = v * (v - 1) / 2 + u;
    bits[bit / 6] += 1 << (5 - bit % 6);
  }
  return head + bits;
}

std::string Pattern::text() const {
  return directed_ ? detail::pattern_items(*this) : "g6:" + graph6();
}

}  // namespace camelot
