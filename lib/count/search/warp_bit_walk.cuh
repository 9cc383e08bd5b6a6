// Backtracking over rows of bits by one warp, as in engine/bit_walk-inl.hpp.
#pragma once

#include "count/kernels/local_matrices.cuh"
#include "count/kernels/rules.hpp"

namespace camelot::detail {

// A whole graph's planes, and the vertices of each slot's colour.
struct WholeMatrix {
  GraphView graph;
  const Vertex* tails;
  const std::uint32_t* bits;
  const std::uint32_t* allowed;
};

class DeviceAdjacency {
 public:
  DeviceAdjacency(const DeviceGraph& graph, const Rules& rules, const Context& context);
  [[nodiscard]] const WholeMatrix& view() const { return view_; }

 private:
  DeviceVector<std::uint32_t> words_;
  WholeMatrix view_{};
};

// A walk's units are the arcs if its first two slots are joined, and otherwise the vertices.
[[nodiscard]] inline std::size_t walk_units(const DeviceGraph& graph, const Rules& rules) {
  return rules.are_joined(0, 1) ? graph.arc_count() : graph.vertex_count();
}

class WarpBitWalk {
 public:
  // For matrices of up to this side.
  [[nodiscard]] static std::size_t stack_words(const Rules& rules, unsigned side) {
    return std::size_t{rules.size} * (rules.size - 1) / 2 * warp_words(side);
  }

  __device__ WarpBitWalk(const Rules& rules, std::uint32_t* stack) : rules_(rules), stack_(stack) {}

  [[nodiscard]] __device__ const WarpRows& rows() const { return rows_; }
  [[nodiscard]] __device__ WarpRows plane(unsigned i, unsigned j) const {
    return {rows_.row(rules_.plane[i][j] * side_), rows_.stride, rows_.words};
  }
  // For `slot`, once the first `placed` are filled, which is at least one.
  [[nodiscard]] __device__ std::uint32_t* candidates(unsigned placed, unsigned slot) const {
    return stack_ + (slot * (slot - 1) / 2 + placed - 1) * rows_.words;
  }

  // Each calls leaf() for the task's ways to fill the first `stop` slots, at least two, that leave
  // each later slot a candidate.
  template <class Leaf>
  __device__ void walk(const WholeMatrix& whole, const Task& task, unsigned stop, TaskQueue& queue,
                       const Leaf& leaf) {
    const bool by_arcs = rules_.are_joined(0, 1);
    const Vertex root = by_arcs ? whole.tails[task.unit] : task.unit;
    const Vertex second = by_arcs ? whole.graph.lists[task.unit] : 0;
    side_ = whole.graph.vertex_count;
    rows_ = {whole.bits, warp_words(side_), warp_words(side_)};
    if (!has(whole.allowed, root) || (by_arcs && rules_.are_ordered(0, 1) && second < root)) return;
    if (!place(0, root, [&](unsigned slot) { return whole.allowed + slot * rows_.words; })) return;
    if (by_arcs && (!has(candidates(1, 1), second) || !place(1, second))) return;
    walk_on(by_arcs ? 2 : 1, stop, task, queue, leaf);
  }
  // The unit is an arc from `first_arc`, the matrices are of all neighbours, and slot 0 is joined
  // to all others.
  template <class Leaf>
  __device__ void walk(const LocalMatrices& local, const Task& task, unsigned stop,
                       TaskQueue& queue, const Leaf& leaf) {
    const std::size_t arc = local.first_arc + task.unit;
    const Vertex root = local.tails[arc], earlier = local.graph.earlier[root];
    const Vertex second = arc - local.first_member(root);
    side_ = local.members(root);
    if (side_ == 0 || (rules_.are_ordered(0, 1) && second < earlier)) return;
    rows_ = local.rows(root);
    for (unsigned slot = 2; slot < rules_.size; ++slot) {
      const Vertex least = rules_.are_ordered(0, slot) ? earlier : 0;
      rows_.assign(candidates(1, slot),
                   [&](unsigned w) { return bits_below(side_, w) & ~bits_below(least, w); });
    }
    if (place(1, second)) walk_on(2, stop, task, queue, leaf);
  }

 private:
  __device__ static bool has(const std::uint32_t* set, Vertex v) {
    return (set[v / 32] >> v % 32 & 1) != 0;
  }

  // False if that leaves a later slot with no candidate. before(slot) has those until now.
  template <class Before>
  __device__ bool place(unsigned slot, Vertex v, const Before& before) {
    for (unsigned later = slot + 1; later < rules_.size; ++later) {
      const bool joined = rules_.are_joined(slot, later);
      const std::uint32_t flip = joined ? 0 : ~0U,
                          free = joined || rules_.are_apart(slot, later) ? 0 : ~0U;
      const unsigned least = rules_.are_ordered(slot, later) ? v : 0;
      const std::uint32_t* around = plane(slot, later).row(v);
      const std::uint32_t* from = before(later);
      const auto kept = [&](unsigned w) {
        return from[w] & ((__ldg(around + w) ^ flip) | free) & ~bits_below(least, w) &
               ~(w == v / 32 ? 1U << v % 32 : 0);
      };
      if (rows_.assign(candidates(slot + 1, later), kept) == 0) return false;
    }
    return true;
  }
  __device__ bool place(unsigned slot, Vertex v) {
    return place(slot, v, [&](unsigned later) { return candidates(slot, later); });
  }

  template <class Leaf>
  __device__ void walk_on(unsigned first, unsigned stop, const Task& task, TaskQueue& queue,
                          const Leaf& leaf) {
    if (first == stop && task.slice != 0) return;
    if (first != stop && task.slices != 1) {
      std::uint32_t* const share = candidates(first, first);
      rows_.assign(share, [&](unsigned w) { return share[w] & task.mask(); });
    }
    for (unsigned slot = first; slot >= first && !queue.tick();) {
      if (slot != stop) {
        const unsigned v = rows_.take_last(candidates(slot, slot));
        slot += v == WarpRows::kNone ? -1 : place(slot, v);
      }
      if (slot == stop) {
        leaf();
        --slot;
      }
    }
  }

  const Rules& rules_;
  std::uint32_t* stack_;
  WarpRows rows_{};
  unsigned side_ = 0;
};

}  // namespace camelot::detail
