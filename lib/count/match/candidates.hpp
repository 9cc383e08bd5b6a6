// The images that each vertex of a pattern may have, and the links among them (Han et al., 2019).
#pragma once

#include <memory>
#include <vector>

#include "graph/pair_types.hpp"
#include "graph/ranked_graph.hpp"
#include "graph/symmetry.hpp"

namespace camelot::detail {

// Vertices of the pattern that share their candidates are of one sort. A place is the number of a
// candidate within its sort.
class Candidates {
 public:
  // For each place of one sort, the places of another that a rule allows beside it, rising.
  struct Links {
    [[nodiscard]] std::span<const Vertex> operator[](Vertex place) const {
      return {places.data() + starts[place], places.data() + starts[place + 1]};
    }

    std::vector<std::size_t> starts;
    std::vector<Vertex> places;
  };

  // With `by_copies`, each orbit lies in one sort, so that order conditions can compare places.
  // Throws ResourceError if the links do not fit.
  Candidates(const Graph& given, PatternLabels pattern, bool by_copies, const Context& context);

  // Rising ranks.
  [[nodiscard]] std::span<const Vertex> of(unsigned u) const { return members_[sorts_[u]]; }
  // For joined vertices, unless it is_empty.
  [[nodiscard]] const Links& links(unsigned u, unsigned v) const {
    return links_[link_of_[u * labels.size + v]];
  }
  // For each type of pair, whether the images of the two may be of it.
  [[nodiscard]] const std::vector<char>& allowed(unsigned u, unsigned v) const {
    return rules_[rule_of_[u * labels.size + v]];
  }

  const PatternLabels labels;
  const bool for_copies;
  const std::shared_ptr<const RankedGraph> graph;  // By falling degree.
  const PairTypes types;
  PatternMasks orbits{};    // Of single vertices, unless it is for copies.
  PatternMasks apart{};     // Those that are not joined to it, and yet have a rule with it.
  PatternMasks unlinked{};  // Those of them whose rule allows no link at all.
  PatternMasks overlap{};   // The others that share a candidate with it.
  bool is_empty = false;    // Whether it is plain that there is no copy.
  double bytes = 0;

 private:
  class Filter;

  void find_rules();
  void make_sorts(const Filter& filter);
  void make_links(const Context& context);

  std::vector<std::vector<char>> rules_;
  std::vector<std::uint16_t> rule_of_, link_of_;
  std::array<std::uint8_t, kMaxPatternSize> sorts_{};
  std::vector<std::vector<Vertex>> members_;
  std::vector<Links> links_;
};

}  // namespace camelot::detail
