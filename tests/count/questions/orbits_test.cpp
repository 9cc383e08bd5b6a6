#include "camelot/count/orbits.hpp"

#include "camelot/core/error.hpp"
#include "camelot/count/census.hpp"
#include "camelot/count/display.hpp"
#include "camelot/graph/read.hpp"
#include "subsets.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;
using test::Tuple;

namespace {

using Words = std::vector<std::uint64_t>;

Words words_of(const OrbitCounts& counts) {
  REQUIRE(counts.high_words().empty());
  return {counts.low_words().begin(), counts.low_words().end()};
}

// `roots` is 1 for vertices and 2 for edges.
Words brute_force(const Graph& graph, unsigned roots, unsigned size, std::size_t columns) {
  std::map<unsigned, std::size_t> orbit_of;
  for (std::size_t orbit = 0; orbit < columns; ++orbit) {
    const auto pattern = roots == 1 ? vertex_orbit_pattern(orbit) : edge_orbit_pattern(orbit);
    test::add_numberings(orbit_of, pattern, roots, orbit);
  }
  const auto edges = graph.edges();
  Words counts((roots == 1 ? graph.vertex_count() : edges.size()) * columns);
  // Counts the subset in `row`, if it is connected and has an orbit that starts with `front`.
  const auto add = [&](std::size_t row, const Tuple& front, const Tuple& subset) {
    Tuple order = front;
    std::ranges::copy_if(subset, std::back_inserter(order),
                         [&](Vertex v) { return std::ranges::count(front, v) == 0; });
    const auto found = orbit_of.find(test::arc_bits(graph, order));
    if (found != orbit_of.end()) ++counts[row * columns + found->second];
    return found != orbit_of.end();
  };
  for (unsigned k = roots + 1; k <= size; ++k) {
    test::for_each_subset(graph.vertex_count(), k, [&](const Tuple& subset) {
      for (const Vertex u : subset) {
        if (roots == 1) add(u, {u}, subset);
        for (const Vertex v : subset) {
          if (roots == 1 || u >= v || !graph.adjacent(u, v)) continue;
          const auto row = std::ranges::lower_bound(edges, Edge(u, v)) - edges.begin();
          if (!add(row, {u, v}, subset)) add(row, {v, u}, subset);
        }
      }
    });
  }
  return counts;
}

// A sparse graph, and `hubs` more vertices that are each joined to most of it.
Graph with_hubs(unsigned n, double density, unsigned hubs, std::uint64_t seed) {
  auto edges = test::random_graph(n, density, seed).edges();
  std::mt19937_64 random(seed);
  for (Vertex hub = n; hub < n + hubs; ++hub) {
    for (Vertex v = 0; v < hub; ++v) {
      if (random() % 5 != 0) edges.emplace_back(v, hub);
    }
  }
  return {n + hubs, edges};
}

}  // namespace

TEST_CASE("orbits agree with looking at every set of vertices", "[orbits]") {
  std::vector<Graph> graphs{Graph(), Graph(3, {}), Graph(2, {{0, 1}})};
  for (const double density : {0.2, 0.4, 0.6, 0.8, 1.0}) {
    graphs.push_back(test::random_graph(11, density, graphs.size()));
  }
  for (const unsigned hubs : {1, 2, 3}) graphs.push_back(with_hubs(15, 0.15, hubs, hubs));
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    for (unsigned size = 2; size <= 5; ++size) {
      CAPTURE(i, size);
      const auto vertices = vertex_orbits(graphs[i], size);
      CHECK(vertices.columns() == std::vector<std::size_t>{1, 4, 15, 73}[size - 2]);
      CHECK(words_of(vertices) == brute_force(graphs[i], 1, size, vertices.columns()));
      if (size == 2) continue;
      const auto edges = edge_orbits(graphs[i], size);
      CHECK(edges.columns() == std::vector<std::size_t>{2, 12, 68}[size - 3]);
      CHECK(words_of(edges) == brute_force(graphs[i], 2, size, edges.columns()));
    }
  }
}

TEST_CASE("orbits add up to the census, on any number of threads", "[orbits]") {
  // The first has rows of several words of bits, and the second hubs whose lists go unread.
  const Graph graph = GENERATE(test::random_graph(76, 0.96, 1), with_hubs(700, 0.005, 3, 2));
  const auto vertices = vertex_orbits(graph, 5, {.threads = 1});
  const auto edges = edge_orbits(graph, 5, {.threads = 3});
  CHECK(vertices == vertex_orbits(graph, 5, {.threads = 3}));
  const auto sum = [](const OrbitCounts& counts, auto pattern_of, const Pattern& pattern) {
    Natural total;
    for (std::size_t orbit = 0; orbit < counts.columns(); ++orbit) {
      if (!pattern_of(orbit).isomorphic(pattern)) continue;
      for (std::size_t row = 0; row < counts.rows(); ++row) total += counts.at(row, orbit);
    }
    return total;
  };
  std::size_t connected = 0;
  for (const auto& [pattern, count] : census(graph, 5)) {
    if (!is_connected(pattern)) continue;
    ++connected;
    CAPTURE(pattern.graph6());
    CHECK(sum(vertices, vertex_orbit_pattern, pattern) == count * 5);
    CHECK(sum(edges, edge_orbit_pattern, pattern) == count * pattern.edge_count());
  }
  CHECK(connected == 21);
}

TEST_CASE("a hub's counts pass 2^64", "[orbits]") {
  constexpr Vertex kLeaves = 146'000;
  std::vector<Edge> edges;
  edges.reserve(kLeaves);
  for (Vertex leaf = 0; leaf < kLeaves; ++leaf) edges.emplace_back(leaf, kLeaves);
  const auto counts = vertex_orbits(Graph(kLeaves + 1, edges), 5);
  REQUIRE(counts.high_words().size() == 1);
  CHECK(counts.high_words()[0].index == kLeaves * 73 + 23);
  CHECK(counts.at(kLeaves, 23) == test::binomial(kLeaves, 4));
  CHECK(counts.at(kLeaves, 24) == 0);
  CHECK(counts.at(7, 22) == test::binomial(kLeaves - 1, 3));
}

TEST_CASE("orbits ignore directions", "[orbits]") {
  const auto graph = test::random_digraph(12, 30, 1);
  CHECK(vertex_orbits(graph, 5) == vertex_orbits(graph.plain(), 5));
}

TEST_CASE("orbits keep to their limits and their context", "[orbits]") {
  const auto graph = test::random_graph(60, 0.3, 1);
  CHECK_THROWS_WITH(vertex_orbits(graph, 7), test::mentions("from 2 to 6, got 7"));
  CHECK_THROWS_WITH(edge_orbits(graph, 2), test::mentions("from 3 to 6, got 2"));
  CHECK_THROWS_AS(vertex_orbit_pattern(480), InvalidArgument);
  CHECK_THROWS_AS(edge_orbit_pattern(545), InvalidArgument);
  CHECK_THROWS_AS(vertex_orbits(graph, 3).at(60, 0), InvalidArgument);
  CHECK_THROWS_AS(vertex_orbits(graph, 3).at(0, 4), InvalidArgument);
  CHECK_THROWS_AS(vertex_orbits(graph, 5, {.memory_budget = 10'000}), ResourceError);

  std::atomic<bool> cancel{false};
  const auto stop = [&](const Progress& progress) { cancel = progress.done > 3; };
  CHECK_THROWS_AS(edge_orbits(graph, 5, {.progress = stop, .cancel = &cancel}), Cancelled);
}

TEST_CASE("orbits are numbered as in ORCA", "[orbits][data]") {
  const auto folder = test::data("graphs");
  const auto graph = read_graph(folder / "karate.mtx");
  const auto published = [&](const char* file, std::size_t names) {
    Words words;
    for (const auto& row : test::read_table(folder / file)) {
      for (auto i = names; i < row.size(); ++i) words.push_back(std::stoull(row[i]));
    }
    return words;
  };
  CHECK(words_of(vertex_orbits(graph, 5)) == published("karate-vertex-orbits.tsv", 1));
  CHECK(words_of(edge_orbits(graph, 5)) == published("karate-edge-orbits.tsv", 2));
}
