// The 0/1 matrices that say which tuples of two groups can be in one copy of the pattern.
#pragma once

#include <array>
#include <mutex>

#include "matrix/bit_matrix.hpp"
#include "scheme/tuples/tuple_lists.hpp"

namespace camelot::detail {

// Each of the three has the longer of its lists as the rows.
class TupleMatrices {
 public:
  // The pairs of lists, ranked from the longest. The sum runs over outer[i,k] left[i,l] right[k,l].
  enum Role : unsigned { kOuter, kLeft, kRight };
  static constexpr std::array<Role, 3> kRoles{kOuter, kLeft, kRight};

  // Makes the lists, as list_tuples(). The groups must partition the pattern.
  TupleMatrices(Graph graph, const Pattern& pattern, Groups groups, const Context& context,
                const TimeCheck& check = {});
  // Only the tuples from first[i] on in list i, and at most count[i] of them.
  TupleMatrices(const TupleMatrices& whole, const std::array<std::size_t, 3>& first,
                const std::array<std::size_t, 3>& count);

  [[nodiscard]] std::size_t length(unsigned list) const { return lists_[list].size(); }
  // The numbers of the lists along a matrix's rows and along its columns.
  [[nodiscard]] std::array<unsigned, 2> lists(Role role) const;
  [[nodiscard]] std::size_t rows(Role role) const { return length(lists(role)[0]); }
  [[nodiscard]] std::size_t cols(Role role) const { return length(lists(role)[1]); }
  [[nodiscard]] BitMatrix matrix(Role role, const Context& context) const;
  // What the three matrices take together.
  [[nodiscard]] double matrix_bytes() const;
  [[nodiscard]] double list_bytes() const;
  // An estimate of the share of cells that are not empty, for predictions.
  [[nodiscard]] double fill(Role role, unsigned levels) const;

 private:
  static constexpr unsigned kSampledLevels = 3;
  using Fills = std::array<double, kSampledLevels + 1>;

  [[nodiscard]] bool compatible(Role role, std::size_t row, std::size_t col) const;
  [[nodiscard]] Fills sample_fills(Role role) const;

  Graph graph_;
  Conditions conditions_;
  Groups groups_;
  std::shared_ptr<const TupleLists> stored_;
  std::array<std::span<const Tuple>, 3> lists_;
  mutable std::once_flag sampled_;
  mutable std::array<Fills, 3> fills_{};
};

}  // namespace camelot::detail
