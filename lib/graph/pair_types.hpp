// Which vertices and pairs of a graph meet what a pattern asks.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "camelot/graph/pattern.hpp"

namespace camelot::detail {

// The type of an ordered pair is its link and the colours of its two arcs. Type 0 is not joined.
class PairTypes {
 public:
  // It refers to the graph.
  explicit PairTypes(const Graph& graph);

  // By the pair's place in the graph's lists.
  [[nodiscard]] std::uint32_t operator[](std::size_t arc) const {
    return (kinds_ == nullptr ? 0 : 4 * kinds_[arc]) +
           static_cast<std::uint32_t>(links_ == nullptr ? Link::mutual : links_[arc]);
  }
  // In time O(log degree).
  [[nodiscard]] std::uint32_t of(Vertex u, Vertex v) const;
  // For each type, whether its arc meets `out`, and the reverse meets `in`.
  [[nodiscard]] std::vector<char> meeting(const ArcRule& out, const ArcRule& in) const;

 private:
  const Graph& graph_;
  const Link* links_;
  const std::uint32_t* kinds_ = nullptr;
};

// The places, in rising order, of those of the sorted `wanted` that are among the sorted `names`.
[[nodiscard]] std::vector<std::uint32_t> places_among(std::span<const std::string> names,
                                                      std::span<const std::string> wanted);

}  // namespace camelot::detail
