#include "graph/pattern_file.hpp"

#include <algorithm>
#include <filesystem>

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

}  // namespace

void require_no_edge_kinds(const std::vector<std::string>& attributes) {
  const auto found = std::ranges::find_if_not(attributes, is_incidental);
  if (found == attributes.end()) return;
  throw ParseError(
      text("its edges have {}, but a pattern's edges have no kinds; remove that", excerpt(*found)));
}

std::string colouring_attribute(const std::vector<std::string>& attributes,
                                const std::string* colour_name) {
  if (colour_name != nullptr && std::ranges::count(attributes, *colour_name) != 0)
    return *colour_name;
  for (const auto& attribute : attributes) {
    if (colour_name == nullptr) {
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

std::vector<std::string> pattern_names_in(const std::string& text) {
  return naming_pattern(text, [&]() -> std::vector<std::string> {
    std::error_code absent;
    if (pattern_from_text(text) || !std::filesystem::is_regular_file(text, absent)) return {text};
    std::vector<std::string> names;
    read_each_graph(text,
                    [&](const GraphFile& file) {
                      names.push_back(detail::text("{}#{}", text, file.graph_count));
                    },
                    {.directed = true});
    return names.size() > 1 ? names : std::vector{text};
  });
}

PatternSource::PatternSource(std::string_view text, bool directed)
    : text_(text), shape_(naming_pattern(text, [&] {
        const auto written = pattern_from_text(text);
        return written ? *written : read_file(directed);
      })) {}

Pattern PatternSource::read_file(bool directed) {
  std::error_code absent;
  if (!std::filesystem::exists(text_, absent) &&
      !std::filesystem::exists(text_.substr(0, text_.rfind('#')), absent)) {
    if (auto pattern = from_bare_graph6(text_)) return *pattern;
    throw ParseError(
        "expected a name (K6, C6, P6, star6, wheel6, empty6, K3,3, triangle, paw, house, 2K3, "
        "030T), "
        "edges (0-1,1-2,2-0), arcs (0>1,1>2), g6: and a graph6 string, or the path of a graph "
        "file");
  }
  file_ = std::make_shared<const GraphText>(text_);
  const GraphFile file = file_->read({.directed = true});
  if (file.loops != 0) throw ParseError("a pattern cannot have a loop");
  require_no_edge_kinds(file.edge_attributes);
  attributes_ = file.vertex_attributes;
  const auto size = static_cast<unsigned>(file.graph.vertex_count());
  if (directed || file.directions == Directions::declared)
    return Pattern::directed(size, file.graph.arcs());
  Pattern plain(size, file.graph.edges());
  if (file.directions != Directions::named) return plain;
  throw ParseError(
      text("its columns {} and {} may mean arcs or edges; write the pattern as {} or as {}",
           excerpt(file.column_names[0]), excerpt(file.column_names[1]),
           pattern_items(Pattern::directed(size, file.graph.arcs())), pattern_items(plain)));
}

Pattern PatternSource::coloured(const std::string* colour_name) const {
  return naming_pattern(text_, [&] {
    const auto attribute = colouring_attribute(attributes_, colour_name);
    if (attribute.empty()) return shape_;
    const Graph graph = file_->read({.directed = true, .colour_attribute = attribute}).graph;
    std::vector<std::string> colours;
    for (const auto place : graph.colours()) {
      const auto& name = graph.colour_names()[place];
      colours.emplace_back(name.empty() ? Pattern::kAnyColour : name);
    }
    return shape_.with_colours(std::move(colours));
  });
}

}  // namespace detail

Pattern Pattern::parse(std::string_view text, std::string_view colour_attribute) {
  const std::string name(colour_attribute);
  return detail::PatternSource(text, false).coloured(name.empty() ? nullptr : &name);
}

}  // namespace camelot
