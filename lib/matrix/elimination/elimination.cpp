// What users ask of an elimination: its checks, its device, and reading the answers off it.
#include "camelot/matrix/elimination.hpp"

#include <algorithm>
#include <memory>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "matrix/any_product.hpp"
#include "matrix/elimination/eliminator.hpp"
#include "poly/call.hpp"

namespace camelot::detail {
namespace {

void require_square(const char* call, MatrixRef a) {
  if (a.rows == a.cols) return;
  throw InvalidArgument(text("{}: the matrix must be square, got {} by {}", call, a.rows, a.cols));
}

void require_entries(const char* call, MatrixRef a, double entries, const Context& context,
                     bool on_gpu = false) {
  require_budget(context, on_gpu, entries * a.field.words * sizeof *a.words, call);
}

// An eliminator for `a` with `more` columns beside it, on the device that suits them.
class Elimination {
 public:
  Elimination(const char* call, MatrixRef a, std::size_t more, std::size_t pivot_cols,
              const Context& context)
      : field(a.field), on_gpu_(takes_gpu(call, a, a.cols + more, context)) {
    if constexpr (kWithCuda) {
      if (on_gpu_) gpu_scope_ = std::make_shared<GpuScope>(context);
    }
    // The list of columns takes up to two words for each.
    require_entries(call, a, 2.0 * (a.rows + 1) * (a.cols + more), context, on_gpu_);
    eliminator_ =
        std::make_unique<Eliminator>(field, a.rows, a.cols + more, pivot_cols, context, on_gpu_);
    eliminator_->load(0, a.words, a.cols, a.on_gpu);
  }
  // With nothing beside it, already run.
  Elimination(const char* call, MatrixRef a, const Context& context)
      : Elimination(call, a, 0, a.cols, context) {
    eliminator_->run();
  }

  Eliminator* operator->() const { return eliminator_.get(); }

  // Of a system with `unknowns`, whose other columns hold the right-hand sides and no pivot.
  void write_solution(std::size_t unknowns, std::uint32_t* x) const {
    const std::size_t width = (eliminator_->columns().size() - unknowns) * field.words();
    const HostWords rows = eliminator_->fetch(unknowns);
    for (std::size_t i = 0; i < eliminator_->rank(); ++i) {
      std::copy_n(rows.get() + i * width, width, x + eliminator_->columns()[i] * width);
    }
  }

  // For each of the columns [begin, end), how many of them were before it at first.
  [[nodiscard]] std::vector<std::size_t> places(std::size_t begin, std::size_t end) const {
    const auto* columns = eliminator_->columns().data();
    std::vector<std::size_t> places(columns + begin, columns + end);
    std::vector<std::size_t> sorted = places;
    std::ranges::sort(sorted);
    for (std::size_t& place : places)
      place = std::ranges::lower_bound(sorted, place) - sorted.begin();
    return places;
  }

  AnyField field;

 private:
  static bool takes_gpu(const char* call, MatrixRef a, std::size_t cols, const Context& context) {
    const auto side = static_cast<double>(std::min(a.rows, cols));
    const double macs =
        word_products_for(a.field) * side * (1.0 * a.rows * cols - 2 * side * side / 3);
    // The GPU meets the host for each strip of rows, and its thinner products run below its peak.
    constexpr double kRowsForCall = 32;
    constexpr double kThinness = 4;
    return runs_on_gpu({call, a.field, context, a.on_gpu, {}}, kProfile.matrix.mac * macs,
                       kProfile.gpu.call * word_products_for(a.field) * a.rows / kRowsForCall +
                           kThinness * kProfile.matrix.gpu_mac * macs +
                           kProfile.gpu.copy_word * a.rows * cols * a.field.words);
  }

  bool on_gpu_;
  std::shared_ptr<void> gpu_scope_;  // Untyped, since a build without CUDA has no GpuScope.
  std::unique_ptr<Eliminator> eliminator_;
};

bool is_odd(std::vector<std::size_t> permutation) {
  bool odd = false;
  for (std::size_t i = 0; i < permutation.size(); ++i) {
    for (; permutation[i] != i; odd = !odd) std::swap(permutation[i], permutation[permutation[i]]);
  }
  return odd;
}

}  // namespace

std::size_t erased_rank(MatrixRef a, const Context& context) {
  return Elimination("rank", a, context)->rank();
}

void erased_determinant(MatrixRef a, std::uint32_t* determinant, const Context& context) {
  require_square("determinant", a);
  const Elimination done("determinant", a, context);
  const AnyElement size = done->rank() == a.rows ? done->pivot_product() : AnyElement{};
  done.field.store(determinant, 0, is_odd(done->columns()) ? done.field.sub({}, size) : size);
}

bool erased_solve(MatrixRef a, MatrixRef b, const Output& x, const Context& context) {
  if (a.rows != b.rows) {
    throw InvalidArgument(
        text("solve: the matrix has {} rows, and the right-hand side {}", a.rows, b.rows));
  }
  require_entries("solve", a, matrix_size(a.cols, b.cols), context);
  const Elimination system("solve", a, b.cols, a.cols + b.cols, context);
  system->load(a.cols, b.words, b.cols, false);
  system->run();
  // A pivot on the right is an equation 0 = 1.
  for (std::size_t i = 0; i < system->rank(); ++i) {
    if (system->columns()[i] >= a.cols) return false;
  }
  system.write_solution(a.cols, x(a.cols * b.cols));
  return true;
}

bool erased_inverse(MatrixRef a, const Output& inverse, const Context& context) {
  require_square("inverse", a);
  const std::size_t side = a.rows;
  const Elimination system("inverse", a, side, side, context);
  std::uint32_t* result = inverse(side * side);
  for (std::size_t i = 0; i < side; ++i)
    system.field.store(result, i * side + i, system.field.one());
  system->load(side, result, side, false);
  system->run();
  if (system->rank() < side) return false;
  system.write_solution(side, result);
  return true;
}

std::size_t erased_kernel(MatrixRef a, const Output& basis, const Context& context) {
  const Elimination done("kernel", a, context);
  const AnyField& field = done.field;
  const std::size_t rank = done->rank();
  const std::size_t free = a.cols - rank;
  require_entries("kernel", a, matrix_size(free, a.cols), context);
  const HostWords rest = done->fetch(rank);
  field.scale(rest.get(), rest.get(), field.sub({}, field.one()), rank * free);
  std::uint32_t* out = basis(free * a.cols);
  const auto rows = done.places(rank, a.cols);
  for (std::size_t j = 0; j < free; ++j) {
    std::uint32_t* row = out + rows[j] * a.cols * field.words();
    field.store(row, done->columns()[rank + j], field.one());
    for (std::size_t i = 0; i < rank; ++i) {
      std::copy_n(rest.get() + (i * free + j) * field.words(), field.words(),
                  row + done->columns()[i] * field.words());
    }
  }
  return free;
}

std::vector<std::size_t> erased_echelon(MatrixRef a, const Output& reduced,
                                        const Context& context) {
  const Elimination done("echelon_form", a, context);
  const AnyField& field = done.field;
  const std::size_t rank = done->rank();
  const std::size_t free = a.cols - rank;
  const HostWords rest = done->fetch(rank);
  std::uint32_t* out = reduced(a.rows * a.cols);
  const auto rows = done.places(0, rank);
  std::vector<std::size_t> pivots(rank);
  for (std::size_t i = 0; i < rank; ++i) {
    std::uint32_t* row = out + rows[i] * a.cols * field.words();
    field.store(row, pivots[rows[i]] = done->columns()[i], field.one());
    for (std::size_t j = 0; j < free; ++j) {
      std::copy_n(rest.get() + (i * free + j) * field.words(), field.words(),
                  row + done->columns()[rank + j] * field.words());
    }
  }
  return pivots;
}

}  // namespace camelot::detail
