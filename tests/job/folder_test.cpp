// Sumcheck jobs, and job folders that others have meddled with.
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "camelot/core/error.hpp"
#include "camelot/job/job.hpp"
#include "core/sha256.hpp"
#include "counter/statement.hpp"
#include "job/job_file.hpp"
#include "job/shard_files.hpp"
#include "support/graphs.hpp"
#include "support/test.hpp"

namespace camelot {
namespace {

namespace fs = std::filesystem;
using Indices = std::vector<std::size_t>;
using test::mentions;

ProofPlan cycles(const ProofOptions& options) {
  return SubgraphCounter(test::random_graph(12, 0.6, 1)).plan(Pattern::parse("C4"), options);
}

ProofPlan either_kind(Scheme scheme) {
  return cycles(scheme == Scheme::tuples ? ProofOptions{scheme, 1} : ProofOptions{scheme, {}, 6});
}

ino_t inode(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

// Permissions do not bind the superuser, so for a while it is someone else.
class OrdinaryUser {
 public:
  OrdinaryUser() { REQUIRE(seteuid(self_ == 0 ? 65534 : self_) == 0); }
  OrdinaryUser(const OrdinaryUser&) = delete;
  OrdinaryUser& operator=(const OrdinaryUser&) = delete;
  ~OrdinaryUser() { CHECK(seteuid(self_) == 0); }

 private:
  uid_t self_ = geteuid();
};

TEST_CASE("a sumcheck job names every wrong shard, and does only those again", "[device]") {
  const test::TemporaryFolder folder;
  const auto plan = cycles({.scheme = Scheme::sumcheck, .parts = 12});
  const Job planned =
      Job::create(folder / "job", plan, {.shards = 5});  // Of 3, 3, 2, 2 and 2 parts.
  const Job job = Job::open(folder / "job");
  REQUIRE((job.digest() == planned.digest() && job.statement() == plan.statement()));
  job.work(Indices{0, 1, 2, 3}, {}, test::context());
  const detail::ShardFiles files(job);
  for (const std::size_t liar : {0, 2}) {
    Shard values = files.read(liar).values;
    (liar == 0 ? values.front() : values[values.size() - 4]) ^= 1;
    files.save(liar, values);
  }
  files.save(3, files.read(2).values);

  const auto failed = job.assemble();
  REQUIRE((!failed.proof && failed.verdict.rejection == Rejection::faulty_shards));
  REQUIRE((failed.wrong == Indices{0, 2, 3} && failed.missing == Indices{4}));
  REQUIRE(job.due_shards() == Indices{0, 2, 3, 4});
  const auto honest = inode(job.shard_path(1));
  job.work(Indices{0, 1, 2, 3, 4}, {}, test::context());
  REQUIRE(inode(job.shard_path(1)) == honest);
  const auto assembly = job.assemble();
  REQUIRE((assembly.verdict.accepted && assembly.proof == plan.prove({.device = Device::cpu})));
  REQUIRE_THROWS_WITH(job.assemble({.max_seconds = 0}), mentions("limit is"));
}

TEST_CASE("a job that is too long to verify is refused before its tuples are stored") {
  // Three lists of 19,900 pairs, which take 239 kB each.
  const test::TemporaryFolder folder;
  const auto plan = SubgraphCounter(Graph(200, {})).plan(Pattern(6, {}), {Scheme::tuples, 4});
  std::ignore = Job::create(folder / "job", plan, {.shards = 2});
  const Context small{.threads = 1, .memory_budget = 500'000};
  REQUIRE_THROWS_WITH(Job::open(folder / "job", small), mentions("listing the tuples needs"));
  REQUIRE_THROWS_WITH(Job::open_to_assemble(folder / "job", {.max_seconds = 1e-3}, small),
                      mentions("limit is"));
  REQUIRE(Job::open_to_assemble(folder / "job", {}).statement() == plan.statement());
}

TEST_CASE("a sumcheck job keeps arcs and colours, and gets as many parts as shards", "[device]") {
  const test::TemporaryFolder folder;
  const SubgraphCounter counter(Graph::directed(5, {{0, 1}, {1, 0}, {1, 2}, {3, 1}, {2, 3}})
                                    .with_colours({"red", "", "red", "\xff", "red"}));
  const auto pattern = Pattern::parse("0>1,1>2").with_colours({"*", "*", "red"});
  const auto plan = counter.plan(pattern, {Scheme::sumcheck});
  REQUIRE_THROWS_WITH(Job::create(folder / "job", plan, {3, 1}), mentions("no tolerance"));
  REQUIRE_THROWS_AS(Job::create(folder / "job", plan, {0, 0}), InvalidArgument);
  std::ignore = Job::create(folder / "job", plan, {.shards = 3});
  const Job job = Job::open(folder / "job");
  job.work(job.due_shards(), {}, test::context());
  const auto certificate = *job.assemble().proof;
  REQUIRE(certificate.count() == 3);  // 0>1>2, 3>1>0 and 3>1>2.
  REQUIRE(counter.verify(pattern, certificate).accepted);
}

TEST_CASE("finished parts survive a kill, and saved lies do not", "[device]") {
  const test::TemporaryFolder folder;
  const auto plan = cycles({.scheme = Scheme::sumcheck, .parts = 4});
  const Job job = Job::create(folder / "job", plan, {.shards = 1});
  const detail::ShardFiles files(job);
  const std::size_t part = files.size(0) / 4;
  Context killed = test::context();
  killed.progress = [&](const Progress&) {
    if (files.read_partial(0).size() >= 2 * part) throw Cancelled("killed");
  };
  REQUIRE_THROWS_AS(job.work(Indices{0}, {.save_every = 0}, killed), Cancelled);
  Shard saved = files.read_partial(0);
  REQUIRE(saved.size() == 2 * part);
  saved[part] ^= 1;
  files.save(0, saved);

  // The first part is kept, so the next save holds two again, and none holds one.
  Context watching = test::context();
  watching.progress = [&](const Progress&) { REQUIRE(files.read_partial(0).size() != part); };
  job.work(Indices{0}, {.save_every = 0}, watching);
  REQUIRE(job.assemble().proof == plan.prove());
  REQUIRE(files.read_partial(0).empty());
}

TEST_CASE("a redo keeps the old shard until the new one is whole") {
  const test::TemporaryFolder folder;
  const Job job = Job::create(
      folder / "job", either_kind(GENERATE(Scheme::tuples, Scheme::sumcheck)), {.shards = 1});
  job.work(Indices{0});
  const auto old = inode(job.shard_path(0));
  Context killed;
  killed.progress = [](const Progress& progress) {
    if (progress.done > 0) throw Cancelled("killed");
  };
  REQUIRE_THROWS_AS(job.work(Indices{0}, {.save_every = 0, .redo = true}, killed), Cancelled);
  REQUIRE((inode(job.shard_path(0)) == old && job.assemble().proof));
  job.work(Indices{0}, {.redo = true});
  REQUIRE((inode(job.shard_path(0)) != old && job.assemble().proof));
}

TEST_CASE("links, pipes and folders among the shards are replaced, and never followed") {
  const test::TemporaryFolder folder;
  const Job job = Job::create(
      folder / "job", either_kind(GENERATE(Scheme::tuples, Scheme::sumcheck)), {.shards = 2});
  std::ofstream(folder / "thesis") << "precious";
  fs::create_symlink(folder / "thesis", job.shard_path(0));
  fs::create_symlink(folder / "thesis", folder / "job/shards/1.partial");
  REQUIRE(mkfifo(job.shard_path(1).c_str(), 0600) == 0);
  REQUIRE(mkfifo((folder / "job/shards/0.partial").c_str(), 0600) == 0);
  REQUIRE(
      (job.shard_state(0) == ShardState::malformed && job.shard_state(1) == ShardState::malformed));
  job.work(job.due_shards(), {.save_every = 0});
  REQUIRE((job.assemble().proof && fs::file_size(folder / "thesis") == 8));

  fs::remove(job.shard_path(0));
  fs::create_directories(job.shard_path(0) / "within");
  job.work(job.due_shards());
  REQUIRE(job.assemble().proof);

  fs::remove_all(folder / "job/shards");
  fs::create_directory_symlink(folder.path(), folder / "job/shards");
  REQUIRE_THROWS_AS(job.work(Indices{0}), IoError);
  REQUIRE_FALSE(fs::exists(folder / "0.shard"));
}

TEST_CASE("a read-only folder is found before the work, and an unreadable shard is called that") {
  const test::TemporaryFolder folder;
  const Job job = Job::create(folder / "job", either_kind(Scheme::tuples), {.shards = 2});
  job.work(Indices{0});
  for (const auto& path : {folder.path(), folder / "job"}) fs::permissions(path, fs::perms(0755));
  fs::permissions(job.shard_path(0), fs::perms::none);
  fs::permissions(folder / "job/shards", fs::perms(0555));
  {
    const OrdinaryUser user;
    CHECK(
        (job.shard_state(0) == ShardState::unreadable && job.shard_state(1) == ShardState::absent));
    Context watching;
    watching.progress = [](const Progress&) { FAIL("the work started"); };
    CHECK_THROWS_WITH(job.work(Indices{1}, {}, watching), mentions("cannot write"));
  }
  fs::permissions(folder / "job/shards", fs::perms(0755));
}

TEST_CASE("a small job file cannot ask for gigabytes of isolated vertices") {
  const Graph graph(3, {});
  detail::JobFile file{SubgraphCounter(graph).plan(Pattern::parse("K3")).statement(), {}, graph};
  const auto declaring = [&](std::uint32_t vertices) {
    std::string bytes = detail::job_bytes(file);
    bytes.resize(bytes.size() - sizeof(Digest) - sizeof vertices);
    detail::append_field(bytes, vertices);
    detail::seal(bytes);
    return bytes;
  };
  const std::uint32_t most = Graph::kMaxVertices;
  REQUIRE_THROWS_WITH(detail::parse_job(declaring(most), {}), mentions("another graph"));
  file.statement.input = detail::sha256(std::as_bytes(std::span(&most, 1)));
  REQUIRE_THROWS_WITH(detail::parse_job(declaring(most), {}), mentions("isolated"));
  REQUIRE_THROWS_WITH(detail::parse_job(declaring(most), {.memory_budget = 1 << 30}),
                      mentions("memory"));
}

// These files must never be regenerated.
TEST_CASE("a sumcheck job of format version 1 still opens, and can be finished", "[device]") {
  const test::TemporaryFolder folder;
  fs::copy(CAMELOT_FIXTURES "/sumcheck1/job", folder / "job", fs::copy_options::recursive);
  const Job job = Job::open(folder / "job");
  REQUIRE(job.due_shards() == Indices{1});
  REQUIRE_FALSE(detail::ShardFiles(job).read_partial(1).empty());
  job.work(Indices{1}, {}, test::context());
  REQUIRE(job.assemble().proof->count() == 30);
}

TEST_CASE("a job of the second sumcheck certificate still opens, and can be finished", "[device]") {
  const test::TemporaryFolder folder;
  fs::copy(CAMELOT_FIXTURES "/sumcheck2/job", folder / "job", fs::copy_options::recursive);
  const Job job = Job::open(folder / "job");
  REQUIRE(job.due_shards() == Indices{1});
  job.work(Indices{1}, {}, test::context());
  REQUIRE(job.assemble().proof == read_certificate(CAMELOT_FIXTURES "/sumcheck2/terms.cert"));
}

}  // namespace
}  // namespace camelot
