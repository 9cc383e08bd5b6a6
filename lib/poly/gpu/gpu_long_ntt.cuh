// The last 24 levels of a long transform in two passes over memory, where gpu_ntt.cu's other
// kernels take three: ten levels on columns, and fourteen on consecutive elements.
//
// A block keeps 2^14 elements in shared memory. Rounds have five levels, and their twiddles are
// Shoup's.
#pragma once

#include "poly/gpu/gpu_butterflies.cuh"

namespace camelot::detail::poly_gpu::long_ntt {

inline constexpr int kRound = 5;
inline constexpr int kCount = 1 << kRound;  // Elements in a thread.
inline constexpr int kRowBits = 2 * kRound;
inline constexpr int kBlockBits = kRowBits + kRoundLevels;
inline constexpr unsigned kRows = 1U << kRowBits;
inline constexpr unsigned kLength = 1U << kBlockBits;
inline constexpr unsigned kThreads = kLength / kCount;

// Spreads every round over all banks.
__host__ __device__ constexpr unsigned padded(unsigned i) {
  return i + 4 * (i / 32) + 16 * (i / 512);
}

inline constexpr unsigned kColumnSharedBytes = padded(kLength) * sizeof(std::uint32_t);
inline constexpr unsigned kTileSharedBytes = kColumnSharedBytes + kRows * sizeof(ShoupTwiddle);

// A round's twiddles, where those of the parts of block i are entries 2i and 2i + 1.
struct TreeTwiddles {
  __device__ __forceinline__ ShoupTwiddle operator()(int level, int part) const {
    if (level == 0) return tree[block];
    const uint4 two = reinterpret_cast<const uint4*>(tree + (block << level))[part / 2];
    return part % 2 == 0 ? ShoupTwiddle{two.x, two.y} : ShoupTwiddle{two.z, two.w};
  }

  const ShoupTwiddle* tree;
  unsigned block;
};

// The block's elements are kRows rows of kHeld. A thread's in the upper round are kCount rows
// apart, and in the lower round in consecutive rows.
template <bool kUpper>
struct Holding {
  static constexpr int kShift = kUpper ? kBlockBits - kRound : kRoundLevels;

  __device__ static unsigned place() {
    return (threadIdx.x >> kShift << (kShift + kRound)) + threadIdx.x % (1U << kShift);
  }
  __device__ __forceinline__ static void load(std::uint32_t (&x)[kCount], const uint4* shared) {
    const auto* from = reinterpret_cast<const std::uint32_t*>(shared) + padded(place());
#pragma unroll
    for (int k = 0; k < kCount; ++k) x[k] = from[padded(k << kShift)];
  }
  __device__ __forceinline__ static void store(const std::uint32_t (&x)[kCount], uint4* shared) {
    auto* to = reinterpret_cast<std::uint32_t*>(shared) + padded(place());
#pragma unroll
    for (int k = 0; k < kCount; ++k) to[padded(k << kShift)] = x[k];
  }
};

using Upper = Holding<true>;
using Lower = Holding<false>;

// The levels from index bit kTop - 1 down to kBlockBits, in transforms of 2^levels.
template <bool kInverse, int kTop>
__global__ void __launch_bounds__(kThreads, 2)
    long_column_kernel(std::uint32_t* __restrict__ data, int levels, TransformPrime q) {
  extern __shared__ uint4 shared[];
  constexpr unsigned kRow = 1U << (kTop - kRowBits);
  constexpr int kLowerLevels = kTop - kRound - kBlockBits;
  const unsigned outer = blockIdx.x / (kRow / kHeld);
  const unsigned block = outer % (1U << (levels - kTop));
  const unsigned group = threadIdx.x / kHeld;
  data += (std::size_t{outer} << kTop) + blockIdx.x * kHeld % kRow + threadIdx.x % kHeld;
  std::uint32_t* upper = data + group * kRow;
  std::uint32_t* lower = data + group * kCount * kRow;
  const TreeTwiddles of_upper{shoup_table<kInverse>(q), block};
  const TreeTwiddles of_lower{shoup_table<kInverse>(q), block * kCount + group};
  std::uint32_t x[kCount];
  if constexpr (kInverse) {
    load(x, lower, kRow);
    butterflies<true>(x, of_lower, 0, kLowerLevels, q);
    Lower::store(x, shared);
    __syncthreads();
    Upper::load(x, shared);
    butterflies<true>(x, of_upper, 0, kRound, q);
    store(x, upper, kCount * kRow);
  } else {
    load(x, upper, kCount * kRow);
    butterflies<false>(x, of_upper, 0, kRound, q);
    Upper::store(x, shared);
    __syncthreads();
    Lower::load(x, shared);
    butterflies<false>(x, of_lower, 0, kLowerLevels, q);
    store(x, lower, kRow);
  }
}

// The levels within rows, a row in each thread, from shared memory to global memory or back.
template <bool kInverse>
__device__ __forceinline__ void row_levels(uint4* data, uint4* shared, unsigned tile,
                                           const TransformPrime& q) {
#pragma unroll 1
  for (unsigned row = threadIdx.x; row < kRows; row += kThreads) {
    uint4* mine = shared + padded(row * kHeld) / 4;
    // A warp moves its rows together, so that it touches whole lines.
    const unsigned first = row / 32 * 32 * kHeld + row % 32 * 4;
    const auto move = [&] {
#pragma unroll
      for (unsigned k = 0; k < 32 * kHeld; k += 32 * 4) {
        uint4& near = shared[padded(first) / 4 + padded(k) / 4];
        uint4& far = data[first / 4 + k / 4];
        kInverse ? near = far : far = near;
      }
    };
    if constexpr (kInverse) {
      move();
      __syncwarp();
    }
    std::uint32_t x[kHeld];
#pragma unroll
    for (int k = 0; k < kHeld; k += 4) unpack(mine[k / 4], x + k);
    butterflies<kInverse>(x, computed_twiddles<kInverse>(tile * kRows + row, q), 0, kRoundLevels,
                          q);
#pragma unroll
    for (std::uint32_t& word : x) word = kInverse ? word : reduce(word, q);
#pragma unroll
    for (int k = 0; k < kHeld; k += 4) mine[k / 4] = {x[k], x[k + 1], x[k + 2], x[k + 3]};
    if constexpr (!kInverse) {
      __syncwarp();
      move();
    }
  }
}

// The last kBlockBits levels of transforms of 2^levels.
template <bool kInverse>
__global__ void __launch_bounds__(kThreads, 2)
    long_tile_kernel(std::uint32_t* __restrict__ data, int levels, TransformPrime q) {
  extern __shared__ uint4 shared[];
  auto* tree = reinterpret_cast<ShoupTwiddle*>(shared + padded(kLength) / 4);
  const unsigned tile = blockIdx.x % (1U << (levels - kBlockBits));
  data += std::size_t{blockIdx.x} * kLength;
  const TreeTwiddles of_upper{tree, 1};
  const TreeTwiddles of_lower{tree, kCount + threadIdx.x / kHeld};
  std::uint32_t x[kCount];
  if constexpr (!kInverse) load(x, data + threadIdx.x, kThreads);
#pragma unroll
  for (unsigned first = 0; first < kRows; first += kThreads) {
    const unsigned node = first + threadIdx.x;
    const int level = 31 - __clz(node | 1);
    tree[node] = shoup(twiddle<kInverse>((tile << level) + node % (1U << level), q), q);
  }
  if constexpr (kInverse) {
    row_levels<true>(reinterpret_cast<uint4*>(data), shared, tile, q);
    __syncthreads();
    Lower::load(x, shared);
    butterflies<true>(x, of_lower, 0, kRound, q);
    Lower::store(x, shared);
    __syncthreads();
    Upper::load(x, shared);
    butterflies<true>(x, of_upper, 0, kRound, q);
    store(x, data + threadIdx.x, kThreads);
  } else {
    __syncthreads();
    butterflies<false>(x, of_upper, 0, kRound, q);
    Upper::store(x, shared);
    __syncthreads();
    Lower::load(x, shared);
    butterflies<false>(x, of_lower, 0, kRound, q);
    Lower::store(x, shared);
    __syncthreads();
    row_levels<false>(reinterpret_cast<uint4*>(data), shared, tile, q);
  }
}

}  // namespace camelot::detail::poly_gpu::long_ntt
