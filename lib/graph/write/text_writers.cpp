#include <array>
#include <charconv>
#include <string>
#include <vector>

#include "core/execution.hpp"
#include "core/text.hpp"
#include "graph/read/lines.hpp"
#include "graph/write/writers.hpp"

namespace camelot::detail {
namespace {

// Gathers lines, and reports each that it is given as progress.
class LineOutput {
 public:
  LineOutput(const PutBytes& put, const Context& context, std::size_t lines)
      : put_(put), meter_(context, "writing", lines) {}

  LineOutput& operator<<(std::string_view part) { return buffer_ += part, *this; }
  LineOutput& operator<<(char c) { return buffer_ += c, *this; }
  LineOutput& number(std::uint64_t value) {
    std::array<char, 20> digits;
    return *this << std::string_view(digits.data(),
                                     std::to_chars(digits.begin(), digits.end(), value).ptr);
  }
  void end_line() {
    constexpr std::size_t kBufferBytes = 1 << 20;
    buffer_ += '\n', ++lines_;
    if (buffer_.size() >= kBufferBytes) flush();
  }
  void flush() {
    put_(buffer_);
    buffer_.clear();
    meter_.advance(std::exchange(lines_, 0));
  }

 private:
  const PutBytes& put_;
  ProgressMeter meter_;
  std::string buffer_;
  std::size_t lines_ = 0;
};

// In quotes unless it could be nothing but a field.
std::string as_field(std::string_view name) {
  if (!name.empty() && name.find_first_of(" \t,;|\"#%/{\\") == name.npos) return std::string(name);
  std::string field = "\"";
  for (const char c : name) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string as_xml(std::string_view name) {
  std::string escaped;
  for (const char c : name) {
    escaped += c == '&'   ? "&amp;"
               : c == '<' ? "&lt;"
               : c == '>' ? "&gt;"
               : c == '"' ? "&quot;"
                          : std::string(1, c);
  }
  return escaped;
}

std::string joined_colours(const Graph& graph, Vertex u, Vertex v) {
  std::string all;
  for (const auto colour : graph.edge_colours(u, v))
    all.append(all.empty() ? "" : "|").append(graph.edge_colour_names()[colour]);
  return all;
}

}  // namespace

// A table has a header and no comment. A plain list has SNAP's comments, and a header unless it is
// all numbers.
void write_edge_list(const GraphFile& file, char separator, const PutBytes& put,
                     const Context& context) {
  const Graph& graph = file.graph;
  const std::size_t rows = rows_of(graph);
  const bool weighted = !file.weights.empty(), coloured = graph.has_edge_colours();
  const auto first = first_number(file.names);
  std::vector<std::string> fields;
  bool all_numbers = !coloured;
  for (Vertex v = 0; !first && v < graph.vertex_count(); ++v)
    all_numbers &= to_natural(fields.emplace_back(as_field(file.names[v]))).has_value();
  LineOutput out(put, context, rows);
  if (separator == ' ') {
    out << text("# {} graph\n# Nodes: {} Edges: {}\n",
                graph.is_directed() ? "Directed" : "Undirected", graph.vertex_count(), rows)
        << (all_numbers ? "# " : "");
  }
  out << (graph.is_directed() ? "source" : "node1") << separator
      << (graph.is_directed() ? "target" : "node2");
  if (weighted) out << separator << "weight";
  if (coloured) out << separator << "colour";
  out << '\n';
  const auto name = [&](Vertex v) -> LineOutput& {
    return first ? out.number(*first + v) : out << fields[v];
  };
  std::size_t row = 0;
  each_row_of(graph, [&](Vertex u, Vertex v) {
    name(u) << separator;
    name(v);
    if (weighted) out << separator << file.weights[row++];
    if (coloured) out << separator << as_field(joined_colours(graph, u, v));
    out.end_line();
  });
  out.flush();
}

void write_matrix_market(const GraphFile& file, const PutBytes& put, const Context& context) {
  const Graph& graph = file.graph;
  const std::size_t n = graph.vertex_count(), rows = rows_of(graph);
  const bool directed = graph.is_directed();
  LineOutput out(put, context, rows);
  out << text("%%MatrixMarket matrix coordinate {} {}\n{} {} {}\n",
              file.weights.empty() ? "pattern" : "real", directed ? "general" : "symmetric", n, n,
              rows);
  std::size_t row = 0;
  each_row_of(graph, [&](Vertex u, Vertex v) {
    // A symmetric matrix lists its lower triangle.
    (out.number((directed ? u : v) + 1) << ' ').number((directed ? v : u) + 1);
    if (!file.weights.empty()) out << ' ' << file.weights[row++];
    out.end_line();
  });
  out.flush();
}

void write_metis(const GraphFile& file, const PutBytes& put, const Context& context) {
  const Graph& graph = file.graph;
  const bool weighted = !file.weights.empty();
  LineOutput out(put, context, graph.vertex_count());
  out << text("{} {}{}\n", graph.vertex_count(), graph.edge_count(), weighted ? " 1" : "");
  // The edges from a vertex to greater ones are consecutive rows, and are met again in order.
  std::vector<std::size_t> next_rows(weighted ? graph.vertex_count() : 0);
  for (std::size_t u = 0, row = 0; u < graph.vertex_count(); ++u) {
    if (weighted) next_rows[u] = row;
    for (const char* gap = ""; const Vertex v : graph.neighbours(u)) {
      (out << std::exchange(gap, " ")).number(v + 1);
      if (weighted) out << ' ' << file.weights[v < u ? next_rows[v]++ : row++];
    }
    out.end_line();
  }
  out.flush();
}

// Ids are numbers, so the vertices keep their order.
void write_graphml(const GraphFile& file, const PutBytes& put, const Context& context) {
  const Graph& graph = file.graph;
  const bool named = first_number(file.names) != 0, weighted = !file.weights.empty();
  LineOutput out(put, context, graph.vertex_count() + rows_of(graph));
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  const auto key = [&](char id, const char* owner, const char* name, const char* type) {
    out << text("<key id=\"{}\" for=\"{}\" attr.name=\"{}\" attr.type=\"{}\"/>\n", id, owner, name,
                type);
  };
  if (named) key('n', "node", "name", "string");
  if (graph.is_coloured()) key('c', "node", "colour", "string");
  if (weighted) key('w', "edge", "weight", "double");
  if (graph.has_edge_colours()) key('e', "edge", "colour", "string");
  const auto data = [&](char id, std::string_view value) {
    if (!value.empty()) out << "<data key=\"" << id << "\">" << as_xml(value) << "</data>";
  };
  out << "<graph edgedefault=\"" << (graph.is_directed() ? "directed" : "undirected") << "\">\n";
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    (out << "<node id=\"").number(v) << "\">";
    if (named) data('n', file.names[v]);
    if (graph.is_coloured()) data('c', graph.colour_names()[graph.colours()[v]]);
    (out << "</node>").end_line();
  }
  std::size_t row = 0;
  each_row_of(graph, [&](Vertex u, Vertex v) {
    ((out << "<edge source=\"").number(u) << "\" target=\"").number(v) << "\">";
    if (weighted) data('w', file.weights[row++]);
    if (graph.has_edge_colours()) data('e', joined_colours(graph, u, v));
    (out << "</edge>").end_line();
  });
  out << "</graph>\n</graphml>\n";
  out.flush();
}

}  // namespace camelot::detail
