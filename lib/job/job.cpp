#include "camelot/job/job.hpp"

#include <cmath>
#include <utility>

#include "counter/polynomial_task.hpp"
#include "counter/sumcheck_task.hpp"
#include "job/job_file.hpp"
#include "job/shard_files.hpp"
#include "job/sharded_task.hpp"
#include "scheme/refusals.hpp"

namespace camelot {
namespace {

namespace fs = std::filesystem;

std::shared_ptr<const detail::ShardedTask> task_of(detail::JobFile file,
                                                   const VerifyOptions& limits,
                                                   const Context& context) {
  if (file.statement.scheme == Scheme::sumcheck) {
    return sharded(detail::stored_sumcheck(file.sumcheck, context), file.sharding);
  }
  auto task = std::make_shared<const detail::PolynomialTask>(
      std::move(file.input), std::move(file.statement), context,
      [&](double seconds) { detail::require_time(seconds, limits); });
  if (const auto reason = task->primes_shortfall(); !reason.empty()) throw ParseError(reason);
  return sharded(std::move(task), file.sharding);
}

}  // namespace

Job::Job(fs::path folder, std::shared_ptr<const detail::ShardedTask> task, Sharding sharding,
         const Digest& digest)
    : JobFolder(std::move(folder), task, sharding, digest), task_(std::move(task)) {}

Job Job::create(const fs::path& folder, const ProofPlan& plan, Sharding sharding) {
  std::shared_ptr<const detail::ShardedTask> task;
  std::string bytes;
  if (auto sumcheck = std::dynamic_pointer_cast<const detail::SumcheckTask>(plan.task_)) {
    auto [split, stored] = detail::for_job(std::move(sumcheck), sharding.shards);
    task = sharded(std::move(split), sharding);
    bytes = detail::job_bytes({task->statement(), sharding, stored.subject.graph, stored});
  } else {
    const auto polynomial = std::static_pointer_cast<const detail::PolynomialTask>(plan.task_);
    task = sharded(polynomial, sharding);
    bytes = detail::job_bytes({task->statement(), sharding, polynomial->input()});
  }
  detail::write_job(folder, bytes);
  return {folder, std::move(task), sharding, detail::job_digest(bytes)};
}

Job Job::open(const fs::path& folder, const Context& context) {
  return open_to_assemble(folder, {.max_seconds = INFINITY}, context);
}

Job Job::open_to_assemble(const fs::path& folder, const VerifyOptions& options,
                          const Context& context) {
  return detail::parse_job_file(folder, context, [&](std::string_view bytes) {
    auto file = detail::parse_job(bytes, context);
    const Sharding sharding = file.sharding;
    auto task = detail::parse_untrusted([&] { return task_of(std::move(file), options, context); });
    return Job(folder, std::move(task), sharding, detail::job_digest(bytes));
  });
}

const Statement& Job::statement() const noexcept { return task_->statement(); }

Forecast Job::forecast(std::size_t shards, const Context& context) const {
  return task_->forecast(shards, context);
}

Assembly<Certificate> Job::assemble(const VerifyOptions& options, const Context& context) const {
  return task_->assemble(detail::ShardFiles(*this), options, context);
}

}  // namespace camelot
