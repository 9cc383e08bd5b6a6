/// @file
/// @brief Graphlet degree vectors: how often each vertex or edge takes each place in a small
/// pattern.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/count/query.hpp"
#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot {
namespace detail {
class OrbitWriter;
}  // namespace detail

/// @brief Exact counts, with a row for each vertex or edge and a column for each orbit.
///
/// It takes 8 bytes a count, and 16 more for each that is 2^64 or over.
class OrbitCounts {
 public:
  /// @brief The rest of a count that does not fit in 64 bits.
  struct HighWord {
    std::size_t index;   ///< The count's place in low_words().
    std::uint64_t word;  ///< The count divided by 2^64, rounded down. Never 0.
    /// @brief Equality.
    friend bool operator==(const HighWord&, const HighWord&) = default;
  };

  /// @brief The number of vertices or edges.
  [[nodiscard]] std::size_t rows() const noexcept { return low_words_.size() / columns_; }
  /// @brief The number of orbits.
  [[nodiscard]] std::size_t columns() const noexcept { return columns_; }
  /// @brief One count, in time O(log high_words().size()).
  /// @throws InvalidArgument if there is no such row or orbit.
  [[nodiscard]] Natural at(std::size_t row, std::size_t orbit) const;
  /// @brief Every count modulo 2^64, row after row. If high_words() is empty, these are the counts.
  [[nodiscard]] std::span<const std::uint64_t> low_words() const noexcept { return low_words_; }
  /// @brief The counts of 2^64 and over, by increasing index. There are none unless some vertex has
  /// over 2^16 neighbours, or at size 6 over 7,000.
  [[nodiscard]] std::span<const HighWord> high_words() const noexcept { return high_words_; }

  /// @brief Whether the two have the same shape and counts.
  friend bool operator==(const OrbitCounts&, const OrbitCounts&) = default;

 private:
  friend class detail::OrbitWriter;

  std::size_t columns_ = 1;
  std::vector<std::uint64_t> low_words_;
  std::vector<HighWord> high_words_;
};

/// @brief For each vertex and each orbit, the induced copies of the orbit's pattern in which the
/// vertex takes that place.
///
/// Orbits of up to five vertices are numbered as by Przulj (2007) and in ORCA (Hocevar and Demsar,
/// 2014). Those of six follow, in the order of census() and then of their first vertices.
/// Directions and colours are ignored. It never demands a GPU: one is used if that is forecast to
/// pay, unless the context's device is the CPU. It needs about twice the memory of its result.
/// @param graph The graph to count in.
/// @param size The most vertices of a pattern: 2 to 6, for 1, 4, 15, 73 or 480 orbits.
/// @param context Its threads, memory budget, progress and cancellation apply.
/// @return Row v is for vertex v.
/// @throws InvalidArgument if `size` is not from 2 to 6.
/// @throws ResourceError if the work does not fit in memory, or a count reaches 2^128.
/// @throws Cancelled if the context's flag is set.
/// @snippet recipes_test.cpp orbits
[[nodiscard]] OrbitCounts vertex_orbits(const Graph& graph, unsigned size,
                                        const Context& context = {});

/// @brief As vertex_orbits(), for each edge.
/// @param graph The graph to count in.
/// @param size The most vertices of a pattern: 3 to 6, for 2, 12, 68 or 545 orbits.
/// @param context Its threads, memory budget, progress and cancellation apply.
/// @return Row i is for `graph.edges()[i]`.
/// @throws InvalidArgument if `size` is not from 3 to 6.
/// @throws ResourceError if the work does not fit in memory, or a count reaches 2^128.
/// @throws Cancelled if the context's flag is set.
[[nodiscard]] OrbitCounts edge_orbits(const Graph& graph, unsigned size,
                                      const Context& context = {});

/// @brief The query whose columns are the orbits of up to `size` vertices, each with its root
/// first.
///
/// With Per::vertex and Per::edge, they are those of vertex_orbits() and edge_orbits(). Directed
/// orbits are of vertices or of arcs, in patterns of up to 3 or 4 vertices: 33 or 730 of vertices,
/// and 30 or 1,050 of arcs. They go by size, then in the order of census(), and then by their first
/// vertices.
/// @throws InvalidArgument if there are no such orbits.
[[nodiscard]] Query orbit_query(unsigned size, Per per = Per::vertex, bool directed = false);

/// @brief The induced pattern of a vertex orbit, numbered so that vertex 0 is in the orbit.
/// @throws InvalidArgument if `orbit` is over 479.
[[nodiscard]] Pattern vertex_orbit_pattern(std::size_t orbit);

/// @brief The induced pattern of an edge orbit, numbered so that the edge 0-1 is in the orbit.
/// @throws InvalidArgument if `orbit` is over 544.
[[nodiscard]] Pattern edge_orbit_pattern(std::size_t orbit);

}  // namespace camelot
