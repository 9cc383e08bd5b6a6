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

}  // namespace camelot::detail
