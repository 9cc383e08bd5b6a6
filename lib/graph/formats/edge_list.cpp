// Edge lists. They declare nothing, so the whole table is surveyed before two of its columns are
// taken for the ends. A stream is read as its head suggests, while the survey goes on, and at its
// end the whole must suggest the same.
#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "graph/read/labelled.hpp"
#include "graph/tables/roles.hpp"

namespace camelot::detail {
namespace {

// Whether spaces take the place of tabs further down.
bool tabs_give_way(const Source& source, const Survey& survey) {
  if (!survey.lone || survey.dialect.separator != '\t' || source.options.separator != 0)
    return false;
  std::string_view words = survey.lone->text;
  const auto first = take_word(words);
  return is_integer(first) && is_integer(take_word(words));
}

Survey survey_of(const Source& source) {
  Survey survey(source, choose_dialect(source));
  if (!tabs_give_way(source, survey)) return survey;
  source.budget.release(survey.plain_pairs);
  return {source, {kBlanks, survey.dialect.width}};
}

std::optional<Parsed> matrix_in(const Source& source, const Survey& survey,
                                const Declaration& declared) {
  const ReadOptions& options = source.options;
  const bool guessing =
      options.format == GraphFormat::automatic && !options.columns && !declared.konect;
  if (!guessing && options.format != GraphFormat::adjacency_matrix) return std::nullopt;
  ReadOptions valued = options;  // A matrix's entries are its only colours.
  if (source.keeps_edge_colours() && !source.keeps_weights()) valued.weights = options.edge_colours;
  return read_if_matrix(source.with(valued), survey);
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
        declared_(declared),
        whole_(source.stream != nullptr ? std::optional(without_pairs(survey)) : std::nullopt),
        survey_(&survey),
        first_roles_(source, survey, declared) {}

  Parsed read() {
    const bool bipartite = roles_->bipartite;
    LabelledGraph::read(source_, bipartite, survey_->head, parsed_, [&](LabelledGraph& graph) {
      events_.clear();
      whole_ ? add_stream(graph) : add_rows(graph, source_, std::nullopt);
      if (first_roles_.exact_weights) first_roles_.exact_weights->finish();
      parsed_.file.notes = roles_->remarks.file.notes;
      parsed_.file.warnings = roles_->remarks.file.warnings;
      account_for_marked_lines(graph);
      const Sizes sizes = source_.options.ignore_sizes     ? Sizes()
                          : roles_->header.sizes.line != 0 ? roles_->header.sizes
                                                           : declared_.sizes;
      if (sizes.edges) require_edges(source_, parsed_, survey_->rows, *sizes.edges, sizes.line);
      if (sizes.vertices) add_isolated(graph, sizes, bipartite);
    });
    if (declared_.dynamic) replay();
    roles_->describe(parsed_);
    return std::move(parsed_);
  }

 private:
  static Survey without_pairs(Survey& survey) {
    Pairs pairs = std::move(survey.plain_pairs);
    Survey copy = survey;
    survey.plain_pairs = std::move(pairs);
    return copy;
  }

  // A fault in the rows waits for the end, since only then is it sure that they were read rightly.
  void add_stream(LabelledGraph& graph) {
    std::optional<LineError> fault;
    each_window(source_, {}, [&](const Source& window, TextPlace start) {
      const bool is_head = &window == &source_;
      if (!is_head) (survey_ = &*whole_)->count_window(window, start);
      try {
        if (!fault) add_rows(graph, window, is_head ? std::nullopt : std::optional(start));
      } catch (const LineError& error) {
        fault = error;
      }
      return survey_->end;
    });
    require_same_roles();
    if (fault) throw LineError(*fault);
  }

  void require_same_roles() {
    Survey& survey = *whole_;
    const auto refusal = [](std::size_t line, std::vector<Advice> advice) {
      return NeedsWholeText{{line,
                             "rows far down change what the first ones mean, and a pipe cannot be "
                             "read again; save it as a file",
                             std::move(advice)}};
    };
    if (tabs_give_way(source_, survey))
      throw refusal(survey.lone->line, {{Setting::separator, "blanks", "if tabs are as spaces"}});
    try {
      matrix_in(source_, survey, declared_);  // The head is no square, but this may still refuse.
    } catch (const NeedsMoreText&) {
      throw refusal(0, {{Setting::format, "edgelist", "if each row is an edge"}});
    }
    roles_ = &last_roles_.emplace(source_, survey, declared_);
    source_.budget.release(survey.plain_pairs);
    if (roles_->confirms(first_roles_)) return;
    std::vector<Advice> advice;
    const char* const purpose = "to read it as all its rows suggest";
    if (const bool has = roles_->header.is_first_row; has != first_roles_.header.is_first_row)
      advice.push_back({Setting::header, has ? "yes" : "no", purpose});
    if (const Ends ends = roles_->ends; ends != first_roles_.ends)
      advice.push_back({Setting::columns, text("{},{}", ends[0] + 1, ends[1] + 1), purpose});
    throw refusal(0, advice);
  }

  void add_isolated(LabelledGraph& graph, const Sizes& sizes, bool bipartite) const {
    const auto n = *sizes.vertices;
    if (roles_->header.sizes.line != 0 && !sizes.edges) {
      if (n == survey_->rows || n == graph.size()) return;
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
    if (roles_->header.is_first_row && survey_->copies != 0) return RowReader::kAllFields;
    return std::max({roles_->ends[0], roles_->ends[1], roles_->way.value_or(0), last,
                     roles_->colours ? roles_->colours->index() : 0}) +
           1;
  }

  // Whether it is no title, header or copy of that.
  [[nodiscard]] bool is_data(const RowReader& row) const {
    const Row& first = survey_->first();
    if (row.line() < first.line + roles_->header.is_first_row) return false;
    const Fields fields = row.fields();
    return !roles_->header.is_first_row || survey_->copies == 0 ||
           !std::ranges::equal(fields.first(std::min(fields.size(), Survey::kMaxColumns)),
                               first.fields);
  }

  [[nodiscard]] bool is_arc(const RowReader& row) const {
    if (!roles_->way) return declared_.directed.value_or(true);
    return row[*roles_->way] == "->" || lower_case(row[*roles_->way]) == "directed";
  }

  // Calls visit(row, directed) for each row of data from `start`, or else from the top, with its
  // fields up to `last`. Returns where it stopped, which is after the first if `only_first`.
  template <class Visit>
  TextPlace each_row(const Source& window, std::optional<TextPlace> start, std::size_t last,
                     const Visit& visit, bool only_first = false) {
    auto row = start ? RowReader(window, survey_->dialect, fields_for(last), {*start, survey_->end})
                     : RowReader(window, survey_->dialect, fields_for(last));
    row.stop_at(survey_->end.at);
    if (!roles_->way && !start) {
      source_.budget.reserve(declared_.directed.value_or(true) ? parsed_.arcs : parsed_.edges,
                             survey_->rows);
    }
    while (row.next()) {
      if (!is_data(row)) continue;
      const bool directed = is_arc(row);
      const auto added = [&] { return parsed_.edges.size() + parsed_.arcs.size(); };
      const std::size_t before = added();
      visit(row, directed);
      if (roles_->colours && added() != before)
        parsed_.colour_last(source_, directed, roles_->colours->read(row));
      if (only_first) break;
    }
    return row.place();
  }

  // Those that the survey has just counted.
  void add_rows(LabelledGraph& graph, const Source& window, std::optional<TextPlace> start) {
    constexpr std::size_t kTimeColumn = 3;
    const Ends ends = roles_->ends;
    auto& exact = first_roles_.exact_weights;
    const bool weighs = roles_->weighs(*survey_);
    const bool in_pieces = !roles_->colours && !declared_.dynamic && !exact;
    if (in_pieces && !survey_->plain_pairs.empty() && ends == Ends{0, 1} && !roles_->way &&
        !weighs && (roles_->header.is_first_row || survey_->copies == 0)) {
      const auto most = std::max(survey_->column(0).most, survey_->column(1).most);
      return graph.add_plain(survey_->plain_pairs, std::min(most, Graph::kMaxVertices - 1),
                             declared_.directed.value_or(true));
    }
    source_.budget.release(survey_->plain_pairs);
    if (exact) {
      if (!start) source_.budget.reserve(parsed_.values, survey_->rows);
      each_row(window, start, exact->index(), [&](const RowReader& row, bool directed) {
        graph.add_exact(row[ends[0]], row[ends[1]], directed, row.line(),
                        [&] { return exact->read(row); });
      });
      return;
    }
    const auto add = [&](const RowReader& row, bool directed) {
      const bool added = graph.add_weighed(row[ends[0]], row[ends[1]], directed,
                                           weighs ? weight_of(row) : 1, row.line());
      if (added && declared_.dynamic) add_event(row);
    };
    const std::size_t last = std::max(roles_->weights.value_or(0), kTimeColumn);
    const bool is_shared = in_pieces && window.text.size() > source_.budget.sizes().piece;
    const TextPlace rest = each_row(window, start, last, add, is_shared);
    if (is_shared) add_pieces(graph, window, rest, weighs);
  }

  [[nodiscard]] double weight_of(const RowReader& row) const {
    return weight_in(row[*roles_->weights]).value_or(1);
  }

  // Threads list the rows whose labels are known. The others, which soon become few, wait for one
  // thread to add them in order, so labels get the codes and the doubts that they would alone.
  void add_pieces(LabelledGraph& graph, const Source& window, TextPlace start, bool weighs) {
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
      RowReader row(window, survey_->dialect, fields_for(weighs ? *roles_->weights : 0), piece);
      WaitingRows batch;
      while (row.next()) {
        if (!is_data(row)) continue;
        const auto from = row[roles_->ends[0]], to = row[roles_->ends[1]];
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
    read_pieces<Part>(window, cut_into_pieces(window, start), parsed_, read, [&](Part& part) {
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
    for (const Row& row : survey_->set_aside.rows) {
      const bool has_label =
          graph.contains(row[roles_->ends[0]]) || graph.contains(row[roles_->ends[1]]);
      if (checked && has_label && !is_commented_out(row)) {
        survey_->refuse(row.line, text("{} may be a comment or an edge", excerpt(row.text)),
                        {{Setting::labels, "text", "if it is an edge"},
                         {Setting::labels, "values", "if it is a comment"}});
      }
      above += row.line < survey_->first().line && !has_label;
      if (first_below == 0 && (has_label || row.line > survey_->first().line))
        first_below = row.line;
    }
    if (first_below != 0) {
      parsed_.note(first_below, text("skipped {} with the shape of a row",
                                     quantity(survey_->set_aside.count - above, "comment")));
    }
    for (const Row& row : survey_->marked.rows) {
      if (!checked || roles_->ends[0] * roles_->ends[1] != 0 || !is_commented_out(row)) continue;
      survey_->refuse(row.line,
                      text("a table has no comments, but {} may be meant as one; if so, remove it",
                           excerpt(row.text)),
                      {{Setting::labels, "text", "if it is an edge"}});
    }
    note_lines(survey_->marked, "start like comments are read as rows");
    note_lines(survey_->continued, "have a line break within quotes are read as one row each");
  }

  void note_lines(const LineSample& lines, std::string_view what) {
    if (lines.count == 0) return;
    parsed_.note(lines.rows[0].line, text("rows that {}; {} in all", what, lines.count));
  }

  struct Event {
    double time;
    bool adds;
  };

  const Source& source_;
  const Declaration& declared_;
  // A stream's first survey has only its head. The pointers move on to those of all its rows.
  std::optional<Survey> whole_;
  Survey* survey_;
  ColumnRoles first_roles_;
  std::optional<ColumnRoles> last_roles_;
  const ColumnRoles* roles_ = &first_roles_;
  Parsed parsed_;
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
  // It may yet be a square.
  if (source.is_cut && survey.rows <= survey.width + 2) throw NeedsMoreText();
  if (auto matrix = matrix_in(source, survey, declared)) return std::move(*matrix);
  return EdgeListReader(source, survey, declared).read();
}

}  // namespace camelot::detail
