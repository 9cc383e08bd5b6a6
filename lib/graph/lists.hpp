// Building a graph's sorted lists on all threads.
#pragma once

#include <functional>

#include "graph/bulk.hpp"
#include "graph/graph_access.hpp"

namespace camelot::detail {

// The arrays of a graph that is held in memory.
struct OwnLists {
  Bulk<std::size_t> starts;
  Bulk<Vertex> neighbours;
  Bulk<Link> links;  // Empty unless it is directed.

  [[nodiscard]] Graph graph(bool directed, bool lasting = true) &&;
};

// A pair in one word, which sorts by the lesser end and then the greater. The low bits hold the
// link from the lesser.
struct PairKey {
  static constexpr unsigned kHighShift = 2, kLowShift = 33;
  static_assert(Graph::kMaxVertices <= std::size_t{1} << (kLowShift - kHighShift));

  [[nodiscard]] static std::uint64_t of(Vertex u, Vertex v, Link link) {
    // Which end is the lesser cannot be predicted, so there is no branch on it.
    const auto key = [](std::uint64_t first, std::uint64_t second, Link between) {
      return first << kLowShift | second << kHighShift | static_cast<unsigned>(between);
    };
    return std::min(key(u, v, link), key(v, u, reversed(link)));
  }
  [[nodiscard]] static Vertex low(std::uint64_t key) { return key >> kLowShift; }
  [[nodiscard]] static Vertex high(std::uint64_t key) {
    return key >> kHighShift & (Graph::kMaxVertices - 1);
  }
  [[nodiscard]] static Link link(std::uint64_t key) { return static_cast<Link>(key & 3); }
};

// Pairs in any order, with any loops and repeats.
struct PairSource {
  std::size_t vertex_count = 0, size = 0;
  // Gives the keys from number `first` on. Threads call it at once, and twice for each pair.
  std::function<void(std::size_t first, std::span<std::uint64_t> keys)> keys;
  // Called once the pairs are no longer needed.
  std::function<void()> release = [] {};
  // If given, build_lists() sets it to whether every arc's reverse is listed too.
  bool* is_symmetric = nullptr;
};

// Throws InvalidArgument if there are too many.
void require_vertex_count(std::size_t vertex_count);

// Its keys, in order of their ends.
[[nodiscard]] Bulk<std::uint64_t> sorted_keys(const PairSource& listing, const Context& context);

// It takes time O(n + pairs). The most memory held at once, besides the listing's own before that
// is released, is lists_bytes().
[[nodiscard]] Graph build_lists(const PairSource& listing, bool directed, const Context& context);
[[nodiscard]] inline double lists_bytes(std::size_t vertex_count, std::size_t pairs,
                                        bool directed) {
  return 12.0 * vertex_count + (directed ? 17.0 : 14.0) * pairs;
}

}  // namespace camelot::detail
