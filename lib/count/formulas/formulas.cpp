#include "count/formulas/formulas.hpp"

#include <cmath>
#include <numeric>

#include "core/profile.hpp"
#include "count/formulas/by_orbits.hpp"
#include "count/kernels/wedges.hpp"

namespace camelot::detail {
namespace {

// Enough for any shape of seven vertices, of which there are 1,044.
constexpr std::size_t kMaxSupergraphs = 2000;
// Homomorphisms bring the quotients with them, so they must be this much cheaper than a search.
constexpr double kQuotientsAllowance = 1.5;

}  // namespace

const ShapeCounts& Supergraphs::with_one_more_edge(const Shape& shape) {
  const auto [entry, fresh] = known_.try_emplace(shape);
  for (unsigned v = 1; fresh && v < shape.size; ++v) {
    for (const unsigned u : Members(~shape.rows[v] & ((1U << v) - 1))) {
      Shape larger = shape;
      larger.join(u, v);
      ++entry->second[canonical(larger)];
    }
  }
  return entry->second;
}

std::vector<ShapeCounts> Supergraphs::of(const Shape& shape, std::size_t limit) {
  std::vector<ShapeCounts> levels{{{shape, 1}}};
  for (std::size_t distinct = 1;;) {
    ShapeCounts next;
    for (const auto& [smaller, ways] : levels.back()) {
      for (const auto& [larger, edges] : with_one_more_edge(smaller)) next[larger] += ways * edges;
    }
    if (next.empty()) return levels;
    distinct += next.size();
    if (distinct > limit) return {};
    for (auto& entry : next) entry.second /= levels.size();  // Any of the edges may come last.
    levels.push_back(std::move(next));
  }
}

double Formulas::planning_seconds(unsigned size, bool induced) {
  constexpr double kInducedFactor = 10;
  return kProfile.count.formula_plan[size] * (induced ? kInducedFactor : 1);
}

bool Formulas::add(const Shape& shape, bool induced, double most_seconds) {
  most_seconds_ = most_seconds;
  add_term(shape);
  if (induced) {
    const auto& levels = terms_.at(shape).supergraphs = supergraphs_.of(shape, kMaxSupergraphs);
    if (levels.empty()) return false;
    for (const auto& level : levels) {
      for (const auto& entry : level) add_term(entry.first);
    }
  }
  return seconds_ < most_seconds_;
}

Formulas::Term& Formulas::add_term(const Shape& shape) {
  const auto [entry, fresh] = terms_.try_emplace(shape);
  Term& term = entry->second;
  if (!fresh || seconds_ >= most_seconds_) return term;
  if (thread_seconds() - started_ > planning_share_ * searcher_->worth(most_seconds_) &&
      std::isfinite(most_seconds_)) {
    seconds_ = Searcher::kNever;
    return term;
  }
  check_cancelled(searcher_->context());
  if (!shape.is_connected()) {
    for (const VertexMask part : shape.components(shape.all())) {
      const Shape component = canonical(shape.select(part));
      add_quotients(component, add_term(component));
    }
    add_quotients(shape, term);
    return term;
  }
  plan_connected(shape, term);
  // Of all shapes of five vertices, only K2,3 has no other method that is near-linear at a hub.
  static const Shape kBiclique = canonical(Shape::of(Pattern::parse("K2,3")));
  if (shape == kBiclique && method_ == CountMethod::automatic) {
    const double seconds = orbit_seconds(searcher_->graph(), shape.pattern(), searcher_->context());
    if (seconds < term.seconds) term = {.by_orbits = true, .seconds = seconds};
  }
  if (term.homomorphisms) add_quotients(shape, term);
  seconds_ += term.seconds;
  return term;
}

void Formulas::plan_connected(const Shape& shape, Term& term) {
  Searcher& searcher = *searcher_;
  const bool forced = method_ == CountMethod::formulas;
  double to_beat = Searcher::kNever;
  if (!shape.is_clique() && (forced || !wedge_shape(shape))) {
    const auto& plan = term.homomorphisms.emplace(plan_homomorphisms(shape, searcher.model()));
    term.seconds = searcher.host_seconds(plan.seconds);
    if (!forced && searcher.worth_sampling(term.seconds)) {
      term.seconds = searcher.host_seconds(
          sample_homomorphisms(searcher.graph(), searcher.by_degree(), plan, searcher.model(),
                               searcher.context(),
                               searcher.worth(std::min(term.seconds, most_seconds_)))
              .seconds);
    }
    if (forced || term.seconds < 2 * kProfile.count.order_plan) return;
    to_beat = kQuotientsAllowance * term.seconds;
  }
  Search search = searcher.choose(shape.pattern(), CountMethod::automatic,
                                  std::min(to_beat, most_seconds_ - seconds_));
  const double seconds = searcher.seconds(search);
  if (term.homomorphisms && seconds > to_beat) return;
  term = {.search = std::move(search), .seconds = seconds};
}

void Formulas::add_quotients(const Shape& shape, Term& term) {
  if (!term.quotients.empty()) return;
  term.quotients = proper_quotients(shape);
  for (const auto& entry : term.quotients) add_term(entry.first);
}

Natural Formulas::sum_injections(const ShapeCounts& shapes) const {
  Natural sum;
  for (const auto& [shape, ways] : shapes) sum += terms_.at(shape).injections * ways;
  return sum;
}

void Formulas::run(Work& work) {
  for (auto& [shape, term] : terms_) {
    if (term.search) {
      term.injections =
          searcher_->count(*term.search, work.pass(term.seconds)) * automorphism_count(shape);
      continue;
    }
    if (term.by_orbits) {
      const Context quiet = inner_context(searcher_->context(), searcher_->context().threads);
      const auto counts = counts_by_orbits(searcher_->graph(), shape.pattern(), false, quiet);
      term.injections = std::accumulate(counts.begin(), counts.end(), Natural()) *
                        automorphism_count(shape) / shape.size;
      continue;
    }
    Natural homomorphisms = 1;
    if (const auto& plan = term.homomorphisms) {
      homomorphisms = count_homomorphisms(searcher_->graph(), *plan, searcher_->model(),
                                          work.pass(term.seconds));
    } else {
      for (const VertexMask part : shape.components(shape.all())) {
        const Term& component = terms_.at(canonical(shape.select(part)));
        homomorphisms *= component.injections + sum_injections(component.quotients);
      }
    }
    term.injections = homomorphisms - sum_injections(term.quotients);
  }
}

Natural Formulas::copies(const Shape& shape, bool induced) {
  if (!induced) return terms_.at(shape).injections / automorphism_count(shape);
  std::array<Natural, 2> by_parity;
  const auto& levels = terms_.at(shape).supergraphs;
  for (std::size_t j = 0; j < levels.size(); ++j) by_parity[j % 2] += sum_injections(levels[j]);
  return (by_parity[0] - by_parity[1]) / automorphism_count(shape);
}

}  // namespace camelot::detail
