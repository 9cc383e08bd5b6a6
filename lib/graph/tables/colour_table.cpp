// A table of vertices and their colours. The graph is known, so the column of vertices is the one
// that names them all, or else names nothing but them.
#include <algorithm>

#include "graph/read/labels.hpp"
#include "graph/tables/layout.hpp"

namespace camelot::detail {
namespace {

// Finds vertices by name, with 7 for 07 or 7.0 if no vertex is spelled so.
class VertexFinder {
 public:
  VertexFinder(const Source& source, const VertexNames& names) : labels_(source) {
    for (Vertex v = 0; v < names.size(); ++v) {
      if (labels_.contains(names[v])) {
        throw LineError(
            0, text("two vertices are named {}, so a table cannot colour them", excerpt(names[v])));
      }
      source.budget.push(codes_, {labels_.add(names[v]), v});
    }
    std::ranges::sort(codes_);
  }

  std::optional<Vertex> find(std::string_view name) {
    const auto spelled = labels_.contains(name) ? std::string(name) : plain_spelling(name);
    if (!labels_.contains(spelled)) return std::nullopt;
    return std::ranges::lower_bound(codes_, Edge(labels_.add(spelled), 0))->second;
  }

 private:
  Labels labels_;
  std::vector<Edge> codes_;
};

// One way to colour the graph, and how far it got.
struct Attempt {
  std::vector<std::string> colours{};
  std::size_t coloured = 0, strangers = 0;
  std::optional<LineError> fault{};
};

class ColourTable {
 public:
  ColourTable(const Source& source, Parsed& parsed)
      : source_(source), parsed_(parsed), survey_(source, choose_dialect(source)) {
    if (survey_.head.empty()) throw LineError(0, "there is no row of a vertex and its colour");
    if (const auto& row = survey_.lone; row || survey_.first_width == 1) {
      survey_.refuse(row ? row->line : survey_.first().line, "expected a vertex and its colour");
    }
    if (!survey_.is_rectangular && !survey_.dialect.is_table()) {
      survey_.refuse(0, "the rows differ in length; a name that holds a blank needs double quotes");
    }
    header_.names = survey_.first().fields;
    if (survey_.first_width + 1 == survey_.width) header_.names.emplace(header_.names.begin());
  }

  std::vector<std::string> read(std::string_view column) {
    const auto width = std::min(std::max(survey_.reach, header_.names.size()), kMaxWidth);
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < width; ++i) {
      const bool is_index = is_index_name(header_[i]) && survey_.column(i).is_counter();
      if (width == 2 || !is_index) columns.push_back(i);
    }
    const auto colour =
        column.empty() ? find_colours(columns) : find_column(survey_, header_, column);
    std::erase(columns, colour);
    parsed_.file.colour_name = header_[colour];
    std::optional<Attempt> best;
    for (const VertexNames* names : {&parsed_.file.names, &parsed_.ids}) {
      if (names->size() != parsed_.vertex_count) continue;
      VertexFinder finder(source_, *names);
      for (const auto i : columns) {
        Attempt next = attempt(finder, i, colour);
        if (best && is_fit(next) && merit(*best) == merit(next) && best->colours != next.colours) {
          survey_.refuse(0, "the rows name every vertex in two ways, which give different colours");
        }
        if (!best || merit(next) > merit(*best)) {
          best = std::move(next);
        }
      }
    }
    if (!best) survey_.refuse(0, "expected a vertex and its colour");
    return finish(std::move(*best));
  }

 private:
  static constexpr std::size_t kMaxWidth = 32;

  // With vertices left out and rows left over, the table may spell or number them in another way.
  [[nodiscard]] bool is_fit(const Attempt& attempt) const {
    return !attempt.fault && (attempt.coloured == parsed_.vertex_count ||
                              (attempt.coloured != 0 && attempt.strangers == 0));
  }
  [[nodiscard]] std::pair<bool, std::size_t> merit(const Attempt& attempt) const {
    return {is_fit(attempt), attempt.coloured};
  }

  [[nodiscard]] std::size_t find_colours(const std::vector<std::size_t>& columns) const {
    const auto is_named = [&](auto i) { return is_among(squeezed(header_[i]), "colour color"); };
    if (std::ranges::count_if(columns, is_named) == 1)
      return *std::ranges::find_if(columns, is_named);
    if (columns.size() == 2) return columns[1];
    survey_.refuse(0, "there are more columns than a vertex and its colour",
                   {{Setting::colours, source_.options.colour_table.string() + "#COLUMN",
                     "with the name or number of the colours' column"}});
  }

  Attempt attempt(VertexFinder& finder, std::size_t vertex_column,
                  std::size_t colour_column) const {
    Attempt result{std::vector<std::string>(parsed_.vertex_count)};
    std::optional<std::pair<Vertex, std::string>> first;
    RowReader row(source_, survey_.dialect, std::max(vertex_column, colour_column) + 1);
    const bool short_header = header_.names.size() > survey_.first_width;
    while (row.next() && !result.fault) {
      const bool is_first = row.line() == survey_.first().line;
      if (row.line() < survey_.first().line || (is_first && short_header)) continue;
      const auto vertex = finder.find(row[vertex_column]);
      const auto colour = row[colour_column];
      if (!vertex) {
        result.strangers += !is_first;
      } else if (colour.empty() ||
                 (is_missing(colour) && source_.options.labels != LabelRule::text)) {
        if (colour.empty() || source_.options.labels == LabelRule::values) continue;
        result.fault.emplace(
            row.line(),
            text("the colour of {} may be missing: {}", excerpt(row[vertex_column]),
                 excerpt(colour)),
            std::vector<Advice>{{Setting::labels, "text", "if that is a colour's name"},
                                {Setting::labels, "values", "if the vertex has none"}});
      } else if (is_first) {
        first.emplace(*vertex, colour);
      } else if (result.colours[*vertex].empty()) {
        result.colours[*vertex] = colour;
        ++result.coloured;
      } else if (result.colours[*vertex] != colour) {
        result.fault.emplace(row.line(), text("{} has two colours", excerpt(row[vertex_column])));
      }
    }
    if (first) add_first_row(result, first->first, first->second);
    return result;
  }

  // It is a header if it is pandas's "0,1", and vertex 0 has a row of its own.
  void add_first_row(Attempt& attempt, Vertex vertex, const std::string& colour) const {
    auto& known = attempt.colours[vertex];
    if (known.empty()) {
      known = colour;
      ++attempt.coloured;
    } else if (known != colour && !(header_[0] == "0" && header_[1] == "1") &&
               !header_[0].empty()) {
      attempt.fault.emplace(survey_.first().line, "this row's vertex has two colours");
    }
  }

  std::vector<std::string> finish(Attempt attempt) {
    if (attempt.fault) throw LineError(*attempt.fault);
    if (!is_fit(attempt)) {
      const std::size_t bare = std::ranges::find(attempt.colours, "") - attempt.colours.begin();
      survey_.refuse(
          0,
          text("no row gives a colour to {} of the {} vertices, such as {}, and {} name no vertex",
               parsed_.vertex_count - attempt.coloured, parsed_.vertex_count,
               excerpt(parsed_.file.names[bare]), quantity(attempt.strangers, "row")));
    }
    if (attempt.strangers != 0) {
      parsed_.note(text("skipped {} of the table of colours, for vertices that the graph lacks",
                        quantity(attempt.strangers, "row")));
    }
    return std::move(attempt.colours);
  }

  const Source& source_;
  Parsed& parsed_;
  Survey survey_;
  Header header_;
};

// Pajek's .clu file: the number of vertices, then each one's class.
std::vector<std::string> read_partition(Lines lines, std::size_t vertex_count) {
  if (lines.vertex_count() != vertex_count) {
    lines.fail(text("the graph has another number of vertices, {}", vertex_count));
  }
  std::vector<std::string> colours;
  while (colours.size() <= vertex_count && lines.next_content("%")) {
    colours.emplace_back(lines.word());
    if (!lines.line().empty()) lines.fail_expected("one class on the line", lines.raw_line());
  }
  if (colours.size() != vertex_count) lines.fail(text("expected {} classes", vertex_count));
  return colours;
}

}  // namespace

std::vector<std::string> read_colour_table(const Source& source, std::string_view column,
                                           Parsed& parsed) {
  source.budget.take(2 * sizeof(std::string) * parsed.vertex_count);
  auto lines = source.lines();
  if (lines.next_content("%") && lower_case(lines.word()) == "*vertices") {
    return read_partition(lines, parsed.vertex_count);
  }
  return ColourTable(source, parsed).read(column);
}

}  // namespace camelot::detail
