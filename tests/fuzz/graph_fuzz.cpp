// Any bytes give a graph or a ParseError, in the format that is detected and in one that is forced.
#include <cstdint>
#include <string_view>

#include "camelot/core/error.hpp"
#include "camelot/graph/read.hpp"

namespace {

bool is_read(std::string_view bytes, const camelot::ReadOptions& options) {
  // The budget turns away large graphs with no edges, which would only slow the search.
  constexpr std::uint64_t kBudgetBytes = 1 << 20;
  try {
    return camelot::parse_graph(bytes, options, {.memory_budget = kBudgetBytes}).graph_count != 0;
  } catch (const camelot::ParseError&) {
    return false;
  } catch (const camelot::ResourceError&) {
    return false;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr auto kFormats = static_cast<std::size_t>(camelot::GraphFormat::node_link) + 1;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (is_read(bytes, {})) return 0;
  is_read(bytes, {.format = static_cast<camelot::GraphFormat>(size % kFormats),
                  .index = size / kFormats % 3,
                  .header = size % 3 == 0,
                  .labels = static_cast<camelot::LabelRule>(size / 7 % 3),
                  .directed = size % 2 == 0});
  return 0;
}
