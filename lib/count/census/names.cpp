#include <algorithm>
#include <map>

#include "camelot/count/display.hpp"
#include "core/text.hpp"
#include "count/census/digraphs.hpp"
#include "graph/pattern_text.hpp"
#include "graph/shape.hpp"

namespace camelot {
namespace {

using namespace detail;

struct Named {
  std::string_view name;
  std::string_view text = name;  // As Pattern::parse() reads it.
};

// These come before the families of any size.
constexpr Named kNamed[] = {
    {"triangle"},
    {"claw"},
    {"paw"},
    {"diamond"},
    {"house"},
    {"bowtie"},
    {"prism"},
    {"octahedron"},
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
};

// Such as K2,3, if the complement is a union of cliques.
std::string multipartite_name(const Shape& shape) {
  const Shape opposite = shape.complement();
  std::vector<unsigned> sizes;
  for (const auto part : opposite.components(shape.all())) {
    if (!opposite.select(part).is_clique()) return {};
    sizes.push_back(std::popcount(part));
  }
  std::ranges::sort(sizes);
  std::string name;
  for (const unsigned size : sizes) name += text("{}{}", name.empty() ? 'K' : ',', size);
  return name;
}

std::string connected_name(const Shape& shape) {
  const auto is = [&](std::string_view written) {
    return isomorphic(shape, Shape::of(*pattern_from_text(written)));
  };
  for (const auto& [name, written] : kNamed) {
    if (is(written)) return std::string(name);
  }
  if (shape.is_clique()) return text("K{}", shape.size);
  for (const char* family : {"P", "C", "star", "wheel"}) {
    if (auto name = text("{}{}", family, shape.size); is(name)) return name;
  }
  return multipartite_name(shape);
}

}  // namespace

bool is_connected(const Pattern& pattern) {
  if (pattern.vertex_count() > Pattern::kMaxVertices) return pattern.edge_count() != 0;
  return Shape::of(pattern).is_connected();
}

std::string common_name(const Pattern& pattern) {
  const unsigned n = pattern.vertex_count();
  if (pattern.is_directed()) return std::string(n == 3 ? triad_name(pattern) : "");
  if (n > 1 && pattern.edge_count() == 0) return text("empty{}", n);
  if (n > Pattern::kMaxVertices) return text("K{}", n);

  const Shape shape = Shape::of(Pattern(n, pattern.edges()));
  std::map<std::pair<int, std::string>, unsigned> parts;  // The largest first.
  for (const auto part : shape.components(shape.all())) {
    const auto name = connected_name(shape.select(part));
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

std::string edge_text(const Pattern& pattern) { return pattern_items(pattern); }

}  // namespace camelot
