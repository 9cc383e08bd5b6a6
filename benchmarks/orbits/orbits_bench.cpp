// Orbits, directed censuses and motifs, on one thread. The rows on published graphs run only if
// CAMELOT_TEST_DATA names a folder that has them under graphs/.
#include <cstdlib>
#include <filesystem>

#include "camelot/count/census.hpp"
#include "camelot/count/motifs.hpp"
#include "camelot/count/orbits.hpp"
#include "camelot/graph/read.hpp"
#include "core/text.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;

namespace {

const Context kOneThread{.device = Device::cpu, .threads = 1};

template <class Work>
double seconds(const Work& work) {
  return bench::time_processor([&] { static_cast<void>(work()); }, 2);
}

void orbit_rows(const bench::Suite& suite, const std::string& label,
                const std::function<Graph()>& make) {
  if (const auto name = "cpu/orbits/vertices/5/" + label; suite.wants(name)) {
    const Graph graph = make();
    bench::report(
        {name, seconds([&] { return vertex_orbits(bench::unprepared(graph), 5, kOneThread); })});
  }
  if (const auto name = "cpu/orbits/edges/5/" + label; suite.wants(name)) {
    const Graph graph = make();
    bench::report(
        {name, seconds([&] { return edge_orbits(bench::unprepared(graph), 5, kOneThread); })});
  }
}

void published_rows(const bench::Suite& suite, const std::filesystem::path& folder) {
  for (const char* file : {"YeastS.net", "CA-GrQc.txt", "email-Eu-core.txt", "as20000102.txt"}) {
    orbit_rows(suite, file, [&] { return read_graph(folder / file); });
  }
  for (const unsigned size : {3, 4}) {
    const auto name = detail::text("cpu/census/directed/{}/email-Eu-core.txt", size);
    if (!suite.wants(name)) continue;
    const Graph graph = read_graph(folder / "email-Eu-core.txt", {.directed = true});
    bench::report(
        {name, seconds([&] { return census(bench::unprepared(graph), size, kOneThread); })});
  }
  if (const std::string name = "cpu/motifs/4/100 samples/YeastS.net"; suite.wants(name)) {
    const Graph graph = read_graph(folder / "YeastS.net");
    const double one = seconds([&] { return census(bench::unprepared(graph), 4, kOneThread); });
    bench::report({name,
                   seconds([&] { return motifs(graph, 4, {}, kOneThread); }),
                   "s",
                   {{"150 censuses", 150 * one}}});
  }
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  orbit_rows(suite, "wheel of 200,000", [] { return bench::wheel(200'000); });
  if (const char* data = std::getenv("CAMELOT_TEST_DATA")) {
    published_rows(suite, std::filesystem::path(data) / "graphs");
  }
}
