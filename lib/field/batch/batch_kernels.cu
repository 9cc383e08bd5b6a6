// The batch operations' kernels.
#include "field/batch/batch_entries.hpp"

#include <algorithm>
#include <type_traits>

#include "core/cuda.cuh"
#include "field/device_arithmetic.cuh"

namespace camelot::detail {
namespace {

// An inverse costs about 60 products, so longer groups gain little. Short arrays take shorter
// groups, to keep this many threads at work.
constexpr std::size_t kLongestGroup = 128;
constexpr std::size_t kLeastGroups = 32768;
constexpr unsigned kInversionThreads = 128;

// Groups are interleaved, so that a warp reads consecutive entries.
template <class Arithmetic>
__global__ void __launch_bounds__(kInversionThreads)
    invert_kernel(Arithmetic field, Batch batch, std::uint32_t* prefixes, std::size_t groups) {
  // Where products are cheap, memory is the limit.
  constexpr int kRun = std::is_same_v<Arithmetic, WordArithmetic>        ? 4
                       : std::is_same_v<Arithmetic, Secp256k1Arithmetic> ? 2
                                                                         : 1;
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (first < groups) invert_group<kRun>(field, batch, prefixes, {first, groups, batch.count});
}

template <class Arithmetic>
void launch(const Arithmetic& field, std::size_t words, const Batch& batch,
            const Context& context) {
  if (batch.operation == BatchOperation::inv) {
    const bool in_place = batch.out == batch.a;
    DeviceVector<std::uint32_t> scratch(in_place ? batch.count * words : 0, context);
    const std::size_t groups = ceil_div(
        batch.count, std::clamp<std::size_t>(batch.count / kLeastGroups, 1, kLongestGroup));
    const auto blocks = static_cast<unsigned>(ceil_div(groups, kInversionThreads));
    invert_kernel<<<blocks, kInversionThreads, 0, context.stream>>>(
        field, batch, in_place ? scratch.data() : batch.out, groups);
    check_launch("batch inversion");
  } else if (batch.operation == BatchOperation::pow) {
    launch_for_each("batch power", batch.count, context.stream,
                    [=] __device__(std::size_t i) { raise_entry(field, batch, i); });
  } else {
    launch_for_each("batch arithmetic", batch.count, context.stream,
                    [=] __device__(std::size_t i) { combine_entry(field, batch, i); });
  }
}

}  // namespace

void launch_batch(FieldRef field, const Batch& batch, const Context& context) {
  if (batch.count == 0) return;
  const GpuScope scope(context);
  const auto run = [&](const auto& arithmetic) { launch(arithmetic, field.words, batch, context); };
  if (field.words == 1) {
    run(WordArithmetic(field));
  } else {
    with_device_arithmetic(field, run);
  }
}

}  // namespace camelot::detail
