#include "count/match/candidates.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/execution.hpp"
#include "graph/forms.hpp"

namespace camelot::detail {
namespace {

struct ColourIndex {
  explicit ColourIndex(const Graph& graph)
      : members(graph.colour_names().size()), around(graph.vertex_count()) {
    const auto colours = graph.colours();
    for (Vertex v = 0; v < colours.size(); ++v) {
      members[colours[v]].push_back(v);
      for (const Vertex u : graph.neighbours(v)) around[v] |= bit(colours[u]);
    }
  }
  static std::uint64_t bit(std::uint32_t colour) { return std::uint64_t{1} << colour % 64; }

  std::vector<std::vector<Vertex>> members;  // Of each colour.
  std::vector<std::uint64_t> around;         // The bits of the colours of each one's neighbours.
};

// Gives each of some vertices a neighbour of its own, by augmenting paths (Kuhn, 1955).
class NeighbourMatching {
 public:
  explicit NeighbourMatching(PatternMask wanted) : free_(wanted) {}

  [[nodiscard]] bool is_complete() const { return free_ == 0; }
  // A neighbour that could serve any of these.
  void offer(PatternMask serves) {
    if (takes(serves)) tried_ = 0;
  }

 private:
  bool takes(PatternMask serves) {
    if ((serves & free_) != 0) {
      const unsigned u = std::countr_zero(serves & free_);
      free_ &= ~only(u);
      holders_[u] = serves;
      return true;
    }
    while ((serves & ~tried_) != 0) {
      const unsigned u = std::countr_zero(serves & ~tried_);
      tried_ |= only(u);
      if (!takes(holders_[u])) continue;
      holders_[u] = serves;
      return true;
    }
    return false;
  }

  PatternMask free_, tried_ = 0;
  PatternMasks holders_;
};

}  // namespace

// A candidate has the colour, and a distinct candidate beside it for each neighbour (He and Singh,
// 2008).
class Candidates::Filter {
 public:
  Filter(const Candidates& owner, const Graph& given, const Context& context)
      : suits(owner.graph->vertex_count()), owner_(owner), graph_(*owner.graph) {
    start(given);
    constexpr unsigned kMostRounds = 12;
    std::vector<char> doubted(suits.size(), 1);
    for (unsigned round = 0, changed = 1; changed != 0 && round < kMostRounds; ++round) {
      changed = 0;
      check_cancelled(context);
      // Low degrees fail soonest.
      for (auto v = live.rbegin(); v != live.rend(); ++v) {
        if (std::exchange(doubted[*v], 0) == 0 || !narrow(*v)) continue;
        changed = 1;
        for (const Vertex u : graph_.neighbours(*v)) doubted[u] = 1;
      }
      std::erase_if(live, [&](Vertex v) { return suits[v] == 0; });
    }
  }

  std::vector<PatternMask> suits;  // For each rank, the vertices of which it is a candidate.
  std::vector<Vertex> live;        // Those that have any, rising.

 private:
  void start(const Graph& given) {
    const PatternLabels& labels = owner_.labels;
    std::vector<std::vector<std::uint32_t>> colours;
    colours.reserve(labels.choices.size());
    for (const auto& names : labels.choices)
      colours.push_back(places_among(given.colour_names(), names));
    std::shared_ptr<const ColourIndex> index;
    if (!labels.choices.back().empty())
      index = GraphForms::of<ColourIndex>(given, 0, [&] { return ColourIndex(graph_.graph()); });
    for (unsigned u = 0; u < labels.size; ++u) {
      std::uint64_t around = 0;
      for (const unsigned w : Members(labels.joined[u])) {
        const auto place = labels.vertices[w] % kMaxPatternSize;
        if (colours[place].size() == 1) around |= ColourIndex::bit(colours[place][0]);
      }
      const std::size_t degree = std::popcount(labels.joined[u]);
      const auto offer = [&](Vertex v) {
        if (graph_.neighbours(v).size() < degree) return false;
        if (around == 0 || (around & ~index->around[v]) == 0) suits[v] |= only(u);
        return true;
      };
      const auto place = labels.vertices[u] % kMaxPatternSize;
      for (Vertex v = 0; labels.choices[place].empty() && v < suits.size() && offer(v);) ++v;
      for (const auto colour : colours[place])
        std::ignore = std::ranges::all_of(index->members[colour], offer);
    }
    for (Vertex v = 0; v < suits.size(); ++v) {
      if (suits[v] != 0) live.push_back(v);
    }
  }

  bool narrow(Vertex v) {
    const PatternMask before = suits[v];
    for (const unsigned u : Members(before)) {
      const PatternMask wanted = owner_.labels.joined[u];
      NeighbourMatching matching(wanted);
      std::size_t arc = graph_.start(v);
      for (auto left = graph_.neighbours(v); !left.empty() && !matching.is_complete();
           left = left.subspan(1), ++arc) {
        PatternMask serves = suits[left[0]] & wanted;
        if (serves == 0) continue;
        for (const auto type = owner_.types[arc]; const unsigned w : Members(serves)) {
          if (owner_.allowed(u, w)[type] == 0) serves &= ~only(w);
        }
        matching.offer(serves);
      }
      if (!matching.is_complete()) suits[v] &= ~only(u);
    }
    return suits[v] != before;
  }

  const Candidates& owner_;
  const RankedGraph& graph_;
};

Candidates::Candidates(const Graph& given, PatternLabels pattern, bool by_copies,
                       const Context& context)
    : labels(std::move(pattern)),
      for_copies(by_copies),
      graph(RankedGraph::of(given, Ranking::falling_degree, context)),
      types(graph->graph()) {
  require_memory(context, false, 32.0 * given.vertex_count(), "finding candidates");
  for (unsigned u = 0; u < labels.size; ++u) orbits[u] = only(u);
  if (for_copies) orbits = Symmetry(labels).orbits;
  find_rules();
  make_sorts(Filter(*this, given, context));
  if (!is_empty) make_links(context);
}

void Candidates::find_rules() {
  std::map<Edge, std::uint16_t> numbers;
  rule_of_.resize(labels.arcs.size());
  for (unsigned u = 0; u < labels.size; ++u) {
    for (unsigned v = 0; v < labels.size; ++v) {
      const Edge both{labels.arc(u, v), labels.arc(v, u)};
      if (both == Edge(0, 0)) continue;
      const auto [entry, fresh] = numbers.try_emplace(both, rules_.size());
      if (fresh)
        rules_.push_back(types.meeting(labels.rules[both.first], labels.rules[both.second]));
      rule_of_[u * labels.size + v] = entry->second;
      apart[u] |= only(v) & ~labels.joined[u];
      if (labels.rules[both.first].absent && labels.rules[both.second].absent)
        unlinked[u] |= only(v);
    }
  }
}

void Candidates::make_sorts(const Filter& filter) {
  // Large sets that are nearly the same become one, or the links would be many copies of the graph.
  constexpr std::size_t kLarge = 2048;
  std::array<std::size_t, kMaxPatternSize> counts{};
  for (const Vertex v : filter.live) {
    for (const unsigned u : Members(filter.suits[v])) ++counts[u];
  }
  const auto count_of = [&](PatternMask sort) -> std::size_t {
    return std::ranges::count_if(filter.live,
                                 [&](Vertex v) { return (filter.suits[v] & sort) != 0; });
  };
  std::vector<PatternMask> sorts;
  std::vector<std::size_t> least;
  for (unsigned u = 0; u < labels.size; ++u) {
    is_empty |= counts[u] == 0;
    if ((orbits[u] & (only(u) - 1)) != 0) continue;
    std::size_t sort = counts[u] < kLarge ? sorts.size() : 0;
    while (sort < sorts.size() &&
           (labels.vertices[std::countr_zero(sorts[sort])] != labels.vertices[u] ||
            count_of(sorts[sort] | orbits[u]) > 2 * std::min(least[sort], counts[u])))
      ++sort;
    if (sort == sorts.size()) sorts.push_back(0), least.push_back(counts[u]);
    sorts[sort] |= orbits[u];
    least[sort] = std::min(least[sort], counts[u]);
    for (const unsigned w : Members(orbits[u])) sorts_[w] = sort;
  }
  members_.resize(sorts.size());
  for (const Vertex v : filter.live) {
    PatternMask all = 0;
    for (PatternMask left = filter.suits[v]; left != 0; left &= ~all) {
      const unsigned sort = sorts_[std::countr_zero(left)];
      members_[sort].push_back(v);
      all |= sorts[sort];
    }
    for (const unsigned u : Members(all)) overlap[u] |= all & ~only(u);
  }
  for (const auto& members : members_) bytes += sizeof(Vertex) * members.size();
}

void Candidates::make_links(const Context& context) {
  constexpr Vertex kNoPlace = ~Vertex{0};
  std::vector<Vertex> places(graph->vertex_count(), kNoPlace);
  link_of_.resize(rule_of_.size());
  for (unsigned sort = 0; sort < members_.size(); ++sort) {
    for (Vertex place = 0; const Vertex v : members_[sort]) places[v] = place++;
    std::map<Edge, std::uint16_t> numbers;
    for (unsigned w = 0; w < labels.size; ++w) {
      for (const unsigned u : Members(sorts_[w] == sort ? labels.joined[w] : 0)) {
        const std::size_t pair = u * labels.size + w;
        const auto [entry, fresh] = numbers.try_emplace({sorts_[u], rule_of_[pair]}, links_.size());
        link_of_[pair] = entry->second;
        if (!fresh) continue;
        check_cancelled(context);
        double most = 0;
        for (const Vertex v : of(u)) most += 8 + 4 * graph->neighbours(v).size();
        if (bytes + most > 1 << 20)
          require_memory(context, false, (context.memory_budget != 0 ? bytes : 0) + 2 * most,
                         "matching");
        auto& [starts, all] = links_.emplace_back();
        const auto& rule = allowed(u, w);
        starts.reserve(of(u).size() + 1);
        starts.push_back(0);
        for (const Vertex v : of(u)) {
          for (std::size_t arc = graph->start(v); const Vertex x : graph->neighbours(v)) {
            if (places[x] != kNoPlace && rule[types[arc]] != 0) all.push_back(places[x]);
            ++arc;
          }
          starts.push_back(all.size());
        }
        bytes += 8.0 * starts.size() + 4.0 * all.capacity();
      }
    }
    for (const Vertex v : members_[sort]) places[v] = kNoPlace;
  }
}

}  // namespace camelot::detail
