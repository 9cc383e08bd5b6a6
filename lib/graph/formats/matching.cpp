// The files of the literature on subgraph matching. Each graph is a line "t", its lines
// "v ID LABEL [DEGREE]" and its lines "e U V [LABEL]". After the t stand the numbers of vertices
// and edges, or the graph's own number and that of its vertices, or # and its own number.
#include <algorithm>

#include "graph/formats/formats.hpp"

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
    const auto id = lines.natural("a vertex's number");
    if (parsed_.vertex_count == 0) first_ = id;
    if (id != first_ + parsed_.vertex_count++)
      lines.fail(text("expected vertex {}, found {}", first_ + parsed_.vertex_count - 1, id));
    const auto label = lines.word();
    if (label.empty()) lines.fail("the vertex has no label");
    source_.budget.push(parsed_.colours, std::string(label));
    if (!trimmed(lines.line()).empty()) source_.budget.push(degrees_, lines.natural("a degree"));
    require_end(lines);
  }

  void add_edge(Lines& lines) {
    const auto end = [&] {
      const auto id = lines.natural("a vertex's number");
      if (id - first_ >= parsed_.vertex_count) lines.fail(text("vertex {} is not declared", id));
      return static_cast<Vertex>(id - first_);
    };
    const Vertex u = end(), v = end();
    parsed_.add(source_.budget, {u, v}, source_.options.directed);
    const auto label = lines.word();
    parsed_.has_edge_colours |= !label.empty();
    parsed_.colour_last(source_, source_.options.directed, label);
    require_end(lines);
  }

  // `place` counts the file's graphs from 1.
  Parsed finish(std::size_t place) {
    const std::uint64_t n = parsed_.vertex_count, m = parsed_.edges.size() + parsed_.arcs.size();
    const bool is_numbered = sizes_ && sizes_->second == n && degrees_.empty() &&
                             (sizes_->first != n || n == place || n + 1 == place);
    if (sizes_ && *sizes_ != std::pair(n, m) && !is_numbered) {
      throw LineError(line_, text("the line \"t {} {}\" does not fit the {} vertices and {} after "
                                  "it; the file may be cut short",
                                  sizes_->first, sizes_->second, n, quantity(m, "edge")));
    }
    require_degrees();
    parsed_.is_coloured = true;
    parsed_.file.names = {n, first_};
    parsed_.file.colour_name = "label";
    if (parsed_.has_edge_colours) parsed_.file.edge_colour_name = "label";
    return std::move(parsed_);
  }

 private:
  static void require_end(Lines& lines) {
    if (const auto rest = trimmed(lines.line()); !rest.empty())
      lines.fail_expected("the end of the line", rest);
  }

  // A number after the label might otherwise be a second label.
  void require_degrees() {
    if (degrees_.empty()) return;
    std::vector<std::uint64_t> found(parsed_.vertex_count);
    for (const auto& [u, v] : parsed_.arcs.empty() ? parsed_.edges : parsed_.arcs)
      ++found[u], ++found[v];
    if (found == degrees_) return;
    throw LineError(line_,
                    text("the number after the label of vertex {} is not its degree",
                         first_ + (std::ranges::mismatch(found, degrees_).in1 - found.begin())));
  }

  const Source& source_;
  std::size_t line_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> sizes_;
  std::uint64_t first_ = 0;
  std::vector<std::uint64_t> degrees_;
  Parsed parsed_;
};

}  // namespace

bool is_tve(Lines lines) {
  if (!lines.next_content("#%") || lower_case(lines.word()) != "t") return false;
  if (const auto word = lines.word(); word != "#" && !to_natural(word)) return false;
  return lines.next_content("#%") && lower_case(lines.word()) == "v" &&
         to_natural(lines.word()).value_or(2) < 2 && !lines.word().empty();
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
