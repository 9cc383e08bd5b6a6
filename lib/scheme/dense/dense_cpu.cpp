// The dense scheme on the CPU. Z is never stored: each of its blocks meets X * Y as it is made.
#include <algorithm>
#include <cmath>

#include "core/execution.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "matrix/cpu/word_tiles.hpp"
#include "matrix/word_product.hpp"
#include "scheme/dense/dense_factors.hpp"
#include "scheme/evaluation/cpu_evaluator.hpp"

namespace camelot::detail {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr unsigned kZ = 2;

double side(const DenseShape& shape) { return 1.0 * shape.n * shape.s; }

double worker_bytes(const DenseShape& shape) {
  constexpr double kMatrices = 4.75;  // X, Y, X * Y, and the product's scratch.
  const double padded = 1.0 * shape.s * shape.t;
  return sizeof(std::uint32_t) * (kMatrices * side(shape) * side(shape) + 5 * padded * padded) +
         CpuCoefficients::bytes(shape.levels);
}

// Without the coefficients.
double point_seconds(const DenseShape& shape) {
  const double m = side(shape);
  const double strassen = std::pow(7.0 / 8, std::max(0.0, std::floor(std::log2(m / 512 + 1e-9))));
  const double entries = 3 * m * (m + shape.s * shape.t);
  return kProfile.matrix.mac * (strassen * m * m * m + entries * shape.t) +
         kProfile.dense.entry * entries + kProfile.dense.block * 3 * shape.s * (shape.s + 1);
}

// Slow points go one at a time, so that progress shows and threads end together.
std::size_t group_size(const DenseShape& shape) {
  return point_seconds(shape) >
                 30 * CpuCoefficients::seconds_per_group(shape.levels) + kProfile.cpu.task
             ? 1
             : kPointGroup;
}

// One factor's weights, in the order that its products read them.
struct CpuFactorTables {
  CpuFactorTables(const DenseShape& shape, const DenseWeights& weight, unsigned factor) {
    const std::size_t t = shape.t, s = shape.s;
    const auto [u, v, g, h] = kFactorLetters[factor];
    const auto table = [](std::size_t rows, std::size_t cols, const auto& entry) {
      Words words(rows * cols);
      for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < cols; ++j) words[i * cols + j] = entry(i, j);
      }
      return words;
    };
    const auto spread = [&](std::size_t i) { return weight.index(i / t, i % t); };
    const auto pair = [&](char x, char y, bool spread_rows, bool spread_cols) {
      const std::size_t padded = shape.s * shape.t;
      return table(spread_rows ? padded : shape.n, spread_cols ? padded : shape.n,
                   [&](std::size_t i, std::size_t j) {
                     return weight(x, spread_rows ? spread(i) : i, y, spread_cols ? spread(j) : j);
                   });
    };
    uv = factor == kZ ? pair(v, u, false, false) : pair(u, v, false, false);
    vg = factor == kZ ? pair(v, g, false, true) : pair(g, v, true, false);
    ug = pair(u, g, false, true);
    uh = pair(u, h, false, true);
    hg = pair(h, g, true, true);
    coefficients = table(t, s * t, [&](std::size_t i, std::size_t j) {
      return static_cast<std::uint32_t>(factor_coefficient(factor, j % t, i));
    });
  }

  // The letters g and h are in the order (g', G). For Z, uv and vg are transposed.
  Words uv, vg, ug, uh, hg;
  Words coefficients;  // The place of C[G,H], at [H][(g',G)].
};

class DenseWorker final : public CpuEvaluator::Worker {
 public:
  DenseWorker(const DenseShape& shape, const std::vector<CpuFactorTables>& tables, Modulus field,
              const Context& context)
      : shape_(shape),
        tables_(tables),
        field_(field),
        m_(shape.n * shape.s),
        team_(inner_context(context, m_ < kSharedSide ? 1 : context.threads)),
        multiplier_(field, context),
        scratch_(team_.threads, {CpuMultiplier(field, inner_context(context, 1)), {}, {}, {}}),
        matrices_{Words(m_ * m_), Words(m_ * m_), Words(m_ * m_)},
        coefficients_(shape.t * shape.s * shape.t) {}

  void evaluate(const CpuCoefficients& coefficients, std::span<std::uint32_t> forms) override {
    for (std::size_t point = 0; point < forms.size(); ++point) {
      std::vector<std::uint32_t> sums(shape_.s);
      for (unsigned factor = 0; factor < 3; ++factor) {
        for (std::size_t i = 0; i < coefficients_.size(); ++i) {
          coefficients_[i] = coefficients.entry(factor, tables_[factor].coefficients[i])[point];
        }
        if (factor == kZ) multiplier_(matrix(kZ), matrix(0), {matrix(1)});
        parallel_for(team_, shape_.s, [&](std::size_t h, unsigned thread) {
          sums[h] = build(factor, h, scratch_[thread]);
        });
      }
      forms[point] = 0;
      for (const auto sum : sums) forms[point] = field_.add(forms[point], sum);
    }
  }

 private:
  static constexpr std::size_t kSharedSide = 400;  // Below it, threads cost more than they save.

  struct BlockScratch {
    CpuMultiplier multiply;
    Words scaled, inner, block;
  };

  View matrix(unsigned which) { return {matrices_[which].data(), m_, m_}; }

  // Makes the blocks (g', h) of a factor. Stores those of X and Y; for Z, returns their dot product
  // with X * Y.
  std::uint32_t build(unsigned factor, std::size_t h, BlockScratch& scratch) {
    const auto [n, levels, t, s] = shape_;
    const auto& tables = tables_[factor];
    const std::size_t padded = s * t;
    scratch.scaled.resize(t * padded);
    scratch.inner.resize(n * padded);
    scratch.block.resize(n * n);
    const View inner{scratch.inner.data(), n, padded};
    const View block{scratch.block.data(), n, n};
    tile_loops().multiply(field_, scratch.scaled.data(), coefficients_.data(),
                          tables.hg.data() + h * t * padded, t * padded);
    scratch.multiply(inner, {tables.uh.data() + h * t, n, t, padded},
                     {{scratch.scaled.data(), t, padded}});
    tile_loops().multiply(field_, inner.data, inner.data, tables.ug.data(), n * padded);

    std::uint32_t sum = 0;
    for (std::size_t g = 0; g < s; ++g) {
      const View part = inner.block(0, g * t, n, t);
      if (factor != kZ) {
        scratch.multiply(block, part, {{tables.vg.data() + g * t * n, t, n}});
        for (std::size_t u = 0; u < n; ++u) {
          tile_loops().multiply(field_, matrix(factor).row(g * n + u) + h * n, block.row(u),
                                tables.uv.data() + u * n, n);
        }
        continue;
      }
      scratch.multiply(block, {tables.vg.data() + g * t, n, t, padded}, {part, true});
      tile_loops().multiply(field_, block.data, block.data, tables.uv.data(), n * n);
      for (std::size_t v = 0; v < n; ++v) {
        sum = field_.add(
            sum, tile_loops().dot(field_, block.row(v), matrix(kZ).row(h * n + v) + g * n, n));
      }
    }
    return sum;
  }

  DenseShape shape_;
  const std::vector<CpuFactorTables>& tables_;
  Modulus field_;
  std::size_t m_;
  Context team_;
  CpuMultiplier multiplier_;
  std::vector<BlockScratch> scratch_;
  std::array<Words, 3> matrices_;  // X, Y and X * Y.
  Words coefficients_;
};

class DenseCpuEvaluator final : public CpuEvaluator {
 public:
  DenseCpuEvaluator(const DenseShape& shape, const WeightSource& source)
      : CpuEvaluator(shape.levels, group_size(shape), worker_bytes(shape)),
        shape_(shape),
        source_(source) {}

 private:
  void load(Modulus field) override {
    const DenseWeights weights(shape_, source_, field);
    tables_.clear();
    for (unsigned factor = 0; factor < 3; ++factor) tables_.emplace_back(shape_, weights, factor);
  }

  [[nodiscard]] std::unique_ptr<Worker> make_worker(Modulus field,
                                                    const Context& context) const override {
    return std::make_unique<DenseWorker>(shape_, tables_, field, context);
  }

  DenseShape shape_;
  const WeightSource& source_;
  std::vector<CpuFactorTables> tables_;
};

}  // namespace

Cost dense_cpu_cost(const DenseShape& shape, unsigned threads, double points) {
  const double padded = 1.0 * shape.s * shape.t;
  const double shared_words =
      (2 * kWeightMatrices + 3) * padded * padded + node_count(shape.levels);
  const double coefficients =
      CpuCoefficients::seconds_per_group(shape.levels) * std::ceil(points / group_size(shape));
  return {
      .seconds = (point_seconds(shape) * points + coefficients) / kProfile.speedup(threads) +
                 kProfile.dense.table_word * shared_words,
      .host_bytes = sizeof(std::uint32_t) * shared_words +
                    worker_bytes(shape) * CpuEvaluator::side_by_side(threads, worker_bytes(shape))};
}

std::unique_ptr<Evaluator> dense_cpu_evaluator(const DenseShape& shape,
                                               const WeightSource& source) {
  return std::make_unique<DenseCpuEvaluator>(shape, source);
}

}  // namespace camelot::detail
