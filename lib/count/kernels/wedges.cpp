#include "count/kernels/wedges.hpp"

#include <vector>

namespace camelot::detail {
namespace {

// A team of one thread.
class WedgeVisitor final : public RootVisitor {
 public:
  WedgeVisitor(const GraphView& graph, unsigned length, WedgeSums& total, const Context& context)
      : RootVisitor(context),
        table(graph.vertex_count),
        reached(graph.vertex_count + 1),
        graph_(graph),
        length_(length),
        total_(total) {}

  void visit(Vertex root) override { sum_cycles(graph_, length_, root, *this); }
  Natural finish() override {
    total_.plus += sums.plus;
    total_.minus += sums.minus;
    return 0;
  }

  static constexpr Vertex thread = 0, threads = 1, group = 0, groups = 1, lane = 0, lanes = 1;
  static void sync() {}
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
  const GraphView graph_;
  const unsigned length_;
  WedgeSums& total_;
  std::size_t reached_count_ = 0;
};

}  // namespace

bool is_wedge_cycle(const Shape& shape) {
  bool cycle = shape.size == 4 || shape.size == 5;
  for (unsigned v = 0; v < shape.size; ++v) cycle &= shape.degree(v) == 2;
  return cycle;
}

RootSearch cycle_search(const RankedGraph& graph, unsigned length, WedgeSums& sums) {
  return {graph.vertex_count(), 2.0 * sizeof(Vertex) * graph.vertex_count(),
          [&graph, length, &sums](const Context& context) {
            return std::make_unique<WedgeVisitor>(graph.view(), length, sums, context);
          }};
}

}  // namespace camelot::detail
