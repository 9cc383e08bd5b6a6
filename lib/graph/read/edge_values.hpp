// Keeping the text of one attribute for each edge.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/read.hpp"
#include "graph/read/budget.hpp"

namespace camelot::detail {

// What one line says of one edge or arc. Equal values must have equal text.
struct EdgeValue {
  Edge ends{};
  bool directed = false;
  std::size_t line = 0;
  std::string text{};
};

void keep_value(ReadBudget& budget, std::vector<EdgeValue>& values, EdgeValue value);

// The value of each of the graph's edges, or arcs if it is directed, in their order. Throws
// LineError if one has two. `noun` is what a value is called.
[[nodiscard]] std::vector<std::string> values_by_edge(std::vector<EdgeValue> values,
                                                      const GraphFile& file, std::string_view noun,
                                                      ReadBudget& budget);

}  // namespace camelot::detail
