// On the GPU the matrix stays on the device, and the host finds the pivots of 64 rows at a time
// from their leading columns.
#include "matrix/elimination/eliminator.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/integer.hpp"
#include "matrix/any_product.hpp"
#include "matrix/word_product.hpp"

namespace camelot::detail {
namespace {

// The GPU leaves the pivots of this many rows to the host, which looks at a few more columns than
// that. Then even modulo 3 it finds them all, unless the matrix is special.
constexpr std::size_t kStripRows = 64;
constexpr std::size_t kSpareColumns = 8;
// The host clears up to this many columns by row operations, which need no packing.
constexpr std::size_t kMostRowOperations = 4;

}  // namespace

Eliminator::Eliminator(const AnyField& field, std::size_t rows, std::size_t cols,
                       std::size_t pivot_cols, const Context& context, bool on_gpu)
    : field_(field),
      words_(field.words()),
      pivot_cols_(pivot_cols),
      context_(inner_context(context, thread_count(context))),
      on_gpu_(on_gpu),
      columns_(cols),
      pivot_product_(field.one()) {
  // Rows of an odd number of cache lines fall in different sets.
  constexpr std::size_t kLineWords = 16;
  const std::size_t width = cols * words_;
  matrix_ = allocate(
      rows, width < 8 * kLineWords ? width : (ceil_div(width, kLineWords) | 1) * kLineWords);
  matrix_.view.cols = width;
  std::iota(columns_.begin(), columns_.end(), 0);
}

View Eliminator::block(std::size_t top, std::size_t left, std::size_t rows,
                       std::size_t cols) const {
  return matrix_.view.block(top, left * words_, rows, cols * words_);
}

OwnedView Eliminator::allocate(std::size_t rows, std::size_t words) const {
  OwnedView owned{{nullptr, rows, words}};
  if (on_gpu_) {
    owned.device = DeviceVector<std::uint32_t>(rows * words, context_);
  } else {
    owned.host = allocate_words(rows * words);
  }
  owned.view.data = on_gpu_ ? owned.device.data() : owned.host.get();
  return owned;
}

void Eliminator::copy(View to, ConstView from) const {
  if (!on_gpu_) {
    for (std::size_t i = 0; i < to.rows; ++i) std::copy_n(from.row(i), to.cols, to.row(i));
  } else if constexpr (kWithCuda) {
    gpu_copy_block(to, from, nullptr, words_, context_.stream);
  }
}

OwnedView Eliminator::copy_of(ConstView from) const {
  OwnedView owned = allocate(from.rows, from.cols);
  copy(owned.view, from);
  return owned;
}

HostWords Eliminator::on_host(ConstView from) const {
  OwnedView owned = copy_of(from);
  if constexpr (kWithCuda) {
    if (on_gpu_) {
      const std::size_t size = from.rows * from.cols;
      owned.host = allocate_words(size);
      if (size != 0)
        gpu::download(owned.host.get(), owned.view.data, size * sizeof *from.data, context_);
    }
  }
  return std::move(owned.host);
}

HostWords Eliminator::fetch(std::size_t left) const {
  return on_host(block(0, left, rank_, columns_.size()));
}

void Eliminator::load(std::size_t left, const std::uint32_t* entries, std::size_t cols,
                      bool from_gpu) {
  const View to = block(0, left, matrix_.view.rows, cols);
  DeviceVector<std::uint32_t> uploaded;
  if (on_gpu_ && !from_gpu) {
    uploaded = DeviceVector<std::uint32_t>({entries, to.rows * to.cols}, context_);
    entries = uploaded.data();
  }
  copy(to, {entries, to.rows, to.cols});
}

OwnedView Eliminator::product(ConstView a, ConstView b) const {
  OwnedView c = allocate(a.rows, b.cols);
  const FieldRef field = field_.ref();
  if (words_ > 1) {
    const OwnedView left = copy_of(a);
    const OwnedView right = copy_of(b);
    const ProductShape shape{a.rows, b.rows, b.cols / words_};
    any_product(field, c.view.data, left.view.data, right.view.data, shape, {}, context_, on_gpu_);
  } else if (!on_gpu_) {
    cpu_multiply(field.word_modulus(), c.view, a, {b}, {}, context_);
  } else if constexpr (kWithCuda) {
    gpu_multiply(field.word_modulus(), c.view, a, {b}, {}, context_);
  }
  return c;
}

void Eliminator::clear(std::size_t top, std::size_t bottom, std::size_t first, std::size_t last) {
  const std::size_t rest = columns_.size() - last;
  if (top == bottom || first == last || rest == 0) return;
  const View target = block(top, last, bottom - top, rest);
  if (!on_gpu_ && last - first <= kMostRowOperations) {
    for (std::size_t i = 0; i < target.rows; ++i) {
      for (std::size_t k = first; k < last; ++k) {
        field_.subtract_multiple(target.row(i), matrix_.view.row(k) + last * words_,
                                 matrix_.view.row(top + i) + k * words_, rest);
      }
    }
    return;
  }
  const OwnedView term = product(block(top, first, bottom - top, last - first),
                                 block(first, last, last - first, rest));
  if (!on_gpu_) {
    for (std::size_t i = 0; i < target.rows; ++i) {
      field_.combine(BatchOperation::sub, target.row(i), target.row(i), term.view.row(i), rest);
    }
    return;
  }
  if constexpr (kWithCuda) {
    if (words_ == 1)
      return gpu_subtract_block(field_.ref().word_modulus(), target, term.view, context_.stream);
  }
  const OwnedView sum = copy_of(target);
  run_device_batch(
      field_.ref(),
      {BatchOperation::sub, target.rows * rest, sum.view.data, sum.view.data, term.view.data},
      context_);
  copy(target, sum.view);
}

void Eliminator::run() {
  if (matrix_.view.rows != 0) reduce(0, matrix_.view.rows);
}

void Eliminator::reduce(std::size_t top, std::size_t bottom) {
  check_cancelled(context_);
  if (rank_ == pivot_cols_) return;
  const std::size_t base = on_gpu_ ? kStripRows : 1;
  if (bottom - top <= base) return on_gpu_ ? reduce_strip(top, bottom - top) : reduce_row(top);
  const std::size_t middle = top + round_up((bottom - top) / 2, base);
  const std::size_t before = rank_;
  reduce(top, middle);
  const std::size_t between = rank_;
  if (between == pivot_cols_) return;
  clear(middle, bottom, before, between);
  reduce(middle, bottom);
  clear(before, between, between, rank_);
}

// Taking the entry that was leftmost at first is what makes the result the echelon form.
void Eliminator::reduce_row(std::size_t row) {
  const View& matrix = matrix_.view;
  std::size_t best = pivot_cols_;
  for (std::size_t j = rank_, least = SIZE_MAX; j < pivot_cols_; ++j) {
    if (columns_[j] < least && !field_.is_zero(matrix.row(row), j)) least = columns_[best = j];
  }
  if (best == pivot_cols_) return;
  if (best != rank_) {
    std::swap(columns_[best], columns_[rank_]);
    for (std::size_t i = 0; i < matrix.rows; ++i) {
      if (i == rank_) i = row;  // Those between have been moved or dropped.
      std::swap_ranges(matrix.row(i) + best * words_, matrix.row(i) + (best + 1) * words_,
                       matrix.row(i) + rank_ * words_);
    }
  }
  const AnyElement pivot = field_.load(matrix.row(row), rank_);
  pivot_product_ = field_.mul(pivot_product_, pivot);
  const std::size_t next = rank_ + 1;
  field_.scale(matrix.row(rank_) + next * words_, matrix.row(row) + next * words_,
               field_.inv(pivot), columns_.size() - next);
  rank_ = next;
}

// The host reduces the strip's leading columns beside an identity, which becomes the matrix that
// reduces the whole strip. The GPU keeps the columns without a pivot in their first order.
void Eliminator::reduce_strip(std::size_t top, std::size_t rows) {
  std::vector<std::uint32_t> identity(rows * rows * words_);
  for (std::size_t i = 0; i < rows; ++i) field_.store(identity.data(), i * rows + i, field_.one());
  const std::size_t all = pivot_cols_ - rank_;
  std::size_t width = std::min(rows + kSpareColumns, all);
  std::optional<Eliminator> window;
  for (;; width = std::min(8 * width, all)) {
    window.emplace(field_, rows, width + rows, width, context_, false);
    window->load(0, on_host(block(top, rank_, rows, width)).get(), width, false);
    window->load(width, identity.data(), rows, false);
    window->run();
    if (window->rank() == rows || width == all) break;
  }
  const std::size_t found = window->rank();
  if (found == 0) return;
  std::vector<std::size_t> order(window->columns().begin(), window->columns().begin() + width);
  std::sort(order.begin() + found, order.end());
  permute(std::move(order));

  const std::size_t next = rank_ + found;
  if (const std::size_t rest = columns_.size() - next; rest != 0) {
    const DeviceVector<std::uint32_t> steps({window->fetch(width).get(), found * rows * words_},
                                            context_);
    copy(block(rank_, next, found, rest),
         product({steps.data(), found, rows * words_}, block(top, next, rows, rest)).view);
  }
  pivot_product_ = field_.mul(pivot_product_, window->pivot_product());
  rank_ = next;
}

void Eliminator::permute(std::vector<std::size_t> order) {
  while (!order.empty() && order.back() == order.size() - 1) order.pop_back();
  if (order.empty()) return;
  if constexpr (kWithCuda) {
    const View moved = block(0, rank_, matrix_.view.rows, order.size());
    const DeviceVector<std::size_t> on_device(order, context_);
    gpu_copy_block(moved, copy_of(moved).view, on_device.data(), words_, context_.stream);
  }
  for (std::size_t& column : order) column = columns_[rank_ + column];
  std::ranges::copy(order, columns_.begin() + rank_);
}

}  // namespace camelot::detail
