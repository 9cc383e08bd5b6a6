// The shards of each kind of certificate, and how they are put together.
#pragma once

#include <cstddef>
#include <memory>

#include "camelot/job/job.hpp"
#include "job/shard_maker.hpp"

namespace camelot::detail {

class PolynomialTask;
class SumcheckTask;

class ShardedTask : public virtual ShardMaker {
 public:
  [[nodiscard]] virtual const Statement& statement() const = 0;
  [[nodiscard]] virtual Forecast forecast(std::size_t shards, const Context& context) const = 0;
  [[nodiscard]] virtual Assembly<Certificate> assemble(const ShardFiles& files,
                                                       const VerifyOptions& options,
                                                       const Context& context) const = 0;
};

// These throw InvalidArgument if the sharding does not suit the task.
[[nodiscard]] std::shared_ptr<const ShardedTask> sharded(std::shared_ptr<const PolynomialTask> task,
                                                         Sharding sharding);
[[nodiscard]] std::shared_ptr<const ShardedTask> sharded(std::shared_ptr<const SumcheckTask> task,
                                                         Sharding sharding);

}  // namespace camelot::detail
