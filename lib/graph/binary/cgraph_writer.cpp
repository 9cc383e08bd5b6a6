#include <algorithm>
#include <string>
#include <vector>

#include "graph/binary/cgraph.hpp"
#include "graph/formats/formats.hpp"
#include "graph/graph_access.hpp"
#include "graph/write/writers.hpp"

namespace camelot::detail {
namespace {

class CgraphOutput {
 public:
  CgraphOutput(const PutBytes& put, const Context& context) : put_(put), context_(context) {}

  // With its padding.
  template <class Items>
  void array(const Items& items) {
    constexpr std::size_t kPartBytes = 1 << 26;
    const std::string_view all(reinterpret_cast<const char*>(std::data(items)),
                               std::span(items).size_bytes());
    const Context quiet = inner_context(context_, 1);
    ProgressMeter meter(all.size() > kPartBytes ? context_ : quiet, "writing", all.size());
    for (std::size_t at = 0; at < all.size(); at += kPartBytes)
      meter.advance(bytes(all.substr(at, kPartBytes)));
    bytes(std::string(-all.size() % kCgraphAlignment, '\0'));
  }
  void number(std::uint64_t value) { array(std::span(&value, 1)); }

  template <class Texts>
  void texts(const Texts& all) {
    std::vector<std::uint64_t> ends(all.size());
    std::string joined;
    for (std::size_t i = 0; i < all.size(); ++i) ends[i] = joined.append(all[i]).size();
    number(ends.size());
    array(ends);
    array(joined);
  }

  void finish() { number(crc_); }

 private:
  std::size_t bytes(std::string_view part) {
    crc_ = extend_crc(crc_, part, context_);
    put_(part);
    return part.size();
  }

  const PutBytes& put_;
  const Context& context_;
  std::uint32_t crc_ = 0;
};

}  // namespace

void write_cgraph(const GraphFile& file, const PutBytes& put, const Context& context) {
  using enum CgraphHeader::Flag;
  const Graph& graph = file.graph;
  const auto first_name = first_number(file.names);
  CgraphHeader header{.vertices = graph.vertex_count(),
                      .edges = graph.edge_count(),
                      .first_name = first_name.value_or(0),
                      .first_side = file.first_side};
  if (graph.is_directed()) header.flags |= kDirected;
  if (graph.is_coloured()) header.flags |= kColoured;
  if (graph.has_edge_colours()) header.flags |= kEdgesColoured;
  if (!file.weights.empty()) header.flags |= kWeighted;
  if (!first_name) header.flags |= kNamed;
  const auto* const name_order = GraphAccess::name_order(graph);
  if (name_order != nullptr) header.flags |= kOrdered;
  CgraphOutput out(put, context);
  out.array(kCgraphMagic);
  out.array(std::span(&header, 1));
  out.array(GraphAccess::starts(graph));
  out.array(GraphAccess::neighbours(graph));
  out.array(GraphAccess::links(graph));
  if (!first_name) out.texts(file.names);
  if (name_order != nullptr) out.array(*name_order);
  if (graph.is_coloured()) {
    out.texts(std::vector{file.colour_name});
    out.texts(graph.colour_names());
    out.array(graph.colours());
  }
  if (graph.has_edge_colours()) {
    out.texts(std::vector{file.edge_colour_name});
    out.texts(graph.edge_colour_names());
    std::vector<std::uint32_t> words;
    each_row_of(graph, [&](Vertex u, Vertex v) {
      const auto colours = graph.edge_colours(u, v);
      words.push_back(colours.size());
      words.insert(words.end(), colours.begin(), colours.end());
    });
    out.number(words.size());
    out.array(words);
  }
  if (!file.weights.empty()) out.texts(file.weights);
  out.finish();
}

}  // namespace camelot::detail
