#include "camelot/graph/graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>
#include <numeric>
#include <string_view>

#include "camelot/core/error.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "graph/forms.hpp"
#include "graph/graph_view.hpp"
#include "graph/lists.hpp"
#include "graph/sort_lists.hpp"

namespace camelot {
namespace {

using detail::GraphAccess;
using detail::PairKey;

[[noreturn]] void refuse_vertex(Vertex v, std::size_t vertex_count) {
  throw InvalidArgument(
      detail::text("a graph of {} vertices, numbered from 0, has no vertex {}", vertex_count, v));
}

Graph of_pairs(std::size_t vertex_count, const std::vector<Edge>& pairs, bool directed) {
  const auto keys = [&](std::size_t first, std::span<std::uint64_t> out) {
    for (auto& key : out) {
      const auto [u, v] = pairs[first++];
      if (std::max(u, v) >= vertex_count) refuse_vertex(std::max(u, v), vertex_count);
      key = PairKey::of(u, v, Link::out);
    }
  };
  return detail::build_lists({vertex_count, pairs.size(), keys}, directed, {.threads = 1});
}

// Calls add() with each of the words that Graph::digest() describes.
template <class Add>
void each_word(const Graph& graph, const Add& add) {
  const std::uint32_t kind = (graph.is_directed() ? GraphAccess::kDirected : 0) +
                             (graph.is_coloured() ? GraphAccess::kColoured : 0) +
                             (graph.has_edge_colours() ? GraphAccess::kEdgesColoured : 0);
  if (kind != 0) add(GraphAccess::kNotPlain), add(kind);
  add(graph.vertex_count());
  if (kind != 0) add(GraphAccess::edge_count_word(graph.edge_count()));
  const auto link_at = [&](Vertex u, std::size_t i) {
    return graph.is_directed() ? graph.links(u)[i] : Link::mutual;
  };
  for (Vertex u = 0; u < graph.vertex_count(); ++u) {
    const auto around = graph.neighbours(u);
    for (std::size_t i = std::ranges::lower_bound(around, u) - around.begin(); i < around.size();
         ++i) {
      add(u), add(around[i]);
      if (kind != 0) add(static_cast<std::uint32_t>(link_at(u, i)));
    }
  }
  const auto add_names = [&](std::span<const std::string> names) {
    add(names.size());
    for (const auto& name : names) {
      add(name.size());
      for (const char byte : name) add(static_cast<unsigned char>(byte));
    }
  };
  std::ranges::for_each(graph.colours(), add);
  if (graph.is_coloured()) add_names(graph.colour_names());
  if (!graph.has_edge_colours()) return;
  for (Vertex u = 0; u < graph.vertex_count(); ++u) {
    const auto around = graph.neighbours(u);
    for (std::size_t i = 0; i < around.size(); ++i) {
      if (link_at(u, i) == Link::in) continue;
      const auto colours = graph.edge_colours(u, around[i]);
      add(colours.size());
      std::ranges::for_each(colours, add);
    }
  }
  add_names(graph.edge_colour_names());
}

}  // namespace

Graph::Graph(std::size_t vertex_count, const std::vector<Edge>& edges)
    : Graph(of_pairs(vertex_count, edges, false)) {}

Graph Graph::directed(std::size_t vertex_count, const std::vector<Edge>& arcs) {
  return of_pairs(vertex_count, arcs, true);
}

Graph Graph::from_compressed_rows(std::span<const std::size_t> starts,
                                  std::span<const Vertex> heads, bool directed,
                                  const Context& context) {
  if (starts.empty() || starts.front() != 0 || starts.back() != heads.size() ||
      !std::ranges::is_sorted(starts)) {
    throw InvalidArgument(detail::text(
        "the starts of compressed rows must run from 0 to the {} heads, and never fall",
        heads.size()));
  }
  const std::size_t n = starts.size() - 1;
  detail::require_vertex_count(n);
  detail::require_memory(context, false, detail::lists_bytes(n, heads.size(), directed),
                         "building the graph");
  const auto keys = [&](std::size_t at, std::span<std::uint64_t> out) {
    Vertex u = std::ranges::upper_bound(starts, at) - starts.begin() - 1;
    for (auto& key : out) {
      while (starts[u + 1] <= at) ++u;
      const Vertex v = heads[at++];
      if (v >= n) refuse_vertex(v, n);
      key = PairKey::of(u, v, Link::out);
    }
  };
  return detail::build_lists({n, heads.size(), keys}, directed, context);
}

Graph GraphAccess::adopt(std::span<const std::size_t> starts, std::span<const Vertex> neighbours,
                         std::optional<std::span<const Link>> links,
                         std::shared_ptr<const void> owner, bool lasting) {
  struct Held {
    Graph::Lists lists;
    std::span<const Link> links;
    std::shared_ptr<const void> owner;
  };
  const auto held = std::make_shared<const Held>(
      Held{{starts, neighbours}, links.value_or(std::span<const Link>()), std::move(owner)});
  Graph graph;
  graph.lists_ = {held, &held->lists};
  if (links) graph.links_ = {held, &held->links};
  if (!lasting) return graph;
  graph.plain_forms_ = std::make_shared<GraphForms>();
  graph.forms_ = links ? std::make_shared<GraphForms>() : graph.plain_forms_;
  return graph;
}

Graph Graph::with_colours(const std::vector<std::string>& colours) const {
  if (colours.size() != vertex_count()) {
    throw InvalidArgument(detail::text("a graph of {} vertices needs as many colours, got {}",
                                       vertex_count(), colours.size()));
  }
  std::map<std::string_view, std::uint32_t> places;
  for (const auto& name : colours) places.try_emplace(name);
  auto colouring = std::make_shared<Colouring>();
  for (auto& [name, place] : places) {
    place = colouring->names.size();
    colouring->names.emplace_back(name);
  }
  for (const auto& name : colours) colouring->colours.push_back(places[name]);
  Graph graph = *this;
  graph.colouring_ = std::move(colouring);
  graph.forms_ = std::make_shared<detail::GraphForms>();
  return graph;
}

Graph Graph::with_sides(std::vector<bool> second) const {
  if (second.size() != vertex_count()) {
    throw InvalidArgument(detail::text("a graph of {} vertices needs a side for each, got {}",
                                       vertex_count(), second.size()));
  }
  Graph graph = *this;
  graph.sides_ = std::make_shared<const std::vector<bool>>(std::move(second));
  return graph;
}

Link Graph::link(Vertex u, Vertex v) const {
  if (!adjacent(u, v)) return Link::none;
  if (!is_directed()) return Link::mutual;
  const auto around = neighbours(u);
  return links(u)[std::ranges::lower_bound(around, v) - around.begin()];
}

std::vector<Edge> Graph::arcs() const {
  std::vector<Edge> pairs;
  for (Vertex u = 0; u < vertex_count(); ++u) {
    const auto around = neighbours(u);
    for (std::size_t i = 0; i < around.size(); ++i) {
      if (!is_directed() || links(u)[i] != Link::in) pairs.emplace_back(u, around[i]);
    }
  }
  return pairs;
}

bool Graph::adjacent(Vertex u, Vertex v) const {
  const auto of_u = neighbours(u);
  const auto of_v = neighbours(v);
  return of_u.size() < of_v.size() ? std::ranges::binary_search(of_u, v)
                                   : std::ranges::binary_search(of_v, u);
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> pairs;
  pairs.reserve(edge_count());
  for (Vertex u = 0; u < vertex_count(); ++u) {
    for (const Vertex v : neighbours(u)) {
      if (u < v) pairs.emplace_back(u, v);
    }
  }
  return pairs;
}

std::uint32_t detail::GraphAccess::edge_count_word(std::size_t edges) {
  if (edges <= std::numeric_limits<std::uint32_t>::max()) return edges;
  throw ResourceError(text(
      "the digest of a directed or coloured graph takes fewer than 2^32 edges, and this has {}",
      edges));
}

std::vector<std::uint32_t> detail::GraphAccess::words(const Graph& graph) {
  std::vector<std::uint32_t> words;
  words.reserve(1 + 2 * graph.edge_count());
  each_word(graph, [&](std::uint32_t word) { words.push_back(word); });
  return words;
}

Digest Graph::digest() const {
  static_assert(std::endian::native == std::endian::little);
  detail::Sha256 hash;
  std::array<std::uint32_t, 1 << 12> block;
  std::size_t size = 0;
  const auto flush = [&] {
    hash.add(std::as_bytes(std::span(block).first(std::exchange(size, 0))));
  };
  each_word(*this, [&](std::uint32_t word) {
    block[size++] = word;
    if (size == block.size()) flush();
  });
  flush();
  return hash.finish();
}

void Graph::throw_not_vertex(Vertex v, std::size_t vertex_count) { refuse_vertex(v, vertex_count); }

void Graph::throw_not_square(std::size_t side, std::size_t row, std::size_t length) {
  throw InvalidArgument(detail::text(
      "an adjacency matrix must be square, but it has {} rows and row {} has {} entries", side, row,
      length));
}

Graph detail::GraphAccess::side_by_side(std::span<const Graph> graphs) {
  OwnLists lists{{0}, {}, {}};
  std::vector<std::string> colours, edge_colours;
  std::vector<Edge> coloured;
  for (const Graph& graph : graphs) {
    const std::size_t vertices = lists.starts.size() - 1, arcs = lists.neighbours.size();
    for (const auto end : starts(graph).subspan(1)) lists.starts.push_back(arcs + end);
    for (const Vertex v : neighbours(graph)) lists.neighbours.push_back(vertices + v);
    lists.links.insert(lists.links.end(), links(graph).begin(), links(graph).end());
    for (const auto colour : graph.colours()) colours.push_back(graph.colour_names()[colour]);
    list_edge_colours(graph, vertices, coloured, edge_colours);
  }
  Graph all = std::move(lists).graph(graphs[0].is_directed());
  if (graphs[0].has_edge_colours()) all = all.with_edge_colours(coloured, edge_colours);
  return graphs[0].is_coloured() ? all.with_colours(colours) : all;
}

Graph detail::GraphAccess::renumbered(const Graph& graph, std::span<const Vertex> order,
                                      const Context& context) {
  constexpr std::size_t kTaskArcs = 1 << 14, kAhead = 4;
  const std::size_t n = order.size(), arcs = 2 * graph.edge_count();
  const auto old_starts = starts(graph);
  const auto old_heads = neighbours(graph);
  const auto old_links = links(graph);
  OwnLists lists{Bulk<std::size_t>(n + 1), Bulk<Vertex>(arcs), Bulk<Link>(old_links.size())};
  Bulk<Vertex> ranks(n);
  lists.starts[0] = 0;
  parallel_ranges(context, n, kBulkGrain, [&](std::size_t begin, std::size_t end) {
    for (auto v = begin; v < end; ++v) {
      ranks[order[v]] = v;
      lists.starts[v + 1] = old_starts[order[v] + 1] - old_starts[order[v]];
    }
  });
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  const Graph::EdgeColouring* const painted = graph.edge_colouring_.get();
  const auto repainted = painted ? std::make_shared<Graph::EdgeColouring>(*painted) : nullptr;
  const bool has_more = painted != nullptr || !old_links.empty();
  const auto first_from = [&](std::size_t arc) -> std::size_t {
    return std::ranges::lower_bound(lists.starts, arc) - lists.starts.begin();
  };
  parallel_ranges(context, arcs, kTaskArcs, [&](std::size_t begin, std::size_t end) {
    const std::size_t first = first_from(begin), past = first_from(end);
    Vertex* const heads = lists.neighbours.data();
    // Each loop has one kind of miss, so that many are under way at once.
    for (std::size_t v = first; v < past; ++v) {
      if (v + 2 * kAhead < past) __builtin_prefetch(&old_starts[order[v + 2 * kAhead]]);
      if (v + kAhead < past) __builtin_prefetch(old_heads.data() + old_starts[order[v + kAhead]]);
      std::ranges::copy(graph.neighbours(order[v]), heads + lists.starts[v]);
    }
    for (Vertex& u : std::span(heads + lists.starts[first], heads + lists.starts[past]))
      u = ranks[u];
    sort_lists({&lists.starts[first], past - first + 1}, heads);
    const GraphView view{.starts = lists.starts.data(), .lists = heads};
    for (Vertex v = first; has_more && v < past; ++v) {
      for (auto old = old_starts[order[v]]; old < old_starts[order[v] + 1]; ++old) {
        const std::size_t place = lists.starts[v] + view.place(v, ranks[old_heads[old]]);
        if (!old_links.empty()) lists.links[place] = old_links[old];
        if (painted != nullptr) repainted->kinds[place] = painted->kinds[old];
      }
    }
  });
  Graph result = std::move(lists).graph(graph.is_directed(), /*lasting=*/false);
  result.edge_colouring_ = repainted;
  if (graph.is_coloured()) {
    auto colouring = std::make_shared<Graph::Colouring>(*graph.colouring_);
    for (Vertex v = 0; v < n; ++v) colouring->colours[v] = graph.colours()[order[v]];
    result.colouring_ = std::move(colouring);
  }
  return result;
}

}  // namespace camelot
