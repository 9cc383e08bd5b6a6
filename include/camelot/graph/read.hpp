/// @file
/// @brief Reading graphs from files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/graph/graph.hpp"

namespace camelot {

/// @brief A file format for graphs. Each may be compressed with gzip.
enum class GraphFormat {
  automatic,      ///< `auto`: told from the content, and failing that from the file's extension.
  edge_list,      ///< `edgelist`: two labels a row, between spaces, tabs, commas or semicolons.
  dimacs,         ///< `dimacs`: a `p` line, then `e` or `a` lines.
  matrix_market,  ///< `mtx`: a square Matrix Market matrix.
  metis,          ///< `metis`: a line of sizes, then each vertex's neighbours.
  graph6,         ///< `graph6`: one graph a line.
  sparse6,        ///< `sparse6`: one graph a line.
  pajek,          ///< `pajek`: a network or a project.
  gml,            ///< `gml`: the Graph Modelling Language.
  graphml,        ///< `graphml`: GraphML.
};

/// @brief The format's name, as listed with GraphFormat.
[[nodiscard]] std::string_view to_string(GraphFormat format) noexcept;

/// @brief The format with this name or usual file extension, such as `edgelist`, `csv` or `g6`.
/// @throws InvalidArgument, listing the names, if there is none.
[[nodiscard]] GraphFormat parse_graph_format(std::string_view name);

/// @brief Settles what a file leaves open.
struct ReadOptions {
  /// @brief The file's format.
  GraphFormat format = GraphFormat::automatic;
  /// @brief Which graph of a file of several, from 1. With 0, the file must hold exactly one.
  std::size_t index = 0;
  /// @brief Whether an edge list's first row is a header. If unset, that is told from the content.
  std::optional<bool> header{};
};

/// @brief A graph, and what reading it found.
struct GraphFile {
  Graph graph{};                                ///< The simple undirected graph.
  GraphFormat format = GraphFormat::automatic;  ///< The format that it was read in.
  std::uint64_t loops = 0;                      ///< Loops dropped.
  std::uint64_t repeats = 0;                    ///< Repeated edges merged, in either direction.
  std::size_t graph_count = 1;                  ///< How many graphs the file holds.
  std::vector<std::string> notes{};             ///< What a user should know, such as a row skipped.
};

/// @brief Reads a graph file, in memory proportional to its size and time O(size log size).
///
/// Directions and weights are ignored. Vertices are numbered in the order of their labels:
/// numerically if all are integers, else bytewise.
/// @param path The file, or `-` for standard input. If no such file exists, `FILE#K` means graph
/// number K of FILE.
/// @param options The format, and the choices within it.
/// @param context Its cancellation flag and memory budget apply.
/// @throws IoError if the file cannot be read.
/// @throws ParseError, naming the file and the line, if it is malformed or ambiguous, or is past a
/// limit: 16 GiB of text; gzip that grows past 16 MiB plus 200 times its size; more vertices than
/// ten million or the text's bytes, whichever is greater; nesting deeper than 100.
/// @throws ResourceError if the graph does not fit in memory.
[[nodiscard]] GraphFile read_graph_file(const std::filesystem::path& path,
                                        const ReadOptions& options = {},
                                        const Context& context = {});

/// @brief The graph alone, as read_graph_file() reads it, with the same cost, limits and errors.
[[nodiscard]] Graph read_graph(const std::filesystem::path& path, const ReadOptions& options = {},
                               const Context& context = {});

/// @brief As read_graph_file(), for a file's bytes in memory, with the same cost, limits and
/// errors.
[[nodiscard]] GraphFile parse_graph(std::string_view bytes, const ReadOptions& options = {},
                                    const Context& context = {});

}  // namespace camelot
