#include "count/kernels/roots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <numeric>
#include <vector>

#include "camelot/field/wide_uint.hpp"
#include "core/parallel.hpp"
#include "core/profile.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kMaxTasks = 2048;
// Among many processes, there are enough for each thread to have this many.
constexpr std::size_t kTasksOfAThread = 64;
// Roots are dealt to tasks in runs of this many in a large graph, to share cache lines.
constexpr std::size_t kMaxRun = 16;
// Smaller visitors fit on any number of threads.
constexpr double kTrifleBytes = 1 << 20;

// Draws ranks by the search's weights if it has any. Otherwise half are uniform, and half have a
// chance that falls as 1 / distance from either end, since the work of a skewed graph lies with its
// few hubs. Any first draws are well spread.
class RankDraws {
 public:
  explicit RankDraws(const RootSearch& search) : count_(search.roots), span_(std::log1p(count_)) {
    if (!search.weight) return;
    sums_.resize(search.roots + 1);
    for (Vertex v = 0; v < search.roots; ++v) sums_[v + 1] = search.weight(v);
    // A share goes to all roots alike, which bounds the harm of poor weights.
    const double even = std::max(std::reduce(sums_.begin(), sums_.end()), 1.0) / (4 * count_);
    for (Vertex v = 0; v < search.roots; ++v) sums_[v + 1] += sums_[v] + even;
  }

  std::size_t next() {
    constexpr double kGoldenSection = 0.6180339887498949;
    position_ = std::fmod(position_ + kGoldenSection, 1);
    if (!sums_.empty()) {
      return std::upper_bound(sums_.begin(), sums_.end() - 1, position_ * sums_.back()) -
             sums_.begin() - 1;
    }
    const double quarter = std::fmod(4 * position_, 1);
    const double rank = position_ < 0.5 ? 2 * position_ * count_ : std::expm1(quarter * span_);
    const auto drawn = static_cast<std::size_t>(std::min(rank, count_ - 1));
    return position_ < 0.75 ? drawn : static_cast<std::size_t>(count_) - 1 - drawn;
  }
  [[nodiscard]] double chance(std::size_t rank) const {
    if (!sums_.empty()) return (sums_[rank + 1] - sums_[rank]) / sums_.back();
    const double ends = std::log1p(1 / (rank + 1.0)) + std::log1p(1 / (count_ - rank));
    return 0.5 / count_ + 0.25 * ends / span_;
  }

 private:
  double count_, span_;
  double position_ = 0;
  std::vector<double> sums_;
};

}  // namespace

Natural as_natural(Tally value) {
  return WideUint<2>{{static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64)}};
}

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

Work::Work(const Context& context, double seconds, std::string_view stage, Peers* peers)
    : context_(context),
      stage_(stage),
      meter_(context, stage, kUnits),
      seconds_(seconds),
      peers_(peers) {}

Pass Work::pass(double seconds) {
  const double share = seconds < seconds_ ? seconds / seconds_ : 1;
  const auto units = std::min(left_, static_cast<std::uint64_t>(share * kUnits));
  left_ -= units;
  const bool shared = peers_ != nullptr && seconds >= peers_->least_seconds;
  return {context_, meter_, seconds, units, shared ? peers_ : nullptr};
}

void Work::finish() const {
  if (context_.progress) context_.progress({stage_, kUnits, kUnits});
}

Natural sum_over_tasks(const RootSearch& search, Dealing dealing, const Pass& pass,
                       const std::function<std::size_t()>& claim) {
  const std::size_t roots = search.roots, tasks = dealing.tasks, run = dealing.run;
  const double visitor_bytes = search.visitor_bytes;
  require_memory(pass.context, false, visitor_bytes, "counting");
  unsigned threads = pass.seconds < kProfile.count.threaded_from ? 1 : thread_count(pass.context);
  if (visitor_bytes > kTrifleBytes) {
    const double room = available_memory(pass.context, /*on_gpu=*/false) / visitor_bytes;
    threads = static_cast<unsigned>(std::clamp<double>(room, 1, threads));
  }
  std::vector<std::unique_ptr<RootVisitor>> visitors(threads);
  parallel_for(inner_context(pass.context, threads), tasks, [&](std::size_t turn, unsigned worker) {
    const std::size_t task = claim ? claim() : turn;
    if (task >= tasks) return;
    auto& visitor = visitors[worker];
    if (!visitor) visitor = search.make_visitor(pass.context);
    for (auto first = task * run; first < roots; first += tasks * run) {
      for (auto root = first; root < std::min(roots, first + run); ++root) visitor->visit(root);
    }
    const auto units = pass.units * (task + 1) / tasks - pass.units * task / tasks;
    if (units != 0) pass.meter.advance(units);
  });
  Natural sum;
  for (const auto& visitor : visitors) {
    if (visitor) sum += visitor->finish();
  }
  return sum;
}

Natural sum_over_roots(const RootSearch& search, const Pass& pass) {
  Peers* const peers = pass.peers;
  // Neighbouring roots cost about the same, so dealing them out balances the tasks.
  const auto wanted =
      std::max(kMaxTasks, peers == nullptr ? 0 : kTasksOfAThread * peers->size() * peers->threads);
  const Dealing dealing{std::min(search.roots, wanted),
                        std::clamp<std::size_t>(search.roots / (wanted * kMaxRun), 1, kMaxRun)};
  if (peers == nullptr) return sum_over_tasks(search, dealing, pass, {});
  std::vector<Natural> sum(1);
  peers->require_same(search.roots);
  peers->share(dealing.tasks, [&] {
    sum[0] = sum_over_tasks(search, dealing, pass, [&] { return peers->claim(); });
  });
  peers->add_up(sum);
  return sum[0];
}

Estimate sample_roots(const RootSearch& search, const Context& context, double worth_seconds) {
  constexpr double kStepSeconds = kProfile.count.step;
  constexpr double kShare = 0.01, kMostSteps = 5e7;
  constexpr double kHastyShare = 0.04, kSkewedSteps = 4e6;
  constexpr double kLost = 3;  // Past so many times its worth, an estimate may be rough.
  constexpr unsigned kFewestProbes = 16, kEnoughProbes = 400;
  constexpr std::size_t kSureRoots = 4;
  constexpr std::uint64_t kLeastBudget = 4000;
  // A shorter sample runs cold, and says less about the time of a step than the nominal one does.
  constexpr double kLeastTimedSteps = 3e5;
  if (search.roots == 0) return {};
  if (search.visitor_bytes > kTrifleBytes &&
      search.visitor_bytes > available_memory(context, false)) {
    return {INFINITY, INFINITY};
  }
  const auto visitor = search.make_visitor(context);
  Pace& pace = visitor->pace();
  pace.charge_nodes(search.node_steps);
  RankDraws draws(search);
  const double start = thread_seconds();
  const double worth = worth_seconds / kStepSeconds;
  const double speedup = search.node_steps == 0 ? kProfile.speedup(thread_count(context)) : 1;
  double sum = 0, probes = 0, allowed = 0;
  const auto probe = [&](std::size_t rank) {
    const auto budget = std::max<std::uint64_t>(kLeastBudget, allowed / kEnoughProbes);
    return pace.probe(budget, [&] {
      pace.tick(10);
      visitor->visit(rank);
    });
  };
  // One hub can hold nearly all the work, and a short sample would miss it. So the first few roots
  // are always probed, and stand only for themselves.
  const std::size_t hubs = search.weight ? 0 : std::min(kSureRoots, search.roots);
  std::array<double, kSureRoots> hub_sums{}, hub_probes{};
  for (std::size_t rank = 0; rank < hubs; ++rank) {
    hub_sums[rank] = probe(rank);
    hub_probes[rank] = 1;
  }
  const auto estimate = [&] {
    double steps = sum / probes;
    for (std::size_t rank = 0; rank < hubs; ++rank) steps += hub_sums[rank] / hub_probes[rank];
    return steps;
  };
  const auto more = [&] {
    const double steps = pace.steps(), cost = std::min(estimate() / speedup, worth);
    if (probes < kFewestProbes)
      return steps < cost * (4 * probes < kFewestProbes ? 1 : kHastyShare);
    return steps < allowed;
  };
  do {
    const auto rank = draws.next();
    if (rank < hubs) {
      hub_sums[rank] += probe(rank);
      ++hub_probes[rank];
    } else {
      sum += probe(rank) / draws.chance(rank);
    }
    ++probes;
    const double cost = std::min(estimate() / speedup, worth);
    allowed = std::min(kMostSteps, kShare * cost);
    if (search.node_steps == 0) allowed *= std::min(1.0, kLost * worth * speedup / estimate());
    // The first probes of a skewed search miss most of it, and would end the sample too soon.
    if (search.weight) allowed = std::max(allowed, std::min(kHastyShare * cost, kSkewedSteps));
  } while (more() || (search.weight && probes < kFewestProbes));
  const double timed = (thread_seconds() - start) / pace.steps();
  const double weight = pace.steps() / (pace.steps() + kLeastTimedSteps);
  const double step = std::pow(std::max(timed, kStepSeconds / 20) / kStepSeconds, weight);
  return {estimate(), estimate() * step * kStepSeconds};
}

}  // namespace camelot::detail
