#include "answers.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>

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

// Whether reading on would not wait. Whoever writes to a pipe may be waiting for the answers so
// far.
bool has_more(const std::string& input) {
  std::error_code absent;
  pollfd waiting{STDIN_FILENO, POLLIN, 0};
  return input == "-" ? poll(&waiting, 1, 0) == 1 : std::filesystem::is_regular_file(input, absent);
}

}  // namespace

void AnswerFlags::add_each(CommandLine& line) {
  line.flag("--each", each, "Answer for every graph of the file, in order");
}

void AnswerFlags::add_to(CommandLine& line) {
  add_each(line);
  line.flag("--explain", explain, "Print the plan and its forecast, and count nothing");
  line.choice(
      "--method", {"auto", "eliminate", "search", "pivot"},
      [this](std::size_t i) { method = static_cast<Method>(i); },
      "Use this method, or fail saying why it cannot");
}

std::string Answer::json_text(const Json& json) const {
  Json whole = Json::object();
  if (each_) whole["graph"] = file_.graph_count;
  whole.update(json);
  return dumped(whole);
}

std::string Answer::header_line(const std::string& header) const {
  if (!first_ || header.empty()) return {};
  return detail::text("{}{}\n", each_ ? "graph\t" : "", header);
}

std::string Answer::row_prefix() const {
  return each_ ? detail::text("{}\t", file_.graph_count) : "";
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
                         const Counts& counts, std::size_t row) const {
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
    for (const auto& cell : header) opening.append("\t").append(table_cell(cell));
    opening = header_line(opening.substr(1));
  }
  if (first_ && file_.first_side != 0 && file_.format != GraphFormat::pajek) {
    note(
        detail::text("note: the two sides may share names; the first side's {} vertices come first",
                     file_.first_side));
  }

  const auto cells = name_cells(file_.names, arguments_.json, first_);
  Table table(arguments_.json, opening, row_prefix());
  const bool fits = counts.fits_words();
  const std::size_t width = counts.columns();
  const auto add_row = [&](std::initializer_list<Vertex> vertices) {
    for (const Vertex v : vertices) table.add_cell(cells[v]);
    if (fits) table.add_counts(counts.words().subspan(row * width, width));
    for (std::size_t column = 0; !fits && column < width; ++column)
      table.add_digits(counts.text(row, column));
    ++row;
    table.end_row();
  };
  if (per == Per::vertex) {
    for (Vertex v = 0; v < cells.size(); ++v) add_row({v});
  } else {
    for (const auto& [u, v] : per == Per::arc ? graph().arcs() : graph().edges()) add_row({u, v});
  }
  table.finish();
}

void Answer::explain(const QueryPlan& plan, const Forecast& forecast,
                     const std::string& more) const {
  const auto device = [](Device used) { return used == Device::gpu ? "gpu" : "cpu"; };
  Json json{{"steps", Json::array()},
            {"device", device(forecast.device)},
            {"seconds", forecast.seconds},
            {"host_bytes", forecast.host_bytes},
            {"gpu_bytes", forecast.gpu_bytes}};
  for (const PlanStep& step : plan.steps()) {
    json["steps"].push_back({{"method", to_string(step.method)},
                             {"device", device(step.device)},
                             {"seconds", step.seconds},
                             {"what", step.what}});
  }
  auto lines = plan.explain().append(more);
  lines.pop_back();
  print(json, lines);
}

int answer_graphs(const GraphArguments& arguments, bool each, const Context& context, bool directed,
                  const std::function<void(const Answer&)>& answer) {
  const auto visit = [&](const GraphFile& file, bool first) {
    answer({arguments, each, file, first});
  };
  if (each) {
    const auto count = load_each_graph(arguments, context, directed, visit);
    note("answered for " + quantity(count, "graph"));
  } else {
    visit(load_graph(arguments, context, directed), true);
  }
  return kDone;
}

int answer_query(const GraphArguments& arguments, const AnswerFlags& flags, const Context& context,
                 const Asking& asking) {
  constexpr std::size_t kMostWaitingCells = 1 << 22, kGraphCells = 100;
  Query query;
  std::vector<GraphFile> waiting;
  std::size_t cells = 0, answered = 0;
  const auto weigh = [&](const std::vector<std::string>& weights) {
    if (!arguments.read.weights.empty()) query.weights = Weights::decimals(weights);
  };
  const auto flush = [&] {
    const auto files = std::exchange(waiting, {});
    if (files.empty()) return;
    std::vector<Graph> graphs;
    std::vector<std::string> weights;
    for (const GraphFile& file : files) {
      graphs.push_back(file.graph);
      weights.insert(weights.end(), file.weights.begin(), file.weights.end());
    }
    weigh(weights);
    const Counts counts = count_each(graphs, query, context);
    for (std::size_t i = 0; i < files.size(); ++i)
      asking.print({arguments, true, files[i], answered++ == 0}, query, counts,
                   counts.offsets()[i]);
    cells = 0;
  };
  const auto ask = [&](const Answer& answer) {
    if (answer.first() || !asking.same) query = asking.query(answer);
    query.method = flags.method;
    if (flags.each && asking.same && !flags.explain) {
      const Graph& graph = waiting.emplace_back(answer.file()).graph;
      cells += kGraphCells + (graph.vertex_count() + graph.edge_count()) *
                                 (query.per == Per::graph ? 4 : query.patterns.size());
      if (cells > kMostWaitingCells || !has_more(arguments.input)) flush();
      return;
    }
    weigh(answer.file().weights);
    const QueryPlan plan(answer.graph(), query, context);
    if (flags.explain) return answer.explain(plan, plan.forecast());
    admit(arguments, plan.forecast(), context);
    asking.print(answer, query, plan.run(), 0);
  };
  if (!flags.each) return answer_graphs(arguments, false, context, asking.directed, ask);
  std::size_t count = 0;
  try {
    count = load_each_graph(
        arguments, context, asking.directed,
        [&](const GraphFile& file, bool first) { ask({arguments, true, file, first}); });
  } catch (const Error&) {
    flush();  // The graphs before a fault get their answers.
    throw;
  }
  flush();
  note("answered for " + quantity(count, "graph"));
  return kDone;
}

void admit(const Common& arguments, const Forecast& forecast, const Context& context) {
  constexpr double kLongSeconds = 1;
  arguments.require_time(forecast.seconds, "counting");
  if (forecast.seconds < kLongSeconds) return;
  note(detail::text("counting: roughly {} on {}", time_text(forecast.seconds),
                    forecast.device == Device::gpu ? gpu_name(context.gpu) : "the CPU"));
}

}  // namespace camelot::cli
