// Chooses the order in which a search places a pattern's vertices, by the cost model.
#include <algorithm>
#include <limits>
#include <tuple>

#include "core/profile.hpp"
#include "count/search/search.hpp"
#include "graph/restating.hpp"

namespace camelot::detail {
namespace {

using Kind = Search::Kind;

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr auto kTimes = kProfile.count;

// Branch and bound over the orders of a shape's vertices.
class OrderPlanner {
 public:
  OrderPlanner(const Pattern& pattern, Kind kind, const CostModel& model, std::size_t most,
               Rooting rooting, bool for_gpu)
      : pattern_(pattern),
        shape_(Shape::of(pattern)),
        kind_(kind),
        model_(model),
        most_(most),
        rooting_(rooting),
        edge_first_(for_gpu || kind != Kind::bits || model.vertices() > 64 + 5 * model.degree(0)) {
    const double side = kind == Kind::local_bits ? model.degree(2) + 1 : model.vertices();
    words_ = static_cast<double>(AdjacencyBits::words_for(static_cast<std::size_t>(side)));
    words_ = std::min(words_, 4 + (words_ - 4) / 3);
    extend(0, 1, kTimes.ordered_word * model.moment(1));
  }

  [[nodiscard]] std::vector<Search> searches() const {
    std::vector<Search> found;
    found.reserve(best_.size());
    for (const auto& order : best_)
      found.push_back({kind_, renumbered(pattern_, order.vertices), rooting_, order.seconds});
    return found;
  }

 private:
  using Vertices = std::array<unsigned, Pattern::kMaxVertices>;
  struct Order {
    Vertices vertices;
    Shape shape;
    double seconds;
  };
  struct Choice {
    unsigned vertex;
    double maps, seconds;
  };

  // The share of maps that meet the order conditions within `placed`. The conditions form a forest,
  // so this is the hook length formula.
  [[nodiscard]] double ordered_share(VertexMask placed, unsigned depth) const {
    double share = 1;
    for (unsigned i = 0; i < depth; ++i) share /= size_of(orbits_[i] & placed);
    return share;
  }

  [[nodiscard]] Choice choose(VertexMask placed, unsigned v, double maps) const {
    const unsigned depth = size_of(placed);
    const unsigned later = shape_.size - depth - 1;
    const auto step = model_.step(shape_, placed, v, pattern_.is_induced());
    const double before = maps * ordered_share(placed, depth);
    const double after = maps * step.found * ordered_share(placed | 1U << v, depth);
    const VertexMask last = shape_.all() & ~placed & ~(1U << v);
    double seconds = 0;
    if (kind_ == Kind::local_bits ? depth <= 2 : kind_ != Kind::bits) {
      seconds = before * step.seconds;
    } else if (later > 1) {
      seconds = after * (later + 1) * (kTimes.node + words_ * kTimes.word);
    } else if (later == 1 && (pattern_.is_induced() || (shape_.rows[v] & last) != 0)) {
      seconds = after * (kTimes.last_row + words_ * kTimes.word);
    }
    return {v, maps * step.found, seconds};
  }

  [[nodiscard]] VertexMask allowed(VertexMask placed) const {
    const VertexMask left = shape_.all() & ~placed;
    const unsigned depth = size_of(placed);
    if (depth < rooted_slots(rooting_)) return 1U << depth;
    if (!edge_first_ || shape_.edge_count() == 0 || depth > 1) return left;
    if (placed != 0) return shape_.neighbours(placed) != 0 ? shape_.neighbours(placed) : left;
    const unsigned least = kind_ == Kind::local_bits ? shape_.size - 1 : 1;
    VertexMask firsts = 0;
    for (const unsigned v : Members(left)) firsts |= VertexMask{shape_.degree(v) >= least} << v;
    return firsts;
  }

  [[nodiscard]] double bound() const {
    return best_.size() < most_ ? kNever : best_.back().seconds;
  }

  void extend(VertexMask placed, double maps, double seconds) {
    const unsigned depth = size_of(placed);
    if (depth == shape_.size) return keep(seconds);
    std::vector<Choice> choices;
    for (const unsigned v : Members(shape_.without_twins(allowed(placed)))) {
      choices.push_back(choose(placed, v, maps));
    }
    std::ranges::sort(choices, {}, [&](const Choice& choice) {
      return std::tuple(choice.maps, -static_cast<int>(shape_.degree(choice.vertex)),
                        choice.vertex);
    });
    VertexMask seen = 0;  // Vertices of one orbit lead to the same searches.
    for (const auto& choice : choices) {
      if (seconds + choice.seconds >= bound() || (seen >> choice.vertex & 1) != 0) continue;
      if (!best_.empty() && !CostModel::worth_planning(++tried_, best_.front().seconds)) return;
      order_[depth] = choice.vertex;
      seen |= orbits_[depth] = orbit(shape_, choice.vertex, placed);
      extend(placed | 1U << choice.vertex, choice.maps, seconds + choice.seconds);
    }
  }

  void keep(double seconds) {
    // The last two are counted together, so their order makes no other search.
    Vertices swapped = order_;
    if (shape_.size > 1 + rooted_slots(rooting_))
      std::swap(swapped[shape_.size - 2], swapped[shape_.size - 1]);
    const auto twin =
        std::ranges::find(best_, shape_.select({swapped.data(), shape_.size}), &Order::shape);
    if (twin != best_.end() && twin->seconds <= seconds) return;
    if (twin != best_.end()) best_.erase(twin);
    best_.insert(std::ranges::upper_bound(best_, seconds, {}, &Order::seconds),
                 {order_, shape_.select({order_.data(), shape_.size}), seconds});
    if (best_.size() > most_) best_.pop_back();
  }

  const Pattern& pattern_;
  const Shape shape_;
  const Kind kind_;
  const CostModel& model_;
  const std::size_t most_;
  const Rooting rooting_;
  const bool edge_first_;  // The GPU shares its work by edges, and large graphs have few.
  std::vector<Order> best_;
  double words_ = 0;
  double tried_ = 0;
  Vertices order_{};
  // Each vertex's orbit under the automorphisms that fix those before it.
  std::array<VertexMask, Pattern::kMaxVertices> orbits_{};
};

}  // namespace

std::vector<Search> plan_orders(const Pattern& pattern, Kind kind, const CostModel& model,
                                std::size_t most, Rooting rooting, bool for_gpu) {
  if (kind != Kind::lists && pattern.vertex_count() < 3) return {};
  const Shape shape = Shape::of(pattern);
  if (rooting != Rooting::none && kind == Kind::local_bits && shape.degree(0) + 1 < shape.size)
    return {};
  if (kind == Kind::local_bits && (shape.edge_count() == 0 || !shape.is_plain())) return {};
  return OrderPlanner(pattern, kind, model, most, rooting, for_gpu).searches();
}

}  // namespace camelot::detail
