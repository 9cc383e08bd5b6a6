// Tally of all but the 4-cliques come from products of degrees, triangles and wedges, kept apart
// by links. No count reaches 2^112, though partial sums may wrap.
#include "count/kernels/link_sums.hpp"

#include <algorithm>
#include <array>

#include "graph/graph_access.hpp"

namespace camelot::detail {
namespace {

constexpr unsigned kLinks[] = {1, 2, 3};
constexpr unsigned kMutual = 3;

// Indexed by link.
using Degrees = std::array<std::uint32_t, 4>;

unsigned bits_of(Link link) { return static_cast<unsigned>(link); }

// The graph, numbered by degree.
struct LinkedGraph : GraphView {
  explicit LinkedGraph(const RankedGraph& ranked)
      : GraphView(ranked.view()), degrees(vertex_count) {
    for (Vertex v = 0; v < vertex_count; ++v) {
      for (auto i = starts[v]; i < starts[v + 1]; ++i) ++degrees[v][bits_of(link(i))];
    }
  }
  // Where the vertex's higher neighbours start.
  [[nodiscard]] std::size_t middle(Vertex v) const { return starts[v] + earlier[v]; }

  std::vector<Degrees> degrees;
};

// Counts the connected copies. Vertex 0 of a code is the visited v, and 1 a lower neighbour u.
class CopyCounter final : public RootVisitor {
 public:
  CopyCounter(const LinkedGraph& graph, unsigned size, std::vector<Tally>& total,
              const Context& context)
      : RootVisitor(context),
        graph_(graph),
        size_(size),
        total_(total),
        copies_(code_count(size)),
        cliques_(code_count(size)),
        marks_(graph.degrees.size()),
        apex_marks_(size == 4 ? marks_.size() : 0),
        slots_(apex_marks_.size()) {}

  void visit(Vertex root) override {
    const Vertex v = graph_.vertex_count - 1 - root;  // The hubs first.
    add_stars(graph_.degrees[v]);
    const auto first = graph_.starts[v], end = graph_.starts[v + 1];
    if (first == graph_.middle(v)) return;
    if (apexes_.size() <= end - first) apexes_.resize(end - first + 1);
    for (auto i = first; i < end; ++i) marks_[graph_.lists[i]] = bits_of(graph_.link(i));
    for (auto i = first; i < graph_.middle(v); ++i) {
      visit_edge(v, graph_.lists[i], bits_of(graph_.link(i)));
    }
    for (auto i = first; i < end; ++i) marks_[graph_.lists[i]] = 0;
    if (size_ == 4) add_squares(v);
  }

  Natural finish() override {
    // add_cliques() does not test for a miss, which it counts with no link from 0 to 3.
    for (DigraphCode code = 0; code < total_.size(); ++code)
      total_[code] += copies_[code] + ((code & with_link(0, 3, kMutual)) != 0 ? cliques_[code] : 0);
    return 0;
  }

 private:
  // The links from v and from u to a third vertex, as i + 4 j.
  using Corner = unsigned;
  static constexpr Corner kCorners[] = {5, 6, 7, 9, 10, 11, 13, 14, 15};
  static constexpr DigraphCode as_third(Corner corner) { return with_link(0, 2, corner); }
  static constexpr DigraphCode as_fourth(Corner corner) { return with_link(0, 3, corner); }

  struct Apex {
    Vertex w;
    Corner corner;
  };
  // The wedges v - u - w to one end w, by their two links.
  struct End {
    Vertex w;
    std::array<std::uint32_t, 9> wedges{};
  };

  void add_stars(const Degrees& degrees) {
    for (const unsigned i : kLinks) {
      if (degrees[i] == 0) continue;
      for (unsigned j = i; j <= kMutual; ++j) {
        const std::uint64_t second = degrees[j] - (i == j ? 1 : 0);
        const auto wedges = degrees[i] * second / (i == j ? 2 : 1);
        const auto code = with_link(0, 1, i) | with_link(0, 2, j);
        copies_[code] += wedges;
        for (unsigned k = j; size_ == 4 && wedges != 0 && k <= kMutual; ++k) {
          const unsigned used = (i == k ? 1 : 0) + (j == k ? 1 : 0);
          copies_[code | with_link(0, 3, k)] += Tally{wedges} * (degrees[k] - used) / (used + 1);
        }
      }
    }
  }

  void visit_edge(Vertex v, Vertex u, unsigned link) {
    ++copies_[link];
    // Size 3 needs only the apexes below u.
    const auto end = size_ == 4 ? graph_.starts[u + 1] : graph_.middle(u);
    std::size_t found = 0;
    for (auto i = graph_.starts[u]; i < end; ++i) {
      const Vertex w = graph_.lists[i];
      apexes_[found] = {w, marks_[w] + 4 * bits_of(graph_.link(i))};
      found += marks_[w] != 0 ? 1 : 0;
    }
    const std::span apexes(apexes_.data(), found);
    const auto lower =
        apexes.first(std::ranges::lower_bound(apexes, u, {}, &Apex::w) - apexes.begin());
    for (const auto& apex : lower) ++copies_[link | as_third(apex.corner)];
    if (size_ == 3) return;

    // The degrees without this edge.
    Degrees at_v = graph_.degrees[v], at_u = graph_.degrees[u];
    --at_v[link];
    --at_u[bits_of(reversed(static_cast<Link>(link)))];
    std::array<std::uint32_t, 16> triangles{};
    for (const auto& apex : apexes) ++triangles[apex.corner];
    for (const Corner corner : kCorners) {
      const unsigned i = corner % 4, j = corner / 4;
      copies_[link | with_link(0, 2, i) | with_link(1, 3, j)] +=
          std::uint64_t{at_v[i]} * at_u[j] - triangles[corner];
    }
    if (apexes.size() > 1) add_diamonds(link, triangles);
    if (!lower.empty()) add_paws(link, at_v, at_u, lower);
    if (lower.size() > 1) add_cliques(link, u, lower);
  }

  void add_diamonds(unsigned link, const std::array<std::uint32_t, 16>& triangles) {
    for (const Corner a : kCorners) {
      const std::uint64_t count = triangles[a];
      if (count == 0) continue;
      copies_[link | as_third(a) | as_fourth(a)] += count * (count - 1) / 2;
      for (const Corner b : kCorners) {
        if (b > a) copies_[link | as_third(a) | as_fourth(b)] += count * triangles[b];
      }
    }
  }

  void add_paws(unsigned link, const Degrees& at_v, const Degrees& at_u,
                std::span<const Apex> apexes) {
    // Entry 0 counts the apexes, and the others sum their degrees.
    std::array<std::array<std::uint64_t, 4>, 16> sums;
    for (const Corner corner : kCorners) sums[corner] = {};
    for (const auto [w, corner] : apexes) {
      ++sums[corner][0];
      for (const unsigned k : kLinks) sums[corner][k] += graph_.degrees[w][k];
    }
    for (const Corner corner : kCorners) {
      const auto count = sums[corner][0];
      if (count == 0) continue;
      const auto triangle = link | as_third(corner);
      for (const unsigned k : kLinks) {
        const unsigned back = bits_of(reversed(static_cast<Link>(k)));
        const unsigned used = (corner % 4 == back ? 1 : 0) + (corner / 4 == back ? 1 : 0);
        copies_[triangle | with_link(0, 3, k)] += count * (at_v[k] - (corner % 4 == k ? 1 : 0));
        copies_[triangle | with_link(1, 3, k)] += count * (at_u[k] - (corner / 4 == k ? 1 : 0));
        copies_[triangle | with_link(2, 3, k)] += sums[corner][k] - count * used;
      }
    }
  }

  void add_cliques(unsigned link, Vertex u, std::span<const Apex> apexes) {
    pace().tick(1000);
    for (const auto [w, corner] : apexes) apex_marks_[w] = corner;
    for (const auto [w, corner] : apexes.first(apexes.size() - 1)) {
      auto* counts = cliques_.data() + (link | as_third(corner));
      for (auto i = graph_.middle(w); graph_.lists[i] != u; ++i) {
        ++counts[as_fourth(apex_marks_[graph_.lists[i]]) |
                 with_link(2, 3, bits_of(graph_.link(i)))];
      }
    }
    for (const auto& apex : apexes) apex_marks_[apex.w] = 0;
  }

  // Those whose highest vertex is v. Each wedge closes one with every earlier wedge to its end.
  void add_squares(Vertex v) {
    if (graph_.middle(v) - graph_.starts[v] < 2) return;
    pace().tick(1000);
    std::array<std::array<std::uint64_t, 9>, 9> squares{};
    for (auto i = graph_.starts[v]; i < graph_.middle(v); ++i) {
      const unsigned first = 3 * (bits_of(graph_.link(i)) - 1);
      for (auto j = graph_.starts[graph_.lists[i]]; graph_.lists[j] != v; ++j) {
        const Vertex w = graph_.lists[j];
        const unsigned kind = first + bits_of(graph_.link(j)) - 1;
        if (slots_[w] == 0) {
          ends_.push_back({w});
          slots_[w] = ends_.size();
        } else {
          const auto& earlier = ends_[slots_[w] - 1].wedges;
          for (unsigned other = 0; other < 9; ++other) squares[kind][other] += earlier[other];
        }
        ++ends_[slots_[w] - 1].wedges[kind];
      }
    }
    for (const auto& end : ends_) slots_[end.w] = 0;
    ends_.clear();
    for (unsigned a = 0; a < 9; ++a) {
      const auto wedge = with_link(0, 1, a / 3 + 1) | with_link(1, 3, a % 3 + 1);
      for (unsigned b = 0; b < 9; ++b) {
        copies_[wedge | with_link(0, 2, b / 3 + 1) | with_link(2, 3, b % 3 + 1)] += squares[a][b];
      }
    }
  }

  const LinkedGraph& graph_;
  unsigned size_;
  std::vector<Tally>& total_;
  std::vector<Tally> copies_;
  std::vector<std::uint64_t> cliques_;  // They grow by one at a time, so cannot wrap.
  std::vector<std::uint8_t> marks_, apex_marks_;
  std::vector<Apex> apexes_;
  std::vector<std::uint32_t> slots_;  // Each end's place in ends_, from 1.
  std::vector<End> ends_;
};

Tally choose(Tally n, unsigned k) {
  Tally result = 1;
  for (unsigned i = 0; i < k; ++i) result = result * (n - i) / (i + 1);
  return result;
}

// So far, a code with fewer vertices has been counted without those that stand alone.
void add_disconnected(std::vector<Tally>& copies, std::size_t n, unsigned size) {
  if (size == 4) {
    // Two edges are apart unless they make a wedge.
    for (const unsigned i : kLinks) {
      for (unsigned j = i; j <= kMutual; ++j) {
        const Tally pairs = i == j ? choose(copies[i], 2) : copies[i] * copies[j];
        const auto wedges = copies[with_link(0, 1, i) | with_link(0, 2, j)];
        copies[with_link(0, 1, i) | with_link(2, 3, j)] = pairs - wedges;
      }
    }
    for (auto code = code_count(2); code < code_count(3); ++code) copies[code] *= n - 3;
  }
  for (const unsigned link : kLinks) copies[link] *= choose(n - 2, size - 2);
  copies[0] = choose(n, size);
}

}  // namespace

RootSearch link_search(const RankedGraph& graph, unsigned size, std::vector<Tally>& copies) {
  copies.assign(code_count(size), 0);
  return {
      graph.vertex_count(), (size == 4 ? 96.0 : 9.0) * graph.vertex_count(),
      [linked = std::make_shared<const LinkedGraph>(graph), size, &copies](const Context& context) {
        return std::make_unique<CopyCounter>(*linked, size, copies, context);
      }};
}

std::vector<Tally> induced_digraphs(std::vector<Tally> copies, std::size_t n, unsigned size) {
  add_disconnected(copies, n, size);
  const auto& classes = DigraphClasses::of(size);
  std::vector<Tally> counts(classes.codes.size());
  for (DigraphCode code = 0; code < copies.size(); ++code) {
    counts[classes.class_of[code]] += copies[code];
  }
  // Losing a pair loses an arc, so it leads to an earlier class.
  for (auto index = counts.size(); index-- != 0;) {
    if (counts[index] == 0) continue;
    const auto code = classes.codes[index];
    const DigraphCode joined = (code | code >> 1) & 0x555;
    for (auto lost = joined; lost != 0; lost = (lost - 1) & joined) {
      counts[classes.class_of[code & ~(lost * kMutual)]] -= counts[index];
    }
  }
  return counts;
}

}  // namespace camelot::detail
