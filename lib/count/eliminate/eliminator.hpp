// Runs a program's rounds, on either device. Each takes its pins in batches that suit the device's
// caches, and goes over to lanes where a batch turns out to be dense.
#pragma once

#include <map>
#include <mutex>
#include <numeric>

#include "core/bytes.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "count/eliminate/eliminate.hpp"
#include "count/eliminate/lanes.hpp"

namespace camelot::detail {

// Its members are public for the GPU's lambdas.
template <class Worker>
struct TermEvaluator {
  using Scope = Frame<Worker>;
  using Do = Program::Action::Kind;
  static constexpr Index kLanes = Worker::kLanes;

  // A worker, and for each round how many pins made a good batch.
  struct Hand : Worker {
    Hand(Ledger& ledger, std::size_t rounds)
        : Worker(ledger), batches(rounds, Worker::kFirstPins) {}
    std::vector<double> batches;
  };

  TermEvaluator(const Elimination& what, const Pass& whole, bool on_gpu, double bytes,
                unsigned most)
      : job(what),
        program(what.program),
        pass(whole),
        threads(most),
        ledger{whole.context, on_gpu, bytes} {
    unsigned depth = 1;
    for (const auto& scope : program.scopes) depth = std::max(depth, scope.depth);
    batch_bytes = bytes / (3.0 * threads * depth);
    good_looks = std::min(Worker::kGoodLooks, batch_bytes / (kLookBytes * kMostOverGood));
  }

  void run(GraphView graph, Index arcs, const Index* tails) {
    if (pass.peers != nullptr) pass.peers->require_same(fingerprint());
    Hand hand(ledger, program.rounds.size());
    Scope top(program, 0, nullptr, hand);
    top.load(graph, arcs, tails, job.graphs, job.graph_count);
    perform(program.rounds[0], top, nullptr, false);
  }

  // Sums that another build has saved, or has found on another rank, fit only the same tables.
  [[nodiscard]] std::uint64_t fingerprint() const {
    std::string bytes;
    for (const auto& space : program.spaces) append_field(bytes, space);
    for (const auto& table : program.tables) {
      append_field(bytes, table.input);
      for (const Step& step : table.steps) append_field(bytes, step);
    }
    return std::hash<std::string>{}(bytes);
  }

  // With `shared`, other threads add to the parent's tables too.
  void perform(const Program::Round& round, Scope& frame, Lanes<Worker>* lanes, bool shared) {
    for (const auto& [kind, id, step] : round.actions) {
      if (kind == Do::visit) {
        visit(id, frame);
        continue;
      }
      if (lanes != nullptr) check_cancelled(pass.context);
      const auto& table = program.tables[id];
      if (kind == Do::add || kind == Do::set) {
        const bool above = step.target == Map::up || step.target == Map::via;
        const Product product{.ring = job.ring, .times = step.times, .shared = shared && above};
        lanes ? lanes->run(id, step, kind == Do::set, product)
              : add(frame, id, step, kind == Do::set, product);
        continue;
      }
      auto& values = frame.table(id);
      const std::size_t size = lanes ? lanes->size(table.space) : frame[table.space].count;
      if (kind == Do::open) values = frame.worker.pool.template take<Word>(size);
      if (kind == Do::open && table.input == 0)
        frame.worker.zero(values.get(), size * sizeof(Word));
      if (kind == Do::close && table.input != 0)
        frame.worker.fill(values.get(), size, [&](std::span<Word> host) { job.load(table, host); });
      if (kind == Do::close && job.ring.prime != 0) reduce(frame.worker, values.get(), size);
      if (kind == Do::deliver)
        frame.worker.read(values.get(), size,
                          [&](std::span<const Word> host) { job.deliver(id, host); });
      if (kind == Do::drop) values.reset();
    }
  }

  void reduce(Worker& worker, Word* values, Index count) const {
    const Word prime = job.ring.prime;
    worker.each(count, [=] CAMELOT_HOST_DEVICE(Index i) { values[i] %= prime; });
  }

  void add(Scope& frame, Id table, const Step& step, bool sets, Product product) {
    Elements& over = frame[step.space];
    const auto values = [&](Factor factor) -> auto& {
      const bool above = factor.map == Map::up || factor.map == Map::via;
      return (above ? *frame.parent : frame).table(factor.table);
    };
    product.count = over.count;
    product.sets = sets && step.target == Map::same;
    const Id target = program.tables[table].space;
    const Index size =
        (program.spaces[target].scope == program.spaces[step.space].scope ? frame
                                                                          : *frame.parent)[target]
            .count;
    if (sets) frame.table(table) = frame.worker.pool.template take<Word>(size);
    product.out = {values({table, step.target}).get(), over[step.target], false, size};
    if (sets && !product.sets) frame.worker.zero(product.out.values, size * sizeof(Word));
    if (over.count == 0) return;
    for (const Factor factor : step.factors()) {
      product.in[product.factors++] = {values(factor).get(), factor.map == Map::flip
                                                                 ? frame.flips(step.space)
                                                                 : over[factor.map]};
    }
    if (frame.parent == nullptr) check_cancelled(pass.context);
    // The top scope's arcs are sorted, so threads can take them in ranges.
    frame.worker.run(product, frame.parent == nullptr && step.target != Map::pin ? threads : 1);
  }

  // Runs a round for all the pins that the frame has for it.
  void visit(Id id, Scope& parent) {
    const auto& round = program.rounds[id];
    const auto& scope = program.scopes[round.scope];
    const Elements& sort = parent[program.spaces[scope.pins].parent];
    if (sort.count == 0) return;
    parent.find_places(program.spaces[scope.pins].parent);
    const Index places = sort.place_count();
    const auto dense = Lanes<Worker>::cost(parent, round);
    const bool is_top = parent.parent == nullptr;
    // One pin of the top scope can be much of the work, so its own pins may be shared too.
    const bool shares =
        is_top || (scope.depth == 2 && places * dense.seconds > kLanes * Worker::kSharedFrom);
    const unsigned hands = shares ? threads : 1;
    if (hands > 1) parent.prepare(round);
    const double units = !is_top ? 0
                         : job.cost == nullptr
                             ? 1.0 * pass.units / program.rounds.size()
                             : pass.units * job.cost->rounds[id] / job.cost->seconds;
    std::atomic<Index> next{0};
    const bool fits = scope.radius != 0 && job.lanes != Elimination::Lanes::never &&
                      dense.bytes <= std::min(batch_bytes, 1e10);
    const double groups = std::min(batch_bytes, Worker::kGoodWideBytes) / (dense.bytes + 1);
    const auto most_groups = static_cast<Index>(fits ? std::clamp(groups, 1.0, 1e4) : 0);
    // Pins come by falling degree, so most of the work is with the first.
    const auto done = [&](Index place) {
      return static_cast<std::uint64_t>(units * std::cbrt(1.0 * place / places));
    };
    Peers* const peers = is_top ? pass.peers : nullptr;
    std::vector<Index> cuts;
    if (peers != nullptr) cuts = cuts_for(*peers, places, peers->most(!fits) == 0 ? kLanes : 1);
    const auto work = [&](Hand& hand) {
      Scope frame(program, round.scope, &parent, hand);
      Batches batches{*this,         round,       frame,    sort, hand.batches[id],
                      dense.seconds, most_groups, hands > 1};
      if (fits && job.lanes == Elimination::Lanes::always) batches.dense_left = kNowhere;
      for (Index begin = next, end = 0; begin < places; begin = next) {
        if (peers != nullptr) {
          const std::size_t task = peers->claim();
          if (task + 1 >= cuts.size()) break;
          begin = cuts[task], end = cuts[task + 1];
          for (Index at = begin; at < end;) at = batches.attempt(at, end);
        } else if (hands == 1) {
          next = end = batches.attempt(begin, places);
        } else {
          end = std::min(batches.good_end(begin),
                         begin + 1 + std::min(begin, places - begin) / hands);
          end = std::min<Index>(places, fits ? round_up(end, kLanes) : end);
          if (!next.compare_exchange_strong(begin, end)) continue;
          for (Index at = begin; at < end;) at = batches.attempt(at, end);
        }
        if (is_top && done(end) != done(begin)) pass.meter.advance(done(end) - done(begin));
      }
    };
    const auto work_on_all_hands = [&] {
      if (hands == 1) return work(static_cast<Hand&>(parent.worker));
      parallel_for(inner_context(pass.context, hands), hands, [&](std::size_t, unsigned) {
        if (next >= places) return;
        auto hand = swap_hand(nullptr);
        try {
          work(*hand);
        } catch (...) {
          next = places;
          throw;
        }
        swap_hand(std::move(hand));
      });
    };
    if (peers == nullptr) return work_on_all_hands();
    // What the tables held before must be in the sum once.
    Worker& worker = parent.worker;
    const auto tables = tables_above(round, parent);
    for (const auto table : tables) {
      if (!peers->is_first()) worker.zero(table.data(), table.size_bytes());
    }
    peers->require_same(std::reduce(cuts.begin(), cuts.end(), std::uint64_t{id} << 48));
    ledger.on_gpu ? share_gpu_tasks(pass, cuts.size() - 1, work_on_all_hands)
                  : peers->share(cuts.size() - 1, work_on_all_hands);
    for (const auto table : tables) {
      worker.fill(table.data(), table.size(), [&](std::span<Word> host) {
        if (ledger.on_gpu) worker.download(host.data(), table.data(), table.size_bytes());
        peers->add_up(host);
      });
    }
  }

  // The parent's tables to which a round adds.
  std::vector<std::span<Word>> tables_above(const Program::Round& round, Scope& parent) const {
    std::map<Id, std::span<Word>> found;
    for (const auto& [kind, id, step] : round.actions) {
      if ((kind == Do::add || kind == Do::set) &&
          (step.target == Map::up || step.target == Map::via))
        found[id] = {parent.table(id).get(), parent[program.tables[id].space].count};
    }
    std::vector<std::span<Word>> tables;
    tables.reserve(found.size());
    for (const auto& entry : found) tables.push_back(entry.second);
    return tables;
  }

  // Where each task of some processes starts, and then `places`. The first pins are much of the
  // work, and the last tasks decide how long the others wait, so tasks are shortest at both ends.
  std::vector<Index> cuts_for(const Peers& peers, Index places, Index multiple) const {
    constexpr double kGpuSecondsOfAShare = 0.2;  // Few pins leave most of a GPU idle.
    const std::size_t shares =
        ledger.on_gpu ? std::min(pass.seconds / kGpuSecondsOfAShare + 2, 4.0 * peers.size())
                      : 4 * peers.size() * peers.threads;
    std::vector<Index> cuts{0};
    for (std::size_t at = 0; at < places; cuts.push_back(at))
      at = std::min<std::size_t>(places,
                                 round_up(at + 1 + std::min(at, places - at) / shares, multiple));
    return cuts;
  }

  // Takes back one that is given, or else gives one.
  std::unique_ptr<Hand> swap_hand(std::unique_ptr<Hand> hand) {
    const std::scoped_lock lock(mutex);
    if (hand) return idle.push_back(std::move(hand)), nullptr;
    if (idle.empty()) return std::make_unique<Hand>(ledger, program.rounds.size());
    hand = std::move(idle.back());
    idle.pop_back();
    return hand;
  }

  // One thread's batches in one visit.
  struct Batches {
    TermEvaluator& evaluator;
    const Program::Round& round;
    Scope& frame;
    const Elements& sort;
    double& good_pins;
    double group_seconds;
    Index most_groups;  // Of lanes at once; 0 if there can be none.
    bool shared;
    // Groups of lanes to run before a sparse batch is tried again, and the fewest the next time.
    Index dense_left = 0, patience = 1;
    double credit = group_seconds;

    [[nodiscard]] Index good_end(Index begin) const {
      const Index places = sort.place_count();
      if (dense_left != 0)
        return std::min(places, begin + std::min(dense_left, most_groups) * kLanes);
      const double last = sort.place_start(begin) + good_pins;
      if (sort.places == nullptr) return std::min<double>(last, places);
      const auto past =
          std::ranges::upper_bound(sort.place_starts, last) - sort.place_starts.begin();
      return std::max<Index>(begin + 1, past - 1);
    }

    // Returns how far it came, which is nowhere if the batch was a bad guess.
    [[nodiscard]] Index attempt(Index begin, Index limit) {
      check_cancelled(evaluator.pass.context);
      const Index end = std::min(limit, good_end(begin));
      const auto groups = static_cast<Index>(ceil_div(end - begin, kLanes));
      if (dense_left != 0) {
        dense_left -= groups;
        Lanes<Worker> lanes(frame, round, begin, end);
        evaluator.perform(round, frame, &lanes, shared);
        return end;
      }
      Tab tab;
      if (end - begin > 1) tab.most_looks = kMostOverGood * evaluator.good_looks;
      if (most_groups != 0)
        tab.most_seconds = dense_seconds(group_seconds, sort, begin, end, kLanes);
      // A hub alone is no reason for lanes, so where many pins are left, it may take a group's
      // time.
      if (sort.place_count() - begin > kManyGroups * kLanes) tab.most_seconds += credit;
      frame.find(round, begin, end, tab);
      if (tab.seconds > tab.most_seconds) {
        dense_left = std::max(groups, std::exchange(patience, std::min<Index>(2 * patience, 64)));
        return begin;
      }
      const double pins = sort.place_start(end) - sort.place_start(begin);
      const double most = tab.is_over() ? pins / 2 : Worker::kGrowth * good_pins;
      good_pins =
          std::clamp(std::min(most, pins * evaluator.good_looks / (tab.looks + 1)), 1.0, 1e9);
      if (tab.is_over()) return begin;
      credit = std::min(credit, tab.most_seconds - tab.seconds);
      patience = 1;
      evaluator.perform(round, frame, nullptr, shared);
      return end;
    }
  };

  static constexpr double kLookBytes = 32, kMostOverGood = 4, kManyGroups = 32;

  const Elimination& job;
  const Program& program;
  const Pass& pass;
  const unsigned threads;
  Ledger ledger;
  double batch_bytes, good_looks;
  std::mutex mutex;
  std::vector<std::unique_ptr<Hand>> idle;
};

}  // namespace camelot::detail
