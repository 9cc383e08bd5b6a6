#include "camelot/proof/proof.hpp"

#include <utility>

#include "camelot/core/error.hpp"
#include "camelot/field/crt.hpp"
#include "core/text.hpp"
#include "poly/plain_points.hpp"
#include "proof/polynomial/power_sums.hpp"
#include "proof/polynomial/protocol.hpp"

namespace camelot {
namespace {

// The one integer in the range that is congruent to `residue` modulo all the primes.
Integer within(const AnswerRange& range, const Natural& residue,
               std::span<const std::uint32_t> primes) {
  Natural product = 1;
  for (const auto prime : primes) product *= prime;
  const auto name = [&] {
    return detail::text("from {} to {}", to_string(range.least()), to_string(range.most()));
  };
  if (range.most() - range.least() >= product) {
    throw InvalidArgument(detail::text(
        "the proof's primes, whose product is {}, are too few to tell apart the answers {}",
        to_string(product), name()));
  }
  Integer answer = range.least() + (residue - range.least()).modulo(product);
  if (answer > range.most()) {
    throw InvalidArgument(
        detail::text("the answer is not in its range: no integer {} is {} modulo {}", name(),
                     to_string(residue), to_string(product)));
  }
  return answer;
}

}  // namespace

AnswerRange::AnswerRange(Integer least, Integer most)
    : least_(std::move(least)), most_(std::move(most)) {
  if (least_ <= most_) return;
  throw InvalidArgument(detail::text("AnswerRange: the least answer, {}, exceeds the most, {}",
                                     to_string(least_), to_string(most_)));
}

std::vector<std::uint32_t> AnswerRange::primes() const {
  return primes_exceeding((most_ - least_).magnitude());
}

Proof::Proof(std::vector<std::uint32_t> primes, std::vector<std::uint32_t> coefficients)
    : primes_(std::move(primes)), coefficients_(std::move(coefficients)) {
  detail::require_proof_primes(primes_, length());
  if (coefficients_.empty() || coefficients_.size() % primes_.size() != 0) {
    throw InvalidArgument(detail::text(
        "a proof needs equally many coefficients for each prime, and some; got {} for {} primes",
        coefficients_.size(), primes_.size()));
  }
  for (std::size_t i = 0; i < primes_.size(); ++i) {
    detail::require_reduced(this->coefficients(i), primes_[i], "coefficient");
  }
}

std::span<const std::uint32_t> Proof::coefficients(std::size_t index) const {
  if (index >= primes_.size()) {
    throw InvalidArgument(
        detail::text("Proof::coefficients: no prime number {} among {}", index, primes_.size()));
  }
  return std::span(coefficients_).subspan(index * length(), length());
}

Natural Proof::value(std::uint64_t x) const {
  detail::require_proof_primes(primes_, length());
  std::vector<std::uint32_t> residues(primes_.size());
  for (std::size_t i = 0; i < primes_.size(); ++i) {
    const auto point = static_cast<std::uint32_t>(x % primes_[i]);
    residues[i] = detail::evaluate_residues(Modulus(primes_[i]), coefficients(i), {&point, 1},
                                            {.device = Device::cpu})[0];
  }
  return chinese_remainder(residues, primes_);
}

Natural Proof::sum(std::uint64_t count, const Context& context) const {
  detail::require_proof_primes(primes_, length());
  const Context algebra = detail::algebra_context(context, length());
  std::vector<std::uint32_t> residues(primes_.size());
  for (std::size_t i = 0; i < primes_.size(); ++i) {
    residues[i] = detail::sum_of_values(Modulus(primes_[i]), coefficients(i), count, algebra);
  }
  return chinese_remainder(residues, primes_);
}

Integer Proof::value(std::uint64_t x, const AnswerRange& range) const {
  return within(range, value(x), primes_);
}

Integer Proof::sum(std::uint64_t count, const AnswerRange& range, const Context& context) const {
  return within(range, sum(count, context), primes_);
}

std::string_view to_string(Rejection rejection) noexcept {
  constexpr std::string_view kNames[] = {"none",          "malformed",    "other_input",
                                         "other_pattern", "other_mode",   "wrong_count",
                                         "false_proof",   "faulty_shards"};
  return kNames[static_cast<int>(rejection)];
}

std::vector<std::uint32_t> primes_exceeding(const Natural& bound) {
  std::vector<std::uint32_t> primes;
  Natural product = 1;
  for (std::uint32_t odd = (1U << 31) - 1; primes.empty() || product <= bound; odd -= 2) {
    if (!is_prime(odd)) continue;
    primes.push_back(odd);
    product *= odd;
  }
  return primes;
}

}  // namespace camelot
