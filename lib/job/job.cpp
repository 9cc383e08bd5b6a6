#include "camelot/job/job.hpp"

#include <cmath>
#include <utility>

#include "core/execution.hpp"
#include "core/text.hpp"
#include "counter/polynomial_task.hpp"
#include "counter/sumcheck_task.hpp"
#include "job/job_file.hpp"
#include "job/shard_files.hpp"
#include "job/sharded_task.hpp"
#include "proof/polynomial/protocol.hpp"
#include "scheme/refusals.hpp"

namespace camelot {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJobFile = "job";
constexpr std::uint64_t kMaxJobBytes = std::uint64_t{1} << 33;  // A graph of a billion edges.

void write_job(const fs::path& folder, const std::string& bytes) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    const auto message =
        detail::text("cannot create the folder {}: {}", folder.string(), error.message());
    if (error == std::errc::no_space_on_device) throw ResourceError(message);
    throw IoError(message);
  }
  const detail::UntrustedFolder inside(folder, ".", /*create=*/false);
  if (fs::is_empty(folder, error)) {
    inside.replace(kJobFile, bytes);
  } else if (fs::file_size(folder / kJobFile, error) != bytes.size() ||
             inside.read(kJobFile, bytes.size()) != bytes) {
    throw IoError("the folder " + folder.string() + " is not empty, and does not hold this job");
  }
  const detail::UntrustedFolder shards(folder, detail::kShardFolder, /*create=*/true);
}

std::shared_ptr<const detail::ShardedTask> task_of(detail::JobFile file,
                                                   const VerifyOptions& limits,
                                                   const Context& context) {
  if (file.statement.scheme == Scheme::sumcheck) {
    return sharded(
        std::make_shared<const detail::SumcheckTask>(
            std::get<Graph>(file.input), detail::SumcheckHeader(file.sumcheck_header), context),
        file.sharding);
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
    : folder_(std::move(folder)), task_(std::move(task)), sharding_(sharding), digest_(digest) {}

Job Job::create(const fs::path& folder, const ProofPlan& plan, Sharding sharding) {
  std::shared_ptr<const detail::ShardedTask> task;
  std::string bytes;
  if (auto sumcheck = std::dynamic_pointer_cast<const detail::SumcheckTask>(plan.task_)) {
    if (sumcheck->parts() < sharding.shards) sumcheck = sumcheck->split(sharding.shards);
    task = sharded(sumcheck, sharding);
    bytes = detail::job_bytes(
        {task->statement(), sharding, sumcheck->graph(), sumcheck->verifier().header().bytes});
  } else {
    const auto polynomial = std::static_pointer_cast<const detail::PolynomialTask>(plan.task_);
    task = sharded(polynomial, sharding);
    bytes = detail::job_bytes({task->statement(), sharding, polynomial->input()});
  }
  write_job(folder, bytes);
  return {folder, std::move(task), sharding, detail::job_digest(bytes)};
}

Job Job::open(const fs::path& folder, const Context& context) {
  return open_to_assemble(folder, {.max_seconds = INFINITY}, context);
}

Job Job::open_to_assemble(const fs::path& folder, const VerifyOptions& options,
                          const Context& context) {
  std::error_code absent;
  const auto size = fs::file_size(folder / kJobFile, absent);
  if (absent) {
    throw IoError(detail::text("{} is not a job: cannot read {}: {}", folder.string(),
                               (folder / kJobFile).string(), absent.message()));
  }
  if (size <= kMaxJobBytes) detail::require_memory(context, false, size, "the job's file");
  return detail::parse_file(folder / kJobFile, kMaxJobBytes, [&](std::string_view bytes) {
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

fs::path Job::shard_path(std::size_t index) const {
  detail::require_shard(sharding_, index);
  return folder_ / detail::kShardFolder / detail::text("{}.shard", index);
}

ShardState Job::shard_state(std::size_t index) const {
  return detail::ShardFiles(*this).read(index).state;
}

bool Job::has_shard(std::size_t index) const { return shard_state(index) == ShardState::finished; }

std::vector<std::size_t> Job::missing_shards() const {
  std::vector<std::size_t> missing;
  for (std::size_t index = 0; index < sharding_.shards; ++index) {
    if (!has_shard(index)) missing.push_back(index);
  }
  return missing;
}

bool Job::is_due(std::size_t index, const Context& context) const {
  const detail::ShardFiles files(*this);
  return task_->unrefuted(index, files.read(index).values, context).size() != files.size(index);
}

std::vector<std::size_t> Job::due_shards(const Context& context) const {
  std::vector<std::size_t> due;
  detail::ProgressMeter meter(context, "checking shards", sharding_.shards);
  for (std::size_t index = 0; index < sharding_.shards; ++index, meter.advance(1)) {
    if (is_due(index, context)) due.push_back(index);
  }
  return due;
}

void Job::work(std::span<const std::size_t> shards, const WorkOptions& options,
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
  task_->work(files, due, options, context);
}

Assembly<Certificate> Job::assemble(const VerifyOptions& options, const Context& context) const {
  return task_->assemble(detail::ShardFiles(*this), options, context);
}

}  // namespace camelot
