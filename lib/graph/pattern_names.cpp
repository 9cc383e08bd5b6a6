#include "graph/pattern_names.hpp"

#include <algorithm>
#include <map>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "graph/pattern_text.hpp"
#include "graph/read/lines.hpp"
#include "graph/symmetry.hpp"

namespace camelot::detail {
namespace {

struct Named {
  std::string_view name, text;
};

// A pattern is called by these before the families of any size.
constexpr Named kNamed[] = {
    {"triangle", "K3"},
    {"claw", "star4"},
    {"paw", "0-1,0-2,1-2,0-3"},
    {"diamond", "K1,1,2"},
    {"house", "0-1,1-2,2-3,3-0,0-4,1-4"},
    {"bowtie", "0-1,0-2,1-2,0-3,0-4,3-4"},
    {"prism", "0-1,0-2,1-2,3-4,3-5,4-5,0-3,1-4,2-5"},
    {"octahedron", "K2,2,2"},
    {"fork", "0-1,0-2,0-3,3-4"},
    {"bull", "0-1,1-2,0-2,0-3,1-4"},
    {"tadpole", "0-1,1-2,0-2,0-3,3-4"},
    {"cricket", "0-1,1-2,0-2,0-3,0-4"},
    {"banner", "0-1,1-2,2-3,0-3,0-4"},
    {"dart", "0-1,1-2,2-3,0-3,0-2,0-4"},
    {"kite", "0-1,1-2,2-3,0-3,0-2,1-4"},
    {"gem", "0-1,0-2,0-3,0-4,1-2,2-3,3-4"},
    {"lollipop", "0-1,0-2,0-3,1-2,1-3,2-3,0-4"},
    {"K2,3 with an edge", "0-2,0-3,0-4,1-2,1-3,1-4,2-3"},
    {"K4 with an ear", "0-1,0-2,0-3,1-2,1-3,2-3,0-4,1-4"},
    {"petersen", "0-1,1-2,2-3,3-4,0-4,0-5,1-6,2-7,3-8,4-9,5-7,7-9,6-9,6-8,5-8"},
};

// The digits of a name count the mutual, one-way and empty pairs. Its letter is for down, up,
// transitive or cyclic. In the arcs, a digit is a vertex.
constexpr Named kTriads[] = {
    {"003", ""},
    {"012", "01"},
    {"102", "01 10"},
    {"021D", "01 02"},
    {"021U", "10 20"},
    {"021C", "01 12"},
    {"111D", "01 10 21"},
    {"111U", "01 10 12"},
    {"030T", "01 02 12"},
    {"030C", "01 12 20"},
    {"201", "01 10 02 20"},
    {"120D", "01 02 12 21"},
    {"120U", "10 20 12 21"},
    {"120C", "01 20 12 21"},
    {"210", "01 02 20 12 21"},
    {"300", "01 10 02 20 12 21"},
};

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
  for (const auto item : split_at(sizes, ',')) {
    const auto size = small_number(item);
    if (!size) return std::nullopt;
    if (*size == 0 || part_of.size() + *size > Pattern::kMaxCliqueVertices) {
      throw ParseError("the parts must be non-empty, with at most 64 vertices in all");
    }
    part_of.resize(part_of.size() + *size, part_of.size());
  }
  return from_rule(part_of.size(), [&](auto u, auto v) { return part_of[u] != part_of[v]; });
}

std::optional<Pattern> from_family(const std::string& name) {
  const auto digit = std::min(name.find_first_of("0123456789"), name.size());
  const auto family = name.substr(0, digit);
  const auto size = small_number(name.substr(digit));
  if (!size) return family == "k" ? multipartite(name.substr(digit)) : std::nullopt;
  const unsigned n = *size;
  if (family == "k") return from_rule(n, [](auto, auto) { return true; });
  if (family == "empty" || family == "independent") return Pattern(n, {});
  if (family == "star") return from_rule(n, [](auto u, auto) { return u == 0; });
  if (family == "p") return from_rule(n, [](auto u, auto v) { return v == u + 1; });
  if (family == "c") {
    if (n < 3) throw ParseError("a cycle must have 3 to 64 vertices");
    return from_rule(n, [n](auto u, auto v) { return v == u + 1 || v - u == n - 1; });
  }
  if (family != "wheel") return std::nullopt;
  if (n < 4) throw ParseError("a wheel must have 4 to 64 vertices");
  return from_rule(n, [n](auto u, auto v) { return u == 0 || v == u + 1 || v - u == n - 2; });
}

std::optional<Pattern> connected_named(const std::string& name) {
  for (const auto& [known, written] : kNamed) {
    if (name == lower_case(known)) return pattern_from_text(written);
  }
  return from_family(name);
}

// Such as P3+2K1.
std::optional<Pattern> disjoint_union(std::string_view name) {
  unsigned size = 0;
  std::vector<Edge> edges;
  for (bool more = true; more;) {
    const auto item = trimmed(name.substr(0, name.find('+')));
    more = name.find('+') != name.npos;
    name.remove_prefix(more ? name.find('+') + 1 : 0);
    const auto digits = std::min(item.find_first_not_of("0123456789"), item.size());
    const auto part = connected_named(std::string(item.substr(digits)));
    const auto times = digits == 0 ? 1 : small_number(item.substr(0, digits));
    if (!part || !times) return std::nullopt;
    for (unsigned i = 0; i < *times && size <= Pattern::kMaxCliqueVertices; ++i) {
      for (const auto& [u, v] : part->edges()) edges.emplace_back(size + u, size + v);
      size += part->vertex_count();
    }
  }
  return Pattern(size, edges);
}

// The plain pattern on these vertices.
Pattern part_of(const Pattern& pattern, PatternMask part) {
  const auto place = [&](unsigned v) { return std::popcount(part & (only(v) - 1)); };
  std::vector<Edge> edges;
  for (const auto& [u, v] : pattern.edges()) {
    if ((part >> u & part >> v & 1) != 0) edges.emplace_back(place(u), place(v));
  }
  return {static_cast<unsigned>(std::popcount(part)), edges};
}

// Such as K2,3, if the complement is a union of cliques.
std::string multipartite_name(const Pattern& pattern) {
  const Pattern opposite =
      from_rule(pattern.vertex_count(), [&](auto u, auto v) { return !pattern.adjacent(u, v); });
  std::vector<unsigned> sizes;
  unsigned pairs = 0;
  for (const auto part : PatternLabels(opposite).components()) {
    const unsigned size = sizes.emplace_back(std::popcount(part));
    pairs += size * (size - 1) / 2;
  }
  if (pairs != opposite.edge_count()) return {};
  std::ranges::sort(sizes);
  std::string name;
  for (const unsigned size : sizes) name += text("{}{}", name.empty() ? 'K' : ',', size);
  return name;
}

std::string connected_name(const Pattern& pattern) {
  const unsigned n = pattern.vertex_count();
  const auto is = [&](std::string_view written) {
    return pattern.isomorphic(*pattern_from_text(written));
  };
  for (const auto& [name, written] : kNamed) {
    if (is(written)) return std::string(name);
  }
  if (2 * pattern.edge_count() == n * (n - 1)) return text("K{}", n);
  for (const char* family : {"P", "C", "star", "wheel"}) {
    if (auto name = text("{}{}", family, n); is(name)) return name;
  }
  return multipartite_name(pattern);
}

}  // namespace

const std::vector<Pattern>& triads() {
  static const auto all = [] {
    std::vector<Pattern> patterns;
    for (const auto& [name, digits] : kTriads) {
      std::vector<Edge> arcs;
      for (std::size_t i = 0; i < digits.size(); i += 3)
        arcs.emplace_back(digits[i] - '0', digits[i + 1] - '0');
      patterns.push_back(Pattern::directed(3, arcs).induced());
    }
    return patterns;
  }();
  return all;
}

std::optional<Pattern> pattern_named(std::string_view text) {
  const auto name = lower_case(trimmed(text));
  for (std::size_t i = 0; i < std::size(kTriads) && !name.empty() && is_digit(name[0]); ++i) {
    if (name == lower_case(kTriads[i].name)) return triads()[i];
  }
  return disjoint_union(name);
}

std::string name_of(const Pattern& pattern) {
  const unsigned n = pattern.vertex_count();
  if (pattern.is_directed()) {
    const auto bare = Pattern::directed(n, pattern.arcs());
    for (std::size_t i = 0; i < std::size(kTriads); ++i) {
      if (bare.isomorphic(triads()[i])) return std::string(kTriads[i].name);
    }
    return {};
  }
  if (n > 1 && pattern.edge_count() == 0) return text("empty{}", n);

  std::map<std::pair<int, std::string>, unsigned> parts;  // The largest first.
  for (const auto part : PatternLabels(pattern).components()) {
    const auto name = connected_name(part_of(pattern, part));
    if (name.empty()) return {};
    ++parts[{-std::popcount(part), name}];
  }
  std::string joined;
  for (const auto& [part, times] : parts) {
    const auto& name = part.second;
    joined +=
        times == 1 ? text("+{}", name) : text("+{}{}", times, name == "triangle" ? "K3" : name);
  }
  return joined.substr(1);
}

}  // namespace camelot::detail
