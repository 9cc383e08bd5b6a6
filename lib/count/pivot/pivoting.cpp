#include "count/pivot/pivoting.hpp"

#include <deque>
#include <optional>
#include <utility>

#include "count/kernels/targets.hpp"

#include "graph/graph_access.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "count/pivot/pivoting.cpp"
#include <hwy/foreach_target.h>

#include "count/pivot/word_triangles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

class CliqueSearch final : public RootVisitor {
 public:
  // With no `result`, the sizes are of the cliques among each edge's common neighbours.
  CliqueSearch(const RankedGraph& graph, CliqueSizes sizes, CliqueWays* result, Natural* by_arc,
               const Context& context)
      : RootVisitor(context),
        graph_(graph),
        sizes_(sizes),
        result_(result),
        by_arc_(by_arc),
        local_(graph),
        stride_(graph.most_earlier() + 2) {}

  void visit(Vertex root) override {
    if (result_ != nullptr && goes_by_middles(graph_, sizes_)) {
      (void)level(0);
      ways(3, 0) += local_.count_between(root, pace());
      return;
    }
    // Roots come in runs.
    if (graph_.vertex_count() > kCachedVertices && root + 2 < graph_.vertex_count())
      local_.prefetch(graph_.earlier(root + 1), graph_.earlier(root + 2));
    if (result_ != nullptr) return search_among(graph_.earlier(root), 1);
    const auto earlier = graph_.earlier(root);
    pace().branch(earlier.size(), [&](std::size_t i) HWY_ATTR {
      Natural count = count_around(root, earlier[i]);
      if (!pace().sampling()) by_arc_[graph_.start(root) + i] = std::move(count);
    });
  }

  Natural finish() override {
    if (result_ != nullptr) move_ways(*result_, stride_);
    return 0;
  }

 private:
  static constexpr unsigned kLeafSize = 3;

  void search_among(std::span<const Vertex> members, unsigned held) {
    if (held + members.size() < sizes_.least) return;
    Level& first = level(0);
    std::size_t steps = 0;
    if (held + kLeafSize == sizes_.least && sizes_.least == sizes_.most) {
      ways(sizes_.most, 0) += local_.count_triangles(members, pace());
      return;
    }
    if (members.size() >= 2 && held + kLeafSize <= sizes_.most) {
      pace().tick(local_.gather(members));
      return start(local_.bits(), first, held, 0);
    }
    ways(held, 0) += 1;
    ways(held + 1, 0) += members.size();
    if (members.size() >= 2 && held + 2 <= sizes_.most)
      ways(held + 2, 0) += local_.count_edges(members, steps);
    pace().tick(steps);
  }

  Natural count_around(Vertex u, Vertex v) {
    // Two hubs may have too many common neighbours for one matrix.
    constexpr std::size_t kMostAtOnce = 512;
    const auto meet = [&](std::span<const Vertex> few, std::span<const Vertex> many, auto& both)
                          HWY_ATTR {
                            both.clear();
                            pace().tick(10 * few.size());
                            for (const Vertex w : few) {
                              if (std::ranges::binary_search(many, w)) both.push_back(w);
                            }
                          };
    meet(graph_.neighbours(u), graph_.neighbours(v), common_);
    if (common_.size() < sizes_.least) return 0;
    if (common_.size() <= kMostAtOnce) {
      search_among(common_, 0);
    } else {
      for (const Vertex w : common_) {
        meet(graph_.earlier(w), common_, inner_);
        search_among(inner_, 1);
      }
    }
    CliqueWays found;
    move_ways(found, std::min(stride_, common_.size() + 1));
    auto counts = found.counts(sizes_.most);
    return sizes_.most < counts.size() ? std::move(counts.back()) : 0;
  }

  void move_ways(CliqueWays& to, std::size_t pivot_end) {
    for (std::size_t held = 0; held * stride_ < ways_.size(); ++held) {
      for (std::size_t pivots = 0; pivots < pivot_end; ++pivots)
        to.add(held, pivots, std::exchange(ways(held, pivots), 0));
    }
  }

  // What a node needs, by the number of vertices held.
  struct Level {
    AdjacencyBits smaller;
    AlignedWords whole, sets;
    std::vector<Vertex> pivots;  // Of each of the sets.
  };

  HWY_INLINE Level& level(unsigned held) {
    if (held >= level_count_) {
      levels_.resize(level_count_ = held + 1);
      ways_.resize((level_count_ + 2 * kLeafSize) * stride_);
    }
    return levels_[held];
  }
  HWY_INLINE Tally& ways(unsigned held, std::size_t pivots) {
    return ways_[held * stride_ + pivots];
  }

  // Searches among all the vertices of `matrix`.
  void start(const AdjacencyBits& matrix, Level& room, unsigned held, std::size_t pivots) {
    room.whole.grow(matrix.words);
    with_rows(matrix, [&](auto rows) HWY_ATTR {
      rows.fill(room.whole.data());
      extend(rows, room.whole.data(), held, pivots);
    });
  }

  // Counts the cliques that the held vertices make with members of `set`, which it overwrites.
  template <class Rows>
  void extend(const Rows rows, BitWord* set, unsigned held, std::size_t pivots) {
    const auto members = rows.size(set);
    if (held + pivots + members < sizes_.least) return;
    Level& room = level(held);
    if (members > 1 && 2 * AdjacencyBits::words_for(members) <= rows.words()) {
      pace().tick(20 + 2 * members * std::min(members, rows.words()));
      rows.compact(set, room.smaller);
      return start(room.smaller, room, held, pivots);
    }
    if (held + kLeafSize == sizes_.most) return count_leaf(rows, set, held, pivots, room);

    // The cliques with none of the `others` are those of the rest, with or without the pivot.
    room.pivots.clear();
    room.sets.grow((members + 1) * rows.words());
    BitWord* const others = room.sets.data();
    const auto child = [&](std::size_t i) HWY_ATTR { return others + (i + 1) * rows.words(); };
    for (bool more = true; more; pivots += more) {
      const auto pivot = choose_pivot(rows, set, held, pivots);
      more = pivot.has_value();
      if (more) erase_bit(set, *pivot);
      for (std::size_t w = 0; w < rows.words(); ++w)
        others[w] = set[w] & ~(more ? rows.row(*pivot)[w] : 0);
      for (std::size_t w = rows.words(); w-- > 0;) {
        while (others[w] != 0) {
          const std::size_t v = w * kBitWordBits + std::bit_width(others[w]) - 1;
          erase_bit(others, v);
          erase_bit(set, v);
          BitWord* const inner = child(room.pivots.size());
          for (std::size_t i = 0; i < rows.words(); ++i) inner[i] = set[i] & rows.row(v)[i];
          room.pivots.push_back(pivots);
        }
      }
    }
    ++ways(held, pivots);
    pace().tick(10 + 3 * room.pivots.size());
    const auto descend = [&](std::size_t i) HWY_ATTR {
      if constexpr (std::is_same_v<Rows, AdjacencyRows<1>>) {
        if (held + 1 + kLeafSize == sizes_.most)
          return count_leaf(rows, child(i), held + 1, room.pivots[i], room);
      }
      extend(rows, child(i), held + 1, room.pivots[i]);
    };
    if (!pace().sampling()) {
      for (std::size_t i = 0; i < room.pivots.size(); ++i) descend(i);
      return;
    }
    std::vector<double> weights(room.pivots.size());
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] = guess_clique_work(rows.size(child(i)), sizes_.most - held - 1);
    pace().sample_weighted(std::move(weights), descend);
  }

  // The member with the most neighbours in the set, if it pays as a pivot. On the way, members
  // joined to all others become pivots, and those with too few neighbours are dropped.
  template <class Rows>
  HWY_INLINE std::optional<std::size_t> choose_pivot(const Rows& rows, BitWord* set, unsigned held,
                                                     std::size_t& pivots) {
    auto members = rows.size(set);
    pace().tick_node(2 * members * rows.row_steps());
    std::size_t best = 0;
    constexpr auto kNone = ~std::uint64_t{0};
    auto fewest_missed = kNone;
    rows.for_each(set, [&](std::size_t v) HWY_ATTR {
      const auto degree = rows.common(rows.row(v), set);
      const auto missed = members - 1 - degree;
      if (missed == 0 || held + pivots + 1 + degree < sizes_.least) {
        erase_bit(set, v);
        --members;
        pivots += missed == 0;
      } else {
        best = missed < fewest_missed ? v : best;
        fewest_missed = std::min(missed, fewest_missed);
      }
    });
    if (fewest_missed == kNone || !pivot_pays(members, fewest_missed, sizes_.most - held))
      return {};
    return best;
  }

  template <class Rows>
  HWY_INLINE void count_leaf(const Rows rows, BitWord* set, unsigned held, std::size_t pivots,
                             Level& room) {
    const auto members = rows.size(set);
    if (pivots != 0 || sizes_.least != sizes_.most) {
      ways(held, pivots) += 1;
      ways(held + 1, pivots) += members;
      ways(held + 2, pivots) += rows.edges_within(set);
    }
    if constexpr (std::is_same_v<Rows, AdjacencyRows<1>>) {
      pace().tick(5 + 3 * members);
      if (members >= kLeafSize) ways(held + kLeafSize, pivots) += word_triangles(rows.row(0), *set);
    } else {
      room.sets.grow(rows.words());
      BitWord* const inner = room.sets.data();
      rows.for_each(set, [&](std::size_t v) HWY_ATTR {
        erase_bit(set, v);
        for (std::size_t w = 0; w < rows.words(); ++w) inner[w] = set[w] & rows.row(v)[w];
        pace().tick((3 + rows.size(inner)) * rows.row_steps());
        ways(held + kLeafSize, pivots) += rows.edges_within(inner);
      });
    }
  }

  const RankedGraph& graph_;
  const CliqueSizes sizes_;
  CliqueWays* result_;
  Natural* by_arc_;
  std::vector<Vertex> common_, inner_;
  Neighbourhood local_;
  const std::size_t stride_;
  std::deque<Level> levels_;
  std::size_t level_count_ = 0;
  std::vector<Tally> ways_;
};

std::unique_ptr<RootVisitor> new_clique_search(const RankedGraph& graph, CliqueSizes sizes,
                                               CliqueWays* result, Natural* by_arc,
                                               const Context& context) {
  return std::make_unique<CliqueSearch>(graph, sizes, result, by_arc, context);
}

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {
namespace {

HWY_EXPORT(new_clique_search);

RootSearch any_clique_search(const RankedGraph& graph, CliqueSizes sizes, CliqueWays* result,
                             Natural* by_arc) {
  // The matrix, its smaller copies, and the sets of a few levels.
  constexpr double kMatrices = 8;
  const double bytes = (Neighbourhood::is_large(graph) ? 0.25 : 4) * graph.vertex_count() +
                       kMatrices * AdjacencyBits::bytes_for(graph.most_earlier());
  const auto make = [=, &graph](const Context& context) {
    return HWY_DYNAMIC_DISPATCH(new_clique_search)(graph, sizes, result, by_arc, context);
  };
  const bool middles = result != nullptr && goes_by_middles(graph, sizes);
  const auto weight = [&graph, sizes, middles](Vertex v) {
    return middles ? 1.0 + graph.later(v).size()
                   : guess_clique_work(graph.earlier(v).size(), sizes.most);
  };
  return {graph.vertex_count(), bytes, make, weight};
}

}  // namespace

void CliqueWays::add(std::size_t held, std::size_t pivots, Tally count) {
  if (count == 0) return;
  if (held >= ways.size()) ways.resize(held + 1);
  if (pivots >= ways[held].size()) ways[held].resize(pivots + 1);
  ways[held][pivots] += count;
}

std::vector<Natural> CliqueWays::counts(unsigned most) const {
  std::vector<Natural> cliques;
  for (std::size_t held = 0; held < ways.size(); ++held) {
    for (std::size_t pivots = 0; pivots < ways[held].size(); ++pivots) {
      if (ways[held][pivots] == 0) continue;
      Natural term = as_natural(ways[held][pivots]);
      for (std::size_t taken = 0; taken <= pivots && held + taken <= most; ++taken) {
        if (held + taken >= cliques.size()) cliques.resize(held + taken + 1);
        cliques[held + taken] += term;
        term = term * (pivots - taken) / (taken + 1);
      }
    }
  }
  return cliques;
}

RootSearch clique_search(const RankedGraph& graph, CliqueSizes sizes, CliqueWays& result) {
  return any_clique_search(graph, sizes, &result, nullptr);
}

RootSearch edge_clique_search(const RankedGraph& graph, unsigned size,
                              std::vector<Natural>& by_arc) {
  return any_clique_search(graph, {size - 2, size - 2}, nullptr, by_arc.data());
}

}  // namespace camelot::detail
#endif
