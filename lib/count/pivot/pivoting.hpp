// Cliques, each found from its vertex of least degree, with pivoting (Jain and Seshadhri, 2020).
// A pivot is joined to everything chosen after it, so it may be in a clique or not, and binomial
// coefficients count the ways.
//
// On the GPU, a block finds the edges in some neighbourhoods by a hash table of its arcs. A search
// copies its last four levels' candidates, up to 256, into shared memory, and counts their
// 4-cliques as a product of bits on the tensor cores. A larger set branches once more.
#pragma once

#include <algorithm>
#include <vector>

#include "count/kernels/adjacency_bits.hpp"
#include "count/kernels/device_graph.hpp"
#include "count/kernels/roots.hpp"

namespace camelot::detail {

// The sizes that a search must get right. At least 1 and at least 3.
struct CliqueSizes {
  unsigned least, most;
};

// Whether a root counts the triangles in which it is the middle vertex, and not the last.
inline bool goes_by_middles(const RankedGraph& graph, CliqueSizes sizes) {
  return sizes.least == 3 && sizes.most == 3 && Neighbourhood::is_large(graph);
}

// Whether to pivot on a member that is not joined to `missed` others, where up to `wanted` more
// vertices are sought. Branching on every member in turn leaves smaller sets, which is better when
// the pivot spares few branches and few levels are left.
CAMELOT_HOST_DEVICE constexpr bool pivot_pays(unsigned members, unsigned missed, unsigned wanted) {
  return wanted > 8 || missed * 16 <= members * (wanted - 2);
}

// In proportion to the work of finding `wanted` more vertices among `members`, roughly.
inline double guess_clique_work(std::size_t members, unsigned wanted) {
  const double size = 1 + members / 8.0;
  double work = size;
  for (unsigned i = 3; i < std::min(wanted, 7U); ++i) work *= size;
  return work;
}

// ways[h][p] cliques of h vertices may each be joined by any of p pivots.
struct CliqueWays {
  void add(std::size_t held, std::size_t pivots, Tally count);
  // Entry k is the number of cliques of k vertices, up to `most` or the largest.
  [[nodiscard]] std::vector<Natural> counts(unsigned most) const;

  std::vector<std::vector<Tally>> ways;
};

// Its visitors add to `result` as they finish. The graph is ranked by falling degree, or by
// degeneracy.
[[nodiscard]] RootSearch clique_search(const RankedGraph& graph, CliqueSizes sizes,
                                       CliqueWays& result);

// Its visitors set the entry of each arc to an earlier vertex to the cliques of `size` vertices, at
// least 3, that hold that edge. A sample needs no entries.
[[nodiscard]] RootSearch edge_clique_search(const RankedGraph& graph, unsigned size,
                                            std::vector<Natural>& by_arc);

// What falls to this GPU. It is right only for this size, which is at least 3. Throws ResourceError
// if the least room to work in does not fit.
[[nodiscard]] CliqueWays gpu_count_cliques(const DeviceGraph& graph, unsigned size,
                                           const Pass& pass);
// The same by a Partition, in bytes that all peers agree on. It is ranked by falling degree.
[[nodiscard]] CliqueWays gpu_count_cliques(const RankedGraph& graph, unsigned size, double bytes,
                                           const Pass& pass);

}  // namespace camelot::detail
