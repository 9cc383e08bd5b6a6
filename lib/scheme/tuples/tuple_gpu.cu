// The tuple scheme on the GPU. A factor's entries at eight points are themselves an int8 product:
// the coefficients' bytes times the cells' bits. A warp does that for a *run* of 64 cells of one
// row, and skips runs that are empty.
#include <algorithm>

#include "core/profile.hpp"
#include "core/totals.cuh"
#include "matrix/bit_matrix.cuh"
#include "matrix/tensor/mma.cuh"
#include "scheme/evaluation/gpu_evaluator.cuh"
#include "scheme/tuples/tuples.hpp"

namespace camelot::detail {
namespace {

using enum TupleMatrices::Role;

constexpr unsigned kRunCells = 64;
constexpr unsigned kRunPoints = 8;
constexpr unsigned kCellWarps = 4;

// Bit I t + J of a cell is its bit (I, J).
__host__ __device__ unsigned cell_words(unsigned levels) { return ceil_div(1U << 2 * levels, 32); }

std::size_t run_count(const CellShape& shape) {
  return shape.rows * ceil_div(shape.cols, kRunCells);
}

// Runs are numbered down bands of 8 rows, which lie side by side in the planes. The last band is
// padded.
struct CellRun {
  static constexpr unsigned kBand = 8;
  __device__ CellRun(std::size_t number, std::size_t cols) {
    const unsigned across = ceil_div(cols, kRunCells);
    const unsigned piece = number / kBand;
    row = piece / across * kBand + number % kBand;
    col = piece % across * kRunCells;
  }
  unsigned row;
  unsigned col;
};

struct CellView {
  // By run and word. A lane's B fragments for the eight tensor-core tiles of a run are adjacent:
  // cell 16q + 2j + e is at 16q + 8e + j, so each lane ends with one strip.
  const std::uint32_t* words;
  const std::uint8_t* used;  // By run.
  std::size_t runs;
  std::size_t cols;
  unsigned cell_words;
};

void gather_cells(BitRows bits, CellShape shape, std::size_t runs, std::uint32_t* words,
                  std::uint8_t* used, ByteShape product, std::uint8_t* wanted, Stream stream) {
  const auto body = [=] __device__(std::size_t index) {
    const unsigned t = shape.t();
    const unsigned width = min(t, 32U);
    const unsigned per_cell = cell_words(shape.levels);
    const std::size_t number = index / kRunCells / per_cell;
    const CellRun run(number, shape.cols);
    const unsigned at = index % kRunCells;
    const std::size_t cell = run.col + (at & 48) + at % 8 * 2 + at / 8 % 2;
    const unsigned first = index / kRunCells % per_cell * 32;
    std::uint32_t word = 0;
    for (unsigned bit = 0; bit < min(t * t, 32U); bit += width) {
      const std::uint64_t piece = bits.bits(
          std::size_t{run.row} * t + ((first + bit) >> shape.levels), cell * t + (first & (t - 1)));
      word |= static_cast<std::uint32_t>(piece & ((1ULL << width) - 1)) << bit;
    }
    words[index] = word;
    if (word == 0) return;
    used[number] = 1;
    if (wanted != nullptr) wanted[product.tile_of(run.row, run.col)] = 1;
  };
  launch_for_each("gathering cells", runs * cell_words(shape.levels) * kRunCells, stream, body);
}

// The A fragments, by group of eight points, word and lane. Lane 4g + q holds point g, with the
// bytes of bits q + 8i in the first vector and those of bits q + 4 + 8i in the second.
void make_fragments(Modulus field, CellShape shape, CoefficientTables coefficients,
                    std::size_t points, uint4* fragments, Stream stream) {
  const auto body = [=] __device__(std::size_t index) {
    const unsigned per_cell = cell_words(shape.levels);
    const std::size_t point = index / 64 / per_cell * kRunPoints + index % 32 / 4;
    const auto coefficient = [&](unsigned i) {
      const unsigned bit = index / 64 % per_cell * 32 + index / 32 % 2 * 4 + index % 4 + 8 * i;
      if (point >= points || bit >> 2 * shape.levels != 0) return 0U;
      const auto place = shape.coefficient(bit >> shape.levels, bit & (shape.t() - 1));
      // The sum is divided by 2^32 as it is reduced.
      return field.to_form(coefficients.at(shape.table, point, place));
    };
    fragments[index] =
        transpose_bytes({coefficient(0), coefficient(1), coefficient(2), coefficient(3)});
  };
  launch_for_each("splitting coefficients",
                  ceil_div(points, kRunPoints) * cell_words(shape.levels) * 64, stream, body);
}

// A Sink has take(point, row, col, strip), and finish(point), which a point's four lanes call.
template <class Sink>
__global__ void __launch_bounds__(32 * kCellWarps, 4)
    cell_kernel(Modulus field, CellView cells, const uint4* fragments, unsigned points, Sink sink) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned point = blockIdx.y * kRunPoints + lane / 4;
  fragments += blockIdx.y * cells.cell_words * 64 + lane;
  for (std::size_t number = blockIdx.x * kCellWarps + threadIdx.x / 32; number < cells.runs;
       number += gridDim.x * kCellWarps) {
    if (cells.used[number] == 0) continue;
    const auto* words = cells.words + number * cells.cell_words * kRunCells + lane / 4 * 8;
    std::uint32_t sums[8][8] = {};
    for (unsigned word = 0; word < cells.cell_words; ++word, words += kRunCells) {
      std::uint32_t bits[8];
      load_four(bits, words);
      load_four(bits + 4, words + 4);
      const uint4 first = __ldg(fragments + word * 64);
      const uint4 second = __ldg(fragments + word * 64 + 32);
      const std::uint32_t low[4] = {first.x, first.y, second.x, second.y};
      const std::uint32_t high[4] = {first.z, first.w, second.z, second.w};
#pragma unroll
      for (int j = 0; j < 8; ++j) {
        const std::uint32_t b0 = bits[j] >> lane % 4 & 0x01010101;
        const std::uint32_t b1 = bits[j] >> (lane % 4 + 4) & 0x01010101;
        mma(sums[j], low, b0, b1);
        mma(sums[j] + 4, high, b0, b1);
      }
    }
    Strip strip;
#pragma unroll
    for (int i = 0; i < kStrip; ++i) {
      const auto* digits = sums[i / 2] + i % 2;
      strip[i] = field.reduce(join_digits(digits[0], digits[2], digits[4], digits[6]));
    }
    const CellRun run(number, cells.cols);
    if (point < points) sink.take(point, run.row, run.col + lane % 4 * kStrip, strip);
    __syncwarp();
  }
  sink.finish(point);
}

struct StoreFactor {
  __device__ void take(unsigned point, unsigned row, unsigned col, const Strip& words) const {
    store_residues(planes, basis, point, row, col, words);
  }
  __device__ void finish(unsigned) const {}

  ByteBasis basis;
  FactorPlanes planes;
};

struct MeetProduct {
  __device__ void take(unsigned point, unsigned row, unsigned col, const Strip& words) {
    sum += ResidueStrip(planes, basis, point, row, col).dot(basis, words);
  }
  // Reduced first, because a point can have over 2^33 cells.
  __device__ void finish(unsigned point) const {
    add_warp_total<4>(totals.slot(point), sum % basis.field.prime());
  }

  ByteBasis basis;
  ResultPlanes planes;
  PointTotals totals;
  std::uint64_t sum = 0;
};

ByteShape product_shape(const CellShapes& shapes) {
  return {shapes[kOuter].rows, shapes[kLeft].cols, shapes[kOuter].cols};
}

GpuPointCost point_cost(const CellShapes& shapes) {
  const ByteShape product = product_shape(shapes);
  const double words = cell_words(shapes[0].levels);
  return {product, kProfile.tuples.gpu_word * words * product.entries(), 128 * words, kRunPoints};
}

double fixed_bytes(const TupleMatrices& input, const CellShapes& shapes) {
  double bytes = input.matrix_bytes();
  for (const auto& shape : shapes) {
    bytes += 1.0 * sizeof(std::uint32_t) * cell_words(shape.levels) * kRunCells * run_count(shape);
  }
  return bytes;
}

class TupleGpuEvaluator final : public GpuEvaluator {
 public:
  TupleGpuEvaluator(const TupleMatrices& input, const CellShapes& shapes, const Context& context)
      : GpuEvaluator(shapes[0].levels, point_cost(shapes), shapes[kLeft].cols,
                     fixed_bytes(input, shapes), context),
        shapes_(shapes),
        wanted_(product_shape(shapes).tiles(), home()) {
    const GpuScope scope(home());
    gpu::zero(wanted_.data(), wanted_.size(), home());
    for (const auto role : TupleMatrices::kRoles) {
      CellShape padded = shapes[role];
      padded.rows = round_up(padded.rows, CellRun::kBand);
      const std::size_t runs = run_count(padded);
      const DeviceBitMatrix bits(input.matrix(role, context), home());
      words_[role] =
          DeviceVector<std::uint32_t>(runs * cell_words(padded.levels) * kRunCells, home());
      used_[role] = device_zeros<std::uint8_t>(runs, home());
      gather_cells(bits.view(), padded, runs, words_[role].data(), used_[role].data(),
                   product_shape(shapes), role == kOuter ? wanted_.data() : nullptr, home().stream);
    }
  }

 private:
  void load(Modulus, std::size_t batch) override {
    fragments_ = DeviceVector<uint4>(
        ceil_div(batch, kRunPoints) * cell_words(shapes_[0].levels) * 64, home());
  }

  void add_values(const ByteBasis& basis, ResidueProducts& products, CoefficientTables coefficients,
                  std::size_t count, PointTotals totals) override {
    build(basis.field, kLeft, coefficients, count, StoreFactor{basis, products.left()});
    build(basis.field, kRight, coefficients, count, StoreFactor{basis, products.right()});
    products.multiply(count, home(), wanted_.data());
    build(basis.field, kOuter, coefficients, count, MeetProduct{basis, products.result(), totals});
  }

  template <class Sink>
  void build(Modulus field, TupleMatrices::Role role, CoefficientTables coefficients,
             std::size_t count, const Sink& sink) {
    constexpr std::size_t kMostBlocks = 8191;  // Each ends in atomic additions.
    const CellShape& shape = shapes_[role];
    make_fragments(field, shape, coefficients, count, fragments_.data(), home().stream);
    const CellView cells{words_[role].data(), used_[role].data(), used_[role].size(), shape.cols,
                         cell_words(shape.levels)};
    const dim3 grid(std::min(ceil_div(cells.runs, kCellWarps), kMostBlocks),
                    ceil_div(count, kRunPoints));
    cell_kernel<<<grid, 32 * kCellWarps, 0, home().stream>>>(field, cells, fragments_.data(), count,
                                                             sink);
    check_launch("building a factor");
  }

  CellShapes shapes_;
  std::array<DeviceVector<std::uint32_t>, 3> words_;
  std::array<DeviceVector<std::uint8_t>, 3> used_;
  DeviceVector<std::uint8_t> wanted_;  // The tiles of the product that meet a used run.
  DeviceVector<uint4> fragments_;
};

}  // namespace

Cost tuple_gpu_cost(const TupleMatrices& input, const CellShapes& shapes, double points) {
  return GpuEvaluator::cost(shapes[0].levels, point_cost(shapes), fixed_bytes(input, shapes),
                            points);
}

std::unique_ptr<Evaluator> tuple_gpu_evaluator(const TupleMatrices& input, const CellShapes& shapes,
                                               const Context& context) {
  return std::make_unique<TupleGpuEvaluator>(input, shapes, context);
}

}  // namespace camelot::detail
