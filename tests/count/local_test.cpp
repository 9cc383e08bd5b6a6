#include "camelot/count/local.hpp"

#include "camelot/count/count.hpp"
#include "marked_graphs.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;

namespace {

void check_against_listing(const Graph& graph, const Pattern& pattern) {
  CAPTURE(pattern.text(), pattern.colours(), pattern.is_induced());
  auto copies = test::list_copies(graph, pattern);
  std::vector<Natural> by_edge;
  for (const Edge& edge : graph.edges()) by_edge.emplace_back(copies.by_edge[edge]);
  REQUIRE(vertex_counts(graph, pattern, test::context()) ==
          std::vector<Natural>(copies.by_vertex.begin(), copies.by_vertex.end()));
  REQUIRE(edge_counts(graph, pattern, test::context()) == by_edge);
  std::vector<Natural> by_arc;
  for (const Edge& arc : graph.arcs()) by_arc.emplace_back(copies.by_arc[arc]);
  REQUIRE(arc_counts(graph, pattern, test::context()) == by_arc);
}

Natural total(const Graph& graph, const Pattern& pattern) {
  return CountPlan(graph, pattern).count();
}

// The copies at a vertex are those that go when its edges do, if the pattern is connected. Those at
// an edge are those that go with it, if the pattern need not be induced.
void check_against_removal(const Graph& graph, const Pattern& pattern) {
  CAPTURE(pattern.text(), pattern.is_induced(), graph.vertex_count());
  const Natural all = total(graph, pattern);
  const auto lost = [&](const auto& removed) {
    auto edges = graph.edges();
    std::erase_if(edges, removed);
    return all - total(Graph(graph.vertex_count(), edges), pattern);
  };
  const auto by_vertex = vertex_counts(graph, pattern, test::context());
  for (const Vertex v : {Vertex{0}, Vertex{7}, static_cast<Vertex>(graph.vertex_count() - 1)}) {
    REQUIRE(by_vertex[v] == lost([&](Edge edge) { return edge.first == v || edge.second == v; }));
  }
  if (pattern.is_induced()) return;
  const auto by_edge = edge_counts(graph, pattern, test::context());
  for (const std::size_t i : {std::size_t{0}, graph.edge_count() / 2, graph.edge_count() - 1}) {
    const Edge chosen = graph.edges()[i];
    REQUIRE(by_edge[i] == lost([&](Edge edge) { return edge == chosen; }));
  }
}

}  // namespace

TEST_CASE("counts for each vertex and edge agree with a listing", "[device]") {
  for (unsigned seed = 0; seed < 160; ++seed) {
    const auto [graph, pattern] = test::random_marked_question(seed);
    check_against_listing(graph, pattern);
  }
  const auto graph = test::random_graph(8, 0.7, 1);
  for (const char* name : {"K4", "K5", "C6", "wheel6", "prism", "empty3", "0-1,2-3"}) {
    check_against_listing(graph, Pattern::parse(name));
    check_against_listing(graph, Pattern::parse(name).induced());
  }
}

TEST_CASE("counts for each vertex and edge are those lost by removing it", "[device]") {
  // Two joined hubs, with more common neighbours than one matrix takes.
  constexpr Vertex kN = 600;
  auto edges = test::random_graph(kN, 0.02, 2).edges();
  for (Vertex v = 0; v + 2 < kN; ++v)
    edges.insert(edges.end(), {{v, kN - 1}, {v, kN - 2}, {kN - 2, kN - 1}});
  const Graph hubs(kN, edges);
  for (const char* name : {"K3", "K4", "K5", "C4", "house", "P5"})
    check_against_removal(hubs, Pattern::parse(name));
  check_against_removal(hubs, Pattern::parse("bowtie").induced());
  check_against_removal(test::random_graph(2000, 0.003, 3), Pattern::parse("P6"));
  for (const char* name : {"K7", "K11"})
    check_against_removal(test::random_graph(36, 0.87, 4), Pattern::parse(name));
}

TEST_CASE("large independent sets are counted for each vertex") {
  const Graph one_edge(12, {{0, 1}});
  std::vector<Natural> expected(12,
                                19);  // C(11, 9) sets hold a vertex, less C(9, 7) with the edge.
  expected[0] = expected[1] = 10;
  CHECK(vertex_counts(one_edge, Pattern::parse("empty10").induced()) == expected);
  CHECK(vertex_counts(one_edge, Pattern::parse("empty10")) == std::vector<Natural>(12, 55));
  CHECK(edge_counts(one_edge, Pattern::parse("empty10")) == std::vector<Natural>(1));
}
