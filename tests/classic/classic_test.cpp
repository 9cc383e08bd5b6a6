// The classic files and operations. tests/command/classic_test.sh compares with the original's
// files.
#include "camelot/classic/classic.hpp"

#include "camelot/core/error.hpp"
#include "classic/classic_files.hpp"
#include "core/files.hpp"
#include "support/test.hpp"

namespace camelot::classic {
namespace {

using namespace std::string_literals;
using test::mentions;

constexpr std::uint32_t kPrime = 2147483587;

// The definition, skipping the terms that are already zero.
std::uint32_t six_loops(const Instance& instance) {
  const std::size_t n = instance.side();
  const std::uint32_t* weights = instance.weights().data();
  constexpr std::size_t kFirstPair[] = {0, 5, 9, 12, 14};  // ab, bc, cd, de and ef.
  std::size_t at[6] = {};
  const auto extend = [&](const auto& self, std::size_t v, std::uint64_t term) -> std::uint64_t {
    if (v == 6 || term == 0) return term;
    std::uint64_t sum = 0;
    for (at[v] = 0; at[v] < n; ++at[v]) {
      std::uint64_t next = term;
      for (std::size_t u = 0; u < v && next != 0; ++u) {
        next = next * weights[((kFirstPair[u] + v - u - 1) * n + at[u]) * n + at[v]] %
               instance.prime();
      }
      sum += self(self, v + 1, next);
    }
    return sum % instance.prime();
  };
  return extend(extend, 0, 1);
}

TEST_CASE("the direct sum and the proof give the defining sum, for small primes too", "[device]") {
  const Context context = test::context();
  for (const auto& [prime, k] : {std::pair{3U, 0U}, {19, 1}, {kPrime, 1}, {149, 2}, {kPrime, 3}}) {
    CAPTURE(prime, k);
    const auto instance = Instance::random(prime, k, /*seed=*/k + 4);
    const auto expected = six_loops(instance);
    REQUIRE(direct_sum(instance, context) == expected);

    const std::uint32_t length = std::array{1, 19, 145, 1027}[k];
    const Proof proof = interpolate(k, evaluate(instance, 0, length, 0, context), context);
    REQUIRE(value(proof, context) == expected);
    REQUIRE(interpolate(k, evaluate(instance, prime - length, length, 50, context)) == proof);
    REQUIRE(verify(instance, proof, 5, 1, context).accepted);
  }
}

TEST_CASE("the direct sum adds up its blocks", "[.][slow][device]") {
  const unsigned k = test::context().device == Device::gpu ? 7 : 6;
  const auto dense = Instance::random(kPrime, k, 1);
  const auto keep = test::random_words(dense.weights().size(), 4, 2);
  std::vector weights(dense.weights().begin(), dense.weights().end());
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] *= keep[i] == 0 ? 1 : 0;
  const Instance sparse(kPrime, k, weights);
  REQUIRE(six_loops(sparse) != 0);
  REQUIRE(direct_sum(sparse, test::context()) == six_loops(sparse));
}

TEST_CASE("decoding counts a repeat once and a dispute as an erasure", "[device]") {
  const auto instance = Instance::random(kPrime, 1, 7);
  const Proof proof = interpolate(1, evaluate(instance, 0, 19));
  const Evaluations honest = evaluate(instance, 100, 26);
  const Evaluations damaged = corrupt(honest, 3, /*seed=*/5);
  std::vector<std::uint32_t> changed;
  for (std::size_t i = 0; i < 26; ++i) {
    if (damaged.y[i] != honest.y[i]) changed.push_back(honest.x[i]);
  }
  REQUIRE(changed.size() == 3);

  for (const auto& parts : {std::vector{damaged}, {damaged, damaged}, {honest, damaged}}) {
    const auto decoding = decode(1, join(parts), test::context());
    REQUIRE((decoding && decoding->proof == proof && decoding->wrong.size() == 3));
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [x, claimed, correct] = decoding->wrong[i];
      REQUIRE((x == changed[i] && claimed == damaged.y[x - 100] && correct == honest.y[x - 100]));
    }
  }
  REQUIRE_FALSE(decode(1, corrupt(honest, 4, 5)));
  REQUIRE(decode(1, join(std::vector{honest, corrupt(honest, 7, 5)}))->proof == proof);
  REQUIRE_THROWS_WITH(decode(1, join(std::vector{honest, corrupt(honest, 8, 5)})),
                      mentions("at least 19 distinct points, got 18"));
}

TEST_CASE("a proof that is right only at a known seed's points is rejected") {
  const auto instance = Instance::random(kPrime, 1, 1);
  // The points that the seed alone would give, and other points with wrong values.
  Evaluations forged{kPrime, {}, {}};
  for (std::mt19937_64 seeded(1); forged.x.size() < 10;) {
    const auto point = evaluate(instance, static_cast<std::uint32_t>(seeded()) % kPrime, 1, 0);
    forged = join(std::vector{forged, point});
  }
  forged = join(std::vector{forged, corrupt(evaluate(instance, 0, 9, 0), 9, 1)});
  REQUIRE_FALSE(verify(instance, interpolate(1, forged), 10, 1).accepted);
}

TEST_CASE("classic files hold Montgomery forms after a 12-byte header") {
  const test::TemporaryFolder folder;
  write_evaluations(folder / "eval", {7, {1}, {3}});  // 2^32 is 4 modulo 7.
  REQUIRE(detail::read_file(folder / "eval", 99) == "\7\0\0\0\1\0\0\0\0\0\0\0\4\0\0\0\5\0\0\0"s);
  REQUIRE(read_evaluations(folder / "eval").y == std::vector{3U});
  write_proof(folder / "proof", Proof({7}, {1, 3}));
  REQUIRE(detail::read_file(folder / "proof", 99) == "\7\0\0\0\2\0\0\0\0\0\0\0\4\0\0\0\5\0\0\0"s);
  REQUIRE(read_proof(folder / "proof") == Proof({7}, {1, 3}));

  const auto instance = Instance::random(kPrime, 2, 1);
  write_instance(folder / "instance", instance);
  REQUIRE(read_instance(folder / "instance").digest() == instance.digest());
  REQUIRE(Instance::random(kPrime, 2, 2).digest() != instance.digest());
}

TEST_CASE("a malformed classic file is refused with its cause") {
  const std::string good = detail::instance_bytes(Instance::random(kPrime, 1, 1));
  for (std::size_t size = 0; size < good.size(); ++size) {
    REQUIRE_THROWS_WITH(detail::parse_instance(good.substr(0, size)), mentions("cut short"));
  }
  const auto with = [&](std::size_t at, const std::string& bytes) {
    return std::string(good).replace(at, bytes.size(), bytes);
  };
  REQUIRE_THROWS_WITH(detail::parse_instance(good + "x"), mentions("too long"));
  REQUIRE_THROWS_WITH(detail::parse_instance(with(0, "\2")), mentions("odd prime"));
  REQUIRE_THROWS_WITH(detail::parse_instance(with(4, "\40")), mentions("got 32"));
  REQUIRE_THROWS_WITH(detail::parse_instance(with(15, "\xff")), mentions("not reduced"));
  for (const auto& size : {with(11, "\x80"), with(11, "\x40"), with(7, "\1")}) {
    REQUIRE_THROWS_AS(detail::parse_instance(size), ParseError);
    REQUIRE_THROWS_AS(detail::parse_evaluations(size), ParseError);
    REQUIRE_THROWS_AS(detail::parse_classic_proof(size), ParseError);
  }
}

TEST_CASE("classic operations name what is wrong with their arguments") {
  const auto instance = Instance::random(23, 1, 1);
  const Evaluations values = evaluate(instance, 0, 20);
  REQUIRE(evaluate(instance, 23, 0).x.empty());
  REQUIRE_THROWS_WITH(evaluate(instance, 20, 4), mentions("below the modulus"));
  REQUIRE_THROWS_WITH(evaluate(instance, UINT64_MAX, 2), mentions("below the modulus"));
  REQUIRE_THROWS_WITH(evaluate(Instance::random(17, 1, 1), 0, 1), mentions("too small"));
  REQUIRE_THROWS_WITH(Instance::random(4294967291, 1, 1), mentions("below 2^31"));
  REQUIRE_THROWS_WITH(Instance(23, 1, {1, 2}), mentions("has 60 weights"));
  REQUIRE_THROWS_WITH(join(std::vector<Evaluations>{values, {29}}), mentions("mixed moduli"));
  REQUIRE_THROWS_WITH(corrupt(values, 21, 1), mentions("21 of 20"));
  REQUIRE_THROWS_WITH(interpolate(1, values), mentions("exactly 19"));
  REQUIRE_THROWS_AS(
      interpolate(1, join(std::vector{evaluate(instance, 0, 10), evaluate(instance, 9, 9)})),
      InvalidArgument);
  REQUIRE_THROWS_WITH(decode(2, values), mentions("at least 145"));
  REQUIRE_THROWS_WITH(value(Proof({23}, {1, 2})), mentions("3 * 7^k - 2"));
  REQUIRE_THROWS_WITH(verify(instance, Proof({29}, {1}), 1, 1), mentions("mixed moduli"));
  REQUIRE_THROWS_WITH(verify(instance, Proof({23}, {1}), 0, 1), mentions("from 1 to"));
  REQUIRE_THAT(verify(instance, Proof({23}, {1}), 1, 1).reason, mentions("must have 19"));
}

}  // namespace
}  // namespace camelot::classic
