#include <span>
#include <utility>
#include "certify/peel/gpu_sums.cuh"

#include "core/execution.hpp"
#include "core/integer.hpp"

namespace camelot::detail {
namespace {

void make_rule_cells(const DeviceGraph& graph, const DeviceStage& stage, HashedCells table,
                     const SlotMask* open, unsigned slot, Stream stream) {
  const std::size_t arcs = graph.arc_count();
  const PairRule rule = stage.rule;
  launch_for_each("starting a table", arcs + (rule.complement ? graph.vertex_count() : 0), stream,
                  [=, view = graph.view(), tails = graph.tails()] __device__(std::size_t i) {
                    const Vertex row = i < arcs ? tails[i] : i - arcs;
                    const Vertex column = i < arcs ? view.lists[i] : row;
                    if ((open[row] >> slot & 1) == 0 || (rule.ordered && column < row)) return;
                    if (i >= arcs || rule.lists(view.link(i))) table.find(stage, row, column);
                  });
}

// Counts the keys, and writes them in any order unless `keys` is null.
void list_keys(HashedCells table, unsigned long long* count, std::uint64_t* keys, Stream stream) {
  launch_for_each("listing a table", table.capacity, stream, [=] __device__(std::size_t place) {
    const unsigned long long tag = table.tags[place];
    if (tag == 0) return;
    const std::size_t i = atomicAdd(count, 1);
    if (keys != nullptr) keys[i] = tag - 1;
  });
}

// M, at the columns that are folded into one from `first` on.
__device__ Element127 folded_rule(const DeviceStage& stage, const GraphView& graph, Vertex row,
                                  Vertex first) {
  const PairRule rule = stage.rule;
  const unsigned fixed = stage.fixed_bits;
  Element127 m = fixed != 0 && (row ^ first) >> fixed == 0 ? stage.diagonal[stage.low_bits(row)]
                                                           : rule.background().at(row, first);
  for (std::size_t arc = graph.starts[row] + graph.place(row, max(first, rule.ordered ? row : 0));
       arc < graph.starts[row + 1] && (graph.lists[arc] ^ first) >> fixed == 0; ++arc) {
    if (!rule.lists(graph.link(arc))) continue;
    const Element127 share = fixed == 0 ? 1 : stage.eq[stage.low_bits(graph.lists[arc])];
    m = rule.complement ? stage.field.sub(m, share) : stage.field.add(m, share);
  }
  return m;
}

void weigh_cells(const DeviceStage& stage, HashedCells table, GraphView graph, DeviceCells& cells,
                 Stream stream) {
  launch_for_each("weighting a table", cells.keys.size(), stream,
                  [=, keys = cells.keys.data(), t = cells.t.data(),
                   m = cells.m.data()] __device__(std::size_t i) {
                    const Field127 field = stage.field;
                    const Vertex row = keys[i] >> stage.bits, column = keys[i] ^ stage.key(row, 0);
                    const Element127 share =
                        stage.fixed_bits == 0 ? stage.column_weights[column] : 1;
                    const auto sum = ElementSum::of_digits(
                        table.tallies + HashedCells::kDigits * table.find(stage, row, column));
                    t[i] = field.mul(field.reduce(sum), field.mul(stage.row_weights[row], share));
                    m[i] = folded_rule(stage, graph, row, column);
                  });
}

// Owns as many copies as have `entries` in all, or else one.
class SpreadArray {
 public:
  SpreadArray(unsigned size, unsigned entries, const Context& context)
      : view{nullptr, size, std::max(1U, entries / std::max(1U, size))},
        sums_(device_zeros<SharedSum>(size * view.copies, context)) {
    view.sums = sums_.data();
  }

  void add_to(Field127 field, std::span<Element127> totals) const {
    if (view.size == 0) return;
    for (std::size_t i = 0; const SharedSum& sum : sums_.to_host()) {
      totals[i] = field.add(totals[i], sum.value(field));
      if (++i == view.size) i = 0;
    }
  }

  SpreadSums view;

 private:
  DeviceVector<SharedSum> sums_;
};

}  // namespace

DeviceSums::DeviceSums(const DeviceGraph& graph, const PeelInstance& instance,
                       const PeelStage& stage, const ColumnFold& fold, const SlotMask* open,
                       const Element127* weights, const Context& context)
    : graph_(graph),
      open_(open),
      context_(context),
      slot_(stage.row_slot),
      block_bits_(fold.block_bits),
      modulus_(instance.moduli()[slot_]),
      rows_(ceil_div(graph.vertex_count(), modulus_)),
      width_(ceil_div(graph.vertex_count(), fold.eq.size())),
      stage_{stage.field,
             instance.rule(slot_, stage.column_slot),
             weights + slot_ * graph.vertex_count(),
             weights + stage.column_slot * graph.vertex_count(),
             instance.bits(),
             fold.bits} {
  if (fold.bits == 0) return;
  eq_ = DeviceVector<Element127>(fold.eq, context);
  diagonal_ = DeviceVector<Element127>(fold.diagonal, context);
  stage_.eq = eq_.data();
  stage_.diagonal = diagonal_.data();
}

std::optional<DeviceCells> DeviceSums::cells(double count, const Search& search) const {
  require_memory(context_, true, kGpuCellBytes * std::min(count, most_cells()),
                 "a table of the proof");
  const bool is_dense = 1.5 * count >= most_cells();
  auto tags = device_zeros<unsigned long long>(is_dense ? most_cells() : 1.5 * count, context_);
  DeviceTally tallies(context_, tags.size());
  auto counters = device_zeros<unsigned long long>(3, context_);
  const HashedCells table{tags.data(),           tallies.digits(), tags.size(),
                          is_dense ? width_ : 0, modulus_,         counters.data()};
  make_rule_cells(graph_, stage_, table, open_, slot_, context_.stream);
  search({stage_, table});
  list_keys(table, counters.data() + 1, nullptr, context_.stream);
  const auto counted = counters.to_host();
  if (counted[0] != 0) return std::nullopt;

  DeviceCells cells{stage_.bits, stage_.fixed_bits,
                    DeviceVector<std::uint64_t>(counted[1], context_)};
  list_keys(table, counters.data() + 2, cells.keys.data(), context_.stream);
  sort_keys(cells.keys, static_cast<int>(stage_.fixed_bits), static_cast<int>(2 * stage_.bits),
            context_);
  cells.t = DeviceVector<Element127>(counted[1], context_);
  cells.m = DeviceVector<Element127>(counted[1], context_);
  weigh_cells(stage_, table, graph_.view(), cells, context_.stream);
  return cells;
}

BlockSums DeviceSums::blocks(double count, std::size_t places, const Search& search) const {
  std::optional<DeviceCells> rule;
  for (; !rule; count *= 2) rule = cells(count, [](const TermSink&) {});
  rule->t = {};
  const unsigned side = 1U << block_bits_, entries = std::min<std::size_t>(places, 1 << 17);
  Elements127 sums(side * side), steps(stage_.rule.background().steps(side) * side);
  const std::size_t first_size = steps.empty() ? 0 : side;
  const SpreadArray spread(sums.size(), entries, context_), first(first_size, entries, context_),
      later(steps.size() - first_size, entries, context_);
  search({.stage = stage_,
          .blocks = {spread.view, first.view, later.view, block_bits_, rule->keys.data(),
                     rule->m.data(), rule->keys.size()}});
  spread.add_to(stage_.field, sums);
  first.add_to(stage_.field, steps);
  later.add_to(stage_.field, std::span(steps).subspan(first_size));
  return {stage_.field, side, std::move(sums), steps};
}

}  // namespace camelot::detail
