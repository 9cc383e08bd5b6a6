// A problem of your own, as a job: the permanent of a matrix, from workers of which one lies and
// one is killed.
//
// Ryser's formula sums over the 2^n sets S of columns:
//
//   permanent = sum over S of (-1)^(n - |S|) * product over rows i of (sum over j in S of a[i][j])
//
// Number the subsets of the first h = n/2 columns r = 0 .. 2^h - 1, and let D_j(x) be the
// polynomial whose value at r is bit j of r. Putting D_j(x) for "j is in S", and summing over the
// subsets of the other columns, gives a polynomial P with permanent = P(0) + ... + P(2^h - 1).
// Its length and the cost of one value both grow as 2^(n/2), the square root of Ryser's time.
// (Björklund and Kaski, "How proofs are prepared at Camelot", 2016.)
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <camelot/camelot.hpp>
#include <csignal>
#include <iostream>
#include <numeric>
#include <random>

namespace {

using Words = std::vector<std::uint32_t>;
constexpr unsigned kSide = 12, kHalf = kSide / 2, kNodes = 1U << kHalf;

struct Permanent {
  std::array<std::array<int, kSide>, kSide> a{};  // From -1 to 1.
  std::uint32_t lie_at = UINT32_MAX;

  static camelot::AnswerRange range() { return {-479001600, 479001600}; }  // 12!
  static Words primes() { return range().primes(); }
  // Each D_j has degree below 2^h, and appears in n row sums and one sign.
  static std::size_t degree_bound() { return (kSide + kHalf) * (kNodes - 1); }
  static camelot::Integer answer(const camelot::Proof& proof) { return proof.sum(kNodes, range()); }

  void evaluate(camelot::Modulus field, std::span<const std::uint32_t> points,
                std::span<std::uint32_t> values, const camelot::Context& context) const {
    Words nodes(kNodes), bits(kNodes), sign(points.size(), 1), term(points.size()), factor = term;
    std::iota(nodes.begin(), nodes.end(), 0);
    std::vector<Words> first_half(kSide, term);
    for (unsigned j = 0; j < kHalf; ++j) {
      for (const auto r : nodes) bits[r] = r >> j & 1;
      const Words d = camelot::evaluate(field, interpolate(field, nodes, bits), points, context);
      for (unsigned i = 0; i < kSide; ++i) {
        batch_mul(field, term, d, a[i][j]);
        batch_add(field, first_half[i], first_half[i], term);
      }
      batch_add(field, term, d, d);
      batch_add(field, term, term, -1);
      batch_mul(field, sign, sign, term);
    }
    for (std::size_t k = 0; k < points.size(); ++k) values[k] = points[k] == lie_at ? 1 : 0;
    for (unsigned set = 0; set < 1U << (kSide - kHalf); ++set) {
      batch_mul(field, term, sign, (kSide - kHalf - std::popcount(set)) % 2 == 0 ? 1 : -1);
      for (unsigned i = 0; i < kSide; ++i) {
        batch_add(field, factor, first_half[i], row_sum(i, set << kHalf));
        batch_mul(field, term, term, factor);
      }
      batch_add(field, values, values, term);
    }
  }

  int row_sum(unsigned i, unsigned set) const {
    int sum = 0;
    for (unsigned j = 0; j < kSide; ++j) sum += (set >> j & 1) != 0 ? a[i][j] : 0;
    return sum;
  }

  std::int64_t by_ryser() const {
    std::int64_t sum = 0;
    for (unsigned set = 0; set < 1U << kSide; ++set) {
      std::int64_t term = (kSide - std::popcount(set)) % 2 == 0 ? 1 : -1;
      for (unsigned i = 0; i < kSide; ++i) term *= row_sum(i, set);
      sum += term;
    }
    return sum;
  }
};

}  // namespace

int main() {
  using Job = camelot::ProblemJob<Permanent>;
  Permanent problem;
  std::mt19937 random(1);
  for (auto& row : problem.a) {
    for (int& entry : row) entry = static_cast<int>(random() % 3) - 1;
  }
  std::string folder = std::filesystem::temp_directory_path() / "permanent.XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return 1;
  const Job job = Job::create(folder, problem, {.shards = 10, .tolerance = 1});

  // The worker of shard 3 gets one value wrong.
  Job::open(folder, {problem.a, /*lie_at=*/500}).work(std::array<std::size_t, 1>{3});

  // Another is killed with five values saved. The next one resumes from those.
  if (fork() == 0) {
    const auto die = [](const camelot::Progress& progress) {
      if (progress.done > 5) raise(SIGKILL);
    };
    job.work(job.due_shards(), {.save_every = 0}, {.progress = die});
    _exit(1);
  }
  int status = 0;
  wait(&status);
  job.work(job.due_shards());

  const auto result = job.assemble();
  std::filesystem::remove_all(folder);
  if (!WIFSIGNALED(status) || result.answer != problem.by_ryser()) return 1;
  std::cout << "permanent " << *result.answer << ", as Ryser's formula gives; shard "
            << result.wrong.at(0) << " was wrong\n";
}
