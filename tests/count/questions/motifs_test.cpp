#include "camelot/count/motifs.hpp"

#include <cmath>
#include <set>

#include "camelot/core/error.hpp"
#include "camelot/count/census.hpp"
#include "count/analysis/switching.hpp"
#include "subsets.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

using namespace camelot;
using detail::Stubs;
using detail::SwitchingChain;

namespace {

// Each vertex's links of each kind, to each of two colours.
using Degrees = std::vector<std::array<int, 8>>;

int shade(const Graph& graph, Vertex v) { return graph.is_coloured() ? 4 * graph.colours()[v] : 0; }

Degrees degrees_of(const Graph& graph) {
  Degrees degrees(graph.vertex_count());
  for (Vertex u = 0; u < degrees.size(); ++u) {
    for (const Vertex v : graph.neighbours(u))
      ++degrees[u][static_cast<int>(graph.link(u, v)) + shade(graph, v)];
  }
  return degrees;
}

// The arcs of every graph with the same degrees, by trying each link for each pair.
std::set<std::vector<Edge>> realisations(const Graph& graph) {
  const Vertex n = graph.vertex_count();
  auto left = degrees_of(graph);
  std::set<std::vector<Edge>> found;
  std::vector<Edge> arcs;
  const std::function<void(Vertex, Vertex)> extend = [&](Vertex u, Vertex v) {
    if (u == n) return void(found.insert(Graph::directed(n, arcs).arcs()));
    if (v == n) return left[u] == Degrees::value_type{} ? extend(u + 1, u + 2) : void();
    extend(u, v + 1);
    for (const auto& [here, there] : {std::pair(1, 2), std::pair(2, 1), std::pair(3, 3)}) {
      if (left[u][here + shade(graph, v)] == 0 || left[v][there + shade(graph, u)] == 0) continue;
      const auto size = arcs.size();
      if (here != 2) arcs.emplace_back(u, v);
      if (here != 1) arcs.emplace_back(v, u);
      --left[u][here + shade(graph, v)], --left[v][there + shade(graph, u)];
      extend(u, v + 1);
      ++left[u][here + shade(graph, v)], ++left[v][there + shade(graph, u)];
      arcs.resize(size);
    }
  };
  extend(0, 1);
  return found;
}

Graph graph_of(const char* text) {
  const auto pattern = Pattern::parse(text);
  return pattern.is_directed() ? Graph::directed(pattern.vertex_count(), pattern.arcs())
                               : Graph(pattern.vertex_count(), pattern.edges());
}

}  // namespace

TEST_CASE("the chain is uniform over all graphs with the same degrees", "[motifs]") {
  const char* text = GENERATE(
      "0-1,1-2,2-0,3-4,4-5,5-3",    // Graphs with two triangles have more switches than hexagons.
      "0-1,0-2,0-3,1-2,3-4,4-5",    //
      "0-1,0-2,0-3,1-2",            // The only one.
      "0>1,1>2,2>0",                // Switches alone cannot turn it.
      "0>1,1>2,2>0,0>3,3>4,4>1",    //
      "0<>1,2<>3,0>2,2>1,1>3,3>0",  // Only a leap can move it.
      "0<>1,1<>2,3<>4,0>2,3>1,4>0,2>3");
  CAPTURE(text);
  auto graph = graph_of(text);
  if (GENERATE(false, true)) {
    std::vector<std::string> colours(graph.vertex_count(), "a");
    colours[1] = colours.back() = "b";
    graph = graph.with_colours(colours);
  }
  const Stubs stubs(graph, graph.colours());
  const auto all = realisations(graph);
  constexpr double kEach = 40;
  const auto attempts = MotifOptions().switches * SwitchingChain::relaxation(stubs, 1, {});
  std::map<std::vector<Edge>, double> seen;
  for (std::size_t sample = 0; sample < kEach * all.size(); ++sample) {
    SwitchingChain chain(stubs, 1, sample);
    chain.run(attempts, {});
    ++seen[chain.graph().arcs()];
  }
  REQUIRE(seen.size() == all.size());
  double chi_square = 0;
  for (const auto& arcs : all) chi_square += std::pow(seen.at(arcs) - kEach, 2) / kEach;
  const double freedom = all.size() - 1;
  CHECK(chi_square <= freedom + 4 * std::sqrt(2 * freedom));
}

TEST_CASE("the chain keeps degrees in a graph too large for a matrix", "[motifs]") {
  constexpr Vertex kVertices = 20'000;
  const auto words = test::random_words(6000, 300, 1);
  std::vector<Edge> arcs;
  for (std::size_t i = 0; i < words.size(); i += 2)
    arcs.emplace_back(66 * words[i], 66 * words[i + 1]);
  const auto graph = GENERATE_REF(Graph(kVertices, arcs), Graph::directed(kVertices, arcs));
  const Stubs stubs(graph, {});
  SwitchingChain chain(stubs, 1, 0);
  CHECK(chain.run(50'000, {}) > 15'000);
  CHECK(chain.graph() != graph);
  CHECK((degrees_of(chain.graph()) == degrees_of(graph)));
}

TEST_CASE("motifs have the statistics of the uniform distribution", "[motifs]") {
  // Of the 70 graphs with these degrees, 10 are two triangles and the rest are hexagons.
  const auto rows = motifs(graph_of("0-1,1-2,2-0,3-4,4-5,5-3"), 3, {.samples = 2000});
  REQUIRE(rows.size() == 2);
  const auto &path = rows[0], &triangle = rows[1];
  CHECK(triangle.count == 2);
  CHECK(std::abs(triangle.mean - 2.0 / 7) < 0.05);
  CHECK(std::abs(triangle.deviation - 2 * std::sqrt(6.0) / 7) < 0.05);
  CHECK(std::abs(triangle.z - (2 - triangle.mean) / triangle.deviation) < 1e-9);
  CHECK(std::abs(triangle.p - (1000 * triangle.mean + 1) / 2001) < 1e-9);
  CHECK(triangle.p_fewer == 1);
  CHECK(path.count == 0);
  CHECK(std::abs(path.z + triangle.z) < 1e-9);
  CHECK(path.p_fewer == triangle.p);

  const auto fixed = motifs(graph_of("star5"), 3, {.samples = 2}).front();
  CHECK(fixed.mean == 6);
  CHECK(fixed.deviation == 0);
  CHECK(std::isnan(fixed.z));
}

TEST_CASE("motifs mix a few edges beside a hub's many", "[motifs]") {
  // The hub's neighbours hold a random 2-regular graph on 15 vertices, and a K4 for each triangle.
  std::vector<double> graphs{1, 0,
                             0};  // The 2-regular ones, by the length of the last vertex's cycle.
  for (int n = 3; n <= 15; ++n) {
    double sum = 0, paths = n - 1;
    for (int length = 3; length <= n; ++length)
      sum += (paths *= n - length + 1) / 2 * graphs[n - length];
    graphs.push_back(sum);
  }
  const double exact = 15 * 14 * 13 / 6.0 * graphs[12] / graphs[15];
  std::vector<Edge> edges;
  for (Vertex v = 1; v <= 20'000; ++v) edges.emplace_back(0, v);
  for (Vertex v = 0; v < 15; ++v) edges.emplace_back(1 + v, 1 + v / 3 * 3 + (v + 1) % 3);
  const auto clique = motifs(Graph(20'001, edges), 4, {.switches = GENERATE(1U, 10U)}).back();
  CHECK(clique.count == 5);
  CHECK(std::abs(exact - 0.184) < 0.001);
  CHECK(std::abs(clique.mean - exact) < 4 * std::sqrt(exact / 100));
}

TEST_CASE("motifs keep sides and colours", "[motifs]") {
  const auto hexagon = graph_of("C6");
  const auto triangles = [](const Graph& graph, std::optional<bool> sides = {}) {
    return motifs(graph, 3, {.sides = sides}).back().mean;
  };
  CHECK(triangles(hexagon) > 0.1);
  CHECK(triangles(hexagon, true) == 0);
  CHECK(triangles(hexagon.with_sides({false, true, false, true, false, true})) == 0);
  CHECK(triangles(hexagon.with_sides({false, true, false, true, false, true}), false) > 0.1);
  CHECK(triangles(hexagon.with_colours({"a", "b", "a", "b", "a", "b"})) == 0);
  CHECK_THROWS_WITH(triangles(graph_of("C5"), true), test::mentions("odd cycle"));

  const auto words = test::random_words(4000, 600, 1);
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < words.size(); i += 2)
    edges.emplace_back(words[i] / 2, 300 + words[i + 1] / 3);
  for (const auto& row : motifs(Graph(500, edges), 4, {.samples = 30}))
    CHECK_FALSE(std::abs(row.z) > 4);
}

TEST_CASE("motifs answer where no switch applies, and refuse where too few do", "[motifs]") {
  constexpr Vertex kSize = 600;
  std::vector<Edge> nested;
  for (Vertex u = 0; u < kSize; ++u) {
    for (Vertex v = 0; v < u; ++v) nested.emplace_back(u, v);
  }
  CHECK(motifs(Graph::directed(kSize, nested), 3, {.samples = 2}).front().deviation == 0);
  // With one arc turned, only its triangles can move.
  std::swap(nested[1].first, nested[1].second);
  nested.resize(200 * 199 / 2);
  CHECK_THROWS_WITH(motifs(Graph::directed(200, nested), 3, {.samples = 2}),
                    test::mentions("few switches"));
}

TEST_CASE("motifs follow the seed and not the threads", "[motifs]") {
  const auto graph = GENERATE(test::random_graph(30, 0.2, 1), test::random_digraph(30, 15, 1));
  const auto figures = [&](std::uint64_t seed, unsigned threads) {
    const auto rows = motifs(graph, 4, {.samples = 7, .seed = seed}, {.threads = threads});
    REQUIRE(rows.size() == (graph.is_directed() ? 199 : 6));
    std::vector<double> all;
    for (const auto& row : rows) all.insert(all.end(), {row.mean, row.deviation, row.p});
    return all;
  };
  CHECK(figures(1, 1) == figures(1, 3));
  CHECK(figures(1, 1) != figures(2, 1));
}

TEST_CASE("motifs keep to their limits and their context", "[motifs]") {
  const auto graph = test::random_graph(30, 0.2, 1);
  CHECK(motifs(Graph(), 3).size() == 2);
  CHECK_THROWS_AS(motifs(graph, 7), InvalidArgument);
  CHECK_THROWS_WITH(motifs(graph, 3, {.samples = 1}), test::mentions("samples, got 1"));
  CHECK_THROWS_WITH(motifs(graph, 3, {.switches = 0}), test::mentions("switches"));
  CHECK_THROWS_AS(motifs(graph, 3, {}, {.memory_budget = 100}), ResourceError);
  std::atomic<bool> cancel{false};
  const auto stop = [&](const Progress& progress) {
    cancel = progress.stage.ends_with("random graphs");
  };
  CHECK_THROWS_AS(motifs(graph, 3, {}, {.progress = stop, .cancel = &cancel}), Cancelled);
}

TEST_CASE("motifs average the censuses of the chain's graphs", "[motifs]") {
  const auto graph = test::random_graph(16, 0.4, 1);
  const unsigned size = GENERATE(4, 5);
  const Stubs stubs(graph, {});
  const auto attempts = 10 * SwitchingChain::relaxation(stubs, 3, {});
  std::map<std::string, double> means;
  for (const unsigned sample : {0, 1}) {
    SwitchingChain chain(stubs, 3, sample);
    chain.run(attempts, {});
    for (const auto& [pattern, count] : census(chain.graph(), size)) {
      means[pattern.graph6()] += count.to_double() / 2;
    }
  }
  for (const auto& row : motifs(graph, size, {.samples = 2, .seed = 3})) {
    CHECK(row.mean == means.at(row.pattern.graph6()));
    CHECK(row.count == test::brute_force_count(graph, row.pattern));
  }
}
