#include "answers.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "sharing.hpp"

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

// Graphs that wait to be counted together.
class Waiting {
 public:
  Waiting(const GraphArguments& arguments, const Context& context, const Asking& asking)
      : arguments_(arguments), context_(context), asking_(asking) {
    std::error_code absent;
    is_file_ = std::filesystem::is_regular_file(arguments.input, absent) ||
               std::filesystem::is_directory(arguments.input, absent);
  }

  void add(const GraphFile& file, Query& query) {
    constexpr std::size_t kMostCells = 1 << 22, kGraphCells = 200;
    const Graph& graph = graphs_.emplace_back(file.graph);
    if (files_.empty() || query.per != Per::graph)
      files_.push_back(file);  // A total needs no names.
    weights_.insert(weights_.end(), file.weights.begin(), file.weights.end());
    const std::size_t size = graph.vertex_count() + graph.edge_count(),
                      columns = query.patterns.size();
    cells_ += kGraphCells + (query.per == Per::graph ? 4 * size + columns : size * columns);
    // Whoever writes to a pipe may be waiting for the answers so far.
    pollfd more{STDIN_FILENO, POLLIN, 0};
    if (cells_ > kMostCells || !(arguments_.input == "-" ? poll(&more, 1, 0) == 1 : is_file_))
      flush(query);
  }

  void flush(Query& query) {
    const auto graphs = std::exchange(graphs_, {});
    auto files = std::exchange(files_, {});
    if (graphs.empty()) return;
    if (!arguments_.read.weights.empty())
      query.weights = Weights::decimals(std::exchange(weights_, {}));
    const Counts counts = count_each(graphs, query, context_);
    for (std::size_t i = 0; i < graphs.size(); ++i) {
      GraphFile& file = files[std::min(i, files.size() - 1)];
      if (i >= files.size()) file.graph = graphs[i], ++file.graph_count;
      asking_.print({arguments_, true, file, std::exchange(first_, false)}, query, counts,
                    counts.offsets()[i]);
    }
    flush_out();
    cells_ = 0;
  }

 private:
  const GraphArguments& arguments_;
  const Context& context_;
  const Asking& asking_;
  std::vector<Graph> graphs_;
  std::vector<GraphFile> files_;
  std::vector<std::string> weights_;
  std::size_t cells_ = 0;
  bool is_file_, first_ = true;
};

}  // namespace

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

void AnswerFlags::add_each(CommandLine& line) {
  line.flag("--each", each, "Answer for every graph of the file, in order");
}

void AnswerFlags::add_job(CommandLine& line) {
  line.text("--job", job, "Save the progress in this folder, so that the same command resumes");
  line.seconds(
      "--save-every", [this](double seconds) { work.save_every = seconds; },
      "The least time between the job's saves (default: 2)");
}

void AnswerFlags::check_job(const Common& arguments) const {
  if (job.empty()) return arguments.refuse("--job --save-every", "a count with no folder");
  arguments.refuse("--each --explain --largest --gpus", "a count with --job");
}

void AnswerFlags::add_to(CommandLine& line) {
  add_each(line);
  line.flag("--explain", explain, "Print the plan and its forecast, and count nothing");
  add_method(line);
}

void AnswerFlags::add_sharing(CommandLine& line) {
  add_job(line);
  line.number("--gpus", gpus, "Share the count among this many GPUs, from --gpu on");
}

void AnswerFlags::add_method(CommandLine& line) {
  line.choice(
      "--method", {"auto", "eliminate", "search", "pivot"},
      [this](std::size_t i) { method = static_cast<Method>(i); },
      "Use this method, or fail saying why it cannot");
}

std::string Answer::json_text(const Json& json) const {
  Json whole = Json::object();
  if (each_) whole["graph"] = file_.graph_count;
  whole.update(more_);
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
    flush_out();
  };
  if (each) {
    const auto count = load_each_graph(arguments, context, directed, visit);
    note("answered for " + quantity(count, "graph"));
  } else {
    visit(load_graph(arguments, context, directed), true);
  }
  return kDone;
}

int answer_query(const GraphArguments& arguments, const AnswerFlags& flags, const Context& whole,
                 const Asking& asking) {
  flags.check_job(arguments);
  Sharing* const sharing = arguments.sharing;
  const Context context = sharing == nullptr ? whole : sharing->join(arguments, whole);
  Query query;
  Waiting waiting(arguments, context, asking);
  const auto ask = [&](const Answer& answer) {
    if (answer.first() || !asking.same) query = asking.query(answer);
    query.method = flags.method;
    query.gpus.resize(flags.gpus > 1 ? flags.gpus : 0);
    std::iota(query.gpus.begin(), query.gpus.end(), context.gpu);
    if (flags.each && asking.same && !flags.explain) return waiting.add(answer.file(), query);
    if (!arguments.read.weights.empty()) query.weights = Weights::decimals(answer.file().weights);
    if (sharing != nullptr || !flags.job.empty()) {
      const auto admitting = [&](const Forecast& forecast) { admit(arguments, forecast, context); };
      const Counts counts =
          sharing != nullptr
              ? sharing->count(answer.graph(), query, flags, context, admitting)
              : count_in_job(flags.job, answer.graph(), query, flags.work, context, admitting);
      if (sharing == nullptr || sharing->is_first()) asking.print(answer, query, counts, 0);
      return;
    }
    const QueryPlan plan(answer.graph(), query, context);
    if (flags.explain) answer.explain(plan, plan.forecast());
    if (!flags.explain)
      admit(arguments, plan.forecast(), context), asking.print(answer, query, plan.run(), 0);
    flush_out();
  };
  if (!flags.each) return answer_graphs(arguments, false, context, asking.directed, ask);
  std::size_t count = 0;
  try {
    count = load_each_graph(
        arguments, context, asking.directed,
        [&](const GraphFile& file, bool first) { ask({arguments, true, file, first}); });
  } catch (const Error&) {
    waiting.flush(query);  // The graphs before a fault get their answers.
    throw;
  }
  waiting.flush(query);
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
