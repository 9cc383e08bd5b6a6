// Series, roots and resultants, against their definitions in GMP's integers.
#include <algorithm>

#include "camelot/poly/dynamic_poly.hpp"
#include "camelot/poly/gcd.hpp"
#include "camelot/poly/points.hpp"
#include "camelot/poly/roots.hpp"
#include "camelot/poly/series.hpp"
#include "field/exact_field.hpp"
#include "support/polynomials.hpp"
#include "support/test.hpp"

using namespace camelot;
using namespace camelot::test;

namespace {

// By the recurrence n g_n = sum of k f_k g_(n-k).
Integers exact_exponential(const ExactField& exact, const Integers& f, std::size_t terms) {
  Integers g(terms, 1);
  Integers slope(f.size());
  for (std::size_t k = 0; k < f.size(); ++k) slope[k] = f[k] * k;
  for (std::size_t n = 1; n < terms; ++n) {
    mpz_class sum;
    for (std::size_t k = 1; k <= n && k < f.size(); ++k)
      mpz_addmul(sum.get_mpz_t(), slope[k].get_mpz_t(), g[n - k].get_mpz_t());
    g[n] = exact.mod(sum * exact.inverse(n));
  }
  return g;
}

// By res(a, b) = (-1)^(deg a deg b) lead(b)^(deg a - deg r) res(b, r), where r is a mod b.
mpz_class exact_resultant(const ExactField& exact, Integers a, Integers b) {
  mpz_class product = 1;
  while (b.size() > 1) {
    const std::size_t before = a.size();
    const mpz_class inverse = exact.inverse(b.back());
    while (!a.empty() && (a.size() >= b.size() || a.back() == 0)) {
      const mpz_class factor = exact.mod(a.back() * inverse);
      for (std::size_t i = 1; factor != 0 && i <= b.size(); ++i)
        a.end()[-i] = exact.mod(a.end()[-i] - factor * b.end()[-i]);
      a.pop_back();
    }
    if (a.empty()) return 0;
    product *= exact.power(b.back(), before - a.size());
    product = exact.mod(before % 2 == 0 && b.size() % 2 == 0 ? -product : product);
    std::swap(a, b);
  }
  return exact.mod(product * exact.power(b[0], a.size() - 1));
}

}  // namespace

TEST_CASE("the exponential obeys its recurrence, and the logarithm undoes it", "[poly][device]") {
  for (const char* prime : {"3", "257", kPrime31, kLargest64, kBls381Scalars}) {
    const ExactField exact(prime);
    for (const std::size_t terms : {0, 1, 2, 3, 4, 7, 64, 65, 97, 257, 700}) {
      if (terms > exact.p) continue;
      for (const std::size_t length : {std::size_t{3}, terms + 2}) {
        CAPTURE(prime, terms, length);
        Integers f = exact.random(length, terms);
        f[0] = 0;
        const DynamicPoly g(exact.vector(exact_exponential(exact, f, terms)));
        REQUIRE((exp_series(DynamicPoly(exact.vector(f)), terms, context()) == g));
        f.resize(terms);
        if (terms != 0) REQUIRE((log_series(g, terms, context()) == DynamicPoly(exact.vector(f))));
      }
    }
  }
  using P = Poly<Zp<7>>;
  CHECK(log_series(P{1, -1}, 7) == P{0, 6, 3, 2, 5, 4, 1});  // -1 / k.
  CHECK((exp_series(P(), 5) == P{1} && log_series(P{1}, 5).is_zero() &&
         log_series(P{1}, 0).is_zero()));
  CHECK_THROWS_WITH(exp_series(P{0, 1}, 8), mentions("does not exist to 8 terms modulo 7"));
  CHECK_THROWS_WITH(log_series(P{1, 1}, 8), mentions("divide by 7"));
  CHECK_THROWS_WITH(exp_series(P{2, 1}, 3), mentions("must be 0, got 2"));
  CHECK_THROWS_WITH(log_series(P(), 3), mentions("must be 1, got 0"));
}

TEST_CASE("roots are those that a search finds, or that were planted", "[poly][device]") {
  for (const char* prime : {"3", "5", "101"}) {
    const ExactField exact(prime);
    for (const std::size_t length : {1, 2, 3, 4, 5, 6, 7, 40, 300}) {
      const Integers f = exact.random(length, length);
      Integers expected;
      for (mpz_class x = 0; x < exact.p; ++x) {
        if (exact.value(f, x) == 0) expected.push_back(x);
      }
      REQUIRE(exact.same(roots(DynamicPoly(exact.vector(f)), context()), expected));
    }
    const DynamicPoly x(exact.field, {0, 1});
    REQUIRE((roots(x.pow(exact.field.modulus()) - x, context()).size() == exact.p));
  }
  for (const char* prime : {kPrime32, kLargest64, kBls381Scalars}) {
    const ExactField exact(prime);
    mpz_class non_residue = 2;
    while (mpz_legendre(non_residue.get_mpz_t(), exact.p.get_mpz_t()) == 1) ++non_residue;
    Integers planted = exact.random((exact.p >> 64) == 0 ? 150 : 9, 1);
    planted.push_back(planted[0]);
    DynamicPoly f(exact.vector({exact.mod(-3 * non_residue), 0, 3}));
    for (const mpz_class& root : planted) f *= DynamicPoly(exact.vector({exact.mod(-root), 1}));
    std::ranges::sort(planted, std::less<>());
    planted.erase(std::unique(planted.begin(), planted.end()), planted.end());
    REQUIRE(exact.same(roots(f, context()), planted));
  }
  CHECK(roots(Poly<Zp<7>>{0, 0, -2, 0, 1}) == std::vector<Zp<7>>{0, 3, 4});
  CHECK_THROWS_WITH(roots(Poly<Zp<7>>()), mentions("zero polynomial"));
}

TEST_CASE("resultants follow from the remainders", "[poly][device]") {
  // In the least field, remainders often lose several degrees at once.
  for (const char* prime : {"3", kPrime31, kLargest64, kBls381Scalars}) {
    const ExactField exact(prime);
    std::vector<std::pair<std::size_t, std::size_t>> lengths{{14, 15},   {15, 15}, {124, 125},
                                                             {125, 125}, {400, 4}, {252, 254}};
    for (std::size_t i = 0; i < 25; ++i) lengths.emplace_back(i / 5 + 1, i % 5 + 1);
    for (const auto& [m, n] : lengths) {
      CAPTURE(prime, m, n);
      const Integers a = exact.random(m, 1), b = exact.random(n, m + 2);
      const DynamicPoly f(exact.vector(a)), g(exact.vector(b)), h(exact.field, {1, 1});
      REQUIRE(resultant(f, g, context()) == exact.element(exact_resultant(exact, a, b)));
      REQUIRE(resultant(f * h, g * h, context()).is_zero());
    }
    // res(2 x^n - 1, x^n + 1) = (2 + 1)^n and res(x^n, 2) = 2^n, with long runs of zeros to skip.
    const std::size_t n = (exact.p >> 64) == 0 ? 9001 : 601;
    const DynamicField& k = exact.field;
    const DynamicPoly power = DynamicPoly(k, {0, 1}).pow(n);
    REQUIRE(resultant(power * k(2) - k(1), power + k(1)) == exact.element(exact.power(3, n)));
    REQUIRE(resultant(power, DynamicPoly(k, {2})) == exact.element(exact.power(2, n)));
  }
  using P = Poly<Zp<7>>;
  CHECK(resultant(P{-2, 1}, P{1, 1, 0, 1}) == 2 * 2 * 2 + 2 + 1);
  CHECK((resultant(P(), P{1}) == 0 && resultant(P{1, 1}, P()) == 0));
}

TEST_CASE("plain residues are evaluated and interpolated, if they are reduced", "[poly][device]") {
  const PlainField plain{1000003};
  const Modulus field(plain.p);
  const Residues f = plain.random(50, 1), points = plain.points(50, 2);
  CHECK(evaluate(field, f, points, context()) == plain.values(f, points));
  CHECK(interpolate(field, points, plain.values(f, points), context()) == f);
  CHECK_THROWS_WITH(evaluate(field, Residues{1000003}, points),
                    mentions("coefficient 0 is 1000003"));
  CHECK_THROWS_WITH(interpolate(field, Residues{1}, Residues{1000003}), mentions("not reduced"));
}
