#include "certify/peel/row_sums.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <span>
#include <utility>

#include "camelot/core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace camelot::detail {

RowSums::RowSums(std::size_t side, Field127 field, double most_bytes)
    : field_(field),
      rows_(side),
      locks_(std::bit_ceil(std::min<std::size_t>(side, 512))),
      most_bytes_(most_bytes) {}

void RowSums::grow(Row& row, std::size_t terms) {
  const std::size_t wanted = 2 * (row.used + terms);
  const std::size_t capacity = 3 * wanted < 2 * rows_.size() ? wanted : rows_.size();
  const std::size_t in_all = capacity_ += capacity - row.capacity;
  if (1.0 * sizeof(Entry) * in_all > most_bytes_) {
    throw ResourceError(
        text("a table of the proof outgrew the {} left for it; more parts would need less",
             format_bytes(most_bytes_)));
  }
  Row larger{std::make_unique<Entry[]>(capacity), static_cast<std::uint32_t>(capacity), row.used};
  for (const Entry& entry : std::span(row.entries.get(), row.capacity)) {
    if (entry.tag != 0) find({larger.entries.get(), capacity}, rows_.size(), entry.tag - 1) = entry;
  }
  row = std::move(larger);
}

void RowSums::mirror(const Context& context) {
  constexpr std::size_t kGrain = 64;
  const unsigned threads = capacity_ > kElementGrain ? context.threads : 1;
  parallel_ranges(
      inner_context(context, threads), rows_.size(), kGrain,
      [&](std::size_t begin, std::size_t end) {
        std::vector<Entry> above;
        for (Vertex u = begin; u < end; ++u) {
          above.clear();
          {
            const std::scoped_lock lock(lock_of(u));
            std::ranges::copy_if(std::span(rows_[u].entries.get(), rows_[u].capacity),
                                 std::back_inserter(above),
                                 [&](const Entry& entry) { return entry.tag > u + 1; });
          }
          for (const Entry& entry : above) {
            Adder(*this, entry.tag - 1).add(1, [&](const auto& add) { add(u, entry.value()); });
          }
        }
      });
}

void RowSums::take_row(const PeelInstance& instance, const PeelStage& stage, Vertex u,
                       CellBlock& cells) {
  const Row row = std::move(rows_[u]);
  Entry* entry = row.entries.get();
  Entry* const end =
      std::remove_if(entry, entry + row.capacity, [](const Entry& e) { return e.tag == 0; });
  if (row.capacity != rows_.size()) std::ranges::sort(entry, end, {}, &Entry::tag);

  const PairRule& rule = instance.rule(stage.row_slot, stage.column_slot);
  const Element127 row_weight = stage.weights[stage.row_slot][u];
  const auto take = [&] {
    Element127 value = entry->value();
    for (const Element127 weight : {row_weight, stage.weights[stage.column_slot][entry->tag - 1]}) {
      if (weight != 1) value = field_.mul(value, weight);
    }
    ++entry;
    return value;
  };
  const auto background_until = [&](Vertex column) {
    while (entry != end && entry->tag <= column) {
      const Vertex v = entry->tag - 1;
      cells.push_back({take(), rule.background().at(u, v), u, v});
    }
  };
  const auto exception = [&](Vertex v, bool m) {
    background_until(v);
    cells.push_back({entry != end && entry->tag == v + 1 ? take() : 0, m, u, v});
  };
  bool diagonal_due = rule.complement;
  rule.for_each_listed(instance.graph(), u, /*transposed=*/false, [&](Vertex v) {
    if (v > u && std::exchange(diagonal_due, false)) exception(u, false);
    exception(v, !rule.complement);
  });
  if (diagonal_due) exception(u, false);
  background_until(rows_.size());
}

std::vector<CellBlock> RowSums::take_cells(const PeelInstance& instance, const PeelStage& stage,
                                           const Context& context) {
  // A run stays in the second cache from its fold to its sums.
  constexpr std::size_t kRunCells = 1 << 12;
  const bool ordered = instance.rule(stage.row_slot, stage.column_slot).ordered;
  struct Span {
    Vertex end;
    std::size_t cells;
  };
  std::vector<Span> spans;
  std::size_t cells = 0;
  for (Vertex u = 0; u < rows_.size(); ++u) {
    const auto listed = ordered ? instance.graph().later(u) : instance.graph().neighbours(u);
    if (rows_[u].used != 0) cells += rows_[u].used + listed.size() + 1;
    if (cells >= kRunCells || u + 1 == rows_.size()) {
      spans.push_back({u + 1, std::exchange(cells, 0)});
    }
  }
  std::vector<CellBlock> runs(spans.size());
  parallel_for(context, spans.size(), [&](std::size_t i, unsigned) {
    runs[i].reserve(spans[i].cells);
    for (Vertex u = i == 0 ? 0 : spans[i - 1].end; u < spans[i].end; ++u) {
      if (rows_[u].used != 0) take_row(instance, stage, u, runs[i]);
    }
  });
  return runs;
}

}  // namespace camelot::detail
