#include "count/kernels/wedges.hpp"

#include <algorithm>
#include <span>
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
  // Where they are many, so that their lists are read in the order of memory.
  void sort_reached(Vertex root) {
    constexpr std::size_t kSparse = 16;
    if (kSparse * reached_count_ < table.size() - root) return;
    forget();
    for (Vertex v = root + 1; v < table.size(); ++v) reach(v, table[v] != 0);
  }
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

// A copy of K2,3 is two twins and three of their common neighbours. The root is the later twin, so
// the other is among the first entries of each list, which end at the root itself.
class TwinVisitor final : public RootVisitor {
 public:
  TwinVisitor(const GraphView& graph, bool with_edge, WedgeSums& total, const Context& context)
      : RootVisitor(context),
        graph_(graph),
        with_edge_(with_edge),
        total_(total),
        wedges_(graph.vertex_count),
        thirds_(graph.vertex_count),
        is_near_(graph.vertex_count) {}

  void visit(Vertex root) override {
    const std::span around(graph_.list(root), graph_.degree(root));
    if (around.size() < 3) return;
    const std::uint64_t zero = zero_;
    zero_ += around.size();
    Tally twice = 0;
    for (const Vertex middle : around) {
      const Vertex *const list = graph_.list(middle), *twin = list;
      for (; *twin < root; ++twin) {
        const std::uint64_t before = std::max(wedges_[*twin], zero) - zero;
        wedges_[*twin] = zero + before + 1;
        if (!with_edge_) twice += before * (before - 1);
      }
      pace().tick(10 + 2 * (twin - list));
    }
    twice_ += twice;
    if (!with_edge_) return;
    for (const Vertex v : around) is_near_[v] = 1;
    pace().branch(around.size(), [&](std::size_t i) { add_edges(root, around[i], zero); });
    for (const Vertex v : around) is_near_[v] = 0;
  }
  Natural finish() override {
    total_.plus += twice_;
    return 0;
  }

 private:
  // Those copies whose extra edge joins `middle` to an earlier neighbour of the root.
  void add_edges(Vertex root, Vertex middle, std::uint64_t zero) {
    const Vertex *const list = graph_.list(middle), *end = list;
    for (const Vertex other : std::span(list, graph_.earlier[middle])) {
      if (is_near_[other] == 0) continue;
      // An entry is read only where `other` makes a second wedge.
      for (; *end < root; ++end) thirds_[*end] = wedges_[*end] - zero - 2;
      const Vertex *const first = graph_.list(other), *twin = first;
      std::uint64_t copies = 0;
      for (; *twin < root; ++twin) copies += thirds_[*twin];
      twice_ += Tally{copies} * 2;
      pace().tick(10 + (twin - first));
    }
    for (const Vertex twin : std::span(list, end)) thirds_[twin] = 0;
    pace().tick(10 + graph_.earlier[middle] + 2 * (end - list));
  }

  const GraphView graph_;
  const bool with_edge_;
  WedgeSums& total_;
  // The wedges to each twin count up from a zero that rises with each root, so none is cleared.
  std::vector<std::uint64_t> wedges_;
  std::uint64_t zero_ = 0;
  std::vector<Vertex> thirds_;  // The ways to choose the third common neighbour.
  std::vector<std::uint8_t> is_near_;
  Tally twice_ = 0;
};

// A house is a square and a triangle on one of its edges. One pass finds each arc's triangles, and
// the next adds up those of every square, which are two wedges from its first vertex.
class HouseVisitor final : public RootVisitor {
 public:
  enum class Part { roofs, squares, sample };

  HouseVisitor(const GraphView& graph, Part part, Vertex* roofs, WedgeSums& total,
               const Context& context)
      : RootVisitor(context),
        graph_(graph),
        part_(part),
        roofs_(roofs),
        total_(total),
        is_near_(part == Part::squares ? 0 : graph.vertex_count),
        ends_(part == Part::roofs ? 0 : graph.vertex_count) {}

  void visit(Vertex root) override {
    if (graph_.earlier[root] == graph_.degree(root)) return;
    if (part_ != Part::squares) find_roofs(root);
    // Any numbers take as long as the true ones.
    if (part_ != Part::roofs) add_squares(root, part_ == Part::sample ? graph_.lists : roofs_);
  }
  Natural finish() override {
    total_ = total_ + sums_;
    return 0;
  }

 private:
  // Of the wedges to one vertex from the last root that had any.
  struct End {
    Vertex root = ~Vertex{0}, wedges = 0;
    std::uint64_t roofs = 0;
  };

  void find_roofs(Vertex root) {
    const std::span around(graph_.list(root), graph_.degree(root));
    for (const Vertex v : around) is_near_[v] = 1;
    for (std::size_t i = graph_.earlier[root]; i < around.size(); ++i) {
      const Vertex other = around[i];
      Vertex common = 0;
      for (const Vertex v : std::span(graph_.list(other), graph_.degree(other)))
        common += is_near_[v];
      pace().tick(10 + graph_.degree(other) / 2);
      if (common == 0 || part_ == Part::sample) continue;
      roofs_[graph_.starts[root] + i] = common;
      roofs_[graph_.starts[other] +
             GraphView::place_in(graph_.list(other), graph_.earlier[other], root)] = common;
    }
    for (const Vertex v : around) is_near_[v] = 0;
  }

  void add_squares(Vertex root, const Vertex* roofs) {
    End* const ends = ends_.data();
    Tally sum = 0;
    for (auto first = graph_.starts[root] + graph_.earlier[root]; first < graph_.starts[root + 1];
         ++first) {
      const std::uint64_t near = roofs[first];
      // A roof that is one of the square's own vertices makes a diamond.
      sums_.minus += Tally{near * (near - 1)} * 4;
      const auto last = graph_.starts[graph_.lists[first] + 1] - 1;
      auto second = last;
      for (; graph_.lists[second] != root; --second) {
        End& end = ends[graph_.lists[second]];
        const std::uint64_t kept = -std::uint64_t{end.root == root}, own = near + roofs[second];
        const std::uint64_t wedges = end.wedges & kept, before = end.roofs & kept;
        sum += Tally{own} * wedges + before;
        end = {root, static_cast<Vertex>(wedges + 1), before + own};
      }
      pace().tick(10 + 2 * (last - second));
    }
    sums_.plus += 2 * sum;
  }

  const GraphView graph_;
  const Part part_;
  Vertex* const roofs_;
  WedgeSums &total_, sums_;
  std::vector<std::uint8_t> is_near_;
  std::vector<End> ends_;
};

RootSearch house_search(const RankedGraph& graph, HouseVisitor::Part part, Vertex* roofs,
                        WedgeSums& sums) {
  return {graph.vertex_count(), 17.0 * graph.vertex_count(),
          [=, &graph, &sums](const Context& context) {
            return std::make_unique<HouseVisitor>(graph.view(), part, roofs, sums, context);
          }};
}

}  // namespace

bool is_house(const Shape& shape) {
  static const Shape house = Shape::of(Pattern::parse("house"));
  return isomorphic(shape, house);
}

bool is_wedge_cycle(const Shape& shape) {
  bool cycle = shape.size == 4 || shape.size == 5;
  for (unsigned v = 0; v < shape.size; ++v) cycle &= shape.degree(v) == 2;
  return cycle;
}

bool has_wedge_twins(const Shape& shape) {
  if (shape.size != 5 || shape.edge_count() > 7) return false;
  for (unsigned v = 0; v < shape.size; ++v) {
    if (shape.degree(v) == 3 && std::ranges::count(shape.rows, shape.rows[v]) == 2) return true;
  }
  return false;
}

RootSearch wedge_search(const RankedGraph& graph, const Shape& shape, WedgeSums& sums) {
  if (is_house(shape)) return house_search(graph, HouseVisitor::Part::sample, nullptr, sums);
  const bool cycle = is_wedge_cycle(shape);
  return {graph.vertex_count(), (cycle ? 8.0 : 13.0) * graph.vertex_count(),
          [&graph, shape, cycle, &sums](const Context& context) -> std::unique_ptr<RootVisitor> {
            if (cycle)
              return std::make_unique<WedgeVisitor>(graph.view(), shape.size, sums, context);
            return std::make_unique<TwinVisitor>(graph.view(), shape.edge_count() == 7, sums,
                                                 context);
          }};
}

WedgeSums sum_wedges(const RankedGraph& graph, const Shape& shape, const Pass& pass) {
  WedgeSums sums;
  if (!is_house(shape)) return sum_over_roots(wedge_search(graph, shape, sums), pass), sums;
  constexpr double kRoofsShare = 0.4;
  const std::size_t edges = graph.graph().edge_count(), bytes = 2 * edges * sizeof(Vertex);
  require_memory(pass.context, false, bytes * (pass.peers == nullptr ? 1 : 2), "counting");
  std::vector<Vertex> roofs(2 * edges);
  sum_over_roots(house_search(graph, HouseVisitor::Part::roofs, roofs.data(), sums),
                 pass.part(kRoofsShare));
  if (pass.peers != nullptr) {
    std::vector<std::uint64_t> pairs(edges);  // Each entry is one peer's, so no sum carries.
    std::ranges::copy(std::as_bytes(std::span(roofs)),
                      std::as_writable_bytes(std::span(pairs)).begin());
    pass.peers->add_up(std::span(pairs));
    std::ranges::copy(std::as_bytes(std::span(pairs)),
                      std::as_writable_bytes(std::span(roofs)).begin());
  }
  sum_over_roots(house_search(graph, HouseVisitor::Part::squares, roofs.data(), sums),
                 pass.part(1 - kRoofsShare));
  return sums;
}

}  // namespace camelot::detail
