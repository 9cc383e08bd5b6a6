// A graph renumbered by degree, which is what keeps a search from wandering through hubs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "camelot/core/context.hpp"
#include "graph/graph_view.hpp"

namespace camelot::detail {

enum class Ranking : std::uint8_t {
  // Ties go by number. Sumcheck certificates store these three values.
  by_number = 0,
  rising_degree = 1,
  falling_degree = 2,
  // Each vertex has the least degree among those up to it, or no more than the degeneracy. So it
  // has at most that many earlier neighbours (Matula and Beck, 1983).
  degeneracy = 3,
};

// The vertex of each rank, in time O(n), or O(n + edges) for the degeneracy order.
[[nodiscard]] std::vector<Vertex> rank_order(const Graph& graph, Ranking ranking);

// Every vertex here is a rank. No vertex has more than sqrt(2 * edges) neighbours on its side of
// higher degree (Chiba and Nishizeki, 1985).
class RankedGraph {
 public:
  // Takes time O(n + edges). Arcs and colours are kept.
  RankedGraph(const Graph& graph, Ranking ranking, const Context& context);
  // The one that the graph keeps. The ranking is not by number.
  [[nodiscard]] static std::shared_ptr<const RankedGraph> of(const Graph& graph, Ranking ranking,
                                                             const Context& context);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] GraphView view() const;
  [[nodiscard]] Ranking ranking() const { return ranking_; }
  [[nodiscard]] std::size_t vertex_count() const { return order_.size(); }
  // The input's number for the vertex.
  [[nodiscard]] Vertex original(Vertex v) const { return order_[v]; }
  // The rank of each of the input's vertices.
  [[nodiscard]] std::vector<Vertex> ranks() const;

  // These are sorted, and unchecked.
  [[nodiscard]] std::span<const Vertex> neighbours(Vertex v) const {
    return {lists_ + starts_[v], lists_ + starts_[v + 1]};
  }
  [[nodiscard]] std::span<const Vertex> earlier(Vertex v) const {
    return {lists_ + starts_[v], earlier_[v]};
  }
  [[nodiscard]] std::span<const Vertex> later(Vertex v) const {
    return {lists_ + starts_[v] + earlier_[v], lists_ + starts_[v + 1]};
  }
  // The place of v's first neighbour among all lists.
  [[nodiscard]] std::size_t start(Vertex v) const { return starts_[v]; }
  // Starts to load the bounds of v's lists.
  void prefetch(Vertex v) const {
    __builtin_prefetch(&starts_[v]);
    __builtin_prefetch(&earlier_[v]);
  }

  [[nodiscard]] std::size_t most_earlier() const { return most_earlier_; }
  [[nodiscard]] std::size_t most_later() const { return most_later_; }
  [[nodiscard]] std::size_t most_neighbours() const { return most_neighbours_; }
  // The side of a vertex's list that has the higher degrees.
  [[nodiscard]] std::span<const Vertex> short_side(Vertex v) const {
    return ranking_ >= Ranking::falling_degree ? earlier(v) : later(v);
  }

 private:
  Ranking ranking_;
  std::vector<Vertex> order_, earlier_;
  Graph graph_;
  const std::size_t* starts_;
  const Vertex* lists_;
  std::size_t most_earlier_ = 0, most_later_ = 0, most_neighbours_ = 0;
};

}  // namespace camelot::detail
