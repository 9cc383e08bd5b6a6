/// @file
/// @brief One question for every count, census and table of orbits, and its plan.
#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/forecast.hpp"
#include "camelot/count/counts.hpp"
#include "camelot/graph/pattern.hpp"

namespace camelot {
namespace detail {
class Planner;
struct WeightList;
}  // namespace detail

/// @brief Exact numbers, one for each edge, arc or vertex. Copies share them.
///
/// Sums over them are exact too. A sum that may need more than 64 bits takes one more pass over the
/// graph for each further 31, so long fractions and wide ranges cost time, and the double 0.1 costs
/// more than the decimal.
class Weights {
 public:
  /// @brief None: everything weighs 1.
  Weights() = default;
  /// @brief Integers, of either sign.
  [[nodiscard]] static Weights integers(std::span<const std::int64_t> values);
  /// @brief Decimal numbers, such as `-0.25` or `1e-3`.
  /// @throws InvalidArgument if one is anything else, or has over 400 digits or an exponent past
  /// 400 in size.
  [[nodiscard]] static Weights decimals(std::span<const std::string> values);
  /// @brief Doubles, each taken for exactly the number that it is.
  /// @throws InvalidArgument if one is not finite.
  [[nodiscard]] static Weights reals(std::span<const double> values);
  /// @brief Elements of one `Zp<P>`. Read the sums with Counts::in_field().
  template <std::ranges::range Elements>
  [[nodiscard]] static Weights residues(const Elements& values) {
    std::vector<std::string> texts;
    if constexpr (std::ranges::sized_range<const Elements>)
      texts.reserve(std::ranges::size(values));
    for (const auto& value : values) texts.push_back(to_string(value));
    return modulo(texts, Natural(std::ranges::range_value_t<Elements>::modulus()));
  }

  /// @cond
  [[nodiscard]] const detail::WeightList* list() const noexcept { return list_.get(); }
  /// @endcond

 private:
  explicit Weights(detail::WeightList list);
  [[nodiscard]] static Weights modulo(std::span<const std::string> values, const Natural& prime);

  std::shared_ptr<const detail::WeightList> list_;
};

/// @brief What the rows of an answer stand for.
enum class Per {
  graph,   ///< The whole graph.
  vertex,  ///< Each vertex, and what contains it.
  edge,    ///< Each of Graph::edges(), and what puts an edge of the pattern on it.
  arc,     ///< Each of Graph::arcs(), and what puts an arc, or half of a mutual pair, on it.
};

/// @brief What is counted.
enum class Counted {
  copies,  ///< The one-to-one maps, divided by the pattern's automorphisms.
  maps,    ///< The one-to-one maps that keep the pattern's arcs and colours.
  /// All such maps, one-to-one or not. At a vertex or an edge, a map counts once for each of the
  /// pattern's that it puts there. The pattern may not be induced.
  homomorphisms,
};

/// @brief How to count. Every method that applies gives the same answer.
enum class Method {
  automatic,  ///< Whichever is forecast to be quickest, for each term.
  eliminate,  ///< Sums of tables. It alone takes weights.
  search,     ///< Backtracking.
  pivot,      ///< For cliques and induced independent sets.
};

/// @brief The method's name: `auto`, `eliminate`, `search` or `pivot`.
[[nodiscard]] const char* to_string(Method method) noexcept;

/// @brief A question about small subgraphs. census_query() and orbit_query() make the usual ones.
/// @snippet count_snippets_test.cpp query
struct Query {
  /// @brief One for each column of the answer. They share their work.
  std::vector<Pattern> patterns{};
  /// @brief The rows of the answer.
  Per per = Per::graph;
  /// @brief Whether a row counts only what puts vertex 0, or the edge or arc from 0 to 1, on it.
  bool rooted = false;
  /// @brief What is counted.
  Counted counted = Counted::copies;
  /// @brief One for each of Graph::edges(), or of Graph::arcs() if the graph is directed. Each copy
  /// then counts as the product of the weights under the pattern's edges or arcs.
  Weights weights{};
  /// @brief One for each vertex, which joins that product likewise.
  Weights vertex_weights{};
  /// @brief Any but the first is used for all of the work, or else the query is refused.
  Method method = Method::automatic;
  /// @brief If the plan takes a GPU, these share its work, in place of Context::gpu. A job, and
  /// each MPI rank, uses that one alone.
  std::vector<int> gpus{};
};

/// @brief One piece of a plan's work.
struct PlanStep {
  Method method = Method::automatic;  ///< Its method; never Method::automatic.
  Device device = Device::cpu;        ///< Where it runs; never Device::automatic.
  double seconds = 0;                 ///< Its forecast time on the clock.
  std::string what{};                 ///< What it counts and how, in words for display.
};

/// @brief A query whose methods and device are settled, but which has not been run.
///
/// Planning runs short samples of the methods that might serve. The plan keeps the graph and a copy
/// of the context. Copies share its state, so only one thread at a time may use them.
/// @snippet count_snippets_test.cpp query
class QueryPlan {
 public:
  /// @brief Plans to answer `query` in `graph`.
  /// @throws InvalidArgument if the query has no pattern or contradicts itself, a pattern has
  /// colours and the graph has none, the weights are too few or too many, or the method does not
  /// apply.
  QueryPlan(const Graph& graph, const Query& query, const Context& context = {});

  /// @brief The device, and the predicted time and memory. The time is usually within a factor of
  /// 3 if it is over a second.
  [[nodiscard]] Forecast forecast() const;
  /// @brief The work. There is none if the answer follows from the number of vertices.
  [[nodiscard]] std::vector<PlanStep> steps() const;
  /// @brief The steps and the forecast, as lines of text.
  [[nodiscard]] std::string explain() const;
  /// @brief Runs it, on the plan's context.
  [[nodiscard]] Counts run() const;

 private:
  std::shared_ptr<detail::Planner> planner_;
};

/// @brief Answers one query in many graphs, on all threads. Small graphs are counted side by side,
/// on the CPU, by one program. Large ones take the threads, or the GPU, in turn.
///
/// Counts::offsets() gives each graph's rows. Weights are those of all the graphs, one after
/// another. It has the errors of QueryPlan.
/// @snippet count_snippets_test.cpp each
[[nodiscard]] Counts count_each(std::span<const Graph> graphs, const Query& query,
                                const Context& context = {});

}  // namespace camelot
