// Choosing the format, and finding what it cannot hold.
#include "camelot/graph/write.hpp"

#include <algorithm>
#include <unordered_set>

#include "graph/binary/cgraph.hpp"
#include "graph/formats/formats.hpp"
#include "graph/read/weights.hpp"
#include "graph/tables/spelling.hpp"
#include "graph/unicode.hpp"
#include "graph/write/writers.hpp"

namespace camelot {
namespace detail {
namespace {

// Whether it is UTF-8 with no control character, and no blank at an end, which readers drop.
bool is_plain_text(std::string_view name) {
  if (trimmed(name) != name) return false;
  while (const std::size_t length = printable_length(name)) name.remove_prefix(length);
  return name.empty();
}

// Whether a spreadsheet would run it.
bool is_formula(std::string_view name) {
  const bool is_sign = name == "+" || name == "-" || (name.starts_with('-') && is_decimal(name));
  return name.find_first_of("=+-@") == 0 && !is_sign;
}

// The file as a format can hold it.
class Fitting {
 public:
  Fitting(const GraphFile& whole, const std::filesystem::path& path, GraphFormat given)
      : file{.graph = whole.graph,
             .names = whole.names,
             .first_side = whole.first_side,
             .colour_name = whole.colour_name,
             .weights = whole.weights,
             .edge_colour_name = whole.edge_colour_name},
        format(written_format(path, given)),
        separator(path.extension() == ".csv"   ? ','
                  : path.extension() == ".tsv" ? '\t'
                                               : ' ') {
    using enum GraphFormat;
    complete();
    if (format == cgraph) return;
    const Graph& graph = whole.graph;
    const bool has_fields = format == edge_list || format == graphml;
    const auto is_field = [&](std::string_view name) {
      return is_plain_text(name) && (format == graphml || !is_formula(name));
    };
    const auto is_colour = [&](const std::string& name) {
      return is_field(name) && !name.empty() && name.find('|') == name.npos &&
             (!is_missing(name) || name == "-") && plain_spelling(name) == name;
    };
    lose(file.first_side != 0, "its two sides");
    const bool undirects = lose(graph.is_directed() && format == metis, "its directions");
    const bool loses_colours =
        lose(graph.is_coloured() &&
                 (format != graphml || !std::ranges::all_of(graph.colour_names(), is_field)),
             "its vertices' colours");
    const bool loses_edge_colours =
        lose(graph.has_edge_colours() &&
                 (!has_fields || !std::ranges::all_of(graph.edge_colour_names(), is_colour)),
             "its edges' colours");
    const auto is_counted = [](const std::string& weight) {
      return to_natural(weight).value_or(0) != 0;
    };
    if (lose(format == metis && !file.weights.empty() &&
                 (undirects || !std::ranges::all_of(file.weights, is_counted)),
             "its weights"))
      file.weights.clear();
    file.graph = GraphAccess::with_only(graph, !loses_colours, !loses_edge_colours);

    const auto first = first_number(file.names);
    if (lose(has_fields ? !first && !has_distinct_names(is_field) : first.value_or(2) > 1,
             "its vertices' names"))
      file.names = {graph.vertex_count(), 1};
    // A reader gives the vertices that a plain list only declares the least numbers from 1.
    bool isolated = false;
    for (Vertex v = 0; format == edge_list && v < graph.vertex_count(); ++v)
      isolated |= graph.neighbours(v).empty();
    if (isolated && separator != ' ') lose(true, "its isolated vertices");
    if (isolated && separator == ' ') {
      const auto least = first_number(file.names);
      if (lose(least != 1 && (least != 0 || graph.neighbours(0).empty()), "its vertices' names"))
        file.names = {graph.vertex_count(), 1};
    }
  }

  GraphFile file;
  GraphFormat format;
  char separator;
  std::vector<std::string> losses;

 private:
  bool lose(bool lost, const char* what) {
    if (lost) losses.emplace_back(what);
    return lost;
  }

  // Checks what a caller may have filled in, and supplies what was left out.
  void complete() {
    const std::size_t n = file.graph.vertex_count();
    if (file.names.size() == 0) file.names = {n, 0};
    if (file.names.size() != n)
      throw InvalidArgument(
          text("there are {} for {} vertices", quantity(file.names.size(), "name"), n));
    if (!file.weights.empty() && file.weights.size() != rows_of(file.graph)) {
      throw InvalidArgument(
          text("there are {} for {}", quantity(file.weights.size(), "weight"),
               quantity(rows_of(file.graph), file.graph.is_directed() ? "arc" : "edge")));
    }
    try {
      for (auto& weight : file.weights) weight = exact_weight(weight, 0);
    } catch (const LineError& error) {
      throw InvalidArgument(error.what());
    }
    if (const auto* sides = file.graph.sides(); sides != nullptr && file.first_side == 0) {
      if (!lose(!std::ranges::is_sorted(*sides), "its two sides, whose vertices are mixed"))
        file.first_side = std::count(sides->begin(), sides->end(), false);
    }
    if (file.first_side > n)
      throw InvalidArgument("the first side has more vertices than the graph");
  }

  template <class Test>
  [[nodiscard]] bool has_distinct_names(const Test& is_field) const {
    std::unordered_set<std::string> seen;
    for (Vertex v = 0; v < file.names.size(); ++v) {
      const auto [name, fresh] = seen.insert(file.names[v]);
      if (!fresh || name->empty() || !is_field(*name)) return false;
    }
    return true;
  }
};

}  // namespace

const FileKind kGraphOutput{"empty", [](const std::filesystem::path&) { return false; }};

GraphFormat written_format(const std::filesystem::path& path, GraphFormat format) {
  using enum GraphFormat;
  const auto extension = path.extension().string();
  if (extension == ".gz") {
    throw InvalidArgument(text(
        "cannot write {}: graphs are not compressed; write to a pipe for that", path.string()));
  }
  if (format == automatic) format = format_by_extension(path);
  if (format == cgraph || format == edge_list || format == matrix_market || format == metis ||
      format == graphml)
    return format;
  throw InvalidArgument(text(
      "cannot write {}{}; the formats that are written are cgraph, edgelist (.txt, .csv, .tsv), "
      "mtx, metis and graphml",
      path.string(),
      format == automatic ? ", whose name shows no format" : text(" as {}", to_string(format))));
}

std::vector<std::pair<std::string, Setting>> unread_parts(const GraphFile& file,
                                                          const std::string& weights) {
  std::vector<std::pair<std::string, Setting>> parts;
  if (file.directions_dropped) parts.emplace_back("its directions", Setting::directed);
  if (file.weights_dropped) parts.emplace_back("its weights", Setting::weights);
  const auto is_from = [](const std::string& name, const std::string& source) {
    return lower_case(name) == lower_case(source) || name == "column " + source;
  };
  const bool binary = file.format == GraphFormat::cgraph;
  for (const auto& name : file.vertex_attributes) {
    if (!is_from(name, file.colour_name) && (binary || !is_among(name, "id name label")))
      parts.emplace_back("the vertices' attribute " + excerpt(name), Setting::colours);
  }
  for (const auto& name : file.edge_attributes) {
    const bool is_weight = !binary && (name == "sign" || is_from(name, weights));
    if (!is_weight && !is_from(name, file.edge_colour_name))
      parts.emplace_back("the edges' attribute " + excerpt(name), Setting::edge_colours);
  }
  return parts;
}

std::optional<std::uint64_t> first_number(const VertexNames& names) {
  const auto first = names.size() == 0 ? 0 : to_natural(names[0]);
  for (Vertex v = 0; first && v < names.size(); ++v) {
    if (names[v] != std::to_string(*first + v)) return std::nullopt;
  }
  return first;
}

}  // namespace detail

std::vector<std::string> write_losses(const GraphFile& file, const std::filesystem::path& path,
                                      const WriteOptions& options) {
  return detail::Fitting(file, path, options.format).losses;
}

void write_graph(const GraphFile& file, const std::filesystem::path& path,
                 const WriteOptions& options, const Context& context) {
  using namespace detail;
  const Fitting fit(file, path, options.format);
  if (!options.lossy && !fit.losses.empty()) {
    throw InvalidArgument(text("{} would not hold {}", path.string(), fit.losses[0]));
  }
  kGraphOutput.require_replaceable(path, options.replace);
  write_file_in_parts(path, [&](const PutBytes& put) {
    if (fit.format == GraphFormat::cgraph) write_cgraph(fit.file, put, context);
    if (fit.format == GraphFormat::edge_list)
      write_edge_list(fit.file, fit.separator, put, context);
    if (fit.format == GraphFormat::matrix_market) write_matrix_market(fit.file, put, context);
    if (fit.format == GraphFormat::metis) write_metis(fit.file, put, context);
    if (fit.format == GraphFormat::graphml) write_graphml(fit.file, put, context);
  });
}

}  // namespace camelot
