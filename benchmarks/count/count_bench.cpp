// Counting with no proof, on one thread. The rows on published graphs run only if
// CAMELOT_TEST_DATA names a folder that has them under graphs/.
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <random>

#include "camelot/count/count.hpp"
#include "camelot/graph/read.hpp"
#include "count_peers.hpp"
#include "graph/shape.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;

namespace {

const Context kOneThread{.device = Device::cpu, .threads = 1};

// The least of several runs if they are short.
double least_time(const std::function<void()>& work) {
  const double first = bench::time_processor(work, 1);
  return first > 1 ? first : std::min(first, bench::time_processor(work, 2));
}

Natural count_of(const Graph& graph, const char* pattern) {
  return CountPlan(bench::unprepared(graph), Pattern::parse(pattern), kOneThread).count();
}

void count_row(const std::string& name, const Graph& graph, const Pattern& pattern,
               bool with_igraph) {
  Natural count;
  bench::Row row{name, least_time([&] {
                   count = CountPlan(bench::unprepared(graph), pattern, kOneThread).count();
                 })};
  row.peers.emplace_back("plain bitsets", least_time([&] {
                           bench::require(count == bench::plain_bitset_count(graph, pattern), name);
                         }));
  if (pattern.is_induced() && graph.vertex_count() > 512) {
    row.peers.emplace_back("hubs first", least_time([&] {
                             bench::require(count == bench::hubs_first_count(graph, pattern), name);
                           }));
  }
  if (with_igraph) {
    row.peers.emplace_back(
        "igraph", least_time([&] {
          bench::require(count == bench::igraph_clique_count(graph, pattern.vertex_count()), name);
        }));
  }
  bench::report(row);
}

void census_row(const std::string& name, const Graph& graph, bool with_igraph) {
  std::vector<CensusRow> rows;
  bench::Row row{name, least_time([&] { rows = census(bench::unprepared(graph), 6, kOneThread); })};
  row.peers.emplace_back("every subset", least_time([&] {
                           bench::require(rows.front().count == bench::every_subset_census(graph),
                                          name);
                         }));
  if (with_igraph) {
    Natural connected;
    for (const auto& [pattern, count] : rows) {
      if (detail::Shape::of(pattern).is_connected()) connected += count;
    }
    row.peers.emplace_back("igraph", least_time([&] {
                             bench::require(connected == bench::igraph_connected_census(graph, 6),
                                            name);
                           }));
  }
  bench::report(row);
}

void published_rows(const bench::Suite& suite, const std::filesystem::path& folder) {
  // igraph lists cliques one by one and motifs all together, so it runs only where that ends soon.
  struct Job {
    std::string file, pattern;
    bool induced, with_igraph;
  };
  for (const auto& job : {Job{"email-Eu-core.txt", "K6", false, true},
                          {"C125.9.clq", "K6", false, false},
                          {"CA-GrQc.txt", "K9", false, false},
                          {"brock200_2.clq", "C6", true, false},
                          {"email-Eu-core.txt", "C6", true, false}}) {
    const std::string mode = job.induced ? "induced " : "";
    const auto name = "cpu/count/" + mode + job.pattern + " in " + job.file;
    if (!suite.wants(name)) continue;
    count_row(name, read_graph(folder / job.file), Pattern::parse(job.pattern).induced(job.induced),
              job.with_igraph);
  }
  if (const std::string name = "cpu/count/K7 in DSJC500_5.clq"; suite.wants(name)) {
    const Graph graph = read_graph(folder / "large/DSJC500_5.clq");
    Natural count;
    bench::report({name,
                   least_time([&] { count = count_of(graph, "K7"); }),
                   "s",
                   {{"bitsets for each edge", least_time([&] {
                       bench::require(count == bench::edge_bitset_count(graph, 7), name);
                     })}}});
  }
  if (const std::string name = "cpu/count/every clique size in astro-ph.graph"; suite.wants(name)) {
    const Graph graph = read_graph(folder / "large/astro-ph.graph");
    std::vector<Natural> counts;
    bench::report(
        {name,
         least_time([&] { counts = clique_counts(bench::unprepared(graph), kOneThread); }),
         "s",
         {{"K9 alone",
           least_time([&] { bench::require(counts[8] == count_of(graph, "K9"), name); })}}});
  }
  for (const std::string file : {"football.gml", "C125.9.clq"}) {
    const auto name = "cpu/census/6 in " + file;
    if (suite.wants(name)) census_row(name, read_graph(folder / file), file == "football.gml");
  }
}

// A hub joined to a cycle, with a million edges. It has as many C4, C5 and diamonds as spokes.
void hub_rows(const bench::Suite& suite) {
  constexpr Vertex kRim = 500'000;
  const Graph wheel = bench::wheel(kRim);
  const auto row = [&](const std::string& job, const std::function<bool()>& right) {
    const auto name = "cpu/count/" + job + " in a wheel of a million edges";
    if (suite.wants(name))
      bench::report({name, least_time([&] { bench::require(right(), name); })});
  };
  row("C4", [&] { return count_of(wheel, "C4") == kRim; });
  row("C5", [&] { return count_of(wheel, "C5") == kRim; });
  row("P5", [&] { return count_of(wheel, "P5") == Natural(kRim) * (4 * kRim - 9); });
  row("census of 4",
      [&] { return census(bench::unprepared(wheel), 4, kOneThread)[9].count == kRim; });
}

// A ring in which each vertex is joined to the next `kReach`, with shuffled labels and lines. Each
// vertex is the first of C(kReach, 2) triangles.
void large_rows(const std::string& name) {
  constexpr std::size_t kVertices = 1'000'000, kReach = 10;
  std::string text;
  {
    std::mt19937_64 random(1);
    std::vector<Vertex> labels(kVertices);
    std::iota(labels.begin(), labels.end(), 0);
    std::ranges::shuffle(labels, random);
    std::vector<Edge> edges;
    edges.reserve(kVertices * kReach);
    for (std::size_t i = 0; i < kVertices * kReach; ++i) {
      edges.emplace_back(labels[i / kReach], labels[(i / kReach + i % kReach + 1) % kVertices]);
    }
    std::ranges::shuffle(edges, random);
    for (const auto& [u, v] : edges) {
      text.append(std::to_string(u)).append("\t").append(std::to_string(v)).append("\n");
    }
  }
  Graph graph;
  bench::report(
      {name + ", read", bench::time_processor([&] { graph = parse_graph(text).graph; }, 1)});
  Natural triangles;
  bench::report(
      {name + ", triangles",
       bench::time_processor(
           [&] {
             triangles =
                 CountPlan(bench::unprepared(graph), Pattern::parse("K3"), kOneThread).count();
           },
           1)});
  bench::require(triangles == kVertices * kReach * (kReach - 1) / 2, name);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  bench::report({name + ", peak memory", usage.ru_maxrss * 1024 / 1e9, "GB"});
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  const std::string large = "cpu/count/ten million edges";
  if (suite.wants(large)) large_rows(large);  // First, for the process's peak memory.
  if (const char* folder = std::getenv("CAMELOT_TEST_DATA")) {
    published_rows(suite, std::filesystem::path(folder) / "graphs");
  } else {
    std::cerr << "CAMELOT_TEST_DATA is not set, so the published graphs are left out\n";
  }
  hub_rows(suite);
}
