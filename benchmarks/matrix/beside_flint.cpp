// Short polynomials, columns, determinants and Chinese remaindering on one thread, beside the
// packaged FLINT and NTL; and the determinant on the GPU, beside the product.
#include <NTL/lzz_pX.h>
#include <NTL/mat_lzz_p.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>

#include <algorithm>
#include <string>

#include "camelot/field/crt.hpp"
#include "camelot/matrix/elimination.hpp"
#include "camelot/poly/gcd.hpp"
#include "camelot/poly/points.hpp"
#include "support/bench.hpp"
#include "support/polynomial_inputs.hpp"

namespace camelot::bench {
namespace {

using Prime60 = Zp<(std::uint64_t{1} << 60) - 93>;
const Context kOneThread{.device = Device::cpu, .threads = 1};

// Repeats short work, which the processor's clock is too coarse for.
template <class Work>
double seconds(std::size_t calls, const Work& work, int runs = 9) {
  const auto repeat = [&] {
    for (std::size_t i = 0; i < calls; ++i) work();
  };
  return time_processor(repeat, runs) / static_cast<double>(calls);
}

// One polynomial in each library.
template <class F>
struct ThreePolys {
  ThreePolys(std::size_t length, std::uint64_t seed) : own(random_poly<F>(length, seed)) {
    nmod_poly_init(flint, F::modulus());
    for (long i = own.degree(); i >= 0; --i) {
      nmod_poly_set_coeff_ui(flint, i, own[i].value());
      NTL::SetCoeff(ntl, i, static_cast<long>(own[i].value()));
    }
  }
  ThreePolys(const ThreePolys&) = delete;
  ~ThreePolys() { nmod_poly_clear(flint); }

  [[nodiscard]] bool agree() const {
    bool same = own.degree() == nmod_poly_degree(flint) && own.degree() == NTL::deg(ntl);
    for (long i = 0; same && i <= own.degree(); ++i) {
      same = own[i] == nmod_poly_get_coeff_ui(flint, i) && own[i] == NTL::rep(ntl[i]);
    }
    return same;
  }

  Poly<F> own;
  nmod_poly_t flint;
  NTL::zz_pX ntl;
};

template <class F>
void polynomial_row(const Suite& suite, const std::string& bits, const std::string& operation,
                    std::size_t length) {
  const std::string name = "cpu/" + bits + "/" + operation + "/" + std::to_string(length);
  if (!suite.wants(name)) return;
  NTL::zz_p::init(F::modulus());
  const ThreePolys<F> a(operation == "quotient" ? 2 * length : length, 1);
  const ThreePolys<F> b(length, 2);
  ThreePolys<F> c(0, 0);
  const auto race = [&](std::size_t work, const auto& own, const auto& flint, const auto& ntl) {
    const std::size_t calls = 1 + work / length;
    const int runs = length < 1 << 20 ? 5 : 1;  // The peers take seconds.
    report({name,
            seconds(calls, own),
            "s",
            {{"FLINT", seconds(calls, flint, runs)}, {"NTL", seconds(calls, ntl, runs)}}});
  };
  if (operation == "product") {
    race(
        1 << 16, [&] { c.own = multiply(a.own, b.own, kOneThread); },
        [&] { nmod_poly_mul(c.flint, a.flint, b.flint); }, [&] { NTL::mul(c.ntl, a.ntl, b.ntl); });
  } else if (operation == "quotient") {
    ThreePolys<F> rest(0, 0);
    race(
        1 << 14, [&] { c.own = quorem(a.own, b.own, kOneThread).quotient; },
        [&] { nmod_poly_divrem(c.flint, rest.flint, a.flint, b.flint); },
        [&] { NTL::DivRem(c.ntl, rest.ntl, a.ntl, b.ntl); });
  } else {
    race(
        1 << 12, [&] { c.own = gcd(a.own, b.own, kOneThread); },
        [&] { nmod_poly_gcd(c.flint, a.flint, b.flint); }, [&] { NTL::GCD(c.ntl, a.ntl, b.ntl); });
  }
  require(c.agree(), name);
}

template <class F>
void evaluation_row(const Suite& suite, const std::string& bits, std::size_t length) {
  const std::string name = "cpu/" + bits + "/evaluation/" + std::to_string(length);
  if (!suite.wants(name)) return;
  NTL::zz_p::init(F::modulus());
  const ThreePolys<F> f(length, 1);
  const ThreePolys<F> points(length, 2);
  std::vector<F> own;
  std::vector<mp_limb_t> flint(length);
  const std::size_t calls = 1 + (1 << 12) / length;
  report({name,
          seconds(calls, [&] { own = evaluate(f.own, points.own.coefficients(), kOneThread); }),
          "s",
          {{"FLINT", seconds(calls, [&] {
              nmod_poly_evaluate_nmod_vec(flint.data(), f.flint, points.flint->coeffs, length);
            })}}});
  require(std::ranges::equal(own, flint, {}, &F::value), name);
}

// One matrix in each library.
template <class F>
struct ThreeMatrices {
  ThreeMatrices(std::size_t rows, std::size_t cols)
      : own(rows, cols, random_poly<F>(rows * cols, cols).coefficients()) {
    NTL::zz_p::init(F::modulus());
    ntl.SetDims(rows, cols);
    nmod_mat_init(flint, rows, cols, F::modulus());
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < cols; ++j)
        ntl[i][j] = nmod_mat_entry(flint, i, j) = own(i, j).value();
    }
  }
  ThreeMatrices(const ThreeMatrices&) = delete;
  ~ThreeMatrices() { nmod_mat_clear(flint); }

  Matrix<F> own;
  nmod_mat_t flint;
  NTL::mat_zz_p ntl;
};

template <class F>
void matrix_rows(const Suite& suite, const std::string& bits) {
  constexpr std::size_t kSide = 1024;
  if (const std::string name = "cpu/" + bits + "/determinant/1024"; suite.wants(name)) {
    const ThreeMatrices<F> a(kSide, kSide);
    std::array<F, 3> found;
    report({name,
            time_processor([&] { found[0] = determinant(a.own, kOneThread); }),
            "s",
            {{"FLINT", time_processor([&] { found[1] = nmod_mat_det(a.flint); })},
             {"NTL", time_processor([&] { found[2] = NTL::rep(NTL::determinant(a.ntl)); })}}});
    require(found[0] == found[1] && found[0] == found[2], name);
  }
  if (const std::string name = "cpu/" + bits + "/matrix times vector/1024"; suite.wants(name)) {
    const ThreeMatrices<F> a(kSide, kSide);
    const ThreeMatrices<F> x(1, kSide);
    ThreeMatrices<F> y(1, kSide);
    std::vector<F> own;
    report({name,
            seconds(10, [&] { own = multiply(a.own, x.own.entries(), kOneThread); }),
            "s",
            {{"FLINT", seconds(10,
                               [&] {
                                 nmod_mat_mul_nmod_vec(y.flint->entries, a.flint, x.flint->entries,
                                                       kSide);
                               })},
             {"NTL", seconds(10, [&] { NTL::mul(y.ntl[0], a.ntl, x.ntl[0]); })}}});
    require(own.back() == y.flint->entries[kSide - 1], name);
  }
}

// The last step of a product of integer polynomials with 32-bit coefficients, beside all of one.
void remainder_row(const Suite& suite) {
  const std::string name = "cpu/Chinese remaindering/3 primes/2^19";
  if (!suite.wants(name)) return;
  constexpr std::size_t kCount = 1 << 19;
  const std::vector<std::uint32_t> primes{2013265921, 1811939329, 2113929217};
  std::vector residues(3, std::vector<std::uint32_t>(kCount));
  fmpz_poly_t a;
  fmpz_poly_t b;
  fmpz_poly_t c;
  for (auto* f : {a, b, c}) fmpz_poly_init(f);
  for (std::size_t i = 0; i < kCount; ++i) {
    const std::uint64_t value = i * 0x9e3779b97f4a7c15;
    for (std::size_t j = 0; j < 3; ++j) residues[j][i] = value % primes[j];
    fmpz_poly_set_coeff_ui(i % 2 == 0 ? a : b, static_cast<long>(i / 2), value >> 32);
  }
  std::vector<Natural> numbers;
  std::vector<std::uint32_t> words;
  report({name,
          time_processor([&] { numbers = batch_chinese_remainder(residues, primes, kOneThread); }),
          "s",
          {{"as words", time_processor([&] {
              words = batch_chinese_remainder_words(residues, primes, kOneThread);
            })},
           {"FLINT's whole product", time_processor([&] { fmpz_poly_mul(c, a, b); })}}});
  require(numbers[1] == 0x9e3779b97f4a7c15 && words[4] == 0x9e3779b9, name);
  for (auto* f : {a, b, c}) fmpz_poly_clear(f);
}

template <class F>
void gpu_determinant_row(const Suite& suite, const std::string& bits, std::size_t side) {
  const std::string name = "gpu/" + bits + "/determinant/" + std::to_string(side);
  if (!suite.wants(name)) return;
  std::vector<F> entries(side * side);
  std::mt19937_64 generator(1);
  for (F& entry : entries) entry = generator();
  const DeviceVector<F> a(entries);
  DeviceVector<F> square(side * side);
  F value;
  const auto multiply = [&] {
    gpu_strassen(square.span(), a.span(), a.span(), {side, side, side});
    synchronize();
  };
  report({name,
          time_median([&] { value = determinant(a.span(), side); }, 5),
          "s",
          {{"the product", time_median(multiply)}}});
  require(value != 0 && determinant(square.span(), side) == value * value, name);
}

}  // namespace
}  // namespace camelot::bench

int main(int argc, char** argv) {
  using namespace camelot::bench;
  const Suite suite(argc, argv);
  for (const char* operation : {"product", "quotient", "gcd"})
    polynomial_row<Element>(suite, "31-bit", operation, 64);
  evaluation_row<Element>(suite, "31-bit", 64);
  for (const std::size_t length : {4, 16, 64, 256, 1024, 16384, 1 << 20})
    polynomial_row<Prime60>(suite, "60-bit", "product", length);
  for (const std::size_t length : {16, 64, 256, 1024, 16384, 1 << 20})
    polynomial_row<Prime60>(suite, "60-bit", "quotient", length);
  for (const std::size_t length : {16, 64, 256, 1024, 16384})
    polynomial_row<Prime60>(suite, "60-bit", "gcd", length);
  for (const std::size_t length : {64, 256, 1024, 16384})
    evaluation_row<Prime60>(suite, "60-bit", length);
  matrix_rows<Element>(suite, "31-bit");
  matrix_rows<Prime60>(suite, "60-bit");
  remainder_row(suite);
  gpu_determinant_row<Element>(suite, "31-bit", 8192);
  gpu_determinant_row<Prime60>(suite, "60-bit", 4096);
}
