// One step of Yates's algorithm is a matrix product: the base times the transpose of the vector cut
// into rows of s. That transforms the lowest digit of the index and makes it the highest, so after
// k steps the digits are back in order.
#include "camelot/matrix/yates.hpp"

#include <algorithm>
#include <tuple>

#include "camelot/core/error.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/matrix/product.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/integer.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "matrix/any_product.hpp"

namespace camelot::detail {
namespace {

constexpr unsigned kMaxPower = 64;
constexpr std::size_t kMaxLength = std::size_t{1} << 48;
constexpr ProductOptions kStep{.levels = 0, .transpose_right = true};

// The longest vector on the way: max(t, s)^k.
std::size_t longest(const KroneckerPower& matrix) {
  if (matrix.rows == 0 || matrix.cols == 0) throw InvalidArgument("yates: the base is empty");
  const std::size_t side = std::max(matrix.rows, matrix.cols);
  std::size_t length = 1;
  for (unsigned step = 0; step < matrix.k; ++step, length *= side) {
    if (matrix.k > kMaxPower || length > (kMaxLength - 1) / side) {
      throw InvalidArgument(text(
          "yates: {}^{} is past the limits of 2^48 elements and a power of 64", side, matrix.k));
    }
  }
  return length;
}

void require_size(const char* what, std::size_t size, std::size_t side, unsigned k) {
  if (size == power(side, k)) return;
  throw InvalidArgument(
      text("yates: the {} must have {} elements, got {}", what, power(side, k), size));
}

void require_vectors(const KroneckerPower& matrix, const Context& context) {
  constexpr double kVectors = 3;
  require_memory(context, false,
                 kVectors * sizeof(std::uint32_t) * static_cast<double>(matrix.field.words) *
                     static_cast<double>(longest(matrix)),
                 "yates");
}

ProductShape step_shape(const KroneckerPower& matrix, unsigned step) {
  return {matrix.rows, matrix.cols,
          power(matrix.rows, step) * power(matrix.cols, matrix.k - 1 - step)};
}

}  // namespace

std::size_t check_host_yates(const KroneckerPower& matrix, std::size_t input_size,
                             const Context& context) {
  std::ignore = longest(matrix);
  require_size("input", input_size, matrix.cols, matrix.k);
  require_vectors(matrix, context);
  return power(matrix.rows, matrix.k);
}

void host_yates(const KroneckerPower& matrix, std::uint32_t* output, const std::uint32_t* input,
                const Context& context) {
  const std::size_t words = matrix.field.words;
  double entries = 0;
  for (unsigned step = 0; step < matrix.k; ++step) {
    entries += 1.0 * word_products_for(matrix.field) * matrix.rows * step_shape(matrix, step).cols;
  }
  const double copied = 1.0 * words * (power(matrix.cols, matrix.k) + power(matrix.rows, matrix.k));
  const double each = kProfile.matrix.thin_entry + kProfile.matrix.mac * matrix.cols;
  if (use_gpu(context, shared_seconds(context, each * entries),
              kProfile.matrix.gpu_thin_entry * entries + kProfile.gpu.copy_word * copied)) {
    if constexpr (kWithCuda) {
      const std::size_t input_size = power(matrix.cols, matrix.k);
      const std::size_t output_size = power(matrix.rows, matrix.k);
      const DeviceVector<std::uint32_t> from({input, input_size * words}, context);
      DeviceVector<std::uint32_t> to(output_size * words, context);
      device_yates(matrix, {to.data(), output_size}, {from.data(), input_size}, context);
      gpu::download(output, to.data(), to.size() * sizeof *output, context);
    }
    return;
  }
  if (matrix.k == 0) std::copy_n(input, words, output);
  std::vector<std::uint32_t> current;
  for (unsigned step = 0; step < matrix.k; ++step) {
    check_cancelled(context);
    const ProductShape shape = step_shape(matrix, step);
    std::vector<std::uint32_t> next(step + 1 < matrix.k ? shape.rows * shape.cols * words : 0);
    any_product(matrix.field, next.empty() ? output : next.data(), matrix.base,
                step == 0 ? input : current.data(), shape, kStep, context, false);
    current.swap(next);
  }
}

void device_yates(const KroneckerPower& matrix, DeviceSpan<std::uint32_t> output,
                  DeviceSpan<const std::uint32_t> input, const Context& context) {
  std::ignore = longest(matrix);
  require_size("input", input.size(), matrix.cols, matrix.k);
  require_size("output", output.size(), matrix.rows, matrix.k);
  const std::size_t words = matrix.field.words;
  const DeviceVector<std::uint32_t> base({matrix.base, matrix.rows * matrix.cols * words}, context);
  DeviceVector<std::uint32_t> current;
  for (unsigned step = 0; step < matrix.k; ++step) {
    check_cancelled(context);
    const ProductShape shape = step_shape(matrix, step);
    const std::size_t size = shape.rows * shape.cols;
    DeviceVector<std::uint32_t> next(size * words, context);
    any_product(matrix.field, next.data(), base.data(), input.data(), shape, kStep, context, true);
    current = std::move(next);
    input = {current.data(), size};
  }
  if constexpr (kWithCuda) {
    if (input.data() == output.data()) return;
    gpu::copy(output.data(), input.data(), output.size() * words * sizeof(std::uint32_t), context);
  }
}

YatesSplit split_yates(const KroneckerPower& matrix, unsigned l, const Context& context) {
  if (matrix.rows < matrix.cols || l > matrix.k) {
    throw InvalidArgument(
        text("yates_extension: needs t >= s and l <= k, got t = {}, s = {}, l = {} and k = {}",
             matrix.rows, matrix.cols, l, matrix.k));
  }
  KroneckerPower low = matrix;
  KroneckerPower high = matrix;
  low.k = l;
  high.k = matrix.k - l;
  const std::size_t slices = longest(high);
  const auto prime = Natural::from_words({matrix.field.prime, matrix.field.words});
  if (prime < slices) {
    throw InvalidArgument(
        text("yates_extension: {} slices need as many field elements, and the modulus is {}",
             slices, to_string(prime)));
  }
  require_vectors(low, context);
  require_vectors(high, context);
  return {slices, power(matrix.cols, low.k), power(matrix.cols, high.k)};
}

void YatesSplit::require_index(std::uint64_t index) const {
  if (index / low_size < high_size) return;
  throw InvalidArgument(text("yates_extension: the index {} is outside a vector of length {}",
                             index, low_size * high_size));
}

}  // namespace camelot::detail
