// One query in many graphs. Small ones are laid side by side, and counted as one.
#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "core/parallel.hpp"
#include "count/plan/planner.hpp"
#include "graph/graph_access.hpp"
#include "graph/restating.hpp"

namespace camelot {
namespace {

using namespace detail;

// In vertices and edges: what stays in one core's cache, and what is worth a plan of its own.
constexpr std::size_t kTaskSize = 30'000, kSmall = 2000;

struct Task {
  std::vector<std::size_t> members;
  std::size_t size;
  Collection collection;
};

// Whether each row's count in the graphs side by side is that in its own.
bool is_local(const Query& query) {
  return query.per != Per::graph && std::ranges::all_of(query.patterns, [](const Pattern& one) {
           return one.vertex_count() <= kMaxShapeSize && Shape::of(one).is_connected();
         });
}

std::vector<Task> make_tasks(std::span<const Graph> graphs, const Query& query, unsigned threads) {
  // Only elimination keeps the graphs apart. It takes no large induced pattern, and is slow for a
  // large one in a dense graph.
  constexpr unsigned kAnyDensity = 5, kMostInduced = 6, kSparseDegree = 6;
  unsigned most = 0;
  for (const Pattern& one : query.patterns)
    most = std::max(most, (one.is_induced() || !one.is_basic()) && one.vertex_count() > kMostInduced
                              ? ~0U
                              : one.vertex_count());
  const bool local = is_local(query), weighted = is_weighted(query);
  const bool eliminates = query.method <= Method::eliminate && most <= Pattern::kMaxVertices;
  std::size_t weights = 0, vertices = 0, total = 0;
  for (const Graph& graph : graphs) total += graph.vertex_count() + graph.edge_count();
  const std::size_t task_size = std::clamp(total / threads, kSmall, kTaskSize);
  std::vector<Task> tasks;
  std::map<std::array<bool, 4>, std::size_t> open;  // The last task of each kind of graph.
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    const Graph& graph = graphs[i];
    const std::size_t size = 1 + graph.vertex_count() + graph.edge_count();
    const bool sparse = 2 * graph.edge_count() <= kSparseDegree * graph.vertex_count();
    const bool joins = size <= kSmall && (local || (eliminates && (sparse || most <= kAnyDensity)));
    // Graphs with no triangle have far fewer terms. Weights need the graphs in their order.
    const std::array kind{graph.is_directed(), graph.is_coloured(), graph.has_edge_colours(),
                          joins && !weighted && has_triangle(graph)};
    auto last = open.find(kind);
    if (!joins || last == open.end() || tasks[last->second].size + size > task_size ||
        (weighted && last->second + 1 != tasks.size())) {
      if (joins) last = open.insert_or_assign(kind, tasks.size()).first;
      tasks.push_back(
          {{}, 0, {.graphs{}, .first_weight = weights, .first_vertex_weight = vertices}});
    }
    Task& task = tasks[joins ? last->second : tasks.size() - 1];
    task.members.push_back(i);
    task.size += size;
    task.collection.count = local ? 1 : task.members.size();
    task.collection.most_vertices = std::max(task.collection.most_vertices, graph.vertex_count());
    weights += row_count(graph, graph.is_directed() ? Per::arc : Per::edge);
    vertices += graph.vertex_count();
  }
  return tasks;
}

Integers run_task(std::span<const Graph> graphs, const Task& task, const Query& query,
                  const Context& context) {
  Collection collection = task.collection;
  std::vector<Graph> members;
  for (const std::size_t i : task.members) {
    collection.graphs.resize(collection.graphs.size() + graphs[i].vertex_count(), members.size());
    members.push_back(graphs[i]);
  }
  return Planner(GraphAccess::side_by_side(members), query, context, {}, &collection).run().values;
}

}  // namespace

Counts count_each(std::span<const Graph> graphs, const Query& query, const Context& context) {
  require_answerable(graphs, query, context);
  CountTable table = empty_table(query, !graphs.empty() && graphs[0].is_directed());
  auto& offsets = table.offsets = {0};
  for (const Graph& graph : graphs) offsets.push_back(offsets.back() + row_count(graph, query.per));
  const std::size_t columns = query.patterns.size();
  require_memory(context, false, 1.0 * sizeof(Word) * offsets.back() * columns,
                 "the table of counts");
  table.values = Integers(offsets.back() * columns);

  const unsigned threads = thread_count(context);
  const auto tasks = make_tasks(graphs, query, threads);
  ProgressMeter meter(context, "counting", graphs.size());
  std::mutex mutex;
  const auto run = [&](const Task& task, const Context& own) {
    const Integers values = run_task(graphs, task, query, own);
    const std::scoped_lock lock(mutex);
    for (std::size_t from = 0; const std::size_t i : task.members) {
      const std::size_t count = (offsets[i + 1] - offsets[i]) * columns;
      table.values.copy(offsets[i] * columns, values, std::exchange(from, from + count), count);
    }
    meter.advance(task.members.size());
  };
  // Large graphs take the threads, or the GPU, one after another.
  const auto is_shared = [&](const Task& task) {
    return (task.members.size() > 1 || task.size <= kSmall) && context.device != Device::gpu;
  };
  Context one = inner_context(context, 1);
  one.device = Device::cpu;
  if (context.memory_budget != 0) one.memory_budget = context.memory_budget / threads + 1;
  parallel_for(inner_context(context, threads), tasks.size(), [&](std::size_t i, unsigned) {
    if (is_shared(tasks[i])) run(tasks[i], one);
  });
  for (const Task& task : tasks) {
    if (!is_shared(task)) run(task, inner_context(context, threads));
  }
  return Counts(std::move(table));
}

}  // namespace camelot
