// Counting by a walk over neighbour lists.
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

}  // namespace

RootSearch list_search(const RankedGraph& graph, const Rules& rules, RootedTotals totals) {
  const auto n = graph.vertex_count();
  return {n, (ListWalk::kBytesPerVertex + sizeof(Vertex)) * n,
          [&graph, &rules, totals](const Context& context) {
            return std::make_unique<ListSearch>(graph, rules, totals, context);
          }};
}

}  // namespace camelot::detail
