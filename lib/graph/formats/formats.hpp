// One reader for each format. They throw LineError.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/graph/read.hpp"
#include "graph/bulk.hpp"
#include "graph/read/budget.hpp"
#include "graph/read/edge_values.hpp"
#include "graph/read/lines.hpp"
#include "graph/read/weights.hpp"

namespace camelot::detail {

// Of GML lists, XML elements and JSON values.
inline constexpr std::size_t kMaxNesting = 100;

class TextStream;

struct Source {
  std::string_view text;
  const ReadOptions& options;
  const Context& context;
  ReadBudget& budget;
  std::shared_ptr<const void> mapping{};  // What keeps the text alive, if it is mapped.
  std::string_view path{};                // Of the file, for a format that has others beside it.
  // Whether more follows the text, which then ends with a line. each_window() gives the rest.
  bool is_cut = false;
  TextStream* stream = nullptr;  // Set if the text is a part of one.

  [[nodiscard]] Lines lines() const { return {text, context, 0, is_cut}; }
  // The same text under other options, to be looked at and not read on from.
  [[nodiscard]] Source with(const ReadOptions& other) const {
    return {text, other, context, budget, mapping, path, is_cut};
  }
  // Of all the text, or as much of a stream as has been read.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool keeps_weights() const { return !options.weights.empty(); }
  [[nodiscard]] bool keeps_edge_colours() const { return !options.edge_colours.empty(); }
};

// Adds `name` to a short list of the attributes that a file has.
void list_attribute(std::vector<std::string>& attributes, std::string_view name);

// A graph as its file lists it, with any loops and repeats.
struct Parsed {
  std::size_t vertex_count = 0;
  Pairs edges{}, arcs{};
  // What goes unchanged to the caller. Without names, vertices are called 1 to n.
  GraphFile file{};
  // What `arcs` are, if there are any.
  Directions directions = Directions::possible;
  bool lists_both_ways = false;  // An undirected graph has two arcs for each edge, as in a matrix.
  VertexNames ids{};             // What else the file calls the vertices, if anything.
  std::vector<Vertex>
      name_order{};  // If the vertices are numbered by those, and not by their names.
  std::vector<std::string> colours{};
  std::vector<EdgeValue> values{};  // If weights are kept, at least one for each edge and arc.
  std::vector<EdgeValue> edge_colours{};
  // Whether the format itself says that there are colours of vertices, and of edges.
  bool is_coloured = false, has_edge_colours = false;
  std::optional<Graph> ready{};  // In place of the pairs, if the file holds a graph's own lists.

  // For what is as most users would expect.
  void routine_note(std::string_view remark) { file.notes.emplace_back(remark); }
  void routine_note(std::size_t line, std::string_view remark) {
    routine_note(text("line {}: {}", line, remark));
  }
  void note(std::string_view remark) { routine_note(file.warnings.emplace_back(remark)); }
  void note(std::size_t line, std::string_view remark) { note(text("line {}: {}", line, remark)); }
  void add(ReadBudget& budget, Edge ends, bool directed) {
    budget.push(directed ? arcs : edges, ends);
  }
  // Whether an entry that is listed with this weight is an edge.
  bool weigh(const ReadOptions& options, double weight, bool is_loop, std::size_t line) {
    file.weights_dropped |= weight != 1;
    if (weight < 0) list_attribute(file.edge_attributes, "sign");
    return weight != 0 || zero_is_edge(options.zeros, is_loop, line);
  }
  // Adds the edge with its exact weight, and returns true, unless it is none.
  bool add_exact(const Source& source, EdgeValue weighted, bool is_loop);
  // Takes what was found of weights in a later piece of the file.
  void take_weights(ReadBudget& budget, Parsed& piece);
  // Gives the colours in `written` to the edge or arc that was added last.
  void colour_last(const Source& source, bool directed, std::string_view written);
};

// Applies the options that every format shares, and builds the graph.
[[nodiscard]] GraphFile build_graph(Parsed& parsed, const Source& source);

[[nodiscard]] std::size_t count_loops(const Pairs& pairs, const Context& context);

// A small file may not ask for much memory.
void require_vertices_fit(std::size_t vertex_count, std::size_t text_bytes);

// Where the graphs of a file go.
class GraphSink {
 public:
  // `wanted` is a graph's number from 1, or 0 for all.
  GraphSink(std::size_t wanted, std::function<void(Parsed&)> take)
      : wanted_(wanted), take_(std::move(take)) {}

  // Counts the graph that starts here, and says whether it is to be put().
  bool start() { return ++count_ == wanted_ || wanted_ == 0; }
  void put(Parsed parsed) {
    parsed.file.graph_count = count_;
    take_(parsed);
  }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  std::size_t wanted_, count_ = 0;
  std::function<void(Parsed&)> take_;
};

// An edge list or an adjacency matrix, which are told apart unless the options name one.
[[nodiscard]] Parsed read_table(const Source& source);
[[nodiscard]] Parsed read_adjacency_list(const Source& source);
[[nodiscard]] Parsed read_sif(const Source& source);
[[nodiscard]] Parsed read_lgl(const Source& source);
[[nodiscard]] Parsed read_dimacs(const Source& source);
[[nodiscard]] Parsed read_matrix_market(const Source& source);
// Of a text that is cut and has no stream, only that part is read and checked.
[[nodiscard]] Parsed read_metis(const Source& source);
[[nodiscard]] Parsed read_lad(const Source& source);
[[nodiscard]] Parsed read_cgraph(const Source& source);
[[nodiscard]] Parsed read_node_link(const Source& source);
[[nodiscard]] bool is_node_link(std::string_view text);

inline constexpr std::string_view kCgraphMagic = "CAMELOTG";
[[nodiscard]] bool is_cgraph(std::string_view bytes);

// Whether a number n is followed by n rows, which have `labels` numbers and then their own length.
[[nodiscard]] bool is_lad(Lines lines, std::size_t labels);

// One of nauty's graphs, with any loops and repeats.
struct EdgeList {
  std::size_t vertex_count = 0;
  Pairs edges{};
};

// One graph with no file header. Throws ParseError.
[[nodiscard]] EdgeList decode_graph6(std::string_view text);

// graph6, sparse6 and digraph6, which one file may mix. The lines may come in several parts.
class NautyReader {
 public:
  explicit NautyReader(ReadBudget& budget) : budget_(budget) {}
  void read(Lines& lines, GraphSink& sink);

 private:
  void advance(std::string_view line);

  ReadBudget& budget_;
  std::string last_line_;         // The last that was not incremental.
  std::optional<EdgeList> last_;  // The last graph, if it was.
};

void read_graph6(const Source& source, GraphSink& sink);
void read_tve(const Source& source, GraphSink& sink);
[[nodiscard]] bool is_tve(Lines lines);
void read_pajek(const Source& source, GraphSink& sink);
void read_gml(const Source& source, GraphSink& sink);
void read_graphml(const Source& source, GraphSink& sink);
void read_gexf(const Source& source, GraphSink& sink);
void read_dot(const Source& source, GraphSink& sink);
[[nodiscard]] bool is_dot(const Source& source);
void read_tudataset(const Source& source, GraphSink& sink);
// The file DS_A.txt of the data set that `path` names, by that file or its folder; else empty.
[[nodiscard]] std::string tudataset_arcs(const std::string& path);
// The name of the first element, without its prefix; empty if the text is faulty before it.
[[nodiscard]] std::string xml_root(const Source& source);

// Automatic if it shows none.
[[nodiscard]] GraphFormat format_by_extension(std::filesystem::path path);

// The format that the content shows, else `by_extension` unless that is automatic, else METIS, LGL
// or a table. Throws if it could be two of those, or is a format that Camelot does not read.
[[nodiscard]] GraphFormat detect_format(const Source& source, GraphFormat by_extension);

// Which of nauty's formats the first line is in; automatic if none.
[[nodiscard]] GraphFormat nauty_format(std::string_view line);

// Whether the text is XML in UTF-16, which states its own encoding.
[[nodiscard]] bool is_wide_xml(std::string_view text);

// As read_graph_file(), with other sizes.
[[nodiscard]] GraphFile read_in_sizes(const std::filesystem::path& path, const ReadOptions& options,
                                      const Context& context, const ReadSizes& sizes);

// Reads a file once, and builds its graph under any options. It may be a pipe.
class GraphText {
 public:
  explicit GraphText(std::string path);
  // All its graphs, or only the one that the path names.
  [[nodiscard]] std::vector<GraphFile> read(const ReadOptions& options) const;

 private:
  std::string path_, bytes_;
  std::size_t index_;
};

// Each vertex's colour from the table in `source`. `column` is a name, a number, or empty.
[[nodiscard]] std::vector<std::string> read_colour_table(const Source& source,
                                                         std::string_view column, Parsed& parsed);

}  // namespace camelot::detail
