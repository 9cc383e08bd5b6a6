// `mpirun -n RANKS camelot-mpi count ...`: the commands of `camelot` that count, shared among
// ranks.
#pragma once

#include "camelot/commands.hpp"

namespace camelot::cli {

// This rank's share of its machine. A GPU that the flags name is kept.
[[nodiscard]] Context rank_context(const DeviceFlags& flags, const Context& asked);

// Whether the first argument is the name of such a command, and not of a job.
[[nodiscard]] bool asks_for_count(int argc, char** argv);

[[nodiscard]] int count_on_ranks(Common& common, int argc, char** argv);

}  // namespace camelot::cli
