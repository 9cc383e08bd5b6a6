// Where the rows of an edge list hold the weights that a caller asks for.
#pragma once

#include <optional>
#include <string>

#include "graph/read/weights.hpp"
#include "graph/tables/layout.hpp"

namespace camelot::detail {

// The column that the options give for weights or edge colours, before the ends are known.
[[nodiscard]] std::optional<std::size_t> named_column(const ReadOptions& options, Setting setting,
                                                      const Survey& survey, const Header& header);

// The value of `key` in a Python dictionary; empty if it has none.
[[nodiscard]] std::string_view value_in(std::string_view dictionary, std::string_view key);

class WeightColumn {
 public:
  // Throws LineError, listing the columns, if there is no such source.
  WeightColumn(const ReadOptions& options, const Survey& survey, const Header& header, Ends ends);

  [[nodiscard]] std::size_t index() const { return index_; }
  // These throw LineError for a weight that is missing or in doubt. finish() follows the last row.
  [[nodiscard]] std::string read(const RowReader& row);
  void finish() const { numbers_.finish(); }
  // Whether it would take the rows that `earlier` took, in the same way.
  [[nodiscard]] bool confirms(const WeightColumn& earlier) const;

 private:
  [[nodiscard]] std::size_t choose(const ReadOptions& options, Ends ends);
  void require_in_place(const RowReader& row);

  const Survey& survey_;
  const Header& header_;
  TableWeights numbers_;
  std::string key_ = "weight";  // Among NetworkX's attributes.
  std::size_t index_ = 0, width_ = 0;
};

}  // namespace camelot::detail
