#include "count/kernels/wedges.hpp"

#include <array>
#include <vector>

namespace camelot::detail {
namespace {

// A team of one thread.
class WedgeVisitor final : public RootVisitor {
 public:
  using Routine = void (*)(const WedgeJob&, Vertex, WedgeVisitor&);

  WedgeVisitor(const WedgeJob& job, Routine routine, WedgeSums& total, const Context& context)
      : RootVisitor(context),
        table(job.graph.vertex_count),
        reached(job.graph.vertex_count + 1),
        job_(job),
        routine_(routine),
        total_(total) {}

  void visit(Vertex root) override { routine_(job_, root, *this); }
  Natural finish() override {
    total_.plus += sums.plus;
    total_.minus += sums.minus;
    return 0;
  }

  static constexpr Vertex thread = 0, threads = 1, group = 0, groups = 1, lane = 0, lanes = 1;
  static void sync() {}
  static Vertex group_sum(Vertex term) { return term; }
  static Vertex increment(Vertex& word) { return word++; }
  void reach(Vertex v, bool fresh) {
    reached[reached_count_] = v;
    reached_count_ += fresh;
  }
  [[nodiscard]] Vertex reached_count() const { return reached_count_; }
  void forget() { reached_count_ = 0; }
  bool tick(std::size_t steps) {
    pace().tick(steps);  // It throws instead.
    return false;
  }

  std::vector<Vertex> table, reached;
  WedgeSums sums;

 private:
  const WedgeJob& job_;
  Routine routine_;
  WedgeSums& total_;
  std::size_t reached_count_ = 0;
};

// Calls run(search, its share of the work) for each pass.
template <class Run>
WedgeSums for_each_pass(const RankedGraph& graph, WedgeShape shape, const Context& context,
                        const Run& run) {
  const std::size_t arcs = shape == WedgeShape::house ? 2 * graph.graph().edge_count() : 0;
  require_memory(context, false, 1.0 * sizeof(Vertex) * arcs, "counting");
  std::vector<Vertex> triangles(arcs);
  const WedgeJob job{shape, graph.view(), triangles.data()};
  WedgeSums sums;
  const auto pass = [&](WedgeVisitor::Routine routine) {
    run(RootSearch{graph.vertex_count(), 2.0 * sizeof(Vertex) * graph.vertex_count(),
                   [&](const Context& own) {
                     return std::make_unique<WedgeVisitor>(job, routine, sums, own);
                   }},
        job.has_edge_pass() && job.has_wedge_pass() ? 0.5 : 1);
  };
  if (job.has_edge_pass()) pass(sum_over_edges<WedgeVisitor>);
  if (job.has_wedge_pass()) pass(sum_over_wedges<WedgeVisitor>);
  return sums;
}

}  // namespace

std::optional<WedgeShape> wedge_shape(const Shape& shape) {
  const auto named = [](const char* text) { return Shape::of(Pattern::parse(text)); };
  static const std::array kShapes{named("paw"),    named("diamond"), named("0-1,1-2,2-0,0-3,1-4"),
                                  named("K1,1,3"), named("C4"),      named("0-1,1-2,2-3,3-0,0-4"),
                                  named("house"),  named("C5")};
  for (std::size_t i = 0; i < kShapes.size(); ++i) {
    if (isomorphic(shape, kShapes[i])) return static_cast<WedgeShape>(i);
  }
  return std::nullopt;
}

Natural count_by_wedges(const RankedGraph& graph, WedgeShape shape, const Pass& pass) {
  const auto sums = for_each_pass(
      graph, shape, pass.context,
      [&](const RootSearch& search, double share) { sum_over_roots(search, pass.part(share)); });
  return as_natural(sums.copies());
}

Estimate sample_wedges(const RankedGraph& graph, WedgeShape shape, const Context& context) {
  Estimate total;
  for_each_pass(graph, shape, context,
                [&](const RootSearch& search, double) { total += sample_roots(search, context); });
  return total;
}

}  // namespace camelot::detail
