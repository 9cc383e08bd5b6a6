/// @file
/// @brief The answer to a Query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "camelot/field/natural.hpp"

namespace camelot {
namespace detail {
struct CountTable;
}  // namespace detail

/// @brief An exact table, with a column for each pattern, and a row for each graph, vertex, edge or
/// arc. It lies in one flat array, which copies share.
///
/// Members that take a row and a column throw InvalidArgument if there is no such entry.
class Counts {
 public:
  /// @cond
  explicit Counts(detail::CountTable table);
  /// @endcond

  /// @brief The number of rows, over all graphs.
  [[nodiscard]] std::size_t rows() const noexcept;
  /// @brief The number of patterns.
  [[nodiscard]] std::size_t columns() const noexcept;
  /// @brief Graph g has the rows from `offsets()[g]` up to `offsets()[g + 1]`.
  [[nodiscard]] std::span<const std::size_t> offsets() const noexcept;

  /// @brief One entry.
  /// @throws InvalidArgument if weights have made it negative or no integer.
  [[nodiscard]] Natural at(std::size_t row, std::size_t column) const;
  /// @brief One entry in decimal, exactly. If Weights::reals() had fractions, it is the shortest
  /// text of real().
  [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;
  /// @brief The double that is nearest to one entry.
  [[nodiscard]] double real(std::size_t row, std::size_t column) const;
  /// @brief One entry in the field `F`, such as that of Weights::residues(). It throws as at().
  template <class F>
  [[nodiscard]] F in_field(std::size_t row, std::size_t column) const {
    const Natural whole = at(row, column);
    F value(0);
    for (auto i = whole.words().size(); i-- > 0;)
      value = value * F(std::uint64_t{1} << 32) + F(whole.words()[i]);
    return value;
  }

  /// @brief Whether every entry is an integer from 0 to 2^64 - 1, and so is in words().
  [[nodiscard]] bool fits_words() const noexcept;
  /// @brief Every entry, row after row. Valid while any copy of the table lives.
  /// @throws InvalidArgument unless fits_words().
  [[nodiscard]] std::span<const std::uint64_t> words() const;

 private:
  std::shared_ptr<const detail::CountTable> table_;
};

}  // namespace camelot
