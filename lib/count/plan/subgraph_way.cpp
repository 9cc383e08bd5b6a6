// Answers in a graph with more arcs than elimination can number, or than the GPU can hold.
//
// The vertices are dealt to c classes. A map of k vertices or fewer lies in the subgraph of any set
// of classes that has its own. So it is counted once in all, if each set of s <= k classes weighs
// (-1)^(k - s) * C(c - s - 1, k - s).
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/profile.hpp"
#include "core/text.hpp"
#include "count/plan/formula.hpp"
#include "count/plan/planner.hpp"
#include "count/plan/weights.hpp"
#include "graph/lists.hpp"

namespace camelot::detail {
namespace {

using Classes = std::uint64_t;

Word ways_to_take(unsigned n, unsigned k) {
  return k == 0 ? 1 : ways_to_take(n - 1, k - 1) * n / k;
}

Word subgraph_count(unsigned classes, unsigned size) {
  return size == 0 ? 0 : ways_to_take(classes, size) + subgraph_count(classes, size - 1);
}

// The integers at these places of a list, without its scale. So every subgraph has the same one.
Weights integers_at(const WeightList& list, std::span<const std::size_t> places) {
  std::vector<double> reals;
  std::vector<std::string> decimals;
  list.base == 2 ? reals.reserve(places.size()) : decimals.reserve(places.size());
  for (const std::size_t i : places) {
    if (list.base == 2) {
      reals.push_back(std::ldexp(list.limbs[i], list.shifts[i]));
      continue;
    }
    std::string digits;
    bool is_negative = false;
    for (const auto limb : std::span(list.limbs).subspan(i * list.width, list.width)) {
      digits += text("{:0{}}", limb < 0 ? -static_cast<Word>(limb) : limb, digits.empty() ? 1 : 18);
      is_negative |= limb < 0;
    }
    decimals.push_back(text("{}{}e{}", is_negative ? "-" : "", digits, list.shifts[i]));
  }
  return list.base == 2 ? Weights::reals(reals) : Weights::decimals(decimals);
}

class SubgraphWay final : public Way {
 public:
  SubgraphWay(Question& question, const Graph& graph, unsigned classes)
      : question_(question),
        graph_(graph),
        classes_(classes),
        size_(question.most_vertices()),
        subgraphs_(subgraph_count(classes, size_)) {
    Planner first = planner((Classes{1} << size_) - 1, question.searcher.context());
    const Forecast forecast = first.forecast();
    steps_ = first.steps();
    for (unsigned taken = 1; taken <= size_; ++taken)
      shares_ += ways_to_take(classes_, taken) * share(taken);
    // Each is made by two passes over its vertices' lists.
    const double building = kProfile.count.ordered_word * 2 * graph.edge_count() * size_ / classes_;
    seconds_ = question.searcher.agreed(shares_ * forecast.seconds +
                                        subgraphs_ * question.searcher.host_seconds(building));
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
    // Sums wrap, and end within this width, with a bit for the sign.
    const auto width =
        static_cast<std::size_t>(1 + (answer_bits(question_) + weight_bits() + 2) / 64);
    Integers table(question_.rows() * columns, width, /*with_sign=*/true), term(1, width, true);
    // If one does not fit, it is among the first.
    for (unsigned taken = size_; taken != 0; --taken) {
      const Word times = ways_to_take(classes_ - taken - 1, size_ - taken);
      for (Classes set = (Classes{1} << taken) - 1; set >> classes_ == 0; set = next_set(set)) {
        const Pass pass = work.pass(seconds_ * share(taken) / shares_);
        const Integers own =
            planner(set, inner_context(pass.context, pass.context.threads)).run().values;
        std::size_t from = 0;
        for_each_row(set, question_.query.per, [&](std::size_t row) {
          for (std::size_t column = 0; column < columns; ++column) {
            term.copy(0, own, from++, 1);
            table.add(row * columns + column, term, 0, times, (size_ - taken) % 2 != 0);
          }
        });
        pass.meter.advance(pass.units);
      }
    }
    table.narrow();
    return table;
  }

 private:
  // With as many members.
  static Classes next_set(Classes set) {
    const Classes carried = set + (set & -set);
    return carried | (set ^ carried) >> 2 >> std::countr_zero(set);
  }
  [[nodiscard]] double share(unsigned taken) const { return std::pow(1.0 * taken / size_, 2); }

  // Of the largest product of weights.
  [[nodiscard]] double weight_bits() const {
    const Query& query = question_.query;
    const auto bits = [](const Weights& of) { return of.list() != nullptr ? of.list()->bits : 0; };
    unsigned factors = 0;
    for (const Pattern& pattern : query.patterns)
      factors = std::max(factors, weights_in(pattern, graph_.is_directed()));
    return factors * bits(query.weights) + size_ * bits(query.vertex_weights);
  }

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
    Graph result = std::move(lists).graph(graph_.is_directed());
    if (graph_.is_coloured()) result = result.with_colours(colours);
    const bool needs_kinds =
        std::ranges::any_of(question_.query.patterns, &Pattern::has_edge_colours);
    return needs_kinds ? with_edge_colours(result, kept) : result;
  }

  // `kept` has the whole graph's number for each of its vertices.
  [[nodiscard]] Graph with_edge_colours(const Graph& part, std::span<const Vertex> kept) const {
    constexpr double kBytesAnEdge = 100;
    require_memory(question_.searcher.context(), false, kBytesAnEdge * part.edge_count(),
                   "a subgraph");
    std::vector<Edge> pairs;
    std::vector<std::string> colours;
    for (const auto& [u, v] : part.is_directed() ? part.arcs() : part.edges()) {
      for (const auto colour : graph_.edge_colours(kept[u], kept[v]))
        pairs.emplace_back(u, v), colours.push_back(graph_.edge_colour_names()[colour]);
    }
    return part.with_edge_colours(pairs, colours);
  }

  // The graph's own start at `first`.
  [[nodiscard]] Weights weights_of(Classes set, const Weights& all, Per per,
                                   std::size_t first) const {
    constexpr double kBytesAWeight = 64;
    if (all.list() == nullptr) return {};
    std::vector<std::size_t> places;
    for_each_row(set, per, [&](std::size_t row) { places.push_back(first + row); });
    require_memory(question_.searcher.context(), false, kBytesAWeight * places.size(),
                   "a subgraph");
    return integers_at(*all.list(), places);
  }

  [[nodiscard]] Planner planner(Classes set, const Context& context) const {
    const Collection alone, &batch = question_.batch != nullptr ? *question_.batch : alone;
    Query query = question_.query;
    query.weights = weights_of(set, query.weights, graph_.is_directed() ? Per::arc : Per::edge,
                               batch.first_weight);
    query.vertex_weights =
        weights_of(set, query.vertex_weights, Per::vertex, batch.first_vertex_weight);
    Tactics tactics = question_.tactics;
    tactics.most_subgraphs /= subgraphs_;
    return {subgraph(set), query, context, tactics};
  }

  // Those that the subgraph has too, which keep their order there.
  void for_each_row(Classes set, Per per, const std::function<void(std::size_t)>& visit) const {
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
  const Word subgraphs_;
  std::vector<PlanStep> steps_;
  double shares_ = 0, seconds_ = 0, bytes_ = 0;
};

}  // namespace

std::unique_ptr<Way> by_subgraphs(Question& question, double of_edges) {
  constexpr double kUnevenness = 1.05;
  constexpr unsigned kMostClasses = 24;  // If that is too few, subgraphs are split again.
  const Query& query = question.query;
  const Graph& graph = query.per > Per::vertex ? question.asked : question.searcher.graph();
  // Their integers must be doubles, or decimals that Weights takes.
  constexpr double kMostWeightBits = 1000;
  for (const WeightList* list : {query.weights.list(), query.vertex_weights.list()}) {
    if (list != nullptr && list->bits > kMostWeightBits) return nullptr;
  }
  if (question.most_vertices() > kMaxShapeSize) return nullptr;
  const unsigned size = question.most_vertices();
  const double wanted =
      size * std::sqrt(kUnevenness * std::max(1 / of_edges, 1.0 * graph.edge_count() /
                                                                question.tactics.most_edges));
  const double most = std::min<double>(kMostClasses, graph.vertex_count());
  const auto classes =
      static_cast<unsigned>(std::max(size + 1.0, std::min(std::ceil(wanted), most)));
  if (of_edges < 1 && subgraph_count(classes, size) > question.tactics.most_subgraphs)
    return nullptr;
  return std::make_unique<SubgraphWay>(question, graph, classes);
}

}  // namespace camelot::detail
