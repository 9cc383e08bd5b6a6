#include "certify/peel/frame.hpp"

#include <algorithm>

namespace camelot::detail {

double SearchFrame::bytes_for(const PeelInstance& instance) {
  return 1.0 * sizeof(Vertex) * instance.graph().vertex_count() +
         (1.0 + instance.frame_rules()) * AdjacencyBits::bytes_for(instance.widest_frame());
}

void SearchFrame::gather(std::span<const Vertex> members) {
  members_ = members;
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

void SearchFrame::root_row(Vertex root, unsigned rule, BitWord* row) const {
  const std::size_t before = std::ranges::lower_bound(members_, root) - members_.begin();
  const std::size_t words = planes_.words;
  if (!instance_.is_rooted()) {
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
