#include "proof/polynomial/protocol.hpp"

#include <sys/random.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "poly/plain_points.hpp"

namespace camelot::detail {
namespace {

// One point more than the coefficients need, where the field has one. Any single wrong value then
// shows as too high a degree.
std::size_t points_to_prove(std::uint32_t prime, std::size_t length) {
  return std::min<std::size_t>(length + 1, prime);
}

// Two different polynomials of `length` coefficients agree on at most this share of the field.
double agreement(std::uint32_t prime, std::size_t length) {
  return static_cast<double>(length - 1) / prime;
}

// Random points for 2^-bits, which in a barely large enough field can be more than `length`.
double random_points_needed(std::uint32_t prime, std::size_t length, unsigned bits) {
  if (bits > kMaxVerifyBits) {
    throw InvalidArgument(
        text("at most {} bits of confidence can be asked for, got {}", kMaxVerifyBits, bits));
  }
  if (length == 1) return 1;
  return std::max(1.0, std::ceil(bits / -std::log2(agreement(prime, length))));
}

std::vector<std::uint32_t> draw_points(std::uint32_t prime, std::size_t length, unsigned bits) {
  const double needed = random_points_needed(prime, length, bits);
  if (needed > static_cast<double>(length)) return consecutive_points(0, length);
  std::vector<std::uint32_t> points(static_cast<std::size_t>(needed));
  for (auto& point : points) point = unpredictable_below(prime);
  return points;
}

double pass_probability(std::uint32_t prime, std::size_t length,
                        std::span<const std::uint32_t> points) {
  const bool distinct = std::ranges::adjacent_find(points, std::greater_equal{}) == points.end();
  if (distinct && points.size() >= length) return 0;
  constexpr double kLeast = 0x1p-1000;  // An underflow to 0 would claim certainty.
  return std::max(kLeast, std::pow(agreement(prime, length), static_cast<double>(points.size())));
}

}  // namespace

void require_proof_primes(std::span<const std::uint32_t> primes, std::size_t length) {
  if (primes.empty()) throw InvalidArgument("a proof needs at least one prime");
  for (const auto prime : primes) {
    if (Modulus(prime).prime() < length) {
      throw InvalidArgument(
          text("the prime {} is too small for a proof of {} coefficients", prime, length));
    }
  }
  std::vector sorted(primes.begin(), primes.end());
  std::ranges::sort(sorted);
  if (const auto repeat = std::ranges::adjacent_find(sorted); repeat != sorted.end()) {
    throw InvalidArgument(text("the prime {} is repeated", *repeat));
  }
}

void require_valid(const AnyPolynomial& polynomial) {
  if (polynomial.degree_bound >= kMaxProofPoints - 1) {
    throw InvalidArgument(text("the degree bound must be less than {}, got {}", kMaxProofPoints - 1,
                               polynomial.degree_bound));
  }
  require_proof_primes(polynomial.primes, polynomial.length());
}

std::vector<std::uint32_t> consecutive_points(std::size_t first, std::size_t count) {
  std::vector<std::uint32_t> points(count);
  std::iota(points.begin(), points.end(), static_cast<std::uint32_t>(first));
  return points;
}

std::uint32_t unpredictable_below(std::uint32_t bound) {
  auto system_word = [] {
    std::uint32_t word = 0;
    if (getentropy(&word, sizeof word) != 0) throw Error("the system gives no random numbers");
    return word;
  };
  return uniform_below(bound, system_word);
}

EvaluationStage::EvaluationStage(const AnyPolynomial& polynomial, std::string_view stage,
                                 std::uint64_t total, const Context& context)
    : polynomial_(polynomial), context_(context), stage_(stage), total_(total) {
  report(0);
}

void EvaluationStage::report(std::uint64_t done) const {
  if (context_.progress) context_.progress({.stage = stage_, .done = done, .total = total_});
}

std::vector<std::uint32_t> EvaluationStage::evaluate(std::uint32_t prime,
                                                     std::span<const std::uint32_t> points) {
  check_cancelled(context_);
  Context batch = context_;
  if (context_.progress) {
    batch.progress = [&](const Progress& inner) {
      const double share = static_cast<double>(std::min(inner.done, inner.total)) /
                           static_cast<double>(std::max<std::uint64_t>(inner.total, 1));
      report(done_ + static_cast<std::uint64_t>(share * static_cast<double>(points.size())));
    };
  }
  std::vector<std::uint32_t> values(points.size());
  polynomial_.evaluate(Modulus(prime), points, values, batch);
  require_reduced(values, prime, "the evaluator's value");
  done_ += points.size();
  report(done_);
  return values;
}

std::size_t proving_points(std::span<const std::uint32_t> primes, std::size_t length) {
  std::size_t total = 0;
  for (const auto prime : primes) total += points_to_prove(prime, length);
  return total;
}

std::size_t verifying_points(std::span<const std::uint32_t> primes, std::size_t length,
                             unsigned bits) {
  double total = 0;
  for (const auto prime : primes) {
    total += std::min(random_points_needed(prime, length, bits), static_cast<double>(length));
  }
  return static_cast<std::size_t>(total);
}

Context algebra_context(const Context& context, std::size_t size) {
  Context algebra = inner_context(context, context.threads);
  if (size < kProfile.gpu.least_points) algebra.device = Device::cpu;
  return algebra;
}

Proof prove_any(const AnyPolynomial& polynomial, const Context& context) {
  require_valid(polynomial);
  const std::size_t length = polynomial.length();
  EvaluationStage stage(polynomial, "evaluating", proving_points(polynomial.primes, length),
                        context);
  std::vector<std::uint32_t> coefficients;
  for (const auto prime : polynomial.primes) {
    const auto points = consecutive_points(0, points_to_prove(prime, length));
    const auto found = interpolate_residues(Modulus(prime), points, stage.evaluate(prime, points),
                                            algebra_context(context, length));
    if (found.size() > length && found.back() != 0) {
      throw Error(
          text("the values modulo {} lie on no polynomial of degree at most {}: the evaluator or "
               "the hardware is faulty, or the degree bound is too low",
               prime, polynomial.degree_bound));
    }
    coefficients.insert(coefficients.end(), found.begin(), found.begin() + length);
  }
  return {polynomial.primes, std::move(coefficients)};
}

Verdict test_points(const AnyPolynomial& polynomial, const Proof& proof,
                    std::span<const std::vector<std::uint32_t>> points, const Context& context) {
  if (proof.primes() != polynomial.primes)
    return rejected(Rejection::malformed, "the proof is modulo other primes");
  if (proof.length() != polynomial.length()) {
    return rejected(Rejection::malformed, text("the proof has {} coefficients, and must have {}",
                                               proof.length(), polynomial.length()));
  }
  Verdict verdict{.accepted = true, .error_bound = 0};
  for (const auto& some : points) verdict.points += some.size();
  EvaluationStage stage(polynomial, "verifying", verdict.points, context);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto prime = polynomial.primes[i];
    const auto actual = stage.evaluate(prime, points[i]);
    const auto claimed = evaluate_residues(Modulus(prime), proof.coefficients(i), points[i],
                                           algebra_context(context, points[i].size()));
    if (const auto [a, c] = std::ranges::mismatch(actual, claimed); a != actual.end()) {
      return rejected(Rejection::false_proof, text("the proof's polynomial is false: modulo {} at "
                                                   "x = {} it gives {}, but the input gives {}",
                                                   prime, points[i][a - actual.begin()], *c, *a));
    }
    // A false proof is false for some prime, and must pass that one's points.
    verdict.error_bound =
        std::max(verdict.error_bound, pass_probability(prime, proof.length(), points[i]));
  }
  return verdict;
}

Verdict verify_any(const AnyPolynomial& polynomial, const Proof& proof, unsigned bits,
                   const Context& context) {
  require_valid(polynomial);
  std::vector<std::vector<std::uint32_t>> points;
  points.reserve(polynomial.primes.size());
  for (const auto prime : polynomial.primes) {
    points.push_back(draw_points(prime, polynomial.length(), bits));
  }
  return test_points(polynomial, proof, points, context);
}

}  // namespace camelot::detail
