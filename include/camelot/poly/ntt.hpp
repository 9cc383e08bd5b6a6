/// @file
/// @brief The number-theoretic transform.
#pragma once

#include <cstddef>

#include "camelot/poly/detail/erased.hpp"

namespace camelot {

/// @brief How a transform's values are ordered. Coefficients always run from the constant term.
enum class NttOrder {
  natural,       ///< Position i holds the value at w^i.
  bit_reversed,  ///< Position i holds the value at w^j, for j the bit reversal of i. Faster.
};

namespace detail {

void erased_ntt_root(const Request& request, std::size_t length, std::uint32_t* root);
void erased_ntt(const Request& request, std::uint32_t* data, std::size_t length, NttOrder order,
                bool inverse);

}  // namespace detail

/// @brief The root of unity w of a transform of `length` elements: g^((p - 1) / length), where g is
///   the least quadratic non-residue. Takes O(log p) products for each number tried as g.
/// @throws InvalidArgument unless `length` is a power of two up to 2^30 that divides p - 1.
template <PrimeField F>
[[nodiscard]] F ntt_root(std::size_t length) {
  F root;
  detail::erased_ntt_root(detail::host_request<F>("ntt_root", {.device = Device::cpu}), length,
                          detail::words_of(&root));
  return root;
}

/// @brief Replaces n coefficients, in a vector, array or span, by the polynomial's values at the
///   powers of ntt_root(), in time O(n log n).
/// @throws InvalidArgument unless the length is 0, or a power of two up to 2^30 that divides p - 1.
template <detail::ElementRange Data>
void ntt(Data&& data, NttOrder order = NttOrder::natural, const Context& context = {}) {
  detail::erased_ntt(detail::host_request<std::ranges::range_value_t<Data>>("ntt", context),
                     detail::words_of(std::data(data)), std::size(data), order, false);
}

/// @brief ntt() in GPU memory, with the same cost, limits and errors.
template <PrimeField F>
void ntt(DeviceSpan<F> data, NttOrder order = NttOrder::natural, const Context& context = {}) {
  detail::erased_ntt(detail::device_request<F>("ntt", context), detail::words_of(data.data()),
                     data.size(), order, false);
}

/// @brief Undoes ntt() with the same `order`, the division by n included, in time O(n log n).
/// @throws InvalidArgument unless the length is 0, or a power of two up to 2^30 that divides p - 1.
template <detail::ElementRange Data>
void inverse_ntt(Data&& data, NttOrder order = NttOrder::natural, const Context& context = {}) {
  detail::erased_ntt(detail::host_request<std::ranges::range_value_t<Data>>("inverse_ntt", context),
                     detail::words_of(std::data(data)), std::size(data), order, true);
}

/// @brief inverse_ntt() in GPU memory, with the same cost, limits and errors.
template <PrimeField F>
void inverse_ntt(DeviceSpan<F> data, NttOrder order = NttOrder::natural,
                 const Context& context = {}) {
  detail::erased_ntt(detail::device_request<F>("inverse_ntt", context),
                     detail::words_of(data.data()), data.size(), order, true);
}

}  // namespace camelot
