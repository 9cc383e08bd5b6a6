// The ways to place vertices of a pattern that have no rule among themselves but to differ.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "count/kernels/roots.hpp"

namespace camelot::detail {

// A count that is a Tally until it outgrows one.
class Ways {
 public:
  explicit Ways(Tally value = 0) : small_(value) {}
  explicit Ways(Natural value) : large_(std::move(value)) {}

  [[nodiscard]] bool is_zero() const { return small_ == 0 && large_.words().empty(); }
  [[nodiscard]] Natural value() const { return large_ + as_natural(small_); }
  void operator+=(const Ways& other);
  void operator*=(const Ways& other);

 private:
  Tally small_ = 0;
  Natural large_;
};

// The ways to choose `count` of `size`.
[[nodiscard]] Ways choices_of(std::size_t size, unsigned count);

// The ways to give each group g a set of sizes[g] items, with no item in two. Bit g of an item says
// that it suits group g. It takes time O(items * groups * the product of the sizes, each plus 1).
[[nodiscard]] Ways disjoint_choices(std::span<const unsigned> sizes,
                                    std::span<const std::uint16_t> items);

}  // namespace camelot::detail
