// Chooses a question's way, for the device that its searcher targets.
#include <algorithm>

#include "camelot/core/error.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "count/kernels/wedges.hpp"
#include "count/plan/ways.hpp"

namespace camelot::detail {
namespace {

// How far the model of a search may be above the truth, and how far a short sample usually is
// below.
constexpr double kModelError = 100, kGlanceError = 2;
// About how many share one formula, when many graphs are asked about.
constexpr double kTasksOfABatch = 30;

// Whether it asks for one pattern whose tuned kernel no hub slows.
bool suits_wedges(const Query& query, const Searcher& searcher) {
  const Pattern& pattern = query.patterns[0];
  return query.patterns.size() == 1 && query.per == Per::graph &&
         query.method == Method::automatic && is_plain(pattern) && !is_large(pattern) &&
         !pattern.is_induced() && !searcher.graph().is_directed() &&
         (is_wedge_cycle(Shape::of(pattern)) ||
          (!searcher.on_gpu() && is_house(Shape::of(pattern))));
}

// For patterns that the searches of both devices do not take.
std::unique_ptr<Way> match_or_eliminate(Question& question) {
  const Query& query = question.query;
  Searcher& searcher = question.searcher;
  const bool formulas = query.method == Method::automatic && has_formula(query.patterns[0]);
  if (formulas && searcher.context().device == Device::gpu && !is_large(query.patterns[0])) {
    if (auto formula = by_formula(question, Searcher::kNever, Searcher::kNever)) return formula;
  }
  auto matching = by_matching(question);
  const double seconds = matching->seconds();
  if (formulas && seconds > Searcher::formula_seconds(question.most_vertices())) {
    if (auto formula = by_formula(question, seconds, seconds)) return formula;
  }
  searcher.target_gpu(false);
  return matching;
}

std::unique_ptr<Way> choose_way(Question& question) {
  const Query& query = question.query;
  Searcher& searcher = question.searcher;
  const Pattern& first = query.patterns[0];
  const bool all_maps = query.counted == Counted::homomorphisms;
  if (query.per > Per::vertex && searcher.graph().edge_count() > question.tactics.most_edges) {
    if (auto way = by_subgraphs(question)) return way;
  }
  if (question.tactics.one_pass) return by_one_pass(question, Searcher::kNever);
  if (query.method == Method::eliminate || is_weighted(query) || all_maps ||
      question.is_collection())
    return by_formula(question, Searcher::kNever, Searcher::kNever);
  const bool cliques = std::ranges::all_of(
      query.patterns, [&](const Pattern& one) { return searcher.can_pivot(one); });
  if (!first.is_basic() || (is_large(first) && (!cliques || query.method == Method::search)))
    return match_or_eliminate(question);
  const bool wedges = suits_wedges(query, searcher);
  if (query.method == Method::pivot || is_large(first) || wedges ||
      question.tactics.searches != SearchKinds::automatic || (cliques && query.per == Per::graph)) {
    // With no rival and no device to choose, a sample only tells pivoting which order will pay.
    if (searcher.context().device != Device::automatic && (wedges || searcher.on_gpu()))
      searcher.allow_samples(false);
    return by_searches(question, query, Searcher::kNever);
  }

  std::unique_ptr<Way> best;
  // With no directions, that pays only where a formula's many small steps are most of the work.
  constexpr double kSparseDegree = 16;
  if (query.method == Method::automatic && !searcher.on_gpu() &&
      (searcher.graph().is_directed() ||
       (query.patterns.size() > 1 && searcher.model().lesser_degree() < kSparseDegree)))
    best = by_link_sums(question);
  if (best) return best;
  const auto best_seconds = [&] { return best ? best->seconds() : Searcher::kNever; };
  const auto consider = [&](std::unique_ptr<Way> way, double slack = 1) {
    if (way && (!best || way->seconds() < slack * best->seconds())) best = std::move(way);
  };
  // A GPU would end such a formula before the host had ordered the graph and sampled it.
  constexpr double kShortOnGpu = 0.3, kCensusAllowance = 10, kFewHubs = 30;
  const bool may_be_long = first.is_induced() && first.vertex_count() > kSharedInduced;
  const bool few = query.patterns.size() <= kMostSearched,
             formulas = query.method == Method::automatic;
  const Context& context = searcher.context();
  // A search takes far less memory.
  const auto fits = [&](const Way& formula) {
    constexpr double kNotWorthAsking = 1 << 26;
    return !few || (formula.bytes() < kNotWorthAsking && context.memory_budget == 0) ||
           2 * formula.bytes() < searcher.free_memory(context.device == Device::gpu);
  };
  if (formulas && context.device == Device::gpu &&
      (!first.is_induced() || !few || question.most_vertices() <= 5) && !may_be_long) {
    searcher.allow_samples(false);
    best = by_formula(question, Searcher::kNever, kShortOnGpu);
    if (best && fits(*best) &&
        (best->seconds() < (few ? 1 : kCensusAllowance) * kShortOnGpu ||
         question.most_vertices() <= (searcher.hub_walks() < kFewHubs ? 5 : 4)))
      return best;
    best = nullptr;
    searcher.allow_samples(true);
  }
  double planning = 0;
  for (const Pattern& pattern : query.patterns)
    planning = std::max(planning, Searcher::formula_seconds(pattern.vertex_count()) *
                                      (pattern.is_induced() ? 10 : 1));
  if (question.batch != nullptr) planning /= kTasksOfABatch;
  // A search is sampled first if a formula may be very long, or its sample as long as a GPU's
  // search.
  const bool many_terms = few && first.is_induced() && first.vertex_count() > 5;
  const bool search_first = !formulas || may_be_long || (searcher.on_gpu() && many_terms);
  // On the CPU a glance at the search bounds the samples of so many terms.
  const bool glances = many_terms && !search_first;
  if (few || !formulas)
    consider(by_searches(question, query,
                         search_first ? Searcher::kNever
                         : glances    ? planning
                                      : 0));
  if (search_first && (!searcher.on_gpu() || best_seconds() > planning))
    consider(by_one_pass(question, best_seconds()));
  const double searching = best_seconds();
  if (!search_first && searching < planning && searching > kProfile.count.order_plan)
    return by_searches(question, query, searching);
  if (!formulas || searching < planning) return best;
  if (!search_first) best = nullptr;
  const auto consider_formula = [&](double to_beat) {
    auto formula = by_formula(question, to_beat, searching);
    if (formula && fits(*formula)) consider(std::move(formula));
  };
  const double bound = glances ? kGlanceError * searching : best_seconds();
  consider_formula(bound);
  if (!search_first && !searcher.on_gpu()) consider(by_one_pass(question, best_seconds()));
  // A search's sample runs cold, so by the CPU's clock it looks this much slower than it is.
  const double slack = searcher.on_gpu() ? 1 : 1.5;
  if (!best || (!search_first && searching < kModelError * best_seconds()))
    consider(by_searches(question, query, best_seconds()), slack);
  if (glances && best_seconds() > slack * bound) consider_formula(best_seconds());
  return best;
}

}  // namespace

void refuse(Method method, std::string_view why) {
  throw InvalidArgument(text("the method {} does not apply: {}", to_string(method), why),
                        {{Setting::method, "auto", "to leave the choice to the planner"}});
}

void plan_part(Question& question, std::unique_ptr<Way>& way) {
  way = choose_way(question);
  if (way) return;
  const std::string_view why =
      question.searcher.graph().edge_count() > question.tactics.most_edges
          ? "weights that span over 1,000 bits take at most 2^31 - 2 edges"
          : "the formula has too many terms, as for a sparse induced pattern of 8 or 9 vertices";
  if (question.query.method == Method::eliminate) refuse(Method::eliminate, why);
  throw ResourceError(text("weights and homomorphisms need a formula, but {}", why));
}

}  // namespace camelot::detail
