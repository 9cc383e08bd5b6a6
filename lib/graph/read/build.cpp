// From what a file lists to a graph.
#include <algorithm>
#include <map>

#include "graph/formats/formats.hpp"
#include "graph/graph_access.hpp"
#include "graph/lists.hpp"
#include "graph/tables/spelling.hpp"
#include "graph/unicode.hpp"

namespace camelot::detail {
namespace {

// A file of any size may declare this many vertices, and a larger file one for each of its bytes.
constexpr std::size_t kVertexAllowance = 10'000'000;

// Gives the file its graph, and says what the pairs had besides. They are released on the way.
// Returns whether every arc has its reverse.
bool build_from_pairs(Parsed& parsed, GraphFile& file, const Source& source) {
  const bool directed = source.options.directed;
  const std::size_t n = parsed.vertex_count, listed = parsed.edges.size() + parsed.arcs.size();
  const std::uint64_t arcs = parsed.arcs.size() - count_loops(parsed.arcs, source.context);
  const std::uint64_t two_way = parsed.edges.size() - count_loops(parsed.edges, source.context);
  file.loops = listed - arcs - two_way;
  const auto keys = [&parsed](std::size_t at, std::span<std::uint64_t> out) {
    const std::span<const Edge> both_ways = parsed.edges, one_way = parsed.arcs;
    for (auto& key : out) {
      const bool is_edge = at < both_ways.size();
      const auto [u, v] = is_edge ? both_ways[at] : one_way[at - both_ways.size()];
      key = PairKey::of(u, v, is_edge ? Link::mutual : Link::out);
      ++at;
    }
  };
  const auto release = [&parsed] { parsed.edges = Pairs(), parsed.arcs = Pairs(); };
  source.budget.take(lists_bytes(n, listed, directed) - sizeof(Edge) * listed);
  bool is_symmetric = false;
  file.graph = build_lists({n, listed, keys, release, &is_symmetric}, directed, source.context);
  std::uint64_t kept = file.graph.edge_count();
  // What is left is the graph.
  source.budget.give_back(lists_bytes(n, listed, directed) - 8.0 * n -
                          (directed ? 10.0 : 8.0) * kept);
  if (directed && arcs != 0) {
    const auto is_mutual = [](Link link) { return link == Link::mutual; };
    const std::uint64_t mutual =
        parallel_count(source.context, GraphAccess::links(file.graph), is_mutual) / 2;
    kept += mutual - std::min(two_way, mutual);  // An edge gives both arcs at once.
  }
  file.repeats = arcs + two_way - kept;
  const bool has_only_edges =
      parsed.lists_both_ways && is_symmetric && arcs == 2 * file.graph.edge_count();
  file.directions = arcs == 0 || has_only_edges ? Directions::none : parsed.directions;
  return is_symmetric;
}

void require_one_spelling(std::span<const std::string> colours) {
  std::map<std::string, std::string_view> spellings;
  for (const auto& colour : colours) {
    if (colour.empty()) continue;
    const auto [other, fresh] =
        spellings.emplace(plain_spelling(without_punctuation(colour)), colour);
    if (fresh) continue;
    throw LineError(
        0,
        text("the colours {} and {} may be two spellings of one", excerpt(other->second),
             excerpt(colour)),
        {{Setting::labels, "values", "if they are"}, {Setting::labels, "text", "if they differ"}});
  }
}

void note_cases(std::span<const std::string> colours, GraphFile& file) {
  std::map<std::string, std::string_view> spellings;
  for (const auto& colour : colours) {
    const auto [other, fresh] = spellings.emplace(without_case(colour), colour);
    if (fresh) continue;
    file.notes.push_back(file.warnings.emplace_back(
        text("{} and {} are different colours, though they differ only in letter case",
             excerpt(other->second), excerpt(colour))));
    return;
  }
}

// A cell such as ['x', 'y'], or chem;gap where chem is a colour too.
void require_no_list(std::span<const std::string> colours) {
  for (const std::string_view colour : colours) {
    const auto gap = colour.find_first_of(",;");
    const auto is_colour = [&](auto part) {
      return std::ranges::binary_search(colours, trimmed(part));
    };
    const bool is_bracketed = colour.find_first_of("[{(") == 0 && colour.find_first_of("'\"") == 1;
    if (!is_bracketed && (gap == colour.npos || weight_in(colour) ||
                          !(is_colour(colour.substr(0, gap)) || is_colour(colour.substr(gap + 1)))))
      continue;
    throw LineError(0, text("{} may be a list of colours; write them as a|b", excerpt(colour)),
                    {{Setting::labels, "text", "if it is one colour"}});
  }
}

void add_edge_colours(Parsed& parsed, GraphFile& file, const ReadOptions& options,
                      ReadBudget& budget) {
  std::vector<Edge> pairs;
  std::vector<std::string> colours;
  budget.take(2 * sizeof(EdgeValue) * parsed.edge_colours.size() + 16.0 * file.graph.edge_count());
  for (const auto& [ends, directed, line, colour] : parsed.edge_colours) {
    if (ends.first == ends.second) continue;
    pairs.push_back(ends);
    if (options.directed && !directed) pairs.emplace_back(ends.second, ends.first);
    colours.resize(pairs.size(), colour);
  }
  const Graph& graph = file.graph = file.graph.with_edge_colours(pairs, colours);
  if (file.edge_colour_name.empty()) file.edge_colour_name = options.edge_colours;
  const auto is_bare = [&](Edge edge) {
    return graph.edge_colours(edge.first, edge.second).empty();
  };
  const auto all = options.directed ? graph.arcs() : graph.edges();
  if (const auto bare = std::ranges::count_if(all, is_bare); bare != 0) {
    file.notes.push_back(file.warnings.emplace_back(text(
        "{} of the {} {} have no colour", bare, all.size(), options.directed ? "arcs" : "edges")));
  }
  if (options.labels == LabelRule::checked) require_one_spelling(graph.edge_colour_names());
  if (options.labels != LabelRule::text) require_no_list(graph.edge_colour_names());
  note_cases(graph.edge_colour_names(), file);
}

}  // namespace

[[gnu::flatten]] void list_attribute(std::vector<std::string>& attributes, std::string_view name) {
  constexpr std::size_t kMaxListed = 20;
  if (attributes.size() < kMaxListed && std::ranges::find(attributes, name) == attributes.end()) {
    attributes.emplace_back(name);
  }
}

bool Parsed::add_exact(const Source& source, EdgeValue weighted, bool is_loop) {
  const double sign = weighted.text == "0" ? 0 : weighted.text[0] == '-' ? -1 : 1;
  if (!weigh(source.options, sign, is_loop, weighted.line)) return false;
  add(source.budget, weighted.ends, weighted.directed);
  keep_value(source.budget, values, std::move(weighted));
  return true;
}

void Parsed::take_weights(ReadBudget& budget, Parsed& piece) {
  file.weights_dropped |= piece.file.weights_dropped;
  for (const auto& name : piece.file.edge_attributes) list_attribute(file.edge_attributes, name);
  if (values.empty()) return values.swap(piece.values);
  for (EdgeValue& value : piece.values) budget.push(values, std::move(value));
  budget.release(piece.values);
}

void Parsed::colour_last(const Source& source, bool directed, std::string_view written) {
  const Edge ends = (directed ? arcs : edges).back();
  const auto keep = [&](std::string colour) {
    keep_value(source.budget, edge_colours, {ends, directed, 0, std::move(colour)});
  };
  if (source.options.labels != LabelRule::text) {
    for (auto& colour : colours_in_cell(written)) keep(std::move(colour));
  } else if (!trimmed(written).empty()) {
    keep(std::string(trimmed(written)));
  }
}

void require_vertices_fit(std::size_t vertex_count, std::size_t text_bytes) {
  const auto most = std::clamp(text_bytes, kVertexAllowance, Graph::kMaxVertices);
  if (vertex_count <= most) return;
  throw LineError(0, text("{} vertices are more than the limit of {} for a file of this size",
                          vertex_count, most));
}

std::size_t count_loops(const Pairs& pairs, const Context& context) {
  return parallel_count(context, pairs, [](Edge pair) { return pair.first == pair.second; });
}

GraphFile build_graph(Parsed& parsed, const Source& source) {
  const ReadOptions& options = source.options;
  ReadBudget& budget = source.budget;
  GraphFile file = std::move(parsed.file);
  const auto n = parsed.vertex_count;
  if (parsed.ready) file.graph = *parsed.ready;
  const bool is_symmetric = !parsed.ready && build_from_pairs(parsed, file, source);
  const bool has_edge_colours = parsed.has_edge_colours || !options.edge_colours.empty();
  // An edge stands for a mutual pair. Its arcs' weights must then be equal, but not their colours.
  file.directions_dropped = !options.directed && file.directions >= Directions::named &&
                            (!is_symmetric || has_edge_colours);
  if (has_edge_colours) add_edge_colours(parsed, file, options, budget);
  if (!options.weights.empty()) {
    file.weights = values_by_edge(std::move(parsed.values), file, "weight", budget);
    file.weights_dropped = false;
  }
  file.graph = GraphAccess::with_name_order(file.graph, std::move(parsed.name_order));
  if (file.first_side != 0) {
    std::vector<bool> second(file.first_side);
    second.resize(n, true);
    file.graph = file.graph.with_sides(std::move(second));
  }
  if (parsed.is_coloured || !options.colour_attribute.empty() || !options.colour_table.empty()) {
    for (auto& colour : parsed.colours) {
      if (options.labels == LabelRule::values) colour = plain_spelling(without_punctuation(colour));
    }
    parsed.colours.resize(n);
    if (const std::size_t bare = std::ranges::count(parsed.colours, ""); bare != 0) {
      file.notes.push_back(
          file.warnings.emplace_back(text("{} of the {} vertices have no colour", bare, n)));
    }
    if (file.colour_name.empty()) file.colour_name = options.colour_attribute;
    file.graph = file.graph.with_colours(parsed.colours);
    if (options.labels == LabelRule::checked) require_one_spelling(file.graph.colour_names());
    note_cases(file.graph.colour_names(), file);
  }
  return file;
}

}  // namespace camelot::detail
