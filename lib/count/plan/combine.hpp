// A formula's sums and products, once its terms are known.
#pragma once

#include "count/plan/formula.hpp"
#include "count/plan/integers.hpp"

namespace camelot::detail {

struct AnswerRows {
  std::size_t count, graphs;
  bool rooted;                      // If not, they are the graphs.
  std::span<const Index> graph_of;  // Of each, if they are rooted in several graphs.
};

// `values` has the entries of each node that is a term. The result is row after row.
[[nodiscard]] Integers combine(const Formula& formula, const std::vector<Integers>& values,
                               const Moduli& moduli, const AnswerRows& rows,
                               const Context& context);

}  // namespace camelot::detail
