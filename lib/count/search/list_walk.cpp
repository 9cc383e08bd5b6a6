#include "count/search/list_walk.hpp"

namespace camelot::detail {

std::span<const Vertex> ListWalk::candidates(unsigned placed, unsigned slot) {
  const VertexMask earlier = (1U << placed) - 1;
  const VertexMask joined = rules_.joined[slot] & earlier;
  const VertexMask apart = rules_.apart[slot] & earlier;
  auto& buffer = buffers_[slot];
  std::span<const Vertex> found;
  if (joined != 0) {
    found = placement_.candidates(joined, apart, least(placed, slot), buffer);
  } else {
    buffer.clear();
    pace_.tick(2 * graph_.vertex_count());
    for (Vertex v = least(placed, slot); v < graph_.vertex_count(); ++v) {
      bool free = true;
      for (const unsigned i : Members(apart)) free = free && !touches(i, v);
      if (free) buffer.push_back(v);
    }
    found = buffer;
  }
  const VertexMask directed = rules_.directed[slot] & earlier;
  if (directed == 0 && rules_.colours[slot] == Rules::kAnyColour) return found;

  auto& suited = suited_[slot];
  suited.clear();
  pace_.tick(3 * found.size());
  for (const Vertex v : found) {
    if (has_colour(slot, v)) suited.push_back(v);
  }
  for (const unsigned i : Members(directed)) {
    const auto around = graph_.neighbours(image(i));
    const auto links = graph_.links(image(i));
    auto at = around.begin();  // Both lists are sorted, and one holds the other.
    std::erase_if(suited, [&](Vertex v) {
      if (*at != v) ++at;
      if (*at != v) at = std::lower_bound(at, around.end(), v);
      return !rules_.allows(i, slot, links.empty() ? Link::mutual : links[at - around.begin()]);
    });
  }
  return suited;
}

std::size_t ListWalk::count(unsigned placed, unsigned slot) {
  const auto found = candidates(placed, slot);
  auto total = found.size();
  for (const unsigned i : Members(rules_.clashes(placed, slot))) {
    total -= std::ranges::binary_search(found, image(i));
  }
  return total;
}

}  // namespace camelot::detail
