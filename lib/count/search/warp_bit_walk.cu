#include "count/search/warp_bit_walk.cuh"

namespace camelot::detail {
namespace {

void fill_planes(GraphView graph, const Vertex* tails, std::size_t arcs, Rules rules,
                 std::uint32_t* bits, std::uint32_t* allowed, Stream stream) {
  const std::size_t n = graph.vertex_count, words = warp_words(n);
  launch_for_each("making a matrix", arcs, stream, [=] __device__(std::size_t arc) {
    const Vertex v = graph.lists[arc];
    for (unsigned plane = 0; plane < rules.planes; ++plane) {
      if ((rules.plane_links[plane] >> static_cast<unsigned>(graph.link(arc)) & 1) == 0) continue;
      atomicOr(bits + (plane * n + tails[arc]) * words + v / 32, 1U << v % 32);
    }
  });
  launch_for_each("making a matrix", rules.size * n, stream, [=] __device__(std::size_t index) {
    const std::size_t slot = index / n, v = index % n;
    if (rules.colours[slot] != Rules::kAnyColour && rules.colours[slot] != graph.colours[v]) return;
    atomicOr(allowed + slot * words + v / 32, 1U << v % 32);
  });
}

}  // namespace

DeviceAdjacency::DeviceAdjacency(const DeviceGraph& graph, const Rules& rules,
                                 const Context& context) {
  const std::size_t n = graph.vertex_count(), plane_words = rules.planes * n * warp_words(n);
  const std::size_t words = plane_words + std::size_t{rules.size} * warp_words(n);
  require_memory(context, true, 1.0 * sizeof(std::uint32_t) * words, "the adjacency matrix");
  words_ = device_zeros<std::uint32_t>(words, context);
  view_ = {graph.view(), graph.tails(), words_.data(), words_.data() + plane_words};
  fill_planes(view_.graph, view_.tails, graph.arc_count(), rules, words_.data(),
              words_.data() + plane_words, context.stream);
}

}  // namespace camelot::detail
