#include "graph/tables/weight_column.hpp"

#include <algorithm>

namespace camelot::detail {
namespace {

// A remark such as "# weight of edges" may only happen to have a word for each column.
bool has_names(const Header& header) {
  return header.is_first_row || !named_pairs(header.names).empty();
}

}  // namespace

std::string_view value_in(std::string_view dictionary, std::string_view key) {
  std::size_t depth = 0, start = 1;
  char quote = 0;
  for (std::size_t i = 0; i < dictionary.size(); ++i) {
    const char c = dictionary[i];
    if (quote != 0) {
      i += c == '\\';
      if (c == quote) quote = 0;
      continue;
    }
    if (c == '\'' || c == '"') quote = c;
    depth += c == '{' || c == '[' || c == '(';
    const bool ends_item = depth == 1 && (c == ',' || c == '}');
    depth -= c == '}' || c == ']' || c == ')';
    if (!ends_item) continue;
    const auto item = trimmed(dictionary.substr(start, i - start));
    start = i + 1;
    if (!item.starts_with(text("'{}':", key)) && !item.starts_with(text("\"{}\":", key))) continue;
    const auto value = trimmed(item.substr(key.size() + 3));
    // NumPy 2 writes np.float64(0.5).
    if (!value.starts_with("np.") || !value.ends_with(')')) return value;
    return value.substr(0, value.size() - 1).substr(value.find('(') + 1);
  }
  return {};
}

std::optional<std::size_t> named_column(const ReadOptions& options, Setting setting,
                                        const Survey& survey, const Header& header) {
  const auto& wanted = setting == Setting::weights ? options.weights : options.edge_colours;
  if (wanted.empty()) return std::nullopt;
  if (const auto number = to_natural(wanted); number && *number - 1 < survey.width) {
    const std::size_t named = std::ranges::find(header.names, wanted) - header.names.begin();
    if (named == header.names.size() || named + 1 == number || options.columns) return *number - 1;
    survey.refuse(0, text("{} is the number of one column and the name of another", wanted),
                  {{setting, std::to_string(named + 1), "if it is the name"},
                   {Setting::columns, "A,B", "with the ends' numbers, if it is the number"}});
  }
  const auto matches = [&](const std::string& name) {
    return lower_case(name) == lower_case(wanted) || lower_case(name) == '#' + lower_case(wanted);
  };
  if (!has_names(header) || std::ranges::none_of(header.names, matches)) return std::nullopt;
  if (!header.is_complete && !survey.dialect.is_table() && survey.rows != 0) {
    survey.refuse(survey.first().line, "the header does not have one word for each column",
                  {{setting, "NUMBER", "with the number of that column"}});
  }
  return find_column(survey, header, wanted);
}

WeightColumn::WeightColumn(const ReadOptions& options, const Survey& survey, const Header& header,
                           Ends ends)
    : survey_(survey), header_(header), numbers_(survey.dialect.separator) {
  const auto named = named_column(options, Setting::weights, survey, header);
  if (survey.rows == 0) return;
  index_ = named ? *named : choose(options, ends);
  if (index_ != ends[0] && index_ != ends[1]) return;
  survey.refuse(0, text("column {} cannot hold both the weights and an end", index_ + 1),
                {{Setting::weights, "COLUMN", "if another holds the weights"},
                 {Setting::columns, "A,B", "if two others hold the ends"}});
}

std::size_t WeightColumn::choose(const ReadOptions& options, Ends ends) {
  constexpr std::size_t kMaxListed = 20;
  const auto& wanted = options.weights;
  const auto names = has_names(header_) ? header_.names : std::vector<std::string>();
  std::vector<std::size_t> numeric;
  std::vector<Advice> advice;
  std::string known;
  for (std::size_t i = 0; i < std::min(survey_.reach, Survey::kMaxColumns); ++i) {
    const Column& column = survey_.column(i);
    const bool is_index = i < std::ranges::min(ends) && column.is_counter();
    if (i == ends[0] || i == ends[1] || is_index) continue;
    const auto has_key = [&](const Row& row) {
      return row[i].starts_with('{') && !value_in(row[i], wanted).empty();
    };
    if (std::ranges::any_of(survey_.data(), has_key)) {
      key_ = wanted;
      return i;
    }
    const auto is_number = [&](const Row& row) { return is_decimal(row[i]); };
    const bool holds_numbers =
        column.is_numeric() || std::ranges::any_of(survey_.data(), is_number);
    if (holds_numbers) numeric.push_back(i);
    if (i >= kMaxListed) continue;
    const bool has_name = i < names.size() && !names[i].empty();
    const auto number = std::to_string(i + 1);
    known.append(known.empty() ? "" : ", ").append(has_name ? excerpt(names[i]) : number);
    if (!holds_numbers || survey_.data().front()[i].starts_with('{')) continue;
    advice.push_back({Setting::weights, has_name ? names[i] : number,
                      text("if column {} holds the weights", number)});
  }
  if (is_unnamed_weight(wanted) && numeric.size() == 1 && weight_column(names, numeric, ends)) {
    return numeric[0];
  }
  survey_.refuse(0,
                 text("there is no column {} for the weights; besides the ends, the rows have {}{}",
                      excerpt(wanted), known.empty() ? "nothing" : "the columns ", known),
                 advice);
}

// A separator within a field, as in 1,5 or 1 000, cuts the weight short or moves it.
void WeightColumn::require_in_place(const RowReader& row) {
  const Dialect& dialect = survey_.dialect;
  if (width_ == 0) width_ = row.width();
  const bool named = dialect.is_table() && header_.names.size() >= 2;
  const bool fits =
      named ? (survey_.is_rectangular ? row.reach() : row.width()) <= header_.names.size()
            : row.width() == width_ || (dialect.is_table() && dialect.separator != ',');
  if (fits) return;
  survey_.refuse(row.line(),
                 text("the weight is in doubt, since {} has {} fields and {} has {}; a field that "
                      "holds the separator needs double quotes",
                      excerpt(row.text()), row.width(), named ? "the header" : "the first row",
                      named ? header_.names.size() : width_));
}

bool WeightColumn::confirms(const WeightColumn& earlier) const {
  const auto forgives_width = [](const WeightColumn& column) {
    return column.survey_.is_rectangular && column.survey_.width > column.header_.names.size();
  };
  if (index_ != earlier.index_ || key_ != earlier.key_) return false;
  if (!survey_.dialect.is_table()) return true;
  return header_.names.size() == earlier.header_.names.size() &&
         (header_.names.size() < 2 || !forgives_width(earlier) || forgives_width(*this));
}

std::string WeightColumn::read(const RowReader& row) {
  const auto field = row[index_];
  if (field.starts_with('{')) {
    const auto value = value_in(field, key_);
    if (!value.empty()) return exact_weight(value, row.line());
    throw LineError(row.line(),
                    text("the edge has no {} among its attributes {}", key_, excerpt(field)));
  }
  auto weight = numbers_.read(field, row.line());
  require_in_place(row);
  return weight;
}

}  // namespace camelot::detail
