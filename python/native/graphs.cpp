// Graphs, their files, and patterns.
#include <algorithm>

#include "camelot/count/display.hpp"
#include "camelot/graph/read.hpp"
#include "graph/pattern_file.hpp"
#include "graph/tables/column_names.hpp"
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

Graph with_directions(const Graph& graph, bool directed) {
  Graph bare = directed ? Graph::directed(graph.vertex_count(), graph.arcs()) : graph.plain();
  if (graph.sides() != nullptr) bare = bare.with_sides(*graph.sides());
  return graph.is_coloured() ? bare.with_colours(colours_of(graph)) : bare;
}

void bind_graph(nb::module_& module) {
  const auto unlocked = nb::call_guard<Unlocked>();
  module.def("graph_from", graph_from);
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
      .def("has_colour",
           [](const Graph& graph, const std::string& name) {
             return std::ranges::binary_search(graph.colour_names(), name);
           })
      .def("with_colours", &Graph::with_colours, unlocked)
      .def("with_sides", &Graph::with_sides)
      .def("sides",
           [](const Graph& graph) {
             return graph.sides() != nullptr ? std::optional(*graph.sides()) : std::nullopt;
           })
      .def("with_directions", with_directions, unlocked)
      .def("digest", [](const Graph& graph) {
        const Digest digest = graph.digest();
        return nb::bytes(digest.data(), digest.size());
      });
}

GraphFile read_file(const Runner& runner, const std::string& path, const std::string& format,
                    std::size_t index, std::optional<bool> header,
                    const std::optional<std::pair<std::string, std::string>>& columns,
                    bool bipartite, int separator, int labels, bool directed,
                    const std::string& colour_attribute, const std::string& colour_table, int zeros,
                    bool ignore_sizes, unsigned reading, const std::string& weights) {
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
                      .weights = weights};
  if (columns) options.columns = {columns->first, columns->second};
  return runner(kUnbounded,
                [&](const Context& context) { return read_graph_file(path, options, context); });
}

void bind_files(nb::module_& module) {
  module.def("read_file", read_file);
  nb::class_<GraphFile>(module, "GraphFile")
      .def_prop_ro("graph", [](const GraphFile& file) { return file.graph; })
      .def_ro("loops", &GraphFile::loops)
      .def_ro("repeats", &GraphFile::repeats)
      .def_ro("warnings", &GraphFile::warnings)
      .def_prop_ro("format",
                   [](const GraphFile& file) { return std::string(to_string(file.format)); })
      .def_ro("colour_name", &GraphFile::colour_name)
      .def_ro("weights", &GraphFile::weights)
      .def_ro("first_side", &GraphFile::first_side)
      .def_ro("directions_dropped", &GraphFile::directions_dropped)
      .def("names", [](const GraphFile& file) {
        nb::list names;
        for (Vertex v = 0; v < file.names.size(); ++v) names.append(file.names[v]);
        return names;
      });

  // What the readers know of a header, so that a DataFrame's is understood alike.
  module.def("likely_ends", [](const std::vector<std::string>& names) {
    using enum detail::NamedPair::Strength;
    std::vector<std::pair<std::size_t, std::size_t>> found;
    for (const auto strength : {ends, parallel}) {
      for (const auto& pair : detail::named_pairs(names)) {
        if (pair.strength == strength) found.emplace_back(pair.columns[0], pair.columns[1]);
      }
      if (!found.empty()) break;
    }
    return found;
  });
  module.def("way_of", [](const std::string& first, const std::string& second, bool between) {
    return std::array{"unknown", "forward", "backward",
                      "doubtful"}[static_cast<int>(detail::way_of(first, second, between))];
  });
  module.def("id_columns", [](const std::vector<std::string>& names) -> nb::object {
    const auto ids = detail::id_columns(names);
    if (!ids) return nb::none();
    return nb::make_tuple(ids->columns[0], ids->columns[1], ids->two_spaces);
  });
  module.def(
      "weight_column",
      [](const std::vector<std::string>& names, const std::vector<std::size_t>& numbers,
         std::size_t a, std::size_t b) { return detail::weight_column(names, numbers, {a, b}); });
  module.def("is_weight_name",
             [](const std::string& name) { return detail::is_weight_name(name); });
  module.def("is_attribute_name", [](const std::string& name) {
    return detail::is_attribute_name(name) || detail::is_index_name(name);
  });
  module.def("name_different_kinds", [](const std::string& first, const std::string& second) {
    return detail::name_different_kinds(first, second);
  });
}

void bind_pattern(nb::module_& module) {
  using ColourName = std::optional<std::string>;
  nb::class_<detail::PatternSource>(module, "PatternSource")
      .def("__init__", [](detail::PatternSource* self, const std::string& text,
                          bool directed) { new (self) detail::PatternSource(text, directed); })
      .def("shape", [](const detail::PatternSource& self) { return self.shape(); })
      .def(
          "coloured",
          [](const detail::PatternSource& self, const ColourName& name) {
            return self.coloured(name ? &*name : nullptr);
          },
          nb::arg().none());
  module.def(
      "colouring_attribute",
      [](const std::vector<std::string>& attributes, const ColourName& name) {
        return detail::colouring_attribute(attributes, name ? &*name : nullptr);
      },
      nb::arg(), nb::arg().none());
  module.def("require_no_edge_kinds", detail::require_no_edge_kinds);
  module.def("pattern_from", [](const Graph& graph) {
    const auto size = static_cast<unsigned>(graph.vertex_count());
    return graph.is_directed() ? Pattern::directed(size, graph.arcs())
                               : Pattern(size, graph.edges());
  });
  nb::class_<Pattern>(module, "Pattern")
      .def_prop_ro("vertex_count", &Pattern::vertex_count)
      .def_prop_ro("edge_count", &Pattern::edge_count)
      .def_prop_ro("directed", &Pattern::is_directed)
      .def_prop_ro("induced", &Pattern::is_induced)
      .def_prop_ro("colours", &Pattern::colours)
      .def("with_mode", &Pattern::induced)
      .def("with_colours", &Pattern::with_colours)
      .def("edges", &Pattern::edges)
      .def("arcs", &Pattern::arcs)
      .def("automorphism_count", &Pattern::automorphism_count)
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
