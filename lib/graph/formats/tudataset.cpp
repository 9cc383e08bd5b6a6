// TUDataset. DS_A.txt has the arcs of all graphs, and DS_graph_indicator.txt each vertex's graph.
// Optional files have a row of labels or attributes for each vertex or arc.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "graph/formats/formats.hpp"
#include "graph/read/input.hpp"
#include "graph/read/labels.hpp"
#include "graph/read/weights.hpp"

namespace camelot::detail {
namespace {

// The file DS_`part`.txt beside DS_A.txt; empty if either name leads to nothing.
std::string tudataset_part(std::string_view arcs, std::string_view part) {
  if (arcs.ends_with(".gz")) arcs.remove_suffix(3);
  if (!arcs.ends_with("_A.txt")) return {};
  arcs.remove_suffix(std::string_view("A.txt").size());
  for (const char* packing : {"", ".gz"}) {
    std::error_code absent;
    auto path = text("{}{}.txt{}", arcs, part, packing);
    if (std::filesystem::exists(path, absent)) return path;
  }
  return {};
}

class TuReader {
 public:
  explicit TuReader(const Source& source) : source_(source), budget_(source.budget) {}

  void read(GraphSink& sink) {
    read_indicator();
    read_arcs();
    read_attributes();
    if (!has_arc_rows_ && !source_.options.ignore_sizes) require_whole();
    const double held = budget_.held();
    for (std::size_t graph = 0; graph + 1 < firsts_.size(); ++graph) {
      if (!sink.start()) continue;
      sink.put(parsed_graph(graph));
      budget_.restore(std::max(held, budget_.held()));
    }
  }

 private:
  struct Arc {
    Edge ends;
    std::size_t row, line;
  };
  // A column that an option may ask for.
  struct Column {
    std::string_view name;
    NameList cells{};
    std::string path{};  // Empty until it is found.
  };

  // Calls visit(lines) for each row, and returns their number if the file exists.
  template <class Visit>
  std::optional<std::size_t> for_rows(const std::string& path, const Visit& visit) {
    if (path.empty()) return std::nullopt;
    std::size_t rows = 0;
    naming(path, [&] {
      std::string bytes;
      TextInput input(TextInput::File{path}, budget_, source_.context);
      WholeText whole = input.map();
      if (!whole.mapping) input.append_all(bytes), whole.bytes = bytes;
      Lines lines(without_byte_order_mark(whole.bytes), source_.context);
      for (; lines.next_content(""); ++rows) {
        if (lines.number() != rows + 1) throw LineError(rows + 1, "the line is empty");
        visit(lines);
      }
      budget_.release(bytes);
    });
    return rows;
  }
  [[nodiscard]] std::string part(std::string_view name) const {
    return tudataset_part(source_.path, name);
  }
  static void require_rows(const std::string& path, std::size_t rows, std::size_t wanted,
                           const char* items) {
    if (rows == wanted) return;
    throw ParseError(text("{}: it has {} for {} {}; a file may be cut short", path,
                          quantity(rows, "row"), wanted, items));
  }

  void read_indicator() {
    const auto classes = part("graph_labels");
    const auto graphs = for_rows(classes, [](const Lines&) {});
    const auto vertices = for_rows(part("graph_indicator"), [&](Lines& lines) {
      const auto written = lines.line();
      const auto graph = to_natural(written).value_or(0);
      // A graph with no vertices is believed only if it has a class.
      if (graph == 0 || graph < firsts_.size() ||
          graph > std::max(firsts_.size() + 1, graphs.value_or(0))) {
        lines.fail_expected("the graphs' numbers in order from 1", written);
      }
      if (lines.number() > Graph::kMaxVertices) lines.fail("there are too many vertices");
      while (firsts_.size() < graph) budget_.push(firsts_, lines.number() - 1);
    });
    if (!vertices) {
      throw LineError(0,
                      "a TUDataset is a folder with the files DS_A.txt and "
                      "DS_graph_indicator.txt, for some name DS");
    }
    if (graphs) require_rows(classes, *graphs, firsts_.size(), "graphs");
    budget_.push(firsts_, *vertices);
  }

  void read_arcs() {
    for (auto lines = source_.lines(); lines.next_content("");) {
      const auto row = lines.line();
      const auto gap = std::min(row.find(','), row.size());
      const auto end = [&](std::string_view written) {
        const auto number = to_natural(trimmed(written));
        if (!number) lines.fail_expected("two vertex numbers and a comma between them", row);
        if (*number == 0 || *number > firsts_.back())
          lines.fail(text("vertex {} is not from 1 to {}", *number, firsts_.back()));
        return static_cast<Vertex>(*number - 1);
      };
      const Edge ends{end(row.substr(0, gap)), end(row.substr(std::min(gap + 1, row.size())))};
      if (std::ranges::upper_bound(firsts_, ends.first) !=
          std::ranges::upper_bound(firsts_, ends.second)) {
        lines.fail(
            text("vertices {} and {} are in different graphs", ends.first + 1, ends.second + 1));
      }
      budget_.push(arcs_, {ends, arcs_.size(), lines.number()});
    }
    std::ranges::sort(arcs_, {}, [](const Arc& arc) { return std::pair(arc.ends, arc.row); });
  }

  // A file's only column is called `noun`, and several are `noun`1, `noun`2 and so on.
  void read_columns(bool of_arcs, std::string_view noun) {
    const auto path = part(text("{}_{}s", of_arcs ? "edge" : "node", noun));
    std::vector<std::pair<Column*, std::size_t>> wanted;
    std::size_t width = 0;
    const auto rows = for_rows(path, [&](const Lines& lines) {
      const std::size_t count = std::ranges::count(lines.line(), ',') + 1;
      for (std::size_t i = 0; width == 0 && i < count; ++i) {
        const auto name = count == 1 ? std::string(noun) : text("{}{}", noun, i + 1);
        list_attribute(of_arcs ? arc_attributes_ : vertex_attributes_, name);
        for (Column* column : {&colours_, &edge_colours_, &weights_}) {
          if (column->name != name || (column == &colours_) == of_arcs) continue;
          wanted.emplace_back(column, i);
          column->path = path;
        }
      }
      if (width != 0 && count != width) lines.fail_expected(quantity(width, "value"), lines.line());
      width = count;
      for (const auto& [column, place] : wanted) {
        auto rest = lines.line();
        for (std::size_t i = 0; i < place; ++i) rest.remove_prefix(rest.find(',') + 1);
        const auto cell = trimmed(rest.substr(0, rest.find(',')));
        column->cells.add(
            column == &weights_ ? exact_weight(cell, lines.number()) : std::string(cell), budget_);
      }
    });
    if (!rows) return;
    require_rows(path, *rows, of_arcs ? arcs_.size() : firsts_.back(),
                 of_arcs ? "arcs" : "vertices");
    has_arc_rows_ |= of_arcs;
  }

  void read_attributes() {
    for (const bool of_arcs : {false, true}) {
      read_columns(of_arcs, "label");
      read_columns(of_arcs, "attribute");
    }
    for (const Column* column : {&colours_, &edge_colours_, &weights_}) {
      if (column->name.empty() || !column->path.empty()) continue;
      const bool of_arcs = column != &colours_;
      std::string known;
      for (const auto& name : of_arcs ? arc_attributes_ : vertex_attributes_)
        known.append(known.empty() ? "; they have " : ", ").append(excerpt(name));
      throw LineError(0, text("the {} have no attribute {}{}", of_arcs ? "edges" : "vertices",
                              excerpt(column->name), known));
    }
  }

  [[nodiscard]] std::span<const Arc> arcs_of(std::size_t graph) const {
    const auto from = [&](std::size_t vertex) {
      return std::ranges::partition_point(arcs_,
                                          [=](const Arc& arc) { return arc.ends.first < vertex; });
    };
    return {from(firsts_[graph]), from(firsts_[graph + 1])};
  }

  // Nothing states the number of arcs. But a file that lost its end has graphs at its end that are
  // unlike all before them: one with arcs that have no reverse, or some with no arcs.
  void require_whole() const {
    const auto is_one_way = [this](const Arc& arc) {
      return !std::ranges::binary_search(arcs_, Edge(arc.ends.second, arc.ends.first), {},
                                         &Arc::ends);
    };
    for (std::size_t graph = 0; graph + 1 < firsts_.size(); ++graph) {
      const auto arcs = arcs_of(graph);
      const bool is_bare = arcs.empty() && firsts_[graph + 1] - firsts_[graph] > 1;
      if (!is_bare && std::ranges::none_of(arcs, is_one_way)) continue;
      const bool is_last = arcs_.empty() || arcs_.back().ends.first < firsts_[graph + 1];
      if (!is_last || firsts_.size() == 2) return;
      throw LineError(0,
                      text("the file may be cut short: it ends {} graph {}",
                           is_bare ? "before any edge of" : "with one-way arcs in", graph + 1),
                      {{Setting::ignore_sizes, "", "if it is whole"}});
    }
  }

  Parsed parsed_graph(std::size_t graph) {
    const std::size_t first = firsts_[graph];
    Parsed parsed;
    parsed.vertex_count = firsts_[graph + 1] - first;
    parsed.directions = Directions::declared;
    parsed.lists_both_ways = true;
    parsed.file.names = {parsed.vertex_count, first + 1};
    parsed.file.vertex_attributes = vertex_attributes_;
    parsed.file.edge_attributes = arc_attributes_;
    if (source_.keeps_weights()) std::erase(parsed.file.edge_attributes, weights_.name);
    for (std::size_t v = 0; !colours_.name.empty() && v < parsed.vertex_count; ++v)
      budget_.push(parsed.colours, std::string(colours_.cells[first + v]));
    for (const auto& [ends, row, line] : arcs_of(graph)) {
      const Edge arc(ends.first - first, ends.second - first);
      if (!source_.keeps_weights()) {
        parsed.add(budget_, arc, true);
      } else if (!parsed.add_exact(source_, {arc, true, line, std::string(weights_.cells[row])},
                                   arc.first == arc.second)) {
        continue;
      }
      if (source_.keeps_edge_colours()) parsed.colour_last(source_, true, edge_colours_.cells[row]);
    }
    return parsed;
  }

  const Source& source_;
  ReadBudget& budget_;
  std::vector<std::size_t> firsts_;  // Each graph's first vertex, and then the number of all.
  std::vector<Arc> arcs_;            // In order of their ends.
  std::vector<std::string> vertex_attributes_, arc_attributes_;
  Column colours_{source_.options.colour_attribute}, edge_colours_{source_.options.edge_colours},
      weights_{source_.options.weights};
  bool has_arc_rows_ = false;
};

}  // namespace

std::string tudataset_arcs(const std::string& path) {
  namespace fs = std::filesystem;
  const auto is_arcs = [](const std::string& file) {
    return !tudataset_part(file, "graph_indicator").empty();
  };
  std::error_code absent;
  if (!fs::is_directory(path, absent)) return is_arcs(path) ? path : "";
  std::vector<std::string> found;
  // PyTorch Geometric keeps the files in raw/.
  for (const auto& folder : {fs::path(path), fs::path(path) / "raw"}) {
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
      if (is_arcs(entry.path().string())) found.push_back(entry.path().string());
    }
    if (!found.empty()) break;
  }
  std::ranges::sort(found);
  if (found.size() < 2) return found.empty() ? "" : found[0];
  throw ParseError(text("{}: it holds several data sets; name one, such as {}", path, found[0]));
}

void read_tudataset(const Source& source, GraphSink& sink) { TuReader(source).read(sink); }

}  // namespace camelot::detail
