#include "camelot/graph/read.hpp"

#include <algorithm>
#include <array>

#include "graph/formats/formats.hpp"
#include "graph/read/stream.hpp"
#include "graph/read/weights.hpp"

namespace camelot {
namespace detail {
namespace {

struct Format {
  GraphFormat format;
  std::string_view names;  // Its own name, then its file extensions.
  void (*read)(const Source&, GraphSink&);
};

template <Parsed (*Read)(const Source&)>
void read_one(const Source& source, GraphSink& sink) {
  if (sink.start()) sink.put(Read(source));
}

constexpr std::array<Format, 22> kFormats{{
    {GraphFormat::automatic, "auto", nullptr},
    {GraphFormat::edge_list, "edgelist edges edge-list edge_list csv tsv txt",
     read_one<read_table>},
    {GraphFormat::dimacs, "dimacs clq col gr", read_one<read_dimacs>},
    {GraphFormat::matrix_market, "mtx matrixmarket matrix-market matrix_market",
     read_one<read_matrix_market>},
    {GraphFormat::metis, "metis graph", read_one<read_metis>},
    {GraphFormat::graph6, "graph6 g6", read_graph6},
    {GraphFormat::sparse6, "sparse6 s6", read_graph6},
    {GraphFormat::pajek, "pajek net paj", read_pajek},
    {GraphFormat::gml, "gml", read_gml},
    {GraphFormat::graphml, "graphml", read_graphml},
    {GraphFormat::digraph6, "digraph6 d6", read_graph6},
    {GraphFormat::adjacency_matrix, "matrix", read_one<read_table>},
    {GraphFormat::adjacency_list, "adjlist", read_one<read_adjacency_list>},
    {GraphFormat::sif, "sif", read_one<read_sif>},
    {GraphFormat::lgl, "lgl", read_one<read_lgl>},
    {GraphFormat::lad, "lad", read_one<read_lad>},
    {GraphFormat::tve, "tve", read_tve},
    {GraphFormat::cgraph, "cgraph", read_one<read_cgraph>},
    {GraphFormat::gexf, "gexf", read_gexf},
    {GraphFormat::node_link, "json node-link node_link", read_one<read_node_link>},
    {GraphFormat::tudataset, "tudataset", read_tudataset},
    {GraphFormat::dot, "dot gv", read_dot},
}};

const Format& entry_of(GraphFormat format) {
  const auto* entry = std::ranges::find(kFormats, format, &Format::format);
  return entry == kFormats.end() ? kFormats[0] : *entry;
}

std::optional<GraphFormat> format_named(std::string_view name) {
  const auto wanted = lower_case(name);
  for (const auto& entry : kFormats) {
    if (is_among(wanted, entry.names)) return entry.format;
  }
  return std::nullopt;
}

// Whether the format gives an edge at most one value, which has no name.
bool has_one_value(GraphFormat format) {
  using enum GraphFormat;
  return format == adjacency_matrix || format == matrix_market || format == pajek ||
         format == metis || format == dimacs || format == lgl;
}

bool is_streamed(GraphFormat format) {
  using enum GraphFormat;
  return format == edge_list || format == matrix_market || format == metis || format == dimacs;
}

void require_options_apply(const ReadOptions& options, GraphFormat format) {
  using enum GraphFormat;
  const auto require = [&](bool holds, const char* lack) {
    if (!holds) throw InvalidArgument(text("the format {} has no {}", to_string(format), lack));
  };
  require(!options.columns || format == edge_list, "columns to choose");
  require(!options.bipartite || format == edge_list || format == adjacency_matrix,
          "two columns to tell apart");
  const bool has_rows =
      format == edge_list || format == adjacency_matrix || format == adjacency_list;
  require(!options.header || has_rows, "header");
  require(options.separator == 0 || has_rows, "separator to choose");
  require(options.labels == LabelRule::checked || has_rows || format == sif || format == lgl ||
              !options.edge_colours.empty() || !options.colour_attribute.empty() ||
              !options.colour_table.empty(),
          "doubtful labels");
  require(options.reading == 1 || !options.ignore_sizes || format == edge_list ||
              format == dimacs || format == pajek || format == tudataset,
          "sizes that can be ignored");
  require(options.reading == 1 || options.zeros == ZeroRule::refuse || format != cgraph,
          "entries of weight 0 that may be no edge");
  const bool has_attributes = format == gml || format == graphml || format == cgraph ||
                              format == gexf || format == node_link || format == tudataset ||
                              format == dot;
  require(options.colour_attribute.empty() || has_attributes || format == pajek ||
              (format == tve && options.colour_attribute == "label"),
          text("attributes, such as {}; give a table of colours", excerpt(options.colour_attribute))
              .c_str());
  const bool names_values = format == edge_list || has_attributes;
  require(options.weights.empty() || names_values || has_one_value(format), "weights");
  if (has_one_value(format)) require_unnamed_weight(options.weights, to_string(format));
  if (!options.edge_colours.empty() && !names_values) {
    const std::string only = format == sif ? "relation" : format == tve ? "label" : "weight";
    require(only != "weight" || has_one_value(format), "colours of edges");
    if (lower_case(options.edge_colours) != only) {
      throw InvalidArgument(text("the format {} has no column or attribute {}", to_string(format),
                                 excerpt(options.edge_colours)),
                            {{Setting::edge_colours, only, "to take each edge's one value"}});
    }
  }
  if (!options.colour_attribute.empty() && !options.colour_table.empty()) {
    throw InvalidArgument("colours must come from an attribute or from a table, not both");
  }
}

// Removes the #PART of a path at which there is no file, and returns it.
std::string take_fragment(std::string& path) {
  std::error_code absent;
  const auto mark = path.rfind('#');
  if (mark == path.npos || std::filesystem::exists(path, absent)) return {};
  auto fragment = path.substr(mark + 1);
  path.resize(mark);
  return fragment;
}

// The same for the #K of a graph's number; 0 if there is none.
std::size_t take_index(std::string& path) {
  auto file = path;
  const auto index = to_natural(take_fragment(file)).value_or(0);
  if (index != 0) path = file;
  return index;
}

// One reading of one file.
class Reading {
 public:
  using Visit = std::function<void(GraphFile&)>;

  Reading(const ReadOptions& options, const Context& context, const ReadSizes& sizes = {})
      : options_(options), context_(context), budget_(context, sizes) {
    if (options.reading != 1 && options.reading != 2) {
      throw InvalidArgument(
          text("the rules of reading have the versions 1 and 2, not {}", options.reading));
    }
    options_.ignore_sizes |= options.reading == 1;
    if (options.reading == 1 && options.zeros == ZeroRule::refuse) options_.zeros = ZeroRule::keep;
  }

  // `path` is a file's, or "-".
  void open(const std::filesystem::path& path) {
    auto file = path.string();
    if (options_.index == 0) options_.index = take_index(file);
    file = find_tudataset(file);
    name_ = file == "-" ? "standard input" : file;
    by_extension_ = format_by_extension(file);
    input_.emplace(TextInput::File{file}, budget_, context_);
  }

  // `path` is that of the file which had them, if any did.
  void open_bytes(std::string_view bytes, const std::string& path = {}) {
    name_ = path.empty() ? "graph text" : find_tudataset(path);
    if (!path.empty()) by_extension_ = format_by_extension(path);
    if (is_gzip(bytes)) input_.emplace(bytes, budget_, context_);
    text_ = bytes;
  }

  GraphFile read_one() {
    GraphFile found;
    const auto index = options_.index;
    const Visit keep = [&](GraphFile& file) { found = std::move(file); };
    GraphSink sink = sink_for(std::max<std::size_t>(index, 1), keep);
    naming(name_, [&] {
      read_whole(sink);
      if (sink.count() == 0) throw LineError(0, "there is no graph");
      if (index != 0 || sink.count() != 1) require_index(sink.count());
    });
    found.graph_count = sink.count();
    return found;
  }

  std::vector<GraphFile> read_all() {
    std::vector<GraphFile> found;
    const Visit keep = [&](GraphFile& file) { found.push_back(std::move(file)); };
    GraphSink sink = sink_for(options_.index, keep);
    naming(name_, [&] {
      read_whole(sink);
      if (sink.count() == 0) throw LineError(0, "there is no graph");
      if (found.empty()) require_index(sink.count());
    });
    return found;
  }

  std::size_t read_each(const Visit& visit) {
    GraphSink sink = sink_for(options_.index, visit);
    naming(name_, [&] {
      const bool is_tudataset = options_.format == GraphFormat::tudataset;
      if (!is_tudataset && starts_as_nauty()) {
        stream(sink);
      } else if (is_tudataset || !buffer_.empty()) {
        read_whole(sink);
      }
      if (options_.index != 0) require_index(sink.count());
    });
    return options_.index == 0 ? sink.count() : 1;
  }

 private:
  // Returns the file to read. By the first rules of reading, DS_A.txt is an edge list.
  std::string find_tudataset(const std::string& path) {
    const bool guessing = options_.format == GraphFormat::automatic && options_.reading > 1;
    if (!guessing && options_.format != GraphFormat::tudataset) return path;
    auto arcs = tudataset_arcs(path);
    if (arcs.empty()) return path;
    options_.format = GraphFormat::tudataset;
    return arcs;
  }

  void require_index(std::size_t count) const {
    if (options_.index != 0 && options_.index <= count) return;
    throw LineError(0, text("it holds {}", quantity(count, "graph")),
                    {{Setting::index, "K", text("to choose one, from 1 to {}", count)}});
  }

  GraphSink sink_for(std::size_t wanted, const Visit& visit) {
    return {wanted, [this, &visit](Parsed& parsed) {
              if (parsed.file.format == GraphFormat::automatic) parsed.file.format = format_;
              if (parsed.file.names.size() == 0) parsed.file.names = {parsed.vertex_count, 1};
              require_vertices_fit(parsed.vertex_count, stream_ ? stream_->size() : text_.size());
              if (!options_.colour_table.empty()) add_colours(parsed);
              if (has_one_value(parsed.file.format) && !options_.edge_colours.empty())
                parsed.edge_colours = parsed.values;
              GraphFile file = build_graph(parsed, {text_, options_, context_, budget_});
              visit(file);
              budget_.restore(held_for_text_);
            }};
  }

  void add_colours(Parsed& parsed) {
    auto path = options_.colour_table.string();
    const auto column = take_fragment(path);
    naming(path, [&] {
      if (!colour_text_) {
        TextInput(TextInput::File{path}, budget_, context_).append_all(colour_text_.emplace());
        held_for_text_ += colour_text_->capacity();
      }
      const auto table = without_byte_order_mark(*colour_text_);
      require_text(table, context_);
      const ReadOptions options{.labels = options_.labels, .colour_table = path};
      parsed.colours = read_colour_table({table, options, context_, budget_}, column, parsed);
    });
  }

  void read_whole(GraphSink& sink) {
    if (!input_) return read_text({text_}, sink);
    if (const WholeText whole = input_->map(); whole.mapping) {
      budget_.release(buffer_);
      return read_text(whole, sink);
    }
    if (read_in_one_pass(sink)) return;
    stream_.reset();
    input_->append_all(buffer_);
    read_text({buffer_}, sink);
  }

  // False if the text is short, or must be held.
  bool read_in_one_pass(GraphSink& sink) {
    const GraphSink unused = sink;
    for (stream_.emplace(*input_, buffer_, budget_, context_); stream_->grow();) {
      bool has_ended = false;
      try {
        read_text({stream_->head()}, sink);
        return true;
      } catch (const NeedsMoreText&) {  // NOLINT(bugprone-empty-catch): the head grows.
      } catch (const NeedsWholeText& need) {
        if (!input_->rewind()) throw LineError(need.refusal);
        buffer_.clear();
        has_ended = true;
      } catch (const ParseError&) {
        if (stream_->is_settled()) stream_->check_rest(), throw;
      }
      sink = unused;
      budget_.restore(held_for_text_);
      if (has_ended) break;
    }
    return false;
  }

  void read_text(const WholeText& whole, GraphSink& sink) {
    held_for_text_ = budget_.held();
    text_ = without_byte_order_mark(whole.bytes);
    ReadOptions options = options_;
    const Source source{text_,
                        options,
                        context_,
                        budget_,
                        whole.mapping,
                        name_,
                        stream_.has_value(),
                        stream_ ? &*stream_ : nullptr};
    format_ = entry_of(options_.format).format;
    const bool guessing = format_ == GraphFormat::automatic;
    const GraphFormat expected = guessing ? by_extension_ : format_;
    if (expected == GraphFormat::cgraph || (guessing && is_cgraph(text_))) {
      format_ = GraphFormat::cgraph;
    } else {
      // XML states its own encoding.
      if (expected != GraphFormat::graphml && expected != GraphFormat::gexf && !is_wide_xml(text_))
        require_text(text_, context_);
      if (guessing) format_ = detect_format(source, by_extension_);
    }
    if (source.is_cut && !is_streamed(format_)) throw NeedsMoreText();
    require_options_apply(options_, format_);
    if (has_one_value(format_) && source.keeps_edge_colours()) options.weights = "weight";
    try {
      entry_of(format_).read(source, sink);
    } catch (const LineError& error) {
      // Only the head of a stream was seen to be METIS.
      const bool is_unsure = format_ == by_extension_ || (stream_ && format_ == GraphFormat::metis);
      if (!guessing || !is_unsure || format_ == GraphFormat::edge_list || !error.advice().empty() ||
          error.line == 0) {
        throw;
      }
      throw LineError(error.line, text("{} (read as {})", error.what(), to_string(format_)),
                      {{Setting::format, "NAME", "if it is in another format"}});
    }
  }

  // Reads as far as the first line that is no comment.
  bool starts_as_nauty() {
    using enum GraphFormat;
    const auto is_nauty = [](auto format) {
      return format == graph6 || format == sparse6 || format == digraph6;
    };
    constexpr std::size_t kCommentBytes = 1 << 16;
    std::size_t searched = 0;
    while (true) {
      const bool more = input_->append_some(buffer_);
      if (is_cgraph(buffer_)) return false;
      const auto end = std::string_view(buffer_).substr(searched).find_last_of("\r\n");
      if (more && end == buffer_.npos) {
        searched = buffer_.size();
        continue;
      }
      const auto whole = std::string_view(buffer_).substr(0, more ? searched + end : buffer_.npos);
      Lines lines(without_byte_order_mark(whole), context_);
      if (!lines.next_content("#") && more && whole.size() < kCommentBytes) continue;
      format_ = options_.format;
      if (format_ == automatic && by_extension_ != sif) format_ = nauty_format(lines.line());
      const bool has_rows =
          lines.next_content("#%") && lines.line().find_first_of(" \t,;", 1) != whole.npos;
      return is_nauty(format_) && (!has_rows || options_.format != automatic);
    }
  }

  // Holds only the lines that have arrived and not been visited.
  void stream(GraphSink& sink) {
    require_options_apply(options_, format_);
    buffer_.erase(0, buffer_.size() - without_byte_order_mark(buffer_).size());
    NautyReader reader(budget_);
    std::size_t lines_before = 0, searched = 0;
    for (bool more = true;; more = input_->append_some(buffer_)) {
      // A CR at the very end may yet be followed by its LF.
      const auto fresh = std::string_view(buffer_).substr(searched);
      const auto last = fresh.find_last_of("\r\n", fresh.find_last_not_of('\r'));
      const bool has_line = last != fresh.npos && fresh.find_first_not_of('\r') != fresh.npos;
      text_ = std::string_view(buffer_).substr(0, !more      ? buffer_.npos
                                                  : has_line ? searched + last + 1
                                                             : 0);
      held_for_text_ = budget_.held();
      Lines lines(text_, context_, lines_before);
      reader.read(lines, sink);
      lines_before = lines.number();
      buffer_.erase(0, text_.size());
      searched = buffer_.size();
      if (!more || (options_.index != 0 && sink.count() >= options_.index)) return;
    }
  }

  ReadOptions options_;
  const Context& context_;
  ReadBudget budget_;
  std::optional<TextInput> input_;
  std::string name_, buffer_;
  std::optional<TextStream> stream_;
  std::string_view text_;
  std::optional<std::string> colour_text_;
  GraphFormat by_extension_ = GraphFormat::automatic, format_ = GraphFormat::automatic;
  double held_for_text_ = 0;
};

}  // namespace

GraphFormat format_by_extension(std::filesystem::path path) {
  if (path.extension() == ".gz") path = path.stem();
  const auto extension = path.extension().string();
  if (extension.empty()) return GraphFormat::automatic;
  return format_named(extension.substr(1)).value_or(GraphFormat::automatic);
}

GraphFile read_in_sizes(const std::filesystem::path& path, const ReadOptions& options,
                        const Context& context, const ReadSizes& sizes) {
  Reading reading(options, context, sizes);
  reading.open(path);
  return reading.read_one();
}

GraphText::GraphText(std::string path) : path_(std::move(path)), index_(take_index(path_)) {
  if (auto arcs = tudataset_arcs(path_); !arcs.empty()) path_ = std::move(arcs);
  const Context context;
  ReadBudget budget(context);
  naming(path_, [&] { TextInput(TextInput::File{path_}, budget, context).append_all(bytes_); });
}

std::vector<GraphFile> GraphText::read(const ReadOptions& options) const {
  const Context context;
  ReadOptions chosen = options;
  chosen.index = index_;
  Reading reading(chosen, context);
  reading.open_bytes(bytes_, path_);
  return reading.read_all();
}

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
  throw InvalidArgument(
      detail::text("there is no graph format {}; use one of {}", detail::excerpt(name), known));
}

GraphFile read_graph_file(const std::filesystem::path& path, const ReadOptions& options,
                          const Context& context) {
  return detail::read_in_sizes(path, options, context, {});
}

std::size_t read_each_graph(const std::filesystem::path& path,
                            const std::function<void(const GraphFile&)>& visit,
                            const ReadOptions& options, const Context& context) {
  detail::Reading reading(options, context);
  reading.open(path);
  return reading.read_each(visit);
}

Graph read_graph(const std::filesystem::path& path, const ReadOptions& options,
                 const Context& context) {
  return read_graph_file(path, options, context).graph;
}

GraphFile parse_graph(std::string_view bytes, const ReadOptions& options, const Context& context) {
  detail::Reading reading(options, context);
  reading.open_bytes(bytes);
  return reading.read_one();
}

}  // namespace camelot
