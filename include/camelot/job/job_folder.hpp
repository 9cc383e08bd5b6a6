/// @file
/// @brief What every job has: a folder of shards, and the work of filling it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/digest.hpp"
#include "camelot/proof/shards.hpp"

namespace camelot {
namespace detail {
class ShardFiles;
class ShardMaker;
}  // namespace detail

/// @brief What stands at a shard's path.
enum class ShardState {
  finished,    ///< A whole, well-formed shard. Its values may still be wrong.
  absent,      ///< Nothing.
  malformed,   ///< A link, a pipe, or a file that is damaged, misnumbered or of another job.
  unreadable,  ///< A file that cannot be read, as for its permissions.
};

/// @brief How a worker treats its shards.
struct WorkOptions {
  /// @brief About how many seconds of work lie between two saves, and so can be lost to a kill.
  double save_every = 2;
  /// @brief Whether to compute a shard again from its start. A finished one stays until its
  /// successor is whole.
  bool redo = false;
};

/// @brief The shards of a Job or a ProblemJob.
///
/// Shard I's result is the file `shards/I.shard`. Any number of processes may work in one folder at
/// once, even on one shard. No link in `shards` is followed, and no pipe is waited for; if `shards`
/// is itself a link, calls throw IoError. Calls that take a shard's index throw InvalidArgument if
/// the job has no such shard.
class JobFolder {
 public:
  /// @brief The format of the job and shard files. Every later release reads it too.
  static constexpr std::uint32_t kFormatVersion = 1;

  /// @brief Where the job is.
  [[nodiscard]] const std::filesystem::path& folder() const noexcept { return folder_; }
  /// @brief How it is split.
  [[nodiscard]] Sharding sharding() const noexcept { return sharding_; }
  /// @brief The digest that names this job in each of its shards.
  [[nodiscard]] const Digest& digest() const noexcept { return digest_; }

  /// @brief Where a shard's result is kept.
  [[nodiscard]] std::filesystem::path shard_path(std::size_t index) const;
  /// @brief What the shard's file is. It reads the whole file.
  [[nodiscard]] ShardState shard_state(std::size_t index) const;
  /// @brief Whether the shard's file is there and well formed. Its values may still be wrong. It
  /// reads the whole file.
  [[nodiscard]] bool has_shard(std::size_t index) const;
  /// @brief The shards for which has_shard() is false, in order. It reads every shard.
  [[nodiscard]] std::vector<std::size_t> missing_shards() const;
  /// @brief Whether the shard is missing or, in a sumcheck job, fails the verifier, which takes
  /// time O(n + edges) for each of its parts and each pair of the pattern's vertices.
  [[nodiscard]] bool is_due(std::size_t index, const Context& context = {}) const;
  /// @brief The shards for which is_due() is true, in order.
  [[nodiscard]] std::vector<std::size_t> due_shards(const Context& context = {}) const;

  /// @brief Computes those of the shards that are due, resuming from saved progress.
  /// @throws ResourceError if the work cannot fit or the disk is full, IoError at once if the
  /// folder cannot be written, DeviceError, or Cancelled. What was saved before is kept.
  void work(std::span<const std::size_t> shards, const WorkOptions& options = {},
            const Context& context = {}) const;

 protected:
  /// @cond
  JobFolder(std::filesystem::path folder, std::shared_ptr<const detail::ShardMaker> maker,
            Sharding sharding, const Digest& digest);
  /// @endcond

 private:
  friend class detail::ShardFiles;

  std::filesystem::path folder_;
  std::shared_ptr<const detail::ShardMaker> maker_;
  Sharding sharding_;
  Digest digest_;
};

}  // namespace camelot
