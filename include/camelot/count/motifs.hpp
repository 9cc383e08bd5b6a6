/// @file
/// @brief Network motifs: which patterns are more common than a graph's degrees explain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/count/query.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot {

/// @brief How the random graphs are drawn.
struct MotifOptions {
  /// @brief The number of random graphs, from 2 to 10^9.
  std::size_t samples = 100;
  /// @brief One seed gives the same graphs on any machine and any number of threads.
  std::uint64_t seed = 0;
  /// @brief About how many switches succeed for each edge that can move, from 1 to 10^6. Trial runs
  /// set the number of attempts, and there are more if the graphs still resemble the first.
  unsigned switches = 10;
  /// @brief Whether the random graphs keep two sides. If unset, as has_two_sides() says.
  std::optional<bool> sides{};
  /// @brief That of every census.
  Method method = Method::automatic;
};

/// @brief One connected pattern, in a graph and in random graphs with the same degrees.
struct MotifRow {
  Pattern pattern;       ///< The induced pattern.
  Natural count;         ///< Its exact count in the graph.
  double mean = 0;       ///< The mean of its counts in the random graphs.
  double deviation = 0;  ///< Their sample standard deviation.
  double z = 0;          ///< (count - mean) / deviation; NaN if the deviation is 0.
  /// @brief The estimated chance that a random graph has as many or more: 1 plus the number that
  /// did, over 1 plus the number drawn.
  double p = 1;
  double p_fewer = 1;  ///< The same, for as many or fewer.
};

/// @brief Whether the graph was given sides, or has no odd cycle among 20 or more independent ones,
/// which is no accident. It takes time O(n + edges).
[[nodiscard]] bool has_two_sides(const Graph& graph);

/// @brief Compares the count of each connected pattern with its counts in random graphs.
///
/// The random graphs keep each vertex's degree. In a directed graph they keep its one-way arcs in,
/// its one-way arcs out and its mutual pairs (Milo and others, 2002). With colours or sides, they
/// keep those numbers for each colour and side of neighbour. Each is
/// drawn by its own chain of edge switches, which starts at `graph` and tends to the uniform
/// distribution. The time is that of a census and O(switches * edges) for each sample.
/// @param graph The graph to count in.
/// @param size From 3 to 6; 3 or 4 if the graph is directed.
/// @param options The samples.
/// @param context Its threads, memory budget, progress and cancellation apply.
/// @return The connected patterns of census(), in its order.
/// @throws InvalidArgument if `size` or an option is out of range, or sides are asked of a graph
/// that has none.
/// @throws ResourceError if the work does not fit in memory, or the chain does not mix.
/// @throws Cancelled if the context's flag is set.
/// @snippet recipes_test.cpp motifs
[[nodiscard]] std::vector<MotifRow> motifs(const Graph& graph, unsigned size,
                                           const MotifOptions& options = {},
                                           const Context& context = {});

/// @brief What motifs() is predicted to cost, if its chain mixes at the usual rate.
[[nodiscard]] Forecast motifs_forecast(const Graph& graph, unsigned size,
                                       const MotifOptions& options = {},
                                       const Context& context = {});

}  // namespace camelot
