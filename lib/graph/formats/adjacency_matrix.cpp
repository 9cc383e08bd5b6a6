// Adjacency matrices, with or without names for their rows and columns.
#include <algorithm>
#include <set>

#include "graph/read/labels.hpp"
#include "graph/read/weights.hpp"
#include "graph/tables/layout.hpp"

namespace camelot::detail {
namespace {

// Few edge lists have so many columns, all of numbers, and just as many rows.
constexpr std::size_t kTellingSide = 5;

struct Frame {
  bool header = false, row_names = false;
  std::size_t rows = 0, columns = 0;  // Of numbers.
};

// An empty cell is zero, and a spreadsheet may write 0,5.
std::optional<double> entry_of(std::string_view cell) {
  if (cell.empty() || cell == "0" || cell == "FALSE" || cell == "False") return 0;
  if (cell == "1" || cell == "TRUE" || cell == "True") return 1;
  if (is_missing(cell)) return std::nullopt;
  return cell.starts_with('{') ? std::nullopt : weight_in(cell);
}

bool is_numbering(const std::vector<std::string>& names) {
  const std::size_t first = !names.empty() && names[0].ends_with('1');
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto number = std::to_string(first + i);
    if (names[i] != number && names[i] != 'V' + number && names[i] != 'X' + number) return false;
  }
  return true;
}

class MatrixFile {
 public:
  MatrixFile(const Source& source, const Survey& survey, Frame frame)
      : source_(source), survey_(survey), frame_(frame) {
    RowReader reader(source, survey.dialect);
    for (std::size_t i = 0; i < survey.titles.size(); ++i) reader.next();
    if (frame.header && reader.next()) {
      column_names_ = reader.copy().fields;
      if (frame.row_names && column_names_.size() > frame.columns) {
        column_names_.erase(column_names_.begin());
      }
      while (column_names_.size() > frame.columns && column_names_.back().empty()) {
        column_names_.pop_back();
      }
      if (column_names_.size() != frame.columns) {
        fault_.emplace(reader.line(), text("expected {}", quantity(frame.columns, "column name")));
      }
    }
    // The first name may start like a comment.
    const auto& above = survey.set_aside.rows;
    if (!frame.header && !frame.row_names && above.size() == 1 &&
        above[0].line + 1 == survey.first().line && above[0].size() == frame.columns &&
        !has_repeat(above[0].fields)) {
      column_names_ = above[0].fields;
    }
    for (Vertex row = 0; !fault_ && reader.next(); ++row) read_row(reader, row);
  }

  [[nodiscard]] const std::optional<LineError>& fault() const { return fault_; }

  // Whether nothing else would look like this.
  [[nodiscard]] bool is_certain() const {
    if (names_match() && (frame_.rows >= kTellingSide || !is_numbering(row_names_))) return true;
    if (frame_.rows < 3 || has_repeat(row_names_) || has_repeat(column_names_)) return false;
    const bool symmetric = is_symmetric();
    if (frame_.header && frame_.row_names && !names_match()) {
      if (!names_correspond() || !(symmetric || zero_diagonal_)) return false;
    }
    return binary_ || (zero_diagonal_ && (symmetric || frame_.rows >= kTellingSide));
  }

  [[nodiscard]] bool is_plausible() const {
    if (names_match()) return true;
    const auto cells = frame_.rows * frame_.columns;
    return frame_.rows >= kTellingSide ||
           (frame_.rows >= 3 &&
            (zero_diagonal_ || (3 * entries_.size() <= 2 * cells && !survey_.column(0).is_key()) ||
             has_symmetric_values()));
  }

  [[nodiscard]] bool has_two_sets_of_names() const {
    return frame_.header && frame_.row_names && !names_match() && !names_correspond();
  }

  Parsed finish() && {
    if (source_.options.reading > 1) require_rule_for_full_matrix(source_.options.zeros);
    require_unnamed_weight(source_.options.weights, to_string(GraphFormat::adjacency_matrix));
    const bool two_sides = source_.options.bipartite;
    Parsed parsed;
    for (const Row& title : survey_.titles) parsed.note(title.line, "skipped a title");
    if (frame_.header)
      parsed.routine_note(survey_.first().line, "read as the names of the columns");
    if (missing_ != 0) parsed.note(text("{} read as 0", quantity(missing_, "missing value")));
    parsed.file.format = GraphFormat::adjacency_matrix;
    parsed.file.weights_dropped = !binary_;
    const bool by_name = two_sides || names_match();
    parsed.directions = Directions::declared;
    parsed.lists_both_ways = true;
    if (negative_) list_attribute(parsed.file.edge_attributes, "sign");
    if (!by_name && !column_names_.empty() && (!frame_.row_names || is_numbering(row_names_))) {
      if (!frame_.row_names || !is_numbering(column_names_)) row_names_ = column_names_;
    }
    NameList names;
    const auto rows = number(row_names_, frame_.rows, names);
    parsed.file.first_side = two_sides ? names.size() : 0;
    NameList again;
    const auto columns =
        by_name ? number(column_names_, frame_.columns, two_sides ? names : again) : rows;
    for (auto& [u, v] : entries_) {
      u = rows[u];
      v = parsed.file.first_side + columns[v];
    }
    TableWeights weights(survey_.dialect.separator);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      EdgeValue& cell = cells_[i];
      cell = {entries_[i], !two_sides, cell.line, weights.read(cell.text, cell.line)};
    }
    weights.finish();
    parsed.values = std::move(cells_);
    (two_sides ? parsed.edges : parsed.arcs) = std::move(entries_);
    parsed.vertex_count = names.size();
    parsed.file.names = to_names(std::move(names));
    return parsed;
  }

 private:
  void read_row(const RowReader& reader, Vertex row) {
    const std::size_t shift = frame_.row_names;
    if (reader.width() < frame_.columns + shift || reader.reach() > frame_.columns + shift ||
        row >= frame_.rows) {
      fault_.emplace(reader.line(), text("expected {} of {}", quantity(frame_.rows, "row"),
                                         quantity(frame_.columns, "number")));
      return;
    }
    if (frame_.row_names) source_.budget.push(row_names_, std::string(reader[0]));
    for (Vertex column = 0; column < frame_.columns; ++column) {
      const auto cell = reader[column + shift];
      auto entry = entry_of(cell);
      if (!entry && is_missing(cell) &&
          (row == column || source_.options.labels == LabelRule::values)) {
        entry = 0;
        missing_ += row != column;
      }
      if (!entry) {
        std::vector<Advice> advice;
        if (is_missing(cell)) advice.push_back({Setting::labels, "values", "to read it as 0"});
        fault_.emplace(reader.line(), "expected a matrix entry, found " + excerpt(cell), advice);
        return;
      }
      if (*entry == 0) continue;
      binary_ &= *entry == 1;
      negative_ |= *entry < 0;
      zero_diagonal_ &= row != column;
      source_.budget.push(entries_, {row, column});
      if (source_.keeps_weights()) {
        keep_value(source_.budget, cells_, {.line = reader.line(), .text = std::string(cell)});
      }
    }
  }

  static bool has_repeat(const std::vector<std::string>& names) {
    return std::set(names.begin(), names.end()).size() != names.size();
  }

  [[nodiscard]] bool names_match() const {
    return frame_.header && frame_.row_names && !has_repeat(row_names_) &&
           std::set(row_names_.begin(), row_names_.end()) ==
               std::set(column_names_.begin(), column_names_.end());
  }

  // R writes V1 for a missing name, and "X1" and "New.York" for the names 1 and "New York".
  [[nodiscard]] bool names_correspond() const {
    const auto same = [](const std::string& row, const std::string& column) {
      return squeezed(row) == squeezed(column) || 'x' + squeezed(row) == squeezed(column);
    };
    return is_numbering(row_names_) || is_numbering(column_names_) ||
           std::ranges::equal(row_names_, column_names_, same);
  }

  [[nodiscard]] bool is_symmetric() const {
    return std::ranges::all_of(entries_, [&](Edge entry) {
      return std::ranges::binary_search(entries_, Edge(entry.second, entry.first));
    });
  }

  // For a matrix so small that the survey holds it all.
  [[nodiscard]] bool has_symmetric_values() const {
    const auto cell = [&](std::size_t row, std::size_t column) {
      return survey_.head[row + frame_.header][column + frame_.row_names];
    };
    return frame_.rows + frame_.header <= survey_.head.size() &&
           survey_.column(frame_.columns - 1).empties == 0 &&
           std::ranges::all_of(entries_, [&](Edge at) {
             return cell(at.first, at.second) == cell(at.second, at.first);
           });
  }

  // The vertex of each row or column. Those with no names are called 1 to `count`.
  std::vector<Vertex> number(const std::vector<std::string>& given, std::size_t count,
                             NameList& names) const {
    Labels labels(source_);
    std::vector<Vertex> vertices;
    for (std::size_t i = 0; i < count; ++i) {
      const auto name = given.empty() ? std::to_string(i + 1) : given[i];
      if (labels.contains(name)) throw LineError(0, text("{} names two vertices", excerpt(name)));
      source_.budget.push(vertices, labels.add(name));
    }
    labels.number(names);
    for (Vertex& vertex : vertices) vertex = labels.vertex(vertex);
    return vertices;
  }

  const Source& source_;
  const Survey& survey_;
  Frame frame_;
  std::vector<std::string> row_names_, column_names_;
  Pairs entries_;                 // Those that are not zero, in order.
  std::vector<EdgeValue> cells_;  // The same as written, if weights are kept.
  std::size_t missing_ = 0;
  bool binary_ = true, zero_diagonal_ = true, negative_ = false;
  std::optional<LineError> fault_;
};

// What the first row and column show by themselves, and else what would make the rest square.
Frame frame_of(const Source& source, const Survey& survey) {
  const Row& first = survey.first();
  const std::size_t rows = survey.rows + survey.copies + 1;
  // A separator may end every row.
  const auto width = survey.rows == 0 ? survey.first_width
                     : survey.reach + 1 == survey.width && survey.first_width == survey.width &&
                             first.fields.back().empty() && rows != survey.width
                         ? survey.reach
                         : survey.width;
  const auto is_name = [](const std::string& cell) { return !entry_of(cell) && !is_missing(cell); };
  const bool short_header = survey.first_width + 1 == survey.width;
  const bool has_corner = first[0].empty() && survey.column(0).empties == 0 && survey.rows > 1 &&
                          !survey.column(0).values.has_repeat();
  const bool square = !source.options.bipartite;
  Frame frame;
  frame.header = source.options.header.value_or(
      short_header || has_corner || (square && rows == width + 1) ||
      std::any_of(first.fields.begin() + 1, first.fields.end(), is_name) ||
      (is_name(first.fields[0]) && survey.column(0).is_numeric()) ||
      (square && rows == width && is_name(first.fields[0])));
  frame.rows = rows - frame.header;
  const bool shows_row_names = short_header || has_corner || is_name(survey.head.back().fields[0]);
  frame.row_names =
      shows_row_names || (square ? width == frame.rows + 1
                                 : frame.header && survey.column(0).is_key() && survey.rows > 2);
  frame.columns = width - frame.row_names;
  return frame;
}

// Whether a square of numbers starts with a row and a column that count the others.
bool may_be_framed(const Survey& survey) {
  const auto& cells = survey.first().fields;
  const auto is_own_name = [&](const Row& row) {
    return row[0] == survey.first()[&row - survey.head.data()];
  };
  return survey.column(0).is_key() && survey.rows > 2 &&
         std::ranges::all_of(survey.data().first(std::min(survey.data().size(), cells.size() - 1)),
                             is_own_name) &&
         survey.column(survey.rows).most <= 1;
}

// Whether the columns after the first hold mostly zeros, or only zeros and ones.
bool looks_like_incidence(const Survey& survey) {
  const auto count = std::min(survey.reach, Survey::kMaxColumns);
  const bool named_rows = survey.column(0).sort() == Sort::word;
  if (survey.rows < 2 || count < (named_rows ? 3 : 4)) return false;
  std::size_t blanks = 0;
  bool binary = true;
  for (std::size_t i = 1; i < count; ++i) {
    const Column& column = survey.column(i);
    if (!column.is_numeric() && column.filled() != 0) return false;
    blanks += column.zeros + column.count(Sort::missing);
    binary &= column.most <= 1 && column.sort() != Sort::measure && !column.has_minus;
  }
  const Column& second = survey.column(1);
  if (binary) return named_rows || survey.column(0).most <= 1 || survey.column(0).is_key();
  return (count >= kTellingSide || named_rows) && 4 * blanks >= (count - 1) * survey.rows &&
         4 * (second.zeros + second.count(Sort::missing)) >= survey.rows;
}

}  // namespace

std::optional<Parsed> read_if_matrix(const Source& source, const Survey& survey) {
  const auto& options = source.options;
  const Frame frame = frame_of(source, survey);
  const bool square = frame.rows == frame.columns;
  const Advice two_sides{Setting::bipartite, "", "if its rows and columns are different vertices"};
  if (options.format == GraphFormat::adjacency_matrix) {
    if (!square && !options.bipartite) {
      survey.refuse(0,
                    text("an adjacency matrix must be square, but this one is {} by {}", frame.rows,
                         frame.columns),
                    {two_sides});
    }
    MatrixFile matrix(source, survey, frame);
    if (matrix.fault()) throw LineError(*matrix.fault());
    if (!options.bipartite && matrix.has_two_sets_of_names()) {
      survey.refuse(0, "the matrix's rows and columns have different names", {two_sides});
    }
    return std::move(matrix).finish();
  }
  const auto pairs = named_pairs(survey.first().fields);
  const bool names_ends = std::ranges::any_of(pairs, [&](const NamedPair& pair) {
    const auto is_binary = [&](std::size_t i) {
      return survey.column(i).is_numeric() && survey.column(i).most <= 1;
    };
    return pair.strength != NamedPair::Strength::series &&
           !is_number(sort_of(survey.first()[pair.columns[0]])) &&
           (pair.has_direction || !std::ranges::all_of(pair.columns, is_binary));
  });
  const bool has_weight = std::ranges::any_of(survey.first().fields, is_attribute_name);
  const auto refuse = [&](std::vector<Advice> advice) {
    const bool indexed = frame.header && frame.row_names && is_index_name(survey.first()[0]);
    advice.push_back({Setting::columns, indexed ? "2,3" : "1,2", "if those hold an edge's ends"});
    survey.refuse(0, "this may be an adjacency matrix or a list of edges", advice);
  };
  const Advice as_matrix{Setting::format, "matrix", "if it is a matrix"};
  const std::vector<Advice> as_incidence{{Setting::format, "matrix", two_sides.purpose}, two_sides};
  if (square && !options.bipartite && frame.rows > 1) {
    const double held = source.budget.held();
    MatrixFile matrix(source, survey, frame);
    if (!matrix.fault()) {
      if (!frame.header && !options.header && may_be_framed(survey)) {
        const char* const purpose = "if the first row and column name the vertices";
        refuse(
            {{Setting::format, "matrix", purpose}, {Setting::header, "yes", purpose}, as_matrix});
      }
      const bool edge_like = (names_ends || has_weight) && frame.rows < kTellingSide;
      if (matrix.is_certain() && !(edge_like && matrix.has_two_sets_of_names())) {
        return std::move(matrix).finish();
      }
      if (matrix.is_plausible() && !names_ends && !edge_like) {
        refuse(matrix.has_two_sets_of_names() ? as_incidence : std::vector{as_matrix});
      }
    } else if (!matrix.fault()->advice().empty() && !names_ends && frame.rows > 2 &&
               (frame.row_names || frame.rows >= kTellingSide)) {
      refuse({as_matrix});
    }
    source.budget.restore(held);
  }
  if (!names_ends && !has_weight && looks_like_incidence(survey)) {
    refuse(square && !options.bipartite && !(frame.header && frame.row_names)
               ? std::vector{as_matrix}
               : as_incidence);
  }
  return std::nullopt;
}

}  // namespace camelot::detail
