#include "count/plan/planner.hpp"

#include <hwy/targets.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "camelot/core/error.hpp"
#include "camelot/count/count.hpp"
#include "camelot/graph/read.hpp"
#include "marked_graphs.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::binomial;

namespace {

enum class CountMethod { automatic, bit_search, local_bit_search, list_search, formulas, one_pass };

detail::Planner plan_of(const Graph& graph, Query query, const Context& context,
                        CountMethod method) {
  using detail::SearchKinds;
  detail::Tactics tactics{.one_pass = method == CountMethod::one_pass};
  if (method == CountMethod::bit_search) tactics.searches = SearchKinds::bits;
  if (method == CountMethod::local_bit_search) tactics.searches = SearchKinds::local_bits;
  if (method == CountMethod::list_search) tactics.searches = SearchKinds::lists;
  if (method == CountMethod::formulas) query.method = Method::eliminate;
  return {graph, query, context, tactics};
}

Natural count(const Graph& graph, const Pattern& pattern, const Context& context,
              CountMethod method = CountMethod::automatic) {
  return Counts(plan_of(graph, {{pattern}}, context, method).run()).at(0, 0);
}

Natural count(const Graph& graph, const Pattern& pattern,
              CountMethod method = CountMethod::automatic) {
  return count(graph, pattern, test::context(), method);
}

Graph cycle(Vertex n) {
  std::vector<Edge> edges(n);
  for (Vertex v = 0; v < n; ++v) edges[v] = {v, (v + 1) % n};
  return {n, edges};
}

Graph star(Vertex leaves) {
  std::vector<Edge> edges(leaves);
  for (Vertex v = 0; v < leaves; ++v) edges[v] = {v, leaves};
  return {leaves + 1, edges};
}

void check_every_method(const Graph& graph, const Pattern& pattern, const Natural& expected) {
  // Eight vertices and more have too many supergraphs for formulas.
  const bool has_formulas = !pattern.is_induced() || pattern.vertex_count() < 7;
  for (const auto method :
       {CountMethod::automatic, CountMethod::bit_search, CountMethod::local_bit_search,
        CountMethod::list_search, CountMethod::formulas, CountMethod::one_pass}) {
    if (method == CountMethod::one_pass && (!pattern.is_induced() || pattern.vertex_count() < 2))
      continue;
    if (method == CountMethod::formulas && !has_formulas) continue;
    CAPTURE(pattern.graph6(), pattern.is_induced(), method, graph.vertex_count());
    REQUIRE(count(graph, pattern, method) == expected);
  }
}

}  // namespace

TEST_CASE("every method agrees with brute force on every pattern of up to six vertices",
          "[device]") {
  const auto graph = GENERATE(test::random_graph(11, 0.3, 1), test::random_graph(10, 0.65, 2));
  for (unsigned size = 3; size <= 6; ++size) {
    for (const auto& plain : test::all_patterns(size)) {
      for (const auto& pattern : {plain, plain.induced()}) {
        check_every_method(graph, pattern, test::brute_force_count(graph, pattern));
      }
    }
  }
}

TEST_CASE("every method agrees with brute force on samples of seven to nine vertices", "[device]") {
  for (unsigned seed = 0; seed < 18; ++seed) {
    const unsigned size = 7 + seed % 3;
    const auto step = seed / 3;
    const double density = 0.2 + 0.13 * step;
    const auto graph = test::random_graph(size + 2, density, seed);
    // The same seed makes the pattern the graph's first vertices, so there is a copy.
    const auto plain = test::random_pattern(size, density, seed);
    for (const auto& pattern : {plain, plain.induced()}) {
      check_every_method(graph, pattern, test::brute_force_count(graph, pattern));
    }
  }
}

TEST_CASE("the methods agree on both sides of each row length, and around hubs", "[device]") {
  for (const unsigned n : {64, 65, 128, 129, 256, 257}) {
    auto edges = test::random_graph(n, 5.0 / n, n).edges();
    for (Vertex v = 0; v < n; v += 2) edges.insert(edges.end(), {{v, n - 1}, {v / 2, n / 3}});
    const Graph graph(n, edges);
    for (const auto& plain : test::all_patterns(4)) {
      for (const auto& pattern : {plain, plain.induced()}) {
        if (n > 65 && pattern.edge_count() < 2) continue;  // A search would take n^3 steps or more.
        check_every_method(graph, pattern, count(graph, pattern, CountMethod::formulas));
      }
    }
  }
}

TEST_CASE("pivoting agrees with the plain search for cliques", "[device]") {
  const auto [n, density, most] = GENERATE(table<unsigned, double, unsigned>(
      {{30, 0.9, 9}, {60, 0.6, 9}, {120, 0.75, 5}, {200, 0.85, 4}, {600, 0.15, 6}}));
  const auto graph = test::random_graph(n, density, n);
  for (unsigned size = 3; size <= most; ++size) {
    const auto clique = test::random_pattern(size, 1, 0);
    CHECK(count(graph, clique) == count(graph, clique, CountMethod::bit_search));
  }
}

TEST_CASE("small cases that are easy to get wrong", "[device]") {
  const Graph chorded(6, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}, {0, 3}});
  CHECK(count(chorded, Pattern::parse("C6")) == 1);
  CHECK(count(chorded, Pattern::parse("C6").induced()) == 0);
  CHECK(count(chorded, Pattern::parse("P6")) == 8);
  CHECK(count(chorded, Pattern::parse("P6").induced()) == 0);
  CHECK(count(test::random_graph(6, 1, 0), Pattern::parse("C6")) == 60);
  const auto triangles = [](const char* text) {
    return count(parse_graph(text).graph, Pattern::parse("K3"));
  };
  CHECK(triangles("7 8\n8 9\n8 8\n9 9") == 0);
  CHECK(triangles("1 2\n2 1\n2 3\n3 2\n1 3\n3 1\n1 2") == 1);
  const auto edgeless = parse_graph("p edge 7 0").graph;
  for (const auto& plain : test::all_patterns(6)) {
    for (const auto& pattern : {plain, plain.induced()}) {
      REQUIRE(count(edgeless, pattern) == (pattern.edge_count() == 0 ? 7 : 0));
      REQUIRE(count(cycle(5), pattern) == 0);
      REQUIRE(count(Graph(), pattern) == 0);
    }
  }
}

TEST_CASE("counts too large to enumerate match closed forms", "[device]") {
  constexpr Vertex kN = 80'000;  // Its eighth power passes 2^128.
  CHECK(count(star(kN), Pattern::parse("star9")) == binomial(kN, 8));
  CHECK(count(star(kN), Pattern::parse("star5").induced()) == binomial(kN, 4));
  CHECK(count(star(kN), Pattern::parse("empty9")) == binomial(kN + 1, 9));
  CHECK(count(test::random_graph(700, 1, 0), Pattern::parse("K9")) == binomial(700, 9));
  // Kaplansky: a cycle has n / (n - k) * C(n - k, k) independent sets, and matchings, of size k.
  const auto spaced = [](unsigned k) { return binomial(kN - k, k) * kN / (kN - k); };
  CHECK(count(cycle(kN), Pattern::parse("empty9").induced()) == spaced(9));
  CHECK(count(cycle(kN), Pattern::parse("0-1,2-3,4-5,6-7")) == spaced(4));
  CHECK(count(cycle(kN), Pattern::parse("P9")) == kN);
}

TEST_CASE("a census agrees with brute force", "[device]") {
  const auto graph = GENERATE(test::random_graph(12, 0.3, 3), test::random_graph(10, 0.7, 4));
  for (unsigned size = 3; size <= 6; ++size) {
    const auto rows = census(graph, size);
    REQUIRE(rows.size() == test::all_patterns(size).size());
    Natural sets;
    for (const auto& row : rows) {
      REQUIRE(row.count == test::brute_force_count(graph, row.pattern));
      sets += row.count;
    }
    CHECK(sets == binomial(graph.vertex_count(), size));
    for (const auto method : {CountMethod::formulas, CountMethod::one_pass}) {
      const Counts again(plan_of(graph, census_query(size), test::context(), method).run());
      CHECK(std::ranges::equal(rows, again.words(), {}, &CensusRow::count,
                               [](Natural count) { return count; }));
    }
  }
  CHECK_THROWS_WITH(census(graph, 7), test::mentions("3 to 6"));
}

TEST_CASE("counting reports progress, and respects threads and the memory budget", "[device]") {
  const auto graph = test::random_graph(90, 0.4, 5);
  for (const auto& pattern : {Pattern::parse("P6"), Pattern::parse("C6").induced()}) {
    std::vector<Progress> reports;
    const Context context{.device = test::context().device,
                          .threads = 3,
                          .progress = [&](auto now) { reports.push_back(now); }};
    CHECK(count(graph, pattern, context) ==
          count(graph, pattern, Context{.device = Device::cpu, .threads = 1}));
    REQUIRE(reports.size() >= 2);
    CHECK((reports.size() > 2 || context.device == Device::gpu));
    CHECK(std::ranges::is_sorted(reports, {}, &Progress::done));
    CHECK(reports.back().done == reports.back().total);
  }
  CHECK_THROWS_AS(count(cycle(200'000), Pattern::parse("K3"),
                        {.device = test::context().device, .memory_budget = 1000}),
                  ResourceError);
}

TEST_CASE("cancelling stops each method inside one root", "[device]") {
  const auto graph = test::random_graph(600, 0.7, 6);
  const auto pattern = test::random_pattern(9, 0.7, 7);
  const auto [chosen, method] = GENERATE_COPY(
      table<Pattern, CountMethod>({{pattern, CountMethod::bit_search},
                                   {pattern, CountMethod::list_search},
                                   {Pattern::parse("wheel9"), CountMethod::local_bit_search},
                                   {Pattern::parse("K12"), CountMethod::automatic},
                                   {Pattern::parse("K3,3,3"), CountMethod::formulas},
                                   {pattern.induced(), CountMethod::one_pass}}));
  std::atomic<bool> cancel{false};
  auto plan =
      plan_of(graph, {{chosen}}, {.device = test::context().device, .cancel = &cancel}, method);
  const std::jthread timer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cancel = true;
  });
  CHECK_THROWS_AS(plan.run(), Cancelled);
}

TEST_CASE("cancelling stops a search inside a hub's list, and the next count is right",
          "[device]") {
  const auto graph = star(300'000);
  std::atomic<bool> cancel{false};
  auto plan =
      plan_of(graph, {{Pattern::parse("star6").induced()}},
              {.device = test::context().device, .cancel = &cancel}, CountMethod::list_search);
  const std::jthread timer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cancel = true;
  });
  CHECK_THROWS_AS(plan.run(), Cancelled);
  CHECK(count(star(40), Pattern::parse("star6").induced(), CountMethod::list_search) ==
        binomial(40, 5));
}

TEST_CASE("cliques are right on both sides of each size of neighbourhood", "[device]") {
  // Less a perfect matching, a clique has one vertex or none from each pair. Pivoting strips that
  // at once. With parts of seven it does not, and every leaf is reached with its full size.
  const unsigned part = GENERATE(2, 7);
  for (const unsigned n : {18, 19, 20, 35, 38, 41, 67, 72, 77, 133, 147, 168, 189, 262, 308}) {
    std::vector<Edge> edges;
    std::vector<Natural> cliques{1};  // The product of 1 + size * x over the parts.
    for (Vertex v = 0; v < n; ++v) {
      for (Vertex u = 0; u < v / part * part; ++u) edges.emplace_back(u, v);
      if (v % part != 0) continue;
      cliques.emplace_back();
      for (auto k = cliques.size() - 1; k > 0; --k)
        cliques[k] += cliques[k - 1] * std::min(part, n - v);
    }
    const bool on_gpu = test::context().device == Device::gpu;
    const unsigned most = n < 50 ? 12 : n < 80 || on_gpu ? 7 : n < 150 ? 5 : 4;
    for (unsigned k = 3; k <= most; ++k) {
      CAPTURE(part, n, k);
      REQUIRE(count(Graph(n, edges), test::random_pattern(k, 1, 0)) ==
              (k < cliques.size() ? cliques[k] : 0));
    }
  }
}

TEST_CASE("the GPU agrees with the CPU on random graphs around its size boundaries", "[.][gpu]") {
  const Context cpu{.device = Device::cpu};
  for (const auto& [n, density] :
       {std::pair{40U, 0.8}, {70, 0.7}, {140, 0.6}, {330, 0.7}, {420, 0.8}, {1100, 0.1}}) {
    const auto graph = test::random_graph(n, density, n);
    for (unsigned k = 3; k <= (n < 200 ? 11 : n == 330 ? 7 : 6); ++k) {
      CAPTURE(n, k);
      REQUIRE(count(graph, test::random_pattern(k, 1, 0)) ==
              count(graph, test::random_pattern(k, 1, 0), cpu));
    }
  }
  // Rows of more than 32 words, stacks and tables outside shared memory, and several batches.
  for (const unsigned n : {1024, 1025, 13000}) {
    auto edges = test::random_graph(n, 6.0 / n, n).edges();
    for (Vertex v = 0; v < n; v += n < 2000 ? 1 : 9)
      edges.insert(edges.end(), {{v, n - 1}, {v / 2, n / 3}});
    const Graph graph(n, edges);
    for (const char* name : {"K5", "paw", "C4", "C5", "house", "wheel5", "wheel6"}) {
      const auto pattern = Pattern::parse(name);
      const auto expected = count(graph, pattern, cpu);
      CAPTURE(n, name);
      REQUIRE(count(graph, pattern) == expected);
      REQUIRE(count(graph, pattern, Context{.device = Device::gpu, .memory_budget = 400 * n}) ==
              expected);
      for (const auto method :
           {CountMethod::bit_search, CountMethod::local_bit_search, CountMethod::list_search}) {
        REQUIRE(count(graph, pattern, method) == expected);
      }
    }
  }
}

TEST_CASE("patterns of one, two and up to 64 vertices", "[device]") {
  const auto graph = test::random_graph(12, 0.4, 8);
  for (const char* name : {"K1", "K2", "empty2"}) {
    for (const auto& pattern : {Pattern::parse(name), Pattern::parse(name).induced()}) {
      check_every_method(graph, pattern, test::brute_force_count(graph, pattern));
    }
  }
  const auto complete = test::random_graph(100, 1, 0);
  CHECK(count(complete, Pattern::parse("K64")) == binomial(100, 64));
  CHECK(count(complete, Pattern::parse("empty64")) == binomial(100, 64));
  CHECK(count(complete, Pattern::parse("empty10").induced()) == 0);
  CHECK(count(star(90), Pattern::parse("empty64").induced()) == binomial(90, 64));
  CHECK(count(cycle(36), Pattern::parse("empty14").induced()) == binomial(22, 14) * 36 / 22);
  CHECK(count(cycle(36), Pattern::parse("K14")) == 0);
}

TEST_CASE("cliques of every size agree with a plain search, in every instruction set") {
  const auto graph = GENERATE(Graph(), Graph(3, {}), star(4), test::random_graph(24, 0.75, 9),
                              test::random_graph(70, 0.6, 11), test::random_graph(150, 0.3, 10));
  std::vector<Natural> expected;
  std::vector<Vertex> clique;
  const auto extend = [&](const auto& self, Vertex first) -> void {
    for (Vertex v = first; v < graph.vertex_count(); ++v) {
      if (!std::ranges::all_of(clique, [&](Vertex u) { return graph.adjacent(u, v); })) continue;
      clique.push_back(v);
      expected.resize(std::max(expected.size(), clique.size()));
      expected[clique.size() - 1] += 1;
      self(self, v + 1);
      clique.pop_back();
    }
  };
  extend(extend, 0);
  for (const std::int64_t disabled : {HWY_AVX2 - 1LL, 2LL * HWY_AVX2 - 1, 0LL}) {
    hwy::DisableTargets(disabled);
    CHECK(clique_counts(graph) == expected);
    for (unsigned size = 3; size <= expected.size(); ++size)
      CHECK(count(graph, test::random_pattern(size, 1, 0)) == expected[size - 1]);
    CHECK(count(test::random_graph(65, 1, 0), Pattern::parse("K4")) == binomial(65, 4));
  }
}

TEST_CASE("arcs and colours agree with brute force", "[device]") {
  for (unsigned seed = 0; seed < 160; ++seed) {
    const auto [graph, pattern] = test::random_marked_question(seed);
    CAPTURE(seed, pattern.text(), pattern.colours(), pattern.is_induced());
    const auto expected = test::list_copies(graph, pattern).count;
    for (const auto method :
         {CountMethod::automatic, CountMethod::bit_search, CountMethod::list_search}) {
      REQUIRE(count(graph, pattern, method) == expected);
    }
  }
  CHECK_THROWS_WITH(count(cycle(5), Pattern::parse("K2").with_colours({"red", "*"})),
                    test::mentions("the graph has none"));
}

TEST_CASE("a hub joined to a cycle has the counts of the closed forms") {
  constexpr Vertex kRim = 50'000;
  auto edges = cycle(kRim).edges();
  for (Vertex v = 0; v < kRim; ++v) edges.emplace_back(v, kRim);
  const Graph wheel(kRim + 1, edges);
  CHECK(count(wheel, Pattern::parse("C4")) == kRim);
  CHECK(count(wheel, Pattern::parse("C5")) == kRim);
  // With a chord across one vertex, each of its ends has three neighbours in common with the hub.
  edges.emplace_back(0, 2);
  const CountPlan plan(Graph(kRim + 1, edges), Pattern::parse("K2,3"), test::context());
  for (int run = 0; run < 2; ++run) CHECK(plan.count() == 2);
  CHECK(count(wheel, Pattern::parse("house")) == 2 * kRim);
  // The hub is nowhere in the path, at an end, next to one, or in the middle.
  CHECK(count(wheel, Pattern::parse("P5")) ==
        Natural(kRim) * (1 + 2 + 2 * (kRim - 3) + 2 * (kRim - 3)));
  CHECK(census(wheel, 4)[9].count == kRim);  // The diamonds.
}

TEST_CASE("even the shortest sample sees a lone hub") {
  const Context context{.threads = 1};
  auto edges = cycle(5000).edges();
  for (Vertex v = 0; v < 1000; ++v) edges.emplace_back(5 * v, 5000);
  const detail::RankedGraph graph(Graph(5001, edges), detail::Ranking::falling_degree, context);
  const auto rules = detail::Rules::of(Pattern::parse("star5").induced(), graph.graph());
  const auto search = detail::list_search(graph, rules);
  CHECK(detail::sample_roots(search, context, /*worth_seconds=*/1e-6).steps > 1e8);
}

TEST_CASE("a sample estimates the steps of the whole search") {
  const Context context{.threads = 1};
  auto edges = test::random_graph(150, 0.25, 11).edges();
  for (Vertex v = 0; v < 100; ++v) edges.insert(edges.end(), {{v, 149}, {v / 4, v % 25}});
  const detail::RankedGraph graph(Graph(150, edges), detail::Ranking::falling_degree, context);
  const auto rules = detail::Rules::of(Pattern::parse("C5").induced(), graph.graph());
  const auto bits = detail::AdjacencyBits::of(graph.graph());
  detail::CliqueWays ways;
  for (const auto& search :
       {detail::bit_search(graph, &bits, rules), detail::list_search(graph, rules),
        detail::clique_search(graph, {5, 5}, ways)}) {
    const auto visitor = search.make_visitor(context);
    for (Vertex root = 0; root < search.roots; ++root) visitor->visit(root);
    const double ratio = detail::sample_roots(search, context).steps / visitor->pace().steps();
    CHECK((ratio > 0.33 && ratio < 3));
  }
}
