#include "count/formulas/homomorphisms.hpp"

#include <type_traits>
#include <utility>

#include "count/search/placement.hpp"

namespace camelot::detail {
namespace {

using Memo = HomomorphismPlan::Memo;

// Below 2^64 and 2^128 by enough to cover rounding.
constexpr double kWordLimit = 1e19, kTallyLimit = 1e38;

// For samples. The caches of one root are full after a few passes over the edges.
constexpr std::size_t kStepsToFillCaches = 24, kMostOverdraft = 1 << 23;

template <class Value>
using Tables = std::array<std::vector<Value>, Pattern::kMaxVertices>;

// Sums over the images of the plan's root, or fills in the table of the part `target`.
template <class Value>
class PartCounter final : public RootVisitor {
 public:
  struct Entry {
    std::uint64_t stamp = 0;
    Value value = 0;
  };

  PartCounter(const Graph& graph, const HomomorphismPlan& plan, Tables<Value>& tables,
              unsigned target, const Context& context)
      : RootVisitor(context),
        graph_(graph),
        plan_(plan),
        tables_(tables),
        target_(target),
        placement_(graph, pace()) {
    note_sharing(target);
  }

  void visit(Vertex root) override {
    if (target_ == plan_.root) {
      total_ += product(target_, root);
    } else {
      place(plan_.parts[target_].key, root);
      tables_[target_][root] = sum(target_);
    }
  }

  Natural finish() override {
    if constexpr (std::is_same_v<Value, Tally>) {
      return as_natural(total_);
    } else {
      return total_;
    }
  }

 private:
  // Makes the caches below `slot`. Returns the guards of those that outlast the slot's image.
  VertexMask note_sharing(unsigned slot) {
    VertexMask guards = 0;
    for (const unsigned child : Members(plan_.parts[slot].children)) {
      const auto& part = plan_.parts[child];
      if (part.memo == Memo::table) continue;
      guards |= note_sharing(child);
      if (part.memo == Memo::none) continue;
      guards |= 1U << part.guard;
      caches_[child].resize(graph_.vertex_count());
    }
    guards &= ~(1U << slot);
    if (guards != 0) sharing_ |= 1U << slot;
    return guards;
  }

  void place(unsigned slot, Vertex v) {
    placement_.place(slot, v);
    stamps_[slot] = ++clock_;
  }

  // The maps of the part that starts at `slot`.
  Value sum(unsigned slot) {
    const auto& part = plan_.parts[slot];
    const auto images = placement_.candidates(part.joined, 0, 0, buffers_[slot]);
    if (part.children == 0) return images.size();
    Value total = 0;
    pace().tick(3 * images.size());
    if (pace().sampling()) {
      pace().sample_branch(
          images.size(), [&](std::size_t i) { total += product(slot, images[i]); },
          (sharing_ >> slot & 1) *
              std::min(kMostOverdraft, kStepsToFillCaches * graph_.edge_count()));
    } else {
      for (const Vertex v : images) total += product(slot, v);
    }
    return total;
  }

  // Those of them that send `slot` to `v`. The placement is left alone if all is in the memos.
  Value product(unsigned slot, Vertex v) {
    Value total = 1;
    bool placed = false;
    const auto search = [&](unsigned child) {
      if (!std::exchange(placed, true)) place(slot, v);
      return sum(child);
    };
    for (const unsigned child : Members(plan_.parts[slot].children)) {
      const auto& part = plan_.parts[child];
      if (part.memo == Memo::table) {
        total *= tables_[child][v];
      } else if (part.memo == Memo::none) {
        total *= search(child);
      } else {
        if (stamps_[child] != stamps_[part.guard] && part.memo == Memo::spread) spread(child);
        auto& entry = caches_[child][v];
        if (entry.stamp != stamps_[part.guard]) {
          if (part.memo == Memo::spread) return 0;
          entry = {stamps_[part.guard], search(child)};
        }
        total *= entry.value;
      }
      if (total == 0) break;
    }
    return total;
  }

  // A leaf is never placed, so its stamp records which image of the guard it was spread for.
  void spread(unsigned leaf) {
    const auto& part = plan_.parts[leaf];
    const auto stamp = stamps_[leaf] = stamps_[part.guard];
    Entry* const entries = caches_[leaf].data();
    const VertexMask others = part.joined & ~(1U << part.key);
    for (const Vertex u : placement_.candidates(others, 0, 0, buffers_[leaf])) {
      pace().tick(10 + 2 * graph_.neighbours(u).size());
      for (const Vertex v : graph_.neighbours(u)) {
        if (entries[v].stamp != stamp) entries[v] = {stamp, 0};
        entries[v].value += 1;
      }
    }
  }

  const Graph& graph_;
  const HomomorphismPlan& plan_;
  Tables<Value>& tables_;
  const unsigned target_;
  Placement placement_;
  VertexMask sharing_ = 0;  // The slots whose images share the work in a cache.
  std::uint64_t clock_ = 0;
  std::array<std::uint64_t, Pattern::kMaxVertices> stamps_{};  // When each slot was last placed.
  std::array<std::vector<Entry>, Pattern::kMaxVertices> caches_;
  std::array<std::vector<Vertex>, Pattern::kMaxVertices> buffers_;
  Value total_ = 0;
};

// Calls run(search, its share of the work) to fill in each table below `slot`, then its own, or for
// the root to count. The tables start as ones, so that a sample need not fill them.
template <class Value, class Run>
void for_each_pass(const Graph& graph, const HomomorphismPlan& plan, unsigned slot,
                   Tables<Value>& tables, const Context& context, const Run& run) {
  for (const unsigned child : Members(plan.parts[slot].children))
    for_each_pass(graph, plan, child, tables, context, run);
  const auto n = graph.vertex_count();
  if (plan.parts[slot].memo == Memo::table) {
    require_memory(context, false, static_cast<double>(sizeof(Value)) * n, "counting");
    tables[slot].assign(n, 1);
  } else if (slot != plan.root) {
    return;
  }
  double bytes = Placement::kBytesPerVertex, passes = 1;
  for (const auto& part : plan.parts) {
    passes += part.memo == Memo::table;
    if (part.memo == Memo::cache || part.memo == Memo::spread)
      bytes += sizeof(typename PartCounter<Value>::Entry);
  }
  run(RootSearch{n, bytes * n,
                 [&](const Context& own) {
                   return std::make_unique<PartCounter<Value>>(graph, plan, tables, slot, own);
                 }},
      1 / passes);
}

template <class Run>
void for_each_pass(const Graph& graph, const HomomorphismPlan& plan, const CostModel& model,
                   const Context& context, const Run& run) {
  // No connected shape has more homomorphisms than the star of its size (Sidorenko, 1994).
  const double most = model.moment(plan.size - 1);
  const auto with = [&](auto tables) {
    for_each_pass(graph, plan, plan.root, tables, context, run);
  };
  if (most < kWordLimit) return with(Tables<std::uint64_t>());
  most < kTallyLimit ? with(Tables<Tally>()) : with(Tables<Natural>());
}

}  // namespace

Natural count_homomorphisms(const Graph& graph, const HomomorphismPlan& plan,
                            const CostModel& model, const Pass& pass) {
  Natural count;  // The root's pass is the last.
  for_each_pass(graph, plan, model, pass.context, [&](const RootSearch& search, double share) {
    count = sum_over_roots(search, pass.part(share));
  });
  return count;
}

Estimate sample_homomorphisms(const Graph& graph, std::span<const Vertex> by_degree,
                              const HomomorphismPlan& plan, const CostModel& model,
                              const Context& context, double worth_seconds) {
  Estimate total;
  for_each_pass(graph, plan, model, context, [&](RootSearch search, double) {
    search.by_degree = by_degree;
    total += sample_roots(search, context, worth_seconds);
  });
  return total;
}

}  // namespace camelot::detail
