// The shards in a job's folder, which others may write to. docs/formats.md gives their layout.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/job/job_folder.hpp"

namespace camelot::detail {

inline constexpr const char* kShardFolder = "shards";

// A partial shard's file is as a whole one's, with only the first of the values. It refers to the
// job.
class ShardFiles {
 public:
  explicit ShardFiles(const JobFolder& job) : job_(job) {}

  // The number of values in a whole shard.
  [[nodiscard]] std::size_t size(std::size_t index) const;

  [[nodiscard]] std::string bytes(std::size_t index, const Shard& values) const;
  // No values if the bytes are malformed, foreign or misnumbered.
  [[nodiscard]] Shard parse(std::size_t index, std::string_view bytes) const;

  struct Found {
    ShardState state;
    Shard values{};  // None unless it is finished.
  };
  [[nodiscard]] Found read(std::size_t index) const;
  // For each index, the values of a finished shard, or none.
  [[nodiscard]] std::vector<Shard> read_all(const Context& context) const;
  // The progress that was saved, if any can be read.
  [[nodiscard]] Shard read_partial(std::size_t index) const;

  // Throws as save() would if the folder cannot be written.
  void require_writable() const;
  // Replaces the shard if the values are all there, and otherwise its saved progress.
  void save(std::size_t index, const Shard& values) const;
  void drop_partial(std::size_t index) const;

 private:
  [[nodiscard]] Found read(std::size_t index, std::string_view extension) const;

  const JobFolder& job_;
};

}  // namespace camelot::detail
