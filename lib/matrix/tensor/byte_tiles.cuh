// What the two byte-product kernels share: the order of their tiles, and their way out.
#pragma once

#include <cstdint>

#include "matrix/tensor/planes.cuh"

namespace camelot::detail {

struct ByteTile {
  unsigned plane;
  unsigned row;  // In units of ByteShape::kTile.
  unsigned col;
  bool wanted;
};

struct ByteJob {
  FactorPlanes left;
  FactorPlanes right;
  unsigned planes;  // In all, over the batch.
  const std::uint8_t* wanted;

  [[nodiscard]] __host__ __device__ unsigned tile_rows() const {
    return left.rows / ByteShape::kTile;
  }
  [[nodiscard]] __host__ __device__ unsigned tile_cols() const {
    return right.rows / ByteShape::kTile;
  }
  [[nodiscard]] __host__ __device__ unsigned tiles() const {
    return planes * tile_rows() * tile_cols();
  }
  [[nodiscard]] __device__ unsigned steps() const { return left.inner / ByteShape::kBlock; }

  // Tiles go down bands of 8 rows, so that those in flight share their factors in the L2 cache.
  [[nodiscard]] __device__ ByteTile tile(unsigned index) const {
    constexpr unsigned kBand = 8;
    const unsigned in_plane = index % (tile_rows() * tile_cols());
    const unsigned top = in_plane / (kBand * tile_cols()) * kBand;
    const unsigned height = min(kBand, tile_rows() - top);
    const unsigned in_band = in_plane - top * tile_cols();
    const unsigned row = top + in_band % height;
    const unsigned col = in_band / height;
    return {index / (tile_rows() * tile_cols()), row, col,
            wanted == nullptr || wanted[row * tile_cols() + col] != 0};
  }
};

// Reduces each sum modulo its plane's number m, to a byte. One dp4a folds the sum's four bytes into
// a congruent number below 2^18, and its start value makes the result's bits those of the float
// 2^23 + that. The quotient is then one multiply-add.
//
// Each thread has a copy, and calls start() before the strips of each tile.
struct StoreResidues {
  static constexpr float kUnitFloat = 0x1p23F;
  static constexpr std::uint32_t kUnitBits = 0x4b000000;

  struct Divisor {
    std::uint32_t modulus;
    std::uint32_t powers;  // Of 256, modulo m, a byte each.
    std::uint32_t start;
    float reciprocal;
  };

  StoreResidues(ResultPlanes out, const ByteBasis& basis) : result(out), planes(basis.planes) {
    for (unsigned i = 0; i < planes; ++i) {
      const std::uint32_t m = basis.moduli[i];
      divisors[i] = {m, 1 | (1 << 8) % m << 8 | (1 << 16) % m << 16 | (1 << 24) % m << 24,
                     kUnitBits + m - (1 << 23) % m, 1.0F / static_cast<float>(m)};
    }
  }

  __device__ void start(unsigned batch_plane) {
    plane = batch_plane;
#pragma unroll
    for (unsigned i = 0; i < kMaxPlanes; ++i) {
      if (batch_plane % planes == i) divisor = divisors[i];
    }
  }

  __device__ void take(unsigned row, unsigned col, Strip& sums) const {
    // The quotient's error is under 0.52 / m, so it is exact, or one too low at a multiple of an
    // odd m. The remainder fits in a byte either way, and the floats' exponents do not reach it.
#pragma unroll
    for (auto& sum : sums) {
      sum = __dp4a(sum, divisor.powers, divisor.start);
      sum -= divisor.modulus *
             __float_as_uint(__fmaf_rd(__uint_as_float(sum), divisor.reciprocal, kUnitFloat));
    }
    // Marked as streaming, so that it does not push the factors out of the L2 cache.
    stream_vector(result.strip(plane, row, col), low_bytes(sums));
  }

  ResultPlanes result;
  unsigned planes;
  Divisor divisors[kMaxPlanes] = {};
  unsigned plane = 0;
  Divisor divisor{};
};

// Hands over a warp's accumulators for 16 rows and 64 * kGroups columns, from (row, col).
template <int kGroups>
__device__ __forceinline__ void hand_over(StoreResidues& epilogue,
                                          const std::uint32_t (&sums)[32 * kGroups], unsigned row,
                                          unsigned col) {
  const unsigned lane = threadIdx.x % 32;
#pragma unroll
  for (int group = 0; group < kGroups; ++group) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      Strip strip;
#pragma unroll
      for (int i = 0; i < kStrip; ++i) strip[i] = sums[32 * group + i / 2 * 4 + 2 * half + i % 2];
      epilogue.take(row + 8 * half + lane / 4, col + 64 * group + kStrip * (lane % 4), strip);
    }
  }
}

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

}  // namespace camelot::detail
