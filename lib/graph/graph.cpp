#include "camelot/graph/graph.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <numeric>
#include <string_view>

#include "camelot/core/detail/huge_pages.hpp"
#include "camelot/core/error.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "graph/forms.hpp"
#include "graph/graph_access.hpp"

namespace camelot {

// An entry is a neighbour, with the link to it in the low `kLinkBits` bits, so one sort brings the
// two arcs of a pair together.
template <unsigned kLinkBits>
std::shared_ptr<Graph::Lists> Graph::sorted_lists(std::size_t vertex_count,
                                                  const std::vector<Edge>& edges) {
  if (vertex_count > kMaxVertices) {
    throw InvalidArgument(
        detail::text("a graph may have at most {} vertices, got {}", kMaxVertices, vertex_count));
  }
  const auto entry = [](Vertex v, Link link) {
    return v << kLinkBits | static_cast<Vertex>(link) % (1U << kLinkBits);
  };
  auto lists = std::make_shared<Lists>();
  auto& [starts, entries] = *lists;
  detail::resize_on_huge_pages(starts, vertex_count + 1);
  for (const auto& [u, v] : edges) {
    if (std::max(u, v) >= vertex_count) throw_not_vertex(std::max(u, v), vertex_count);
    if (u == v) continue;
    ++starts[u];
    ++starts[v];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  detail::resize_on_huge_pages(entries, starts.back());
  // Each list fills from its end, so sorted input gives sorted lists.
  for (auto i = edges.size(); i-- > 0;) {
    const auto [u, v] = edges[i];
    if (u == v) continue;
    entries[--starts[u]] = entry(v, Link::out);
    entries[--starts[v]] = entry(u, Link::in);
  }
  std::size_t kept = 0;
  for (std::size_t v = 0; v < vertex_count; ++v) {
    Vertex* first = entries.data() + starts[v];
    Vertex* last = entries.data() + starts[v + 1];
    if (!std::is_sorted(first, last)) std::sort(first, last);
    starts[v] = kept;
    for (; first != last; ++first) {
      if (kept == starts[v] || (entries[kept - 1] ^ *first) >> kLinkBits != 0) {
        entries[kept++] = *first;
      } else {
        entries[kept - 1] |= *first;
      }
    }
  }
  starts.back() = kept;
  entries.resize(kept);
  entries.shrink_to_fit();
  return lists;
}

Graph::Graph(std::size_t vertex_count, const std::vector<Edge>& edges)
    : lists_(sorted_lists<0>(vertex_count, edges)),
      plain_forms_(std::make_shared<detail::GraphForms>()),
      forms_(plain_forms_) {}

Graph Graph::directed(std::size_t vertex_count, const std::vector<Edge>& arcs) {
  constexpr unsigned kLinkBits = 2;
  static_assert(kMaxVertices << kLinkBits <= std::numeric_limits<Vertex>::max());
  auto lists = sorted_lists<kLinkBits>(vertex_count, arcs);
  std::vector<Link> links(lists->neighbours.size());
  for (auto link = links.begin(); Vertex& entry : lists->neighbours) {
    *link++ = static_cast<Link>(entry % (1U << kLinkBits));
    entry >>= kLinkBits;
  }
  Graph graph;
  graph.lists_ = std::move(lists);
  graph.plain_forms_ = std::make_shared<detail::GraphForms>();
  graph.forms_ = std::make_shared<detail::GraphForms>();
  graph.links_ = std::make_shared<const std::vector<Link>>(std::move(links));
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
  const std::uint32_t kind = (graph.is_directed() ? kDirected : 0) +
                             (graph.is_coloured() ? kColoured : 0) +
                             (graph.has_edge_colours() ? kEdgesColoured : 0);
  std::vector<std::uint32_t> words;
  const auto n = static_cast<std::uint32_t>(graph.vertex_count());
  words = {n};
  if (kind != 0) words = {kNotPlain, kind, n, edge_count_word(graph.edge_count())};
  words.reserve(words.size() + (kind == 0 ? 2 : 3) * graph.edge_count());
  for (Vertex u = 0; u < graph.vertex_count(); ++u) {
    const auto around = graph.neighbours(u);
    for (std::size_t i = 0; i < around.size(); ++i) {
      if (around[i] < u) continue;
      words.push_back(u);
      words.push_back(around[i]);
      if (kind == 0) continue;
      words.push_back(
          static_cast<std::uint32_t>(graph.is_directed() ? graph.links(u)[i] : Link::mutual));
    }
  }
  const auto add_names = [&](std::span<const std::string> names) {
    words.push_back(names.size());
    for (const auto& name : names) {
      words.push_back(name.size());
      for (const char byte : name) words.push_back(static_cast<unsigned char>(byte));
    }
  };
  words.insert(words.end(), graph.colours().begin(), graph.colours().end());
  if (graph.is_coloured()) add_names(graph.colour_names());
  if (!graph.has_edge_colours()) return words;
  for (const auto& [u, v] : graph.arcs()) {
    const auto colours = graph.edge_colours(u, v);
    words.push_back(colours.size());
    words.insert(words.end(), colours.begin(), colours.end());
  }
  add_names(graph.edge_colour_names());
  return words;
}

Digest Graph::digest() const {
  static_assert(std::endian::native == std::endian::little);
  const auto words = detail::GraphAccess::words(*this);
  return detail::sha256(std::as_bytes(std::span(words)));
}

void Graph::throw_not_vertex(Vertex v, std::size_t vertex_count) {
  throw InvalidArgument(
      detail::text("a graph of {} vertices, numbered from 0, has no vertex {}", vertex_count, v));
}

void Graph::throw_not_square(std::size_t side, std::size_t row, std::size_t length) {
  throw InvalidArgument(detail::text(
      "an adjacency matrix must be square, but it has {} rows and row {} has {} entries", side, row,
      length));
}

Graph detail::GraphAccess::side_by_side(std::span<const Graph> graphs) {
  auto lists = std::make_shared<Graph::Lists>(Graph::Lists{{0}, {}});
  std::vector<Link> all_links;
  std::vector<std::string> colours, edge_colours;
  std::vector<Edge> coloured;
  for (const Graph& graph : graphs) {
    const std::size_t vertices = lists->starts.size() - 1, arcs = lists->neighbours.size();
    for (const auto end : starts(graph).subspan(1)) lists->starts.push_back(arcs + end);
    for (const Vertex v : neighbours(graph)) lists->neighbours.push_back(vertices + v);
    all_links.insert(all_links.end(), links(graph).begin(), links(graph).end());
    for (const auto colour : graph.colours()) colours.push_back(graph.colour_names()[colour]);
    list_edge_colours(graph, vertices, coloured, edge_colours);
  }
  Graph all;
  all.lists_ = std::move(lists);
  all.plain_forms_ = std::make_shared<GraphForms>();
  all.forms_ = graphs[0].is_directed() ? std::make_shared<GraphForms>() : all.plain_forms_;
  if (graphs[0].is_directed())
    all.links_ = std::make_shared<const std::vector<Link>>(std::move(all_links));
  if (graphs[0].has_edge_colours()) all = all.with_edge_colours(coloured, edge_colours);
  return graphs[0].is_coloured() ? all.with_colours(colours) : all;
}

// Each vertex in turn is appended to its neighbours' lists, so those come out sorted.
Graph detail::GraphAccess::renumbered(const Graph& graph, std::span<const Vertex> order) {
  auto lists = std::make_shared<Graph::Lists>();
  auto& [starts, neighbours] = *lists;
  std::vector<std::size_t> ends;  // By the old numbers.
  resize_on_huge_pages(ends, order.size());
  resize_on_huge_pages(starts, order.size() + 1);
  for (std::size_t v = 0; v < order.size(); ++v) {
    ends[order[v]] = starts[v];
    starts[v + 1] = starts[v] + graph.neighbours(order[v]).size();
  }
  resize_on_huge_pages(neighbours, starts.back());
  std::vector<Link> links(graph.is_directed() ? starts.back() : 0);
  const Graph::EdgeColouring* const painted = graph.edge_colouring_.get();
  const auto repainted = painted ? std::make_shared<Graph::EdgeColouring>(*painted) : nullptr;
  for (Vertex v = 0; v < order.size(); ++v) {
    // In a large graph each end is a miss in the cache, and so is the place that it points to.
    if (order.size() > kCachedVertices && v + 4 < order.size()) {
      __builtin_prefetch(graph.neighbours(order[v + 4]).data());
      for (const Vertex u : graph.neighbours(order[v + 2])) __builtin_prefetch(&ends[u]);
      for (const Vertex u : graph.neighbours(order[v + 1]))
        __builtin_prefetch(&neighbours[ends[u]], 1);
    }
    const auto around = graph.neighbours(order[v]);
    const auto kinds = graph.links(order[v]);
    for (std::size_t i = 0; i < kinds.size(); ++i) links[ends[around[i]]] = reversed(kinds[i]);
    for (std::size_t i = 0; painted != nullptr && i < around.size(); ++i) {
      repainted->kinds[ends[around[i]]] =
          painted->reverses[painted->kinds[graph.lists_->starts[order[v]] + i]];
    }
    for (const Vertex u : around) neighbours[ends[u]++] = v;
  }
  Graph result;
  result.lists_ = std::move(lists);
  result.edge_colouring_ = repainted;
  if (graph.is_directed())
    result.links_ = std::make_shared<const std::vector<Link>>(std::move(links));
  if (graph.is_coloured()) {
    auto colouring = std::make_shared<Graph::Colouring>(*graph.colouring_);
    for (Vertex v = 0; v < order.size(); ++v) colouring->colours[v] = graph.colours()[order[v]];
    result.colouring_ = std::move(colouring);
  }
  return result;
}

}  // namespace camelot
