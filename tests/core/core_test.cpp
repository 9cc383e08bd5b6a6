#include <atomic>
#include <numeric>

#include "camelot/core/device_vector.hpp"
#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/files.hpp"
#include "core/gpu.hpp"
#include "core/parallel.hpp"
#include "core/sha256.hpp"
#include "support/test.hpp"

using namespace camelot;

TEST_CASE("parallel_for runs each task once, and passes on failure and cancellation") {
  const Context context{.threads = GENERATE(1U, 3U)};
  std::vector<int> runs(100);
  detail::parallel_for(context, runs.size(), [&](std::size_t task, unsigned) { ++runs[task]; });
  CHECK(runs == std::vector<int>(100, 1));

  const auto fail = [](std::size_t task, unsigned) {
    if (task == 7) throw InvalidArgument("seven");
  };
  CHECK_THROWS_WITH(detail::parallel_for(context, 100, fail), "seven");
  const std::atomic<bool> cancel{true};
  CHECK_THROWS_AS(detail::parallel_for({.cancel = &cancel}, 100, fail), Cancelled);
}

TEST_CASE("asking for a GPU that is not there is an error") {
  const Context missing{.device = Device::gpu, .gpu = 9999};
  CHECK_THROWS_AS(detail::use_gpu(missing, false), DeviceError);
  CHECK_THROWS_AS(DeviceVector<int>(1, missing), DeviceError);
  CHECK_FALSE(detail::use_gpu({.gpu = 9999}, true));
}

TEST_CASE("work past the memory budget is refused with both sizes") {
  CHECK_THROWS_WITH(detail::require_memory({.memory_budget = 1000000}, false, 2.5e9, "this"),
                    "this needs 2.5 GB of memory, but 1 MB is available");
}

TEST_CASE("files are written whole, and read up to a limit") {
  const test::TemporaryFolder folder;
  detail::write_file(folder / "a", "first");
  detail::write_file(folder / "a", "second");
  CHECK(detail::read_file(folder / "a", 6) == "second");
  std::filesystem::create_symlink("a", folder / "link");
  detail::write_file(folder / "link", "linked");
  CHECK(detail::read_file(folder / "a", 6) == "linked");
  CHECK_THROWS_AS(detail::read_file(folder / "a", 5), ParseError);
  CHECK_THROWS_AS(detail::read_file(folder / "b", 5), IoError);
  std::filesystem::create_directory(folder / "taken");
  CHECK_THROWS_AS(detail::write_file(folder / "taken", "x"), IoError);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 3);
}

TEST_CASE("sha256 gives the standard's example") {
  CHECK(to_hex(detail::sha256(std::as_bytes(std::span("abc", 3)))) ==
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("device vectors copy deeply, and survive running out of memory", "[.][gpu]") {
  std::vector<int> host(1000);
  std::iota(host.begin(), host.end(), 1);
  DeviceVector first(host);
  const DeviceVector<int> second = first;
  CHECK(second.data() != first.data());
  CHECK_THROWS_AS(DeviceVector<char>(std::size_t{1} << 42), ResourceError);
  first = DeviceVector<int>();
  release_gpu_memory();
  CHECK(second.to_host() == host);
  CHECK(first.to_host().empty());
}

TEST_CASE("long copies arrive whole on any number of threads", "[.][gpu]") {
  const Context context{.threads = GENERATE(1U, 3U, 8U)};
  const auto host = test::random_words((5 << 20) + 3, UINT32_MAX, context.threads);
  CHECK((DeviceVector(host, context).to_host() == host));
  release_gpu_memory();
}
