// A query's formula, with the program for its terms. It depends on no graph, and the last few are
// kept, so that many graphs pay for planning once.
#pragma once

#include <memory>

#include "count/eliminate/builder.hpp"
#include "count/plan/formula.hpp"

namespace camelot::detail {

struct Recipe {
  struct Choices {
    Formula::Graphs graphs;
    Splitting splitting;
    // Terms that need so many pins, one inside another, go to a search where one can take them.
    unsigned searched_depth;
    bool kernels;  // Whether cliques and short cycles go to their own.
    bool on_cpu;   // Whether more do, whose kernels only the CPU has.
    bool twins;    // Likewise K2,3 and its kin, unless terms are split at hubs.
    // Whether searches take induced copies, of which a graph's large cliques hold none.
    bool induced;
    bool large_graph;  // Whether its rows of bits are long.
    bool operator==(const Choices&) const = default;
  };

  // Null if the formula takes over `most_steps` to write.
  [[nodiscard]] static std::shared_ptr<const Recipe> of(const Query& query, const Choices& choices,
                                                        double most_steps, const Context& context);

  Formula formula;
  Program program;
  // The nodes that each table of the program gives, and those that are the columns of `searched`.
  std::multimap<Id, std::uint32_t> eliminated;
  struct Searched {
    Query query;
    std::vector<std::uint32_t> nodes;
  };
  Searched searched[2];  // Without roots, and with.
  unsigned largest_term = 0;
};

}  // namespace camelot::detail
