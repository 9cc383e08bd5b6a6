// The line formats that declare how many vertices and edges follow: DIMACS, PACE, Matrix Market
// and LAD.
#include <algorithm>

#include "graph/read/pieces.hpp"
#include "graph/read/sizes.hpp"
#include "graph/read/weights.hpp"

namespace camelot::detail {
namespace {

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

// Returns how many there were.
std::uint64_t read_entries(const Source& source, Lines lines, std::size_t n, Symmetry symmetry,
                           Parsed& parsed) {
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
  return entries;
}

void read_coordinates(const Source& source, Lines& lines, Symmetry symmetry, Parsed& parsed) {
  struct Part : Parsed {
    std::uint64_t entries = 0;
  };
  const auto declared = lines.natural("the number of entries");
  const auto pairs = symmetry == Symmetry::general ? &Parsed::arcs : &Parsed::edges;
  std::uint64_t entries = 0;
  const auto read = [&](const Piece& piece, Part& part) {
    source.budget.reserve(part.*pairs, piece.most_rows());
    part.entries =
        read_entries(source, piece.lines(source.context), parsed.vertex_count, symmetry, part);
    return piece.end;
  };
  each_window(source, lines.place(), [&](const Source& window, TextPlace start) {
    const auto pieces = cut_into_pieces(window, start);
    if (pieces.size() > 1 && &window == &source)
      source.budget.reserve(parsed.*pairs, most_rows(pieces));
    return read_pieces<Part>(window, pieces, parsed, read, [&](Part& part) {
      entries += part.entries;
      parsed.take_weights(source.budget, part);
    });
  });
  if (declared != entries) throw LineError(lines.number(), mismatch(declared, entries, "entries"));
}

struct DimacsPart : Parsed {
  std::uint64_t rows = 0;
  Vertex last = 0;  // The first end of the last row.
};

void read_dimacs_rows(const Source& source, Lines lines, std::size_t n, DimacsPart& part) {
  while (lines.next_content("cC#%")) {
    const auto word = is_digit(lines.line()[0]) ? "e" : lines.word();  // PACE has bare pairs.
    const char kind = word.size() == 1 ? word[0] : '?';
    if (kind == 'n' || kind == 'd' || kind == 'v' || kind == 'x') continue;  // Weights, geometry.
    if (kind != 'e' && kind != 'a')
      lines.fail_expected("the line \"e VERTEX VERTEX\"", lines.raw_line());
    const Vertex u = lines.vertex(n);
    const Vertex v = lines.vertex(n);
    ++part.rows;
    part.last = u;
    if (source.keeps_weights()) {
      part.add_exact(source, {{u, v}, kind == 'a', lines.number(), last_weight(lines)}, u == v);
      continue;
    }
    part.file.weights_dropped |= !lines.line().empty();
    const double weight = lines.line().empty() ? 1 : lines.real("a weight");
    while (!lines.line().empty()) lines.real("a weight");
    if (part.weigh(source.options, weight, u == v, lines.number()))
      part.add(source.budget, {u, v}, kind == 'a');
  }
}

}  // namespace

Parsed read_dimacs(const Source& source) {
  auto lines = source.lines();
  if (!lines.next_content("cC#%")) throw LineError(0, "there is no line \"p edge VERTICES EDGES\"");
  if (lines.word() != "p")
    lines.fail_expected("the line \"p edge VERTICES EDGES\"", lines.raw_line());
  const auto problem = lines.word();
  if (problem.ends_with("cnf")) lines.fail("this is a formula, not a graph");
  if (problem == "hs") lines.fail("this is a hypergraph, not a graph");
  Parsed parsed{.vertex_count = lines.vertex_count(), .directions = Directions::declared};
  auto& n = parsed.vertex_count;
  if (problem == "ocr") n += (parsed.file.first_side = n, lines.vertex_count());
  const std::uint64_t declared = lines.natural("the number of edges");
  std::uint64_t rows = 0, last = 0;
  const auto read = [&](const Piece& piece, DimacsPart& part) {
    read_dimacs_rows(source, piece.lines(source.context), n, part);
    return piece.end;
  };
  const auto take = [&](DimacsPart& part) {
    rows += part.rows;
    if (part.rows != 0) last = part.last;
    parsed.take_weights(source.budget, part);
  };
  each_window(source, lines.place(), [&](const Source& window, TextPlace start) {
    return read_pieces<DimacsPart>(window, cut_into_pieces(window, start), parsed, read, take);
  });
  // Some published instances count each edge twice. Half of a file looks the same, unless the graph
  // has no room for so many, or many rows end at its last vertices, as a whole sorted file does.
  constexpr std::uint64_t kManyRows = 100;
  const bool doubled = declared == 2 * rows &&
                       (declared > n * (n - 1) / 2 || (rows >= kManyRows && last >= 0.9 * n));
  if (!doubled) require_edges(source, parsed, rows, declared, lines.number());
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
