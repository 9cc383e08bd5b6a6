#include "camelot/count/orbits.hpp"

#include <algorithm>

#include "camelot/core/error.hpp"
#include "camelot/count/census.hpp"
#include "camelot/field/wide_uint.hpp"
#include "core/text.hpp"
#include "count/analysis/graphlets.hpp"
#include "count/plan/planner.hpp"
#include "graph/restating.hpp"

namespace camelot {
namespace detail {

class OrbitWriter {
 public:
  static OrbitCounts count(const Graph& graph, unsigned size, Per per, const Context& context) {
    const Query query = orbit_query(size, per);
    Integers values = Planner(graph.plain(), query, without_demand(context)).run().values;
    values.narrow();
    if (values.width > 2)
      throw ResourceError("a count reaches 2^128; a QueryPlan of orbit_query() holds it");
    OrbitCounts table;
    table.columns_ = query.patterns.size();
    for (std::size_t i = 0; values.width == 2 && i < values.size(); ++i) {
      if (values[i][1] != 0) table.high_words_.push_back({i, values[i][1]});
      values.words[i] = values[i][0];
    }
    values.words.resize(values.size());
    table.low_words_ = std::move(values.words);
    return table;
  }
};

namespace {

constexpr unsigned kMostGraphlet = 5, kMostOrbit = 6, kMostDirectedOrbit = 4;

// One for each orbit of the pattern, if it is connected.
void add_orbits(const Pattern& pattern, Per per, Query& query) {
  const Shape shape = Shape::of(pattern);
  if (!shape.is_connected()) return;
  Places places(shape);
  for (unsigned u = 0; u < shape.size; ++u) {
    for (const unsigned v : Members(per == Per::vertex ? 1U << u : shape.rows[u])) {
      if (shape.link(u, v) == Link::in || !places.is_new(u, v)) continue;
      if (per == Per::edge) (void)places.is_new(v, u);
      query.patterns.push_back(led_by(pattern, u, v));
    }
  }
}

Pattern orbit_pattern(Per per, std::size_t orbit) {
  static const Query of_vertices = orbit_query(kMostOrbit),
                     of_edges = orbit_query(kMostOrbit, Per::edge);
  const auto& patterns = (per == Per::vertex ? of_vertices : of_edges).patterns;
  if (orbit >= patterns.size()) {
    throw InvalidArgument(text("{} orbits are numbered from 0 to {}, got {}",
                               per == Per::vertex ? "vertex" : "edge", patterns.size() - 1, orbit));
  }
  return patterns[orbit];
}

}  // namespace
}  // namespace detail

Query orbit_query(unsigned size, Per per, bool directed) {
  using namespace detail;
  if (per != Per::vertex && per != (directed ? Per::arc : Per::edge))
    throw InvalidArgument("orbits are of vertices, of undirected edges, or of directed arcs");
  const unsigned roots = per == Per::vertex ? 1 : 2,
                 most = directed ? kMostDirectedOrbit : kMostOrbit;
  if (size <= roots || size > most) {
    throw InvalidArgument(text("{}{} orbits have a size from {} to {}, got {}",
                               directed ? "directed " : "", per == Per::vertex ? "vertex" : "edge",
                               roots + 1, most, size));
  }
  Query query{.per = per, .rooted = true};
  if (directed && per == Per::vertex) {
    add_orbits(Pattern::directed(2, {{0, 1}}).induced(), per, query);
    add_orbits(Pattern::directed(2, {{0, 1}, {1, 0}}).induced(), per, query);
  }
  for (const Shape& shape : directed ? std::vector<Shape>() : graphlet_orbits(roots)) {
    if (shape.size <= size) query.patterns.push_back(shape.pattern().induced());
  }
  for (unsigned k = directed ? 3 : kMostGraphlet + 1; k <= size; ++k) {
    for (const Pattern& pattern : census_query(k, directed).patterns)
      add_orbits(pattern, per, query);
  }
  return query;
}

Natural OrbitCounts::at(std::size_t row, std::size_t orbit) const {
  if (row >= rows() || orbit >= columns_) {
    throw InvalidArgument(detail::text("there is no row {} and orbit {} among {} rows of {} orbits",
                                       row, orbit, rows(), columns_));
  }
  const auto index = row * columns_ + orbit;
  const auto high = std::ranges::lower_bound(high_words_, index, {}, &HighWord::index);
  const bool wide = high != high_words_.end() && high->index == index;
  return WideUint<2>{{low_words_[index], wide ? high->word : 0}};
}

OrbitCounts vertex_orbits(const Graph& graph, unsigned size, const Context& context) {
  return detail::OrbitWriter::count(graph, size, Per::vertex, context);
}

OrbitCounts edge_orbits(const Graph& graph, unsigned size, const Context& context) {
  return detail::OrbitWriter::count(graph, size, Per::edge, context);
}

Pattern vertex_orbit_pattern(std::size_t orbit) {
  return detail::orbit_pattern(Per::vertex, orbit);
}

Pattern edge_orbit_pattern(std::size_t orbit) { return detail::orbit_pattern(Per::edge, orbit); }

}  // namespace camelot
