#include "poly/limb/limb_convolution.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "field/arithmetic.hpp"
#include "poly/limb/rounding.hpp"

namespace camelot::detail {
namespace {

using poly_cpu::kFloatLevels;
using poly_cpu::kFloatPrimes;

// The greatest primes below 2^49 that are 1 modulo 2^26.
constexpr std::uint64_t kPrimesOfFloats[kFloatPrimes] = {562949282332673, 562948879679489,
                                                         562948678352897, 562948409917441};

// Coefficients in a thread's share of a batch: about half a millisecond of work.
constexpr std::size_t kLimbTaskLength = std::size_t{1} << 15;

std::uint64_t product_modulo(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
  return static_cast<std::uint64_t>(Uint128{a} * b % modulus);
}

std::uint64_t power_modulo(std::uint64_t base, std::uint64_t exponent, std::uint64_t modulus) {
  std::uint64_t power = 1;
  for (; exponent != 0; exponent /= 2, base = product_modulo(base, base, modulus)) {
    if (exponent % 2 == 1) power = product_modulo(power, base, modulus);
  }
  return power;
}

std::int64_t centred_limb(std::uint64_t x, std::uint64_t modulus) {
  return static_cast<std::int64_t>(x > modulus / 2 ? x - modulus : x);
}

// The product of the first `count` primes, but for number `skipped`.
std::uint64_t other_primes(unsigned count, unsigned skipped, std::uint64_t modulus) {
  std::uint64_t product = 1;
  for (unsigned j = 0; j < count; ++j) {
    if (j != skipped) product = product_modulo(product, kPrimesOfFloats[j], modulus);
  }
  return product;
}

poly_cpu::FloatPrime describe_float_prime(unsigned index) {
  const std::uint64_t q = kPrimesOfFloats[index];
  const auto as_float = [q](std::uint64_t x) { return static_cast<double>(centred_limb(x, q)); };
  std::uint64_t non_residue = 2;
  while (power_modulo(non_residue, q / 2, q) == 1) ++non_residue;
  poly_cpu::FloatPrime prime{static_cast<double>(q), {}, {}};
  std::uint64_t root = power_modulo(non_residue, q >> kFloatLevels, q);
  std::uint64_t inverse = power_modulo(root, q - 2, q);
  for (unsigned bit = kFloatLevels - 1; bit-- > 0;) {
    prime.twiddles[0][bit] = as_float(root);
    prime.twiddles[1][bit] = as_float(inverse);
    root = product_modulo(root, root, q);
    inverse = product_modulo(inverse, inverse, q);
  }
  for (unsigned count = index + 1; count <= kFloatPrimes; ++count)
    prime.share[count] = as_float(power_modulo(other_primes(count, index, q), q - 2, q));
  return prime;
}

}  // namespace

const std::array<poly_cpu::FloatPrime, kFloatPrimes>& poly_cpu::float_primes() {
  static const std::array kPrimes{describe_float_prime(0), describe_float_prime(1),
                                  describe_float_prime(2), describe_float_prime(3)};
  return kPrimes;
}

unsigned LimbConvolver::primes_for(const Convolution& job) const {
  const std::size_t bits = std::bit_width(LimbArithmetic::load(field_.prime, 0));
  return ceil_div(2 * bits + std::bit_width(job.terms()) + 1, poly_cpu::kFloatPrimeBits);
}

bool LimbConvolver::beats_schoolbook(const Convolution& job, double products) const {
  if (job.size < poly_cpu::kShortestFloatTransform) return false;
  // In the time of a schoolbook product: an element's level of a transform, and a reduction.
  constexpr double kLevel = 0.2;
  constexpr double kReduction = 8;
  const std::size_t transforms = primes_for(job) * (job.operands() + job.outputs());
  const double levels = 1.0 * transforms * job.size * std::countr_zero(job.size);
  return kLevel * levels < products / job.batch + kReduction * job.outputs() * job.out[0].length;
}

void LimbConvolver::prepare_join(unsigned count) {
  if (join_.count == count) return;
  const LimbArithmetic field(field_);
  const std::uint64_t p = field.raw.prime;
  join_ = {count, p};
  for (unsigned j = 0; j <= count; ++j) {
    // As a product of elements, it divides by the radix of their forms.
    const std::uint64_t weight = times(field, other_primes(count, j, p), std::uint64_t{1});
    const std::int64_t centred = centred_limb(j == count ? field.raw.sub(0, weight) : weight, p);
    const auto scaled = static_cast<std::int64_t>((Uint128(std::abs(centred)) << 63) / p);
    join_.weights[j] = centred;
    join_.ratios[j] = static_cast<double>(centred < 0 ? -scaled : scaled) * 0x1p-63;
  }
}

double* LimbConvolver::workspace(std::size_t size, const Context& context) {
  if (size > workspace_size_) {
    workspace_.reset();
    workspace_size_ = 0;
    require_memory(context, false, 1.0 * size * sizeof(double), "a product over a wide field");
    workspace_ = allocate_words(2 * size);
    workspace_size_ = size;
  }
  return reinterpret_cast<double*>(workspace_.get());
}

void LimbConvolver::operator()(const Convolution& job, const Context& context) {
  const NearestRounding rounding;
  const poly_cpu::LimbTransforms& transforms = *poly_cpu::limb_transforms();
  const unsigned primes = primes_for(job);
  prepare_join(primes);
  const poly_cpu::FloatLayout layout(job.size);
  const std::size_t distance = layout.distance;
  const auto join = [&](const double* space, std::size_t per_prime, std::size_t item,
                        std::size_t begin, std::size_t end) {
    for (unsigned i = 0; i < job.outputs(); ++i) {
      transforms.join(join_, job, job.out[i].row(item), space + i * distance, per_prime, begin,
                      end);
    }
  };

  const std::size_t threads = job.batch * job.size > kLimbTaskLength ? thread_count(context) : 1;
  if (job.size > kLimbTaskLength && job.batch < std::min<std::size_t>(threads, primes)) {
    const std::size_t per_prime = job.operands() * distance;
    double* space = workspace(primes * per_prime, context);
    for (std::size_t item = 0; item < job.batch; ++item) {
      parallel_for(context, primes, [&](std::size_t prime, unsigned) {
        const NearestRounding own;
        transforms.convolve(prime, job, item, space + prime * per_prime);
      });
      const std::size_t share = std::min(layout.columns, 4 * kLimbTaskLength / layout.rows);
      parallel_for(context, layout.columns / share, [&](std::size_t task, unsigned) {
        const NearestRounding own;
        join(space, per_prime, item, task * share, (task + 1) * share);
      });
    }
    return;
  }

  // On one thread, each prime reuses the room of the operands before it.
  const std::size_t per_prime = job.outputs() * distance;
  const std::size_t per_thread = (primes - 1) * per_prime + job.operands() * distance;
  const auto run = [&](double* space, std::size_t begin, std::size_t end) {
    for (std::size_t item = begin; item < end; ++item) {
      for (unsigned prime = 0; prime < primes; ++prime) {
        check_cancelled(context);
        transforms.convolve(prime, job, item, space + prime * per_prime);
      }
      join(space, per_prime, item, 0, layout.columns);
    }
  };
  if (threads == 1) return run(workspace(per_thread, context), 0, job.batch);
  const std::size_t grain = ceil_div(kLimbTaskLength, job.size);
  const std::size_t tasks = ceil_div(job.batch, grain);
  const auto workers = static_cast<unsigned>(std::min(threads, tasks));
  double* space = workspace(workers * per_thread, context);
  parallel_for(inner_context(context, workers), tasks, [&](std::size_t task, unsigned worker) {
    const NearestRounding own;
    run(space + worker * per_thread, task * grain, std::min(job.batch, (task + 1) * grain));
  });
}

}  // namespace camelot::detail
