#include "certify/peel/frame.hpp"

#include <algorithm>
#include <cmath>

namespace camelot::detail {
namespace {

// A plane is held if it takes 8 MB, or as much as the graph's lists.
std::size_t widest_held(const PeelInstance& instance) {
  return std::max(8192.0, 8 * std::sqrt(instance.graph().graph().edge_count()));
}

}  // namespace

double SearchFrame::bytes_for(const PeelInstance& instance) {
  const std::size_t widest = instance.widest_frame(), held = widest_held(instance);
  const std::size_t side = widest <= held ? widest : instance.is_rooted() ? held : 0;
  return (widest <= held ? 1.0 : 2.0) * sizeof(Vertex) * instance.graph().vertex_count() +
         (1.0 + instance.frame_rules()) * AdjacencyBits::bytes_for(side);
}

void SearchFrame::gather(std::span<const Vertex> members) {
  members_ = members;
  holds_planes_ = members.size() <= widest_held(instance_);
  if (!holds_planes_) {
    planes_.reset(members.size(), /*planes=*/0);
    places_.resize(instance_.graph().vertex_count());
    for (Vertex i = 0; i < members.size(); ++i) places_[members[i]] = i;
    return;
  }
  neighbourhood_.gather(members);
  planes_.reset(members.size(), instance_.frame_rules());
  const std::size_t words = planes_.words;
  BitWord* row = planes_.bits.data();
  for (const PairRule& rule : instance_.rules().first(instance_.frame_rules())) {
    for (std::size_t i = 0; i < members.size(); ++i, row += words) {
      std::copy_n(neighbourhood_.bits().bits.data() + i * words, words, row);
      apply_rule(rule, members[i], i, row);
      row[i / kBitWordBits] &= ~(BitWord{1} << i % kBitWordBits);
    }
  }
}

void SearchFrame::make_row(unsigned rule, std::size_t member, BitWord* row) const {
  const PairRule& made = instance_.rules()[rule];
  const auto flip = [&](std::size_t i) { row[i / kBitWordBits] ^= BitWord{1} << i % kBitWordBits; };
  std::fill_n(row, planes_.words, 0);
  if (made.complement) {
    const std::size_t first = made.ordered ? member : 0, last = planes_.side - 1;
    std::fill(row + first / kBitWordBits, row + last / kBitWordBits + 1, ~BitWord{0});
    row[first / kBitWordBits] &= ~word_below(first, first / kBitWordBits);
    row[last / kBitWordBits] &= word_below(planes_.side, last / kBitWordBits);
    flip(member);
  }
  made.for_each_listed(instance_.graph(), members_[member], /*transposed=*/false, [&](Vertex v) {
    if (places_[v] < members_.size() && members_[places_[v]] == v) flip(places_[v]);
  });
}

void SearchFrame::root_row(Vertex root, unsigned rule, BitWord* row) const {
  const std::size_t before = std::ranges::lower_bound(members_, root) - members_.begin();
  const std::size_t words = planes_.words;
  if (!instance_.is_rooted()) {
    if (!holds_planes_) return make_row(rule, before, row);
    std::copy_n(planes_.bits.data() + (rule * planes_.side + before) * words, words, row);
    return;
  }
  for (std::size_t w = 0; w < words; ++w) row[w] = word_below(planes_.side, w);
  apply_rule(instance_.rules()[rule], root, before, row);
}

void SearchFrame::apply_rule(const PairRule& rule, Vertex v, std::size_t before,
                             BitWord* row) const {
  for (std::size_t w = 0; w < planes_.words; ++w) {
    BitWord listed = rule.listed == 0 ? 0 : row[w];
    if (rule.listed != PairRule::kEveryLink) {
      for (const unsigned bit : Members(listed)) {
        const Link link = instance_.graph().graph().link(v, members_[w * kBitWordBits + bit]);
        if (!rule.lists(link)) listed ^= BitWord{1} << bit;
      }
    }
    row[w] = rule.complement ? ~listed & word_below(planes_.side, w) : listed;
    if (rule.ordered) row[w] &= ~word_below(before, w);
  }
}

}  // namespace camelot::detail
