// Backtracking over candidates, for patterns of any size and with any rules.
//
// Placing a vertex narrows the domains of its neighbours, and the next vertex is the one with the
// fewest images left. A dead end names the placed vertices that caused it, and the search jumps
// back to the last of those (Prosser, 1993; the failing sets of Han et al., 2019).
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "count/kernels/pace.hpp"
#include "count/match/candidates.hpp"
#include "count/match/loose_ends.hpp"

namespace camelot::detail {

// Where a search starts, and the order conditions that go with that. It refers to the candidates.
struct MatchPlan {
  explicit MatchPlan(const Candidates& given);
  // For the copies in which the image of `first`, or of one like it, is this vertex of the graph.
  MatchPlan(const Candidates& given, unsigned first, Vertex image);

  // The search is cut into units, which give the copies in one order however many there are.
  void split_for(unsigned threads);
  [[nodiscard]] std::size_t units() const { return roots * slices; }
  [[nodiscard]] double bytes_for_a_thread() const;

  const Candidates& candidates;
  unsigned root = 0;
  Vertex first_place = 0;  // Of the root's images.
  std::size_t roots = 0, slices = 1;
  std::array<unsigned, kMaxPatternSize> order{};  // It settles ties.
  PatternMasks above{}, below{}, twins{};
  std::vector<Vertex> every_place;  // 0, 1, 2 and so on.

 private:
  void settle_order();
};

// One thread's search.
class Matcher {
 public:
  // Copies by the input's numbers, which differ only in the image of one vertex.
  struct Copies {
    // Stops once visit(copy) is false, and says whether it never was.
    template <class Visit>
    bool all_of(const Visit& visit) const {
      for (const Vertex image : images) {
        row[last] = image;
        if (!visit(std::span<const Vertex>(row))) return false;
      }
      return true;
    }

    std::span<Vertex> row;
    unsigned last;
    std::span<const Vertex> images;
  };
  // It says whether to go on.
  using Take = std::function<bool(const Copies&)>;

  // It refers to its arguments. With no `take`, it only counts.
  Matcher(const MatchPlan& plan, Pace& pace, const Take* take = nullptr);

  // False if it was stopped, after which it is of no more use.
  bool run(std::size_t unit);
  [[nodiscard]] Natural count() const { return count_.value(); }

  // It stops once the flag is set, or the pace has taken so many steps.
  const std::atomic<bool>* halt = nullptr;
  std::uint64_t most_steps = ~std::uint64_t{0};

 private:
  using Places = std::span<const Vertex>;
  // A result that no jump passes over.
  static constexpr PatternMask kFound = ~PatternMask{0};

  // The places that a vertex's placed neighbours leave it, and which vertices those are.
  struct Domain {
    Places places;
    PatternMask cause = 0;
    std::uint8_t mark = 0;  // That of its places. Only if it is_marked have no others that mark.
    bool is_marked = false;
    std::vector<Vertex> storage{};
  };
  struct Slot {
    std::vector<Domain> domains;
    Domain* domain = nullptr;
    std::vector<std::uint8_t> marks;
    std::vector<Vertex> options;
    const Vertex* members = nullptr;
    Vertex place = 0;
    std::size_t searches = 0;  // In the neighbours of its image.
  };
  // This unit's share of a subtree.
  struct Share {
    std::size_t index, count;
  };

  PatternMask search(PatternMask left, Share share);
  PatternMask branch(unsigned u, Places options, PatternMask cause, PatternMask left, Share share);
  PatternMask descend(unsigned u, Vertex place, PatternMask left, Share share);
  PatternMask list_last(unsigned u, Places options, PatternMask cause);
  [[nodiscard]] unsigned choose(PatternMask left) const;
  bool narrow(unsigned w, unsigned u, PatternMask placed);
  void widen(unsigned w);
  Places within_order(unsigned w, Places places, PatternMask placed, PatternMask& cause) const;
  Places options_of(unsigned u, PatternMask placed, PatternMask& cause);
  void toggle_neighbours(unsigned u);
  std::optional<PatternMask> count_loose(PatternMask left);
  [[nodiscard]] Vertex image(unsigned u) const { return slots_[u].members[slots_[u].place]; }

  const MatchPlan& plan_;
  const Candidates& candidates_;
  const RankedGraph& graph_;
  const PatternMasks& joined_;
  const PatternMask all_;
  Pace& pace_;
  const Take* take_;
  std::vector<Slot> slots_;
  std::vector<Vertex> row_, images_;
  std::vector<std::uint8_t> owners_;  // For each rank, 1 plus the vertex whose image it is, or 0.
  std::vector<PatternMask> beside_;   // Those of `toggled_` to whose images it is joined.
  std::vector<std::uint16_t> groups_, items_;
  std::vector<Vertex> grouped_;
  PatternMask toggled_ = 0;
  bool stopped_ = false;
  Ways count_;
};

}  // namespace camelot::detail
