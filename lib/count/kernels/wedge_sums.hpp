// The copies of C4 and C5, from one table of wedges that is never stored, written for both devices.
//
// The graph is ranked by falling degree. A root's wedges are the paths root, a, b with a and b
// after the root. There are O(edges * arboricity) in all, hubs or not (Chiba and Nishizeki, 1985),
// and any two with the same ends make a 4-cycle that no other root sees.
#pragma once

#include <cstdint>

#include "graph/graph_view.hpp"

namespace camelot::detail {

// Twice the count is `plus` less `minus`. Each is below edges^3, so neither wraps.
struct WedgeSums {
  __uint128_t plus = 0, minus = 0;
  [[nodiscard]] __uint128_t copies() const { return (plus - minus) / 2; }
  WedgeSums operator+(WedgeSums other) const { return {plus + other.plus, minus + other.minus}; }
};

// A Team is the threads that share a root. They form groups, whose lanes share a list. It has:
//   thread, threads, group, groups, lane, lanes     this thread's place, and how many there are;
//   table, reached                                  a word for each vertex; the table's are zero
//                                                   between roots;
//   sync(), increment(word)                         the last returns the old value;
//   reach(v, fresh), reached_count(), forget()      to append to `reached`, and to empty it;
//   sort_reached(root)                              only if that makes it faster;
//   tick(steps)                                     true if the work is cancelled;
//   sums.

// Two wedges whose far ends b and c are joined make a 5-cycle, unless one passes through the
// other's end, or both through one vertex. That vertex makes a triangle with b and c, and is
// accounted for at the triangle's own root.
template <class Team>
CAMELOT_HOST_DEVICE void sum_pentagons(const GraphView& graph, Vertex root, Team& team) {
  constexpr Vertex kNeighbour = Vertex{1} << 31;
  if constexpr (requires { team.sort_reached(root); }) team.sort_reached(root);
  const Vertex* around = graph.list(root);
  const Vertex earlier = graph.earlier[root], degree = graph.degree(root);
  for (Vertex i = earlier + team.thread; i < degree; i += team.threads) {
    const std::uint64_t triangles = team.table[around[i]];
    if (triangles != 0) team.sums.minus += triangles * (2 * graph.place(around[i], root) + earlier);
    team.table[around[i]] |= kNeighbour;
  }
  team.sync();
  for (Vertex i = team.group; i < team.reached_count(); i += team.groups) {
#ifndef __CUDA_ARCH__
    if (constexpr Vertex kAhead = 8; i + 2 * kAhead < team.reached_count()) {
      const Vertex far = team.reached[i + 2 * kAhead], near = team.reached[i + kAhead];
      __builtin_prefetch(graph.starts + far), __builtin_prefetch(graph.earlier + far);
      __builtin_prefetch(graph.list(near) + graph.earlier[near] - 1);
    }
#endif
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
CAMELOT_HOST_DEVICE void sum_cycles(const GraphView& graph, unsigned length, Vertex root,
                                    Team& team) {
  std::uint64_t squares = 0;
  const Vertex* const around = graph.list(root);
  for (Vertex i = graph.earlier[root] + team.group, end = graph.degree(root); i < end;
       i += team.groups) {
    const Vertex* const list = graph.list(around[i]);
    const int degree = graph.degree(around[i]);
    int j = degree - 1 - static_cast<int>(team.lane);
    for (; j >= 0 && list[j] > root; j -= team.lanes) {
      const Vertex b = list[j], before = team.increment(team.table[b]);
      team.reach(b, before == 0);
      squares += before;
    }
    if (team.tick(10 + (degree - j))) break;
  }
  team.sync();
  if (length == 4) team.sums.plus += __uint128_t{squares} * 2;
  if (length == 5) sum_pentagons(graph, root, team);
  for (Vertex i = team.thread; i < team.reached_count(); i += team.threads)
    team.table[team.reached[i]] = 0;
  team.forget();
}

}  // namespace camelot::detail
