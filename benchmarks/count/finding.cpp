// Listing and large labelled patterns, on one thread, in the graphs of CAMELOT_TEST_DATA.
#include <cstdlib>
#include <filesystem>

#include "camelot/camelot.hpp"
#include "graph/pattern_file.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

int main(int argc, char** argv) {
  using namespace camelot;
  const bench::Suite suite(argc, argv);
  const char* const data = std::getenv("CAMELOT_TEST_DATA");
  if (data == nullptr) return 0;
  const auto folder = std::filesystem::path(data) / "graphs";
  const Context context{.device = Device::cpu, .threads = 1};
  const auto row = [&](const std::string& name, const char* file, const auto& work) {
    if (!suite.wants("cpu/find/" + name)) return;
    const Graph graph = read_graph(folder / file);
    bench::report(
        {"cpu/find/" + name, bench::time_processor([&] { work(bench::unprepared(graph)); }, 5)});
  };
  const auto maps_of = [&](const std::string& name, std::size_t first, std::size_t count,
                           std::uint64_t expected) {
    return [=, queries = detail::PatternSource::all(folder / "labelled" / (name + "-queries.graph"),
                                                    false)](const Graph& graph) {
      std::uint64_t maps = 0;
      for (const auto& query : std::span(queries).subspan(first, count))
        maps += find_copies(
            graph, query.shape(), [](auto) { return true; }, {.limit = 100'000, .maps = true},
            context);
      bench::require(maps == expected, name);
    };
  };
  row("all maps of 200 queries, HPRD", "labelled/hprd.graph.gz", maps_of("hprd", 0, 200, 14'235));
  row("100,000 maps of 50 dense queries, yeast", "labelled/yeast.graph.gz",
      maps_of("yeast", 0, 50, 3'476'715));
  row("100,000 maps of 50 sparse queries, yeast", "labelled/yeast.graph.gz",
      maps_of("yeast", 50, 50, 4'979'840));
  row("every K4 to a callback, facebook", "large/facebook_combined.txt.gz",
      [&](const Graph& graph) {
        const auto listed =
            find_copies(graph, Pattern::parse("K4"), [](auto) { return true; }, {}, context);
        bench::require(listed == 30'004'668, "K4");
      });
  const auto largest = [&](std::size_t size) {
    return [&context, size](const Graph& graph) {
      bench::require(largest_clique(graph, context).size() == size, "a largest clique");
    };
  };
  row("a largest clique, C125.9", "C125.9.clq", largest(34));
  row("a largest clique, DSJC500_5", "large/DSJC500_5.clq", largest(13));
}
