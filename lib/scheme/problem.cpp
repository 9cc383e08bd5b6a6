#include "scheme/problem.hpp"

#include <algorithm>
#include <ranges>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "scheme/dense/dense.hpp"
#include "scheme/levels.hpp"
#include "scheme/tuples/tuple_split.hpp"
#include "scheme/tuples/tuples.hpp"

namespace camelot::detail {
namespace {

constexpr unsigned kDenseVertices = 6;
constexpr const char* kOnlyPlain =
    "a polynomial proof takes neither arcs nor colours; a sumcheck certificate takes both";

// What making an entry of a factor costs, in products of the matrix multiplication. They choose the
// groups, and so a certificate's bytes: they must not follow the machine's profile.
constexpr double kGpuEntryMacs = 300;
constexpr double kCpuEntryMacs = 10;
constexpr unsigned kTypicalLevels = 3;

Natural injective_maps(const Graph& graph, const Pattern& pattern) {
  const std::size_t n = graph.vertex_count();
  Natural maps = 1;
  for (std::size_t i = 0; i < pattern.vertex_count(); ++i) maps *= n - std::min(n, i);
  return maps;
}

WeightSource pattern_weights(const Graph& graph, const Pattern& pattern) {
  return [graph, pattern](Modulus, std::span<std::uint32_t> weights) {
    const std::size_t n = graph.vertex_count();
    auto* row = weights.data();
    for (unsigned a = 0; a < kDenseVertices; ++a) {
      for (unsigned b = a + 1; b < kDenseVertices; ++b) {
        const bool edge = pattern.adjacent(a, b);
        for (Vertex u = 0; u < n; ++u, row += n) {
          std::fill_n(row, n, edge ? 0 : 1);
          row[u] = 0;
          for (const Vertex v : graph.neighbours(u)) row[v] = edge || !pattern.is_induced() ? 1 : 0;
        }
      }
    }
  };
}

// A problem whose levels are still open.
struct OpenProblem {
  OpenProblem(const Graph& graph, const Pattern& pattern, const SchemeChoice& given,
              const Context& context, const TimeCheck& check = {})
      : choice(given), bound(injective_maps(graph, pattern)) {
    if (choice.scheme == Scheme::dense) {
      divisor = pattern.automorphism_count();
      family.at = [&](unsigned levels) {
        return dense_polynomial(graph.vertex_count(), levels, pattern_weights(graph, pattern));
      };
    } else {
      const auto lists =
          std::make_shared<TupleMatrices>(graph, pattern, choice.groups, context, check);
      bound = std::min(bound / pattern.automorphism_count(),
                       Natural(lists->length(0)) * lists->length(1) * lists->length(2));
      family.at = [lists](unsigned levels) { return tuple_polynomial(lists, levels); };
    }
    family.primes = std::max<std::size_t>(1, ceil_div(bound.bit_width(), 31));  // For predictions.
  }

  [[nodiscard]] CountingProblem at(unsigned levels) const {
    return {{choice.scheme, levels, choice.groups}, family.at(levels), bound, divisor};
  }

  SchemeChoice choice;
  Natural bound;
  std::uint32_t divisor = 1;
  Family family;
};

}  // namespace

void require_valid(const ProofOptions& options, const std::optional<Pattern>& pattern) {
  if (pattern && (pattern->is_directed() || !pattern->colours().empty() || !pattern->is_basic()))
    throw InvalidArgument(kOnlyPlain);
  if (pattern && (pattern->vertex_count() < Pattern::kMinVertices ||
                  pattern->vertex_count() > Pattern::kMaxVertices)) {
    throw InvalidArgument(
        text("a polynomial proof takes patterns of 3 to 9 vertices, got {}; a sumcheck certificate "
             "takes the others",
             pattern->vertex_count()));
  }
  if (options.levels.value_or(0) > kMaxLevels) {
    throw InvalidArgument(
        text("the levels must be at most {}, got {}", kMaxLevels, *options.levels));
  }
  if (options.parts) throw InvalidArgument("only a sumcheck certificate has parts");
  if (options.scheme != Scheme::automatic && options.scheme != Scheme::dense && !pattern) {
    throw InvalidArgument("weights take only the dense scheme");
  }
  if (options.scheme == Scheme::dense && pattern && pattern->vertex_count() != kDenseVertices) {
    throw InvalidArgument(text("the dense scheme takes only patterns of six vertices, got {}",
                               pattern->vertex_count()));
  }
}

void require_valid(const SchemeChoice& choice, const std::optional<Pattern>& pattern) {
  require_valid(ProofOptions{choice.scheme, choice.levels}, pattern);
  if (choice.scheme == Scheme::dense) {
    if (choice.groups != Groups()) throw InvalidArgument("the dense scheme takes no groups");
    return;
  }
  if (choice.scheme != Scheme::tuples)
    throw InvalidArgument("the scheme is neither dense nor tuples");
  std::vector<unsigned> members;
  for (const auto& group : choice.groups) {
    if (group.size() > kMaxGroupSize) throw InvalidArgument("a group has more than three vertices");
    members.insert(members.end(), group.begin(), group.end());
  }
  std::ranges::sort(members);
  if (!std::ranges::equal(members, std::views::iota(0U, pattern->vertex_count())) ||
      std::ranges::any_of(choice.groups, [](const auto& group) { return group.empty(); })) {
    throw InvalidArgument("the three groups do not partition the pattern's vertices");
  }
}

CountingProblem make_problem(const Graph& graph, const Pattern& pattern, const SchemeChoice& choice,
                             const Context& context, const TimeCheck& check) {
  require_valid(choice, pattern);
  return OpenProblem(graph, pattern, choice, context, check).at(choice.levels);
}

CountingProblem choose_problem(const Graph& graph, const Pattern& pattern,
                               const ProofOptions& options, const Context& context) {
  require_valid(options, pattern);
  if (graph.is_directed() || graph.is_coloured() || graph.has_edge_colours())
    throw InvalidArgument(kOnlyPlain);
  std::vector<OpenProblem> problems;
  if (options.scheme != Scheme::tuples && pattern.vertex_count() == kDenseVertices) {
    problems.emplace_back(graph, pattern, SchemeChoice{Scheme::dense}, context);
  }
  // With the levels open, the best split for each kind of device is a candidate.
  for (const double entry_macs : {kGpuEntryMacs, kCpuEntryMacs}) {
    if (options.scheme == Scheme::dense) break;
    const Groups groups =
        cheapest_split(graph, pattern, options.levels.value_or(kTypicalLevels), entry_macs);
    if (!problems.empty() && problems.back().choice.groups == groups) break;
    try {
      problems.emplace_back(graph, pattern, SchemeChoice{Scheme::tuples, 0, groups}, context);
    } catch (const ResourceError&) {
      if (problems.empty()) throw;
      break;
    }
    if (options.levels) break;
  }
  std::vector<Family> families(problems.size());
  std::ranges::transform(problems, families.begin(), &OpenProblem::family);
  const auto [family, levels] = choose_levels(families, options.levels, context);
  return problems[family].at(levels);
}

}  // namespace camelot::detail
