// The line formats that declare how many vertices and edges follow: DIMACS, PACE, Matrix Market,
// METIS and LAD.
#include <algorithm>

#include "graph/read/sizes.hpp"
#include "graph/read/weights.hpp"

namespace camelot::detail {
namespace {

std::string mismatch(std::uint64_t declared, std::uint64_t found, const std::string& what) {
  return text("{} {} are declared, but the file has {}{}", declared, what, found,
              found < declared ? "; it may be cut short" : "");
}

enum class Symmetry { general, symmetric, skew };

void add_entry(const Source& source, Edge at, Symmetry symmetry, std::size_t line,
               std::string weight, Parsed& parsed) {
  const bool directed = symmetry == Symmetry::general;
  if (!parsed.add_exact(source, {at, directed, line, std::move(weight)}, at.first == at.second) ||
      symmetry != Symmetry::skew) {
    return;
  }
  // The entry across the diagonal has the other sign.
  EdgeValue& listed = parsed.values.back();
  listed.directed = true;
  keep_value(source.budget, parsed.values,
             {{at.second, at.first}, true, line, negated(listed.text)});
}

// Entries are listed column by column: all, or the lower triangle, without the diagonal if skew.
void read_array(const Source& source, Lines& lines, Symmetry symmetry, Parsed& parsed) {
  const bool general = symmetry == Symmetry::general;
  const Vertex skipped = symmetry == Symmetry::skew;
  for (Vertex column = 0; column < parsed.vertex_count; ++column) {
    for (Vertex row = general ? 0 : column + skipped; row < parsed.vertex_count; ++row) {
      if (!lines.next_content("%")) lines.fail("the file ends before the matrix does");
      if (source.keeps_weights()) {
        auto weight = last_weight(lines);
        if (weight != "0")
          add_entry(source, {row, column}, symmetry, lines.number(), std::move(weight), parsed);
        continue;
      }
      const double entry = lines.real("a matrix entry");
      bool joined = entry != 0;
      parsed.file.weights_dropped |= joined && entry != 1;
      if (!lines.line().empty()) joined |= lines.real("an imaginary part") != 0;
      if (!lines.line().empty()) lines.fail_expected("one entry on the line", lines.raw_line());
      if (joined) parsed.add(source.budget, {row, column}, general);
    }
  }
  if (lines.next_content("%")) lines.fail("the matrix has ended before this line");
}

void read_coordinates(const Source& source, Lines& lines, Symmetry symmetry, Parsed& parsed) {
  const auto n = parsed.vertex_count;
  const auto declared = lines.natural("the number of entries");
  const auto size_line = lines.number();
  std::uint64_t entries = 0;
  for (; lines.next_content("%"); ++entries) {
    const Vertex row = lines.vertex(n);
    const Vertex column = lines.vertex(n);
    if (source.keeps_weights()) {
      add_entry(source, {row, column}, symmetry, lines.number(), last_weight(lines), parsed);
      continue;
    }
    double weight = lines.line().empty() ? 1 : 0;
    parsed.file.weights_dropped |= weight == 0;
    while (!lines.line().empty()) {
      if (const double part = lines.real("a matrix entry"); weight == 0) weight = part;
    }
    if (parsed.weigh(source.options, weight, row == column, lines.number())) {
      parsed.add(source.budget, {row, column}, symmetry == Symmetry::general);
    }
  }
  if (declared != entries) throw LineError(size_line, mismatch(declared, entries, "entries"));
}

// The 10th DIMACS challenge gives the code 100 to a multigraph, and counts every entry of its rows.
bool is_multigraph(Lines lines, std::uint64_t declared) {
  std::uint64_t entries = 0;
  while (lines.next_content("%")) {
    while (!lines.word().empty()) ++entries;
  }
  return entries == declared;
}

// `vertex_lines` has the line on which each vertex lists its arcs.
void require_symmetric(const std::vector<Edge>& arcs, const std::vector<std::size_t>& vertex_lines,
                       ReadBudget& budget) {
  std::vector<Edge> upward, downward;
  for (const auto& [u, v] : arcs) {
    if (u != v) budget.push(u < v ? upward : downward, std::minmax(u, v));
  }
  std::sort(upward.begin(), upward.end());
  std::sort(downward.begin(), downward.end());
  const auto [up, down] = std::ranges::mismatch(upward, downward);
  budget.give_back(sizeof(Edge) * (upward.capacity() + downward.capacity()));
  if (up == upward.end() && down == downward.end()) return;
  const bool unanswered_up = down == downward.end() || (up != upward.end() && *up < *down);
  const auto [u, v] = unanswered_up ? *up : Edge(down->second, down->first);
  throw LineError(vertex_lines[u],
                  text("vertex {} lists vertex {}, which does not list it back", u + 1, v + 1));
}

}  // namespace

Parsed read_dimacs(const Source& source) {
  Parsed parsed{.directions = Directions::declared};
  auto& n = parsed.vertex_count;
  std::uint64_t declared = 0, rows = 0, last = 0;
  std::size_t problem_line = 0;
  for (auto lines = source.lines(); lines.next_content("cC#%");) {
    const auto kind = is_digit(lines.line()[0]) ? "e" : lines.word();  // PACE has bare pairs.
    if (kind == "p" && problem_line == 0) {
      const auto problem = lines.word();
      if (problem.ends_with("cnf")) lines.fail("this is a formula, not a graph");
      if (problem == "hs") lines.fail("this is a hypergraph, not a graph");
      n = lines.vertex_count();
      if (problem == "ocr") n += (parsed.file.first_side = n, lines.vertex_count());
      declared = lines.natural("the number of edges");
      problem_line = lines.number();
    } else if (problem_line == 0) {
      lines.fail_expected("the line \"p edge VERTICES EDGES\"", lines.raw_line());
    } else if (kind == "e" || kind == "a") {
      const Vertex u = lines.vertex(n);
      const Vertex v = lines.vertex(n);
      ++rows;
      last = u;
      if (source.keeps_weights()) {
        parsed.add_exact(source, {{u, v}, kind == "a", lines.number(), last_weight(lines)}, u == v);
        continue;
      }
      parsed.file.weights_dropped |= !lines.line().empty();
      const double weight = lines.line().empty() ? 1 : lines.real("a weight");
      while (!lines.line().empty()) lines.real("a weight");
      if (parsed.weigh(source.options, weight, u == v, lines.number())) {
        parsed.add(source.budget, {u, v}, kind == "a");
      }
    } else if (kind != "n" && kind != "d" && kind != "v" && kind != "x") {  // Weights and geometry.
      lines.fail_expected("the line \"e VERTEX VERTEX\"", lines.raw_line());
    }
  }
  if (problem_line == 0) throw LineError(0, "there is no line \"p edge VERTICES EDGES\"");
  // Some published instances count each edge twice. Half of a file looks the same, unless the graph
  // has no room for so many, or many rows end at its last vertices, as a whole sorted file does.
  constexpr std::uint64_t kManyRows = 100;
  const bool doubled = declared == 2 * rows &&
                       (declared > n * (n - 1) / 2 || (rows >= kManyRows && last >= 0.9 * n));
  if (!doubled) require_edges(source, parsed, rows, declared, problem_line);
  if (declared != rows)
    parsed.note(text("{} edges are declared, but the file has {}", declared, rows));
  return parsed;
}

Parsed read_matrix_market(const Source& source) {
  auto first = source.lines();
  const auto banner = first.next_content("") && first.line().starts_with('%')
                          ? lower_case(first.line())
                          : std::string();
  const auto says = [&](const char* word) { return banner.find(word) != banner.npos; };
  auto lines = source.lines();
  if (!lines.next_content("%")) throw LineError(0, "there is no line with the matrix's size");
  Parsed parsed{.directions = Directions::declared, .lists_both_ways = true};
  const auto rows = parsed.vertex_count = lines.vertex_count();
  if (const auto columns = lines.vertex_count(); columns != rows) {
    lines.fail(text("an adjacency matrix must be square, but this one is {} by {}", rows, columns));
  }
  const bool symmetric = says("symmetric") || says("hermitian");
  const bool is_array = says(" array ");
  const auto symmetry = says("skew") && (symmetric || is_array) ? Symmetry::skew
                        : symmetric                             ? Symmetry::symmetric
                                                                : Symmetry::general;
  if (source.keeps_weights() && says(" complex")) first.fail("a weight cannot be complex");
  if (source.keeps_weights() && says(" pattern")) first.fail("a pattern matrix has no weights");
  if (is_array) {
    read_array(source, lines, symmetry, parsed);
  } else {
    read_coordinates(source, lines, symmetry, parsed);
  }
  return parsed;
}

Parsed read_metis(const Source& source) {
  auto lines = source.lines();
  if (!lines.next_content("%")) throw LineError(0, "there is no line with the graph's size");
  Parsed parsed;
  auto& n = parsed.vertex_count;
  auto& arcs = parsed.edges;
  const auto size_line = lines.number();
  n = lines.vertex_count();
  const auto declared = lines.natural("the number of edges");
  // The code's three digits announce vertex sizes, vertex weights and edge weights.
  const auto code = lines.line().empty() ? 0 : lines.natural("the format code");
  if (code > 111 || code % 10 > 1 || code / 10 % 10 > 1) {
    lines.fail(text("the format code must be up to three digits 0 or 1, not {}", code));
  }
  if (source.keeps_weights() && code % 10 != 1) {
    lines.fail("the edges have no weights: no format code that ends in 1 follows the sizes");
  }
  const auto weights = lines.line().empty() ? 1 : lines.natural("the number of vertex weights");
  const bool multigraph = code == 100 && is_multigraph(lines, declared);
  const auto leading =
      (multigraph ? 0 : code / 100) + code / 10 % 10 * std::max<std::uint64_t>(weights, 1);

  // A blank line is a vertex with no neighbour. Those at the end may have been trimmed away.
  std::vector<std::size_t> vertex_lines;
  std::uint64_t dropped = 0;
  while (lines.next()) {
    if (lines.line().starts_with('%') || (vertex_lines.size() == n && lines.line().empty()))
      continue;
    if (vertex_lines.size() == n) lines.fail(text("all {} vertices have ended", n));
    for (std::uint64_t i = 0; i < leading; ++i) lines.real("a vertex weight");
    while (!lines.line().empty()) {
      const Edge arc(vertex_lines.size(), lines.vertex(n));
      if (source.keeps_weights()) {
        // Both listings keep their weights, so that the two are compared.
        const auto line = lines.number();
        if (!parsed.add_exact(source, {arc, false, line, exact_weight(lines.word(), line)},
                              arc.first == arc.second)) {
          dropped += arc.first <= arc.second;
        }
        continue;
      }
      const double weight = code % 10 == 1 ? lines.real("an edge weight") : 1;
      if (parsed.weigh(source.options, weight, arc.first == arc.second, lines.number())) {
        source.budget.push(arcs, arc);
      } else {
        dropped += arc.first <= arc.second;
      }
    }
    source.budget.push(vertex_lines, lines.number());
  }
  parsed.file.weights_dropped = code % 10 == 1;
  require_symmetric(arcs, vertex_lines, source.budget);
  std::erase_if(arcs, [](Edge arc) { return arc.first > arc.second; });
  const auto proper = std::ranges::count_if(arcs, [](Edge arc) { return arc.first != arc.second; });
  if (!multigraph &&
      (declared < static_cast<std::size_t>(proper) || declared > arcs.size() + dropped)) {
    throw LineError(size_line, mismatch(declared, arcs.size() + dropped, "edges"));
  }
  return parsed;
}

bool is_lad(Lines lines, std::size_t labels) {
  const auto n = lines.next_content("") ? to_natural(lines.line()) : std::nullopt;
  std::uint64_t rows = 0;
  for (; n && lines.next_content(""); ++rows) {
    for (std::size_t i = 0; i < labels; ++i) lines.word();
    auto left = to_natural(lines.word());
    for (; left && *left != 0; --*left) {
      if (to_natural(lines.word()).value_or(*n) >= *n) return false;
    }
    if (!left || !lines.line().empty()) return false;
  }
  return rows > 1 && rows <= *n && (rows == *n || rows > 3);  // It may be cut short.
}

Parsed read_lad(const Source& source) {
  auto lines = source.lines();
  if (!lines.next_content("")) throw LineError(0, "there is no line with the number of vertices");
  Parsed parsed{.vertex_count = lines.vertex_count(),
                .directions = Directions::declared,
                .lists_both_ways = true};
  const auto n = parsed.vertex_count;
  parsed.file.names = {n, 0};
  for (Vertex u = 0; u < n; ++u) {
    if (!lines.next_content("")) throw LineError(0, mismatch(n, u, "vertices"));
    for (auto left = lines.natural("a degree"); left != 0; --left) {
      const auto v = lines.natural("a neighbour");
      if (v >= n) lines.fail(text("the vertices are numbered from 0 to {}, not {}", n - 1, v));
      source.budget.push(parsed.arcs, {u, v});
    }
    if (!lines.line().empty()) lines.fail("the row has more neighbours than its first number says");
  }
  if (lines.next_content("")) lines.fail(text("all {} vertices have ended", n));
  return parsed;
}

}  // namespace camelot::detail
