// Reading the graph that the command line names.
#pragma once

#include <functional>

#include "camelot/graph/read.hpp"
#include "commands.hpp"

namespace camelot::cli {

struct GraphArguments : Common {
  std::string input;
  std::string columns;
  std::string colours;
  ReadOptions read;
};

// The flags that settle how a graph file is read.
void add_reading(CommandLine& line, GraphArguments& arguments);

inline constexpr std::string_view kReadingFlags =
    "--format --index --header --columns --bipartite --separator --labels --directed --colours "
    "--edge-colours --zeros --ignore-sizes --reading";

// Reads the graph, and notes what was in its file. `directed` keeps arcs whatever the flags say.
[[nodiscard]] GraphFile load_graph(const GraphArguments& arguments, const Context& context,
                                   bool directed = false);

// The same for every graph of the file, with notes on the first. Returns how many there were.
std::size_t load_each_graph(const GraphArguments& arguments, const Context& context, bool directed,
                            const std::function<void(const GraphFile&, bool first)>& visit);

}  // namespace camelot::cli
