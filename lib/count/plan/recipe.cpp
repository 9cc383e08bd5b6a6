#include "count/plan/recipe.hpp"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>
#include <tuple>

#include "core/execution.hpp"
#include "count/eliminate/pinning.hpp"
#include "count/kernels/rules.hpp"
#include "count/kernels/wedges.hpp"

namespace camelot::detail {
namespace {

using NodeKind = Formula::Node::Kind;

NodeKind leaf_of(const Term& term, const Recipe::Choices& choices) {
  const Shape shape = term.shape();
  const bool plain = !choices.graphs.directed && term.vertices == Term().vertices;
  if (choices.kernels && plain && term.size > 2 && (shape.is_clique() || is_wedge_cycle(shape)))
    return NodeKind::maps;
  // Elimination would find each of these from every edge, in three nested pins.
  if (choices.on_cpu && choices.induced && !choices.graphs.directed && term.size > 4 &&
      shape.is_clique())
    return NodeKind::maps;
  if (choices.twins && choices.splitting != Splitting::all && plain && has_wedge_twins(shape))
    return NodeKind::maps;
  // One pass back through the tables serves every root, where a search would start again.
  const auto is_root = [](Label label) { return std::bit_cast<VertexLabel>(label).root != 0; };
  // With no vertex that is joined to all, a search has no small matrix to work in.
  const bool has_apex = size_of(std::ranges::max(shape.rows, {}, size_of)) + 1 == shape.size;
  if (choices.searched_depth != 0 &&
      (std::ranges::any_of(term.vertices, is_root) || (choices.large_graph && !has_apex)))
    return NodeKind::homomorphisms;
  if (choices.searched_depth + 2 > std::max(term.size, 2U) ||
      pin_depth(shape) < choices.searched_depth)
    return NodeKind::homomorphisms;
  return choices.induced && plain ? NodeKind::induced_maps : NodeKind::maps;
}

// An input's label is its rule, unless that allows everything.
Id add_term(ProgramBuilder& builder, Term term) {
  Label mark = ProgramBuilder::kFirstRoot;
  std::array<Label, Term::kMaxSize> marks{};
  for (const Label root : {1, 2}) {
    for (unsigned v = 0; v < term.size; ++v) {
      if (std::bit_cast<VertexLabel>(term.vertices[v]).root == root)
        marks[v] = std::exchange(mark, mark << 1);
    }
  }
  for (unsigned u = 0; u < term.size; ++u) {
    auto rule = std::bit_cast<VertexLabel>(term.vertices[u]);
    rule.root = 0;
    term.vertices[u] = builder.input(Program::kVertices, std::bit_cast<Label>(rule)) | marks[u];
    for (Label& label : term.edges[u]) {
      if (label != 0) label = builder.input(Program::kArcs, label == Rules::kAnyEdge ? 0 : label);
    }
  }
  return builder.add(term);
}

std::shared_ptr<const Recipe> write(const Query& query, const Recipe::Choices& choices,
                                    double most_steps, const Context& context) {
  auto formula = Formula::of(
      query, choices.graphs, [&](const Term& term) { return leaf_of(term, choices); }, most_steps,
      context);
  if (!formula) return nullptr;
  const auto recipe = std::make_shared<Recipe>();
  recipe->formula = std::move(*formula);
  ProgramBuilder builder(choices.splitting);
  std::vector<Id> results;
  for (std::uint32_t i = 0; i < recipe->formula.nodes.size(); ++i) {
    const auto& node = recipe->formula.nodes[i];
    if (node.kind <= NodeKind::product) continue;
    check_cancelled(context);
    const Term& term = recipe->formula.terms[node.term];
    recipe->largest_term = std::max(recipe->largest_term, term.size);
    if (node.kind != NodeKind::homomorphisms) {
      const Pattern pattern = *recipe->formula.pattern_of(term);
      recipe->searched[node.rooted].query.patterns.push_back(
          node.kind == NodeKind::induced_maps ? pattern.induced() : pattern);
      recipe->searched[node.rooted].nodes.push_back(i);
    } else {
      recipe->eliminated.emplace(results.emplace_back(add_term(builder, term)), i);
    }
    constexpr double kStepsPerTable = 3;
    if (builder.program().tables.size() * kStepsPerTable > most_steps) return nullptr;
  }
  for (auto& searched : recipe->searched) searched.query.counted = Counted::maps;
  recipe->searched[1].query.per = query.per;
  recipe->searched[1].query.rooted = true;
  recipe->program = std::move(builder.program());
  recipe->program.schedule(results);
  return recipe;
}

}  // namespace

std::shared_ptr<const Recipe> Recipe::of(const Query& query, const Choices& choices,
                                         double most_steps, const Context& context) {
  constexpr std::size_t kMostKept = 32, kMostKeptTables = 200'000;
  using Key = std::tuple<Choices, Per, bool, Counted, bool, bool>;
  struct Kept {
    Key key;
    std::vector<Pattern> patterns;
    std::shared_ptr<const Recipe> recipe;
  };
  static std::mutex mutex;
  static auto& kept = *new std::list<Kept>;  // A thread may outlast the statics.
  const Key key(choices, query.per, query.rooted, query.counted, query.weights.list() != nullptr,
                query.vertex_weights.list() != nullptr);
  std::unique_lock lock(mutex);
  for (auto one = kept.begin(); one != kept.end(); ++one) {
    if (one->key != key || one->patterns != query.patterns) continue;
    kept.splice(kept.begin(), kept, one);
    return one->recipe;
  }
  lock.unlock();
  auto recipe = write(query, choices, most_steps, context);
  if (!recipe) return nullptr;
  lock.lock();
  std::size_t count = 0, tables = 0;
  kept.remove_if([&](const Kept& one) {
    return ++count == kMostKept || (tables += one.recipe->program.tables.size()) > kMostKeptTables;
  });
  kept.push_front({key, query.patterns, recipe});
  return recipe;
}

}  // namespace camelot::detail
