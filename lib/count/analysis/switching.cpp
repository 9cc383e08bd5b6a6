#include "count/analysis/switching.hpp"

#include <algorithm>
#include <array>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

// SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;

constexpr std::uint64_t mix(std::uint64_t word) {
  word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
  word = (word ^ word >> 27) * 0x94D049BB133111EB;
  return word ^ word >> 31;
}

}  // namespace

SwitchingChain::SwitchingChain(const Stubs& stubs, std::uint64_t seed, std::uint64_t stream)
    : stubs_(stubs),
      state_(mix(mix(seed + kGolden) + stream * kGolden)),
      mates_(stubs.mates),
      pairs_(stubs.graph.vertex_count(), stubs.graph.edge_count()) {
  for (Index s = 0; s < mates_.size(); ++s) {
    if (s < mates_[s]) pairs_.insert(stubs.owners[s], partner(s));
  }
}

double SwitchingChain::bytes(const Graph& graph) {
  return 8.0 * PairSet::word_count(graph.vertex_count(), graph.edge_count()) +
         40.0 * graph.vertex_count() + 100.0 * graph.edge_count();
}

std::uint64_t SwitchingChain::most_attempts(const Stubs& stubs) {
  return (std::uint64_t{1} << 24) + 512 * stubs.size();
}

void SwitchingChain::refuse_unmixed(std::uint64_t attempts) {
  throw ResourceError(
      text("the degrees leave so few switches that {} attempts gave no random graph, so there are "
           "no sound statistics",
           attempts));
}

std::uint64_t SwitchingChain::relaxation(const Stubs& stubs, std::uint64_t seed,
                                         const Context& context) {
  constexpr std::uint64_t kLeastSuccesses = 64;  // Small graphs need leaps, which seldom succeed.
  constexpr double kShareLeft = 0.3;
  if (stubs.is_rigid()) return 0;
  // One run of a small graph would show little but chance.
  const auto trials = std::clamp<std::size_t>(4096 / stubs.size(), 1, 8);
  std::vector<SwitchingChain> chains;
  chains.reserve(trials);
  for (std::size_t i = 0; i < trials; ++i) chains.emplace_back(stubs, seed, ~i);
  // By then each pair of stubs has been tried many times.
  const double exhaustive = (1 << 14) + 64.0 * stubs.size() * stubs.size();
  std::uint64_t attempts = 0, successes = 0;
  for (std::uint64_t step = stubs.size() / 4 + kLeastSuccesses;; step = attempts / 3) {
    Memory memory(stubs);
    std::uint64_t moved_stubs = 0;
    for (auto& chain : chains) {
      successes += chain.run(step, context);
      memory.add(chain.mates_);
      for (Index s = 0; s < stubs.size(); ++s) moved_stubs += chain.mates_[s] != stubs.mates[s];
    }
    attempts += step;
    if (successes >= std::max(trials * kLeastSuccesses, moved_stubs / 2) &&
        memory.is_below(kShareLeft))
      return attempts;
    if (successes == 0 && attempts * trials > exhaustive) return 0;
    if (attempts > most_attempts(stubs)) refuse_unmixed(attempts);
  }
}

std::uint64_t SwitchingChain::random_word() { return mix(state_ += kGolden); }

SwitchingChain::Index SwitchingChain::random_below(std::size_t bound) {
  return __uint128_t{random_word()} * bound >> 64;
}

SwitchingChain::Exchange SwitchingChain::propose(unsigned turn) {
  const auto& [graph, owners, mates, bin_of, bins, groups, first_out, out_count] = stubs_;
  const auto within = [&](const auto& run) { return run.first + random_below(run.count); };
  if (turn % 2 == 0) {
    const Index s = random_below(owners.size());
    return {s, within(groups[groups.size() == 1 ? 0 : bins[bin_of[s]].group])};
  }
  const auto& bin = bins[random_below(bins.size())];
  const auto& group = groups[bin.group];
  const Index s = within(bin);
  return {s, within(turn % 4 == 1 ? bin : bins[group.first_bin + random_below(group.bin_count)])};
}

// It is its own inverse.
void SwitchingChain::exchange(Exchange stubs) {
  const auto [s, t] = stubs;
  if (mates_[s] == t) return;
  std::swap(mates_[s], mates_[t]);
  mates_[mates_[s]] = s;
  mates_[mates_[t]] = t;
}

bool SwitchingChain::try_switch(Exchange stubs) {
  const Vertex a = stubs_.owners[stubs.s], b = partner(stubs.s);
  const Vertex c = stubs_.owners[stubs.t], d = partner(stubs.t);
  if (a == d || c == b || pairs_.contains(a, d) || pairs_.contains(c, b)) return false;
  pairs_.erase(a, b);
  pairs_.erase(c, d);
  pairs_.insert(a, d);
  pairs_.insert(c, b);
  exchange(stubs);
  return true;
}

// Either way round, a triangle is chosen with the same chance: that follows its out-degrees.
bool SwitchingChain::try_reversal() {
  const auto& [graph, owners, mates, bin_of, bins, groups, first_out, out_count] = stubs_;
  const Index ab = random_below(owners.size());
  const Vertex a = owners[ab], b = partner(ab);
  if (ab - first_out[a] >= out_count[a] || out_count[b] == 0) return false;
  const Index bc = first_out[b] + random_below(out_count[b]);
  const Vertex c = partner(bc);
  if (!pairs_.contains(c, a)) return false;
  for (Index ca = first_out[c]; ca < first_out[c] + out_count[c]; ++ca) {
    if (partner(ca) != a) continue;
    exchange({ab, bc});
    exchange({bc, ca});
    return true;
  }
  return false;
}

bool SwitchingChain::try_leap() {
  leap_.assign(1, propose(0));
  do {
    leap_.push_back(propose(0));
  } while (random_word() % 2 == 0);
  moved_.clear();
  for (const auto [s, t] : leap_) moved_.insert(moved_.end(), {s, t, mates_[s], mates_[t]});
  std::ranges::sort(moved_);
  moved_.erase(std::unique(moved_.begin(), moved_.end()), moved_.end());

  const auto erase = [&](std::size_t count) {
    for (const Index s : std::span(moved_).first(count)) {
      if (s < mates_[s]) pairs_.erase(stubs_.owners[s], partner(s));
    }
  };
  // Returns how many stubs came before the first loop or repeat.
  const auto insert = [&] {
    std::size_t count = 0;
    for (; count < moved_.size(); ++count) {
      const Index s = moved_[count];
      if (s > mates_[s]) continue;
      const Vertex u = stubs_.owners[s], v = partner(s);
      if (u == v || pairs_.contains(u, v)) break;
      pairs_.insert(u, v);
    }
    return count;
  };
  const auto links = [&] {
    std::uint64_t sum = 0;
    for (const Index s : moved_)
      sum += mix(mix(stubs_.bin_of[s] * kGolden + stubs_.owners[s]) + partner(s));
    return sum;
  };
  const auto before = links();
  erase(moved_.size());
  for (const auto stubs : leap_) exchange(stubs);
  const auto inserted = insert();
  if (inserted == moved_.size()) return links() != before;
  erase(inserted);
  std::ranges::reverse(leap_);
  for (const auto stubs : leap_) exchange(stubs);
  insert();
  return false;
}

std::uint64_t SwitchingChain::run(std::uint64_t attempts, const Context& context) {
  constexpr std::uint64_t kRoundsBetweenChecks = 1 << 12;
  constexpr unsigned kRound = 16;
  if (mates_.empty()) return 0;
  const bool directed = stubs_.graph.is_directed();
  std::uint64_t successes = 0;
  std::array<Exchange, kRound> exchanges{};
  for (std::uint64_t round = 0; round * kRound < attempts; ++round) {
    if (round % kRoundsBetweenChecks == 0) check_cancelled(context);
    // Proposals do not depend on the state, so their memory can be fetched ahead.
    for (unsigned turn = 0; turn < kRound; ++turn) {
      const auto [s, t] = exchanges[turn] = propose(turn);
      for (const Index stub : {s, t}) {
        __builtin_prefetch(&mates_[stub]);
        __builtin_prefetch(&stubs_.owners[stub]);
      }
    }
    for (const auto [s, t] : exchanges) {
      for (const Index stub : {s, t}) __builtin_prefetch(&stubs_.owners[mates_[stub]]);
    }
    for (const auto stubs : exchanges) successes += try_switch(stubs) ? 1 : 0;
    if (!directed) continue;
    successes += try_leap() ? 1 : 0;
    for (int turn = 0; turn < 4; ++turn) successes += try_reversal() ? 1 : 0;
  }
  return successes;
}

Graph SwitchingChain::graph() const {
  const bool directed = stubs_.graph.is_directed();
  std::vector<Edge> edges;
  edges.reserve(mates_.size() / (directed ? 1 : 2));
  for (const auto& group : stubs_.groups) {
    for (Index s = group.first; group.link != Link::in && s < group.first + group.count; ++s) {
      if (directed || s < mates_[s]) edges.emplace_back(stubs_.owners[s], partner(s));
    }
  }
  const auto n = stubs_.graph.vertex_count();
  return directed ? Graph::directed(n, edges) : Graph(n, edges);
}

}  // namespace camelot::detail
