// What the reader and the writer of .cgraph share. docs/formats.md describes the format.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "camelot/graph/read.hpp"
#include "core/files.hpp"

namespace camelot::detail {

inline constexpr std::uint32_t kCgraphVersion = 1;

// It follows the magic number.
struct CgraphHeader {
  enum Flag : std::uint32_t {
    kDirected = 1,
    kColoured = 2,
    kEdgesColoured = 4,
    kWeighted = 8,
    kNamed = 16,
    kOrdered = 32,
    kAllFlags = 63,
  };

  std::uint32_t version = kCgraphVersion, flags = 0;
  std::uint64_t vertices = 0, edges = 0;
  std::uint64_t first_name = 0, first_side = 0;
};

// Every array starts at a multiple of this.
inline constexpr std::size_t kCgraphAlignment = 8;

// The CRC-32 of some bytes, given that of those before them.
[[nodiscard]] std::uint32_t extend_crc(std::uint32_t before, std::string_view bytes,
                                       const Context& context);

// Null if these are the arrays of a graph, and otherwise what is wrong. `links` may be empty. An
// arc with no reverse is found by a random test, which misses with a chance below 2^-57.
[[nodiscard]] const char* fault_in_lists(std::span<const std::size_t> starts,
                                         std::span<const Vertex> neighbours,
                                         std::span<const Link> links, const Context& context);

void write_cgraph(const GraphFile& file, const PutBytes& put, const Context& context);

}  // namespace camelot::detail
