#include "graph_input.hpp"

#include <algorithm>
#include <filesystem>

#include "core/text.hpp"
#include "graph/graph_access.hpp"

namespace camelot::cli {
namespace {

namespace fs = std::filesystem;
using detail::text;

// Anything that is, or looks like, the path of a file. The rest are attributes.
bool names_table(const std::string& source) {
  const auto is_file = [](const fs::path& path) {
    std::error_code absent;
    return fs::exists(path, absent) && !fs::is_directory(path, absent);
  };
  const fs::path file = source.substr(0, source.rfind('#'));
  const auto type = file.extension();
  return source == "-" || is_file(source) || is_file(file) || file.has_parent_path() ||
         type == ".csv" || type == ".tsv" || type == ".txt";
}

ReadOptions options_of(const GraphArguments& arguments, bool directed) {
  ReadOptions options = arguments.read;
  options.directed |= directed;
  if (options.index == 0) arguments.refuse("--index", "0: graphs are numbered from 1");
  if (!arguments.format.empty()) options.format = parse_graph_format(arguments.format);
  if (const auto& columns = arguments.columns; !columns.empty()) {
    const auto comma = columns.find(',');
    if (std::ranges::count(columns, ',') != 1 || comma == 0 || comma + 1 == columns.size()) {
      throw InvalidArgument("--columns takes two names or numbers, such as source,target or 2,3");
    }
    const auto second = std::min(columns.find_first_not_of(' ', comma + 1), columns.size());
    options.columns = {columns.substr(0, comma), columns.substr(second)};
  }
  if (names_table(arguments.colours)) {
    options.colour_table = arguments.colours;
  } else {
    options.colour_attribute = arguments.colours;
  }
  return options;
}

void note_graph(const GraphFile& file) {
  const Graph& graph = file.graph;
  auto line = text("graph: {}, {} vertices, {}", to_string(file.format), graph.vertex_count(),
                   quantity(graph.edge_count(), "edge"));
  if (graph.is_directed()) {
    const auto links = detail::GraphAccess::links(graph);
    line += " of " + quantity(links.size() - std::ranges::count(links, Link::in), "arc");
  }
  if (graph.is_coloured()) line += ", " + quantity(graph.colour_names().size(), "colour");
  if (graph.has_edge_colours())
    line += ", " + quantity(graph.edge_colour_names().size(), "edge colour");
  line += text("; {} dropped, {} merged", quantity(file.loops, "loop"),
               quantity(file.repeats, "repeat"));
  if (file.columns[0] != 0) {
    const auto& [first, second] = file.column_names;
    line += text("; columns {} and {}", file.columns[0], file.columns[1]);
    if (!first.empty() || !second.empty()) line += text(" ({}, {})", first, second);
  }
  if (file.directions_dropped || file.weights_dropped) {
    line += text("; {} dropped", !file.weights_dropped     ? "directions"
                                 : file.directions_dropped ? "directions and weights"
                                                           : "weights");
  }
  if (!graph.is_directed() && file.directions == Directions::possible)
    line += "; any directions dropped";
  note(line);
  for (const auto& remark : file.notes) note("note: " + remark);
}

}  // namespace

void add_reading(CommandLine& line, GraphArguments& arguments) {
  ReadOptions& read = arguments.read;
  line.number("--index", read.index, "Which graph of a file of several, from 1");
  line.choice(
      "--header", {"yes", "no"}, [&](std::size_t i) { read.header = i == 0; },
      "Whether a table's first row names its columns");
  line.text("--columns", arguments.columns,
            "A,B: the columns that hold an edge's ends, by name or by number from 1");
  line.flag("--bipartite", read.bipartite, "Those two columns name different vertices");
  line.choice(
      "--separator", {"comma", "semicolon", "tab", "bar", "blanks"},
      [&](std::size_t i) { read.separator = ",;\t| "[i]; }, "What separates a table's fields");
  line.choice(
      "--labels", {"text", "values"},
      [&](std::size_t i) { read.labels = i == 0 ? LabelRule::text : LabelRule::values; },
      "Take labels such as NA and 07 as they are written, or as no vertex and 7");
  line.choice(
      "--zeros", {"keep", "drop"},
      [&](std::size_t i) { read.zeros = i == 0 ? ZeroRule::keep : ZeroRule::drop; },
      "Whether an entry of weight 0 is an edge");
  line.flag("--ignore-sizes", read.ignore_sizes,
            "Take the rows as they are, whatever sizes the file declares");
  line.choice(
      "--reading", {"1", "2"}, [&](std::size_t i) { read.reading = i + 1; },
      "The version of the rules of reading; an old certificate may need 1");
  line.flag("--directed", read.directed, "Keep the directions of arcs");
  line.text("--colours,--colors", arguments.colours,
            "Vertex colours: an attribute of the graph file, or a table of vertex and colour");
  line.text("--edge-colours,--edge-colors", read.edge_colours,
            "Edge colours: a column or an attribute of the graph file");
}

GraphFile load_graph(const GraphArguments& arguments, const Context& context, bool directed) {
  GraphFile file = read_graph_file(arguments.input, options_of(arguments, directed), context);
  note_graph(file);
  return file;
}

std::size_t load_each_graph(const GraphArguments& arguments, const Context& context, bool directed,
                            const std::function<void(const GraphFile&, bool first)>& visit) {
  bool first = true;
  const auto take = [&](const GraphFile& file) {
    if (first) note_graph(file);
    visit(file, first);
    first = false;
  };
  return read_each_graph(arguments.input, take, options_of(arguments, directed), context);
}

}  // namespace camelot::cli
