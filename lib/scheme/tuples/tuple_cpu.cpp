// The tuple scheme on the CPU. Only the smallest factor is stored; the other two are made a few
// rows at a time. Sparse ones are multiplied cell by cell, and dense ones by the matrix product.
//
// It works on eight points at once, one in each vector lane.
#include <algorithm>
#include <cmath>

#include "core/execution.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "matrix/cpu/word_tiles.hpp"
#include "matrix/word_product.hpp"
#include "scheme/evaluation/cpu_evaluator.hpp"
#include "scheme/tuples/tuple_rows.hpp"

namespace camelot::detail {
namespace {

using Words = std::vector<std::uint32_t>;
using Matrices = std::array<BitMatrix, 3>;
using enum TupleMatrices::Role;

constexpr auto kTimes = kProfile.tuples;
constexpr std::size_t kDenseRows = 96;
constexpr std::size_t kSparseRows = 16;

// The predicted work for one group of points, and the way that it suggests.
struct TupleWork {
  TupleWork(const TupleMatrices& input, const CellShapes& shapes, double points) {
    const unsigned levels = shapes[0].levels;
    const unsigned width = RowMaker::piece_bits(levels);
    seconds = CpuCoefficients::seconds_per_group(levels) +
              kTimes.table_entry * RowMaker::table_entries(levels);
    std::array<double, 3> fill{};
    for (const auto role : TupleMatrices::kRoles) {
      fill[role] = input.fill(role, levels);
      const double bits = 1.0 * input.rows(role) * input.cols(role);
      const double pieces =
          bits / width * std::min(fill[role], input.fill(role, 0) * (width + 1) / 2);
      seconds += kTimes.word * bits / 64 + kTimes.piece * pieces +
                 kTimes.entry * fill[role] * shapes[role].cells();
    }
    const double macs = shapes[kOuter].cells() * shapes[kLeft].cols;
    const double right_bytes = sizeof(std::uint32_t) * kPointGroup * shapes[kRight].cells();
    // Rows that are fuller in one factor tend to be fuller in the other.
    const double visited = std::min(1.0, 2.5 * fill[kOuter]) * fill[kLeft];
    const double by_cells =
        macs * visited *
        (right_bytes > kTimes.cache_bytes ? kTimes.far_product : kTimes.near_product);
    const double cells = shapes[kOuter].cells() + shapes[kLeft].cells();
    const double by_product = points * (macs * kProfile.matrix.mac + cells * kTimes.dense_entry);
    sparse = by_cells < by_product;
    seconds += std::min(by_cells, by_product);
    const double row_words = 1.0 * kPointGroup * (shapes[kOuter].cols + shapes[kLeft].cols);
    thread_bytes = sizeof(std::uint32_t) * row_words * (sparse ? 3 : 3 + kDenseRows);
    worker_bytes = right_bytes + thread_bytes + CpuCoefficients::bytes(levels) +
                   3.0 * sizeof(std::uint32_t) * kPointGroup * RowMaker::table_entries(levels);
  }

  bool sparse;
  double seconds;
  double thread_bytes;
  double worker_bytes;
};

class TupleWorker final : public CpuEvaluator::Worker {
 public:
  TupleWorker(const TupleMatrices& input, const Matrices& matrices, const CellShapes& shapes,
              Modulus field, const Context& context)
      : input_(input),
        shapes_(shapes),
        field_(field),
        context_(context),
        makers_{RowMaker(field, shapes[0], matrices[0].view()),
                RowMaker(field, shapes[1], matrices[1].view()),
                RowMaker(field, shapes[2], matrices[2].view())},
        scratch_(context.threads, RowScratch{CpuMultiplier(field, inner_context(context, 1))}) {}

  void evaluate(const CpuCoefficients& coefficients, std::span<std::uint32_t> forms) override {
    if (forms.size() != points_) start(forms.size());
    for (auto& maker : makers_) maker.set_points(coefficients);
    for (auto& scratch : scratch_) scratch.sums = {};
    for_rows(kRight, kSparseRows, [&](std::size_t first, std::size_t count, RowScratch& scratch) {
      for (std::size_t k = first; k < first + count; ++k) store_right(k, scratch);
    });
    for_rows(kOuter, sparse_ ? kSparseRows : kDenseRows,
             [&](std::size_t first, std::size_t count, RowScratch& scratch) {
               sparse_ ? add_by_cells(first, count, scratch)
                       : add_by_product(first, count, scratch);
             });
    for (std::size_t point = 0; point < points_; ++point) {
      forms[point] = 0;
      for (const auto& scratch : scratch_)
        forms[point] = field_.add(forms[point], scratch.sums[point]);
    }
  }

 private:
  struct RowScratch {
    CpuMultiplier multiply;
    SparseRow outer{}, left{};
    Words outer_rows{}, left_rows{}, product{};
    std::array<std::uint32_t, kPointGroup> sums{};
  };

  // The same cells are written for every group, so the empty ones are cleared only here.
  void start(std::size_t points) {
    const TupleWork plan(input_, shapes_, points);
    points_ = points;
    sparse_ = plan.sparse;
    team_ = inner_context(context_, plan.seconds < kProfile.cpu.task ? 1 : context_.threads);
    right_.assign(shapes_[kRight].rows * shapes_[kRight].cols * (sparse_ ? kPointGroup : points),
                  0);
  }

  template <class Body>
  void for_rows(TupleMatrices::Role role, std::size_t grain, const Body& body) {
    const std::size_t rows = shapes_[role].rows;
    parallel_for(team_, ceil_div(rows, grain), [&](std::size_t task, unsigned thread) {
      body(task * grain, std::min(grain, rows - task * grain), scratch_[thread]);
    });
  }

  // One matrix for each point.
  View matrices(Words& words, std::size_t rows, TupleMatrices::Role role) const {
    return {words.data(), rows, shapes_[role].cols, shapes_[role].cols, points_};
  }

  static void scatter(const SparseRow& row, View out, std::size_t index) {
    for (std::size_t point = 0; point < out.count; ++point) {
      auto* line = out.row(index, point);
      for (std::size_t i = 0; i < row.cols.size(); ++i) line[row.cols[i]] = row.entry(i)[point];
    }
  }

  void store_right(std::size_t k, RowScratch& scratch) {
    makers_[kRight].make(k, scratch.left);
    if (sparse_) {
      scatter_centred(field_, scratch.left, &right_[k * shapes_[kRight].cols * kPointGroup]);
    } else {
      scatter(scratch.left, matrices(right_, shapes_[kRight].rows, kRight), k);
    }
  }

  void add_by_cells(std::size_t first, std::size_t count, RowScratch& scratch) const {
    for (std::size_t i = first; i < first + count; ++i) {
      makers_[kLeft].make(i, scratch.left);
      if (scratch.left.cols.empty()) continue;
      makers_[kOuter].make(i, scratch.outer);
      add_row_products(field_, scratch.outer, scratch.left, right_.data(), shapes_[kRight].cols,
                       scratch.sums.data());
    }
  }

  // The dot product of left with outer * right, which has the longest inner side.
  void add_by_product(std::size_t first, std::size_t count, RowScratch& scratch) {
    const std::size_t size = count * shapes_[kLeft].cols;
    scratch.outer_rows.assign(points_ * count * shapes_[kOuter].cols, 0);
    scratch.left_rows.assign(points_ * size, 0);
    scratch.product.resize(size);
    const View outer = matrices(scratch.outer_rows, count, kOuter);
    const View left = matrices(scratch.left_rows, count, kLeft);
    const View right = matrices(right_, shapes_[kRight].rows, kRight);
    for (std::size_t i = 0; i < count; ++i) {
      makers_[kOuter].make(first + i, scratch.outer);
      makers_[kLeft].make(first + i, scratch.left);
      scatter(scratch.outer, outer, i);
      scatter(scratch.left, left, i);
    }
    for (std::size_t point = 0; point < points_; ++point) {
      scratch.multiply({scratch.product.data(), count, left.cols}, outer.slice(point, 1),
                       {right.slice(point, 1)});
      auto& sum = scratch.sums[point];
      sum = field_.add(sum,
                       tile_loops().dot(field_, scratch.product.data(), left.row(0, point), size));
    }
  }

  const TupleMatrices& input_;
  CellShapes shapes_;
  Modulus field_;
  Context context_;
  std::array<RowMaker, 3> makers_;
  std::vector<RowScratch> scratch_;
  std::size_t points_ = 0;
  bool sparse_ = false;
  Context team_;
  Words right_;
};

class TupleCpuEvaluator final : public CpuEvaluator {
 public:
  TupleCpuEvaluator(const TupleMatrices& input, const CellShapes& shapes, const Context& context)
      : CpuEvaluator(shapes[0].levels, kPointGroup,
                     TupleWork(input, shapes, kPointGroup).worker_bytes),
        input_(input),
        shapes_(shapes),
        matrices_{input.matrix(kOuter, context), input.matrix(kLeft, context),
                  input.matrix(kRight, context)} {}

 private:
  [[nodiscard]] std::unique_ptr<Worker> make_worker(Modulus field,
                                                    const Context& context) const override {
    return std::make_unique<TupleWorker>(input_, matrices_, shapes_, field, context);
  }

  const TupleMatrices& input_;
  CellShapes shapes_;
  Matrices matrices_;
};

}  // namespace

Cost tuple_cpu_cost(const TupleMatrices& input, const CellShapes& shapes, unsigned threads,
                    double points) {
  const TupleWork plan(input, shapes, std::min<double>(points, kPointGroup));
  const unsigned workers = CpuEvaluator::side_by_side(threads, plan.worker_bytes);
  return {.seconds = plan.seconds * std::ceil(points / kPointGroup) / kProfile.speedup(threads),
          .host_bytes = plan.worker_bytes * workers + plan.thread_bytes * (threads - workers) +
                        1.0 * sizeof(std::uint32_t) * node_count(shapes[0].levels)};
}

std::unique_ptr<Evaluator> tuple_cpu_evaluator(const TupleMatrices& input, const CellShapes& shapes,
                                               const Context& context) {
  return std::make_unique<TupleCpuEvaluator>(input, shapes, context);
}

}  // namespace camelot::detail
