// The verifiers' own arithmetic. Nothing in this folder uses the counting engine or a prover.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "camelot/graph/graph.hpp"

namespace camelot::detail::check {

using Element = unsigned __int128;
inline constexpr std::array<std::uint64_t, 8> kGaps{1, 25, 39, 295, 309, 507, 511, 577};

inline std::uint64_t lower(Element x) { return static_cast<std::uint64_t>(x); }
inline std::uint64_t upper(Element x) { return static_cast<std::uint64_t>(x >> 64); }
inline Element times(std::uint64_t a, std::uint64_t b) { return Element{a} * b; }

// A sum of elements, which is reduced only at its end.
struct LongSum {
  void add(Element x) { top += __builtin_add_overflow(low, x, &low) ? 1 : 0; }

  Element low = 0;
  std::uint64_t top = 0;
};

// Arithmetic modulo p = 2^127 - gap.
struct GapField {
  [[nodiscard]] Element p() const { return (Element{1} << 127) - gap; }
  [[nodiscard]] Element add(Element a, Element b) const { return a + b - (a + b >= p() ? p() : 0); }
  [[nodiscard]] Element sub(Element a, Element b) const { return a - b + (a < b ? p() : 0); }
  [[nodiscard]] Element reduce(LongSum sum) const {
    const Element x = (sum.low << 1 >> 1) + times(2 * sum.top + (upper(sum.low) >> 63), gap);
    return x < p() ? x : x - p();
  }
  // Of low + high * 2^128, where 2^128 is 2 * gap. Each sum is taken 64 bits at a time.
  [[nodiscard]] Element reduce(Element low, Element high) const {
    const Element first = times(lower(high), 2 * gap) + lower(low);
    const Element second = times(upper(high), 2 * gap) + upper(low) + upper(first);
    return reduce({second << 64 | lower(first), upper(second)});
  }
  [[nodiscard]] Element mul(Element a, Element b) const {
    const Element low = times(lower(a), lower(b));
    // The factors are below 2^127, so this is below 2^128 - 2^65 + 2^64.
    const Element middle = times(lower(a), upper(b)) + times(upper(a), lower(b)) + upper(low);
    return reduce(middle << 64 | lower(low), times(upper(a), upper(b)) + upper(middle));
  }
  // Of a little-endian number of any length.
  [[nodiscard]] Element residue(std::string_view bytes) const {
    Element value = 0;
    for (std::size_t left = bytes.size(); left != 0;) {
      Element part = 0;
      const std::size_t start = (left - 1) / sizeof part * sizeof part;
      bytes.copy(reinterpret_cast<char*>(&part), left - start, start);
      value = reduce(part, value);
      left = start;
    }
    return value;
  }
  // The line through a at 0 and b at 1, taken at x.
  [[nodiscard]] Element line(Element a, Element b, Element x) const {
    return add(a, mul(x, sub(b, a)));
  }

  std::uint64_t gap;
};

// A function of a rank that is a product with one factor for each bit, by that bit's value.
// eq(r, .) has the factors 1 - r and r, and so every weight is of this form too.
using BitFactors = std::vector<std::array<Element, 2>>;

// Its values, from two tables of about sqrt(N) entries.
class RankFunction {
 public:
  RankFunction(GapField field, std::span<const std::array<Element, 2>> factors)
      : field_(field), low_bits_(factors.size() / 2) {
    for (std::size_t bit = 0; bit < factors.size(); ++bit) {
      auto& table = bit < low_bits_ ? low_ : high_;
      for (std::size_t i = 0, size = table.size(); i < size; ++i) {
        table.push_back(field.mul(table[i], factors[bit][1]));
        table[i] = field.mul(table[i], factors[bit][0]);
      }
    }
  }
  Element operator()(Vertex rank) const {
    return field_.mul(low_[rank & (low_.size() - 1)], high_[rank >> low_bits_]);
  }
  // The sum, over the vertices v in turn, of entry(v) times the function at v's rank. Ranks with
  // the same high bits share that factor's product.
  template <class Entry>
  [[nodiscard]] Element dot(std::span<const Vertex> ranks, const Entry& entry) const {
    std::vector<LongSum> sums(high_.size());
    for (Vertex v = 0; v < ranks.size(); ++v)
      sums[ranks[v] >> low_bits_].add(field_.mul(entry(v), low_[ranks[v] & (low_.size() - 1)]));
    LongSum total;
    for (std::size_t i = 0; i < sums.size(); ++i)
      total.add(field_.mul(high_[i], field_.reduce(sums[i])));
    return field_.reduce(total);
  }

 private:
  GapField field_;
  std::size_t low_bits_;
  std::vector<Element> low_{1}, high_{1};
};

}  // namespace camelot::detail::check
