#include "certify/leaves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <exception>
#include <queue>
#include <tuple>

#include "core/execution.hpp"
#include "core/text.hpp"
#include "graph/restating.hpp"

namespace camelot::detail {
namespace {

// A listing makes the shorter certificate, so it is taken if it is this quick.
constexpr double kQuickListing = 0.02;
// Scheduling and sampling more terms than this would delay the forecast by minutes.
constexpr std::size_t kManyTerms = 2048;

void settle_primes(check::Header& header, const check::Subject& subject) {
  header.primes = check::primes_for(check::answer_bits(header, subject));
  if (header.primes > check::kGaps.size())
    throw InvalidArgument("the answer may need more than the 8 primes that a certificate has");
  header.lay_out();
}

void put_listing(check::Header& header, const PeelPlan& plan) {
  header.is_listing = true;
  header.statement.pattern = header.statement.patterns[0] = plan.pattern();
  header.statement.ranking = plan.choices().ranking;
  check::Leaf& leaf =
      header.leaves.emplace_back(check::Leaf{check::Term(plan.pattern(), header.labels)});
  for (const auto& [a, b] : peel_schedule(leaf.term.size)) leaf.schedule.emplace_back(a, b);
  for (const auto modulus : plan.choices().moduli) leaf.shifts.push_back(std::countr_zero(modulus));
}

// A few terms stand for their neighbours in the list, whose edges stay in any order. Empty if they
// would take longer than `to_beat` on one core.
std::optional<LeafPlans> survey_terms(check::Header& header, const check::Subject& subject,
                                      double to_beat, const Context& context) {
  constexpr std::size_t kSurveyed = 16;
  for (check::Leaf& leaf : header.leaves) {
    leaf.derive(false, header.labels);
    for (unsigned a = 0; a < leaf.term.size; ++a) {
      for (unsigned b = 0; b < a; ++b) {
        if (leaf.term.joins(a, b, header.labels)) leaf.schedule.emplace_back(a, b);
      }
    }
  }
  MoveChooser chooser(subject.graph);
  const check::Inputs inputs(subject, header);
  InputRows rows(inputs, 0);
  std::vector<TermCost> costs;
  for (std::size_t run = 1; run <= kSurveyed; ++run) {
    const std::size_t first = costs.size(), end = header.leaves.size() * run / kSurveyed;
    check::Leaf leaf = header.leaves[(first + end) / 2];
    leaf.schedule = chooser.schedule(shape_of(leaf.term, header.labels));
    costs.resize(end,
                 sample_term(leaf, header.labels, chooser, rows, inputs.ranks.size(), context));
    to_beat -= (end - first) * (costs.back().seconds + costs.back().part_seconds);
    if (to_beat < 0) return std::nullopt;
  }
  return LeafPlans{std::nullopt, {std::move(costs)}, /*is_survey=*/true};
}

// Empty if they are too many, or would take longer than `to_beat` on one core.
std::optional<LeafPlans> put_terms(check::Header& header, const check::Subject& subject,
                                   std::size_t parts, double to_beat, const Context& context) {
  constexpr double kStepsASecond = 1e5;  // So that expanding takes a third of that time at most.
  header.statement.ranking = static_cast<unsigned>(Ranking::falling_degree);
  const auto add = [&](const check::Term& term) {
    header.leaves.push_back({.term = term, .shifts = std::vector<std::uint8_t>(term.size)});
    check::require(header.leaves.size() <= check::kMaxParts / 2, "too many leaves");
    return header.leaves.size() - 1;
  };
  try {
    std::ignore = check::Expansion(header, add, context,
                                   std::min(check::Expansion::kMostSteps, kStepsASecond * to_beat));
  } catch (const ParseError&) {
    return std::nullopt;
  }
  // To split a term takes its own cost.
  if (header.leaves.size() > std::max(kManyTerms, parts))
    return survey_terms(header, subject, to_beat, context);
  MoveChooser chooser(subject.graph);
  const check::Inputs inputs(subject, header);
  InputRows rows(inputs, 0);
  std::vector<TermCost> costs;
  for (check::Leaf& leaf : header.leaves) {
    leaf.derive(false, header.labels);
    leaf.schedule = chooser.schedule(shape_of(leaf.term, header.labels));
    const TermCost& cost = costs.emplace_back(
        sample_term(leaf, header.labels, chooser, rows, inputs.ranks.size(), context));
    to_beat -= cost.seconds + cost.part_seconds;
    if (to_beat < 0) return std::nullopt;
  }
  refine_costs(costs, header, chooser, rows, context);
  return LeafPlans{std::nullopt, {std::move(costs)}};
}

// Halves the longest parts until there are enough.
void split_terms(check::Header& header, const std::vector<TermCost>& costs, std::size_t wanted) {
  std::priority_queue<std::pair<double, std::size_t>> longest;
  for (std::size_t i = 0; i < costs.size(); ++i)
    longest.emplace(costs[i].seconds + costs[i].part_seconds, i);
  for (std::size_t parts = costs.size(); parts != 0 && parts < wanted;) {
    const auto [seconds, i] = longest.top();
    longest.pop();
    parts += header.leaves[i].parts();
    ++header.leaves[i].shifts[costs[i].heaviest];
    longest.emplace(seconds / 2, i);
  }
}

}  // namespace

LeafPlans choose_leaves(check::Header& header, const check::Subject& subject, Method method,
                        std::size_t parts, const Context& context) {
  const Statement asked = header.statement;
  const Pattern& first = asked.patterns[0];
  const bool may_list = method != Method::eliminate && asked.patterns.size() == 1 &&
                        asked.per == Per::graph && asked.counted != Counted::homomorphisms &&
                        !asked.has_weights && !asked.has_vertex_weights && can_list(first);
  if (method == Method::pivot || (method == Method::search && !may_list)) {
    throw InvalidArgument(text("the method {} does not apply: a certificate lists only the total "
                               "of one pattern with no "
                               "weights, edge colours or absences, by search",
                               to_string(method)),
                          {{Setting::method, "auto", "to leave the choice to the planner"}});
  }
  LeafPlans plans;
  std::exception_ptr refusal;
  try {
    if (may_list) plans.listing.emplace(subject.graph, first, std::bit_ceil(parts), context);
  } catch (const ResourceError&) {
    refusal = std::current_exception();
  }
  const double listing = plans.listing ? plans.listing->core_seconds() : INFINITY;
  const auto is_small = [](const Pattern& one) {
    return one.vertex_count() <= check::kMaxTermSize;
  };
  // A clique is its own one term, and the listing's kernels are made for it.
  if (method != Method::search && listing > kQuickListing &&
      std::ranges::all_of(asked.patterns, is_small) && !(plans.listing && is_complete(first))) {
    check::Header with_terms = header;
    if (auto chosen = put_terms(with_terms, subject, parts, listing, context)) {
      header = std::move(with_terms);
      split_terms(header, chosen->terms.costs, parts);
      settle_primes(header, subject);
      return std::move(*chosen);
    }
  }
  if (refusal) std::rethrow_exception(refusal);
  if (!plans.listing) {
    throw InvalidArgument(
        "this question has no certificate: its formula has too many terms, as for a pattern of "
        "over 12 vertices or a "
        "sparse induced one of over 7, and it cannot be listed");
  }
  put_listing(header, *plans.listing);
  settle_primes(header, subject);
  return plans;
}

void schedule_terms(check::Header& header, const Graph& graph, const Context& context) {
  MoveChooser chooser(graph);
  ProgressMeter meter(context, "ordering the terms' edges", header.leaves.size());
  for (check::Leaf& leaf : header.leaves) {
    leaf.schedule = chooser.schedule(shape_of(leaf.term, header.labels));
    meter.advance(1);
  }
}

LeafPlans plan_leaves(const check::Header& header, const check::Subject& subject,
                      const Context& context) {
  if (header.is_listing) return {PeelPlan::stored(subject.graph, header.statement, context), {}};
  const MoveChooser chooser(subject.graph);
  const check::Inputs inputs(subject, header);
  InputRows rows(inputs, 0);
  LeafPlans plans;
  const Context shown =
      header.leaves.size() > kManyTerms ? context : inner_context(context, context.threads);
  ProgressMeter meter(shown, "sampling the terms", header.leaves.size());
  for (const check::Leaf& leaf : header.leaves) {
    plans.terms.costs.push_back(
        sample_term(leaf, header.labels, chooser, rows, inputs.ranks.size(), context));
    meter.advance(1);
  }
  refine_costs(plans.terms.costs, header, chooser, rows, context);
  return plans;
}

}  // namespace camelot::detail
