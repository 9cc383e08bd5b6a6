/// @file
/// @brief Yates's algorithm: multiplying a vector by a Kronecker power of a small matrix.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/device_vector.hpp"
#include "camelot/matrix/matrix.hpp"

namespace camelot {

/// @brief One entry of a sparse vector.
template <PrimeField F>
struct SparseEntry {
  std::uint64_t index = 0;  ///< Its position.
  F value{};                ///< Its value. Entries with one index add up.
};

namespace detail {

struct KroneckerPower {
  FieldRef field;
  const std::uint32_t* base;  // On the host.
  std::size_t rows;
  std::size_t cols;
  unsigned k;
};

template <class F>
[[nodiscard]] KroneckerPower kronecker_power(const Matrix<F>& base, unsigned k) {
  return {field_of<F>(), words_of(base.entries().data()), base.rows(), base.cols(), k};
}

// The output's length. Throws unless the input's is right and the work fits in memory.
[[nodiscard]] std::size_t check_host_yates(const KroneckerPower& power, std::size_t input_size,
                                           const Context& context);
void host_yates(const KroneckerPower& power, std::uint32_t* output, const std::uint32_t* input,
                const Context& context);
// The spans' sizes are in elements.
void device_yates(const KroneckerPower& power, DeviceSpan<std::uint32_t> output,
                  DeviceSpan<const std::uint32_t> input, const Context& context);

struct YatesSplit {
  std::size_t slices;     // t^(k-l).
  std::size_t low_size;   // s^l.
  std::size_t high_size;  // s^(k-l).

  void require_index(std::uint64_t index) const;
};
[[nodiscard]] YatesSplit split_yates(const KroneckerPower& power, unsigned l,
                                     const Context& context);

// L_r(z) for the nodes r = 0 .. count - 1, which must be distinct in the field.
template <class F>
[[nodiscard]] std::vector<F> lagrange_basis_at(std::size_t count, const F& z) {
  // L_r(z) = (product over q < r of (z - q)) / r! * (product over q > r of (q - z)) / (count-1-r)!
  std::vector<F> inverse_factorial(count);
  F factorial(1);
  for (std::size_t r = 2; r < count; ++r) factorial *= F(r);
  inverse_factorial.back() = factorial.inv();
  for (std::size_t r = count - 1; r > 0; --r)
    inverse_factorial[r - 1] = inverse_factorial[r] * F(r);
  std::vector<F> basis(count, F(1));
  F below(1);
  F above(1);
  for (std::size_t r = 0, mirror = count - 1; r < count; ++r, --mirror) {
    basis[r] *= below * inverse_factorial[r];
    basis[mirror] *= above * inverse_factorial[r];
    below *= z - F(r);
    above *= F(mirror) - z;
  }
  return basis;
}

}  // namespace detail

/// @brief The k-th Kronecker power of `base`, times `input`.
///
/// For a t-by-s base A, the power has t^k rows and s^k columns. Its entry (i, j) is the product
/// over d < k of A(digit d of i in base t, digit d of j in base s).
///
/// Takes O(k m^(k+1)) operations and memory for about 3 m^k elements, where m = max(t, s).
/// @return t^k values.
/// @throws InvalidArgument if `base` is empty, `input` has not s^k elements, k exceeds 64, or m^k
/// is 2^48 or more.
/// @throws ResourceError if memory is short, and DeviceError if a GPU is demanded and not usable.
template <PrimeField F>
[[nodiscard]] std::vector<F> yates(const Matrix<F>& base, unsigned k,
                                   std::span<const std::type_identity_t<F>> input,
                                   const Context& context = {}) {
  const auto power = detail::kronecker_power(base, k);
  std::vector<F> output(detail::check_host_yates(power, input.size(), context));
  detail::host_yates(power, detail::words_of(output.data()), detail::words_of(input.data()),
                     context);
  return output;
}

/// @brief yates() in GPU memory, at the same cost, on the context's stream. The spans may overlap.
/// @throws InvalidArgument also if `output` has not t^k elements.
template <PrimeField F>
void yates(DeviceSpan<F> output, const Matrix<F>& base, unsigned k,
           std::type_identity_t<DeviceSpan<const F>> input, const Context& context = {}) {
  detail::device_yates(detail::kronecker_power(base, k),
                       {detail::words_of(output.data()), output.size()},
                       {detail::words_of(input.data()), input.size()}, context);
}

/// @brief The polynomial extension of Yates's algorithm, for sparse input.
///
/// Each of the t^l results is a polynomial in `z` of degree below t^(k-l). At z = 0, 1, ...,
/// t^(k-l) - 1 they are the consecutive slices of what yates() gives for the same vector.
/// Neither the input nor the whole transform is ever stored: it takes
/// O(k t^(k-l+1) + entries + l t^(l+1)) operations and O(t^(k-l) + t^l) memory.
/// @param base A t-by-s matrix with t >= s.
/// @param k The power.
/// @param input The entries, in any order, of a vector of length s^k.
/// @param l The split, at most k.
/// @param z The point.
/// @param context Where to run the two dense transforms.
/// @throws InvalidArgument if t < s, l > k, an index is not below s^k, or the field has fewer than
/// t^(k-l) elements; otherwise as yates() at the powers l and k - l.
template <PrimeField F>
[[nodiscard]] std::vector<F> yates_extension(
    const Matrix<F>& base, unsigned k, std::span<const SparseEntry<std::type_identity_t<F>>> input,
    unsigned l, const std::type_identity_t<F>& z, const Context& context = {}) {
  const auto split = detail::split_yates(detail::kronecker_power(base, k), l, context);
  const std::vector<F> weights =
      yates(base.transposed(), k - l, detail::lagrange_basis_at(split.slices, z), context);
  std::vector<F> folded(split.low_size);
  for (const auto& [index, value] : input) {
    split.require_index(index);
    folded[index % split.low_size] += weights[index / split.low_size] * value;
  }
  return yates(base, l, folded, context);
}

}  // namespace camelot
