#include "count_peers.hpp"

#include <igraph.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "graph/symmetry.hpp"

namespace camelot::bench {
namespace {

using Word = std::uint64_t;

// `kWords` is the length of a row, or 0 for any length.
template <std::size_t kWords>
class PlainCounter {
 public:
  PlainCounter(const Graph& graph, const Pattern& pattern)
      : shape_(detail::Shape::of(pattern)),
        induced_(pattern.is_induced()),
        shared_(shape_.is_clique()),
        words_((graph.vertex_count() + 63) / 64),
        rows_(graph.vertex_count() * words()),
        sets_(shape_.size * shape_.size * words()) {
    for (const auto& [i, h] : detail::order_conditions(pattern)) ordered_[i][h] = true;
    for (Vertex u = 0; u < graph.vertex_count(); ++u) {
      for (const Vertex v : graph.neighbours(u)) rows_[u * words() + v / 64] |= Word{1} << v % 64;
      for (unsigned slot = 0; slot < shape_.size; ++slot) set(0, slot)[u / 64] |= Word{1} << u % 64;
    }
  }

  std::uint64_t count(unsigned slot, std::size_t first = 0) {
    std::uint64_t copies = 0;
    for (std::size_t w = first; w < words(); ++w) {
      for (const unsigned bit : detail::Members(set(slot, slot)[w])) {
        const unsigned end = shared_ ? slot + 2 : shape_.size;
        std::uint64_t size = 1;
        for (unsigned later = slot + 1; later < end && size != 0; ++later) {
          size = narrow(slot, later, w, bit);
        }
        copies += slot + 2 == shape_.size || size == 0 ? size : count(slot + 1, shared_ ? w : 0);
      }
    }
    return copies;
  }

 private:
  [[nodiscard]] std::size_t words() const { return kWords != 0 ? kWords : words_; }
  Word* set(unsigned placed, unsigned slot) {
    return &sets_[(placed * shape_.size + (shared_ ? 0 : slot)) * words()];
  }

  // Returns the size of what is left.
  std::uint64_t narrow(unsigned slot, unsigned later, std::size_t word, unsigned bit) {
    const Word* __restrict row = &rows_[(word * 64 + bit) * words()];
    const Word* __restrict from = set(slot, later);
    Word* __restrict to = set(slot + 1, later);
    const Word flip = shape_.adjacent(slot, later) ? 0 : ~Word{0};
    const Word free = induced_ ? 0 : flip;
    if (shared_) {  // A clique's search only goes upward.
      std::uint64_t size = std::popcount(to[word] = from[word] & row[word] & ~Word{1} << bit);
      for (auto w = word + 1; w < words(); ++w) size += std::popcount(to[w] = from[w] & row[w]);
      return size;
    }
    for (std::size_t w = 0; w < words(); ++w) to[w] = from[w] & ((row[w] ^ flip) | free);
    to[word] &= ordered_[slot][later] ? ~Word{1} << bit : ~(Word{1} << bit);
    if (ordered_[slot][later]) std::fill_n(to, word, 0);
    std::uint64_t size = 0;
    for (std::size_t w = 0; w < words(); ++w) size += std::popcount(to[w]);
    return size;
  }

  detail::Shape shape_;
  bool induced_;
  bool shared_;  // In a clique, all later vertices have the same candidates.
  std::size_t words_;
  std::vector<Word> rows_, sets_;
  bool ordered_[Pattern::kMaxVertices][Pattern::kMaxVertices] = {};
};

class RuleCounter {
 public:
  RuleCounter(const Graph& graph, const Pattern& pattern) : size_(pattern.vertex_count()) {
    const auto n = static_cast<Vertex>(graph.vertex_count());
    std::vector<Vertex> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](Vertex v) { return graph.neighbours(v).size(); });
    std::vector<char> joined(std::size_t{n} * n);
    for (const auto& [u, v] : graph.arcs()) joined[u * n + v] = 1;
    const auto conditions = detail::order_conditions(pattern);
    for (unsigned j = 0; j < size_; ++j) {
      for (Vertex v = 0; v < n; ++v) sets_[0][j].words[v / 64] |= Word{1} << v % 64;
      for (unsigned i = 0; i < j; ++i) {
        const bool ordered = std::ranges::count(conditions, std::pair(i, j)) != 0;
        const bool edge = pattern.adjacent(i, j), any = !edge && !pattern.is_induced();
        rows_[i][j].resize(n);
        for (Vertex u = 0; u < n; ++u) {
          for (Vertex v = ordered ? u : 0; v < n; ++v) {
            const bool allowed = u != v && (any || edge == (joined[order[u] * n + order[v]] != 0));
            rows_[i][j][u].words[v / 64] |= Word{allowed} << v % 64;
          }
        }
      }
    }
  }

  std::uint64_t count(unsigned slot) {
    std::uint64_t copies = 0;
    for (std::size_t w = 0; w < kWords; ++w) {
      for (const unsigned bit : detail::Members(sets_[slot][slot].words[w])) {
        std::uint64_t size = 1;
        for (unsigned later = slot + 1; later < size_ && size != 0; ++later) {
          const Set& row = rows_[slot][later][64 * w + bit];
          const Set& from = sets_[slot][later];
          Set kept;
          size = 0;
          for (std::size_t i = 0; i < kWords; ++i)
            size += std::popcount(kept.words[i] = from.words[i] & row.words[i]);
          if (slot + 2 < size_) sets_[slot + 1][later] = kept;
        }
        copies += slot + 2 == size_ || size == 0 ? size : count(slot + 1);
      }
    }
    return copies;
  }

 private:
  static constexpr std::size_t kWords = 16;
  struct alignas(64) Set {
    Word words[kWords] = {};
  };

  Set sets_[16][16];
  std::vector<Set> rows_[16][16];
  unsigned size_;
};

// Row v has v's later neighbours.
template <std::size_t kWords>
std::uint64_t cliques_in(const std::array<Word, 3>& set, const std::array<Word, 3>* rows,
                         unsigned wanted) {
  std::uint64_t cliques = 0;
  for (std::size_t w = 0; w < kWords; ++w) {
    for (const unsigned bit : detail::Members(set[w])) {
      std::array<Word, 3> inner{};
      unsigned size = 0;
      for (std::size_t i = 0; i < kWords; ++i)
        size += std::popcount(inner[i] = set[i] & rows[64 * w + bit][i]);
      cliques += wanted == 2         ? size
                 : size + 1 < wanted ? 0
                                     : cliques_in<kWords>(inner, rows, wanted - 1);
    }
  }
  return cliques;
}

class Igraph {
 public:
  explicit Igraph(const Graph& graph) {
    std::vector<igraph_integer_t> ends;
    for (const auto& [u, v] : graph.edges()) ends.insert(ends.end(), {u, v});
    igraph_vector_int_t list;
    igraph_vector_int_init_array(&list, ends.data(), std::ssize(ends));
    igraph_create(&graph_, &list, graph.vertex_count(), IGRAPH_UNDIRECTED);
    igraph_vector_int_destroy(&list);
  }
  Igraph(const Igraph&) = delete;
  Igraph& operator=(const Igraph&) = delete;
  ~Igraph() { igraph_destroy(&graph_); }
  [[nodiscard]] const igraph_t* get() const { return &graph_; }

 private:
  igraph_t graph_{};
};

// The sum of the numbers that `compute` writes to a vector, from position `first` on.
template <class Compute>
std::uint64_t sum_of(const Compute& compute, igraph_integer_t first) {
  igraph_vector_t counts;
  igraph_vector_init(&counts, 0);
  compute(&counts);
  double sum = 0;
  for (auto i = first; i < igraph_vector_size(&counts); ++i) {
    if (!std::isnan(VECTOR(counts)[i])) sum += VECTOR(counts)[i];
  }
  igraph_vector_destroy(&counts);
  return static_cast<std::uint64_t>(sum);
}

}  // namespace

std::uint64_t plain_bitset_count(const Graph& graph, const Pattern& pattern) {
  const auto words = (graph.vertex_count() + 63) / 64;
  if (words == 2) return PlainCounter<2>(graph, pattern).count(0);
  if (words == 4) return PlainCounter<4>(graph, pattern).count(0);
  if (words == 16) return PlainCounter<16>(graph, pattern).count(0);
  return PlainCounter<0>(graph, pattern).count(0);
}

std::uint64_t hubs_first_count(const Graph& graph, const Pattern& pattern) {
  return RuleCounter(graph, pattern).count(0);
}

std::uint64_t edge_bitset_count(const Graph& graph, unsigned size) {
  const auto n = graph.vertex_count();
  std::vector<char> joined(n * n);
  for (const auto& [u, v] : graph.edges()) joined[u * n + v] = 1;
  std::uint64_t cliques = 0;
  std::vector<Vertex> members;
  for (const auto& [u, v] : graph.edges()) {
    members.clear();
    for (const Vertex w : graph.neighbours(v)) {
      if (w > v && joined[u * n + w] != 0) members.push_back(w);
    }
    std::array<Word, 3> all{};
    std::vector<std::array<Word, 3>> rows(members.size());
    for (std::size_t j = 0; j < members.size(); ++j) {
      all.at(j / 64) |= Word{1} << j % 64;
      for (std::size_t i = 0; i < j; ++i)
        rows[i][j / 64] |= Word{joined[members[i] * n + members[j]] != 0} << j % 64;
    }
    const auto search = members.size() <= 64    ? cliques_in<1>
                        : members.size() <= 128 ? cliques_in<2>
                                                : cliques_in<3>;
    cliques += search(all, rows.data(), size - 2);
  }
  return cliques;
}

std::uint64_t every_subset_census(const Graph& graph) {
  constexpr unsigned kSize = 6;
  const auto n = graph.vertex_count();
  std::vector<std::uint64_t> counts(1 << kSize * (kSize - 1) / 2);
  std::vector<std::uint8_t> marks(n);  // Bit s: joined to member s.
  const auto extend = [&](const auto& self, unsigned slot, Vertex first, unsigned code) -> void {
    if (slot + 1 == kSize) {
      for (Vertex v = first; v < n; ++v) ++counts[code << slot | marks[v]];
      return;
    }
    for (Vertex v = first; v < n; ++v) {
      const auto around = graph.neighbours(v);
      const std::span later(std::ranges::upper_bound(around, v), around.end());
      for (const Vertex u : later) marks[u] ^= 1U << slot;
      self(self, slot + 1, v + 1, code << slot | marks[v]);
      for (const Vertex u : later) marks[u] ^= 1U << slot;
    }
  };
  extend(extend, 0, 0, 0);
  return counts[0];
}

std::uint64_t igraph_clique_count(const Graph& graph, unsigned size) {
  const Igraph peer(graph);
  return sum_of([&](auto* counts) { igraph_clique_size_hist(peer.get(), counts, size, size); },
                size - 1);
}

std::uint64_t igraph_connected_census(const Graph& graph, unsigned size) {
  const Igraph peer(graph);
  const std::vector<igraph_real_t> zeros(size);
  igraph_vector_t no_cuts;
  igraph_vector_init_array(&no_cuts, zeros.data(), size);
  const auto sum =
      sum_of([&](auto* counts) { igraph_motifs_randesu(peer.get(), counts, size, &no_cuts); }, 0);
  igraph_vector_destroy(&no_cuts);
  return sum;
}

}  // namespace camelot::bench
