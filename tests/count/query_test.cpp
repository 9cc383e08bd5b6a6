#include <hwy/targets.h>

#include <cmath>
#include <random>
#include <utility>

#include "all_maps.hpp"
#include "camelot/camelot.hpp"
#include "count/kernels/shares.hpp"
#include "count/plan/planner.hpp"
#include "marked_graphs.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;
using detail::Splitting;
using Lanes = detail::Elimination::Lanes;
using Longs = std::vector<std::int64_t>;

namespace {

// With a hub that meets all, and one that meets half.
Graph hub_graph(Vertex n, double density, unsigned seed) {
  auto edges = test::random_graph(n, density, seed).edges();
  for (Vertex v = 0; v < n; ++v) edges.insert(edges.end(), {{v, 3}, {v / 2, n - 1}});
  return {n, edges};
}

Longs column_of(const Counts& counts, std::size_t column = 0) {
  Longs values(counts.rows());
  for (std::size_t row = 0; row < values.size(); ++row)
    values[row] = std::stoll(counts.text(row, column));
  return values;
}

// It checks that the method which is named does all the work, on the device under test.
Counts answer(const Graph& graph, Query query, Method method = Method::automatic,
              const detail::Tactics& tactics = {}) {
  query.method = method;
  detail::Planner plan(graph, query, test::context(), tactics);
  for (const PlanStep& step :
       method == Method::automatic ? std::vector<PlanStep>() : plan.steps()) {
    REQUIRE(step.method == method);
    if (method == Method::eliminate) REQUIRE(step.device == test::context().device);
  }
  return Counts(plan.run());
}

void check_elimination(const Graph& graph, const Query& query, const std::vector<Longs>& expected) {
  for (const auto splitting : {Splitting::cliques, Splitting::orbits, Splitting::all}) {
    for (const auto lanes : {Lanes::never, Lanes::always}) {
      const Counts counts =
          answer(graph, query, Method::eliminate, {.splitting = splitting, .lanes = lanes});
      for (std::size_t column = 0; column < expected.size(); ++column) {
        CAPTURE(splitting, lanes, query.patterns[column].text());
        REQUIRE(column_of(counts, column) == expected[column]);
      }
    }
  }
}

Longs random_weights(std::size_t count, std::mt19937& random) {
  Longs weights(count);
  for (auto& weight : weights) weight = static_cast<int>(random() % 7) - 3;
  return weights;
}

std::size_t weight_count(const Graph& graph) {
  return graph.is_directed() ? graph.arcs().size() : graph.edge_count();
}

}  // namespace

TEST_CASE("each method agrees with all maps, with arcs, colours, roots and weights", "[device]") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    auto [graph, pattern] = test::random_marked_question(seed);
    std::mt19937 random(seed);
    Query query{.per = static_cast<Per>(random() % 4),
                .counted = static_cast<Counted>(random() % 3)};
    query.patterns = {query.counted == Counted::homomorphisms ? pattern.induced(false) : pattern};
    const bool has_arc = pattern.vertex_count() > 1 &&
                         (pattern.link(0, 1) == Link::out || pattern.link(0, 1) == Link::mutual);
    query.rooted =
        random() % 2 == 0 && (query.per == Per::vertex || (query.per != Per::graph && has_arc));
    CAPTURE(seed, pattern.text(), pattern.colours(), pattern.is_induced(), query.per, query.counted,
            query.rooted);
    auto expected = test::sum_all_maps<std::int64_t>(graph, query.patterns[0], query);
    REQUIRE(column_of(answer(graph, query)) == expected);
    REQUIRE(column_of(answer(graph, query, Method::search)) == expected);
    check_elimination(graph, query, {expected});

    const Longs weights = random_weights(seed % 3 == 0 ? 0 : weight_count(graph), random);
    const Longs on_vertices = random_weights(seed % 3 == 1 ? 0 : graph.vertex_count(), random);
    if (!weights.empty()) query.weights = Weights::integers(weights);
    if (!on_vertices.empty()) query.vertex_weights = Weights::integers(on_vertices);
    expected = test::sum_all_maps(graph, query.patterns[0], query, weights, on_vertices);
    REQUIRE(column_of(answer(graph, query)) == expected);
    check_elimination(graph, query, {expected});
  }
}

TEST_CASE("the shapes that go by wedges agree with all maps") {
  const Context context = test::context();
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Graph graph = seed % 2 == 0 ? hub_graph(13, 0.05 * seed, seed)
                                      : test::random_graph(12, 0.09 * seed, seed);
    for (const char* name : {"C4", "C5", "house", "K2,3", "0-2,0-3,0-4,1-2,1-3,1-4,2-3"}) {
      CAPTURE(seed, name);
      const Query query{.patterns{Pattern::parse(name)}};
      detail::Searcher searcher(graph, context);
      const auto search = searcher.choose(query.patterns[0], detail::SearchKinds::automatic);
      REQUIRE(search.kind == detail::Search::Kind::wedges);
      const auto expected = test::sum_all_maps<std::int64_t>(graph, query.patterns[0], query)[0];
      detail::Work work(context, 1);
      CHECK(searcher.count(search, work.pass(1)) == expected);
      std::array<Natural, 2> shared;
      detail::run_as_peers(shared.size(), [&](detail::Peers& peers, std::size_t i) {
        detail::Work own(context, 1, "counting", &peers);
        shared[i] = detail::Searcher(graph, context, &peers).count(search, own.pass(1));
      });
      CHECK((shared[0] == expected && shared[1] == expected));
    }
  }
}

TEST_CASE("every census and table of orbits agrees with all maps", "[device]") {
  const auto marked = test::random_marked_question(5).graph;
  const auto [graph, query] = GENERATE_COPY(table<Graph, Query>({
      {hub_graph(9, 0.45, 1), census_query(6)},
      {test::random_graph(9, 0.8, 5), census_query(6)},
      {hub_graph(11, 0.4, 6), census_query(5)},
      {hub_graph(9, 0.5, 2), orbit_query(6)},
      {hub_graph(8, 0.6, 3), orbit_query(6, Per::edge)},
      {hub_graph(40, 0.1, 4), orbit_query(4, Per::edge)},
      {marked, census_query(4, true)},
      {marked, census_query(3, true, marked.colour_names())},
      {test::random_marked_question(4).graph, census_query(4, false, marked.colour_names())},
      {marked, orbit_query(4, Per::vertex, true)},
      {marked, orbit_query(3, Per::arc, true)},
  }));
  CAPTURE(query.patterns.size());
  std::vector<Longs> expected;
  expected.reserve(query.patterns.size());
  for (const Pattern& pattern : query.patterns)
    expected.push_back(test::sum_all_maps<std::int64_t>(graph, pattern, query));
  if (query.per == Per::graph) {
    std::int64_t sets = 0;
    for (const Longs& column : expected) sets += column[0];
    CHECK(sets == test::binomial(graph.vertex_count(), query.patterns[0].vertex_count()));
    // The planner gives so small a graph no formula whose dense terms go to searches.
    const Context context = test::context();
    detail::Question question{query, graph, detail::Searcher(graph, context), {}};
    question.searcher.target_gpu(context.device == Device::gpu);
    const auto formula = detail::by_formula(question, INFINITY, INFINITY);
    std::vector<PlanStep> steps;
    formula->describe(steps);
    CHECK(std::ranges::any_of(steps, [](auto& step) { return step.what.starts_with("induced"); }) ==
          (query.patterns[0].vertex_count() == 6));
    detail::Work work(context, 1);
    const auto totals = formula->run(work).words;
    for (std::size_t column = 0; column < expected.size(); ++column)
      REQUIRE(std::cmp_equal(totals.at(column), expected[column][0]));
  }
  const Counts counts = answer(graph, query);
  for (std::size_t column = 0; column < expected.size(); ++column)
    REQUIRE(column_of(counts, column) == expected[column]);
  check_elimination(graph, query, expected);
}

TEST_CASE("there are as many orbits as the manual says, and no two are alike") {
  CHECK(orbit_query(6).patterns.size() == 480);
  CHECK(orbit_query(6, Per::edge).patterns.size() == 545);
  CHECK(orbit_query(3, Per::vertex, true).patterns.size() == 33);
  CHECK(orbit_query(4, Per::vertex, true).patterns.size() == 730);
  // In its own pattern, a root has its own orbit once and no other of that size.
  for (std::size_t orbit = 73; orbit < 480; orbit += 13) {
    const auto counts = vertex_orbits(Graph(6, vertex_orbit_pattern(orbit).edges()), 6);
    for (std::size_t other = 73; other < 480; ++other)
      REQUIRE(counts.at(0, other) == (other == orbit));
  }
  CHECK_THROWS_WITH(orbit_query(5, Per::vertex, true), test::mentions("2 to 4"));
  CHECK_THROWS_WITH(census_query(4, false, std::vector<std::string>(15, "c")),
                    test::mentions("merge"));
}

TEST_CASE("patterns of seven to nine vertices agree with all maps, at each vertex and edge",
          "[device]") {
  for (unsigned seed = 0; seed < 9; ++seed) {
    const unsigned size = 7 + seed % 3;
    const double density = size == 7 ? 0.5 : 0.3;
    const auto graph = test::random_graph(size + 1, density, seed);
    const Query query{{test::random_pattern(size, density, seed)},
                      static_cast<Per>(seed / 3),
                      false,
                      Counted::maps};
    CAPTURE(seed);
    REQUIRE(column_of(answer(graph, query, Method::eliminate)) ==
            test::sum_all_maps<std::int64_t>(graph, query.patterns[0], query));
  }
}

TEST_CASE("passes that overlap on many threads agree with one pass over connected sets") {
  const Graph graph = test::random_graph(45, 0.5, 3);
  const Query query = census_query(6);
  const Context one{.device = Device::cpu, .threads = 1},
      many{.device = Device::cpu, .threads = 8 + detail::thread_count({})};
  const Counts expected(detail::Planner(graph, query, one, {.one_pass = true}).run());
  const QueryPlan plan(graph, query, many);
  CHECK_THAT(plan.explain(), test::mentions("terms of a formula") && test::mentions("search on"));
  CHECK(std::ranges::equal(plan.run().words(), expected.words()));
}

TEST_CASE("batches, lanes, threads, budgets and instruction sets change no count", "[device]") {
  const auto graph = GENERATE(hub_graph(150, 0.15, 5), hub_graph(2500, 0.002, 6));
  Query query{{}, Per::edge};
  for (const char* name : {"C5", "K2,3", "wheel5", "K5", "house", "prism"})
    query.patterns.push_back(Pattern::parse(name));
  if (graph.vertex_count() > 1000) query.patterns.pop_back();
  query.method = Method::search;
  const Counts expected = QueryPlan(graph, query, {.device = Device::cpu}).run();
  query.method = Method::eliminate;
  for (const std::int64_t disabled : {HWY_AVX2 - 1LL, 2LL * HWY_AVX2 - 1, 0LL}) {
    hwy::DisableTargets(disabled);
    const Context context{.device = test::context().device,
                          .threads = disabled == 0 ? 3U : 1U,
                          .memory_budget = disabled == HWY_AVX2 - 1 ? 12'000'000U : 0U};
    CHECK(std::ranges::equal(QueryPlan(graph, query, context).run().words(), expected.words()));
  }
  CHECK_THROWS_AS(
      QueryPlan(graph, query, {.device = test::context().device, .memory_budget = 100'000}).run(),
      ResourceError);
}

TEST_CASE("sums are exact on both sides of each width", "[device]") {
  // The homomorphisms of a star with k leaves into one with d are d^k + d.
  for (const auto& [leaves, d] : {std::pair{4U, 65535U},
                                  {4, 65536},
                                  {5, 7131},
                                  {5, 7132},
                                  {8, 3755},
                                  {8, 3760},
                                  {8, 55100},
                                  {8, 65535},
                                  {8, 65536}}) {
    const Query query{{Pattern(leaves + 1, test::star_graph(leaves).edges())},
                      Per::graph,
                      false,
                      Counted::homomorphisms};
    Natural power = 1;
    for (unsigned i = 0; i < leaves; ++i) power *= d;
    CHECK(answer(test::star_graph(d), query).at(0, 0) == power + d);
    const Counts local = answer(test::star_graph(d), {query.patterns, Per::vertex});
    CHECK(local.at(0, 0) == test::binomial(d, leaves));
    CHECK(local.at(d, 0) == test::binomial(d - 1, leaves - 1));
  }
  // One triangle, whose weights multiply to a power of two, of either sign.
  const Graph triangle(3, {{0, 1}, {1, 2}, {0, 2}});
  for (unsigned bits = 56; bits <= 186; ++bits) {
    const Longs weights{std::int64_t{bits % 2 == 0 ? 1 : -1} << bits / 3,
                        std::int64_t{1} << (bits + 1) / 3, std::int64_t{1} << (bits + 2) / 3};
    Natural power = 1;
    for (unsigned i = 0; i < bits; ++i) power *= 2;
    const Counts sum =
        answer(triangle, {.patterns{Pattern::parse("K3")}, .weights = Weights::integers(weights)});
    REQUIRE(sum.text(0, 0) == std::string(bits % 2, '-') + to_string(power));
  }
}

TEST_CASE("decimals are exact, and doubles are right to rounding", "[device]") {
  const Graph square(4, {{0, 1}, {1, 2}, {2, 3}, {3, 0}});
  const auto sum = [&](const Weights& weights) {
    return answer(square,
                  {.patterns{Pattern::parse("C4"), Pattern::parse("K2")}, .weights = weights});
  };
  using Texts = std::vector<std::string>;
  const Counts decimal = sum(Weights::decimals(Texts{"100000.1", "0.5", "+.5", "5e-1"}));
  CHECK(decimal.text(0, 0) == "12500.0125");
  CHECK(decimal.text(0, 1) == "100001.6");
  CHECK(decimal.real(0, 0) == 12500.0125);
  CHECK_THROWS_WITH(decimal.at(0, 0), test::mentions("no natural number"));
  CHECK_THROWS_AS(decimal.words(), InvalidArgument);
  CHECK(
      sum(Weights::decimals(Texts{"-1e-30", "2e40", "0.1000000000000000000001", "3"})).text(0, 0) ==
      "-6000000000.000000000006");
  CHECK(sum(Weights::decimals(Texts{"2.5", "4", "0.1", "10"})).at(0, 0) == 10);
  CHECK(sum(Weights::reals(std::vector{100000.1, 0.5, 0.5, 0.5})).real(0, 0) == 100000.1 / 8);
  CHECK(sum(Weights::reals(std::vector{1e300, -1e300, 0x1p-1000, 0.0})).real(0, 1) == 0x1p-1000);
  for (const char* bad : {"", "1,5", "nan", "1e", "--1", "1e401", "1.2.3"})
    CHECK_THROWS_AS(Weights::decimals(Texts{bad}), InvalidArgument);
  CHECK_THROWS_WITH(Weights::reals(std::vector<double>{INFINITY}), test::mentions("not finite"));
  CHECK_THROWS_WITH(sum(Weights::integers(Longs{1})), test::mentions("1 weight for 4 edges"));
}

TEMPLATE_TEST_CASE("weights may lie in a field", "[device]", Zp<7>, Zp<2147483629>,
                   Zp<(1ULL << 61) - 1>) {
  const auto graph = hub_graph(9, 0.4, 7);
  std::mt19937_64 random(1);
  std::vector<TestType> weights(graph.edge_count()), on_vertices(9);
  for (auto& weight : weights) weight = TestType(random());
  for (auto& weight : on_vertices) weight = TestType(random());
  const Query query{.patterns{Pattern::parse("C5"), Pattern::parse("paw").induced()},
                    .per = Per::vertex,
                    .weights = Weights::residues(weights),
                    .vertex_weights = Weights::residues(on_vertices)};
  const Counts sums = answer(graph, query);
  for (std::size_t column = 0; column < 2; ++column) {
    const auto expected =
        test::sum_all_maps(graph, query.patterns[column], query, weights, on_vertices);
    for (Vertex v = 0; v < 9; ++v)
      REQUIRE(sums.template in_field<TestType>(v, column) == expected[v]);
  }
}

TEST_CASE("a method is used or refused", "[device]") {
  const auto graph = hub_graph(12, 0.5, 8);
  for (const Per per : {Per::graph, Per::vertex, Per::edge, Per::arc}) {
    const Query query{{Pattern::parse("K3"), Pattern::parse("K5"),
                       Pattern::parse(per > Per::vertex ? "K4" : "empty3").induced()},
                      per,
                      false,
                      Counted::maps};
    const Counts counts = answer(graph, query, Method::pivot);
    for (std::size_t i = 0; i < 3; ++i)
      CHECK(column_of(counts, i) ==
            test::sum_all_maps<std::int64_t>(graph, query.patterns[i], query));
  }
  const auto plan = [&](Query query, Method method) {
    query.method = method;
    return QueryPlan(graph, query, test::context());
  };
  CHECK_THAT(plan({{Pattern::parse("C6")}}, Method::eliminate).explain(),
             test::mentions("eliminate on the"));
  CHECK_THROWS_WITH(plan({{Pattern::parse("C6")}}, Method::pivot), test::mentions("cliques"));
  const Weights ones = Weights::integers(Longs(graph.edge_count(), 1));
  CHECK_THROWS_WITH(plan({.patterns{Pattern::parse("C4")}, .weights = ones}, Method::search),
                    test::mentions("weights"));
  CHECK_THROWS_WITH(
      plan({.patterns{Pattern::parse("C4").induced()}, .counted = Counted::homomorphisms},
           Method::automatic),
      test::mentions("induced"));
  CHECK_THROWS_WITH(plan({{Pattern::parse("0-2,1-2")}, Per::edge, true}, Method::automatic),
                    test::mentions("from 0 to 1"));
  CHECK_THROWS_WITH(plan({}, Method::automatic), test::mentions("needs a pattern"));
}

TEST_CASE("many graphs at once give what each gives alone", "[device]") {
  std::vector<Graph> graphs{Graph(), Graph(2, {}), hub_graph(400, 0.02, 9)};
  for (unsigned seed = 0; seed < 300; ++seed)
    graphs.push_back(test::random_graph(3 + seed % 22, 0.25, seed));
  std::vector<Graph> marked;
  marked.reserve(40);
  for (unsigned seed = 0; seed < 40; ++seed)
    marked.push_back(test::random_marked_question(8 * seed + 4 + seed / 10 % 2).graph);
  const Pattern coloured = Pattern::parse("0>1,1>2,3").with_colours({"red", "*", "blue", "red"});
  const std::vector<Pattern> mixed{Pattern::parse("C5"), Pattern::parse("0-1,2-3").induced(),
                                   Pattern::parse("empty3")};
  const auto [some, query] = GENERATE_COPY(table<std::vector<Graph>, Query>(
      {{graphs, census_query(5)},
       {graphs, {mixed, Per::vertex}},
       {graphs, {mixed, Per::edge}},
       {graphs, {{Pattern::parse("C7").induced(), Pattern::parse("K10")}}},
       {marked, {{coloured}, Per::arc}},
       {marked, {{coloured}}},
       {std::vector<Graph>(), census_query(3)}}));
  const Counts all = count_each(some, query, test::context());
  REQUIRE(all.offsets().size() == some.size() + 1);
  for (std::size_t i = 0; i < some.size(); i += i < 4 ? 1 : 7) {
    const Counts alone = QueryPlan(some[i], query, {.device = Device::cpu}).run();
    CAPTURE(i);
    REQUIRE(all.offsets()[i + 1] - all.offsets()[i] == alone.rows());
    REQUIRE(std::ranges::equal(
        all.words().subspan(all.offsets()[i] * all.columns(), alone.words().size()),
        alone.words()));
  }
}

TEST_CASE("many graphs take their weights one after another", "[device]") {
  std::vector<Graph> graphs(900, Graph(4, {{0, 1}, {1, 2}, {0, 2}, {2, 3}}));
  Longs weights(4 * graphs.size());
  std::iota(weights.begin(), weights.end(), -100);
  const auto sums = column_of(
      count_each(graphs, {.patterns{Pattern::parse("K3")}, .weights = Weights::integers(weights)},
                 test::context()));
  for (std::size_t i = 0; i < graphs.size(); ++i)
    REQUIRE(sums[i] == weights[4 * i] * weights[4 * i + 1] * weights[4 * i + 2]);
}

TEST_CASE("a graph keeps its orders, and the degeneracy order is the best") {
  using detail::RankedGraph, detail::Ranking;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const auto graph = hub_graph(30, 0.02 * seed, seed);
    const auto ranked = RankedGraph::of(graph, Ranking::degeneracy, {});
    CHECK(RankedGraph::of(graph.plain(), Ranking::degeneracy, {}) == ranked);
    CHECK(RankedGraph::of(graph.with_colours(std::vector<std::string>(30)), Ranking::degeneracy,
                          {}) != ranked);
    std::set<Vertex> left;
    for (Vertex v = 0; v < 30; ++v) left.insert(v);
    const auto degree = [&](Vertex v) {
      return std::ranges::count_if(graph.neighbours(v), [&](Vertex u) { return left.contains(u); });
    };
    std::size_t degeneracy = 0;
    while (!left.empty()) {
      const Vertex least = std::ranges::min(left, {}, degree);
      degeneracy = std::max<std::size_t>(degeneracy, degree(least));
      left.erase(least);
    }
    CHECK(ranked->most_earlier() == degeneracy);
  }
}
