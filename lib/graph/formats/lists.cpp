// The formats that list each vertex's neighbours by label: adjacency lists, SIF and LGL.
#include <algorithm>

#include "graph/read/labelled.hpp"
#include "graph/read/weights.hpp"

namespace camelot::detail {
namespace {

// SIF has no quotes. Tabs separate its fields if it has any, and otherwise spaces do.
std::string_view take_sif_field(std::string_view& line, bool tabs) {
  if (!tabs) return take_word(line);
  line = trimmed(line);
  const auto field = line.substr(0, line.find('\t'));
  line.remove_prefix(field.size());
  return trimmed(field);
}

void add_sif_rows(const Source& source, LabelledGraph& graph, Parsed& parsed) {
  const bool tabs = source.text.find('\t') != source.text.npos;
  for (auto lines = source.lines(); lines.next_content("");) {
    auto line = lines.line();
    if (line == "#" || line.starts_with("# ")) continue;
    const auto from = take_sif_field(line, tabs);
    graph.add_vertex(from, lines.number());
    if (line.empty()) {
      // In a file of tabs, a row of spaces would silently become one vertex.
      auto words = from;
      if (!take_word(words).empty() && is_among(take_word(words), "pp pd pr rc cr gl pm mp")) {
        lines.fail_expected("tabs between the fields, as in other rows", from);
      }
      continue;
    }
    const auto relation = take_sif_field(line, tabs);
    if (line.empty()) lines.fail_expected("a vertex, a relation and its targets", lines.line());
    while (!line.empty()) {
      const bool added = graph.add_edge(from, take_sif_field(line, tabs), true, lines.number());
      if (added && source.keeps_edge_colours()) parsed.colour_last(source, true, relation);
    }
  }
}

// In NetworkX's lists a # starts a remark, and in others `#ai` may be a vertex. It is one if it
// also starts a row.
class Remarks {
 public:
  Remarks(const Source& source, const Dialect& dialect)
      : options_(source.options), heads_(source), seen_(source) {
    if (options_.reading == 1 || options_.labels == LabelRule::text || dialect.is_table()) return;
    active_ = true;
    for (auto lines = source.lines(); lines.next_content("");) {
      if (lines.line().starts_with('#')) heads_.add(lines.word());
    }
  }

  // The fields of a row before its remark.
  Fields before(const RowReader& row) {
    const Fields fields = row.fields();
    for (std::size_t i = 1; active_ && i < fields.size(); ++i) {
      const bool quoted = fields[i].data() > row.text().data() && fields[i].data()[-1] == '"';
      if (!fields[i].starts_with('#') || quoted || heads_.contains(fields[i])) continue;
      if (options_.labels == LabelRule::checked && (i == 1 || seen_.contains(fields[i]))) {
        throw LineError(row.line(),
                        text("{} may be a vertex or start a remark", excerpt(fields[i])),
                        {{Setting::labels, "text", "if it is a vertex"},
                         {Setting::labels, "values", "if it is a remark"}});
      }
      seen_.add(fields[i]);
      if (first_line == 0) first_line = row.line();
      return fields.first(i);
    }
    return fields;
  }

  std::size_t first_line = 0;

 private:
  const ReadOptions& options_;
  Labels heads_, seen_;
  bool active_ = false;
};

}  // namespace

Parsed read_adjacency_list(const Source& source) {
  Parsed parsed;
  Dialect dialect = choose_dialect(source);
  dialect.width = RowReader::kAllFields;
  RowReader ahead(source, dialect);
  Remarks remarks_ahead(source, dialect);
  while (dialect.marked == Dialect::Marked::nowhere && ahead.next()) {
    const auto is_marked = [](auto label) {
      return label.starts_with('#') || label.starts_with('%');
    };
    if (std::ranges::any_of(remarks_ahead.before(ahead), is_marked))
      dialect.marked = Dialect::Marked::below_first_row;
  }
  LabelledGraph::read(source, false, {}, parsed, [&](LabelledGraph& graph) {
    RowReader row(source, dialect);
    Remarks remarks(source, dialect);
    if (source.options.header.value_or(false) && row.next()) {
      parsed.routine_note(row.line(), "skipped the header " + excerpt(row.text()));
    }
    while (row.next()) {
      graph.add_vertex(row[0], row.line());
      for (const auto label : remarks.before(row).subspan(1)) {
        if (label.starts_with('{') || label.starts_with('[')) {
          throw LineError(row.line(), "expected a neighbour's label, found " + excerpt(label));
        }
        if (!label.empty()) graph.add_edge(row[0], label, true, row.line());
      }
    }
    if (remarks.first_line != 0) parsed.note(remarks.first_line, "a # starts a remark");
    for (const Row& line : row.set_aside().rows) {
      const auto is_vertex = [&](const std::string& label) { return graph.contains(label); };
      if (std::ranges::none_of(line.fields, is_vertex)) continue;
      parsed.note(line.line, "skipped a comment that names a vertex");
    }
    if (row.marked().count != 0) {
      parsed.note(row.marked().rows[0].line, "lines like this one are read as rows, not comments");
    }
  });
  return parsed;
}

Parsed read_sif(const Source& source) {
  Parsed parsed;
  LabelledGraph::read(source, false, {}, parsed,
                      [&](auto& graph) { add_sif_rows(source, graph, parsed); });
  if (!parsed.arcs.empty()) list_attribute(parsed.file.edge_attributes, "relation");
  return parsed;
}

Parsed read_lgl(const Source& source) {
  Parsed parsed;
  LabelledGraph::read(source, false, {}, parsed, [&](LabelledGraph& graph) {
    std::string_view from;
    for (auto lines = source.lines(); lines.next_content("");) {
      const auto word = lines.word();
      if (word == "#") from = lines.word();
      if (from.empty()) lines.fail_expected("the line \"# VERTEX\"", lines.raw_line());
      if (word == "#") {
        graph.add_vertex(from, lines.number());
      } else if (source.keeps_weights()) {
        graph.add_exact(from, word, false, lines.number(), [&] { return last_weight(lines); });
      } else {
        parsed.file.weights_dropped |= !lines.line().empty();
        const double weight = lines.line().empty() ? 1 : lines.real("a weight");
        graph.add_weighed(from, word, false, weight, lines.number());
      }
      if (!lines.line().empty()) lines.fail_expected("one vertex on the line", lines.raw_line());
    }
  });
  return parsed;
}

}  // namespace camelot::detail
