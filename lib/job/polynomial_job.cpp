// The job of a count or a form, by a polynomial proof.
#include <utility>

#include "counter/polynomial_task.hpp"
#include "job/polynomial_shards.hpp"
#include "job/shard_files.hpp"
#include "job/sharded_task.hpp"

namespace camelot::detail {
namespace {

class PolynomialJob final : public ShardedTask, public PolynomialShards {
 public:
  PolynomialJob(std::shared_ptr<const PolynomialTask> task, Sharding sharding)
      : PolynomialShards(task->statement().primes, task->length(), sharding),
        task_(std::move(task)),
        sharding_(sharding) {}

  [[nodiscard]] const Statement& statement() const override { return task_->statement(); }
  [[nodiscard]] Forecast forecast(std::size_t shards, const Context& context) const override {
    return task_->forecast(shards * shard_size(0), context);
  }

  void work(const ShardFiles& files, std::span<const std::size_t> shards,
            const WorkOptions& options, const Context& context) const override {
    const Forecast cost = forecast(shards.size(), context);
    evaluate(task_->bind(cost, context), cost.seconds / cost.points, files, shards, options,
             context);
  }

  [[nodiscard]] Assembly<Certificate> assemble(const ShardFiles& files,
                                               const VerifyOptions& options,
                                               const Context& context) const override {
    const Context verifier = verifier_context(context);
    const auto polynomial = task_->bind_verifier(options, verifier);
    const bool spot_check =
        task_->forecast(sharding_.shards * statement().primes.size(), verifier).seconds <=
        options.max_seconds;
    auto found = assemble_any(polynomial, sharding_, files.read_all(context), options.bits,
                              spot_check, verifier);
    Assembly<Certificate> result{std::nullopt, std::move(found.verdict), std::move(found.wrong),
                                 std::move(found.missing)};
    if (found.proof) result.proof = task_->certificate_of(std::move(*found.proof), verifier);
    return result;
  }

 private:
  std::shared_ptr<const PolynomialTask> task_;
  Sharding sharding_;
};

}  // namespace

std::shared_ptr<const ShardedTask> sharded(std::shared_ptr<const PolynomialTask> task,
                                           Sharding sharding) {
  return std::make_shared<const PolynomialJob>(std::move(task), sharding);
}

}  // namespace camelot::detail
