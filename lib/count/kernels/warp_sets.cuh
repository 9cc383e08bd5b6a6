// Sets of vertices as words of 32 bits, handled by a whole warp. Each call leaves the lanes in
// step.
#pragma once

#include "count/kernels/tasks.cuh"

namespace camelot::detail {

CAMELOT_HOST_DEVICE constexpr unsigned warp_words(unsigned side) { return (side + 31) / 32; }

// Word `w` of the set of the vertices below `end`.
__device__ __forceinline__ std::uint32_t bits_below(unsigned end, unsigned w) {
  return __funnelshift_lc(~0U, 0, max(end, 32 * w) - 32 * w);
}

// The word that is `rows` rows after `word`. Spelled in bytes, its address takes one instruction.
__device__ __forceinline__ std::uint32_t word_in_row(const std::uint32_t* word, unsigned rows,
                                                     unsigned row_bytes) {
  return __ldg(reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const char*>(word) +
                                                      std::size_t{rows} * row_bytes));
}

// A list in global memory.
struct WarpList {
  const Vertex* entries;
  Vertex length;

  // Calls visit(entry) for this lane's share, with several loads under way at once.
  template <class Visit>
  __device__ __forceinline__ void scan(const Visit& visit) const {
    constexpr unsigned kAtOnce = 4;
    for (Vertex first = lane_index(); first < length; first += kAtOnce * kWarpLanes) {
      Vertex loaded[kAtOnce];
#pragma unroll
      for (unsigned i = 0; i < kAtOnce; ++i) {
        if (first + i * kWarpLanes < length) loaded[i] = __ldg(entries + first + i * kWarpLanes);
      }
#pragma unroll
      for (unsigned i = 0; i < kAtOnce; ++i) {
        if (first + i * kWarpLanes < length) visit(loaded[i]);
      }
    }
  }
  // All lanes start to bring its first 4 KiB to the second cache.
  __device__ void prefetch() const {
    constexpr Vertex kLine = 32;
    if (kLine * lane_index() < length)
      asm volatile("prefetch.global.L2 [%0];" : : "l"(entries + kLine * lane_index()));
  }
};

// A bit matrix in global memory. Only the first `words` of each row, and of each set, are used.
struct WarpRows {
  static constexpr unsigned kNone = ~0U;

  const std::uint32_t* bits;
  unsigned stride, words;

  [[nodiscard]] __device__ const std::uint32_t* row(unsigned v) const {
    return bits + std::size_t{v} * stride;
  }

  // Sets each word w to make(w). Returns the number of members.
  template <class Make>
  __device__ unsigned assign(std::uint32_t* set, const Make& make) const {
    unsigned members = 0;
    __syncwarp();
#pragma unroll 1
    for (unsigned w = lane_index(); w < words; w += kWarpLanes) members += __popc(set[w] = make(w));
    __syncwarp();
    return __reduce_add_sync(kAllLanes, members);
  }
  [[nodiscard]] __device__ unsigned common(const std::uint32_t* a, const std::uint32_t* b) const {
    unsigned members = 0;
#pragma unroll 1
    for (unsigned w = lane_index(); w < words; w += kWarpLanes) members += __popc(a[w] & b[w]);
    return __reduce_add_sync(kAllLanes, members);
  }

  // The greatest member below `end` among the bits of `mask`, or kNone.
  [[nodiscard]] __device__ unsigned last_below(const std::uint32_t* set, unsigned end,
                                               std::uint32_t mask) const {
    unsigned top = 0;
#pragma unroll 1
    for (unsigned w = lane_index(); w < words; w += kWarpLanes) {
      const std::uint32_t word = set[w] & mask & bits_below(end, w);
      if (word != 0) top = 32 * w + 32 - __clz(word);
    }
    return __reduce_max_sync(kAllLanes, top) - 1;
  }

  // Removes and returns the greatest member, or kNone.
  __device__ unsigned take_last(std::uint32_t* set) const {
    const unsigned v = last_below(set, kNone, kAllLanes);
    __syncwarp();
    if (v != kNone && lane_index() == 0) set[v / 32] ^= 1U << v % 32;
    __syncwarp();
    return v;
  }

  // Writes the members in increasing order.
  __device__ void list(const std::uint32_t* set, std::uint32_t* members) const {
    const std::uint32_t own = 1U << lane_index();
    __syncwarp();
    for (unsigned w = 0, count = 0; w < words; ++w) {
      const std::uint32_t word = set[w];
      if ((word & own) != 0) members[count + __popc(word & (own - 1))] = 32 * w + lane_index();
      count += __popc(word);
    }
    __syncwarp();
  }

  // For one lane alone: the neighbours of `v` in `set`.
  [[nodiscard]] __device__ unsigned degree_in(unsigned v, const std::uint32_t* set) const {
    unsigned degree = 0;
    for (unsigned w = 0; w < words; ++w) degree += __popc(__ldg(row(v) + w) & set[w]);
    return degree;
  }

  // This lane's share of the pairs in a x b that the rows join. `a` has `size` members.
  [[nodiscard]] __device__ std::uint32_t edges_between(const std::uint32_t* a, unsigned size,
                                                       const std::uint32_t* b) const {
    std::uint32_t edges = 0;
    if (16 * size > words * words * (6 + words)) {  // Then each lane takes members of its own.
      for (unsigned w = 0; w < words; ++w) {
        if ((a[w] >> lane_index() & 1) != 0) edges += degree_in(32 * w + lane_index(), b);
      }
      return edges;
    }
    for (unsigned first = 0; first < words; first += kWarpLanes) {
      const std::uint32_t own_a = first + lane_index() < words ? a[first + lane_index()] : 0;
      const unsigned filled = __ballot_sync(kAllLanes, own_a != 0);
      for (unsigned column = 0; filled != 0 && column < words; column += kWarpLanes) {
        const unsigned w = min(column + lane_index(), words - 1);
        const std::uint32_t own_b = w == column + lane_index() ? b[w] : 0;
        for (unsigned rest = filled; rest != 0;) {
          const unsigned i = 31 - __clz(rest);
          rest ^= 1U << i;
          const std::uint32_t* block = row(32 * (first + i)) + w;
          for (std::uint32_t word = __shfl_sync(kAllLanes, own_a, i); word != 0;) {
            const unsigned bit = 31 - __clz(word);
            word ^= 1U << bit;
            edges += __popc(word_in_row(block, bit, 4 * stride) & own_b);
          }
        }
      }
    }
    return edges;
  }
};

// The edges among up to 256 vertices, in shared memory. Row v has v's neighbours below v, in its
// first v / 32 + 1 words, and the rows are padded with zeros to a multiple of 32.
struct SmallMatrix {
  static constexpr unsigned kMaxSide = 256;

  // `capacity` is a multiple of 32. An odd stride keeps neighbouring rows in different banks.
  [[nodiscard]] CAMELOT_HOST_DEVICE static unsigned words_for(unsigned capacity) {
    return capacity * (1 + (capacity / 32 | 1));
  }
  __device__ SmallMatrix(std::uint32_t* shared, unsigned capacity)
      : members(shared), bits(shared + capacity), stride(capacity / 32 | 1) {}

  [[nodiscard]] __device__ std::uint32_t& word(unsigned v, unsigned w) const {
    return bits[v * stride + w];
  }

  // Takes the `size` members of a set of a symmetric matrix.
  __device__ void gather(const WarpRows& rows, const std::uint32_t* set, unsigned size) {
    constexpr unsigned kAtOnce = 8;
    side = size;
    rows.list(set, members);
    if (size + lane_index() < (size + kAtOnce - 1) / kAtOnce * kAtOnce)
      members[size + lane_index()] = 0;
    __syncwarp();
    for (unsigned first = 0; first < size; first += kWarpLanes) {
      const unsigned v = first + lane_index(), end = min(size, first + kWarpLanes);
      // The lanes read their bits from the row of the column's vertex, which is one cache line.
      const unsigned member = v < size ? members[v] : 0;
      const std::uint32_t* column = rows.bits + member / 32;
      const std::uint32_t own = v < size ? 1U << member % 32 : 0;
      for (unsigned w = 0; 32 * w < end; ++w) {
        std::uint32_t found = 0;
#pragma unroll
        for (unsigned j = 0; j < 32; j += kAtOnce) {
          if (32 * w + j + 1 >= end) break;
          const uint4* list = reinterpret_cast<const uint4*>(members + 32 * w + j);
          const uint4 low = list[0], high = list[1];
          const std::uint32_t offsets[kAtOnce] = {low.x,  low.y,  low.z,  low.w,
                                                  high.x, high.y, high.z, high.w};
#pragma unroll
          for (unsigned i = 0; i < kAtOnce; ++i) {
            if ((word_in_row(column, offsets[i], 4 * rows.stride) & own) != 0)
              found |= 1U << (j + i);
          }
        }
        word(v, w) = found & bits_below(v, w);
      }
    }
    __syncwarp();
  }

  std::uint32_t* members;
  std::uint32_t* bits;
  unsigned stride, side = 0;
};

}  // namespace camelot::detail
