// What a job's shards hold, and how they are made.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "camelot/job/job_folder.hpp"

namespace camelot::detail {

class ShardMaker {
 public:
  virtual ~ShardMaker() = default;

  [[nodiscard]] virtual std::string_view shard_magic() const = 0;
  // The number of words in a whole shard.
  [[nodiscard]] virtual std::size_t shard_size(std::size_t index) const = 0;
  // Whether no more than that many are well formed as the start of a shard.
  [[nodiscard]] virtual bool is_prefix(const Shard& values) const = 0;
  // The start of a shard, up to whatever can cheaply be shown false.
  [[nodiscard]] virtual Shard unrefuted(std::size_t index, Shard values,
                                        const Context& context) const = 0;

  // Computes and saves the shards. Without `redo`, it takes up what others have saved.
  virtual void work(const ShardFiles& files, std::span<const std::size_t> shards,
                    const WorkOptions& options, const Context& context) const = 0;
};

}  // namespace camelot::detail
