#include "camelot/count/query.hpp"

#include <algorithm>
#include <mutex>

#include "camelot/core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "count/plan/planner.hpp"
#include "graph/graph_access.hpp"

namespace camelot {

using namespace detail;

const char* to_string(Method method) noexcept {
  constexpr std::array kNames{"auto", "eliminate", "search", "pivot"};
  return kNames[static_cast<std::size_t>(method)];
}

QueryPlan::QueryPlan(const Graph& graph, const Query& query, const Context& context)
    : planner_(std::make_shared<Planner>(graph, query, context)) {}

Forecast QueryPlan::forecast() const { return planner_->forecast(); }
std::vector<PlanStep> QueryPlan::steps() const { return planner_->steps(); }
Counts QueryPlan::run() const { return Counts(planner_->run()); }

std::string QueryPlan::explain() const {
  std::string lines;
  for (const auto& [method, device, seconds, what] : steps()) {
    lines += text("{} on the {}, {:.2g} s: {}\n", to_string(method),
                  device == Device::gpu ? "GPU" : "CPU", seconds, what);
  }
  const Forecast all = forecast();
  return lines +
         text("forecast: {:.2g} s with {}, and {}{}\n", all.seconds,
              quantity(thread_count(planner_->context()), "thread"), format_bytes(all.host_bytes),
              all.device == Device::gpu ? text(", and {} on the GPU", format_bytes(all.gpu_bytes))
                                        : "");
}

Counts count_each(std::span<const Graph> graphs, const Query& query, const Context& context) {
  // In vertices and edges: what stays in one core's cache, and what is worth a plan of its own.
  constexpr std::size_t kBatchSize = 8000, kSmall = 2000;
  require_answerable(graphs, query, context);
  CountTable table = empty_table(query, !graphs.empty() && graphs[0].is_directed());
  const bool together =
      query.method <= Method::eliminate &&
      std::ranges::all_of(query.patterns, [](const Pattern& one) {
        return one.vertex_count() <= (one.is_induced() ? 6 : Pattern::kMaxVertices);
      });
  struct Task {
    std::size_t first, size;
    bool small;
    Collection batch;
  };
  std::vector<Task> tasks;
  std::size_t weights = 0, vertices = 0;
  table.offsets = {0};
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    const Graph& graph = graphs[i];
    const std::size_t size = 1 + graph.vertex_count() + graph.edge_count();
    const bool small = size <= kSmall;
    if (i == 0 || !together || !small || !tasks.back().small ||
        tasks.back().size + size > kBatchSize ||
        graph.is_directed() != graphs[i - 1].is_directed() ||
        graph.is_coloured() != graphs[i - 1].is_coloured())
      tasks.push_back(
          {i,
           0,
           small,
           {.graphs{}, .count = 0, .first_weight = weights, .first_vertex_weight = vertices}});
    Collection& batch = tasks.back().batch;
    tasks.back().size += size;
    ++batch.count;
    batch.most_vertices = std::max(batch.most_vertices, graph.vertex_count());
    weights += row_count(graph, graph.is_directed() ? Per::arc : Per::edge);
    vertices += graph.vertex_count();
    table.offsets.push_back(table.offsets.back() + row_count(graph, query.per));
  }
  const std::size_t columns = query.patterns.size();
  require_memory(context, false, 1.0 * sizeof(Word) * table.offsets.back() * columns,
                 "the table of counts");
  table.values = Integers(table.offsets.back() * columns);

  ProgressMeter meter(context, "counting", graphs.size());
  std::mutex mutex;
  const auto run = [&](const Task& task, const Context& own) {
    Collection batch = task.batch;
    const auto members = graphs.subspan(task.first, batch.count);
    for (Index i = 0; i < batch.count; ++i)
      batch.graphs.resize(batch.graphs.size() + members[i].vertex_count(), i);
    const Graph all = batch.count == 1 ? members[0] : GraphAccess::side_by_side(members);
    const Integers values = Planner(all, query, own, {}, &batch).run().values;
    const std::scoped_lock lock(mutex);
    table.values.copy(table.offsets[task.first] * columns, values, 0, values.size());
    meter.advance(batch.count);
  };
  // Large graphs take the threads, or the GPU, one after another.
  const unsigned threads = thread_count(context);
  Context one = inner_context(context, 1);
  one.device = Device::cpu;
  one.memory_budget =
      context.memory_budget == 0 ? 0 : std::max<std::uint64_t>(1, context.memory_budget / threads);
  const auto is_shared = [&](const Task& task) {
    return task.small && context.device != Device::gpu;
  };
  parallel_for(inner_context(context, threads), tasks.size(), [&](std::size_t i, unsigned) {
    if (is_shared(tasks[i])) run(tasks[i], one);
  });
  for (const Task& task : tasks) {
    if (!is_shared(task)) run(task, inner_context(context, threads));
  }
  return Counts(std::move(table));
}

}  // namespace camelot
