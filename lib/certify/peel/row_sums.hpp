// A sparse table of elements that several threads add to. Each row is a hash table, until it is
// full enough to be an array.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "certify/peel/stage.hpp"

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
  static constexpr double kBytesPerRow = sizeof(Row);
  // At most: a row that has just grown is a quarter full. The cells that replace it take less.
  static constexpr double kBytesPerEntry = 4.0 * sizeof(Entry);

  // Holds a row's lock.
  class Adder {
   public:
    Adder(RowSums& sums, Vertex row)
        : sums_(sums), row_(sums.rows_[row]), lock_(sums.lock_of(row)) {}

    // terms(add) calls add(column, value) at most `count` times.
    template <class Terms>
    [[gnu::always_inline]] void add(std::size_t count, const Terms& terms) {
      const std::size_t side = sums_.rows_.size();
      if (row_.capacity != side && 4 * (row_.used + count) > 3 * std::size_t{row_.capacity}) {
        sums_.grow(row_, count);
      }
      // Copies, which the compiler need not read again after each store.
      const Field127 field = sums_.field_;
      const std::span entries(row_.entries.get(), row_.capacity);
      std::uint32_t added = 0;
      terms([&](Vertex column, Element127 value) {
        Entry& entry = find(entries, side, column);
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

  // A square table. Adding throws ResourceError once the entries take more than `most_bytes`.
  RowSums(std::size_t side, Field127 field, double most_bytes);

  // Copies the entries above the diagonal to below it, where there are none yet.
  void mirror(const Context& context);

  // Empties the table into the stage's cells, and weights them.
  [[nodiscard]] std::vector<CellBlock> take_cells(const PeelInstance& instance,
                                                  const PeelStage& stage, const Context& context);

 private:
  struct alignas(64) Lock {
    std::mutex mutex;
  };

  std::mutex& lock_of(Vertex row) { return locks_[row & (locks_.size() - 1)].mutex; }

  [[nodiscard]] static Entry& find(std::span<Entry> row, std::size_t side, Vertex column) {
    if (row.size() == side) return row[column];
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
  void take_row(const PeelInstance& instance, const PeelStage& stage, Vertex u, CellBlock& cells);

  Field127 field_;
  std::vector<Row> rows_;
  std::vector<Lock> locks_;
  double most_bytes_;
  std::atomic<std::size_t> capacity_{0};
};

}  // namespace camelot::detail
