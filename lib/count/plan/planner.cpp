#include "count/plan/planner.hpp"

#include <algorithm>
#include <cmath>

#include "camelot/core/error.hpp"
#include "core/gpu.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "count/eliminate/pinning.hpp"
#include "count/plan/formula.hpp"
#include "count/plan/weights.hpp"
#include "graph/restating.hpp"

namespace camelot::detail {
namespace {

constexpr std::string_view kWithFormula =
    "patterns of at most 9 vertices, or of 12 if they have at most 15 edges and are not induced";

void require_pattern(const Pattern& pattern, const Query& query) {
  const bool all_maps = query.counted == Counted::homomorphisms;
  if (all_maps && pattern.is_induced()) throw InvalidArgument("homomorphisms cannot be induced");
  if (!has_formula(pattern) && (is_weighted(query) || all_maps))
    throw InvalidArgument(text("weights and homomorphisms take {}", kWithFormula));
  if (query.rooted && query.per > Per::vertex) {
    const Link link = pattern.vertex_count() < 2 ? Link::none : pattern.link(0, 1);
    if (link == Link::none || (link == Link::in && query.per == Per::arc))
      throw InvalidArgument(
          text("the rooted pattern {} has no edge or arc from 0 to 1", pattern.text()));
  }
  if (!has_formula(pattern) && query.method == Method::eliminate)
    refuse(query.method, text("it takes {}", kWithFormula));
  if (all_maps && query.method == Method::search && (is_large(pattern) || !pattern.is_basic()))
    refuse(query.method, "only elimination counts this pattern's homomorphisms");
  const bool apart = pattern.edge_count() == 0 && pattern.is_induced() && query.per <= Per::vertex;
  if (query.method == Method::pivot && (!is_plain(pattern) || pattern.vertex_count() < 3 ||
                                        all_maps || !(is_complete(pattern) || apart)))
    refuse(query.method,
           "it counts cliques and induced independent sets of 3 or more vertices, with no arcs or "
           "colours");
}

// A graph that does not fit the GPU goes there in subgraphs. Only pivoting has parts of its own.
void fit_gpu(Question& question, std::unique_ptr<Way>& way) {
  constexpr double kNotWorthAsking = 1 << 28, kSlack = 0.8;
  Searcher& searcher = question.searcher;
  const Graph& graph = searcher.graph();
  const double bytes = 48.0 * graph.vertex_count() +
                       (graph.is_directed() ? 20.0 : 16.0) * graph.edge_count() + way->bytes();
  if (!searcher.on_gpu() || question.is_collection() ||
      graph.edge_count() > question.tactics.most_edges ||
      (bytes < kNotWorthAsking && searcher.context().memory_budget == 0))
    return;
  if (bytes <= searcher.free_memory(true)) return;
  forget_on_gpu(nullptr);  // What is kept there may be all that is in the way.
  const double room = searcher.free_memory(true);
  std::vector<PlanStep> steps;
  way->describe(steps);
  const auto needs_whole = [](const PlanStep& step) {
    return step.device == Device::gpu && step.method != Method::pivot;
  };
  if (bytes <= room || std::ranges::none_of(steps, needs_whole)) return;
  if (auto parts = by_subgraphs(question, kSlack * room / bytes)) way = std::move(parts);
}

}  // namespace

void require_answerable(std::span<const Graph> graphs, const Query& query, const Context& context) {
  require_query(graphs, query);
  const auto first_with = [&](const auto& has) -> const Pattern& {
    const auto found = std::ranges::find_if(query.patterns, has);
    return found == query.patterns.end() ? query.patterns[0] : *found;
  };
  const Pattern &coloured = first_with([](auto& one) { return !one.colours().empty(); }),
                &with_kinds = first_with(&Pattern::has_edge_colours);
  for (const Graph& graph : graphs) {
    require_countable(graph, coloured, context);
    require_countable(graph, with_kinds, context);
  }
}

void require_query(std::span<const Graph> graphs, const Query& query) {
  if (query.patterns.empty()) throw InvalidArgument("a query needs a pattern");
  if (query.rooted && query.per == Per::graph)
    throw InvalidArgument("a rooted query needs a row for each vertex, edge or arc");
  if (is_weighted(query) && query.method > Method::eliminate)
    refuse(query.method, "only elimination takes weights");
  for (const Pattern& pattern : query.patterns) require_pattern(pattern, query);
  const WeightList *on_edges = query.weights.list(), *on_vertices = query.vertex_weights.list();
  std::size_t edges = 0, vertices = 0;
  for (const Graph& graph : graphs) {
    if (on_edges == nullptr && on_vertices == nullptr) continue;
    if (graph.is_directed() != graphs[0].is_directed())
      throw InvalidArgument("weighted graphs must be all directed or all not");
    edges += row_count(graph, graph.is_directed() ? Per::arc : Per::edge);
    vertices += graph.vertex_count();
  }
  if (on_edges != nullptr && on_edges->size() != edges) {
    throw InvalidArgument(
        text("there are {} for {}", quantity(on_edges->size(), "weight"),
             quantity(edges, !graphs.empty() && graphs[0].is_directed() ? "arc" : "edge")));
  }
  if (on_vertices != nullptr && on_vertices->size() != vertices)
    throw InvalidArgument(
        text("there are {} for {} vertices", quantity(on_vertices->size(), "weight"), vertices));
  if (on_edges != nullptr && on_vertices != nullptr && on_edges->base != on_vertices->base &&
      on_edges->exponent != 0 && on_vertices->exponent != 0)
    throw InvalidArgument(
        "the weights of edges and of vertices must be both decimals or both doubles, unless some "
        "are integers");
}

CountTable empty_table(const Query& query, bool directed_graph) {
  CountTable table;
  table.exponents.resize(query.patterns.size());
  for (const Weights* weights : {&query.weights, &query.vertex_weights}) {
    const WeightList* list = weights->list();
    if (list == nullptr) continue;
    if (list->exponent != 0) table.base = list->base;
    for (std::size_t i = 0; i < query.patterns.size(); ++i) {
      const Pattern& pattern = query.patterns[i];
      table.exponents[i] +=
          long{list->exponent} * (weights == &query.weights ? weights_in(pattern, directed_graph)
                                                            : pattern.vertex_count());
    }
  }
  return table;
}

Planner::Planner(const Graph& graph, const Query& query, Context context, const Tactics& tactics,
                 const Collection* batch)
    : context_(std::move(context)),
      running_(context_),
      peers_(tactics.peers),
      graph_(graph),
      query_(query),
      rows_(batch != nullptr && query.per == Per::graph ? batch->count
                                                        : row_count(graph, query.per)) {
  if (peers_ != nullptr) context_.threads = peers_->threads;
  if (batch == nullptr) require_answerable({&graph, 1}, query, context_);
  for (std::size_t column = 0; column < query.patterns.size(); ++column)
    place(column, tactics, batch);
  for (Part& part : parts_) {
    part.question.searcher.choose_target(
        [&] { plan_part(part.question, part.way), fit_gpu(part.question, part.way); },
        [&] { return part.way->seconds(); });
  }
  if (parts_.size() == 1) try_opposite_cliques(parts_.front());
}

// Restates one pattern as the simplest with the same answer.
void Planner::place(std::size_t column, const Tactics& tactics, const Collection* batch) {
  Pattern pattern = query_.patterns[column];
  const std::size_t n = graph_.vertex_count(), size = pattern.vertex_count();
  const bool all_maps = query_.counted == Counted::homomorphisms,
             no_edge = pattern.edge_count() == 0;
  if (n == 0 || (n < size && !all_maps) || (no_edge && query_.per > Per::vertex)) {
    constants_[column] = 0;
    return;
  }
  const bool simple = is_plain(pattern) && !is_weighted(query_) && !all_maps &&
                      (batch == nullptr || batch->count == 1);
  if (simple && no_edge && !pattern.is_induced() && query_.method == Method::automatic) {
    const bool local = query_.per == Per::vertex;
    Natural& count = constants_[column] = binomial(n - local, size - local);
    for (auto k = size - query_.rooted; query_.counted == Counted::maps && k > 1; --k) count *= k;
    return;
  }
  Form form = Form::given;
  if (simple &&
      (query_.patterns.size() <= kMostSearched || is_large(pattern) ||
       query_.method == Method::pivot) &&
      graph_.is_directed()) {
    if (no_edge) form = Form::plain;
    if (!no_edge &&
        ((is_complete(pattern) && (!is_large(pattern) || query_.method != Method::search)) ||
         (!pattern.is_induced() && query_.per <= Per::vertex)))
      form = Form::mutual;
  }
  // An induced count is that of the opposite pattern in the opposite graph, and every method but
  // the one for cliques gains from having fewer edges.
  if (simple && pattern.is_induced() && query_.per <= Per::vertex &&
      (form == Form::plain || !graph_.is_directed())) {
    const bool pivots = is_large(pattern) || query_.method == Method::pivot;
    const bool dense = 4 * graph_.edge_count() > n * (n - 1);
    const bool lone_clique = is_complete(pattern) && query_.patterns.size() <= kMostSearched;
    if (pivots ? no_edge : dense && !lone_clique)
      form = Form::opposite, pattern = complement(pattern);
  }
  // Small graphs are mostly trees, and keep no orders that would be lost.
  if (batch != nullptr && form == Form::given && !is_weighted(query_) && !all_maps &&
      !is_large(pattern) && !graph_.is_directed() && pattern.colours().empty() &&
      pattern.is_basic() && query_.patterns.size() <= kMostSearched) {
    const Shape shape = Shape::of(pattern);
    if (cyclic_part(shape, shape.all()) == shape.all()) form = Form::core;
  }
  const auto stands_alone = [](const Pattern& one) {
    return one.vertex_count() > kSharedInduced && (one.is_induced() || is_large(one));
  };
  auto part = std::ranges::find_if(parts_, [&](const Part& other) {
    return other.form == form && !stands_alone(pattern) &&
           !stands_alone(other.question.query.patterns[0]) &&
           pattern.is_basic() == other.question.query.patterns[0].is_basic();
  });
  if (part == parts_.end()) {
    const auto same = std::ranges::find(parts_, form, &Part::form);
    Query own = query_;
    own.patterns.clear();
    const Graph graph = same == parts_.end() ? graph_in(form) : same->question.searcher.graph();
    part = parts_.insert(part, {form,
                                {std::move(own), graph_,
                                 Searcher(graph, context_, peers_, query_.gpus), tactics, batch}});
  }
  part->question.query.patterns.push_back(pattern);
  part->columns.push_back(column);
}

Graph Planner::graph_in(Form form) const {
  if (form == Form::opposite) return complement(graph_, context_);
  if (form == Form::core) return two_core(graph_);
  return form == Form::given ? graph_ : form == Form::plain ? graph_.plain() : mutual_pairs(graph_);
}

// Independent sets in a sparse graph may still be found soonest by pivoting in its complement.
void Planner::try_opposite_cliques(Part& part) {
  Query query = part.question.query;
  const Pattern& pattern = query.patterns[0];
  if (query.method != Method::automatic || query.patterns.size() != 1 || query.per != Per::graph ||
      is_weighted(query) || !is_plain(pattern) || !pattern.is_induced() ||
      pattern.edge_count() != 0 || rows_ != 1)
    return;
  const Searcher& searcher = part.question.searcher;
  const double n = graph_.vertex_count(), building = 10 * kProfile.count.ordered_word * n * n;
  if (part.way->seconds() < building || 24 * n * n > searcher.free_memory()) return;
  query.patterns = {complement(pattern)};
  Part& other = parts_.emplace_back(
      Part{Form::opposite,
           {query,
            graph_,
            Searcher(complement(searcher.graph(), context_), context_, peers_, query.gpus),
            {}},
           part.columns});
  other.question.searcher.target_gpu(searcher.on_gpu());
  plan_part(other.question, other.way);
  other.way->seconds() < part.way->seconds() ? parts_.pop_front() : parts_.pop_back();
}

Forecast Planner::forecast() {
  Forecast total{.host_bytes = 1.0 * sizeof(Word) * rows_ * query_.patterns.size()};
  for (Part& part : parts_) {
    Searcher& searcher = part.question.searcher;
    searcher.allow_samples(true);
    part.way->sample();
    const Graph& graph = searcher.graph();
    const double graph_bytes = 24.0 * graph.vertex_count() + 10.0 * graph.edge_count();
    total.seconds += part.way->seconds() + searcher.setup_seconds();
    total.host_bytes +=
        graph_bytes + 8.0 * thread_count(context_) * graph.vertex_count() + part.way->bytes();
    if (!searcher.on_gpu()) continue;
    total.device = Device::gpu;
    total.gpu_bytes += 2 * graph_bytes + part.way->bytes();
  }
  return total;
}

std::vector<PlanStep> Planner::steps() {
  constexpr std::array kWhere{"", ", without directions", ", among the mutual pairs",
                              ", in the complement", ", in the 2-core"};
  (void)forecast();
  std::vector<PlanStep> all;
  for (Part& part : parts_) {
    const auto first = all.size();
    part.way->describe(all);
    for (PlanStep& step : std::span(all).subspan(first))
      step.what += kWhere[static_cast<int>(part.form)];
  }
  return all;
}

CountTable Planner::run() {
  const std::size_t columns = query_.patterns.size();
  double seconds = 0, bytes = 1.0 * sizeof(Word) * rows_ * columns;
  for (Part& part : parts_)
    seconds += part.way->seconds(), bytes += query_.per == Per::graph ? 0 : part.way->bytes();
  require_memory(context_, false, bytes, "counting");
  Work work(running_, seconds, "counting", peers_);
  CountTable table = empty_table(query_, graph_.is_directed());
  table.offsets = {0, rows_};
  const bool whole = parts_.size() == 1 && constants_.empty();
  if (!whole) table.values = Integers(rows_ * columns);
  for (Part& part : parts_) {
    Searcher& searcher = part.question.searcher;
    Integers values;
    try {
      values = part.way->run(work);
    } catch (const ResourceError&) {
      if (!searcher.on_gpu() || context_.device == Device::gpu || peers_ != nullptr) throw;
      searcher.target_gpu(false);  // The GPU was only a preference, and has no room.
      plan_part(part.question, part.way);
      values = part.way->run(work);
    }
    for (std::size_t i = 0, own = part.columns.size(); !whole && i < rows_ * own; ++i)
      table.values.copy(i / own * columns + part.columns[i % own], values, i, 1);
    if (whole) table.values = std::move(values);
  }
  for (const auto& [column, value] : constants_) {
    for (std::size_t row = 0; value != 0 && row < rows_; ++row)
      table.values.set(row * columns + column, value);
  }
  work.finish();
  return table;
}

}  // namespace camelot::detail
