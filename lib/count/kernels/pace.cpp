#include "count/kernels/pace.hpp"

#include <algorithm>
#include <numeric>

#include "core/execution.hpp"

namespace camelot::detail {

void Pace::check() {
  constexpr std::uint64_t kStepsBetweenChecks = 1 << 16;
  next_check_ = steps_ + kStepsBetweenChecks;
  check_cancelled(context_);
}

void Pace::sample_branch(std::size_t count, const std::function<void(std::size_t)>& body) {
  // Sharing the budget among a few branches of each level gives less variance than spending it all
  // on the first.
  constexpr std::size_t kShares = 3;
  constexpr double kGoldenSection = 0.618;
  if (count == 0) return;
  auto stride = static_cast<std::size_t>(kGoldenSection * count);
  while (std::gcd(stride, count) != 1) ++stride;
  const std::uint64_t limit = limit_;
  const double before = steps_ + skipped_;
  std::size_t done = 0;
  for (auto i = random_() % count; done < count && (done == 0 || steps_ < limit); ++done) {
    const auto shares = std::min(count - done, kShares - std::min(done, kShares - 1));
    if (steps_ < limit) limit_ = steps_ + (limit - steps_) / shares + 1;
    body(i);
    i = (i + stride) % count;
  }
  limit_ = limit;
  skipped_ += (steps_ + skipped_ - before) * (count - done) / done;
}

void Pace::sample_weighted(std::vector<double> weights,
                           const std::function<void(std::size_t)>& body) {
  // Each branch taken is counted as it is. The last one drawn also stands for all that are left,
  // which is the estimator of Des Raj (1956).
  const std::uint64_t limit = limit_;
  for (std::size_t left = weights.size(); left != 0; --left) {
    const double total = std::reduce(weights.begin(), weights.end());
    double at = total * (random_() % (1 << 20)) / (1 << 20);
    std::size_t i = 0;
    for (std::size_t j = 0; j < weights.size() && at >= 0; ++j) {
      if (weights[j] != 0) i = j;
      at -= weights[j];
    }
    const bool last = steps_ >= limit;
    if (!last) limit_ = steps_ + (limit - steps_) / 2 + 1;
    const double before = steps_ + skipped_;
    body(i);
    limit_ = limit;
    if (last || steps_ >= limit) {
      skipped_ += (steps_ + skipped_ - before) * (total / weights[i] - 1);
      return;
    }
    weights[i] = 0;
  }
}

double Pace::probe(std::uint64_t budget, const std::function<void()>& search) {
  const std::uint64_t before = steps_;
  skipped_ = 0;
  limit_ = steps_ + budget + 1;
  search();
  limit_ = 0;
  return steps_ - before + skipped_;
}

}  // namespace camelot::detail
