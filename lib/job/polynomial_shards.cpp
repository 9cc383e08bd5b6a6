#include "job/polynomial_shards.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "job/shard_files.hpp"
#include "proof/polynomial/protocol.hpp"

namespace camelot::detail {

PolynomialShards::PolynomialShards(std::vector<std::uint32_t> primes, std::size_t length,
                                   Sharding sharding)
    : primes_(std::move(primes)), points_(shard_points(primes_, length, sharding)) {}

bool PolynomialShards::is_prefix(const Shard& values) const {
  return is_shard_prefix(values, primes_, points_);
}

// Works in batches that each take about `save_every` seconds, and saves after each. Every file is
// replaced whole, and all honest workers write the same values, so workers that share a shard can
// only repeat each other's work.
void PolynomialShards::evaluate(const AnyPolynomial& polynomial, double seconds_per_point,
                                const ShardFiles& files, std::span<const std::size_t> shards,
                                const WorkOptions& options, const Context& context) const {
  EvaluationStage stage(polynomial, "evaluating", shards.size() * shard_size(0), context);
  std::size_t batch = batch_for(seconds_per_point, options);
  for (const auto index : shards) {
    const std::size_t size = shard_size(index);
    if (options.redo) files.drop_partial(index);
    Shard values;
    while (values.size() < size && (options.redo || files.read(index).values.empty())) {
      if (Shard saved = options.redo ? Shard() : files.read_partial(index);
          saved.size() > values.size()) {
        stage.skip(saved.size() - values.size());
        values = std::move(saved);
      }
      if (const std::size_t before = values.size(); before < size) {
        const auto start = std::chrono::steady_clock::now();
        extend_shard(values, primes_, points_, index, batch, stage);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        // A short last batch would make points look dearer than they are.
        if (values.size() - before == batch) batch = batch_for(took.count() / batch, options);
      }
      if (values.size() == size || files.read_partial(index).size() < values.size())
        files.save(index, values);
    }
    stage.skip(size - values.size());
    files.drop_partial(index);
  }
}

std::size_t PolynomialShards::batch_for(double seconds_per_point,
                                        const WorkOptions& options) const {
  constexpr double kFastestPoint = 1e-9;
  return std::clamp<double>(options.save_every / std::max(kFastestPoint, seconds_per_point), 1,
                            points_);
}

}  // namespace camelot::detail
