#include "answers.hpp"

#include "camelot/core/error.hpp"
#include "camelot/count/display.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "count/analysis/drawing.hpp"
#include "graph_input.hpp"

namespace camelot::cli {
namespace {

// Names that are not UTF-8 stay apart, which replacing their bad bytes would not ensure.
std::string json_string(const std::string& name) {
  try {
    return Json(name).dump(-1, ' ', /*ensure_ascii=*/true);
  } catch (const Json::type_error&) {
    return dumped(printable(name));
  }
}

std::vector<std::string> name_cells(const VertexNames& names, bool json, bool with_note) {
  std::vector<std::string> cells;
  cells.reserve(names.size());
  for (Vertex v = 0; v < names.size(); ++v) {
    const auto name = names[v];
    const auto& cell = cells.emplace_back(json ? json_string(name) : table_cell(name));
    if (json || !with_note || cell == name) continue;
    note(detail::text(
        "note: some names are escaped to keep them text, first {}; --json has them as they are",
        cell));
    with_note = false;
  }
  return cells;
}

}  // namespace

void add_graph(CommandLine& line, Arguments& arguments) {
  line.text("GRAPH", arguments.input, "A graph file, or - for standard input", Need::required);
  add_reading(line, arguments);
  add_each(line, arguments);
}

void add_each(CommandLine& line, Arguments& arguments) {
  line.flag("--each", arguments.each, "Answer for every graph of the file, in order");
}

void add_display(CommandLine& line, Arguments& arguments) {
  line.flag("--names", arguments.names, "Add columns of each pattern's common name and edges");
  line.text("--svg", arguments.svg, "Also write a chart that draws each pattern, to this file");
  add_force(line, arguments.replace);
}

std::string Answer::json_text(const Json& json) const {
  Json whole = Json::object();
  if (arguments_.each) whole["graph"] = file_.graph_count;
  whole.update(json);
  return dumped(whole);
}

std::string Answer::header_line(const std::string& header) const {
  if (!first_ || header.empty()) return {};
  return detail::text("{}{}\n", arguments_.each ? "graph\t" : "", header);
}

std::string Answer::row_prefix() const {
  return arguments_.each ? detail::text("{}\t", file_.graph_count) : "";
}

void Answer::print(const Json& json, const std::string& line) const {
  write_out((arguments_.json ? json_text(json) : line) + '\n');
}

void Answer::print(const Json& json, const std::string& header,
                   const std::vector<std::string>& rows) const {
  if (arguments_.json) return print(json, "");
  auto lines = header_line(header);
  const auto prefix = row_prefix();
  for (const auto& row : rows) lines.append(prefix).append(row) += '\n';
  write_out(lines);
}

void Answer::print_table(Json json, Per per, const std::vector<std::string>& columns,
                         const std::function<void(Table&, std::size_t)>& add_counts) const {
  using Cells = std::vector<std::string>;
  auto header = per == Per::vertex ? Cells{"vertex"} : Cells{"source", "target"};
  header.insert(header.end(), columns.begin(), columns.end());
  std::string opening;
  if (arguments_.json) {
    json["columns"] = header;
    opening = json_text(json);
    opening.pop_back();  // The table closes the object.
    opening += R"(,"rows":[)";
  } else if (first_) {
    for (const auto& cell : header) opening.append("\t").append(cell);
    opening = header_line(opening.substr(1));
  }
  if (first_ && file_.first_side != 0 && file_.format != GraphFormat::pajek) {
    note(
        detail::text("note: the two sides may share names; the first side's {} vertices come first",
                     file_.first_side));
  }

  const auto cells = name_cells(file_.names, arguments_.json, first_);
  Table table(arguments_.json, opening, row_prefix());
  std::size_t row = 0;
  const auto add_row = [&](std::initializer_list<Vertex> vertices) {
    for (const Vertex v : vertices) table.add_cell(cells[v]);
    add_counts(table, row++);
    table.end_row();
  };
  if (per == Per::vertex) {
    for (Vertex v = 0; v < cells.size(); ++v) add_row({v});
  } else {
    for (const auto& [u, v] : graph().is_directed() ? graph().arcs() : graph().edges())
      add_row({u, v});
  }
  table.finish();
}

void Answer::save_chart(const std::function<std::string(const std::string&)>& draw) const {
  if (arguments_.svg.empty()) return;
  const std::filesystem::path input = arguments_.input;
  detail::kChartFile.write(
      arguments_.svg,
      draw(detail::text("Patterns of {} vertices{}{}", arguments_.size, input == "-" ? "" : " in ",
                        input == "-" ? "" : input.filename().string())),
      arguments_.replace);
}

int answer_graphs(const Arguments& arguments, const Context& context, bool directed,
                  const std::function<void(const Answer&)>& answer) {
  if (!arguments.svg.empty()) {
    if (arguments.each) throw InvalidArgument("--svg draws one graph, so it cannot go with --each");
    require_writable(arguments.svg, detail::kChartFile, arguments.replace, input_files(arguments));
  } else {
    arguments.refuse("--force", "a command that writes no file");
  }
  const auto visit = [&](const GraphFile& file, bool first) { answer({arguments, file, first}); };
  if (arguments.each) {
    const auto count = load_each_graph(arguments, context, directed, visit);
    note("answered for " + quantity(count, "graph"));
  } else {
    visit(load_graph(arguments, context, directed), true);
  }
  return kDone;
}

void note_forecast(const Forecast& forecast, const Context& context) {
  constexpr double kLongSeconds = 1;
  if (forecast.seconds < kLongSeconds) return;
  note(detail::text("counting: roughly {} on {}", time_text(forecast.seconds),
                    forecast.device == Device::gpu ? gpu_name(context.gpu) : "the CPU"));
}

std::string names_cells(const Pattern& pattern) {
  return detail::text("\t{}\t{}", common_name(pattern), edge_text(pattern));
}

}  // namespace camelot::cli
