// Certificates of whole queries, against every map.
#include <random>

#include "../count/all_maps.hpp"
#include "../count/marked_graphs.hpp"
#include "../count/typed_graphs.hpp"
#include "camelot/camelot.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

using Integers = std::vector<std::int64_t>;
using test::mentions;

Integers first_column(const Counts& counts) {
  Integers values(counts.rows());
  for (std::size_t row = 0; row < values.size(); ++row)
    values[row] = std::stoll(counts.text(row, 0));
  return values;
}

// The answer of a certificate that has been stored, read and accepted.
Counts certified(const Graph& graph, const Query& query, std::size_t parts = 1) {
  const SubgraphCounter counter(graph);
  const auto plan = counter.plan(query, {.parts = parts}, test::context());
  const auto certificate = Certificate::from_bytes(plan.prove(test::context()).to_bytes());
  REQUIRE(counter.verify(query, certificate).reason.empty());
  REQUIRE((plan.forecast().parts >= parts || plan.statement().terms == 0));
  return counter.answer(certificate);
}

Integers small_weights(std::size_t count, std::mt19937& random) {
  Integers weights(random() % 2 == 0 ? count : 0);
  for (auto& weight : weights) weight = static_cast<int>(random() % 7) - 3;
  return weights;
}

TEST_CASE("certified answers equal brute force, with arcs, colours, roots and weights",
          "[device]") {
  int with_copies = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const auto [graph, pattern] = test::random_marked_question(seed);
    if (pattern.vertex_count() > 4 && pattern.is_induced()) continue;  // These have many terms.
    std::mt19937 random(seed);
    Query query{.per = static_cast<Per>(random() % 4),
                .counted = static_cast<Counted>(random() % 3)};
    query.patterns = {query.counted == Counted::homomorphisms ? pattern.induced(false) : pattern};
    const bool has_arc = pattern.vertex_count() > 1 && pattern.rule(0, 1).present;
    query.rooted =
        random() % 2 == 0 && (query.per == Per::vertex || (query.per != Per::graph && has_arc));
    const Integers weights =
        small_weights(graph.is_directed() ? graph.arcs().size() : graph.edge_count(), random);
    const Integers vertex_weights = small_weights(graph.vertex_count(), random);
    if (!weights.empty()) query.weights = Weights::integers(weights);
    if (!vertex_weights.empty()) query.vertex_weights = Weights::integers(vertex_weights);
    CAPTURE(seed, pattern.text(), query.per, query.counted, query.rooted);
    const auto expected =
        test::sum_all_maps(graph, query.patterns[0], query, weights, vertex_weights);
    REQUIRE(first_column(certified(graph, query, seed % 5 == 0 ? 40 : 1)) == expected);
    with_copies += std::ranges::count(expected, 0) != std::ssize(expected) ? 1 : 0;
  }
  REQUIRE(with_copies > 60);
}

TEST_CASE("listings and terms certify the same count", "[device]") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const auto [graph, pattern] = test::random_marked_question(seed);
    CAPTURE(seed, pattern.text());
    const auto expected = test::sum_all_maps<std::int64_t>(graph, pattern, {});
    const Query listed{.patterns = {pattern}, .method = Method::search};
    REQUIRE(first_column(certified(graph, listed, 1 + seed % 3)) == expected);
    if (pattern.vertex_count() > 4) continue;
    REQUIRE(first_column(certified(graph, {.patterns = {pattern}, .method = Method::eliminate})) ==
            expected);
  }
}

TEST_CASE("colours of edges, choices and absences are certified", "[device]") {
  for (unsigned seed = 0; seed < 128; ++seed) {
    const test::TypedQuestion question(seed, (seed & 9) == 0 ? 4 : 3);
    CAPTURE(seed, question.text);
    const auto copies = question.maps().size() / question.automorphisms().size();
    REQUIRE(certified(question.graph, {{question.pattern}}).text(0, 0) == std::to_string(copies));
  }
}

TEST_CASE("a census is certified whole, in the same bytes with any threads") {
  const Graph graph = test::random_graph(19, 0.4, 3);
  Query query;
  for (const auto& pattern : test::all_patterns(4)) query.patterns.push_back(pattern.induced());
  const Counts counts = certified(graph, query);
  for (std::size_t column = 0; column < query.patterns.size(); ++column)
    REQUIRE(counts.at(0, column) == test::brute_force_count(graph, query.patterns[column]));
  const SubgraphCounter counter(graph);
  const auto certificate = counter.certify(query, {.threads = 1});
  REQUIRE(certificate == counter.certify(query, {.threads = 3}));
  REQUIRE_FALSE(certificate.has_count());
  const double forecast = counter.plan(query).forecast().certificate_bytes;
  REQUIRE(std::abs(forecast / certificate.to_bytes().size() - 1) < 0.05);
}

TEST_CASE("the GPU's terms have the CPU's bytes", "[.][gpu]") {
  const auto require_same = [](const Graph& graph, Query query, std::uint64_t budget = 0) {
    query.method = Method::eliminate;
    const auto plan = SubgraphCounter(graph).plan(query, {}, {.device = Device::cpu});
    const Context gpu{.device = Device::gpu, .memory_budget = budget};
    REQUIRE(plan.forecast(gpu).device == Device::gpu);
    REQUIRE(plan.prove(gpu) == plan.prove({.device = Device::cpu, .threads = 1}));
  };
  SECTION("in every shape of up to six vertices") {
    require_same(test::random_graph(40, 0.35, 1), census_query(6));
  }
  SECTION("with hubs, whose rows are sliced, and too many rows to keep") {
    const Vertex n = GENERATE(2500, 13000);
    std::mt19937 random(n);
    std::vector<Edge> edges;
    for (Vertex v = 1; v < n; ++v) {
      for (const Vertex earlier : {v, std::min(v, 300U), std::min(v, 40U)})
        edges.emplace_back(random() % earlier, v);
    }
    for (const char* pattern : {"C5", "diamond", "K4", "K5"})
      require_same(Graph(n, edges), {{Pattern::parse(pattern)}}, n == 2500 ? 300 << 20 : 0);
  }
}

TEST_CASE("a formula is certified where no listing could be") {
  std::vector<Edge> spokes(3000);
  for (Vertex v = 0; v < spokes.size(); ++v) spokes[v] = {v, spokes.size()};
  Natural choices = 1;  // Of 8 spokes.
  for (unsigned i = 0; i < 8; ++i) choices = choices * (3000 - i) / (i + 1);
  REQUIRE(certified(Graph(3001, spokes), {{Pattern::parse("star9")}}).at(0, 0) == choices);
}

TEST_CASE("weighted cycles are certified on both sides of a word") {
  const SubgraphCounter counter(test::random_graph(8, 1, 0));
  for (unsigned bits = 10; bits < 64; bits += bits < 32 ? 1 : 10) {
    const std::int64_t weight = (std::uint64_t{1} << bits) - 1;
    const Query query{.patterns = {Pattern::parse("C5")},
                      .weights = Weights::integers(Integers(28, weight))};
    const Natural each = static_cast<std::uint64_t>(weight);
    REQUIRE(counter.answer(counter.certify(query)).at(0, 0) ==
            each * each * each * each * each * 672);
  }
}

TEST_CASE("a certificate follows the names of a graph, and not its ids") {
  const auto read = [](const char* text) { return parse_graph(text).graph; };
  const Graph table = read("source,target\nann,bob\nbob,cy\nann,cy\ncy,di\n");
  const Graph pajek =
      read("*Vertices 4\n1 \"di\"\n2 \"cy\"\n3 \"ann\"\n4 \"bob\"\n*Edges\n1 2\n2 3\n2 4\n3 4\n");
  const Query query{.patterns = {Pattern::parse("K3")}, .per = Per::vertex};
  const auto certificate = SubgraphCounter(table).certify(query);
  REQUIRE(certificate == SubgraphCounter(pajek).certify(query));
  REQUIRE(SubgraphCounter(pajek).verify(query, certificate).accepted);
  REQUIRE(first_column(SubgraphCounter(pajek).answer(certificate)) == Integers{0, 1, 1, 1});
  REQUIRE(first_column(SubgraphCounter(table).answer(certificate)) == Integers{1, 1, 1, 0});
  REQUIRE_THAT(SubgraphCounter(Graph(5, table.edges())).verify(query, certificate).reason,
               mentions("one vertex fewer"));
}

// These files must never be regenerated: every release has to accept what this format's first did.
TEST_CASE("sumcheck certificates of format version 2 still verify") {
  const std::filesystem::path fixtures = CAMELOT_FIXTURES;
  const SubgraphCounter petersen(read_graph(fixtures / "version1/petersen.txt"));
  const auto listing = read_certificate(fixtures / "sumcheck2/listing.cert");
  REQUIRE(
      (listing.count() == 10 && petersen.verify(Pattern::parse("C6").induced(), listing).accepted));

  const GraphFile file = read_graph_file(
      fixtures / "sumcheck2/marked.graphml",
      {.directed = true, .colour_attribute = "side", .weights = "weight", .edge_colours = "kind"});
  const Query query{.patterns = {Pattern::parse("0>1:x,1>2,no 0>2").with_colours({"a", "*", "*"})},
                    .per = Per::vertex,
                    .weights = Weights::decimals(file.weights)};
  const auto terms = read_certificate(fixtures / "sumcheck2/terms.cert");
  REQUIRE(SubgraphCounter(file.graph).verify(query, terms).accepted);
  REQUIRE(first_column(SubgraphCounter(file.graph).answer(terms)) == Integers{-10, -10, 0, -10});
}

}  // namespace
}  // namespace camelot
