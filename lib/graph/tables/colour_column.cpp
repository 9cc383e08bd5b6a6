#include "graph/tables/colour_column.hpp"

#include <algorithm>

#include "graph/tables/weight_column.hpp"

namespace camelot::detail {

ColourColumn::ColourColumn(const ReadOptions& options, const Survey& survey, const Header& header,
                           Ends ends)
    : survey_(survey), width_(header.is_complete ? header.names.size() : RowReader::kAllFields) {
  if (survey.rows == 0) return;
  if (header.colours) {
    index_ = *header.colours;
    if (index_ != ends[0] && index_ != ends[1]) return;
    survey.refuse(0, text("column {} cannot hold both the edges' colours and an end", index_ + 1),
                  {{Setting::edge_colours, "COLUMN", "if another holds the colours"},
                   {Setting::columns, "A,B", "if two others hold the ends"}});
  }
  constexpr std::size_t kMostAdvised = 5;
  std::vector<Advice> advice;
  key_ = options.edge_colours;
  for (; index_ < std::min(survey.reach, Survey::kMaxColumns); ++index_) {
    const auto has_key = [&](const Row& row) {
      return row[index_].starts_with('{') && !value_in(row[index_], key_).empty();
    };
    if (std::ranges::any_of(survey.data(), has_key)) return;
    if (index_ == ends[0] || index_ == ends[1] || advice.size() == kMostAdvised ||
        survey.data().front()[index_].starts_with('{'))
      continue;
    const auto number = std::to_string(index_ + 1);
    const bool has_name = header.is_first_row && !header[index_].empty();
    advice.push_back({Setting::edge_colours, has_name ? std::string(header[index_]) : number,
                      text("if column {} holds them", number)});
  }
  survey.refuse(0, text("there is no column {} for the edges' colours", excerpt(key_)), advice);
}

std::string ColourColumn::read(const RowReader& row) const {
  if (key_.empty()) {
    if (row.reach() <= width_) return std::string(row[index_]);
    survey_.refuse(row.line(), text("the colour is in doubt, since {} has more than {} fields; a "
                                    "field that holds the separator needs double quotes",
                                    excerpt(row.text()), width_));
  }
  // Python's text, number or None, or a list of those.
  std::string colours, bare;
  char quote = 0;
  const auto value = value_in(row[index_], key_);
  for (std::size_t i = 0; i <= value.size(); ++i) {
    const char c = i < value.size() ? value[i] : ',';
    if (quote != 0 && c == '\\' && i + 1 < value.size()) {
      colours += value[++i];
    } else if (quote != 0 ? c == quote : c == '\'' || c == '"') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote != 0) {
      colours += c;
    } else if (c == ',') {
      colours.append(bare == "None" ? "" : bare) += i < value.size() ? "|" : "";
      bare.clear();
    } else if (std::string_view("[](){} ").find(c) == value.npos) {
      bare += c;
    }
  }
  return colours;
}

}  // namespace camelot::detail
