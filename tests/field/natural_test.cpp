#include "camelot/field/natural.hpp"

#include <random>

#include "camelot/core/error.hpp"
#include "camelot/field/crt.hpp"
#include "camelot/field/integer.hpp"
#include "camelot/field/residues.hpp"
#include "camelot/field/zp.hpp"
#include "field/exact_field.hpp"
#include "support/test.hpp"

using namespace camelot;

TEST_CASE("Natural is exact past 64 bits") {
  Natural factorial = 1;
  for (int i = 1; i <= 30; ++i) factorial *= i;
  CHECK(to_string(factorial) == "265252859812191058636308480000000");
  CHECK(Natural::from_string("265252859812191058636308480000000") == factorial);
  CHECK(to_string(factorial - 1) == "265252859812191058636308479999999");
  CHECK(factorial % 31 == 30);  // Wilson's theorem.
  CHECK(factorial / 30 * 30 == factorial);
  CHECK(to_string(Natural(UINT64_MAX) + 1) == "18446744073709551616");
  CHECK(Natural(UINT64_MAX) < factorial);
  CHECK(to_string(Natural()) == "0");
  CHECK_THROWS_AS(factorial.to_uint64(), InvalidArgument);
  CHECK_THROWS_AS(Natural(1) - 2, InvalidArgument);
  CHECK_THROWS_AS(Natural(-1), InvalidArgument);
  CHECK_THROWS_AS(factorial / 0, InvalidArgument);
  CHECK_THROWS_AS(Natural::from_string("1e3"), ParseError);
}

TEST_CASE("Natural and Integer agree with GMP") {
  // Extreme digits make carries run, and the guesses of long division miss.
  std::mt19937 random(1);
  const auto draw = [&] {
    constexpr std::uint32_t kExtremes[] = {0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
    std::vector<std::uint32_t> words(random() % 10);
    for (auto& word : words) word = random() % 4 == 0 ? random() : kExtremes[random() % 6];
    return Natural::from_words(words);
  };
  for (int round = 0; round < 3000; ++round) {
    const Natural a = draw(), b = draw() + 1;
    const mpz_class x = test::integer_of(a), y = test::integer_of(b);
    const auto is = [](const Natural& found, const mpz_class& expected) {
      return test::integer_of(found) == expected && (found == 0 || found.words().back() != 0);
    };
    if (!is(a / b, x / y) || !is(a % b, x % y) || !is(a * b, x * y) || !is(a + b, x + y) ||
        !is(std::max(a, b) - std::min(a, b), abs(x - y)) || !is((a * b - a) % b, (x * y - x) % y)) {
      FAIL(a << " and " << b);
    }
    if (round >= 200) continue;
    const Integer c = round % 2 == 0 ? Integer(a) : -Integer(a);
    const Integer d = Integer::from_string(round % 4 < 2 ? y.get_str() : mpz_class(-y).get_str());
    const mpz_class u = round % 2 == 0 ? x : -x, v = round % 4 < 2 ? y : -y;
    REQUIRE(to_string(c * d - (c + d)) == mpz_class(u * v - u - v).get_str());
    REQUIRE(((c < d) == (u < v) && is(c.modulo(b), (u % y + y) % y) && c + -c == 0));
  }
  Natural a = Natural(UINT64_MAX) * UINT64_MAX * 12;
  const Natural& itself = a;
  CHECK(a % UINT64_MAX + a % 5U == 0);
  CHECK((a + (1ULL << 40)) % (3ULL << 61) ==
        mpz_class(test::integer_of(a + (1ULL << 40)) % (3UL << 61)).get_ui());
  CHECK(((a += itself) *= itself) ==
        Natural(UINT64_MAX) * UINT64_MAX * UINT64_MAX * UINT64_MAX * 576);
  CHECK((a /= itself) == 1);
  CHECK_THROWS_WITH(a % Natural(), test::mentions("division by zero"));
  CHECK_THROWS_WITH(a / -2, test::mentions("negative"));
  CHECK(Integer(INT64_MIN).to_int64() == INT64_MIN);
  CHECK(Integer(std::int8_t{-128}).to_double() == -128);
  CHECK_THROWS_WITH((-Integer(INT64_MIN)).to_int64(), test::mentions("9223372036854775808"));
  CHECK_THROWS_AS(Integer::from_string("--1"), ParseError);
}

TEST_CASE("a Natural below 2^128 keeps its digits in place") {
  const auto in_place = [](const Natural& n) {
    return reinterpret_cast<std::uintptr_t>(n.words().data()) -
               reinterpret_cast<std::uintptr_t>(&n) <
           sizeof n;
  };
  const Natural large = Natural(UINT64_MAX) * UINT64_MAX;
  CHECK((in_place(large) && in_place(large + UINT64_MAX) && in_place(large / (1ULL << 40) * 7)));
  CHECK_FALSE(in_place(large * 2));
}

TEST_CASE("operations on arrays of residues agree with integers") {
  for (const std::uint64_t p : {3U, 2147483629U, 4294967291U}) {
    const Modulus field(p);
    for (const std::size_t size : {0, 1, 37}) {
      const auto a = test::random_words(size, p, 1), b = test::random_words(size, p, 2);
      std::vector out(7, a);
      batch_add(field, out[0], out[0], b);
      batch_add(field, out[1], b, -2);
      batch_sub(field, out[2], b, out[2]);
      batch_mul(field, out[3], out[3], b);
      batch_mul(field, out[4], b, -2);
      batch_pow(field, out[5], out[5], 3);
      batch_inv(field, out[6], out[6]);
      for (std::size_t i = 0; i < size; ++i) {
        const std::uint64_t x = a[i], y = b[i];
        const std::uint64_t sums[] = {x + y, y + p - 2,   y + p - x,
                                      x * y, y * (p - 2), x * x % p * x};
        for (std::size_t k = 0; k < 6; ++k) REQUIRE(out[k][i] == sums[k] % p);
        REQUIRE((x == 0 ? out[6][i] == 0 : out[6][i] < p && out[6][i] * x % p == 1));
      }
    }
  }
  std::vector<std::uint32_t> words{1, 2, 7};
  const std::span all(words);
  CHECK_THROWS_WITH(batch_mul(Modulus(7), all, all, all), test::mentions("7 is not reduced"));
  CHECK_THROWS_WITH(batch_add(Modulus(11), all, all, all.first(2)), test::mentions("3 and 2"));
  CHECK_THROWS_WITH(batch_inv(Modulus(11), all.first(2), all.last(2)), test::mentions("overlaps"));
}

TEST_CASE("chinese_remainder recovers a number from its residues") {
  const auto number = Natural::from_string("500459938464535122125");
  const std::vector<std::uint32_t> primes{2147483629, 3, 4294967291, 2147483587};
  std::vector<std::uint32_t> residues(primes.size());
  for (std::size_t i = 0; i < primes.size(); ++i) residues[i] = number % primes[i];
  CHECK(chinese_remainder(residues, primes) == number);
  CHECK_THROWS_WITH(chinese_remainder(residues, std::vector<std::uint32_t>{7, 5, 7, 3}),
                    test::mentions("7 is repeated"));
}

TEST_CASE("is_prime agrees with trial division") {
  for (const std::uint32_t first : {0U, 3215031000U, 4294966000U}) {
    for (std::uint32_t n = first; n < first + 1295; ++n) {
      bool prime = n > 1;
      for (std::uint64_t d = 2; prime && d * d <= n; ++d) prime = n % d != 0;
      REQUIRE(is_prime(n) == prime);
    }
  }
}
