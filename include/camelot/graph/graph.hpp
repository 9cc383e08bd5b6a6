/// @file
/// @brief Simple graphs, with directions and colours if wanted.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/digest.hpp"

namespace camelot {
namespace detail {
struct GraphAccess;
class GraphForms;
}  // namespace detail

/// @brief A vertex's number, from 0.
using Vertex = std::uint32_t;
/// @brief Two vertices, in either order.
using Edge = std::pair<Vertex, Vertex>;

/// @brief How a vertex u is joined to a vertex v. An undirected edge is a mutual pair.
enum class Link : std::uint8_t {
  none = 0,    ///< Not at all.
  out = 1,     ///< By an arc from u to v only.
  in = 2,      ///< By an arc from v to u only.
  mutual = 3,  ///< By both arcs.
};

/// @brief A simple graph on the vertices 0 .. n-1, in 8 bytes a vertex and 8 an edge.
///
/// It is undirected and has no colours, unless made by directed(), with_colours() or
/// with_edge_colours(). In a directed
/// graph, an edge is a pair that is joined in either direction or both.
///
/// It never changes once built, so copies share their storage and cost O(1). They also share what
/// counts leave for later ones: the graph in another order, which takes as much memory again, and a
/// copy on the GPU. Only the four graphs used last keep those, until release_gpu_memory().
/// @snippet snippets_test.cpp graphs
class Graph {
 public:
  /// @brief The most vertices that a graph may have.
  static constexpr std::size_t kMaxVertices = std::size_t{1} << 31;

  /// @brief The graph with no vertices.
  Graph() = default;
  /// @brief The graph with these edges, in time O(n + edges) on one thread. Loops are dropped and
  /// repeated edges merged.
  /// @throws InvalidArgument if `vertex_count` exceeds kMaxVertices, or an edge names a vertex that
  /// is not below `vertex_count`.
  Graph(std::size_t vertex_count, const std::vector<Edge>& edges);
  /// @brief The graph that joins u and v where `rows[u][v]` or `rows[v][u]` is not zero, in time
  /// O(n^2). The diagonal is ignored.
  /// @param rows Any range of ranges of numbers, such as a vector of vectors.
  /// @throws InvalidArgument if the matrix is not square.
  template <class Rows = std::vector<std::vector<int>>>
  [[nodiscard]] static Graph from_adjacency_matrix(const Rows& rows) {
    const std::size_t side = std::size(rows);
    std::vector<Edge> edges;
    Vertex u = 0;
    for (const auto& row : rows) {
      if (std::size(row) != side) throw_not_square(side, u, std::size(row));
      Vertex v = 0;
      for (const auto& entry : row) {
        if (entry != 0) edges.emplace_back(u, v);
        ++v;
      }
      ++u;
    }
    return {side, edges};
  }

  /// @brief The graph that joins each vertex v to `heads[i]`, for i from `starts[v]` up to
  /// `starts[v + 1]`, as in a sparse matrix's compressed rows. An edge may be listed from either
  /// end or both, in any order. Loops are dropped and repeats merged, in time O(n + heads) on all
  /// threads, and the arrays are not kept.
  /// @param starts n + 1 places, which run from 0 to the number of heads and never fall.
  /// @param heads The rows, end to end.
  /// @param directed Whether each entry is an arc from its row's vertex.
  /// @param context Its threads, memory budget and cancellation flag apply.
  /// @throws InvalidArgument if `starts` is not so, n exceeds kMaxVertices, or a head is no vertex.
  [[nodiscard]] static Graph from_compressed_rows(std::span<const std::size_t> starts,
                                                  std::span<const Vertex> heads,
                                                  bool directed = false,
                                                  const Context& context = {});

  /// @brief The directed graph with an arc from the first vertex of each pair to the second. It
  /// has the constructor's cost and errors, and takes 2 more bytes an edge.
  [[nodiscard]] static Graph directed(std::size_t vertex_count, const std::vector<Edge>& arcs);
  /// @brief The same graph, with vertex v in the colour named `colours[v]`, in time O(n log n).
  /// @throws InvalidArgument unless there is one name for each vertex.
  [[nodiscard]] Graph with_colours(const std::vector<std::string>& colours) const;
  /// @brief The same graph, where the edge `pairs[i]`, or that arc if it is directed, has the
  /// colour named `colours[i]`. One may be listed with several colours, or with none. It takes time
  /// O(p log p) for p pairs, and 8 more bytes an edge.
  /// @throws InvalidArgument unless there is one name for each pair, and the graph has each pair.
  [[nodiscard]] Graph with_edge_colours(const std::vector<Edge>& pairs,
                                        const std::vector<std::string>& colours) const;
  /// @brief The same graph, known to have two sides, such as users and films. `second[v]` says
  /// whether v is on the second. Only motifs() uses them: they are no part of digest() or of `==`.
  /// @throws InvalidArgument unless there is one entry for each vertex.
  [[nodiscard]] Graph with_sides(std::vector<bool> second) const;
  /// @brief The same vertices and edges, with no directions, colours or sides, in time O(1).
  [[nodiscard]] Graph plain() const noexcept {
    Graph graph;
    graph.lists_ = lists_;
    graph.name_order_ = name_order_;
    graph.forms_ = graph.plain_forms_ = plain_forms_;
    return graph;
  }

  /// @brief n.
  [[nodiscard]] std::size_t vertex_count() const noexcept {
    return lists_ ? lists_->starts.size() - 1 : 0;
  }
  /// @brief The number of edges.
  [[nodiscard]] std::size_t edge_count() const noexcept {
    return lists_ ? lists_->neighbours.size() / 2 : 0;
  }
  /// @brief The neighbours of `v`, in increasing order. Valid while any copy of the graph lives.
  /// @throws InvalidArgument if `v` is not a vertex.
  [[nodiscard]] std::span<const Vertex> neighbours(Vertex v) const {
    if (v >= vertex_count()) throw_not_vertex(v, vertex_count());
    const Vertex* all = lists_->neighbours.data();
    return {all + lists_->starts[v], all + lists_->starts[v + 1]};
  }
  /// @brief Whether `u` and `v` are joined, in O(log degree).
  /// @throws InvalidArgument if either is not a vertex.
  [[nodiscard]] bool adjacent(Vertex u, Vertex v) const;
  /// @brief The pairs u < v that are joined, sorted, in time O(n + edges).
  [[nodiscard]] std::vector<Edge> edges() const;

  /// @brief Whether it was made by directed().
  [[nodiscard]] bool is_directed() const noexcept { return links_ != nullptr; }
  /// @brief How `u` is joined to `v`, in O(log degree).
  /// @throws InvalidArgument if either is not a vertex.
  [[nodiscard]] Link link(Vertex u, Vertex v) const;
  /// @brief How `v` is joined to each of neighbours(); empty if the graph is undirected.
  /// @throws InvalidArgument if `v` is not a vertex.
  [[nodiscard]] std::span<const Link> links(Vertex v) const {
    const auto degree = neighbours(v).size();
    return links_ ? links_->subspan(lists_->starts[v], degree) : std::span<const Link>();
  }
  /// @brief The arcs, sorted, in time O(n + edges). An undirected edge gives two.
  [[nodiscard]] std::vector<Edge> arcs() const;

  /// @brief Whether it was made by with_colours().
  [[nodiscard]] bool is_coloured() const noexcept { return colouring_ != nullptr; }
  /// @brief The distinct names of the colours, in bytewise order.
  [[nodiscard]] std::span<const std::string> colour_names() const noexcept {
    return colouring_ ? colouring_->names : std::span<const std::string>();
  }
  /// @brief Each vertex's colour, as a place in colour_names(); empty if there are no colours.
  [[nodiscard]] std::span<const std::uint32_t> colours() const noexcept {
    return colouring_ ? colouring_->colours : std::span<const std::uint32_t>();
  }

  /// @brief Whether it was made by with_edge_colours().
  [[nodiscard]] bool has_edge_colours() const noexcept { return edge_colouring_ != nullptr; }
  /// @brief The distinct names of the edges' colours, in bytewise order.
  [[nodiscard]] std::span<const std::string> edge_colour_names() const noexcept {
    return edge_colouring_ ? edge_colouring_->names : std::span<const std::string>();
  }
  /// @brief The colours of the edge or arc from `u` to `v`, as rising places in
  /// edge_colour_names(), in O(log degree). It is empty if there is no such arc.
  /// @throws InvalidArgument if either is not a vertex.
  [[nodiscard]] std::span<const std::uint32_t> edge_colours(Vertex u, Vertex v) const;

  /// @brief What with_sides() was given; null if it was not called.
  [[nodiscard]] const std::vector<bool>* sides() const noexcept { return sides_.get(); }

  /// @brief SHA-256 of n and the sorted pairs u < v, all as little-endian 32-bit words. It takes
  /// time O(n + edges), and makes no copy of them.
  ///
  /// With directions or colours, the words are instead: 2^32 - 1, which no n is; 1 if directed plus
  /// 2 if coloured plus 4 if its edges are; n; the number of edges; u, v and link(u, v) for each
  /// sorted pair u < v; and if coloured, colours(), the number of names, and each name's length and
  /// its bytes, one a word. Edge colours add the length and the members of edge_colours() for each
  /// of arcs(), and their names likewise.
  /// @throws ResourceError if it has directions or colours, and 2^32 edges or more.
  [[nodiscard]] Digest digest() const;

  /// @brief Whether the two have the same vertices, edges, directions and colours, in time O(n +
  /// edges).
  friend bool operator==(const Graph& a, const Graph& b) noexcept {
    return a.vertex_count() == b.vertex_count() &&
           (a.vertex_count() == 0 || *a.lists_ == *b.lists_) &&
           (a.links_ && b.links_ ? std::ranges::equal(*a.links_, *b.links_)
                                 : a.links_ == b.links_) &&
           same(a.colouring_, b.colouring_) && same(a.edge_colouring_, b.edge_colouring_);
  }

 private:
  friend struct detail::GraphAccess;

  // The pointers to these and to the links also own the arrays, which may be a mapped file.
  struct Lists {
    std::span<const std::size_t> starts;
    std::span<const Vertex> neighbours;
    bool operator==(const Lists& other) const {
      return std::ranges::equal(starts, other.starts) &&
             std::ranges::equal(neighbours, other.neighbours);
    }
  };

  struct Colouring {
    std::vector<std::string> names;
    std::vector<std::uint32_t> colours;
    bool operator==(const Colouring&) const = default;
  };

  // An ordered pair's kind is the colours of its arc and of the reverse. Kind 0 has none.
  struct EdgeColouring {
    std::vector<std::string> names;
    std::vector<std::vector<std::uint32_t>> colours;  // Of each kind's arc.
    std::vector<std::uint32_t> reverses, kinds;       // Of each kind; and beside the neighbours.
    bool operator==(const EdgeColouring&) const = default;
  };

  template <class Pointer>
  static bool same(const Pointer& a, const Pointer& b) noexcept {
    return a && b ? *a == *b : a == b;
  }
  [[noreturn]] static void throw_not_vertex(Vertex v, std::size_t vertex_count);
  [[noreturn]] static void throw_not_square(std::size_t side, std::size_t row, std::size_t length);

  std::shared_ptr<const Lists> lists_;
  std::shared_ptr<const std::span<const Link>> links_;  // Beside the neighbours.
  std::shared_ptr<const Colouring> colouring_;
  std::shared_ptr<const EdgeColouring> edge_colouring_;
  std::shared_ptr<const std::vector<bool>> sides_;
  std::shared_ptr<const std::vector<Vertex>> name_order_;
  std::shared_ptr<detail::GraphForms> plain_forms_, forms_;  // Those of plain(), and its own.
};

}  // namespace camelot
