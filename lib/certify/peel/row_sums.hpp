// A sparse table of elements that several threads add to. Each row is a hash table, until it is
// full enough to be an array.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "certify/peel/streamed_table.hpp"

namespace camelot::detail {

class RowSums {
  struct Entry {
    std::uint64_t halves[2];
    Vertex tag;  // The column plus 1, or 0 if unused.

    [[nodiscard]] Element127 value() const { return Element127{halves[1]} << 64 | halves[0]; }
  };
  struct Row {
    std::unique_ptr<Entry[]> entries;
    std::uint32_t capacity = 0, used = 0;
  };

 public:
  // A row, and what folding takes for a column.
  static constexpr double kBytesPerVertex = sizeof(Row) + 5 * sizeof(Element127);
  static constexpr double kBytesPerEntry = sizeof(Entry);
  // A place for an entry, and the cell that it becomes.
  static constexpr double kBytesPerPlace = kBytesPerEntry + sizeof(TableCell);

  // Takes whole rows, on any thread. T is the sum of all that it is given.
  using Sink = std::function<void(CellBlock)>;

  // Holds a row's lock.
  class Adder {
   public:
    Adder(RowSums& sums, Vertex row)
        : sums_(sums), row_(sums.rows_[row]), lock_(sums.lock_of(row)) {}

    // terms(add) calls add(vertex, value) at most `count` times.
    template <class Terms>
    [[gnu::always_inline]] void add(std::size_t count, const Terms& terms) {
      const std::size_t width = sums_.width_;
      if (row_.capacity != width && 4 * (row_.used + count) > 3 * std::size_t{row_.capacity}) {
        sums_.grow(row_, count);
      }
      // Copies, which the compiler need not read again after each store.
      const Field127 field = sums_.stage_.field;
      const unsigned fixed_bits = sums_.fixed_bits_;
      const std::span entries(row_.entries.get(), row_.capacity);
      std::uint32_t added = 0;
      terms([&](Vertex column, Element127 value) {
        if (fixed_bits != 0) [[unlikely]] {
          value = field.mul(value, sums_.shares_[column]);
          column >>= fixed_bits;
        }
        Entry& entry = find(entries, width, column);
        const Element127 sum = field.add(entry.value(), value);
        added += entry.tag == 0 ? 1 : 0;
        entry.halves[0] = static_cast<std::uint64_t>(sum);
        entry.halves[1] = static_cast<std::uint64_t>(sum >> 64);
        entry.tag = column + 1;
      });
      row_.used += added;
    }

   private:
    RowSums& sums_;
    Row& row_;
    std::scoped_lock<std::mutex> lock_;
  };

  // The stage's T, with its columns folded. It refers to the fold, and keeps to about
  // `most_places` by giving rows to `spill`.
  RowSums(const PeelInstance& instance, const PeelStage& stage, const ColumnFold& fold,
          std::size_t most_places, Sink spill, const Context& context);

  // To be called after each Adder has ended.
  void make_room() {
    if (places_.load(std::memory_order_relaxed) > most_places_) spill_rows();
  }

  // Copies the entries above the diagonal to below it, where there are none yet. No bit is fixed.
  void mirror();

  // How many cells take_cells() would give, at most.
  [[nodiscard]] std::size_t cell_count() const;
  // Empties the table into the stage's cells, and weights them.
  void take_cells(const Sink& sink);

 private:
  struct alignas(64) Lock {
    std::mutex mutex;
  };

  std::mutex& lock_of(Vertex row) { return locks_[row & (locks_.size() - 1)].mutex; }

  [[nodiscard]] static Entry& find(std::span<Entry> row, std::size_t width, Vertex column) {
    if (row.size() == width) return row[column];
    constexpr std::uint32_t kGoldenSection = 0x9E3779B1;
    const std::uint32_t mixed = column * kGoldenSection;
    std::size_t place = mixed * row.size() >> 32;
    // One branch for both ends of the probing, since which it is cannot be predicted.
    while (std::min(row[place].tag ^ (column + 1), row[place].tag) != 0) {
      if (++place == row.size()) place = 0;
    }
    return row[place];
  }
  void grow(Row& row, std::size_t terms);
  void spill_rows();
  [[nodiscard]] std::size_t cell_count(Vertex u) const;
  template <class Body>
  void for_each_exception(Vertex u, const Body& body) const;
  void take_row(Vertex u, CellBlock& cells);

  const PeelInstance& instance_;
  const PeelStage stage_;
  const PairRule rule_;
  const Context& context_;
  const unsigned fixed_bits_;
  const std::size_t width_, most_places_;
  const Sink spill_;
  const ColumnFold& fold_;
  Elements127 shares_;  // For each vertex, its eq times its weight.
  std::vector<Row> rows_;
  std::vector<Lock> locks_;
  alignas(Lock) std::atomic<std::size_t> places_{0};
  std::atomic<std::size_t> next_spilled_{0};
};

}  // namespace camelot::detail
