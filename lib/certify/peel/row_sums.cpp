#include "certify/peel/row_sums.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <span>
#include <utility>

#include "core/integer.hpp"
#include "core/parallel.hpp"

namespace camelot::detail {
namespace {

// A run stays in the second cache from its fold to its sums.
constexpr std::size_t kRunCells = 1 << 12;

}  // namespace

RowSums::RowSums(const PeelInstance& instance, const PeelStage& stage, const ColumnFold& fold,
                 std::size_t most_places, Sink spill, const Context& context)
    : instance_(instance),
      stage_(stage),
      rule_(instance.rule(stage.row_slot, stage.column_slot)),
      context_(context),
      fixed_bits_(fold.bits),
      width_(ceil_div(instance.graph().vertex_count(), std::size_t{1} << fixed_bits_)),
      most_places_(most_places),
      spill_(std::move(spill)),
      fold_(fold),
      shares_(fold.bits == 0 ? 0 : instance.graph().vertex_count()),
      rows_(instance.graph().vertex_count()),
      locks_(std::bit_ceil(std::min<std::size_t>(rows_.size(), 512))) {
  for (std::size_t v = 0; v < shares_.size(); ++v)
    shares_[v] =
        stage.field.mul(stage.weights[stage.column_slot][v], fold.eq[v & (fold.eq.size() - 1)]);
}

void RowSums::grow(Row& row, std::size_t terms) {
  const std::size_t wanted = 2 * (row.used + terms);
  const std::size_t capacity = 3 * wanted < 2 * width_ ? wanted : width_;
  places_ += capacity - row.capacity;
  Row larger{std::make_unique<Entry[]>(capacity), static_cast<std::uint32_t>(capacity), row.used};
  for (const Entry& entry : std::span(row.entries.get(), row.capacity)) {
    if (entry.tag != 0) find({larger.entries.get(), capacity}, width_, entry.tag - 1) = entry;
  }
  row = std::move(larger);
}

// The rows go in turn, so each has had as long as possible to merge its terms.
void RowSums::spill_rows() {
  const auto is_full = [&] { return places_ > most_places_ - most_places_ / 16; };
  while (is_full()) {
    CellBlock cells;
    cells.reserve(2 * kRunCells);
    while (cells.size() < kRunCells && is_full()) take_row(next_spilled_++ % rows_.size(), cells);
    spill_(std::move(cells));
  }
}

void RowSums::mirror() {
  constexpr std::size_t kGrain = 64;
  const unsigned threads = places_ > kElementGrain ? context_.threads : 1;
  parallel_ranges(
      inner_context(context_, threads), rows_.size(), kGrain,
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

// Calls body(column, M there) where row u of M may not be its background, in increasing order.
template <class Body>
void RowSums::for_each_exception(Vertex u, const Body& body) const {
  constexpr Vertex kNoColumn = ~Vertex{0};
  const Field127 field = stage_.field;
  const Background background = rule_.background();
  const Vertex diagonal = u >> fixed_bits_, low_bits = fold_.eq.size() - 1;
  Vertex column = kNoColumn;
  Element127 m = 0;
  const auto move_to = [&](Vertex next) {
    if (next == column) return;
    if (column != kNoColumn) body(column, m);
    column = next;
    m = column == diagonal ? fold_.diagonal[u & low_bits] : background.at(diagonal, column);
  };
  bool diagonal_due = rule_.complement;
  rule_.for_each_listed(instance_.graph(), u, /*transposed=*/false, [&](Vertex v) {
    if (v > u && std::exchange(diagonal_due, false)) move_to(diagonal);
    move_to(v >> fixed_bits_);
    const Element127 share = fold_.eq[v & low_bits];
    m = rule_.complement ? field.sub(m, share) : field.add(m, share);
  });
  if (diagonal_due) move_to(diagonal);
  move_to(kNoColumn);
}

void RowSums::take_row(Vertex u, CellBlock& cells) {
  Row row;
  {
    const std::scoped_lock lock(lock_of(u));
    std::swap(row, rows_[u]);
  }
  if (row.capacity != 0) places_ -= row.capacity;
  if (row.used == 0) return;
  Entry* entry = row.entries.get();
  Entry* const end =
      std::remove_if(entry, entry + row.capacity, [](const Entry& e) { return e.tag == 0; });
  if (row.capacity != width_) std::ranges::sort(entry, end, {}, &Entry::tag);

  const Element127 row_weight = stage_.weights[stage_.row_slot][u];
  const Elements127& column_weights = stage_.weights[stage_.column_slot];
  const auto take = [&] {
    Element127 value = entry->value();
    for (const Element127 weight :
         {row_weight, fixed_bits_ == 0 ? column_weights[entry->tag - 1] : 1}) {
      if (weight != 1) value = stage_.field.mul(value, weight);
    }
    ++entry;
    return value;
  };
  const auto background_until = [&](Vertex column) {
    while (entry != end && entry->tag <= column) {
      const Vertex v = entry->tag - 1;
      cells.push_back({take(), rule_.background().at(u >> fixed_bits_, v), u, v});
    }
  };
  for_each_exception(u, [&](Vertex v, Element127 m) {
    background_until(v);
    cells.push_back({entry != end && entry->tag == v + 1 ? take() : 0, m, u, v});
  });
  background_until(width_);
}

std::size_t RowSums::cell_count(Vertex u) const {
  if (rows_[u].used == 0) return 0;
  const auto listed = rule_.ordered ? instance_.graph().later(u) : instance_.graph().neighbours(u);
  return std::min(width_, rows_[u].used + listed.size() + 1);
}

std::size_t RowSums::cell_count() const {
  std::size_t cells = 0;
  for (Vertex u = 0; u < rows_.size(); ++u) cells += cell_count(u);
  return cells;
}

void RowSums::take_cells(const Sink& sink) {
  struct Span {
    Vertex end;
    std::size_t cells;
  };
  std::vector<Span> spans;
  std::size_t cells = 0;
  for (Vertex u = 0; u < rows_.size(); ++u) {
    cells += cell_count(u);
    if (cells >= kRunCells || u + 1 == rows_.size()) {
      spans.push_back({u + 1, std::exchange(cells, 0)});
    }
  }
  parallel_for(context_, spans.size(), [&](std::size_t i, unsigned) {
    CellBlock run;
    run.reserve(spans[i].cells);
    for (Vertex u = i == 0 ? 0 : spans[i - 1].end; u < spans[i].end; ++u) {
      if (rows_[u].used != 0) take_row(u, run);
    }
    sink(std::move(run));
  });
}

}  // namespace camelot::detail
