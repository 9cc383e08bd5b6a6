// Evaluating a program in a graph that is ranked by falling degree.
#pragma once

#include <functional>

#include "count/eliminate/program.hpp"
#include "count/kernels/device_graph.hpp"
#include "count/kernels/roots.hpp"
#include "count/kernels/rows.hpp"

namespace camelot::detail {

// Arcs are numbered in 32 bits, twice over.
inline constexpr std::size_t kMaxEliminatedEdges = (std::size_t{1} << 31) - 2;

struct EliminationCost {
  double seconds = 0;          // On one thread.
  std::vector<double> rounds;  // The seconds of each that the top scope visits.
};

struct Elimination {
  enum class Lanes { where_dense, never, always };

  const Program& program;
  Ring ring;
  // These are given the table's entries on the host. An input's must be reduced.
  std::function<void(const Program::Table&, std::span<Word>)> load;
  std::function<void(Id table, std::span<const Word>)> deliver;
  // If the graph is several side by side, that of each vertex.
  std::span<const Index> graphs{};
  Index graph_count = 1;
  const EliminationCost* cost = nullptr;  // For progress, if it is known.
  Lanes lanes = Lanes::where_dense;
  double held_bytes = 0;  // What the caller has taken of a budget on the host.
};

// Both throw ResourceError if the tables of the top scope, and those of one pin, do not fit.
void eliminate(const RankedGraph& graph, const Elimination& job, const Pass& pass);
void eliminate(const DeviceGraph& graph, const Elimination& job, const Pass& pass);

// Finds the spaces of a few pins, and gives up once the estimate passes `most_seconds`. The time of
// batches that take no lanes is multiplied by `sparse_factor`. For the CPU as the context's device,
// a long program is sampled thinly.
[[nodiscard]] EliminationCost sample_elimination(const RankedGraph& graph, const Program& program,
                                                 const Context& context, double sparse_factor,
                                                 double most_seconds);

// The tables and maps of the top scope.
[[nodiscard]] double elimination_bytes(const Program& program, const Graph& graph);

}  // namespace camelot::detail
