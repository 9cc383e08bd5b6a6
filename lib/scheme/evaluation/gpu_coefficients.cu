// L_r(x) is its weight times the product of x - q over all other nodes. A thread takes the nodes
// that differ only in their top digits. It gets the product over all other threads' nodes from two
// scans, and does the first levels of the transform in registers, so the basis is never stored.
#include "scheme/evaluation/gpu_coefficients.cuh"

#include <cub/block/block_scan.cuh>

#include "matrix/strassen_yates.hpp"

namespace camelot::detail {
namespace {

constexpr unsigned kScanThreads = 512;

unsigned pass_depth(unsigned levels_left) { return std::min(levels_left, 2U); }

template <class Body>
void with_depth(unsigned depth, const Body& body) {
  if (depth == 0) body(std::integral_constant<int, 0>());
  if (depth == 1) body(std::integral_constant<int, 1>());
  if (depth == 2) body(std::integral_constant<int, 2>());
}

// Words in one table of one point, after `done` of `levels` levels.
std::size_t table_words(unsigned levels, unsigned done) {
  return power(4, done) * node_count(levels - done);
}

template <int kTable>
__device__ __forceinline__ std::uint32_t combine(Modulus field, int quadrant,
                                                 const std::uint32_t* in, int stride) {
  std::uint32_t sum = 0;
  yates_step<kTable>(
      sum, quadrant, in, stride, [&](std::uint32_t& a, std::uint32_t b) { a = field.add(a, b); },
      [&](std::uint32_t& a, std::uint32_t b) { a = field.sub(a, b); });
  return sum;
}

// From 7^kDepth registers to 4^kDepth words, `stride` apart.
template <int kTable, int kDepth>
__device__ __forceinline__ void transform(Modulus field, const std::uint32_t* in,
                                          std::uint32_t* out, std::size_t stride) {
  if constexpr (kDepth == 0) {
    *out = *in;
  } else {
    constexpr int kRest = power(7, kDepth - 1);
#pragma unroll
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      std::uint32_t part[kRest];
#pragma unroll
      for (int i = 0; i < kRest; ++i) part[i] = combine<kTable>(field, quadrant, in + i, kRest);
      transform<kTable, kDepth - 1>(field, part, out + quadrant * power(4, kDepth - 1) * stride,
                                    stride);
    }
  }
}

// The nodes of thread `lane` are lane + i * lanes.
struct Nodes {
  Modulus field;
  const std::uint32_t* points;
  unsigned each;
  unsigned lanes;

  [[nodiscard]] __device__ std::uint32_t first_gap(std::size_t point, unsigned lane) const {
    return field.sub(field.to_form(points[point]), field.to_form(lane));
  }
  [[nodiscard]] __device__ std::uint32_t step() const { return field.to_form(lanes); }
};

__global__ void lane_products_kernel(Nodes nodes, std::uint32_t* products) {
  const unsigned lane = blockIdx.x * blockDim.x + threadIdx.x;
  if (lane >= nodes.lanes) return;
  const Modulus field = nodes.field;
  const std::uint32_t step = nodes.step();
  std::uint32_t gap = nodes.first_gap(blockIdx.y, lane);
  std::uint32_t product = gap;
  for (unsigned i = 1; i < nodes.each; ++i) {
    gap = field.sub(gap, step);
    product = field.mul(product, gap);
  }
  products[std::size_t{blockIdx.y} * nodes.lanes + lane] = product;
}

// For each lane, the product over the lanes before it (blockIdx.y = 0) or after it (1).
__global__ void __launch_bounds__(kScanThreads)
    scan_kernel(Modulus field, unsigned lanes, const std::uint32_t* products,
                std::uint32_t* scans) {
  constexpr unsigned kItems = 8;
  using Scan = cub::BlockScan<std::uint32_t, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  products += std::size_t{blockIdx.x} * lanes;
  scans += (std::size_t{blockIdx.y} * gridDim.x + blockIdx.x) * lanes;
  const auto place = [&](unsigned i) { return blockIdx.y == 0 ? i : lanes - 1 - i; };
  const auto times = [field](std::uint32_t a, std::uint32_t b) { return field.mul(a, b); };
  std::uint32_t carried = field.one();
  for (unsigned start = 0; start < lanes; start += kScanThreads * kItems) {
    const unsigned first = start + threadIdx.x * kItems;
    std::uint32_t items[kItems];
    for (unsigned i = 0; i < kItems; ++i) {
      items[i] = first + i < lanes ? products[place(first + i)] : field.one();
    }
    std::uint32_t total = 0;
    Scan(storage).ExclusiveScan(items, items, carried, times, total);
    carried = field.mul(carried, total);
    for (unsigned i = 0; i < kItems; ++i) {
      if (first + i < lanes) scans[place(first + i)] = items[i];
    }
    __syncthreads();
  }
}

template <int kDepth>
__global__ void first_pass_kernel(Nodes nodes, const std::uint32_t* weights,
                                  const std::uint32_t* scans, std::uint32_t* out) {
  constexpr int kEach = power(7, kDepth);
  const unsigned lane = blockIdx.x * blockDim.x + threadIdx.x;
  if (lane >= nodes.lanes) return;
  const Modulus field = nodes.field;
  const std::size_t all_lanes = std::size_t{gridDim.y} * nodes.lanes;
  const std::size_t first_lane = std::size_t{blockIdx.y} * nodes.lanes;
  const std::uint32_t step = nodes.step();
  std::uint32_t gap = nodes.first_gap(blockIdx.y, lane);
  std::uint32_t product = scans[first_lane + lane];
  std::uint32_t basis[kEach];
#pragma unroll
  for (int i = 0; i < kEach; ++i, gap = field.sub(gap, step)) {
    basis[i] = field.mul(product, weights[i * nodes.lanes + lane]);
    product = field.mul(product, gap);
  }
  product = scans[all_lanes + first_lane + lane];
#pragma unroll
  for (int i = kEach - 1; i >= 0; --i) {
    basis[i] = field.mul(basis[i], product);
    gap = field.add(gap, step);
    product = field.mul(product, gap);
  }
  out += (first_lane << 2 * kDepth) + lane;
  transform<0, kDepth>(field, basis, out, nodes.lanes);
  transform<1, kDepth>(field, basis, out + (all_lanes << 2 * kDepth), nodes.lanes);
  transform<2, kDepth>(field, basis, out + (2 * all_lanes << 2 * kDepth), nodes.lanes);
}

// [outer][7^kDepth][inner] to [outer][4^kDepth][inner], for table blockIdx.y.
template <int kDepth>
__global__ void pass_kernel(Modulus field, unsigned outer, unsigned inner, const std::uint32_t* in,
                            std::uint32_t* out) {
  constexpr int kEach = power(7, kDepth);
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= outer * inner) return;
  const std::size_t slab = (std::size_t{blockIdx.y} * outer + index / inner) * inner;
  std::uint32_t values[kEach];
#pragma unroll
  for (int i = 0; i < kEach; ++i) values[i] = in[slab * kEach + i * inner + index % inner];
  out += (slab << 2 * kDepth) + index % inner;
  if (blockIdx.y == 0) transform<0, kDepth>(field, values, out, inner);
  if (blockIdx.y == 1) transform<1, kDepth>(field, values, out, inner);
  if (blockIdx.y == 2) transform<2, kDepth>(field, values, out, inner);
}

}  // namespace

GpuCoefficients::GpuCoefficients(Modulus field, unsigned levels, std::size_t capacity,
                                 const Context& context)
    : field_(field),
      levels_(levels),
      weights_(lagrange_weights(field, levels), context),
      cofactors_(3 * capacity * node_count(levels - pass_depth(levels)), context),
      passes_{DeviceVector<std::uint32_t>(3 * capacity * table_words(levels, std::min(levels, 2U)),
                                          context),
              DeviceVector<std::uint32_t>(3 * capacity * table_words(levels, std::min(levels, 4U)),
                                          context)} {}

CoefficientTables GpuCoefficients::compute(const std::uint32_t* points, std::size_t count,
                                           Stream stream) {
  constexpr unsigned kThreads = 128;
  unsigned done = pass_depth(levels_);
  const Nodes nodes{field_, points, static_cast<unsigned>(node_count(done)),
                    static_cast<unsigned>(node_count(levels_ - done))};
  const dim3 grid(ceil_div(nodes.lanes, kThreads), count);
  auto* products = cofactors_.data();
  auto* scans = products + count * nodes.lanes;
  auto* from = passes_[0].data();
  auto* to = passes_[1].data();
  lane_products_kernel<<<grid, kThreads, 0, stream>>>(nodes, products);
  scan_kernel<<<dim3(count, 2), kScanThreads, 0, stream>>>(field_, nodes.lanes, products, scans);
  with_depth(done, [&](auto depth) {
    first_pass_kernel<depth()><<<grid, kThreads, 0, stream>>>(nodes, weights_.data(), scans, from);
  });
  for (; done < levels_; done += pass_depth(levels_ - done), std::swap(from, to)) {
    with_depth(pass_depth(levels_ - done), [&](auto depth) {
      const std::size_t outer = count << 2 * done;
      const std::size_t inner = node_count(levels_ - done - depth());
      pass_kernel<depth()><<<dim3(ceil_div(outer * inner, kThreads), 3), kThreads, 0, stream>>>(
          field_, outer, inner, from, to);
    });
  }
  check_launch("the coefficients");
  return {from, count, levels_};
}

}  // namespace camelot::detail
