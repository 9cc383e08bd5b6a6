#include "count/eliminate/builder.hpp"

#include <algorithm>

#include "count/eliminate/pinning.hpp"

namespace camelot::detail {
namespace {

using Kind = Program::Space::Kind;
using Ceiling = Program::Ceiling;

constexpr Label kRoots = ProgramBuilder::kFirstRoot | ProgramBuilder::kSecondRoot;
constexpr unsigned kNoRoot = Term::kMaxSize;

// Takes the marks off the term, and returns where they were.
std::pair<unsigned, unsigned> take_roots(Term& term, VertexMask part) {
  std::pair roots(kNoRoot, kNoRoot);
  for (const unsigned v : Members(part)) {
    if ((term.vertices[v] & ProgramBuilder::kFirstRoot) != 0) roots.first = v;
    if ((term.vertices[v] & ProgramBuilder::kSecondRoot) != 0) roots.second = v;
    term.vertices[v] &= ~kRoots;
  }
  return roots;
}

// The size of the largest piece that is left without `cut`; or of the whole, if that is one piece.
unsigned largest_piece(const Shape& shape, VertexMask cut) {
  unsigned largest = 0;
  const auto pieces = shape.components(shape.all() & ~cut);
  for (const VertexMask piece : pieces) largest = std::max(largest, size_of(piece));
  return pieces.size() > 1 ? largest : shape.size;
}

}  // namespace

// The steps of a core's table. Those for edges that reach it reversed are kept apart.
struct ProgramBuilder::Sums {
  std::map<Id, std::vector<Step>> by_space;
  std::vector<Step> reversed;
};

ProgramBuilder::ProgramBuilder(Splitting splitting) : splitting_(splitting) {
  program_.scopes.push_back({Program::kGraphs, 0, 0});
  program_.tables.emplace_back();  // No table is 0, which as a label means no edge.
  (void)space({Kind::pins, 0, 0}, 1);
  (void)space({Kind::near, 0, 0}, kTypicalVertices);
  (void)links(Program::kVertices, Program::kVertices);
}

Id ProgramBuilder::space(Space wanted, double size) {
  const auto [entry, fresh] =
      spaces_.try_emplace({static_cast<Id>(wanted.kind), wanted.scope, wanted.parent, wanted.first,
                           wanted.second, static_cast<Id>(wanted.ceiling)},
                          program_.spaces.size());
  if (!fresh) return entry->second;
  wanted.place = program_.scopes[wanted.scope].spaces++;
  program_.spaces.push_back(wanted);
  sizes_.push_back(size);
  if (wanted.kind == Kind::reached) (void)links(wanted.first, entry->second);
  return entry->second;
}

Id ProgramBuilder::links(Id a, Id b) {
  const Space one = program_.spaces[a], other = program_.spaces[b];
  const Id parent = one.scope == 0 ? 0 : links(one.parent, other.parent);
  return space({Kind::links, one.scope, parent, std::min(a, b), std::max(a, b)}, 0);
}

Id ProgramBuilder::table(Id space, std::vector<Step> steps, Label input) {
  std::ranges::sort(steps);
  std::vector<Step> merged;
  for (Step step : steps) {
    const auto times = step.times;
    if (!merged.empty()) step.times = merged.back().times;
    if (merged.empty() || step != merged.back()) merged.emplace_back(step).times = 0;
    merged.back().times += times;
  }
  const std::array head{space, input};
  std::string key(reinterpret_cast<const char*>(&head), sizeof head);
  key.append(reinterpret_cast<const char*>(merged.data()), merged.size() * sizeof(Step));
  const auto [entry, fresh] = tables_.try_emplace(std::move(key), program_.tables.size());
  if (fresh) {
    const Id place = program_.scopes[program_.spaces[space].scope].tables++;
    program_.tables.push_back({space, std::move(merged), input, place});
  }
  return entry->second;
}

Id ProgramBuilder::input(Id space, Label label) {
  return label == 0 ? product(space) : table(space, {}, label);
}

Id ProgramBuilder::space_of(Label label) const { return program_.tables[label & ~kRoots].space; }

// Its one step, if its factors may stand in its place. Lanes read through `via` only on its own.
const Step* ProgramBuilder::as_product(Id table) const {
  const auto& steps = program_.tables[table].steps;
  const bool is_product = steps.size() == 1 && steps[0].target == Map::same &&
                          steps[0].times == 1 && steps[0].all[0].map != Map::via;
  return is_product ? steps.data() : nullptr;
}

Id ProgramBuilder::product(Id space, const Factors& factors) {
  Factors left = factors, atoms;
  while (!left.empty()) {
    const Factor factor = left.back();
    left.pop_back();
    const Step* const inner = as_product(factor.table);
    if (inner != nullptr && (factor.map == Map::same || inner->count == 0)) {
      left.insert(left.end(), inner->factors().begin(), inner->factors().end());
    } else {
      atoms.push_back(factor);
    }
  }
  std::ranges::sort(atoms);
  if (atoms.size() == 1 && atoms[0].map == Map::same) return atoms[0].table;
  Step step{space};
  for (const Factor factor : atoms) {
    if (step.count == Step::kMaxFactors) step = {space, Map::same, 1, {{{table(space, {step})}}}};
    step.all[step.count++] = factor;
  }
  return table(space, {step});
}

Step ProgramBuilder::step(Id table, Map target) const {
  const Step* const inner = as_product(table);
  const bool inlined = inner != nullptr && (target != Map::via || inner->count == 0);
  Step step = inlined ? *inner : Step{space_of(table), Map::same, 1, {{{table}}}};
  step.target = target;
  return step;
}

// A total is summed at the vertex or edge that cuts the term most evenly. Its pieces then carry no
// weights from each other, so other terms have them too.
Id ProgramBuilder::sum(Term term, VertexMask part) {
  const auto [u, v] = take_roots(term, part);
  if (u != kNoRoot) return v == kNoRoot ? at_vertex(term, part, u) : at_edge(term, part, u, v);
  term = canonical(term.select(part));
  const Shape shape = term.shape();
  unsigned least = term.size;
  VertexMask cut = term.size <= 2 ? 1 : 0;
  for (const bool by_edge : {false, true}) {
    for (const unsigned a : Members(cut == 0 ? shape.all() : 0)) {
      for (const unsigned b : Members(by_edge ? shape.rows[a] : 1U << a)) {
        const unsigned largest = largest_piece(shape, 1U << a | 1U << b);
        if (largest < least) least = largest, cut = 1U << a | 1U << b;
      }
    }
  }
  if (cut == 0) return core(term);
  const unsigned a = std::countr_zero(cut), b = std::bit_width(cut) - 1;
  Id keyed = a == b ? at_vertex(term, shape.all(), a) : at_edge(term, shape.all(), a, b);
  if (a != b) keyed = table(program_.spaces[space_of(keyed)].first, {step(keyed, Map::from)});
  return table(program_.scopes[program_.spaces[space_of(keyed)].scope].pins,
               {step(keyed, Map::pin)});
}

Id ProgramBuilder::at_vertex(const Term& term, VertexMask part, unsigned root) {
  Factors factors{{term.vertices[root]}};
  for (const VertexMask rest : term.shape().components(part & ~(1U << root)))
    factors.push_back({piece(term, rest, root, kNoRoot)});
  return product(space_of(term.vertices[root]), factors);
}

Id ProgramBuilder::at_edge(Term term, VertexMask part, unsigned u, unsigned v) {
  const Shape shape = term.shape();
  for (const VertexMask rest : shape.components(part & ~(1U << u | 1U << v))) {
    const VertexMask ends = shape.neighbours(rest) & (1U << u | 1U << v);
    const unsigned end = std::countr_zero(ends);
    if (size_of(ends) == 1) term.vertices[end] = at_vertex(term, rest, end);
    if (size_of(ends) == 2) fold_onto_edge(term, rest, u, v);
  }
  const bool swapped = space_of(term.vertices[u]) > space_of(term.vertices[v]);
  return product(space_of(term.edges[u][v]), {{term.edges[u][v]},
                                              {term.vertices[u], swapped ? Map::to : Map::from},
                                              {term.vertices[v], swapped ? Map::from : Map::to}});
}

void ProgramBuilder::fold_onto_edge(Term& term, VertexMask parts, unsigned u, unsigned v) {
  const Id space = space_of(term.edges[u][v]);
  term.edges[u][v] = product(space, {{term.edges[u][v]}, {piece(term, parts, u, v)}});
  term.edges[v][u] = product(space, {{term.edges[v][u]}, {piece(term, parts, v, u)}});
}

// The connected `part`, keyed by the root or two that it hangs on, without their own labels.
Id ProgramBuilder::piece(Term term, VertexMask part, unsigned u, unsigned v) {
  const VertexMask roots = 1U << u | (v == kNoRoot ? 0 : 1U << v);
  for (const unsigned root : Members(roots))
    term.vertices[root] = product(space_of(term.vertices[root]));
  if (v != kNoRoot) term.edges[u][v] = term.edges[v][u] = product(space_of(term.edges[u][v]));
  part |= roots;
  const Shape shape = term.shape();
  for (const bool by_edge : {false, true}) {
    for (const unsigned a : Members(part)) {
      for (const unsigned b : Members(by_edge ? shape.rows[a] : 1U << a)) {
        const VertexMask cut = 1U << a | 1U << b;
        if ((cut & ~part) != 0 || (cut & ~roots) == 0) continue;
        const auto pieces = shape.components(part & ~cut);
        for (const VertexMask rest :
             std::span(pieces).first(pieces.size() > 1 ? pieces.size() : 0)) {
          if ((rest & roots) != 0) continue;
          if (by_edge) fold_onto_edge(term, rest, a, b);
          if (!by_edge) term.vertices[a] = at_vertex(term, rest, a);
          part &= ~rest;
        }
      }
    }
  }
  if (size_of(part) == 2) {
    const unsigned other = std::countr_zero(part & ~roots);
    const Id sort = space_of(term.vertices[u]);
    return table(sort, {step(at_edge(term, part, u, other),
                             sort > space_of(term.vertices[other]) ? Map::to : Map::from)});
  }
  const auto marked = [&](unsigned first, unsigned second) {
    Term rooted = term;
    rooted.vertices[first] |= kFirstRoot;
    if (second != kNoRoot) rooted.vertices[second] |= kSecondRoot;
    return canonical(rooted.select(part));
  };
  const Term forward = marked(u, v);
  if (v == kNoRoot) return core(forward);
  const Term backward = marked(v, u);
  if (forward <= backward) return core(forward);
  const Id reverse = core(backward);
  const bool one_sort = space_of(term.vertices[u]) == space_of(term.vertices[v]);
  return one_sort ? product(space_of(reverse), {{reverse, Map::flip}}) : reverse;
}

// No vertex or edge cuts the term, which is canonical.
Id ProgramBuilder::core(const Term& marked) {
  if (const auto known = cores_.find(marked); known != cores_.end()) return known->second;
  Term term = marked;
  Shape shape = term.shape();
  const auto [u, v] = take_roots(term, shape.all());
  SortSizes sizes{};
  for (unsigned a = 0; a < term.size; ++a) {
    sizes[a] = sizes_[space_of(term.vertices[a])];
    while (space_of(term.vertices[shape.colours[a]]) != space_of(term.vertices[a]))
      ++shape.colours[a];
  }
  const unsigned best = best_pin(shape, sizes, 1U << u | 1U << v);
  VertexMask split = shape.all();
  if (splitting_ != Splitting::all)
    split =
        splitting_ == Splitting::orbits || shape.is_clique() ? orbit(shape, best, 0) : 1U << best;

  // Vertices that share the first image are pinned together. Those of two sorts never tie.
  Sums sums;
  for (VertexMask pinned = split; pinned != 0; pinned = (pinned - 1) & split) {
    bool fits = (shape.neighbours(pinned) & pinned) == 0;
    for (const unsigned a : Members(pinned))
      fits &= shape.colours[a] == shape.colours[std::countr_zero(pinned)];
    if (fits) pin(marked, pinned, split, sums);
  }
  Id space = program_.scopes[program_.spaces[space_of(term.vertices[0])].scope].pins;
  if (u != kNoRoot) space = space_of(v == kNoRoot ? term.vertices[u] : term.edges[u][v]);
  std::vector<Step> steps;
  steps.reserve(sums.by_space.size() + 1);
  for (const auto& [sort, own] : sums.by_space)
    steps.push_back(step(table(sort, own), u == kNoRoot ? Map::pin : Map::same));
  if (!sums.reversed.empty())
    steps.push_back({space, Map::same, 1, {{{table(space, sums.reversed), Map::flip}}}});
  const bool lone = u != kNoRoot && sums.reversed.empty();
  return cores_[marked] = lone ? steps[0].all[0].table : table(space, steps);
}

void ProgramBuilder::pin(const Term& marked, VertexMask pinned, VertexMask split, Sums& sums) {
  Term outer = marked;
  const Shape shape = outer.shape();
  const auto [u, v] = take_roots(outer, shape.all());
  const VertexMask rest = shape.all() & ~pinned, roots = (1U << u | 1U << v) & rest;
  std::array<Id, Term::kMaxSize> before{}, sorts{};
  SortSizes sizes{};
  for (unsigned a = 0; a < outer.size; ++a)
    sizes[a] = sizes_[before[a] = space_of(outer.vertices[a])];
  const Reach reach(shape, rest, pinned, sizes);

  const Id pin_sort = before[std::countr_zero(pinned)];
  const unsigned radius = cyclic_part(shape, rest) == 0 ? reach.radius : 0;
  const auto [entry, fresh] = scopes_.try_emplace({pin_sort, radius}, program_.scopes.size());
  const Id scope = entry->second;
  if (fresh) {
    const unsigned depth = program_.scopes[program_.spaces[pin_sort].scope].depth + 1;
    program_.scopes.push_back({static_cast<Id>(program_.spaces.size()), radius, depth});
  }
  const Id pins = space({Kind::pins, scope, pin_sort}, 1);

  Term inner{outer.size};
  Factors scalars;
  for (const unsigned a : Members(pinned)) {
    sorts[a] = pins;
    scalars.push_back({outer.vertices[a], Map::up});
  }
  for (const unsigned a : std::span(reach.order).first(reach.count)) {
    const unsigned source = reach.sources[a];
    const bool near = sorts[source] == pins;
    const Ceiling ceiling = (split >> a & 1) == 0           ? Ceiling::none
                            : !near && before[a] > pin_sort ? Ceiling::loose
                                                            : Ceiling::strict;
    sorts[a] = space({near ? Kind::near : Kind::reached, scope, before[a], sorts[source],
                      links(before[source], before[a]), ceiling},
                     reach.sizes[a] / (ceiling == Ceiling::none ? 1 : 2));
    Factors factors{{outer.vertices[a], Map::up}};
    for (const unsigned p : Members(shape.rows[a] & pinned))
      factors.push_back({product(sorts[a], {{outer.edges[p][a], Map::via}})});
    inner.vertices[a] = product(sorts[a], factors);
  }
  for (const unsigned a : Members(rest)) {
    for (const unsigned b : Members(shape.rows[a] & rest)) {
      const Id above = sorts[a] <= sorts[b] ? outer.edges[a][b] : outer.edges[b][a];
      inner.edges[a][b] = product(links(sorts[a], sorts[b]), {{above, Map::up}});
    }
  }

  VertexMask rooted = 0;
  for (const VertexMask part : shape.components(rest)) {
    if ((part & roots) != 0) rooted = part;
    if ((part & roots) == 0) scalars.push_back({sum(inner, part)});
  }
  const Id scalar = product(pins, scalars);
  if (roots == 0) return sums.by_space[pin_sort].push_back(step(scalar, Map::up));
  const unsigned root = std::countr_zero(roots);
  inner.vertices[root] = product(sorts[root], {{inner.vertices[root]}, {scalar, Map::pin}});
  if (v == kNoRoot)
    return sums.by_space[before[u]].push_back(step(at_vertex(inner, rooted, u), Map::up));
  const bool both = size_of(roots) == 2;
  const Step last = both ? step(at_edge(inner, rooted, u, v), Map::up)
                         : step(at_vertex(inner, rooted, root), Map::via);
  const bool reversed = before[u] == before[v] && (both ? sorts[u] > sorts[v] : root == u);
  (reversed ? sums.reversed : sums.by_space[space_of(outer.edges[u][v])]).push_back(last);
}

}  // namespace camelot::detail
