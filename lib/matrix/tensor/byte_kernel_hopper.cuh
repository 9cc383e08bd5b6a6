// The byte product with Hopper's warpgroup instructions (sm_90a).
//
// A cluster of two thread blocks works through tiles of 256 by 256, each block taking 128 rows. In
// a block, one thread feeds a ring of shared-memory stages with bulk copies, and two warpgroups
// multiply 64 rows each. Both blocks need the same right factor, so each fetches half of it for
// both: without that the L2 cache could not keep up with the tensor cores.
#pragma once

#include "matrix/tensor/byte_tiles.cuh"

namespace camelot::detail::hopper {

inline constexpr unsigned kStages = 4;
inline constexpr unsigned kStageBytes = 3 * kBlockBytes;  // One left block and two right ones.
inline constexpr unsigned kAlignment = 1024;              // The period of the swizzle.
inline constexpr unsigned kSharedBytes = kStages * kStageBytes + kAlignment;
inline constexpr unsigned kGroupThreads = 128;
inline constexpr unsigned kThreads = 3 * kGroupThreads;
inline constexpr unsigned kCluster = 2;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

__device__ __forceinline__ void init_barrier(std::uint64_t& barrier, unsigned arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(&barrier)),
               "r"(arrivals)
               : "memory");
}

__device__ __forceinline__ void wait(std::uint64_t& barrier, unsigned parity) {
  asm volatile(
      "{\n.reg .pred done;\n"
      "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
      "@!done bra again;\n}" ::"r"(shared_address(&barrier)),
      "r"(parity)
      : "memory");
}

// Arrives at this barrier of the cluster's block number `rank`.
__device__ __forceinline__ void arrive(std::uint64_t& barrier, unsigned rank) {
  asm volatile(
      "{\n.reg .b32 remote;\n"
      "mapa.shared::cluster.u32 remote, %0, %1;\n"
      "mbarrier.arrive.shared::cluster.b64 _, [remote];\n}" ::"r"(shared_address(&barrier)),
      "r"(rank)
      : "memory");
}

// Fills a stage with this block's left block, and both blocks' stages with its right one.
__device__ __forceinline__ void fetch(unsigned stage, const void* left, const void* right,
                                      unsigned rank, std::uint64_t& filled) {
  constexpr unsigned kBytes = kBlockBytes;
  constexpr std::uint16_t kBothBlocks = 3;
  asm volatile(
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;\n"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%2], [%3], %6, [%0];\n"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%4], [%5], %6, [%0], %7;" ::"r"(shared_address(&filled)),
      "n"(kStageBytes), "r"(stage), "l"(left), "r"(stage + (1 + rank) * kBytes), "l"(right),
      "n"(kBytes), "h"(kBothBlocks)
      : "memory");
}

__device__ __forceinline__ void sync_cluster() {
  asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}

// Describes rows of 128 swizzled bytes, with 1024 bytes from each 8 rows to the next.
__device__ __forceinline__ std::uint64_t descriptor(unsigned address) {
  constexpr std::uint64_t kLayout = 1ULL << 62 | (1024ULL >> 4) << 32 | 1ULL << 16;
  return kLayout | (address & 0x3ffff) >> 4;
}

#define CAMELOT_4(i) "+r"(sums[i]), "+r"(sums[(i) + 1]), "+r"(sums[(i) + 2]), "+r"(sums[(i) + 3])
#define CAMELOT_16(i) CAMELOT_4(i), CAMELOT_4((i) + 4), CAMELOT_4((i) + 8), CAMELOT_4((i) + 12)
#define CAMELOT_64(i) \
  CAMELOT_16(i), CAMELOT_16((i) + 16), CAMELOT_16((i) + 32), CAMELOT_16((i) + 48)

// Starts sums (64 by 256) = left (64 by 32) * right, plus the old sums if `add`.
__device__ __forceinline__ void start_product(std::uint32_t (&sums)[128], unsigned left,
                                              unsigned right, bool add) {
  asm volatile(
      "{\n.reg .pred add;\nsetp.ne.b32 add, %130, 0;\n"
      "wgmma.mma_async.sync.aligned.m64n256k32.s32.u8.u8 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, "
      "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "
      "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "
      "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, "
      "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, "
      "%127}, "
      "%128, %129, add;\n}"
      : CAMELOT_64(0), CAMELOT_64(64)
      : "l"(descriptor(left)), "l"(descriptor(right)), "r"(int{add})
      : "memory");
}

// Waits for all products. Naming the sums keeps the compiler from reading them any earlier.
__device__ __forceinline__ void finish_products(std::uint32_t (&sums)[128]) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : CAMELOT_64(0), CAMELOT_64(64)::"memory");
}

#undef CAMELOT_4
#undef CAMELOT_16
#undef CAMELOT_64

struct Ring {
  std::uint64_t filled[kStages];
  std::uint64_t emptied[kStages];
};

__device__ __forceinline__ void feed(const ByteJob& job, Ring& ring, unsigned stages) {
  const unsigned rank = blockIdx.x % kCluster;
  unsigned turn = 0;
  for (unsigned index = blockIdx.x / kCluster; index < job.tiles(); index += gridDim.x / kCluster) {
    const ByteTile tile = job.tile(index);
    if (!tile.wanted) continue;
    for (unsigned step = 0; step < job.steps(); ++step, ++turn) {
      const unsigned slot = turn % kStages;
      wait(ring.emptied[slot], (turn / kStages + 1) % 2);
      fetch(stages + slot * kStageBytes, job.left.block(tile.plane, 2 * tile.row + rank, step),
            job.right.block(tile.plane, 2 * tile.col + rank, step), rank, ring.filled[slot]);
    }
  }
}

__device__ __forceinline__ void multiply(const ByteJob& job, Ring& ring, unsigned stages,
                                         StoreResidues& epilogue) {
  const unsigned top = (threadIdx.x / kGroupThreads - 1) * 64;
  const unsigned warp = threadIdx.x % kGroupThreads / 32;
  const auto release = [&](unsigned finished) {
    if (threadIdx.x % 32 < kCluster) arrive(ring.emptied[finished % kStages], threadIdx.x % 32);
  };
  std::uint32_t sums[128] = {};
  unsigned turn = 0;
  for (unsigned index = blockIdx.x / kCluster; index < job.tiles(); index += gridDim.x / kCluster) {
    const ByteTile tile = job.tile(index);
    if (!tile.wanted) continue;
    for (unsigned step = 0; step < job.steps(); ++step, ++turn) {
      const unsigned stage = stages + turn % kStages * kStageBytes;
      wait(ring.filled[turn % kStages], turn / kStages % 2);
      asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
      for (unsigned k = 0; k < ByteShape::kBlock; k += 32) {
        start_product(sums, stage + top * 128 + k, stage + kBlockBytes + k, step + k != 0);
      }
      asm volatile("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 1;" ::
                       : "memory");
      if (step != 0) release(turn - 1);
    }
    finish_products(sums);
    release(turn - 1);
    epilogue.start(tile.plane);
    hand_over<4>(epilogue, sums, tile.row * 256 + blockIdx.x % kCluster * 128 + top + 16 * warp,
                 tile.col * 256);
  }
}

#endif

static __global__ void __launch_bounds__(kThreads, 1)
    kernel([[maybe_unused]] ByteJob job, [[maybe_unused]] StoreResidues epilogue) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ std::uint8_t hopper_stages[];
  __shared__ Ring ring;
  const unsigned stages = round_up(shared_address(hopper_stages), kAlignment);
  if (threadIdx.x < kStages) {
    constexpr unsigned kMultiplyingWarps = kCluster * 2 * kGroupThreads / 32;
    init_barrier(ring.filled[threadIdx.x], 1);
    init_barrier(ring.emptied[threadIdx.x], kMultiplyingWarps);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  sync_cluster();
  if (threadIdx.x < kGroupThreads) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (threadIdx.x == 0) feed(job, ring, stages);
    __syncwarp();
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    multiply(job, ring, stages, epilogue);
  }
  sync_cluster();  // A block must outlive its partner's last arrival at its barriers.
#endif
}

// Returns false, having done nothing, if the code for the context's GPU is not sm_90a.
static bool launch(const ByteJob& job, const StoreResidues& epilogue, const Context& context) {
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {kCluster, 1, 1};
  cudaLaunchConfig_t config{kCluster, kThreads, kSharedBytes, context.stream, &cluster, 1};
  // Asking takes as long as a small product, so each thread remembers its last GPU's answer.
  thread_local int asked_gpu = -1;
  thread_local int resident = 0;
  if (asked_gpu != context.gpu) {
    constexpr const char* kCall = "configuring the byte product";
    cudaFuncAttributes compiled{};
    check_cuda(cudaFuncGetAttributes(&compiled, kernel), kCall);
    resident = 0;
    if (compiled.sharedSizeBytes != 0) {  // Only the real kernel has a Ring.
      check_cuda(
          cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes),
          kCall);
      check_cuda(cudaOccupancyMaxActiveClusters(&resident, kernel, &config), kCall);
    }
    asked_gpu = context.gpu;
  }
  if (resident == 0) return false;
  config.gridDim = kCluster * std::min<unsigned>(resident, job.tiles());
  check_cuda(cudaLaunchKernelEx(&config, kernel, job, epilogue), "the byte product");
  return true;
}

}  // namespace camelot::detail::hopper
