// Polynomials and transform plans at every width, against GMP, on both sides of each cut-off.
#include <hwy/targets.h>

#include <bit>

#include "camelot/core/error.hpp"
#include "camelot/poly/dynamic_poly.hpp"
#include "camelot/poly/gcd.hpp"
#include "field/exact_field.hpp"
#include "support/test.hpp"

using namespace camelot;
using namespace camelot::test;

namespace {

using Lengths = std::vector<std::pair<std::size_t, std::size_t>>;

DynamicPoly poly_of(const ExactField& exact, const Integers& f) {
  return DynamicPoly(exact.vector(f));
}

Integers exact_product(const ExactField& exact, const Integers& a, const Integers& b) {
  Integers c(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j)
      mpz_addmul(c[i + j].get_mpz_t(), a[i].get_mpz_t(), b[j].get_mpz_t());
  }
  for (mpz_class& x : c) x = exact.mod(x);
  return c;
}

std::size_t reversed_index(std::size_t i, std::size_t length) {
  return length == 1 ? 0 : i % 2 * (length / 2) + reversed_index(i / 2, length / 2);
}

// A batch with the caller's root and a coset, and a plain transform, in both orders. Some values
// are checked by Horner's rule, and a random combination of them all by a closed form.
void check_plan(const ExactField& exact, std::size_t length, std::size_t batch) {
  CAPTURE(exact.p.get_str(), length, batch);
  const mpz_class usual = integer_of(DynamicNttPlan(exact.field, length).root().value());
  for (const bool plain : {true, false}) {
    const mpz_class root = plain ? usual : exact.power(usual, 11);
    const mpz_class shift = plain ? 1 : 7;
    const Integers all = exact.random(length * batch, length);
    const DynamicVector coefficients = exact.vector(all);
    const Integers last(all.end() - length, all.end());
    Integers natural;
    for (const NttOrder order : {NttOrder::natural, NttOrder::bit_reversed}) {
      const DynamicNttPlan plan =
          plain ? DynamicNttPlan(exact.field, length, {.order = order})
                : DynamicNttPlan(exact.field, length,
                                 {exact.element(root), exact.element(shift), order});
      DynamicVector data = coefficients;
      plan.forward(data, context());
      Integers values = integers_of(data);
      REQUIRE(exact.same(data, values));
      values.erase(values.begin(), values.end() - length);
      if (order == NttOrder::natural) natural = values;
      for (std::size_t i = 0; order != NttOrder::natural && i < length; ++i) {
        if (values[i] != natural[reversed_index(i, length)]) FAIL("position " << i);
      }
      plan.inverse(data, context());
      REQUIRE((data == coefficients));
    }
    // With z = root^-j, the values as a polynomial give n * shift^j * coefficient j.
    for (const std::size_t j : {length - 1, length / 3}) {
      REQUIRE((natural[j] == exact.value(last, shift * exact.power(root, j))));
      REQUIRE((exact.value(natural, exact.inverse(exact.power(root, j))) ==
               exact.mod(last[j] * length * exact.power(shift, j))));
    }
  }
}

template <class F>
void check_typed() {
  const ExactField exact(to_string(Natural(F::modulus())));
  const auto typed = [](const Integers& values) {
    std::vector<F> elements;
    for (const mpz_class& x : values) elements.emplace_back(natural_of(x));
    return elements;
  };
  for (const std::size_t length : {16, 300}) {
    const Integers a = exact.random(length, 1);
    const Integers b = exact.random(length, 2);
    const Poly<F> f(typed(a));
    const Poly<F> g(typed(b));
    const Poly<F> product = multiply(f, g, context());
    REQUIRE((product.coefficients() == typed(exact_product(exact, a, b))));
    REQUIRE((quorem(product + 5, g, context()).quotient == f));
    REQUIRE((gcd(product, f.pow(2, context()), context()) == f / f.leading()));
    REQUIRE((pow_mod(f, 2, g, context()) == f * f % g));
  }
  for (const std::size_t length : {2, 128, 8192}) {
    if ((exact.p - 1) % length != 0) continue;
    const Integers a = exact.random(length, 3);
    std::vector<F> data = typed(a);
    const NttPlan<F> plan(length, {.coset = F(5)});
    const auto run = [&](auto span) { plan.forward(span, context()); };
    if (context().device == Device::gpu) {
      DeviceVector<F> on_gpu(data);
      run(on_gpu.span());
      data = on_gpu.to_host();
    } else {
      run(std::span(data));
    }
    REQUIRE(data[1] == F(natural_of(exact.value(a, 5 * integer_of(plan.root().value())))));
    plan.inverse(data, context());
    REQUIRE((data == typed(a)));
  }
}

}  // namespace

TEST_CASE("products match GMP round the cut-offs of short inputs", "[poly][device]") {
  for (const char* prime : {kPrime31, kPrime33, kLargest64, kBls381Scalars}) {
    const ExactField exact(prime);
    for (const auto& [m, n] : Lengths{{1, 1},
                                      {16, 16},
                                      {20, 20},
                                      {20, 21},
                                      {44, 45},
                                      {45, 45},
                                      {126, 126},
                                      {127, 127},
                                      {150, 150},
                                      {170, 170},
                                      {4200, 130}}) {
      CAPTURE(prime, m, n);
      for (const auto& [a, b] : {std::pair(exact.random(m, 1), exact.random(n, 2)),
                                 std::pair(Integers(m, exact.p - 1), Integers(n, exact.p - 1))}) {
        REQUIRE(exact.same(multiply(poly_of(exact, a), poly_of(exact, b), context()).coefficients(),
                           exact_product(exact, a, b)));
      }
    }
  }
}

TEST_CASE("division, the GCD and points at every width", "[poly][device]") {
  for (const char* prime : {kPrime31, kPrime33, kLargest64, kBls381Scalars}) {
    const ExactField exact(prime);
    const auto random = [&](std::size_t length, int seed) {
      return poly_of(exact, exact.random(length, seed));
    };
    Lengths lengths{{1, 1}, {3, 9}, {24, 24}, {70, 71}, {71, 71}, {90, 120}, {2, 300}, {320, 320}};
    if ((exact.p >> 64) == 0)
      lengths.insert(lengths.end(), {{900, 1000}, {1900, 2000}, {2050, 2100}});
    for (const auto& [m, n] : lengths) {
      CAPTURE(prime, m, n);
      const DynamicPoly a = random(m, 1);
      const DynamicPoly b = random(n, 2);
      const DynamicPoly rest = random(n - 1, 3);
      const auto [quotient, remainder] = quorem(a * b + rest, b, context());
      REQUIRE((quotient == a && remainder == rest && (a * b + rest) % b == rest && a * b / a == b));

      const DynamicPoly x = a * b;
      const DynamicPoly y = a * (b + exact.field(1));
      const auto [divisor, s, t] = xgcd(x, y, context());
      REQUIRE((divisor == a / a.leading() && s * x + t * y == divisor &&
               gcd(x, y, context()) == divisor));
      const DynamicPoly z = a * (b * random(2, 4) + rest);  // A full sequence of remainders.
      const DynamicBezout full = xgcd(x, z, context());
      REQUIRE((full.s * x + full.t * z == full.value && (x % full.value).is_zero() &&
               (z % full.value).is_zero() && gcd(x, z, context()) == full.value));

      Integers points(n);
      for (std::size_t i = 0; i < n; ++i) points[i] = i * i + 3;
      const DynamicVector values = evaluate(b, exact.vector(points), context());
      REQUIRE(values[n / 2] == exact.element(exact.value(exact.random(n, 2), points[n / 2])));
      REQUIRE(values[n - 1] == b(exact.element(points.back())));
      REQUIRE((interpolate(exact.vector(points), values, context()) == b));
    }
  }
}

TEST_CASE("powers of a polynomial, and sums with a scalar", "[poly][device]") {
  for (const char* prime : {"101", kGoldilocksPrime}) {
    const ExactField exact(prime);
    const DynamicField& k = exact.field;
    const Integers f = exact.random(9, 1);
    const DynamicPoly modulus = poly_of(exact, exact.random(6, 2));
    Integers power{1};
    for (int e = 0; e < 12; ++e, power = exact_product(exact, power, f)) {
      REQUIRE(exact.same(poly_of(exact, f).pow(e, context()).coefficients(), power));
      REQUIRE(pow_mod(poly_of(exact, f), e, modulus, context()) == poly_of(exact, power) % modulus);
    }
    const DynamicPoly x(k, {0, 1});
    CHECK(pow_mod(x, k.modulus(), DynamicPoly(k, {2, -3, 1}), context()) == x);  // Fermat.
    CHECK(pow_mod(x, 0, DynamicPoly(k, {5}), context()).is_zero());
    CHECK(DynamicPoly(k).pow(0, context()) == DynamicPoly(k, {1}));
    CHECK(DynamicPoly(k).pow(k.modulus(), context()).is_zero());
    CHECK(to_string(k(4) - derivative(x * x * x) * k(-1) + x) == "3*x^2 + x + 4");
    CHECK(inverse_series(k(1) - x, 3, context()) == DynamicPoly(k, {1, 1, 1}));
    CHECK_THROWS_WITH(x.pow(1 << 30), mentions("coefficients"));
    CHECK_THROWS_WITH(pow_mod(x, 2, DynamicPoly(k)), mentions("zero polynomial"));
    CHECK_THROWS_WITH(x * DynamicPoly(DynamicField(7), {1}), mentions("moduli differ"));
  }
  using P = Poly<Zp<7>>;
  P f{1, 2};
  f += {0, 1};
  f -= {1};
  CHECK((f + 1 == P{1, 3} && 1 - f == P{1, 4} && Zp<7>(2) + f - 2 == f && (P{3} - 3).is_zero()));
}

TEST_CASE("plans give the values at the caller's points, at every width", "[poly][device]") {
  for (const char* prime : {kPrime31, kPrime32, kPrime62, kGoldilocksPrime, kBls381Scalars}) {
    const ExactField exact(prime);
    for (const std::size_t length : {1, 2, 32, 64, 512, 1024}) check_plan(exact, length, 3);
    check_plan(exact, 8192, 2);
  }
  for (const unsigned bits : {65, 226, 256, 384, 893, 894, 1024}) {
    check_plan(ExactField(transform_prime(bits)), 512, 1);
  }
}

TEST_CASE("long transforms agree on one thread, on several, and on the device", "[poly][device]") {
  for (const char* prime : {kPrime31, kPrime32, kPrime62, kGoldilocksPrime, kBls381Scalars}) {
    const ExactField exact(prime);
    const std::size_t length = (context().device == Device::gpu ? 4 : 1)
                               << ((exact.p >> 64) == 0 ? 19 : 15);
    CAPTURE(prime, length);
    std::vector<std::uint64_t> words(length);
    for (std::size_t i = 0; i < length; ++i) words[i] = i * i * 0x9e3779b97f4a7c15 + 1;
    const DynamicVector coefficients(exact.field, words);
    const DynamicNttPlan plan(exact.field, length);
    DynamicVector alone = coefficients;
    DynamicVector shared = coefficients;
    const Context team{.device = context().device, .threads = 3};
    plan.forward(alone, {.device = Device::cpu, .threads = 1});
    plan.forward(shared, team);
    REQUIRE((alone == shared));
    REQUIRE(alone[12345] == DynamicPoly(coefficients)(plan.root().pow(12345)));
    plan.inverse(shared, team);
    REQUIRE((shared == coefficients));
  }
}

TEST_CASE("plans are the same in every instruction set", "[poly]") {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const char* prime : {kPrime32, kPrime62, kGoldilocksPrime, kBls381Scalars})
      check_plan(ExactField(prime), 256, 1);
    check_plan(ExactField(transform_prime(384)), 64, 1);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("fields that fold take the same paths", "[poly][device]") {
  check_typed<Zp<0xffffffff00000001>>();
  check_typed<Zp<0x1fffffffffffffff>>();
  check_typed<Zp<0x7ffffffffffffffffffffffffff30001_p>>();
}

TEST_CASE("a plan refuses what it cannot do", "[poly]") {
  using F = Zp<17>;
  CHECK_THROWS_WITH(NttPlan<F>(6), mentions("power of two"));
  CHECK_THROWS_WITH(NttPlan<F>(32), mentions("has length 16"));
  CHECK_THROWS_WITH(NttPlan<F>(8, {.root = F(4)}), mentions("order exactly 8, and 4"));
  CHECK_THROWS_WITH(NttPlan<F>(8, {.root = F(3)}), mentions("order exactly 8, and 3"));
  CHECK_THROWS_WITH(NttPlan<F>(8, {.coset = F(0)}), mentions("must not be 0"));
  std::vector<F> data(12);
  CHECK_THROWS_WITH(NttPlan<F>(8).forward(data), mentions("12 elements"));
  CHECK_THROWS_WITH(DynamicNttPlan(DynamicField(17), 2, {.root = DynamicField(5)(4)}),
                    mentions("moduli differ"));
}

TEST_CASE("the usual root is a power of the least non-residue", "[poly]") {
  std::vector<std::string> primes{"22000801", kPrime31, kPrime33, kLargest64, kBls381Scalars};
  for (mpz_class p = 3; p < 3000; mpz_nextprime(p.get_mpz_t(), p.get_mpz_t()))
    primes.push_back(p.get_str());
  for (const auto& prime : primes) {
    const ExactField exact(prime);
    mpz_class least = 2;
    while (mpz_legendre(least.get_mpz_t(), exact.p.get_mpz_t()) == 1) ++least;
    const std::size_t length = std::size_t{1} << std::min(20UL, mpz_scan1(exact.p.get_mpz_t(), 1));
    CAPTURE(prime);
    REQUIRE(DynamicNttPlan(exact.field, length).root().value() ==
            natural_of(exact.power(least, (exact.p - 1) / length)));
  }
}
