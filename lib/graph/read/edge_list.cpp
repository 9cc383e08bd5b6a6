// Edge lists. They declare nothing, so most of this file makes sure that a header, a title or a
// table of another kind does not turn into vertices.
#include <algorithm>
#include <array>

#include "graph/read/formats.hpp"
#include "graph/read/labels.hpp"
#include "graph/read/rows.hpp"

namespace camelot::detail {
namespace {

using Columns = std::array<std::size_t, 2>;

constexpr std::size_t kMaxTitleRows = 10;
// Rows with a name are suspect among this many times as many rows of integers.
constexpr std::size_t kIntegerRowsPerName = 4;
// A square table of this side is more likely a matrix than a list with many columns.
constexpr std::size_t kMatrixSide = 10;

constexpr std::array<std::array<std::string_view, 2>, 14> kColumnNames{{{"source", "target"},
                                                                        {"from", "to"},
                                                                        {"src", "dst"},
                                                                        {"src", "dest"},
                                                                        {"src", "tgt"},
                                                                        {"src", "trg"},
                                                                        {"source", "destination"},
                                                                        {"origin", "destination"},
                                                                        {"start", "end"},
                                                                        {"head", "tail"},
                                                                        {"sender", "receiver"},
                                                                        {"sender", "recipient"},
                                                                        {"parent", "child"},
                                                                        {"u", "v"}}};

// Lower-case letters and digits, without "node" and "id": FromNodeId gives "from".
std::string column_name(std::string_view field) {
  constexpr std::size_t kMaxLength = 40;
  auto name = lower_case(field.substr(0, kMaxLength));
  std::erase_if(name, [](char c) { return !is_digit(c) && (c < 'a' || c > 'z'); });
  for (const std::string_view filler : {"node", "id"}) {
    if (const auto at = name.find(filler); at != name.npos) name.erase(at, filler.size());
  }
  return name;
}

// Where the row has a usual pair of column names.
std::optional<Columns> named_columns(const Fields& row) {
  std::vector<std::string> names;
  for (const auto field : row) names.push_back(column_name(field));
  const auto find = [&](auto name) -> std::size_t {
    return std::find(names.begin(), names.end(), name) - names.begin();
  };
  for (const auto& [first, second] : kColumnNames) {
    const Columns columns{std::min(find(first), find(second)), std::max(find(first), find(second))};
    if (columns[1] < names.size()) return columns;
  }
  return std::nullopt;
}

// Such as protein1 and protein2, or node_a and node_b.
bool is_numbered_pair(std::string_view first, std::string_view second) {
  if (first.size() < 2 ||
      first.substr(0, first.size() - 1) != second.substr(0, second.size() - 1)) {
    return false;
  }
  const auto ends = lower_case(std::string{first.back(), second.back()});
  return ends == "12" || ends == "ab";
}

// Such as n1 and n27, or two single letters.
bool look_alike(std::string_view a, std::string_view b) {
  const auto stem = [](auto text) { return text.substr(0, text.find_first_of("0123456789")); };
  return (a.size() == 1 && b.size() == 1) || stem(a) == stem(b);
}

class EdgeListReader {
 public:
  explicit EdgeListReader(const Source& source)
      : source_(source),
        rows_(source.lines()),
        labels_(source.text.size()),
        right_labels_(source.text.size()) {
    // KONECT numbers the two sides of a bipartite graph separately.
    auto first_line = source.lines();
    bipartite_ = first_line.next() && first_line.word() == "%" && first_line.word() == "bip";
  }

  Parsed read() {
    if (!rows_.next()) {
      if (guessing()) throw ParseError("there is no edge; pass --format edgelist if that is meant");
      return {};
    }
    skip_titles();
    const Fields first = rows_.fields();
    const Lines first_line = rows_.lines();
    auto header = source_.options.header;
    if (const auto named = named_columns(first); named && header.value_or(true)) {
      columns_ = *named;
      if (columns_ != Columns{0, 1} && !header) header = !starts_with_integers(first);
      if (!header.value_or(true)) columns_ = {0, 1};
    }
    const bool may_be_header = header.value_or(!starts_with_integers(first));
    Fields second;
    std::size_t copies = 1;  // Joined files repeat their header.
    while (rows_.next()) {
      if (may_be_header && rows_.fields() == first) {
        ++copies;
        continue;
      }
      if (second.empty()) second = rows_.fields();
      add(rows_.fields(), rows_.lines());
    }
    if (!header) header = is_header(first, second, first_line);
    if (*header) note(first_line, "skipped the header " + excerpt(first_line.line()));
    for (; !*header && copies != 0; --copies) add(first, first_line);
    number_vertices();
    if (guessing()) refuse_other_tables(*header);
    return std::move(parsed_);
  }

 private:
  [[nodiscard]] bool guessing() const { return source_.options.format == GraphFormat::automatic; }

  void note(const Lines& where, const std::string& text) {
    parsed_.notes.push_back("line " + std::to_string(where.number()) + ": " + text);
  }

  // Rows of one field are titles if a header with usual names follows them.
  void skip_titles() {
    RowReader ahead = rows_;
    std::size_t titles = 0;
    while (titles < kMaxTitleRows && filled_count(ahead.fields()) == 1 && ahead.next()) ++titles;
    if (titles == 0 || !named_columns(ahead.fields())) return;
    note(rows_.lines(), "skipped the title " + excerpt(rows_.lines().line()));
    rows_ = ahead;
  }

  void add(const Fields& row, const Lines& where) {
    if (row.size() <= columns_[1] || row[columns_[0]].empty() || row[columns_[1]].empty()) {
      where.fail_expected("two vertex labels", where.line());
    }
    const auto u = row[columns_[0]];
    const auto v = row[columns_[1]];
    const bool integers = is_integer(u) && is_integer(v);
    if (!integers && named_rows_++ == 0) first_named_ = where;
    // Text after two integers is a remark. Anything else might be a neighbour, or part of a name.
    const auto width = integers && row.size() > 2 && !is_integer(row[2]) ? 0 : row.size();
    if (width_ == 0) width_ = width;
    if (width != 0 && width != width_ && rows_.separator() == RowReader::kBlanks && guessing()) {
      where.fail("this row has " + std::to_string(width) + " fields and another has " +
                 std::to_string(width_) +
                 "; pass --format edgelist to take the first two of each row as an edge");
    }
    parsed_.list.edges.emplace_back(labels_.add(u), (bipartite_ ? right_labels_ : labels_).add(v));
  }

  // For when all other rows have been added.
  bool is_header(const Fields& first, const Fields& second, const Lines& where) {
    if (first.size() < 2) return false;
    if (starts_with_integers(first)) {
      check_not_sizes(first, where);
      return false;
    }
    const bool reused = labels_.contains(first[0]) || labels_.contains(first[1]);
    const bool usual = named_columns(first).has_value();
    if (second.empty()) return usual;
    if (named_rows_ == 0) return !is_integer(first[0]) && !is_integer(first[1]);
    if (reused && (!usual || first[0].size() == 1)) return false;
    for (std::size_t i = 2; i < std::min(first.size(), second.size()); ++i) {
      if (to_real(second[i]) && !first[i].empty()) return !to_real(first[i]);
    }
    if (!reused) {
      if (look_alike(first[0], second[0]) && look_alike(first[1], second[1])) return false;
      if (usual || is_numbered_pair(first[0], first[1])) return true;
    }
    where.fail(excerpt(where.line()) + " may be a header or an edge; pass --header yes or no");
  }

  // Some lists start with "n m", the numbers of vertices and edges.
  void check_not_sizes(const Fields& first, const Lines& where) {
    const auto n = to_natural(first[0]);
    const auto m = to_natural(first[1]);
    const auto& edges = parsed_.list.edges;
    if (!n || m != edges.size() || edges.empty() || named_rows_ != 0) return;
    const auto within = [&](Labels::Code code) { return to_natural(labels_.label(code)) <= n; };
    if (bipartite_ || !std::ranges::all_of(edges, [&](Edge edge) {
          return within(edge.first) && within(edge.second);
        })) {
      return;
    }
    const auto doubt = excerpt(where.line()) + " may be the numbers of vertices and edges";
    if (*m > *n && guessing()) where.fail(doubt + "; pass --header yes, or no if it is an edge");
    note(where, doubt + ", but is read as an edge; pass --header yes to skip it");
  }

  void number_vertices() {
    const auto left = labels_.number(/*merge_spellings=*/true);
    parsed_.list.vertex_count = left + right_labels_.number(/*merge_spellings=*/true);
    for (auto& [u, v] : parsed_.list.edges) {
      u = labels_.vertex(u);
      v = bipartite_ ? left + right_labels_.vertex(v) : labels_.vertex(v);
    }
    if (bipartite_) parsed_.notes.emplace_back("bipartite: the columns name different vertices");
    if (!labels_.merge_note().empty()) parsed_.notes.push_back(labels_.merge_note());
  }

  void refuse_other_tables(bool has_header) const {
    const auto rows = parsed_.list.edges.size();
    if (named_rows_ != 0 && named_rows_ * kIntegerRowsPerName <= rows - named_rows_) {
      first_named_->fail("expected two integers as in most rows, found " +
                         excerpt(first_named_->line()) +
                         "; pass --format edgelist if labels may be names");
    }
    const bool square = width_ == rows || (has_header && width_ == rows + 1);
    if (square && (rows >= kMatrixSide || (rows > 2 && parsed_.list.vertex_count <= 2))) {
      throw ParseError(
          "this looks like an adjacency matrix; save it as Matrix Market, or pass "
          "--format edgelist to take the first two fields of each row as an edge");
    }
  }

  const Source& source_;
  RowReader rows_;
  Labels labels_, right_labels_;
  bool bipartite_ = false;
  Columns columns_{0, 1};
  std::size_t width_ = 0;
  std::size_t named_rows_ = 0;  // Those with a label that is not an integer.
  std::optional<Lines> first_named_;
  Parsed parsed_;
};

}  // namespace

Parsed read_edge_list(const Source& source) { return EdgeListReader(source).read(); }

}  // namespace camelot::detail
