#include "camelot/matrix/dynamic_matrix.hpp"

#include <algorithm>
#include <ostream>

#include "camelot/matrix/characteristic.hpp"
#include "poly/dynamic_calls.hpp"

namespace camelot {

using detail::arithmetic_of;
using detail::BatchOperation;
using detail::common_field;
using detail::data_of;
using detail::dynamic_output;
using detail::MatrixRef;

namespace {

MatrixRef ref_of(const DynamicVector& entries, std::size_t rows, std::size_t cols) {
  return {arithmetic_of(entries.field()).ref(), data_of(entries), rows, cols};
}

MatrixRef ref_of(const DynamicMatrix& a) { return ref_of(a.entries(), a.rows(), a.cols()); }

DynamicVector product(const DynamicMatrix& a, const DynamicVector& b, const ProductShape& shape,
                      const ProductOptions& options, const Context& context) {
  DynamicVector c(common_field("matrix product", a.field(), b.field()),
                  detail::matrix_size(shape.rows, shape.cols));
  detail::host_product(ref_of(a).field, data_of(c), data_of(a.entries()), data_of(b), shape,
                       options, context);
  return c;
}

std::optional<DynamicVector> solution(const DynamicMatrix& a, const DynamicVector& b,
                                      std::size_t rows, std::size_t cols, const Context& context) {
  DynamicVector x(common_field("solve", a.field(), b.field()), 0);
  if (!detail::erased_solve(ref_of(a), ref_of(b, rows, cols), dynamic_output(x), context))
    return std::nullopt;
  return x;
}

}  // namespace

DynamicMatrix::DynamicMatrix(const DynamicField& field, std::size_t rows, std::size_t cols)
    : rows_(rows), cols_(cols), entries_(field, detail::matrix_size(rows, cols)) {}

DynamicMatrix::DynamicMatrix(std::size_t rows, std::size_t cols, DynamicVector entries)
    : rows_(rows), cols_(cols), entries_(std::move(entries)) {
  detail::require_entry_count(rows, cols, entries_.size());
}

DynamicMatrix::DynamicMatrix(
    const DynamicField& field,
    std::initializer_list<std::initializer_list<detail::ListedInteger>> rows)
    : DynamicMatrix(field, rows.size(), rows.size() == 0 ? 0 : rows.begin()->size()) {
  std::size_t next = 0;
  for (const auto& row : rows) {
    detail::require_same_shape("DynamicMatrix: rows", 1, cols_, 1, row.size());
    const DynamicVector residues(field, row);
    for (std::size_t j = 0; j < cols_; ++j) entries_.set(next++, residues[j]);
  }
}

DynamicMatrix& DynamicMatrix::operator=(DynamicMatrix other) noexcept {
  rows_ = other.rows_;
  cols_ = other.cols_;
  entries_ = std::move(other.entries_);
  return *this;
}

DynamicMatrix DynamicMatrix::identity(const DynamicField& field, std::size_t n) {
  DynamicMatrix result(field, n, n);
  for (std::size_t i = 0; i < n; ++i) result.set(i, i, field(1));
  return result;
}

std::size_t DynamicMatrix::at(std::size_t row, std::size_t col) const {
  if (row >= rows_ || col >= cols_) detail::throw_outside_matrix(row, col, rows_, cols_);
  return row * cols_ + col;
}

DynamicMatrix DynamicMatrix::transposed() const {
  DynamicMatrix result(field(), cols_, rows_);
  const std::size_t words = arithmetic_of(field()).words();
  for (std::size_t i = 0; i < rows_ * cols_; ++i) {
    std::copy_n(data_of(entries_) + i * words, words,
                data_of(result.entries_) + (i % cols_ * rows_ + i / cols_) * words);
  }
  return result;
}

DynamicMatrix DynamicMatrix::pow(const Natural& exponent, const Context& context) const {
  DynamicMatrix power(field(), rows_, cols_);
  detail::erased_matrix_power(arithmetic_of(field()).ref(), data_of(power.entries_),
                              data_of(entries_), rows_, cols_, exponent, context);
  return power;
}

DynamicMatrix& DynamicMatrix::operator+=(const DynamicMatrix& other) {
  detail::require_same_shape("Matrix sum", rows_, cols_, other.rows_, other.cols_);
  arithmetic_of(common_field("Matrix sum", field(), other.field()))
      .combine(BatchOperation::add, data_of(entries_), data_of(entries_), data_of(other.entries_),
               entries_.size());
  return *this;
}

DynamicMatrix& DynamicMatrix::operator-=(const DynamicMatrix& other) {
  detail::require_same_shape("Matrix difference", rows_, cols_, other.rows_, other.cols_);
  arithmetic_of(common_field("Matrix difference", field(), other.field()))
      .combine(BatchOperation::sub, data_of(entries_), data_of(entries_), data_of(other.entries_),
               entries_.size());
  return *this;
}

DynamicMatrix& DynamicMatrix::operator*=(const DynamicElement& scalar) {
  arithmetic_of(common_field("a product", field(), scalar.field()))
      .scale(data_of(entries_), data_of(entries_), detail::DynamicAccess::words(scalar),
             entries_.size());
  return *this;
}

DynamicMatrix& DynamicMatrix::operator*=(const DynamicMatrix& other) {
  return *this = multiply(*this, other);
}

std::ostream& operator<<(std::ostream& out, const DynamicMatrix& a) {
  return detail::write_matrix(out, a);
}

DynamicMatrix multiply(const DynamicMatrix& a, const DynamicMatrix& b, const Context& context,
                       const ProductOptions& options) {
  const auto shape =
      detail::product_shape(a.rows(), a.cols(), b.rows(), b.cols(), options.transpose_right);
  return {shape.rows, shape.cols, product(a, b.entries(), shape, options, context)};
}

DynamicVector multiply(const DynamicMatrix& a, const DynamicVector& x, const Context& context) {
  return product(a, x, detail::product_shape(a.rows(), a.cols(), x.size(), 1, false), {}, context);
}

DynamicMatrix operator*(const DynamicMatrix& a, const DynamicMatrix& b) { return multiply(a, b); }

DynamicVector operator*(const DynamicMatrix& a, const DynamicVector& x) { return multiply(a, x); }

std::size_t rank(const DynamicMatrix& a, const Context& context) {
  return detail::erased_rank(ref_of(a), context);
}

DynamicElement determinant(const DynamicMatrix& a, const Context& context) {
  DynamicElement value(a.field());
  detail::erased_determinant(ref_of(a), data_of(value), context);
  return value;
}

std::optional<DynamicVector> solve(const DynamicMatrix& a, const DynamicVector& b,
                                   const Context& context) {
  return solution(a, b, b.size(), 1, context);
}

std::optional<DynamicMatrix> solve(const DynamicMatrix& a, const DynamicMatrix& b,
                                   const Context& context) {
  auto x = solution(a, b.entries(), b.rows(), b.cols(), context);
  if (!x) return std::nullopt;
  return DynamicMatrix(a.cols(), b.cols(), std::move(*x));
}

std::optional<DynamicMatrix> inverse(const DynamicMatrix& a, const Context& context) {
  DynamicVector x(a.field(), 0);
  if (!detail::erased_inverse(ref_of(a), dynamic_output(x), context)) return std::nullopt;
  return DynamicMatrix(a.rows(), a.rows(), std::move(x));
}

DynamicMatrix kernel(const DynamicMatrix& a, const Context& context) {
  DynamicVector basis(a.field(), 0);
  const std::size_t rows = detail::erased_kernel(ref_of(a), dynamic_output(basis), context);
  return {rows, a.cols(), std::move(basis)};
}

EchelonForm<DynamicMatrix> echelon_form(const DynamicMatrix& a, const Context& context) {
  DynamicVector reduced(a.field(), 0);
  auto pivots = detail::erased_echelon(ref_of(a), dynamic_output(reduced), context);
  return {{a.rows(), a.cols(), std::move(reduced)}, std::move(pivots)};
}

DynamicPoly characteristic_polynomial(const DynamicMatrix& a, const Context& context) {
  DynamicVector coefficients(a.field(), 0);
  detail::erased_characteristic(ref_of(a), dynamic_output(coefficients), context);
  return DynamicPoly(std::move(coefficients));
}

}  // namespace camelot
