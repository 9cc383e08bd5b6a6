/// @file
/// @brief How many copies of a pattern each vertex and each edge lies in.
#pragma once

#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot {

/// @brief For each vertex, the copies of `pattern` that contain it.
///
/// It takes every pattern that CountPlan does, on either device. It searches once from each kind of
/// place in the pattern, so for k vertices it takes about k times as long as a search that only
/// counts. On the CPU, cliques go by pivoting, and connected patterns of up to five vertices by
/// vertex_orbits() if that is quicker. No other formula is used, so a large star at a hub is slow.
/// @return Entry v is for vertex v. The entries sum to k times the count.
/// @throws InvalidArgument if the pattern has colours and the graph has none.
/// @snippet count_snippets_test.cpp local-counts
[[nodiscard]] std::vector<Natural> vertex_counts(const Graph& graph, const Pattern& pattern,
                                                 const Context& context = {});

/// @brief For each edge, the copies of `pattern` in which it stands for an edge of the pattern. It
/// has the errors of vertex_counts(), and its cost with the pattern's edges in place of k.
/// @return Entry i is for `graph.edges()[i]`, whichever way its arcs point.
[[nodiscard]] std::vector<Natural> edge_counts(const Graph& graph, const Pattern& pattern,
                                               const Context& context = {});

/// @brief As edge_counts(), for each arc: the copies in which it stands for an arc of the pattern,
/// or for half of a mutual pair.
/// @return Entry i is for `graph.arcs()[i]`.
[[nodiscard]] std::vector<Natural> arc_counts(const Graph& graph, const Pattern& pattern,
                                              const Context& context = {});

}  // namespace camelot
