#include "graph/pattern_text.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <optional>

#include "camelot/core/error.hpp"
#include "camelot/graph/read.hpp"
#include "core/text.hpp"
#include "graph/read/formats.hpp"

namespace camelot {
namespace {

std::optional<unsigned> number(std::string_view text) {
  const auto value = detail::to_natural(detail::trimmed(text));
  if (!value || *value > std::numeric_limits<unsigned>::max()) return std::nullopt;
  return static_cast<unsigned>(*value);
}

// The pattern that joins u < v where joined(u, v).
template <class Rule>
Pattern from_rule(unsigned n, const Rule& joined) {
  std::vector<Edge> edges;
  for (unsigned v = 0; v < std::min(n, Pattern::kMaxCliqueVertices); ++v) {
    for (unsigned u = 0; u < v; ++u) {
      if (joined(u, v)) edges.emplace_back(u, v);
    }
  }
  return {n, edges};
}

std::optional<Pattern> multipartite(std::string_view sizes) {
  std::vector<unsigned> part_of;
  for (const auto item : detail::split_at_commas(sizes)) {
    const auto size = number(item);
    if (!size) return std::nullopt;
    if (*size == 0 || part_of.size() + *size > Pattern::kMaxCliqueVertices) {
      throw ParseError("the parts must be non-empty, with at most 9 vertices in all");
    }
    part_of.resize(part_of.size() + *size, part_of.size());
  }
  return from_rule(part_of.size(), [&](auto u, auto v) { return part_of[u] != part_of[v]; });
}

std::optional<Pattern> from_name(std::string_view text) {
  auto name = detail::lower_case(text);
  if (name == "triangle") name = "k3";
  if (name == "octahedron") name = "k2,2,2";
  if (name == "claw") name = "star4";
  if (name == "diamond") name = "k1,1,2";
  if (name == "paw") return Pattern(4, {{0, 1}, {0, 2}, {1, 2}, {0, 3}});
  if (name == "bowtie") return Pattern(5, {{0, 1}, {0, 2}, {1, 2}, {0, 3}, {0, 4}, {3, 4}});
  if (name == "house") return Pattern(5, {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 4}, {1, 4}});
  if (name == "prism") {
    return from_rule(6, [](auto u, auto v) { return u / 3 == v / 3 || v == u + 3; });
  }
  const auto digit = std::min(name.find_first_of("0123456789"), name.size());
  const auto family = name.substr(0, digit);
  const auto size = number(name.substr(digit));
  if (!size) return family == "k" ? multipartite(name.substr(digit)) : std::nullopt;
  const unsigned n = *size;
  if (family == "k") return from_rule(n, [](auto, auto) { return true; });
  if (family == "empty") return Pattern(n, {});
  if (family == "star") return from_rule(n, [](auto u, auto) { return u == 0; });
  if (family == "p") return from_rule(n, [](auto u, auto v) { return v == u + 1; });
  if (family == "c") {
    if (n < 3) throw ParseError("a cycle must have 3 to 9 vertices");
    return from_rule(n, [n](auto u, auto v) { return v == u + 1 || v - u == n - 1; });
  }
  if (family != "wheel") return std::nullopt;
  if (n < 4) throw ParseError("a wheel must have 4 to 9 vertices");
  return from_rule(n, [n](auto u, auto v) { return u == 0 || v == u + 1 || v - u == n - 2; });
}

std::optional<Pattern> from_edges(std::string_view text) {
  constexpr std::string_view kJoints = "-<>";
  std::vector<unsigned> labels;
  std::vector<Edge> edges;
  for (const auto item : detail::split_at_commas(text)) {
    const auto start = std::min(item.find_first_of(kJoints), item.size());
    const auto joint = item.substr(start, item.find_first_not_of(kJoints, start) - start);
    const auto u = number(item.substr(0, start));
    const auto v = joint.empty() ? u : number(item.substr(start + joint.size()));
    const bool both = joint == "-" || joint == "<>" || joint == "<->";
    const bool forward = both || joint == ">" || joint == "->";
    const bool backward = both || joint == "<" || joint == "<-";
    if (!u || !v || !(joint.empty() || forward || backward)) return std::nullopt;
    labels.insert(labels.end(), {*u, *v});
    if (forward) edges.emplace_back(*u, *v);
    if (backward) edges.emplace_back(*v, *u);
  }
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  for (auto& [u, v] : edges) {
    u = std::ranges::lower_bound(labels, u) - labels.begin();
    v = std::ranges::lower_bound(labels, v) - labels.begin();
  }
  if (text.find_first_of("<>") != text.npos) return Pattern::directed(labels.size(), edges);
  return Pattern(labels.size(), edges);
}

Pattern from_file(std::string_view path, bool directed) {
  std::error_code absent;
  if (!std::filesystem::exists(path, absent) &&
      !std::filesystem::exists(path.substr(0, path.rfind('#')), absent)) {
    throw ParseError(
        "expected a name (K6, C6, P6, star6, wheel6, empty6, K3,3, triangle, claw, paw, diamond, "
        "house, bowtie, prism, octahedron), edges (0-1,1-2,2-0), arcs (0>1,1>2), g6: and a graph6 "
        "string, or the path of a graph file");
  }
  const auto graph = read_graph(path, {.directed = directed});
  const auto size = static_cast<unsigned>(graph.vertex_count());
  return directed ? Pattern::directed(size, graph.arcs()) : Pattern(size, graph.edges());
}

}  // namespace

std::vector<std::string_view> detail::split_at_commas(std::string_view text) {
  std::vector<std::string_view> items;
  for (auto comma = text.find(','); comma != text.npos; comma = text.find(',')) {
    items.push_back(text.substr(0, comma));
    text.remove_prefix(comma + 1);
  }
  items.push_back(text);
  return items;
}

std::optional<Pattern> detail::pattern_from_text(std::string_view text) {
  constexpr std::string_view kGraph6Prefix = "g6:";
  if (const auto named = from_name(text)) return named;
  if (!text.starts_with(kGraph6Prefix)) return from_edges(text);
  const auto list = decode_graph6(text.substr(kGraph6Prefix.size()));
  return Pattern(static_cast<unsigned>(list.vertex_count), list.edges);
}

std::string detail::pattern_items(const Pattern& pattern) {
  std::string items;
  std::vector<bool> joined(pattern.vertex_count());
  for (const auto& [u, v] : pattern.is_directed() ? pattern.arcs() : pattern.edges()) {
    items += text(",{}{}{}", u, pattern.is_directed() ? '>' : '-', v);
    joined[u] = joined[v] = true;
  }
  for (std::size_t v = 0; v < joined.size(); ++v) {
    if (!joined[v]) items += text(",{}", v);
  }
  return items.substr(1);
}

Pattern Pattern::parse(std::string_view text) { return detail::parse_pattern(text, false); }

Pattern detail::parse_pattern(std::string_view text, bool keep_file_arcs) {
  const auto located = [&](const Error& error) {
    return ParseError("pattern " + detail::excerpt(text) + ": " + error.what());
  };
  try {
    const auto written = detail::pattern_from_text(text);
    return written ? *written : from_file(text, keep_file_arcs);
  } catch (const InvalidArgument& error) {
    throw located(error);
  } catch (const ParseError& error) {
    throw located(error);
  }
}

}  // namespace camelot
