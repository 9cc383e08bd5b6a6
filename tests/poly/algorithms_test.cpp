// The algorithms against schoolbook oracles, over run-time primes.
#include <hwy/targets.h>

#include <numeric>

#include "camelot/poly/gcd.hpp"
#include "camelot/poly/ntt.hpp"
#include "camelot/poly/ss_mul.hpp"
#include "poly/euclid.hpp"
#include "poly/plain_points.hpp"
#include "poly/ring.hpp"
#include "support/polynomials.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

using detail::input;
using detail::output;
using test::Residues;
using test::trimmed;
using Shape = std::pair<std::size_t, std::size_t>;

// Products take one fixed prime for the first, two for the second, the field's own for the next
// two while it has the roots, and three for the rest. The last two leave no spare bit in a word.
constexpr std::array<std::uint32_t, 7> kPrimes{3,          65539,      7681,      2013265921,
                                               2147483629, 3221225473, 4294967291};

// The library's operations on plain residues, beside the oracle's.
struct Subject {
  explicit Subject(std::uint32_t p) : prime(p), oracle{p} {}

  std::uint32_t prime;
  test::PlainField oracle;
  Modulus modulus{prime};
  Context context = test::context();
  detail::Request request = detail::residue_request("test", prime, context);

  [[nodiscard]] Residues forms(const Residues& f) const { return detail::point_forms(modulus, f); }
  [[nodiscard]] Residues plain(Residues f) const {
    const auto unreduced = std::ranges::count_if(f, [&](auto word) { return word >= prime; });
    REQUIRE(unreduced == 0);
    for (auto& word : f) word = modulus.from_form(word);
    return f;
  }
  // Every coefficient is stored as the given word.
  [[nodiscard]] Residues extreme(std::size_t length, std::uint32_t word) const {
    return plain(Residues(length, word));
  }

  [[nodiscard]] Residues product(const Residues& a, const Residues& b) const {
    Residues c;
    detail::erased_multiply(request, input(forms(a)), input(forms(b)), output(c));
    return plain(c);
  }
  [[nodiscard]] Residues ss_mul(const Residues& a, const Residues& b, std::size_t ring) const {
    Residues c;
    detail::erased_ss_mul(request, input(forms(a)), input(forms(b)), ring, output(c));
    return plain(c);
  }
  [[nodiscard]] std::pair<Residues, Residues> quorem(const Residues& a, const Residues& b) const {
    Residues q;
    Residues r;
    detail::erased_quorem(request, input(forms(a)), input(forms(b)), output(q), output(r));
    return {trimmed(plain(q)), trimmed(plain(r))};
  }
  [[nodiscard]] Residues ntt(const Residues& f, NttOrder order, bool inverse) const {
    Residues data = forms(f);
    detail::erased_ntt(request, data.data(), data.size(), order, inverse);
    return plain(data);
  }

  // A long product is checked by its values.
  void check_product_values(const Residues& a, const Residues& b, const Residues& c) const {
    REQUIRE(c.size() == a.size() + b.size() - 1);
    const Residues points = oracle.points(3, 1);
    const Residues left = oracle.values(a, points);
    Residues expected = oracle.values(b, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      expected[i] = std::uint64_t{left[i]} * expected[i] % prime;
    }
    REQUIRE(oracle.values(c, points) == expected);
  }
};

// Catch would print both vectors in full.
bool same(const Residues& a, const Residues& b) { return a == b; }

void check_products(const Subject& s) {
  // Round the schoolbook, wrap-round and block cut-offs of both devices.
  for (const auto& [n, m] : std::vector<Shape>{
           {0, 0},      {0, 5},      {1, 1},      {2, 2},      {3, 2},     {17, 1},    {9, 8},
           {31, 33},    {48, 48},    {49, 49},    {59, 59},    {60, 60},   {232, 232}, {233, 233},
           {64, 65},    {95, 95},    {128, 129},  {129, 129},  {160, 161}, {161, 161}, {256, 256},
           {2047, 128}, {2048, 128}, {127, 2100}, {1030, 1025}}) {
    CAPTURE(s.prime, n, m);
    const Residues a = s.oracle.random(n, n);
    const Residues b = s.oracle.random(m, m + 1);
    REQUIRE(same(s.product(a, b), s.oracle.product(a, b)));
    // The largest words, and the largest centred ones.
    for (const std::uint32_t word : {s.prime - 1, s.prime / 2}) {
      const Residues x = s.extreme(n, word);
      const Residues y = s.extreme(m, word);
      REQUIRE(same(s.product(x, y), s.oracle.product(x, y)));
    }
  }
}

void check_ss_mul(const Subject& s, std::size_t longest) {
  for (std::size_t ring = 1; ring <= longest; ring *= 2) {
    CAPTURE(s.prime, ring);
    Residues a = s.oracle.random(ring, ring);
    Residues b = s.oracle.random(ring, ring + 1);
    Residues expected = s.oracle.negacyclic(a, b);
    const Residues worst = s.extreme(ring, s.prime - 1);
    const Residues square = s.oracle.negacyclic(worst, worst);
    for (int copy = 0; copy < 2; ++copy) {
      a.insert(a.end(), worst.begin(), worst.end());
      b.insert(b.end(), worst.begin(), worst.end());
      expected.insert(expected.end(), square.begin(), square.end());
    }
    REQUIRE(same(s.ss_mul(a, b, ring), expected));
  }
}

void check_points(const Subject& s, std::size_t count) {
  CAPTURE(s.prime, count);
  const Residues f = s.oracle.random(count, count);
  Residues consecutive(count);
  std::iota(consecutive.begin(), consecutive.end(), 0);
  Residues spaced = consecutive;
  for (auto& x : spaced) x = (std::uint64_t{x} * (s.prime - 2) + 1) % s.prime;
  for (const Residues& points : {s.oracle.points(count, 2), spaced}) {
    const Residues values = s.oracle.values(f, points);
    REQUIRE(same(detail::evaluate_residues(s.modulus, f, points, s.context), values));
    REQUIRE(same(detail::interpolate_residues(s.modulus, points, values, s.context), f));
  }
  const Residues values = s.oracle.values(f, consecutive);
  REQUIRE(same(detail::interpolate_residues(s.modulus, consecutive, values, s.context), f));
}

// Compares every remainder and cofactor with those of the textbook algorithm.
void check_euclid(const Subject& s, const Residues& a, const Residues& b, std::size_t stop,
                  std::size_t base_steps = 0) {
  CAPTURE(s.prime, a.size(), b.size(), stop, base_steps);
  std::array<Residues, 3> above{a, {1}, {}};
  std::array<Residues, 3> below{b, {}, {1}};
  while (below[0].size() > stop) {
    const Residues quotient = s.oracle.quorem(above[0], below[0]).first;
    for (std::size_t i = 0; i < 3; ++i) {
      above[i] = s.oracle.difference(above[i], s.oracle.product(quotient, below[i]));
    }
    std::swap(above, below);
  }

  const detail::Call call(s.request, {});
  if (base_steps != 0) call.engine().cutoffs.euclid_steps = base_steps;
  const Residues a_forms = s.forms(a);
  const Residues b_forms = s.forms(b);
  const detail::Array x = call.read(input(a_forms));
  const detail::Array y = call.read(input(b_forms));
  const auto pair = detail::euclid_until(call.engine(), x, y, stop);
  for (std::size_t row = 0; row < 2; ++row) {
    const auto& expected = row == 0 ? above : below;
    REQUIRE(same(s.plain(call.fetch(pair[row].remainder(call.engine(), x, y))), expected[0]));
    REQUIRE(same(s.plain(call.fetch(pair[row].s)), expected[1]));
    REQUIRE(same(s.plain(call.fetch(pair[row].t)), expected[2]));
  }
}

void check_ntt(const Subject& s, std::size_t length) {
  CAPTURE(s.prime, length);
  std::uint32_t base = 2;
  while (s.oracle.power(base, s.prime / 2) == 1) ++base;
  const std::uint32_t root = s.oracle.power(base, (s.prime - 1) / length);
  const Residues f = s.oracle.random(length, length);
  const Residues natural = s.ntt(f, NttOrder::natural, false);
  const Residues reversed = s.ntt(f, NttOrder::bit_reversed, false);
  Residues positions = s.oracle.random(length <= 4096 ? 64 : 4, 3);
  Residues points;
  for (auto& i : positions) points.push_back(s.oracle.power(root, i %= length));
  const Residues expected = s.oracle.values(f, points);
  for (std::size_t k = 0; k < positions.size(); ++k) {
    std::size_t mirrored = 0;
    for (std::size_t bit = 1; bit < length; bit *= 2) {
      mirrored = 2 * mirrored + ((positions[k] & bit) != 0 ? 1 : 0);
    }
    REQUIRE(natural[positions[k]] == expected[k]);
    REQUIRE(reversed[mirrored] == expected[k]);
  }
  REQUIRE(same(s.ntt(natural, NttOrder::natural, true), f));
  REQUIRE(same(s.ntt(reversed, NttOrder::bit_reversed, true), f));
}

TEST_CASE("products match the schoolbook method", "[poly][device]") {
  for (const auto prime : kPrimes) check_products(Subject(prime));
}

TEST_CASE("long products have the right values, on one thread and on several", "[poly][device]") {
  for (const std::uint32_t prime : {65539U, 998244353U, 2013265921U, 2147483629U, 4294967291U}) {
    Subject s(prime);
    for (const auto& [n, m] : std::vector<Shape>{{2048, 2048},
                                                 {4096, 4000},
                                                 {8192, 8192},
                                                 {16000, 16384},
                                                 {20000, 20000},
                                                 {40000, 2100},
                                                 {70000, 60000},
                                                 {300000, 40},
                                                 {130000, 131072}}) {
      CAPTURE(prime, n, m);
      const Residues a = n == m ? s.extreme(n, prime - 1) : s.oracle.random(n, 1);
      const Residues b = n == m ? a : s.oracle.random(m, 2);
      s.context.threads = 1;
      const Residues c = s.product(a, b);
      s.check_product_values(a, b, c);
      s.context.threads = 5;
      REQUIRE(same(s.product(a, b), c));
    }
  }
}

TEST_CASE("the number of primes rises before the coefficients overflow", "[poly][device]") {
  // Round the points where 1200 (p - 1)^2 passes one prime and two, on the CPU and on the GPU.
  for (const std::uint32_t prime :
       {911U, 919U, 27325267U, 27325297U, 1291U, 1297U, 55135541U, 55135567U}) {
    const Subject s(prime);
    const Residues a = s.extreme(1200, prime - 1);
    REQUIRE(same(s.product(a, a), s.oracle.product(a, a)));
  }
}

TEST_CASE("windows of a product, also past the longest transform", "[poly][device]") {
  const Subject s(4294967291);
  const Residues a = s.oracle.random(700, 1);
  const Residues b = s.oracle.random(420, 2);
  Residues expected = s.oracle.product(a, b);
  expected.resize(2000);
  const Residues a_forms = s.forms(a);
  const Residues b_forms = s.forms(b);
  for (const std::size_t longest : {64, 1024, 1 << 26}) {
    const detail::Call call(s.request, {});
    call.engine().cutoffs.longest_convolution = longest;
    for (const auto& [first, count] : std::vector<Shape>{{0, 1119},
                                                         {0, 1500},
                                                         {0, 600},
                                                         {419, 281},
                                                         {512, 512},
                                                         {1100, 30},
                                                         {1119, 4},
                                                         {600, 1}}) {
      CAPTURE(longest, first, count);
      const detail::Array window = call.engine().allocate(count);
      multiply_window(call.engine(), window, call.read(input(a_forms)), call.read(input(b_forms)),
                      first);
      REQUIRE(same(s.plain(call.fetch(window)),
                   Residues(expected.begin() + first, expected.begin() + first + count)));
    }
  }
}

TEST_CASE("ss_mul matches the schoolbook method", "[poly][device]") {
  for (const auto prime : {3U, 2147483629U, 4294967291U}) check_ss_mul(Subject(prime), 1024);
}

TEST_CASE("long ss_mul has the right values at roots of x^n + 1", "[poly][device]") {
  const Subject s(2013265921);
  for (const std::size_t ring : {1 << 11, 1 << 12, 1 << 13, 1 << 14, 1 << 17}) {
    CAPTURE(ring);
    const Residues a = s.oracle.random(ring, 1);
    const Residues b = s.oracle.random(ring, 2);
    const Residues c = s.ss_mul(a, b, ring);
    for (const std::uint64_t odd : {1, 12345}) {
      const auto x = s.oracle.power(31, (s.prime - 1) / (2 * ring) * odd);  // 31 is a generator.
      REQUIRE(s.oracle.value(c, x) ==
              std::uint64_t{s.oracle.value(a, x)} * s.oracle.value(b, x) % s.prime);
    }
  }
}

TEST_CASE("division matches long division", "[poly][device]") {
  for (const auto prime : kPrimes) {
    const Subject s(prime);
    for (const auto& [n, m] : std::vector<Shape>{{0, 1},
                                                 {1, 1},
                                                 {2, 5},
                                                 {5, 5},
                                                 {9, 1},
                                                 {9, 2},
                                                 {127, 1},
                                                 {130, 3},
                                                 {1000, 64},
                                                 {999, 65},
                                                 {512, 256},
                                                 {513, 257},
                                                 {700, 690},
                                                 {2048, 1024}}) {
      CAPTURE(prime, n, m);
      const Residues a = s.oracle.random(n, 1);
      for (const Residues& b : {s.oracle.random(m, 2), s.extreme(m, prime - 1)}) {
        REQUIRE((s.quorem(a, b) == s.oracle.quorem(a, b)));
      }
    }
  }
}

TEST_CASE("a long quotient and remainder are recovered", "[poly][device]") {
  const Subject s(2147483629);
  const Residues b = s.oracle.random(1 << 15, 1);
  const Residues q = s.oracle.random((1 << 15) + 1, 2);
  const Residues r = s.oracle.random(b.size() - 1, 3);
  const Residues a = s.oracle.difference(s.product(q, b), s.oracle.difference({}, r));
  REQUIRE((s.quorem(a, b) == std::pair(q, r)));
}

TEST_CASE("evaluation and interpolation match Horner's rule", "[poly][device]") {
  for (const auto prime : kPrimes) {
    for (const std::size_t count : {0, 1, 2, 3, 4, 5, 31, 32, 33, 256, 257, 1027}) {
      if (count <= prime) check_points(Subject(prime), count);
    }
  }
  check_points(Subject(13), 13);
  check_points(Subject(257), 257);
}

TEST_CASE("evaluation takes any degree and repeated points", "[poly][device]") {
  for (const auto prime : {3U, 2147483629U}) {
    const Subject s(prime);
    for (const auto& [length, count] :
         std::vector<Shape>{{0, 4}, {4, 0}, {2000, 1}, {2000, 37}, {300, 1500}, {20, 3000}}) {
      CAPTURE(prime, length, count);
      const Residues f = s.oracle.random(length, 1);
      const Residues points = s.oracle.random(count, 2);
      REQUIRE(same(detail::evaluate_residues(s.modulus, f, points, s.context),
                   s.oracle.values(f, points)));
    }
  }
}

TEST_CASE("interpolation undoes evaluation at many points", "[poly][device]") {
  Subject s(2147483629);
  s.context.threads = 3;
  const Residues f = s.oracle.random(70001, 1);
  const Residues points = s.oracle.points(f.size(), 2);
  const Residues values = detail::evaluate_residues(s.modulus, f, points, s.context);
  for (std::size_t i = 0; i < f.size(); i += 7000)
    REQUIRE(values[i] == s.oracle.value(f, points[i]));
  REQUIRE(same(detail::interpolate_residues(s.modulus, points, values, s.context), f));
}

TEST_CASE("the half-GCD gives Euclid's own remainders at every stop", "[poly][device]") {
  // Modulo 3, long quotients and common factors are frequent. A base of 3 steps recurses deeply.
  for (const auto prime : {3U, 4294967291U}) {
    const Subject s(prime);
    for (const std::size_t n : {0, 1, 2, 9, 20, 21, 45}) {
      for (const std::size_t m : {0, 1, 10, 20}) {
        for (std::size_t stop = 0; stop <= m + 1; ++stop) {
          check_euclid(s, s.oracle.random(n, stop), s.oracle.random(m, stop + 50), stop, 3);
        }
      }
    }
  }
}

TEST_CASE("the half-GCD round its cut-offs, and on abnormal sequences", "[poly][device]") {
  for (const auto prime : {3U, 7681U, 2147483629U}) {
    const Subject s(prime);
    for (const std::size_t n : {124, 125, 252, 253, 700}) {
      check_euclid(s, s.oracle.random(n, 1), s.oracle.random(n, 2), 0);
      check_euclid(s, s.oracle.random(n + 1, 3), s.oracle.random(n, 4), n / 3);
    }
    const Residues common = s.oracle.random(2500, 5);
    const Residues a = s.oracle.product(common, s.oracle.random(30, 6));
    check_euclid(s, a, s.oracle.product(common, s.oracle.random(25, 7)), 0);
    check_euclid(s, a, common, 0, 16);
    const auto power_minus_one = [&](std::size_t degree) {
      Residues f(degree + 1);
      f[0] = prime - 1;
      f[degree] = 1;
      return f;
    };
    check_euclid(s, power_minus_one(1597), power_minus_one(987), 0);
    check_euclid(s, power_minus_one(1500), power_minus_one(900), 400, 8);
  }
}

TEST_CASE("the NTT gives the values at the powers of the root", "[poly][device]") {
  for (std::size_t length = 1; length <= 1 << 18; length *= 2)
    check_ntt(Subject(2013265921), length);
  for (const std::size_t length : {2, 64, 4096}) check_ntt(Subject(3221225473), length);
  check_ntt(Subject(3), 2);
  check_ntt(Subject(7681), 512);
  check_ntt(Subject(65537), 65536);
}

TEST_CASE("every instruction set gives the same results", "[poly]") {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    const Subject s(4294967291);
    check_products(s);
    check_products(Subject(2013265921));
    check_ss_mul(s, 512);
    check_points(s, 600);
    check_euclid(s, s.oracle.random(300, 1), s.oracle.random(299, 2), 0);
    check_ntt(Subject(2013265921), 1 << 16);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("the longest transforms", "[.][slow]") {
  for (const int levels : {19, 20, 21, 22, 25}) check_ntt(Subject(2013265921), 1 << levels);
  // The largest sums that three primes must hold, and then a product past the longest transform.
  const Subject s(4294967291);
  Residues worst;
  for (const int levels : {22, 24, 25}) {
    worst = s.extreme(1 << levels, s.prime - 1);
    s.check_product_values(worst, worst, s.product(worst, worst));
  }
  const Residues a = s.oracle.random(3 << 24, 1);
  s.check_product_values(a, worst, s.product(a, worst));
}

TEST_CASE("the GPU agrees with the CPU on long operands", "[.][gpu]") {
  check_ntt(Subject(2013265921), 1 << 21);
  const Subject gpu(2147483629);
  Subject cpu(2147483629);
  cpu.context.device = Device::cpu;
  const Residues a = cpu.oracle.random(1 << 21, 1);
  const Residues b = cpu.oracle.random(1 << 20, 2);
  REQUIRE(same(gpu.product(a, b), cpu.product(a, b)));
  REQUIRE((gpu.quorem(a, b) == cpu.quorem(a, b)));
  REQUIRE(same(gpu.ss_mul(b, b, 1 << 19), cpu.ss_mul(b, b, 1 << 19)));
}

}  // namespace
}  // namespace camelot
