/// @file
/// @brief Spreading shards over MPI ranks.
///
/// This header is not part of camelot/camelot.hpp. Use `find_package(Camelot COMPONENTS mpi)` and
/// link `Camelot::mpi`.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <filesystem>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/job/job.hpp"
#include "camelot/job/problem_job.hpp"
#include "camelot/proof/shards.hpp"

namespace camelot {
namespace detail {
[[nodiscard]] std::vector<Shard> gather_any_shards(const AnyPolynomial& polynomial,
                                                   Sharding sharding, MPI_Comm ranks,
                                                   const Context& context);
}  // namespace detail

/// @brief The optional MPI component.
///
/// The calls are collective: every rank of the communicator makes them, with the same problem.
/// If one rank fails, every rank throws, and none is left waiting. An error that MPI returns
/// becomes Error. MPI itself stops when a rank dies, so workers that may die are better run as
/// separate processes. With r ranks, each computes up to ceil(S / r) of S shards.
namespace mpi {

/// @brief `context`, with this rank's share of its machine.
///
/// Ranks on one machine take its GPUs in turn, so each has its own if there are enough. If the
/// number of threads is open, they also divide the cores that the launcher or the scheduler lets
/// them run on. If the memory budget is open, they divide the memory that their limits leave; as
/// any budget does, that share also bounds what each plans for on its GPU.
[[nodiscard]] Context share_machine(MPI_Comm ranks, Context context = {});

/// @brief Computes the shards that are due in rank 0's folder, dealing them out in turn.
///
/// The ranks may share one folder or each have a copy. Each saves its progress in its own, and
/// sends every finished shard to rank 0, whose folder is complete when this returns. If a rank
/// fails, the others stop soon after, with their progress saved. The work runs on a second thread,
/// which makes no MPI calls.
/// @param folder This rank's path to the job.
/// @param ranks The communicator.
/// @param options As for Job::work(). With `redo`, every shard is computed again.
/// @param context This rank's settings, usually from share_machine().
/// @return The shards that the ranks worked on between them.
/// @throws InvalidArgument if the ranks' jobs differ; otherwise as Job::open() and Job::work().
std::vector<std::size_t> work(const std::filesystem::path& folder, MPI_Comm ranks,
                              const WorkOptions& options = {}, const Context& context = {});

/// @brief As the other work(), for a job that each rank has opened, such as a ProblemJob.
///
/// Its evaluator runs on the second thread too.
std::vector<std::size_t> work(const JobFolder& job, MPI_Comm ranks, const WorkOptions& options = {},
                              const Context& context = {});

/// @brief Computes all the shards of a problem of your own, dealing them out in turn.
/// @return On rank 0, the shards, ready for assemble(). On other ranks, nothing.
/// @throws InvalidArgument as evaluate_shard() does.
template <ProofPolynomial T>
[[nodiscard]] std::vector<Shard> gather_shards(const T& polynomial, Sharding sharding,
                                               MPI_Comm ranks, const Context& context = {}) {
  return detail::gather_any_shards(detail::erase_type(polynomial), sharding, ranks, context);
}

}  // namespace mpi
}  // namespace camelot
