// The proof-polynomial concept, on polynomials whose coefficients are known.
#include <atomic>
#include <cmath>
#include <set>

#include "camelot/core/error.hpp"
#include "camelot/proof/shards.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

using Words = std::vector<std::uint32_t>;
using Indices = std::vector<std::size_t>;
using test::mentions;

constexpr std::uint32_t kPrime = 2147483629;

std::uint32_t horner(const Words& coefficients, std::uint64_t x, std::uint32_t prime) {
  std::uint64_t value = 0;
  for (auto i = coefficients.size(); i-- > 0;)
    value = (value * (x % prime) + coefficients[i]) % prime;
  return value;
}

// A polynomial over the integers, whose answer is its value at 2.
struct Known {
  Words coefficients;
  Words moduli{kPrime, 998244353};
  std::size_t bound = coefficients.size() - 1;
  std::optional<std::pair<std::size_t, std::uint32_t>> glitch{};  // A position and its value.
  mutable std::vector<Words> batches{};

  std::size_t degree_bound() const { return bound; }
  Words primes() const { return moduli; }
  void evaluate(Modulus field, std::span<const std::uint32_t> points,
                std::span<std::uint32_t> values, const Context&) const {
    batches.emplace_back(points.begin(), points.end());
    for (std::size_t i = 0; i < points.size(); ++i) {
      values[i] = horner(coefficients, points[i], field.prime());
    }
    if (glitch) values[glitch->first] = glitch->second;
  }
  static Natural answer(const Proof& proof) { return proof.value(2); }

  Proof true_proof() const {
    Words all;
    for (const auto prime : moduli) {
      for (const auto coefficient : coefficients) all.push_back(coefficient % prime);
    }
    return {moduli, all};
  }
  std::vector<Shard> all_shards(Sharding sharding) const {
    std::vector<Shard> shards(sharding.shards);
    for (std::size_t i = 0; i < shards.size(); ++i) shards[i] = evaluate_shard(*this, sharding, i);
    return shards;
  }
};
static_assert(ProofPolynomial<Known> && !ProofPolynomial<int>);

Known random_polynomial(std::size_t length, std::uint64_t seed = 1) {
  return {test::random_words(length, kPrime, seed)};
}

TEST_CASE("a proof sums its values as a loop does", "[device]") {
  for (const std::uint32_t prime : {3U, 19U, kPrime, 4294967291U}) {
    for (const std::size_t length : {1, 2, 3, 18, 19, 300, 5000}) {
      if (length > prime) continue;
      const Words coefficients = test::random_words(length, prime, length);
      const Proof proof({prime}, coefficients);
      std::uint64_t sum = 0;
      for (std::uint64_t count = 0; count <= 45; ++count) {
        CAPTURE(prime, length, count);
        if (length < 300 || count % 15 == 0) REQUIRE(proof.sum(count, test::context()) == sum);
        sum = (sum + horner(coefficients, count, prime)) % prime;
      }
    }
  }
  // 0 + 1 + ... + (2^40 - 1), which needs all three primes.
  const Natural expected = Natural(1ULL << 39) * ((1ULL << 40) - 1);
  REQUIRE(Proof(primes_exceeding(expected), {0, 1, 0, 1, 0, 1}).sum(1ULL << 40) == expected);
}

TEST_CASE("the primes for a bound are the fewest of the largest") {
  REQUIRE(primes_exceeding(0) == Words{2147483647});
  REQUIRE(primes_exceeding(2147483646) == Words{2147483647});
  REQUIRE(primes_exceeding(2147483647) == Words{2147483647, 2147483629});
  REQUIRE(primes_exceeding(1ULL << 62) == Words{2147483647, 2147483629, 2147483587});
}

TEST_CASE("an answer with a range is the right integer or an error") {
  // Modulo 7 * 11 = 77, and with every range of up to as many integers.
  for (int answer = -80; answer <= 80; answer += 5) {
    const Proof constant({7, 11}, {(answer + 154U) % 7, (answer + 154U) % 11});
    for (const int below : {0, 1, 38, 76}) {
      REQUIRE(constant.value(9, {answer - below, answer - below + 76}) == answer);
    }
    REQUIRE(constant.value(0, {answer, answer}) == answer);
    REQUIRE_THROWS_WITH(constant.value(0, {answer + 1, answer + 76}), mentions("not in its range"));
    REQUIRE_THROWS_WITH(constant.value(0, {answer, answer + 77}), mentions("too few"));
  }
  // -(0 + 1 + ... + (2^40 - 1)).
  const Integer expected = Integer(-(1LL << 39)) * ((1ULL << 40) - 1);
  const AnswerRange range(expected, -expected);
  const Words primes = range.primes();
  const Proof negated(primes, {0, primes[0] - 1, 0, primes[1] - 1, 0, primes[2] - 1});
  REQUIRE(negated.sum(1ULL << 40, range) == expected);
  REQUIRE(AnswerRange(-1073741823, 1073741823).primes().size() == 1);
  REQUIRE(AnswerRange(-1073741824, 1073741823).primes().size() == 2);
  REQUIRE_THROWS_WITH(AnswerRange(1, -1), mentions("1, exceeds the most, -1"));
}

TEST_CASE("a malformed proof cannot be built") {
  REQUIRE_THROWS_WITH(Proof({}, {1}), mentions("at least one prime"));
  REQUIRE_THROWS_WITH(Proof({7}, {}), mentions("got 0"));
  REQUIRE_THROWS_WITH(Proof({7, 11}, {1, 2, 3}), mentions("got 3 for 2"));
  REQUIRE_THROWS_WITH(Proof({7, 7}, {1, 2}), mentions("repeated"));
  REQUIRE_THROWS_WITH(Proof({7}, {1, 7}), mentions("not reduced"));
  REQUIRE_THROWS_WITH(Proof({3}, {1, 1, 1, 1}), mentions("too small"));
  REQUIRE_THROWS_AS(Proof({9}, {1}), InvalidArgument);
  REQUIRE_THROWS_AS(Proof({7}, {1}).coefficients(1), InvalidArgument);
}

TEST_CASE("proving finds the coefficients, in one batch for each prime", "[device]") {
  for (const std::size_t length : {1, 2, 19, 145, 4200}) {
    const Known known = random_polynomial(length);
    REQUIRE(prove(known, test::context()) == known.true_proof());
    REQUIRE(known.batches.size() == 2);
  }
  const Known filling{test::random_words(19, 19, 2), {19}};
  REQUIRE(prove(filling) == filling.true_proof());
}

TEST_CASE("a faulty evaluator gives an error, never a proof") {
  Known too_high = random_polynomial(20);
  too_high.bound = 18;
  REQUIRE_THROWS_WITH(prove(too_high), mentions("degree at most 18"));

  const auto glitching = [](std::size_t at, std::uint32_t value) {
    Known known = random_polynomial(20);
    known.glitch = {at, value};
    return known;
  };
  for (std::size_t at = 0; at <= 20; ++at) {
    REQUIRE_THROWS_WITH(prove(glitching(at, 5)), mentions("faulty"));
  }
  REQUIRE_THROWS_WITH(prove(glitching(3, kPrime)), mentions("not reduced"));
  REQUIRE_THROWS_WITH(prove(Known{{1, 2, 3, 4}, {3}}), mentions("too small"));
  REQUIRE_THROWS_WITH(prove(Known{{1}, {kPrime}, SIZE_MAX}), mentions("degree bound"));
}

TEST_CASE("the verifier reads the answer off a true proof only") {
  const Known known{{4000000000, 4000000000, 4000000000}};
  const Proof proof = known.true_proof();
  REQUIRE(verify(known, proof).answer == Natural(28000000000));
  for (std::size_t i = 0; i < proof.coefficients().size(); ++i) {
    Words changed = proof.coefficients();
    changed[i] ^= 1;
    const auto verified = verify(known, Proof(known.moduli, changed));
    REQUIRE_THAT(verified.reason, mentions("is false"));
    REQUIRE_FALSE((verified.accepted || verified.answer));
  }
  REQUIRE_THAT(verify(known, Proof({kPrime}, {1, 2, 3})).reason, mentions("other primes"));
  REQUIRE_THAT(verify(known, Proof(known.moduli, {1, 2})).reason, mentions("must have 3"));
}

TEST_CASE("the verifier takes just enough fresh points for its error bound") {
  const Known known{test::random_words(1025, kPrime, 3), {kPrime}};  // 21 bits a point, nearly.
  const Proof proof = known.true_proof();
  for (const auto& [bits, points] : {std::pair{0U, 1U}, {20, 1}, {21, 2}, {64, 4}, {512, 25}}) {
    const auto verdict = verify(known, proof, bits);
    REQUIRE(verdict.points == points);
    REQUIRE(verdict.error_bound == std::pow(1024.0 / kPrime, points));
  }
  REQUIRE(std::set(known.batches.begin(), known.batches.end()).size() == 5);
  REQUIRE_THROWS_AS(verify(known, proof, 513), InvalidArgument);

  const Known crowded{test::random_words(19, 23, 4), {23}};  // Random points would say little.
  const auto verdict = verify(crowded, crowded.true_proof());
  REQUIRE((verdict.accepted && verdict.points == 19 && verdict.error_bound == 0));
}

TEST_CASE("progress covers all primes as one stage, and work can be cancelled") {
  std::atomic<bool> cancel = false;
  std::vector<std::uint64_t> done;
  Context context{.cancel = &cancel};
  context.progress = [&](const Progress& progress) {
    REQUIRE(progress.total == 22);
    done.push_back(progress.done);
  };
  REQUIRE(prove(random_polynomial(10), context).length() == 10);
  REQUIRE(done == std::vector<std::uint64_t>{0, 11, 22});
  cancel = true;
  REQUIRE_THROWS_AS(prove(random_polynomial(10), context), Cancelled);
}

TEST_CASE("shards are runs of consecutive points, and keep their rules") {
  const Known known = random_polynomial(19);
  const Shard shard = evaluate_shard(known, {.shards = 7, .tolerance = 1}, 2);
  REQUIRE(known.batches == std::vector<Words>{{8, 9, 10, 11}, {8, 9, 10, 11}});
  REQUIRE(shard[5] == horner(known.coefficients, 9, known.moduli[1]));

  REQUIRE_THROWS_WITH(evaluate_shard(known, {4, 2}, 0), mentions("more than twice"));
  REQUIRE_THROWS_WITH(evaluate_shard(known, {4, SIZE_MAX / 2 + 1}, 0), mentions("more than twice"));
  REQUIRE_THROWS_WITH(evaluate_shard(known, {0, 0}, 0), mentions("from 1 to"));
  REQUIRE_THROWS_WITH(evaluate_shard(known, {4, 1}, 4), mentions("no shard 4"));
  REQUIRE_THROWS_WITH(evaluate_shard(Known{{1, 2}, {5}}, {3, 1}, 0), mentions("at most 5"));
  REQUIRE_THROWS_WITH(assemble(known, {4, 1}, {}), mentions("0 entries for 4"));
}

TEST_CASE("assembling corrects and names faulty shards up to the tolerance", "[device]") {
  const Known known = random_polynomial(GENERATE(5, 2600));
  const Sharding sharding{.shards = 9, .tolerance = 2};
  auto shards = known.all_shards(sharding);
  shards[1].back() ^= 1;  // For the second prime only.
  shards[4].pop_back();
  shards[8][0] = kPrime;
  auto assembly = assemble(known, sharding, shards, 64, test::context());
  REQUIRE(assembly.proof == known.true_proof());
  REQUIRE(assembly.verdict.accepted);
  REQUIRE(assembly.wrong == Indices{1});
  REQUIRE(assembly.missing == Indices{4, 8});

  // Past the tolerance, but the one wrong value can still be corrected.
  shards[0].clear();
  assembly = assemble(known, sharding, shards, 64, test::context());
  if (known.degree_bound() > 100) {
    REQUIRE((assembly.proof == known.true_proof() && assembly.wrong == Indices{1}));
  }

  for (auto& value : shards[1]) value ^= 1;
  assembly = assemble(known, sharding, shards, 64, test::context());
  REQUIRE(assembly.verdict.rejection == Rejection::faulty_shards);
  REQUIRE_FALSE((assembly.proof || assembly.verdict.accepted));
  REQUIRE_THAT(assembly.verdict.reason, mentions("1 wrong and 3 missing"));
  REQUIRE(assembly.wrong == Indices{1});
}

TEST_CASE("a colluding majority neither passes nor gets the honest shard blamed") {
  const Known known = random_polynomial(40);
  const Sharding sharding{.shards = 5, .tolerance = 1};
  auto shards = random_polynomial(40, /*seed=*/2).all_shards(sharding);
  shards[3] = evaluate_shard(known, sharding, 3);
  const auto assembly = assemble(known, sharding, shards);
  REQUIRE_FALSE(assembly.proof);
  REQUIRE(assembly.wrong == Indices{0, 1, 2, 4});
}

}  // namespace
}  // namespace camelot
