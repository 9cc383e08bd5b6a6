// Choosing the two columns that hold an edge's ends.
#include <algorithm>

#include "graph/tables/layout.hpp"

namespace camelot::detail {
namespace {

using Strength = NamedPair::Strength;

std::string numbers_of(Ends ends) { return text("{},{}", ends[0] + 1, ends[1] + 1); }

class EndsFinder {
 public:
  EndsFinder(const Source& source, const Survey& survey, const Header& header)
      : options_(source.options), survey_(survey), header_(header), evidence_(survey, header) {}

  Ends find(const Declaration& declaration, Parsed& parsed) const {
    require_even_rows();
    if (survey_.rows == 0 || (declaration.konect && !header_.is_first_row)) return {0, 1};
    const auto& middle = survey_.column(1);
    if (middle.arrows == survey_.rows && survey_.reach > 2) {
      if (survey_.column(3).arrows != 0) survey_.refuse(0, "a row holds more than one edge");
      return {0, 2};
    }
    if (const auto ids = id_columns(header_.names); ids && options_.reading > 1)
      return ids->columns;
    require_upright();
    if (const auto named = by_names()) return oriented(*named);
    const Ends ends = evidence_.leading();
    const auto objection = evidence_.against_leading(ends);
    if (is_declared(ends)) {
      if (objection) parsed.note("columns 1 and 2 are read as the ends, but " + objection->cause);
      return ends;
    }
    if (objection) refuse(ends, *objection);
    require_one_reading(ends);
    return oriented(ends);
  }

  void require_even_rows() const {
    const auto& third = survey_.column(2);
    const bool lists_neighbours =
        third.may_hold_labels() && third.sort() == survey_.column(0).sort();
    if (survey_.odd && !is_settled() && !has_optional_column()) refuse_uneven(*survey_.odd);
    if (!survey_.lone) return;
    const bool may_list = lists_neighbours && !header_.is_first_row;
    // A row that would split in another way is no lone vertex.
    const bool may_be_vertex = survey_.width != 0 && (survey_.lone->text.find_first_of(" \t,;|") ==
                                                          std::string_view::npos ||
                                                      survey_.dialect.separator == '\t');
    if (options_.labels == LabelRule::values && (!may_list || options_.columns)) return;
    std::vector<Advice> advice;
    if (survey_.lone->line == survey_.first().line && survey_.width != 0) {
      advice.push_back({Setting::header, "yes", "if it is a title or a count"});
    }
    if (may_list && may_be_vertex) advice.push_back(list_advice());
    const char* const purpose = "if a row of one label is a vertex, and each other row one edge";
    if (may_list && may_be_vertex) advice.push_back({Setting::columns, "1,2", purpose});
    if (may_be_vertex) advice.push_back({Setting::labels, "values", purpose});
    survey_.refuse(survey_.lone->line,
                   "expected two vertex labels, found " + excerpt(survey_.lone->text), advice);
  }

 private:
  [[nodiscard]] bool is_settled() const {
    return options_.columns || options_.format == GraphFormat::edge_list;
  }

  [[nodiscard]] Ends oriented(Ends ends) const {
    if (options_.reading == 1) return ends;
    const auto [a, b] = std::minmax(ends[0], ends[1]);
    const Heading way = way_of(header_[a], header_[b], b > a + 1);
    if (way == Heading::doubtful && options_.directed) {
      survey_.refuse(
          0, "an arc leads from its tail to its head, but a knowledge graph's the other way",
          {{Setting::columns, numbers_of({b, a}), "if they lead to the head"},
           {Setting::columns, numbers_of({a, b}), "if they lead from it"}});
    }
    return way == Heading::forward ? Ends{a, b} : way == Heading::backward ? Ends{b, a} : ends;
  }

  // An edge_index has a row of sources and a row of targets, and perhaps one of weights.
  void require_upright() const {
    if (is_settled()) return;
    const auto pairs =
        named_pairs({std::string(survey_.first()[0]), std::string(survey_.head.back()[0])});
    const bool rows_named = survey_.head.size() == 2 && !pairs.empty() && pairs[0].has_direction;
    const bool numbered = header_.is_first_row && is_integer(header_[1]) && is_integer(header_[2]);
    bool sideways = (!header_.is_first_row || numbered) && survey_.rows >= 2 && survey_.rows <= 3;
    const std::size_t first = evidence_.leading()[0], width = survey_.reach - first;
    for (std::size_t i = first; sideways && i < survey_.reach; ++i) {
      for (const Row& row : survey_.data().first(2))
        sideways &= sort_of(row[i]) == sort_of(survey_.data()[0][first]);
    }
    // Two rows of three are more often two weighted edges, unless the weights are vertices too.
    const auto is_end = [&](const Row& row) {
      return std::ranges::any_of(survey_.data(), [&](const Row& other) {
        return row[first + 2] == other[first] || row[first + 2] == other[first + 1];
      });
    };
    const bool wide =
        width >= 2 * survey_.rows ||
        (survey_.rows == 2 && width == 3 && std::ranges::all_of(survey_.data(), is_end) &&
         survey_.data()[0][first + 2] != survey_.data()[1][first + 2]);
    if (options_.reading > 1 && ((sideways && wide) || (rows_named && survey_.reach > 2))) {
      refuse(evidence_.leading(), {"each column may be an edge; if so, transpose the table", {}},
             true);
    }
  }

  // A caller who says that unnamed integers are an edge list means the first two.
  [[nodiscard]] bool is_declared(Ends ends) const {
    return options_.format == GraphFormat::edge_list && !header_.is_first_row &&
           ends == Ends{0, 1} && survey_.column(0).sort() == Sort::integer &&
           survey_.column(1).sort() == Sort::integer;
  }

  // Whether the rows differ only in a column that some leave empty.
  [[nodiscard]] bool has_optional_column() const {
    if (!survey_.dialect.is_table()) return false;
    if (header_.is_first_row && header_.is_complete) return true;
    if (!survey_.is_rectangular) return false;
    const Ends ends = evidence_.leading();
    const auto next = ends[1] + 1;
    return survey_.column(next).empties == 0 ||
           survey_.column(next).sort() != survey_.column(ends[0]).sort() ||
           (!survey_.column(ends[0]).is_key() && survey_.shared(ends[0], next) == 0 &&
            survey_.shared(ends[1], next) == 0);
  }

  // Whether the second column holds a few words that are no vertex.
  [[nodiscard]] bool may_be_sif() const {
    return survey_.reach > 2 && survey_.column(1).sort() == Sort::word &&
           !survey_.column(1).is_key() && survey_.shared(0, 1) + survey_.shared(1, 2) == 0 &&
           (survey_.dialect.separator == '\t' || !survey_.dialect.is_table());
  }

  [[nodiscard]] Advice list_advice() const {
    if (may_be_sif()) {
      return {Setting::format, "sif", "if each row is a vertex, a relation and its targets"};
    }
    return {Setting::format, "adjlist", "if each row is a vertex and its neighbours"};
  }

  [[noreturn]] void refuse_uneven(const Row& odd) const {
    std::vector<Advice> advice;
    const bool may_list = !header_.is_first_row && survey_.column(2).may_hold_labels();
    if (may_list && (may_be_sif() || survey_.column(0).is_key())) advice.push_back(list_advice());
    advice.push_back({Setting::columns, numbers_of(evidence_.leading()),
                      "if those are whole labels, and the rest of each row is to be dropped"});
    if (may_list && advice.size() == 1) advice.push_back(list_advice());
    survey_.refuse(odd.line,
                   text("the rows hold different numbers of labels, as {} shows; a name that holds "
                        "the separator needs double quotes",
                        excerpt(odd.text)),
                   advice);
  }

  [[nodiscard]] std::optional<Ends> by_names() const {
    if (!header_.is_complete) return std::nullopt;
    auto pairs = named_pairs(header_.names);
    std::erase_if(pairs, [&](const NamedPair& pair) {
      const auto is_measure = [&](auto i) { return survey_.column(i).sort() == Sort::measure; };
      return pair.strength == Strength::series || std::ranges::max(pair.columns) >= survey_.width ||
             (pair.strength != Strength::ends && std::ranges::any_of(pair.columns, is_measure));
    });
    if (pairs.empty()) return std::nullopt;
    const NamedPair& first = pairs.front();
    const auto taken = evidence_.pair(first.columns);
    Objection others{"the header has another pair of likely names", {}};
    for (const NamedPair& other : pairs) {
      if (other.columns == first.columns) continue;
      const auto rival = evidence_.pair(other.columns);

      // What is said of each end, such as its species, has no more values than the ends have.
      const bool is_richer = rival.vertices > kSampleError * taken.vertices;
      const bool outshares = taken.shared == 0 && rival.shared > 0 &&
                             survey_.column(first.columns[0]).is_numeric() &&
                             survey_.column(other.columns[0]).sort() == Sort::word;
      if (other.strength > first.strength || outshares ||
          (other.strength == first.strength && is_richer)) {
        others.rivals.push_back(other.columns);
      }
    }
    if (!others.rivals.empty()) refuse(first.columns, others, /*taken_first=*/true);
    if (auto objection = evidence_.against_named(first)) refuse(first.columns, *objection);
    // A remark such as "# edges from to" may only happen to have a word for each column.
    const Ends leading = evidence_.leading();
    if (!header_.is_first_row && !survey_.dialect.is_table() && first.columns != leading &&
        !evidence_.against_leading(leading)) {
      refuse(first.columns, {"only a comment names them", {leading}});
    }
    return first.columns;
  }

  // What is left to doubt of two columns that no other pair challenges.
  void require_one_reading(Ends ends) const {
    const auto [a, b] = ends;
    constexpr std::size_t kTwoEdges = 4;
    if (survey_.rows == 1 && survey_.reach >= kTwoEdges && !header_.is_first_row && !is_settled() &&
        survey_.column(2).sort() == survey_.column(a).sort() &&
        survey_.column(3).sort() == survey_.column(b).sort()) {
      refuse(ends, {"the only row may hold several edges", {}}, true);
    }
    const auto& signs = survey_.column(b + 1);
    if (signs.has_plus && signs.has_minus && survey_.column(b + 2).is_numeric() &&
        !header_.is_first_row) {
      survey_.refuse(0,
                     "rows with -1 may remove edges; if they do, start the file with KONECT's line "
                     "\"% sym dynamic\"",
                     {{Setting::columns, numbers_of(ends), "if every row is an edge"}});
    }
    if (!options_.bipartite && name_different_kinds(header_[a], header_[b]) &&
        survey_.column(a).sort() == Sort::integer && survey_.shared(a, b) > 0) {
      survey_.refuse(0,
                     text("{} and {} seem to be numbered separately", excerpt(header_[a]),
                          excerpt(header_[b])),
                     {{Setting::bipartite, "", "if they are"},
                      {Setting::columns, numbers_of(ends), "if equal numbers are one vertex"}});
    }
  }

  [[noreturn]] void refuse(Ends taken, Objection objection, bool taken_first = false) const {
    constexpr std::size_t kMaxRivals = 2;
    auto& choices = objection.rivals;
    while (choices.size() > kMaxRivals) choices.pop_back();
    const bool unrivalled = choices.empty();
    const auto may_be_end = [&](auto i) {
      return survey_.column(i).sort() != Sort::symbol && survey_.column(i).filled() != 0;
    };
    if (std::ranges::all_of(taken, may_be_end)) {
      choices.insert(taken_first ? choices.begin() : choices.end(), taken);
    }
    std::vector<Advice> advice;
    if (unrivalled && !taken_first && survey_.reach > 2) {
      advice.push_back({Setting::columns, "A,B", "with the names or numbers of the ends' columns"});
    }
    for (const Ends ends : choices) {
      const Row& row = survey_.data().back();
      auto purpose = text("if line {} joins {} and {}", row.line, excerpt(row[ends[0]]),
                          excerpt(row[ends[1]]));
      if (!advice.empty() && advice.back().purpose == purpose) purpose += " in those columns";
      advice.push_back({Setting::columns, numbers_of(ends), purpose});
    }
    if (may_be_list()) {
      // A colon after the first label leaves little doubt.
      const bool likely = survey_.data().back()[0].ends_with(':');
      advice.insert(likely ? advice.begin() : advice.end(), list_advice());
    }
    survey_.refuse(0,
                   text("columns {} and {} may not be the ends of the edges: {}", taken[0] + 1,
                        taken[1] + 1, objection.cause),
                   advice);
  }

  [[nodiscard]] bool may_be_list() const {
    if (header_.is_first_row || survey_.reach <= 2) return false;
    if (survey_.data().back()[0].ends_with(':')) return true;
    if (may_be_sif()) return survey_.reach > 3;
    return survey_.column(0).is_key() && survey_.shared(0, survey_.reach - 1) > 0;
  }

  static constexpr double kSampleError = 1.15;

  const ReadOptions& options_;
  const Survey& survey_;
  const Header& header_;
  Evidence evidence_;
};

}  // namespace

std::size_t find_column(const Survey& survey, const Header& header, std::string_view wanted) {
  const auto& names = header.names;
  const auto exact = std::ranges::count(names, wanted);
  const auto matches = [&](std::string_view name) {
    if (exact != 0) return name == wanted;
    if (name.starts_with('#') && !wanted.starts_with('#')) name.remove_prefix(1);
    return lower_case(name) == lower_case(wanted);
  };
  const auto count = std::ranges::count_if(names, matches);
  if (count == 1) return std::ranges::find_if(names, matches) - names.begin();
  const auto number = to_natural(wanted);
  if (count == 0 && number && *number != 0 && (*number <= survey.width || survey.rows == 0)) {
    return *number - 1;
  }
  survey.refuse(0, count > 1 ? text("{} columns are named {}", count, excerpt(wanted))
                             : text("there is no column {}; the columns are numbered from 1 to {}",
                                    excerpt(wanted), survey.width));
}

Ends find_ends(const Source& source, const Survey& survey, const Header& header,
               const Declaration& declaration, Parsed& parsed) {
  const EndsFinder finder(source, survey, header);
  if (!source.options.columns) return finder.find(declaration, parsed);
  finder.require_even_rows();
  const auto& [first, second] = *source.options.columns;
  // Two numbers from 1 are numbers, though pandas may have named the columns 0, 1 and 2.
  const auto is_number = [&](const std::string& wanted) {
    return to_natural(wanted).value_or(0) - 1 < survey.width;
  };
  const Header none;
  const Header& names = is_number(first) && is_number(second) ? none : header;
  const Ends ends{find_column(survey, names, first), find_column(survey, names, second)};
  if (ends[0] == ends[1]) throw InvalidArgument("an edge's ends must be in two different columns");
  return ends;
}

}  // namespace camelot::detail
