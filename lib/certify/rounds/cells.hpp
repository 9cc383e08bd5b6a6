// The sumcheck on two square tables, T and M, of which only some cells are stored.
//
// Where no cell is stored, T is 0 and M is its background: a constant on each side of the diagonal.
// Folding two columns together keeps that form, if the diagonal's cell is stored whenever the
// background is not 0. Rows in which T is all 0 may be left out. So each round takes time in
// proportion to the cells that are left.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "camelot/core/context.hpp"
#include "certify/rounds/rounds.hpp"

namespace camelot::detail {

struct Background {
  bool below = false, above = false;  // M where the column is less, and greater, than the row.

  [[nodiscard]] CAMELOT_HOST_DEVICE bool at(std::uint32_t row, std::uint32_t column) const {
    return column < row ? below : column > row && above;
  }
  // Off the diagonal, a row steps from 0 to 1 at this place in the block of columns from `first`.
  [[nodiscard]] CAMELOT_HOST_DEVICE std::size_t step(std::size_t row, std::size_t first,
                                                     std::size_t side) const {
    return !above ? side : below || row < first ? 0 : row + 1 - first;
  }
  // How many places within a block step() can give.
  [[nodiscard]] std::size_t steps(std::size_t side) const { return below ? 1 : above ? side : 0; }
};

// The cells, on either device.
class CellTable {
 public:
  virtual ~CellTable() = default;

  // The sum of T * M, before any fold, where M is 0 or 1.
  [[nodiscard]] virtual Element127 total() = 0;
  // The polynomial of the round that is due.
  [[nodiscard]] virtual RoundSums round_sums() = 0;
  // Fixes the columns' lowest bit at `r`, and returns the polynomial of the next round.
  virtual RoundSums fold(Element127 r) = 0;
  // T, once one column is left.
  virtual void read_column(std::span<Element127> values) = 0;
};

// Runs the rounds for the `bits` bits of the column, and returns their challenges.
[[nodiscard]] Elements127 prove_columns(Transcript& transcript, CellTable& table, unsigned bits);

struct TableCell {
  Element127 t, m;
  std::uint32_t row, column;
};

// Whole rows, sorted by row and then column. It is one task for a thread.
using CellBlock = std::vector<TableCell>;

// The cells' columns have lost their lowest `fixed_bits` to earlier rounds.
[[nodiscard]] std::unique_ptr<CellTable> host_cell_table(Field127 field, Background background,
                                                         unsigned fixed_bits,
                                                         std::vector<CellBlock> runs,
                                                         const Context& context);

}  // namespace camelot::detail
