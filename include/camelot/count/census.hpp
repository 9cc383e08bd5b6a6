/// @file
/// @brief The counts of all induced patterns of one size.
#pragma once

#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/count/query.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot {

/// @brief One pattern of a census.
struct CensusRow {
  Pattern pattern;  ///< The induced pattern.
  Natural count;    ///< How many sets of vertices induce it.
};

/// @brief Counts every induced pattern of `size` vertices, connected or not, exactly and with no
/// proof.
///
/// Work is shared between the patterns, and follows the graph's edges and degrees, not the number
/// of vertex sets. It never demands a GPU: one is used if that is forecast to pay, unless the
/// context's device is the CPU. Colours are ignored.
/// @param graph The graph to count in.
/// @param size From 3 to 6, or for a directed graph 3 or 4.
/// @param context Its threads, memory budget, progress and cancellation apply.
/// @return 4, 11, 34 or 156 rows, or 16 or 218 if the graph is directed, zeros included, from the
/// fewest edges to the most. Their order
/// and their patterns' numbering depend only on `size`. The counts sum to C(n, size).
/// @throws InvalidArgument if `size` is out of range.
/// @throws ResourceError if the work does not fit in memory.
/// @throws Cancelled if the context's flag is set.
/// @snippet snippets_test.cpp count
[[nodiscard]] std::vector<CensusRow> census(const Graph& graph, unsigned size,
                                            const Context& context = {});

/// @brief The query whose columns are the rows of census().
/// @param size As for census().
/// @param directed Whether the patterns are.
/// @param colours Such as Graph::colour_names(). If there are any, the size is 3 or 4, and each
/// pattern comes once for each different way to give its vertices these colours.
/// @throws InvalidArgument if `size` is out of range, a colour is `*`, or there would be over
/// 120,000 patterns: at size 3 that is over 44 colours, and at size 4 over 14.
[[nodiscard]] Query census_query(unsigned size, bool directed = false,
                                 std::span<const std::string> colours = {});

}  // namespace camelot
