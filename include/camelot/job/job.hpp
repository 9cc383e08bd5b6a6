/// @file
/// @brief A proof split among workers, through files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include "camelot/core/context.hpp"
#include "camelot/core/digest.hpp"
#include "camelot/counter/certificate.hpp"
#include "camelot/counter/counter.hpp"
#include "camelot/job/job_folder.hpp"
#include "camelot/proof/forecast.hpp"
#include "camelot/proof/shards.hpp"

namespace camelot {
namespace detail {
class ShardedTask;
}  // namespace detail

/// @brief A folder that holds a problem, its input, and the shards finished so far.
///
/// The folder is self-contained, so it can be copied to a worker.
/// @snippet snippets_test.cpp job
class Job : public JobFolder {
 public:
  /// @brief Writes a job into a folder that is new, is empty, or holds this same job already, in
  /// time linear in the input.
  ///
  /// A sumcheck job takes no tolerance. Its parts are dealt to the shards in turn, and if the plan
  /// has fewer than there are shards, it is made again with enough.
  /// @throws InvalidArgument if `sharding` breaks its rules.
  /// @throws IoError if the folder holds anything else or cannot be written, and ResourceError if
  /// the disk is full.
  [[nodiscard]] static Job create(const std::filesystem::path& folder, const ProofPlan& plan,
                                  Sharding sharding);
  /// @brief Opens a job, trusting nothing in it. It reads the input, of at most 8 GiB, and makes
  /// the lists as SubgraphCounter::plan() does.
  /// @throws IoError if there is none, and ParseError if it is damaged or of a later format.
  /// @throws ResourceError if its problem is too large to size, or if its graph has over 2^24
  /// isolated vertices and the context sets no memory budget.
  [[nodiscard]] static Job open(const std::filesystem::path& folder, const Context& context = {});
  /// @brief As open(), for assemble() with these options. It throws ResourceError, before it stores
  /// any list, if their sizes show that verifying would exceed `options.max_seconds`.
  [[nodiscard]] static Job open_to_assemble(const std::filesystem::path& folder,
                                            const VerifyOptions& options,
                                            const Context& context = {});

  /// @brief What is being proved, and how.
  [[nodiscard]] const Statement& statement() const noexcept;
  /// @brief The predicted cost of computing `shards` shards in one process.
  /// @throws DeviceError if a GPU is demanded and none is usable.
  [[nodiscard]] Forecast forecast(std::size_t shards, const Context& context = {}) const;

  /// @brief Decodes the shards, verifies the result against the job's input, and names the faulty
  /// shards, as camelot::assemble() does. It changes nothing in the folder. In a sumcheck job it
  /// verifies each shard alone and names every faulty one, and there is a certificate only if none
  /// is.
  ///
  /// A shard that is not ShardState::finished counts as missing. Verifying runs on the CPU unless
  /// the context demands the GPU. After a failure, wrong shards are looked for only if that too is
  /// predicted to fit within `options.max_seconds`.
  /// @throws ResourceError if verifying would exceed the options' limit or the memory.
  [[nodiscard]] Assembly<Certificate> assemble(const VerifyOptions& options = {},
                                               const Context& context = {}) const;

 private:
  Job(std::filesystem::path folder, std::shared_ptr<const detail::ShardedTask> task,
      Sharding sharding, const Digest& digest);

  std::shared_ptr<const detail::ShardedTask> task_;
};

}  // namespace camelot
