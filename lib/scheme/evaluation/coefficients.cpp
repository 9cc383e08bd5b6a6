#include "scheme/evaluation/coefficients.hpp"

#include <algorithm>
#include <array>

#include "camelot/core/error.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "matrix/strassen_yates.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scheme/evaluation/coefficients.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

using Field = LaneField<kPointGroup>;

// L_r(x) is its weight times the product of x - q over the nodes before r and after r. That needs
// no inversion, and holds at the nodes too. The nodes are taken in runs, and the transform depth
// first, so the whole basis is never stored.
struct BasisTransform {
  Field field;
  Field::Words one;
  Field::Words gap;  // x - r, for the next node r.
  const std::uint32_t* weights;
  std::uint32_t* cofactors;  // For each run, the product of x - q over the later runs.
  std::size_t run;
  Field::Words before = one;  // The product of x - q over the nodes so far.
  std::size_t in_run = 0;
  Field::Words basis[kNodeRun] = {};

  void find_cofactors(std::size_t nodes) {
    auto last = gap;
    for (std::size_t r = 1; r < nodes; ++r) last = field.sub(last, one);
    auto product = one;
    for (std::size_t index = nodes / run; index-- > 0;) {
      Field::store(product, cofactors + index * kPointGroup);
      Field::Words partial[2] = {product, one};  // Two chains, to overlap their latencies.
      for (std::size_t i = 0; i < run; ++i, last = field.add(last, one)) {
        partial[i % 2] = field.mul(partial[i % 2], last);
      }
      product = field.mul(partial[0], partial[1]);
    }
  }

  void next_run() {
    for (std::size_t i = 0; i < run; ++i, gap = field.sub(gap, one)) {
      basis[i] = field.mul(before, Field::splat(*weights++));
      before = field.mul(before, gap);
    }
    auto after = Field::load(cofactors);
    cofactors += kPointGroup;
    auto back = gap;
    for (std::size_t i = run; i-- > 0;) {
      basis[i] = field.mul(basis[i], after);
      back = field.add(back, one);
      after = field.mul(after, back);
    }
  }

  // The basis values of the next `count` nodes, which divides the run.
  const Field::Words* next(std::size_t count) {
    if (in_run == 0) next_run();
    const auto* values = basis + in_run;
    in_run = in_run + count == run ? 0 : in_run + count;
    return values;
  }

  template <int kTable>
  HWY_INLINE void combine(const Field::Words* in, std::uint32_t* out, std::size_t stride) const {
#pragma GCC unroll 4
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      Field::Words sum;
      yates_step<kTable>(
          sum, quadrant, in, 1,
          [this](Field::Words& a, const Field::Words& b) HWY_ATTR { a = field.add(a, b); },
          [this](Field::Words& a, const Field::Words& b) HWY_ATTR { a = field.sub(a, b); });
      Field::store(sum, out + (4 * kTable + quadrant) * stride);
    }
  }

  template <int kTable>
  HWY_INLINE void combine_parts(const std::uint32_t* parts, std::uint32_t* out,
                                std::size_t size) const {
    for (std::size_t i = 0; i < size; i += kPointGroup) {
      Field::Words in[7];
#pragma GCC unroll 7
      for (std::size_t r = 0; r < 7; ++r) in[r] = Field::load(parts + (3 * r + kTable) * size + i);
      combine<kTable>(in, out + i, size);
    }
  }

  // Writes the three tables of the next 7^levels nodes.
  void tables(unsigned levels, std::uint32_t* out, std::uint32_t* scratch) {
    if (levels == 0) {
      for (int table = 0; table < 3; ++table) Field::store(one, out + table * kPointGroup);
    } else if (levels == 1) {
      const auto* in = next(7);
      combine<0>(in, out, kPointGroup);
      combine<1>(in, out, kPointGroup);
      combine<2>(in, out, kPointGroup);
    } else {
      const std::size_t size = kPointGroup << 2 * (levels - 1);
      for (std::size_t r = 0; r < 7; ++r)
        tables(levels - 1, scratch + 3 * r * size, scratch + 21 * size);
      combine_parts<0>(scratch, out, size);
      combine_parts<1>(scratch, out, size);
      combine_parts<2>(scratch, out, size);
    }
  }
};

}  // namespace

void compute_coefficients(Modulus field, unsigned levels, const std::uint32_t* weights,
                          const std::uint32_t* points, std::uint32_t* tables,
                          std::uint32_t* cofactors) {
  const std::size_t nodes = node_count(levels);
  for (std::size_t lane = 0; lane < kPointGroup; lane += Field::kLanes) {
    BasisTransform transform{
        Field(field), Field::splat(field.one()), Field::load(points + lane), weights,
        cofactors,    std::min(nodes, kNodeRun)};
    transform.find_cofactors(nodes);
    transform.tables(levels, tables + lane, tables + (3 * kPointGroup << 2 * levels));
  }
}

}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {

HWY_EXPORT(compute_coefficients);

std::vector<std::uint32_t> lagrange_weights(Modulus field, unsigned levels) {
  const std::size_t nodes = node_count(levels);
  if (field.prime() < nodes || field.prime() >> 31 != 0) {
    throw InvalidArgument(text("at {} levels the prime must be at least {} and below 2^31, got {}",
                               levels, nodes, field.prime()));
  }
  // The product is r! (R - 1 - r)!, negated if R - 1 - r is odd. R is odd.
  std::uint32_t factorial = field.one();
  for (std::uint32_t r = 1; r < nodes; ++r) factorial = field.mul(factorial, field.to_form(r));
  std::vector<std::uint32_t> weights(nodes);
  weights.back() = field.inv(factorial);
  for (auto r = nodes - 1; r > 0; --r) weights[r - 1] = field.mul(weights[r], field.to_form(r));
  for (std::size_t r = 0; 2 * r < nodes; ++r) {
    const auto size = field.mul(weights[r], weights[nodes - 1 - r]);
    weights[r] = weights[nodes - 1 - r] = r % 2 == 0 ? size : field.neg(size);
  }
  return weights;
}

double CpuCoefficients::seconds_per_group(unsigned levels) {
  return kProfile.scheme.node * node_count(levels);
}

CpuCoefficients::CpuCoefficients(Modulus field, unsigned levels,
                                 std::span<const std::uint32_t> weights)
    : field_(field),
      levels_(levels),
      weights_(weights),
      tables_(10 * kPointGroup << 2 * levels),  // 3 + 21/4 + 21/16 + ... tables.
      cofactors_(kPointGroup * ceil_div(weights.size(), kNodeRun)) {}

void CpuCoefficients::compute(std::span<const std::uint32_t> points) {
  std::array<std::uint32_t, kPointGroup> forms{};
  std::ranges::transform(points, forms.begin(), [&](std::uint32_t x) { return field_.to_form(x); });
  HWY_DYNAMIC_DISPATCH(compute_coefficients)(field_, levels_, weights_.data(), forms.data(),
                                             tables_.data(), cofactors_.data());
}

}  // namespace camelot::detail
#endif
