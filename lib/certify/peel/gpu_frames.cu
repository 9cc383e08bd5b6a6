#include "certify/peel/gpu_frames.cuh"
#include "count/search/warp_bit_walk.cuh"

namespace camelot::detail {
namespace {

constexpr unsigned kMostSlots = Pattern::kMaxCliqueVertices;
// Each of the four pair types may be ordered or not.
constexpr unsigned kMostRules = 8;

// Fills in one row of one frame.
struct FillFrame {
  DeviceFrames frames;
  const std::uint32_t* adjacency;  // For the whole graph.
  DeviceWeights weights;
  PairRule rules[kMostRules];
  SetSource starts[kMostSlots];
  std::uint8_t leaves[kMostSlots];

  __device__ void operator()(std::size_t unit) const {
    DeviceFrame frame{};
    unsigned row = 0;
    if (!frames.locate(unit, frame, row)) return;
    const LocalMatrices& local = frames.local;
    const bool rooted = frames.offsets != nullptr;
    const std::size_t arc = local.first_arc + unit;
    fill_planes(frame, row,
                rooted ? local.rows(local.tails[arc]).row(row) : adjacency + unit * frame.words);

    const Vertex v = frame.member(row);
    for (unsigned i = 0; i < frames.layout.starts; ++i) {
      if ((weights.open[v] >> starts[i].slot & 1) == 0) continue;
      const PairRule rule = rules[starts[i].rule];
      if (rooted && (!rule.lists(local.graph.link(arc)) || (rule.ordered && v < local.tails[arc])))
        continue;
      atomicOr(frame.starts + i * frame.words + row / 32, 1U << row % 32);
    }
    // The bit that a lane of the A operand takes for its k-th byte.
    const unsigned bit = row % 32, k = bit % 8 / 4 * 16 + bit % 4 * 4 + bit / 8;
    for (unsigned i = 0; i < frames.layout.leaves; ++i) {
      store_operand(frame.weights + (i * frame.words + row / 32) * kWarpLanes, k,
                    weights.weights[std::size_t{leaves[i]} * local.graph.vertex_count + v]);
    }
  }

  __device__ void fill_planes(const DeviceFrame& frame, unsigned row,
                              const std::uint32_t* joined) const {
    for (unsigned plane = 0; plane < frames.layout.planes; ++plane) {
      const PairRule rule = rules[plane / 2];
      const bool transposed = plane % 2 != 0;
      for (unsigned w = 0; w < frame.words; ++w) {
        std::uint32_t listed = rule.listed == 0 ? 0 : joined[w];
        for (auto rest = rule.listed == PairRule::kEveryLink ? 0 : listed; rest != 0;
             rest &= rest - 1) {
          const Vertex own = frame.member(row), other = frame.member(32 * w + __ffs(rest) - 1);
          const Link link = frames.local.graph.link(own, other);
          if (!rule.lists(transposed ? reversed(link) : link)) listed ^= rest & -rest;
        }
        const std::uint32_t below = bits_below(row, w);
        const std::uint32_t above = bits_below(frame.side, w) & ~bits_below(row + 1, w);
        const std::uint32_t placed = !rule.ordered ? below | above : transposed ? below : above;
        frame.plane(plane)[frame.at(row, w)] = (rule.complement ? ~listed : listed) & placed;
        if (row == 0) frame.plane(plane)[frame.at(frame.side, w)] = ~0U;
      }
    }
  }
};

// The blocks' offsets, for the roots of this batch that are in the part.
DeviceVector<std::size_t> block_offsets(LocalMatrices local, FrameLayout layout,
                                        const SlotMask* open, const Context& context) {
  const std::size_t n = local.graph.vertex_count;
  DeviceVector<std::size_t> offsets(n + 1, context);
  launch_for_each("sizing frames", n + 1, context.stream,
                  [=, sizes = offsets.data()] __device__(std::size_t root) {
                    const bool taken = root < n && local.graph.starts[root] >= local.first_arc &&
                                       local.graph.starts[root] < local.end_arc &&
                                       (open[root] & 1) != 0;
                    sizes[root] = taken ? layout.size(local.members(root)) : 0;
                  });
  exclusive_sums(offsets, context);
  return offsets;
}

}  // namespace

void for_each_frame_batch(const DeviceGraph& graph, const PeelInstance& instance,
                          const PeelStage& stage, DeviceWeights weights, KeptMatrices& kept,
                          double bytes, const Context& context,
                          const std::function<void(const DeviceFrames&, double)>& work) {
  FillFrame fill{};
  fill.weights = weights;
  std::ranges::copy(instance.rules(), fill.rules);
  std::ranges::copy(instance.sets(1), fill.starts);
  FrameLayout& layout = fill.frames.layout;
  layout.planes = 2 * instance.frame_rules();
  layout.starts = instance.sets(1).size() + (instance.is_rooted() ? 0 : 1);
  for (unsigned slot = stage.row_slot + 1; slot < instance.slots(); ++slot) {
    if (slot != stage.column_slot) fill.leaves[layout.leaves++] = slot;
  }
  const auto run = [&](std::size_t words, double share) {
    if (words == 0) return;
    require_memory(context, true, 1.0 * sizeof(std::uint32_t) * words, "the matrices of a search");
    auto blocks = device_zeros<std::uint32_t>(words, context);
    fill.frames.blocks = blocks.data();
    launch_for_each("filling frames", fill.frames.units, context.stream, fill);
    work(fill.frames, share);
  };

  if (!instance.is_rooted()) {
    const DeviceAdjacency adjacency(graph, Rules{}, context);
    fill.adjacency = adjacency.view().bits;
    fill.frames.local.graph = graph.view();
    fill.frames.units = graph.vertex_count();
    return run(layout.size(graph.vertex_count()), 1);
  }
  // The smallest frames have the largest blocks for their matrices.
  const double growth = 1 + 1.0 * layout.size(stage.row_slot) / stage.row_slot;
  const auto side = instance.is_forward() ? NeighbourSide::later : NeighbourSide::all;
  for_each_matrix_batch(
      {graph, side, stage.row_slot}, bytes / growth, context,
      [&](const LocalMatrices& local, double share) {
        const auto offsets = block_offsets(local, layout, weights.open, context);
        fill.frames.local = local;
        fill.frames.offsets = offsets.data();
        fill.frames.units = local.end_arc - local.first_arc;
        run(fetch_word(offsets.data() + graph.vertex_count(), context), share);
      },
      &kept);
}

}  // namespace camelot::detail
