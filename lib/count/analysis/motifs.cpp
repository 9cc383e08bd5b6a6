// Each chain of switches starts at the input, and trial runs set its number of attempts. Vertices
// with equal degrees are interchangeable, which tells how many of the input's edges a random graph
// keeps by chance. While the vertices of some degree keep more, over all the samples, those are all
// drawn again with twice as many attempts.
#include "camelot/count/motifs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "camelot/core/error.hpp"
#include "camelot/count/census.hpp"
#include "camelot/count/display.hpp"
#include "core/execution.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "count/analysis/switching.hpp"

namespace camelot {
namespace {

using namespace detail;

constexpr std::size_t kMaxSamples = 1'000'000'000;
constexpr unsigned kMaxSwitches = 1'000'000;

// One pattern's counts in the samples. The sums are exact, so their order does not matter.
class Moments {
 public:
  void add(const Natural& sample, const Natural& observed) {
    sum_ += sample;
    squares_ += sample * sample;
    as_many_ += sample >= observed ? 1 : 0;
    as_few_ += sample <= observed ? 1 : 0;
  }

  [[nodiscard]] MotifRow row(const CensusRow& observed, std::size_t samples) const {
    const auto n = static_cast<double>(samples);
    const Natural scaled = observed.count * samples;
    const double excess =
        scaled >= sum_ ? (scaled - sum_).to_double() / n : -(sum_ - scaled).to_double() / n;
    const double deviation =
        std::sqrt((squares_ * samples - sum_ * sum_).to_double() / (n * (n - 1)));
    return {observed.pattern,
            observed.count,
            sum_.to_double() / n,
            deviation,
            deviation == 0 ? std::numeric_limits<double>::quiet_NaN() : excess / deviation,
            (as_many_ + 1) / (n + 1),
            (as_few_ + 1) / (n + 1)};
  }

 private:
  Natural sum_, squares_;
  std::size_t as_many_ = 0, as_few_ = 0;
};

void check(const MotifOptions& options) {
  if (options.samples < 2 || options.samples > kMaxSamples) {
    throw InvalidArgument(
        text("motifs take from 2 to {} samples, got {}", kMaxSamples, options.samples));
  }
  if (options.switches < 1 || options.switches > kMaxSwitches) {
    throw InvalidArgument(text("motifs take from 1 to {} switches for each edge, got {}",
                               kMaxSwitches, options.switches));
  }
}

// The sides of a graph with no odd cycle. The least vertex of each component is on the first.
struct Bipartition {
  std::vector<bool> second;
  std::size_t cycles = 0;  // Independent ones.
};

std::optional<Bipartition> bipartition(const Graph& graph) {
  const Vertex n = graph.vertex_count();
  Bipartition found{std::vector<bool>(n), graph.edge_count()};
  std::vector<bool> seen(n);
  std::vector<Vertex> stack;
  for (Vertex root = 0; root < n; ++root) {
    if (!seen[root]) stack.push_back(root);
    seen[root] = true;
    while (!stack.empty()) {
      const Vertex u = stack.back();
      stack.pop_back();
      for (const Vertex v : graph.neighbours(u)) {
        if (seen[v] && found.second[v] == found.second[u]) return std::nullopt;
        if (seen[v]) continue;
        seen[v] = true;
        found.second[v] = !found.second[u];
        --found.cycles;
        stack.push_back(v);
      }
    }
  }
  return found;
}

// Vertices of one kind have the same colour and side.
std::vector<std::uint32_t> kinds_of(const Graph& graph, bool with_sides) {
  std::vector<std::uint32_t> kinds(graph.colours().begin(), graph.colours().end());
  if (!with_sides) return kinds;
  const auto found = graph.sides() != nullptr ? Bipartition{*graph.sides()} : bipartition(graph);
  if (!found) throw InvalidArgument("the graph has an odd cycle, so it has no two sides to keep");
  kinds.resize(graph.vertex_count());
  for (std::size_t v = 0; v < kinds.size(); ++v) kinds[v] = 2 * kinds[v] + found->second[v];
  return kinds;
}

Query connected_census(const Graph& graph, unsigned size, const MotifOptions& options) {
  Query query = census_query(size, graph.is_directed());
  std::erase_if(query.patterns, std::not_fn(is_connected));
  query.method = options.method;
  return query;
}

}  // namespace

bool has_two_sides(const Graph& graph) {
  constexpr std::size_t kManyCycles = 20;
  return graph.sides() != nullptr ||
         bipartition(graph).value_or(Bipartition()).cycles >= kManyCycles;
}

std::vector<MotifRow> motifs(const Graph& graph, unsigned size, const MotifOptions& options,
                             const Context& context) {
  check(options);
  const double chain_bytes = SwitchingChain::bytes(graph);
  require_memory(context, /*on_gpu=*/false, chain_bytes, "drawing random graphs");
  const Query query = connected_census(graph, size, options);
  const Counts counted = QueryPlan(graph, query, without_demand(context)).run();
  std::vector<CensusRow> observed;
  observed.reserve(counted.columns());
  for (const Pattern& pattern : query.patterns)
    observed.push_back({pattern, counted.at(0, observed.size())});
  const Stubs stubs(graph, kinds_of(graph, options.sides ? *options.sides : has_two_sides(graph)));
  const auto relaxation = SwitchingChain::relaxation(stubs, options.seed, context);

  // Samples run side by side while each has room for a census, which may be many times its graph.
  constexpr double kCensusOverChain = 16;
  const auto memory = available_memory(context, /*on_gpu=*/false);
  const auto threads = thread_count(context);
  const auto side_by_side =
      static_cast<unsigned>(std::clamp<double>(memory / (kCensusOverChain * chain_bytes), 1,
                                               std::min<std::size_t>(threads, options.samples)));
  Context each = without_demand(inner_context(context, threads / side_by_side));
  each.memory_budget = memory / side_by_side;

  // Together the samples show a memory of the start that is too slight for the trial runs to see.
  constexpr double kShareLeft = 0.005;
  std::vector<Moments> moments;
  for (auto attempts = options.switches * relaxation;; attempts *= 2) {
    moments.assign(observed.size(), {});
    Memory left(stubs);
    std::mutex mutex;
    ProgressMeter meter(context, "counting in random graphs", options.samples);
    parallel_for(inner_context(context, side_by_side), options.samples,
                 [&](std::size_t sample, unsigned) {
                   Memory own(stubs);
                   const Graph drawn = [&] {
                     SwitchingChain chain(stubs, options.seed, sample);
                     chain.run(attempts, context);
                     own.add(chain.mates());
                     return chain.graph();
                   }();
                   const Counts counts = QueryPlan(drawn, query, each).run();
                   const std::scoped_lock lock(mutex);
                   left += own;
                   for (std::size_t i = 0; i < observed.size(); ++i) {
                     moments[i].add(counts.at(0, i), observed[i].count);
                   }
                   meter.advance(1);
                 });
    if (left.is_below(kShareLeft)) break;
    if (attempts == 0 || attempts > 16 * SwitchingChain::most_attempts(stubs))
      SwitchingChain::refuse_unmixed(attempts);
  }

  std::vector<MotifRow> rows;
  rows.reserve(observed.size());
  for (std::size_t i = 0; i < observed.size(); ++i)
    rows.push_back(moments[i].row(observed[i], options.samples));
  return rows;
}

Forecast motifs_forecast(const Graph& graph, unsigned size, const MotifOptions& options,
                         const Context& context) {
  check(options);
  Forecast all =
      QueryPlan(graph, connected_census(graph, size, options), without_demand(context)).forecast();
  const double drawing =
      kProfile.count.cached_visit * (2.0 * options.switches + 10) * graph.edge_count();
  all.seconds =
      (options.samples + 1) * all.seconds + shared_seconds(context, options.samples * drawing);
  all.host_bytes = (all.host_bytes + SwitchingChain::bytes(graph)) * thread_count(context);
  return all;
}

}  // namespace camelot
