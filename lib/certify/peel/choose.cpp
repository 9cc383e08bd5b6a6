// The numbering and the ranking are the cheapest of up to 48, by a few hundred random paths down
// each search. A larger sample of the chosen search gives the forecast and the size of each table.
//
// A part takes the images of some slots by their rank modulo a number, so each gets its share of
// the hubs.
#include "certify/peel/choose.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <utility>

#include "certify/peel/cost.hpp"
#include "core/profile.hpp"
#include "graph/restating.hpp"

namespace camelot::detail {
namespace {

// Takes next a vertex with the most links to those before it, and then with the most in all. After
// the first attempt, noise breaks the ties and sometimes more.
std::vector<unsigned> greedy_numbering(const Pattern& pattern, unsigned attempt) {
  const unsigned k = pattern.vertex_count();
  std::mt19937_64 random(attempt);
  const unsigned noise = attempt == 0 ? 1 : attempt % 4 != 0 ? 16 : 48;
  std::vector<unsigned> numbering;
  while (numbering.size() < k) {
    std::pair<std::uint64_t, std::uint32_t> best{0, 0};
    for (unsigned v = 0; v < k; ++v) {
      if (std::ranges::find(numbering, v) != numbering.end()) continue;
      std::uint64_t back = 0, degree = 0;
      for (const unsigned u : numbering) back += pattern.adjacent(u, v);
      for (unsigned u = 0; u < k; ++u) degree += pattern.adjacent(u, v);
      const std::uint64_t score = 1 + (back == 0 ? 0 : 64 + 24 * back) + degree + random() % noise;
      if (score > best.first) best = {score, v};
    }
    numbering.push_back(best.second);
  }
  return numbering;
}

// No two are equal.
std::vector<Pattern> likely_numberings(const Pattern& pattern) {
  constexpr unsigned kAttempts = 128, kMostNumberings = 24;
  const unsigned k = pattern.vertex_count();
  const bool uniform =
      pattern.edge_count() == 0 || pattern.arcs().size() == std::size_t{k} * (k - 1);
  if (uniform && pattern.colours().empty()) return {pattern};
  std::vector<Pattern> numberings;
  for (unsigned attempt = 0; attempt < kAttempts && numberings.size() < kMostNumberings;
       ++attempt) {
    Pattern numbered = renumbered(pattern, greedy_numbering(pattern, attempt));
    if (std::ranges::find(numberings, numbered) != numberings.end()) continue;
    numberings.push_back(std::move(numbered));
  }
  return numberings;
}

// Roughly, the share of the work that the heaviest root has.
double heaviest_share(const PeelInstance& instance) {
  const double power = std::min(instance.slots() - 1, 4U);
  double sum = 0, most = 0;
  for (Vertex root = 0; root < instance.graph().vertex_count(); ++root) {
    const double work = std::pow(1.0 + instance.reach(root).size(), power);
    sum += work;
    most = std::max(most, work);
  }
  return sum == 0 ? 1 : most / sum;
}

}  // namespace

PeelInstance choose_order(const Graph& graph, const Pattern& pattern, const Context& context) {
  // Comparing stops once it has taken about a tenth of the best time so far.
  constexpr double kSecondsPerTrial = 10 * kProfile.cpu.task;
  const unsigned k = pattern.vertex_count();
  const auto numberings = likely_numberings(pattern);
  const std::vector<std::uint32_t> whole(k, 1);
  std::shared_ptr<const RankedGraph> ranked[3];
  const auto order = [&](const Pattern& numbered, Ranking ranking) {
    auto& shared = ranked[static_cast<unsigned>(ranking)];
    if (!shared) shared = std::make_shared<const RankedGraph>(graph, ranking, context);
    return PeelInstance(shared, numbered, whole);
  };
  if (k < 3) return order(numberings[0], Ranking::by_number);
  if (is_complete(pattern) && numberings.size() == 1)
    return order(numberings[0], Ranking::rising_degree);

  std::optional<PeelInstance> best;
  double least = INFINITY, trials = 0;
  for (const Pattern& numbered : numberings) {
    for (const Ranking ranking : {Ranking::rising_degree, Ranking::falling_degree}) {
      if (best && trials++ * kSecondsPerTrial > least) return *std::move(best);
      PeelInstance tried = order(numbered, ranking);
      const SearchSample sample = sample_search(tried, SampleEffort::compare, context);
      const double seconds = peel_cost(tried, sample, whole).core_seconds;
      if (best && seconds >= least) continue;
      least = seconds;
      best = std::move(tried);
    }
  }
  return *std::move(best);
}

// Slot 0 is the best to split, since parts then share no work, until single roots would unbalance
// them. Then the first few slots share the factors.
std::vector<std::uint32_t> balanced_moduli(const PeelInstance& instance, std::uint32_t parts) {
  constexpr double kMostOfAPart = 0.125;
  std::vector<std::uint32_t> moduli(instance.slots(), 1), factors;
  if (parts == 1) return moduli;
  for (std::uint32_t factor = 2; parts > 1; ++factor) {
    for (; parts % factor == 0; parts /= factor) factors.push_back(factor);
  }
  const double heaviest = heaviest_share(instance);
  const auto shallow = std::span(moduli).first(std::clamp<int>(instance.slots() - 1, 1, 3));
  for (auto factor = factors.rbegin(); factor != factors.rend(); ++factor) {
    const bool even = heaviest * moduli[0] * *factor <= kMostOfAPart;
    (even ? moduli[0] : *std::min_element(shallow.rbegin(), shallow.rend())) *= *factor;
  }
  return moduli;
}

}  // namespace camelot::detail
