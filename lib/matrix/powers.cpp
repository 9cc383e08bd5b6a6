// The powers of a square matrix, and the polynomial that relates them.
#include <algorithm>
#include <vector>

#include "camelot/core/error.hpp"
#include "camelot/matrix/characteristic.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "field/any_field.hpp"

namespace camelot::detail {
namespace {

void require_square_shape(const char* call, std::size_t rows, std::size_t cols) {
  if (rows == cols) return;
  throw InvalidArgument(text("{}: the matrix must be square, got {} by {}", call, rows, cols));
}

// Builds a basis v_0, v_1, ... in which each row is the last one times A, less its parts along all
// earlier ones. Where that leaves nothing, the rows span an invariant space, and a new chain starts
// from a unit vector outside it. In this basis A is a Hessenberg matrix, so the characteristic
// polynomial p_k of its first k rows is x p_(k-1), less the same parts of the chain's earlier p_j.
class KrylovChains {
 public:
  explicit KrylovChains(MatrixRef a)
      : field_(a.field),
        a_(a.words),
        side_(a.rows),
        rows_((side_ + 1) * side_ * field_.words()),
        polynomials_((side_ + 1) * (side_ + 1) * field_.words()),
        is_pivot_(side_) {
    field_.store(polynomial(0), 0, field_.one());
  }

  // Finds v_(k+1) and p_(k+1).
  void extend(std::size_t k) {
    add_pivot(k);
    const std::size_t words = field_.words();
    std::uint32_t* next = row(k + 1);
    for (std::size_t i = 0; i < side_; ++i) {
      if (field_.is_zero(row(k), i)) continue;
      const AnyElement factor = field_.sub({}, field_.load(row(k), i));
      field_.subtract_multiple(next, a_ + i * side_ * words, factor.data(), side_);
    }
    std::copy_n(polynomial(k), (k + 1) * words, polynomial(k + 1) + words);
    for (std::size_t j = 0; j <= k; ++j) {
      if (field_.is_zero(next, pivots_[j].column)) continue;
      const AnyElement part = field_.mul(field_.load(next, pivots_[j].column), pivots_[j].inverse);
      field_.subtract_multiple(next, row(j), part.data(), side_);
      if (j >= chain_)
        field_.subtract_multiple(polynomial(k + 1), polynomial(j), part.data(), j + 1);
    }
  }

  [[nodiscard]] std::uint32_t* polynomial(std::size_t k) {
    return polynomials_.data() + k * (side_ + 1) * field_.words();
  }

 private:
  // Every later row is 0 in this column.
  struct Pivot {
    std::size_t column;
    AnyElement inverse;
  };

  [[nodiscard]] std::uint32_t* row(std::size_t k) {
    return rows_.data() + k * side_ * field_.words();
  }

  void add_pivot(std::size_t k) {
    std::size_t column = 0;
    while (column < side_ && field_.is_zero(row(k), column)) ++column;
    if (column == side_) {
      chain_ = k;
      column = std::find(is_pivot_.begin(), is_pivot_.end(), false) - is_pivot_.begin();
      field_.store(row(k), column, field_.one());
    }
    is_pivot_[column] = true;
    pivots_.push_back({column, field_.inv(field_.load(row(k), column))});
  }

  AnyField field_;
  const std::uint32_t* a_;
  std::size_t side_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> polynomials_;
  std::vector<bool> is_pivot_;
  std::vector<Pivot> pivots_;
  std::size_t chain_ = 0;  // The first row of the current chain.
};

}  // namespace

void erased_matrix_power(FieldRef field, std::uint32_t* power, const std::uint32_t* a,
                         std::size_t rows, std::size_t cols, const Natural& exponent,
                         const Context& context) {
  require_square_shape("pow", rows, cols);
  const std::size_t words = rows * rows * field.words;
  if (exponent == 0) {
    const AnyField any(field);
    std::fill_n(power, words, 0);
    for (std::size_t i = 0; i < rows; ++i) any.store(power, i * rows + i, any.one());
    return;
  }
  std::copy_n(a, words, power);
  require_memory(context, false, 1.0 * sizeof *power * words, "a power of a matrix");
  std::vector<std::uint32_t> product(words);
  const auto multiply_by = [&](const std::uint32_t* factor) {
    check_cancelled(context);
    host_product(field, product.data(), power, factor, {rows, rows, rows}, {}, context);
    std::ranges::copy(product, power);
  };
  for (std::size_t bit = exponent.bit_width() - 1; bit-- > 0;) {
    multiply_by(power);
    if ((exponent.words()[bit / 32] >> bit % 32 & 1) != 0) multiply_by(a);
  }
}

void erased_characteristic(MatrixRef a, const Output& coefficients, const Context& context) {
  require_square_shape("characteristic_polynomial", a.rows, a.cols);
  const std::size_t length = a.rows + 1;
  require_memory(context, false, 2.0 * sizeof *a.words * a.field.words * length * length,
                 "a characteristic polynomial");
  KrylovChains chains(a);
  for (std::size_t k = 0; k < a.rows; ++k) {
    check_cancelled(context);
    chains.extend(k);
  }
  std::copy_n(chains.polynomial(a.rows), length * a.field.words, coefficients(length));
}

}  // namespace camelot::detail
