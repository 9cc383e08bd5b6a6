// Verifying sumcheck certificates on one thread. The GPU makes them, where there is one.
#include <cstdlib>
#include <string>

#include "camelot/counter/counter.hpp"
#include "camelot/graph/read.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;

namespace {

const Context kOneThread{.device = Device::cpu, .threads = 1};

double check_seconds(const SubgraphCounter& counter, const Pattern& pattern) {
  const std::string bytes = counter.certify(pattern).to_bytes();
  return bench::time_processor(
      [&] {
        bench::require(
            counter.verify(pattern, Certificate::from_bytes(bytes), {}, kOneThread).accepted,
            "it verifies");
      },
      5);
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  if (const char* name = "cpu/check/K8, Paley graph of order 281"; suite.wants(name)) {
    std::vector<bool> square(281);
    for (unsigned x = 1; x < 281; ++x) square[x * x % 281] = true;
    const SubgraphCounter counter(
        bench::graph_of(281, [&](Vertex u, Vertex v) -> bool { return square[v - u]; }));
    bench::report({name, check_seconds(counter, Pattern::parse("K8"))});
  }
  // Without a GPU, certifying this takes many minutes.
  if (const char* name = "cpu/check/K7, 1,000 vertices of density 1/2";
      suite.wants(name) && gpu_available()) {
    const SubgraphCounter counter(bench::random_graph(1000, 2, 1));
    bench::report({name, check_seconds(counter, Pattern::parse("K7"))});
  }
  const char* folder = std::getenv("CAMELOT_TEST_DATA");
  for (const auto& [pattern, file] : {std::pair{"K10", "email-Eu-core.txt"}}) {
    const auto path = std::filesystem::path(folder != nullptr ? folder : "") / "graphs" / file;
    const auto name = std::string("cpu/check/") + pattern + ", " + path.filename().string();
    if (folder == nullptr || !suite.wants(name)) continue;
    Graph graph;
    const double reading = bench::time_processor([&] { graph = read_graph(path, {}, kOneThread); });
    bench::report({name,
                   check_seconds(SubgraphCounter(graph), Pattern::parse(pattern)),
                   "s",
                   {{"reading the graph", reading}}});
  }
}
