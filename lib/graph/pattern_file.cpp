#include "graph/pattern_file.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "graph/formats/formats.hpp"
#include "graph/pattern_text.hpp"
#include "graph/tables/column_names.hpp"

namespace camelot {
namespace detail {
namespace {

// What tells nodes and edges apart, or only draws them.
bool is_incidental(std::string_view attribute) {
  return is_among(squeezed(attribute),
                  "id key name edgeid nxname x y z pos position size r g b width height shape");
}

template <class Action>
auto naming_pattern(std::string_view text, const Action& action) {
  const auto located = [&](const Error& error) {
    return ParseError("pattern " + excerpt(text) + ": " + error.what());
  };
  try {
    return action();
  } catch (const InvalidArgument& error) {
    throw located(error);
  } catch (const ParseError& error) {
    throw located(error);
  }
}

// As a census lists its patterns, with no "g6:".
std::optional<Pattern> from_bare_graph6(const std::string& text) try {
  constexpr std::size_t kLongest = 4;
  return text.size() <= kLongest ? pattern_from_text("g6:" + text) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

// Empty if the text is to be taken for a file's path.
std::optional<Pattern> written_pattern(const std::string& text) {
  std::error_code absent;
  if (auto pattern = pattern_from_text(text)) return pattern;
  if (std::filesystem::exists(text, absent) ||
      std::filesystem::exists(text.substr(0, text.rfind('#')), absent))
    return std::nullopt;
  if (auto pattern = from_bare_graph6(text)) return pattern;
  if (auto pattern = pattern_from_named_edges(text)) return pattern;
  throw ParseError(
      "expected a name (K6, C6, P6, star6, wheel6, empty6, K3,3, triangle, paw, house, petersen, "
      "2K3, 030T), edges (0-1,1-2,2-0), arcs (A>B,B>C), g6: and a graph6 string, or the path of a "
      "graph file");
}

Pattern with_names_of(const GraphFile& file, const Pattern& pattern) {
  std::vector<std::string> names(pattern.vertex_count());
  for (Vertex v = 0; v < names.size(); ++v) names[v] = file.names[v];
  return file.first_side == 0 ? pattern.with_names(std::move(names)) : pattern;
}

Pattern shape_of(const GraphFile& file, bool directed) {
  if (file.loops != 0) throw ParseError("a pattern cannot have a loop");
  const bool has_arcs = directed || file.directions == Directions::declared;
  const Pattern pattern = pattern_of(file.graph, has_arcs);
  if (has_arcs || file.directions != Directions::named) return with_names_of(file, pattern);
  throw ParseError(
      text("its columns {} and {} may mean arcs or edges; write the pattern as {} or as {}",
           excerpt(file.column_names[0]), excerpt(file.column_names[1]),
           pattern_items(pattern_of(file.graph, true)), pattern_items(pattern)));
}

}  // namespace

ColourNames ColourNames::of(const GraphFile& file) {
  ColourNames names;
  if (file.graph.is_coloured()) names.vertices = file.colour_name;
  if (file.graph.has_edge_colours()) names.edges = file.edge_colour_name;
  return names;
}

Pattern pattern_of(const Graph& graph, bool directed) {
  require_pattern_size(graph.vertex_count());
  const auto size = static_cast<unsigned>(graph.vertex_count());
  const auto arcs = graph.arcs();
  Pattern pattern = directed ? Pattern::directed(size, arcs) : Pattern(size, arcs);
  std::vector<std::string> colours(size, std::string(Pattern::kAnyColour));
  for (unsigned v = 0; v < graph.colours().size(); ++v) {
    if (const auto& name = graph.colour_names()[graph.colours()[v]]; !name.empty())
      colours[v] = name;
  }
  for (const auto& [u, v] : arcs) {
    for (const auto colour : graph.edge_colours(u, v))
      pattern = pattern.with_edge_colour({u, v}, {graph.edge_colour_names()[colour]});
  }
  return pattern.with_colours(std::move(colours));
}

std::string edge_colouring_attribute(const std::vector<std::string>& attributes,
                                     const std::optional<std::string>& colour_name) {
  std::string found;
  for (const auto& attribute : attributes) {
    if (colour_name && lower_case(attribute) == lower_case(*colour_name)) {
      found = attribute;
    } else if (colour_name && attribute == "column " + *colour_name) {
      found = *colour_name;
    } else if (!is_incidental(attribute)) {
      throw ParseError(text("its edges have {}, {}", excerpt(attribute),
                            colour_name ? "which is not the name of the graph's edge colours; "
                                          "rename or remove that"
                                        : "but the graph's have no colours; give them some, or "
                                          "remove that"));
    }
  }
  return found;
}

std::string colouring_attribute(const std::vector<std::string>& attributes,
                                const std::optional<std::string>& colour_name) {
  if (colour_name && std::ranges::count(attributes, *colour_name) != 0) return *colour_name;
  for (const auto& attribute : attributes) {
    if (!colour_name) {
      if (!is_among(squeezed(attribute),
                    "colour color ic kind type class category group role partition"))
        continue;
      throw ParseError(
          text("its vertices have {}, but the graph has no colours; give it some, or remove that",
               excerpt(attribute)));
    }
    if (is_incidental(attribute) || attribute == "label") continue;
    throw ParseError(
        text("its vertices have {}, which is not the name of the graph's colours; give the "
             "pattern's colours as a list",
             excerpt(attribute)));
  }
  return {};
}

// Its graphs under each choice of attributes, read once for all its patterns.
class PatternSource::File {
 public:
  explicit File(const std::string& path) : text_(path) {}

  const std::vector<GraphFile>& with(const std::string& of_vertices, const std::string& of_edges) {
    auto& files = readings_[{of_vertices, of_edges}];
    if (files.empty())
      files =
          text_.read({.directed = true, .colour_attribute = of_vertices, .edge_colours = of_edges});
    return files;
  }

 private:
  GraphText text_;
  std::map<std::pair<std::string, std::string>, std::vector<GraphFile>> readings_;
};

std::vector<PatternSource> PatternSource::all(const std::string& text, bool directed) {
  if (auto written = naming_pattern(text, [&] { return written_pattern(text); }))
    return {PatternSource(text, std::move(*written))};
  const auto file = naming_pattern(text, [&] { return std::make_shared<File>(text); });
  const auto& graphs = *naming_pattern(text, [&] { return &file->with("", ""); });
  std::vector<PatternSource> sources;
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    const auto name = graphs.size() == 1 ? text : detail::text("{}#{}", text, i + 1);
    sources.push_back({name, naming_pattern(name, [&] { return shape_of(graphs[i], directed); })});
    sources.back().file_ = file;
    sources.back().index_ = i;
  }
  return sources;
}

PatternSource PatternSource::one(const std::string& text, bool directed) {
  auto sources = all(text, directed);
  if (sources.size() == 1) return std::move(sources[0]);
  throw ParseError(detail::text("pattern {}: it holds {} graphs; name one, such as {}",
                                excerpt(text), sources.size(), sources[0].name()));
}

Pattern PatternSource::coloured(const ColourNames& names, bool at_vertices) const {
  if (!file_) return shape_;
  return naming_pattern(name_, [&] {
    const GraphFile& bare = file_->with("", "")[index_];
    auto edge_attributes = bare.edge_attributes;
    if (bare.weights_dropped && names.edges && is_weight_name(*names.edges)) {
      std::erase(edge_attributes, "sign");
      edge_attributes.push_back(*names.edges);
    }
    const auto of_vertices =
                   at_vertices ? colouring_attribute(bare.vertex_attributes, names.vertices) : "",
               of_edges = edge_colouring_attribute(edge_attributes, names.edges);
    if (of_vertices.empty() && of_edges.empty()) return shape_;
    const GraphFile& file = file_->with(of_vertices, of_edges)[index_];
    return with_names_of(file, pattern_of(file.graph, shape_.is_directed()));
  });
}

}  // namespace detail

Pattern Pattern::parse(std::string_view text, std::string_view colour_attribute) {
  detail::ColourNames names;
  if (!colour_attribute.empty()) names.vertices = colour_attribute;
  return detail::PatternSource::one(std::string(text), false).coloured(names);
}

}  // namespace camelot
