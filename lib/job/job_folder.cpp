#include "camelot/job/job_folder.hpp"

#include <utility>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "job/shard_files.hpp"
#include "job/shard_maker.hpp"
#include "proof/polynomial/protocol.hpp"

namespace camelot {

JobFolder::JobFolder(std::filesystem::path folder, std::shared_ptr<const detail::ShardMaker> maker,
                     Sharding sharding, const Digest& digest)
    : folder_(std::move(folder)), maker_(std::move(maker)), sharding_(sharding), digest_(digest) {}

std::filesystem::path JobFolder::shard_path(std::size_t index) const {
  detail::require_shard(sharding_, index);
  return folder_ / detail::kShardFolder / detail::text("{}.shard", index);
}

ShardState JobFolder::shard_state(std::size_t index) const {
  return detail::ShardFiles(*this).read(index).state;
}

bool JobFolder::has_shard(std::size_t index) const {
  return shard_state(index) == ShardState::finished;
}

std::vector<std::size_t> JobFolder::missing_shards() const {
  std::vector<std::size_t> missing;
  for (std::size_t index = 0; index < sharding_.shards; ++index) {
    if (!has_shard(index)) missing.push_back(index);
  }
  return missing;
}

bool JobFolder::is_due(std::size_t index, const Context& context) const {
  const detail::ShardFiles files(*this);
  return maker_->unrefuted(index, files.read(index).values, context).size() != files.size(index);
}

std::vector<std::size_t> JobFolder::due_shards(const Context& context) const {
  std::vector<std::size_t> due;
  detail::ProgressMeter meter(context, "checking shards", sharding_.shards);
  for (std::size_t index = 0; index < sharding_.shards; ++index, meter.advance(1)) {
    if (is_due(index, context)) due.push_back(index);
  }
  return due;
}

void JobFolder::work(std::span<const std::size_t> shards, const WorkOptions& options,
                     const Context& context) const {
  if (!(options.save_every >= 0)) throw InvalidArgument("the time between saves must be 0 or more");
  std::vector<std::size_t> due;
  for (const auto index : shards) {
    detail::require_shard(sharding_, index);
    if (options.redo || is_due(index, context)) due.push_back(index);
  }
  if (due.empty()) return;
  const detail::ShardFiles files(*this);
  files.require_writable();
  maker_->work(files, due, options, context);
}

}  // namespace camelot
