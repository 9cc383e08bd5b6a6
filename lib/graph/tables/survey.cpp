#include "graph/tables/survey.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <utility>

#include "graph/read/labels.hpp"
#include "graph/tables/column_names.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kSampledColumns = 32;
constexpr std::size_t kHeadRows = 256;
constexpr std::size_t kMaxTitleRows = 10;

// The finisher of SplitMix64.
std::uint64_t mixed(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

std::size_t filled_count(const Row& row) { return row.size() - std::ranges::count(row.fields, ""); }

// Rows are titles if a header with usual names or an empty corner follows them, and is of another
// shape.
std::size_t count_titles(const Source& source, const Dialect& dialect) {
  RowReader reader(source, dialect, Survey::kMaxColumns);
  std::vector<std::size_t> shapes;
  while (shapes.size() <= kMaxTitleRows && reader.next()) {
    const Row row = reader.copy();
    const auto shape = filled_count(row);
    const auto pairs = named_pairs(row.fields);
    const bool all_lone = std::ranges::all_of(shapes, [](auto other) { return other == 1; });
    const bool has_corner = row[0].empty() && shape > 2 && shape + 1 == dialect.width;
    const auto is_sure = [&](const NamedPair& pair) {
      return pair.strength == NamedPair::Strength::ends ||
             (all_lone && is_usual_name(row[pair.columns[0]]));
    };
    if (std::ranges::any_of(pairs, is_sure) || (all_lone && has_corner)) {
      const bool differs = std::ranges::find(shapes, shape) == shapes.end();
      return differs && reader.width() + 1 >= dialect.width ? shapes.size() : 0;
    }
    shapes.push_back(shape);
  }
  return 0;
}

Row copy_of(const RowReader& row) { return row.copy(); }
Row copy_of(const Row& row) { return row; }

// Takes 1 to 15 digits with no leading zero, where 16 bytes may be read. Otherwise `at` stays.
inline std::uint64_t take_digits(const char*& at) {
  constexpr std::uint64_t kBytes = 0x0101010101010101;
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  word ^= '0' * kBytes;
  const std::uint64_t others = (word | (word + 0x76 * kBytes)) & 0x80 * kBytes;
  unsigned length = std::countr_zero(others) / 8;
  if (length == 0 || (*at == '0' && length > 1)) return 0;
  // Neighbouring digits are joined, and then neighbouring pairs and fours.
  word <<= 64 - 8 * length;
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  word = (word * 10'000 + (word >> 32)) & 0xffffffff;
  if (others == 0) {
    for (; length < 15 && is_digit(at[length]); ++length) word = 10 * word + (at[length] - '0');
  }
  at += length;
  return word;
}

}  // namespace

// Adds rows to some figures, and their first two fields to some pairs while those are plain.
class Survey::Counter {
 public:
  Counter(const Survey& survey, RowFigures& figures, Pairs& pairs, std::size_t& plain_limit)
      : survey_(survey), figures_(figures), pairs_(pairs), plain_limit_(plain_limit) {}

  // False for a copy of the first row, as joined files have of their header.
  bool admit(const RowReader& row) {
    const Row& top = survey_.first();
    if (survey_.may_be_header_ && std::ranges::equal(row.fields(), top.fields)) {
      ++figures_.copies;
      return false;
    }
    const auto is_top_label = [&](auto field) { return field == top[0] || field == top[1]; };
    figures_.first_is_reused =
        figures_.first_is_reused || is_top_label(row[0]) || is_top_label(row[1]);
    return true;
  }

  template <class AnyRow>
  void count(const AnyRow& row, std::size_t row_width, std::size_t row_reach);

  // After the reader's row has been counted, admits and counts any lines before `end` that are two
  // plain numbers and nothing else, several times as fast as the reader would.
  void count_bare_pairs(RowReader& reader, const Source& source, const char* end) {
    constexpr std::size_t kLookAhead = 40;
    if (reader.width() != 2 || reader.reach() != 2 || !is_digit(reader[1][0])) return;
    const char* const last =
        source.text.data() + std::max(source.text.size(), kLookAhead) - kLookAhead;
    reader.move_to(count_bare_pairs(reader.place(), std::min(end, last)));
  }

 private:
  TextPlace count_bare_pairs(TextPlace place, const char* limit);
  Sort count_field(std::size_t i, std::string_view field, std::optional<std::uint64_t> natural);

  const Survey& survey_;
  RowFigures& figures_;
  Pairs& pairs_;
  std::size_t& plain_limit_;
};

inline Sort Survey::Counter::count_field(std::size_t i, std::string_view field,
                                         std::optional<std::uint64_t> natural) {
  Column& column = figures_.columns[i];
  const Sort sort = natural ? Sort::integer : sort_of(field);
  ++column.by_sort[static_cast<int>(sort)];
  if (!natural && sort == Sort::integer) {
    column.has_plus |= field[0] == '+';
    column.has_minus |= field[0] == '-';
    natural = to_natural(plain_spelling(field));
  }
  if (natural) {
    column.least = std::min(column.least, *natural);
    column.most = std::max(column.most, *natural);
    column.zeros += *natural == 0;
    if (i < kSampledColumns && (survey_.sample_integers_ || i >= 2))
      column.values.add(mixed(*natural));
    return sort;
  }
  column.empties += field.empty();
  column.may_weigh_zero |= sort == Sort::measure && weight_in(field).value_or(1) <= 0;
  column.arrows += sort == Sort::symbol && is_arrow(field);
  const bool sampled =
      sort == Sort::measure ? i < 3 : sort != Sort::missing && survey_.dialect.width > 2;
  if (sampled && i < kSampledColumns) column.values.add(std::hash<std::string_view>{}(field));
  return sort;
}

template <class AnyRow>
void Survey::Counter::count(const AnyRow& row, std::size_t row_width, std::size_t row_reach) {
  const auto kept = std::min(row_width, kMaxColumns);
  if (figures_.columns.size() < kept) figures_.columns.resize(kept);
  // Words after two integers are a remark, and so are numbers after a table's names. Any other
  // field may be a neighbour, or a part of a name.
  std::size_t integers = 0, last_word = 2;
  std::array<std::uint64_t, 2> plain{plain_limit_, plain_limit_};
  for (std::size_t i = 0; i < kept; ++i) {
    const auto field = row[i];
    const auto natural = to_natural(field);
    if (i < 2 && natural && (field[0] != '0' || field.size() == 1)) plain[i] = *natural;
    const Sort sort = count_field(i, field, natural);
    integers += integers == i && sort == Sort::integer;
    if (i >= 2 && sort >= Sort::symbol) last_word = i + 1;
  }
  if (std::max(plain[0], plain[1]) < plain_limit_) {
    survey_.budget_->push(pairs_, {plain[0], plain[1]});
  } else if (plain_limit_ != 0) {
    survey_.budget_->release(pairs_);
    plain_limit_ = 0;
  }
  ++figures_.rows;
  if (row_width == 1) {
    if (!figures_.lone) figures_.lone = copy_of(row);
    return;
  }
  figures_.is_rectangular &= figures_.width == 0 || figures_.width == row_width;
  figures_.width = std::max(figures_.width, row_width);
  figures_.reach = std::max(figures_.reach, row_reach);
  if (integers == 2 && row_reach > 2) return;
  auto labels = std::max<std::size_t>(row_reach, 2);
  if (integers < 2 && row_reach > 2) {
    const auto last = row[row_reach - 1];
    const bool annotated = last.starts_with('{') && last.ends_with('}');
    labels = survey_.dialect.is_table() ? last_word : row_reach - annotated;
    // NetworkX puts attributes right after the ends.
    if (annotated && labels > 2 && !survey_.dialect.is_table() && !figures_.odd)
      figures_.odd = copy_of(row);
  }
  if (!figures_.first_labelled)
    figures_.usual_labels = labels, figures_.first_labelled = copy_of(row);
  if (labels != figures_.usual_labels && !figures_.odd) figures_.odd = copy_of(row);
}

TextPlace Survey::Counter::count_bare_pairs(TextPlace place, const char* limit) {
  const char separator = survey_.dialect.separator, other = separator == kBlanks ? '\t' : separator;
  static constexpr std::uint64_t kNone = ~std::uint64_t{0};
  const auto plain_value = [](std::string_view field) {
    return field.size() > 1 && field[0] == '0' ? kNone : to_natural(field).value_or(kNone);
  };
  const std::uint64_t top0 = plain_value(survey_.first()[0]),
                      top1 = plain_value(survey_.first()[1]);
  const std::size_t before = place.lines_before, plain_limit = plain_limit_;
  const bool samples = survey_.sample_integers_;
  bool reused = false;
  while (place.at < limit) {
    const char* at = place.at;
    const std::uint64_t u = take_digits(at);
    if (at == place.at || (*at != separator && *at != other)) break;
    const char* const second = ++at;
    const std::uint64_t v = take_digits(at);
    if (at == second) break;
    at += *at == '\r';
    if (*at != '\n' || (u == top0 && v == top1)) break;
    if (plain_limit != 0) {
      if (std::max(u, v) >= plain_limit) break;
      survey_.budget_->push(pairs_, {u, v});
    }
    reused |= u == top0 || u == top1 || v == top0 || v == top1;
    for (Column* column = figures_.columns.data(); const auto value : {u, v}) {
      column->least = std::min(column->least, value);
      column->most = std::max(column->most, value);
      column->zeros += value == 0;
      if (samples) column->values.add(mixed(value));
      ++column;
    }
    place = {at + 1, place.lines_before + 1};
  }
  const std::size_t rows = place.lines_before - before;
  figures_.rows += rows;
  for (const std::size_t i : {0, 1})
    figures_.columns[i].by_sort[static_cast<int>(Sort::integer)] += rows;
  figures_.first_is_reused |= reused;
  return place;
}

void RowFigures::append(const RowFigures& later) {
  rows += later.rows, copies += later.copies;
  first_is_reused |= later.first_is_reused;
  is_rectangular &=
      later.is_rectangular && (width == 0 || later.width == 0 || width == later.width);
  width = std::max(width, later.width), reach = std::max(reach, later.reach);
  if (!lone) lone = later.lone;
  if (!first_labelled) usual_labels = later.usual_labels, first_labelled = later.first_labelled;
  if (!odd) odd = later.usual_labels == usual_labels ? later.odd : later.first_labelled;
  set_aside.append(later.set_aside), marked.append(later.marked), continued.append(later.continued);
  columns.resize(std::max(columns.size(), later.columns.size()));
  for (std::size_t i = 0; i < later.columns.size(); ++i) columns[i].append(later.columns[i]);
}

Survey::Survey(const Source& source, const Dialect& chosen)
    : dialect(chosen), budget_(&source.budget), plain_limit_(Labels::plain_limit(source)) {
  RowReader reader(source, dialect, kMaxColumns);
  const bool may_have_header = source.options.header.value_or(true);
  for (auto left = may_have_header ? count_titles(source, dialect) : 0; left != 0 && reader.next();
       --left) {
    titles.push_back(reader.copy());
  }
  if (reader.next()) {
    head.push_back(reader.copy());
    first_width = reader.width();
    may_be_header_ =
        source.options.header.value_or(!is_integer(first()[0]) || !is_integer(first()[1]));
    // Two bare columns leave nothing to compare, and are most of the large files.
    sample_integers_ = dialect.width > 2 || may_be_header_;
  }
  Counter counter(*this, *this, plain_pairs, plain_limit_);
  const bool is_one_piece = !source.is_cut && source.text.size() <= budget_->sizes().piece;
  while ((head.size() < kHeadRows || is_one_piece) && reader.next()) {
    if (!counter.admit(reader)) continue;
    if (head.size() < kHeadRows) head.push_back(reader.copy());
    if (reader.text().end() == source.text.end()) note_if_broken(reader.line(), reader.width());
    counter.count(reader, reader.width(), reader.reach());
    if (is_one_piece && head.size() == kHeadRows)
      counter.count_bare_pairs(reader, source, source.text.data() + source.text.size());
  }
  last_preamble = reader.last_preamble();
  set_aside = reader.set_aside();
  marked = reader.marked();
  continued = reader.continued();
  end = reader.place();
  if (!is_one_piece) count_below_head(source, end);
}

void Survey::note_if_broken(std::size_t line, std::size_t row_width) {
  if (is_rectangular && rows > 1 && row_width < width) broken_line = line;
}

void Survey::count_below_head(const Source& source, TextPlace start) {
  struct Part {
    RowFigures figures;
    Pairs edges, arcs;
    std::size_t plain_limit = 0;
    // A last row with no line end is judged against all the others.
    std::optional<Row> unended;
    std::size_t unended_width = 0, unended_reach = 0;
  };
  const auto pieces = cut_into_pieces(source, start);
  Parsed plain{.edges = std::move(plain_pairs)};
  if (plain_limit_ != 0) budget_->reserve(plain.edges, plain.edges.size() + most_rows(pieces) + 1);
  const auto read = [&](const Piece& piece, Part& part) {
    for (const Column& column : columns) part.figures.columns.push_back(column.continuation());
    part.plain_limit = plain_limit_;
    if (plain_limit_ != 0) budget_->reserve(part.edges, piece.most_rows());
    Counter counter(*this, part.figures, part.edges, part.plain_limit);
    RowReader reader(source, dialect, kMaxColumns, piece);
    while (reader.next()) {
      if (!counter.admit(reader)) continue;
      if (reader.text().end() == source.text.end()) {
        part.unended = reader.copy();
        part.unended_width = reader.width(), part.unended_reach = reader.reach();
        continue;
      }
      while (part.figures.columns.size() < std::min(reader.width(), kMaxColumns))
        part.figures.columns.push_back(Column().continuation());
      counter.count(reader, reader.width(), reader.reach());
      counter.count_bare_pairs(reader, source, piece.end.at);
    }
    part.figures.set_aside = reader.set_aside();
    part.figures.marked = reader.marked();
    part.figures.continued = reader.continued();
    return reader.place();
  };
  end = read_pieces<Part>(source, pieces, plain, read, [&](Part& part) {
    append(part.figures);
    if (part.plain_limit == 0) plain_limit_ = 0;
    if (part.unended) {
      note_if_broken(part.unended->line, part.unended_width);
      Counter(*this, *this, part.edges, plain_limit_)
          .count(*part.unended, part.unended_width, part.unended_reach);
    }
  });
  if (plain_limit_ == 0) budget_->release(plain.edges);
  plain_pairs = std::move(plain.edges);
}

TextPlace Survey::count_window(const Source& window, TextPlace start) {
  plain_pairs.clear();
  plain_limit_ = Labels::plain_limit(window);
  count_below_head(window, start);
  return end;
}

void Survey::count_first_row() {
  const Row& top = first();
  auto top_reach = first_width;
  while (top_reach <= top.size() && top[top_reach - 1].empty()) --top_reach;
  Counter counter(*this, *this, plain_pairs, plain_limit_);
  for (std::size_t i = 0; i <= copies; ++i) counter.count(top, first_width, top_reach);
  first_counted_ = true;
}

const Column& Survey::column(std::size_t i) const {
  static const Column kNone;
  return i < columns.size() ? columns[i] : kNone;
}

}  // namespace camelot::detail
