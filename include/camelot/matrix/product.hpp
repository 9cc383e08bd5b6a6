/// @file
/// @brief Matrix products on the CPU and on tensor cores.
///
/// The GPU works in blocks of side at most 16384, which it halves to fit in free memory or in
/// Context::memory_budget. On either device, Strassen levels pad odd sides with zeros, and need a
/// third of the size of the three matrices; two or three CPU threads each take that share of the
/// right factor for themselves.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/device_vector.hpp"
#include "camelot/matrix/matrix.hpp"

namespace camelot {

/// @brief How to multiply. The levels never change the result.
struct ProductOptions {
  /// @brief Strassen levels, at most 8 and no more than the shape has room for. If empty, those
  /// that were measured to pay: a level is taken while the shortest side is at least 32768 on the
  /// GPU, or on T threads of the CPU 1024 times the whole part of the square root of T.
  std::optional<unsigned> levels{};
  /// @brief Whether the right factor is given as its transpose.
  bool transpose_right = false;
};

/// @brief The sizes of `batch` products, each of a rows-by-inner and an inner-by-cols matrix.
struct ProductShape {
  std::size_t rows = 0;   ///< Of the left factor and the result.
  std::size_t inner = 0;  ///< Columns of the left factor, and rows of the right one.
  std::size_t cols = 0;   ///< Of the right factor and the result.
  std::size_t batch = 1;  ///< The number of products.
};

namespace detail {

// The shape of one product. Throws InvalidArgument if the factors do not fit together.
[[nodiscard]] ProductShape product_shape(std::size_t a_rows, std::size_t a_cols, std::size_t b_rows,
                                         std::size_t b_cols, bool transpose_right);
void require_same_batch(std::size_t left, std::size_t right);

void host_product(FieldRef field, std::uint32_t* c, const std::uint32_t* a, const std::uint32_t* b,
                  const ProductShape& shape, const ProductOptions& options, const Context& context);

// The spans' sizes are in elements.
void device_product(FieldRef field, DeviceSpan<std::uint32_t> c, DeviceSpan<const std::uint32_t> a,
                    DeviceSpan<const std::uint32_t> b, const ProductShape& shape,
                    const ProductOptions& options, const Context& context);

[[nodiscard]] inline Context demanding_gpu(Context context) {
  context.device = Device::gpu;
  return context;
}

}  // namespace detail

/// @brief The product of `a` and `b`, in O(rows * inner * cols) operations or fewer.
/// @throws InvalidArgument if the shapes do not fit together, or the levels exceed 8.
/// @throws DeviceError if `context` demands a GPU and none is usable.
/// @throws ResourceError if memory is short.
/// @snippet matrices.cpp matrix-product
template <PrimeField F>
[[nodiscard]] Matrix<F> multiply(const Matrix<F>& a, const Matrix<F>& b,
                                 const Context& context = {}, const ProductOptions& options = {}) {
  const auto shape =
      detail::product_shape(a.rows(), a.cols(), b.rows(), b.cols(), options.transpose_right);
  Matrix<F> c(shape.rows, shape.cols);
  detail::host_product(detail::field_of<F>(), detail::words_of(c.entries().data()),
                       detail::words_of(a.entries().data()), detail::words_of(b.entries().data()),
                       shape, options, context);
  return c;
}

/// @brief The products `a[i] * b[i]` of a batch, computed together, each at the cost of one
/// product.
/// @throws InvalidArgument if the lengths differ, or the matrices of one side differ in shape;
/// otherwise as for one product.
template <PrimeField F>
[[nodiscard]] std::vector<Matrix<F>> multiply(const std::vector<Matrix<F>>& a,
                                              const std::vector<Matrix<F>>& b,
                                              const Context& context = {},
                                              const ProductOptions& options = {}) {
  detail::require_same_batch(a.size(), b.size());
  const auto joined = [](const std::vector<Matrix<F>>& batch) {
    std::vector<F> all;
    for (const auto& matrix : batch) {
      detail::require_same_shape("a batch of products", batch[0].rows(), batch[0].cols(),
                                 matrix.rows(), matrix.cols());
      all.insert(all.end(), matrix.entries().begin(), matrix.entries().end());
    }
    return all;
  };
  auto shape = a.empty() ? ProductShape()
                         : detail::product_shape(a[0].rows(), a[0].cols(), b[0].rows(), b[0].cols(),
                                                 options.transpose_right);
  shape.batch = a.size();
  const std::size_t size = detail::matrix_size(shape.rows, shape.cols);
  std::vector<F> all(detail::matrix_size(shape.batch, size));
  detail::host_product(detail::field_of<F>(), detail::words_of(all.data()),
                       detail::words_of(joined(a).data()), detail::words_of(joined(b).data()),
                       shape, options, context);
  std::vector<Matrix<F>> c;
  c.reserve(shape.batch);
  for (auto first = all.begin(); c.size() < shape.batch; first += size) {
    c.emplace_back(shape.rows, shape.cols, std::vector<F>(first, first + size));
  }
  return c;
}

/// @brief The product, as multiply() with the default context.
template <PrimeField F>
[[nodiscard]] Matrix<F> operator*(const Matrix<F>& a, const Matrix<F>& b) {
  return multiply(a, b);
}

/// @brief The product with a column, given as a vector, array or span, in O(rows * cols).
/// @throws InvalidArgument unless `x` has an element for each column of `a`.
template <PrimeField F, std::convertible_to<std::span<const F>> Column>
[[nodiscard]] std::vector<F> multiply(const Matrix<F>& a, const Column& x,
                                      const Context& context = {}) {
  const std::span<const F> column = x;
  const auto shape = detail::product_shape(a.rows(), a.cols(), column.size(), 1, false);
  std::vector<F> y(shape.rows);
  detail::host_product(detail::field_of<F>(), detail::words_of(y.data()),
                       detail::words_of(a.entries().data()), detail::words_of(column.data()), shape,
                       {}, context);
  return y;
}

/// @brief The product with a column, as multiply() with the default context.
template <PrimeField F, std::convertible_to<std::span<const F>> Column>
[[nodiscard]] std::vector<F> operator*(const Matrix<F>& a, const Column& x) {
  return multiply(a, x);
}

/// @brief Multiplies `a` on the right by `b`, as multiply() with the default context.
template <PrimeField F>
Matrix<F>& operator*=(Matrix<F>& a, const Matrix<F>& b) {
  return a = multiply(a, b);
}

/// @brief The product on the GPU, whatever Context::device says: Strassen levels over the
/// tensor-core product.
///
/// It takes up to ten int8 products for a prime below 2^32, and that for each of about 4.3
/// word-sized primes a limb for a wider one. Working memory is up to 10 bytes for each word-sized
/// entry of the three matrices.
/// @throws DeviceError if no GPU is usable; otherwise as multiply().
template <PrimeField F>
[[nodiscard]] Matrix<F> gpu_strassen(const Matrix<F>& a, const Matrix<F>& b,
                                     const ProductOptions& options = {},
                                     const Context& context = {}) {
  return multiply(a, b, detail::demanding_gpu(context), options);
}

/// @brief The products `a[i] * b[i]` on the GPU, in the same launches.
/// @throws DeviceError if no GPU is usable; otherwise as multiply().
template <PrimeField F>
[[nodiscard]] std::vector<Matrix<F>> gpu_strassen(const std::vector<Matrix<F>>& a,
                                                  const std::vector<Matrix<F>>& b,
                                                  const ProductOptions& options = {},
                                                  const Context& context = {}) {
  return multiply(a, b, detail::demanding_gpu(context), options);
}

/// @brief Products of matrices that are already in GPU memory, on the context's stream.
///
/// Each span holds `shape.batch` row-major matrices, one after another. For a prime below 2^32 the
/// call returns without waiting for the stream. The cost is that of the form on Matrix values,
/// without its copies.
/// @throws InvalidArgument if a span's size does not match `shape`, or `c` overlaps a factor.
/// @throws DeviceError if no GPU is usable.
/// @throws ResourceError if GPU memory is short.
/// @snippet matrices.cpp matrix-gpu
template <PrimeField F>
void gpu_strassen(DeviceSpan<F> c, std::type_identity_t<DeviceSpan<const F>> a,
                  std::type_identity_t<DeviceSpan<const F>> b, const ProductShape& shape,
                  const ProductOptions& options = {}, const Context& context = {}) {
  detail::device_product(detail::field_of<F>(), {detail::words_of(c.data()), c.size()},
                         {detail::words_of(a.data()), a.size()},
                         {detail::words_of(b.data()), b.size()}, shape, options, context);
}

}  // namespace camelot
