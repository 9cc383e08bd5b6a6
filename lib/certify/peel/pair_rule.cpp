#include "certify/peel/pair_rule.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace camelot::detail {

void PairRule::times(const RankedGraph& graph, bool transposed, Field127 field,
                     const Elements127& vector, Elements127& result, const Context& context) const {
  const std::size_t length = vector.size();
  std::ranges::fill(std::span(result).subspan(complement ? 0 : graph.vertex_count()), 0);
  const auto add_side = [&](bool lower) {
    Element127 sum = 0;
    for (std::size_t step = 0; step < length; ++step) {
      const std::size_t v = lower ? step : length - 1 - step;
      result[v] = field.add(result[v], sum);
      sum = field.add(sum, vector[v]);
    }
  };
  if (background().below) add_side(!transposed);
  if (background().above) add_side(transposed);

  // Hubs have neighbouring ranks, so the tasks are short.
  constexpr std::size_t kGrain = 1024;
  parallel_ranges(context, graph.vertex_count(), kGrain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) {
      ElementSum sum;
      for_each_listed(graph, v, transposed, [&](Vertex w) { sum.add(vector[w]); });
      result[v] = complement ? field.sub(result[v], field.reduce(sum)) : field.reduce(sum);
    }
  });
}

}  // namespace camelot::detail
