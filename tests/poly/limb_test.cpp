// Polynomials over primes of 33 to 64 bits, whose vector loops compute in doubles, against plain
// 128-bit arithmetic.
#include <hwy/targets.h>

#include <algorithm>
#include <cfenv>
#include <random>

#include "camelot/poly/dynamic_poly.hpp"
#include "support/test.hpp"

using namespace camelot;

namespace {

using LimbList = std::vector<std::uint64_t>;

// The greatest primes of 33, 44, 60, 63 and 64 bits, and the least of 64.
constexpr std::uint64_t kLimbPrimes[] = {(1ULL << 33) - 9,  (1ULL << 44) - 17, (1ULL << 60) - 93,
                                         (1ULL << 63) - 25, 0ULL - 59,         (1ULL << 63) + 29};

struct PlainLimbs {
  explicit PlainLimbs(std::uint64_t prime) : p(prime), field(prime), random(prime) {}

  // a * b + c.
  [[nodiscard]] std::uint64_t fused(std::uint64_t a, std::uint64_t b, std::uint64_t c) const {
    return static_cast<std::uint64_t>((detail::Uint128{a} * b + c) % p);
  }
  [[nodiscard]] std::uint64_t value(const LimbList& f, std::uint64_t x) const {
    std::uint64_t sum = 0;
    for (std::size_t i = f.size(); i-- > 0;) sum = fused(sum, x, f[i]);
    return sum;
  }
  [[nodiscard]] std::uint64_t value(const DynamicPoly& f, std::uint64_t x) const {
    return value(f.coefficients().to_uint64(), x);
  }

  // If `extreme`, every element is stored as p - 1, which makes the largest sums.
  DynamicPoly draw(std::size_t length, bool extreme = false) {
    LimbList f(length, (field(-1) / (field(UINT64_MAX) + field(1))).value().to_uint64());
    if (!extreme) std::ranges::generate(f, [&] { return random() % (p - 1) + 1; });
    return DynamicPoly(DynamicVector(field, f));
  }

  // Each identity is tested at a random point.
  void check_product(std::size_t m, std::size_t n, bool extreme, const Context& context = {}) {
    CAPTURE(p, m, n, extreme);
    const DynamicPoly a = draw(m, extreme), b = draw(n, extreme), c = multiply(a, b, context);
    const std::uint64_t x = random() % p;
    REQUIRE(value(c, x) == fused(value(a, x), value(b, x), 0));
    REQUIRE((c.coefficients() == DynamicVector(field, c.coefficients().to_uint64())));  // Reduced.
  }
  void check_all(std::size_t m, std::size_t n, const Context& context = {}) {
    CAPTURE(p, m, n);
    check_product(m, n, false, context);
    check_product(m, n, true, context);
    const DynamicPoly a = draw(m), b = draw(n), rest = draw(n - 1), whole = a * b + rest;
    const auto [quotient, remainder] = quorem(whole, b, context);
    REQUIRE((quotient == a && remainder == rest));
    const DynamicPoly common = draw(5);
    REQUIRE((gcd(whole * common, b * common, context) == common / common.leading()));
    const LimbList values = evaluate(a, b.coefficients(), context).to_uint64();
    const LimbList f = a.coefficients().to_uint64(), points = b.coefficients().to_uint64();
    for (const std::size_t i : {std::size_t{0}, n / 2, n - 1})
      REQUIRE(values[i] == value(f, points[i]));
  }

  std::uint64_t p;
  DynamicField field;
  std::mt19937_64 random;
};

}  // namespace

TEST_CASE("limbs round each switch of method, in every instruction set", "[poly]") {
  constexpr std::size_t kLengths[][2] = {{8, 7},    {64, 8},   {23, 24},   {24, 24},
                                         {35, 35},  {33, 65},  {280, 280}, {281, 280},
                                         {24, 700}, {700, 25}, {513, 514}, {1230, 1230}};
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const std::uint64_t prime : kLimbPrimes) {
      PlainLimbs plain(prime);
      for (const auto& [m, n] : kLengths) plain.check_all(m, n);
      plain.check_product(9000, 8000, false);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("limbs in blocks that outgrow the cache", "[poly]") {
  // Each block keeps a window that starts inside a vector.
  PlainLimbs(kLimbPrimes[2]).check_product(530001, 33004, false, {.threads = 1});
}

TEST_CASE("the number of 49-bit primes rises before the sums overflow", "[poly]") {
  for (const std::size_t terms : {511, 512, 1023, 1024})
    PlainLimbs(kLimbPrimes[1]).check_product(terms, terms, true);
  for (const std::size_t terms : {(1 << 18) - 1, 1 << 19})
    PlainLimbs(kLimbPrimes[4])
        .check_product(terms, terms, true, {.threads = terms % 2 == 0 ? 3U : 1U});
}

TEST_CASE("limbs on several threads, whatever the caller's rounding", "[poly]") {
  for (const int mode : {FE_UPWARD, FE_TOWARDZERO}) {
    REQUIRE(std::fesetround(mode) == 0);
    PlainLimbs plain(kLimbPrimes[4]);
    plain.check_all(200, 200);
    plain.check_product(3000, 3000, false);
    plain.check_product(200000, 300, false, {.threads = 3});
    CHECK(std::fegetround() == mode);
  }
  std::fesetround(FE_TONEAREST);
}
