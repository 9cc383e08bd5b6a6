/// @file
/// @brief Transforms with tables that are built once, the caller's root, cosets and batches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "camelot/poly/ntt.hpp"

namespace camelot {
namespace detail {

class ErasedNttPlan {
 public:
  // Null stands for the usual root, and for no coset.
  ErasedNttPlan(const Request& request, std::size_t length, NttOrder order,
                const std::uint32_t* root, const std::uint32_t* coset);
  ErasedNttPlan(const ErasedNttPlan&) = default;  // So that a move leaves a plan behind.
  ErasedNttPlan& operator=(const ErasedNttPlan&) = default;

  [[nodiscard]] std::size_t length() const noexcept;
  void root(std::uint32_t* out) const noexcept;
  void run(const Request& request, std::uint32_t* data, std::size_t count, bool inverse) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace detail

/// @brief Which points a plan evaluates at: value i is that at `coset * root^i`.
/// @tparam Element A Zp, or DynamicElement.
template <class Element>
struct NttOptions {
  std::optional<Element> root{};       ///< Of order exactly the length. If empty, ntt_root().
  std::optional<Element> coset{};      ///< Not 0. If empty, 1.
  NttOrder order = NttOrder::natural;  ///< Of the values.
};

/// @brief Transforms of one length n, each in time O(n log n), on either device.
///
/// A direction's tables are built when it first runs on a device, and kept: up to n / 2 elements,
/// and n more for a coset. Copies of a plan share them, and threads may share a plan. On a GPU,
/// building the tables waits for the default stream, and destroying the last copy for the device.
///
/// Over 64 bits the CPU's tables and working copy take about four times the data, and for
/// Goldilocks in natural order 1.25 times. Give the root to match another system, such as Plonky3
/// or Ethereum's blobs, whose roots differ from ntt_root().
/// @snippet polynomials.cpp ntt-plan
template <PrimeField F>
class NttPlan {
 public:
  /// @brief Checks the arguments, in O(log p) products.
  /// @throws InvalidArgument unless `length` is a power of two up to 2^30 that divides p - 1, the
  ///   root has exactly that order, and the coset's shift is not 0.
  explicit NttPlan(std::size_t length, const NttOptions<F>& options = {})
      : plan_(detail::host_request<F>("NttPlan", {}), length, options.order,
              options.root ? detail::words_of(&*options.root) : nullptr,
              options.coset ? detail::words_of(&*options.coset) : nullptr) {}

  /// @brief n.
  [[nodiscard]] std::size_t length() const noexcept { return plan_.length(); }
  /// @brief The root of unity.
  [[nodiscard]] F root() const noexcept {
    F value;
    plan_.root(detail::words_of(&value));
    return value;
  }

  /// @brief Replaces each run of n coefficients, in a vector, array or span, by its values.
  /// @throws InvalidArgument unless the size is a multiple of n.
  void forward(std::span<F> data, const Context& context = {}) const {
    run(detail::host_request<F>("forward", context), data, false);
  }
  /// @brief Undoes forward(), the division by n included.
  /// @throws InvalidArgument unless the size is a multiple of n.
  void inverse(std::span<F> data, const Context& context = {}) const {
    run(detail::host_request<F>("inverse", context), data, true);
  }
  /// @brief forward() in GPU memory, on the context's stream, with the same errors.
  void forward(DeviceSpan<F> data, const Context& context = {}) const {
    run(detail::device_request<F>("forward", context), data, false);
  }
  /// @brief inverse() in GPU memory, on the context's stream, with the same errors.
  void inverse(DeviceSpan<F> data, const Context& context = {}) const {
    run(detail::device_request<F>("inverse", context), data, true);
  }

 private:
  template <class Span>
  void run(const detail::Request& request, Span data, bool backward) const {
    plan_.run(request, detail::words_of(data.data()), data.size(), backward);
  }

  detail::ErasedNttPlan plan_;
};

}  // namespace camelot
