/// @file
/// @brief A proof, and what a verifier says of one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/field/integer.hpp"
#include "camelot/field/natural.hpp"

namespace camelot {

/// @brief The integers among which a problem's answer is known to lie.
///
/// It is the problem's promise: a true answer outside it is caught only if no answer inside has the
/// same residues.
class AnswerRange {
 public:
  /// @brief From `least` to `most`, with both.
  /// @throws InvalidArgument if `least` exceeds `most`.
  AnswerRange(Integer least, Integer most);

  /// @brief The least possible answer.
  [[nodiscard]] const Integer& least() const noexcept { return least_; }
  /// @brief The greatest possible answer.
  [[nodiscard]] const Integer& most() const noexcept { return most_; }
  /// @brief The primes that tell these integers apart: primes_exceeding() their span.
  [[nodiscard]] std::vector<std::uint32_t> primes() const;

 private:
  Integer least_;
  Integer most_;
};

/// @brief The coefficients of one polynomial P, modulo each of several primes.
///
/// Its readers join the primes by Chinese remaindering. Given an AnswerRange, they give the one
/// integer in it that has those residues. Given none, they give the residue modulo the product of
/// the primes, which is the exact integer only if that is neither negative nor too large.
class Proof {
 public:
  /// @brief No proof: it has no primes, and no verifier accepts it.
  Proof() = default;
  /// @brief Takes the coefficients and checks them, in linear time.
  /// @param primes Distinct odd primes, at least one, none less than the number of coefficients.
  /// @param coefficients For each prime in turn, equally many residues, constant term first.
  /// @throws InvalidArgument if the primes are not so, there are no coefficients, they do not
  /// divide among the primes, or one is not below its prime.
  Proof(std::vector<std::uint32_t> primes, std::vector<std::uint32_t> coefficients);

  /// @brief The primes.
  [[nodiscard]] const std::vector<std::uint32_t>& primes() const noexcept { return primes_; }
  /// @brief N, the number of coefficients for each prime.
  [[nodiscard]] std::size_t length() const noexcept {
    return primes_.empty() ? 0 : coefficients_.size() / primes_.size();
  }
  /// @brief The residues for each prime in turn, as the constructor takes them.
  [[nodiscard]] const std::vector<std::uint32_t>& coefficients() const noexcept {
    return coefficients_;
  }
  /// @brief The N residues for `primes()[index]`.
  /// @throws InvalidArgument if there is no such prime.
  [[nodiscard]] std::span<const std::uint32_t> coefficients(std::size_t index) const;

  /// @brief P(x), in time O(N) for each prime.
  /// @throws InvalidArgument if there are no primes.
  [[nodiscard]] Natural value(std::uint64_t x) const;
  /// @brief P(0) + ... + P(count - 1), in time O(N log N) for each prime, whatever `count` is.
  /// @throws InvalidArgument if there are no primes.
  [[nodiscard]] Natural sum(std::uint64_t count, const Context& context = {}) const;
  /// @brief P(x), as the integer in `range`.
  /// @throws InvalidArgument if the primes are too few to tell the range's integers apart, or if
  /// none of those has these residues, which shows that the range or the proof is false.
  [[nodiscard]] Integer value(std::uint64_t x, const AnswerRange& range) const;
  /// @brief P(0) + ... + P(count - 1), as the integer in `range`.
  /// @throws InvalidArgument as value() with a range does.
  [[nodiscard]] Integer sum(std::uint64_t count, const AnswerRange& range,
                            const Context& context = {}) const;

  /// @brief Whether the primes and coefficients are equal.
  friend bool operator==(const Proof& a, const Proof& b) = default;

 private:
  std::vector<std::uint32_t> primes_;
  std::vector<std::uint32_t> coefficients_;
};

/// @brief The fewest of the largest primes below 2^31, and at least one, whose product exceeds
/// `bound`. They are in decreasing order, and the same in every release. Finding m of them takes
/// time O(m^2).
[[nodiscard]] std::vector<std::uint32_t> primes_exceeding(const Natural& bound);

/// @brief The default confidence: a false proof passes with probability at most 2^-64.
inline constexpr unsigned kDefaultVerifyBits = 64;
/// @brief The most bits of confidence that may be asked for.
inline constexpr unsigned kMaxVerifyBits = 512;

/// @brief Why a proof or a certificate was not accepted.
enum class Rejection {
  none,           ///< It was accepted.
  malformed,      ///< It breaks its format, or has not the length or the primes that it needs.
  other_input,    ///< It is about another graph, or other weights.
  other_pattern,  ///< It is about another pattern.
  other_mode,     ///< It counts induced copies and the question is of all, or the reverse.
  wrong_count,    ///< Its count is impossible, or is not the one that its proof gives.
  false_proof,    ///< The input contradicts its proof.
  faulty_shards,  ///< Too many shards are wrong or missing for there to be a proof.
};

/// @brief The enumerator's name, such as `other_input`.
[[nodiscard]] std::string_view to_string(Rejection rejection) noexcept;

/// @brief The outcome of checking a proof.
struct Verdict {
  /// @brief Whether the proof passed. A true proof always does.
  bool accepted = false;
  /// @brief Why it did not; empty if it did.
  std::string reason{};
  /// @brief If accepted, at most this is the probability that a false proof would have been.
  /// For a sumcheck certificate, it is that for each hash that a forger computes.
  double error_bound = 1;
  /// @brief If accepted, the number of points tested, over all primes; 0 for a sumcheck
  /// certificate.
  std::size_t points = 0;
  /// @brief The kind of #reason, for programs: the text's wording may change, and this will not.
  Rejection rejection = Rejection::none;
};

namespace detail {
[[nodiscard]] inline Verdict rejected(Rejection rejection, std::string reason) {
  return {.reason = std::move(reason), .rejection = rejection};
}
}  // namespace detail

}  // namespace camelot
