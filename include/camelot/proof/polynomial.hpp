/// @file
/// @brief Proving and verifying the answer to a problem of your own.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/field/modulus.hpp"
#include "camelot/proof/proof.hpp"

namespace camelot {

/// @brief The most points at which a proof polynomial may be evaluated, for each prime.
inline constexpr std::size_t kMaxProofPoints = std::size_t{1} << 25;

/// @brief A problem whose answer can be read off one polynomial P.
///
/// - `degree_bound()` is at least P's degree, and less than kMaxProofPoints - 1.
/// - `primes()` are the distinct odd primes to work modulo, each above the degree bound. See
///   primes_exceeding().
/// - `evaluate(field, points, values, context)` sets `values[i]` to P(`points[i]`) modulo
///   `field.prime()`. Both hold plain residues, not Montgomery forms. It gets a whole batch, from
///   one thread at a time, and may use the context's threads or GPU, report progress through it,
///   and honour its `cancel`.
/// - `answer(proof)` reads off the answer, for instance with Proof::sum() or Proof::value().
///
/// @snippet snippets_test.cpp problem
template <class T>
concept ProofPolynomial =
    requires(const T& polynomial, Modulus field, std::span<const std::uint32_t> points,
             std::span<std::uint32_t> values, const Context& context, const Proof& proof) {
      { polynomial.degree_bound() } -> std::convertible_to<std::size_t>;
      { polynomial.primes() } -> std::convertible_to<std::vector<std::uint32_t>>;
      polynomial.evaluate(field, points, values, context);
      { polynomial.answer(proof) } -> std::movable;
    };

namespace detail {

// A proof polynomial with its type erased. Everything that Camelot proves goes through this.
struct AnyPolynomial {
  std::size_t degree_bound;
  std::vector<std::uint32_t> primes;
  std::function<void(Modulus, std::span<const std::uint32_t>, std::span<std::uint32_t>,
                     const Context&)>
      evaluate;

  [[nodiscard]] std::size_t length() const noexcept { return degree_bound + 1; }
};

// The result refers to `polynomial`.
template <ProofPolynomial T>
[[nodiscard]] AnyPolynomial erase_type(const T& polynomial) {
  return {static_cast<std::size_t>(polynomial.degree_bound()), polynomial.primes(),
          [&polynomial](Modulus field, std::span<const std::uint32_t> points,
                        std::span<std::uint32_t> values, const Context& context) {
            polynomial.evaluate(field, points, values, context);
          }};
}

[[nodiscard]] Proof prove_any(const AnyPolynomial& polynomial, const Context& context);
[[nodiscard]] Verdict verify_any(const AnyPolynomial& polynomial, const Proof& proof, unsigned bits,
                                 const Context& context);

}  // namespace detail

/// @brief A verdict, with the answer if the proof was accepted.
template <class Answer>
struct Verified : Verdict {
  /// @brief The answer; empty unless the proof was accepted.
  std::optional<Answer> answer{};
};

/// @brief Finds P's coefficients on one machine.
///
/// For each prime it evaluates P at 0, 1, ..., degree bound + 1 in one batch, and interpolates in
/// time O(N log^2 N). The last point is a check on the others.
/// @throws InvalidArgument if the degree bound or primes break the concept's rules, or a value is
/// not reduced.
/// @throws Error if the values do not lie on a polynomial within the degree bound.
template <ProofPolynomial T>
[[nodiscard]] Proof prove(const T& polynomial, const Context& context = {}) {
  return detail::prove_any(detail::erase_type(polynomial), context);
}

/// @brief Checks an untrusted proof at random points from the operating system, and reads off the
/// answer if it passes.
///
/// It evaluates P at about `bits` / log2(prime / degree bound) points for each prime, and at no
/// fewer than one.
/// @param polynomial The problem.
/// @param proof What is claimed to be its polynomial.
/// @param bits A false proof passes with probability at most 2^-`bits`.
/// @param context Passed to the evaluator.
/// @throws InvalidArgument as prove() does, or if `bits` exceeds kMaxVerifyBits.
template <ProofPolynomial T>
[[nodiscard]] auto verify(const T& polynomial, const Proof& proof,
                          unsigned bits = kDefaultVerifyBits, const Context& context = {}) {
  Verified<decltype(polynomial.answer(proof))> result{
      detail::verify_any(detail::erase_type(polynomial), proof, bits, context)};
  if (result.accepted) result.answer.emplace(polynomial.answer(proof));
  return result;
}

}  // namespace camelot
