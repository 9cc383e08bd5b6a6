// Answers in a graph with more arcs than elimination can number.
//
// The vertices are dealt to c classes. A map of k vertices or fewer lies in the subgraph of any set
// of classes that has its own. So it is counted once in all, if each set of s <= k classes weighs
// (-1)^(k - s) * C(c - s - 1, k - s).
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "count/plan/planner.hpp"
#include "graph/lists.hpp"

namespace camelot::detail {
namespace {

using Classes = std::uint64_t;

class SubgraphWay final : public Way {
 public:
  SubgraphWay(Question& question, const Graph& graph, unsigned classes)
      : question_(question), graph_(graph), classes_(classes), size_(question.most_vertices()) {
    Planner first = planner(subgraph((Classes{1} << size_) - 1), question.searcher.context());
    const Forecast forecast = first.forecast();
    steps_ = first.steps();
    for (unsigned taken = 1; taken <= size_; ++taken) {
      subgraphs_ += ways(classes_, taken);
      shares_ += ways(classes_, taken) * share(taken);
    }
    seconds_ = question.searcher.agreed(shares_ * forecast.seconds);
    bytes_ = 2 * forecast.host_bytes;
  }

  double seconds() override { return seconds_; }
  [[nodiscard]] double bytes() const override { return bytes_; }
  void describe(std::vector<PlanStep>& steps) override {
    for (PlanStep step : steps_) {
      step.seconds *= shares_;
      step.what += text(", in each of {} subgraphs", subgraphs_);
      steps.push_back(std::move(step));
    }
  }

  Integers run(Work& work) override {
    const std::size_t columns = question_.query.patterns.size();
    // Sums wrap, and end within this width.
    Integers table(question_.rows() * columns, 1 + (answer_bits(question_) + 1) / 64);
    for (unsigned taken = 1; taken <= size_; ++taken) {
      const Word times = ways(classes_ - taken - 1, size_ - taken);
      for (Classes set = (Classes{1} << taken) - 1; set >> classes_ == 0; set = next_set(set)) {
        const Pass pass = work.pass(seconds_ * share(taken) / shares_);
        const Integers own =
            planner(subgraph(set), inner_context(pass.context, pass.context.threads)).run().values;
        std::size_t from = 0;
        for_each_row(set, [&](std::size_t row) {
          for (std::size_t column = 0; column < columns; ++column)
            table.add(row * columns + column, own, from++, times, (size_ - taken) % 2 != 0);
        });
        pass.meter.advance(pass.units);
      }
    }
    return table;
  }

 private:
  static Word ways(unsigned n, unsigned k) { return k == 0 ? 1 : ways(n - 1, k - 1) * n / k; }
  // With as many members.
  static Classes next_set(Classes set) {
    const Classes carried = set + (set & -set);
    return carried | (set ^ carried) >> 2 >> std::countr_zero(set);
  }
  [[nodiscard]] double share(unsigned taken) const { return std::pow(1.0 * taken / size_, 2); }

  // Each run of vertices has every class, so a subgraph that must be split again is smaller.
  [[nodiscard]] bool has(Classes set, Vertex v) const {
    const Vertex turn = (v / classes_ * std::uint64_t{0x9e3779b97f4a7c15}) >> 33;
    return (set >> (v + turn) % classes_ & 1) != 0;
  }

  [[nodiscard]] Graph subgraph(Classes set) const {
    const Context& context = question_.searcher.context();
    const double fraction = 1.0 * std::popcount(set) / classes_;
    require_memory(context, false,
                   16.0 * graph_.vertex_count() + 10 * fraction * fraction * graph_.edge_count(),
                   "a subgraph");
    std::vector<Vertex> kept, places(graph_.vertex_count(), kNowhere);
    std::vector<std::string> colours;
    for (Vertex v = 0; v < places.size(); ++v) {
      if (!has(set, v)) continue;
      places[v] = kept.size(), kept.push_back(v);
      if (graph_.is_coloured()) colours.push_back(graph_.colour_names()[graph_.colours()[v]]);
    }
    OwnLists lists{Bulk<std::size_t>(kept.size() + 1, 0), {}, {}};
    const auto for_each_arc = [&](const auto& visit) {
      parallel_ranges(context, kept.size(), kBulkGrain / 64, [&](std::size_t v, std::size_t end) {
        for (; v < end; ++v) {
          const auto around = graph_.neighbours(kept[v]);
          for (std::size_t i = 0, own = 0; i < around.size(); ++i) {
            if (places[around[i]] != kNowhere) visit(v, own++, i, places[around[i]]);
          }
        }
      });
    };
    for_each_arc([&](std::size_t v, auto...) { ++lists.starts[v + 1]; });
    std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
    lists.neighbours.resize(lists.starts.back());
    lists.links.resize(graph_.is_directed() ? lists.starts.back() : 0);
    for_each_arc([&](std::size_t v, std::size_t own, std::size_t old, Vertex head) {
      lists.neighbours[lists.starts[v] + own] = head;
      if (graph_.is_directed()) lists.links[lists.starts[v] + own] = graph_.links(kept[v])[old];
    });
    const Graph result = std::move(lists).graph(graph_.is_directed());
    return graph_.is_coloured() ? result.with_colours(colours) : result;
  }
  [[nodiscard]] Planner planner(const Graph& graph, const Context& context) const {
    return {graph, question_.query, context, question_.tactics};
  }

  // Those that the subgraph has too, which keep their order there.
  void for_each_row(Classes set, const auto& visit) const {
    const Per per = question_.query.per;
    if (per == Per::graph) return visit(0);
    std::size_t row = 0;
    for (Vertex u = 0; u < graph_.vertex_count(); ++u) {
      const bool inside = has(set, u);
      if (per == Per::vertex && inside) visit(u);
      const auto around = graph_.neighbours(u);
      for (std::size_t i = 0; per != Per::vertex && i < around.size(); ++i) {
        if (per == Per::edge ? around[i] < u
                             : graph_.is_directed() && graph_.links(u)[i] == Link::in)
          continue;
        if (inside && has(set, around[i])) visit(row);
        ++row;
      }
    }
  }

  Question& question_;
  const Graph& graph_;
  const unsigned classes_, size_;
  std::vector<PlanStep> steps_;
  Word subgraphs_ = 0;
  double shares_ = 0, seconds_ = 0, bytes_ = 0;
};

}  // namespace

std::unique_ptr<Way> by_subgraphs(Question& question) {
  constexpr double kUnevenness = 1.05;
  constexpr unsigned kMostClasses = 24;  // If that is too few, subgraphs are split again.
  const Query& query = question.query;
  const Graph& graph = query.per > Per::vertex ? question.asked : question.searcher.graph();
  if (query.weights.list() != nullptr || query.vertex_weights.list() != nullptr ||
      std::ranges::any_of(query.patterns, &Pattern::has_edge_colours) ||
      question.most_vertices() > kMaxShapeSize)
    return nullptr;
  const unsigned size = question.most_vertices();
  const double wanted =
      size * std::sqrt(kUnevenness * graph.edge_count() / question.tactics.most_edges);
  const double most = std::min<double>(kMostClasses, graph.vertex_count());
  return std::make_unique<SubgraphWay>(
      question, graph,
      static_cast<unsigned>(std::max(size + 1.0, std::min(std::ceil(wanted), most))));
}

}  // namespace camelot::detail
