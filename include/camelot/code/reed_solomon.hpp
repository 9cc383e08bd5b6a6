/// @file
/// @brief Reed-Solomon codes on any distinct points.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "camelot/poly/poly.hpp"

namespace camelot {
namespace detail {

void erased_rs_encode(const Request& request, Input message, Input points, const Output& word);
// The positions of the errors.
[[nodiscard]] std::optional<std::vector<std::size_t>> erased_rs_decode(
    const Request& request, Input points, Input received, std::size_t message_length,
    std::span<const std::size_t> erasures, const Output& message);

}  // namespace detail

/// @brief What rs_decode() found.
template <PrimeField F>
struct Decoded {
  Poly<F> message;                  ///< Of degree below the message length.
  std::vector<std::size_t> errors;  ///< The wrong positions, ascending. Erasures are not listed.
};

/// @brief The codeword of `message`: its values at `points`.
///
/// Takes time O(n log^2 n) and memory O(n log n) for n points.
/// @throws InvalidArgument if a point is repeated, or there are fewer points than coefficients or
///   more than 2^25.
template <PrimeField F>
[[nodiscard]] std::vector<F> rs_encode(const Poly<F>& message, detail::HostInput<F> points,
                                       const Context& context = {}) {
  std::vector<F> word;
  detail::erased_rs_encode(detail::host_request<F>("rs_encode", context),
                           detail::input(message.coefficients()), detail::input(points),
                           detail::output(word));
  return word;
}

/// @brief Finds the message whose codeword is nearest to `received`, within the radius.
///
/// With n points, k = `message_length` and e erasures, the radius is (n - e - k) / 2, rounded down.
/// A word with more errors than that may lie within the radius of another codeword, and then
/// decodes to that one's message. It takes time O(n log^2 n) and memory O(n log n).
///
/// For example, modulo 13 at the points 0 to 3 with k = 2, the message `{2, 3}` has the word `{2,
/// 5, 8, 11}`. Received as `{2, 5, 9, 0}`, it decodes to `{1, 4}` with an error at position 0. With
/// no redundancy left, every word decodes.
///
/// Decoding needs the memory of evaluate() and up to 128n bytes more: about 10 GB at the limit.
/// Equally spaced points are faster than others, and a word with no errors costs only an
/// interpolation.
/// @param points,received Vectors, arrays or spans of field elements.
/// @param message_length The most coefficients that a message has.
/// @param erasures Positions to ignore, point and value alike, in any order.
/// @param context Where to compute.
/// @return Nothing if no codeword is within the radius, or fewer than k positions are left.
/// @throws InvalidArgument if the lengths differ, are below k or exceed 2^25, if a point is
///   repeated, or if an erasure is outside the word.
template <detail::ElementRange Points, class F = std::ranges::range_value_t<Points>>
[[nodiscard]] std::optional<Decoded<F>> rs_decode(const Points& points,
                                                  detail::HostInput<F> received,
                                                  std::size_t message_length,
                                                  const std::vector<std::size_t>& erasures,
                                                  const Context& context = {}) {
  std::vector<F> message;
  auto errors = detail::erased_rs_decode(detail::host_request<F>("rs_decode", context),
                                         detail::input(points), detail::input(received),
                                         message_length, erasures, detail::output(message));
  if (!errors) return std::nullopt;
  return Decoded<F>{Poly<F>(std::move(message)), std::move(*errors)};
}

/// @brief rs_decode() with no erasures, and the same cost, limits and errors.
/// @snippet snippets_test.cpp codes
template <detail::ElementRange Points, class F = std::ranges::range_value_t<Points>>
[[nodiscard]] std::optional<Decoded<F>> rs_decode(const Points& points,
                                                  detail::HostInput<F> received,
                                                  std::size_t message_length,
                                                  const Context& context = {}) {
  return rs_decode(points, received, message_length, std::vector<std::size_t>(), context);
}

}  // namespace camelot
