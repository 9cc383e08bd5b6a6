// Counting by a walk over neighbour lists.
#include <bit>

#include "count/search/list_walk.hpp"
#include "count/search/search.hpp"

namespace camelot::detail {
namespace {

class ListSearch final : public RootVisitor {
 public:
  ListSearch(const RankedGraph& graph, const Rules& rules, RootedTotals totals,
             const Context& context)
      : RootVisitor(context),
        graph_(graph.view()),
        totals_(totals),
        size_(rules.size),
        walk_(graph.graph(), rules, pace()) {}

  void visit(Vertex root) override {
    const unsigned rooted = totals_.by_arc != nullptr ? 2 : 1;
    walk_.walk_from(root, rooted, [&] {
      Tally maps = rooted == size_;
      if (rooted < size_)
        walk_.walk(rooted, size_ - 1, [&] { maps += walk_.count(size_ - 1, size_ - 1); });
      maps_ += maps;
      if (totals_.by_root != nullptr) totals_.by_root[root] += maps;
      if (rooted == 2)
        totals_.by_arc[graph_.starts[root] + graph_.place(root, walk_.image(1))] += maps;
    });
  }
  Natural finish() override { return as_natural(maps_); }

 private:
  const GraphView graph_;
  const RootedTotals totals_;
  const unsigned size_;
  ListWalk walk_;
  Tally maps_ = 0;
};

class MeetingSearch final : public RootVisitor {
 public:
  MeetingSearch(const RankedGraph& graph, const Rules& rules, const Context& context)
      : RootVisitor(context),
        graph_(graph),
        rules_(rules),
        last_(rules.size - 1),
        anchors_(rules.joined[last_] & ~(1U << (last_ - 1))),
        walk_(graph.graph(), rules, pace()),
        meetings_(graph.vertex_count()) {}

  void visit(Vertex root) override {
    const unsigned anchored = std::bit_width(anchors_);
    walk_.walk_from(root, anchored, [&] {
      stale_ = true;
      if (pace().sampling()) fill_meetings();  // Or the sample would charge each branch for it.
      walk_.walk(anchored, last_ - 1, [&] { count_last_two(); });
    });
  }
  Natural finish() override { return as_natural(maps_); }

 private:
  void count_last_two() {
    const auto found = walk_.candidates(last_ - 1, last_ - 1);
    if (found.empty()) return;
    if (stale_) fill_meetings();
    pace().tick(5 + found.size());
    VertexMask taken = 0;  // The slots whose images are among the ends, and may not be used again.
    const Vertex least = walk_.least(last_ - 1, last_);
    for (const unsigned i : Members(rules_.clashes(last_ - 1, last_))) {
      const Vertex v = walk_.image(i);
      bool is_end = v >= least;
      for (const unsigned j : Members(anchors_ & ~rules_.joined[i]))
        is_end = is_end && walk_.touches(j, v);
      if (is_end) taken |= 1U << i;
    }
    const VertexMask surely_met = taken & rules_.joined[last_ - 1];
    const Vertex always = std::popcount(surely_met);
    const VertexMask possible = rules_.clashes(last_ - 1, last_ - 1);
    std::uint64_t count = 0;
    for (const Vertex v : found) {
      if (meetings_[v] == always || !walk_.is_fresh(v, possible)) continue;
      count += meetings_[v] - always;
      for (const unsigned i : Members(taken & ~surely_met)) count -= walk_.touches(i, v);
    }
    maps_ += count;
  }

  void fill_meetings() {
    stale_ = false;
    for (const Vertex end : ends_) {
      for (const Vertex v : graph_.neighbours(end)) meetings_[v] = 0;
    }
    const auto ends = walk_.candidates(std::bit_width(anchors_), last_);
    ends_.assign(ends.begin(), ends.end());
    for (const Vertex end : ends_) {
      pace().tick(10 + graph_.neighbours(end).size());
      for (const Vertex v : graph_.neighbours(end)) ++meetings_[v];
    }
  }

  const RankedGraph& graph_;
  const Rules rules_;
  const unsigned last_;
  // The last vertex's neighbours other than the one before it, the candidates that they leave it,
  // and how many of those each vertex is joined to.
  const VertexMask anchors_;
  ListWalk walk_;
  std::vector<Vertex> ends_, meetings_;
  bool stale_ = true;
  Tally maps_ = 0;
};

}  // namespace

RootSearch list_search(const RankedGraph& graph, const Rules& rules, bool meeting,
                       RootedTotals totals) {
  const auto n = graph.vertex_count();
  return {
      n, (ListWalk::kBytesPerVertex + sizeof(Vertex)) * n,
      [&graph, &rules, meeting, totals](const Context& context) -> std::unique_ptr<RootVisitor> {
        if (meeting) return std::make_unique<MeetingSearch>(graph, rules, context);
        return std::make_unique<ListSearch>(graph, rules, totals, context);
      }};
}

}  // namespace camelot::detail
