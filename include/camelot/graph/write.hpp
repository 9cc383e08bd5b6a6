/// @file
/// @brief Writing graphs to files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/replace.hpp"
#include "camelot/graph/read.hpp"

namespace camelot {

/// @brief How a graph is written.
struct WriteOptions {
  /// @brief `cgraph`, `edge_list`, `matrix_market`, `metis` or `graphml`. If it is automatic, the
  /// path's extension tells.
  GraphFormat format = GraphFormat::automatic;
  /// @brief Whether to leave out what the format cannot hold. Otherwise that is an error.
  bool lossy = false;
  /// @brief Any graph file may be someone's data, so by default only an empty file is replaced.
  Replace replace = Replace::own_kind;
};

/// @brief What the format would not hold of this graph, such as `its weights`; nothing for
/// `cgraph`.
/// @throws InvalidArgument as write_graph() does, but for a loss.
[[nodiscard]] std::vector<std::string> write_losses(const GraphFile& file,
                                                    const std::filesystem::path& path,
                                                    const WriteOptions& options = {});

/// @brief Writes a graph with its names, directions, colours, weights and sides, whole or not at
/// all, in time O(n + edges) and with no copy of its edges.
///
/// An edge list has commas if the path ends in `.csv`, tabs if in `.tsv`, and otherwise spaces.
/// @param file Only GraphFile::graph is needed. With no names, the vertices are called 0 to n - 1.
/// @param path Where to write. Nothing is compressed.
/// @param options The format, and what may be lost.
/// @param context Its threads, progress and cancellation flag apply.
/// @throws InvalidArgument if the format is not one that is written, if the names or the weights
/// are not those of the graph, or if there are write_losses() and the options do not allow them.
/// @throws IoError if the file cannot be written, or one is there that may not be replaced.
void write_graph(const GraphFile& file, const std::filesystem::path& path,
                 const WriteOptions& options = {}, const Context& context = {});

}  // namespace camelot
