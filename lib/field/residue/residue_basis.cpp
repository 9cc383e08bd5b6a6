#include "field/residue/residue_basis.hpp"

#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "field/batch/batch_entries.hpp"

namespace camelot::detail {
namespace {

using Element = HostArithmetic::Element;

// Limb products in a thread's share of a conversion: about a millisecond of work.
constexpr std::size_t kTaskProducts = std::size_t{1} << 20;

// Primes in (2^28, 2^31), by falling power of two in q - 1, which is at least 2^21.
const std::vector<std::uint32_t>& word_primes() {
  static const std::vector<std::uint32_t> kPrimes = [] {
    std::vector<std::uint32_t> primes;
    for (std::uint32_t step = 1U << 27; primes.size() < ResidueTables::kMaxPrimes; step /= 2) {
      for (std::uint32_t q = (1U << 31) - step + 1; q > 1U << 28; q -= 2 * step) {
        if (is_prime(q)) primes.push_back(q);
      }
    }
    return primes;
  }();
  return kPrimes;
}

ResidueTables::Prime describe_prime(unsigned index, unsigned count, unsigned limbs) {
  const std::uint32_t q = word_primes()[index];
  const Modulus field(q, TrustedPrime{});
  ResidueTables::Prime prime{.field = field, .inverse = negated_inverse(q)};
  const std::uint32_t radix = field.to_form(field.to_form(field.one()));  // The form of 2^64.
  std::uint32_t weight = field.from_form(field.square(radix));
  for (unsigned k = 0; k < limbs; ++k, weight = field.mul(weight, radix)) prime.weights[k] = weight;
  std::uint32_t others = field.one();
  for (unsigned j = 0; j < count; ++j) {
    if (j != index) others = field.mul(others, field.to_form(word_primes()[j]));
  }
  prime.share = field.from_form(field.inv(others));
  prime.fraction = static_cast<std::uint32_t>((1ULL << ResidueTables::kFractionBits) / q);
  return prime;
}

void fill_cofactors(ResidueTables& tables, FieldRef field) {
  const HostArithmetic arithmetic(field);
  const auto& raw = arithmetic.raw;
  const Element shift = arithmetic.inv(Element{{1}});  // F^2: a raw product with it gives a form.
  const auto times = [&](const Element& x, std::uint32_t q) {
    return raw.mul(x, raw.mul(Element{{q}}, shift));
  };
  // 2^64 / F. Each raw product divides by F.
  const Element word{{std::uint64_t{1} << 32}};
  const Element scale = raw.mul(raw.mul(word, raw.mul(word, shift)), Element{{1}});

  // The products of the primes before each one, and then of those after it.
  std::vector<Element> cofactors{scale};
  for (unsigned j = 0; j < tables.count; ++j) {
    cofactors.push_back(times(cofactors.back(), word_primes()[j]));
  }
  cofactors.back() = raw.sub({}, cofactors.back());
  Element later = arithmetic.one();
  for (unsigned j = tables.count; j-- != 0; later = times(later, word_primes()[j])) {
    cofactors[j] = raw.mul(cofactors[j], later);
  }
  for (unsigned k = 0; k < tables.limbs; ++k) {
    for (unsigned j = 0; j <= tables.count; ++j) tables.cofactors[k][j] = cofactors[j].limbs[k];
  }
}

// With one limb, the work on words goes through vectors, this many elements at a time.
constexpr std::size_t kLimbRun = 256;

// As split_element().
void split_limbs(const ResidueTables& tables, const ResidueArrays& arrays, std::size_t first,
                 std::size_t count) {
  std::uint32_t halves[2][kLimbRun];
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::size_t half : {0, 1}) halves[half][i] = arrays.elements[2 * (first + i) + half];
  }
  for (unsigned j = 0; j < tables.count; ++j) {
    const WordArithmetic field(tables.primes[j].field);
    const std::uint32_t shift = field.raw.to_form(field.one());
    std::uint32_t* plane = arrays.planes + j * arrays.pitch + first;
    run_multiple(field, {plane, halves[0], count, false}, shift);
    run_multiple(field, {plane, halves[1], count, true}, field.raw.neg(field.raw.to_form(shift)));
  }
}

// As join_element().
void join_limbs(const ResidueTables& tables, const ResidueArrays& arrays, std::size_t first,
                std::size_t count) {
  constexpr unsigned kMostPrimes = 7;  // For 2^48 products of 128 bits.
  std::uint32_t y[kMostPrimes][kLimbRun];
  const unsigned primes = tables.count;
  for (unsigned j = 0; j < primes; ++j) {
    run_multiple(WordArithmetic(tables.primes[j].field),
                 {y[j], arrays.planes + j * arrays.pitch + first, count, false},
                 tables.primes[j].share);
  }
  const LimbModulus<false> field{tables.prime.limbs[0], 0 - tables.inverse};
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t estimate = std::uint64_t{1} << (ResidueTables::kFractionBits - 2);
    Uint128 sum = 0;
    for (unsigned j = 0; j < primes; ++j) {
      estimate += std::uint64_t{y[j][i]} * tables.primes[j].fraction;
      sum += Uint128{tables.cofactors[0][j]} * y[j][i];
    }
    sum += Uint128{tables.cofactors[0][primes]} * (estimate >> ResidueTables::kFractionBits);
    LimbArithmetic::store(arrays.elements, first + i, field.reduce(sum));
  }
}

template <auto Convert, auto ConvertLimbs>
void convert_on_cpu(const ResidueTables& tables, const ResidueArrays& arrays,
                    const Context& context) {
  const auto convert = [&](std::size_t begin, std::size_t end) {
    for (; tables.limbs == 1 && begin < end; begin += kLimbRun) {
      ConvertLimbs(tables, arrays, begin, std::min(kLimbRun, end - begin));
    }
    for (; begin < end; ++begin) Convert(tables, arrays, begin);
  };
  parallel_ranges(context, arrays.count, kTaskProducts / (tables.count * tables.limbs), convert);
}

}  // namespace

bool direct_is_faster(FieldRef field, double products, std::size_t elements) {
  // Both in wide products. The second pays for the basis and a call for each prime.
  const double per_element = field.words == 2 ? 24 : 4;
  const double per_call = field.words == 2 ? 12000 : 2000;
  return products <= per_element * static_cast<double>(elements) + per_call;
}

ResidueBasis::ResidueBasis(FieldRef field, std::size_t terms, Context context, bool on_gpu)
    : context_(std::move(context)), on_gpu_(on_gpu), tables_(std::make_unique<ResidueTables>()) {
  ResidueTables& tables = *tables_;
  tables.limbs = static_cast<unsigned>(field.words / 2);
  tables.count = static_cast<unsigned>(size_for(field, terms));
  tables.prime = prime_of<kMaxLimbs>(field);
  tables.inverse = negated_inverse(tables.prime.limbs[0]);
  for (unsigned j = 0; j < tables.count; ++j) {
    tables.primes[j] = describe_prime(j, tables.count, tables.limbs);
  }
  fill_cofactors(tables, field);
  if (on_gpu) device_tables_ = DeviceVector<ResidueTables>({&tables, 1}, context_);
}

std::size_t ResidueBasis::size_for(FieldRef field, std::size_t terms) {
  // One bit keeps the sum below M / 2, and half a bit covers the rounding here.
  double missing = 2.0 * significant_bits(prime_of<kMaxLimbs>(field)) + std::bit_width(terms) + 1.5;
  std::size_t count = 0;
  for (; missing > 0; ++count) missing -= std::log2(word_primes().at(count));
  return count;
}

FieldRef ResidueBasis::word_field(std::size_t prime) { return {1, &word_primes().at(prime)}; }

void ResidueBasis::require_room(std::size_t count) const {
  const double bytes = static_cast<double>(count) * size() * sizeof(std::uint32_t);
  require_budget(context_, on_gpu_, bytes, "a product over a wide field");
}

ResiduePlanes ResidueBasis::allocate(std::size_t count) const {
  // An odd number of cache lines, so that one element's residues fall in different cache sets.
  constexpr std::size_t kLineWords = 32;
  ResiduePlanes planes{.count = count, .pitch = (ceil_div(count, kLineWords) | 1) * kLineWords};
  if (on_gpu_) {
    planes.device = DeviceBuffer(planes.pitch, size() * sizeof(std::uint32_t), context_);
    planes.data = static_cast<std::uint32_t*>(planes.device.data());
  } else {
    planes.host = std::make_unique_for_overwrite<std::uint32_t[]>(planes.pitch * size());
    planes.data = planes.host.get();
  }
  return planes;
}

ResiduePlanes ResidueBasis::split(const std::uint32_t* elements, std::size_t count) const {
  ResiduePlanes planes = allocate(count);
  const ResidueArrays arrays{const_cast<std::uint32_t*>(elements), planes.data, count,
                             planes.pitch};
  if (!on_gpu_) {
    convert_on_cpu<split_element, split_limbs>(*tables_, arrays, context_);
  } else if constexpr (kWithCuda) {
    launch_split(device_tables_.data(), arrays, context_);
  }
  return planes;
}

void ResidueBasis::join(std::uint32_t* elements, const ResiduePlanes& planes) const {
  const ResidueArrays arrays{elements, planes.data, planes.count, planes.pitch};
  if (!on_gpu_) {
    convert_on_cpu<join_element, join_limbs>(*tables_, arrays, context_);
  } else if constexpr (kWithCuda) {
    launch_join(device_tables_.data(), arrays, context_);
  }
}

}  // namespace camelot::detail
