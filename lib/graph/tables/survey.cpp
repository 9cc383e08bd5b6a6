#include "graph/tables/survey.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>

#include "graph/read/labels.hpp"
#include "graph/tables/column_names.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kSampleValues = 1024;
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

}  // namespace

void ValueSample::insert(std::uint64_t hash) {
  hash = std::max<std::uint64_t>(hash, 1);
  if (2 * size_ >= slots_.size()) {
    const bool full = size_ == kSampleValues;
    if (full) most_ /= 2;
    const auto size = full ? slots_.size() : std::max<std::size_t>(2 * slots_.size(), 8);
    size_ = 0;
    for (const auto kept : std::exchange(slots_, std::vector<std::uint64_t>(size))) {
      if (kept != 0) add(kept);
    }
    return add(hash);
  }
  auto at = hash & (slots_.size() - 1);
  while (slots_[at] != 0 && slots_[at] != hash) at = (at + 1) & (slots_.size() - 1);
  has_repeat_ |= slots_[at] == hash;
  size_ += std::exchange(slots_[at], hash) == 0;
}

double ValueSample::distinct() const { return std::ldexp(size_, std::countl_zero(most_)); }

double ValueSample::shared_with(const ValueSample& other) const {
  auto both = slots_;
  both.insert(both.end(), other.slots_.begin(), other.slots_.end());
  std::erase(both, 0);
  std::ranges::sort(both);
  return std::ldexp(std::ranges::unique(both).size(),
                    std::countl_zero(std::min(most_, other.most_)));
}

std::size_t Column::filled() const {
  return count(Sort::integer) + count(Sort::measure) + count(Sort::symbol) + count(Sort::word);
}

Sort Column::sort() const {
  for (const Sort sort : {Sort::word, Sort::measure, Sort::integer, Sort::symbol}) {
    if (count(sort) != 0) return sort;
  }
  return Sort::missing;
}

bool Column::is_counter() const {
  return sort() == Sort::integer && is_key() && least <= 1 && most - least + 1 == filled();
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
    const Row top = reader.copy();
    head.push_back(top);
    first_width = reader.width();
    const bool may_be_header =
        source.options.header.value_or(!is_integer(top[0]) || !is_integer(top[1]));
    // Two bare columns leave nothing to compare, and are most of the large files.
    sample_integers_ = dialect.width > 2 || may_be_header;
    const auto is_top_label = [&](auto field) { return field == top[0] || field == top[1]; };
    while (reader.next()) {
      if (may_be_header && std::ranges::equal(reader.fields(), top.fields)) {
        ++copies;  // Joined files repeat their header.
        continue;
      }
      first_is_reused = first_is_reused || is_top_label(reader[0]) || is_top_label(reader[1]);
      if (head.size() < kHeadRows) head.push_back(reader.copy());
      const bool breaks_off =
          reader.text().end() == source.text.end() && is_rectangular && rows > 1;
      if (breaks_off && reader.width() < width) broken_line = reader.line();
      count(reader, reader.width(), reader.reach());
    }
  }
  last_preamble = reader.last_preamble();
  set_aside = reader.set_aside();
  marked = reader.marked();
  continued = reader.continued();
}

void Survey::count_first_row() {
  const Row& top = first();
  auto top_reach = first_width;
  while (top_reach <= top.size() && top[top_reach - 1].empty()) --top_reach;
  for (std::size_t i = 0; i <= copies; ++i) count(top, first_width, top_reach);
  first_counted_ = true;
}

const Column& Survey::column(std::size_t i) const {
  static const Column kNone;
  return i < columns_.size() ? columns_[i] : kNone;
}

void Survey::drop_plain_pairs() {
  budget_->give_back(sizeof(Edge) * plain_pairs.capacity());
  plain_pairs = std::vector<Edge>();
  plain_limit_ = 0;
}

inline Sort Survey::count_field(std::size_t i, std::string_view field,
                                std::optional<std::uint64_t> natural) {
  Column& column = columns_[i];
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
    if (i < kSampledColumns && (sample_integers_ || i >= 2)) column.values.add(mixed(*natural));
    return sort;
  }
  column.empties += field.empty();
  column.may_weigh_zero |= sort == Sort::measure && weight_in(field).value_or(1) <= 0;
  column.arrows += sort == Sort::symbol && is_arrow(field);
  const bool sampled = sort == Sort::measure ? i < 3 : sort != Sort::missing && dialect.width > 2;
  if (sampled && i < kSampledColumns) column.values.add(std::hash<std::string_view>{}(field));
  return sort;
}

template <class AnyRow>
void Survey::count(const AnyRow& row, std::size_t row_width, std::size_t row_reach) {
  const auto kept = std::min(row_width, kMaxColumns);
  if (columns_.size() < kept) columns_.resize(kept);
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
    budget_->push(plain_pairs, {plain[0], plain[1]});
  } else if (plain_limit_ != 0) {
    drop_plain_pairs();
  }
  ++rows;
  if (row_width == 1) {
    if (!lone) lone = copy_of(row);
    return;
  }
  is_rectangular &= width == 0 || width == row_width;
  width = std::max(width, row_width);
  reach = std::max(reach, row_reach);
  if (integers == 2 && row_reach > 2) return;
  auto labels = std::max<std::size_t>(row_reach, 2);
  if (integers < 2 && row_reach > 2) {
    const auto last = row[row_reach - 1];
    const bool annotated = last.starts_with('{') && last.ends_with('}');
    labels = dialect.is_table() ? last_word : row_reach - annotated;
    // NetworkX puts attributes right after the ends.
    if (annotated && labels > 2 && !dialect.is_table() && !odd) odd = copy_of(row);
  }
  if (usual_labels_ == 0) usual_labels_ = labels;
  if (labels != usual_labels_ && !odd) odd = copy_of(row);
}

}  // namespace camelot::detail
