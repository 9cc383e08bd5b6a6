#include "camelot/count/census.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

#include "camelot/core/error.hpp"
#include "camelot/count/count.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "graph/digraphs.hpp"
#include "graph/shape.hpp"

namespace camelot {
namespace {

using namespace detail;

// Each level has one more edge than the last.
std::vector<Pattern> plain_patterns(unsigned size) {
  std::vector<Pattern> patterns;
  for (std::set<Shape> level{Shape{size}}, next; !level.empty(); level = std::exchange(next, {})) {
    for (const Shape& shape : level) {
      patterns.push_back(shape.pattern().induced());
      for (unsigned v = 1; v < size; ++v) {
        for (const unsigned u : Members(~shape.rows[v] & ((1U << v) - 1))) {
          Shape larger = shape;
          larger.join(u, v);
          next.insert(canonical(larger));
        }
      }
    }
  }
  return patterns;
}

// Of those that an automorphism makes the same, the least stands for all.
void add_colourings(const Pattern& pattern, std::span<const std::string> colours, Query& query) {
  const Shape shape = Shape::of(pattern);
  std::vector<std::vector<unsigned>> symmetries;
  std::vector<unsigned> order(shape.size), chosen(shape.size);
  std::iota(order.begin(), order.end(), 0);
  while (std::ranges::next_permutation(order).found) {
    if (shape.select(order) == shape) symmetries.push_back(order);
  }
  for (bool more = true; more;) {
    const auto is_lesser = [&](const auto& moved) {
      return std::ranges::lexicographical_compare(moved, chosen, {},
                                                  [&](unsigned v) { return chosen[v]; });
    };
    if (std::ranges::none_of(symmetries, is_lesser)) {
      std::vector<std::string> names(shape.size);
      std::ranges::transform(chosen, names.begin(),
                             [&](unsigned colour) { return colours[colour]; });
      query.patterns.push_back(pattern.with_colours(std::move(names)));
    }
    auto digit = chosen.rbegin();
    while (digit != chosen.rend() && ++*digit == colours.size()) *digit++ = 0;
    more = digit != chosen.rend();
  }
}

}  // namespace

Query census_query(unsigned size, bool directed, std::span<const std::string> colours) {
  constexpr unsigned kMostPlain = 6, kMostMarked = 4;
  constexpr double kMostPatterns = 120'000;
  const bool marked = directed || !colours.empty();
  if (size < Pattern::kMinVertices || size > (marked ? kMostMarked : kMostPlain)) {
    throw InvalidArgument(text("a {}census has {}, got {}",
                               directed ? "directed "
                               : marked ? "coloured "
                                        : "",
                               marked ? "size 3 or 4" : "a size from 3 to 6", size));
  }
  static std::array<std::once_flag, kMostPlain + 1> made;
  static std::array<std::vector<Pattern>, kMostPlain + 1> plain;
  if (!directed) std::call_once(made[size], [&] { plain[size] = plain_patterns(size); });
  const auto& patterns = directed ? DigraphClasses::of(size).patterns : plain[size];
  if (colours.empty()) return {patterns};
  if (std::ranges::count(colours, Pattern::kAnyColour) != 0)
    throw InvalidArgument("a census cannot tell the colour * from any colour; rename it");
  const double about = std::pow(colours.size(), size) *
                       std::pow(directed ? 4 : 2, pair_count(size)) / std::tgamma(size + 1);
  if (about > kMostPatterns) {
    throw InvalidArgument(
        text("a census of size {} in {} colours has over {:.0f} patterns; merge some colours, or "
             "count the patterns that you need",
             size, colours.size(), kMostPatterns));
  }
  Query query;
  for (const Pattern& pattern : patterns) add_colourings(pattern, colours, query);
  return query;
}

CensusPlan::CensusPlan(const Graph& graph, unsigned size, const Context& context)
    : query_(census_query(size, graph.is_directed())),
      plan_(graph, query_, without_demand(context)) {}

Forecast CensusPlan::forecast() const { return plan_.forecast(); }

std::vector<CensusRow> CensusPlan::rows() const {
  const Counts counts = plan_.run();
  std::vector<CensusRow> rows;
  rows.reserve(counts.columns());
  for (const Pattern& pattern : query_.patterns)
    rows.push_back({pattern, counts.at(0, rows.size())});
  return rows;
}

std::vector<CensusRow> census(const Graph& graph, unsigned size, const Context& context) {
  return CensusPlan(graph, size, context).rows();
}

}  // namespace camelot
