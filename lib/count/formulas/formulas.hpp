// Counts by inclusion and exclusion (Lovász, 1967; Curticapean, Dell and Marx, 2017).
//
//   homomorphisms(F) = injections(F) + the sum of injections(Q) over F's proper quotients Q
//   induced maps(H)  = the sum of (-1)^j injections(F) over the ways F of adding j edges to H
//
// Homomorphisms multiply over components, so only connected shapes are ever sought in the graph.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "count/formulas/homomorphisms.hpp"
#include "count/plan/searcher.hpp"

namespace camelot::detail {

class Supergraphs {
 public:
  // Entry j has the results of adding each set of j edges to a canonical shape. Empty if there are
  // more than `limit` distinct ones.
  [[nodiscard]] std::vector<ShapeCounts> of(
      const Shape& shape, std::size_t limit = std::numeric_limits<std::size_t>::max());

 private:
  const ShapeCounts& with_one_more_edge(const Shape& shape);

  std::map<Shape, ShapeCounts> known_;
};

// All shapes are canonical.
class Formulas {
 public:
  // About the most that planning takes.
  [[nodiscard]] static double planning_seconds(unsigned size, bool induced);

  // With CountMethod::formulas, only cliques are searched for. Homomorphisms are counted on the
  // host.
  // Planning gives up once it has taken `planning_share` of the time to beat.
  Formulas(Searcher& searcher, CountMethod method, double planning_share)
      : searcher_(&searcher), method_(method), planning_share_(planning_share) {}

  // Plans a count. False if it has too many terms, or brings the whole past `most_seconds`.
  [[nodiscard]] bool add(const Shape& shape, bool induced, double most_seconds);
  [[nodiscard]] double seconds() const { return seconds_; }

  void run(Work& work);
  // For after run().
  [[nodiscard]] Natural copies(const Shape& shape, bool induced);

 private:
  // A disconnected shape has no plan.
  struct Term {
    std::optional<Search> search{};
    std::optional<HomomorphismPlan> homomorphisms{};
    bool by_orbits = false;
    ShapeCounts quotients{};  // Not filled in for a search, unless the shape is a component.
    double seconds = 0;       // On the clock.
    Natural injections{};
    std::vector<ShapeCounts> supergraphs{};  // If its induced copies are asked for.
  };

  Term& add_term(const Shape& shape);
  void plan_connected(const Shape& shape, Term& term);
  void add_quotients(const Shape& shape, Term& term);
  [[nodiscard]] Natural sum_injections(const ShapeCounts& shapes) const;

  Searcher* searcher_;
  CountMethod method_;
  double planning_share_;
  Supergraphs supergraphs_;
  std::map<Shape, Term> terms_;  // Smaller shapes come first, so each needs only earlier ones.
  double seconds_ = 0, most_seconds_ = 0;
  double started_ = thread_seconds();
};

}  // namespace camelot::detail
