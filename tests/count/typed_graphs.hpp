// Random questions with every kind of rule, and their answers by trying every map. Nothing here
// asks the library what a rule means.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "camelot/graph/pattern.hpp"

namespace camelot::test {

struct TypedQuestion {
  using Map = std::vector<Vertex>;
  // An arc is 0 if it is absent, and else 1 plus 2 times the bits of its colours: a, b and c.
  static constexpr unsigned kStates = 16;

  // Seeds run through all mixtures of directions, modes and colours, for 1 to `most` vertices.
  explicit TypedQuestion(unsigned seed, unsigned most = 5, unsigned n = 8)
      : random(seed), k(1 + seed / 16 % most), states(n * n), accepted(k * k, 0xaaab) {
    make_graph(n, (seed & 1) != 0);
    make_pattern((seed & 2) != 0, (seed & 4) != 0);
    if ((seed & 8) == 0) return;
    pattern = pattern.induced();
    for (auto& set : accepted) set = (set & 1) != 0 ? 1 : set;
  }

  [[nodiscard]] std::vector<Map> maps(bool one_to_one = true) const {
    std::vector<Map> all;
    Map image;
    const auto suits = [&](unsigned i, unsigned j) {
      return (accepted[i * k + j] >> states[image[i] * colours.size() + image[j]] & 1) != 0;
    };
    const auto extend = [&](const auto& self) -> void {
      const unsigned j = image.size();
      if (j == k) return all.push_back(image);
      for (Vertex v = 0; v < colours.size(); ++v) {
        image.push_back(v);
        bool fits = (choices[j] >> colours[v] & 1) != 0;
        for (unsigned i = 0; i < j; ++i)
          fits = fits && (image[i] != v || !one_to_one) && suits(i, j) && suits(j, i);
        if (fits) self(self);
        image.pop_back();
      }
    };
    extend(extend);
    return all;
  }

  [[nodiscard]] std::vector<Map> automorphisms() const {
    std::vector<Map> all;
    Map moved(k);
    std::iota(moved.begin(), moved.end(), 0);
    do {
      bool same = true;
      for (unsigned i = 0; i < k * k; ++i) {
        same = same && choices[i / k] == choices[moved[i / k]] &&
               (i / k == i % k || accepted[i] == accepted[moved[i / k] * k + moved[i % k]]);
      }
      if (same) all.push_back(moved);
    } while (std::next_permutation(moved.begin(), moved.end()));
    return all;
  }

  // The least map of each one's copy.
  [[nodiscard]] std::multiset<Map> copies_of(const std::vector<Map>& some) const {
    std::multiset<Map> copies;
    const auto symmetries = automorphisms();
    for (const Map& map : some) {
      Map least = map, other = map;
      for (const Map& moved : symmetries) {
        for (unsigned i = 0; i < k; ++i) other[i] = map[moved[i]];
        least = std::min(least, other);
      }
      copies.insert(least);
    }
    return copies;
  }

  std::mt19937 random;
  unsigned k;
  std::vector<unsigned> states, accepted, colours, choices;  // The second and last are sets.
  Graph graph;
  Pattern pattern{1, {}};
  std::string text;

 private:
  static std::vector<std::string> names_in(unsigned set) {
    std::vector<std::string> names;
    for (unsigned bit = 0; bit < 3; ++bit) {
      if ((set >> bit & 1) != 0) names.emplace_back(1, 'a' + bit);
    }
    return names;
  }

  void make_graph(unsigned n, bool directed) {
    std::vector<Edge> arcs, painted;
    std::vector<std::string> paints, names;
    for (Vertex u = 0; u < n; ++u) {
      names.push_back(names_in(1 << colours.emplace_back(random() % 5 / 2))[0]);
      for (Vertex v = directed ? 0 : u; v < n; ++v) {
        if (u == v || random() % 100 >= 65) continue;
        arcs.emplace_back(u, v);
        const unsigned state = states[u * n + v] = random() % kStates | 1;
        if (!directed) states[v * n + u] = state;
        for (const auto& name : names_in(state / 2))
          painted.emplace_back(u, v), paints.push_back(name);
      }
    }
    graph = directed ? Graph::directed(n, arcs) : Graph(n, arcs);
    graph = graph.with_edge_colours(painted, paints).with_colours(names);
  }

  void make_pattern(bool directed, bool coloured) {
    // Few kinds of rule in one pattern leave it some symmetries.
    struct Rule {
      const char* items;
      unsigned accepted;
    };
    constexpr Rule kRules[] = {{"@", 0xaaaa},          {"@:a", 0x8888},         {"@:a|b", 0xa8a8},
                               {"@:a,@:c", 0x8800},    {"no @", 0x0001},        {"no @:b", 0x0a0b},
                               {"@,no @:a|c", 0x0022}, {"@:b|a,no @:a", 0x2020}};
    const Rule* const chosen[] = {nullptr, nullptr, &kRules[random() % 2], &kRules[random() % 8],
                                  &kRules[random() % 8]};
    for (unsigned u = 0; u < k; ++u) {
      text += (u == 0 ? "" : ",") + std::to_string(u);
      choices.push_back(coloured ? std::array{7, 7, 3, 3, 1, 6}[random() % 6] : 7);
      for (unsigned v = directed ? 0 : u; v < k; ++v) {
        const Rule* const rule = chosen[random() % 5];
        if (u == v || rule == nullptr || (directed && random() % 3 == 0)) continue;
        accepted[u * k + v] = accepted[directed ? u * k + v : v * k + u] = rule->accepted;
        text += ',';
        for (const char c : std::string_view(rule->items))
          text += c == '@' ? std::to_string(u) + (directed ? '>' : '-') + std::to_string(v)
                           : std::string(1, c);
      }
    }
    std::vector<std::vector<std::string>> names(k);
    for (unsigned u = 0; u < k; ++u) names[u] = names_in(choices[u] % 7);
    pattern = Pattern::parse(text).with_colour_choices(names);
  }
};

}  // namespace camelot::test
