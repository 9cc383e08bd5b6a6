/// @file
/// @brief Reading graphs from files.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/graph/graph.hpp"
#include "camelot/graph/names.hpp"

namespace camelot {

/// @brief A file format for graphs. Each may be compressed with gzip.
enum class GraphFormat {
  automatic,         ///< `auto`: told from the content, and failing that from the file's extension.
  edge_list,         ///< `edgelist`: an edge a row, as a delimited table or as words.
  dimacs,            ///< `dimacs`: a `p` line, then `e` or `a` lines, or PACE's pairs.
  matrix_market,     ///< `mtx`: a square Matrix Market matrix.
  metis,             ///< `metis`: a line of sizes, then each vertex's neighbours.
  graph6,            ///< `graph6`: one graph a line.
  sparse6,           ///< `sparse6`: one graph a line.
  pajek,             ///< `pajek`: a network or a project.
  gml,               ///< `gml`: the Graph Modelling Language.
  graphml,           ///< `graphml`: GraphML.
  digraph6,          ///< `digraph6`: one directed graph a line.
  adjacency_matrix,  ///< `matrix`: a table of numbers, with or without row and column names.
  adjacency_list,    ///< `adjlist`: a vertex and its neighbours on each row.
  sif,               ///< `sif`: Cytoscape's rows of a vertex, a relation and its targets.
  lgl,               ///< `lgl`: a line `# VERTEX`, then a line for each neighbour.
  lad,               ///< `lad`: the number of vertices, then each one's degree and neighbours.
  tve,     ///< `tve`: a line `t` for each graph, then lines `v` and `e`, whose labels are colours.
  cgraph,  ///< `cgraph`: Camelot's binary form, which write_graph() makes. A large one is mapped.
  gexf,    ///< `gexf`: Gephi's XML, for a graph that does not change in time.
  node_link,  ///< `json`: arrays of nodes and links, as NetworkX and D3 have them.
  tudataset,  ///< `tudataset`: a folder of many graphs, or its file `DS_A.txt`.
  dot,        ///< `dot`: Graphviz's language.
};

/// @brief The format's name, as listed with GraphFormat.
[[nodiscard]] std::string_view to_string(GraphFormat format) noexcept;

/// @brief The format with this name or usual file extension, such as `edgelist`, `csv` or `g6`.
/// @throws InvalidArgument, listing the names, if there is none.
[[nodiscard]] GraphFormat parse_graph_format(std::string_view name);

/// @brief What to make of labels such as `NA`, `2;`, or `7` beside `07`, in rows of labels.
enum class LabelRule {
  checked,  ///< Refuse the file.
  text,     ///< Each is a vertex's name as it is written, even if it starts like a comment.
  /// Stray punctuation is dropped, equal integers are one vertex, and a row with a missing value is
  /// no edge.
  values,
};

/// @brief What to make of an edge that is listed with the weight 0. A matrix that has every entry
/// lists no edge for a 0.
enum class ZeroRule {
  refuse,  ///< Refuse the file.
  keep,    ///< It is an edge.
  drop,    ///< It is no edge, though its ends are vertices.
};

/// @brief What a file says of its edges' directions.
enum class Directions {
  none,      ///< That they have none. A symmetric matrix says so too.
  possible,  ///< Nothing, but each row names one end first.
  named,     ///< Its header has names such as `source` and `target`.
  declared,  ///< That there are arcs.
};

/// @brief Settles what a file leaves open.
struct ReadOptions {
  /// @brief The file's format.
  GraphFormat format = GraphFormat::automatic;
  /// @brief Which graph of a file of several, from 1. With 0, the file must hold exactly one.
  std::size_t index = 0;
  /// @brief Whether a table's first row is a header. If unset, that is told from the content.
  std::optional<bool> header{};
  /// @brief The two columns that hold an edge's ends, each by its name or by its number from 1. If
  /// unset, the file must leave no doubt of them.
  std::optional<std::array<std::string, 2>> columns{};
  /// @brief Whether those two columns, or a matrix's rows and columns, name different vertices.
  bool bipartite = false;
  /// @brief What separates a table's fields: `,`, `;`, `|`, a tab, or a space for any run of
  /// blanks. With 0, that is told from the content.
  char separator = 0;
  /// @brief What to make of doubtful labels.
  LabelRule labels = LabelRule::checked;
  /// @brief Whether to keep directions. An edge that has none becomes a mutual pair, and a row of
  /// an edge list is an arc unless the file says that it is undirected.
  bool directed = false;
  /// @brief The vertex attribute that gives colours, in a format that has attributes; empty for
  /// none.
  std::string colour_attribute{};
  /// @brief A table of each vertex and its colour; empty for none. `FILE#NAME` takes the colours
  /// from the column with that name or number. A vertex that the table or the attribute leaves out
  /// has the colour with the empty name.
  std::filesystem::path colour_table{};
  /// @brief What to make of an edge of weight 0.
  ZeroRule zeros = ZeroRule::refuse;
  /// @brief Whether to take the rows as they are, whatever sizes an edge list, DIMACS or Pajek
  /// declares. Otherwise declared vertices count, and a file with too few edges is refused.
  bool ignore_sizes = false;
  /// @brief The version of the rules of reading, 1 or 2. A certificate that was made under version
  /// 1 may need it to verify.
  unsigned reading = 2;
  /// @brief Where the edges' weights are; empty to drop them. It is a column, by its name in any
  /// letter case or by its number from 1, or an edge attribute, as in GraphML or NetworkX's lists.
  /// Where an edge has one value with no name, as in a matrix, that is called `weight`.
  std::string weights{};
  /// @brief Where the edges' colours are, named as for #weights; empty to drop them. SIF's are
  /// called `relation`. An edge has all the colours with which it is listed, and `a|b` is two.
  std::string edge_colours{};
};

/// @brief A graph, and what reading it found.
struct GraphFile {
  Graph graph{};                                ///< The simple graph.
  GraphFormat format = GraphFormat::automatic;  ///< The format that it was read in.
  std::uint64_t loops = 0;                      ///< Loops dropped.
  /// @brief Repeated edges merged: in either direction, unless directions are kept.
  std::uint64_t repeats = 0;
  std::size_t graph_count = 1;       ///< How many graphs the file holds.
  std::vector<std::string> notes{};  ///< What a user should know, such as a row skipped.
  VertexNames names{};               ///< What the file calls each vertex.
  /// @brief The columns that held an edge list's ends, numbered from 1; zeros for other formats.
  std::array<std::size_t, 2> columns{};
  std::array<std::string, 2> column_names{};  ///< Those columns' names, if they have any.
  /// @brief If the graph was read as bipartite, the vertices of the first column, which come first.
  std::size_t first_side = 0;
  bool directions_dropped = false;  ///< Whether the file states directions that were not kept.
  /// @brief Whether the file gives its edges weights or other numbers, and none were kept.
  bool weights_dropped = false;
  /// @brief The notes that may mean a misread file: all but those on a header or on two sides.
  std::vector<std::string> warnings{};
  Directions directions = Directions::none;  ///< What the file says of directions.
  /// @brief The names of up to 20 attributes that vertices have.
  std::vector<std::string> vertex_attributes{};
  /// @brief The same for edges, without positive weights. A column with no name is `column 3`, and
  /// a negative weight is `sign`.
  std::vector<std::string> edge_attributes{};
  std::string colour_name{};  ///< The attribute or the column that gave the colours.
  /// @brief If ReadOptions::weights asks for them, the exact weight of each of Graph::edges(), or
  /// of Graph::arcs() if the graph is directed. Each matches `-?digits(.digits)?(e-?digits)?`, with
  /// at most 400 digits and an exponent of at most 400 in size. Equal numbers have equal text.
  std::vector<std::string> weights{};
  std::string edge_colour_name{};  ///< The attribute or the column that gave the edges' colours.
};

/// @brief Reads a graph file, in memory proportional to its size and time O(size log size).
///
/// Edge lists, DIMACS, Matrix Market, METIS and `.cgraph` are read on all threads. A large file is
/// mapped, and must not be changed in place while it is read; a `.cgraph` file, while its graph
/// lives. Those text formats are read from a pipe or from gzip in one pass, and only their start is
/// held.
///
/// Weights, colours and directions are dropped unless `options` keeps them. Vertices are numbered
/// in the order of their labels: numerically if all are integers, else bytewise.
/// @param path The file, or `-` for standard input. If no such file exists, `FILE#K` means graph
/// number K of FILE.
/// @param options The format, and the choices within it.
/// @param context Its threads, progress, cancellation flag and memory budget apply.
/// @throws IoError if the file cannot be read.
/// @throws ParseError, naming the file and the line, if it is malformed or ambiguous, or is past a
/// limit: gzip that grows past 16 MiB plus 200 times its size; more vertices than
/// ten million or the text's bytes, whichever is greater; nesting deeper than 100. If options would
/// settle it, Error::advice() names them.
/// @throws InvalidArgument if an option does not apply to the file's format.
/// @throws ResourceError if the text or the graph does not fit in memory.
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

/// @brief Calls `visit` with each graph of a file in turn, read as by read_graph_file().
///
/// graph6, sparse6 and digraph6 are streamed: there is no limit on their length, the memory is that
/// of one graph, and each is visited as soon as its line arrives. Other formats hold their text and
/// one graph. With ReadOptions::index or `FILE#K`, only that graph is visited.
/// @param path The file, or `-` for standard input.
/// @param visit It is given a file whose GraphFile::graph_count is that graph's number, from 1.
/// What it throws ends the reading, and passes through.
/// @param options The format, and the choices within it.
/// @param context Its cancellation flag and memory budget apply.
/// @return How many graphs were visited. A file with no text holds none.
/// @throws Error as read_graph_file() does, once the graphs before the fault have been visited.
std::size_t read_each_graph(const std::filesystem::path& path,
                            const std::function<void(const GraphFile&)>& visit,
                            const ReadOptions& options = {}, const Context& context = {});

}  // namespace camelot
