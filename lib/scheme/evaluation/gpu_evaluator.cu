#include "scheme/evaluation/gpu_evaluator.cuh"

#include <algorithm>
#include <cmath>

#include "core/execution.hpp"
#include "core/profile.hpp"

namespace camelot::detail {
namespace {

// A batch this large fills the GPU and hides the launches.
constexpr double kBatchBytes = 1.1e9;
constexpr double kMostBatchBytes = 5e9;  // Spent only to reach a scheme's least batch.
constexpr double kMostBatch = 240;
constexpr double kRoundBytes = 1e8;
constexpr double kMostRound = 16384;

double bytes_per_point(unsigned levels, const GpuPointCost& point) {
  return point.product.bytes() + point.other_bytes + GpuCoefficients::bytes_per_point(levels);
}

double seconds_per_point(unsigned levels, const GpuPointCost& point) {
  return point.product.predicted_seconds() + point.other_seconds +
         kProfile.scheme.gpu_node * node_count(levels);
}

double wanted_batch(unsigned levels, const GpuPointCost& point) {
  const double fitting = std::min(kBatchBytes / bytes_per_point(levels, point), kMostBatch);
  if (fitting >= point.least_batch)
    return std::floor(fitting / point.least_batch) * point.least_batch;
  return std::clamp<double>(std::floor(kMostBatchBytes / bytes_per_point(levels, point)), 1,
                            point.least_batch);
}

}  // namespace

Cost GpuEvaluator::cost(unsigned levels, const GpuPointCost& point, double fixed_bytes,
                        double points) {
  const double weights = 1.0 * sizeof(std::uint32_t) * node_count(levels);
  const double each = bytes_per_point(levels, point);
  // An inner side past kMaxInner means factors of over 40 GB each.
  const double least = point.product.inner > kMaxInner ? 1e18 : fixed_bytes + weights + each;
  return {.seconds = points * seconds_per_point(levels, point),
          .host_bytes = weights,
          .gpu_bytes = least + each * (std::clamp(points, 1.0, wanted_batch(levels, point)) - 1),
          .least_gpu_bytes = least};
}

GpuEvaluator::GpuEvaluator(unsigned levels, const GpuPointCost& point, std::size_t true_inner,
                           double fixed_bytes, const Context& context)
    : levels_(levels),
      point_(point),
      inner_(true_inner),
      home_{.threads = context.threads, .gpu = context.gpu, .stream = context.stream} {
  constexpr double kUsable = 0.9;  // Leaves room for a round's coefficients, and for fragments.
  const double room = kUsable * available_memory(context, true) - fixed_bytes;
  largest_batch_ =
      std::clamp(room / bytes_per_point(levels, point), 1.0, wanted_batch(levels, point));
}

void GpuEvaluator::reload(Modulus field, std::size_t batch) {
  loaded_.reset();
  const double room = std::min(kRoundBytes, batch * bytes_per_point(levels_, point_) / 16);
  const double round = std::min({kProfile.gpu.round / seconds_per_point(levels_, point_),
                                 room / GpuCoefficients::bytes_per_point(levels_), kMostRound});
  const std::size_t batches = std::max(1.0, round / batch);
  const ByteBasis basis = choose_basis(field);
  Loaded fresh{basis, batch, batches * batch,
               GpuCoefficients(field, levels_, batches * batch, home_),
               ResidueProducts(point_.product, basis, batch, home_)};
  fresh.products.clear_factors(home_);
  load(field, batch);
  loaded_ = std::move(fresh);
}

void GpuEvaluator::evaluate(Modulus field, std::span<const std::uint32_t> points,
                            std::span<std::uint32_t> values, const Context& context) {
  ProgressMeter meter(context, "evaluating", points.size());
  if (points.empty()) return;
  const GpuScope scope(home_);
  const std::size_t wanted = std::min(largest_batch_, points.size());
  if (!loaded_ || loaded_->basis.field != field || loaded_->batch < wanted) reload(field, wanted);
  auto& [basis, batch, round, coefficients, products] = *loaded_;

  const DeviceVector<std::uint32_t> xs(points, home_);
  for (std::size_t start = 0; start < points.size(); start += round) {
    const std::size_t count = std::min(round, points.size() - start);
    auto totals = device_zeros<std::uint64_t>(PointTotals::kSlots * count, home_);
    const auto tables = coefficients.compute(xs.data() + start, count, home_.stream);
    for (std::size_t first = 0; first < count; first += batch) {
      add_values(basis, products, tables.from(first), std::min(batch, count - first),
                 {totals.data() + first, count});
    }
    const auto slots = totals.to_host();
    for (std::size_t i = 0; i < count; ++i) {
      std::uint64_t sum = 0;
      for (std::size_t at = i; at < slots.size(); at += count) sum += slots[at] % field.prime();
      values[start + i] = field.from_form(sum % field.prime());
    }
    meter.advance(count);
  }
}

}  // namespace camelot::detail
