// A stage's table in bounded memory, on either device.
//
// A search adds up T, and if that fits, its cells give every round. Otherwise it gives only the
// sums of T's blocks of columns, which pay for some rounds. Then the search runs again, and folds
// each term at those rounds' challenges, so that the table is narrower.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <variant>

#include "certify/peel/stage.hpp"
#include "certify/rounds/block_sums.hpp"

namespace camelot::detail {

// How much of a table may be held at once.
class TableRoom {
 public:
  // Enough for a table of a few columns.
  [[nodiscard]] static double least_places(const PeelInstance& instance) {
    return 4.0 * instance.padded();
  }
  // What those take on the CPU, and what it takes with no budget.
  [[nodiscard]] static double least_bytes(const PeelInstance& instance);
  [[nodiscard]] static double default_bytes(const PeelInstance& instance);

  [[nodiscard]] static TableRoom on_cpu(const PeelInstance& instance, double bytes,
                                        unsigned threads);
  // The bytes are beside the least places, and M's own cells.
  [[nodiscard]] static TableRoom on_gpu(const PeelInstance& instance, double spare_bytes);

  [[nodiscard]] std::size_t places() const { return places_; }
  // The bits of a block of columns, once so many are fixed; 0 if even a dense table then fits.
  [[nodiscard]] unsigned block_bits(unsigned row_slot, unsigned fixed_bits) const;
  // How many a table of so many entries is likely to need.
  [[nodiscard]] unsigned searches(unsigned row_slot, double entries) const;

 private:
  TableRoom(const PeelInstance& instance, double places, unsigned threads);

  const PeelInstance& instance_;
  std::size_t places_;
  unsigned most_bits_ = 1;
};

// What the rounds so far have made of the columns: each 2^bits of them are one.
struct ColumnFold {
  ColumnFold(Field127 field, Background background, const Elements127& point, unsigned next_bits,
             const Context& context);

  unsigned bits;
  unsigned block_bits;  // As TableRoom gives them, for the columns that are left.
  // By the low bits of a column, its share; and by those of a row, its background at the diagonal.
  Elements127 eq, diagonal;
};

// The cells if they fit, and else the sums of their blocks.
using FoldedTable = std::variant<std::unique_ptr<CellTable>, BlockSums>;
using FoldingSearch = std::function<FoldedTable(const ColumnFold& fold, const Pass& pass)>;

// It refers to the instance, the stage's weights, and what the pass refers to.
[[nodiscard]] std::unique_ptr<CellTable> streamed_table(const PeelInstance& instance,
                                                        const PeelStage& stage,
                                                        const TableRoom& room, FoldingSearch search,
                                                        const Pass& pass);

}  // namespace camelot::detail
