#include "graph/symmetry.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "camelot/core/error.hpp"

namespace camelot::detail {
namespace {

// Replaces numbers in order of appearance by places in the sorted list, which it returns.
template <class Item>
std::vector<Item> in_sorted_order(const std::map<Item, std::uint32_t>& seen,
                                  std::vector<std::uint32_t>& labels) {
  std::vector<Item> items;
  std::vector<std::uint32_t> places(seen.size());
  for (const auto& [item, number] : seen) {
    places[number] = items.size();
    items.push_back(item);
  }
  for (auto& label : labels) label = places[label];
  return items;
}

std::uint64_t scrambled(std::uint64_t key) {
  key = (key ^ key >> 31) * 0x9e3779b97f4a7c15 + 0x632be59bd9b4e019;
  return key ^ key >> 29;
}

// Keys for the vertices that do not depend on their numbers. Keys that collide cost only time.
using Keys = std::array<std::uint64_t, kMaxPatternSize>;

class Refiner {
 public:
  explicit Refiner(const PatternLabels& given) : labels(given), pairs_(given.arcs.size()) {
    const auto& joined = labels.joined;
    for (unsigned u = 0; u < labels.size; ++u) {
      for (unsigned v = 0; v < labels.size; ++v) {
        // The edges among common neighbours tell most strongly regular graphs apart.
        const PatternMask shared = labels.size > kMaxShapeSize ? joined[u] & joined[v] : 0;
        std::uint64_t key = 0;
        for (const unsigned w : Members(shared)) key += 1 + 64 * std::popcount(shared & joined[w]);
        key = scrambled(scrambled(key) + labels.arc(u, v));
        pairs_[u * labels.size + v] = scrambled(key + labels.arc(v, u) + (u == v ? 1 << 30 : 0));
      }
    }
  }

  [[nodiscard]] Keys first_keys() const {
    Keys keys{};
    std::ranges::copy(labels.vertices, keys.begin());
    return refined(keys);
  }
  [[nodiscard]] Keys with_apart(Keys keys, unsigned v) const {
    keys[v] = scrambled(~keys[v]);
    return refined(keys);
  }
  [[nodiscard]] PatternMask having(const Keys& keys, std::uint64_t key) const {
    PatternMask cell = 0;
    for (unsigned v = 0; v < labels.size; ++v) cell |= PatternMask{keys[v] == key} << v;
    return cell;
  }

  const PatternLabels& labels;

 private:
  [[nodiscard]] Keys refined(Keys keys) const {
    for (unsigned cells = 0, before = ~0U; cells != before && cells != labels.size;) {
      Keys next{};
      for (unsigned v = 0; v < labels.size; ++v) {
        next[v] = 3 * scrambled(keys[v]);
        for (unsigned u = 0; u < labels.size; ++u)
          next[v] += scrambled(keys[u] + pairs_[v * labels.size + u]);
      }
      keys = next;
      before = std::exchange(cells, 0);
      for (unsigned v = 0; v < labels.size; ++v) cells += having(keys, keys[v]) >> v == 1;
    }
    return keys;
  }

  std::vector<std::uint64_t> pairs_;
};

// Looks for an isomorphism that keeps keys, and leaves it in `image`.
class IsomorphismSearch {
 public:
  IsomorphismSearch(const Refiner& from, const Refiner& to) : from_(from), to_(to) {}

  bool finds(const Keys& a, const Keys& b) {
    if (--nodes_left_ == 0) throw ResourceError("the pattern's symmetries are too hard to find");
    PatternMask smallest = 0;
    for (unsigned v = 0; v < from_.labels.size; ++v) {
      const PatternMask cell = from_.having(a, a[v]), other = to_.having(b, a[v]);
      if (std::popcount(cell) != std::popcount(other)) return false;
      image[v] = std::countr_zero(other);
      if (cell != only(v) && (smallest == 0 || std::popcount(cell) < std::popcount(smallest)))
        smallest = cell;
    }
    if (smallest == 0) return keeps_labels();
    const unsigned v = std::countr_zero(smallest);
    const Keys apart = from_.with_apart(a, v);
    PatternMask tried = 0;
    for (const unsigned w : Members(to_.having(b, a[v]))) {
      bool twin = false;
      for (const unsigned x : Members(tried)) twin = twin || to_.labels.twins(w, x);
      if (!twin && finds(apart, to_.with_apart(b, w))) return true;
      tried |= only(w);
    }
    return false;
  }

  std::array<unsigned, kMaxPatternSize> image{};

 private:
  [[nodiscard]] bool keeps_labels() const {
    const PatternLabels &a = from_.labels, &b = to_.labels;
    bool same = true;
    for (unsigned u = 0; u < a.size; ++u) {
      same &= a.vertices[u] == b.vertices[image[u]];
      for (unsigned v = 0; v < a.size; ++v) same &= a.arc(u, v) == b.arc(image[u], image[v]);
    }
    return same;
  }

  const Refiner &from_, &to_;
  std::size_t nodes_left_ = 200'000;
};

}  // namespace

PatternLabels::PatternLabels(const Pattern& pattern)
    : size(pattern.vertex_count()), vertices(size), arcs(std::size_t{size} * size) {
  std::map<std::vector<std::string>, std::uint32_t> seen_choices;
  std::map<ArcRule, std::uint32_t> seen_rules{{{}, 0}};
  for (unsigned u = 0; u < size; ++u) {
    vertices[u] =
        seen_choices.try_emplace(pattern.colour_choices(u), seen_choices.size()).first->second;
    for (unsigned v = 0; v < size; ++v) {
      ArcRule rule = u == v ? ArcRule() : pattern.rule(u, v);
      if (rule.present) joined[u] |= only(v), joined[v] |= only(u);
      if (!rule.present && !rule.absent && rule.banned.empty()) continue;
      arcs[u * size + v] = seen_rules.try_emplace(std::move(rule), seen_rules.size()).first->second;
    }
  }
  choices = in_sorted_order(seen_choices, vertices);
  rules = in_sorted_order(seen_rules, arcs);
}

void PatternLabels::mark(PatternMask marked) {
  const std::uint32_t step = kMaxPatternSize * (std::ranges::max(vertices) / kMaxPatternSize + 1);
  for (const unsigned v : Members(marked)) vertices[v] += step;
}

bool PatternLabels::twins(unsigned u, unsigned v) const {
  bool same = vertices[u] == vertices[v] && arc(u, v) == arc(v, u);
  for (unsigned w = 0; same && w < size; ++w)
    same = w == u || w == v || (arc(u, w) == arc(v, w) && arc(w, u) == arc(w, v));
  return same;
}

std::vector<PatternMask> PatternLabels::components() const {
  std::vector<PatternMask> parts;
  for (PatternMask left = first_vertices(size); left != 0; left &= ~parts.back()) {
    PatternMask& part = parts.emplace_back(left & -left);
    for (PatternMask before = 0; before != part;) {
      for (const unsigned v : Members(part & ~std::exchange(before, part))) part |= joined[v];
    }
  }
  return parts;
}

Symmetry::Symmetry(const PatternLabels& labels, std::span<const unsigned> base) {
  const Refiner refiner(labels);
  IsomorphismSearch search(refiner, refiner);
  std::vector<std::pair<unsigned, Keys>> levels;  // With the keys that fix all before the vertex.
  Keys keys = refiner.first_keys();
  for (unsigned i = 0; i < labels.size; ++i) {
    const unsigned v = base.empty() ? i : base[i];
    orbits[v] = only(v);
    if (refiner.having(keys, keys[v]) == only(v)) continue;
    levels.emplace_back(v, keys);
    keys = refiner.with_apart(keys, v);
  }
  const auto join = [&](unsigned u, unsigned v) {
    const PatternMask both = orbits[u] | orbits[v];
    for (const unsigned w : Members(both)) orbits[w] = both;
  };
  // From the last, so that every automorphism found so far fixes what this level does.
  for (; !levels.empty(); levels.pop_back()) {
    const auto& [v, before] = levels.back();
    for (const unsigned w : Members(refiner.having(before, before[v]))) {
      if ((orbits[v] & only(w)) != 0) continue;
      if (labels.twins(v, w)) {
        join(v, w);
      } else if (search.finds(refiner.with_apart(before, v), refiner.with_apart(before, w))) {
        for (unsigned u = 0; u < labels.size; ++u) join(u, search.image[u]);
      }
    }
    above[v] = orbits[v] & ~only(v);
    count *= std::popcount(orbits[v]);
  }
}

bool isomorphic(const PatternLabels& a, const PatternLabels& b) {
  if (a.size != b.size || a.choices != b.choices || a.rules != b.rules) return false;
  const Refiner from(a), to(b);
  return IsomorphismSearch(from, to).finds(from.first_keys(), to.first_keys());
}

std::vector<std::pair<unsigned, unsigned>> order_conditions(const Pattern& pattern) {
  const Symmetry symmetry{PatternLabels(pattern)};
  std::vector<std::pair<unsigned, unsigned>> conditions;
  for (unsigned i = 0; i < pattern.vertex_count(); ++i) {
    for (const unsigned h : Members(symmetry.above[i])) conditions.emplace_back(i, h);
  }
  return conditions;
}

}  // namespace camelot::detail
