#include "scheme/tuples/tuple_split.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "graph/shape.hpp"

namespace camelot::detail {
namespace {

// The sum over the edges of their ends' common neighbours, over 3.
double estimate_triangles(const Graph& graph) {
  constexpr std::size_t kSamples = 500;
  const std::size_t stride = 2 * graph.edge_count() / kSamples + 1;
  double common = 0;
  std::size_t skip = stride / 2;
  for (Vertex u = 0; u < graph.vertex_count(); ++u) {
    const auto neighbours = graph.neighbours(u);
    for (; skip < neighbours.size(); skip += stride) {
      const auto others = graph.neighbours(neighbours[skip]);
      const bool fewer = others.size() < neighbours.size();
      for (const Vertex w : fewer ? others : neighbours) {
        common += std::ranges::binary_search(fewer ? neighbours : others, w) ? 1 : 0;
      }
    }
    skip -= neighbours.size();
  }
  return common * stride / 6;
}

class LengthEstimator {
 public:
  LengthEstimator(const Graph& graph, const Pattern& pattern) : conditions_(pattern) {
    const double n = graph.vertex_count();
    const double m = graph.edge_count();
    double wedges = 0;
    for (Vertex v = 0; v < graph.vertex_count(); ++v) {
      const double degree = graph.neighbours(v).size();
      wedges += degree * (degree - 1) / 2;
    }
    const double three = std::min(estimate_triangles(graph), wedges / 3);
    const double two = wedges - 3 * three;
    const double one = std::max(0.0, m * (n - 2) - 2 * two - 3 * three);
    const double none = std::max(0.0, n * (n - 1) * (n - 2) / 6 - one - two - three);
    tuples_ = {{{n}, {n * (n - 1) - 2 * m, 2 * m}, {6 * none, 2 * one, 2 * two, 6 * three}}};
  }

  [[nodiscard]] double operator()(const std::vector<unsigned>& group) const {
    constexpr std::pair<unsigned, unsigned> kPairs[] = {{0, 1}, {0, 2}, {1, 2}};
    const auto pairs = std::span(kPairs).first(group.size() * (group.size() - 1) / 2);
    // Every order of the images is taken to be as likely as any other.
    double total = 0;
    double orders = 0;
    Tuple ranks{0, 1, 2};
    do {
      ++orders;
      for (unsigned edges = 0; edges < 1U << pairs.size(); ++edges) {
        bool allowed = true;
        for (unsigned i = 0; i < pairs.size(); ++i) {
          const auto [a, b] = pairs[i];
          allowed =
              allowed &&
              conditions_(group[a], group[b]).allows(ranks[a], ranks[b], (edges >> i & 1) != 0);
        }
        if (allowed) total += tuples_[group.size() - 1][std::popcount(edges)];
      }
    } while (std::ranges::next_permutation(ranks).found);
    return total / orders;
  }

 private:
  Conditions conditions_;
  // The tuples of each size whose pairs are joined in one given way, by the number of edges.
  std::array<std::array<double, 4>, kMaxGroupSize> tuples_{};
};

// The members in an order that lets the search follow edges as early as it can.
std::vector<unsigned> search_order(const Pattern& pattern, VertexMask members) {
  std::vector<unsigned> group;
  for (const unsigned v : Members(members)) group.push_back(v);
  if (group.size() == 3 && !pattern.adjacent(group[0], group[1])) {
    if (pattern.adjacent(group[0], group[2])) {
      std::swap(group[1], group[2]);
    } else if (pattern.adjacent(group[1], group[2])) {
      std::ranges::rotate(group, group.begin() + 1);
    }
  }
  return group;
}

double split_cost(std::array<double, 3> lengths, unsigned levels, double entry_macs) {
  std::ranges::sort(lengths, std::greater());
  const auto side = [&](int i) {
    return std::ceil(std::ldexp(lengths[i], -static_cast<int>(levels)));
  };
  return side(0) * side(1) * side(2) +
         entry_macs * (side(0) * side(1) + (side(0) + side(1)) * side(2));
}

}  // namespace

Groups cheapest_split(const Graph& graph, const Pattern& pattern, unsigned levels,
                      double entry_macs) {
  const LengthEstimator estimate(graph, pattern);
  const VertexMask all = Shape::of(pattern).all();
  const auto is_group = [](VertexMask mask) {
    return mask != 0 && std::popcount(mask) <= static_cast<int>(kMaxGroupSize);
  };
  std::vector<double> lengths(all);
  for (VertexMask mask = 1; mask < all; ++mask) {
    if (is_group(mask)) lengths[mask] = estimate(search_order(pattern, mask));
  }

  Groups best;
  double least = std::numeric_limits<double>::infinity();
  for (VertexMask first = 1; first < all; first += 2) {
    if (!is_group(first)) continue;
    const VertexMask rest = all ^ first;
    for (VertexMask third = rest; third > (rest ^ third); third = (third - 1) & rest) {
      const VertexMask second = rest ^ third;
      if (!is_group(second) || !is_group(third)) continue;
      const double here =
          split_cost({lengths[first], lengths[second], lengths[third]}, levels, entry_macs);
      if (here < least) {
        least = here;
        best = {search_order(pattern, first), search_order(pattern, second),
                search_order(pattern, third)};
      }
    }
  }
  return best;
}

}  // namespace camelot::detail
