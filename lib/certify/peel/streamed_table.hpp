// A stage's table on the CPU, in bounded memory.
//
// A search adds up T, and if that fits, its cells give every round. Otherwise rows leave as they
// come, for the sums of their blocks of columns, which pay for some rounds. Then the search runs
// again, and folds each term at those rounds' challenges, so that the table is narrower.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "certify/peel/row_sums.hpp"

namespace camelot::detail {

// How much of a table may be held at once.
class TableRoom {
 public:
  // Enough for a table of one column.
  [[nodiscard]] static double least_bytes(const PeelInstance& instance);
  // What it takes with no budget.
  [[nodiscard]] static double default_bytes(const PeelInstance& instance);

  TableRoom(const PeelInstance& instance, double bytes, unsigned threads);

  [[nodiscard]] std::size_t places() const { return places_; }
  // The bits of a block of columns, once so many are fixed; 0 if even a dense table then fits.
  [[nodiscard]] unsigned block_bits(unsigned row_slot, unsigned fixed_bits) const;
  // How many a table of so many entries is likely to need.
  [[nodiscard]] unsigned searches(unsigned row_slot, double entries) const;

 private:
  const PeelInstance& instance_;
  std::size_t places_;
  unsigned most_bits_ = 1;
};

// Adds each of T's terms to the sums; if `upper_half`, only those on or above the diagonal.
using TermSearch = std::function<void(RowSums& sums, bool upper_half, const Pass& pass)>;

// It refers to the instance, the stage's weights, and what the pass refers to.
[[nodiscard]] std::unique_ptr<CellTable> streamed_table(const PeelInstance& instance,
                                                        const PeelStage& stage,
                                                        const TableRoom& room, TermSearch search,
                                                        const Pass& pass);

}  // namespace camelot::detail
