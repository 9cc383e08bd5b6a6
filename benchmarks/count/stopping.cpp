// The time from Context::cancel to the end of a count, where single steps are at their longest.
#include <atomic>
#include <chrono>
#include <thread>

#include "camelot/core/error.hpp"
#include "count/plan/planner.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;
using detail::SearchKinds;

namespace {

// About the largest that the searches over bits take.
Graph dense_graph() { return bench::random_graph(16'000, 4, 1); }

Graph large_wheel() { return bench::wheel(10'000'000); }

// Cancels once the search has had a second to get under way.
double seconds_to_stop(const Graph& graph, const Pattern& pattern, SearchKinds searches,
                       Device device) {
  std::atomic<bool> cancel{false};
  detail::Planner plan(graph, {{pattern}}, {.device = device, .cancel = &cancel}, {searches});
  (void)plan.forecast();
  bool stopped = false;
  std::thread count([&] {
    try {
      (void)plan.run();
    } catch (const Cancelled&) {
      stopped = true;
    }
  });
  std::this_thread::sleep_for(std::chrono::seconds(1));
  const double seconds = bench::time_once([&] {
    cancel = true;
    count.join();
  });
  bench::require(stopped, "a count that ended before it was cancelled");
  return seconds;
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  const auto rows = [&](Graph& graph, Graph (*make)(), const std::string& job,
                        const Pattern& pattern, SearchKinds searches) {
    for (const Device device : {Device::cpu, Device::gpu}) {
      const auto name = (device == Device::gpu ? "gpu/stop/" : "cpu/stop/") + job;
      if (!suite.wants(name)) continue;
      if (graph.vertex_count() == 0) graph = make();
      bench::report({name, seconds_to_stop(graph, pattern, searches, device)});
    }
  };
  Graph dense, hub;
  const auto cycle = Pattern::parse("C6").induced();
  rows(dense, dense_graph, "pivoting, dense", Pattern::parse("K8"), SearchKinds::automatic);
  rows(dense, dense_graph, "wedges, dense", Pattern::parse("C5"), SearchKinds::automatic);
  rows(dense, dense_graph, "elimination, dense", Pattern::parse("C8"), SearchKinds::automatic);
  rows(dense, dense_graph, "bit search, dense", cycle, SearchKinds::bits);
  rows(dense, dense_graph, "bit search in neighbourhoods, dense", Pattern::parse("wheel6"),
       SearchKinds::local_bits);
  rows(dense, dense_graph, "list search, dense", cycle, SearchKinds::lists);
  rows(hub, large_wheel, "list search, wheel", Pattern::parse("star5").induced(),
       SearchKinds::lists);
}
