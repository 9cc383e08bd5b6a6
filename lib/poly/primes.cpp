#include "poly/primes.hpp"

#include <bit>
#include <cassert>

namespace camelot::detail {
namespace {

constexpr std::array<Modulus, PrimeSet::kOwn> kFixed{
    Modulus(119 << 23 | 1), Modulus(107 << 23 | 1), Modulus(105 << 23 | 1), Modulus(15 << 27 | 1),
    Modulus(27 << 26 | 1),  Modulus(63 << 25 | 1),  Modulus(7 << 26 | 1)};

// The primes of a plan. The last has the shortest transform.
struct Triple {
  std::array<unsigned, kMaxCrtPrimes> numbers;
  // For each, the form of the inverse of the product of those before it.
  std::array<std::uint32_t, kMaxCrtPrimes> inverse_prefix{};

  constexpr Triple(unsigned first, unsigned second, unsigned third)
      : numbers{first, second, third} {
    for (std::size_t i = 0; i < kMaxCrtPrimes; ++i) {
      const Modulus& q = kFixed[numbers[i]];
      std::uint32_t product = q.one();
      for (std::size_t j = 0; j < i; ++j) product = q.mul(product, q.to_form(prime(j)));
      inverse_prefix[i] = q.inv(product);
    }
  }
  [[nodiscard]] constexpr std::uint32_t prime(std::size_t i) const {
    return kFixed[numbers[i]].prime();
  }
};

// For transforms up to 2^23, 2^25 and 2^26. A coefficient is a sum of at most size + 2 terms below
// 2^64, and the products of the primes are 2^89.35, 2^92.64 and 2^90.47.
constexpr std::array kTriples{Triple(0, 1, 2), Triple(3, 4, 5), Triple(3, 4, 6)};

}  // namespace

NttPrime::NttPrime(Modulus modulus) : modulus_(modulus) {
  const std::uint32_t order = modulus.prime() - 1;
  const auto levels = static_cast<unsigned>(std::countr_zero(order));
  std::uint32_t base = 2;
  while (modulus.pow(modulus.to_form(base), order / 2) == modulus.one()) ++base;
  set_roots(modulus.pow(modulus.to_form(base), order >> levels), levels);
}

NttPrime::NttPrime(Modulus modulus, std::uint32_t root, unsigned levels) : modulus_(modulus) {
  set_roots(root, levels);
}

void NttPrime::set_roots(std::uint32_t longest, unsigned levels) {
  roots_[0][levels] = longest;
  roots_[1][levels] = modulus_.inv(longest);
  for (auto& roots : roots_) {
    for (unsigned i = levels; i-- > 0;) roots[i] = modulus_.square(roots[i + 1]);
  }
}

const NttPrime& PrimeSet::fixed(unsigned number) {
  static const std::array kPrimes{NttPrime(kFixed[0]), NttPrime(kFixed[1]), NttPrime(kFixed[2]),
                                  NttPrime(kFixed[3]), NttPrime(kFixed[4]), NttPrime(kFixed[5]),
                                  NttPrime(kFixed[6])};
  return kPrimes[number];
}

std::size_t PrimeSet::triple_for(std::size_t size) const {
  std::size_t index = prefer_30_bits_ ? 0 : 1;
  while (index + 1 < kTriples.size() &&
         !NttPrime::has_transform(kTriples[index].prime(kMaxCrtPrimes - 1), size))
    ++index;
  return index;
}

unsigned PrimeSet::needed(const Convolution& job) const {
  if (NttPrime::has_transform(field_.prime(), job.size)) return 1;
  const std::uint64_t largest = std::uint64_t{field_.prime() - 1} * (field_.prime() - 1);
  std::uint64_t product = 1;
  for (unsigned count = 1; count < kMaxCrtPrimes; ++count) {
    product *= kTriples[triple_for(job.size)].prime(count - 1);
    if (largest < product / job.terms()) return count;
  }
  return kMaxCrtPrimes;
}

PrimeSet::Plan PrimeSet::plan(const Convolution& job, std::size_t scale) const {
  const Triple& triple = kTriples[triple_for(job.size)];
  Plan plan{triple.numbers, {field_, needed(job)}};
  if (NttPrime::has_transform(field_.prime(), job.size)) plan.numbers[0] = kOwn;
  Recombination& crt = plan.recombination;
  std::uint32_t weight = 1;
  for (unsigned i = 0; i < crt.count; ++i) {
    const Modulus q = crt.primes[i] = plan.numbers[i] == kOwn ? field_ : kFixed[plan.numbers[i]];
    assert(NttPrime::has_transform(q.prime(), job.size));
    std::uint32_t factor = i == 0 ? q.one() : triple.inverse_prefix[i];
    const auto inverse_scale = q.prime() - static_cast<std::uint32_t>((q.prime() - 1) / scale);
    crt.own[i] = q.to_form(q.mul(factor, q.to_form(inverse_scale)));
    for (unsigned j = 0; j < i; ++j) {
      crt.earlier[i][j] = factor;
      factor = q.mul(factor, q.to_form(crt.primes[j].prime()));
    }
    crt.weight[i] = weight;
    weight = field_.mul(weight, field_.to_form(q.prime()));
  }
  return plan;
}

}  // namespace camelot::detail
