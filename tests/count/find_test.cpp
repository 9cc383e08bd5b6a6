// Listing, and counts of patterns that are large or have rules.
#include <fstream>

#include "camelot/camelot.hpp"
#include "count/typed_graphs.hpp"
#include "graph/pattern_file.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

using CopyList = std::vector<std::vector<Vertex>>;

CopyList rows_of(const Graph& graph, const Pattern& pattern, const FindOptions& options = {},
                 unsigned threads = 1) {
  CopyList rows;
  const auto keep = [&](std::span<const Vertex> copy) {
    rows.emplace_back(copy.begin(), copy.end());
    return true;
  };
  const auto listed = find_copies(graph, pattern, keep, options, {.threads = threads});
  REQUIRE(listed == rows.size());
  return rows;
}

Natural total_of(const Graph& graph, const Pattern& pattern, Method method = Method::automatic,
                 Counted counted = Counted::copies) {
  const Query query{.patterns = {pattern}, .counted = counted, .method = method};
  return QueryPlan(graph, query, test::context()).run().at(0, 0);
}

Graph graph_of(const Pattern& pattern) { return {pattern.vertex_count(), pattern.edges()}; }

TEST_CASE("the rows are those of brute force, on any number of threads") {
  std::size_t with_copies = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    const test::TypedQuestion asked(seed);
    CAPTURE(seed, asked.text);
    const auto maps = asked.maps();
    auto listed = rows_of(asked.graph, asked.pattern, {.maps = true});
    std::ranges::sort(listed);
    REQUIRE(listed == maps);
    with_copies += asked.k > 3 && !maps.empty();

    const auto all = asked.copies_of(maps);
    std::multiset<test::TypedQuestion::Map> distinct;
    std::ranges::unique_copy(all, std::inserter(distinct, distinct.end()));
    listed = rows_of(asked.graph, asked.pattern);
    REQUIRE(asked.copies_of(listed) == distinct);
    REQUIRE(asked.pattern.automorphism_count() == asked.automorphisms().size());
    REQUIRE(rows_of(asked.graph, asked.pattern, {}, 3) == listed);
    listed.resize(listed.size() / 2);
    REQUIRE(rows_of(asked.graph, asked.pattern, {.limit = listed.size()}, 2) == listed);

    const Vertex through = seed % 8;
    std::erase_if(distinct,
                  [&](const auto& copy) { return std::ranges::count(copy, through) == 0; });
    REQUIRE(asked.copies_of(rows_of(asked.graph, asked.pattern, {.through = through})) == distinct);
    REQUIRE(rows_of(asked.graph, asked.pattern, {.through = through, .maps = true}).size() ==
            distinct.size() * asked.pattern.automorphism_count());
    REQUIRE(Pattern::parse(asked.pattern.text()).rule(0, asked.k - 1) ==
            asked.pattern.induced(false).rule(0, asked.k - 1));
  }
  CHECK(with_copies > 50);
}

TEST_CASE("each method counts patterns with rules as brute force does", "[device]") {
  for (unsigned seed = 0; seed < 192; ++seed) {
    const test::TypedQuestion asked(seed, 4);
    const auto& [graph, pattern] = std::tie(asked.graph, asked.pattern);
    CAPTURE(seed, asked.text);
    const auto maps = asked.maps();
    const std::size_t symmetries = asked.automorphisms().size();
    const Per per = std::array{Per::vertex, Per::edge, Per::arc}[seed % 3];
    const auto pairs = per == Per::arc ? graph.arcs() : graph.edges();
    std::vector<std::uint64_t> local(per == Per::vertex ? graph.vertex_count() : pairs.size());
    for (const auto& map : maps) {
      for (unsigned i = 0; per == Per::vertex && i < asked.k; ++i) ++local[map[i]];
      for (const auto& [i, j] : per == Per::arc ? pattern.arcs() : pattern.edges()) {
        const Edge pair =
            per == Per::edge && map[i] > map[j] ? Edge(map[j], map[i]) : Edge(map[i], map[j]);
        if (per != Per::vertex) ++local[std::ranges::find(pairs, pair) - pairs.begin()];
      }
    }
    for (auto& sum : local) sum /= symmetries;
    for (const Method method : {Method::search, Method::eliminate}) {
      CAPTURE(method, per);
      REQUIRE(total_of(graph, pattern, method) == maps.size() / symmetries);
      const QueryPlan plan(graph, {.patterns = {pattern}, .per = per, .method = method},
                           test::context());
      for (const PlanStep& step : plan.steps()) REQUIRE(step.method == method);
      const Counts counts = plan.run();
      REQUIRE(std::ranges::equal(counts.words(), local));
    }
    REQUIRE(total_of(graph, pattern, Method::automatic, Counted::maps) == maps.size());
    const std::vector twice{graph, graph};
    REQUIRE(count_each(twice, {{pattern}}, test::context()).at(1, 0) == maps.size() / symmetries);
    if (pattern.is_induced()) continue;
    REQUIRE(total_of(graph, pattern, Method::automatic, Counted::homomorphisms) ==
            asked.maps(false).size());
  }
}

TEST_CASE("large patterns are counted as they are listed", "[device]") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Graph graph = test::random_graph(13, 0.3, seed);
    auto edges = graph.edges();
    std::erase_if(edges, [&](Edge edge) {
      return edge.second >= 10 || (seed % 2 == 0 && edge.first % 4 == 1);
    });
    const Pattern pattern = Pattern(10, edges).induced(seed % 2 == 1);
    CAPTURE(seed);
    const auto rows = rows_of(graph, pattern);
    REQUIRE(!rows.empty());
    for (const auto& [u, v] : edges) REQUIRE(graph.adjacent(rows.back()[u], rows.back()[v]));
    REQUIRE(total_of(graph, pattern) == rows.size());
    REQUIRE(vertex_counts(graph, pattern, test::context())[3] ==
            rows_of(graph, pattern, {.through = 3}).size());
  }
  // K11 has 11! / 20 cycles of ten vertices, and a star as many stars as choices of its leaves.
  const Pattern cycle = Pattern::parse("C10");
  CHECK(total_of(test::random_graph(11, 1, 0), cycle, Method::eliminate) == 1'995'840);
  const Graph sparse = test::random_graph(16, 0.3, 1);
  CHECK(total_of(sparse, cycle, Method::eliminate) == total_of(sparse, cycle, Method::search));
  CHECK(total_of(test::star_graph(500), Pattern::parse("star64")) == test::binomial(500, 63));
  CHECK(total_of(test::random_graph(12, 1, 0), Pattern::parse("K10"), Method::search) == 66);
  // Two joined hubs share 20 leaves, of which each takes 5.
  CHECK(total_of(graph_of(Pattern::parse("K1,1,20")),
                 Pattern::parse("0-1,0-2,0-3,0-4,0-5,0-6,1-7,1-8,1-9,1-10,1-11"),
                 Method::search) == test::binomial(20, 5) * test::binomial(15, 5));
}

TEST_CASE("the symmetries of large patterns") {
  const auto torus = [](const std::vector<Edge>& steps, Vertex first, std::vector<Edge>& edges) {
    for (Vertex v = 0; v < 16; ++v) {
      for (const auto& [x, y] : steps)
        edges.emplace_back(first + v, first + (v / 4 + x) % 4 * 4 + (v + y) % 4);
    }
  };
  // Shrikhande's graph and the rook's graph agree in every count of walks.
  const auto parts = [&](std::string_view kinds) {
    std::vector<Edge> edges;
    for (Vertex i = 0; i < kinds.size(); ++i) {
      torus(kinds[i] == 'S' ? std::vector<Edge>{{0, 1}, {1, 0}, {1, 1}}
                            : std::vector<Edge>{{0, 1}, {0, 2}, {1, 0}, {2, 0}},
            16 * i, edges);
    }
    return Pattern(16 * kinds.size(), edges);
  };
  CHECK(parts("SRS").automorphism_count() == 2 * 192 * 192 * 1152);
  CHECK(parts("SSRR").isomorphic(parts("RSRS")));
  CHECK(!parts("SSRR").isomorphic(parts("SRRR")));
  CHECK(Pattern::parse("petersen").automorphism_count() == 120);
  CHECK(Pattern::parse("C64").automorphism_count() == 128);
  CHECK_THROWS_WITH(Pattern::parse("32K2").automorphism_count(), test::mentions("past 2^32"));
  for (const char* name : {"petersen", "C64", "K5,7", "wheel20", "P30+2K3", "K40"}) {
    const Pattern pattern = Pattern::parse(name);
    CHECK(common_name(pattern) == name);
    CHECK(rows_of(graph_of(pattern), pattern, {.limit = 1}).size() == 1);
  }
}

TEST_CASE("a pattern that contradicts itself or is too large is refused") {
  for (const char* text : {"0-1,no 0-1", "0>1,no 0-1", "0-1:a,no 1-0:a", "A-B:a|b,no A-B:b|a"})
    CHECK_THROWS_WITH(Pattern::parse(text), test::mentions("contradicts itself"));
  for (const char* text : {"C65", "P4000000000", "33K2"})
    CHECK_THROWS_WITH(Pattern::parse(text), test::mentions("1 to 64 vertices"));
  for (const char* text : {"K4-e", "co-diamond", "0-A", "0-1:", "no 0", "A"})
    CHECK_THROWS_AS(Pattern::parse(text), ParseError);
  CHECK(Pattern::parse("pre>post, post>no").name(2) == "no");
  CHECK(Pattern::parse(R"(0-1:a\,b\|c)").rule(1, 0).colours[0][0] == "a,b|c");
  CHECK_THROWS_WITH(rows_of(test::star_graph(3), Pattern::parse("0-1:a")),
                    test::mentions("have none"));
}

TEST_CASE("a listing stops when its visitor says so, or throws") {
  const Graph graph = test::random_graph(60, 0.5, 3);
  const Pattern path = Pattern::parse("P5");
  std::size_t seen = 0;
  CHECK(find_copies(graph, path, [&](auto) { return ++seen < 500'000; }, {}, {.threads = 4}) ==
        500'000);
  const auto fail = [](auto) -> bool { throw IoError("full"); };
  CHECK_THROWS_AS(find_copies(graph, path, fail, {}, {.threads = 4}), IoError);
}

TEST_CASE("a largest clique is a clique, and no count finds a larger one") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Graph graph =
        test::random_graph(seed == 11 ? 900 : 15 * seed, seed == 11 ? 0.02 : 0.5, seed);
    const auto clique = largest_clique(graph, {.threads = 1});
    REQUIRE(clique.size() == clique_counts(graph).size());
    for (const Vertex u : clique) {
      for (const Vertex v : clique) REQUIRE(graph.adjacent(u, v) == (u != v));
    }
    REQUIRE(largest_clique(graph, {.threads = 4}) == clique);
  }
  CHECK(largest_clique(test::random_graph(300, 1, 0)).size() == 300);
}

TEST_CASE("the published labelled queries", "[data]") {
  for (const std::string name : {"hprd", "yeast"}) {
    const auto stem = test::data("graphs/labelled/" + name).string();
    const Graph graph = read_graph(stem + ".graph.gz");
    std::ifstream answers(stem + "-maps.txt");
    for (const auto& source : detail::PatternSource::all(stem + "-queries.graph", false)) {
      std::string maps;
      REQUIRE(answers >> maps);
      CAPTURE(source.name());
      const auto found = find_copies(graph, source.shape(), [](auto) { return true; },
                                     {.limit = 100'000, .maps = true});
      if (maps != "?") REQUIRE(std::to_string(found) == maps);
      if (found < 100'000)
        REQUIRE(total_of(graph, source.shape(), Method::automatic, Counted::maps) == found);
    }
  }
}

}  // namespace
}  // namespace camelot
