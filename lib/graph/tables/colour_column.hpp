// Where the rows of an edge list hold the colours of edges that a caller asks for.
#pragma once

#include <string>

#include "graph/tables/layout.hpp"

namespace camelot::detail {

class ColourColumn {
 public:
  // Throws LineError, listing the columns, if there is no such source.
  ColourColumn(const ReadOptions& options, const Survey& survey, const Header& header, Ends ends);

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] bool operator==(const ColourColumn& other) const {
    return key_ == other.key_ && index_ == other.index_ && width_ == other.width_;
  }
  // Throws LineError if the row has more fields than the table has columns.
  [[nodiscard]] std::string read(const RowReader& row) const;

 private:
  const Survey& survey_;
  std::string key_;  // Among NetworkX's attributes, if they hold it.
  std::size_t index_ = 0, width_;
};

}  // namespace camelot::detail
