// The code that the manual and the reference show. `./dev docs` copies it into the pages.
#include <iostream>
#include <sstream>

#include "camelot/camelot.hpp"
#include "support/test.hpp"

namespace {

namespace fs = std::filesystem;

// Runs a snippet in a folder where graph.txt is the Petersen graph, and keeps what it prints.
class UserFolder {
 public:
  UserFolder() {
    fs::copy(CAMELOT_FIXTURES "/version1/petersen.txt", folder_ / "graph.txt");
    fs::copy(CAMELOT_FIXTURES "/graphs/kite.clq.gz", folder_ / "network.gz");
    fs::copy(CAMELOT_FIXTURES "/graphs/kite.graph", folder_ / "mesh.txt");
    fs::current_path(folder_.path());
  }
  UserFolder(const UserFolder&) = delete;
  UserFolder& operator=(const UserFolder&) = delete;
  ~UserFolder() {
    std::cout.rdbuf(terminal_);
    fs::current_path(home_);
  }

  [[nodiscard]] std::string printed() const { return printed_.str(); }

 private:
  camelot::test::TemporaryFolder folder_;
  fs::path home_ = fs::current_path();
  std::stringbuf printed_;
  std::streambuf* terminal_ = std::cout.rdbuf(&printed_);
};

//! [problem]
struct SumOfCubes {  // (0 - shift)^3 + (1 - shift)^3 + ... + (1000 - shift)^3
  int shift = 0;     // From 0 to 1000.

  camelot::AnswerRange range() const { return {-1'000'000'000'000, 1'000'000'000'000}; }
  std::size_t degree_bound() const { return 3; }
  std::vector<std::uint32_t> primes() const { return range().primes(); }
  void evaluate(camelot::Modulus field, std::span<const std::uint32_t> points,
                std::span<std::uint32_t> values, const camelot::Context&) const {
    camelot::batch_add(field, values, points, -shift);
    camelot::batch_pow(field, values, values, 3);
  }
  camelot::Integer answer(const camelot::Proof& proof) const { return proof.sum(1001, range()); }
};
//! [problem]

TEST_CASE_METHOD(UserFolder, "a problem of your own") {
  CHECK(camelot::verify(SumOfCubes(), camelot::prove(SumOfCubes())).answer == 500500ULL * 500500);
  //! [problem job]
  using Job = camelot::ProblemJob<SumOfCubes>;
  const Job job = Job::create("cubes.job", {1000}, {.shards = 6, .tolerance = 1}, "1000");

  // On a worker, with the folder or a copy.
  const Job mine = Job::open("cubes.job", {std::stoi(camelot::read_job_input("cubes.job"))});
  mine.work(mine.due_shards());  // Or on every rank: camelot::mpi::work(mine, ranks).

  const auto result = job.assemble();  // It also lists the `wrong` and `missing` shards.
  if (result.answer) std::cout << *result.answer << '\n';
  if (result.proof) camelot::write_proof_file("cubes.proof", *result.proof);
  //! [problem job]
  CHECK(printed() == "-250500250000\n");
}

TEST_CASE_METHOD(UserFolder, "certifying and verifying") {
  //! [certify]
  const camelot::SubgraphCounter counter(camelot::read_graph("graph.txt"));
  const auto pattern = camelot::Pattern::parse("C6").induced();
  const camelot::Certificate certificate = counter.certify(pattern);
  if (counter.verify(pattern, certificate).accepted) std::cout << certificate.count() << '\n';
  //! [certify]
  CHECK(printed() == "10\n");
}

TEST_CASE_METHOD(UserFolder, "a sumcheck job") {
  //! [sumcheck job]
  const camelot::SubgraphCounter counter(camelot::read_graph("graph.txt"));
  const auto plan = counter.plan(camelot::Pattern::parse("C5"),
                                 {.scheme = camelot::Scheme::sumcheck, .parts = 64});
  const auto job = camelot::Job::create("c5.job", plan, {.shards = 16});
  job.work(job.due_shards());  // Or on every rank: camelot::mpi::work("c5.job", ranks).
  const auto assembly = job.assemble();
  if (assembly.proof) camelot::write_certificate("c5.cert", *assembly.proof);
  //! [sumcheck job]
  CHECK(camelot::read_certificate("c5.cert").count() == 12);
}

TEST_CASE_METHOD(UserFolder, "proving and verifying") {
  const camelot::SubgraphCounter counter(camelot::read_graph("graph.txt"));
  const auto pattern = camelot::Pattern::parse("C6").induced();
  const camelot::Certificate certificate = counter.prove(pattern);
  if (counter.verify(pattern, certificate).accepted) std::cout << certificate.count() << '\n';
  CHECK(printed() == "10\n");
}

TEST_CASE_METHOD(UserFolder, "counting without a proof") {
  //! [count]
  const camelot::SubgraphCounter counter(camelot::read_graph("graph.txt"));
  const camelot::Natural cycles = counter.count(camelot::Pattern::parse("C6").induced());
  for (const auto& [pattern, count] : counter.census(5)) {
    std::cout << pattern.graph6() << '\t' << count << '\n';
  }
  //! [count]
  CHECK(cycles == 10);
  CHECK(std::ranges::count(printed(), '\n') == 34);
}

TEST_CASE_METHOD(UserFolder, "making and reading graphs") {
  //! [graphs]
  const camelot::Graph graph = camelot::read_graph("network.gz");
  const auto file = camelot::read_graph_file("mesh.txt", {.format = camelot::GraphFormat::metis});
  // file.graph, file.format, file.loops, file.repeats, file.graph_count, file.notes

  const camelot::Graph path(3, {{0, 1}, {1, 2}});
  const auto same = camelot::Graph::from_adjacency_matrix({{0, 1, 0}, {1, 0, 1}, {0, 1, 0}});
  //! [graphs]
  CHECK((graph.edge_count() == 5 && file.graph == graph && same == path));
}

TEST_CASE_METHOD(UserFolder, "a job") {
  //! [job]
  const camelot::SubgraphCounter counter(camelot::read_graph("graph.txt"));
  const auto plan = counter.plan(camelot::Pattern::parse("C6").induced());
  const auto job = camelot::Job::create("c6.job", plan, {.shards = 64, .tolerance = 4});
  job.work(job.missing_shards());  // Or on every rank: camelot::mpi::work("c6.job", ranks).
  const auto assembly = job.assemble();
  if (assembly.proof) camelot::write_certificate("c6.cert", *assembly.proof);
  //! [job]
  CHECK(camelot::read_certificate("c6.cert").count() == 10);
}

TEST_CASE_METHOD(UserFolder, "choosing the device", "[.][gpu]") {
  const camelot::SubgraphCounter counter(camelot::read_graph("graph.txt"));
  const auto pattern = camelot::Pattern::parse("C5");
  //! [context]
  const camelot::Context context{.device = camelot::Device::gpu, .memory_budget = 4'000'000'000};
  const auto certificate = counter.prove(pattern, {}, context);
  //! [context]
  CHECK(certificate.count() == 12);
}

TEST_CASE("fields") {
  //! [fields]
  using namespace camelot::literals;
  using Small = camelot::Zp<998244353>;
  using Wide = camelot::Zp<0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed_p>;

  constexpr Small third = Small(1) / 3;
  const Wide d = Wide(-121665) / Wide::from_string("121666");
  //! [fields]
  CHECK(third.value() == 332748118);
  CHECK(to_hex_string(d) == "0x52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3");
}

TEST_CASE("batches in GPU memory", "[.][gpu]") {
  using F = camelot::Zp<13>;
  std::vector<F> values{2, 0, 5};
  //! [device-batch]
  camelot::DeviceVector<F> x(values);
  camelot::batch_inv(x.span(), x.span());
  camelot::batch_square(x.span(), x.span());
  values = x.to_host();
  //! [device-batch]
  CHECK(values == std::vector<F>{10, 0, 12});
}

TEST_CASE("polynomials") {
  //! [polynomials]
  using F = camelot::Zp<1000000007>;
  const camelot::Poly<F> f{5, 2, 3}, g{1, 1};  // Constant term first: 3*x^2 + 2*x + 5.
  const auto [quotient, remainder] = camelot::quorem(f, g);
  const auto [divisor, s, t] = camelot::xgcd(f * g, g * g);  // s * f * g + t * g * g == divisor
  //! [polynomials]
  CHECK((quotient == camelot::Poly<F>{-1, 3} && remainder == camelot::Poly<F>{6}));
  CHECK((divisor == g && s * f * g + t * g * g == divisor));
}

TEST_CASE("rational reconstruction") {
  using Poly = camelot::Poly<camelot::Zp<1000000007>>;
  const Poly series{1, 1, 2, 3, 5, 8};
  const std::size_t k = 3;
  //! [half-gcd]
  Poly modulus;
  modulus.set(2 * k, 1);
  // below.value / below.t equals `series` modulo x^(2k), and the numerator's degree is below k.
  const auto [above, below] = camelot::half_gcd(modulus, series, k);
  //! [half-gcd]
  CHECK((below.t / below.t[0] == Poly{1, -1, -1} && below.value == Poly{below.t[0]}));
}

TEST_CASE("polynomials in GPU memory", "[.][gpu]") {
  using F = camelot::Zp<1000000007>;
  const camelot::Poly<F> f{5, 2, 3}, g{1, 1};
  camelot::Stream stream = nullptr;
  //! [device-polynomials]
  const camelot::Context context{.stream = stream};
  const camelot::DeviceVector a(f.coefficients(), context), b(g.coefficients(), context);
  camelot::DeviceVector<F> c(a.size() + b.size() - 1, context);
  camelot::multiply(c.span(), a.span(), b.span(), context);  // Enqueued on `stream`.
  const std::vector<F> product = c.to_host();                // Waits.
  //! [device-polynomials]
  CHECK(product == std::vector<F>{5, 7, 5, 3});
}

TEST_CASE("codes") {
  //! [codes]
  using F = camelot::Zp<998244353>;
  const camelot::Poly<F> message{5, 2, 3};
  const std::vector<F> points{0, 1, 2, 3, 4, 5, 6};
  std::vector<F> word = camelot::rs_encode(message, points);
  word[4] += 1;
  const auto decoded = camelot::rs_decode(points, word, /*message_length=*/3);
  // decoded->message == message, and decoded->errors is {4}.
  //! [codes]
  CHECK((decoded && decoded->message == message && decoded->errors == std::vector<std::size_t>{4}));
}

}  // namespace
