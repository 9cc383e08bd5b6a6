// A transform is up to two passes over strided columns, of up to eight levels each, and a pass over
// tiles for the last twelve. A convolution joins the forward tile passes, the pointwise products
// and the inverse tile pass in one kernel. A long transform by itself takes gpu_long_ntt.cuh.
#include "poly/gpu/gpu_ntt.hpp"

#include <bit>

#include "core/cuda.cuh"
#include "core/integer.hpp"
#include "poly/gpu/gpu_long_ntt.cuh"

namespace camelot::detail::poly_gpu {
namespace {

constexpr int kColumnLevels = 2 * kRoundLevels;
constexpr int kWarpBits = 5;
constexpr unsigned kWarp = 1U << kWarpBits;
constexpr unsigned kColumnThreads = kWarp * kHeld;
constexpr unsigned kColumnBlockLength = kColumnThreads * kHeld;

// Arrays of consecutive transforms: for each prime (blockIdx.z), `slots` of them.
struct Spectra {
  std::uint32_t* data;
  std::size_t length;  // Of one array.
  unsigned slots;
  int levels;  // Of one transform.
  std::array<TransformPrime, kMaxCrtPrimes> primes;

  [[nodiscard]] __device__ std::uint32_t* slot(unsigned prime, unsigned index) const {
    return data + (prime * slots + index) * length;
  }
};

// The operands of a convolution, whose words are below `bound`.
struct Sources {
  Convolution job;
  std::uint32_t bound;

  // Reads elements index + k * step of the operand's items, each padded to 2^levels.
  __device__ __forceinline__ void gather(std::uint32_t (&x)[kHeld], unsigned operand, int levels,
                                         std::size_t index, unsigned step,
                                         const TransformPrime& q) const {
    const Rows rows = job.operand(operand);
    const auto length = static_cast<unsigned>(rows.length);
    const std::size_t first_item = index >> levels;
    const unsigned first = static_cast<unsigned>(index) % (1U << levels);
    if (step * kHeld <= 1U << levels) {
      const std::uint32_t* from = rows.at(first_item, 0) + first;
#pragma unroll
      for (int k = 0; k < kHeld; ++k) x[k] = first + k * step < length ? __ldg(from + k * step) : 0;
    } else {
#pragma unroll
      for (int k = 0; k < kHeld; ++k) {
        const std::size_t item = first_item + ((first + k * step) >> levels);
        const unsigned i = (first + k * step) % (1U << levels);
        x[k] = i < length && item < job.batch ? __ldg(rows.at(item, 0) + i) : 0;
      }
    }
    if (bound <= 2 * q.value) return;
    const std::uint32_t one = __ldg(q.table);
#pragma unroll
    for (std::uint32_t& word : x) word = mul(word, one, q);
  }
};

// The levels for index bits top - 1 down to top - levels.
struct ColumnPass {
  int top;
  int levels;
  unsigned first_slot;
  bool from_sources;
};

// A block takes 32 adjacent columns of 256 rows, and a warp 16 of those rows in each round.
template <bool kInverse>
__global__ void __launch_bounds__(kColumnThreads, 2)
    column_kernel(const __grid_constant__ Spectra spectra, const __grid_constant__ Sources sources,
                  ColumnPass pass) {
  __shared__ std::uint32_t shared[kColumnBlockLength];
  const TransformPrime q = spectra.primes[blockIdx.z];
  const unsigned warp = threadIdx.x / kWarp;
  const unsigned lane = threadIdx.x % kWarp;
  const int row_bits = pass.top - kColumnLevels;
  const unsigned row = 1U << row_bits;
  const unsigned outer = blockIdx.x >> (row_bits - kWarpBits);
  const std::size_t corner = (std::size_t{outer} << pass.top) + blockIdx.x * kWarp % row + lane;
  const unsigned block = outer % (1U << (spectra.levels - pass.top));

  std::uint32_t* data = spectra.slot(blockIdx.z, pass.first_slot + blockIdx.y) + corner;
  std::uint32_t* upper = data + warp * row;
  std::uint32_t* lower = data + warp * kHeld * row;
  std::uint32_t* shared_upper = shared + threadIdx.x;
  std::uint32_t* shared_lower = shared + warp * kColumnThreads + lane;
  const int lower_levels = pass.levels - kRoundLevels;
  std::uint32_t x[kHeld];
  if constexpr (kInverse) {
    if (lower_levels > 0) {
      load(x, lower, row);
      butterflies<true>(x, round_twiddles<true>(block * kHeld + warp, q), 0, lower_levels, q);
      store(x, shared_lower, kWarp);
      __syncthreads();
      load(x, shared_upper, kColumnThreads);
    } else {
      load(x, upper, kHeld * row);
    }
    butterflies<true>(x, round_twiddles<true>(block, q), 0, pass.levels, q);
    store(x, upper, kHeld * row);
  } else {
    if (pass.from_sources) {
      sources.gather(x, blockIdx.y, spectra.levels, corner + warp * row, kHeld * row, q);
    } else {
      load(x, upper, kHeld * row);
    }
    butterflies<false>(x, round_twiddles<false>(block, q), 0, pass.levels, q);
    if (lower_levels <= 0) return store(x, upper, kHeld * row);
    store(x, shared_upper, kColumnThreads);
    __syncthreads();
    load(x, shared_lower, kWarp);
    butterflies<false>(x, round_twiddles<false>(block * kHeld + warp, q), 0, lower_levels, q);
    store(x, lower, row);
  }
}

// The tile pass of consecutive transforms, of `count` elements in all.
template <bool kInverse>
__global__ void __launch_bounds__(kTileThreads, 4)
    tile_kernel(std::uint32_t* data, std::size_t count, int levels, TransformPrime q) {
  __shared__ alignas(sizeof(uint4)) std::uint32_t shared[kTileSharedWords];
  constexpr int kIn = kInverse ? Tile::kWarpLayout : Tile::kGlobalLayout;
  constexpr int kOut = kInverse ? Tile::kGlobalLayout : Tile::kWarpLayout;
  const Tile tile(shared, levels, q);
  const std::size_t length = count - std::size_t{blockIdx.x} * kTileLength;
  data += std::size_t{blockIdx.x} * kTileLength;
  std::uint32_t x[kHeld];
#pragma unroll
  for (int k = 0; k < kHeld; ++k) {
    const unsigned i = Tile::place<kIn>() + (k << kIn);
    x[k] = i < length ? data[i] : 0;
  }
  if constexpr (kInverse) {
    tile.change_layout<kIn, 0>(x);
    tile.inverse(x);
  } else {
    tile.forward(x);
    tile.change_layout<0, kOut>(x);
  }
#pragma unroll
  for (int k = 0; k < kHeld; ++k) {
    const unsigned i = Tile::place<kOut>() + (k << kOut);
    if (i < length) data[i] = kInverse ? x[k] : reduce(x[k], q);
  }
}

// One tile of output blockIdx.y, from the same tile of its operands.
__global__ void __launch_bounds__(kTileThreads, 3)
    product_kernel(const __grid_constant__ Spectra spectra, const __grid_constant__ Sources sources,
                   unsigned first_output) {
  __shared__ alignas(sizeof(uint4)) std::uint32_t shared[kTileSharedWords];
  const TransformPrime q = spectra.primes[blockIdx.z];
  const Convolution& job = sources.job;
  const Tile tile(shared, spectra.levels, q);
  const std::size_t index = std::size_t{blockIdx.x} * kTileLength + threadIdx.x;
  std::uint32_t left[kHeld] = {};
  std::uint32_t sum[kHeld] = {};
#pragma unroll 1
  for (unsigned factor = 0; factor < 2 * job.inner; ++factor) {
    const bool is_left = factor % 2 == 0;
    const unsigned operand = is_left ? job.left_operand(blockIdx.y, factor / 2)
                                     : job.right_operand(blockIdx.y, factor / 2);
    std::uint32_t x[kHeld];
    if (spectra.levels <= kTileLevels) {
      sources.gather(x, operand, spectra.levels, index, kTileThreads, q);
    } else {
      load(x, spectra.slot(blockIdx.z, operand) + index, kTileThreads);
    }
    __syncthreads();  // Other warps may still be reading the previous factor.
    tile.forward(x);
    if (is_left) {
#pragma unroll
      for (int k = 0; k < kHeld; ++k) left[k] = reduce(x[k], q);
    } else {
#pragma unroll
      for (int k = 0; k < kHeld; ++k) sum[k] = reduce(sum[k] + mul(x[k], left[k], q), q);
    }
  }
  tile.inverse(sum);
  store(sum, spectra.slot(blockIdx.z, first_output + blockIdx.y) + index, kTileThreads);
}

constexpr unsigned kRecombinedByThread = 4;  // Enough loads in flight to fill the memory bus.

__global__ void __launch_bounds__(kBlockThreads)
    recombine_kernel(const __grid_constant__ Spectra spectra,
                     const __grid_constant__ Convolution job,
                     const __grid_constant__ Recombination crt, unsigned first_output) {
  const Rows out = job.out[blockIdx.y];
  const std::size_t first = std::size_t{blockIdx.x} * kBlockThreads * kRecombinedByThread;
  std::uint32_t digits[kRecombinedByThread][kMaxCrtPrimes] = {};
  std::uint32_t* targets[kRecombinedByThread] = {};
#pragma unroll
  for (unsigned k = 0; k < kRecombinedByThread; ++k) {
    const std::size_t index = first + k * kBlockThreads + threadIdx.x;
    const std::size_t item = index >> spectra.levels;
    const std::size_t i = (index & (job.size - 1)) - job.first;  // Huge before the window.
    if (item >= job.batch || i >= out.length) continue;
    targets[k] = out.at(item, 0) + i;
#pragma unroll
    for (unsigned p = 0; p < kMaxCrtPrimes; ++p) {
      if (p < crt.count) digits[k][p] = spectra.slot(p, first_output + blockIdx.y)[index];
    }
  }
#pragma unroll
  for (unsigned k = 0; k < kRecombinedByThread; ++k) {
    if (targets[k] == nullptr) continue;
    std::uint32_t sum = 0;
#pragma unroll
    for (unsigned p = 0; p < kMaxCrtPrimes; ++p) {
      if (p >= crt.count) break;
      const TransformPrime& q = spectra.primes[p];
      std::uint32_t& digit = digits[k][p];
      digit = mul(digit, crt.own[p], q);
#pragma unroll
      for (unsigned j = 0; j < p; ++j) {
        digit = reduce(digit + q.value - mul(digits[k][j], crt.earlier[p][j], q), q);
      }
      sum = crt.field.add(sum, crt.field.mul(digit, crt.weight[p]));
    }
    *targets[k] = sum;
  }
}

__global__ void table_kernel(std::uint32_t* table, const __grid_constant__ NttPrime prime) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned part = i / kTableLength;
  const unsigned index = i % kTableLength;
  // As NttPrime::twiddle(), but with no branch: each call of ntt() waits for this kernel.
  constexpr unsigned kBits = std::countr_zero(kTableLength);
  const Modulus& field = prime.modulus();
  std::uint32_t form = field.one();
#pragma unroll
  for (unsigned bit = 0; bit < kBits; ++bit) {
    const std::uint32_t root = prime.root(2 + part % 2 * kBits + bit, part >= 2);
    form = field.mul(form, (index >> bit & 1) != 0 ? root : field.one());
  }
  table[i] = form;
  if (part % 2 == 1) return;
  const TransformPrime q{field.prime(), 0 - field.prime_inverse()};
  reinterpret_cast<ShoupTwiddle*>(table + (4 + part) * kTableLength)[index] = shoup(form, q);
}

// All levels above the tiles, for `slots` arrays from `first_slot`.
template <bool kInverse>
void column_passes(const Spectra& spectra, const Sources& sources, unsigned first_slot,
                   unsigned slots, unsigned primes, Stream stream) {
  constexpr int kLowerTop = kTileLevels + kColumnLevels;
  const int middle = std::min(spectra.levels, kLowerTop);
  std::array<ColumnPass, 2> passes{{{spectra.levels, spectra.levels - middle, first_slot, false},
                                    {middle, middle - kTileLevels, first_slot, false}}};
  if (kInverse) std::swap(passes[0], passes[1]);
  bool from_sources = sources.job.size != 0;
  const dim3 grid(static_cast<unsigned>(spectra.length / kColumnBlockLength), slots, primes);
  for (ColumnPass pass : passes) {
    if (pass.levels <= 0) continue;
    pass.from_sources = std::exchange(from_sources, false);
    column_kernel<kInverse><<<grid, kColumnThreads, 0, stream>>>(spectra, sources, pass);
  }
}

// For transforms that would take two column passes.
template <bool kInverse>
void long_transform(const Spectra& spectra, Stream stream) {
  using namespace long_ntt;
  constexpr int kMost = kRowBits + kBlockBits;
  const int levels = spectra.levels;
  const auto blocks = static_cast<unsigned>(spectra.length / kLength);
  const auto launch = [&](auto kernel, unsigned bytes) {
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
               "ntt");
    kernel<<<blocks, kThreads, bytes, stream>>>(spectra.data, levels, spectra.primes[0]);
  };
  const auto top_levels = [&] {
    if (levels <= kMost) return;
    column_kernel<kInverse><<<spectra.length / kColumnBlockLength, kColumnThreads, 0, stream>>>(
        spectra, {}, {levels, levels - kMost, 0, false});
  };
  const std::array columns{
      long_column_kernel<kInverse, kMost>, long_column_kernel<kInverse, kMost - 1>,
      long_column_kernel<kInverse, kMost - 2>, long_column_kernel<kInverse, kMost - 3>};
  kInverse ? launch(long_tile_kernel<true>, kTileSharedBytes) : top_levels();
  launch(columns[std::max(kMost - levels, 0)], kColumnSharedBytes);
  kInverse ? top_levels() : launch(long_tile_kernel<false>, kTileSharedBytes);
}

}  // namespace

// The largest index, kTableLength^2 - 1, needs the root of this level.
static_assert(2 * std::countr_zero(kTableLength) + 1 == NttPrime::kMaxLevels);

DeviceTwiddles::DeviceTwiddles(const NttPrime& prime, const Context& context)
    : table_(kTableWords, context),
      prime_{prime.modulus().prime(), 0 - prime.modulus().prime_inverse(), table_.data()} {
  table_kernel<<<4 * kTableLength / kBlockThreads, kBlockThreads, 0, context.stream>>>(
      table_.data(), prime);
  check_launch("twiddles");
}

void transform(TransformPrime prime, Rows data, std::size_t batch, bool inverse, Stream stream) {
  const Spectra spectra{data.data, batch * data.length, 1, std::countr_zero(data.length), {prime}};
  const auto tiles = static_cast<unsigned>(ceil_div(spectra.length, kTileLength));
  const bool aligned = reinterpret_cast<std::uintptr_t>(data.data) % sizeof(uint4) == 0;
  if (spectra.levels > kTileLevels + kColumnLevels && aligned) {
    inverse ? long_transform<true>(spectra, stream) : long_transform<false>(spectra, stream);
  } else if (inverse) {
    tile_kernel<true>
        <<<tiles, kTileThreads, 0, stream>>>(data.data, spectra.length, spectra.levels, prime);
    column_passes<true>(spectra, {}, 0, 1, 1, stream);
  } else {
    column_passes<false>(spectra, {}, 0, 1, 1, stream);
    tile_kernel<false>
        <<<tiles, kTileThreads, 0, stream>>>(data.data, spectra.length, spectra.levels, prime);
  }
  check_launch("ntt");
}

void convolve(const Convolution& job, const Recombination& crt,
              const std::array<TransformPrime, kMaxCrtPrimes>& primes, const Context& context) {
  // Operands need room only for their column passes. A lone output can overwrite the first.
  const unsigned stored = job.size > kTileLength ? job.operands() : 0;
  const unsigned first_output = job.outputs() == 1 ? 0 : stored;
  const unsigned slots = std::max(stored, first_output + job.outputs());
  const std::size_t length = round_up(job.batch * job.size, kTileLength);
  DeviceVector<std::uint32_t> space(crt.count * slots * length, context);
  const Spectra spectra{space.data(), length, slots, std::countr_zero(job.size), primes};
  const Sources sources{job, crt.field.prime()};
  Stream stream = context.stream;

  column_passes<false>(spectra, sources, 0, stored, crt.count, stream);
  const dim3 tiles(static_cast<unsigned>(length / kTileLength), job.outputs(), crt.count);
  product_kernel<<<tiles, kTileThreads, 0, stream>>>(spectra, sources, first_output);
  column_passes<true>(spectra, {}, first_output, job.outputs(), crt.count, stream);
  const dim3 parts(static_cast<unsigned>(length / (kBlockThreads * kRecombinedByThread)),
                   job.outputs());
  recombine_kernel<<<parts, kBlockThreads, 0, stream>>>(spectra, job, crt, first_output);
  check_launch("convolution");
}

}  // namespace camelot::detail::poly_gpu
