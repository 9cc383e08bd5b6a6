// Some rounds of the sum of T * M, when the tables are never held but only go by.
//
// The indices that those rounds fix run over a block. G(q, p) is the sum, over all blocks, of M at
// q times T at p. That small table pays for as many rounds as a block has bits.
#pragma once

#include <cstddef>

#include "certify/rounds/rounds.hpp"

namespace camelot::detail {

class BlockSums {
 public:
  // G or its transpose, row by row. The side is a power of two. Row q of `steps` is added to every
  // row from q on.
  BlockSums(Field127 field, std::size_t side, Elements127 sums, const Elements127& steps = {});

  [[nodiscard]] bool has_rounds() const { return side_ > 1; }
  // The sum of T * M.
  [[nodiscard]] Element127 total() const;
  // The polynomial of the round that is due.
  [[nodiscard]] RoundSums round_sums() const;
  // Fixes a block's lowest bit at `r`.
  void fold(Element127 r);

 private:
  // G at (2q + x, 2p + x).
  [[nodiscard]] Element127 at(std::size_t q, std::size_t p, Element127 x) const;

  Field127 field_;
  std::size_t side_;
  Elements127 sums_;
};

}  // namespace camelot::detail
