// What the commands that count share: one answer for each graph, as lines, a table or a chart.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "camelot/job/count_job.hpp"
#include "graph_input.hpp"
#include "output.hpp"
#include "table.hpp"

namespace camelot::cli {

// Whether to answer for every graph of the file, and how.
struct AnswerFlags {
  bool each = false, explain = false;
  Method method = Method::automatic;
  std::string job;  // The folder that keeps the progress, if any.
  WorkOptions work;
  std::uint8_t gpus = 1;

  void add_job(CommandLine& line);
  void add_sharing(CommandLine& line);  // With a job's.
  // Throws if the flags of a job, or those beside it, would be ignored.
  void check_job(const Common& arguments) const;
  void add_each(CommandLine& line);
  void add_method(CommandLine& line);
  // With both.
  void add_to(CommandLine& line);
};

// Writes the answer for one graph. With --each, a table's rows start with the graph's number.
class Answer {
 public:
  // `more` joins the JSON.
  Answer(const Common& arguments, bool each, const GraphFile& file, bool first,
         Json more = Json::object())
      : arguments_(arguments), file_(file), each_(each), first_(first), more_(std::move(more)) {}

  [[nodiscard]] const Graph& graph() const { return file_.graph; }
  [[nodiscard]] const GraphFile& file() const { return file_; }
  // Notes and headers come with the first graph only.
  [[nodiscard]] bool first() const { return first_; }

  void print(const Json& json, const std::string& line) const;
  // The cells of `header` and `rows` are separated by tabs. The header may be empty.
  void print(const Json& json, const std::string& header,
             const std::vector<std::string>& rows) const;
  // A row for each vertex, edge or arc: its names, and the next row of `counts` from `first_row`.
  void print_table(Json json, Per per, const std::vector<std::string>& columns,
                   const Counts& counts, std::size_t first_row) const;
  // Prints the plan and its forecast.
  void explain(const QueryPlan& plan, const Forecast& forecast, const std::string& more = {}) const;

 private:
  [[nodiscard]] std::string json_text(const Json& json) const;
  [[nodiscard]] std::string header_line(const std::string& header) const;
  [[nodiscard]] std::string row_prefix() const;

  const Common& arguments_;
  const GraphFile& file_;
  bool each_, first_;
  Json more_;
};

// Each name as a cell of a Table.
[[nodiscard]] std::vector<std::string> name_cells(const VertexNames& names, bool json,
                                                  bool with_note);

// Calls `answer` for the graph, or for every graph of its file. Returns the exit status.
int answer_graphs(const GraphArguments& arguments, bool each, const Context& context, bool directed,
                  const std::function<void(const Answer&)>& answer);

// A command that asks a query of each graph.
struct Asking {
  bool directed = false;  // Whether to keep arcs, whatever the flags say.
  bool same = true;  // Whether the first graph's query serves all, which then share their work.
  std::function<Query(const Answer&)> query;
  // The graph's rows start at the one given.
  std::function<void(const Answer&, const Query&, const Counts&, std::size_t)> print;
};
int answer_query(const GraphArguments& arguments, const AnswerFlags& flags, const Context& context,
                 const Asking& asking);

// Notes it if the work is long, and refuses work that is too long.
void admit(const Common& arguments, const Forecast& forecast, const Context& context);

}  // namespace camelot::cli
