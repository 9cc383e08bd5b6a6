#include "graph/pattern_text.hpp"

#include <algorithm>
#include <cctype>
#include <limits>
#include <map>
#include <optional>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "graph/formats/formats.hpp"
#include "graph/pattern_names.hpp"
#include "graph/tables/spelling.hpp"

namespace camelot::detail {
namespace {

// Such as `no A>B:gap`, or a vertex alone.
struct PatternItem {
  bool forbids = false, forward = false, backward = false, has_direction = false;
  std::string_view from{}, to{};
  std::optional<std::string_view> colours{};
};

std::optional<PatternItem> item_in(std::string_view text) {
  constexpr std::string_view kJoints = "-<>";
  PatternItem item;
  if (const auto colon = text.find(':'); colon != text.npos) {
    item.colours = text.substr(colon + 1);
    text = text.substr(0, colon);
  }
  auto rest = text;
  item.forbids = lower_case(take_word(rest)) == "no" && trimmed(rest).find_first_of(kJoints) != 0;
  if (item.forbids) text = rest;
  const auto start = std::min(text.find_first_of(kJoints), text.size());
  const auto joint = text.substr(start, text.find_first_not_of(kJoints, start) - start);
  item.from = trimmed(text.substr(0, start));
  item.to = joint.empty() ? item.from : trimmed(text.substr(start + joint.size()));
  const bool both = joint == "-" || joint == "<>" || joint == "<->";
  item.forward = both || joint == ">" || joint == "->";
  item.backward = both || joint == "<" || joint == "<-";
  item.has_direction = !joint.empty() && joint != "-";
  const bool alone = joint.empty() && !item.forbids && !item.colours;
  return alone || item.forward || item.backward ? std::optional(item) : std::nullopt;
}

bool is_vertex_name(std::string_view word) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  return !word.empty() && !is_digit(word[0]) && std::ranges::all_of(word, fits);
}

// Empty unless every vertex passes the test.
std::vector<PatternItem> items_in(std::string_view text, bool (*is_vertex)(std::string_view)) {
  std::vector<PatternItem> items;
  for (const auto written : split_at(text, ',')) {
    const auto item = item_in(written);
    if (!item || !is_vertex(item->from) || !is_vertex(item->to)) return {};
    items.push_back(*item);
  }
  return items;
}

// A backslash keeps the next character as it is.
std::vector<std::string> colours_in(std::string_view text) {
  std::vector<std::string> colours;
  for (const auto written : split_at(text, '|')) {
    std::string& colour = colours.emplace_back();
    std::size_t kept = 0;  // Without the blanks at its end.
    for (std::size_t i = 0; i < written.size(); ++i) {
      const bool is_padding = is_blank(written[i]);
      if (written[i] == '\\' && i + 1 < written.size()) ++i;
      if (!is_padding || kept != 0) colour += written[i];
      if (!is_padding) kept = colour.size();
    }
    colour.resize(kept);
  }
  return colours;
}

// As `chem B-C:gap` does.
bool runs_on(std::string_view colour) {
  const auto gap = colour.find_first_of(" \t;");
  const auto rest = gap == colour.npos ? std::nullopt : item_in(colour.substr(gap + 1));
  return rest && (rest->forward || rest->backward) && !rest->from.empty() && !rest->to.empty();
}

std::vector<std::string> edge_colours_in(const PatternItem& item) {
  if (!item.colours) return {};
  auto colours = colours_in(*item.colours);
  if (std::ranges::count(colours, "") != 0) throw ParseError("an edge's colour is empty");
  for (std::size_t i = 0; const auto written : split_at(*item.colours, '|')) {
    std::string& colour = colours[i++];
    if (written.find('\\') != written.npos) continue;
    if (colour == Pattern::kAnyColour) return {};
    if (runs_on(colour)) {
      throw ParseError(
          text("{} looks like a colour and another edge; put a comma between them, or a backslash "
               "before it",
               excerpt(colour)));
    }
    colour = colour_spelling(colour);
  }
  return colours;
}

Pattern from_items(const std::vector<PatternItem>& items, std::vector<std::string> names,
                   const auto& number_of) {
  const bool directed = std::ranges::any_of(items, &PatternItem::has_direction);
  const auto for_each_arc = [&](const auto& visit) {
    for (const PatternItem& item : items) {
      const Vertex u = number_of(item.from), v = number_of(item.to);
      if (item.forward) visit(item, Edge(u, v));
      if (item.backward && directed) visit(item, Edge(v, u));
    }
  };
  std::vector<Edge> arcs;
  for_each_arc([&](const PatternItem& item, Edge arc) {
    if (!item.forbids) arcs.push_back(arc);
  });
  Pattern pattern = directed ? Pattern::directed(names.size(), arcs) : Pattern(names.size(), arcs);
  pattern = pattern.with_names(std::move(names));
  for_each_arc([&](const PatternItem& item, Edge arc) {
    const auto colours = edge_colours_in(item);
    if (item.forbids) pattern = pattern.without(arc, colours);
    if (!item.forbids && !colours.empty()) pattern = pattern.with_edge_colour(arc, colours);
  });
  return pattern;
}

std::optional<Pattern> from_numbered_edges(std::string_view text) {
  const auto items = items_in(text, [](auto word) { return small_number(word).has_value(); });
  if (items.empty()) return std::nullopt;
  std::map<unsigned, Vertex> places;
  for (const PatternItem& item : items) {
    for (const auto end : {item.from, item.to}) places[*small_number(end)];
  }
  require_pattern_size(places.size());
  std::vector<std::string> names;
  for (auto& [number, place] : places) {
    place = names.size();
    names.push_back(std::to_string(number));
  }
  return from_items(items, names, [&](auto word) { return places[*small_number(word)]; });
}

std::string colours_text(const std::vector<std::string>& colours) {
  std::string all;
  for (const auto& colour : colours) {
    all += all.empty() ? ':' : '|';
    const bool is_misread = colour == "*" || runs_on(colour) || colour_spelling(colour) != colour;
    for (const char& c : colour) {
      const bool at_end = &c == &colour.front() || &c == &colour.back();
      if (c == ',' || c == '|' || c == '\\' || (is_misread && &c == colour.data()) ||
          (at_end && is_blank(c)))
        all += '\\';
      all += c;
    }
  }
  return all;
}

}  // namespace

void require_pattern_size(std::size_t vertex_count) {
  if (vertex_count != 0 && vertex_count <= Pattern::kMaxCliqueVertices) return;
  throw InvalidArgument(text("a pattern must have 1 to 64 vertices, got {}", vertex_count));
}

std::optional<unsigned> small_number(std::string_view text) {
  const auto value = to_natural(trimmed(text));
  if (!value || *value > std::numeric_limits<unsigned>::max()) return std::nullopt;
  return static_cast<unsigned>(*value);
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] != separator) continue;
    items.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  items.push_back(text.substr(start));
  return items;
}

std::vector<std::string> colour_choices_in(std::string_view text,
                                           std::span<const std::string> names) {
  return std::ranges::binary_search(names, text) ? std::vector{std::string(text)}
                                                 : colours_in(text);
}

std::optional<Pattern> pattern_from_text(std::string_view text) {
  constexpr std::string_view kGraph6Prefix = "g6:";
  if (auto named = pattern_named(text)) return named;
  if (!text.starts_with(kGraph6Prefix)) return from_numbered_edges(text);
  const auto list = decode_graph6(text.substr(kGraph6Prefix.size()));
  return Pattern(static_cast<unsigned>(list.vertex_count),
                 std::vector(list.edges.begin(), list.edges.end()));
}

std::optional<Pattern> pattern_from_named_edges(std::string_view text) {
  const auto items = items_in(text, is_vertex_name);
  if (std::ranges::none_of(items, [](auto& item) { return item.forward || item.backward; }))
    return std::nullopt;
  // Such as K4-e or co-diamond, which some users will take for a pattern's name.
  if (const PatternItem& first = items[0]; items.size() == 1 && !first.has_direction &&
                                           !first.colours &&
                                           first.from.size() + first.to.size() > 2)
    return std::nullopt;
  std::vector<std::string> names;
  const auto number_of = [&](auto word) { return std::ranges::find(names, word) - names.begin(); };
  for (const PatternItem& item : items) {
    const bool alone = !item.forward && !item.backward;
    if (alone && &item != items.data() && (&item - 1)->colours) {
      throw ParseError(detail::text(
          "{} may be a second colour or a vertex alone; write a|b for either colour, or name the "
          "vertex first",
          excerpt(item.from)));
    }
    if (alone && item.from.size() > 1 && pattern_named(item.from))
      throw ParseError(
          detail::text("{} is a pattern's name, and cannot be a vertex", excerpt(item.from)));
    for (const auto end : {item.from, item.to}) {
      if (number_of(end) == std::ssize(names)) names.emplace_back(end);
      require_pattern_size(names.size());
    }
  }
  return from_items(items, names, number_of);
}

std::string pattern_items(const Pattern& given) {
  const Pattern pattern = given.induced(false);
  const unsigned size = pattern.vertex_count();
  std::string needed, forbidden;
  std::vector<bool> named(size);
  for (unsigned u = 0; u < size; ++u) {
    for (unsigned v = pattern.is_directed() ? 0 : u + 1; v < size; ++v) {
      const ArcRule rule = pattern.rule(u, v);
      if (rule == ArcRule()) continue;
      const auto arc = text("{}{}{}", u, pattern.is_directed() ? '>' : '-', v);
      if (rule.present && rule.colours.empty()) needed.append(",").append(arc);
      for (const auto& any_of : rule.colours) needed += text(",{}{}", arc, colours_text(any_of));
      if (rule.absent || !rule.banned.empty())
        forbidden += text(",no {}{}", arc, colours_text(rule.banned));
      named[u] = named[v] = true;
    }
  }
  for (unsigned v = 0; v < size; ++v) {
    if (!named[v]) needed += text(",{}", v);
  }
  return (needed + forbidden).substr(1);
}

}  // namespace camelot::detail
