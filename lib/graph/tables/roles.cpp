#include "graph/tables/roles.hpp"

#include <algorithm>

namespace camelot::detail {
namespace {

Header header_of(const Source& source, Survey& survey, Parsed& parsed) {
  Header header = find_header(source, survey, parsed);
  header.weights = named_column(source.options, Setting::weights, survey, header);
  header.colours = named_column(source.options, Setting::edge_colours, survey, header);
  return header;
}

// As Neo4j has them.
bool has_two_id_spaces(const Header& header, Ends ends) {
  const auto ids = id_columns(header.names);
  return ids && ids->two_spaces && std::ranges::is_permutation(ids->columns, ends);
}

// A column that says whether each row has a direction: arrows between the ends, or Gephi's Type.
std::optional<std::size_t> find_way(const Survey& survey, const Header& header, Ends ends) {
  if (survey.rows == 0) return std::nullopt;
  for (std::size_t i = 0; i < std::min(survey.reach, Survey::kMaxColumns); ++i) {
    if (survey.column(i).arrows == survey.rows && i == ends[0] + 1) return i;
    const auto value = lower_case(survey.data().front()[i]);
    if (squeezed(header[i]) == "type" && is_among(value, "directed undirected mutual")) return i;
  }
  return std::nullopt;
}

std::optional<std::size_t> find_weights(const Survey& survey, const Header& header, Ends ends,
                                        ZeroRule zeros) {
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < std::min(survey.reach, Survey::kMaxColumns); ++i) {
    if (survey.column(i).is_numeric()) numbers.push_back(i);
  }
  const auto column = weight_column(header.names, numbers, ends);
  const bool is_colour =
      column && column == header.colours && zero_is_colour(header[*column], zeros);
  return is_colour ? std::nullopt : column;
}

}  // namespace

ColumnRoles::ColumnRoles(const Source& source, Survey& survey, const Declaration& declared)
    : header(header_of(source, survey, remarks)),
      ends(find_ends(source, survey, header, declared, remarks)),
      bipartite(source.options.bipartite || declared.bipartite ||
                (source.options.reading > 1 && has_two_id_spaces(header, ends))),
      way(find_way(survey, header, ends)),
      weights(declared.dynamic ? std::nullopt
                               : find_weights(survey, header, ends, source.options.zeros)),
      survey_(survey),
      declared_(declared) {
  const auto require_static = [&](const char* what) {
    if (declared.dynamic)
      throw LineError(0, text("the rows of a dynamic graph are changes, with no {}", what));
  };
  if (source.keeps_edge_colours()) {
    require_static("colours");
    colours.emplace(source.options, survey, header, ends);
  }
  if (survey.broken_line != 0 && !source.options.ignore_sizes) {
    refuse_sizes(
        survey.broken_line,
        "the last row is shorter than the others and has no line end; the file may be cut short");
  }
  if (!source.keeps_weights()) return;
  require_static("weights");
  const auto name = header[exact_weights.emplace(source.options, survey, header, ends).index()];
  if (!header.weights && header.is_first_row && !name.empty() && survey.rows != 0)
    remarks.note(text("the weights are read from the column {}", excerpt(name)));
}

bool ColumnRoles::weighs(const Survey& survey) const {
  const Column& column = survey.column(weights.value_or(Survey::kMaxColumns));
  return column.zeros != 0 || column.has_minus || column.may_weigh_zero;
}

bool ColumnRoles::confirms(const ColumnRoles& earlier) const {
  if (header.is_first_row != earlier.header.is_first_row || ends != earlier.ends ||
      bipartite != earlier.bipartite || way != earlier.way || colours != earlier.colours)
    return false;
  if (exact_weights) return exact_weights->confirms(*earlier.exact_weights);
  return weights == earlier.weights || (!weighs(survey_) && !earlier.weighs(survey_));
}

void ColumnRoles::describe(Parsed& parsed) const {
  GraphFile& file = parsed.file;
  std::optional<std::size_t> kept_weights;
  if (exact_weights && survey_.rows != 0 &&
      !survey_.data()[0][exact_weights->index()].starts_with('{'))
    kept_weights = exact_weights->index();
  for (const std::size_t side : {0, 1}) {
    file.columns[side] = ends[side] + 1;
    file.column_names[side] = header[ends[side]];
  }
  const auto pairs = named_pairs({file.column_names[0], file.column_names[1]});
  const auto& [first, second] = file.column_names;
  const bool named = (!pairs.empty() && pairs[0].has_direction) ||
                     way_of(first, second, false) != Heading::unknown;
  if (named) parsed.directions = Directions::named;
  if (way || declared_.directed || id_columns(header.names))
    parsed.directions = Directions::declared;
  for (std::size_t i = 0; i < std::min(survey_.reach, Survey::kMaxColumns); ++i) {
    const Column& column = survey_.column(i);
    const bool is_index = i < ends[0] && column.is_key() && column.sort() == Sort::integer;
    const auto is_bare = [&](const Row& row) { return row[i] == "{}" || row[i].empty(); };
    if (i == ends[0] || i == ends[1] || i == way || i == kept_weights || is_index ||
        std::ranges::all_of(survey_.data(), is_bare))
      continue;
    file.weights_dropped |= column.is_numeric();
    // Numbers with no name may be kinds of edge, unless they are all 1.
    const auto is_weight = [&](const Row& row) {
      return row[i].starts_with('{')
                 ? is_bare(row) || (weight_in(row[i]) && row[i].find(',') == row[i].npos)
                 : is_weight_name(header[i]) || weight_in(row[i]) == 1;
    };
    if (std::ranges::all_of(survey_.data(), is_weight)) continue;
    list_attribute(file.edge_attributes, header[i].empty() ? text("column {}", i + 1) : header[i]);
  }
}

}  // namespace camelot::detail
