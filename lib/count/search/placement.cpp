#include "count/search/placement.hpp"

#include <limits>

namespace camelot::detail {
namespace {

// In steps of a scan.
constexpr std::size_t kBinarySearchCost = 12;
// Scanning a marked list means testing an unmarked one, which costs about this much more.
constexpr std::size_t kMarkedScanCost = 3;

}  // namespace

void Placement::toggle_marks(unsigned slot) {
  marked_ ^= 1U << slot;
  for (const Vertex v : lists_[slot]) marks_[v] ^= 1U << slot;
}

void Placement::charge(unsigned slot, std::size_t searches) {
  searched_[slot] += kBinarySearchCost * searches;
  if (searched_[slot] > lists_[slot].size()) toggle_marks(slot);
}

std::span<const Vertex> Placement::candidates(VertexMask joined, VertexMask apart, Vertex least,
                                              std::vector<Vertex>& buffer) {
  unsigned anchor = 0;
  auto best = std::numeric_limits<std::size_t>::max();
  for (const unsigned slot : Members(joined)) {
    const auto cost = lists_[slot].size() * ((marked_ >> slot & 1) != 0 ? kMarkedScanCost : 1);
    if (cost <= best) anchor = slot;
    best = std::min(best, cost);
  }
  auto list = lists_[anchor];
  if (least != 0) list = {std::ranges::lower_bound(list, least), list.end()};
  const VertexMask tested = (joined | apart) & ~(1U << anchor);
  pace_.tick(kListSteps + (tested == 0 ? 0 : list.size()));
  if (tested == 0) return list;
  for (const unsigned slot : Members(tested & ~marked_)) charge(slot, list.size());

  if (buffer.size() < list.size()) buffer.resize(list.size());
  Vertex* const first = buffer.data();
  Vertex* last = first;
  const VertexMask by_marks = tested & marked_;
  const VertexMask wanted = joined & by_marks;
  for (const Vertex v : list) {
    *last = v;
    last += (marks_[v] & by_marks) == wanted;
  }
  for (const unsigned slot : Members(tested & ~marked_)) {
    const bool unwanted = (apart >> slot & 1) != 0;
    last = std::remove_if(first, last, [&](Vertex v) {
      return std::ranges::binary_search(lists_[slot], v) == unwanted;
    });
  }
  return {first, last};
}

}  // namespace camelot::detail
