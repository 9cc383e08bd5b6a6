// Reading, opening and ordering a large graph, in processor time on one thread. The files are
// written to the temporary folder, and take up to 500 MB.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <random>
#include <tuple>
#include <utility>

#include "camelot/graph/write.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "graph/ranked_graph.hpp"
#include "support/bench.hpp"

using namespace camelot;

namespace {

const Context kAlone{.device = Device::cpu, .threads = 1};

// Each vertex of a ring is joined to the next 20, and has a random number.
constexpr Vertex kVertices = 1'000'000, kReach = 20;

std::vector<Edge> scattered_ring() {
  std::mt19937_64 random(1);
  std::vector<Vertex> numbers(kVertices);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  std::vector<Edge> edges;
  for (Vertex v = 0; v < kVertices; ++v) {
    for (Vertex step = 1; step <= kReach; ++step)
      edges.emplace_back(numbers[v], numbers[(v + step) % kVertices]);
  }
  std::ranges::shuffle(edges, random);
  return edges;
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  const auto path =
      std::filesystem::temp_directory_path() / detail::text("camelot-bench-{}", getpid());
  std::vector<Edge> edges;
  Graph graph;
  const auto wants = [&](const std::string& name) {
    if (!suite.wants("cpu/large/" + name)) return false;
    if (edges.empty()) edges = scattered_ring(), graph = Graph(kVertices, edges);
    return true;
  };
  const auto row = [&](const std::string& name, const std::function<void()>& work) {
    bench::report(
        {"cpu/large/" + name, edges.size() / bench::time_processor(work) / 1e6, "M edges/s"});
  };
  const auto read_row = [&](const std::string& name) {
    row(name,
        [&] { bench::require(read_graph(path, {}, kAlone).edge_count() == edges.size(), name); });
    std::filesystem::remove(path);
  };
  using Rows = std::tuple<const char*, const char*, const char*>;
  for (const auto& [name, header, line] :
       {Rows{"read an edge list", "", "{} {}\n"},
        Rows{"read a table of names", "source,target\n", "v{},v{}\n"},
        Rows{"read a list with weights", "", "{} {} 0.5\n"}}) {
    if (!wants(name)) continue;
    std::string bytes = header;
    for (const auto& [u, v] : edges)
      bytes += detail::format_packed(line, fmt::make_format_args(u, v));
    detail::write_file(path, std::exchange(bytes, {}));
    read_row(name);
  }
  for (const auto format : {GraphFormat::matrix_market, GraphFormat::metis, GraphFormat::cgraph}) {
    const auto name = detail::text("read {}", to_string(format));
    if (!wants(name)) continue;
    write_graph({.graph = graph}, path, {.format = format});
    row(name, [&] { bench::require(read_graph(path, {.format = format}, kAlone) == graph, name); });
    std::filesystem::remove(path);
  }
  if (wants("order by degree"))
    row("order by degree",
        [&] { const detail::RankedGraph ranked(graph, detail::Ranking::falling_degree, kAlone); });
  if (wants("digest")) row("digest", [&] { static_cast<void>(graph.digest()); });
}
