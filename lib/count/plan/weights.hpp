// Weights as integers: each is the number given, over one power of a base that all share.
#pragma once

#include <vector>

#include "count/kernels/rows.hpp"

namespace camelot::detail {

struct WeightList {
  [[nodiscard]] std::size_t size() const { return shifts.size(); }
  // Those from `first` on.
  [[nodiscard]] std::vector<Word> residues(Ring ring, std::size_t first, std::size_t count) const;

  // Each integer is its `width` limbs of 18 decimal digits, greatest first, times base^shift.
  std::size_t width = 1;
  std::vector<std::int64_t> limbs;
  std::vector<int> shifts;
  unsigned base = 10;
  int exponent = 0;

  double bits = 0;  // Of the largest integer's magnitude.
  bool is_signed = false;
  Word prime = 0;  // If sums are wanted only modulo this, and a Ring can have it.
};

}  // namespace camelot::detail
