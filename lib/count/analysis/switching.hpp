// Random graphs with given degrees, by a Markov chain of edge switches.
//
// The state is a matching of the stubs, and every graph with the right degrees has equally many
// states. A move is as likely to be proposed as its inverse, and one that would make a loop or join
// a pair twice leaves the state as it is, and still counts. So the uniform distribution is
// stationary (Fosdick and others, 2018). The moves are these:
//
// - A switch exchanges the mates of two stubs of one group. Switches reach every undirected graph
//   (Taylor, 1981). Half of them take their stubs from random bins, so that a few edges still meet
//   beside the many of a hub.
// - A reversal turns a one-way triangle round, which switches alone may never do (Rao, Jana and
//   Bandyopadhyay, 1996).
// - A leap is any number of switches, of which only the end must be a simple graph. Keeping mutual
//   pairs apart from one-way arcs can strand the other two moves, but a leap can reach any state.
#pragma once

#include <cstdint>
#include <vector>

#include "camelot/core/context.hpp"
#include "count/analysis/pair_set.hpp"
#include "count/analysis/stubs.hpp"

namespace camelot::detail {

class SwitchingChain {
 public:
  // Each `stream` of a seed is another sequence of moves.
  SwitchingChain(const Stubs& stubs, std::uint64_t seed, std::uint64_t stream);

  // With its stubs and one graph().
  [[nodiscard]] static double bytes(const Graph& graph);
  // The attempts after which trial runs have switched about every edge that can move, and forgotten
  // most of the start; 0 if no move applies. It must not depend on a sample's own moves: stopping
  // after so many successes is not uniform. Throws ResourceError past most_attempts().
  [[nodiscard]] static std::uint64_t relaxation(const Stubs& stubs, std::uint64_t seed,
                                                const Context& context);
  [[nodiscard]] static std::uint64_t most_attempts(const Stubs& stubs);
  [[noreturn]] static void refuse_unmixed(std::uint64_t attempts);

  // Makes these attempts, rounded up to whole rounds. Returns how many succeeded.
  std::uint64_t run(std::uint64_t attempts, const Context& context);
  [[nodiscard]] Graph graph() const;
  [[nodiscard]] std::span<const Stubs::Index> mates() const { return mates_; }

 private:
  using Index = Stubs::Index;
  struct Exchange {
    Index s, t;
  };

  std::uint64_t random_word();
  Index random_below(std::size_t bound);
  Exchange propose(unsigned turn);
  void exchange(Exchange stubs);
  [[nodiscard]] Vertex partner(Index stub) const { return stubs_.owners[mates_[stub]]; }

  bool try_switch(Exchange stubs);
  bool try_reversal();
  bool try_leap();

  const Stubs& stubs_;
  std::uint64_t state_;
  std::vector<Index> mates_;
  PairSet pairs_;
  std::vector<Exchange> leap_;
  std::vector<Index> moved_;
};

}  // namespace camelot::detail
