// Short cycles and their relatives, from sums over edges and over wedges, written for both devices.
//
// The graph is ranked by falling degree. A root's wedges are the paths root, a, b with a and b
// after the root. There are O(edges * arboricity) in all, hubs or not (Chiba and Nishizeki, 1985),
// and any two with the same ends make a 4-cycle that no other root sees.
#pragma once

#include <cstdint>

#include "graph/graph_view.hpp"

namespace camelot::detail {

enum class WedgeShape { paw, diamond, bull, book, square, banner, house, pentagon };

// Twice the count is `plus` less `minus`. Each is below edges^3, so neither wraps.
struct WedgeSums {
  __uint128_t plus = 0, minus = 0;
  [[nodiscard]] __uint128_t copies() const { return (plus - minus) / 2; }
};

struct WedgeJob {
  WedgeShape shape;
  GraphView graph;
  Vertex* triangles = nullptr;  // For the house: those on each arc, from its edge pass.

  [[nodiscard]] bool has_edge_pass() const {
    return shape != WedgeShape::square && shape != WedgeShape::pentagon;
  }
  [[nodiscard]] bool has_wedge_pass() const { return shape >= WedgeShape::square; }
};

// A Team is the threads that share a root. They form groups, whose lanes share a list. It has:
//   thread, threads, group, groups, lane, lanes     this thread's place, and how many there are;
//   table, reached                                  a word for each vertex; the table's are zero
//                                                   between roots;
//   sync(), group_sum(x), increment(word)           the last returns the old value;
//   reach(v, fresh), reached_count(), forget()      to append to `reached`, and to empty it;
//   tick(steps)                                     true if the work is cancelled;
//   sums.

template <class Team>
CAMELOT_HOST_DEVICE void sum_over_edges(const WedgeJob& job, Vertex root, Team& team) {
  using Wide = __uint128_t;
  const GraphView& graph = job.graph;
  const Vertex* around = graph.list(root);
  const Vertex degree = graph.degree(root);
  for (Vertex i = team.thread; i < degree; i += team.threads) team.table[around[i]] = 1;
  team.sync();
  for (Vertex i = graph.earlier[root] + team.group; i < degree; i += team.groups) {
    const Vertex a = around[i], other = graph.degree(a);
    const Vertex* list = graph.list(a);
    Vertex found = 0;
    for (Vertex j = team.lane; j < other; j += team.lanes) found += team.table[list[j]];
    const std::uint64_t t = team.group_sum(found);
    if (team.group_sum(team.tick(10 + other / 2)) != 0) break;
    if (team.lane != 0 || t == 0) continue;
    const std::uint64_t twice_diamonds = t * (t - 1), left = degree - 2, right = other - 2;
    if (job.shape == WedgeShape::paw) team.sums.plus += t * (left + right);
    if (job.shape == WedgeShape::diamond) team.sums.plus += twice_diamonds;
    if (job.shape == WedgeShape::bull) team.sums.plus += Wide{2 * t} * (left * right - (t - 1));
    if (job.shape == WedgeShape::book) team.sums.plus += Wide{twice_diamonds} * (t - 2) / 3;
    // The wedge pass lets a tail or a roof end on the square itself, which makes a diamond.
    if (job.shape == WedgeShape::banner) team.sums.minus += 2 * twice_diamonds;
    if (job.shape == WedgeShape::house) {
      team.sums.minus += 4 * twice_diamonds;
      job.triangles[graph.starts[root] + i] = t;
      job.triangles[graph.starts[a] + graph.place(a, root)] = t;
    }
  }
  team.sync();
  for (Vertex i = team.thread; i < degree; i += team.threads) team.table[around[i]] = 0;
  team.sync();
}

// Calls body(arc from the root to a, a, arc from a to b, b).
template <class Team, class Body>
CAMELOT_HOST_DEVICE void for_each_wedge(const GraphView& graph, Vertex root, Team& team,
                                        const Body& body) {
  const std::size_t end = graph.starts[root + 1];
  for (auto first = graph.starts[root] + graph.earlier[root] + team.group; first < end;
       first += team.groups) {
    const Vertex a = graph.lists[first];
    const std::size_t start = graph.starts[a];
    int j = static_cast<int>(graph.degree(a)) - 1 - static_cast<int>(team.lane);
    for (; j >= 0 && graph.lists[start + j] > root; j -= team.lanes)
      body(first, a, start + j, graph.lists[start + j]);
    if (team.tick(10 + (graph.degree(a) - j))) break;
  }
  team.sync();
}

// Two wedges whose far ends b and c are joined make a 5-cycle, unless one passes through the
// other's end, or both through one vertex. That vertex makes a triangle with b and c, and is
// accounted for at the triangle's own root.
template <class Team>
CAMELOT_HOST_DEVICE void sum_pentagons(const GraphView& graph, Vertex root, Team& team) {
  constexpr Vertex kNeighbour = Vertex{1} << 31;
  const Vertex* around = graph.list(root);
  const Vertex earlier = graph.earlier[root], degree = graph.degree(root);
  for (Vertex i = earlier + team.thread; i < degree; i += team.threads) {
    const std::uint64_t triangles = team.table[around[i]];
    if (triangles != 0) team.sums.minus += triangles * (2 * graph.place(around[i], root) + earlier);
    team.table[around[i]] |= kNeighbour;
  }
  team.sync();
  for (Vertex i = team.group; i < team.reached_count(); i += team.groups) {
    const Vertex b = team.reached[i], at_b = team.table[b];
    const Vertex* list = graph.list(b);
    std::uint64_t cycles = 0;  // At most the degrees of b's neighbours, times its own.
    int j = static_cast<int>(graph.earlier[b]) - 1 - static_cast<int>(team.lane);
    for (; j >= 0 && list[j] > root; j -= team.lanes) {
      const Vertex at_c = team.table[list[j]];
      cycles += std::uint64_t{(at_b & ~kNeighbour) - (at_c >> 31)} *
                ((at_c & ~kNeighbour) - (at_b >> 31));
    }
    team.sums.plus += __uint128_t{cycles} * 2;
    if (team.tick(8 + (graph.earlier[b] - j))) break;
  }
  team.sync();
  for (Vertex i = earlier + team.thread; i < degree; i += team.threads) team.table[around[i]] = 0;
  team.sync();
}

template <class Team>
CAMELOT_HOST_DEVICE void sum_over_wedges(const WedgeJob& job, Vertex root, Team& team) {
  using Arc = std::size_t;
  const GraphView& graph = job.graph;
  std::uint64_t squares = 0;
  for_each_wedge(graph, root, team, [&](Arc, Vertex, Arc, Vertex b) {
    const Vertex before = team.increment(team.table[b]);
    team.reach(b, before == 0);
    squares += before;
  });
  // A wedge to b lies in table[b] - 1 squares.
  if (job.shape == WedgeShape::square) {
    team.sums.plus += __uint128_t{squares} * 2;
  } else if (job.shape == WedgeShape::banner) {
    for_each_wedge(graph, root, team, [&](Arc, Vertex a, Arc, Vertex b) {
      const std::uint64_t tails = 2 * graph.degree(a) + graph.degree(root) + graph.degree(b) - 8;
      team.sums.plus += tails * (team.table[b] - 1);
    });
  } else if (job.shape == WedgeShape::house) {
    for_each_wedge(graph, root, team, [&](Arc first, Vertex, Arc second, Vertex b) {
      const std::uint64_t roofs = job.triangles[first] + job.triangles[second];
      team.sums.plus += 2 * roofs * (team.table[b] - 1);
    });
  } else {
    sum_pentagons(graph, root, team);
  }
  for (Vertex i = team.thread; i < team.reached_count(); i += team.threads)
    team.table[team.reached[i]] = 0;
  team.forget();
}

}  // namespace camelot::detail
