// The sums over a chunk of a search's nodes, by one warp, as products on the tensor cores.
//
// A node is the last two images of a prefix, and its sets of candidates are never stored: a word of
// one is three words ANDed. Each lane has one node of a group of 32. Bits become bytes of 0 or 1,
// and an element is 16 bytes. Lane 4 g + q keeps word q of the sums of columns 4 g .. 4 g + 3 of a
// word.
#pragma once

#include "certify/peel/gpu_frames.cuh"
#include "count/kernels/small_cliques.cuh"
#include "matrix/tensor/mma.cuh"

namespace camelot::detail {

// One set of candidates, for any node below one place in the search.
struct NodeSet {
  const std::uint32_t* above;  // Before the node's two images narrow it.
  const std::uint32_t *first_plane, *second_plane;
  unsigned stride;
  unsigned begin, end;  // `above` has no members in other words.

  [[nodiscard]] __device__ std::uint32_t narrowed(std::uint32_t word, uint2 node,
                                                  unsigned w) const {
    return word & __ldg(first_plane + (w * stride + node.x)) &
           __ldg(second_plane + (w * stride + node.y));
  }
};

// In shared memory.
struct NodeChunk {
  static constexpr unsigned kWeightedNodes = 256, kCountedNodes = 128;

  uint4 operands[kWeightedNodes];  // One for each node if they are weighted, and two if counted.
  uint4 exchange[2 * kWarpLanes];
  uint2 nodes[kWeightedNodes + kWarpLanes];

  // This lane's node's sum of the weights over its set.
  __device__ Element127 leaf_sum(Field127 field, const NodeSet& set, uint2 node,
                                 const uint4* weights) {
    const unsigned lane = lane_index(), q = lane % 4;
    std::uint32_t sums[2][2][4] = {};
    for (unsigned first = set.begin; first < set.end; first += kShared) {
      const auto word = [&](unsigned i) {
        return set.narrowed(set.above[first + i], node, first + i);
      };
      for_each_shared(set.end - first, word, [&](unsigned i) {
        const uint4 words = exchange[8 * i + lane / 4];
        const auto bytes = [&](std::uint32_t word, unsigned half) {
          return word >> q >> 4 * half & kOnes;
        };
        const std::uint32_t bits[2][4] = {
            {bytes(words.x, 0), bytes(words.y, 0), bytes(words.x, 1), bytes(words.y, 1)},
            {bytes(words.z, 0), bytes(words.w, 0), bytes(words.z, 1), bytes(words.w, 1)}};
        multiply(sums, bits, __ldg(weights + (first + i) * kWarpLanes + lane));
      });
    }
    auto* digits = reinterpret_cast<std::uint64_t*>(exchange);
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) digits[(lane - q + i) * 4 + q] = joined(sums, i);
    __syncwarp();
    return field.reduce(ElementSum::of_digits(digits + 4 * lane));
  }

  // Adds each node's value, which is among the operands, to the columns in its set. `row` has four
  // sums for each word of columns and each lane.
  __device__ void add_values(const NodeSet& columns, unsigned groups, std::uint64_t* row) {
    const unsigned lane = lane_index();
    for (unsigned w = columns.begin; w < columns.end; ++w) {
      const std::uint32_t above = columns.above[w];
      if (above == 0) continue;
      const HeldSums held(row, w);
      std::uint32_t sums[2][2][4] = {};
      bool any = false;
      for (unsigned first = 0; first < groups; first += kShared) {
        const auto word = [&](unsigned i) {
          return columns.narrowed(above, nodes[(first + i) * kWarpLanes + lane], w);
        };
        any |= for_each_shared(groups - first, word, [&](unsigned i) {
          const std::uint32_t low = own_columns(i, 0), high = own_columns(i, 1);
          const std::uint32_t bits[2][4] = {
              {low & kOnes, low >> 1 & kOnes, high & kOnes, high >> 1 & kOnes},
              {low >> 2 & kOnes, low >> 3 & kOnes, high >> 2 & kOnes, high >> 3 & kOnes}};
          multiply(sums, bits, operands[(first + i) * kWarpLanes + lane]);
        });
      }
      if (any) held.add([&](unsigned i) { return joined(sums, i); });
    }
  }

  // For each node and each column v in its set, adds how many of the node's `last` set are in row v
  // of `plane`. Each of a column's four sums takes a share. The first `count` nodes are real.
  __device__ void add_counts(const DeviceFrame& frame, const NodeSet& last,
                             const std::uint32_t* plane, const NodeSet& columns, unsigned count,
                             std::uint64_t* row) {
    const unsigned lane = lane_index();
    // From the top, since order conditions empty the lower words.
    for (int window = static_cast<int>(last.end) - 8; window + 8 > static_cast<int>(last.begin);
         window -= 8) {
      const unsigned live = store_window(last, window, count);
      for (unsigned w = columns.begin; live != 0 && w < columns.end; ++w) {
        const std::uint32_t above = columns.above[w];
        if (above == 0) continue;
        const HeldSums held(row, w);
        std::uint32_t around[4][2], sums[4] = {};
        load_rows(frame, plane, w, window, around);
        const auto word = [&](unsigned i) {
          return (live >> i & 1) == 0 ? 0
                                      : columns.narrowed(above, nodes[i * kWarpLanes + lane], w);
        };
        const bool any = for_each_shared(kShared, word, [&](unsigned i) {
          count_half(around, operands[2 * i * kWarpLanes + lane], own_columns(i, 0), sums);
          count_half(around, operands[(2 * i + 1) * kWarpLanes + lane], own_columns(i, 1), sums);
        });
        if (any) held.add([&](unsigned i) { return sums[i]; });
      }
    }
  }

 private:
  static constexpr std::uint32_t kOnes = 0x01010101;

  static constexpr unsigned kShared = kCountedNodes / kWarpLanes;

  // This lane's four sums for one word of columns. They are read early, to arrive during the work.
  struct HeldSums {
    __device__ HeldSums(std::uint64_t* row, unsigned w)
        : place(row + 4 * w * kWarpLanes + lane_index()) {
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) sums[i] = place[i * kWarpLanes];
    }
    template <class Term>
    __device__ void add(const Term& term) const {
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) place[i * kWarpLanes] = sums[i] + term(i);
    }

    std::uint64_t* place;
    std::uint64_t sums[4];
  };

  // For each i below `count` and kShared, puts the lanes' word(i) where all can read them, and
  // calls use(i) unless they are all 0. The words are read together, to wait for memory only once.
  template <class Word, class Use>
  __device__ bool for_each_shared(unsigned count, const Word& word, const Use& use) {
    std::uint32_t words[kShared], filled = 0;
#pragma unroll
    for (unsigned i = 0; i < kShared; ++i) words[i] = i < count ? word(i) : 0;
#pragma unroll
    for (unsigned i = 0; i < kShared; ++i) filled |= words[i] != 0 ? 1U << i : 0;
    filled = __reduce_or_sync(kAllLanes, filled);
    if (filled == 0) return false;
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < kShared; ++i)
      reinterpret_cast<std::uint32_t*>(exchange)[i * kWarpLanes + lane_index()] = words[i];
    __syncwarp();
    if (filled == (1U << kShared) - 1) {  // With no branch between them, they overlap.
#pragma unroll
      for (unsigned i = 0; i < kShared; ++i) use(i);
    } else {
      for (; filled != 0; filled &= filled - 1) use(__ffs(filled) - 1);
    }
    return true;
  }

  // Bit c of byte b: whether node 16 half + 4 q + b of the i-th shared words has this lane's column
  // c.
  [[nodiscard]] __device__ std::uint32_t own_columns(unsigned i, unsigned half) const {
    const unsigned g = lane_index() / 4, pick = 0x40 + 0x11 * (g / 2);
    const uint4 words = exchange[8 * i + 4 * half + lane_index() % 4];
    return __byte_perm(__byte_perm(words.x, words.y, pick), __byte_perm(words.z, words.w, pick),
                       0x5410) >>
           g % 2 * 4;
  }

  __device__ static void multiply(std::uint32_t (&sums)[2][2][4], const std::uint32_t (&bits)[2][4],
                                  uint4 operand) {
#pragma unroll
    for (unsigned tile = 0; tile < 2; ++tile) {
      mma(sums[tile][0], bits[tile], operand.x, operand.y);
      mma(sums[tile][1], bits[tile], operand.z, operand.w);
    }
  }
  // This lane's word of the i-th of its four sums.
  __device__ static std::uint64_t joined(const std::uint32_t (&sums)[2][2][4], unsigned i) {
    const auto& tile = sums[i / 2];
    const unsigned at = i % 2 * 2;
    return join_digits(tile[0][at], tile[0][at + 1], tile[1][at], tile[1][at + 1]);
  }

  // Writes eight words of each node's set as B operands of bit_mma(). Returns the groups with any.
  __device__ unsigned store_window(const NodeSet& set, int window, unsigned count) {
    const unsigned lane = lane_index(), g = lane % 16 / 4 * 2 + lane % 2;
    unsigned live = 0;
    __syncwarp();
    for (unsigned group = 0; group * kWarpLanes < count; ++group) {
      const unsigned at = group * kWarpLanes + lane;
      const uint2 node = nodes[at];
      const auto word = [&](int w) {
        return w < static_cast<int>(set.begin) || at >= count ? 0
                                                              : set.narrowed(set.above[w], node, w);
      };
      auto* to = reinterpret_cast<uint2*>(operands + (2 * group + lane / 16) * kWarpLanes + 4 * g) +
                 lane % 4 / 2;
      std::uint32_t any = 0;
#pragma unroll
      for (int q = 0; q < 4; ++q) {
        const uint2 words{word(window + q), word(window + q + 4)};
        to[2 * q] = words;
        any |= words.x | words.y;
      }
      live |= __any_sync(kAllLanes, any != 0) ? 1U << group : 0;
    }
    __syncwarp();
    return live;
  }

  // Places outside the plane meet only zeros, so any within it will do for them.
  __device__ static void load_rows(const DeviceFrame& frame, const std::uint32_t* plane, unsigned w,
                                   int window, std::uint32_t (&around)[4][2]) {
    const int q = lane_index() % 4;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      const unsigned v = min(32 * w + lane_index() - q + i, frame.side);
      around[i][0] = __ldg(plane + frame.at(v, max(window + q, 0)));
      around[i][1] = __ldg(plane + frame.at(v, max(window + q + 4, 0)));
    }
  }

  // For 16 nodes. A count is below 2^16, so two of them meet their two bits in one instruction.
  __device__ static void count_half(const std::uint32_t (&around)[4][2], uint4 operand,
                                    std::uint32_t columns, std::uint32_t (&sums)[4]) {
#pragma unroll
    for (unsigned i = 0; i < 4; i += 2) {
      std::uint32_t first[4] = {}, second[4] = {};
      bit_mma(first, around[i][0], around[i + 1][0], around[i][1], around[i + 1][1], operand.x,
              operand.y);
      bit_mma(second, around[i][0], around[i + 1][0], around[i][1], around[i + 1][1], operand.z,
              operand.w);
#pragma unroll
      for (unsigned h = 0; h < 2; ++h) {
        const std::uint32_t held = columns >> (i + h) & kOnes;
        sums[i + h] = __dp2a_lo(first[2 * h] + (first[2 * h + 1] << 16), held, sums[i + h]);
        sums[i + h] = __dp2a_hi(second[2 * h] + (second[2 * h + 1] << 16), held, sums[i + h]);
      }
    }
  }
};

}  // namespace camelot::detail
