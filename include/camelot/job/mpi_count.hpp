/// @file
/// @brief Sharing a count among MPI ranks.
///
/// This header is not part of camelot/camelot.hpp. Use `find_package(Camelot COMPONENTS mpi)` and
/// link `Camelot::mpi`.
#pragma once

#include <mpi.h>

#include <functional>
#include <vector>

#include "camelot/job/count_job.hpp"

namespace camelot::mpi {

/// @brief What QueryPlan::run() gives, on every rank.
///
/// Each rank needs the whole graph, and the memory that one process would. The ranks make one plan,
/// and take the tasks of its long passes as they become free. Their threads make no MPI calls.
/// Each counts on its Context::gpu, or else all count on their CPUs, as they do if the choice is
/// Device::automatic and one has no GPU or no room on it.
/// @param graph The same on every rank.
/// @param query The same on every rank.
/// @param ranks The communicator.
/// @param context This rank's settings, usually from share_machine().
/// @param admit If it is set, it is given the forecast for all the ranks together before they
/// count. It may throw to refuse the work.
/// @throws InvalidArgument if the ranks' graphs, queries or demanded devices differ; otherwise
/// as QueryPlan does. If one rank throws, the others throw Error.
[[nodiscard]] Counts count(const Graph& graph, const Query& query, MPI_Comm ranks,
                           const Context& context = {},
                           const std::function<void(const Forecast&)>& admit = {});

/// @brief What camelot::clique_counts() gives, on every rank. It is shared as by count(), with the
/// same errors.
[[nodiscard]] std::vector<Natural> clique_counts(const Graph& graph, MPI_Comm ranks,
                                                 const Context& context = {});

/// @brief As count() and camelot::count_in_job() together. Only the first rank uses the folder.
[[nodiscard]] Counts count_in_job(const std::filesystem::path& folder, const Graph& graph,
                                  const Query& query, MPI_Comm ranks,
                                  const WorkOptions& options = {}, const Context& context = {},
                                  const std::function<void(const Forecast&)>& admit = {});

/// @brief The same for clique_counts().
[[nodiscard]] std::vector<Natural> clique_counts_in_job(const std::filesystem::path& folder,
                                                        const Graph& graph, MPI_Comm ranks,
                                                        const WorkOptions& options = {},
                                                        const Context& context = {});

}  // namespace camelot::mpi
