// What only large graphs need, at small sizes: by tiny limits and budgets, or by many lone
// vertices.
#include <hwy/targets.h>

#include <numeric>

#include "all_maps.hpp"
#include "camelot/core/error.hpp"
#include "camelot/count/census.hpp"
#include "camelot/count/orbits.hpp"
#include "count/kernels/partition.hpp"
#include "count/plan/planner.hpp"
#include "graph/forms.hpp"
#include "marked_graphs.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;

namespace {

// Entry k is the number of cliques of k vertices.
std::vector<std::uint64_t> plain_cliques(const Graph& graph, unsigned most) {
  std::vector<std::uint64_t> counts(most + 1);
  const auto extend = [&](const auto& self, std::span<const Vertex> open, unsigned size) -> void {
    counts[size + 1] += open.size();
    for (std::size_t i = 0; size + 1 < most && i < open.size(); ++i) {
      std::vector<Vertex> next;
      for (const Vertex v : graph.neighbours(open[i])) {
        if (std::ranges::binary_search(open.first(i), v)) next.push_back(v);
      }
      self(self, next, size + 1);
    }
  };
  std::vector<Vertex> all(graph.vertex_count());
  std::iota(all.begin(), all.end(), 0);
  extend(extend, all, 0);
  return counts;
}

// A dense part and two hubs, scattered among `n` vertices of which some more make a path.
Graph scattered_core(Vertex n, Vertex core, double density) {
  const auto at = [&](std::size_t v) { return static_cast<Vertex>(v * 7919 % n); };
  std::vector<Edge> edges;
  for (const auto& [u, v] : test::random_graph(core, density, n).edges())
    edges.emplace_back(at(u), at(v));
  for (Vertex v = 2; v < std::min(n, 4 * core); ++v)
    edges.insert(edges.end(), {{at(v), at(v % 2)}, {at(v), at(v - 1)}});
  return {n, edges};
}

Natural copies(const Graph& graph, const std::string& name, const Context& context,
               const std::vector<int>& gpus = {}) {
  const Query query{.patterns{Pattern::parse(name)}, .gpus = gpus};
  return QueryPlan(detail::GraphForms::forgotten(graph), query, context).run().at(0, 0);
}

}  // namespace

TEST_CASE("lists that are fetched ahead give the cliques, in every instruction set") {
  const auto graph = GENERATE(scattered_core(530'000, 150, 0.4), scattered_core(2500, 620, 0.1));
  const auto expected = plain_cliques(graph, 5);
  for (const std::int64_t disabled : {HWY_AVX2 - 1LL, 2LL * HWY_AVX2 - 1, 0LL}) {
    hwy::DisableTargets(disabled);
    for (unsigned size = 3; size <= 5; ++size)
      CHECK(copies(graph, "K" + std::to_string(size), test::context()) == expected[size]);
    CHECK(copies(test::random_graph(530, 1, 0), "K4", test::context()) == test::binomial(530, 4));
  }
}

TEST_CASE("a partition fits its room, and brings each root the lists of its earlier neighbours") {
  using detail::Partition;
  const detail::RankedGraph graph(scattered_core(500, 90, 0.5), detail::Ranking::falling_degree,
                                  {});
  const auto work = [&](Vertex v) { return 3.0 * graph.earlier(v).size(); };
  const double bytes = GENERATE(2500, 9000, 1e6);
  const Partition partition(graph, bytes, work);
  CHECK((partition.batches().size() > 4) == (bytes < 1e6));
  // It copies in stretches that end anywhere in a list.
  const auto lists_of = [&](detail::RankRange range) {
    const auto starts = partition.starts(range);
    std::vector<Vertex> all(starts.back() - starts.front());
    for (std::size_t at = 0; at < all.size(); at += 7)
      partition.copy(starts.front() + at,
                     std::span(all).subspan(at, std::min(7UL, all.size() - at)));
    std::map<Vertex, std::set<Vertex>> lists;
    for (Vertex i = 0; i + 1 < starts.size(); ++i)
      lists[range.first + i] = {all.begin() + (starts[i] - starts[0]),
                                all.begin() + (starts[i + 1] - starts[0])};
    return lists;
  };
  std::uint64_t triangles = 0;
  for (const auto batch : partition.batches()) {
    const auto roots = lists_of(batch);
    double batch_bytes = 0;
    for (const auto& [root, list] : roots)
      batch_bytes += Partition::kVertexBytes + 2 * Partition::kArcBytes * list.size() + work(root);
    auto parts = partition.parts_before(batch);
    parts.push_back(batch);
    for (const auto part : parts) {
      double part_bytes = 0;
      for (const auto& [member, below] : lists_of(part)) {
        part_bytes += Partition::kVertexBytes + Partition::kArcBytes * below.size();
        for (const auto& [root, list] : roots) {
          if (list.contains(member))
            triangles += std::ranges::count_if(below, [&](Vertex v) { return list.contains(v); });
        }
      }
      REQUIRE(batch_bytes + (part.first == batch.first ? 0 : part_bytes) <= bytes);
    }
  }
  CHECK(triangles == plain_cliques(graph.graph(), 3)[3]);
}

TEST_CASE("a partition is refused if one list does not fit, or its parts are far too many") {
  const auto refuses = [](const Graph& graph, double bytes) {
    const detail::RankedGraph ranked(graph, detail::Ranking::falling_degree, {});
    CHECK_THROWS_WITH(detail::Partition(ranked, bytes, [](Vertex) { return 0.0; }),
                      test::mentions("even in parts"));
  };
  refuses(test::random_graph(50, 1, 0), 1000);
  refuses(Graph(200'000, {}), 1000);
}

TEST_CASE("a graph of too many edges is answered from its subgraphs", "[device]") {
  const auto split = [](const Graph& graph, const Query& query, std::size_t most_edges) {
    detail::Planner planner(graph, query, test::context(), {.most_edges = most_edges});
    for (const PlanStep& step : planner.steps()) CHECK_THAT(step.what, test::mentions("subgraphs"));
    const Counts counts(planner.run());
    return std::vector(counts.words().begin(), counts.words().end());
  };
  for (unsigned seed = 16; seed < 64; ++seed) {
    const auto [graph, pattern] = test::random_marked_question(seed);
    if (pattern.edge_count() == 0 || pattern.is_induced()) continue;
    CAPTURE(seed);
    auto listed = test::list_copies(graph, pattern);
    std::vector<std::uint64_t> by_edge, by_arc;
    for (const Edge& edge : graph.edges()) by_edge.push_back(listed.by_edge[edge]);
    for (const Edge& arc : graph.arcs()) by_arc.push_back(listed.by_arc[arc]);
    const auto ask = [&](Per per) {
      return Counts(detail::Planner(graph,
                                    {.patterns{pattern}, .per = per, .method = Method::eliminate},
                                    test::context(), {.most_edges = 14})
                        .run());
    };
    CHECK(ask(Per::graph).at(0, 0) == listed.count);
    CHECK(std::ranges::equal(ask(Per::vertex).words(), listed.by_vertex));
    CHECK(std::ranges::equal(ask(Per::edge).words(), by_edge));
    CHECK(std::ranges::equal(ask(Per::arc).words(), by_arc));
  }
  const auto graph = scattered_core(60, 14, 0.6);
  for (Query query : {orbit_query(4), orbit_query(4, Per::edge), census_query(4),
                      Query{.patterns{Pattern::parse("C4"), Pattern::parse("K2")},
                            .counted = Counted::homomorphisms}}) {
    const Counts whole = QueryPlan(graph, query).run();
    query.method = Method::eliminate;
    CHECK(std::ranges::equal(split(graph, query, 60), whole.words()));
  }
  // The sums pass 64 bits, and are negative on the way.
  std::vector<Edge> spokes;
  for (Vertex v = 1; v <= 9000; ++v) spokes.emplace_back(0, v);
  const Query stars{.patterns{Pattern::parse("star7")}, .method = Method::eliminate};
  CHECK(Counts(detail::Planner({9001, spokes}, stars, test::context(), {.most_edges = 8500}).run())
            .at(0, 0) == test::binomial(9000, 6));
}

TEST_CASE("subgraphs keep the weights and the colours of edges") {
  const auto split = [](const Graph& graph, const Query& query) {
    detail::Planner planner(graph, query, {.device = Device::cpu}, {.most_edges = 12});
    CHECK_THAT(planner.steps().at(0).what, test::mentions("subgraphs"));
    return Counts(planner.run());
  };
  const Graph plain = test::random_graph(9, 0.6, 1);
  auto arcs = plain.edges();
  for (std::size_t i = 0; i < 8; ++i) arcs.emplace_back(arcs[2 * i].second, arcs[2 * i].first);
  for (const Graph& graph : {plain, Graph::directed(9, arcs)}) {
    const auto pairs = graph.is_directed() ? graph.arcs() : graph.edges();
    // Quarters are exact as doubles too, and some subgraphs have only whole numbers.
    std::vector<double> reals, marks;
    std::vector<std::string> decimals, colours;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      reals.push_back(i == 3 ? 0.25 : 10.0 * (i % 7) - 20);
      decimals.push_back(std::to_string(reals.back()));
      marks.push_back(i % 3 != 0), colours.emplace_back(i % 3 != 0 ? "x" : "y");
    }
    const std::vector<double> of_vertices{1, -2, 3, 0.5, 1, 1, 4, -1, 2};
    const Pattern path = Pattern::parse(graph.is_directed() ? "0>1,1>2" : "0-1,1-2");
    for (const Per per : {Per::graph, Per::vertex, Per::edge, Per::arc}) {
      CAPTURE(graph.is_directed(), per);
      const auto check = [&](const Counts& counts, const std::vector<double>& sums) {
        for (std::size_t row = 0; row < sums.size(); ++row) CHECK(counts.real(row, 0) == sums[row]);
      };
      Query query{.patterns{path}, .per = per, .weights = Weights::decimals(decimals)};
      check(split(graph, query), test::sum_all_maps(graph, path, query, reals));
      query.weights = Weights::reals(reals), query.vertex_weights = Weights::reals(of_vertices);
      check(split(graph, query), test::sum_all_maps(graph, path, query, reals, of_vertices));
      const Pattern marked = Pattern::parse(graph.is_directed() ? "0>1:x,1>2:x" : "0-1:x,1-2:x");
      query = {.patterns{marked}, .per = per, .method = Method::eliminate};
      check(split(graph.with_edge_colours(pairs, colours), query),
            test::sum_all_maps(graph, path, query, marks));
    }
  }
  // Each of the 20 triangles of K6 weighs this cubed.
  const std::vector<std::string> wide(15, "-100000000000000000000.1");
  const Graph k6 = test::random_graph(6, 1, 0);
  CHECK(
      split(k6, {.patterns{Pattern::parse("K3")}, .weights = Weights::decimals(wide)}).text(0, 0) ==
      "-20000000000000000000060000000000000000000060000000000000000000.02");
}

TEST_CASE("threads that are peers share every method, and fail together", "[device]") {
  const Graph graph = scattered_core(40, 9, 0.6);
  using Kinds = detail::SearchKinds;
  const auto check = [&](const char* name, Per per, Method method, Kinds kinds = Kinds::automatic) {
    CAPTURE(name, per, method, kinds);
    Query query{{Pattern::parse(name)}, per, false, Counted::maps, {}, {}, method};
    std::array<std::optional<Counts>, 4> found;
    detail::run_as_peers(3, [&](detail::Peers& peers, std::size_t i) {
      peers.least_seconds = 0;
      found[i].emplace(
          detail::Planner(graph, query, test::context(), {.searches = kinds, .peers = &peers})
              .run());
    });
    query.gpus = {0, 0};
    found[3].emplace(detail::Planner(graph, query, test::context(), {.searches = kinds}).run());
    const auto sums = test::sum_all_maps<std::uint64_t>(graph, query.patterns[0], query);
    for (const auto& counts : found) CHECK(std::ranges::equal(counts->words(), sums));
  };
  for (const Per per : {Per::graph, Per::vertex, Per::edge}) {
    check("C4", per, Method::eliminate), check("K4", per, Method::eliminate);
    check("K4", per, Method::pivot);
    for (const Kinds kinds : {Kinds::bits, Kinds::local_bits, Kinds::lists})
      check("diamond", per, Method::search, kinds);
  }
  check("C4", Per::graph, Method::automatic);
  const auto fails = [](detail::Peers& peers, std::size_t i) {
    if (peers.most(i) == i) throw Error("on fire");
    (void)peers.most(0);
  };
  CHECK_THROWS_WITH(detail::run_as_peers(3, fails), "on fire");
}

TEST_CASE("a graph that does not fit the GPU goes there in subgraphs", "[.][gpu]") {
  const Graph graph = test::random_graph(1500, 0.05, 1);
  for (const char* name : {"C4", "diamond", "P3"}) {
    for (const Method method : {Method::automatic, Method::search}) {
      CAPTURE(name, method);
      const Query query{.patterns{Pattern::parse(name)}, .method = method};
      const QueryPlan plan(graph, query, {.device = Device::gpu, .memory_budget = 600'000});
      CHECK_THAT(plan.explain(), test::mentions("subgraphs"));
      CHECK(plan.run().at(0, 0) == copies(graph, name, {.device = Device::cpu}));
    }
  }
  CHECK_THROWS_AS(copies(graph, "C4", {.device = Device::gpu, .memory_budget = 5000}),
                  ResourceError);
}

TEST_CASE("cliques are right in any room on the GPU, and among several workers", "[.][gpu]") {
  const auto graph = scattered_core(3000, 260, 0.45);
  const auto expected = plain_cliques(graph, 5);
  // In many partitions, in few, whole but sorted in pieces, and with room to spare.
  for (const std::uint64_t bytes : {30'000, 150'000, 450'000, 0}) {
    const Context context{.device = Device::gpu, .memory_budget = bytes};
    for (const auto& gpus : {std::vector<int>{}, {0, 0}, {0, 0, 0}}) {
      if (bytes < 30'000 * gpus.size() && bytes != 0) continue;
      CAPTURE(bytes, gpus);
      for (unsigned size = 3; size <= 5; ++size)
        REQUIRE(copies(graph, "K" + std::to_string(size), context, gpus) == expected[size]);
      REQUIRE(copies(graph, "K7", context, gpus) == copies(graph, "K7", {.device = Device::cpu}));
    }
  }
  CHECK_THROWS_AS(copies(graph, "K3", test::context(), {0, 99}), DeviceError);
}

TEST_CASE("neighbourhoods and wedges are right past the tables in shared memory", "[.][gpu]") {
  // Every vertex of one side has the same 2,200 neighbours, and the first 100 of those make a
  // clique.
  constexpr Vertex kSide = 2200, kClique = 100;
  auto edges = test::random_graph(kClique, 1, 0).edges();
  for (Vertex v = 0; v < kSide; ++v) {
    edges.emplace_back(v, (v + 1) % kSide);
    for (Vertex u = kSide; u < 2 * kSide + 10; ++u) edges.emplace_back(v, u);
  }
  const Context cpu{.device = Device::cpu};
  // The second has counters of 32 bits in its first window, and of 16 in the next.
  for (const Vertex n : {13'000, 70'000}) {
    for (Vertex v = 1; v < n; ++v) edges.insert(edges.end(), {{v, n - 1}, {v, v / 2 + n / 2}});
    const Graph graph(n, edges);
    for (const char* name : {"K3", "K4", "C4"}) {
      CAPTURE(n, name);
      const Natural expected = copies(graph, name, cpu);
      REQUIRE(copies(graph, name, test::context()) == expected);
      REQUIRE(copies(graph, name, test::context(), {0, 0}) == expected);
    }
  }
}
