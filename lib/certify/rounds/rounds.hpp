// The sumcheck on a product of two multilinear polynomials, T and M, given by their tables.
// The first round, and a point's first coordinate, go with the lowest bit of the index.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "camelot/core/context.hpp"
#include "certify/rounds/field127.hpp"
#include "certify/rounds/transcript.hpp"

namespace camelot::detail {

using Elements127 = std::vector<Element127>;

// How many elements make a task for a thread.
inline constexpr std::size_t kElementGrain = 1 << 12;

// T and M at two indices that differ only in the round's bit.
struct EntryPair {
  Element127 t0, t1, m0, m1;

  [[nodiscard]] CAMELOT_HOST_DEVICE RoundSums sums(Field127 field) const {
    return {field.mul(t0, m0), field.mul(field.doubled_less(t1, t0), field.doubled_less(m1, m0))};
  }
};

CAMELOT_HOST_DEVICE inline RoundSums add_sums(Field127 field, const RoundSums& a,
                                              const RoundSums& b) {
  return {field.add(a.at0, b.at0), field.add(a.at2, b.at2)};
}

// These write into the caller's vectors, since fresh memory costs more than the arithmetic on it.

// eq(point, i) for every index i: the weights that take a table to its polynomial's value there.
void eq_table(Field127 field, const Elements127& point, std::span<Element127> table,
              const Context& context);

// The products of the elements in each place, or with one factor. `result` may be `values`.
void multiply_each(Field127 field, const Elements127& values, const Elements127& factors,
                   Elements127& result, const Context& context);
void multiply_each(Field127 field, const Elements127& values, Element127 factor,
                   Elements127& result, const Context& context);

struct FoldedProduct {
  Elements127 point;  // The challenges.
  Element127 t = 0;   // T there.
};

// Runs every round on two dense tables of one length, a power of two, in linear time. It overwrites
// them.
[[nodiscard]] FoldedProduct prove_product(Transcript& transcript, std::span<Element127> t,
                                          std::span<Element127> m, const Context& context);

}  // namespace camelot::detail
