// What each column of an edge list holds.
#pragma once

#include <optional>

#include "graph/tables/colour_column.hpp"
#include "graph/tables/layout.hpp"
#include "graph/tables/weight_column.hpp"

namespace camelot::detail {

class ColumnRoles {
 public:
  // Throws LineError if the survey leaves a doubt. A first row that is no header is counted in it.
  ColumnRoles(const Source& source, Survey& survey, const Declaration& declared);
  ColumnRoles(const ColumnRoles&) = delete;
  ColumnRoles& operator=(const ColumnRoles&) = delete;
  ~ColumnRoles() = default;

  // Whether the survey has met a weight that may be 0 or less.
  [[nodiscard]] bool weighs(const Survey& survey) const;
  // Whether rows that were read by `earlier` would be read in the same way by this.
  [[nodiscard]] bool confirms(const ColumnRoles& earlier) const;
  // Gives a graph's file what is known of its columns.
  void describe(Parsed& parsed) const;

  Parsed remarks;
  Header header;
  Ends ends;
  bool bipartite;
  std::optional<std::size_t> way, weights;
  // Those that the options ask for.
  std::optional<ColourColumn> colours;
  std::optional<WeightColumn> exact_weights;

 private:
  const Survey& survey_;
  const Declaration& declared_;
};

}  // namespace camelot::detail
