// Edge lists. They declare nothing, so the whole table is surveyed before two of its columns are
// taken for the ends.
#include <algorithm>
#include <numeric>
#include <tuple>

#include "graph/read/labelled.hpp"
#include "graph/tables/colour_column.hpp"
#include "graph/tables/layout.hpp"
#include "graph/tables/weight_column.hpp"

namespace camelot::detail {
namespace {

Survey survey_of(const Source& source) {
  Survey survey(source, choose_dialect(source));
  if (!survey.lone || survey.dialect.separator != '\t' || source.options.separator != 0)
    return survey;
  auto words = survey.lone->text;
  const auto first = take_word(words);
  if (!is_integer(first) || !is_integer(take_word(words))) return survey;
  // Spaces take the place of tabs further down.
  return {source, {kBlanks, survey.dialect.width}};
}

Header header_of(const Source& source, Survey& survey, Parsed& parsed) {
  Header header = find_header(source, survey, parsed);
  header.weights = named_column(source.options, Setting::weights, survey, header);
  header.colours = named_column(source.options, Setting::edge_colours, survey, header);
  return header;
}

class EdgeListReader {
 public:
  EdgeListReader(const Source& source, Survey& survey, const Declaration& declared)
      : source_(source),
        survey_(survey),
        declared_(declared),
        header_(header_of(source, survey, parsed_)),
        ends_(find_ends(source, survey, header_, declared, parsed_)),
        way_(find_way()),
        weights_(find_weights()) {
    if (!source.keeps_edge_colours()) return;
    if (declared.dynamic)
      throw LineError(0, "the rows of a dynamic graph are changes, with no colours");
    colours_.emplace(source.options, survey, header_, ends_);
  }

  Parsed read() {
    const ReadOptions& options = source_.options;
    const auto ids = options.reading > 1 ? id_columns(header_.names) : std::nullopt;
    const bool two_spaces =
        ids && ids->two_spaces && std::ranges::is_permutation(ids->columns, ends_);
    const bool bipartite = options.bipartite || declared_.bipartite || two_spaces;
    const Sizes sizes = options.ignore_sizes      ? Sizes()
                        : header_.sizes.line != 0 ? header_.sizes
                                                  : declared_.sizes;
    if (survey_.broken_line != 0 && !options.ignore_sizes) {
      refuse_sizes(
          survey_.broken_line,
          "the last row is shorter than the others and has no line end; the file may be cut short");
    }
    LabelledGraph::read(source_, bipartite, survey_.head, parsed_, [&](LabelledGraph& graph) {
      source_.keeps_weights() ? add_exact_rows(graph) : add_rows(graph);
      account_for_marked_lines(graph);
      if (sizes.edges) require_edges(source_, parsed_, survey_.rows, *sizes.edges, sizes.line);
      if (sizes.vertices) add_isolated(graph, sizes, bipartite);
    });
    if (declared_.dynamic) replay();
    describe();
    return std::move(parsed_);
  }

 private:
  // A column that says whether each row has a direction: arrows between the ends, or Gephi's Type.
  [[nodiscard]] std::optional<std::size_t> find_way() const {
    if (survey_.rows == 0) return std::nullopt;
    for (std::size_t i = 0; i < std::min(survey_.reach, Survey::kMaxColumns); ++i) {
      if (survey_.column(i).arrows == survey_.rows && i == ends_[0] + 1) return i;
      const auto value = lower_case(survey_.data().front()[i]);
      if (squeezed(header_[i]) == "type" && is_among(value, "directed undirected mutual")) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> find_weights() const {
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < std::min(survey_.reach, Survey::kMaxColumns); ++i) {
      if (survey_.column(i).is_numeric()) numbers.push_back(i);
    }
    const auto column = weight_column(header_.names, numbers, ends_);
    // Among colours that are numbers, 0 is like any other.
    const bool is_colour = column && column == header_.colours && !is_weight_name(header_[*column]);
    return declared_.dynamic || is_colour ? std::nullopt : column;
  }

  void add_isolated(LabelledGraph& graph, const Sizes& sizes, bool bipartite) const {
    const auto n = *sizes.vertices;
    if (header_.sizes.line != 0 && !sizes.edges) {
      if (n == survey_.rows || n == graph.size()) return;
      refuse_sizes(sizes.line, text("{} is the number neither of the rows nor of their vertices; "
                                    "if it counts isolated vertices, write it as \"# Nodes: {}\"",
                                    n, n));
    }
    if (sizes.second_side) graph.fill(1, *sizes.second_side, sizes.line);
    if (!bipartite || sizes.second_side) return graph.fill(0, n, sizes.line);
    if (n != graph.size())
      refuse_sizes(sizes.line,
                   text("{} vertices are declared, but the two sides have {}", n, graph.size()));
  }

  // Calls visit(row, directed) for each row that is no header, with its fields up to `last`.
  template <class Visit>
  void each_row(std::size_t last, const Visit& visit) {
    RowReader row(
        source_, survey_.dialect,
        std::max({ends_[0], ends_[1], way_.value_or(0), last, colours_ ? colours_->index() : 0}) +
            1);
    const Row& first = survey_.first();
    const bool has_copies = header_.is_first_row && survey_.copies != 0;
    RowReader whole(source_, survey_.dialect, Survey::kMaxColumns);
    bool directed = declared_.directed.value_or(true);
    if (!way_) source_.budget.reserve(directed ? parsed_.arcs : parsed_.edges, survey_.rows);
    while (row.next()) {
      if (has_copies && whole.next() && std::ranges::equal(whole.fields(), first.fields)) continue;
      if (row.line() < first.line + header_.is_first_row) continue;
      if (way_) directed = row[*way_] == "->" || lower_case(row[*way_]) == "directed";
      const auto added = [&] { return parsed_.edges.size() + parsed_.arcs.size(); };
      const std::size_t before = added();
      visit(row, directed);
      if (colours_ && added() != before)
        parsed_.colour_last(source_, directed, colours_->read(row));
    }
  }

  void add_exact_rows(LabelledGraph& graph) {
    if (declared_.dynamic)
      throw LineError(0, "the rows of a dynamic graph are changes, with no weights");
    WeightColumn weights(source_.options, survey_, header_, ends_);
    const auto name = header_[weights.index()];
    if (!header_.weights && header_.is_first_row && !name.empty() && survey_.rows != 0) {
      parsed_.note(text("the weights are read from the column {}", excerpt(name)));
    }
    source_.budget.reserve(parsed_.values, survey_.rows);
    each_row(weights.index(), [&](const RowReader& row, bool directed) {
      graph.add_exact(row[ends_[0]], row[ends_[1]], directed, row.line(),
                      [&] { return weights.read(row); });
    });
    weights.finish();
  }

  void add_rows(LabelledGraph& graph) {
    constexpr std::size_t kTimeColumn = 3;
    const Column& weights = survey_.column(weights_.value_or(Survey::kMaxColumns));
    const bool weighs = weights.zeros != 0 || weights.has_minus || weights.may_weigh_zero;
    if (!survey_.plain_pairs.empty() && ends_ == Ends{0, 1} && !way_ && !declared_.dynamic &&
        !weighs && !colours_) {
      // The first row was counted last.
      auto& pairs = survey_.plain_pairs;
      if (!header_.is_first_row) std::rotate(pairs.begin(), pairs.end() - 1, pairs.end());
      return graph.add_plain(std::move(pairs), declared_.directed.value_or(true));
    }
    events_.clear();
    each_row(std::max(weights_.value_or(0), kTimeColumn), [&](const RowReader& row, bool directed) {
      if (weighs) {
        const double weight = weight_in(row[*weights_]).value_or(1);
        return graph.add_weighed(row[ends_[0]], row[ends_[1]], directed, weight, row.line());
      }
      const bool added = graph.add_edge(row[ends_[0]], row[ends_[1]], directed, row.line());
      if (added && declared_.dynamic) add_event(row);
    });
  }

  void add_event(const RowReader& row) {
    const auto change = to_real(row[2]);
    const auto time = row[3].empty() ? 0 : to_real(row[3]);
    if (!change || !time || (*change != 1 && *change != -1)) {
      throw LineError(row.line(), "expected +1 or -1 and a time, found " + excerpt(row.text()));
    }
    source_.budget.push(events_, {*time, *change > 0});
  }

  // Leaves the edges whose last event adds them.
  void replay() {
    const bool directed = !parsed_.arcs.empty();
    auto& pairs = directed ? parsed_.arcs : parsed_.edges;
    for (auto& [u, v] : pairs) {
      if (!directed && u > v) std::swap(u, v);
    }
    source_.budget.take((sizeof(std::size_t) + sizeof(Edge)) * pairs.size());
    std::vector<std::size_t> order(pairs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](auto i) { return std::tuple(pairs[i], events_[i].time, i); });
    std::vector<Edge> left;
    left.reserve(pairs.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      const bool last = i + 1 == order.size() || pairs[order[i + 1]] != pairs[order[i]];
      if (last && events_[order[i]].adds) left.push_back(pairs[order[i]]);
    }
    parsed_.note(
        text("dynamic: this is the graph after all of its {}", quantity(order.size(), "change")));
    pairs = std::move(left);
  }

  // Lines that start like comments and have the shape of rows.
  void account_for_marked_lines(const LabelledGraph& graph) {
    const bool checked = source_.options.labels == LabelRule::checked && !graph.is_numeric();
    const auto is_commented_out = [&](const Row& row) { return graph.contains(row[0].substr(1)); };
    std::size_t above = 0, first_below = 0;
    for (const Row& row : survey_.set_aside.rows) {
      const bool has_label = graph.contains(row[ends_[0]]) || graph.contains(row[ends_[1]]);
      if (checked && has_label && !is_commented_out(row)) {
        survey_.refuse(row.line, text("{} may be a comment or an edge", excerpt(row.text)),
                       {{Setting::labels, "text", "if it is an edge"},
                        {Setting::labels, "values", "if it is a comment"}});
      }
      above += row.line < survey_.first().line && !has_label;
      if (first_below == 0 && (has_label || row.line > survey_.first().line))
        first_below = row.line;
    }
    if (first_below != 0) {
      parsed_.note(first_below, text("skipped {} with the shape of a row",
                                     quantity(survey_.set_aside.count - above, "comment")));
    }
    for (const Row& row : survey_.marked.rows) {
      if (!checked || ends_[0] * ends_[1] != 0 || !is_commented_out(row)) continue;
      survey_.refuse(row.line,
                     text("a table has no comments, but {} may be meant as one; if so, remove it",
                          excerpt(row.text)),
                     {{Setting::labels, "text", "if it is an edge"}});
    }
    note_lines(survey_.marked, "start like comments are read as rows");
    note_lines(survey_.continued, "have a line break within quotes are read as one row each");
  }

  void note_lines(const LineSample& lines, std::string_view what) {
    if (lines.count == 0) return;
    parsed_.note(lines.rows[0].line, text("rows that {}; {} in all", what, lines.count));
  }

  void describe() {
    GraphFile& file = parsed_.file;
    for (const std::size_t side : {0, 1}) {
      file.columns[side] = ends_[side] + 1;
      file.column_names[side] = header_[ends_[side]];
    }
    const auto pairs = named_pairs({file.column_names[0], file.column_names[1]});
    const auto& [first, second] = file.column_names;
    const bool named = (!pairs.empty() && pairs[0].has_direction) ||
                       way_of(first, second, false) != Heading::unknown;
    if (named) parsed_.directions = Directions::named;
    if (way_ || declared_.directed || id_columns(header_.names))
      parsed_.directions = Directions::declared;
    for (std::size_t i = 0; i < std::min(survey_.reach, Survey::kMaxColumns); ++i) {
      const Column& column = survey_.column(i);
      const bool is_index = i < ends_[0] && column.is_key() && column.sort() == Sort::integer;
      const auto is_bare = [&](const Row& row) { return row[i] == "{}" || row[i].empty(); };
      if (i == ends_[0] || i == ends_[1] || i == way_ || is_index ||
          std::ranges::all_of(survey_.data(), is_bare))
        continue;
      file.weights_dropped |= column.is_numeric();
      // Numbers with no name may be kinds of edge, unless they are all 1.
      const auto is_weight = [&](const Row& row) {
        return row[i].starts_with('{')
                   ? is_bare(row) || (weight_in(row[i]) && row[i].find(',') == row[i].npos)
                   : is_weight_name(header_[i]) || weight_in(row[i]) == 1;
      };
      if (std::ranges::all_of(survey_.data(), is_weight)) continue;
      list_attribute(file.edge_attributes,
                     header_[i].empty() ? text("column {}", i + 1) : header_[i]);
    }
  }

  struct Event {
    double time;
    bool adds;
  };

  const Source& source_;
  Survey& survey_;
  Declaration declared_;
  Parsed parsed_;
  Header header_;
  Ends ends_;
  std::optional<std::size_t> way_, weights_;
  std::optional<ColourColumn> colours_;
  std::vector<Event> events_;
};

}  // namespace

Parsed read_table(const Source& source) {
  const ReadOptions& options = source.options;
  Survey survey = survey_of(source);
  const Declaration declared = read_declaration(source);
  if (survey.head.empty()) {
    if (const Sizes& sizes = declared.sizes; sizes.line != 0 && !options.ignore_sizes) {
      Parsed parsed{.vertex_count = sizes.vertices.value_or(0) + sizes.second_side.value_or(0)};
      require_edges(source, parsed, 0, sizes.edges.value_or(0), sizes.line);
      if (sizes.edges) return parsed;
    }
    if (options.format != GraphFormat::automatic) return {};
    std::vector<Advice> advice{{Setting::format, "edgelist", "if that is meant"}};
    if (!trimmed(survey.last_preamble).empty() && !is_blank(survey.last_preamble[0])) {
      advice.insert(advice.begin(), {Setting::labels, "text", "if its lines are not comments"});
    }
    throw LineError(0, "there is no edge", advice);
  }
  const bool guessing =
      options.format == GraphFormat::automatic && !options.columns && !declared.konect;
  if (guessing || options.format == GraphFormat::adjacency_matrix) {
    ReadOptions valued = options;  // A matrix's entries are its only colours.
    if (source.keeps_edge_colours() && !source.keeps_weights())
      valued.weights = options.edge_colours;
    if (auto matrix = read_if_matrix({source.text, valued, source.context, source.budget}, survey))
      return std::move(*matrix);
  }
  return EdgeListReader(source, survey, declared).read();
}

}  // namespace camelot::detail
