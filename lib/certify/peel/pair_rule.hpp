// The matrix M of one pair of the pattern's vertices. Its rows are the images of the earlier one.
#pragma once

#include <cstdint>

#include "certify/rounds/cells.hpp"
#include "graph/graph_access.hpp"
#include "graph/ranked_graph.hpp"

namespace camelot::detail {

// M is its background, flipped at the listed edges.
struct PairRule {
  static constexpr std::uint8_t kEveryLink = 0b1110;

  std::uint8_t listed = 0;  // Bit t: edges whose Link is t.
  bool complement = false;  // Whether it allows vertices that are not joined.
  bool ordered = false;     // Whether the row must be less than the column.

  [[nodiscard]] CAMELOT_HOST_DEVICE bool lists(Link link) const {
    return (listed >> static_cast<unsigned>(link) & 1) != 0;
  }
  [[nodiscard]] CAMELOT_HOST_DEVICE Background background() const {
    return {.below = complement && !ordered, .above = complement};
  }

  // Calls body(w) for the listed columns of row v, in increasing order; or if `transposed`, for the
  // listed rows of column v.
  template <class Body>
  void for_each_listed(const RankedGraph& graph, Vertex v, bool transposed,
                       const Body& body) const {
    if (listed == 0) return;
    const auto list = !ordered     ? graph.neighbours(v)
                      : transposed ? graph.earlier(v)
                                   : graph.later(v);
    if (listed == kEveryLink) {
      for (const Vertex w : list) body(w);
      return;
    }
    const auto links = graph.graph().links(v).subspan(list.data() - graph.neighbours(v).data());
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (lists(transposed ? reversed(links[i]) : links[i])) body(list[i]);
    }
  }

  // M times `vector`, or its transpose times `vector`, in time O(length + edges). The vector and
  // the result cover the padding too, and are distinct.
  void times(const RankedGraph& graph, bool transposed, Field127 field, const Elements127& vector,
             Elements127& result, const Context& context) const;

  friend bool operator==(const PairRule&, const PairRule&) = default;
};

}  // namespace camelot::detail
