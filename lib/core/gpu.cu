#include "core/gpu.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <limits>
#include <map>
#include <mutex>

#include "camelot/core/error.hpp"
#include "core/cuda.cuh"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

constexpr int kLeastCapability = 80;  // The int8 tensor-core instructions that the product uses.

// A kernel's first launch loads its code, into memory that the pool cannot lend. If that fails,
// so does every later launch of it, so Camelot leaves this much free.
constexpr std::size_t kRoomForCode = std::size_t{256} << 20;

std::atomic<std::uint64_t> started_gpus{0}, full_gpus{0};
std::atomic<pid_t> cuda_user{0};

// A child lacks the driver's mappings, so it must make no CUDA call at all.
bool was_forked() { return cuda_user != 0 && cuda_user != getpid(); }

std::uint64_t bit(int gpu) { return std::uint64_t{1} << (gpu & 63); }

// A function of the driver, which the library does not link.
template <class Argument>
auto driver_call(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);  // The runtime has opened it.
  return reinterpret_cast<int (*)(Argument)>(dlsym(driver, name));
}

// Camelot's own pool keeps freed memory for the next call, without changing how the caller's
// allocations from the default pool behave. Pools live as long as the process. Null for a GPU that
// has none, as some virtual ones do not.
cudaMemPool_t pool(int gpu) {
  static std::mutex mutex;
  static auto& pools = *new std::map<int, cudaMemPool_t>;  // Static vectors are freed after exit().
  const std::scoped_lock lock(mutex);
  if (const auto found = pools.find(gpu); found != pools.end()) return found->second;
  int supported = 0;
  cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, gpu);
  if (supported == 0) return pools[gpu] = nullptr;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = gpu;
  cudaMemPool_t created = nullptr;
  check_cuda(cudaMemPoolCreate(&created, &properties), "creating a memory pool");
  auto keep = std::numeric_limits<std::uint64_t>::max();
  check_cuda(cudaMemPoolSetAttribute(created, cudaMemPoolAttrReleaseThreshold, &keep),
             "configuring the memory pool");
  return pools[gpu] = created;
}

std::uint64_t pool_bytes(int gpu, cudaMemPoolAttr attribute) {
  std::uint64_t bytes = 0;
  if (pool(gpu) == nullptr) return bytes;
  check_cuda(cudaMemPoolGetAttribute(pool(gpu), attribute, &bytes), "querying the memory pool");
  return bytes;
}

bool has_room_for_code() {
  std::size_t free = 0, total = 0;
  return cudaMemGetInfo(&free, &total) != cudaSuccess || free >= kRoomForCode;
}

// Once a GPU has been full, the pool may keep all that was freed since, and launches would fail.
void make_room_for_code(cudaMemPool_t kept, const Context& context) {
  if (kept == nullptr || (full_gpus & bit(context.gpu)) == 0) return;
  if (!has_room_for_code()) {
    check_cuda(cudaStreamSynchronize(context.stream), "waiting for the device");
    check_cuda(cudaMemPoolTrimTo(kept, 0), "releasing memory");
  }
  if (has_room_for_code()) full_gpus &= ~bit(context.gpu);
}

__global__ void probe_kernel() {}

// Asking the driver starts CUDA on the GPU, so it is asked only about other architectures than
// those that were compiled.
bool has_code_for(int gpu, int capability) noexcept try {
  for (const int compiled : {__CUDA_ARCH_LIST__}) {
    if (compiled == 10 * capability) return true;
  }
  const GpuScope scope({.gpu = gpu});
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, probe_kernel), "loading code");
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace

void check_cuda(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // A recoverable failure must not be blamed on the next launch.
  // Some drivers give no cause when a kernel's code finds no room.
  if (status == cudaErrorMemoryAllocation || (status == cudaErrorUnknown && !has_room_for_code())) {
    if (int gpu = 0; cudaGetDevice(&gpu) == cudaSuccess) full_gpus |= bit(gpu);
    throw ResourceError(text("GPU: {}: out of memory", call));
  }
  throw DeviceError(text("GPU: {}: {}", call, cudaGetErrorString(status)));
}

GpuScope::GpuScope(const Context& context) {
  cudaGetLastError();
  int current = 0;
  check_cuda(cudaGetDevice(&current), "finding the current device");
  if (current != context.gpu) {
    // Going back by cudaSetDevice would start CUDA on a GPU that is only the thread's default.
    static const auto get_current = driver_call<void**>("cuCtxGetCurrent");
    get_current(&previous_);
    check_cuda(cudaSetDevice(context.gpu), "choosing the device");
    changed_ = true;
  }
  started_gpus |= bit(context.gpu);
}

GpuScope::~GpuScope() {
  if (!changed_) return;
  static const auto set_current = driver_call<void*>("cuCtxSetCurrent");
  set_current(previous_);
}

namespace gpu {

bool started(int gpu) noexcept { return (started_gpus & bit(gpu)) != 0; }

int count() noexcept {
  int devices = 0;
  if (was_forked()) return 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess) {
    cudaGetLastError();
    return 0;
  }
  cuda_user = getpid();
  return devices;
}

const char* unusable(int gpu) noexcept {
  if (was_forked()) return "CUDA does not work in a child forked after it has started";
  int devices = 0;
  if (const auto status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
    cudaGetLastError();
    return status == cudaErrorInsufficientDriver ? "the NVIDIA driver is missing or too old"
                                                 : cudaGetErrorString(status);
  }
  cuda_user = getpid();
  if (gpu < 0 || gpu >= devices) return "there is no GPU with that number";
  int major = 0;
  int minor = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, gpu);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, gpu);
  const int capability = 10 * major + minor;
  if (capability < kLeastCapability) return "its compute capability is below 8.0";
  if (has_code_for(gpu, capability)) return nullptr;
  return "this build's code does not load on it; see CAMELOT_CUDA_ARCHITECTURES";
}

std::string name(int gpu) {
  cudaDeviceProp all{};
  check_cuda(cudaGetDeviceProperties(&all, gpu), "querying the device");
  return all.name;
}

std::uint64_t reserved_memory(const Context& context) {
  return pool_bytes(context.gpu, cudaMemPoolAttrReservedMemCurrent);
}

std::uint64_t free_memory(const Context& context) {
  const GpuScope scope(context);
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "querying free memory");
  const auto reserved = reserved_memory(context);
  const auto used = pool_bytes(context.gpu, cudaMemPoolAttrUsedMemCurrent);
  const std::uint64_t all = free + (reserved > used ? reserved - used : 0);
  return all > kRoomForCode ? all - kRoomForCode : 0;
}

void* allocate(std::size_t bytes, const Context& context) {
  const GpuScope scope(context);
  void* data = nullptr;
  const cudaMemPool_t from = pool(context.gpu);
  make_room_for_code(from, context);
  const auto reserved = reserved_memory(context);
  const auto status = from == nullptr ? cudaMalloc(&data, bytes)
                                      : cudaMallocFromPoolAsync(&data, bytes, from, context.stream);
  if (status != cudaSuccess) check_cuda(status, text("allocating {} bytes", bytes).c_str());
  // Asking the driver is slow, but not beside growing the pool.
  if (from != nullptr && reserved_memory(context) <= reserved) return data;
  if (has_room_for_code()) return data;
  full_gpus |= bit(context.gpu);
  make_room_for_code(from, context);
  if (has_room_for_code()) return data;
  deallocate(data, context);
  make_room_for_code(from, context);
  throw ResourceError(text("GPU: allocating {} bytes: out of memory", bytes));
}

void deallocate(void* data, const Context& context) noexcept try {
  if (was_forked()) return;
  const GpuScope scope(context);
  if (pool(context.gpu) != nullptr) {
    cudaFreeAsync(data, context.stream);
  } else {
    cudaStreamSynchronize(context.stream);
    cudaFree(data);
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): CUDA has failed, or shut down.
}

void release_memory(const Context& context) {
  gpu::synchronize(context);
  const GpuScope scope(context);
  if (const cudaMemPool_t kept = pool(context.gpu))
    check_cuda(cudaMemPoolTrimTo(kept, 0), "releasing memory");
  release_pinned_memory();
}

void synchronize(const Context& context) {
  const GpuScope scope(context);
  check_cuda(cudaStreamSynchronize(context.stream), "waiting for the device");
}

}  // namespace gpu
}  // namespace camelot::detail
