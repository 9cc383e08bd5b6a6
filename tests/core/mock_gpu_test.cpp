// What one GPU cannot show, against a mock of CUDA with two GPUs that have no memory pools. The
// linker's --wrap sends the library's calls here.
#include <cuda_runtime_api.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <set>
#include <utility>

#include "camelot/core/device_vector.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "support/test.hpp"

using namespace camelot;

namespace {

struct Cuda {
  int gpus[2] = {0, 1};
  int* current = nullptr;  // The thread's context.
  std::set<int> started;
  std::map<void*, int> allocations;  // With the GPU of each.
  cudaError_t last_error = cudaSuccess;

  // As most calls do, it starts GPU 0 if the thread has no context.
  int work() {
    if (current == nullptr) current = gpus;
    started.insert(*current);
    return *current;
  }
} cuda;

int get_current(void** context) {
  *context = cuda.current;
  return 0;
}

int set_current(void* context) {
  cuda.current = static_cast<int*>(context);
  return 0;
}

cudaError_t give(auto* result, auto value) {
  *result = value;
  return cudaSuccess;
}

}  // namespace

extern "C" {
void* __real_dlsym(void* library, const char* name);
void* __wrap_dlsym(void* library, const char* name) {
  if (std::string_view(name) == "cuCtxGetCurrent") return reinterpret_cast<void*>(get_current);
  if (std::string_view(name) == "cuCtxSetCurrent") return reinterpret_cast<void*>(set_current);
  return __real_dlsym(library, name);
}
cudaError_t __wrap_cudaGetLastError() { return std::exchange(cuda.last_error, cudaSuccess); }
cudaError_t __wrap_cudaGetDeviceCount(int* count) { return give(count, 2); }
cudaError_t __wrap_cudaGetDevice(int* gpu) { return give(gpu, cuda.current ? *cuda.current : 0); }
cudaError_t __wrap_cudaSetDevice(int gpu) {
  cuda.current = &cuda.gpus[gpu];
  cuda.work();
  return cudaSuccess;
}
cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  return give(value, attribute == cudaDevAttrComputeCapabilityMajor ? 9 : 0);
}
cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes*, const void*) {
  cuda.work();
  return cudaSuccess;
}
cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t) {
  cuda.work();
  return cudaSuccess;
}
cudaError_t __wrap_cudaMemGetInfo(std::size_t* free, std::size_t*) {
  return give(free, (256 << 20) + 1000 + cuda.work());  // The first is left free for kernels' code.
}
cudaError_t __wrap_cudaMemPoolCreate(cudaMemPool_t*, const cudaMemPoolProps*) {
  return cudaErrorNotSupported;
}
cudaError_t __wrap_cudaMalloc(void** data, std::size_t) {
  static char memory;
  cuda.allocations[&memory] = cuda.work();
  return give(data, &memory);
}
cudaError_t __wrap_cudaFree(void* data) {
  if (cuda.allocations.at(data) == cuda.work()) cuda.allocations.erase(data);
  return cudaSuccess;
}
}

TEST_CASE("work on GPU 1 needs no memory pool, and leaves GPU 0 as it was") {
  cuda = {};
  const bool caller_uses_gpu_0 = GENERATE(false, true);
  if (caller_uses_gpu_0) cuda.work();
  const int* before = cuda.current;
  const Context context{.gpu = 1};
  {
    const DeviceVector<char> vector(1, context);
    CHECK(cuda.allocations == std::map<void*, int>{{const_cast<char*>(vector.data()), 1}});
    CHECK(detail::available_memory(context, true) == 1001);
  }
  release_gpu_memory(context);
  CHECK(cuda.allocations.empty());
  CHECK(cuda.started.contains(0) == caller_uses_gpu_0);
  CHECK(cuda.current == before);
  CHECK(detail::gpu::started(1));
  CHECK_FALSE(detail::gpu::started(0));
}

TEST_CASE("a caller's error is gone before Camelot checks a launch") {
  cuda.last_error = cudaErrorInvalidValue;
  const detail::GpuScope scope({.gpu = 1});
  CHECK(cuda.last_error == cudaSuccess);
}

TEST_CASE("a child of fork keeps off the GPU once its parent has used CUDA") {
  REQUIRE(detail::use_gpu({.gpu = 1}, 100, 1));
  const pid_t child = fork();
  if (child == 0) _exit(detail::use_gpu({.gpu = 1}, 100, 1) ? 1 : 0);
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}
