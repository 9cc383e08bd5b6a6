// Graphs of at most twelve vertices with a number on each vertex and on each direction of each
// edge.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "graph/shape.hpp"

namespace camelot::detail {

using Label = std::uint32_t;

struct Term {
  static constexpr unsigned kMaxSize = kMaxShapeSize;

  Label size = 0;
  std::array<Label, kMaxSize> vertices{};
  // Both directions of a pair are 0, if it is not joined, or neither is.
  std::array<std::array<Label, kMaxSize>, kMaxSize> edges{};

  // Without the labels.
  [[nodiscard]] Shape shape() const;
  // The term whose vertex i is order[i].
  [[nodiscard]] Term select(std::span<const unsigned> order) const;
  [[nodiscard]] Term select(VertexMask kept) const;

  auto operator<=>(const Term&) const = default;

  struct Hash {
    std::size_t operator()(const Term& term) const {
      const auto* bytes = reinterpret_cast<const char*>(&term);
      return std::hash<std::string_view>()(
          {bytes, sizeof(Label) * (1 + kMaxSize * (1 + term.size))});
    }
  };
};

// A renumbering that is the same for all terms that differ only in their numbering.
[[nodiscard]] Term canonical(const Term& term);

}  // namespace camelot::detail
