// The edges, triangles and 4-cliques of a matrix of bits. Each call returns one lane's share.
#pragma once

#include "count/kernels/warp_sets.cuh"

namespace camelot::detail {

// The tensor cores' product of bits: sums (16 by 8) += the population counts of a (16 by 256) AND
// b (256 by 8). Lanes hold what they do in matrix/tensor/mma.cuh, with words of 32 bits for four
// bytes.
__device__ __forceinline__ void bit_mma(std::uint32_t (&sums)[4], std::uint32_t a0,
                                        std::uint32_t a1, std::uint32_t a2, std::uint32_t a3,
                                        std::uint32_t b0, std::uint32_t b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
}

// All ones if the top bit of that byte is set, else zero.
__device__ __forceinline__ std::uint32_t spread_byte_sign(std::uint32_t word, unsigned byte) {
  std::uint32_t spread = 0;
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(spread) : "r"(word), "r"(0x8888 + 0x1111 * byte));
  return spread;
}

__device__ inline std::uint32_t count_small_edges(const SmallMatrix& matrix) {
  std::uint32_t edges = 0;
  for (unsigned v = lane_index(); v < matrix.side; v += kWarpLanes) {
    for (unsigned w = 0; w <= v / 32; ++w) edges += __popc(matrix.word(v, w));
  }
  return edges;
}

__device__ inline std::uint32_t count_small_triangles(const SmallMatrix& matrix) {
  std::uint32_t triangles = 0;
  for (unsigned v = lane_index(); v < matrix.side; v += kWarpLanes) {
    for (unsigned block = 0; block <= v / 32; ++block) {
      for (std::uint32_t rest = matrix.word(v, block); rest != 0;) {
        const unsigned bit = 31 - __clz(rest);
        rest ^= 1U << bit;
        for (unsigned w = 0; w <= block; ++w)
          triangles += __popc(matrix.word(32 * block + bit, w) & matrix.word(v, w));
      }
    }
  }
  return triangles;
}

// The triangles whose last vertex is in one block of 32, where each of the `side` rows has only the
// neighbours below it. The common neighbours of this block and another are one product of bits.
__device__ inline std::uint64_t count_block_triangles(const WarpRows& rows, unsigned side,
                                                      unsigned block) {
  const unsigned g = lane_index() / 4, q = lane_index() % 4;
  const auto word = [&](unsigned first, unsigned group, unsigned w) {
    const unsigned v = 32 * first + 8 * group + g;
    return v < side && w < rows.words ? __ldg(rows.row(v) + w) : 0;
  };
  std::uint64_t triangles = 0;
  for (unsigned other = 0; other <= block; ++other) {
    std::uint32_t joined[4];
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) joined[i] = word(block, i, other);
    if (!__any_sync(kAllLanes, (joined[0] | joined[1] | joined[2] | joined[3]) != 0)) continue;
    std::uint32_t sums[2][4][4] = {};
    for (unsigned w = q; w - q <= other; w += 8) {
      std::uint32_t left[2][4];
#pragma unroll
      for (unsigned i = 0; i < 4; ++i)
        left[0][i] = word(block, i, w), left[1][i] = word(block, i, w + 4);
#pragma unroll
      for (unsigned j = 0; j < 4; ++j) {
        const std::uint32_t right[] = {word(other, j, w), word(other, j, w + 4)};
#pragma unroll
        for (unsigned i = 0; i < 4; i += 2) {
          bit_mma(sums[i / 2][j], left[0][i], left[0][i + 1], left[1][i], left[1][i + 1], right[0],
                  right[1]);
        }
      }
    }
    std::uint32_t kept = 0;  // Of 32 sums, which are below the side.
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
#pragma unroll
      for (unsigned j = 0; j < 8; ++j) {
        if ((joined[i] >> 2 * q >> (j / 2 * 8 + j % 2) & 1) != 0)
          kept += sums[i / 2][j / 2][i % 2 * 2 + j % 2];
      }
    }
    triangles += kept;
  }
  return triangles;
}

// The cliques b < u < v < a with u in one block of 32 vertices and v in another, or in the first
// 8 * kGroups vertices of each. For each u and v, the pairs (a, b) that suit both are one long
// product of bits: a step takes eight a's, and a word of b's for each. Sums stay in registers until
// the end, when those of the joined u and v are kept.
template <unsigned kGroups>
__device__ __forceinline__ std::uint32_t count_block_cliques(const SmallMatrix& matrix,
                                                             unsigned u_block, unsigned v_block) {
  const unsigned g = lane_index() / 4, q = lane_index() % 4;
  const bool diagonal = u_block == v_block;
  std::uint32_t sums[kGroups / 2][kGroups][4] = {};
  for (unsigned first = 32 * v_block; first < matrix.side; first += 8) {
    // Whether each of this lane's two a's is joined to each of its u's, and of its v's.
    std::uint32_t has_u[2][kGroups], has_v[2][kGroups];
#pragma unroll
    for (unsigned h = 0; h < 2; ++h) {
      const std::uint32_t us = matrix.word(first + q + 4 * h, u_block) << (7 - g);
      const std::uint32_t vs = matrix.word(first + q + 4 * h, v_block) << (7 - g);
#pragma unroll
      for (unsigned i = 0; i < kGroups; ++i) {
        has_u[h][i] = spread_byte_sign(us, i);
        has_v[h][i] = spread_byte_sign(vs, i);
      }
    }
    for (unsigned w = 0; w <= u_block; ++w) {
      const std::uint32_t below_a[] = {matrix.word(first + q, w), matrix.word(first + q + 4, w)};
      std::uint32_t left[2][kGroups];
#pragma unroll
      for (unsigned i = 0; i < kGroups; ++i) {
        const std::uint32_t below_u = matrix.word(32 * u_block + 8 * i + g, w);
        left[0][i] = below_u & below_a[0] & has_u[0][i];
        left[1][i] = below_u & below_a[1] & has_u[1][i];
      }
#pragma unroll
      for (unsigned j = 0; j < kGroups; ++j) {
        if (32 * v_block + 8 * j > first) break;
        const std::uint32_t below_v = matrix.word(32 * v_block + 8 * j + g, w);
#pragma unroll
        for (unsigned i = 0; i < kGroups; i += 2) {
          if (diagonal && i > j) continue;
          bit_mma(sums[i / 2][j], left[0][i], left[0][i + 1], left[1][i], left[1][i + 1],
                  below_v & has_v[0][j], below_v & has_v[1][j]);
        }
      }
    }
  }
  // A sum is below 2^16, so two of them meet their two bits in one instruction.
  std::uint32_t cliques = 0;
#pragma unroll
  for (unsigned j = 0; j < kGroups; ++j) {
#pragma unroll
    for (unsigned c = 0; c < 2; ++c) {
      const std::uint32_t joined =
          matrix.word(32 * v_block + 8 * j + 2 * q + c, u_block) >> g & 0x01010101;
      cliques = __dp2a_lo(sums[0][j][c] + (sums[0][j][c + 2] << 16), joined, cliques);
      if constexpr (kGroups > 2)
        cliques = __dp2a_hi(sums[1][j][c] + (sums[1][j][c + 2] << 16), joined, cliques);
    }
  }
  return cliques;
}

__device__ __forceinline__ std::uint32_t count_small_four_cliques(const SmallMatrix& matrix) {
  if (matrix.side <= 16) return count_block_cliques<2>(matrix, 0, 0);
  std::uint32_t cliques = 0;
  for (unsigned v_block = 0; 32 * v_block + 1 < matrix.side; ++v_block) {
    for (unsigned u_block = 0; u_block <= v_block; ++u_block)
      cliques += count_block_cliques<4>(matrix, u_block, v_block);
  }
  return cliques;
}

}  // namespace camelot::detail
