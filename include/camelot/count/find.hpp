/// @file
/// @brief The copies themselves.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot {

/// @brief Which copies to list.
struct FindOptions {
  /// @brief The most to list. They are the first of the whole list.
  std::optional<std::uint64_t> limit{};
  /// @brief Only those that hold this vertex.
  std::optional<Vertex> through{};
  /// @brief Whether to list every one-to-one map, and not one for each copy.
  bool maps = false;
};

/// @brief Takes a copy, in which entry v is the image of the pattern's vertex v, and returns
/// whether to go on. The copy is valid only during the call.
using CopyVisitor = std::function<bool(std::span<const Vertex>)>;

/// @brief Calls `visit` once for each copy that a count of `pattern` counts, on the CPU.
///
/// The copies come in the same order on any number of threads. `visit` may be called from any of
/// them, but never from two at once, and what it throws passes through. The memory is about that of
/// the graph for each kind of edge in the pattern, however many copies there are.
/// @return How many were visited.
/// @throws InvalidArgument if the pattern has colours that the graph has not, or `options.through`
/// is not a vertex.
/// @snippet count_snippets_test.cpp find
std::uint64_t find_copies(const Graph& graph, const Pattern& pattern, const CopyVisitor& visit,
                          const FindOptions& options = {}, const Context& context = {});

/// @brief One largest clique, sorted, by a search with a colouring bound on the CPU.
///
/// It is the same on any number of threads. Directions and colours are ignored. It takes time
/// exponential in the degeneracy at worst, and has no forecast.
[[nodiscard]] std::vector<Vertex> largest_clique(const Graph& graph, const Context& context = {});

}  // namespace camelot
