#include "camelot/count/find.hpp"

#include <algorithm>
#include <tuple>

#include "count/match/listing.hpp"
#include "count/pivot/largest_clique.hpp"
#include "graph/restating.hpp"

namespace camelot {

using namespace detail;

std::uint64_t find_copies(const Graph& graph, const Pattern& pattern, const CopyVisitor& visit,
                          const FindOptions& options, const Context& context) {
  require_countable(graph, pattern, context);
  if (options.through) std::ignore = graph.neighbours(*options.through);
  const std::uint64_t limit = options.limit.value_or(~std::uint64_t{0});
  if (limit == 0 || graph.vertex_count() < pattern.vertex_count()) return 0;
  const Candidates candidates(graph, PatternLabels(pattern), !options.maps, context);
  Listing listing(visit, limit, context);
  if (!options.through) listing.add(MatchPlan(candidates));
  for (unsigned u = 0; options.through && u < pattern.vertex_count(); ++u) {
    if ((candidates.orbits[u] & (only(u) - 1)) == 0)
      listing.add(MatchPlan(candidates, u, *options.through));
  }
  return listing.count();
}

std::vector<Vertex> largest_clique(const Graph& graph, const Context& context) {
  const auto ranked = RankedGraph::of(graph.plain(), Ranking::degeneracy, context);
  auto clique = find_largest_clique(*ranked, context);
  for (Vertex& v : clique) v = ranked->original(v);
  std::ranges::sort(clique);
  return clique;
}

}  // namespace camelot
