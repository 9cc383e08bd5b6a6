// A graph's arrays, for code that copies or builds them whole.
#pragma once

#include <algorithm>
#include <optional>

#include "camelot/core/host_device.hpp"
#include "camelot/graph/graph.hpp"

namespace camelot::detail {

// The same link, seen from its other end.
CAMELOT_HOST_DEVICE constexpr Link reversed(Link link) {
  const auto bits = static_cast<unsigned>(link);
  return static_cast<Link>((bits >> 1 | bits << 1) & 3);
}

// In a graph with more vertices, reads by vertex miss the cache, so loops prefetch.
inline constexpr std::size_t kCachedVertices = 1 << 17;

struct GraphAccess {
  // Vertex v's neighbours and links run from starts[v] to starts[v + 1].
  [[nodiscard]] static std::span<const std::size_t> starts(const Graph& graph) {
    static constexpr std::size_t kNone[] = {0};
    return graph.lists_ ? graph.lists_->starts : std::span<const std::size_t>(kNone);
  }
  [[nodiscard]] static std::span<const Vertex> neighbours(const Graph& graph) {
    return graph.lists_ ? graph.lists_->neighbours : std::span<const Vertex>();
  }
  [[nodiscard]] static std::span<const Link> links(const Graph& graph) {
    return graph.links_ ? *graph.links_ : std::span<const Link>();
  }
  // The place among those of the arc from u to its neighbour v.
  [[nodiscard]] static std::size_t arc(const Graph& graph, Vertex u, Vertex v) {
    const auto around = graph.neighbours(u);
    return starts(graph)[u] + (std::ranges::lower_bound(around, v) - around.begin());
  }
  // Null if its edges have no colours.
  [[nodiscard]] static const auto* edge_colouring(const Graph& graph) {
    return graph.edge_colouring_.get();
  }
  // Appends what with_edge_colours() takes, with `offset` added to each vertex.
  static void list_edge_colours(const Graph& graph, Vertex offset, std::vector<Edge>& arcs,
                                std::vector<std::string>& colours);

  // The vertices in the order of their names, by which certificates number them; null if that is
  // their own order. Like the sides, it is no part of the graph's value.
  [[nodiscard]] static const std::vector<Vertex>* name_order(const Graph& graph) {
    return graph.name_order_.get();
  }
  [[nodiscard]] static Graph with_name_order(Graph graph, std::vector<Vertex> order) {
    graph.name_order_ = std::ranges::is_sorted(order)
                            ? nullptr
                            : std::make_shared<const std::vector<Vertex>>(std::move(order));
    return graph;
  }
  [[nodiscard]] static Graph by_names(const Graph& graph) {
    return graph.name_order_ ? renumbered(graph, *graph.name_order_) : graph;
  }

  // Null if the graph was made by renumbered() or by default, and so keeps nothing.
  [[nodiscard]] static GraphForms* forms(const Graph& graph) { return graph.forms_.get(); }

  // What Graph::digest() is taken of, and a job stores. Unless the graph is plain, they start with
  // kNotPlain and its kind.
  static constexpr std::uint32_t kNotPlain = ~std::uint32_t{0}, kDirected = 1, kColoured = 2,
                                 kEdgesColoured = 4;
  [[nodiscard]] static std::vector<std::uint32_t> words(const Graph& graph);
  // Throws ResourceError if it does not fit.
  [[nodiscard]] static std::uint32_t edge_count_word(std::size_t edges);

  // The graph of these arrays, which are valid and live as long as `owner`. It has links if it is
  // directed. One that is not `lasting` keeps no other forms.
  [[nodiscard]] static Graph adopt(std::span<const std::size_t> starts,
                                   std::span<const Vertex> neighbours,
                                   std::optional<std::span<const Link>> links,
                                   std::shared_ptr<const void> owner, bool lasting = true);
  // The graph with only some of its kinds of colour. It keeps no other forms.
  [[nodiscard]] static Graph with_only(Graph graph, bool colours, bool edge_colours) {
    if (!colours) graph.colouring_ = nullptr;
    if (!edge_colours) graph.edge_colouring_ = nullptr;
    graph.forms_ = nullptr;
    return graph;
  }
  // One graph of all these, which agree in whether they have directions and each kind of colour.
  [[nodiscard]] static Graph side_by_side(std::span<const Graph> graphs);
  // The graph whose vertex i is order[i], which is a permutation, in time O(n + edges).
  [[nodiscard]] static Graph renumbered(const Graph& graph, std::span<const Vertex> order,
                                        const Context& context = {.threads = 1});
};

}  // namespace camelot::detail
