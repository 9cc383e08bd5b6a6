// The methods that only long operands reach: the CPU's for Goldilocks, and the GPU's long
// transforms and pipeline of Euclid's steps.
#include <hwy/targets.h>

#include <cfenv>
#include <random>

#include "camelot/poly/gcd.hpp"
#include "camelot/poly/ntt.hpp"
#include "camelot/poly/ntt_plan.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

const Context kOnCpu{.device = Device::cpu};

template <class F>
Poly<F> seeded_poly(std::size_t length, std::uint64_t seed) {
  std::mt19937_64 generator(seed);
  return Poly<F>::random(length, generator);
}

using Goldilocks = Zp<0xffffffff00000001>;

// One value by Horner's rule, and a combination of all the values by its closed form.
void check_goldilocks(const std::vector<Goldilocks>& coefficients, std::uint64_t root_power) {
  const std::size_t length = coefficients.size();
  CAPTURE(length, root_power);
  const Goldilocks root = ntt_root<Goldilocks>(length).pow(root_power);
  const NttPlan<Goldilocks> plan(length, {.root = root});
  auto data = coefficients;
  plan.forward(data, kOnCpu);
  const std::size_t j = length / 3;
  REQUIRE(data[j] == Poly<Goldilocks>(coefficients)(root.pow(j)));
  REQUIRE(Poly<Goldilocks>(data)(root.pow(j).inv()) == coefficients[j] * length);
  plan.inverse(data, kOnCpu);
  REQUIRE((data == coefficients));
}

TEST_CASE("Goldilocks in doubles, with every shape of rounds and the largest digits", "[poly]") {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (std::size_t length = 512; length <= 1 << 13; length *= 2)
      check_goldilocks(seeded_poly<Goldilocks>(length, length).coefficients(), 1);
    for (const std::uint64_t word : {0xffffffff00000000, 0xfffeffffffffffff})
      check_goldilocks(std::vector(1024, Goldilocks(word)), 1);
  }
  hwy::SetSupportedTargetsForTest(0);
  for (std::uint64_t root_power = 1; root_power < 32; root_power += 2)
    check_goldilocks(seeded_poly<Goldilocks>(2048, root_power).coefficients(), root_power);
  REQUIRE(std::fesetround(FE_UPWARD) == 0);
  // Three rounds. A few terms make every value known, and need no slow loop here.
  std::vector<Goldilocks> data(1 << 21);
  const std::size_t exponents[] = {0, 1, 54321, 1234567, data.size() - 1};
  for (const std::size_t i : exponents) data[i] = Goldilocks(3).pow(i);
  ntt(data, NttOrder::natural, kOnCpu);
  const Goldilocks root = ntt_root<Goldilocks>(data.size());
  for (std::size_t k = 0; k < data.size(); k += 9973) {
    Goldilocks value;
    for (const std::size_t i : exponents) value += (3 * root.pow(k)).pow(i);
    REQUIRE(data[k] == value);
  }
  CHECK(std::fegetround() == FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

TEST_CASE("the GPU's long transforms give the CPU's values", "[.][gpu]") {
  using F = Zp<2113929217>;
  const auto words = seeded_poly<F>((1 << 25) + 1, 1).coefficients();
  // The last starts off a vector's boundary.
  for (const auto& [levels, batch, first] :
       {std::tuple{21, 3, 0}, {22, 1, 0}, {23, 1, 0}, {24, 1, 0}, {25, 1, 0}, {21, 1, 1}}) {
    CAPTURE(levels, batch, first);
    const NttPlan<F> plan(1 << levels, {.order = NttOrder::bit_reversed});
    const std::vector coefficients(words.begin(), words.begin() + first + (batch << levels));
    auto expected = coefficients;
    plan.forward(std::span(expected).subspan(first), kOnCpu);
    DeviceVector<F> data(coefficients);
    const DeviceSpan<F> part(data.data() + first, batch << levels);
    plan.forward(part);
    REQUIRE((data.to_host() == expected));
    plan.inverse(part);
    REQUIRE((data.to_host() == coefficients));
  }
}

template <class F>
void check_pipeline() {
  // Round one launch's steps, and several launches.
  for (const auto& [length, stop] : {std::pair{4092, 0}, {4093, 0}, {9000, 4321}, {20000, 0}}) {
    CAPTURE(F::modulus(), length, stop);
    const Poly<F> common = seeded_poly<F>(length / 100, 1);
    const Poly<F> a = common * seeded_poly<F>(length + 1 - length / 100, 2);
    const Poly<F> b = common * seeded_poly<F>(length + 1 - length / 100, 3);
    const auto [above, below] = half_gcd(a, b, stop, test::context());
    Context tight = test::context();
    tight.memory_budget = 40000000;
    REQUIRE((half_gcd(a, b, stop, tight).second.t == below.t));
    const auto expected = half_gcd(a, b, stop, kOnCpu);
    REQUIRE((above.s == expected.first.s && above.t == expected.first.t));
    REQUIRE((below.s == expected.second.s && below.t == expected.second.t));
  }
}

TEST_CASE("the GPU's half-GCD gives the CPU's cofactors", "[.][gpu]") {
  check_pipeline<Zp<3>>();
  check_pipeline<Zp<2147483647>>();
  check_pipeline<Zp<4294967291>>();
  check_pipeline<Zp<4179340454199820289>>();
  check_pipeline<Goldilocks>();
}

}  // namespace
}  // namespace camelot
