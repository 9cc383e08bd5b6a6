/// @file
/// @brief A long count that saves its progress, and resumes after a kill.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "camelot/count/query.hpp"
#include "camelot/job/job_folder.hpp"

namespace camelot {

/// @brief What QueryPlan::run() gives, counted with a folder for its progress.
///
/// The same call resumes from the last save, on any number of threads or MPI ranks. Once the count
/// has ended, the folder holds only its answer, which the call then gives at once.
/// @snippet count_snippets_test.cpp count job
/// @param folder It must be new, be empty, or hold a job of this graph and query.
/// @param graph The folder keeps only its digest.
/// @param query Likewise.
/// @param options Saves come more seldom than asked if they would take much of the time.
/// With `redo`, the count starts from nothing.
/// @param context A job takes a GPU only if that is demanded, and must then resume on one.
/// @param admit If it is set, it is given the forecast of the whole count before any is done. It
/// may throw to refuse the work.
/// @throws IoError if the folder holds anything else, cannot be written, is in use, or has progress
/// that another plan made; ParseError if its file `job` is damaged; otherwise as QueryPlan does.
/// What was saved before is kept.
[[nodiscard]] Counts count_in_job(const std::filesystem::path& folder, const Graph& graph,
                                  const Query& query, const WorkOptions& options = {},
                                  const Context& context = {},
                                  const std::function<void(const Forecast&)>& admit = {});

/// @brief What clique_counts() gives. It is saved as by count_in_job(), with the same errors.
[[nodiscard]] std::vector<Natural> clique_counts_in_job(const std::filesystem::path& folder,
                                                        const Graph& graph,
                                                        const WorkOptions& options = {},
                                                        const Context& context = {});

}  // namespace camelot
