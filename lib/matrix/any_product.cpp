#include "matrix/any_product.hpp"

#include <algorithm>

#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "field/arithmetic.hpp"
#include "field/residue/residue_basis.hpp"
#include "matrix/word_product.hpp"

namespace camelot::detail {
namespace {

// With 64-bit entries: the least inner side and width that repay packing for the vector kernel, and
// the least side at which word primes, with their Strassen levels, overtake it.
constexpr std::size_t kLeastPacked = 6;
constexpr std::size_t kLimbResidueSide = 4096;

template <class Arithmetic>
void direct_product(const Arithmetic& field, std::uint32_t* c, const std::uint32_t* a,
                    const std::uint32_t* b, const ProductShape& shape, bool transposed,
                    const Context& context) {
  constexpr std::size_t kTaskBytes = std::size_t{1} << 21;
  const std::size_t step = transposed ? 1 : shape.cols;
  const auto run = [=](std::size_t begin, std::size_t end) {
    const Arithmetic local = field;  // A copy, which no store can change.
    // Rows are counted through the whole batch.
    for (std::size_t row = begin / shape.cols, col = begin % shape.cols; begin < end;
         ++row, col = 0) {
      const std::size_t right = row / shape.rows * shape.inner * shape.cols;
      for (; col < shape.cols && begin < end; ++col, ++begin) {
        const std::size_t first = right + (transposed ? col * shape.inner : col);
        typename Arithmetic::Sum sum{};
#pragma GCC unroll 2
        for (std::size_t k = 0; k < shape.inner; ++k) {
          local.accumulate(sum, local.load(a, row * shape.inner + k),
                           local.load(b, first + k * step));
        }
        local.store(c, begin, local.total(sum));
      }
    }
  };
  parallel_ranges(context, shape.batch * shape.rows * shape.cols,
                  ceil_div(kTaskBytes / sizeof(typename Arithmetic::Element), shape.inner + 1),
                  run);
}

void word_product(FieldRef field, std::uint32_t* c, const std::uint32_t* a, const std::uint32_t* b,
                  const ProductShape& shape, const ProductOptions& options, const Context& context,
                  bool on_gpu) {
  const auto [rows, inner, cols, batch] = shape;
  const View result{c, rows, cols, cols, batch};
  const ConstView left{a, rows, inner, inner, batch};
  const RightFactor right{options.transpose_right ? ConstView{b, cols, inner, inner, batch}
                                                  : ConstView{b, inner, cols, cols, batch},
                          options.transpose_right};
  if (!on_gpu) {
    cpu_multiply(field.word_modulus(), result, left, right, options.levels, context);
  } else if constexpr (kWithCuda) {
    gpu_multiply(field.word_modulus(), result, left, right, options.levels, context);
  }
}

}  // namespace

void any_product(FieldRef field, std::uint32_t* c, const std::uint32_t* a, const std::uint32_t* b,
                 const ProductShape& shape, const ProductOptions& options, const Context& context,
                 bool on_gpu) {
  if (field.words == 1) return word_product(field, c, a, b, shape, options, context, on_gpu);
  const std::size_t a_size = shape.batch * shape.rows * shape.inner;
  const std::size_t b_size = shape.batch * shape.inner * shape.cols;
  const std::size_t c_size = shape.batch * shape.rows * shape.cols;
  const std::size_t entries = a_size + b_size + c_size;
  const bool transposed = options.transpose_right;
  if (!on_gpu && field.words == 2 && options.levels.value_or(0) == 0 &&
      std::min({shape.rows, shape.inner, shape.cols}) < kLimbResidueSide) {
    const bool packs = shape.rows > 1 && std::min(shape.inner, shape.cols) >= kLeastPacked;
    if (packs && limb_product(field, c, a, b, shape, transposed, context)) return;
    return direct_product(LimbArithmetic(field), c, a, b, shape, transposed, context);
  }
  if (!on_gpu && direct_is_faster(field, static_cast<double>(c_size) * shape.inner, entries)) {
    return direct_product(HostArithmetic(field), c, a, b, shape, transposed, context);
  }

  const Context inner = inner_context(context, thread_count(context));
  const ResidueBasis basis(field, shape.inner, inner, on_gpu);
  basis.require_room(entries);
  const ResiduePlanes left = basis.split(a, a_size);
  const ResiduePlanes right = basis.split(b, b_size);
  const ResiduePlanes result = basis.allocate(c_size);
  for (std::size_t j = 0; j < basis.size(); ++j) {
    check_cancelled(context);
    word_product(ResidueBasis::word_field(j), result[j], left[j], right[j], shape, options, inner,
                 on_gpu);
  }
  basis.join(c, result);
}

}  // namespace camelot::detail
