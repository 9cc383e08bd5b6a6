// Listings, and everything that the verifier of the first sumcheck certificate must reject.
#include <random>

#include "camelot/core/error.hpp"
#include "camelot/counter/counter.hpp"
#include "camelot/graph/read.hpp"
#include "certify/check/header.hpp"
#include "sumcheck_model.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

using test::mentions;
using test::ModelProver;

// A graph of 0 to 6 vertices and a pattern of 1 to 4, often with arcs or colours, and any choices.
ModelProver random_question(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto pairs = [&](unsigned n, unsigned percent) {
    std::vector<Edge> chosen;
    for (Vertex at = 0; at < n * n; ++at) {
      if (at / n != at % n && random() % 100 < percent) chosen.emplace_back(at / n, at % n);
    }
    return chosen;
  };
  const auto colours = [&](unsigned n, const std::vector<std::string>& names) {
    std::vector<std::string> chosen(n);
    for (auto& name : chosen) name = names[random() % names.size()];
    return chosen;
  };
  const unsigned n = seed % 2 == 0 ? 5 + random() % 2 : random() % 5, k = 1 + random() % 4;
  const bool arcs = random() % 2 == 0;
  Graph graph = arcs ? Graph::directed(n, pairs(n, 65)) : Graph(n, pairs(n, 40));
  Pattern pattern =
      random() % 4 < (arcs ? 3 : 1) ? Pattern::directed(k, pairs(k, 45)) : Pattern(k, pairs(k, 40));
  if (random() % 3 == 0) {
    graph = graph.with_colours(colours(n, {"red", "red", ""}));
    pattern = pattern.with_colours(colours(k, {"red", "red", "red", "*", "*", "*", "", "lacking"}));
  }
  ModelProver prover{graph, pattern.induced(random() % 3 == 0),
                     static_cast<unsigned>(random() % 3)};
  for (unsigned j = 0; j < k; ++j) {
    for (unsigned i = 0; i < j; ++i)
      prover.schedule.push_back(random() % 2 == 0 ? Edge(i, j) : Edge(j, i));
    prover.moduli.push_back(random() % 5 == 0 ? 2 + random() % 2 : 1);
  }
  std::ranges::shuffle(prover.schedule, random);
  return prover;
}

// Two parts of six stages.
ModelProver paws() {
  return {test::random_graph(6, 0.7, 2),
          Pattern::parse("paw"),
          1,
          {{2, 0}, {1, 3}, {0, 1}, {3, 2}, {1, 2}, {0, 3}},
          {1, 2, 1, 1}};
}

Verdict verdict_on(const ModelProver& question, const std::string& bytes) try {
  return SubgraphCounter(question.graph).verify(question.pattern, Certificate::from_bytes(bytes));
} catch (const ParseError& error) {
  return detail::rejected(Rejection::malformed, error.what());
}

TEST_CASE("the verifier accepts any schedule, ranking and parts, with arcs and colours") {
  int with_copies = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    ModelProver prover = random_question(seed);
    const std::string bytes = prover.certify();
    const Verdict verdict = verdict_on(prover, bytes);
    REQUIRE(verdict.reason.empty());
    REQUIRE((verdict.accepted && verdict.rejection == Rejection::none));
    const auto certificate = Certificate::from_bytes(bytes);
    REQUIRE((certificate.count() == prover.brute_force() && certificate.to_bytes() == bytes));
    with_copies += certificate.count() != 0 ? 1 : 0;
  }
  REQUIRE(with_copies > 60);
}

TEST_CASE("a cheating prover is caught at whichever stage it gives up") {
  ModelProver cheat = paws();
  const Natural truth = cheat.brute_force();
  for (std::size_t stage = 0; stage <= cheat.schedule.size(); ++stage) {
    cheat.confesses = stage;
    const std::string bytes = cheat.certify();
    REQUIRE(Certificate::from_bytes(bytes).count() == truth + 1);
    const Verdict verdict = verdict_on(cheat, bytes);
    REQUIRE((!verdict.accepted && verdict.rejection == Rejection::false_proof));
    REQUIRE_THAT(
        verdict.reason,
        mentions((stage < 6 ? "stage " + std::to_string(stage) : "the last claim") + " of part 1"));
  }
}

TEST_CASE("no changed, cut or added byte leaves a sumcheck certificate acceptable") {
  ModelProver prover = paws();
  if (GENERATE(false, true)) {
    prover.graph =
        Graph::directed(6, prover.graph.edges()).with_colours({"a", "b", "a", "a", "b", "a"});
    prover.pattern = Pattern::parse("0>1,0>2,3").with_colours({"a", "*", "*", "b"});
    prover.moduli[1] = 1;
  }
  const std::string bytes = prover.certify();
  REQUIRE(verdict_on(prover, bytes).accepted);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    CAPTURE(at);
    REQUIRE(verdict_on(prover, bytes.substr(0, at)).rejection == Rejection::malformed);
    for (std::size_t bit = 0; bit < 8; ++bit) {
      if (at > 160 && bit != at / 16 % 8) continue;  // Every bit of the header and the count.
      std::string changed = bytes;
      changed[at] = static_cast<char>(changed[at] ^ 1 << bit);
      REQUIRE_FALSE(verdict_on(prover, changed).accepted);
    }
  }
  REQUIRE_THAT(verdict_on(prover, bytes + '\0').reason, mentions("too long"));
}

TEST_CASE("each malformed field of a sumcheck certificate is named") {
  ModelProver prover = paws();
  const std::string bytes = prover.certify();
  const auto with = [&](std::size_t offset, const std::string& field) {
    return verdict_on(prover, std::string(bytes).replace(offset, field.size(), field)).reason;
  };
  // The offsets follow from docs/formats.md.
  REQUIRE_THAT(with(8, "\3"), mentions("format version 3"));
  REQUIRE_THAT(with(44, "\101"), mentions("1 to 64"));
  REQUIRE_THAT(with(45, "\2"), mentions("mode"));
  REQUIRE_THAT(with(46, "\3"), mentions("ranking"));
  REQUIRE_THAT(with(47, "\4"), mentions("kind"));
  REQUIRE_THAT(with(48, "\2"), mentions("pair type"));
  REQUIRE_THAT(with(56, {0, 2}), mentions("every pair once"));
  REQUIRE_THAT(with(44, std::string{10, 0, 0, 0, 1} + std::string(44, 0)),
               mentions("complete or empty"));
  REQUIRE_THAT(with(66, {0}), mentions("number of parts"));
  REQUIRE_THAT(with(66, ModelProver::bytes(std::array{65536U, 65536U, 65536U, 65536U})),
               mentions("number of parts"));
  REQUIRE_THAT(with(82, ModelProver::bytes(test::Mersenne::kPrime +
                                           Certificate::from_bytes(bytes).count().to_uint64())),
               mentions("exceeds the bound"));
  REQUIRE_THAT(with(98, ModelProver::bytes(test::Mersenne::kPrime)), mentions("not reduced"));

  const std::size_t part = (bytes.size() - 82) / 2;
  REQUIRE_THAT(with(82, bytes.substr(82 + part) + bytes.substr(82, part)), mentions("of part 0"));
  REQUIRE(is_certificate_file(CAMELOT_FIXTURES "/sumcheck1/plain.cert"));
  REQUIRE_FALSE(is_certificate_file(CAMELOT_FIXTURES "/version1/job/shards/0.shard"));
  REQUIRE_THROWS_WITH(read_certificate(CAMELOT_FIXTURES "/version1/job/shards/0.shard"),
                      mentions("a job's shard"));
}

TEST_CASE("a sumcheck certificate answers only its own question") {
  ModelProver prover = paws();
  const auto certificate = Certificate::from_bytes(prover.certify());
  const SubgraphCounter counter(prover.graph);
  for (const auto& pattern : test::all_patterns(4)) {
    const bool paw = pattern.isomorphic(prover.pattern);
    REQUIRE(counter.verify(pattern, certificate).rejection ==
            (paw ? Rejection::none : Rejection::other_pattern));
    REQUIRE(counter.verify(pattern.induced(), certificate).rejection ==
            (paw ? Rejection::other_mode : Rejection::other_pattern));
  }
  for (const auto& pattern : {Pattern::parse("K3"), Pattern::directed(4, prover.pattern.edges()),
                              prover.pattern.with_colours({"a", "*", "*", "*"})}) {
    REQUIRE(counter.verify(pattern, certificate).rejection == Rejection::other_pattern);
  }
  REQUIRE(FormCounter(classic::Instance::random(23, 1, 1)).verify(certificate).rejection ==
          Rejection::other_input);
  REQUIRE_THROWS_AS(certificate.proof().sum(1), InvalidArgument);

  // Each graph that differs in one pair, with its own digest in the file or not.
  for (Vertex at = 0; at < 36; ++at) {
    auto edges = prover.graph.edges();
    if (at / 6 >= at % 6) continue;
    if (std::erase(edges, Edge(at / 6, at % 6)) == 0) edges.emplace_back(at / 6, at % 6);
    const SubgraphCounter other(Graph(6, edges));
    REQUIRE(other.verify(prover.pattern, certificate).rejection == Rejection::other_input);
    const auto relabelled =
        certificate.to_bytes().replace(12, 32, ModelProver::bytes(other.graph().digest()));
    REQUIRE_FALSE(other.verify(prover.pattern, Certificate::from_bytes(relabelled)).accepted);
  }
}

TEST_CASE("the sumcheck verifier checks length and cost before it derives anything") {
  ModelProver prover = paws();
  const auto certificate = Certificate::from_bytes(prover.certify());
  const SubgraphCounter counter(prover.graph);
  const Context no_memory{.memory_budget = 1};
  Forecast announced;
  REQUIRE(counter
              .verify(prover.pattern, certificate,
                      {.announce = [&](const Forecast& cost) { announced = cost; }})
              .accepted);
  REQUIRE((announced.parts == 2 && announced.seconds > 0));
  REQUIRE_THROWS_WITH(counter.verify(prover.pattern, certificate, {.max_seconds = 0}, no_memory),
                      mentions("limit is"));
  REQUIRE_THROWS_WITH(counter.verify(prover.pattern, certificate, {}, no_memory),
                      mentions("memory"));
  REQUIRE_THROWS_WITH(counter.verify(prover.pattern, certificate, {.bits = 127}),
                      mentions("at most 126"));

  const SubgraphCounter larger(Graph(9, prover.graph.edges()));
  const auto relabelled = Certificate::from_bytes(
      certificate.to_bytes().replace(12, 32, ModelProver::bytes(larger.graph().digest())));
  REQUIRE(larger.verify(prover.pattern, relabelled, {.max_seconds = 0}, no_memory).rejection ==
          Rejection::malformed);
}

TEST_CASE("a listing whose bound passes 2^127 takes two primes, and each is checked", "[device]") {
  const SubgraphCounter counter(test::random_graph(200, 0.97, 1));
  const auto pattern = Pattern(40, {}).induced();  // The bound is 200^40 / 40!.
  const std::string bytes = counter.certify(pattern, test::context()).to_bytes();
  const detail::check::Header header(bytes);
  REQUIRE((header.is_listing && header.primes == 2));
  const ModelProver question{counter.graph(), pattern};
  REQUIRE(verdict_on(question, bytes).accepted);
  const std::size_t end = header.size + header.parts_size;
  for (const std::size_t at : {end - header.parts_size / 2, end - 16, bytes.size() - 16}) {
    std::string changed = bytes;
    changed[at] ^= 1;
    REQUIRE(verdict_on(question, changed).rejection == Rejection::false_proof);
  }
}

TEST_CASE("certify forecasts, reports, stops, and refuses what is hopeless", "[device]") {
  const SubgraphCounter counter(test::random_graph(30, 0.5, 1));
  const auto pattern = Pattern::parse("C5");
  const auto plan = counter.plan(pattern, {.scheme = Scheme::sumcheck, .parts = 3});
  REQUIRE((plan.forecast().parts >= 3 && plan.forecast().seconds > 0 &&
           plan.verify_forecast().parts == plan.forecast().parts));
  Context watching = test::context();
  std::atomic<bool> stop = false;
  watching.cancel = &stop;
  watching.progress = [&](const Progress&) { stop = true; };
  REQUIRE_THROWS_AS(plan.prove(watching), Cancelled);
  REQUIRE(plan.prove(test::context()).count() == test::brute_force_count(counter.graph(), pattern));
  REQUIRE(plan.prove(test::context()) == plan.prove({.device = Device::cpu}));

  REQUIRE_THROWS_WITH(counter.plan(pattern, {Scheme::sumcheck, 2}), mentions("no levels"));
  REQUIRE_THROWS_AS(counter.plan(pattern, {.scheme = Scheme::sumcheck, .parts = 0}),
                    InvalidArgument);
  REQUIRE_THROWS_WITH(counter.plan(pattern, {.scheme = Scheme::sumcheck, .parts = 65'537}),
                      mentions("1 to 65536"));
  std::vector<Edge> spokes;
  for (Vertex v = 1; v < 3000; ++v) spokes.emplace_back(0, v);
  const Query listed{.patterns = {Pattern::parse("star9")}, .method = Method::search};
  REQUIRE_THROWS_WITH(SubgraphCounter(Graph(3000, spokes)).certify(listed, test::context()),
                      mentions("days"));
}

TEST_CASE("brock200_2 is certified to have a K12 and no K13", "[device][data]") {
  const SubgraphCounter counter(read_graph(test::data("graphs/brock200_2.clq")));
  for (const auto& [name, count] : {std::pair{"K12", 1}, {"K13", 0}}) {
    const auto certificate = counter.certify(Pattern::parse(name), test::context());
    REQUIRE((certificate.count() == count &&
             counter.verify(Pattern::parse(name), certificate).accepted));
  }
}

// These files must never be regenerated: every release has to accept what this format's first did.
TEST_CASE("sumcheck certificates of format version 1 still verify") {
  const std::filesystem::path fixtures = CAMELOT_FIXTURES;
  const Graph petersen = read_graph(fixtures / "version1/petersen.txt");
  const auto plain = read_certificate(fixtures / "sumcheck1/plain.cert");
  REQUIRE((plain.count() == 10 &&
           SubgraphCounter(petersen).verify(Pattern::parse("C6").induced(), plain).accepted));

  const ModelProver marked{Graph::directed(10, petersen.edges())
                               .with_colours({"a", "a", "a", "a", "a", "b", "b", "b", "b", "b"}),
                           Pattern::parse("0>1,1>2").with_colours({"a", "*", "b"})};
  const auto coloured = read_certificate(fixtures / "sumcheck1/arcs_and_colours.cert");
  REQUIRE((coloured.count() == marked.brute_force() &&
           verdict_on(marked, coloured.to_bytes()).accepted));

  // 900^13 passes 2^127, so this one has a second prime, at its end.
  std::vector<Edge> edges;
  for (Vertex v = 14; v < 900; ++v) {
    for (Vertex u = 0; u < v; ++u) edges.emplace_back(u, v);
  }
  const SubgraphCounter dense(Graph(900, edges));
  const Pattern apart = Pattern(13, {}).induced();
  const auto two_primes = read_certificate(fixtures / "sumcheck1/two_primes.cert");
  REQUIRE((two_primes.count() == 14 && dense.verify(apart, two_primes).accepted));
  std::string changed = two_primes.to_bytes();
  changed[changed.size() - 8] ^= 1;
  REQUIRE_FALSE(dense.verify(apart, Certificate::from_bytes(changed)).accepted);
}

TEST_CASE("a listing among many vertices keeps to a small budget") {
  // Each vertex is joined to the next two, so any four in a row have one 4-cycle.
  constexpr Vertex kRing = 8300;
  std::vector<Edge> edges;
  for (Vertex v = 0; v < kRing; ++v) {
    edges.emplace_back(v, (v + 1) % kRing);
    edges.emplace_back(v, (v + 2) % kRing);
  }
  std::vector<std::string> colours(kRing, "red");
  std::fill(colours.begin() + 100, colours.end() - 50, "blue");
  const SubgraphCounter counter(Graph(kRing, edges).with_colours(colours));
  const Context small{.device = Device::cpu, .memory_budget = 16'000'000};
  Query query{{Pattern::parse("C4").with_colours({"red", "red", "red", "red"})}};
  query.method = Method::search;
  const ProofPlan plan = counter.plan(query, {}, small);
  REQUIRE(plan.forecast(small).host_bytes <= small.memory_budget);
  const Certificate certificate = plan.prove(small);
  REQUIRE(counter.verify(query, certificate).accepted);
  REQUIRE(certificate.count() == 150 - 3);

  // Only the digest tells this graph apart, and a second thread takes that meanwhile.
  colours[200] = "green";
  const SubgraphCounter other(Graph(kRing, edges).with_colours(colours));
  REQUIRE(counter.verify(query, certificate, {}, {.threads = 2}).accepted);
  REQUIRE(other.verify(query, certificate, {}, {.threads = 2}).rejection == Rejection::other_input);
}

}  // namespace
}  // namespace camelot
