#include "certify/peel/streamed_table.hpp"

#include <algorithm>
#include <utility>

#include "certify/peel/row_sums.hpp"
#include "core/integer.hpp"

namespace camelot::detail {
namespace {

class StreamedTable final : public CellTable {
 public:
  StreamedTable(const PeelInstance& instance, const PeelStage& stage, const TableRoom& room,
                FoldingSearch search, const Pass& pass)
      : instance_(instance),
        stage_(stage),
        room_(room),
        search_(std::move(search)),
        pass_(pass),
        units_each_(pass.units / room.searches(stage.row_slot, stage.entries)) {
    make();
  }

  Element127 total() override { return is_held() ? cells().total() : blocks().total(); }
  RoundSums round_sums() override {
    return is_held() ? cells().round_sums() : blocks().round_sums();
  }
  RoundSums fold(Element127 r) override {
    if (is_held()) return cells().fold(r);
    point_.push_back(r);
    blocks().fold(r);
    if (!blocks().has_rounds()) make();
    return round_sums();
  }
  void read_column(std::span<Element127> values) override { cells().read_column(values); }

 private:
  [[nodiscard]] bool is_held() const { return !std::holds_alternative<BlockSums>(table_); }
  CellTable& cells() { return *std::get<std::unique_ptr<CellTable>>(table_); }
  BlockSums& blocks() { return std::get<BlockSums>(table_); }

  void make() {
    table_ = nullptr;
    const std::uint64_t units = std::min(units_each_, pass_.units);
    pass_.units -= units;
    const Background background = instance_.rule(stage_.row_slot, stage_.column_slot).background();
    const ColumnFold fold(stage_.field, background, point_,
                          room_.block_bits(stage_.row_slot, point_.size()), pass_.context);
    table_ = search_(fold, {pass_.context, pass_.meter, pass_.seconds, units});
    if (is_held() && pass_.units != 0) pass_.meter.advance(pass_.units);
  }

  const PeelInstance& instance_;
  const PeelStage stage_;
  const TableRoom room_;
  const FoldingSearch search_;
  Pass pass_;  // With the units that are left.
  const std::uint64_t units_each_;
  Elements127 point_;  // The challenges that blocks have paid for.
  FoldedTable table_;
};

}  // namespace

ColumnFold::ColumnFold(Field127 field, Background background, const Elements127& point,
                       unsigned next_bits, const Context& context)
    : bits(point.size()), block_bits(next_bits), eq(std::size_t{1} << bits), diagonal(eq.size()) {
  eq_table(field, point, eq, context);
  Element127 before = 0;
  for (std::size_t i = 0; background.above && i < eq.size(); ++i) {
    before = field.add(background.below ? 0 : before, eq[i]);
    diagonal[i] = field.sub(1, before);
  }
}

double TableRoom::least_bytes(const PeelInstance& instance) {
  return RowSums::kBytesPerPlace * least_places(instance);
}

double TableRoom::default_bytes(const PeelInstance& instance) {
  constexpr double kPlaces = 1 << 22;
  return least_bytes(instance) +
         RowSums::kBytesPerPlace * (kPlaces + instance.graph().graph().edge_count());
}

TableRoom TableRoom::on_cpu(const PeelInstance& instance, double bytes, unsigned threads) {
  return {instance, std::max(bytes, least_bytes(instance)) / RowSums::kBytesPerPlace, threads};
}

TableRoom TableRoom::on_gpu(const PeelInstance& instance, double spare_bytes) {
  constexpr double kMostPlaces = 1 << 30;  // A cell's number has 32 bits.
  return {instance, least_places(instance) + std::min(spare_bytes / kGpuCellBytes, kMostPlaces), 1};
}

TableRoom::TableRoom(const PeelInstance& instance, double places, unsigned threads)
    : instance_(instance), places_(places) {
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
                                          const TableRoom& room, FoldingSearch search,
                                          const Pass& pass) {
  return std::make_unique<StreamedTable>(instance, stage, room, std::move(search), pass);
}

}  // namespace camelot::detail
