// A set of pairs of vertices, which changes but does not grow.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "camelot/graph/graph.hpp"

namespace camelot::detail {

// A matrix of bits if that is small, and otherwise a hash table with linear probing.
class PairSet {
 public:
  // For up to `count` pairs of distinct vertices below `n`.
  PairSet(std::size_t n, std::size_t count)
      : hashed_(word_count(n, count) != matrix_words(n)),
        words_(word_count(n, count)),
        shift_(std::countl_zero(words_.size()) + 1) {}

  [[nodiscard]] static std::size_t word_count(std::size_t n, std::size_t count) {
    constexpr std::size_t kCachedWords = 1 << 17;
    const auto slots = std::bit_ceil(3 * count + 2);
    return matrix_words(n) <= std::max(slots, kCachedWords) ? matrix_words(n) : slots;
  }

  [[nodiscard]] bool contains(Vertex u, Vertex v) const {
    const auto key = key_of(u, v);
    return hashed_ ? words_[find(key)] != 0 : (words_[key / 64] >> key % 64 & 1) != 0;
  }

  // The pair must be absent.
  void insert(Vertex u, Vertex v) {
    const auto key = key_of(u, v);
    if (hashed_) {
      words_[find(key)] = key;
    } else {
      flip(key);
    }
  }

  // The pair must be present.
  void erase(Vertex u, Vertex v) {
    const auto key = key_of(u, v);
    if (!hashed_) return flip(key);
    // A later key moves back unless its home is past the hole (Knuth, algorithm 6.4 R).
    const auto mask = words_.size() - 1;
    auto hole = find(key);
    for (auto i = (hole + 1) & mask; words_[i] != 0; i = (i + 1) & mask) {
      if (((i - home(words_[i])) & mask) < ((i - hole) & mask)) continue;
      words_[hole] = words_[i];
      hole = i;
    }
    words_[hole] = 0;
  }

 private:
  static std::size_t matrix_words(std::size_t n) { return n * (n + 1) / 2 / 64 + 1; }

  // Never 0 for distinct vertices.
  static std::uint64_t key_of(Vertex u, Vertex v) {
    // With no branch, which would be taken at random.
    const std::uint64_t high = u ^ ((u ^ v) & (u < v ? ~Vertex{0} : 0));
    return high * (high + 1) / 2 + (high ^ u ^ v);
  }

  void flip(std::uint64_t key) { words_[key / 64] ^= std::uint64_t{1} << key % 64; }

  [[nodiscard]] std::size_t home(std::uint64_t key) const {
    return key * 0x9E3779B97F4A7C15 >> shift_;
  }

  // The key's slot, or the empty one where it would go.
  [[nodiscard]] std::size_t find(std::uint64_t key) const {
    auto i = home(key);
    while (words_[i] != 0 && words_[i] != key) i = (i + 1) & (words_.size() - 1);
    return i;
  }

  bool hashed_;
  std::vector<std::uint64_t> words_;
  int shift_;
};

}  // namespace camelot::detail
