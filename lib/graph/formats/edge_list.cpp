// Edge lists. They declare nothing, so the whole table is surveyed before two of its columns are
// taken for the ends.
#include <algorithm>
#include <array>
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
  source.budget.release(survey.plain_pairs);
  // Spaces take the place of tabs further down.
  return {source, {kBlanks, survey.dialect.width}};
}

Header header_of(const Source& source, Survey& survey, Parsed& parsed) {
  Header header = find_header(source, survey, parsed);
  header.weights = named_column(source.options, Setting::weights, survey, header);
  header.colours = named_column(source.options, Setting::edge_colours, survey, header);
  return header;
}

// A row whose labels have no codes yet, and the place of its pair.
struct Waiting {
  std::size_t line, place, from_bytes, to_bytes;
  double weight;
  bool directed;
};

struct WaitingRows {
  std::vector<Waiting> rows;
  std::string labels;  // Theirs, end to end.

  void add(const Waiting& row, std::string_view from, std::string_view to) {
    rows.push_back(row);
    labels.append(from).append(to);
  }
  template <class Visit>
  void each(const Visit& visit) const {
    for (std::string_view rest = labels; const Waiting& row : rows) {
      visit(row, rest.substr(0, row.from_bytes), rest.substr(row.from_bytes, row.to_bytes));
      rest.remove_prefix(row.from_bytes + row.to_bytes);
    }
  }
};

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

  // How many fields to keep of each row, for those up to `last` to be among them.
  [[nodiscard]] std::size_t fields_for(std::size_t last) const {
    if (header_.is_first_row && survey_.copies != 0) return RowReader::kAllFields;
    return std::max(
               {ends_[0], ends_[1], way_.value_or(0), last, colours_ ? colours_->index() : 0}) +
           1;
  }

  // Whether it is no title, header or copy of that.
  [[nodiscard]] bool is_data(const RowReader& row) const {
    const Row& first = survey_.first();
    if (row.line() < first.line + header_.is_first_row) return false;
    const Fields fields = row.fields();
    return !header_.is_first_row || survey_.copies == 0 ||
           !std::ranges::equal(fields.first(std::min(fields.size(), Survey::kMaxColumns)),
                               first.fields);
  }

  [[nodiscard]] bool is_arc(const RowReader& row) const {
    if (!way_) return declared_.directed.value_or(true);
    return row[*way_] == "->" || lower_case(row[*way_]) == "directed";
  }

  void reserve_rows() {
    if (way_) return;
    source_.budget.reserve(declared_.directed.value_or(true) ? parsed_.arcs : parsed_.edges,
                           survey_.rows);
  }

  // Calls visit(row, directed) for each row of data, with its fields up to `last`. Returns where it
  // stopped, which is after the first if `only_first`.
  template <class Visit>
  TextPlace each_row(std::size_t last, const Visit& visit, bool only_first = false) {
    RowReader row(source_, survey_.dialect, fields_for(last));
    reserve_rows();
    while (row.next()) {
      if (!is_data(row)) continue;
      const bool directed = is_arc(row);
      const auto added = [&] { return parsed_.edges.size() + parsed_.arcs.size(); };
      const std::size_t before = added();
      visit(row, directed);
      if (colours_ && added() != before)
        parsed_.colour_last(source_, directed, colours_->read(row));
      if (only_first) break;
    }
    return row.place();
  }

  void add_exact_rows(LabelledGraph& graph) {
    if (declared_.dynamic)
      throw LineError(0, "the rows of a dynamic graph are changes, with no weights");
    WeightColumn weights(source_.options, survey_, header_, ends_);
    const auto name = header_[weights.index()];
    if (survey_.rows != 0 && !survey_.data()[0][weights.index()].starts_with('{'))
      kept_weights_ = weights.index();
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
      return graph.add_plain(std::move(survey_.plain_pairs),
                             std::max(survey_.column(0).most, survey_.column(1).most),
                             declared_.directed.value_or(true));
    }
    source_.budget.release(survey_.plain_pairs);
    events_.clear();
    const auto add = [&](const RowReader& row, bool directed) {
      const bool added = graph.add_weighed(row[ends_[0]], row[ends_[1]], directed,
                                           weighs ? weight_of(row) : 1, row.line());
      if (added && declared_.dynamic) add_event(row);
    };
    const bool in_pieces = !colours_ && !declared_.dynamic;
    const TextPlace rest = each_row(std::max(weights_.value_or(0), kTimeColumn), add, in_pieces);
    if (in_pieces) add_pieces(graph, rest, weighs);
  }

  [[nodiscard]] double weight_of(const RowReader& row) const {
    return weight_in(row[*weights_]).value_or(1);
  }

  // Threads list the rows whose labels are known. The others, which soon become few, wait for one
  // thread to add them in order, so labels get the codes and the doubts that they would alone.
  void add_pieces(LabelledGraph& graph, TextPlace start, bool weighs) {
    struct Part {
      Pairs edges, arcs;
      WaitingRows waiting;
      bool has_weight = false, has_sign = false;
    };
    // Rows are looked up in batches, so that their misses in the cache overlap.
    const auto settle = [&](Part& part, WaitingRows& batch) {
      batch.each([&](const Waiting& row, std::string_view from, std::string_view to) {
        const auto known = row.weight == 0 ? std::nullopt : graph.known_edge(from, to);
        if (!known) return part.waiting.add(row, from, to);
        (row.directed ? part.arcs : part.edges)[row.place] = *known;
        part.has_weight |= row.weight != 1, part.has_sign |= row.weight < 0;
      });
      batch.rows.clear(), batch.labels.clear();
    };
    const auto read = [&](const Piece& piece, Part& part) {
      constexpr std::size_t kBatchRows = 32;
      RowReader row(source_, survey_.dialect, fields_for(weighs ? *weights_ : 0), piece);
      WaitingRows batch;
      while (row.next()) {
        if (!is_data(row)) continue;
        const auto from = row[ends_[0]], to = row[ends_[1]];
        const bool directed = is_arc(row);
        Pairs& pairs = directed ? part.arcs : part.edges;
        if (pairs.empty()) source_.budget.reserve(pairs, piece.most_rows());
        graph.prefetch(from, to);
        batch.add({row.line(), pairs.size(), from.size(), to.size(), weighs ? weight_of(row) : 1,
                   directed},
                  from, to);
        source_.budget.push(pairs, Edge());
        if (batch.rows.size() == kBatchRows) settle(part, batch);
      }
      settle(part, batch);
      return row.place();
    };
    read_pieces<Part>(source_, cut_into_pieces(source_, start), parsed_, read, [&](Part& part) {
      parsed_.file.weights_dropped |= part.has_weight;
      if (part.has_sign) list_attribute(parsed_.file.edge_attributes, "sign");
      std::array<std::vector<std::size_t>, 2> gaps;
      part.waiting.each([&](const Waiting& row, std::string_view from, std::string_view to) {
        const auto ends = graph.weighed_edge(from, to, row.weight, row.line);
        if (ends) (row.directed ? part.arcs : part.edges)[row.place] = *ends;
        if (!ends) gaps[row.directed].push_back(row.place);
      });
      close_gaps(part.edges, gaps[0]), close_gaps(part.arcs, gaps[1]);
    });
  }

  // Removes the pairs at these rising places.
  static void close_gaps(Pairs& pairs, std::span<const std::size_t> gaps) {
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const std::size_t end = i + 1 < gaps.size() ? gaps[i + 1] : pairs.size();
      std::copy(pairs.begin() + gaps[i] + 1, pairs.begin() + end, pairs.begin() + (gaps[i] - i));
    }
    pairs.resize(pairs.size() - gaps.size());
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
    Pairs left;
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
      if (i == ends_[0] || i == ends_[1] || i == way_ || i == kept_weights_ || is_index ||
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
  std::optional<std::size_t> way_, weights_, kept_weights_;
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
