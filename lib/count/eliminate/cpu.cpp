// Elimination on the CPU, and samples of it.
#include <cstring>
#include <optional>
#include <random>

#include "camelot/core/error.hpp"
#include "core/profile.hpp"
#include "count/eliminate/eliminator.hpp"
#include "count/kernels/cpu_rows.hpp"

namespace camelot::detail {
namespace {

// Sources come pin by pin, so one array serves all pins: a mark counts only if it is new enough. It
// writes always and keeps by counting, since branches here cannot be predicted.
template <bool kWithLinks>
struct MarkFinder {
  Index *marks, *parents, *heads, *places;
  Index base, least = 0, cells = 0, kept = 0;

  Index claim(Index head, bool wanted) {
    const Index old = marks[head], fresh = wanted & (old < least);
    parents[cells] = head;
    marks[head] = old + ((base + cells - old) & -fresh);
    cells += fresh;
    return marks[head] - base;
  }
  Index find(Index head, bool& found) const {
    found = marks[head] >= least;
    return marks[head] - base;
  }
  void keep(bool wanted, Index head, Index place) {
    heads[kept] = head;
    if (kWithLinks) places[kept] = place;
    kept += wanted;
  }
};

template <Sieve::Kind kKind, bool kWithLinks, bool kWithFloors = false>
Index sift_all(const Sieve sieve, Index* marks, Index base, Cells& cells) {
  constexpr bool kReach = kKind == Sieve::Kind::reach, kMeet = kKind == Sieve::Kind::meet;
  MarkFinder<kWithLinks> finder{marks, cells.parents, sieve.heads, sieve.links, base};
  const Index lone = cells.parents == sieve.sources.parents ? 1 : 0;  // No cell links to itself.
  for (Index source = 0; source < sieve.sources.count;) {
    const Index pin = through(sieve.sources.pins, source),
                floor = kWithFloors ? sieve.floors[pin] + sieve.gap : 0;
    while (kMeet && finder.cells < cells.count && cells.pins[finder.cells] < pin) ++finder.cells;
    const Index first_cell = finder.cells;
    finder.least = base + first_cell;
    for (; kMeet && finder.cells < cells.count && cells.pins[finder.cells] == pin; ++finder.cells)
      marks[cells.parents[finder.cells]] = base + finder.cells;
    for (; source < sieve.sources.count && through(sieve.sources.pins, source) == pin; ++source) {
      if (kMeet && finder.cells - first_cell <= lone) continue;
      const Index first = finder.kept;
      for (Index place = sieve.begin(source), end = sieve.end(source); place < end; ++place)
        sieve.sift<kKind>(place, kWithFloors, floor, finder);
      // A fixed run of stores, which is mostly enough, costs less than a loop of unknown length.
      for (Index at = first; at == first || at < finder.kept; at += kSlack)
        std::fill_n(sieve.tails + at, kSlack, source);
    }
    if (kReach) std::fill(cells.pins + first_cell, cells.pins + finder.cells, pin);
  }
  if (kReach) cells.count = finder.cells;
  const bool renumbered = kWithLinks && (sieve.lists.links != nullptr || sieve.flips != nullptr);
  for (Index& link : std::span(sieve.links, renumbered ? finder.kept : 0)) link = sieve.link(link);
  return finder.kept;
}

template <Sieve::Kind kKind, bool kWithFloors = false>
auto sifter(const Sieve& sieve) {
  return sieve.links == nullptr ? sift_all<kKind, false, kWithFloors>
                                : sift_all<kKind, true, kWithFloors>;
}

class CpuWorker {
 public:
  static constexpr unsigned kLanes = kCpuLanes;
  static constexpr auto kCosts = kProfile.cpu_elimination;
  static constexpr double kFirstPins = 16, kGrowth = 4, kGoodLooks = 3e4, kGoodWideBytes = 0;
  static constexpr double kCachedBytes = 6e7, kSharedFrom = 2 * kProfile.cpu.task;

  explicit CpuWorker(Ledger& ledger) : pool(ledger), context_(ledger.context) {}

  template <class Body>
  void each(Index count, const Body& body) const {
    constexpr Index kBetweenChecks = 1 << 18;
    for (Index i = 0; i < count;) {
      if (i != 0) check_cancelled(context_);
      for (const Index end = i + std::min(count - i, kBetweenChecks); i < end; ++i) body(i);
    }
  }
  static void zero(void* data, std::size_t bytes) { std::memset(data, 0, bytes); }
  static void upload(void* to, const void* from, std::size_t bytes) {
    std::memcpy(to, from, bytes);
  }
  static void download(void* to, const void* from, std::size_t bytes) { upload(to, from, bytes); }
  static void fill(Word* values, std::size_t count, const auto& write) { write({values, count}); }
  static void read(Word* values, std::size_t count, const auto& take) { take({values, count}); }
  static void exclusive_sums(Index* values, std::size_t count) {
    Index sum = 0;
    for (Index& value : std::span(values, count)) sum += std::exchange(value, sum);
  }
  static Index most(const Index* values, Index count) {
    return *std::max_element(values, values + count);
  }

  template <std::size_t kCount>
  static auto measure(const std::array<Sieve, kCount>& sieves) {
    std::array<Word, kCount> looks{};
    for (std::size_t i = 0; i < kCount; ++i) {
      const Sieve sieve = sieves[i];
      Word sum = 0;
      for (Index source = 0; source < sieve.sources.count; ++source)
        sum += sieve.end(source) - sieve.begin(source);
      looks[i] = sum;
    }
    return looks;
  }

  Index sift(Sieve::Kind kind, const Sieve& sieve, std::size_t, Cells& cells, Index heads) {
    if (heads > mark_count_ || base_ >= kNowhere - cells.count) {
      mark_count_ = std::max(mark_count_, heads);
      marks_ = pool.take<Index>(mark_count_);
      zero(marks_.get(), mark_count_ * sizeof(Index));
      base_ = 1;
    }
    const auto run = kind == Sieve::Kind::near   ? sifter<Sieve::Kind::near>(sieve)
                     : kind == Sieve::Kind::meet ? sifter<Sieve::Kind::meet>(sieve)
                     : sieve.tests_floors()      ? sifter<Sieve::Kind::reach, true>(sieve)
                                                 : sifter<Sieve::Kind::reach>(sieve);
    const Index kept = run(sieve, marks_.get(), base_, cells);
    base_ += cells.count;
    return kept;
  }

  // With several threads, the targets are sorted.
  void run(const Product& product, unsigned threads = 1) const {
    constexpr std::size_t kGrain = 1 << 16;
    if (threads == 1 || product.count < 2 * kGrain) return add_products(product, 0, product.count);
    const auto run_start = [&](std::size_t i) {
      const Index* const map = product.out.map;
      while (map != nullptr && i != 0 && i < product.count && map[i] == map[i - 1]) ++i;
      return i;
    };
    parallel_ranges(inner_context(context_, threads), product.count, kGrain,
                    [&](std::size_t begin, std::size_t end) {
                      add_products(product, run_start(begin), run_start(end));
                    });
  }
  static void run_wide(const auto& kernel, Index) { run_lanes(kernel); }

  Pool pool;

 private:
  const Context& context_;
  Pool::Block<Index> marks_;
  Index mark_count_ = 0, base_ = 1;
};

// A few pins that stand for a stretch of a round's. Stretches grow as the degrees level out.
struct Stretch {
  Id round;
  Index begin, end;
  double weight, most_seconds;  // The last is that of lanes.
};

class Sampler {
 public:
  // It needs the sizes of the spaces, and no map to the parent's links.
  Sampler(const Program& program, const Context& context, double sparse_factor)
      : program_(program),
        context_(context),
        sparse_factor_(sparse_factor),
        stride_(context.device == Device::cpu ? 1 + std::sqrt(program.tables.size() / kManyTables)
                                              : 1) {
    for (const auto& round : program.rounds) {
      auto& own = rounds_.emplace_back(Program::Round{round.scope, round.uses});
      for (auto& use : own.uses) use.with_links = false;
      std::ranges::copy_if(round.actions, std::back_inserter(own.actions), [](const auto& action) {
        return action.kind == Program::Action::Kind::visit;
      });
    }
  }

  // Those of the rounds that this one visits.
  [[nodiscard]] std::vector<Stretch> stretches(Id outer, Frame<CpuWorker>& frame) const {
    std::vector<Stretch> all;
    for (const auto& visit : rounds_[outer].actions) {
      const auto& scope = program_.scopes[rounds_[visit.id].scope];
      const Elements& sort = frame[program_.spaces[scope.pins].parent];
      if (sort.count == 0) continue;
      frame.find_places(program_.spaces[scope.pins].parent);
      const double group_seconds = Lanes<CpuWorker>::cost(frame, rounds_[visit.id]).seconds;
      for (Index first = 0, last = 0; first < sort.place_count(); first = last) {
        const double growth = scope.depth > 1 ? 5 : stride_ > 2 ? 3 : 2;
        last = std::min<double>(sort.place_count(), 1 + first * growth);
        const Index begin = first + (last - first) * 2 / 5;
        const Index end =
            begin + std::clamp<Index>((last - first) / (64 * stride_ * stride_), 1, 16);
        all.push_back({visit.id, begin, end,
                       1.0 * (sort.place_start(last) - sort.place_start(first)) /
                           (sort.place_start(end) - sort.place_start(begin)),
                       scope.radius == 0
                           ? INFINITY
                           : dense_seconds(group_seconds, sort, begin, end, kCpuLanes)});
      }
    }
    return all;
  }

  // It stops soon after `most`.
  double seconds(const Stretch& stretch, Frame<CpuWorker>& parent, CpuWorker& worker,
                 double most) const {
    check_cancelled(context_);
    const auto& round = rounds_[stretch.round];
    Frame<CpuWorker> frame(program_, round.scope, &parent, worker);
    Tab tab{.most_seconds = stretch.most_seconds};
    frame.find(round, stretch.begin, stretch.end, tab);
    double sum = tab.is_over() ? tab.most_seconds : sparse_factor_ * tab.seconds;
    most /= stretch.weight;
    auto below = stretches(stretch.round, frame);
    std::minstd_rand random(1 + stretch.round + stretch.begin);
    const std::size_t stride = below.size() < kManyStretches ? 1 : stride_;
    for (std::size_t first = 0; first < below.size() && sum < most; first += stride) {
      const std::size_t alike = std::min(stride, below.size() - first);
      Stretch& inner = below[first + random() % alike];
      inner.weight *= alike;
      sum += seconds(inner, frame, worker, most - sum);
    }
    return stretch.weight * sum;
  }

 private:
  static constexpr double kManyTables = 3000, kManyStretches = 40;

  const Program& program_;
  const Context& context_;
  const double sparse_factor_;
  // For the CPU, a long program has fewer pins sampled, and one in this many inner stretches.
  const std::size_t stride_;
  std::vector<Program::Round> rounds_;
};

}  // namespace

void eliminate(const RankedGraph& graph, const Elimination& job, const Pass& pass) {
  constexpr double kNotWorthAsking = 1 << 28;
  const Context& context = pass.context;
  const double least = elimination_bytes(job.program, graph.graph());
  require_memory(context, false, least, "counting");
  const unsigned threads = pass.seconds < kProfile.count.threaded_from ? 1 : thread_count(context);
  const bool small = context.memory_budget == 0 && 1000 * least < kNotWorthAsking;
  double bytes = small ? 1e12 : available_memory(context, false);
  if (context.memory_budget != 0)
    bytes = std::clamp(context.memory_budget - job.held_bytes, 0.0, bytes);
  const auto run = [&](unsigned most) {
    TermEvaluator<CpuWorker> evaluator(job, pass, false, bytes, most);
    within_threads(inner_context(context, most),
                   [&] { evaluator.run(graph.view(), 2 * graph.graph().edge_count(), nullptr); });
  };
  try {
    run(threads);
  } catch (const ResourceError&) {
    if (threads == 1 || pass.peers != nullptr) throw;
    run(1);  // Each thread may have had a hub.
  }
}

EliminationCost sample_elimination(const RankedGraph& graph, const Program& program,
                                   const Context& context, double sparse_factor,
                                   double most_seconds) {
  EliminationCost cost{.rounds = std::vector<double>(program.rounds.size())};
  Ledger ledger{context, false,
                context.memory_budget == 0 ? INFINITY : 1.0 * context.memory_budget};
  CpuWorker worker(ledger);
  Frame<CpuWorker> top(program, 0, nullptr, worker);
  top.load(graph.view(), 2 * graph.graph().edge_count(), nullptr, {}, 1);
  for (const auto& use : program.rounds[0].uses)
    cost.seconds += CpuWorker::kCosts.term * top[use.space].count * (use.steps + 2);
  const Sampler sampler(program, context, sparse_factor);
  const auto stretches = sampler.stretches(0, top);
  std::vector<double> parts(stretches.size());
  std::atomic<double> left{most_seconds - cost.seconds};
  // Threads only read the top scope. Each may have a hub, for which a budget may have no room.
  const bool shares = context.memory_budget == 0 && cost.seconds > kProfile.count.threaded_from;
  std::vector<std::optional<CpuWorker>> workers(shares ? thread_count(context) : 1);
  parallel_for(inner_context(context, workers.size()), parts.size(), [&](auto i, unsigned thread) {
    if (left <= 0) return;
    if (!workers[thread]) workers[thread].emplace(ledger);
    left -= parts[i] = sampler.seconds(stretches[i], top, *workers[thread], left);
  });
  for (std::size_t i = 0; i < parts.size(); ++i)
    cost.seconds += parts[i], cost.rounds[stretches[i].round] += parts[i];
  return cost;
}

double elimination_bytes(const Program& program, const Graph& graph) {
  const double sizes[] = {1, 1.0 * graph.vertex_count(), 2.0 * graph.edge_count()};
  double bytes = 16 * sizes[Program::kVertices] + 4 * sizes[Program::kArcs];
  for (const auto& use : program.rounds[0].uses)
    bytes += 1.25 * sizeof(Word) * sizes[use.space] * use.tables;
  return bytes;
}

}  // namespace camelot::detail
