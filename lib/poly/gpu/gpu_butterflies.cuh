// The steps of a transform inside one thread block.
//
// A thread holds 16 elements in registers, whose indices differ in four adjacent bits, and does
// those four levels at once: a round. Forward rounds take and give words below 2q, and inverse
// rounds words below q.
#pragma once

#include <cuda_runtime.h>

#include <bit>
#include <cstdint>

#include "poly/gpu/gpu_ntt.hpp"

namespace camelot::detail::poly_gpu {

inline constexpr int kRoundLevels = 4;
inline constexpr int kHeld = 1 << kRoundLevels;

// A table has four parts of this length: twiddle(i), then twiddle(i * kTableLength), and the same
// for the inverse transform. The first and the third follow again as ShoupTwiddles.
inline constexpr unsigned kTableLength = 1U << 13;
inline constexpr unsigned kTableWords = 8 * kTableLength;

// A tile is the consecutive elements whose last levels one block does.
inline constexpr int kTileLevels = 3 * kRoundLevels;
inline constexpr unsigned kTileLength = 1U << kTileLevels;
inline constexpr unsigned kTileThreads = kTileLength / kHeld;

// From below 2q to below q.
__device__ inline std::uint32_t reduce(std::uint32_t a, const TransformPrime& q) {
  return __viaddmin_u32(a, 0 - q.value, a);
}

// The Montgomery product, below q, of any word and one below q.
__device__ inline std::uint32_t mul(std::uint32_t a, std::uint32_t b, const TransformPrime& q) {
  const std::uint64_t wide = std::uint64_t{a} * b;
  const std::uint32_t quotient = static_cast<std::uint32_t>(wide) * q.negated_inverse;
  return reduce(static_cast<std::uint32_t>((wide + std::uint64_t{quotient} * q.value) >> 32), q);
}

// A plain residue w, and w 2^32 / q. A product with it takes the multipliers 4 turns, not 5.
struct alignas(8) ShoupTwiddle {
  std::uint32_t value;
  std::uint32_t ratio;
};

__device__ inline ShoupTwiddle shoup(std::uint32_t form, const TransformPrime& q) {
  const std::uint32_t ratio = form * q.negated_inverse;
  return {static_cast<std::uint32_t>((form + std::uint64_t{ratio} * q.value) >> 32), ratio};
}

__device__ inline std::uint32_t mul(std::uint32_t a, ShoupTwiddle w, const TransformPrime& q) {
  return reduce(a * w.value + __umulhi(a, w.ratio) * (0 - q.value), q);
}

template <int kCount>
__device__ __forceinline__ void load(std::uint32_t (&x)[kCount], const std::uint32_t* from,
                                     unsigned step) {
#pragma unroll
  for (int k = 0; k < kCount; ++k) x[k] = from[k * step];
}

template <int kCount>
__device__ __forceinline__ void store(const std::uint32_t (&x)[kCount], std::uint32_t* to,
                                      unsigned step) {
#pragma unroll
  for (int k = 0; k < kCount; ++k) to[k * step] = x[k];
}

__device__ __forceinline__ void unpack(uint4 four, std::uint32_t* to) {
  to[0] = four.x;
  to[1] = four.y;
  to[2] = four.z;
  to[3] = four.w;
}

// Entry 2^level + j is for part j of a round's block at that level.
struct RoundTwiddles {
  std::uint32_t w[kHeld];

  __device__ __forceinline__ std::uint32_t operator()(int level, int part) const {
    return w[(1 << level) + part];
  }
  __device__ __forceinline__ void set_four(int at, const std::uint32_t* from) {
    unpack(__ldg(reinterpret_cast<const uint4*>(from)), w + at);
  }
};

template <bool kInverse>
__device__ inline const std::uint32_t* twiddle_table(const TransformPrime& q) {
  return q.table + (kInverse ? 2 * kTableLength : 0);
}

template <bool kInverse>
__device__ inline const ShoupTwiddle* shoup_table(const TransformPrime& q) {
  return reinterpret_cast<const ShoupTwiddle*>(q.table + (kInverse ? 6 : 4) * kTableLength);
}

template <bool kInverse>
__device__ inline std::uint32_t twiddle(unsigned index, const TransformPrime& q) {
  const std::uint32_t* table = twiddle_table<kInverse>(q);
  return mul(__ldg(table + index % kTableLength),
             __ldg(table + kTableLength + index / kTableLength), q);
}

// Fifteen products cost less than reading a table as long as the data.
template <bool kInverse>
__device__ __forceinline__ RoundTwiddles computed_twiddles(unsigned block,
                                                           const TransformPrime& q) {
  RoundTwiddles small;
  small.set_four(0, twiddle_table<kInverse>(q));
  small.set_four(4, twiddle_table<kInverse>(q) + 4);
  RoundTwiddles t;
  std::uint32_t base = twiddle<kInverse>(block * (kHeld / 2), q);
#pragma unroll
  for (int parts = kHeld / 2; parts > 0; parts /= 2) {
    t.w[parts] = base;
#pragma unroll
    for (int j = 1; j < parts; ++j) t.w[parts + j] = mul(base, small.w[j], q);
    if (parts > 1) base = mul(base, base, q);
  }
  return t;
}

template <bool kInverse>
__device__ __forceinline__ RoundTwiddles round_twiddles(unsigned block, const TransformPrime& q) {
  const std::uint32_t* table = twiddle_table<kInverse>(q);
  const unsigned last = block * (kHeld / 2);
  if (last >= kTableLength) return computed_twiddles<kInverse>(block, q);
  RoundTwiddles t;
  t.w[1] = __ldg(table + block);
  t.w[2] = __ldg(table + 2 * block);
  t.w[3] = __ldg(table + 2 * block + 1);
  t.set_four(4, table + 4 * block);
  t.set_four(8, table + last);
  t.set_four(12, table + last + 4);
  return t;
}

// Levels [begin, end) of a round, counted from the one that pairs the farthest elements.
template <bool kInverse, int kCount, class Twiddles>
__device__ __forceinline__ void butterflies(std::uint32_t (&x)[kCount], const Twiddles& t,
                                            int begin, int end, const TransformPrime& q) {
  constexpr int kLevels = std::countr_zero(unsigned{kCount});
#pragma unroll
  for (int turn = 0; turn < kLevels; ++turn) {
    const int level = kInverse ? kLevels - 1 - turn : turn;
    if (level < begin || level >= end) continue;
    const int half = kCount / 2 >> level;
#pragma unroll
    for (int pair = 0; pair < kCount / 2; ++pair) {
      const int part = pair / half;
      const auto w = t(level, part);
      std::uint32_t& u = x[pair + part * half];
      std::uint32_t& v = x[pair + part * half + half];
      if constexpr (kInverse) {
        const std::uint32_t difference = u - v + q.value;
        u = reduce(u + v, q);
        v = mul(difference, w, q);
      } else {
        const std::uint32_t a = reduce(u, q);
        const std::uint32_t b = mul(v, w, q);
        u = a + b;
        v = a - b + q.value;
      }
    }
  }
}

// A block's tile, as it moves between registers and shared memory.
//
// In layout s, a thread holds the elements whose indices differ in bits s to s + 3. Layout 8 suits
// global memory. In layouts 0, 4 and 5 a warp holds the same 512 elements, so changing between
// them needs no barrier across the block.
class Tile {
 public:
  static constexpr int kGlobalLayout = 2 * kRoundLevels;
  static constexpr int kWarpLayout = 5;

  // Spreads every layout over all banks.
  __host__ __device__ static constexpr unsigned padded(unsigned i) {
    return i + 4 * (i / 32) + 16 * (i / 256);
  }

  // The tile is number blockIdx.x in consecutive transforms of 2^levels elements each.
  __device__ Tile(std::uint32_t* shared, int levels, TransformPrime prime)
      : shared_(shared), levels_(levels), prime_(prime) {}

  // The place in the tile of this thread's first element.
  template <int kLayout>
  __device__ static unsigned place() {
    return (threadIdx.x >> kLayout << (kLayout + kRoundLevels)) + threadIdx.x % (1U << kLayout);
  }

  template <int kFrom, int kTo>
  __device__ __forceinline__ void change_layout(std::uint32_t (&x)[kHeld]) const {
    std::uint32_t* to = shared_ + padded(place<kFrom>());
#pragma unroll
    for (int k = 0; k < kHeld; k += kFrom == 0 ? 4 : 1) {
      if constexpr (kFrom == 0) {
        *reinterpret_cast<uint4*>(to + k) = {x[k], x[k + 1], x[k + 2], x[k + 3]};
      } else {
        to[padded(k << kFrom)] = x[k];
      }
    }
    if constexpr (kFrom == kGlobalLayout || kTo == kGlobalLayout) {
      __syncthreads();
    } else {
      __syncwarp();
    }
    const std::uint32_t* from = shared_ + padded(place<kTo>());
#pragma unroll
    for (int k = 0; k < kHeld; k += kTo == 0 ? 4 : 1) {
      if constexpr (kTo == 0) {
        unpack(*reinterpret_cast<const uint4*>(from + k), x + k);
      } else {
        x[k] = from[padded(k << kTo)];
      }
    }
  }

  // From layout 8 to layout 0.
  __device__ __forceinline__ void forward(std::uint32_t (&x)[kHeld]) const {
    round<false, kGlobalLayout>(x);
    change_layout<kGlobalLayout, kRoundLevels>(x);
    round<false, kRoundLevels>(x);
    change_layout<kRoundLevels, 0>(x);
    round<false, 0>(x);
  }

  // From layout 0 to layout 8.
  __device__ __forceinline__ void inverse(std::uint32_t (&x)[kHeld]) const {
    round<true, 0>(x);
    change_layout<0, kRoundLevels>(x);
    round<true, kRoundLevels>(x);
    change_layout<kRoundLevels, kGlobalLayout>(x);
    round<true, kGlobalLayout>(x);
  }

 private:
  template <bool kInverse, int kLayout>
  __device__ __forceinline__ void round(std::uint32_t (&x)[kHeld]) const {
    // The round's first levels are absent where the transforms are shorter than its block.
    const int absent = kLayout + kRoundLevels - levels_;
    if (absent >= kRoundLevels) return;
    RoundTwiddles t;
    if (absent <= 0) {
      const unsigned index = (blockIdx.x * kTileLength + place<kLayout>()) % (1U << levels_);
      t = round_twiddles<kInverse>(index >> (kLayout + kRoundLevels), prime_);
    } else {
#pragma unroll
      for (int level = 0; level < kRoundLevels; ++level) {
        const int mask = ((1 << level) - 1) >> absent;
#pragma unroll
        for (int j = 0; j < 1 << level; ++j) {
          t.w[(1 << level) + j] = __ldg(twiddle_table<kInverse>(prime_) + (j & mask));
        }
      }
    }
    butterflies<kInverse>(x, t, absent, kRoundLevels, prime_);
  }

  std::uint32_t* shared_;
  int levels_;
  TransformPrime prime_;
};

inline constexpr unsigned kTileSharedWords = Tile::padded(kTileLength);

}  // namespace camelot::detail::poly_gpu
