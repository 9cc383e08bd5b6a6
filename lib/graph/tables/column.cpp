#include "graph/tables/column.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace camelot::detail {

void ValueSample::insert(std::uint64_t hash) {
  constexpr std::size_t kSampleValues = 1024;
  if (kept_.size() == kSampleValues) {
    most_ /= 2;
    std::erase_if(kept_, [this](auto kept) { return kept > most_; });
    return add(hash);
  }
  const bool repeats = !kept_.insert(hash).second;
  has_repeat_ |= repeats;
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

double ValueSample::distinct() const { return std::ldexp(kept_.size(), std::countl_zero(most_)); }

double ValueSample::shared_with(const ValueSample& other) const {
  const auto is_shared = [&](auto hash) { return other.kept_.contains(hash); };
  return std::ldexp(std::ranges::count_if(kept_, is_shared),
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
