// The byte product with warp-level instructions, for every GPU from sm_80.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "matrix/tensor/byte_tiles.cuh"
#include "matrix/tensor/mma.cuh"

namespace camelot::detail::warp_level {

inline constexpr int kStages = 3;
inline constexpr int kThreads = 256;
inline constexpr int kSharedBytes = kStages * 2 * kBlockBytes;

// Loads four 8-by-16 byte matrices. Each lane names one of their rows within a swizzled block.
__device__ __forceinline__ void load_matrices(std::uint32_t (&out)[4], const std::uint8_t* block,
                                              unsigned row, unsigned chunk) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])
               : "r"(shared_address(block + row * 128 + (chunk ^ row % 8) * 16))
               : "memory");
}

// A thread block computes a quarter of a tile, and each of its warps 32 rows by 64 columns.
static __global__ void __launch_bounds__(kThreads, 2) kernel(ByteJob job, StoreResidues epilogue) {
  extern __shared__ uint4 warp_stages[];
  const auto stage = [&](unsigned step, int side) {
    return reinterpret_cast<std::uint8_t*>(warp_stages) + (step % kStages * 2 + side) * kBlockBytes;
  };
  const ByteTile tile = job.tile(blockIdx.x / 4);
  if (!tile.wanted) return;
  const unsigned row_block = 2 * tile.row + blockIdx.x % 2;
  const unsigned col_block = 2 * tile.col + blockIdx.x / 2 % 2;
  const auto fetch = [&](unsigned step) {
    if (step < job.steps()) {
      const auto* left = job.left.block(tile.plane, row_block, step);
      const auto* right = job.right.block(tile.plane, col_block, step);
      for (unsigned at = threadIdx.x * 16; at < kBlockBytes; at += kThreads * 16) {
        __pipeline_memcpy_async(stage(step, 0) + at, left + at, 16);
        __pipeline_memcpy_async(stage(step, 1) + at, right + at, 16);
      }
    }
    __pipeline_commit();
  };

  const unsigned lane = threadIdx.x % 32;
  const unsigned top = threadIdx.x / 32 % 4 * 32;
  const unsigned side = threadIdx.x / 128 * 64;
  std::uint32_t sums[2][32] = {};
  for (unsigned step = 0; step + 1 < kStages; ++step) fetch(step);
  for (unsigned step = 0; step < job.steps(); ++step) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();
    fetch(step + kStages - 1);
#pragma unroll
    for (unsigned chunk = 0; chunk < 8; chunk += 2) {
      std::uint32_t a[2][4];
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        load_matrices(a[i], stage(step, 0), top + 16 * i + lane % 16, chunk + lane / 16);
      }
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        std::uint32_t b[4];
        load_matrices(b, stage(step, 1), side + 16 * j + lane / 16 * 8 + lane % 8,
                      chunk + lane / 8 % 2);
#pragma unroll
        for (int i = 0; i < 2; ++i) {
          mma(&sums[i][8 * j], a[i], b[0], b[1]);
          mma(&sums[i][8 * j + 4], a[i], b[2], b[3]);
        }
      }
    }
  }
  epilogue.start(tile.plane);
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    hand_over<1>(epilogue, sums[i], row_block * 128 + top + 16 * i, col_block * 128 + side);
  }
}

static void launch(const ByteJob& job, const StoreResidues& epilogue, Stream stream) {
  check_cuda(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes),
      "configuring the byte product");
  kernel<<<4 * job.tiles(), kThreads, kSharedBytes, stream>>>(job, epilogue);
  check_launch("the byte product");
}

}  // namespace camelot::detail::warp_level
