#include "certify/rounds/cells.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"

namespace camelot::detail {
namespace {

class HostCellTable final : public CellTable {
 public:
  HostCellTable(Field127 field, Background background, unsigned fixed_bits,
                std::vector<CellBlock> runs, const Context& context)
      : field_(field),
        background_(background),
        runs_(std::move(runs)),
        context_(context),
        round_(fixed_bits) {}

  Element127 total() override {
    const auto sum_run = [&](const CellBlock& run) {
      RoundSums sums;
      for (const TableCell& cell : run) sums.at0 = field_.add(sums.at0, cell.t * cell.m);
      return sums;
    };
    return over_runs(sum_run).at0;
  }

  RoundSums round_sums() override {
    return over_runs([&](const CellBlock& run) { return sum(run, round_); });
  }

  RoundSums fold(Element127 r) override {
    const RoundSums sums = over_runs([&](CellBlock& run) {
      fold(run, r);
      return sum(run, round_ + 1);
    });
    ++round_;
    return sums;
  }

  void read_column(std::span<Element127> values) override {
    std::ranges::fill(values, 0);
    for (const CellBlock& run : runs_) {
      for (const TableCell& cell : run) values[cell.row] = cell.t;
    }
  }

 private:
  template <class Sum>
  RoundSums over_runs(const Sum& sum_run) {
    std::vector<RoundSums> parts(runs_.size());
    parallel_for(context_, runs_.size(),
                 [&](std::size_t i, unsigned) { parts[i] = sum_run(runs_[i]); });
    RoundSums sums;
    for (const RoundSums& part : parts) sums = add_sums(field_, sums, part);
    return sums;
  }

  // Calls alone(cell) where the cell's partner is 0 in both tables, and else pair(cell, entries).
  template <class Alone, class Pair>
  void for_each_pair(const CellBlock& run, unsigned round, const Alone& alone,
                     const Pair& pair) const {
    const Background background = background_;
    for (const TableCell *cell = run.data(), *end = cell + run.size(); cell != end; ++cell) {
      if (cell + 1 != end && cell[1].row == cell->row && (cell[1].column ^ cell->column) == 1) {
        pair(*cell, EntryPair{cell->t, cell[1].t, cell->m, cell[1].m});
        ++cell;
      } else if (!background.at(cell->row >> round, cell->column ^ 1)) {
        alone(*cell);
      } else {
        pair(*cell, cell->column % 2 == 0 ? EntryPair{cell->t, 0, cell->m, 1}
                                          : EntryPair{0, cell->t, 1, cell->m});
      }
    }
  }

  [[nodiscard]] RoundSums sum(const CellBlock& run, unsigned round) const {
    const Field127 field = field_;
    ProductSum at0, at2, lone[2];  // The last by the column's lowest bit.
    for_each_pair(
        run, round, [&](const TableCell& cell) { lone[cell.column % 2].add(cell.t, cell.m); },
        [&](const TableCell&, const EntryPair& pair) {
          at0.add(pair.t0, pair.m0);
          at2.add(field.doubled_less(pair.t1, pair.t0), field.doubled_less(pair.m1, pair.m0));
        });
    // The factors of a lone product are (1 - X)^2 and X^2.
    const Element127 even = field.reduce(lone[0]), odd = field.mul(field.reduce(lone[1]), 4);
    return add_sums(field, {field.reduce(at0), field.reduce(at2)}, {even, field.add(even, odd)});
  }

  void fold(CellBlock& run, Element127 r) const {
    const Field127 field = field_;
    const Element127 factors[2] = {field.sub(1, r), r};
    TableCell* out = run.data();
    for_each_pair(
        run, round_,
        [&](const TableCell& cell) {
          const Element127 factor = factors[cell.column % 2];
          *out++ = {field.mul(cell.t, factor), field.mul(cell.m, factor), cell.row,
                    cell.column / 2};
        },
        [&](const TableCell& cell, const EntryPair& pair) {
          *out++ = {field.line(pair.t0, pair.t1, r), field.line(pair.m0, pair.m1, r), cell.row,
                    cell.column / 2};
        });
    run.resize(static_cast<std::size_t>(out - run.data()));
  }

  Field127 field_;
  Background background_;
  std::vector<CellBlock> runs_;
  const Context& context_;
  unsigned round_;
};

}  // namespace

Elements127 prove_columns(Transcript& transcript, CellTable& table, unsigned bits) {
  Elements127 point;
  for (RoundSums sums = table.round_sums(); point.size() < bits; sums = table.fold(point.back())) {
    point.push_back(transcript.challenge(sums));
  }
  return point;
}

std::unique_ptr<CellTable> host_cell_table(Field127 field, Background background,
                                           unsigned fixed_bits, std::vector<CellBlock> runs,
                                           const Context& context) {
  return std::make_unique<HostCellTable>(field, background, fixed_bits, std::move(runs), context);
}

}  // namespace camelot::detail
