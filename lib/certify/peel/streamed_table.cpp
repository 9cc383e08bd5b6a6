#include "certify/peel/streamed_table.hpp"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

#include "certify/rounds/block_sums.hpp"
#include "core/integer.hpp"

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
    if (own.empty()) {
      const std::size_t steps = background_.below ? 1 : background_.above ? side_ : 0;
      own.push_back({Elements127(side_ * side_), Elements127(steps * side_)});
    }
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
    Elements127 ones(all.steps.empty() ? 0 : side_);
    for (std::size_t row = 0; row < all.sums.size(); row += side_) {
      if (row < all.steps.size()) add_each(ones, std::span(all.steps).subspan(row, side_));
      add_each(std::span(all.sums).subspan(row), ones);
    }
    return {field_, side_, std::move(all.sums)};
  }

 private:
  // One thread's. The background is a step from 0 to 1, and row q of `steps` belongs to every row
  // of `sums` from q on.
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
    const std::size_t past_diagonal = (cells[0].row >> fixed_bits_) + 1;
    const std::size_t step = background_.below   ? 0
                             : background_.above ? std::max(past_diagonal, first) - first
                                                 : side_;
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

class StreamedTable final : public CellTable {
 public:
  StreamedTable(const PeelInstance& instance, const PeelStage& stage, const TableRoom& room,
                TermSearch search, const Pass& pass)
      : instance_(instance),
        stage_(stage),
        room_(room),
        search_(std::move(search)),
        pass_(pass),
        units_each_(pass.units / room.searches(stage.row_slot, stage.entries)) {
    // Half of the table is enough only if it can all be held.
    try {
      make(is_mirrored(instance, stage) && stage.entries <= room.places());
    } catch (const HalfOutgrown&) {
      make(/*upper_half=*/false);
    }
  }

  Element127 total() override { return cells_ ? cells_->total() : blocks_->total(); }
  RoundSums round_sums() override { return cells_ ? cells_->round_sums() : blocks_->round_sums(); }
  RoundSums fold(Element127 r) override {
    if (cells_) return cells_->fold(r);
    point_.push_back(r);
    blocks_->fold(r);
    if (!blocks_->has_rounds()) make(/*upper_half=*/false);
    return round_sums();
  }
  void read_column(std::span<Element127> values) override { cells_->read_column(values); }

 private:
  struct HalfOutgrown {};

  // Sets one of cells_ and blocks_.
  void make(bool upper_half) {
    blocks_.reset();
    const Background background = instance_.rule(stage_.row_slot, stage_.column_slot).background();
    const unsigned bits = room_.block_bits(stage_.row_slot, point_.size());
    BlockAdder blocks(stage_.field, background, point_.size(), bits);
    const auto spill = [&](const CellBlock& run) {
      if (upper_half) throw HalfOutgrown();
      blocks.add(run);
    };
    RowSums sums(instance_, stage_, point_, room_.places() / (upper_half && bits != 0 ? 2 : 1),
                 spill, pass_.context);
    const std::uint64_t units = std::min(units_each_, pass_.units);
    pass_.units -= units;
    search_(sums, upper_half, {pass_.context, pass_.meter, pass_.seconds, units});
    if (upper_half) sums.mirror();
    if (blocks.is_used() || sums.cell_count() > room_.places()) {
      sums.take_cells([&](const CellBlock& run) { blocks.add(run); });
      blocks_ = blocks.finish();
      return;
    }
    std::mutex mutex;
    std::vector<CellBlock> runs;
    sums.take_cells([&](CellBlock run) {
      const std::scoped_lock lock(mutex);
      runs.push_back(std::move(run));
    });
    cells_ =
        host_cell_table(stage_.field, background, point_.size(), std::move(runs), pass_.context);
    if (pass_.units != 0) pass_.meter.advance(pass_.units);
  }

  const PeelInstance& instance_;
  const PeelStage stage_;
  const TableRoom room_;
  const TermSearch search_;
  Pass pass_;  // With the units that are left.
  const std::uint64_t units_each_;
  Elements127 point_;  // The challenges before cells_.
  std::optional<BlockSums> blocks_;
  std::unique_ptr<CellTable> cells_;
};

}  // namespace

double TableRoom::least_bytes(const PeelInstance& instance) {
  return RowSums::kBytesPerPlace * 4 * instance.padded();
}

double TableRoom::default_bytes(const PeelInstance& instance) {
  constexpr double kPlaces = 1 << 22;
  return least_bytes(instance) +
         RowSums::kBytesPerPlace * (kPlaces + instance.graph().graph().edge_count());
}

TableRoom::TableRoom(const PeelInstance& instance, double bytes, unsigned threads)
    : instance_(instance),
      places_(std::max(bytes, least_bytes(instance)) / RowSums::kBytesPerPlace) {
  constexpr unsigned kMostBits = 10;  // Larger sums would leave the last cache.
  // Each thread's sums and steps take the memory that the cells would have had.
  const std::size_t entries = places_ * sizeof(TableCell) / (2 * sizeof(Element127) * threads);
  while (most_bits_ < kMostBits && std::size_t{4} << 2 * most_bits_ <= entries) ++most_bits_;
}

unsigned TableRoom::block_bits(unsigned row_slot, unsigned fixed_bits) const {
  const std::size_t n = instance_.graph().vertex_count();
  const std::size_t rows = ceil_div(n, instance_.moduli()[row_slot]);
  unsigned bits = 0;
  while (rows * ceil_div(n, std::size_t{1} << (fixed_bits + bits)) > places_) ++bits;
  // The fewest searches, with blocks that are no larger than those need.
  return bits == 0 ? 0 : ceil_div(bits, ceil_div(bits, most_bits_));
}

unsigned TableRoom::searches(unsigned row_slot, double entries) const {
  unsigned count = 1;
  for (unsigned fixed = 0; entries > places_ && block_bits(row_slot, fixed) != 0; ++count)
    fixed += block_bits(row_slot, fixed);
  return count;
}

std::unique_ptr<CellTable> streamed_table(const PeelInstance& instance, const PeelStage& stage,
                                          const TableRoom& room, TermSearch search,
                                          const Pass& pass) {
  return std::make_unique<StreamedTable>(instance, stage, room, std::move(search), pass);
}

}  // namespace camelot::detail
