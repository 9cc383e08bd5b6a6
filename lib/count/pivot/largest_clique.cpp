#include "count/pivot/largest_clique.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "core/execution.hpp"
#include "core/parallel.hpp"
#include "count/kernels/adjacency_bits.hpp"
#include "count/kernels/pace.hpp"

namespace camelot::detail {
namespace {

// Of two cliques of one size, that of the earlier root wins, so threads do not change the answer.
class BestClique {
 public:
  // The least size with which a clique of this root would be the best.
  [[nodiscard]] std::size_t needed(Vertex root) const {
    const std::uint64_t key = key_.load(std::memory_order_relaxed);
    return (key >> 32) + (static_cast<Vertex>(key) >= ~root);
  }
  void offer(const std::vector<Vertex>& clique) {
    const std::scoped_lock lock(mutex_);
    if (clique.size() < needed(clique[0])) return;
    members = clique;
    key_ = std::uint64_t{clique.size()} << 32 | static_cast<Vertex>(~clique[0]);
  }

  std::vector<Vertex> members;

 private:
  std::atomic<std::uint64_t> key_{0};
  std::mutex mutex_;
};

// The cliques among each root's earlier neighbours.
class CliqueHunt {
 public:
  CliqueHunt(const RankedGraph& graph, BestClique& best, const Context& context)
      : graph_(graph), best_(best), around_(graph), pace_(context) {}

  void visit(Vertex root) {
    members_ = graph_.earlier(root);
    if (members_.size() + 1 < best_.needed(root)) return;
    pace_.tick(around_.gather(members_));
    const std::size_t side = members_.size(), words = around_.bits().words;
    clique_ = {root};
    if (side == 0) return best_.offer(clique_);
    sets_.resize((side + 4) * words);
    for (std::size_t w = 0; w < words; ++w) sets_[2 * words + w] = word_below(side, w);
    BitWord* const all = &sets_[2 * words];
    words == 1   ? extend<1>(all)
    : words == 2 ? extend<2>(all)
    : words == 4 ? extend<4>(all)
                 : extend<0>(all);
  }

 private:
  struct Coloured {
    Vertex member, colour;
  };

  // With kWords of 0, rows have any length. The first two sets are then scratch.
  template <std::size_t kWords>
  void extend(BitWord* set) {
    const std::size_t words = kWords != 0 ? kWords : around_.bits().words, first = branches_.size();
    const BitWord* const rows = around_.bits().bits.data();
    std::array<BitWord, 2 * kWords> local;
    BitWord* const left = kWords != 0 ? local.data() : sets_.data();
    BitWord* const free = left + words;
    const std::size_t needed = best_.needed(clique_[0]);
    std::copy_n(set, words, left);
    Vertex colour = 0;
    while (std::any_of(left, left + words, [](BitWord word) { return word != 0; })) {
      const bool branches = ++colour + clique_.size() >= needed;
      std::copy_n(left, words, free);
#pragma GCC unroll 4
      for (std::size_t w = 0; w < words; ++w) {
        while (free[w] != 0) {
          const Vertex v = w * kBitWordBits + std::countr_zero(free[w]);
          left[w] ^= free[w] & -free[w];
          free[w] &= free[w] - 1;
          for (std::size_t later = w; later < words; ++later)
            free[later] &= ~rows[v * words + later];
          if (branches) branches_.push_back({v, colour});
        }
      }
    }
    pace_.tick(10 + 8 * words * colour);
    if (colour == 0 && clique_.size() >= needed) best_.offer(clique_);
    while (branches_.size() > first &&
           clique_.size() + branches_.back().colour >= best_.needed(clique_[0])) {
      const Vertex v = branches_.back().member;
      branches_.pop_back();
      for (std::size_t w = 0; w < words; ++w) set[words + w] = set[w] & rows[v * words + w];
      clique_.push_back(members_[v]);
      extend<kWords>(set + words);
      clique_.pop_back();
      set[v / kBitWordBits] &= ~(BitWord{1} << v % kBitWordBits);
    }
    branches_.resize(first);
  }

  const RankedGraph& graph_;
  BestClique& best_;
  Neighbourhood around_;
  Pace pace_;
  std::span<const Vertex> members_;
  std::vector<Vertex> clique_;
  std::vector<BitWord> sets_;
  std::vector<Coloured> branches_;
};

}  // namespace

std::vector<Vertex> find_largest_clique(const RankedGraph& graph, const Context& context) {
  constexpr std::size_t kMostTasks = 1 << 14;
  const std::size_t n = graph.vertex_count(), run = n / kMostTasks + 1, tasks = ceil_div(n, run);
  std::vector<std::unique_ptr<CliqueHunt>> hunts(thread_count(context));
  require_memory(context, false,
                 hunts.size() * (4.0 * n + 2 * AdjacencyBits::bytes_for(graph.most_earlier())),
                 "finding a largest clique");
  BestClique best;
  ProgressMeter meter(context, "searching", tasks);
  // The densest core comes first, and its clique rules out most later roots by their degrees.
  parallel_for(context, tasks, [&](std::size_t task, unsigned worker) {
    if (!hunts[worker]) hunts[worker] = std::make_unique<CliqueHunt>(graph, best, context);
    for (auto root = task * run; root < std::min(n, (task + 1) * run); ++root)
      hunts[worker]->visit(root);
    meter.advance(1);
  });
  return std::move(best.members);
}

}  // namespace camelot::detail
