#include "graph/digraphs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "graph/pattern_names.hpp"

namespace camelot::detail {
namespace {

DigraphCode with_arc(unsigned u, unsigned v) {
  return u < v ? with_link(u, v, static_cast<unsigned>(Link::out))
               : with_link(v, u, static_cast<unsigned>(Link::in));
}

std::vector<Edge> arcs_of(DigraphCode code, unsigned size) {
  std::vector<Edge> arcs;
  for (Vertex u = 0; u < size; ++u) {
    for (Vertex v = 0; v < size; ++v) {
      if (u != v && (code & with_arc(u, v)) != 0) arcs.emplace_back(u, v);
    }
  }
  return arcs;
}

// The first of these in each class stands for it.
std::vector<DigraphCode> candidates(unsigned size) {
  std::vector<DigraphCode> codes;
  if (size == 3) {
    for (const auto& triad : triads()) {
      auto& code = codes.emplace_back();
      for (const auto& [u, v] : triad.arcs()) code |= with_arc(u, v);
    }
  } else {
    codes.resize(code_count(size));
    std::iota(codes.begin(), codes.end(), 0);
    std::ranges::stable_sort(codes, {}, [](DigraphCode code) { return std::popcount(code); });
  }
  return codes;
}

DigraphClasses classify(unsigned size) {
  constexpr std::uint8_t kUnseen = 255;
  DigraphClasses classes;
  classes.class_of.assign(code_count(size), kUnseen);
  for (const auto code : candidates(size)) {
    if (classes.class_of[code] != kUnseen) continue;
    const auto arcs = arcs_of(code, size);
    std::array<unsigned, 4> image{0, 1, 2, 3};
    do {
      DigraphCode moved = 0;
      for (const auto& [u, v] : arcs) moved |= with_arc(image[u], image[v]);
      classes.class_of[moved] = classes.codes.size();
    } while (std::next_permutation(image.begin(), image.begin() + (size == 3 ? 3 : 4)));
    classes.codes.push_back(code);
    classes.patterns.push_back(Pattern::directed(size, arcs).induced());
  }
  return classes;
}

}  // namespace

const DigraphClasses& DigraphClasses::of(unsigned size) {
  static const DigraphClasses triads = classify(3);
  if (size == 3) return triads;
  static const DigraphClasses tetrads = classify(4);
  return tetrads;
}

std::size_t digraph_class(const Pattern& pattern) {
  DigraphCode code = 0;
  for (const auto& [u, v] : pattern.arcs()) code |= with_arc(u, v);
  return DigraphClasses::of(pattern.vertex_count()).class_of[code];
}

}  // namespace camelot::detail
