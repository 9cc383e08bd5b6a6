#include "count/plan/combine.hpp"

#include <algorithm>
#include <utility>

#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "count/kernels/cpu_rows.hpp"

namespace camelot::detail {
namespace {

using NodeKind = Formula::Node::Kind;

// Every node's value in a few rows, in one ring.
class Block {
 public:
  static constexpr std::size_t kRows = 2 * kCpuLanes;

  Block(const Formula& formula, std::size_t rows)
      : formula_(formula), stride_(std::min(rows, kRows)), words_(formula.nodes.size() * stride_) {}

  [[nodiscard]] Word* operator[](std::size_t node) { return &words_[node * stride_]; }

  // Fills in the nodes that are rooted, or those that are not.
  void evaluate(bool rooted, const std::vector<Integers>& values, Ring ring, std::size_t first,
                std::size_t count) {
    for (std::size_t i = 0; i < formula_.nodes.size(); ++i) {
      const auto& node = formula_.nodes[i];
      if (node.rooted != rooted) continue;
      Word* const own = (*this)[i];
      std::fill_n(own, count, node.kind == NodeKind::product);
      for (std::size_t row = 0; node.kind > NodeKind::product && row < count; ++row)
        own[row] = values[i].residue(first + row, ring);
      // A sum is a signed word, and is reduced only before it could overflow.
      const auto prime = static_cast<std::int64_t>(ring.prime);
      std::int64_t load = 0;
      const auto reduce = [&] {
        for (Word& sum : std::span(own, std::exchange(load, 0) != 0 ? count : 0)) {
          const std::int64_t rest = static_cast<std::int64_t>(sum) % prime;
          sum = rest + (rest < 0 ? prime : 0);
        }
      };
      for (const auto [times, part] : node.parts) {
        const Word* const other = (*this)[part];
        for (std::size_t row = 0; node.kind == NodeKind::product && row < count; ++row)
          ring.multiply(own[row], power(ring, other[row], times));
        if (node.kind != NodeKind::sum) continue;
        add_multiple(own, other, prime == 0 ? times : times % prime, count);
        if (prime != 0) load += std::abs(times % prime);
        if (prime != 0 && load > prime) reduce();
      }
      reduce();
    }
  }

 private:
  const Formula& formula_;
  std::size_t stride_;
  std::vector<Word> words_;
};

}  // namespace

Integers combine(const Formula& formula, const std::vector<Integers>& values, const Moduli& moduli,
                 const AnswerRows& rows, const Context& context) {
  constexpr std::size_t kRowsForATask = 16 * Block::kRows;
  const std::size_t columns = formula.columns.size(), nodes = formula.nodes.size();
  const auto& rings = moduli.rings();
  Integers table = moduli.zeros(rows.count * columns);
  for (std::size_t r = 0; r < rings.size(); ++r) {
    std::vector<Word> by_graph(rows.rooted ? nodes * rows.graphs : 0);
    Block whole(formula, 1);
    for (std::size_t graph = 0; graph * nodes < by_graph.size(); ++graph) {
      whole.evaluate(false, values, rings[r], graph, 1);
      std::copy_n(whole[0], nodes, &by_graph[graph * nodes]);
    }
    parallel_ranges(
        inner_context(context, context.threads), rows.count, kRowsForATask,
        [&](std::size_t begin, std::size_t end) {
          Block block(formula, end - begin);
          for (auto first = begin; first < end; first += Block::kRows) {
            const auto count = std::min(Block::kRows, end - first);
            for (std::size_t node = 0; rows.rooted && node < nodes; ++node) {
              for (std::size_t i = 0; !formula.nodes[node].rooted && i < count; ++i)
                block[node][i] =
                    by_graph[(rows.graph_of.empty() ? 0 : rows.graph_of[first + i]) * nodes + node];
            }
            block.evaluate(rows.rooted, values, rings[r], first, count);
            for (std::size_t column = 0; column < columns; ++column) {
              for (std::size_t i = 0; i < count; ++i)
                moduli.refine(table, (first + i) * columns + column, r,
                              block[formula.columns[column].node][i]);
            }
            if (r + 1 != rings.size()) continue;
            moduli.settle_signs(table, first * columns, (first + count) * columns);
            for (std::size_t column = 0; column < columns; ++column) {
              const auto divisor = formula.columns[column].divisor;
              const Word inverse = rings[0].prime == 0 ? 0
                                                       : power(rings[0], divisor % rings[0].prime,
                                                               rings[0].prime - 2);
              for (auto i = first * columns + column; divisor != 1 && i < (first + count) * columns;
                   i += columns)
                inverse == 0 ? table.divide(i, divisor)
                             : rings[0].multiply(table.words[i], inverse);
            }
          }
        });
  }
  return table;
}

}  // namespace camelot::detail
