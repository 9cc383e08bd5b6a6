/// @file
/// @brief Field operations on whole arrays, on the CPU or the GPU, from a plain C++ compiler.
///
/// Each operation comes in two forms. The form on vectors computes where Context::device says, and
/// Device::automatic takes the GPU only for powers that repay the copies. The form on DeviceSpan
/// always uses the GPU: it puts its work on Context::stream and does not wait for it.
///
/// The library has kernels for 32, 64, 256, 384, 512 and 1024 bits and for secp256k1's field.
/// Another width runs at the next one up. For such a width, and for other primes that fold, a
/// product costs two of the kernel's; a kernel of your own has neither cost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/device_vector.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/field/zp.hpp"

namespace camelot {
namespace detail {

enum class BatchOperation { add, sub, mul, square, pow, inv };

// An operation with one input has `b` equal to `a`.
struct Batch {
  BatchOperation operation;
  std::size_t count;
  std::uint32_t* out;
  const std::uint32_t* a;
  const std::uint32_t* b;
  const std::uint32_t* exponent = nullptr;
  std::size_t exponent_words = 0;
};

void require_same_length(BatchOperation operation, std::size_t first, std::size_t second);
// Both take the exponent in host memory.
void run_host_batch(FieldRef field, const Batch& batch, const Context& context);
void run_device_batch(FieldRef field, const Batch& batch, const Context& context);

template <class Out, class In>
[[nodiscard]] Batch make_batch(BatchOperation operation, Out& out, const In& a, const In& b,
                               const Natural& exponent) {
  require_same_length(operation, a.size(), b.size());
  require_same_length(operation, a.size(), out.size());
  return {operation,
          a.size(),
          words_of(out.data()),
          words_of(a.data()),
          words_of(b.data()),
          exponent.words().data(),
          exponent.words().size()};
}

template <class F>
[[nodiscard]] std::vector<F> on_vectors(BatchOperation operation, const std::vector<F>& a,
                                        const std::vector<F>& b, const Context& context,
                                        const Natural& exponent = {}) {
  std::vector<F> out(a.size());
  run_host_batch(field_of<F>(), make_batch(operation, out, a, b, exponent), context);
  return out;
}

template <class F>
void on_spans(BatchOperation operation, DeviceSpan<F> out, DeviceSpan<const F> a,
              DeviceSpan<const F> b, const Context& context, const Natural& exponent = {}) {
  run_device_batch(field_of<F>(), make_batch(operation, out, a, b, exponent), context);
}

// Not deduced, so that a span of mutable elements converts.
template <class F>
using DeviceInput = DeviceSpan<const std::type_identity_t<F>>;

}  // namespace detail

/// @brief The sums `a[i] + b[i]`, in O(n).
/// @throws InvalidArgument if the lengths differ.
template <PrimeField F>
[[nodiscard]] std::vector<F> batch_add(const std::vector<F>& a, const std::vector<F>& b,
                                       const Context& context = {}) {
  return detail::on_vectors(detail::BatchOperation::add, a, b, context);
}
/// @brief Sets `out[i] = a[i] + b[i]` in GPU memory, in O(n).
/// @throws InvalidArgument if the lengths differ, or `out` overlaps an input without being it.
template <PrimeField F>
void batch_add(DeviceSpan<F> out, detail::DeviceInput<F> a, detail::DeviceInput<F> b,
               const Context& context = {}) {
  detail::on_spans(detail::BatchOperation::add, out, a, b, context);
}

/// @brief The differences `a[i] - b[i]`, in O(n).
/// @throws InvalidArgument if the lengths differ.
template <PrimeField F>
[[nodiscard]] std::vector<F> batch_sub(const std::vector<F>& a, const std::vector<F>& b,
                                       const Context& context = {}) {
  return detail::on_vectors(detail::BatchOperation::sub, a, b, context);
}
/// @brief Sets `out[i] = a[i] - b[i]` in GPU memory, in O(n).
/// @throws InvalidArgument if the lengths differ, or `out` overlaps an input without being it.
template <PrimeField F>
void batch_sub(DeviceSpan<F> out, detail::DeviceInput<F> a, detail::DeviceInput<F> b,
               const Context& context = {}) {
  detail::on_spans(detail::BatchOperation::sub, out, a, b, context);
}

/// @brief The products `a[i] * b[i]`, in O(n).
/// @throws InvalidArgument if the lengths differ.
template <PrimeField F>
[[nodiscard]] std::vector<F> batch_mul(const std::vector<F>& a, const std::vector<F>& b,
                                       const Context& context = {}) {
  return detail::on_vectors(detail::BatchOperation::mul, a, b, context);
}
/// @brief Sets `out[i] = a[i] * b[i]` in GPU memory, in O(n).
/// @throws InvalidArgument if the lengths differ, or `out` overlaps an input without being it.
template <PrimeField F>
void batch_mul(DeviceSpan<F> out, detail::DeviceInput<F> a, detail::DeviceInput<F> b,
               const Context& context = {}) {
  detail::on_spans(detail::BatchOperation::mul, out, a, b, context);
}

/// @brief The squares of `a[i]`, in O(n).
template <PrimeField F>
[[nodiscard]] std::vector<F> batch_square(const std::vector<F>& a, const Context& context = {}) {
  return detail::on_vectors(detail::BatchOperation::square, a, a, context);
}
/// @brief Sets `out[i]` to the square of `a[i]` in GPU memory, in O(n).
/// @throws InvalidArgument if the lengths differ, or `out` overlaps an input without being it.
template <PrimeField F>
void batch_square(DeviceSpan<F> out, detail::DeviceInput<F> a, const Context& context = {}) {
  detail::on_spans(detail::BatchOperation::square, out, a, a, context);
}

/// @brief The powers of `a[i]`, in O(log exponent) products each. 0^0 is 1.
template <PrimeField F>
[[nodiscard]] std::vector<F> batch_pow(const std::vector<F>& a, const Natural& exponent,
                                       const Context& context = {}) {
  return detail::on_vectors(detail::BatchOperation::pow, a, a, context, exponent);
}
/// @brief Sets `out[i]` to a power of `a[i]` in GPU memory, in O(log exponent) products each.
/// 0^0 is 1.
/// @throws InvalidArgument if the lengths differ, or `out` overlaps an input without being it.
template <PrimeField F>
void batch_pow(DeviceSpan<F> out, detail::DeviceInput<F> a, const Natural& exponent,
               const Context& context = {}) {
  detail::on_spans(detail::BatchOperation::pow, out, a, a, context, exponent);
}

/// @brief The inverses of `a[i]`, by Montgomery's trick: about three products each.
///
/// A zero stays zero, and changes no other result.
template <PrimeField F>
[[nodiscard]] std::vector<F> batch_inv(const std::vector<F>& a, const Context& context = {}) {
  return detail::on_vectors(detail::BatchOperation::inv, a, a, context);
}
/// @brief Sets `out[i]` to the inverse of `a[i]`, or 0 for 0, in GPU memory, in O(n).
///
/// If `out` is `a`, the call takes working memory of the same size.
/// @throws InvalidArgument if the lengths differ, or `out` overlaps an input without being it.
template <PrimeField F>
void batch_inv(DeviceSpan<F> out, detail::DeviceInput<F> a, const Context& context = {}) {
  detail::on_spans(detail::BatchOperation::inv, out, a, a, context);
}

}  // namespace camelot
