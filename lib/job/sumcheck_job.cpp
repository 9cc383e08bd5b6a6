// Shard I of S is the parts I, I + S, I + 2S ... of a sumcheck certificate, and is checked alone.
#include <chrono>
#include <utility>

#include "certify/check/verifier.hpp"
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
      : task_(std::move(task)), shards_(shards) {}

  [[nodiscard]] const Statement& statement() const override { return task_->statement(); }
  [[nodiscard]] Forecast forecast(std::size_t shards, const Context& context) const override {
    return task_->forecast(ceil_div(std::min(shards, shards_) * task_->parts(), shards_), context);
  }
  [[nodiscard]] std::string_view shard_magic() const override { return "CAMELOTP"; }
  [[nodiscard]] std::size_t shard_size(std::size_t index) const override {
    std::size_t words = 0;
    for (auto part = index; part < task_->parts(); part += shards_) words += words_of(part);
    return words;
  }
  [[nodiscard]] bool is_prefix(const Shard& values) const override {
    return values.size() % (sizeof(check::Element) / sizeof values[0]) == 0;
  }

  [[nodiscard]] Shard unrefuted(std::size_t index, Shard values,
                                const Context& context) const override {
    std::size_t at = 0;
    for (auto part = index; at < values.size() && at + words_of(part) <= values.size() &&
                            task_->check(part, part_in(values, at, part), context).accepted;
         part += shards_)
      at += words_of(part);
    values.resize(at);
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
    const unsigned bits = check::sound_bits(statement());
    check::require_bits(options, bits);
    admit(task_->check_forecast(context), options);
    std::vector<std::size_t> starts{0};
    for (std::size_t part = 0; part < task_->parts(); ++part)
      starts.push_back(starts.back() + task_->part_size(part));
    require_memory(context, false, 3.0 * starts.back(), "the certificate");
    std::string bytes(starts.back(), '\0');

    Assembly<Certificate> result;
    ProgressMeter meter(context, "verifying", shards_);
    for (std::size_t index = 0; index < shards_; ++index, meter.advance(1)) {
      const Shard values = unrefuted(index, files.read(index).values, context);
      if (values.size() != shard_size(index)) {
        (files.read(index).values.empty() ? result.missing : result.wrong).push_back(index);
        continue;
      }
      for (std::size_t part = index, at = 0; at < values.size();
           at += words_of(part), part += shards_)
        part_in(values, at, part).copy(&bytes[starts[part]], task_->part_size(part));
    }
    if (result.wrong.empty() && result.missing.empty()) {
      result.proof = task_->join(bytes, context);
      result.verdict = check::accepted(bits);
    } else {
      result.verdict = rejected(Rejection::faulty_shards,
                                text("of {} shards, {} wrong and {} missing; the rest are verified",
                                     shards_, result.wrong.size(), result.missing.size()));
    }
    return result;
  }

 private:
  [[nodiscard]] std::size_t words_of(std::size_t part) const {
    return task_->part_size(part) / sizeof(std::uint32_t);
  }
  [[nodiscard]] std::string_view part_in(const Shard& values, std::size_t at,
                                         std::size_t part) const {
    return {reinterpret_cast<const char*>(&values[at]), task_->part_size(part)};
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
    for (std::size_t part = index, at = 0; part < task_->parts();
         at += words_of(part), part += shards_) {
      if (at >= values.size()) parts.push_back(part);
    }
    auto saved_at = std::chrono::steady_clock::now();
    task_->prove(parts, context, [&](std::size_t part, std::string_view bytes) {
      if (const Verdict verdict = task_->check(part, bytes, context); !verdict.accepted)
        throw Error("a part failed its own check, so the hardware may be faulty: " +
                    verdict.reason);
      const auto words = ByteReader(bytes).words(words_of(part), "a part");
      values.insert(values.end(), words.begin(), words.end());
      const auto now = std::chrono::steady_clock::now();
      if (part == parts.back() ||
          std::chrono::duration<double>(now - saved_at).count() < options.save_every)
        return;
      files.save(index, values);
      saved_at = now;
    });
    files.save(index, values);
  }

  std::shared_ptr<const SumcheckTask> task_;
  std::size_t shards_;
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
