// Whether a table's first row is a header, and which columns its names stand over.
#include <algorithm>

#include "graph/read/weights.hpp"
#include "graph/tables/layout.hpp"

namespace camelot::detail {
namespace {

// Such as n1 and n27, or two single letters.
bool look_alike(std::string_view a, std::string_view b) {
  const auto stem = [](auto text) { return text.substr(0, text.find_first_of("0123456789")); };
  return (a.size() == 1 && b.size() == 1) || stem(a) == stem(b);
}

[[noreturn]] void refuse_first_row(const Survey& survey, const char* other = "a header") {
  survey.refuse(
      survey.first().line,
      text("{} may be {} or an edge", excerpt(trimmed(survey.first().text)), other),
      {{Setting::header, "yes", "to skip it"}, {Setting::header, "no", "if it is an edge"}});
}

// Whether the first row is R's or pandas's header, with no field for the row numbers below it.
bool lacks_index_name(const Survey& survey) {
  return survey.is_rectangular && survey.first_width + 1 == survey.width &&
         !survey.column(0).values.has_repeat() && survey.width > 2;
}

// Some lists start with the numbers of vertices and edges, as ORCA's do. Empty if the first row
// cannot be that, whatever its second number is.
std::optional<Sizes> sizes_in_first_row(const Survey& survey) {
  const Row& first = survey.first();
  const auto n = to_natural(first[0]);
  const auto m = to_natural(first[1]);
  const auto& from = survey.column(0);
  const auto& to = survey.column(1);
  if (!n || !m || from.sort() != Sort::integer || to.sort() != Sort::integer ||
      std::max(from.most, to.most) > *n) {
    return std::nullopt;
  }
  return Sizes{first.line, n, m};
}

void require_not_sizes(const Source& source, const Survey& survey, Parsed& parsed) {
  const auto sizes = sizes_in_first_row(survey);
  if (!sizes) return;
  const Row& first = survey.first();
  const auto n = *sizes->vertices, m = *sizes->edges;
  const bool guessing = source.options.format == GraphFormat::automatic;
  if (guessing && first.size() == 3 && n == m && to_natural(first[2]) == survey.rows) {
    survey.refuse(first.line, "the first row may be the size of a matrix, or a loop",
                  {{Setting::format, "mtx", "if it is the size"},
                   {Setting::header, "no", "if it is a loop"}});
  }
  const bool doubting = guessing && source.options.reading > 1;
  const auto most = std::max(survey.column(0).most, survey.column(1).most);
  const bool from_both_ends = 2 * m == survey.rows && survey.rows > n;
  const bool cut_short =
      doubting && m > survey.rows && m > n + 1 && n > most && n <= 2 * most + 2 && survey.rows > 2;
  if (m != survey.rows && !from_both_ends && !cut_short) return;
  if ((doubting && first.size() == 2 && survey.rows > 1) || survey.first_width < survey.width) {
    refuse_first_row(survey, "the numbers of vertices and edges,");
  }
  parsed.note(first.line,
              text("{} may be the numbers of vertices and edges, but is read as an edge",
                   excerpt(first.text)));
}

// pandas names columns 0, 1, 2 and so on.
bool is_pandas_header(const Survey& survey, Parsed& parsed) {
  const Row& first = survey.first();
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] != std::to_string(i)) return false;
  }
  if (!survey.dialect.is_table() || first.size() != survey.width) return false;
  const auto has_no_integer = [&](std::size_t i) {
    return survey.column(i).count(Sort::integer) == 0;
  };
  if (has_no_integer(0) && has_no_integer(1)) return true;
  const bool stands_out = !survey.first_is_reused || (first.size() > 2 && has_no_integer(2));
  if (stands_out && survey.rows > 1) refuse_first_row(survey);
  if (survey.dialect.separator == ',' || first.line == 1) {
    parsed.note(first.line, text("{} is read as an edge, though pandas writes such a header",
                                 excerpt(first.text)));
  }
  return false;
}

// Whether the first row has words where the others have numbers; empty if no column tells.
std::optional<bool> has_words_over_numbers(const Survey& survey) {
  const Row& first = survey.first();
  const std::size_t shift = lacks_index_name(survey);
  bool words = false, numbers = false;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (!survey.column(i + shift).is_numeric()) continue;
    const Sort sort = sort_of(first[i]);
    words |= sort == Sort::word;
    numbers |= is_number(sort);
  }
  return words == numbers ? std::nullopt : std::optional(words);
}

// gene1 and gene2 name columns, and BRCA1 and BRCA2 may not.
bool names_columns(const Survey& survey, const NamedPair& pair) {
  const auto name = survey.first()[pair.columns[0]];
  if (pair.has_direction || is_usual_name(name)) return true;
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto ends_alike = [&](const Row& row) {
    const auto label = row[pair.columns[0]];
    return is_digit(name.back()) && !label.empty() && is_digit(label.back());
  };
  return pair.columns[0] <= 1 && squeezed(name).size() > 1 &&
         std::none_of(name.begin() + 1, name.end() - 1, is_capital) &&
         std::ranges::none_of(survey.data(), ends_alike);
}

bool is_header(const Source& source, const Survey& survey, Parsed& parsed) {
  const Row& first = survey.first();
  const auto pairs = named_pairs(first.fields);
  const bool usual = std::ranges::any_of(pairs, [&](const NamedPair& pair) {
    return !pair.is_numbered && (pair.has_direction || is_usual_name(first[pair.columns[0]]));
  });
  if (first.size() < 2) return false;
  if (source.options.reading > 1 && !survey.first_is_reused &&
      (id_columns(first.fields) || way_of(first[0], first[1], false) != Heading::unknown)) {
    return true;
  }
  if (survey.rows == 0) return usual;
  if (first[0].empty() && survey.width > 2 && survey.column(0).count(Sort::missing) == 0 &&
      !survey.column(0).values.has_repeat()) {
    return true;  // Over an index.
  }
  const bool quoted = first.text.starts_with('"');
  if (lacks_index_name(survey) && survey.column(0).is_counter() && quoted) return true;
  if (is_pandas_header(survey, parsed)) return true;
  if (is_integer(first[0]) && is_integer(first[1])) {
    require_not_sizes(source, survey, parsed);
    return false;
  }
  const bool reused = survey.first_is_reused && !first[0].empty();
  if (reused && (!usual || first[0].size() == 1)) return false;
  if (first[0].starts_with('(') && without_punctuation(first[0]) != first[0]) return false;
  if (const auto words = has_words_over_numbers(survey)) return *words;
  if (reused) refuse_first_row(survey);
  const Row& second = survey.data().front();
  if (look_alike(first[0], second[0]) && look_alike(first[1], second[1]) && !usual) return false;
  if (usual && first[0].size() == 1 && second[0].size() == 1) refuse_first_row(survey);
  if (std::ranges::any_of(pairs, [&](auto& pair) { return names_columns(survey, pair); }))
    return true;
  // A word that comes again below it in its column, such as a relation, names nothing.
  for (std::size_t i = 0; i < first.size(); ++i) {
    const auto repeats = [&](const Row& row) { return row[i] == first[i]; };
    if (!first[i].empty() && std::ranges::any_of(survey.data(), repeats)) return false;
  }
  if (is_integer(first[0]) || is_integer(first[1]) || is_missing(first[0]) ||
      is_missing(first[1])) {
    return false;
  }
  refuse_first_row(survey);
}

std::vector<std::string> fields_of(const Source& source, std::string_view line, char separator) {
  const Source part{line, source.options, source.context, source.budget};
  RowReader reader(part, {separator, 0, Dialect::Marked::anywhere});
  return reader.next() ? reader.copy().fields : std::vector<std::string>();
}

// The last comment names the columns if it has a field for each.
Header from_comment(const Source& source, const Survey& survey) {
  Header header;
  if (std::ranges::count(survey.last_preamble, '"') % 2 != 0) return header;
  try {
    header.names = fields_of(source, survey.last_preamble, survey.dialect.separator);
  } catch (const LineError&) {
    return header;
  }
  header.is_complete = header.names.size() == survey.width;
  if (!header.is_complete) header.names.clear();
  return header;
}

// With one name too few, either the first column is an index or the last has no name.
bool starts_with_index(const Source& source, const Survey& survey) {
  if (!lacks_index_name(survey)) return false;
  const std::string_view line = survey.first().text;
  const Header none;
  const Evidence evidence(survey, none);
  const auto& column = survey.column(0);
  const bool objected = evidence.against_leading({0, 1}).has_value();
  const bool written_by_program = line.starts_with('"') || is_blank(line[0]);
  if (column.sort() == Sort::integer && (written_by_program || (objected && column.is_counter()))) {
    return true;
  }
  const bool has_rival =
      evidence.pair({1, 2}).loops < 1 && survey.column(1).sort() == survey.column(2).sort();
  const auto& chosen = source.options.columns;
  if (!has_rival || !(objected || column.is_counter()) || (chosen && to_natural((*chosen)[0]))) {
    return false;
  }
  survey.refuse(
      survey.first().line, "the header has one name fewer than the rows have fields",
      {{Setting::columns, "2,3", "if the first column is an index, and those are the ends"},
       {Setting::columns, "1,2", "if the last column has no name"}});
}

bool names_a_column(const ReadOptions& options, const Row& first) {
  const auto is_in_first = [&](const std::string& wanted) {
    const auto same = [&](const std::string& name) {
      return lower_case(name) == lower_case(wanted);
    };
    return !to_natural(wanted) && std::ranges::any_of(first.fields, same);
  };
  // Beside a number, "weight" may be a vertex.
  if (!options.weights.empty() && is_in_first(options.weights) &&
      std::ranges::none_of(first.fields, is_decimal))
    return true;
  if (!options.edge_colours.empty() && is_in_first(options.edge_colours) &&
      std::ranges::none_of(first.fields, is_decimal))
    return true;
  return options.columns && std::ranges::any_of(*options.columns, is_in_first);
}

}  // namespace

Declaration read_declaration(const Source& source) {
  Declaration declared;
  for (auto lines = source.lines(); lines.next_content("");) {
    if (!lines.line().starts_with('%') && !lines.line().starts_with('#')) break;
    const bool may_be_konect = lines.line().starts_with('%');
    auto remark = lines.line().substr(1);
    const auto word = take_word(remark);
    if (may_be_konect && !declared.konect && is_among(word, "sym asym bip")) {
      declared = {true, word == "bip", is_among("dynamic", remark), word == "asym"};
      continue;
    }
    if (declared.konect) {
      // The numbers of rows, and of the vertices of each column.
      const auto rows = to_natural(word), left = to_natural(take_word(remark)),
                 right = to_natural(take_word(remark));
      if (rows && left && right && trimmed(remark).empty()) {
        declared.sizes = {.line = lines.number(), .edges = rows};
        if (declared.bipartite || left == right) declared.sizes.vertices = left;
        if (declared.bipartite) declared.sizes.second_side = right;
      }
      break;
    }
    read_sizes(lines.line().substr(1), lines.number(), declared.sizes);
    if (is_among(word, "Directed Undirected") && take_word(remark).starts_with("graph")) {
      declared.directed = word == "Directed";
    }
  }
  return declared;
}

Header find_header(const Source& source, Survey& survey, Parsed& parsed) {
  const Row& first = survey.first();
  const auto& told = source.options.header;
  const bool present =
      !survey.titles.empty() ||
      (told ? *told : names_a_column(source.options, first) || is_header(source, survey, parsed));
  if (!present) {
    survey.count_first_row();
    return from_comment(source, survey);
  }
  for (const Row& title : survey.titles) {
    parsed.note(title.line, "skipped the title " + excerpt(trimmed(title.text)));
  }
  parsed.routine_note(
      first.line,
      text("skipped the header {}{}", excerpt(trimmed(first.text)),
           survey.copies == 0 ? "" : text(", and {} of it", quantity(survey.copies, "repeat"))));
  Header header{true, survey.first_width > first.size()
                          ? fields_of(source, first.text, survey.dialect.separator)
                          : first.fields};
  header.sizes = sizes_in_first_row(survey).value_or(Sizes{});
  if (first[0] == "0" || first.size() > 2) header.sizes = {};
  if (const auto count = to_natural(trimmed(first.text)))
    header.sizes = {.line = first.line, .vertices = count};
  if (starts_with_index(source, survey)) header.names.emplace(header.names.begin());
  // Between blanks, a name of two words would put the later names over the wrong columns.
  header.is_complete = survey.dialect.is_table() ? header.names.size() >= survey.reach
                                                 : header.names.size() == survey.width;
  return header;
}

}  // namespace camelot::detail
