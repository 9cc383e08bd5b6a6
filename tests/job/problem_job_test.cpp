// Jobs and files of a problem of the user's own.
#include "camelot/job/problem_job.hpp"

#include <atomic>

#include "camelot/core/error.hpp"
#include "camelot/job/job.hpp"
#include "core/files.hpp"
#include "counter/statement.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

namespace fs = std::filesystem;
using Indices = std::vector<std::size_t>;
using test::mentions;

// leading * x^4 + x - 7, summed over x < 100.
struct Quartic {
  std::int64_t leading = -3;
  std::uint32_t lie_at = UINT32_MAX;
  std::size_t bound = 4;
  AnswerRange range{-100'000'000'000, 100'000'000'000};
  std::shared_ptr<std::size_t> evaluated = std::make_shared<std::size_t>();

  std::size_t degree_bound() const { return bound; }
  std::vector<std::uint32_t> primes() const { return range.primes(); }
  void evaluate(Modulus field, std::span<const std::uint32_t> points,
                std::span<std::uint32_t> values, const Context&) const {
    const std::int64_t p = field.prime();
    for (std::size_t i = 0; i < points.size(); ++i, ++*evaluated) {
      const std::int64_t x = points[i], square = x * x % p;
      values[i] = (square * square % p * leading % p + x - 7 + (x == lie_at ? 1 : 0) + 2 * p) % p;
    }
  }
  Integer answer(const Proof& proof) const { return proof.sum(100, range); }
};
using QuarticJob = ProblemJob<Quartic>;

std::int64_t quartic_sum() {
  std::int64_t sum = 0;
  for (std::int64_t x = 0; x < 100; ++x) sum += -3 * x * x * x * x + x - 7;
  return sum;
}

std::string contents_of(const fs::path& path) { return detail::read_file(path, 1 << 20); }

TEST_CASE("a problem's job names its liars and missing shards, and redoes them") {
  const test::TemporaryFolder folder;
  const auto job = QuarticJob::create(folder / "job", {}, {.shards = 9, .tolerance = 2});
  REQUIRE(job.assemble().verdict.rejection == Rejection::faulty_shards);
  QuarticJob::open(folder / "job", {.lie_at = 2}).work(Indices{0, 1, 2, 3, 5, 6, 7});
  detail::write_file(job.shard_path(8), "junk");
  REQUIRE((job.shard_state(8) == ShardState::malformed && job.due_shards() == Indices{4, 8}));
  auto result = job.assemble();
  REQUIRE((result.answer == quartic_sum() && result.proof == prove(Quartic())));
  REQUIRE((result.wrong == Indices{2} && result.missing == Indices{4, 8}));

  QuarticJob::open(folder / "job", {.lie_at = 5}).work(Indices{5}, {.redo = true});
  result = job.assemble();
  REQUIRE((!result.answer && !result.proof && result.wrong == Indices{2, 5}));
  job.work(Indices{2, 4, 5, 8}, {.redo = true});
  result = job.assemble();
  REQUIRE((result.answer == quartic_sum() && result.wrong.empty() && result.missing.empty()));
}

TEST_CASE("a problem's job resumes where it was stopped") {
  const test::TemporaryFolder folder;
  std::atomic<bool> cancel = false;
  const Context stopping{.progress = [&](const Progress& now) { cancel = now.done == 7; },
                         .cancel = &cancel};
  // The copy outlives the job that it was taken from.
  const JobFolder first = QuarticJob::create(folder / "job", {}, {});
  REQUIRE_THROWS_AS(first.work(Indices{0}, {.save_every = 0}, stopping), Cancelled);
  const auto job = QuarticJob::open(folder / "job", {});
  *job.problem().evaluated = 0;
  job.work(job.due_shards());
  REQUIRE(*job.problem().evaluated == 2 * 5 - 7);
  REQUIRE(job.assemble().answer == quartic_sum());
}

TEST_CASE("a problem's job knows its problem") {
  const test::TemporaryFolder folder;
  const auto path = folder / "job";
  const auto job = QuarticJob::create(path, {}, {.shards = 2}, std::string_view("a\0b", 3));
  CHECK(read_job_input(path) == std::string("a\0b", 3));
  CHECK(QuarticJob::create(path, {}, {.shards = 2}, read_job_input(path)).digest() == job.digest());
  CHECK_THROWS_AS(QuarticJob::create(path, {.leading = 3}, {.shards = 2}, read_job_input(path)),
                  IoError);
  CHECK_THROWS_WITH(QuarticJob::open(path, {.leading = 3}), mentions("other values"));
  CHECK_THROWS_WITH(QuarticJob::open(path, {.bound = 5}), mentions("bound is 4, not 5"));
  CHECK_THROWS_WITH(QuarticJob::open(path, {.range = {0, 1}}), mentions("primes differ"));
  CHECK_THROWS_WITH(QuarticJob::open(folder / "none", {}), mentions("is not a job"));
  CHECK_THROWS_WITH(QuarticJob::open(CAMELOT_FIXTURES "/version1/job", {}),
                    mentions("own problem"));
  CHECK_THROWS_WITH(Job::open(path), mentions("only that program"));
  CHECK_THROWS_WITH(QuarticJob::create(folder / "bad", {}, {2, 1}), mentions("more than twice"));
  CHECK_FALSE(fs::exists(folder / "bad"));

  const auto other = QuarticJob::create(folder / "other", {.leading = 3}, {.shards = 2});
  other.work(Indices{0});
  fs::copy(other.shard_path(0), job.shard_path(0));
  CHECK(job.shard_state(0) == ShardState::malformed);
}

TEST_CASE("the first files of a problem's job and proof open, and are written alike") {
  const fs::path stored = CAMELOT_FIXTURES "/problem1";
  const test::TemporaryFolder folder;
  fs::copy(stored / "job", folder / "old", fs::copy_options::recursive);
  const auto job = QuarticJob::open(folder / "old", {std::stoi(read_job_input(folder / "old"))});
  const auto result = job.assemble();
  REQUIRE((result.answer == quartic_sum() && result.missing == Indices{3, 4}));
  *job.problem().evaluated = 0;
  job.work(Indices{3});
  CHECK(*job.problem().evaluated == 1);
  CHECK(read_proof_file(stored / "quartic.proof") == result.proof);

  QuarticJob::create(folder / "new", {}, {5, 1}, "-3").work(Indices{2});
  CHECK(contents_of(folder / "new/job") == contents_of(stored / "job/job"));
  CHECK(contents_of(folder / "new/shards/2.shard") == contents_of(stored / "job/shards/2.shard"));
  write_proof_file(folder / "proof", *result.proof);
  write_proof_file(folder / "proof", *result.proof);
  CHECK(contents_of(folder / "proof") == contents_of(stored / "quartic.proof"));
  CHECK_THROWS_AS(write_proof_file(folder / "new/job", *result.proof), IoError);
  CHECK_THROWS_AS(write_proof_file(folder / "empty", Proof()), InvalidArgument);
}

TEST_CASE("a problem's files are refused if any field is broken") {
  const test::TemporaryFolder folder;
  const auto check = [&](const char* name, const Indices& fields, const auto& read) {
    const std::string good = contents_of(fs::path(CAMELOT_FIXTURES "/problem1") / name);
    std::vector broken{good.substr(0, good.size() - 1), good.substr(0, 10)};
    for (const std::size_t field : fields) {
      broken.push_back(good.substr(0, good.size() - sizeof(Digest)).replace(field, 4, 4, '\xff'));
      detail::seal(broken.back());
    }
    for (const std::string& bytes : broken) {
      detail::write_file(folder / "job", bytes);
      CHECK_THROWS_AS(read(), ParseError);
    }
  };
  check("job/job", {0, 8, 12, 16, 20, 44, 48}, [&] { return QuarticJob::open(folder.path(), {}); });
  check("quartic.proof", {0, 8, 12, 16, 20, 28}, [&] { return read_proof_file(folder / "job"); });
}

}  // namespace
}  // namespace camelot
