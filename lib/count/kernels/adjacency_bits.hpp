// Adjacency matrices as rows of bits: of a whole graph, or of one vertex's neighbourhood.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/integer.hpp"
#include "count/kernels/pace.hpp"
#include "count/kernels/rules.hpp"
#include "graph/ranked_graph.hpp"

namespace camelot::detail {

using BitWord = std::uint64_t;
inline constexpr std::size_t kBitWordBits = 64;

// Word w of the set of the vertices below `end`.
constexpr BitWord word_below(std::size_t end, std::size_t w) {
  if (end / kBitWordBits != w) return end / kBitWordBits > w ? ~BitWord{0} : 0;
  return (BitWord{1} << end % kBitWordBits) - 1;
}

// The member with `before` members below it.
[[gnu::always_inline]] inline std::size_t nth_member(const BitWord* set, std::size_t before) {
  std::size_t w = 0;
  for (; before >= static_cast<std::size_t>(std::popcount(set[w])); ++w)
    before -= std::popcount(set[w]);
  BitWord word = set[w];
  for (; before != 0; --before) word &= word - 1;
  return w * kBitWordBits + std::countr_zero(word);
}

// Words that start on a cache line.
class AlignedWords {
 public:
  static constexpr std::size_t kLineWords = 8;

  void assign_zeros(std::size_t words) { lines_.assign(ceil_div(words, kLineWords), {}); }
  // Keeps the contents.
  void grow(std::size_t words) {
    if (words > lines_.size() * kLineWords) lines_.resize(ceil_div(words, kLineWords));
  }
  [[nodiscard]] BitWord* data() { return reinterpret_cast<BitWord*>(lines_.data()); }
  [[nodiscard]] const BitWord* data() const {
    return reinterpret_cast<const BitWord*>(lines_.data());
  }

 private:
  struct alignas(kLineWords * sizeof(BitWord)) Line {
    BitWord words[kLineWords];
  };
  std::vector<Line> lines_;
};

// Rows are padded with zeros to 1, 2, 4 or a multiple of 8 words. The rows of each of Rules's
// planes follow those of the one before.
struct AdjacencyBits {
  [[nodiscard]] static std::size_t words_for(std::size_t side) {
    const auto words = ceil_div(side, kBitWordBits);
    return words > 4 ? round_up(words, AlignedWords::kLineWords) : words == 3 ? 4 : words;
  }
  [[nodiscard]] static double bytes_for(std::size_t side) {
    return 1.0 * sizeof(BitWord) * side * words_for(side);
  }
  // The whole graph, with the planes that `rules` uses.
  [[nodiscard]] static AdjacencyBits of(const Graph& graph, const Rules& rules = {});

  void reset(std::size_t new_side, std::size_t planes = 1) {
    side = new_side;
    words = words_for(side);
    // Rows of one word are read as whole vectors, up to the 32nd or the 64th.
    bits.assign_zeros(words == 1 ? round_up(planes * side, 32) : planes * side * words);
  }
  void set(std::size_t row, std::size_t column) {
    bits.data()[row * words + column / kBitWordBits] |= BitWord{1} << column % kBitWordBits;
  }

  std::size_t side = 0, words = 0;
  AlignedWords bits;
};

// The edges among a few vertices, such as a root's neighbours. They are sorted. It takes the
// matrix, and for each vertex of the graph 4 bytes, or 2 bits if that is large.
class Neighbourhood {
 public:
  explicit Neighbourhood(const RankedGraph& graph);
  [[nodiscard]] static bool is_large(const RankedGraph& graph);

  // Starts to load what the next two calls below will read, given their members.
  void prefetch(std::span<const Vertex> next, std::span<const Vertex> after) const;

  // Row and column i stand for members[i]. Returns the steps taken.
  std::size_t gather(std::span<const Vertex> members);
  [[nodiscard]] const AdjacencyBits& bits() const { return bits_; }

  // The number of those edges, with no matrix. It adds the steps taken to `steps`.
  [[nodiscard]] std::uint64_t count_edges(std::span<const Vertex> members, std::size_t& steps);
  // That of their triangles. The short sides must be the earlier ones.
  [[nodiscard]] std::uint64_t count_triangles(std::span<const Vertex> members, Pace& pace);
  // The triangles of a large graph in which this vertex is neither the first nor the last.
  [[nodiscard]] std::uint64_t count_between(Vertex middle, Pace& pace);

  // For the loops, which are compiled for each instruction set.
  struct Room {
    const RankedGraph& graph;
    std::vector<std::uint32_t> marks{};
    std::vector<Vertex> places{}, found{};
  };

 private:
  Room room_;
  AdjacencyBits bits_;
};

}  // namespace camelot::detail
