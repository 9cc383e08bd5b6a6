// The ways to count one pattern's copies in one pass over the graph.
#pragma once

#include <optional>
#include <vector>

#include "count/kernels/adjacency_bits.hpp"
#include "count/kernels/device_graph.hpp"
#include "count/kernels/roots.hpp"
#include "count/kernels/rules.hpp"
#include "count/search/cost_model.hpp"

namespace camelot::detail {

// For counts of each vertex or edge: what the first slots stand for, with no order condition on
// any later slot. An `edge` can be reversed by an automorphism, so its two ends keep theirs.
enum class Rooting { none, vertex, arc, edge };

constexpr unsigned rooted_slots(Rooting rooting) {
  return rooting == Rooting::none ? 0 : rooting == Rooting::vertex ? 1 : 2;
}

// Where a search adds the maps from each root, or from each arc, beside summing them all.
struct RootedTotals {
  Tally* by_root = nullptr;
  Tally* by_arc = nullptr;
};

struct Search {
  enum class Kind {
    cliques,
    wedges,
    // The rest backtrack, with order conditions that reach each copy once.
    bits,        // In the graph's adjacency matrix.
    local_bits,  // In that of each root's neighbourhood. The first vertex is joined to all others.
    lists,
  };

  Kind kind;
  Pattern pattern;  // Numbered in the order of the search.
  Rooting rooting = Rooting::none;
  double seconds = 0;  // On one thread, as far as is known.
  std::optional<Estimate> sample{};

  // If not, its time is known only from a sample.
  [[nodiscard]] bool is_modelled() const { return kind != Kind::cliques && kind != Kind::wedges; }
};

// The `most` orders of least modelled time, best first, for a kind that backtracks. None if the
// kind does not suit the pattern.
[[nodiscard]] std::vector<Search> plan_orders(const Pattern& pattern, Search::Kind kind,
                                              const CostModel& model, std::size_t most,
                                              Rooting rooting, bool for_gpu);

// These refer to their arguments, and sum the maps that meet the rules. The graph is ranked by
// falling degree, so order conditions keep a search from passing through a hub unless it started at
// one. A search in bits needs three slots, and with no `whole` matrix makes each root's.
[[nodiscard]] RootSearch bit_search(const RankedGraph& graph, const AdjacencyBits* whole,
                                    const Rules& rules, RootedTotals totals = {});
[[nodiscard]] RootSearch list_search(const RankedGraph& graph, const Rules& rules,
                                     RootedTotals totals = {});

// On the GPU: the maps that meet the rules, of at least three slots, by `bits`, `local_bits` or
// `lists`. They are one tally or, `by_unit`, one for each arc if the first two slots are joined and
// else each root. Throws ResourceError if the least room to work in does not fit.
[[nodiscard]] std::vector<Tally> gpu_search(const DeviceGraph& graph, const Rules& rules,
                                            Search::Kind kind, bool by_unit, const Pass& pass);

}  // namespace camelot::detail
