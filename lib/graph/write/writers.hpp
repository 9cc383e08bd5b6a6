// The writers of text formats, and what all writers share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "camelot/core/error.hpp"
#include "camelot/graph/read.hpp"
#include "core/files.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {

// Calls visit(u, v) for each of edges(), or of arcs() if the graph is directed.
template <class Visit>
void each_row_of(const Graph& graph, const Visit& visit) {
  for (Vertex u = 0; u < graph.vertex_count(); ++u) {
    const auto around = graph.neighbours(u);
    const auto links = graph.links(u);
    for (std::size_t i = 0; i < around.size(); ++i) {
      if (links.empty() ? u < around[i] : links[i] != Link::in) visit(u, around[i]);
    }
  }
}
[[nodiscard]] inline std::size_t rows_of(const Graph& graph) {
  if (!graph.is_directed()) return graph.edge_count();
  return 2 * graph.edge_count() - std::ranges::count(GraphAccess::links(graph), Link::in);
}

// No file but an empty one is of this kind.
extern const FileKind kGraphOutput;

// The format that is given, or else that of the path. Throws InvalidArgument unless it is written.
[[nodiscard]] GraphFormat written_format(const std::filesystem::path& path, GraphFormat format);

// What a file has and its reading did not keep, each with the setting that would. `weights` is the
// source that was given for those.
[[nodiscard]] std::vector<std::pair<std::string, Setting>> unread_parts(const GraphFile& file,
                                                                        const std::string& weights);

// The first name, if the names are consecutive numbers.
[[nodiscard]] std::optional<std::uint64_t> first_number(const VertexNames& names);

// These take a file that has names, and nothing that their format cannot hold.
void write_edge_list(const GraphFile& file, char separator, const PutBytes& put,
                     const Context& context);
void write_matrix_market(const GraphFile& file, const PutBytes& put, const Context& context);
void write_metis(const GraphFile& file, const PutBytes& put, const Context& context);
void write_graphml(const GraphFile& file, const PutBytes& put, const Context& context);

}  // namespace camelot::detail
