// Graphs, their files, and patterns.
#include <algorithm>

#include "camelot/count/display.hpp"
#include "camelot/graph/read.hpp"
#include "camelot/graph/write.hpp"
#include "graph/graph_access.hpp"
#include "graph/pattern_file.hpp"
#include "graph/pattern_text.hpp"
#include "graph/read/labels.hpp"
#include "graph/symmetry.hpp"
#include "graph/write/writers.hpp"
#include "runner.hpp"

namespace camelot::python {
namespace {

using Ends = nb::ndarray<const Vertex, nb::ndim<1>, nb::device::cpu>;

Graph graph_from(std::size_t vertex_count, const Ends& tails, const Ends& heads, bool directed) {
  if (tails.size() != heads.size()) throw nb::value_error("each edge needs two ends");
  const Unlocked unlocked;
  std::vector<Edge> pairs(tails.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {tails(i), heads(i)};
  return directed ? Graph::directed(vertex_count, pairs) : Graph(vertex_count, pairs);
}

template <class T>
using Packed = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Graph graph_from_rows(const Runner& runner, const Packed<std::size_t>& starts,
                      const Packed<Vertex>& heads) {
  return runner(kUnbounded, [&](const Context& context) {
    return Graph::from_compressed_rows({starts.data(), starts.size()}, {heads.data(), heads.size()},
                                       true, context);
  });
}

auto pair_array(const std::vector<Edge>& pairs) {
  std::vector<Vertex> ends;
  ends.reserve(2 * pairs.size());
  for (const auto& [u, v] : pairs) ends.insert(ends.end(), {u, v});
  return to_array(std::move(ends), {pairs.size(), 2});
}

std::size_t arc_count(const Graph& graph) {
  std::size_t arcs = 2 * graph.edge_count();
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    arcs -= std::ranges::count(graph.links(v), Link::in);
  }
  return arcs;
}

std::vector<std::string> colours_of(const Graph& graph) {
  std::vector<std::string> colours;
  for (const auto place : graph.colours()) colours.push_back(graph.colour_names()[place]);
  return colours;
}

std::pair<std::vector<Edge>, std::vector<std::string>> edge_colours_of(const Graph& graph) {
  std::pair<std::vector<Edge>, std::vector<std::string>> listed;
  detail::GraphAccess::list_edge_colours(graph, 0, listed.first, listed.second);
  return listed;
}

// Colours such as `a|b` become choices, unless the graph has one of that very name.
Pattern with_bars_read(const Pattern& pattern, const std::vector<std::string>& names) {
  std::vector<std::vector<std::string>> choices(pattern.vertex_count());
  for (unsigned v = 0; v < choices.size(); ++v) {
    choices[v] = pattern.colour_choices(v);
    if (choices[v].size() == 1 && choices[v][0].find('|') != std::string::npos)
      choices[v] = detail::colour_choices_in(choices[v][0], names);
  }
  return pattern.with_colour_choices(std::move(choices));
}

std::vector<Vertex> name_order_of(const Graph& graph) {
  const auto* const order = detail::GraphAccess::name_order(graph);
  return order == nullptr ? std::vector<Vertex>() : *order;
}

Graph with_directions(const Graph& graph, bool directed) {
  Graph bare = directed ? Graph::directed(graph.vertex_count(), graph.arcs()) : graph.plain();
  bare = detail::GraphAccess::with_name_order(bare, name_order_of(graph));
  if (graph.sides() != nullptr) bare = bare.with_sides(*graph.sides());
  if (graph.has_edge_colours()) {
    auto [pairs, colours] = edge_colours_of(graph);
    for (std::size_t i = 0, listed = pairs.size(); !graph.is_directed() && i < listed; ++i) {
      const auto [u, v] = pairs[i];
      pairs.emplace_back(v, u);
      colours.push_back(colours[i]);
    }
    bare = bare.with_edge_colours(pairs, colours);
  }
  return graph.is_coloured() ? bare.with_colours(colours_of(graph)) : bare;
}

void bind_graph(nb::module_& module) {
  const auto unlocked = nb::call_guard<Unlocked>();
  module.def("graph_from", graph_from);
  module.def("graph_from_rows", graph_from_rows);
  nb::class_<Graph>(module, "Graph")
      .def_prop_ro("vertex_count", &Graph::vertex_count)
      .def_prop_ro("edge_count", &Graph::edge_count)
      .def_prop_ro("directed", &Graph::is_directed)
      .def_prop_ro("coloured", &Graph::is_coloured)
      .def("arc_count", arc_count)
      .def("edges", [](const Graph& graph) { return pair_array(graph.edges()); })
      .def("arcs", [](const Graph& graph) { return pair_array(graph.arcs()); })
      .def("colours", colours_of)
      .def("colour_names",
           [](const Graph& graph) {
             return std::vector(graph.colour_names().begin(), graph.colour_names().end());
           })
      .def("with_colours", &Graph::with_colours, unlocked)
      .def_prop_ro("has_edge_colours", &Graph::has_edge_colours)
      .def("edge_colours", edge_colours_of)
      .def("edge_colour_names",
           [](const Graph& graph) {
             return std::vector(graph.edge_colour_names().begin(), graph.edge_colour_names().end());
           })
      .def("with_edge_colours", &Graph::with_edge_colours, unlocked)
      .def("with_sides", &Graph::with_sides)
      .def("sides",
           [](const Graph& graph) {
             return graph.sides() != nullptr ? std::optional(*graph.sides()) : std::nullopt;
           })
      .def("name_order", name_order_of)
      .def("with_name_order", detail::GraphAccess::with_name_order)
      .def("with_directions", with_directions, unlocked)
      .def("digest", [](const Graph& graph) {
        const Digest digest = detail::GraphAccess::by_names(graph).digest();
        return nb::bytes(digest.data(), digest.size());
      });
}

GraphFile read_file(const Runner& runner, const std::string& path, const std::string& format,
                    std::size_t index, std::optional<bool> header,
                    const std::optional<std::pair<std::string, std::string>>& columns,
                    bool bipartite, int separator, int labels, bool directed,
                    const std::string& colour_attribute, const std::string& colour_table, int zeros,
                    bool ignore_sizes, unsigned reading, const std::string& weights,
                    const std::string& edge_colours) {
  ReadOptions options{.format = parse_graph_format(format),
                      .index = index,
                      .header = header,
                      .bipartite = bipartite,
                      .separator = static_cast<char>(separator),
                      .labels = static_cast<LabelRule>(labels),
                      .directed = directed,
                      .colour_attribute = colour_attribute,
                      .colour_table = colour_table,
                      .zeros = static_cast<ZeroRule>(zeros),
                      .ignore_sizes = ignore_sizes,
                      .reading = reading,
                      .weights = weights,
                      .edge_colours = edge_colours};
  if (columns) options.columns = {columns->first, columns->second};
  return runner(kUnbounded,
                [&](const Context& context) { return read_graph_file(path, options, context); });
}

// A file's own names are taken as they are. Returns what the format does not hold, and writes
// nothing if there is any such loss and it is not allowed.
std::vector<std::string> write_file(const Runner& runner, const std::string& path,
                                    const Graph& graph, const GraphFile* source,
                                    const std::vector<std::string>& names,
                                    const std::string& colour_name,
                                    const std::string& edge_colour_name,
                                    const std::vector<std::string>& weights,
                                    const std::string& format, bool lossy, bool force) {
  const WriteOptions options{parse_graph_format(format), lossy,
                             force ? Replace::anything : Replace::own_kind};
  return runner(kUnbounded, [&](const Context& context) {
    detail::ReadBudget budget(context);
    detail::NameList list;
    for (const auto& name : names) list.add(name, budget);
    const GraphFile file{
        .graph = graph,
        .names = source != nullptr ? source->names : detail::to_names(std::move(list)),
        .colour_name = colour_name,
        .weights = weights,
        .edge_colour_name = edge_colour_name};
    auto losses = write_losses(file, path, options);
    if (lossy || losses.empty()) write_graph(file, path, options, context);
    return losses;
  });
}

void bind_files(nb::module_& module) {
  module.def("write_file", write_file, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def("read_file", read_file);
  nb::class_<GraphFile>(module, "GraphFile")
      .def_prop_ro("graph", [](const GraphFile& file) { return file.graph; })
      .def_ro("loops", &GraphFile::loops)
      .def_ro("repeats", &GraphFile::repeats)
      .def_ro("warnings", &GraphFile::warnings)
      .def_prop_ro("format",
                   [](const GraphFile& file) { return std::string(to_string(file.format)); })
      .def_ro("colour_name", &GraphFile::colour_name)
      .def_ro("edge_colour_name", &GraphFile::edge_colour_name)
      .def_ro("weights", &GraphFile::weights)
      .def_ro("first_side", &GraphFile::first_side)
      .def("unread_parts",
           [](const GraphFile& file, const std::string& weights) {
             std::vector<std::pair<std::string, std::string>> parts;
             for (const auto& [part, setting] : detail::unread_parts(file, weights))
               parts.emplace_back(part, to_string(setting));
             return parts;
           })
      .def_ro("directions_dropped", &GraphFile::directions_dropped)
      .def("names", [](const GraphFile& file) {
        nb::list names;
        for (Vertex v = 0; v < file.names.size(); ++v) names.append(file.names[v]);
        return names;
      });
}

void bind_pattern(nb::module_& module) {
  using ColourName = std::optional<std::string>;
  nb::class_<detail::PatternSource>(module, "PatternSource")
      .def("shape", [](const detail::PatternSource& self) { return self.shape(); })
      .def("name", &detail::PatternSource::name)
      .def(
          "coloured",
          [](const detail::PatternSource& self, const ColourName& vertices, const ColourName& edges,
             bool at_vertices) { return self.coloured({vertices, edges}, at_vertices); },
          nb::arg().none(), nb::arg().none(), nb::arg());
  module.def("pattern_source", detail::PatternSource::one);
  module.def("pattern_sources", detail::PatternSource::all);
  module.def("colouring_attribute", detail::colouring_attribute, nb::arg(), nb::arg().none());
  module.def("edge_colouring_attribute", detail::edge_colouring_attribute, nb::arg(),
             nb::arg().none());
  module.def("pattern_from",
             [](const Graph& graph) { return detail::pattern_of(graph, graph.is_directed()); });
  nb::class_<Pattern>(module, "Pattern")
      .def_prop_ro("vertex_count", &Pattern::vertex_count)
      .def_prop_ro("edge_count", &Pattern::edge_count)
      .def_prop_ro("directed", &Pattern::is_directed)
      .def_prop_ro("induced", &Pattern::is_induced)
      .def_prop_ro("colours", &Pattern::colours)
      .def("with_mode", &Pattern::induced)
      .def("with_choices", &Pattern::with_colour_choices)
      .def("choices", &Pattern::colour_choices)
      .def("with_bars_read", with_bars_read)
      .def("with_names", &Pattern::with_names)
      .def("vertex_name", &Pattern::name)
      .def("equals", [](const Pattern& self, const Pattern& other) { return self == other; })
      .def("edge_colour_names",
           [](const Pattern& self) {
             std::vector<std::string> names;
             const detail::PatternLabels labels(self);
             for (const ArcRule& rule : labels.rules) {
               for (const auto& any_of : rule.colours)
                 names.insert(names.end(), any_of.begin(), any_of.end());
               names.insert(names.end(), rule.banned.begin(), rule.banned.end());
             }
             return names;
           })
      .def("edges", &Pattern::edges)
      .def("arcs", &Pattern::arcs)
      .def("automorphism_count",
           [](const Pattern& self) { return detail::Symmetry(detail::PatternLabels(self)).count; })
      .def("isomorphic", &Pattern::isomorphic)
      .def("is_connected", is_connected)
      .def("name", common_name)
      .def("text", edge_text)
      .def("svg", pattern_svg);
}

}  // namespace

void bind_graphs(nb::module_& module) {
  bind_graph(module);
  bind_files(module);
  bind_pattern(module);
}

}  // namespace camelot::python
