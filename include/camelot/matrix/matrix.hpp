/// @file
/// @brief Dense matrices over a prime field.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ostream>
#include <span>
#include <utility>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/field/zp.hpp"

namespace camelot {
namespace detail {
// rows * cols. Throws InvalidArgument if that cannot be addressed.
[[nodiscard]] std::size_t matrix_size(std::size_t rows, std::size_t cols);
void require_entry_count(std::size_t rows, std::size_t cols, std::size_t entries);
void require_same_shape(const char* call, std::size_t rows, std::size_t cols,
                        std::size_t other_rows, std::size_t other_cols);
[[noreturn]] void throw_outside_matrix(std::size_t row, std::size_t col, std::size_t rows,
                                       std::size_t cols);
void erased_matrix_power(FieldRef field, std::uint32_t* power, const std::uint32_t* a,
                         std::size_t rows, std::size_t cols, const Natural& exponent,
                         const Context& context);

template <class MatrixType>
std::ostream& write_matrix(std::ostream& out, const MatrixType& a) {
  out << '[';
  for (std::size_t i = 0; i < a.rows(); ++i) {
    out << (i == 0 ? "[" : ", [");
    for (std::size_t j = 0; j < a.cols(); ++j) out << (j == 0 ? "" : ", ") << a(i, j);
    out << ']';
  }
  return out << ']';
}
}  // namespace detail

/// @brief A row-major matrix with value semantics. Either side may be 0.
///
/// Its operations but pow() take time linear in the entries, or less. For products of matrices, see
/// multiply() and gpu_strassen() in camelot/matrix/product.hpp.
template <PrimeField F>
class Matrix {
 public:
  /// @brief The 0-by-0 matrix.
  Matrix() = default;
  /// @brief The zero matrix of this shape.
  /// @throws InvalidArgument if it has 2^48 entries or more.
  Matrix(std::size_t rows, std::size_t cols)
      : rows_(rows), cols_(cols), entries_(detail::matrix_size(rows, cols)) {}
  /// @brief The matrix with these entries, row after row.
  /// @throws InvalidArgument unless there are `rows * cols` of them.
  Matrix(std::size_t rows, std::size_t cols, std::vector<F> entries)
      : rows_(rows), cols_(cols), entries_(std::move(entries)) {
    detail::require_entry_count(rows, cols, entries_.size());
  }
  /// @brief The matrix with these rows, as in `{{1, 2}, {3, 4}}`.
  /// @throws InvalidArgument if their lengths differ.
  Matrix(std::initializer_list<std::initializer_list<F>> rows)
      : rows_(rows.size()), cols_(rows.size() == 0 ? 0 : rows.begin()->size()) {
    for (const auto& row : rows) {
      detail::require_same_shape("Matrix: rows", 1, cols_, 1, row.size());
      entries_.insert(entries_.end(), row.begin(), row.end());
    }
  }
  /// @cond
  template <detail::Respelled<F> Other>
  Matrix(const Matrix<Other>&) {
    detail::refuse_respelled<Other, F>();
  }
  /// @endcond
  /// @brief A deep copy.
  Matrix(const Matrix& other) = default;
  /// @brief Takes the entries, and leaves `other` 0 by 0.
  Matrix(Matrix&& other) noexcept { swap(other); }
  /// @brief Copies or moves.
  Matrix& operator=(Matrix other) noexcept {
    swap(other);
    return *this;
  }

  /// @brief The identity matrix of side `n`.
  [[nodiscard]] static Matrix identity(std::size_t n) {
    Matrix result(n, n);
    for (std::size_t i = 0; i < n; ++i) result(i, i) = F(1);
    return result;
  }

  /// @brief The number of rows.
  [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
  /// @brief The number of columns.
  [[nodiscard]] std::size_t cols() const noexcept { return cols_; }
  /// @brief All entries, row after row.
  [[nodiscard]] std::span<F> entries() noexcept { return entries_; }
  /// @copydoc entries()
  [[nodiscard]] std::span<const F> entries() const noexcept { return entries_; }
  /// @brief One entry.
  /// @throws InvalidArgument if it lies outside the matrix.
  [[nodiscard]] F& operator()(std::size_t row, std::size_t col) { return entries_[at(row, col)]; }
  /// @copydoc operator()()
  [[nodiscard]] const F& operator()(std::size_t row, std::size_t col) const {
    return entries_[at(row, col)];
  }

  /// @brief The transpose.
  [[nodiscard]] Matrix transposed() const {
    Matrix result(cols_, rows_);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      result.entries_[i % cols_ * rows_ + i / cols_] = entries_[i];
    }
    return result;
  }
  /// @brief A power, in O(log exponent) products. The power 0 is the identity.
  /// @throws InvalidArgument unless the matrix is square.
  [[nodiscard]] Matrix pow(const Natural& exponent, const Context& context = {}) const {
    Matrix power(rows_, cols_);
    detail::erased_matrix_power(detail::field_of<F>(), detail::words_of(power.entries_.data()),
                                detail::words_of(entries_.data()), rows_, cols_, exponent, context);
    return power;
  }

  /// @brief Adds `other`.
  /// @throws InvalidArgument if the shapes differ.
  Matrix& operator+=(const Matrix& other) {
    detail::require_same_shape("Matrix sum", rows_, cols_, other.rows_, other.cols_);
    for (std::size_t i = 0; i < entries_.size(); ++i) entries_[i] += other.entries_[i];
    return *this;
  }
  /// @brief Subtracts `other`.
  /// @throws InvalidArgument if the shapes differ.
  Matrix& operator-=(const Matrix& other) {
    detail::require_same_shape("Matrix difference", rows_, cols_, other.rows_, other.cols_);
    for (std::size_t i = 0; i < entries_.size(); ++i) entries_[i] -= other.entries_[i];
    return *this;
  }
  /// @brief Multiplies every entry by `scalar`.
  Matrix& operator*=(F scalar) {
    for (auto& entry : entries_) entry *= scalar;
    return *this;
  }

  /// @brief The sum, as operator+=().
  friend Matrix operator+(Matrix a, const Matrix& b) { return std::move(a += b); }
  /// @brief The difference, as operator-=().
  friend Matrix operator-(Matrix a, const Matrix& b) { return std::move(a -= b); }
  /// @brief The negative.
  friend Matrix operator-(Matrix a) { return std::move(a *= F(-1)); }
  /// @brief The product with a scalar.
  friend Matrix operator*(Matrix a, const F& scalar) { return std::move(a *= scalar); }
  /// @brief The product with a scalar.
  friend Matrix operator*(const F& scalar, Matrix a) { return std::move(a *= scalar); }
  /// @brief Whether shapes and entries are equal.
  friend bool operator==(const Matrix& a, const Matrix& b) = default;
  /// @brief Writes the rows as `[[1, 2], [3, 4]]`.
  friend std::ostream& operator<<(std::ostream& out, const Matrix& a) {
    return detail::write_matrix(out, a);
  }

 private:
  [[nodiscard]] std::size_t at(std::size_t row, std::size_t col) const {
    if (row >= rows_ || col >= cols_) detail::throw_outside_matrix(row, col, rows_, cols_);
    return row * cols_ + col;
  }
  void swap(Matrix& other) noexcept {
    std::swap(rows_, other.rows_);
    std::swap(cols_, other.cols_);
    entries_.swap(other.entries_);
  }

  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  std::vector<F> entries_;
};

}  // namespace camelot
