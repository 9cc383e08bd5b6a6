// One question under one set of choices, in the form that the searches of both devices read.
//
// A slot is a vertex of the numbered pattern. A search fills the slots in order, and its depth is
// how many it has filled. Later slots that have met the same rules share one set of candidates.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "camelot/graph/pattern.hpp"
#include "certify/peel/pair_rule.hpp"

namespace camelot::detail {

// Bit i stands for slot i.
using SlotMask = std::uint64_t;

// How a set of candidates comes from the depth before: set `from`, within the new image's row.
struct SetSource {
  std::uint8_t slot;  // The first that uses the set.
  std::uint8_t from;
  std::uint8_t rule;
};

class PeelInstance {
 public:
  // There is one modulus for each slot.
  PeelInstance(std::shared_ptr<const RankedGraph> graph, Pattern pattern,
               std::vector<std::uint32_t> moduli);

  [[nodiscard]] const RankedGraph& graph() const { return *graph_; }
  [[nodiscard]] const std::shared_ptr<const RankedGraph>& shared_graph() const { return graph_; }
  [[nodiscard]] const Pattern& pattern() const { return pattern_; }
  [[nodiscard]] unsigned slots() const { return slots_; }
  [[nodiscard]] const std::vector<std::uint32_t>& moduli() const { return moduli_; }
  // The graph is padded to 2^bits() vertices.
  [[nodiscard]] unsigned bits() const;
  [[nodiscard]] std::size_t padded() const { return std::size_t{1} << bits(); }
  // How many primes the count's bound needs; more than there are, if they do not suffice.
  [[nodiscard]] unsigned prime_count() const;

  // The distinct rules. A frame needs the first frame_rules(): not slot 0's, if that is its root.
  [[nodiscard]] std::span<const PairRule> rules() const { return rules_; }
  [[nodiscard]] unsigned frame_rules() const { return rooted_ ? inner_rules_ : rules_.size(); }
  // For i < j.
  [[nodiscard]] unsigned rule_index(unsigned i, unsigned j) const {
    return rule_of_[i * slots_ + j];
  }
  [[nodiscard]] const PairRule& rule(unsigned i, unsigned j) const {
    return rules_[rule_index(i, j)];
  }

  // Whether slot 0 is joined to all others, so that a search stays among its image's neighbours.
  [[nodiscard]] bool is_rooted() const { return rooted_; }
  // Whether it stays among the later ones.
  [[nodiscard]] bool is_forward() const { return forward_; }
  [[nodiscard]] std::span<const Vertex> reach(Vertex root) const {
    return forward_ ? graph_->later(root) : graph_->neighbours(root);
  }
  // The most vertices among which a search from one root moves.
  [[nodiscard]] std::size_t widest_frame() const;

  // The sets at a depth from 1 on. That of the next slot to fill is the first.
  [[nodiscard]] std::span<const SetSource> sets(unsigned depth) const { return sets_[depth]; }
  [[nodiscard]] unsigned set_of(unsigned depth, unsigned slot) const {
    return set_of_[depth * slots_ + slot];
  }
  [[nodiscard]] unsigned most_sets() const { return most_sets_; }

  // The slots whose colour the vertex has.
  [[nodiscard]] SlotMask coloured_slots(Vertex v) const;
  // For each vertex, the slots in which its weight starts as 1.
  [[nodiscard]] std::vector<SlotMask> open_slots(std::uint32_t part) const;

 private:
  void find_rules();
  void share_sets();

  std::shared_ptr<const RankedGraph> graph_;
  Pattern pattern_;
  unsigned slots_;
  std::vector<std::uint32_t> moduli_;
  std::vector<PairRule> rules_;
  std::vector<std::uint8_t> rule_of_, set_of_;
  std::vector<std::vector<SetSource>> sets_;
  std::vector<SlotMask> slots_of_colour_;  // Empty if the pattern has no colours.
  unsigned inner_rules_ = 0, most_sets_ = 1;
  bool rooted_ = true, forward_ = true;
};

}  // namespace camelot::detail
