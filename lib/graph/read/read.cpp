#include "camelot/graph/read.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "core/execution.hpp"
#include "core/files.hpp"
#include "graph/read/formats.hpp"
#include "graph/read/gzip.hpp"

namespace camelot {
namespace detail {
namespace {

constexpr std::uint64_t kMaxTextBytes = std::uint64_t{16} << 30;
// Graph files shrink by 3 to 50 times, and deflate can reach 1,032.
constexpr std::uint64_t kMaxGzipRatio = 200;
constexpr std::uint64_t kGzipAllowance = 16 << 20;
// A file of any size may declare this many vertices, and a larger file one for each of its bytes.
constexpr std::size_t kVertexAllowance = 10'000'000;

struct Format {
  GraphFormat format;
  std::string_view names;  // Its own name, then its file extensions.
  Parsed (*read)(const Source&);
};

constexpr std::array<Format, 10> kFormats{{
    {GraphFormat::automatic, "auto", nullptr},
    {GraphFormat::edge_list, "edgelist edges edge-list edge_list csv tsv txt", read_edge_list},
    {GraphFormat::dimacs, "dimacs clq col gr", read_dimacs},
    {GraphFormat::matrix_market, "mtx matrixmarket matrix-market matrix_market",
     read_matrix_market},
    {GraphFormat::metis, "metis graph", read_metis},
    {GraphFormat::graph6, "graph6 g6", read_graph6},
    {GraphFormat::sparse6, "sparse6 s6", read_graph6},
    {GraphFormat::pajek, "pajek net paj", read_pajek},
    {GraphFormat::gml, "gml", read_gml},
    {GraphFormat::graphml, "graphml", read_graphml},
}};

const Format& entry_of(GraphFormat format) {
  const auto* entry = std::ranges::find(kFormats, format, &Format::format);
  return entry == kFormats.end() ? kFormats[0] : *entry;
}

std::optional<GraphFormat> format_named(std::string_view name) {
  const auto wanted = lower_case(name);
  for (const auto& entry : kFormats) {
    for (auto names = entry.names; !names.empty();) {
      if (take_word(names) == wanted) return entry.format;
    }
  }
  return std::nullopt;
}

GraphFormat format_by_extension(std::filesystem::path path) {
  if (path.extension() == ".gz") path = path.stem();
  const auto extension = path.extension().string();
  return format_named(extension.substr(extension.empty() ? 0 : 1)).value_or(GraphFormat::automatic);
}

std::string read_standard_input(const Context& context) {
  std::string bytes;
  for (std::array<char, 1 << 16> block; std::feof(stdin) == 0;) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stdin));
    check_cancelled(context);
    if (std::ferror(stdin) != 0) throw IoError("cannot read standard input");
    if (bytes.size() > kMaxTextBytes) {
      throw ParseError("standard input is longer than " + format_bytes(kMaxTextBytes));
    }
  }
  return bytes;
}

void require_text(std::string_view text) {
  if (text.find('\0') == text.npos) return;
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw ParseError("this is UTF-16 or UTF-32 text; save it as UTF-8");
  }
  throw ParseError("this is not UTF-8 text: it has a zero byte. Only gzip is unpacked here");
}

void require_one_graph(std::size_t count, std::size_t index) {
  if (index == 0 ? count == 1 : index <= count) return;
  throw ParseError("it holds " + std::to_string(count) + (count == 1 ? " graph" : " graphs") +
                   "; choose one with --index, from 1 to " + std::to_string(count));
}

GraphFile build(Parsed parsed, GraphFormat format, const Source& source) {
  require_one_graph(parsed.graph_count, source.options.index);
  const auto& [n, edges] = parsed.list;
  const auto most = std::clamp(source.text.size(), kVertexAllowance, Graph::kMaxVertices);
  if (n > most) {
    throw ParseError(std::to_string(n) + " vertices are more than the limit of " +
                     std::to_string(most) + " for a file of this size");
  }
  require_memory(source.context, false, 8.0 * n + 16.0 * edges.size(), "the graph");
  const std::uint64_t loops =
      std::ranges::count_if(edges, [](Edge e) { return e.first == e.second; });
  const Graph graph(n, edges);
  return {graph,
          format,
          loops,
          edges.size() - loops - graph.edge_count(),
          parsed.graph_count,
          std::move(parsed.notes)};
}

GraphFile parse(std::string_view bytes, const std::string& name, GraphFormat by_extension,
                const ReadOptions& options, const Context& context) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string unpacked, guess;
  try {
    if (is_gzip(bytes)) {
      const auto most = std::min(kGzipAllowance + kMaxGzipRatio * bytes.size(), kMaxTextBytes);
      bytes = unpacked = gunzip(bytes, most, context);
    }
    if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
    const Source source{bytes, options, context};
    auto format = entry_of(options.format).format;
    // XML states its own encoding.
    if ((format == GraphFormat::automatic ? by_extension : format) != GraphFormat::graphml) {
      require_text(bytes);
    }
    if (format == GraphFormat::automatic) {
      format = detect_format(source, by_extension);
      if (format == by_extension && format != GraphFormat::edge_list) {
        guess = " (read as " + std::string(to_string(format)) + "; --format chooses another)";
      }
    }
    return build(entry_of(format).read(source), format, source);
  } catch (const LineError& error) {
    throw ParseError(name + ":" + std::to_string(error.line) + ": " + error.what() + guess);
  } catch (const ParseError& error) {
    throw ParseError(name + ": " + error.what());
  }
}

}  // namespace
}  // namespace detail

std::string_view to_string(GraphFormat format) noexcept {
  auto names = detail::entry_of(format).names;
  return detail::take_word(names);
}

GraphFormat parse_graph_format(std::string_view name) {
  if (const auto format = detail::format_named(name)) return *format;
  std::string known;
  for (const auto& entry : detail::kFormats) {
    known.append(known.empty() ? "" : ", ").append(to_string(entry.format));
  }
  throw InvalidArgument("there is no graph format " + detail::excerpt(name) + "; use one of " +
                        known);
}

GraphFile read_graph_file(const std::filesystem::path& path, const ReadOptions& options,
                          const Context& context) {
  auto name = path.string();
  auto chosen = options;
  std::error_code absent;
  const auto mark = name.rfind('#');
  if (mark != name.npos && options.index == 0 && !std::filesystem::exists(path, absent)) {
    chosen.index = detail::to_natural(name.substr(mark + 1)).value_or(0);
    if (chosen.index != 0) name.resize(mark);
  }
  const bool piped = name == "-";
  const auto bytes =
      piped ? detail::read_standard_input(context) : detail::read_file(name, detail::kMaxTextBytes);
  return detail::parse(bytes, piped ? "standard input" : name, detail::format_by_extension(name),
                       chosen, context);
}

Graph read_graph(const std::filesystem::path& path, const ReadOptions& options,
                 const Context& context) {
  return read_graph_file(path, options, context).graph;
}

GraphFile parse_graph(std::string_view bytes, const ReadOptions& options, const Context& context) {
  return detail::parse(bytes, "graph text", GraphFormat::automatic, options, context);
}

}  // namespace camelot
