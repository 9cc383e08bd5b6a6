// One stage of the peeling, and what a device does for it.
//
// Stage (a, j) removes the rule between slots a > j, and the schedule takes j from the last down.
// So the slots before j, the prefix, still have all their rules and weights of 0 or 1. The slots
// after j are leaves, with no rule among themselves. Those after a have lost their rule with j too.
// With u the image of j, v that of a, and p running over the prefixes that allow both,
//
//   T(u, v) = w_j(u) w_a(v) * sum over p of (product over i > a of L_i(p))
//                                         * (product over j < i < a of L_i(p, u))
//
// where L_i is the sum of w_i over the candidates that are left to leaf i.
#pragma once

#include <memory>
#include <span>

#include "certify/peel/instance.hpp"
#include "certify/rounds/cells.hpp"
#include "count/kernels/roots.hpp"

namespace camelot::detail {

struct PeelStage {
  unsigned row_slot;     // j, at least 1.
  unsigned column_slot;  // a.
  Field127 field;
  std::span<const Elements127> weights;  // For each slot.
  double entries;                        // Predicted for T.
};

// Whether T is symmetric but for the weights of u and v, so that its upper half is enough.
[[nodiscard]] inline bool is_mirrored(const PeelInstance& instance, const PeelStage& stage) {
  const unsigned j = stage.row_slot;
  return stage.column_slot == j + 1 && instance.set_of(j, j + 1) == 0;
}

class TableMaker {
 public:
  virtual ~TableMaker() = default;

  // `open` is the instance's open_slots(part), and lasts until the next call.
  virtual void start_part(std::uint32_t part, std::span<const SlotMask> open) = 0;
  // The cells of T and M, with u for the row. They last no longer than the maker.
  [[nodiscard]] virtual std::unique_ptr<CellTable> make(const PeelStage& stage,
                                                        const Pass& pass) = 0;
};

// How many prefixes a CPU thread gathers before it adds to the table, if a set has so many words.
[[nodiscard]] inline std::size_t batch_prefixes(std::size_t words) {
  return words <= 32 ? 4096 : words <= 256 ? 512 : 64;
}

// The memory of one CPU thread's search, beside its frame.
[[nodiscard]] double batch_bytes(const PeelInstance& instance);

// It streams a table that outgrows `table_bytes`. The threads share `search_bytes`.
[[nodiscard]] std::unique_ptr<TableMaker> cpu_table_maker(const PeelInstance& instance,
                                                          double table_bytes, double search_bytes,
                                                          const Context& context);

// For each cell that a table on the GPU may have: its place in a hash table two thirds full, and
// what it becomes.
inline constexpr double kGpuCellBytes = 110;

// Only in a build with CUDA, and within a GpuScope. The instance has a vertex, and frames no wider
// than kWidestGpuFrame. It streams a table that outgrows TableRoom::on_gpu() of `spare_bytes`.
inline constexpr std::size_t kWidestGpuFrame = 1 << 18;
[[nodiscard]] std::unique_ptr<TableMaker> gpu_table_maker(const PeelInstance& instance,
                                                          double spare_bytes,
                                                          const Context& context);

}  // namespace camelot::detail
