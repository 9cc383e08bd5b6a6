// Queries that go by elimination, on either device. Each run starts from a graph that has kept no
// order and no copy on the GPU. The published graphs are under CAMELOT_TEST_DATA.
#include <cstdlib>
#include <filesystem>
#include <numeric>

#include "camelot/camelot.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "count_peers.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;
using detail::text;

namespace {

const Context kOneThread{.device = Device::cpu, .threads = 1};
const std::string kFacebook = "large/facebook_combined.txt.gz",
                  kSlashdot = "large/soc-Slashdot0902.txt.gz", kEmail = "email-Eu-core.txt",
                  kYeast = "YeastS.net", kGrQc = "CA-GrQc.txt";

Query one(const char* pattern, Per per = Per::graph) { return {{Pattern::parse(pattern)}, per}; }
Query induced(const char* pattern) { return {{Pattern::parse(pattern).induced()}}; }

struct Case {
  std::string what, file;
  Query query;
  const char* first;  // The first column's sum.
};

void require_sum(const Counts& counts, const std::string& expected, const std::string& name) {
  Natural sum;
  for (std::size_t row = 0; row < counts.rows(); ++row) sum += counts.at(row, 0);
  bench::require(to_string(sum) == expected, text("{} gave {}", name, to_string(sum)));
}

Graph load(const Case& job) {
  return read_graph(std::filesystem::path(std::getenv("CAMELOT_TEST_DATA")) / "graphs" / job.file,
                    {.directed = job.query.patterns[0].is_directed()});
}

double seconds(const Graph& graph, const Case& job, const Context& context) {
  std::optional<Counts> counts;
  const auto run = [&] { counts = QueryPlan(bench::unprepared(graph), job.query, context).run(); };
  const double time = context.threads == 1 ? bench::time_processor(run) : bench::time_median(run);
  require_sum(*counts, job.first, job.what);
  return time;
}

void published_rows(const bench::Suite& suite) {
  const Case census6{"census of 6", kEmail, census_query(6), "923628797362200"};
  const Case orbits6{"orbits of 6", kEmail, orbit_query(6), "32128"};
  const Case census5{"census of 5", kSlashdot, census_query(5), "31162616281704007942180"};
  const Case c8{"C8", kFacebook, one("C8"), "30943117692943633"};
  const std::vector<Case> on_cpu{
      {"C6", kFacebook, one("C6"), "1875628242017"},
      c8,
      {"C6 at each vertex", kEmail, one("C6", Per::vertex), "86565050478"},
      {"C8 at each vertex", kEmail, one("C8", Per::vertex), "441684756279512"},
      {"a directed 6-cycle", kEmail, one("0>1,1>2,2>3,3>4,4>5,5>0"), "8085925743"},
      {"a directed path of 5 vertices", kSlashdot, one("0>1,1>2,2>3,3>4"), "1303360260177"},
      census5,
      {"census of 6", kYeast, census_query(6), "230764214363439338"},
      {"census of 6", kGrQc, census_query(6), "28285925542617226572"},
      census6,
      {"orbits of 6", kYeast, orbit_query(6), "13292"},
      {"orbits of 6", kGrQc, orbit_query(6), "28968"},
      orbits6};
  const std::vector<Case> on_gpu{{"induced fork", kSlashdot, induced("g6:DBc"), "2967470284189"},
                                 {"induced star5", kSlashdot, induced("star5"), "6396914204671"},
                                 {"induced bowtie", kSlashdot, induced("bowtie"), "709685952"},
                                 {"induced claw", kSlashdot, induced("claw"), "16657548433"},
                                 {"induced paw", kSlashdot, induced("paw"), "444192413"},
                                 census5,
                                 {"orbits of 5", kSlashdot, orbit_query(5), "1008460"},
                                 census6,
                                 orbits6,
                                 {"census of 6", kFacebook, census_query(6), "5137327271342065127"},
                                 c8,
                                 {"C6", kSlashdot, one("C6"), "492122704364"}};
  for (const bool gpu : {false, true}) {
    for (const Case& job : gpu ? on_gpu : on_cpu) {
      const auto name = text("{}/terms/{} in {}", gpu ? "gpu" : "cpu", job.what,
                             std::filesystem::path(job.file).filename().string());
      if (suite.wants(name))
        bench::report(
            {name, seconds(load(job), job, gpu ? Context{.device = Device::gpu} : kOneThread)});
    }
  }
  constexpr unsigned kThreads = 16;
  const auto name = text("cpu/terms/census of 6 in {}, {} threads", kEmail, kThreads);
  if (suite.wants(name) && detail::thread_count({}) >= kThreads) {
    const Graph graph = load(census6);
    bench::report({name,
                   seconds(graph, census6, {.device = Device::cpu, .threads = kThreads}),
                   "s",
                   {{"one thread", seconds(graph, census6, kOneThread)}}});
  }
}

// A tree of 25 vertices and degree at most 4, with up to three rings of 5 or 6.
Graph molecule(std::mt19937& random) {
  constexpr Vertex kAtoms = 25;
  std::vector<Edge> edges;
  std::vector<Vertex> degrees(kAtoms), parents(kAtoms);
  const auto join = [&](Vertex u, Vertex v) {
    edges.emplace_back(u, v), ++degrees[u], ++degrees[v];
  };
  for (Vertex v = 1; v < kAtoms; ++v) {
    do parents[v] = v - 1 - random() % std::min(v, 3U);
    while (degrees[parents[v]] == 4);
    join(parents[v], v);
  }
  for (int ring = 0; ring < 3; ++ring) {
    const Vertex v = random() % kAtoms;
    Vertex u = v, steps = 4 + random() % 2;
    for (; steps != 0 && u != 0; --steps) u = parents[u];
    if (steps == 0 && degrees[u] < 4 && degrees[v] < 4) join(u, v);
  }
  return {kAtoms, edges};
}

void molecule_rows(const bench::Suite& suite) {
  constexpr std::size_t kGraphs = 10'000;
  if (!suite.wants("cpu/terms/each of 10,000 molecules")) return;
  std::mt19937 random(1);
  std::vector<Graph> graphs(kGraphs);
  for (Graph& graph : graphs) graph = molecule(random);
  const auto total = [](const Counts& counts) {
    return std::reduce(counts.words().begin(), counts.words().end());
  };
  Query cycles;
  for (unsigned size = 3; size <= 8; ++size)
    cycles.patterns.push_back(Pattern::parse(text("C{}", size)));
  bench::report({"cpu/terms/each of 10,000 molecules: cycles of 3 to 8 at each vertex and edge",
                 bench::time_processor([&] {
                   const auto sum = [&](Per per) {
                     return total(count_each(graphs, {cycles.patterns, per}, kOneThread));
                   };
                   bench::require(sum(Per::vertex) == sum(Per::edge),
                                  "a cycle has as many edges as vertices");
                 }) / kGraphs});
  std::optional<Counts> counts;
  const Query census = census_query(6);
  const double time =
      bench::time_processor([&] { counts = count_each(graphs, census, kOneThread); });
  std::uint64_t connected = 0, by_igraph = 0;
  for (std::size_t column = 0; column < counts->columns(); ++column) {
    for (std::size_t row = is_connected(census.patterns[column]) ? 0 : kGraphs; row < kGraphs;
         ++row)
      connected += counts->at(row, column).to_uint64();
  }
  const double peer = bench::time_processor([&] {
    by_igraph = 0;
    for (const Graph& graph : graphs) by_igraph += bench::igraph_connected_census(graph, 6);
  });
  bench::require(connected == by_igraph, "the molecules' census");
  bench::report({"cpu/terms/each of 10,000 molecules: census of 6",
                 time / kGraphs,
                 "s",
                 {{"igraph", peer / kGraphs}}});
}

// Each new vertex joins the ends of five random edges.
Graph power_law(Vertex n) {
  std::mt19937 random(1);
  std::vector<Edge> edges{{0, 1}};
  for (Vertex v = 2; v < n; ++v) {
    for (int i = 0; i < 5; ++i) {
      const Edge old = edges[random() % edges.size()];
      edges.emplace_back(v, random() % 2 == 0 ? old.first : old.second);
    }
  }
  return {n, edges};
}

void growth_row(const bench::Suite& suite, const std::string& label, Graph (*make)(Vertex),
                const Query& query) {
  const auto name = text("cpu/terms/growth of {}, from 20,000 vertices to 200,000", label);
  if (!suite.wants(name)) return;
  double times[2], forecasts[2];
  for (const bool large : {false, true}) {
    const Graph graph = make(large ? 200'000 : 20'000);
    const QueryPlan plan(graph, query, kOneThread);
    forecasts[large] = plan.forecast().seconds;
    times[large] = bench::time_processor([&] { bench::require(plan.run().rows() != 0, name); });
  }
  bench::report({name, times[1] / times[0], "times", {{"forecast", forecasts[1] / forecasts[0]}}});
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  if (std::getenv("CAMELOT_TEST_DATA") != nullptr) published_rows(suite);
  if (const std::string name = "cpu/terms/star6 at each vertex of a star of 200,000 leaves";
      suite.wants(name)) {
    std::vector<Edge> edges(200'000);
    for (Vertex v = 0; v < edges.size(); ++v) edges[v] = {0, v + 1};
    // Six times C(200,000, 5).
    const Case job{name, "", one("star6", Per::vertex), "15999200013999900000240000"};
    bench::report({name, seconds(Graph(edges.size() + 1, edges), job, kOneThread)});
  }
  molecule_rows(suite);
  growth_row(suite, "orbits of 5 in a power-law graph", power_law, orbit_query(5));
  growth_row(suite, "a census of 5 in a wheel", bench::wheel, census_query(5));
}
