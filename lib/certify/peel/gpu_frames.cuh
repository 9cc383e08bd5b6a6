// The frames of frame.hpp on the GPU, many at once, with all that one stage reads of them.
#pragma once

#include <functional>

#include "certify/peel/stage.hpp"
#include "core/integer.hpp"
#include "count/kernels/local_matrices.cuh"

namespace camelot::detail {

// Writes an element as column `k` of the 32 in a pair of B operands of mma(), a uint4 for each
// lane. The bytes are so placed that lane 4 g + q of the product has all four of word q.
__device__ __forceinline__ void store_operand(uint4* operand, unsigned k, Element127 value) {
  auto* bytes = reinterpret_cast<std::uint8_t*>(operand) + k % 16 / 4 * 16 + k / 16 * 4 + k % 4;
#pragma unroll
  for (unsigned i = 0; i < sizeof value; ++i) {
    bytes[(i / 4 * 2 + i % 2) * 64 + i % 4 / 2 * 8] = static_cast<std::uint8_t>(value >> 8 * i);
  }
}

// A frame's block of words holds, one after another:
// - plane 2 r for each rule r, and plane 2 r + 1 for its transpose. Word w of all rows stands
//   together, so that lanes read neighbouring addresses. The extra row `side` is all ones;
// - the sets that slots start from: those of PeelInstance::sets(1), and then that of slot 0;
// - each leaf's weights, as operands for each word of members.
struct FrameLayout {
  unsigned planes, starts, leaves;

  [[nodiscard]] CAMELOT_HOST_DEVICE std::size_t starts_at(std::size_t side) const {
    return planes * (side + 1) * warp_words(side);
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE std::size_t weights_at(std::size_t side) const {
    return round_up(starts_at(side) + std::size_t{starts} * warp_words(side), 4);
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE std::size_t size(std::size_t side) const {
    return weights_at(side) + std::size_t{leaves} * warp_words(side) * kWarpLanes * 4;
  }
};

struct DeviceFrame {
  const Vertex* members;  // Null for the whole graph.
  unsigned side, words;
  std::uint32_t *block, *starts;
  uint4* weights;

  [[nodiscard]] __device__ Vertex member(unsigned i) const {
    return members == nullptr ? i : members[i];
  }
  [[nodiscard]] __device__ std::uint32_t* plane(unsigned index) const {
    return block + std::size_t{index} * (side + 1) * words;
  }
  // The place in a plane of word w of a row.
  [[nodiscard]] __device__ unsigned at(unsigned row, unsigned w) const {
    return w * (side + 1) + row;
  }
};

// A unit is one row of one frame: an arc if the instance is rooted, and else a vertex.
struct DeviceFrames {
  FrameLayout layout;
  LocalMatrices local;         // Only its graph, for the whole graph.
  const std::size_t* offsets;  // Of each root's block. Null for the whole graph.
  std::uint32_t* blocks;
  std::size_t units;

  // False if the unit is in no frame.
  __device__ bool locate(std::size_t unit, DeviceFrame& frame, unsigned& row) const {
    frame.members = nullptr;
    frame.side = local.graph.vertex_count;
    frame.block = blocks;
    row = unit;
    if (offsets != nullptr) {
      const std::size_t arc = local.first_arc + unit;
      const Vertex root = local.tails[arc];
      const std::size_t first = local.first_member(root);
      if (arc < first || offsets[root] == offsets[root + 1]) return false;
      frame.members = local.graph.lists + first;
      frame.side = local.members(root);
      frame.block += offsets[root];
      row = arc - first;
    }
    frame.words = warp_words(frame.side);
    frame.starts = frame.block + layout.starts_at(frame.side);
    frame.weights = reinterpret_cast<uint4*>(frame.block + layout.weights_at(frame.side));
    return true;
  }
};

// A part's open slots, and each slot's weights one after another, on the GPU.
struct DeviceWeights {
  const SlotMask* open;
  const Element127* weights;
};

// Calls work(frames, their share of all) for batches of about `bytes`, or for single frames that
// are larger. The leaves are the slots after the stage's row slot, but for its column slot.
void for_each_frame_batch(const DeviceGraph& graph, const PeelInstance& instance,
                          const PeelStage& stage, DeviceWeights weights, KeptMatrices& kept,
                          double bytes, const Context& context,
                          const std::function<void(const DeviceFrames&, double)>& work);

}  // namespace camelot::detail
