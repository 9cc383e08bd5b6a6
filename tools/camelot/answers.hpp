// What the commands that count share: one answer for each graph, as lines, a table or a chart.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "camelot/core/forecast.hpp"
#include "output.hpp"
#include "table.hpp"

namespace camelot::cli {

// The argument GRAPH and how to read it.
void add_graph(CommandLine& line, Arguments& arguments);
void add_each(CommandLine& line, Arguments& arguments);
// For a command that has a row for each pattern.
void add_display(CommandLine& line, Arguments& arguments);

// Writes the answer for one graph. With --each, a table's rows start with the graph's number.
class Answer {
 public:
  Answer(const Arguments& arguments, const GraphFile& file, bool first)
      : arguments_(arguments), file_(file), first_(first) {}

  [[nodiscard]] const Graph& graph() const { return file_.graph; }
  [[nodiscard]] const GraphFile& file() const { return file_; }
  // Notes and headers come with the first graph only.
  [[nodiscard]] bool first() const { return first_; }

  void print(const Json& json, const std::string& line) const;
  // The cells of `header` and `rows` are separated by tabs. The header may be empty.
  void print(const Json& json, const std::string& header,
             const std::vector<std::string>& rows) const;
  // A row for each vertex or edge: its names, and what add_counts(table, row) adds for `columns`.
  void print_table(Json json, Per per, const std::vector<std::string>& columns,
                   const std::function<void(Table&, std::size_t)>& add_counts) const;
  // Writes the file of --svg.
  void save_chart(const std::function<std::string(const std::string& title)>& draw) const;

 private:
  [[nodiscard]] std::string json_text(const Json& json) const;
  [[nodiscard]] std::string header_line(const std::string& header) const;
  [[nodiscard]] std::string row_prefix() const;

  const Arguments& arguments_;
  const GraphFile& file_;
  bool first_;
};

// Calls `answer` for the graph, or for every graph of its file. Returns the exit status.
int answer_graphs(const Arguments& arguments, const Context& context, bool directed,
                  const std::function<void(const Answer&)>& answer);

// If the work is long.
void note_forecast(const Forecast& forecast, const Context& context);

// The columns that --names adds, each after a tab.
inline constexpr const char* kNamesHeader = "\tname\tedges";
[[nodiscard]] std::string names_cells(const Pattern& pattern);

}  // namespace camelot::cli
