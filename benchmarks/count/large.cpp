// Counting in the tensor products of published graphs, which are made in memory. "Medium" has 214
// million edges and "large" 1,173 million. Each row includes ordering the graph and copying it to
// the GPU. They take up to 25 GB, so they run only when named, as by "/product/".
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <optional>

#include "camelot/count/query.hpp"
#include "camelot/graph/read.hpp"
#include "core/text.hpp"
#include "graph/lists.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;

namespace {

// Its vertices have random numbers.
Graph tensor_product(const Graph& g, const Graph& h) {
  const std::size_t side = h.vertex_count(), n = g.vertex_count() * side;
  std::vector<Vertex> numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, std::mt19937_64(1));
  detail::OwnLists lists{detail::Bulk<std::size_t>(n + 1, 0), {}, {}};
  for (std::size_t v = 0; v < n; ++v)
    lists.starts[v + 1] =
        lists.starts[v] + g.neighbours(v / side).size() * h.neighbours(v % side).size();
  lists.neighbours.resize(lists.starts[n]);
  detail::parallel_ranges({}, n, side, [&](std::size_t begin, std::size_t end) {
    for (auto v = begin, at = lists.starts[v]; v < end; ++v) {
      for (const Vertex a : g.neighbours(v / side)) {
        for (const Vertex x : h.neighbours(v % side)) lists.neighbours[at++] = a * side + x;
      }
    }
  });
  const Graph scattered =
      detail::GraphAccess::renumbered(std::move(lists).graph(false), numbers, Context{});
  return detail::GraphAccess::adopt(detail::GraphAccess::starts(scattered),
                                    detail::GraphAccess::neighbours(scattered), std::nullopt,
                                    std::make_shared<Graph>(scattered));
}

// Homomorphisms multiply. Those of C4 are 8 for each copy, 4 for each P3 and 2 for each edge.
Natural expected_copies(const Graph& g, const Graph& h, const std::string& name) {
  const auto maps = [&](const std::string& pattern) {
    const auto in = [&](const Graph& factor) {
      const Query query{{Pattern::parse(pattern)}, Per::graph, false, Counted::homomorphisms};
      return QueryPlan(factor, query, {.device = Device::cpu}).run().at(0, 0);
    };
    return in(g)*in(h);
  };
  if (name == "C4") return (maps("C4") + maps("K2") - maps("P3") * 2) / 8;
  return maps(name) / (name == "K3" ? 6 : 24);
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  const char* const data = std::getenv("CAMELOT_TEST_DATA");
  if (argc == 1 || data == nullptr) return 0;
  const auto read = [&](const char* name) {
    return read_graph(std::filesystem::path(data) / "graphs" / name).plain();
  };
  const Graph yeast = read("YeastS.net");
  for (const auto& [size, file] :
       {std::pair{"medium", "email-Eu-core.txt"}, {"large", "large/facebook_combined.txt.gz"}}) {
    const Graph factor = read(file);
    std::optional<Graph> graph;
    const auto row = [&](const std::string& pattern, Context context, const std::string& how = "") {
      const auto name = detail::text(
          "{}/product/{}, {}{}", context.device == Device::gpu ? "gpu" : "cpu", size, pattern, how);
      if (!suite.wants(name + ".")) return;
      if (!graph) graph = tensor_product(yeast, factor);
      const Natural expected = expected_copies(yeast, factor, pattern);
      const auto count = [&] {
        const QueryPlan plan(bench::unprepared(*graph), {{Pattern::parse(pattern)}}, context);
        bench::require(plan.run().at(0, 0) == expected, name);
      };
      if (context.device == Device::gpu) {
        // It starts CUDA and loads the kernels, but keeps no memory.
        (void)QueryPlan(factor, {{Pattern::parse(pattern)}}, context).run();
        release_gpu_memory();
      }
      bench::report({name, bench::time_once(count)});
    };
    for (const char* pattern : {"K3", "K4"}) row(pattern, {.device = Device::cpu});
    for (const char* pattern : {"K3", "K4", "C4"}) row(pattern, {.device = Device::gpu});
    for (const char* pattern : {"K3", "K4"})
      row(pattern, {.device = Device::gpu, .memory_budget = 4'000'000'000}, " in 4 GB");
  }
}
