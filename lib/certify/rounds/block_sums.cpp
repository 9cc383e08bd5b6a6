#include "certify/rounds/block_sums.hpp"

#include <utility>

namespace camelot::detail {

BlockSums::BlockSums(Field127 field, std::size_t side, Elements127 sums, const Elements127& steps)
    : field_(field), side_(side), sums_(std::move(sums)) {
  Elements127 ones(steps.empty() ? 0 : side);
  for (std::size_t row = 0; row < sums_.size(); row += side) {
    for (std::size_t p = 0; p < ones.size(); ++p) {
      if (row < steps.size()) ones[p] = field.add(ones[p], steps[row + p]);
      sums_[row + p] = field.add(sums_[row + p], ones[p]);
    }
  }
}

Element127 BlockSums::total() const {
  ElementSum sum;
  for (std::size_t p = 0; p < side_; ++p) sum.add(sums_[p * side_ + p]);
  return field_.reduce(sum);
}

RoundSums BlockSums::round_sums() const {
  RoundSums sums;
  for (std::size_t p = 0; p < side_ / 2; ++p)
    sums = add_sums(field_, sums, {at(p, p, 0), at(p, p, 2)});
  return sums;
}

void BlockSums::fold(Element127 r) {
  const std::size_t half = side_ / 2;
  for (std::size_t q = 0; q < half; ++q) {
    for (std::size_t p = 0; p < half; ++p) sums_[q * half + p] = at(q, p, r);
  }
  side_ = half;
}

Element127 BlockSums::at(std::size_t q, std::size_t p, Element127 x) const {
  const Element127 *even = &sums_[2 * q * side_ + 2 * p], *odd = even + side_;
  return field_.line(field_.line(even[0], even[1], x), field_.line(odd[0], odd[1], x), x);
}

}  // namespace camelot::detail
