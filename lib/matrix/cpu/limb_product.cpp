// The matrix product modulo a prime of 33 to 64 bits, on the CPU's vectors.
//
// With b = low + 2^32 high, a b = a low + (a 2^32 mod p) high. Cutting a and a 2^32 into three
// digits makes that six products of halves, which add up in 64-bit lanes with no carries.
#include <algorithm>
#include <cstring>

#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "matrix/any_product.hpp"
#include "poly/engine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matrix/cpu/limb_product.cpp"
#include <hwy/foreach_target.h>

#include "field/limb_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR
bool multiply_limbs(FieldRef, std::uint32_t*, const std::uint32_t*, const std::uint32_t*,
                    const ProductShape&, bool, const Context&) {
  return false;
}
#else
constexpr std::size_t kDigits = 3;
constexpr int kDigitBits = 22;
// A tile's sums take three quarters of the registers.
constexpr std::size_t kRows = 4;
constexpr std::size_t kVectors = kLimbLanes == 8 ? 2 : 1;
constexpr std::size_t kCols = kVectors * kLimbLanes;
// A tile's rows stay in the first-level cache. Sums of twice as many terms would still fit.
constexpr std::size_t kInner = 256;
constexpr std::size_t kTaskRows = 256;
constexpr std::size_t kTaskCols = 256;

using TileSums = std::uint64_t[kRows][kDigits][kCols];

// `digits` has, for each k and row, the digits of a and then those of a 2^32.
HWY_NOINLINE void multiply_tile(const std::uint32_t* digits, const std::uint32_t* panel,
                                std::size_t inner, TileSums& out) {
  const hn::Repartition<std::uint32_t, LimbTag> halves;
  Limbs sums[kRows * kDigits][kVectors];
  for (auto& row : sums) std::fill_n(row, kVectors, splat_limb(0));
  for (std::size_t k = 0; k < inner; ++k, panel += 2 * kCols) {
    Limbs b[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v) {
      b[v] = hn::BitCast(LimbTag(), hn::LoadU(halves, panel + 2 * v * kLimbLanes));
    }
    for (int half = 0; half < 2; ++half) {
#pragma GCC unroll 12
      for (auto& sum : sums) {
        const Limbs a = hn::BitCast(LimbTag(), hn::Set(halves, *digits++));
        for (std::size_t v = 0; v < kVectors; ++v) sum[v] = hn::Add(sum[v], half_products(a, b[v]));
      }
      for (Limbs& limbs : b) limbs = hn::ShiftRight<32>(limbs);
    }
  }
#pragma GCC unroll 12
  for (std::size_t i = 0; i < kRows * kDigits; ++i) {
    for (std::size_t v = 0; v < kVectors; ++v) {
      hn::StoreU(sums[i][v], LimbTag(), out[i / kDigits][i % kDigits] + v * kLimbLanes);
    }
  }
}

// A rectangle of one product.
struct LimbTask {
  LimbArithmetic field;
  ProductShape shape;
  bool transposed;
  std::uint32_t* c;
  const std::uint32_t* a;
  const std::uint32_t* b;

  void pack_panels(std::uint32_t* panels, std::size_t first, std::size_t inner, std::size_t left,
                   std::size_t cols) const {
    for (std::size_t k = 0; k < inner; ++k) {
      for (std::size_t j = 0; j < cols; j += kCols) {
        std::uint32_t* to = panels + 2 * (j * inner + k * kCols);
        if (!transposed && j + kCols <= cols) {
          std::memcpy(to, b + 2 * ((first + k) * shape.cols + left + j), 8 * kCols);
          continue;
        }
        for (std::size_t i = 0, col = left + j; i < kCols; ++i, ++col) {
          const std::size_t at =
              transposed ? col * shape.inner + first + k : (first + k) * shape.cols + col;
          field.store(to, i, j + i < cols ? field.load(b, at) : 0);
        }
      }
    }
  }

  void pack_digits(std::uint32_t* digits, std::size_t first, std::size_t inner,
                   std::size_t top) const {
    const LimbArithmetic local = field;
    const auto shift = static_cast<std::uint64_t>((Uint128{1} << 96) % local.raw.prime);
    for (std::size_t i = 0; i < kRows; ++i) {
      const std::uint32_t* row = a + 2 * (std::min(top + i, shape.rows - 1) * shape.inner + first);
      for (std::size_t k = 0; k < inner; ++k) {
        const std::uint64_t x = local.lift(local.load(row, k));
        const std::uint64_t both[] = {x, local.raw.mul(x, shift)};
        for (std::size_t d = 0; d < 2 * kDigits; ++d) {
          digits[((2 * k + d / kDigits) * kRows + i) * kDigits + d % kDigits] =
              both[d / kDigits] >> d % kDigits * kDigitBits & ((1U << kDigitBits) - 1);
        }
      }
    }
  }

  void run(std::size_t top, std::size_t left, std::uint32_t* panels) const {
    const auto raw = field.raw;
    const std::size_t bottom = std::min(shape.rows, top + kTaskRows);
    const std::size_t cols = std::min(shape.cols - left, kTaskCols);
    std::uint32_t digits[2 * kInner * kRows * kDigits];
    TileSums sums;
    for (std::size_t first = 0; first < shape.inner; first += kInner) {
      const std::size_t inner = std::min(kInner, shape.inner - first);
      pack_panels(panels, first, inner, left, cols);
      for (std::size_t row = top; row < bottom; row += kRows) {
        pack_digits(digits, first, inner, row);
        for (std::size_t col = 0; col < cols; col += kCols) {
          multiply_tile(digits, panels + 2 * col * inner, inner, sums);
          for (std::size_t i = 0; i < std::min(kRows, bottom - row); ++i) {
            std::uint32_t* out = c + 2 * ((row + i) * shape.cols + left + col);
            for (std::size_t j = 0; j < std::min(kCols, cols - col); ++j) {
              const std::uint64_t x =
                  raw.reduce(sums[i][0][j] + (Uint128{sums[i][1][j]} << kDigitBits) +
                             (Uint128{sums[i][2][j]} << 2 * kDigitBits));
              field.store(out, j, first == 0 ? x : raw.add(x, field.load(out, j)));
            }
          }
        }
      }
    }
  }
};

bool multiply_limbs(FieldRef field, std::uint32_t* c, const std::uint32_t* a,
                    const std::uint32_t* b, const ProductShape& shape, bool transposed,
                    const Context& context) {
  constexpr std::size_t kSharedMacs = std::size_t{1} << 21;
  const std::size_t across = ceil_div(shape.cols, kTaskCols);
  const std::size_t each = across * ceil_div(shape.rows, kTaskRows);
  const std::size_t cols = std::min(round_up(shape.cols, kCols), kTaskCols);
  const std::size_t inner = std::min(shape.inner, kInner);
  const std::size_t grain =
      ceil_div(kSharedMacs, std::min(shape.rows, kTaskRows) * shape.inner * cols);
  const LimbArithmetic arithmetic(field);
  parallel_ranges(context, shape.batch * each, grain, [&](std::size_t begin, std::size_t end) {
    const HostWords panels = allocate_words(2 * inner * cols);
    for (std::size_t task = begin; task < end; ++task) {
      const std::size_t skip = 2 * (task / each);
      const LimbTask product{arithmetic,
                             shape,
                             transposed,
                             c + skip * shape.rows * shape.cols,
                             a + skip * shape.rows * shape.inner,
                             b + skip * shape.inner * shape.cols};
      product.run(task % each / across * kTaskRows, task % across * kTaskCols, panels.get());
    }
  });
  return true;
}
#endif

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {

HWY_EXPORT(multiply_limbs);

bool limb_product(FieldRef field, std::uint32_t* c, const std::uint32_t* a, const std::uint32_t* b,
                  const ProductShape& shape, bool transposed, const Context& context) {
  return HWY_DYNAMIC_DISPATCH(multiply_limbs)(field, c, a, b, shape, transposed, context);
}

}  // namespace camelot::detail
#endif
