// What a table's rows show of one column.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "graph/tables/spelling.hpp"

namespace camelot::detail {

// The distinct values of a column whose hashes start with enough zeros to leave at most 1,024
// (Wegman's adaptive sampling). Columns keep the same values, so their overlap can be estimated.
class ValueSample {
 public:
  void add(std::uint64_t hash) {
    if (hash <= most_) insert(hash);
  }
  // These are exact up to 1,024 values.
  [[nodiscard]] double distinct() const;
  [[nodiscard]] double shared_with(const ValueSample& other) const;
  [[nodiscard]] bool has_repeat() const { return has_repeat_; }

  // An empty sample for later rows. Appending it has the effect of adding their values here.
  [[nodiscard]] ValueSample continuation() const;
  void append(const ValueSample& later) {
    for (const auto hash : later.log_) add(hash);
  }

 private:
  void insert(std::uint64_t hash);

  std::unordered_set<std::uint64_t> kept_;
  std::uint64_t most_ = ~std::uint64_t{0};
  bool has_repeat_ = false;
  // A continuation keeps what could change the sample before it: each new value, and each repeat
  // that is the least so far.
  bool logs_ = false;
  std::uint64_t least_repeat_ = ~std::uint64_t{0};
  std::vector<std::uint64_t> log_;
};

struct Column {
  std::array<std::size_t, 5> by_sort{};
  std::size_t empties = 0, zeros = 0, arrows = 0;
  bool may_weigh_zero =
      false;  // A fraction or NetworkX's attributes may hold a weight of 0 or less.
  std::uint64_t least = ~std::uint64_t{0}, most = 0;  // Of the natural numbers.
  bool has_plus = false, has_minus = false;
  ValueSample values;

  [[nodiscard]] std::size_t count(Sort sort) const { return by_sort[static_cast<int>(sort)]; }
  // How many fields are not missing.
  [[nodiscard]] std::size_t filled() const;
  // The widest sort that it holds.
  [[nodiscard]] Sort sort() const;
  [[nodiscard]] bool is_numeric() const { return is_number(sort()); }
  [[nodiscard]] bool may_hold_labels() const {
    return sort() == Sort::integer || sort() == Sort::word;
  }
  // No value is repeated, as in a column of ids.
  [[nodiscard]] bool is_key() const { return filled() > 1 && !values.has_repeat(); }
  // It numbers the rows from 0 or 1, in any order.
  [[nodiscard]] bool is_counter() const;

  // As for ValueSample.
  [[nodiscard]] Column continuation() const;
  void append(const Column& later);
};

[[nodiscard]] inline bool is_arrow(std::string_view field) {
  return field == "->" || field == "--" || field == "<->";
}

}  // namespace camelot::detail
