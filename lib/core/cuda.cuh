// Helpers for kernels and their launchers.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include "camelot/core/device_vector.hpp"
#include "core/gpu.hpp"

namespace camelot::detail {

// Throws ResourceError if memory ran out, and DeviceError for any other failure.
void check_cuda(cudaError_t status, const char* call);

inline void check_launch(const char* kernel) { check_cuda(cudaGetLastError(), kernel); }

template <class T>
DeviceVector<T> device_zeros(std::size_t count, const Context& context) {
  DeviceVector<T> values(count, context);
  if (count != 0) gpu::zero(values.data(), count * sizeof(T), context);
  return values;
}

inline constexpr unsigned kBlockThreads = 256;

// Blocks of kBlockThreads for a grid-stride loop over `count` items. Never 0, which CUDA refuses.
inline unsigned stride_blocks(std::size_t count) {
  constexpr std::size_t kMaxBlocks = std::size_t{1} << 20;
  return static_cast<unsigned>(
      std::clamp<std::size_t>((count + kBlockThreads - 1) / kBlockThreads, 1, kMaxBlocks));
}

template <class Body>
__global__ void __launch_bounds__(kBlockThreads)
    for_each_kernel(std::size_t count, __grid_constant__ const Body body) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (auto i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) body(i);
}

// Enqueues body(i), a __device__ callable, for every i < count.
template <class Body>
void launch_for_each(const char* name, std::size_t count, Stream stream, Body body) {
  if (count == 0) return;
  for_each_kernel<<<stride_blocks(count), kBlockThreads, 0, stream>>>(count, body);
  check_launch(name);
}

}  // namespace camelot::detail
