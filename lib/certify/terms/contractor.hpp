// Runs the moves of a term on one thread, in memory O(n + m).
#pragma once

#include <array>
#include <deque>

#include "certify/terms/moves.hpp"
#include "certify/terms/sparse.hpp"

namespace camelot::detail {

// Each vertex's weights, and each edge's matrix in both directions.
struct TermFactors {
  std::array<const SparseVector*, kMaxShapeSize> vectors{};
  std::array<std::array<const SparseRows*, kMaxShapeSize>, kMaxShapeSize> matrices{};
};

class Contractor {
 public:
  // A factor, times the vector of the root if the move has one. It is nothing if the factor is 0.
  struct Row {
    Element127 factor = 0;
    const SparseVector* vector = nullptr;
  };

  // In a sample, each loop over a pin's images takes only a few, and only `steps` means anything.
  Contractor(Field127 field, std::size_t vertices, const Context& context, bool samples = false)
      : field_(field), vertices_(vertices), context_(context), samples_(samples) {}
  [[nodiscard]] static double bytes_for(const Move& move, double vertices);

  // These give what lasts until the next call of one of them. The pin's own weight is left out.
  [[nodiscard]] Row row(const Move& move, Vertex image);
  // For a pin with one neighbour, whose matrix has this sum of rows in place of one.
  [[nodiscard]] Row merged_row(const Move& move, const SparseRows& sums, Vertex group);

  TermFactors factors;
  double steps = 0;
  double steps_taken = 0;  // Fewer, in a sample.

 private:
  SparseVector& fresh();
  Row pin(const Move& move, Vertex image, const SparseRows* instead = nullptr);
  const SparseVector& narrowed(const SparseVector& weights, const SparseRows& rows, Vertex row);
  const SparseRows& shortened(unsigned x, unsigned y);
  const SparseVector& at(const RootedMoves& moves);
  const SparseVector& cross(unsigned root, const SparseVector& weights, const Move& move);
  const SparseVector& cross_in_words(const SparseVector& weights, const SparseVector& beyond,
                                     const SparseRows& rows, bool gathers);
  const SparseVector& pin_each(unsigned root, const SparseVector& weights, const Move& move);
  void release(std::size_t vectors, std::size_t rows);
  void spend(std::size_t count);

  Field127 field_;
  std::size_t vertices_;
  const Context& context_;
  bool samples_;
  double scale_ = 1, next_check_ = 0;
  std::deque<SparseVector> vectors_;
  std::deque<SparseRows> rows_;
  std::vector<std::uint64_t> words_;  // All 0 between uses.
  std::size_t used_vectors_ = 0, used_rows_ = 0;
};

}  // namespace camelot::detail
