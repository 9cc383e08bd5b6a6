// Telling a graph file's format.
#include <algorithm>
#include <array>

#include "graph/formats/formats.hpp"
#include "graph/tables/spelling.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kKeywordBytes = 20;

// `openings` are separated by blanks.
bool starts_with_any(std::string_view text, std::string_view openings) {
  while (!openings.empty()) {
    if (text.starts_with(take_word(openings))) return true;
  }
  return false;
}

bool is_dimacs(Lines lines) {
  if (!lines.next_content("cC#%")) return false;
  const auto kind = lines.word();
  if (kind == "p") lines.word();
  // An edge before any problem line is a damaged file, and not an edge from a vertex named e.
  return (kind == "p" || kind == "e") && to_natural(lines.word()) && to_natural(lines.word());
}

// That many bytes of the text from the line on, or all that are left, in lower case.
std::string text_from(std::string_view line, const Source& source, std::size_t bytes) {
  const std::string_view rest(line.begin(), source.text.end());
  if (source.is_cut && rest.size() < bytes) throw NeedsMoreText();
  return lower_case(rest.substr(0, bytes));
}

bool is_gml(std::string_view line, const Source& source) {
  constexpr std::size_t kPreambleBytes = 1 << 14;
  constexpr std::string_view kGraph = "graph";
  if (!starts_with_any(lower_case(line.substr(0, kKeywordBytes)), "graph creator version comment"))
    return false;
  const auto start = text_from(line, source, kPreambleBytes);
  for (auto at = start.find(kGraph); at != start.npos; at = start.find(kGraph, at + 1)) {
    const auto next = start.find_first_not_of(" \t\r\n", at + kGraph.size());
    if (next != start.npos && start[next] == '[') return true;
  }
  return false;
}

// Titles may come first.
bool is_pajek(Lines lines) {
  constexpr int kMaxTitles = 10;
  for (int i = 0; i <= kMaxTitles && lines.next_content("#%"); ++i) {
    const auto word = lower_case(lines.word().substr(0, kKeywordBytes));
    if (i == 0 ? starts_with_any(word, "*vertices *network")
               : word == "*vertices" && to_natural(lines.word())) {
      return true;
    }
  }
  return false;
}

// Vertices that count up, a line of one "#", and then the edges.
bool is_tgf(Lines lines) {
  std::uint64_t vertices = 0, last = 0;
  for (; lines.next_content("") && lines.line() != "#"; ++vertices) {
    const auto number = to_natural(lines.word());
    if (!number || (vertices != 0 && *number != last + 1)) return false;
    last = *number;
  }
  return vertices > 1 && lines.next_content("") && to_natural(lines.word());
}

// The name of a format that Camelot does not read; null if the text shows none.
const char* foreign_format(const Source& source) {
  constexpr std::size_t kStartBytes = 1 << 12;
  auto lines = source.lines();
  do {
    if (!lines.next_content("#%")) return nullptr;
  } while (lines.line().starts_with("//"));
  const auto start = text_from(lines.line(), source, kStartBytes);
  std::string tight = start;
  std::erase_if(tight, is_white);
  const auto starts = [&](std::string_view openings) { return starts_with_any(tight, openings); };
  const auto line = lines.line();
  if (starts(R"({" {' {} [{ [[ [( [] {()") || line == "[" || line == "{" ||
      (starts("{") && tight.find(':') != tight.npos) ||
      (starts("[ (") && line.find(", ") < line.find_first_of("])\t") &&
       std::ranges::count(line, ',') + std::ranges::count(line, line[0]) > 3)) {
    return "a Python literal or JSON with no \"nodes\"";
  }
  if (starts("leda.graph")) return "LEDA's format";
  if (starts("dln= dl,n= dlnr= dlformat") || lower_case(line) == "dl") return "UCINET's DL";
  if (starts("(tlp")) return "Tulip's format";
  if (starts("nodedef>")) return "GDF";
  if (starts("*nodedata *tiedata")) return "VNA";
  if (is_tgf(source.lines())) return "TGF";
  // A vertex and its degree, then a neighbour and its attributes on each line.
  while (lines.next_content("#") && lines.number() < kStartBytes) {
    lines.word();
    const auto second = lines.word();
    if (second.starts_with('{') && lines.raw_line().ends_with('}')) {
      return "NetworkX's multiline adjacency list";
    }
    if (second != "0") break;
  }
  return nullptr;
}

// Whether lines "# VERTEX" head lines of one vertex; empty if some have a number after it, and so
// might be edges under comments.
std::optional<bool> is_lgl(Lines lines) {
  constexpr std::size_t kEnoughRows = 1000;
  std::size_t headings = 0, rows = 0, numbered_headings = 0, numbered_rows = 0;
  bool weighted = false;
  while (lines.next_content("")) {
    const auto word = lines.word();
    const auto second = lines.word();
    if (!lines.line().empty() || (word == "#" ? second.empty() : headings == 0)) return false;
    if (word == "#") {
      ++headings;
      numbered_headings += is_integer(second);
      continue;
    }
    if (word.find_first_of(",;|") != word.npos || (!second.empty() && !to_real(second)))
      return false;
    ++rows;
    numbered_rows += is_integer(word);
    weighted |= !second.empty();
    if (numbered_headings == 0 && numbered_rows == rows && rows == kEnoughRows) break;
  }
  if (rows == 0 || (numbered_headings == 0 && numbered_rows == rows)) return false;
  return weighted ? std::nullopt : std::optional(true);
}

GraphFormat xml_format(const Source& source) {
  // The usual start spares a parser.
  const auto text = source.text, first = text.substr(0, text.find('>'));
  const auto root =
      text.find_first_not_of(" \t\r\n", first.starts_with("<?xml") ? first.size() + 1 : 0);
  if (root != text.npos && text.substr(root).starts_with("<graphml ")) return GraphFormat::graphml;
  return xml_root(source) == "gexf" ? GraphFormat::gexf : GraphFormat::graphml;
}

GraphFormat by_content(const Source& source) {
  auto lines = source.lines();
  if (!lines.next_content("")) return GraphFormat::automatic;
  const auto start = lower_case(lines.line().substr(0, kKeywordBytes));
  if (start.starts_with('%') && start.find("matrixmarket") != start.npos) {
    return GraphFormat::matrix_market;
  }
  if (starts_with_any(start, "<?xml <graphml <! <gexf") ||
      (start.starts_with('<') &&
       (start.find(":graphml ") != start.npos || start.find(":gexf ") != start.npos))) {
    return xml_format(source);
  }
  if (source.options.separator == 0 && is_node_link(source.text)) return GraphFormat::node_link;
  lines = source.lines();
  if (!lines.next_content("#%")) return GraphFormat::automatic;
  const auto line = lines.line();
  if (source.options.separator == 0 && (line.starts_with("/*") || is_dot(source)))
    return GraphFormat::dot;
  if (is_pajek(source.lines())) return GraphFormat::pajek;
  if (is_gml(line, source)) return GraphFormat::gml;
  if (is_dimacs(source.lines())) return GraphFormat::dimacs;
  if (source.options.reading > 1 && is_tve(source.lines())) return GraphFormat::tve;
  // A title of one word may happen to be graph6, which has no separators.
  const auto format = nauty_format(line);
  const bool has_rows = !line.starts_with(">>") && lines.next_content("#%") &&
                        lines.line().find_first_of(" \t,;", 1) != line.npos;
  return has_rows ? GraphFormat::automatic : format;
}

// Whether the text is a METIS graph with at least one edge.
bool reads_as_metis(const Source& source) {
  const double held = source.budget.held();
  // A fault in the weights must not make it another format.
  ReadOptions options = source.options;
  options.weights.clear();
  bool valid = false;
  try {
    valid = !read_metis(source.with(options)).edges.empty();
    if (!valid && source.is_cut) throw NeedsMoreText();
  } catch (const ParseError&) {
    valid = false;
  }
  source.budget.restore(held);
  return valid;
}

// Whether every row has as many words as the first.
bool is_rectangular(Lines lines) {
  std::size_t width = 0;
  while (lines.next_content("%")) {
    std::size_t words = 0;
    while (!lines.word().empty()) ++words;
    if (width != 0 && words != width) return false;
    width = words;
  }
  return true;
}

}  // namespace

bool is_wide_xml(std::string_view text) {
  using namespace std::string_view_literals;
  return std::ranges::any_of(std::array{"\xff\xfe<\0"sv, "\xfe\xff\0<"sv, "<\0"sv, "\0<"sv},
                             [&](auto start) { return text.starts_with(start); });
}

GraphFormat detect_format(const Source& source, GraphFormat by_extension) {
  using enum GraphFormat;
  if (is_wide_xml(source.text)) return xml_format(source);
  // Their labels are free to spell what other formats start with.
  if (by_extension == sif || by_extension == lgl) return by_extension;
  if (const auto format = by_content(source); format != automatic) return format;
  const auto& options = source.options;
  const bool is_table = options.columns || options.separator != 0;
  if (const char* name = foreign_format(source); name != nullptr && options.separator == 0) {
    // JSON may have its nodes anywhere.
    if (source.is_cut && std::string_view(name).ends_with("\"nodes\"")) throw NeedsMoreText();
    throw LineError(0, text("this is {}, which Camelot does not read; save the graph as GraphML, "
                            "GML or an edge list",
                            name));
  }
  // Any text gets saved as .txt or .csv, so those do not rule out METIS or a matrix.
  if (by_extension != automatic && by_extension != edge_list && by_extension != adjacency_matrix) {
    return by_extension;
  }
  if (is_table) return edge_list;
  const bool may_be_lad = options.reading > 1 && !options.header;
  if (may_be_lad && is_lad(source.lines(), 1) && !is_lad(source.lines(), 0)) {
    throw LineError(
        0, "this is LAD with labels, which Camelot does not read; save the graph as GraphML");
  }
  const auto refuse = [](const char* name, const char* format) {
    throw LineError(0, text("this may be {} or an edge list", name),
                    {{Setting::format, format, text("if it is {}", name)},
                     {Setting::format, "edgelist", "if each row is an edge"}});
  };
  if (may_be_lad && is_lad(source.lines(), 0)) {
    // Rows "1 x" alone are also a star's edges, under their number.
    auto rows = source.lines();
    rows.next_content("");
    if (is_rectangular(rows) && rows.next_content("") && rows.word() == "1") refuse("LAD", "lad");
    return lad;
  }
  const auto headed = is_lgl(source.lines());
  if (!headed) refuse("LGL", "lgl");
  if (*headed) return lgl;
  if (!reads_as_metis(source)) return edge_list;
  if (is_rectangular(source.lines())) refuse("METIS", "metis");
  return metis;
}

}  // namespace camelot::detail
