// The vertices among which a search moves, with a row of bits for each of them and each rule: a
// root's neighbours if the instance is rooted, and else the whole graph. A narrow frame holds its
// rows, and a wide one makes each from the graph's lists when it is wanted.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "certify/peel/instance.hpp"
#include "count/kernels/adjacency_bits.hpp"

namespace camelot::detail {

class SearchFrame {
 public:
  explicit SearchFrame(const PeelInstance& instance)
      : instance_(instance), neighbourhood_(instance.graph()) {}

  [[nodiscard]] static double bytes_for(const PeelInstance& instance);

  // Row and column i stand for members[i]. They are sorted, and must outlast their use here.
  void gather(std::span<const Vertex> members);
  [[nodiscard]] std::span<const Vertex> members() const { return members_; }
  [[nodiscard]] bool holds_planes() const { return holds_planes_; }
  // Plane r is that of the instance's rule r. Unless they are held, only the sizes are set.
  [[nodiscard]] const AdjacencyBits& planes() const { return planes_; }
  // For planes that are not held.
  void make_row(unsigned rule, std::size_t member, BitWord* row) const;

  // Writes the instance's sets of depth 1, one after another. A slot takes the members v that have
  // its bit in open(v). Unless the instance is rooted, the root is a member. False if one is empty.
  template <class Open>
  bool first_sets(Vertex root, const Open& open, BitWord* sets) const {
    for (const SetSource& source : instance_.sets(1)) {
      root_row(root, source.rule, sets);
      BitWord any = 0;
      for (std::size_t w = 0; w < planes_.words; ++w) {
        for (const unsigned bit : Members(sets[w])) {
          sets[w] ^= (~open(members_[w * kBitWordBits + bit]) >> source.slot & 1) << bit;
        }
        any |= sets[w];
      }
      if (any == 0) return false;
      sets += planes_.words;
    }
    return true;
  }

 private:
  void root_row(Vertex root, unsigned rule, BitWord* row) const;
  // Turns the set of the members that are joined to `v` into its row of the rule.
  void apply_rule(const PairRule& rule, Vertex v, std::size_t before, BitWord* row) const;

  const PeelInstance& instance_;
  Neighbourhood neighbourhood_;
  std::span<const Vertex> members_;
  AdjacencyBits planes_;
  bool holds_planes_ = true;
  std::vector<Vertex> places_;  // If not, each member's place. Other entries are stale.
};

}  // namespace camelot::detail
