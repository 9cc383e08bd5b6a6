// Where a search on the GPU adds T's terms: to a hash table of cells, keyed by row and column, or
// else straight to the sums of their blocks.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "certify/peel/streamed_table.hpp"
#include "certify/rounds/gpu_cells.hpp"
#include "core/cuda.cuh"
#include "count/kernels/device_graph.hpp"
#include "count/kernels/tasks.cuh"

namespace camelot::detail {

// A stage's rule and weights, and its ColumnFold.
struct DeviceStage {
  Field127 field;
  PairRule rule;
  const Element127 *row_weights, *column_weights;
  unsigned bits, fixed_bits;
  const Element127 *eq = nullptr, *diagonal = nullptr;  // Null if no bit is fixed.

  // As in DeviceCells.
  [[nodiscard]] __device__ std::uint64_t key(Vertex row, Vertex column) const {
    return std::uint64_t{row} << bits | column >> fixed_bits << fixed_bits;
  }
  [[nodiscard]] __device__ Vertex low_bits(Vertex v) const { return v & ((1U << fixed_bits) - 1); }
  // What a column weighs in the one that it is folded into.
  [[nodiscard]] __device__ Element127 share(Vertex column) const {
    const Element127 weight = column_weights[column];
    return fixed_bits == 0 ? weight : field.mul(weight, eq[low_bits(column)]);
  }
};

struct HashedCells {
  static constexpr std::size_t kFull = ~std::size_t{0}, kDigits = DeviceTally::kDigits;

  unsigned long long* tags = nullptr;  // A cell's key plus 1, or 0 if unused.
  std::uint64_t* tallies = nullptr;
  std::size_t capacity = 0;
  // With room for every cell, a place needs no hash, and rows have this width. It is 0 otherwise.
  Vertex width = 0;
  Vertex row_modulus = 1;
  unsigned long long* overflowed = nullptr;

  // Makes the cell if it is new. Returns its place, or kFull.
  __device__ std::size_t find(const DeviceStage& stage, Vertex row, Vertex column) const {
    constexpr unsigned kMostProbes = 512;
    constexpr std::uint64_t kGoldenSection = 0x9E3779B97F4A7C15;
    const unsigned long long tag = stage.key(row, column) + 1;
    const std::uint64_t mixed = tag * kGoldenSection;
    std::size_t place = width != 0
                            ? std::size_t{row / row_modulus} * width + (column >> stage.fixed_bits)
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

  // For all lanes. Four of them carry one value's digits, which then are one access to memory.
  // `exchange` has room for 48, in shared memory.
  __device__ void add(std::size_t place, Element127 value, uint4* exchange) const {
    const unsigned lane = lane_index();
    auto* places = reinterpret_cast<std::size_t*>(exchange + kWarpLanes);
    __syncwarp();
    reinterpret_cast<Element127*>(exchange)[lane] = place == kFull ? 0 : value;
    places[lane] = place;
    __syncwarp();
#pragma unroll
    for (unsigned i = lane; i < kDigits * kWarpLanes; i += kWarpLanes) {
      const std::uint32_t digit = reinterpret_cast<const std::uint32_t*>(exchange)[i];
      if (digit == 0) continue;
      std::uint64_t* const tally = tallies + kDigits * places[i / kDigits];
      atomicAdd(reinterpret_cast<unsigned long long*>(tally + i % kDigits), digit);
    }
  }
};

// Unlike a tally, it takes any number of terms, but each waits for its carry. It starts as zeros.
struct alignas(16) SharedSum {
  unsigned long long low, high;

  __device__ void add(Field127 field, Element127 x) {
    while (x != 0) {
      const unsigned long long lower = x;
      unsigned long long upper = x >> 64;
      if (lower != 0 && atomicAdd(&low, lower) + lower < lower) ++upper;
      const bool wraps = upper != 0 && atomicAdd(&high, upper) + upper < upper;
      x = wraps ? 0 - 2 * field.prime() : 0;  // The residue of the 2^128 that was lost.
    }
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE Element127 value(Field127 field) const {
    return field.reduce(ElementSum{low, high});
  }
};

// Copies of a small array of sums. Rows take them in turn, so that threads seldom meet.
struct SpreadSums {
  SharedSum* sums = nullptr;
  unsigned size = 0, copies = 1;

  [[nodiscard]] __device__ SharedSum& at(Vertex row, std::size_t i) const {
    return sums[row % copies * size + i];
  }
};

// The arguments of BlockSums, and the cells in which M may not be its background.
struct SharedBlocks {
  SpreadSums sums{}, first_step{}, later_steps{};
  unsigned bits = 0;
  const std::uint64_t* keys = nullptr;
  const Element127* m = nullptr;
  std::size_t count = 0;

  __device__ void add(const DeviceStage& stage, Vertex row, Vertex column, Element127 t) const {
    const Field127 field = stage.field;
    const unsigned fixed = stage.fixed_bits;
    const Vertex side = 1U << bits, p = (column >> fixed) % side, first = (column >> fixed) - p;
    const std::size_t step = stage.rule.background().step(row >> fixed, first, side);
    if (step < side)
      (step == 0 ? first_step.at(row, p) : later_steps.at(row, (step - 1) * side + p))
          .add(field, t);
    const std::uint64_t least = stage.key(row, first << fixed);
    std::size_t at = 0;
    for (std::size_t end = count; at < end;) {
      const std::size_t middle = (at + end) / 2;
      keys[middle] < least ? at = middle + 1 : end = middle;
    }
    for (; at < count && (keys[at] - least) >> fixed < side; ++at) {
      const std::size_t q = (keys[at] - least) >> fixed;
      sums.at(row, q * side + p).add(field, field.mul(t, field.sub(m[at], q < step ? 0 : 1)));
    }
  }
};

// One of `table` and `blocks` is set.
struct TermSink {
  DeviceStage stage;
  HashedCells table{};
  SharedBlocks blocks{};

  // For all lanes: each adds its value, which is still to be weighted, unless that is 0. False in
  // any lane that finds the table full.
  __device__ bool add(Vertex row, Vertex column, Element127 value, uint4* exchange) const {
    if (table.tags == nullptr) {
      if (value != 0) add_to_blocks(row, column, value);
      __syncwarp();
      return true;
    }
    if (stage.fixed_bits != 0 && value != 0) value = weighted(column, value);
    const std::size_t place = value == 0 ? HashedCells::kFull : table.find(stage, row, column);
    table.add(place, value, exchange);
    return value == 0 || place != HashedCells::kFull;
  }

  // Out of line, since most searches call neither, and they are short of registers.
  [[nodiscard]] __device__ __noinline__ Element127 weighted(Vertex column, Element127 value) const {
    return stage.field.mul(value, stage.share(column));
  }
  __device__ __noinline__ void add_to_blocks(Vertex row, Vertex column, Element127 value) const {
    const Element127 t = stage.field.mul(weighted(column, value), stage.row_weights[row]);
    if (t != 0) blocks.add(stage, row, column, t);
  }
};

// Runs a search into either kind of sink.
class DeviceSums {
 public:
  using Search = std::function<void(const TermSink&)>;

  // It refers to its arguments. The rows are the v where open[v] has the stage's row slot, and
  // `weights` has those of each slot in turn.
  DeviceSums(const DeviceGraph& graph, const PeelInstance& instance, const PeelStage& stage,
             const ColumnFold& fold, const SlotMask* open, const Element127* weights,
             const Context& context);

  // The cells that a dense table has.
  [[nodiscard]] double most_cells() const { return 1.0 * rows_ * width_; }
  // T and M, if they have no more than about so many cells.
  [[nodiscard]] std::optional<DeviceCells> cells(double count, const Search& search) const;
  // M alone is likely to have no more than `count` cells. The sums take the room of `places` more.
  [[nodiscard]] BlockSums blocks(double count, std::size_t places, const Search& search) const;

 private:
  const DeviceGraph& graph_;
  const SlotMask* open_;
  const Context& context_;
  unsigned slot_, block_bits_;
  Vertex modulus_, rows_, width_;
  DeviceVector<Element127> eq_, diagonal_;
  DeviceStage stage_;
};

}  // namespace camelot::detail
