// The moves that make a pin's rows, as a flat program for a team of GPU threads.
#pragma once

#include <cstdint>
#include <vector>

#include "certify/terms/contractor.hpp"

namespace camelot::detail {

// The sum of a pin's rows in each group of consecutive images, and what is wanted of those sums.
struct RowGroups {
  const TermFactors& factors;
  const Move& move;
  const SparseVector& weights;  // Of the images.
  double steps;
  unsigned group_bits = 32;

  // With no matrix, the result is the one group's sum. With a matrix and no side, it is each sum at
  // the entries of its row of the matrix. With both, it is the table G of row_rounds.hpp.
  const SparseRows* matrix = nullptr;
  unsigned side = 0;
  bool keeps = false;  // The sums, as a dense table.
};

// Vectors are numbered: the inputs, then a team's own, then its unreduced sums, one for each depth.
// A step that leaves `to` empty goes on at `jump`, since all that follows in its loop would be 0.
struct TeamStep {
  static constexpr std::uint16_t kInputs = kMaxShapeSize + 1, kEnd = 0xffff;

  enum class Kind : std::uint8_t {
    range,   // `from`, at the task's images.
    slice,   // `from`, at the task's share of the vertices if `other` is 1.
    want,    // `from`, at the columns of the task's block of `rows`.
    reach,   // `from`, at the columns of the rows of `other`.
    narrow,  // `from`, times the loop's image's row.
    cross,   // `from`, times the product of `rows` and `other`. `back` is the transpose.
    total,   // The loop's factor takes the sum of `from`.
    next,    // The loop's image and factor become the next entry of `from`, or else it jumps.
    add,     // The loop's sum takes its factor times `from`, or at its image if that is kEnd.
    settle,  // That sum.
  };

  Kind kind;
  std::uint8_t depth = 0;  // The loops around it, of which `next` starts the last.
  std::uint16_t to = 0, from = 0, other = 0, rows = 0, back = 0, jump = kEnd;
};

struct TeamProgram {
  // The result is the last step's. The matrix of `groups`, if it has one, is the first.
  explicit TeamProgram(const RowGroups& groups);

  std::vector<TeamStep> steps;
  std::vector<const SparseVector*> inputs;
  std::vector<const SparseRows*> matrices;
  unsigned vectors = 0, sums = 0;  // A team's own.
  unsigned inner_loops = 0;        // Just inside the pin's own. Tasks may share the heaviest.
};

}  // namespace camelot::detail
