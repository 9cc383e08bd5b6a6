// The files of the literature on subgraph matching. Each graph is a line "t", its lines
// "v ID LABEL [DEGREE]" and its lines "e U V [LABEL]". After the t stand the numbers of vertices
// and edges, or the graph's own number and that of its vertices, or # and its own number.
#include <algorithm>

#include "graph/read/labels.hpp"

namespace camelot::detail {
namespace {

class TveGraph {
 public:
  // `lines` is past the t.
  TveGraph(const Source& source, Lines& lines) : source_(source), line_(lines.number()) {
    if (trimmed(lines.line()).starts_with('#')) return;
    const auto first = lines.natural("a number");
    if (!trimmed(lines.line()).empty()) sizes_ = {first, lines.natural("a number")};
    require_end(lines);
  }

  void add_vertex(Lines& lines) {
    Node node{lines.natural("a vertex's number"), lines.number(), lines.word()};
    if (node.label.empty()) lines.fail("the vertex has no label");
    if (!trimmed(lines.line()).empty()) node.degree = lines.natural("a degree");
    source_.budget.push(nodes_, node);
    require_end(lines);
  }

  void add_edge(Lines& lines) {
    const auto from = lines.natural("a vertex's number"), to = lines.natural("a vertex's number");
    source_.budget.push(joins_, {from, to, lines.number(), lines.word()});
    require_end(lines);
  }

  // `place` counts the file's graphs from 1.
  Parsed finish(std::size_t place) {
    number_vertices();
    for (const Join& join : joins_) {
      const Vertex u = vertex(join.from, join.line), v = vertex(join.to, join.line);
      parsed_.add(source_.budget, {u, v}, source_.options.directed);
      parsed_.has_edge_colours |= !join.label.empty();
      parsed_.colour_last(source_, source_.options.directed, join.label);
    }
    const std::uint64_t n = nodes_.size(), m = joins_.size();
    const bool has_degrees =
        std::ranges::any_of(nodes_, [](const Node& node) { return node.degree.has_value(); });
    const bool is_numbered = sizes_ && sizes_->second == n && !has_degrees &&
                             (sizes_->first != n || n == place || n + 1 == place);
    if (sizes_ && *sizes_ != std::pair(n, m) && !is_numbered) {
      throw LineError(line_, text("the line \"t {} {}\" does not fit the {} vertices and {} after "
                                  "it; the file may be cut short",
                                  sizes_->first, sizes_->second, n, quantity(m, "edge")));
    }
    if (has_degrees) require_degrees();
    parsed_.is_coloured = true;
    parsed_.file.colour_name = "label";
    if (parsed_.has_edge_colours) parsed_.file.edge_colour_name = "label";
    return std::move(parsed_);
  }

 private:
  struct Node {
    std::uint64_t id;
    std::size_t line;
    std::string_view label;
    std::optional<std::uint64_t> degree{};
  };
  struct Join {
    std::uint64_t from, to;
    std::size_t line;
    std::string_view label;
  };

  // The lines v may come in any order, and their numbers may have gaps.
  void number_vertices() {
    std::ranges::sort(nodes_, {}, [](const Node& node) { return std::pair(node.id, node.line); });
    if (const auto twin = std::ranges::adjacent_find(nodes_, {}, &Node::id); twin != nodes_.end())
      throw LineError(twin[1].line, text("vertex {} is declared twice", twin->id));
    parsed_.vertex_count = nodes_.size();
    for (const Node& node : nodes_) source_.budget.push(parsed_.colours, std::string(node.label));
    if (nodes_.empty()) return;
    if (nodes_.back().id - nodes_[0].id + 1 == nodes_.size()) {
      parsed_.file.names = {nodes_.size(), nodes_[0].id};
      return;
    }
    NameList names;
    for (const Node& node : nodes_) names.add(std::to_string(node.id), source_.budget);
    parsed_.file.names = to_names(std::move(names));
  }

  [[nodiscard]] Vertex vertex(std::uint64_t id, std::size_t line) const {
    const std::uint64_t guess = nodes_.empty() ? 0 : id - nodes_[0].id;
    if (guess < nodes_.size() && nodes_[guess].id == id) return guess;
    const auto found = std::ranges::lower_bound(nodes_, id, {}, &Node::id);
    if (found == nodes_.end() || found->id != id)
      throw LineError(line, text("vertex {} is not declared", id));
    return found - nodes_.begin();
  }

  static void require_end(Lines& lines) {
    if (const auto rest = trimmed(lines.line()); !rest.empty())
      lines.fail_expected("the end of the line", rest);
  }

  // A number after the label might otherwise be a second label.
  void require_degrees() {
    std::vector<std::uint64_t> found(parsed_.vertex_count);
    for (const auto& [u, v] : parsed_.arcs.empty() ? parsed_.edges : parsed_.arcs)
      ++found[u], ++found[v];
    for (Vertex v = 0; v < nodes_.size(); ++v) {
      if (nodes_[v].degree == found[v]) continue;
      throw LineError(
          line_, text("the number after the label of vertex {} is not its degree", nodes_[v].id));
    }
  }

  const Source& source_;
  std::size_t line_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> sizes_;
  std::vector<Node> nodes_;
  std::vector<Join> joins_;
  Parsed parsed_;
};

}  // namespace

bool is_tve(Lines lines) {
  if (!lines.next_content("#%") || lower_case(lines.word()) != "t") return false;
  if (const auto word = lines.word(); word != "#" && !to_natural(word)) return false;
  std::string kind;
  while (lines.next_content("#%")) {
    kind = lower_case(lines.word());
    if (kind != "e") break;
    if (!to_natural(lines.word()) || !to_natural(lines.word())) return false;
  }
  if (kind != "v") return false;
  const auto id = to_natural(lines.word());
  if (!id || lines.word().empty()) return false;
  return *id < 2 || (lines.next_content("#%") && is_among(lower_case(lines.word()), "v e"));
}

void read_tve(const Source& source, GraphSink& sink) {
  std::optional<TveGraph> graph;
  const auto finish = [&] {
    if (graph) sink.put(graph->finish(sink.count()));
    graph.reset();
  };
  for (auto lines = source.lines(); lines.next_content("#%");) {
    const auto kind = lower_case(lines.word());
    if (kind == "t") {
      finish();
      if (trimmed(lines.line()) != "# -1" && sink.start()) graph.emplace(source, lines);
    } else if (sink.count() == 0 || (kind != "v" && kind != "e")) {
      lines.fail_expected(sink.count() == 0 ? "a line t" : "a line t, v or e", lines.raw_line());
    } else if (graph) {
      kind == "v" ? graph->add_vertex(lines) : graph->add_edge(lines);
    }
  }
  finish();
}

}  // namespace camelot::detail
