/// @file
/// @brief Matrices over a DynamicField.
///
/// Each call has the cost, limits and errors of its namesake for Matrix, and runs the same code. It
/// also throws InvalidArgument if its arguments' primes differ.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <optional>
#include <utility>

#include "camelot/field/dynamic_field.hpp"
#include "camelot/matrix/elimination.hpp"
#include "camelot/poly/dynamic_poly.hpp"

namespace camelot {

/// @brief As Matrix, over a prime chosen at run time. Either side may be 0.
/// @snippet fields.cpp dynamic-field
class DynamicMatrix {
 public:
  /// @brief The zero matrix of this shape.
  /// @throws InvalidArgument if it has 2^48 entries or more.
  DynamicMatrix(const DynamicField& field, std::size_t rows, std::size_t cols);
  /// @brief The matrix with these entries, row after row.
  /// @throws InvalidArgument unless there are `rows * cols` of them.
  DynamicMatrix(std::size_t rows, std::size_t cols, DynamicVector entries);
  /// @brief The matrix with the residues of these rows, as in `{{1, 2}, {3, 4}}`.
  /// @throws InvalidArgument if their lengths differ.
  DynamicMatrix(const DynamicField& field,
                std::initializer_list<std::initializer_list<detail::ListedInteger>> rows);
  /// @brief A deep copy.
  DynamicMatrix(const DynamicMatrix& other) = default;
  /// @brief Takes the entries, and leaves `other` 0 by 0.
  DynamicMatrix(DynamicMatrix&& other) noexcept
      : rows_(std::exchange(other.rows_, 0)),
        cols_(std::exchange(other.cols_, 0)),
        entries_(std::move(other.entries_)) {}
  /// @brief Copies or moves, the field included.
  DynamicMatrix& operator=(DynamicMatrix other) noexcept;

  /// @brief The identity matrix of side `n`.
  [[nodiscard]] static DynamicMatrix identity(const DynamicField& field, std::size_t n);

  /// @brief Its field.
  [[nodiscard]] const DynamicField& field() const noexcept { return entries_.field(); }
  /// @brief The number of rows.
  [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
  /// @brief The number of columns.
  [[nodiscard]] std::size_t cols() const noexcept { return cols_; }
  /// @brief All entries, row after row.
  [[nodiscard]] const DynamicVector& entries() const noexcept { return entries_; }
  /// @brief A copy of one entry. See set() for changing one.
  /// @throws InvalidArgument if it lies outside the matrix.
  [[nodiscard]] const DynamicElement operator()(std::size_t row, std::size_t col) const {
    return entries_[at(row, col)];
  }
  /// @brief Changes one entry.
  /// @throws InvalidArgument if it lies outside the matrix.
  void set(std::size_t row, std::size_t col, const DynamicElement& entry) {
    entries_.set(at(row, col), entry);
  }
  /// @brief The transpose.
  [[nodiscard]] DynamicMatrix transposed() const;
  /// @brief A power of a square matrix; see Matrix::pow().
  [[nodiscard]] DynamicMatrix pow(const Natural& exponent, const Context& context = {}) const;

  /// @brief Adds `other`.
  /// @throws InvalidArgument if the shapes differ.
  DynamicMatrix& operator+=(const DynamicMatrix& other);
  /// @brief Subtracts `other`.
  /// @throws InvalidArgument if the shapes differ.
  DynamicMatrix& operator-=(const DynamicMatrix& other);
  /// @brief Multiplies every entry by `scalar`.
  DynamicMatrix& operator*=(const DynamicElement& scalar);
  /// @brief Multiplies on the right by `other`; see multiply().
  DynamicMatrix& operator*=(const DynamicMatrix& other);

  /// @brief The sum, as operator+=().
  friend DynamicMatrix operator+(DynamicMatrix a, const DynamicMatrix& b) {
    return std::move(a += b);
  }
  /// @brief The difference, as operator-=().
  friend DynamicMatrix operator-(DynamicMatrix a, const DynamicMatrix& b) {
    return std::move(a -= b);
  }
  /// @brief The negative.
  friend DynamicMatrix operator-(DynamicMatrix a) { return std::move(a *= a.field()(-1)); }
  /// @brief The product with a scalar.
  friend DynamicMatrix operator*(DynamicMatrix a, const DynamicElement& b) {
    return std::move(a *= b);
  }
  /// @brief The product with a scalar.
  friend DynamicMatrix operator*(const DynamicElement& a, DynamicMatrix b) {
    return std::move(b *= a);
  }
  /// @brief Whether fields, shapes and entries are equal. It never throws.
  friend bool operator==(const DynamicMatrix&, const DynamicMatrix&) = default;

 private:
  [[nodiscard]] std::size_t at(std::size_t row, std::size_t col) const;

  std::size_t rows_;
  std::size_t cols_;
  DynamicVector entries_;
};

/// @brief Writes the rows as `[[1, 2], [3, 4]]`.
std::ostream& operator<<(std::ostream& out, const DynamicMatrix& a);
/// @brief The product.
[[nodiscard]] DynamicMatrix multiply(const DynamicMatrix& a, const DynamicMatrix& b,
                                     const Context& context = {},
                                     const ProductOptions& options = {});
/// @brief The product with a column.
[[nodiscard]] DynamicVector multiply(const DynamicMatrix& a, const DynamicVector& x,
                                     const Context& context = {});
/// @brief The product, as multiply() with the default context.
[[nodiscard]] DynamicMatrix operator*(const DynamicMatrix& a, const DynamicMatrix& b);
/// @brief The product with a column, as multiply() with the default context.
[[nodiscard]] DynamicVector operator*(const DynamicMatrix& a, const DynamicVector& x);
/// @brief The number of independent rows.
[[nodiscard]] std::size_t rank(const DynamicMatrix& a, const Context& context = {});
/// @brief The determinant of a square matrix.
[[nodiscard]] DynamicElement determinant(const DynamicMatrix& a, const Context& context = {});
/// @brief A solution of `a * x == b`, or nothing if there is none.
[[nodiscard]] std::optional<DynamicVector> solve(const DynamicMatrix& a, const DynamicVector& b,
                                                 const Context& context = {});
/// @brief solve() for all the columns of `b` at once; nothing unless each has a solution.
[[nodiscard]] std::optional<DynamicMatrix> solve(const DynamicMatrix& a, const DynamicMatrix& b,
                                                 const Context& context = {});
/// @brief The inverse of a square matrix, or nothing if it is singular.
[[nodiscard]] std::optional<DynamicMatrix> inverse(const DynamicMatrix& a,
                                                   const Context& context = {});
/// @brief A basis of the vectors x with `a * x == 0`, one to a row.
[[nodiscard]] DynamicMatrix kernel(const DynamicMatrix& a, const Context& context = {});
/// @brief The reduced row echelon form.
[[nodiscard]] EchelonForm<DynamicMatrix> echelon_form(const DynamicMatrix& a,
                                                      const Context& context = {});
/// @brief The determinant of x I - `a`, for a square matrix.
[[nodiscard]] DynamicPoly characteristic_polynomial(const DynamicMatrix& a,
                                                    const Context& context = {});

}  // namespace camelot
