// The predicted time and memory of one part.
#pragma once

#include <vector>

#include "certify/peel/instance.hpp"
#include "certify/peel/sample.hpp"

namespace camelot::detail {

// For one prime. Times are on one core.
struct StageCost {
  unsigned row_slot = 0, column_slot = 0;
  double entries = 0;  // Of T in the largest part, generously.
  double search_seconds = 0, round_seconds = 0;
  double gpu_search_seconds = 0;
};

struct PeelCost {
  std::vector<StageCost> stages;  // Those with a table, in the schedule's order.
  double first_slot_seconds = 0;  // The others, for one prime.

  // For all primes: the time on one core; and with a GPU, the times on it and on one core.
  double core_seconds = 0, gpu_seconds = 0, host_seconds = 0;

  double vector_bytes = 0;  // On the host, whichever device makes the tables.
  double fixed_bytes = 0;   // That, and all else on the CPU that no modulus reduces.
  double search_bytes = 0;  // For each CPU thread.
  double table_bytes = 0;   // The largest table on the CPU, if it were held whole.
  double least_table_bytes = 0;
  double gpu_table_bytes = 0;  // What holding the largest on the GPU adds to the next.
  double gpu_bytes = 0;        // The least that the GPU needs, if it is used.

  [[nodiscard]] double least_bytes() const {
    return fixed_bytes + search_bytes + least_table_bytes;
  }
};

// The instance's own moduli are not read.
[[nodiscard]] PeelCost peel_cost(const PeelInstance& instance, const SearchSample& sample,
                                 std::span<const std::uint32_t> moduli);

}  // namespace camelot::detail
