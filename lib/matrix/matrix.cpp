// The checks behind Matrix, and the choice of device for a product.
#include "camelot/matrix/product.hpp"

#include <functional>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "matrix/any_product.hpp"
#include "matrix/tensor/byte_basis.hpp"

namespace camelot::detail {
namespace {

constexpr unsigned kMaxStrassenLevels = 8;
constexpr std::size_t kMaxEntries = std::size_t{1} << 48;

void require_levels(const ProductOptions& options) {
  if (options.levels.value_or(0) > kMaxStrassenLevels) {
    throw InvalidArgument(
        text("matrix product: at most 8 Strassen levels, got {}", *options.levels));
  }
}

}  // namespace

std::size_t matrix_size(std::size_t rows, std::size_t cols) {
  if (rows != 0 && cols > (kMaxEntries - 1) / rows) {
    throw InvalidArgument(text("Matrix: {} by {} is past the limit of 2^48 entries", rows, cols));
  }
  return rows * cols;
}

void require_entry_count(std::size_t rows, std::size_t cols, std::size_t entries) {
  if (entries != matrix_size(rows, cols)) {
    throw InvalidArgument(
        text("Matrix: {} by {} needs {} entries, got {}", rows, cols, rows * cols, entries));
  }
}

void require_same_shape(const char* call, std::size_t rows, std::size_t cols,
                        std::size_t other_rows, std::size_t other_cols) {
  if (rows != other_rows || cols != other_cols) {
    throw InvalidArgument(text("{}: shapes must match, got {} by {} and {} by {}", call, rows, cols,
                               other_rows, other_cols));
  }
}

void throw_outside_matrix(std::size_t row, std::size_t col, std::size_t rows, std::size_t cols) {
  throw InvalidArgument(
      text("Matrix: entry ({}, {}) is outside a matrix of {} by {}", row, col, rows, cols));
}

ProductShape product_shape(std::size_t a_rows, std::size_t a_cols, std::size_t b_rows,
                           std::size_t b_cols, bool transpose_right) {
  if (transpose_right) std::swap(b_rows, b_cols);
  if (a_cols != b_rows) {
    throw InvalidArgument(text("matrix product: cannot multiply {} by {} with {} by {}", a_rows,
                               a_cols, b_rows, b_cols));
  }
  return {a_rows, a_cols, b_cols};
}

void require_same_batch(std::size_t left, std::size_t right) {
  if (left != right) {
    throw InvalidArgument(
        text("a batch of products: lengths must match, got {} and {}", left, right));
  }
}

void host_product(FieldRef field, std::uint32_t* c, const std::uint32_t* a, const std::uint32_t* b,
                  const ProductShape& shape, const ProductOptions& options,
                  const Context& context) {
  require_levels(options);
  const auto [rows, inner, cols, batch] = shape;
  const double products = 1.0 * word_products_for(field) * batch;
  const double copied = 1.0 * field.words * batch * ((rows + cols) * inner + rows * cols);
  const double mac =
      field.words == 2 ? kProfile.field.limb_mac : kProfile.matrix.mac * word_products_for(field);
  const bool on_gpu = use_gpu(context, shared_seconds(context, mac * batch * rows * cols * inner),
                              products * ByteShape(rows, inner, cols).predicted_seconds() +
                                  kProfile.gpu.copy_word * copied);
  if (batch * rows * cols == 0) return;
  if (!on_gpu) {
    any_product(field, c, a, b, shape, options, context, false);
  } else if constexpr (kWithCuda) {
    const DeviceVector<std::uint32_t> left({a, batch * rows * inner * field.words}, context);
    const DeviceVector<std::uint32_t> right({b, batch * inner * cols * field.words}, context);
    DeviceVector<std::uint32_t> result(batch * rows * cols * field.words, context);
    device_product(field, {result.data(), batch * rows * cols}, {left.data(), batch * rows * inner},
                   {right.data(), batch * inner * cols}, shape, options, context);
    gpu::download(c, result.data(), result.size() * sizeof *c, context);
  }
}

void device_product(FieldRef field, DeviceSpan<std::uint32_t> c, DeviceSpan<const std::uint32_t> a,
                    DeviceSpan<const std::uint32_t> b, const ProductShape& shape,
                    const ProductOptions& options, const Context& context) {
  require_levels(options);
  const auto [rows, inner, cols, batch] = shape;
  require_entry_count(matrix_size(batch, rows), inner, a.size());
  require_entry_count(matrix_size(batch, inner), cols, b.size());
  require_entry_count(matrix_size(batch, rows), cols, c.size());
  for (const auto factor : {a, b}) {
    if (std::less<const void*>()(factor.data(), c.data() + c.size() * field.words) &&
        std::less<const void*>()(c.data(), factor.data() + factor.size() * field.words)) {
      throw InvalidArgument("gpu_strassen: the result must not overlap a factor");
    }
  }
  require_gpu(context);
  if (c.size() == 0) return;
  any_product(field, c.data(), a.data(), b.data(), shape, options, context, true);
}

}  // namespace camelot::detail
