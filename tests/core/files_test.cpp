#include "core/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "support/test.hpp"

using namespace camelot;
using detail::read_file;
using detail::write_file;
namespace fs = std::filesystem;

TEST_CASE("files are written whole, and read up to a limit") {
  const test::TemporaryFolder folder;
  write_file(folder / "a", "first");
  write_file(folder / "a", "second");
  CHECK(read_file(folder / "a", 6) == "second");
  fs::create_symlink("a", folder / "link");
  write_file(folder / "link", "linked");
  CHECK(read_file(folder / "a", 6) == "linked");
  CHECK_THROWS_AS(read_file(folder / "a", 5), ParseError);
  CHECK_THROWS_AS(read_file(folder / "b", 5), IoError);
  fs::create_directory(folder / "taken");
  fs::create_symlink("loop", folder / "loop");
  for (const auto& bad : std::vector<std::string>{"taken", "loop", "no/a", std::string(256, 'a')}) {
    CHECK_THROWS_AS(detail::require_writable_file(folder / bad), IoError);
    CHECK_THROWS_AS(write_file(folder / bad, "x"), IoError);
  }
  detail::require_writable_file(folder / "b");
  write_file(folder / std::string(255, 'a'), "x");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 5);
}

TEST_CASE("a kill during a write leaves no file") {
  const test::TemporaryFolder folder;
  const pid_t child = fork();
  if (child == 0) {
    const rlimit none{0, 0}, tiny{10, 10};
    setrlimit(RLIMIT_CORE, &none);
    setrlimit(RLIMIT_FSIZE, &tiny);
    std::signal(SIGXFSZ, SIG_DFL);
    detail::write_file(folder / "large", std::string(100, 'x'));
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  REQUIRE(WIFSIGNALED(status));
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a replaced file keeps its mode") {
  const test::TemporaryFolder folder;
  const auto mode = static_cast<fs::perms>(GENERATE(0600, 0664));
  write_file(folder / "a", "first");
  fs::permissions(folder / "a", mode);
  write_file(folder / "a", "second");
  CHECK(fs::status(folder / "a").permissions() == mode);
}

TEST_CASE("a descriptor's path is written where it stands") {
  const test::TemporaryFolder folder;
  write_file(folder / "log", "old ");
  const detail::Descriptor log(open((folder / "log").c_str(), O_WRONLY | O_APPEND));
  fs::create_symlink(detail::text("/dev/fd/{}", log.number), folder / "stdout");
  detail::require_writable_file(folder / "stdout");
  write_file(folder / "stdout", "new");
  CHECK(read_file(folder / "log", 99) == "old new");
}

TEST_CASE("an untrusted folder follows no link and waits for no pipe") {
  const test::TemporaryFolder job;
  CHECK_FALSE(detail::UntrustedFolder(job.path(), "shards", false).read("a", 9));
  const detail::UntrustedFolder shards(job.path(), "shards", true);
  shards.require_writable();
  CHECK(fs::is_empty(job / "shards"));
  write_file(job / "precious", "kept");
  fs::create_symlink("../precious", job / "shards/link");
  REQUIRE(mkfifo((job / "shards/pipe").c_str(), 0600) == 0);
  for (const char* name : {"link", "pipe"}) {
    CHECK_THROWS_AS(shards.read(name, 9), ParseError);
    shards.replace(name, "new");
    CHECK(shards.read(name, 9) == "new");
    CHECK_THROWS_AS(shards.read(name, 2), ParseError);
    shards.remove(name);
    CHECK_FALSE(shards.read(name, 9));
  }
  CHECK(read_file(job / "precious", 9) == "kept");
  fs::create_directory_symlink("shards", job / "link");
  CHECK_THROWS_WITH(detail::UntrustedFolder(job.path(), "link", true), test::mentions("link to"));
}

TEST_CASE("a lack of permission is not taken for absence") {
  const test::TemporaryFolder job;
  const detail::UntrustedFolder shards(job.path(), "shards", true);
  shards.replace("a", "secret");
  fs::permissions(job / "shards/a", fs::perms::none);
  fs::permissions(job / "shards", static_cast<fs::perms>(0555));
  constexpr uid_t kNobody = 65534;
  const bool was_root = geteuid() == 0 && seteuid(kNobody) == 0;  // Permissions do not bind root.
  CHECK_THROWS_WITH(shards.read("a", 9), test::mentions("Permission denied"));
  CHECK_THROWS_WITH(shards.require_writable(), test::mentions("Permission denied"));
  if (was_root) REQUIRE(seteuid(0) == 0);
  fs::permissions(job / "shards", fs::perms::owner_all);
}
