// The numbers of vertices and edges that a list of edges declares.
#pragma once

#include <cstdint>
#include <optional>

#include "graph/formats/formats.hpp"

namespace camelot::detail {

struct Sizes {
  std::size_t line = 0;
  std::optional<std::uint64_t> vertices{}, edges{};
  std::optional<std::uint64_t> second_side{};  // Then `vertices` are those of the first.
};

// From a comment that says nothing else, such as "Nodes: 5 Edges: 3" or "5 vertices, 3 edges".
void read_sizes(std::string_view remark, std::size_t line, Sizes& sizes);

// Such as "3 edges are declared, but the file has 2; it may be cut short".
[[nodiscard]] std::string mismatch(std::uint64_t declared, std::uint64_t found,
                                   const std::string& what);

// Refuses a file that disagrees with what it declares at `line`.
[[noreturn]] void refuse_sizes(std::size_t line, const std::string& cause);

// `rows` were listed, and gave the pairs in `parsed`. Files declare their rows, half of those, or
// their distinct edges or arcs, with all, half or none of the loops.
void require_edges(const Source& source, const Parsed& parsed, std::uint64_t rows,
                   std::uint64_t declared, std::size_t line);

}  // namespace camelot::detail
