// A stage's table on the GPU while it is being summed: one hash table, keyed by row and column.
#pragma once

#include <cstdint>

#include "certify/peel/pair_rule.hpp"
#include "certify/rounds/gpu_cells.hpp"
#include "core/cuda.cuh"
#include "count/kernels/device_graph.hpp"
#include "count/kernels/tasks.cuh"

namespace camelot::detail {

struct HashedSums {
  static constexpr std::size_t kFull = ~std::size_t{0};

  std::size_t capacity, side;  // With room for every cell, a cell's place needs no hash.
  unsigned bits;
  unsigned long long* tags;  // A cell's key plus 1, or 0 if unused.
  std::uint64_t* digits;     // Four for each, of 32 bits and not carried.
  unsigned long long* overflowed;

  // Makes the cell if it is new. Returns its place, or kFull.
  __device__ std::size_t find(Vertex row, Vertex column) const {
    constexpr unsigned kMostProbes = 512;
    constexpr std::uint64_t kGoldenSection = 0x9E3779B97F4A7C15;
    const unsigned long long tag = (std::uint64_t{row} << bits | column) + 1;
    const std::uint64_t mixed = tag * kGoldenSection;
    std::size_t place = capacity == side * side
                            ? row * side + column
                            : __umul64hi((mixed ^ mixed >> 32) * kGoldenSection, capacity);
    for (unsigned probe = 0; probe < kMostProbes; ++probe) {
      unsigned long long found = __ldcg(tags + place);
      if (found == 0) found = atomicCAS(tags + place, 0, tag);
      if (found == 0 || found == tag) return place;
      if (++place == capacity) place = 0;
    }
    atomicExch(overflowed, 1);
    return kFull;
  }

  // For all lanes: each adds its value to a cell, unless that is 0. Four lanes carry one value's
  // words, which then are one access to memory. A cell takes fewer than 2^32 values. False in any
  // lane that finds the table full. `exchange` has room for 48, in shared memory.
  __device__ bool add(Vertex row, Vertex column, Element127 value, uint4* exchange) const {
    const unsigned lane = lane_index();
    const std::size_t place = value == 0 ? kFull : find(row, column);
    auto* places = reinterpret_cast<std::size_t*>(exchange + kWarpLanes);
    __syncwarp();
    reinterpret_cast<Element127*>(exchange)[lane] = place == kFull ? 0 : value;
    places[lane] = place;
    __syncwarp();
#pragma unroll
    for (unsigned i = lane; i < 4 * kWarpLanes; i += kWarpLanes) {
      const std::uint32_t word = reinterpret_cast<const std::uint32_t*>(exchange)[i];
      if (word != 0)
        atomicAdd(reinterpret_cast<unsigned long long*>(digits + 4 * places[i / 4] + i % 4), word);
    }
    return value == 0 || place != kFull;
  }
};

class DeviceSums {
 public:
  // It starts with the cells that the rule's matrix needs, in the rows v where open[v] has `slot`.
  DeviceSums(const DeviceGraph& graph, unsigned bits, std::size_t capacity, PairRule rule,
             const std::uint64_t* open, unsigned slot, const Context& context);

  [[nodiscard]] const HashedSums& view() const { return view_; }
  [[nodiscard]] bool overflowed() const { return counters_.to_host()[0] != 0; }

  // The sorted cells, each times its row's and its column's weight.
  [[nodiscard]] DeviceCells cells(Field127 field, const Element127* row_weights,
                                  const Element127* column_weights);

 private:
  GraphView graph_;
  PairRule rule_;
  const Context& context_;
  DeviceVector<unsigned long long> tags_, counters_;
  DeviceVector<std::uint64_t> digits_;
  HashedSums view_;
};

}  // namespace camelot::detail
