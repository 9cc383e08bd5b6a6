#include "camelot/classic/classic.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "camelot/core/error.hpp"
#include "classic/classic_files.hpp"
#include "classic/instance_polynomial.hpp"
#include "code/plain_decoding.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "poly/plain_points.hpp"
#include "proof/polynomial/protocol.hpp"
#include "scheme/binding.hpp"
#include "scheme/dense/dense.hpp"

namespace camelot::classic {
namespace {

using detail::coefficient_count;
using Words = std::vector<std::uint32_t>;

constexpr std::size_t kIndices = 6;

// The weights on one block of each of the six indices: an instance of side `side` in itself.
// `block` has the six blocks' numbers as its digits.
void copy_block(const Instance& instance, std::size_t side, std::size_t block,
                std::span<std::uint32_t> weights) {
  const std::size_t n = instance.side();
  std::array<std::size_t, kIndices> start{};
  for (auto& first : start) {
    first = block % (n / side) * side;
    block /= n / side;
  }
  auto matrix = instance.weights().begin();
  auto out = weights.begin();
  for (std::size_t u = 0; u < kIndices; ++u) {
    for (std::size_t v = u + 1; v < kIndices; ++v, matrix += n * n) {
      for (std::size_t row = 0; row < side; ++row) {
        out = std::copy_n(matrix + (start[u] + row) * n + start[v], side, out);
      }
    }
  }
}

std::unique_ptr<detail::SchemePolynomial> block_polynomial(const Instance& instance,
                                                           std::size_t side, std::size_t block) {
  return detail::dense_polynomial(side, 0, [=](Modulus, std::span<std::uint32_t> weights) {
    copy_block(instance, side, block, weights);
  });
}

std::string too_few(unsigned k, const char* how_many, std::size_t got) {
  return detail::text("k = {} needs {} {} distinct points, got {}", k, how_many,
                      coefficient_count(k), got);
}

// The distinct pairs (x, y), sorted.
std::vector<std::pair<std::uint32_t, std::uint32_t>> distinct_claims(const Evaluations& given) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> claims(given.x.size());
  for (std::size_t i = 0; i < claims.size(); ++i) claims[i] = {given.x[i], given.y[i]};
  std::ranges::sort(claims);
  claims.erase(std::unique(claims.begin(), claims.end()), claims.end());
  return claims;
}

}  // namespace

std::uint32_t direct_sum(const Instance& instance, const Context& context) {
  // At no levels the dense scheme is one plain product of side n^2, with no Strassen coefficients.
  // Cutting each index into blocks keeps that product small, yet large enough to run at speed.
  constexpr std::size_t kCpuSide = 32;
  constexpr std::size_t kGpuSide = 64;
  const std::size_t n = instance.side();
  const auto blocks_of = [&](std::size_t side) { return detail::power(n / side, kIndices); };
  const std::size_t cpu_side = std::min(n, kCpuSide);
  const bool on_gpu = detail::choose_machine(*block_polynomial(instance, cpu_side, 0),
                                             static_cast<double>(blocks_of(cpu_side)), context)
                          .gpu;
  const std::size_t side = on_gpu ? std::min(n, kGpuSide) : cpu_side;

  const Modulus field(instance.prime());
  const Context inner = detail::inner_context(context, context.threads);
  detail::ProgressMeter meter(context, "summing", blocks_of(side));
  std::uint32_t sum = 0;
  for (std::size_t block = 0; block < blocks_of(side); ++block) {
    const std::uint32_t point = 0;
    std::uint32_t part = 0;
    const auto polynomial = block_polynomial(instance, side, block);
    polynomial->prepare(on_gpu, inner)->evaluate(field, {&point, 1}, {&part, 1}, inner);
    sum = field.add(sum, part);
    meter.advance(1);
  }
  return sum;
}

Evaluations evaluate(const Instance& instance, std::uint64_t first, std::uint64_t count,
                     std::size_t batch, const Context& context) {
  const auto prime = instance.prime();
  detail::require_proof_primes({&prime, 1}, coefficient_count(instance.k()));
  if (count > kMaxPoints || first > prime || count > prime - first) {
    throw InvalidArgument(
        detail::text("the points must be below the modulus {} and at most {}, got {} from {}",
                     prime, kMaxPoints, count, first));
  }
  const auto scheme = detail::instance_polynomial(instance, instance.k());
  const auto polynomial = detail::bind_polynomial(
      *scheme, {prime}, detail::forecast_points(*scheme, count, context), context);
  Evaluations result{prime, detail::consecutive_points(first, count), {}};
  result.y.reserve(count);
  detail::EvaluationStage stage(polynomial, "evaluating", count, context);
  for (std::span rest(result.x); !rest.empty();) {
    const std::size_t size = batch == 0 ? rest.size() : std::min(batch, rest.size());
    const auto values = stage.evaluate(prime, rest.first(size));
    result.y.insert(result.y.end(), values.begin(), values.end());
    rest = rest.subspan(size);
  }
  return result;
}

Evaluations join(std::span<const Evaluations> parts) {
  if (parts.empty()) throw InvalidArgument("there are no evaluations to join");
  Evaluations all{parts[0].prime, {}, {}};
  for (const auto& part : parts) {
    detail::require_valid(part);
    if (part.prime != all.prime) {
      throw InvalidArgument(
          detail::text("the evaluations have mixed moduli: {} and {}", all.prime, part.prime));
    }
    all.x.insert(all.x.end(), part.x.begin(), part.x.end());
    all.y.insert(all.y.end(), part.y.begin(), part.y.end());
  }
  return all;
}

Evaluations corrupt(Evaluations evaluations, std::size_t count, std::uint64_t seed) {
  detail::require_valid(evaluations);
  const std::size_t size = evaluations.y.size();
  if (count > size) {
    throw InvalidArgument(detail::text("cannot corrupt {} of {} values", count, size));
  }
  const Modulus field(evaluations.prime);
  std::mt19937_64 generator(seed);
  auto order = detail::consecutive_points(0, size);
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(order[i], order[i + detail::uniform_below(size - i, generator)]);
    auto& y = evaluations.y[order[i]];
    y = field.add(y, 1 + detail::uniform_below(field.prime() - 1, generator));
  }
  return evaluations;
}

Proof interpolate(unsigned k, const Evaluations& evaluations, const Context& context) {
  detail::require_classic_k(k);
  detail::require_valid(evaluations);
  const auto& [prime, x, y] = evaluations;
  if (x.size() != coefficient_count(k)) throw InvalidArgument(too_few(k, "exactly", x.size()));
  return {{prime}, detail::interpolate_residues(Modulus(prime), x, y, context)};
}

std::optional<Decoding> decode(unsigned k, const Evaluations& evaluations, const Context& context) {
  detail::require_classic_k(k);
  detail::require_valid(evaluations);
  const auto claims = distinct_claims(evaluations);
  Evaluations agreed;
  Evaluations suspect;  // The disputed claims, and then the corrected ones.
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const auto [x, y] = claims[i];
    const bool disputed =
        (i > 0 && claims[i - 1].first == x) || (i + 1 < claims.size() && claims[i + 1].first == x);
    auto& group = disputed ? suspect : agreed;
    group.x.push_back(x);
    group.y.push_back(y);
  }
  if (agreed.x.size() < coefficient_count(k)) {
    throw InvalidArgument(too_few(k, "at least", agreed.x.size()) +
                          (suspect.x.empty() ? "" : ", leaving out those with two values"));
  }

  const Modulus field(evaluations.prime);
  auto decoded = detail::decode_residues(field, agreed.x, agreed.y, coefficient_count(k), context);
  if (!decoded) return std::nullopt;
  for (const auto position : decoded->errors) {
    suspect.x.push_back(agreed.x[position]);
    suspect.y.push_back(agreed.y[position]);
  }
  const Words correct = detail::evaluate_residues(field, decoded->message, suspect.x, context);
  Decoding result{{{field.prime()}, std::move(decoded->message)}};
  for (std::size_t i = 0; i < correct.size(); ++i) {
    if (correct[i] != suspect.y[i])
      result.wrong.push_back({suspect.x[i], suspect.y[i], correct[i]});
  }
  std::ranges::sort(result.wrong, {},
                    [](const WrongPoint& point) { return std::pair(point.x, point.claimed); });
  return result;
}

std::uint32_t value(const Proof& proof, const Context& context) {
  for (unsigned k = 0; k <= kMaxK && proof.primes().size() == 1; ++k) {
    if (proof.length() == coefficient_count(k)) {
      return static_cast<std::uint32_t>(proof.sum(detail::node_count(k), context).to_uint64());
    }
  }
  throw InvalidArgument(
      detail::text("a classic proof has one prime and 3 * 7^k - 2 coefficients, got {} and {}",
                   proof.primes().size(), proof.length()));
}

Verdict verify(const Instance& instance, const Proof& proof, std::size_t points, std::uint64_t seed,
               const Context& context) {
  const auto prime = instance.prime();
  if (points == 0 || points > kMaxProofPoints) {
    throw InvalidArgument(
        detail::text("the number of points must be from 1 to {}, got {}", kMaxProofPoints, points));
  }
  detail::require_proof_primes(proof.primes(), proof.length());
  if (proof.primes() != Words{prime}) {
    throw InvalidArgument(detail::text("mixed moduli: the instance's is {}, and the proof's is {}",
                                       prime, proof.primes().at(0)));
  }
  std::mt19937_64 generator(seed);
  Words drawn(points);
  for (auto& point : drawn) {
    point = (detail::uniform_below(prime, generator) + detail::unpredictable_below(prime)) % prime;
  }
  const auto scheme = detail::instance_polynomial(instance, instance.k());
  const auto polynomial = detail::bind_polynomial(
      *scheme, {prime}, detail::forecast_points(*scheme, points, context), context);
  return detail::test_points(polynomial, proof, {&drawn, 1}, context);
}

}  // namespace camelot::classic
