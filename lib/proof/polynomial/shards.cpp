#include "camelot/proof/shards.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "camelot/core/error.hpp"
#include "code/plain_decoding.hpp"
#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"
#include "proof/polynomial/protocol.hpp"

namespace camelot::detail {
namespace {

// The well-formed shards of one proof.
struct Received {
  const AnyPolynomial& polynomial;
  std::span<const Shard> shards;
  std::size_t points;  // c.
  std::vector<std::size_t> present{};
};

struct Candidate {
  Proof proof;
  std::vector<std::size_t> dissenters;
};

std::optional<Candidate> decode(const Received& received, const Context& context) {
  const auto& primes = received.polynomial.primes;
  const std::size_t c = received.points;
  std::vector<std::uint32_t> points;
  for (const auto shard : received.present) {
    const auto own = consecutive_points(shard * c, c);
    points.insert(points.end(), own.begin(), own.end());
  }
  ProgressMeter meter(context, "decoding", primes.size());
  std::vector<std::uint32_t> coefficients;
  std::set<std::size_t> dissenters;
  for (std::size_t i = 0; i < primes.size(); ++i) {
    std::vector<std::uint32_t> values;
    for (const auto shard : received.present) {
      const auto own = std::span(received.shards[shard]).subspan(i * c, c);
      values.insert(values.end(), own.begin(), own.end());
    }
    const auto decoded =
        decode_residues(Modulus(primes[i]), points, values, received.polynomial.length(),
                        algebra_context(context, points.size()));
    if (!decoded) return std::nullopt;
    coefficients.insert(coefficients.end(), decoded->message.begin(), decoded->message.end());
    for (const auto position : decoded->errors) dissenters.insert(received.present[position / c]);
    meter.advance(1);
  }
  return Candidate{{primes, std::move(coefficients)}, {dissenters.begin(), dissenters.end()}};
}

// The shards that the input contradicts at one random point of theirs.
std::vector<std::size_t> spot_check_shards(const Received& received, const Context& context) {
  const auto& primes = received.polynomial.primes;
  const std::size_t c = received.points;
  EvaluationStage stage(received.polynomial, "looking for wrong shards",
                        received.present.size() * primes.size(), context);
  std::set<std::size_t> wrong;
  for (std::size_t i = 0; i < primes.size(); ++i) {
    std::vector<std::uint32_t> points;
    points.reserve(received.present.size());
    for (const auto shard : received.present) points.push_back(shard * c + unpredictable_below(c));
    const auto values = stage.evaluate(primes[i], points);
    for (std::size_t j = 0; j < points.size(); ++j) {
      const auto shard = received.present[j];
      if (received.shards[shard][i * c + points[j] % c] != values[j]) wrong.insert(shard);
    }
  }
  return {wrong.begin(), wrong.end()};
}

Verdict past_tolerance(std::size_t wrong, std::size_t missing, Sharding sharding) {
  return rejected(Rejection::faulty_shards,
                  text("too many faulty shards: {}{} missing, and twice the wrong plus the missing "
                       "may be at most {}",
                       wrong == 0 ? "" : text("at least {} wrong and ", wrong), missing,
                       2 * sharding.tolerance));
}

}  // namespace

std::size_t shard_points(std::span<const std::uint32_t> primes, std::size_t length,
                         Sharding sharding) {
  const auto [shards, tolerance] = sharding;
  if (shards == 0 || shards > Sharding::kMaxShards) {
    throw InvalidArgument(
        text("the number of shards must be from 1 to {}, got {}", Sharding::kMaxShards, shards));
  }
  if (tolerance > (shards - 1) / 2) {
    throw InvalidArgument(
        text("the shards must be more than twice the tolerance, got {} shards to tolerate {}",
             shards, tolerance));
  }
  const std::size_t points = ceil_div(length, shards - 2 * tolerance);
  const std::size_t most = std::min<std::size_t>(kMaxProofPoints, std::ranges::min(primes));
  if (shards * points > most) {
    throw InvalidArgument(
        text("these shards need {} points for each prime, and at most {} are possible",
             shards * points, most));
  }
  return points;
}

void require_shard(Sharding sharding, std::size_t index) {
  if (index < sharding.shards) return;
  throw InvalidArgument(
      text("there is no shard {}: the shards are 0 to {}", index, sharding.shards - 1));
}

bool is_shard_prefix(std::span<const std::uint32_t> values, std::span<const std::uint32_t> primes,
                     std::size_t points) {
  if (values.size() > primes.size() * points) return false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] >= primes[i / points]) return false;
  }
  return true;
}

void extend_shard(Shard& shard, std::span<const std::uint32_t> primes, std::size_t points,
                  std::size_t index, std::size_t most, EvaluationStage& stage) {
  const std::size_t done = shard.size() % points;
  const auto values =
      stage.evaluate(primes[shard.size() / points],
                     consecutive_points(index * points + done, std::min(most, points - done)));
  shard.insert(shard.end(), values.begin(), values.end());
}

Shard evaluate_any_shard(const AnyPolynomial& polynomial, Sharding sharding, std::size_t index,
                         const Context& context) {
  require_valid(polynomial);
  const std::size_t points = shard_points(polynomial.primes, polynomial.length(), sharding);
  require_shard(sharding, index);
  const std::size_t size = points * polynomial.primes.size();
  EvaluationStage stage(polynomial, "evaluating", size, context);
  Shard shard;
  while (shard.size() < size) extend_shard(shard, polynomial.primes, points, index, points, stage);
  return shard;
}

Assembly<Proof> assemble_any(const AnyPolynomial& polynomial, Sharding sharding,
                             std::span<const Shard> shards, unsigned bits, bool spot_check,
                             const Context& context) {
  require_valid(polynomial);
  const auto& primes = polynomial.primes;
  Received received{polynomial, shards, shard_points(primes, polynomial.length(), sharding)};
  if (shards.size() != sharding.shards) {
    throw InvalidArgument(
        text("assemble: got {} entries for {} shards", shards.size(), sharding.shards));
  }
  Assembly<Proof> result;
  for (std::size_t i = 0; i < shards.size(); ++i) {
    const bool formed = shards[i].size() == primes.size() * received.points &&
                        is_shard_prefix(shards[i], primes, received.points);
    (formed ? received.present : result.missing).push_back(i);
  }
  const std::size_t missing = result.missing.size();
  if (missing > 2 * sharding.tolerance) {
    result.verdict = past_tolerance(0, missing, sharding);
    return result;
  }

  // Liars past the tolerance can lead the decoder to a false polynomial, from which the honest
  // shards dissent. So nobody is blamed until the input has confirmed it.
  auto candidate = decode(received, context);
  if (candidate) result.verdict = verify_any(polynomial, candidate->proof, bits, context);
  if (result.verdict.accepted) {
    result.proof = std::move(candidate->proof);
    result.wrong = std::move(candidate->dissenters);
    return result;
  }
  if (spot_check) result.wrong = spot_check_shards(received, context);
  const std::size_t correctable = sharding.tolerance - ceil_div(missing, 2);
  result.verdict =
      past_tolerance(std::max(result.wrong.size(), correctable + 1), missing, sharding);
  return result;
}

}  // namespace camelot::detail
