// Powers and characteristic polynomials, against GMP's integers.
#include "camelot/matrix/characteristic.hpp"
#include "camelot/matrix/dynamic_matrix.hpp"
#include "field/exact_field.hpp"
#include "support/test.hpp"

using namespace camelot;
using namespace camelot::test;

namespace {

Integers unreduced_product(const Integers& a, const Integers& b, std::size_t n) {
  Integers c(n * n);
  for (std::size_t i = 0; i < n * n; ++i) {
    for (std::size_t k = 0; k < n; ++k)
      mpz_addmul(c[i].get_mpz_t(), a[i / n * n + k].get_mpz_t(), b[k * n + i % n].get_mpz_t());
  }
  return c;
}

// Faddeev and LeVerrier's recurrence over the integers, where its divisions are exact.
Integers exact_characteristic(const ExactField& exact, const Integers& a, std::size_t n) {
  Integers coefficients(n + 1, 1);
  Integers m(n * n);
  for (std::size_t k = 1; k <= n; ++k) {
    for (std::size_t i = 0; i < n; ++i) m[i * n + i] += coefficients[n - k + 1];
    m = unreduced_product(a, m, n);
    mpz_class trace;
    for (std::size_t i = 0; i < n; ++i) trace += m[i * n + i];
    coefficients[n - k] = -trace / k;
  }
  for (mpz_class& c : coefficients) c = exact.mod(c);
  return coefficients;
}

}  // namespace

TEST_CASE("characteristic polynomials are those over the integers", "[matrix][device]") {
  for (const char* prime : {"3", kPrime32, kLargest64, kBls381Scalars}) {
    const ExactField exact(prime);
    for (const std::size_t n : {0, 1, 2, 3, 9, 18}) {
      // The sparser a matrix, the more invariant spaces it has.
      for (const std::uint32_t sparsity : {1, 4, 12, 1000}) {
        CAPTURE(prime, n, sparsity);
        Integers a = exact.random(n * n, n);
        const auto dropped = random_words(n * n, sparsity, n);
        for (std::size_t i = 0; i < n * n; ++i) a[i] *= dropped[i] == 0 ? 1 : 0;
        const auto found =
            characteristic_polynomial(DynamicMatrix(n, n, exact.vector(a)), context());
        REQUIRE(exact.same(found.coefficients(), exact_characteristic(exact, a, n)));
      }
    }
  }
  using F = Zp<7>;
  CHECK(characteristic_polynomial(Matrix<F>::identity(3)) == Poly<F>{-1, 3, -3, 1});
  CHECK_THROWS_WITH(characteristic_polynomial(Matrix<F>(2, 3)), mentions("square, got 2 by 3"));
}

TEST_CASE("a matrix's powers are its repeated products", "[matrix][device]") {
  for (const char* prime : {"3", kPrime32, kLargest64, kBls381Scalars}) {
    const ExactField exact(prime);
    for (const std::size_t n : {0, 1, 5}) {
      const Integers a = exact.random(n * n, 1);
      Integers power(n * n);
      for (std::size_t i = 0; i < n; ++i) power[i * n + i] = 1;
      for (int e = 0; e < 8; ++e, power = unreduced_product(power, a, n)) {
        REQUIRE(
            exact.same(DynamicMatrix(n, n, exact.vector(a)).pow(e, context()).entries(), power));
      }
    }
    const DynamicMatrix shear(exact.field, {{1, 1}, {0, 1}});
    REQUIRE(shear.pow(exact.field.modulus() * 3 + 2, context()) ==
            DynamicMatrix(exact.field, {{1, 2}, {0, 1}}));
  }
  CHECK(Matrix<Zp<7>>{{1, 1}, {1, 0}}.pow(10)(0, 1) == 55);
  CHECK_THROWS_WITH(Matrix<Zp<7>>(2, 3).pow(1), mentions("square, got 2 by 3"));
}
