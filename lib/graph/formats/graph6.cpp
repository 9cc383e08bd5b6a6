// B. McKay's formats: graph6, sparse6 and digraph6.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <optional>

#include "camelot/core/error.hpp"
#include "core/integer.hpp"
#include "graph/formats/formats.hpp"

namespace camelot::detail {
namespace {

// Each character holds six bits, the most significant first, added to '?'.
constexpr char kZero = '?';
constexpr char kLast = '~';
constexpr unsigned kBitsPerCharacter = 6;

class BitReader {
 public:
  explicit BitReader(std::string_view text) : text_(text) {}
  [[nodiscard]] std::size_t left() const { return kBitsPerCharacter * text_.size() - position_; }
  std::uint64_t take(unsigned bits) {
    std::uint64_t value = 0;
    for (; bits != 0; --bits, ++position_) {
      const auto shift = kBitsPerCharacter - 1 - position_ % kBitsPerCharacter;
      value = 2 * value + ((text_[position_ / kBitsPerCharacter] - kZero) >> shift & 1);
    }
    return value;
  }

 private:
  std::string_view text_;
  std::size_t position_ = 0;
};

bool has_foreign_character(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c < kZero || c > kLast; });
}

// Removes the size field: one character, or '~' and three, or "~~" and six. Empty if the field is
// cut short or the text has a foreign character.
std::optional<std::uint64_t> take_size(std::string_view& text) {
  if (has_foreign_character(text)) return std::nullopt;
  const std::size_t marks = text.starts_with("~~") ? 2 : text.starts_with('~') ? 1 : 0;
  const std::size_t length = marks == 0 ? 1 : 3 * marks;
  if (text.size() < marks + length) return std::nullopt;
  const auto size = BitReader(text.substr(marks)).take(kBitsPerCharacter * length);
  text.remove_prefix(marks + length);
  return size;
}

std::size_t require_size(std::string_view& text) {
  const auto size = take_size(text);
  if (!size) throw ParseError("expected a vertex count and edges in the characters ? to ~");
  if (*size > Graph::kMaxVertices) {
    throw ParseError(detail::text("a graph may have at most {} vertices, but this one declares {}",
                                  Graph::kMaxVertices, *size));
  }
  return *size;
}

// graph6 holds the upper triangle column by column, and digraph6 the whole matrix row by row.
std::size_t matrix_characters(std::size_t n, bool directed) {
  return ceil_div(directed ? n * n : n * (n - 1) / 2, kBitsPerCharacter);
}

bool is_matrix(std::string_view text, bool directed) {
  const auto size = take_size(text);
  return size && *size <= Graph::kMaxVertices && text.size() == matrix_characters(*size, directed);
}

EdgeList decode_matrix(std::string_view text, bool directed, ReadBudget& budget) {
  EdgeList list{require_size(text)};
  const auto n = list.vertex_count;
  if (const auto needed = matrix_characters(n, directed); text.size() != needed) {
    throw ParseError(
        detail::text("{}graph6 for {} vertices has {} characters after the vertex count, not {}",
                     directed ? "di" : "", n, needed, text.size()));
  }
  std::size_t ones = 0;
  for (const char c : text) ones += std::popcount<unsigned>(c - kZero);
  // Every pair is written, and only an edge is kept, since a branch could not be predicted.
  budget.reserve(list.edges, ones + 1);
  list.edges.resize(ones + 1);
  Edge* next = list.edges.data();
  unsigned bits = 0, left = 0;
  for (Vertex v = 0; v < n; ++v) {
    for (Vertex u = 0; u < (directed ? n : v); ++u) {
      if (left == 0) bits = text[0] - kZero, left = kBitsPerCharacter, text.remove_prefix(1);
      *next = directed ? Edge(v, u) : Edge(u, v);
      next += bits >> --left & 1;
    }
  }
  list.edges.resize(next - list.edges.data());
  return list;
}

EdgeList decode_pairs(std::string_view text, std::size_t n, ReadBudget& budget) {
  EdgeList list{n};
  const unsigned width = n == 0 ? 0 : std::bit_width(n - 1);
  BitReader bits(text);
  // Padding is an incomplete pair, or one that moves past the last vertex.
  for (std::uint64_t v = 0; bits.left() > width;) {
    v += bits.take(1);
    const auto x = bits.take(width);
    if (std::max(x, v) >= n) break;
    if (x <= v) budget.push(list.edges, {x, v});
    v = std::max(x, v);
  }
  // Some writers pad with whole characters, but padding has no zero bit.
  const auto unread = text.substr(text.size() - bits.left() / kBitsPerCharacter);
  if (bits.left() > width && unread.find_first_not_of(kLast) != unread.npos) {
    throw ParseError(detail::text("the sparse6 edges run past the last of {} vertices", n));
  }
  return list;
}

EdgeList decode(std::string_view line, ReadBudget& budget) {
  if (line.starts_with('&')) return decode_matrix(line.substr(1), true, budget);
  if (!line.starts_with(':')) return decode_matrix(line, false, budget);
  line.remove_prefix(1);
  const auto n = require_size(line);
  return decode_pairs(line, n, budget);
}

// Incremental sparse6 lists the edges in which a graph differs from the one before.
void apply_changes(std::string_view line, EdgeList& list, ReadBudget& budget) {
  if (has_foreign_character(line)) throw ParseError("expected edges in the characters ? to ~");
  auto changes = decode_pairs(line, list.vertex_count, budget).edges;
  std::ranges::sort(changes);
  std::ranges::sort(list.edges);
  Pairs edges;
  budget.reserve(edges, list.edges.size() + changes.size());
  std::ranges::set_symmetric_difference(list.edges, changes, std::back_inserter(edges));
  list.edges = std::move(edges);
}

std::string_view without_header(std::string_view line) {
  for (const std::string_view header : {">>graph6<<", ">>sparse6<<", ">>digraph6<<"}) {
    if (line.starts_with(header)) return line.substr(header.size());
  }
  return line;
}

}  // namespace

EdgeList decode_graph6(std::string_view text) {
  const Context context;
  ReadBudget budget(context);
  return decode_matrix(text, false, budget);
}

GraphFormat nauty_format(std::string_view line) {
  if (line.starts_with(">>graph6<<") || is_matrix(line, false)) return GraphFormat::graph6;
  if (line.starts_with(">>digraph6<<") ||
      (line.starts_with('&') && is_matrix(line.substr(1), true))) {
    return GraphFormat::digraph6;
  }
  const bool sparse = line.starts_with(':') && line.find_first_of(" \t,;") == line.npos;
  return sparse || line.starts_with(">>sparse6<<") ? GraphFormat::sparse6 : GraphFormat::automatic;
}

void NautyReader::read(Lines& lines, GraphSink& sink) {
  while (lines.next_content("#")) {
    const auto line = without_header(lines.line());
    if (line.empty()) continue;
    const bool wanted = sink.start();
    const double held = budget_.held();
    EdgeList list;
    try {
      advance(line);
      if (wanted) list = last_ ? *last_ : decode(line, budget_);
    } catch (const ParseError& error) {
      lines.fail(error.what());
    }
    if (wanted) {
      Parsed parsed{.vertex_count = list.vertex_count, .directions = Directions::declared};
      (line.starts_with('&') ? parsed.arcs : parsed.edges) = std::move(list.edges);
      parsed.file.names = {parsed.vertex_count, 0};
      sink.put(std::move(parsed));
    }
    budget_.restore(held);
  }
}

// A graph is decoded only when it is wanted, or when the next one builds on it.
void NautyReader::advance(std::string_view line) {
  if (!line.starts_with(';')) {
    budget_.take(line.size());
    last_line_ = line;
    last_.reset();
    return;
  }
  if (last_line_.empty() || last_line_.starts_with('&')) {
    throw ParseError("incremental sparse6 must follow an undirected graph");
  }
  if (!last_) last_ = decode(last_line_, budget_);
  apply_changes(line.substr(1), *last_, budget_);
}

void read_graph6(const Source& source, GraphSink& sink) {
  auto lines = source.lines();
  NautyReader(source.budget).read(lines, sink);
}

}  // namespace camelot::detail
