#include "count/planner.hpp"

#include <algorithm>
#include <mutex>

#include "camelot/core/error.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "count/search/clusters.hpp"
#include "count/search/connected_sets.hpp"
#include "graph/restating.hpp"

namespace camelot::detail {
namespace {

constexpr unsigned kMaxCensusSize = 6;
// Formulas have many terms whose small costs go unseen.
constexpr double kSupergraphMargin = 1.5;

}  // namespace

Planner::Planner(const Graph& graph, const std::vector<Pattern>& patterns, Context context,
                 CountMethod method)
    : context_(std::move(context)), method_(method) {
  require_countable(graph, patterns.front(), context_);
  set_question(graph, patterns);
  if (known_) return;
  searcher_->choose_target([&] { plan(); }, [&] { return seconds(); });
  try_opposite_cliques();
}

// Restates the question as the simplest one with the same answer.
void Planner::set_question(const Graph& graph, const std::vector<Pattern>& patterns) {
  patterns_ = patterns;
  const Pattern& first = patterns.front();
  const std::size_t n = graph.vertex_count();
  const bool plain_pattern = !first.is_directed() && first.colours().empty();
  const bool no_edge = patterns.size() == 1 && first.edge_count() == 0;
  if (n < size()) {
    known_.emplace(patterns.size());
  } else if (plain_pattern && no_edge && (!first.is_induced() || size() < 3)) {
    known_ = {binomial(n, size()) - (first.is_induced() && size() == 2 ? graph.edge_count() : 0)};
  } else if (plain_pattern && size() == 2 && !graph.is_directed()) {
    known_ = {graph.edge_count()};
  } else if (!plain_pattern ||
             (graph.is_directed() && first.is_induced() && !no_edge && !is_complete(first))) {
    searcher_ = std::make_unique<Searcher>(graph, context_);
  } else {
    Graph plain = no_edge ? graph.plain() : mutual_pairs(graph);
    // An induced count is that of the opposite pattern in the opposite graph, and every method but
    // the one for cliques gains from having fewer edges.
    const bool dense = 4 * plain.edge_count() > n * (n - 1);
    const bool large = size() > Pattern::kMaxVertices;
    if (first.is_induced() && (dense || large) && !std::ranges::all_of(patterns, is_complete)) {
      plain = complement(plain, context_);
      for (auto& pattern : patterns_) pattern = complement(pattern);
    }
    searcher_ = std::make_unique<Searcher>(plain, context_);
    if (method_ == CountMethod::automatic && std::ranges::all_of(patterns_, is_complete)) return;
    for (const auto& pattern : patterns_) shapes_.push_back(canonical(Shape::of(pattern)));
  }
}

void Planner::plan() {
  choice_ = {};
  const bool induced = patterns_.front().is_induced();
  const bool automatic = method_ == CountMethod::automatic;
  if (method_ == CountMethod::formulas && !shapes_.empty()) return plan_formulas(Searcher::kNever);
  if (method_ == CountMethod::one_pass && !shapes_.empty()) return plan_one_pass(Searcher::kNever);
  const auto plan_searches = [&](double to_beat) {
    choice_.searches.clear();
    for (const auto& pattern : patterns_)
      choice_.searches.push_back(searcher_->choose(pattern, method_, to_beat));
  };
  if (shapes_.empty() || !automatic) return plan_searches(Searcher::kNever);

  // Searches gain nothing from each other, so a census does without them. A single search is
  // sampled first if its rivals are costly to plan, and otherwise last.
  const double planning = Formulas::planning_seconds(size(), induced);
  if (patterns_.size() == 1) {
    plan_searches(induced ? Searcher::kNever : 0);
    if (choice_.searches.front().kind == Search::Kind::wedges) return;
  }
  if (induced && (!searcher_->on_gpu() || seconds() > planning)) plan_one_pass(seconds());
  if (seconds() < planning) return;
  if (induced) return plan_formulas(seconds() / kSupergraphMargin);
  plan_formulas(Searcher::kNever);
  const double by_formulas = seconds();
  plan_searches(by_formulas);
  if (searcher_->seconds(choice_.searches.front()) < by_formulas) choice_.formulas.reset();
}

void Planner::plan_one_pass(double to_beat) {
  double pass = searcher_->host_seconds(connected_sets_seconds(size(), searcher_->model()));
  if (searcher_->worth_sampling(std::min(pass, to_beat))) {
    ShapeCounts unused;
    const auto search = connected_set_search(searcher_->ranked().graph(), size(), unused);
    pass = searcher_->host_seconds(
        sample_roots(search, context_,
                     searcher_->worth(
                         std::min({pass, to_beat, 10 * Formulas::planning_seconds(size(), true)})))
            .seconds);
  }
  const double whole = pass + cluster_seconds(shapes_);
  if (whole > to_beat) return;
  choice_.one_pass_seconds = whole;
  choice_.searches.clear();
}

void Planner::plan_formulas(double to_beat) {
  // Formulas nearly always win a census, and seldom a single induced pattern.
  auto& formulas = choice_.formulas.emplace(*searcher_, method_, shapes_.size() > 1 ? 0.75 : 0.08);
  const bool induced = patterns_.front().is_induced();
  const auto fits = [&](const Shape& shape) { return formulas.add(shape, induced, to_beat); };
  if (!std::ranges::all_of(shapes_, fits)) choice_.formulas.reset();
}

// Independent sets in a sparse graph may still be found soonest by pivoting in its complement.
void Planner::try_opposite_cliques() {
  if (method_ != CountMethod::automatic || shapes_.size() != 1 || shapes_.front().edge_count() != 0)
    return;
  const double n = searcher_->graph().vertex_count();
  const double building = 10 * kProfile.count.ordered_word * n * n;
  if (seconds() < building || 24 * n * n > available_memory(context_, false)) return;
  auto opposite = std::make_unique<Searcher>(complement(searcher_->graph(), context_), context_);
  opposite->target_gpu(searcher_->on_gpu());
  Search search = opposite->choose(complement(patterns_.front()), method_);
  if (opposite->seconds(search) >= seconds()) return;
  choice_ = {.formulas{}, .searches{search}};
  searcher_ = std::move(opposite);
  patterns_ = {search.pattern};
  shapes_.clear();
}

double Planner::seconds() {
  if (choice_.formulas) return choice_.formulas->seconds();
  if (choice_.searches.empty()) return choice_.one_pass_seconds;
  double sum = 0;
  for (auto& search : choice_.searches) sum += searcher_->seconds(search);
  return sum;
}

Forecast Planner::forecast() {
  if (known_) return {};
  const Graph& graph = searcher_->graph();
  const double graph_bytes = 24.0 * graph.vertex_count() + 10.0 * graph.edge_count();
  const bool on_gpu = searcher_->on_gpu();
  return {.device = on_gpu ? Device::gpu : Device::cpu,
          .seconds = seconds() + searcher_->setup_seconds(),
          .host_bytes = graph_bytes + 8.0 * thread_count(context_) * graph.vertex_count(),
          .gpu_bytes = on_gpu ? 5 * graph_bytes : 0};
}

std::vector<Natural> Planner::run() {
  if (known_) return *known_;
  try {
    return run_choice();
  } catch (const ResourceError&) {
    if (!searcher_->on_gpu() || context_.device == Device::gpu) throw;
  }
  searcher_->target_gpu(false);  // The GPU was only a preference, and has no room.
  plan();
  return run_choice();
}

std::vector<Natural> Planner::run_choice() {
  // Cliques or wedges alone need no sample, but only a time that says whether threads pay.
  const auto* only =
      !choice_.formulas && choice_.searches.size() == 1 ? &choice_.searches[0] : nullptr;
  const bool lone = only != nullptr && !only->is_modelled() && !only->sample;
  const double least = lone ? 10 * searcher_->setup_seconds() : 0;
  Work work(context_, lone ? least : seconds());
  std::vector<Natural> counts;
  if (choice_.formulas) {
    choice_.formulas->run(work);
    for (const auto& shape : shapes_)
      counts.push_back(choice_.formulas->copies(shape, patterns_.front().is_induced()));
  } else if (choice_.searches.empty()) {
    ShapeCounts connected;
    sum_over_roots(connected_set_search(searcher_->ranked().graph(), size(), connected),
                   work.pass(seconds()));
    for (const auto& shape : shapes_) counts.push_back(induced_copies(shape, connected, context_));
  } else {
    for (auto& search : choice_.searches) {
      counts.push_back(
          searcher_->count(search, work.pass(lone ? least : searcher_->seconds(search))));
    }
  }
  work.finish();
  return counts;
}

const std::vector<Pattern>& census_patterns(unsigned size) {
  if (size < Pattern::kMinVertices || size > kMaxCensusSize) {
    throw InvalidArgument(text("a census has a size from 3 to 6, got {}", size));
  }
  static std::array<std::once_flag, kMaxCensusSize + 1> made;
  static std::array<std::vector<Pattern>, kMaxCensusSize + 1> patterns;
  std::call_once(made[size], [&] {
    for (const auto& level : Supergraphs().of(Shape{size})) {
      for (const auto& entry : level) patterns[size].push_back(entry.first.pattern().induced());
    }
  });
  return patterns[size];
}

}  // namespace camelot::detail
