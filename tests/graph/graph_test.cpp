#include "camelot/graph/graph.hpp"

#include "camelot/core/error.hpp"
#include "camelot/graph/pattern.hpp"
#include "graph/symmetry.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::mentions;

TEST_CASE("a graph drops loops, merges repeats and sorts its lists") {
  const Graph graph(5, {{3, 1}, {1, 3}, {2, 2}, {1, 0}, {3, 1}});
  CHECK(graph.vertex_count() == 5);
  CHECK(graph.edges() == std::vector<Edge>{{0, 1}, {1, 3}});
  CHECK(graph.adjacent(3, 1));
  CHECK_FALSE(graph.adjacent(2, 2));
  CHECK(Graph() == Graph(0, {}));
  CHECK(Graph::from_adjacency_matrix({{1, 0, 2}, {0, 0, 0}, {0, 1, 0}}) ==
        Graph(3, {{0, 2}, {1, 2}}));
  CHECK_THROWS_WITH(Graph::from_adjacency_matrix({{0, 1}, {1}}), mentions("row 1 has 1"));
  CHECK_THROWS_WITH(Graph(2, {{0, 2}}), mentions("no vertex 2"));
  CHECK_THROWS_AS(graph.neighbours(5), InvalidArgument);
  CHECK_THROWS_AS(Graph(Graph::kMaxVertices + 1, {}), InvalidArgument);
}

TEST_CASE("a graph's digest is SHA-256 of its size and sorted edges") {
  CHECK(to_hex(Graph(4, {{2, 1}, {1, 0}}).digest()) ==
        "b302a010944c8a6134fdc19ac739a105d2b60845016de082cb2d10ddbde1b95b");
}

TEST_CASE("pattern names mean the usual graphs") {
  const auto [name, graph6, automorphisms] =
      GENERATE(table<std::string, std::string, unsigned>({{"triangle", "Bw", 6},
                                                          {"K6", "E~~w", 720},
                                                          {"k9", "H~~~~~~", 362880},
                                                          {"C6", "EoSo", 12},
                                                          {"P6", "E@hO", 2},
                                                          {"K3,3", "Es\\o", 72},
                                                          {"prism", "E{Sw", 12},
                                                          {"Octahedron", "E}lw", 48},
                                                          {"star6", "E?Bw", 120},
                                                          {"K1,8", "H????B~", 40320},
                                                          {"wheel6", "EqNw", 10},
                                                          {"empty4", "C?", 24},
                                                          {"K1", "@", 1},
                                                          {"K2", "A_", 2},
                                                          {"claw", "Cs", 6},
                                                          {"paw", "C{", 2},
                                                          {"diamond", "Cz", 4},
                                                          {"house", "DrK", 2},
                                                          {"bowtie", "D{c", 8},
                                                          {"1-2, 2-30,30-1", "Bw", 6},
                                                          {"0-1,5", "B_", 2}}));
  CAPTURE(name);
  const auto pattern = Pattern::parse(name);
  CHECK(pattern.isomorphic(Pattern::parse("g6:" + graph6)));
  CHECK(Pattern::parse("g6:" + graph6).graph6() == graph6);
  CHECK(pattern.automorphism_count() == automorphisms);
}

TEST_CASE("a bad pattern is refused with the cause") {
  const auto [text, cause] =
      GENERATE(table<std::string, std::string>({{"C2", "3 to 64"},
                                                {"K0", "1 to 64"},
                                                {"K65", "1 to 64"},
                                                {"C4000000000", "1 to 64"},
                                                {"K50,50", "at most 64"},
                                                {"0>>1", "expected a name"},
                                                {"wheel3", "4 to 64"},
                                                {"0-1,1-1,1-2", "loop"},
                                                {"g6:E~~", "3 characters"},
                                                {"g6:", "vertex count"},
                                                {"", "expected a name"},
                                                {"0-1,1-", "expected a name"},
                                                {"hexagon", "expected a name"}}));
  CHECK_THROWS_AS(Pattern::parse(text), ParseError);
  CHECK_THROWS_WITH(Pattern::parse(text), mentions(cause));
}

TEST_CASE("isomorphism separates all six-vertex patterns and ignores numbering") {
  const auto patterns = test::all_patterns(6);
  REQUIRE(patterns.size() == 156);
  std::mt19937 random(1);
  std::vector<unsigned> order{0, 1, 2, 3, 4, 5};
  for (const auto& pattern : patterns) {
    std::ranges::shuffle(order, random);
    auto edges = pattern.edges();
    for (auto& [u, v] : edges) std::tie(u, v) = Edge(order[u], order[v]);
    const Pattern moved(6, edges);
    const auto same = [&](const Pattern& other) { return moved.isomorphic(other); };
    REQUIRE(same(pattern));
    REQUIRE(std::ranges::count_if(patterns, same) == 1);
  }
}

TEST_CASE("order conditions keep one map of each copy") {
  for (const auto& pattern : test::all_patterns(6)) {
    const auto conditions = detail::order_conditions(pattern);
    std::vector<unsigned> image{0, 1, 2, 3, 4, 5};
    const auto met = [&](auto pair) { return image[pair.first] < image[pair.second]; };
    std::size_t kept = 0;
    do {
      kept += std::ranges::all_of(conditions, met);
    } while (std::ranges::next_permutation(image).found);
    const auto automorphisms = test::brute_force_maps({6, pattern.edges()}, pattern);
    REQUIRE(pattern.automorphism_count() == automorphisms);
    REQUIRE(kept * automorphisms == 720);
  }
}

TEST_CASE("cliques and independent sets have up to 64 vertices") {
  const auto clique = Pattern::parse("K64");
  CHECK(clique.edge_count() == 2016);
  CHECK(Pattern::parse(clique.text()) == clique);
  CHECK_FALSE(clique.isomorphic(Pattern::parse("empty64")));
  CHECK(Pattern::parse("empty12").automorphism_count() == 479001600);
  CHECK_THROWS_WITH(clique.automorphism_count(), mentions("past 2^32"));
}

TEST_CASE("a graph keeps its arcs and colours, and its digest covers them") {
  const auto graph = Graph::directed(4, {{1, 0}, {1, 2}, {2, 1}, {1, 0}, {3, 3}});
  CHECK(graph.arcs() == std::vector<Edge>{{1, 0}, {1, 2}, {2, 1}});
  CHECK(std::vector{graph.link(0, 1), graph.link(1, 0), graph.link(2, 1), graph.link(0, 3)} ==
        std::vector{Link::in, Link::out, Link::mutual, Link::none});
  CHECK(graph.plain() == Graph(4, {{0, 1}, {1, 2}}));
  const auto coloured = graph.with_colours({"red", "blue", "red", ""});
  CHECK(std::ranges::equal(coloured.colours(), std::vector{2U, 1U, 2U, 0U}));
  CHECK_THROWS_WITH(graph.with_colours({"red"}), mentions("4 vertices"));
  const std::vector all{graph,
                        graph.plain(),
                        coloured,
                        Graph::directed(4, graph.plain().arcs()),
                        Graph::directed(4, {{0, 1}, {1, 2}, {2, 1}}),
                        graph.with_colours({"red", "blue", "blue", ""}),
                        graph.with_colours({"rose", "blue", "rose", ""})};
  for (const auto& a : all) {
    CHECK(std::ranges::count(all, a) == 1);
    CHECK(std::ranges::count(all, a.digest(), &Graph::digest) == 1);
  }
}

TEST_CASE("a pattern's automorphisms keep its arcs and colours") {
  const auto cycle = Pattern::parse("0>1, 1->2, 0<2");
  CHECK(cycle.text() == "0>1,1>2,2>0");
  CHECK(cycle.automorphism_count() == 3);
  CHECK(cycle.isomorphic(Pattern::parse("1>0,2>1,0>2")));
  CHECK_FALSE(cycle.isomorphic(Pattern::parse("0>1,1>2,0>2")));
  CHECK(Pattern::parse("0-1,1>2,3").text() == "0>1,1>0,1>2,3");
  const auto triangle = Pattern::parse("K3");
  const auto coloured = triangle.with_colours({"red", "*", "red"});
  CHECK(coloured.automorphism_count() == 2);
  CHECK(coloured.isomorphic(triangle.with_colours({"*", "red", "red"})));
  CHECK_FALSE(coloured.isomorphic(triangle.with_colours({"blue", "*", "blue"})));
  CHECK(triangle.with_colours({"*", "*", "*"}) == triangle);
}
