// Backtracking over neighbour lists by one warp. It needs no memory that grows with the graph.
#pragma once

#include "count/kernels/rules.hpp"
#include "count/kernels/warp_sets.cuh"
#include "graph/graph_view.hpp"

namespace camelot::detail {

class WarpListWalk {
 public:
  static constexpr std::size_t kStackWords = 6 * Rules::kSlots;

  // With the `bits` of a WholeMatrix, it tests a pair by one load and not by a binary search.
  __device__ WarpListWalk(const GraphView& graph, const Rules& rules, TaskQueue& queue,
                          std::uint32_t* stack, const std::uint32_t* bits)
      : graph_(graph), rules_(rules), queue_(queue), stack_(stack), bits_(bits) {}

  // Calls leaf() for the task's ways to fill all slots but the last. Its unit is as walk_units()
  // says.
  template <class Leaf>
  __device__ void walk(const Vertex* tails, const Task& task, const Leaf& leaf) {
    const unsigned first = rules_.are_joined(0, 1) ? 2 : 1, stop = rules_.size - 1;
    for (unsigned slot = 0; slot < first; ++slot) {
      const Vertex v = first == 1  ? task.unit
                       : slot == 0 ? tails[task.unit]
                                   : graph_.lists[task.unit];
      if (v < least(slot) || !suits(slot, v, kNoAnchor)) return;
      store(stack_[slot], v);
    }
    if (first == stop && task.slice != 0) return;
    bool fresh = true;
    for (unsigned slot = first; slot >= first;) {
      if (slot == stop) {
        leaf();
        --slot;
        fresh = false;
        continue;
      }
      Scan& saved = reinterpret_cast<Scan*>(stack_ + Rules::kSlots)[slot];
      Scan scan = fresh ? open(slot, slot == first ? task : Task{0, 0, 1}) : saved;
      while (scan.found == 0 && scan.next < scan.end) advance(scan, slot);
      fresh = false;
      if (scan.found == 0) {
        --slot;
        continue;
      }
      const Vertex v =
          vertex_at(scan, scan.next - (kWarpLanes + 1 - __ffs(scan.found)) * scan.stride);
      scan.found &= scan.found - 1;
      store(saved, scan);
      store(stack_[slot++], v);
      fresh = true;
    }
  }

  // This lane's share of the vertices that suit the last slot.
  [[nodiscard]] __device__ unsigned count_last() const {
    unsigned found = 0;
    for (Scan scan = open(rules_.size - 1, {0, 0, 1}); scan.next < scan.end;) {
      advance(scan, rules_.size - 1);
      found += scan.found >> lane_index() & 1;
    }
    return found;
  }

 private:
  static constexpr unsigned kNoAnchor = Rules::kSlots;

  // A pass over the list of the anchor's image, or over all vertices, 32 at a time. A slice takes
  // only every so many.
  struct Scan {
    unsigned anchor, next, end, stride;
    unsigned found;  // Those of the 32 before `next` that suit, and have not been taken.
  };

  template <class T>
  __device__ static void store(T& place, const T& value) {
    __syncwarp();
    if (lane_index() == 0) place = value;
    __syncwarp();
  }

  [[nodiscard]] __device__ Vertex image(unsigned slot) const { return stack_[slot]; }

  [[nodiscard]] __device__ Vertex least(unsigned slot) const {
    Vertex bound = 0;
    for (unsigned i = 0; i < slot; ++i)
      bound = max(bound, rules_.are_ordered(i, slot) ? image(i) + 1 : 0);
    return bound;
  }

  [[nodiscard]] __device__ Scan open(unsigned slot, const Task& task) const {
    Scan scan{kNoAnchor, least(slot), graph_.vertex_count, task.slices, 0};
    for (unsigned i = 0; i < slot; ++i) {
      if (!rules_.are_joined(i, slot) || graph_.degree(image(i)) >= scan.end) continue;
      scan.anchor = i;
      scan.end = graph_.degree(image(i));
    }
    if (scan.anchor != kNoAnchor && scan.next != 0)
      scan.next = graph_.place(image(scan.anchor), scan.next);
    scan.next += task.slice;
    return scan;
  }

  [[nodiscard]] __device__ Vertex vertex_at(const Scan& scan, unsigned at) const {
    return scan.anchor == kNoAnchor ? at : graph_.list(image(scan.anchor))[at];
  }

  // Tests the next 32. Once the work is cancelled every scan ends here,
  // and so the walk does.
  __device__ void advance(Scan& scan, unsigned slot) const {
    if (queue_.tick()) scan.end = 0;
    const unsigned at = scan.next + lane_index() * scan.stride;
    const Vertex v = at < scan.end ? vertex_at(scan, at) : 0;
    scan.found = __ballot_sync(kAllLanes, at < scan.end && suits(slot, v, scan.anchor));
    scan.next += kWarpLanes * scan.stride;
  }

  // All but the order conditions.
  [[nodiscard]] __device__ bool suits(unsigned slot, Vertex v, unsigned anchor) const {
    if (rules_.colours[slot] != Rules::kAnyColour && rules_.colours[slot] != graph_.colours[v])
      return false;
    for (unsigned i = 0; i < slot; ++i) {
      const Vertex u = image(i);
      const bool joined = rules_.are_joined(i, slot);
      if (u == v) return false;
      if (joined ? i == anchor && rules_.plane[i][slot] == 0 : !rules_.are_apart(i, slot)) continue;
      if (bits_ != nullptr) {
        const std::size_t row = rules_.plane[i][slot] * graph_.vertex_count + u;
        if ((__ldg(bits_ + row * warp_words(graph_.vertex_count) + v / 32) >> v % 32 & 1) != joined)
          return false;
        continue;
      }
      const Link link = graph_.link(u, v);
      if (joined ? !rules_.allows(i, slot, link) : link != Link::none) return false;
    }
    return true;
  }

  const GraphView& graph_;
  const Rules& rules_;
  TaskQueue& queue_;
  std::uint32_t* stack_;
  const std::uint32_t* bits_;
};

}  // namespace camelot::detail
