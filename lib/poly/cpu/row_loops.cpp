#include "poly/cpu/row_loops.hpp"

#include <algorithm>
#include <cmath>
#include <memory_resource>
#include <span>
#include <vector>

#include "poly/host_euclid.hpp"
#include "poly/limb/rounding.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poly/cpu/row_loops.cpp"
#include <hwy/foreach_target.h>

#include "poly/limb/limb_sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

using poly_cpu::Division;
using poly_cpu::Evaluation;

Degrees euclid_words(Modulus modulus, const EuclidSteps& job) {
  using Field = WidestField;
  const Field shared(modulus);
  const auto combine = [&](std::uint32_t scale, std::uint32_t factor, std::uint32_t later) {
    return [=, &shared](std::uint32_t* target, const std::uint32_t* source,
                        std::size_t count) HWY_ATTR {
      // Copies, which no store can change.
      const Field field = shared;
      const Field::Words weights[] = {Field::splat(scale), Field::splat(factor),
                                      Field::splat(later)};
      for (std::size_t i = 0; i < count; i += Field::kLanes) {
        Field::store(field.cross(Field::load(target + i), weights[0], Field::load(source + i),
                                 weights[1], Field::load(source + i - 1), weights[2]),
                     target + i);
      }
    };
  };
  return host_euclid_steps<true>(WordArithmetic(modulus), job, combine);
}

Degrees euclid_limbs(const LimbArithmetic& scalar, const EuclidSteps& job) {
#ifdef CAMELOT_FLOAT_LANES
  const double inverse = 1 / static_cast<double>(scalar.raw.prime);
  const auto combine = [&](std::uint64_t scale, std::uint64_t factor,
                           std::uint64_t later) HWY_ATTR {
    const LimbModulus<false> field = scalar.raw;
    const std::array shared{LimbWeights(field, inverse, scale),
                            LimbWeights(field, inverse, field.sub(0, factor)),
                            LimbWeights(field, inverse, field.sub(0, later))};
    return [=](std::uint32_t* target, const std::uint32_t* source, std::size_t count) HWY_ATTR {
      // Copies, which no store can change.
      const std::array weights = shared;
      const std::uint64_t prime = field.prime;
      auto* to = reinterpret_cast<std::uint64_t*>(target);
      const auto* from = reinterpret_cast<const std::uint64_t*>(source);
      for (std::size_t i = 0; i < count; i += kLimbLanes) {
        LimbSum sum;
        weights[0].accumulate(sum, LimbHalves(hn::LoadU(LimbTag(), to + i)));
        weights[1].accumulate(sum, LimbHalves(hn::LoadU(LimbTag(), from + i)));
        weights[2].accumulate(sum, LimbHalves(hn::LoadU(LimbTag(), from + i - 1)));
        hn::StoreU(remainders(sum, prime), LimbTag(), to + i);
      }
    };
  };
  return host_euclid_steps<true>(scalar, job, combine);
#else
  return dividing_euclid_steps(scalar, job);
#endif
}

Degrees euclid_rows(FieldRef field, const EuclidSteps& job) {
  return field.words == 1 ? euclid_words(field.word_modulus(), job)
                          : euclid_limbs(LimbArithmetic(field), job);
}

// Horner's rule.
void evaluate_words(Modulus modulus, const Evaluation job) {
  using Field = WidestField;
  constexpr std::size_t kChains = 4;  // One alone would wait for each product.
  constexpr std::size_t kGroup = kChains * Field::kLanes;
  const Field field(modulus);
  for (std::size_t first = 0; first < job.points.size; first += kGroup) {
    const std::size_t some = std::min(kGroup, job.points.size - first);
    HWY_ALIGN std::uint32_t lanes[kGroup] = {};
    std::copy_n(job.points.words + first, some, lanes);
    Field::Words sums[kChains];
    for (auto& sum : sums) sum = Field::splat(job.f.words[job.f.size - 1]);
    for (std::size_t k = job.f.size - 1; k-- > 0;) {
      CAMELOT_UNROLL
      for (std::size_t j = 0; j < kChains; ++j) {
        sums[j] = field.add(field.mul(sums[j], Field::load(lanes + j * Field::kLanes)),
                            Field::splat(job.f.words[k]));
      }
    }
    for (std::size_t j = 0; j < kChains; ++j) Field::store(sums[j], lanes + j * Field::kLanes);
    std::copy_n(lanes, some, job.values + first);
  }
}

#ifdef CAMELOT_FLOAT_LANES
// Horner's rule on blocks of coefficients, each of which is one sum over the point's first powers.
void evaluate_limbs(const LimbArithmetic& scalar, const Evaluation job) {
  constexpr std::size_t kLongestBlock = 32;
  const std::size_t block = std::min<std::size_t>(std::sqrt(job.f.size), kLongestBlock);
  const double inverse = 1 / static_cast<double>(scalar.raw.prime);
  std::vector<LimbWeights> weights;
  weights.reserve(job.f.size);
  for (std::size_t k = 0; k < job.f.size; ++k)
    weights.push_back({scalar.raw, inverse, scalar.load(job.f.words, k)});

  const LimbLaneField<false> field(scalar.raw);
  const Limbs lifted_one = splat_limb(scalar.lift(scalar.one()));
  const Limbs lifter = splat_limb(scalar.lift(scalar.lift(scalar.one())));
  const auto* points = reinterpret_cast<const std::uint64_t*>(job.points.words);
  for (std::size_t i = 0; i < job.points.size; i += kLimbLanes) {
    const std::size_t some = std::min(kLimbLanes, job.points.size - i);
    // Each power is the product of two of half its exponent, so few wait for each other.
    Limbs powers[kLongestBlock + 1];
    powers[0] = lifted_one;
    powers[1] = field.mul(load_first_limbs(points + i, some), lifter);
    for (std::size_t k = 2; k <= block; ++k)
      powers[k] = field.mul(powers[k / 2], powers[k - k / 2]);
    LimbHalves halves[kLongestBlock];
    for (std::size_t k = 0; k < block; ++k) halves[k] = LimbHalves(powers[k]);
    Limbs value = splat_limb(0);
    for (std::size_t end = job.f.size; end != 0;) {
      const std::size_t begin = (end - 1) / block * block;
      LimbSum sum;
      for (std::size_t k = begin; k < end; ++k) weights[k].accumulate(sum, halves[k - begin]);
      value = field.add(field.mul(value, powers[block]), remainders(sum, scalar.raw.prime));
      end = begin;
    }
    store_first_limbs(value, reinterpret_cast<std::uint64_t*>(job.values) + i, some);
  }
}

// A polynomial between zeros, so that any vector that overlaps it can be loaded.
class PaddedRow {
 public:
  PaddedRow(std::size_t length, std::pmr::memory_resource* memory)
      : length_(length), store_(length + 2 * kLimbLanes, memory) {}

  HWY_INLINE void set(std::size_t i, Limbs x) { hn::StoreU(x, LimbTag(), &store_[kLimbLanes + i]); }

  // The vector that ends before x^end, of the product with the polynomial of these weights.
  [[nodiscard]] HWY_INLINE Limbs product(std::span<const LimbWeights> weights, std::size_t end,
                                         std::uint64_t prime) const {
    LimbSum sum;
    const std::size_t reach = length_ + kLimbLanes - 1;
    for (std::size_t j = end - std::min(end, reach); j < std::min(weights.size(), end); ++j)
      weights[j].accumulate(sum, LimbHalves(load_once(&store_[end - j])));
    return remainders(sum, prime);
  }

 private:
  std::size_t length_;
  std::pmr::vector<std::uint64_t> store_;
};

// From the top, the quotient is the series a / b. With h the first vector of 1 / b, it is also
// (a h) / (b h), where b h is 1 and then zeros, so that a vector's terms do not depend on each
// other.
void divide_limbs(const LimbArithmetic& scalar, const Division job) {
  const std::uint64_t prime = scalar.raw.prime;
  const double inverse = 1 / static_cast<double>(prime);
  const LimbLaneField<false> field(scalar.raw);
  const std::size_t length = job.a.size - job.b.size + 1;
  std::byte stack[8192];  // Enough for the divisions that the heap would slow.
  std::pmr::monotonic_buffer_resource memory(stack, sizeof stack);
  std::pmr::vector<std::uint64_t> store(job.a.size + job.b.size + 2 * kLimbLanes, &memory);
  std::uint64_t* a = store.data();
  std::uint64_t* b = a + job.a.size + kLimbLanes;
  for (std::size_t i = 0; i < job.a.size; ++i) a[i] = scalar.load(job.a.words, job.a.size - 1 - i);
  for (std::size_t i = 0; i < job.b.size; ++i) b[i] = scalar.load(job.b.words, job.b.size - 1 - i);

  std::uint64_t h[kLimbLanes] = {scalar.lift(scalar.inv(b[0]))};  // Lifted.
  std::uint64_t monic[kLimbLanes];
  std::pmr::vector<LimbWeights> of_h(&memory);
  of_h.reserve(kLimbLanes);
  for (std::size_t i = 0; i < kLimbLanes; ++i) {
    monic[i] = scalar.lift(scalar.raw.mul(b[i], h[0]));
    for (std::size_t j = 0; j < i; ++j)
      h[i] = scalar.raw.sub(h[i], scalar.raw.mul(h[j], monic[i - j]));
    of_h.push_back({scalar.raw, inverse, h[i]});
  }

  // A weight times a row is a raw product, so the rows that meet the quotient are lifted.
  const Limbs lifter = splat_limb(scalar.lift(scalar.lift(scalar.one())));
  PaddedRow dividend(length, &memory);
  PaddedRow divisor(job.b.size, &memory);
  PaddedRow flattened(job.b.size + kLimbLanes - 1, &memory);
  for (std::size_t i = 0; i < length; i += kLimbLanes) dividend.set(i, hn::LoadU(LimbTag(), a + i));
  for (std::size_t i = 0; i < job.b.size; i += kLimbLanes)
    divisor.set(i, field.mul(hn::LoadU(LimbTag(), b + i), lifter));
  for (std::size_t i = kLimbLanes; i < std::min(length, job.b.size + kLimbLanes - 1);
       i += kLimbLanes)
    flattened.set(i, divisor.product(of_h, i + kLimbLanes, prime));

  std::pmr::vector<LimbWeights> quotient(&memory);
  quotient.reserve(length);
  HWY_ALIGN std::uint64_t lanes[kLimbLanes];
  // The part of a vector comes first, where it sums the fewest terms.
  for (std::size_t end = (length - 1) % kLimbLanes + 1; end <= length; end += kLimbLanes) {
    hn::Store(
        field.sub(dividend.product(of_h, end, prime), flattened.product(quotient, end, prime)),
        LimbTag(), lanes);
    for (std::size_t k = quotient.size(); k < end; ++k) {
      const std::uint64_t term = lanes[k + kLimbLanes - end];
      scalar.store(job.quotient, length - 1 - k, term);
      quotient.push_back({scalar.raw, inverse, term});
    }
  }
  if (job.remainder == nullptr) return;
  for (std::size_t i = length; i < job.a.size; i += kLimbLanes) {
    hn::StoreU(
        field.sub(hn::LoadU(LimbTag(), a + i), divisor.product(quotient, i + kLimbLanes, prime)),
        LimbTag(), a + i);
  }
  for (std::size_t i = 0; i + 1 < job.b.size; ++i)
    scalar.store(job.remainder, i, a[job.a.size - 1 - i]);
}
#endif

// Long division, a row of the divisor at a time.
void divide_words(Modulus modulus, const Division job) {
  using Field = WidestField;
  const Field field(modulus);
  const std::size_t degree = job.b.size - 1;
  // The rest keeps to aligned vectors, and the divisor slides over it between zeros.
  std::vector<std::uint32_t> store(degree + job.a.size + 3 * Field::kLanes);
  std::uint32_t* divisor = store.data() + Field::kLanes;
  std::uint32_t* rest = divisor + degree + Field::kLanes;
  std::copy_n(job.b.words, degree, divisor);
  std::copy_n(job.a.words, job.a.size, rest);
  const std::uint32_t inverse = modulus.inv(job.b.words[degree]);
  for (std::size_t k = job.a.size - degree; k-- > 0;) {
    const Field::Words factor =
        Field::splat(job.quotient[k] = modulus.mul(rest[k + degree], inverse));
    for (std::size_t i = round_up(k + degree, Field::kLanes); i > k;) {
      i -= Field::kLanes;
      Field::store(
          field.sub(Field::load(rest + i), field.mul(Field::load(divisor + i - k), factor)),
          rest + i);
    }
  }
  if (job.remainder != nullptr) std::copy_n(rest, degree, job.remainder);
}

void divide_rows(FieldRef field, const Division& job) {
#ifdef CAMELOT_FLOAT_LANES
  if (field.words == 2) return divide_limbs(LimbArithmetic(field), job);
#endif
  divide_words(field.word_modulus(), job);
}

void evaluate_rows(FieldRef field, const Evaluation& job) {
#ifdef CAMELOT_FLOAT_LANES
  if (field.words == 2) return evaluate_limbs(LimbArithmetic(field), job);
#endif
  evaluate_words(field.word_modulus(), job);
}

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {

HWY_EXPORT(divide_rows);
HWY_EXPORT(euclid_rows);
HWY_EXPORT(evaluate_rows);

Degrees poly_cpu::vector_euclid_steps(FieldRef field, const EuclidSteps& job) {
  const NearestRounding rounding;
  return HWY_DYNAMIC_DISPATCH(euclid_rows)(field, job);
}

void poly_cpu::vector_divide(FieldRef field, const Division& job) {
  const NearestRounding rounding;
  HWY_DYNAMIC_DISPATCH(divide_rows)(field, job);
}

void poly_cpu::vector_evaluate(FieldRef field, const Evaluation& job) {
  const NearestRounding rounding;
  HWY_DYNAMIC_DISPATCH(evaluate_rows)(field, job);
}

}  // namespace camelot::detail
#endif
