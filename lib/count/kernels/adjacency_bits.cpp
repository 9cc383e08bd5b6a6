#include "count/kernels/adjacency_bits.hpp"

namespace camelot::detail {

AdjacencyBits AdjacencyBits::of(const Graph& graph, const Rules& rules) {
  AdjacencyBits matrix;
  matrix.reset(graph.vertex_count(), rules.planes);
  for (unsigned plane = 0; plane < rules.planes; ++plane) {
    for (Vertex u = 0; u < matrix.side; ++u) {
      const auto around = graph.neighbours(u);
      const auto links = graph.links(u);
      for (std::size_t i = 0; i < around.size(); ++i) {
        const auto link = static_cast<unsigned>(links.empty() ? Link::mutual : links[i]);
        if ((rules.plane_links[plane] >> link & 1) != 0)
          matrix.set(plane * matrix.side + u, around[i]);
      }
    }
  }
  return matrix;
}

// Not inline, since g++ drops the calls of a function that it sees only prefetch.
void Neighbourhood::prefetch(std::span<const Vertex> next, std::span<const Vertex> after) const {
  for (const Vertex v : after) graph_.prefetch(v);
  for (const Vertex v : next) {
    const auto list = graph_.short_side(v);
    __builtin_prefetch(&places_[v], 1);
    __builtin_prefetch(list.data());
    __builtin_prefetch(list.data() + list.size());
  }
}

// Calls visit(i, list) with the short side of each member's list, which meets each edge once.
template <class Visit>
std::size_t Neighbourhood::scan(std::span<const Vertex> members, const Visit& visit) {
  constexpr std::size_t kListSteps = 10;
  std::size_t steps = 0;
  for (Vertex i = 0; i < members.size(); ++i) {
    places_[members[i]] = i + 1;
    __builtin_prefetch(graph_.short_side(members[i]).data());
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    const auto list = graph_.short_side(members[i]);
    steps += kListSteps + list.size();
    visit(i, list);
  }
  for (const Vertex v : members) places_[v] = 0;
  return steps;
}

std::size_t Neighbourhood::gather(std::span<const Vertex> members) {
  bits_.reset(members.size());
  found_.resize(members.size() + 1);
  std::size_t edges = 0;
  const auto steps = scan(members, [&](std::size_t i, std::span<const Vertex> list) {
    Vertex* last = found_.data();
    for (const Vertex v : list) last += (*last = places_[v]) != 0;
    edges += last - found_.data();
    for (const Vertex place : std::span(found_.data(), last)) {
      bits_.set(i, place - 1);
      bits_.set(place - 1, i);
    }
  });
  return steps + 2 * edges + bits_.side * bits_.words / AlignedWords::kLineWords;
}

std::uint64_t Neighbourhood::count_edges(std::span<const Vertex> members, std::size_t& steps) {
  std::uint64_t edges = 0;
  steps += scan(members, [&](std::size_t, std::span<const Vertex> list) {
    Vertex found = 0;
    for (const Vertex v : list) found += places_[v] != 0;
    edges += found;
  });
  return edges;
}

}  // namespace camelot::detail
