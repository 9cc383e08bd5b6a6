#include <cmath>
#include <optional>

#include "camelot/core/error.hpp"
#include "camelot/job/mpi_count.hpp"
#include "core/text.hpp"
#include "count/plan/planner.hpp"
#include "count/plan/weights.hpp"
#include "graph/binary/cgraph.hpp"
#include "graph/graph_access.hpp"
#include "job/mpi/ranks.hpp"

namespace camelot {
namespace {

using namespace detail;

// It guards against ranks that were given different inputs by mistake.
class Fingerprint {
 public:
  explicit Fingerprint(const Context& context) : context_(context) {}

  template <class Items>
  void add(const Items& items) {
    value = extend_crc(
        value, {reinterpret_cast<const char*>(std::data(items)), std::span(items).size_bytes()},
        context_);
  }
  void add(const Graph& graph) {
    add(GraphAccess::starts(graph)), add(GraphAccess::neighbours(graph)),
        add(GraphAccess::links(graph));
    if (graph.is_coloured() || graph.has_edge_colours()) add(graph.digest());
  }
  void add(const Query& query) {
    add(text("{} {} {} {}", static_cast<int>(query.per), query.rooted,
             static_cast<int>(query.counted), to_string(query.method)));
    for (const Pattern& pattern : query.patterns) {
      add(pattern.text() + (pattern.is_induced() ? '!' : ' '));
      for (const auto& colour : pattern.colours()) add(colour + ' ');
    }
    for (const WeightList* list : {query.weights.list(), query.vertex_weights.list()}) {
      if (list != nullptr) add(list->residues(Ring{list->prime}, 0, list->size()));
    }
  }

  std::uint32_t value = 0;

 private:
  const Context& context_;
};

// What a plan depends on is made the same for all.
Context agree_on(Context context, MpiPeers& peers) {
  if (context.device == Device::gpu)
    throw InvalidArgument("no GPU can be used for a count that ranks share",
                          {{Setting::device, "cpu"}});
  context.device = Device::cpu;
  peers.threads = static_cast<unsigned>(-peers.most(-1.0 * thread_count(context)));
  const double budget =
      -peers.most(context.memory_budget == 0 ? -INFINITY : -1.0 * context.memory_budget);
  context.memory_budget =
      std::isinf(budget) ? 0 : static_cast<std::uint64_t>(std::min(budget, 1e19));
  return context;
}

}  // namespace

Counts detail::count_among(MpiPeers& peers, const Graph& graph, const Query& query,
                           const Context& context, Tactics tactics,
                           const std::function<void(const Forecast&)>& admit) {
  std::optional<CountTable> table;
  peers.together([&] {
    const Context own = agree_on(context, peers);
    Fingerprint inputs(own);
    inputs.add(graph), inputs.add(query);
    peers.require_same(inputs.value);
    tactics.peers = &peers;
    Planner planner(graph, query, own, tactics);
    for (const PlanStep& step : planner.steps()) inputs.add(step.what);
    peers.require_same(inputs.value);
    Forecast forecast = planner.forecast();
    forecast.seconds /= peers.size();
    if (admit) admit(forecast);
    table = planner.run();
  });
  return Counts(std::move(*table));
}

Counts mpi::count(const Graph& graph, const Query& query, MPI_Comm ranks, const Context& context,
                  const std::function<void(const Forecast&)>& admit) {
  MpiPeers peers(ranks);
  return count_among(peers, graph, query, context, {}, admit);
}

std::vector<Natural> mpi::clique_counts(const Graph& graph, MPI_Comm ranks,
                                        const Context& context) {
  MpiPeers peers(ranks);
  std::vector<Natural> counts;
  peers.together([&] {
    const Context own = agree_on(context, peers);
    Fingerprint inputs(own);
    inputs.add(graph.plain());
    peers.require_same(inputs.value);
    counts = shared_clique_counts(graph, own, &peers);
  });
  return counts;
}

}  // namespace camelot
