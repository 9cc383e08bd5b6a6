// Shard I of S is the parts I, I + S, I + 2S ... of a sumcheck certificate, and is checked alone.
#include <chrono>
#include <utility>

#include "core/bytes.hpp"
#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"
#include "counter/sumcheck_task.hpp"
#include "job/shard_files.hpp"
#include "job/sharded_task.hpp"
#include "scheme/refusals.hpp"

namespace camelot::detail {
namespace {

class SumcheckJob final : public ShardedTask {
 public:
  SumcheckJob(std::shared_ptr<const SumcheckTask> task, std::size_t shards)
      : task_(std::move(task)),
        shards_(shards),
        part_words_(task_->verifier().part_size() / sizeof(std::uint32_t)) {}

  [[nodiscard]] const Statement& statement() const override { return task_->statement(); }
  [[nodiscard]] Forecast forecast(std::size_t shards, const Context& context) const override {
    return task_->forecast(ceil_div(std::min(shards, shards_) * task_->parts(), shards_), context);
  }
  [[nodiscard]] std::string_view shard_magic() const override { return "CAMELOTP"; }
  [[nodiscard]] std::size_t shard_size(std::size_t index) const override {
    return ceil_div(task_->parts() - index, shards_) * part_words_;
  }
  [[nodiscard]] bool is_prefix(const Shard& values) const override {
    return values.size() % part_words_ == 0;
  }

  [[nodiscard]] Shard unrefuted(std::size_t index, Shard values,
                                const Context& context) const override {
    for (std::size_t i = 0; i * part_words_ < values.size(); ++i) {
      if (!task_->verifier().check(index + i * shards_, part_of(values, i), context).accepted)
        values.resize(i * part_words_);
    }
    return values;
  }

  void work(const ShardFiles& files, std::span<const std::size_t> shards,
            const WorkOptions& options, const Context& context) const override {
    constexpr std::uint64_t kShardSteps = 1000;
    std::uint64_t done = 0;
    Context each = context;
    each.device = forecast(shards.size(), context).device;
    if (context.progress) {
      each.progress = [&](const Progress& inner) {
        const double share = 1.0 * inner.done / std::max<std::uint64_t>(1, inner.total);
        context.progress({"certifying", done + static_cast<std::uint64_t>(share * kShardSteps),
                          shards.size() * kShardSteps});
      };
    }
    for (const auto index : shards) {
      finish(files, index, options, each);
      done += kShardSteps;
    }
  }

  [[nodiscard]] Assembly<Certificate> assemble(const ShardFiles& files,
                                               const VerifyOptions& options,
                                               const Context& context) const override {
    const SumcheckVerifier& verifier = task_->verifier();
    require_sumcheck_bits(options);
    admit(verifier.forecast(task_->parts(), context), options);
    const std::size_t start = verifier.header().bytes.size(), part_size = verifier.part_size();
    require_memory(context, false, 2.0 * task_->parts() * part_size, "the certificate");
    std::string bytes = verifier.header().bytes;
    bytes.resize(start + task_->parts() * part_size);

    Assembly<Certificate> result;
    ProgressMeter meter(context, "verifying", shards_);
    for (std::size_t index = 0; index < shards_; ++index, meter.advance(1)) {
      const Shard values = files.read(index).values;
      if (values.empty()) result.missing.push_back(index);
      for (std::size_t i = 0; i * part_words_ < values.size(); ++i) {
        const std::size_t part = index + i * shards_;
        result.verdict = verifier.check(part, part_of(values, i), context);
        if (!result.verdict.accepted) {
          result.wrong.push_back(index);
          break;
        }
        part_of(values, i).copy(&bytes[start + part * part_size], part_size);
      }
    }
    if (result.wrong.empty() && result.missing.empty()) {
      result.proof = Certificate::from_bytes(bytes);
    } else {
      result.verdict = rejected(Rejection::faulty_shards,
                                text("of {} shards, {} wrong and {} missing; the rest are verified",
                                     shards_, result.wrong.size(), result.missing.size()));
    }
    return result;
  }

 private:
  [[nodiscard]] std::string_view part_of(const Shard& values, std::size_t i) const {
    return {reinterpret_cast<const char*>(&values[i * part_words_]),
            part_words_ * sizeof values[0]};
  }

  // Whatever was saved may be another's lie, so only the parts that verify are kept.
  void finish(const ShardFiles& files, std::size_t index, const WorkOptions& options,
              const Context& context) const {
    Shard values;
    if (!options.redo) {
      values = unrefuted(index, files.read(index).values, context);
      if (values.size() == shard_size(index)) return;
      Shard saved = unrefuted(index, files.read_partial(index), context);
      if (saved.size() > values.size()) values = std::move(saved);
    }
    std::vector<std::uint32_t> parts;
    for (auto part = index + values.size() / part_words_ * shards_; part < task_->parts();
         part += shards_)
      parts.push_back(part);
    auto saved_at = std::chrono::steady_clock::now();
    task_->prove(parts, context, [&](const PeelPart& part) {
      const auto words = ByteReader(part.bytes).words(part_words_, "a part");
      values.insert(values.end(), words.begin(), words.end());
      const auto now = std::chrono::steady_clock::now();
      if (part.index == parts.back() ||
          std::chrono::duration<double>(now - saved_at).count() < options.save_every)
        return;
      files.save(index, values);
      saved_at = now;
    });
    files.save(index, values);
  }

  std::shared_ptr<const SumcheckTask> task_;
  std::size_t shards_;
  std::size_t part_words_;
};

}  // namespace

std::shared_ptr<const ShardedTask> sharded(std::shared_ptr<const SumcheckTask> task,
                                           Sharding sharding) {
  if (sharding.shards == 0 || sharding.shards > task->parts()) {
    throw InvalidArgument(text("the number of shards must be from 1 to the {} parts, got {}",
                               task->parts(), sharding.shards));
  }
  if (sharding.tolerance != 0) {
    throw InvalidArgument(
        "a sumcheck job takes no tolerance: any number of faulty shards are named, and done again");
  }
  return std::make_shared<const SumcheckJob>(std::move(task), sharding.shards);
}

}  // namespace camelot::detail
