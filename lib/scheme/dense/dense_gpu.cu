// The dense scheme on the GPU. X and Y go from the tensor cores that build them straight into
// residue planes. Z is never stored: it meets X * Y as that is put together from its residues.
#include <cmath>
#include <random>
#include <vector>

#include "core/profile.hpp"
#include "scheme/dense/dense_factors.hpp"
#include "scheme/dense/dense_thin.cuh"
#include "scheme/evaluation/gpu_evaluator.cuh"

namespace camelot::detail {
namespace {

using Words = std::vector<std::uint32_t>;
using DeviceWords = DeviceVector<std::uint32_t>;

// The sizes of DenseShape, padded for the kernels.
struct Layout {
  explicit Layout(const DenseShape& shape)
      : s(shape.s),
        t(round_up(shape.t, kStrip)),
        n(round_up(shape.n, kStrip)),
        n_lines(round_up(n, kThinCols)),
        g_lines(round_up(s * t, kThinCols)) {}

  [[nodiscard]] __host__ __device__ std::size_t chunks() const { return t / kStrip; }
  // Of one plain operand with a line for each u or v, and with a line for each (g', G).
  [[nodiscard]] __host__ __device__ std::size_t n_words() const { return t * n_lines; }
  [[nodiscard]] __host__ __device__ std::size_t g_words() const { return t * g_lines; }

  std::size_t s, t, n, n_lines, g_lines;
};

GpuPointCost point_cost(const DenseShape& shape) {
  const Layout at(shape);
  const std::size_t m = at.s * at.n;
  const double entries = 3.0 * at.s * at.n * at.s * (at.n_lines + at.t);
  const double words = 1.0 * at.s * (3.0 * at.g_words() + 1.0 * kDigits * at.s * at.n_words());
  return {ByteShape(m, m, m), kProfile.dense.gpu_thin_mac * entries * at.t,
          sizeof(std::uint32_t) * words, 1};
}

double table_bytes(const DenseShape& shape) {
  const Layout at(shape);
  const double side = 1.0 * std::max(at.g_lines, at.n_lines);
  return sizeof(std::uint32_t) *
         ((2 * kWeightMatrices + 12) * side * side + 1.0 * at.s * at.s * at.n_words());
}

// Multiplying column k of X by a random r[k], and row k of Y by 1 / r[k], keeps the product, and
// makes the centred terms of each sum independent. Over (p / 2)^2 a term is below 1, its variance
// at most 1/5, and its mean at most 2 (ln p + 1)^2 / sqrt(p), by Weil's bound on Kloosterman sums.
// So by Bernstein's inequality a sum passes this with a chance below 2^-186, whatever the weights.
std::size_t scaled_sum_bound(Modulus field, std::size_t terms) {
  constexpr double kExponent = 130;
  const double mean = 2 * std::pow(std::log(field.prime()) + 1, 2) / std::sqrt(field.prime());
  const double bound =
      mean * terms + std::sqrt(2 * kExponent * terms / 5) + 2 * kExponent * (1 + mean) / 3;
  return std::min<std::size_t>(std::ceil(bound), terms);
}

// r[(e', b)], at e' * n_lines + b.
Words random_scales(const Layout& at, Modulus field) {
  std::random_device entropy;
  std::uniform_int_distribution<std::uint32_t> nonzero(1, field.prime() - 1);
  Words scales(at.s * at.n_lines);
  for (std::uint32_t& scale : scales) scale = nonzero(entropy);
  return scales;
}

// The inner product's columns are the (g', G) in an order that gives each lane four words of four
// chunks in place of one whole chunk, so that a warp's stores are contiguous.
__host__ __device__ unsigned inner_column(unsigned col) {
  return (col & ~60U) | (col & 12) << 2 | (col & 48) >> 2;
}

// The inner sums, stored for each (point, h', g') as an operand of the outer ones.
struct StoreInner {
  __device__ void take(const ThinPlace& place, const Strip& words) const {
    const std::size_t first_chunk = (place.point * at.s + place.h) * at.s * at.chunks();
#pragma unroll
    for (int i = 0; i < kStrip; i += 4) {
      const unsigned col = inner_column(place.col + i);
      if (col >= at.s * at.t) return;
      const std::size_t plane = (first_chunk + col / kStrip) * (expand ? kDigits : 1);
      auto* four = out + (plane * at.n_lines + place.row) * kStrip + col % kStrip;
      expand ? store_expanded(field, four, at.n_lines, words + i) : store_four(four, words + i);
    }
  }
  __device__ void finish(unsigned) const {}

  Modulus field;
  Layout at;
  std::uint32_t* out;
  bool expand;
};

// Blocks (g', h') of X, or (h', g') of the transpose of Y.
struct StoreBlocks {
  __device__ void take(const ThinPlace& place, const Strip& words) const {
    store_residues(planes, basis, place.point,
                   (planes.is_right ? place.h : place.g) * n + place.row,
                   (planes.is_right ? place.g : place.h) * n + place.col, words);
  }
  __device__ void finish(unsigned) const {}

  ByteBasis basis;
  FactorPlanes planes;
  unsigned n;
};

// Blocks (h', g') of Z.
struct MeetBlocks {
  __device__ void take(const ThinPlace& place, const Strip& words) {
    sum +=
        ResidueStrip(planes, basis, place.point, place.h * n + place.row, place.g * n + place.col)
            .dot(basis, words);
  }
  __device__ void finish(unsigned point) const { add_warp_total(totals.slot(point), sum); }

  ByteBasis basis;
  ResultPlanes planes;
  unsigned n;
  PointTotals totals;
  std::uint64_t sum = 0;
};

DeviceWords expanded(Modulus field, const DeviceWords& plain, unsigned lines, const Context& home) {
  DeviceWords result(kDigits * plain.size(), home);
  const auto body = [=, in = plain.data(), out = result.data()] __device__(std::size_t index) {
    const std::size_t chunk_words = std::size_t{lines} * kStrip;
    const std::size_t at = 4 * index;
    store_expanded(field, out + at / chunk_words * kDigits * chunk_words + at % chunk_words, lines,
                   in + at);
  };
  launch_for_each("expanding weights", plain.size() / 4, home.stream, body);
  return result;
}

// A copy of the operands for each h', with the line of each v times r[(h', v)].
DeviceWords scaled_copies(const Layout& at, Modulus field, const DeviceWords& plain,
                          const Words& scales, const Context& home) {
  const DeviceWords factors(scales, home);
  DeviceWords result(at.s * plain.size(), home);
  const auto body = [=, in = plain.data(), size = plain.size(), r = factors.data(),
                     out = result.data()] __device__(std::size_t i) {
    out[i] = field.mul(in[i % size], r[i / size * at.n_lines + i / kStrip % at.n_lines]);
  };
  launch_for_each("scaling weights", result.size(), home.stream, body);
  return result;
}

// One factor's weights, as its products read them. The outer product of X has a row for each u. Y
// and Z are built transposed, with a row for each v. `scales` are random_scales(), or none.
struct GpuFactorTables {
  GpuFactorTables(const Layout& at, const DenseWeights& weight, unsigned factor, Modulus field,
                  const Words& scales, const Context& home) {
    const Letters letter = kFactorLetters[factor];
    const auto same = [](std::size_t i) { return i; };
    const auto spread = [&](std::size_t i) {
      return weight.index(inner_column(i) / at.t, inner_column(i) % at.t);
    };
    // For each offset, an operand whose lines are letter x and whose inner index is y's block.
    const auto operands = [&](char x, std::size_t lines, const auto& x_index, char y) {
      Words words(at.s * at.t * lines);
      for (std::size_t line = 0; line < lines; ++line) {
        const std::size_t i = x_index(line);
        for (std::size_t offset = 0; offset < at.s; ++offset) {
          for (std::size_t block = 0; block < at.t; ++block) {
            words[((offset * at.chunks() + block / kStrip) * lines + line) * kStrip +
                  block % kStrip] = weight(x, i, y, weight.index(offset, block));
          }
        }
      }
      return DeviceWords(words, home);
    };
    const auto weights = [&](char x, char y, std::size_t lines, const auto& y_index) {
      Words words(at.n * lines);
      for (std::size_t col = 0; col < lines; ++col) {
        const std::size_t j = y_index(col);
        for (std::size_t row = 0; row < at.n; ++row) {
          words[thin_weight_index(row, col, lines)] = weight(x, row, y, j);
        }
      }
      return words;
    };
    gh = operands(letter.g, at.g_lines, spread, letter.h);
    uh = expanded(field, operands(letter.u, at.n_lines, same, letter.h), at.n_lines, home);
    Words of_ug = weights(letter.u, letter.g, at.g_lines, spread);
    for (std::size_t k = 0; factor == 1 && k < scales.size(); ++k) {
      const std::size_t u = k % at.n_lines;
      const std::uint32_t inverse = field.inv(scales[k]);
      for (std::size_t big_g = 0; u < at.n && big_g < at.t; ++big_g) {
        const unsigned col = inner_column(k / at.n_lines * at.t + big_g);
        std::uint32_t& word = of_ug[thin_weight_index(u, col, at.g_lines)];
        word = field.mul(word, inverse);
      }
    }
    ug = DeviceWords(of_ug, home);
    vg = operands(letter.v, at.n_lines, same, letter.g);
    if (factor != 0) vg = expanded(field, vg, at.n_lines, home);
    vg_g_stride = vg.size() / at.s;
    if (factor == 0 && !scales.empty()) {
      vg_h_stride = vg.size();
      vg = scaled_copies(at, field, vg, scales, home);
    }
    uv = DeviceWords(factor == 0 ? weights(letter.u, letter.v, at.n_lines, same)
                                 : weights(letter.v, letter.u, at.n_lines, same),
                     home);
  }

  DeviceWords gh, uh, ug, vg, uv;
  std::size_t vg_h_stride = 0;
  std::size_t vg_g_stride = 0;
};

// C[G,H] * gh[g,h], for factor blockIdx.y, laid out as [factor][point][h'] plain operands.
struct GhTables {
  const std::uint32_t* of[3];
};
__global__ void scale_kernel(Modulus field, Layout at, __grid_constant__ const GhTables gh,
                             CoefficientTables coefficients, std::uint32_t* out) {
  const unsigned words = at.s * at.g_words();
  const unsigned index = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (index >= words) return;
  const unsigned factor = blockIdx.y;
  const unsigned lines = at.g_lines;
  const unsigned big_g = inner_column(index / kStrip % lines) & (at.t - 1);
  const unsigned big_h = (index / kStrip / lines * kStrip + index % kStrip) & (at.t - 1);
  // Padding has zero weights, so any coefficient will do for it.
  const std::size_t wrap = (std::size_t{1} << 2 * coefficients.levels) - 1;
  const std::size_t first = factor_coefficient(factor, big_g, big_h);
  std::uint32_t four[4];
  load_four(four, gh.of[factor] + index);
#pragma unroll
  for (unsigned i = 0; i < 4; ++i) {
    const std::size_t place = (first | factor_coefficient(factor, 0, i)) & wrap;
    four[i] = field.mul(four[i], coefficients.at(factor, blockIdx.z, place));
  }
  store_four(out + (std::size_t{factor} * gridDim.z + blockIdx.z) * words + index, four);
}

class DenseGpuEvaluator final : public GpuEvaluator {
 public:
  DenseGpuEvaluator(const DenseShape& shape, const WeightSource& source, const Context& context)
      : GpuEvaluator(shape.levels, point_cost(shape), shape.n * shape.s, table_bytes(shape),
                     context),
        shape_(shape),
        at_(shape),
        source_(source) {}

 private:
  // Scales are used only where they save a product of bytes.
  [[nodiscard]] ByteBasis choose_basis(Modulus field) const override {
    const ByteBasis plain = GpuEvaluator::choose_basis(field);
    const ByteBasis scaled(field, scaled_sum_bound(field, shape_.n * shape_.s));
    return scaled.planes < plain.planes ? scaled : plain;
  }

  void load(Modulus field, std::size_t batch) override {
    tables_.clear();
    scaled_ = inner_ = {};
    const DenseWeights weights(shape_, source_, field);
    const bool scaled = choose_basis(field).planes < GpuEvaluator::choose_basis(field).planes;
    const Words scales = scaled ? random_scales(at_, field) : Words();
    for (unsigned factor = 0; factor < 3; ++factor) {
      tables_.emplace_back(at_, weights, factor, field, scales, home());
    }
    scaled_ = DeviceWords(3 * batch * at_.s * at_.g_words(), home());
    inner_ = device_zeros<std::uint32_t>(batch * at_.s * at_.s * kDigits * at_.n_words(), home());
  }

  void add_values(const ByteBasis& basis, ResidueProducts& products, CoefficientTables coefficients,
                  std::size_t count, PointTotals totals) override {
    const dim3 grid(ceil_div(at_.s * at_.g_words(), 4 * kBlockThreads), 3, count);
    scale_kernel<<<grid, kBlockThreads, 0, home().stream>>>(
        basis.field, at_, {tables_[0].gh.data(), tables_[1].gh.data(), tables_[2].gh.data()},
        coefficients, scaled_.data());
    const auto n = static_cast<unsigned>(at_.n);
    build(basis.field, 0, count, StoreBlocks{basis, products.left(), n});
    build(basis.field, 1, count, StoreBlocks{basis, products.right(), n});
    products.multiply(count, home());
    build(basis.field, 2, count, MeetBlocks{basis, products.result(), n, totals});
  }

  template <class Sink>
  void build(Modulus field, unsigned factor, std::size_t count, const Sink& sink) {
    const auto& tables = tables_[factor];
    const auto narrow = [](std::size_t size) { return static_cast<unsigned>(size); };
    const unsigned lines = narrow(at_.n_lines);
    const bool inner_is_rows = factor == 0;
    const std::size_t scaled_words = at_.s * at_.g_words();
    ThinJob job{.field = field,
                .rows = {tables.uh.data(), lines, 0, kDigits * at_.n_words(), 0},
                .cols = {scaled_.data() + factor * count * scaled_words, narrow(at_.g_lines),
                         scaled_words, at_.g_words(), 0},
                .weights = tables.ug.data(),
                .row_count = narrow(at_.n),
                .col_count = narrow(at_.g_lines),
                .chunks = narrow(at_.chunks()),
                .h_count = narrow(at_.s)};
    launch_thin(job, count, 1, StoreInner{field, at_, inner_.data(), inner_is_rows}, home().stream);

    const std::size_t each = (inner_is_rows ? kDigits : 1) * at_.n_words();
    const ThinOperand inner{inner_.data(), lines, at_.s * at_.s * each, at_.s * each, each};
    const ThinOperand vg{tables.vg.data(), lines, 0, tables.vg_h_stride, tables.vg_g_stride};
    job.rows = inner_is_rows ? inner : vg;
    job.cols = inner_is_rows ? vg : inner;
    job.weights = tables.uv.data();
    job.col_count = narrow(at_.n);
    launch_thin(job, count, narrow(at_.s), sink, home().stream);
  }

  DenseShape shape_;
  Layout at_;
  const WeightSource& source_;
  std::vector<GpuFactorTables> tables_;
  DeviceWords scaled_;
  DeviceWords inner_;
};

}  // namespace

Cost dense_gpu_cost(const DenseShape& shape, double points) {
  Cost cost = GpuEvaluator::cost(shape.levels, point_cost(shape), table_bytes(shape), points);
  cost.host_bytes += table_bytes(shape) / 2;
  return cost;
}

std::unique_ptr<Evaluator> dense_gpu_evaluator(const DenseShape& shape, const WeightSource& source,
                                               const Context& context) {
  return std::make_unique<DenseGpuEvaluator>(shape, source, context);
}

}  // namespace camelot::detail
