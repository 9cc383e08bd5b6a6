#include "count/plan/formula.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <iterator>
#include <map>
#include <unordered_map>

#include "core/execution.hpp"
#include "count/kernels/rules.hpp"

namespace camelot::detail {
namespace {

using NodeKind = Formula::Node::Kind;
using Number = std::uint32_t;
using Sum = std::vector<std::pair<Number, std::int64_t>>;  // A number may come more than once.

constexpr unsigned bit_of(Link link) { return 1U << static_cast<unsigned>(link); }
VertexLabel vertex_rule(Label label) { return std::bit_cast<VertexLabel>(label); }
PairLabel pair_rule(Label label) { return std::bit_cast<PairLabel>(label); }

// The number from 1 of a list, which is added if it is new.
template <class List>
Label number_among(std::vector<List>& lists, std::map<List, Label>& numbers, List list) {
  const auto [entry, fresh] = numbers.try_emplace(std::move(list), lists.size() + 1);
  if (fresh) lists.push_back(entry->first);
  return entry->second;
}

struct TooLong {};

class Expander {
 public:
  Expander(const Query& query, Formula::Graphs graphs, const Formula::LeafOf& leaf_of,
           double most_steps, const Context& context)
      : query_(query), leaf_of_(leaf_of), steps_left_(most_steps), context_(context) {
    formula_.directed = graphs.directed;
    triangles_ = graphs.triangles;
    for (const Pattern& pattern : query.patterns) add_column(pattern);
  }

  [[nodiscard]] Formula result() { return std::move(formula_); }

 private:
  static constexpr Number kUnknown = ~Number{0};
  // For each canonical term: its nodes, and what one more edge makes of it.
  struct Known {
    Number homomorphisms = kUnknown, maps = kUnknown, induced_maps = kUnknown;
    std::optional<Sum> larger{};
  };

  void spend(double steps) {
    check_cancelled(context_);
    steps_left_ -= steps;
    if (steps_left_ < 0) throw TooLong();
  }

  Label number_of_tests(std::vector<PairTest> tests) {
    const Label number = number_among(formula_.tests, tests_, std::move(tests));
    if (number >> 14 != 0) throw TooLong();
    return number;
  }

  // These are false if no vertex, or pair, meets both rules.
  bool merge_vertex(Label& label, Label other) {
    VertexLabel a = vertex_rule(label);
    const VertexLabel b = vertex_rule(other);
    a.root |= b.root;
    a.power += b.power;
    if (a.colour != 0 && b.colour != 0 && a.colour != b.colour) {
      std::vector<std::string> both;
      std::ranges::set_intersection(formula_.colours[a.colour - 1], formula_.colours[b.colour - 1],
                                    std::back_inserter(both));
      if (both.empty()) return false;
      a.colour = number_among(formula_.colours, colours_, std::move(both));
    } else {
      a.colour |= b.colour;
    }
    label = std::bit_cast<Label>(a);
    return true;
  }
  bool merge_pair(Label& label, Label other) {
    if (label == 0 || other == 0) return label |= other, true;
    PairLabel a = pair_rule(label);
    const PairLabel b = pair_rule(other);
    a.links &= b.links;
    a.power += b.power;
    a.back_power += b.back_power;
    if (a.tests != 0 && b.tests != 0 && a.tests != b.tests) {
      std::vector<PairTest> all;
      std::ranges::set_union(formula_.tests[a.tests - 1], formula_.tests[b.tests - 1],
                             std::back_inserter(all));
      a.tests = number_of_tests(std::move(all));
    } else {
      a.tests |= b.tests;
    }
    label = std::bit_cast<Label>(a);
    return a.links != 0;
  }

  // A tenth of the term's size, since most labels are small. It lasts until the next call.
  const std::string& key_of(const Term& term) {
    char bytes[sizeof(Term) * 5 / 4], *end = bytes;
    const auto append = [&](Label label) {
      for (; label >= 0x80; label >>= 7) *end++ = static_cast<char>(label | 0x80);
      *end++ = static_cast<char>(label);
    };
    for (unsigned u = 0; u < term.size; ++u) {
      append(term.vertices[u]);
      for (unsigned v = 0; v < term.size; ++v) append(term.edges[u][v]);
    }
    return key_.assign(bytes, end - bytes);
  }

  Number number(const Term& term) {
    constexpr std::size_t kMostRemembered = 1 << 16;
    spend(0.2);
    const std::string& key = key_of(term);
    if (const auto seen = seen_.find(key); seen != seen_.end()) return seen->second;
    spend(term.size * term.size / 20.0);
    const auto [entry, fresh] = numbers_.try_emplace(canonical(term), known_.size());
    if (fresh) formula_.terms.push_back(entry->first), known_.emplace_back();
    if (seen_.size() == kMostRemembered) seen_.clear();
    return seen_[key] = entry->second;
  }

  // With each number once, in order.
  Sum collected(const Sum& sum) {
    places_.resize(std::max(known_.size(), formula_.nodes.size()));
    Sum once;
    for (const auto& [number, times] : sum) {
      if (places_[number] == 0) once.emplace_back(number, 0), places_[number] = once.size();
      once[places_[number] - 1].second += times;
    }
    for (const auto& entry : once) places_[entry.first] = 0;
    std::ranges::sort(once, {}, &Sum::value_type::first);
    return once;
  }

  Number node(NodeKind kind, const Sum& parts, Number term = 0) {
    Formula::Node made{kind, false, {}, term};
    for (const auto& [part, times] : collected(parts)) {
      if (times != 0) made.parts.push_back({times, part});
      made.rooted |= formula_.nodes[part].rooted;
    }
    if (made.parts.size() == 1 && made.parts[0].times == 1) return made.parts[0].node;
    for (const Label label :
         kind > NodeKind::product ? formula_.terms[term].vertices : Term().vertices)
      made.rooted |= vertex_rule(label).root != 0;
    formula_.nodes.push_back(std::move(made));
    return formula_.nodes.size() - 1;
  }

  // Puts the vertices from `next` on into the blocks of `merged`, or into new ones.
  void add_quotients(const Term& term, unsigned next, const Term& merged,
                     std::array<unsigned, Term::kMaxSize> blocks, std::int64_t mu, Sum& sum) {
    if (next == term.size) {
      if (merged.size != term.size) sum.emplace_back(number(merged), mu);
      return;
    }
    for (unsigned block = 0; block <= merged.size; ++block) {
      int members = 0;
      bool fits = true;
      for (unsigned v = 0; v < next; ++v) {
        members += blocks[v] == block;
        fits &= blocks[v] != block || term.edges[v][next] == 0;
      }
      if (!fits) continue;
      Term more = merged;
      more.size += members == 0;
      fits = merge_vertex(more.vertices[block], term.vertices[next]);
      for (unsigned v = 0; v < next; ++v) {
        fits = fits && merge_pair(more.edges[blocks[v]][block], term.edges[v][next]) &&
               merge_pair(more.edges[block][blocks[v]], term.edges[next][v]);
      }
      blocks[next] = block;
      if (fits) add_quotients(term, next + 1, more, blocks, members == 0 ? mu : -mu * members, sum);
    }
  }
  // What one-to-one maps have beside the term's own homomorphisms, times `sign`.
  Sum corrections(Number term, int sign) {
    Sum quotients, nodes;
    add_quotients(Term(formula_.terms[term]), 0, {}, {}, sign, quotients);
    for (const auto& [quotient, times] : collected(quotients)) {
      if (times != 0 && !is_absent(quotient)) nodes.emplace_back(homomorphisms(quotient), times);
    }
    return nodes;
  }
  [[nodiscard]] bool is_absent(Number term) const {
    if (triangles_) return false;
    const Shape shape = formula_.terms[term].shape();
    return std::ranges::any_of(shape.rows,
                               [&](VertexMask row) { return (shape.neighbours(row) & row) != 0; });
  }
  NodeKind leaf_kind(Number number) {
    const Term& term = formula_.terms[number];
    const NodeKind kind = term.shape().is_connected() ? leaf_of_(term) : NodeKind::homomorphisms;
    return kind == NodeKind::homomorphisms || formula_.pattern_of(term) ? kind
                                                                        : NodeKind::homomorphisms;
  }

  Number homomorphisms(Number term) {
    if (known_[term].homomorphisms != kUnknown) return known_[term].homomorphisms;
    spend(20);
    const Term whole = formula_.terms[term];
    const auto components = whole.shape().components(whole.shape().all());
    Sum parts;
    NodeKind kind = NodeKind::homomorphisms;
    if (components.size() > 1) {
      for (const VertexMask part : components)
        parts.emplace_back(homomorphisms(number(whole.select(part))), 1);
      kind = NodeKind::product;  // Each part to the power `times`.
    } else if (leaf_kind(term) != NodeKind::homomorphisms) {
      parts = corrections(term, -1);
      parts.emplace_back(maps(term), 1);
      kind = NodeKind::sum;
    }
    const Number made = node(kind, parts, term);
    return known_[term].homomorphisms = made;
  }

  Number maps(Number term) {
    if (known_[term].maps != kUnknown) return known_[term].maps;
    const NodeKind kind = leaf_kind(term);
    if (kind == NodeKind::maps) return known_[term].maps = node(kind, {}, term);
    Sum parts;
    if (kind == NodeKind::induced_maps) {
      for_each_larger(term, [&](Number larger, std::int64_t ways, std::int64_t) {
        parts.emplace_back(induced_maps(larger), ways);
      });
    } else {
      parts = corrections(term, 1);
      parts.emplace_back(homomorphisms(term), 1);
    }
    const Number made = node(NodeKind::sum, parts);
    return known_[term].maps = made;
  }

  Number induced_maps(Number term) {
    Number& known = known_[term].induced_maps;
    if (known != kUnknown) return known;
    return known = formula_.terms[term].shape().is_clique()
                       ? maps(term)
                       : node(NodeKind::induced_maps, {}, term);
  }

  const Sum& with_one_more_edge(Number term) {
    if (known_[term].larger) return *known_[term].larger;
    // Many patterns have their own links in common. Any link, as a rule, makes fewer terms for one.
    const bool each_link = formula_.directed && query_.patterns.size() > 8;
    const Term before = formula_.terms[term];
    Sum larger;
    for (unsigned u = 0; u < before.size; ++u) {
      for (const unsigned v : Members(((1U << u) - 1) & ~before.shape().rows[u])) {
        for (unsigned link = each_link ? 1 : 3; link <= 3; ++link) {
          Term after = before;
          after.edges[u][v] = each_link ? 1U << link : Rules::kAnyEdge;
          after.edges[v][u] = each_link ? 1U << (link == 3 ? 3 : 3 - link) : Rules::kAnyEdge;
          larger.emplace_back(number(after), 1);
        }
      }
    }
    return *(known_[term].larger = collected(larger));
  }

  // Calls visit(larger, ways, added) for what adding any number of edges makes of the term.
  void for_each_larger(Number term,
                       const std::function<void(Number, std::int64_t, std::int64_t)>& visit) {
    Sum level{{term, 1}};
    for (std::int64_t added = 0; !level.empty(); ++added) {
      Sum next;
      for (const auto& [smaller, ways] : level) {
        spend(1);
        if (is_absent(smaller)) continue;
        visit(smaller, ways, added);
        for (const auto& [larger, edges] : with_one_more_edge(smaller))
          next.emplace_back(larger, ways * edges);
      }
      level = collected(next);
      for (auto& entry : level) entry.second /= added + 1;  // Any of the edges may come last.
    }
  }

  // Of the joined pairs that meet the pattern's rules from u to v, or that break them.
  PairLabel pair_of(const Pattern& pattern, unsigned u, unsigned v, bool broken) {
    const PairTest test{pattern.rule(u, v), pattern.rule(v, u), broken};
    const auto has_colours = [](const ArcRule& rule) {
      return !rule.colours.empty() || !rule.banned.empty();
    };
    const bool coloured = has_colours(test.out) || has_colours(test.in);
    PairLabel pair{.tests = coloured ? number_of_tests({test}) : 0};
    for (unsigned link = formula_.directed ? 1 : 3; link <= 3; ++link) {
      const bool meets = !((link & 1) != 0 ? test.out.absent : test.out.present) &&
                         !((link & 2) != 0 ? test.in.absent : test.in.present);
      if (meets != broken || (broken && coloured))
        pair.links |= formula_.directed ? 1U << link : Rules::kAnyEdge;
    }
    return pair;
  }

  std::optional<Term> term_of(const Pattern& pattern) {
    Term term{pattern.vertex_count()};
    for (unsigned u = 0; u < term.size; ++u) {
      VertexLabel rule{.power = query_.vertex_weights.list() != nullptr};
      if (auto choices = pattern.colour_choices(u); !choices.empty())
        rule.colour = number_among(formula_.colours, colours_, std::move(choices));
      term.vertices[u] = std::bit_cast<Label>(rule);
      for (unsigned v = 0; v < term.size; ++v) {
        const Link link = pattern.link(u, v);
        if (link == Link::none) continue;
        const bool weighs = query_.weights.list() != nullptr;
        PairLabel pair = pair_of(pattern, u, v, false);
        pair.power = weighs && !(formula_.directed && link == Link::in);
        pair.back_power = weighs && !(formula_.directed && link == Link::out);
        if (pair.links == 0) return std::nullopt;
        term.edges[u][v] = std::bit_cast<Label>(pair);
      }
    }
    return term;
  }

  // Adds the term, under the rules of the pairs that it does not join, from `pair` on.
  void add_forbidding(const Pattern& pattern, const Term& term, unsigned pair, int sign, Sum& sum) {
    const unsigned u = pair / term.size, v = pair % term.size;
    if (u == term.size || pattern.is_induced() || pattern.is_basic()) {
      sum.emplace_back(number(term), sign);
      return;
    }
    add_forbidding(pattern, term, pair + 1, sign, sum);
    if (u >= v || pattern.adjacent(u, v) || pair_of(pattern, u, v, true).links == 0) return;
    Term broken = term;
    broken.edges[u][v] = std::bit_cast<Label>(pair_of(pattern, u, v, true));
    broken.edges[v][u] = std::bit_cast<Label>(pair_of(pattern, v, u, true));
    add_forbidding(pattern, broken, pair + 1, -sign, sum);
  }

  void add_column(const Pattern& pattern) {
    Sum rootings, nodes;
    if (const auto term = term_of(pattern)) {
      std::vector<Edge> places{{0, query_.per == Per::vertex ? 0 : 1}};
      if (!query_.rooted && query_.per > Per::vertex)
        places = query_.per == Per::edge ? pattern.edges() : pattern.arcs();
      for (Vertex v = 1; !query_.rooted && query_.per == Per::vertex && v < term->size; ++v)
        places.emplace_back(v, v);
      for (const auto& [u, v] : places) {
        Term rooted = *term;
        if (query_.per != Per::graph) rooted.vertices[u] |= 1;
        if (query_.per > Per::vertex) rooted.vertices[v] |= query_.per == Per::arc ? 2 : 1;
        add_forbidding(pattern, rooted, 0, 1, rootings);
      }
    }
    for (const auto& [term, times] : collected(rootings)) {
      if (is_absent(term)) continue;
      const auto add_signed = [&, sign = times](Number larger, std::int64_t ways,
                                                std::int64_t added) {
        nodes.emplace_back(maps(larger), (added % 2 == 0 ? sign : -sign) * ways);
      };
      if (pattern.is_induced())
        for_each_larger(term, add_signed);
      else
        nodes.emplace_back(
            query_.counted == Counted::homomorphisms ? homomorphisms(term) : maps(term), times);
    }
    formula_.columns.push_back(
        {node(NodeKind::sum, nodes),
         query_.counted == Counted::copies
             ? static_cast<std::uint32_t>(
                   maps_of_a_copy(pattern, query_.per, query_.rooted).to_uint64())
             : 1});
  }

  const Query& query_;
  const Formula::LeafOf& leaf_of_;
  double steps_left_;
  const Context& context_;
  bool triangles_;
  Formula formula_;
  std::map<std::vector<std::string>, Label> colours_;
  std::map<std::vector<PairTest>, Label> tests_;
  std::unordered_map<Term, Number, Term::Hash> numbers_;  // Of canonical terms.
  std::unordered_map<std::string, Number> seen_;          // Of terms as they came.
  std::string key_;
  std::vector<Number> places_;  // Zeros, outside collected().
  std::deque<Known> known_;
};

}  // namespace

std::optional<Formula> Formula::of(const Query& query, Graphs graphs,
                                   const Formula::LeafOf& leaf_of, double most_steps,
                                   const Context& context) try {
  return Expander(query, graphs, leaf_of, most_steps, context).result();
} catch (const TooLong&) {
  return std::nullopt;
}

std::optional<Pattern> Formula::pattern_of(const Term& given) const {
  if (given.size > Pattern::kMaxVertices) return std::nullopt;
  std::vector<unsigned> order;
  for (const Label root : {1, 2, 0}) {
    for (unsigned v = 0; v < given.size; ++v) {
      if (vertex_rule(given.vertices[v]).root == root) order.push_back(v);
    }
  }
  const Term term = given.select(order);
  const bool complete = term.shape().is_clique();
  bool can_be_loose = true, can_be_induced = complete;
  std::vector<Edge> arcs;
  std::vector<std::string> names;
  for (unsigned u = 0; u < term.size; ++u) {
    const VertexLabel own = vertex_rule(term.vertices[u]);
    if (own.power != 0 || (own.colour != 0 && colours[own.colour - 1].size() > 1))
      return std::nullopt;
    names.emplace_back(own.colour == 0 ? Pattern::kAnyColour : colours[own.colour - 1][0]);
    for (const unsigned v : Members(term.shape().rows[u])) {
      const PairLabel rule = pair_rule(term.edges[u][v]);
      if (rule.power != 0 || rule.tests != 0 || (directed && rule.links == Rules::kAnyEdge))
        return std::nullopt;
      if (!directed || (rule.links & bit_of(Link::in)) == 0) arcs.emplace_back(u, v);
      can_be_loose &= (rule.links & bit_of(Link::mutual)) != 0;
      can_be_induced &= std::has_single_bit(Label{rule.links});
    }
  }
  if (!can_be_loose && !can_be_induced) return std::nullopt;
  const Pattern plain = directed ? Pattern::directed(term.size, arcs) : Pattern(term.size, arcs);
  return plain.with_colours(names).induced(!can_be_loose);
}

PatternLabels rooted_labels(const Pattern& pattern, Per per, bool rooted) {
  PatternLabels labels(pattern);
  if (rooted) labels.mark(per == Per::edge ? 0b11 : 0b01);
  if (rooted && per == Per::arc) labels.mark(0b10);
  return labels;
}

Natural maps_of_a_copy(const Pattern& pattern, Per per, bool rooted) {
  return Symmetry(rooted_labels(pattern, per, rooted)).count;
}

}  // namespace camelot::detail
