#include "graph/tables/column.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace camelot::detail {

std::uint64_t& ValueSample::slot_for(std::uint64_t hash) {
  auto at = hash & (slots_.size() - 1);
  while (slots_[at] != 0 && slots_[at] != hash) at = (at + 1) & (slots_.size() - 1);
  return slots_[at];
}

void ValueSample::insert(std::uint64_t hash) {
  constexpr std::size_t kSampleValues = 1024;
  hash = std::max<std::uint64_t>(hash, 1);
  if (2 * size_ >= slots_.size()) {
    const bool full = size_ == kSampleValues;
    if (full) most_ /= 2;
    const auto size = full ? slots_.size() : std::max<std::size_t>(2 * slots_.size(), 8);
    size_ = 0;
    for (const auto kept : std::exchange(slots_, std::vector<std::uint64_t>(size))) {
      if (kept != 0 && kept <= most_) slot_for(kept) = kept, ++size_;
    }
    return add(hash);
  }
  const bool repeats = std::exchange(slot_for(hash), hash) != 0;
  has_repeat_ |= repeats;
  size_ += !repeats;
  if (!logs_ || (repeats && hash >= least_repeat_)) return;
  log_.push_back(hash);
  if (repeats) least_repeat_ = hash;
}

ValueSample ValueSample::continuation() const {
  ValueSample later;
  later.most_ = most_;
  later.logs_ = true;
  return later;
}

double ValueSample::distinct() const { return std::ldexp(size_, std::countl_zero(most_)); }

double ValueSample::shared_with(const ValueSample& other) const {
  auto both = slots_;
  both.insert(both.end(), other.slots_.begin(), other.slots_.end());
  std::erase(both, 0);
  std::ranges::sort(both);
  return std::ldexp(std::ranges::unique(both).size(),
                    std::countl_zero(std::min(most_, other.most_)));
}

std::size_t Column::filled() const {
  return count(Sort::integer) + count(Sort::measure) + count(Sort::symbol) + count(Sort::word);
}

Sort Column::sort() const {
  for (const Sort sort : {Sort::word, Sort::measure, Sort::integer, Sort::symbol}) {
    if (count(sort) != 0) return sort;
  }
  return Sort::missing;
}

bool Column::is_counter() const {
  return sort() == Sort::integer && is_key() && least <= 1 && most - least + 1 == filled();
}

Column Column::continuation() const {
  Column later;
  later.values = values.continuation();
  return later;
}

void Column::append(const Column& later) {
  for (std::size_t i = 0; i < by_sort.size(); ++i) by_sort[i] += later.by_sort[i];
  empties += later.empties, zeros += later.zeros, arrows += later.arrows;
  may_weigh_zero |= later.may_weigh_zero;
  least = std::min(least, later.least), most = std::max(most, later.most);
  has_plus |= later.has_plus, has_minus |= later.has_minus;
  values.append(later.values);
}

}  // namespace camelot::detail
