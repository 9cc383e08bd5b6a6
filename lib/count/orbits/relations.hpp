// From measures to the counts of orbits.
//
// Every map that a measure counts covers one connected set of vertices. So the measure is the sum,
// over the orbits, of the orbit's count times the maps that cover all of the orbit's pattern. That
// pattern is the measure's own, or has more edges, or fewer vertices: the system is triangular.
//
// The coefficients are not written down. They come from taking the measures in every induced part
// of every pattern, and including and excluding those parts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "count/analysis/graphlets.hpp"
#include "count/orbits/measures.hpp"

namespace camelot::detail {

// The totals over the arcs that leave a vertex, and over those that enter it. For an edge, the
// first has both its arcs.
using RootMeasures = std::array<Measures, 2>;

void measure_vertex(const LocalSums& sums, Vertex v, RootMeasures& measures);
void measure_edge(const LocalSums& sums, Vertex u, Vertex v, RootMeasures& measures);

class OrbitRelations {
 public:
  // Derived on first use.
  [[nodiscard]] static const OrbitRelations& of(Root root);

  // The orbits whose patterns have at most `size` vertices.
  [[nodiscard]] std::size_t orbit_count(unsigned size) const;
  // `counts` has orbit_count() entries, for the size at which the measures were taken.
  void solve(const RootMeasures& measures, std::span<Measure> counts) const;

 private:
  struct Term {
    std::uint32_t orbit, times;
  };
  // measures[side][measure] = constant + lead + the sum of the terms
  struct Equation {
    unsigned side = 0, measure = 0;
    std::uint64_t constant = 0;
    Term lead{};
    std::vector<Term> terms{};
  };

  explicit OrbitRelations(Root root);

  const std::vector<Shape>& shapes_;
  std::vector<Equation> equations_;  // The terms of each are the leads of earlier ones.
};

}  // namespace camelot::detail
