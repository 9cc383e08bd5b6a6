#include "certify/peel/host_table.hpp"

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>

namespace camelot::detail {
namespace {

// Adds up the sums of blocks from runs of cells. Calls of add() may run at the same time.
class BlockAdder {
 public:
  BlockAdder(Field127 field, Background background, unsigned fixed_bits, unsigned bits)
      : field_(field),
        background_(background),
        fixed_bits_(fixed_bits),
        bits_(bits),
        side_(std::size_t{1} << bits) {}

  [[nodiscard]] bool is_used() const { return !idle_.empty(); }

  void add(const CellBlock& run) {
    std::list<Share> own;
    {
      const std::scoped_lock lock(mutex_);
      if (!idle_.empty()) own.splice(own.end(), idle_, idle_.begin());
    }
    if (own.empty())
      own.push_back({Elements127(side_ * side_), Elements127(background_.steps(side_) * side_)});
    for (auto first = run.begin(), end = first; first != run.end(); first = end) {
      end = std::find_if(first, run.end(), [&](const TableCell& cell) {
        return cell.row != first->row || cell.column >> bits_ != first->column >> bits_;
      });
      add_block({first, end}, own.front());
    }
    const std::scoped_lock lock(mutex_);
    idle_.splice(idle_.begin(), own);
  }

  [[nodiscard]] BlockSums finish() {
    Share& all = idle_.front();
    for (; idle_.size() > 1; idle_.pop_back()) {
      add_each(all.sums, idle_.back().sums);
      add_each(all.steps, idle_.back().steps);
    }
    return {field_, side_, std::move(all.sums), all.steps};
  }

 private:
  // One thread's.
  struct Share {
    Elements127 sums, steps;
    std::vector<std::pair<Element127, std::size_t>> terms{};  // Of one block.
  };

  void add_each(std::span<Element127> sums, std::span<const Element127> terms) const {
    for (std::size_t i = 0; i < terms.size(); ++i) sums[i] = field_.add(sums[i], terms[i]);
  }

  void add_block(std::span<const TableCell> cells, Share& share) const {
    const Field127 field = field_;
    const std::size_t first = cells[0].column >> bits_ << bits_;
    share.terms.clear();
    for (const TableCell& cell : cells) {
      if (cell.t != 0) share.terms.emplace_back(cell.t, cell.column - first);
    }
    const auto add_terms = [&](Element127* row, Element127 factor) {
      if (factor == 1) {
        for (const auto& [t, p] : share.terms) row[p] = field.add(row[p], t);
      } else if (factor == field.prime() - 1) {
        for (const auto& [t, p] : share.terms) row[p] = field.sub(row[p], t);
      } else if (factor != 0) {
        for (const auto& [t, p] : share.terms) row[p] = field.add(row[p], field.mul(t, factor));
      }
    };
    const std::size_t step = background_.step(cells[0].row >> fixed_bits_, first, side_);
    if (step < side_) add_terms(&share.steps[step * side_], 1);
    for (const TableCell& cell : cells) {
      const std::size_t q = cell.column - first;
      add_terms(&share.sums[q * side_], field.sub(cell.m, q < step ? 0 : 1));
    }
  }

  Field127 field_;
  Background background_;
  unsigned fixed_bits_, bits_;
  std::size_t side_;
  std::mutex mutex_;
  std::list<Share> idle_;
};

struct HalfOutgrown {};

}  // namespace

FoldedTable host_table(const PeelInstance& instance, const PeelStage& stage, const ColumnFold& fold,
                       std::size_t places, const TermSearch& search, const Pass& pass) {
  const Background background = instance.rule(stage.row_slot, stage.column_slot).background();
  const auto make = [&](bool upper_half, const Pass& attempt) -> FoldedTable {
    BlockAdder blocks(stage.field, background, fold.bits, fold.block_bits);
    const auto spill = [&](const CellBlock& run) {
      if (upper_half) throw HalfOutgrown();
      blocks.add(run);
    };
    RowSums sums(instance, stage, fold, places / (upper_half && fold.block_bits != 0 ? 2 : 1),
                 spill, pass.context);
    search(sums, upper_half, attempt);
    if (upper_half) sums.mirror();
    if (blocks.is_used() || sums.cell_count() > places) {
      sums.take_cells([&](const CellBlock& run) { blocks.add(run); });
      return blocks.finish();
    }
    std::mutex mutex;
    std::vector<CellBlock> runs;
    sums.take_cells([&](CellBlock run) {
      const std::scoped_lock lock(mutex);
      runs.push_back(std::move(run));
    });
    return host_cell_table(stage.field, background, fold.bits, std::move(runs), pass.context);
  };
  // Half of the table is enough only if it can all be held.
  try {
    return make(fold.bits == 0 && is_mirrored(instance, stage) && stage.entries <= places, pass);
  } catch (const HalfOutgrown&) {
    return make(/*upper_half=*/false, {pass.context, pass.meter, pass.seconds, 0});
  }
}

}  // namespace camelot::detail
