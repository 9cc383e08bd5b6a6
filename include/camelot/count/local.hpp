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
/// It takes every pattern that CountPlan does, on either device, and about three times as long. A
/// QueryPlan with Per::vertex gives the same in a flat array, and has a forecast.
/// @return Entry v is for vertex v. The entries sum to k times the count.
/// @throws InvalidArgument if the pattern has colours and the graph has none.
/// @snippet count_snippets_test.cpp local-counts
[[nodiscard]] std::vector<Natural> vertex_counts(const Graph& graph, const Pattern& pattern,
                                                 const Context& context = {});

/// @brief For each edge, the copies of `pattern` in which it stands for an edge of the pattern. It
/// has the errors of vertex_counts(), and about its cost.
/// @return Entry i is for `graph.edges()[i]`, whichever way its arcs point.
[[nodiscard]] std::vector<Natural> edge_counts(const Graph& graph, const Pattern& pattern,
                                               const Context& context = {});

/// @brief As edge_counts(), for each arc: the copies in which it stands for an arc of the pattern,
/// or for half of a mutual pair.
/// @return Entry i is for `graph.arcs()[i]`.
[[nodiscard]] std::vector<Natural> arc_counts(const Graph& graph, const Pattern& pattern,
                                              const Context& context = {});

}  // namespace camelot
