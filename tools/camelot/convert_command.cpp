// The command that writes a graph in another format.
#include "camelot/graph/write.hpp"
#include "graph/write/writers.hpp"
#include "graph_input.hpp"
#include "output.hpp"

namespace camelot::cli {
namespace {

using detail::text;

struct ConvertArguments : GraphArguments {
  std::string output, to;
  WriteOptions write;
};

void add_convert(CommandLine& line, ConvertArguments& arguments) {
  line.text("GRAPH", arguments.input, "A graph file, or - for standard input", Need::required);
  line.text("-o,--output", arguments.output, "The file to write, such as graph.cgraph",
            Need::required);
  line.text("--to", arguments.to,
            "cgraph, edgelist, mtx, metis or graphml; by default, by the file's extension");
  line.text("--weights", arguments.read.weights,
            "Keep the edge weights of this column or attribute");
  line.flag("--lossy", arguments.write.lossy,
            "Write the graph even if something of it is left out");
  add_force(line, arguments.write.replace);
  add_reading(line, arguments);
}

int run_convert(const ConvertArguments& arguments) {
  const Context context = arguments.device.cpu_context("converting a graph");
  WriteOptions options = arguments.write;
  options.format = detail::written_format(arguments.output, arguments.to.empty()
                                                                ? GraphFormat::automatic
                                                                : parse_graph_format(arguments.to));
  require_writable(arguments.output, detail::kGraphOutput, options.replace,
                   {arguments.input, arguments.colours});
  const GraphFile file = load_graph(arguments, context);
  std::vector<std::string> losses;
  for (const auto& [part, setting] : detail::unread_parts(file, arguments.read.weights)) {
    const char* const flag = setting == Setting::edge_colours ? "edge-colours" : to_string(setting);
    losses.push_back(text("{}, which --{} keeps", part, flag));
  }
  for (const auto& part : write_losses(file, arguments.output, options))
    losses.push_back(text("{}, which .cgraph holds", part));
  std::string all;
  for (const auto& loss : losses) all.append("\n  ").append(loss);
  if (!losses.empty() && !options.lossy) {
    throw InvalidArgument(text("{} would lack some of the graph; pass --lossy if it may lack:{}",
                               arguments.output, all));
  }
  write_graph(file, arguments.output, options, context);
  if (!losses.empty()) note(text("note: {} lacks:{}", arguments.output, all));
  return finish(arguments,
                {{"format", to_string(options.format)},
                 {"vertices", file.graph.vertex_count()},
                 {"edges", file.graph.edge_count()},
                 {"losses", losses}},
                "", kDone, arguments.output);
}

}  // namespace

void add_convert_command(Commands& commands) {
  commands.add("convert", add_convert, run_convert,
               "Write a graph in the binary form, or in another format");
}

}  // namespace camelot::cli
