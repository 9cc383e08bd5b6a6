#include "certify/peel/instance.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "camelot/core/error.hpp"
#include "count/kernels/roots.hpp"
#include "count/kernels/rules.hpp"
#include "graph/symmetry.hpp"

namespace camelot::detail {

PeelInstance::PeelInstance(std::shared_ptr<const RankedGraph> graph, Pattern pattern,
                           std::vector<std::uint32_t> moduli)
    : graph_(std::move(graph)),
      pattern_(std::move(pattern)),
      slots_(pattern_.vertex_count()),
      moduli_(std::move(moduli)) {
  find_rules();
  share_sets();
  if (pattern_.colours().empty()) return;
  if (!graph_->graph().is_coloured()) {
    throw InvalidArgument("the pattern has colours, and the graph has none");
  }
  for (const std::string& name : graph_->graph().colour_names()) {
    SlotMask& suited = slots_of_colour_.emplace_back();
    for (unsigned slot = 0; slot < slots_; ++slot) {
      const std::string& wanted = pattern_.colours()[slot];
      if (wanted == Pattern::kAnyColour || wanted == name) suited |= SlotMask{1} << slot;
    }
  }
}

void PeelInstance::find_rules() {
  static_assert(PairRule::kEveryLink == Rules::kAnyEdge);  // listed_links() gives the second.
  std::vector<bool> ordered(std::size_t{slots_} * slots_);
  for (const auto& [i, j] : order_conditions(pattern_)) ordered[i * slots_ + j] = true;
  rule_of_.resize(ordered.size());
  for (unsigned i = slots_; i-- > 0;) {
    inner_rules_ = rules_.size();
    for (unsigned j = i + 1; j < slots_; ++j) {
      const Link link = pattern_.link(i, j);
      const PairRule rule{listed_links(link, pattern_.is_induced(), graph_->graph().is_directed()),
                          link == Link::none, ordered[i * slots_ + j]};
      const std::size_t index = std::ranges::find(rules_, rule) - rules_.begin();
      if (index == rules_.size()) rules_.push_back(rule);
      rule_of_[i * slots_ + j] = index;
      if (i == 0) {
        rooted_ &= !rule.complement;
        forward_ &= rule.ordered;
      }
    }
  }
}

void PeelInstance::share_sets() {
  const auto& colours = pattern_.colours();
  const auto start_alike = [&](unsigned a, unsigned b) {
    return moduli_[a] == 1 && moduli_[b] == 1 && (colours.empty() || colours[a] == colours[b]);
  };
  sets_.resize(slots_);
  set_of_.resize(rule_of_.size());
  for (unsigned depth = 1; depth < slots_; ++depth) {
    auto& sets = sets_[depth];
    for (unsigned slot = depth; slot < slots_; ++slot) {
      const SetSource source{.slot = static_cast<std::uint8_t>(slot),
                             .from = set_of_[(depth - 1) * slots_ + slot],
                             .rule = rule_of_[(depth - 1) * slots_ + slot]};
      const auto same = [&](const SetSource& other) {
        return other.from == source.from && other.rule == source.rule &&
               start_alike(other.slot, slot);
      };
      const std::size_t index = std::ranges::find_if(sets, same) - sets.begin();
      if (index == sets.size()) sets.push_back(source);
      set_of_[depth * slots_ + slot] = index;
    }
    most_sets_ = std::max<unsigned>(most_sets_, sets.size());
  }
}

unsigned PeelInstance::bits() const {
  return std::bit_width(std::max<std::size_t>(graph_->vertex_count(), 2) - 1);
}

unsigned PeelInstance::prime_count() const {
  Natural bound = 1;
  for (unsigned j = 0; j < slots_; ++j) {
    std::size_t images = graph_->vertex_count();
    for (unsigned i = 0; i < j; ++i) {
      if (rule(i, j).complement) continue;
      images =
          std::min(images, rule(i, j).ordered ? graph_->most_later() : graph_->most_neighbours());
    }
    bound *= images;
  }
  Natural product = 1;
  unsigned count = 1;
  for (const std::uint32_t gap : kPrimeGaps) {
    product *= as_natural(Field127(gap).prime());
    if (product > bound) break;
    ++count;
  }
  return count;
}

std::size_t PeelInstance::widest_frame() const {
  if (!rooted_) return graph_->vertex_count();
  return forward_ ? graph_->most_later() : graph_->most_neighbours();
}

SlotMask PeelInstance::coloured_slots(Vertex v) const {
  return slots_of_colour_.empty() ? ~SlotMask{0} : slots_of_colour_[graph_->graph().colours()[v]];
}

std::vector<SlotMask> PeelInstance::open_slots(std::uint32_t part) const {
  std::vector<SlotMask> open(graph_->vertex_count());
  for (Vertex v = 0; v < open.size(); ++v) open[v] = coloured_slots(v);
  for (unsigned slot = 0; slot < slots_; part /= moduli_[slot++]) {
    const std::uint32_t modulus = moduli_[slot], digit = part % modulus;
    if (modulus == 1) continue;
    for (Vertex v = 0; v < open.size(); ++v) {
      if (v % modulus != digit) open[v] &= ~(SlotMask{1} << slot);
    }
  }
  return open;
}

}  // namespace camelot::detail
