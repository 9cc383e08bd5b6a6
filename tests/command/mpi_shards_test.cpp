// The MPI component on two unbound ranks, in an empty folder. Rank 0 prints "ok".
#include <sched.h>

#include <algorithm>
#include <iostream>

#include "camelot/core/error.hpp"
#include "camelot/job/mpi.hpp"
#include "core/execution.hpp"
#include "core/machine.hpp"

namespace {

struct Cube {
  bool broken = false;

  static std::size_t degree_bound() { return 3; }
  static std::vector<std::uint32_t> primes() { return {101, 103}; }
  void evaluate(camelot::Modulus field, std::span<const std::uint32_t> points,
                std::span<std::uint32_t> values, const camelot::Context&) const {
    if (broken) throw camelot::DeviceError("on fire");
    for (std::size_t i = 0; i < points.size(); ++i) {
      values[i] = points[i] * points[i] * points[i] % field.prime();
    }
  }
  static camelot::Natural answer(const camelot::Proof& proof) { return proof.sum(11); }
};

bool passes(int rank) {
  const camelot::Sharding sharding{.shards = 5, .tolerance = 1};
  try {
    std::ignore = camelot::mpi::gather_shards(Cube{rank == 1}, sharding, MPI_COMM_WORLD);
    return false;
  } catch (const camelot::Error& error) {
    if (!std::string_view(error.what()).ends_with("on fire")) return false;
  }
  const auto shards = camelot::mpi::gather_shards(Cube{}, sharding, MPI_COMM_WORLD);
  if (rank != 0) return shards.empty();
  const auto assembly = camelot::assemble(Cube{}, sharding, shards);
  return assembly.proof && Cube::answer(*assembly.proof) == 55 * 55 && assembly.wrong.empty() &&
         assembly.missing.empty();
}

// Each rank has a folder of its own.
bool works_on_a_problem(int rank) {
  const auto create = [&](const char* name, std::size_t shards) {
    return camelot::ProblemJob<Cube>::create(name + std::to_string(rank), {}, {shards, 1});
  };
  try {
    camelot::mpi::work(create("unlike", 5 + rank), MPI_COMM_WORLD);
    return false;
  } catch (const camelot::Error& error) {
    if (!std::string_view(error.what()).ends_with("another job than rank 0's")) return false;
  }
  const auto job = create("cube", 5);
  if (rank == 0) job.work(std::vector<std::size_t>{1});
  if (camelot::mpi::work(job, MPI_COMM_WORLD) != std::vector<std::size_t>{0, 2, 3, 4}) return false;
  const auto result = job.assemble();
  return rank != 0 || (result.answer == 55 * 55 && result.wrong.empty() && result.missing.empty());
}

// First the ranks may run on the same cores. Then rank 0 has the first, and rank 1 the others.
bool divides_the_allocation(int rank) {
  cpu_set_t all;
  sched_getaffinity(0, sizeof all, &all);
  const unsigned cores = CPU_COUNT(&all);
  const auto shared = camelot::mpi::share_machine(MPI_COMM_WORLD, {.device = camelot::Device::cpu});
  const auto alone = camelot::mpi::share_machine(MPI_COMM_SELF, {.device = camelot::Device::cpu});
  const double half = camelot::detail::available_memory({}, false) / 2.0;

  cpu_set_t one;
  CPU_ZERO(&one);
  for (int core = 0; CPU_COUNT(&one) == 0; ++core) {
    if (CPU_ISSET(core, &all)) CPU_SET(core, &one);
  }
  if (rank == 1) CPU_XOR(&one, &one, &all);
  if (cores > 1) sched_setaffinity(0, sizeof one, &one);
  const auto bound = camelot::mpi::share_machine(
      MPI_COMM_WORLD, {.device = camelot::Device::cpu, .memory_budget = 123});
  sched_setaffinity(0, sizeof all, &all);

  const unsigned quota = std::max(1U, camelot::detail::core_quota() / 2);
  return shared.threads == std::clamp(cores / 2, 1U, quota) && alone.memory_budget == 0 &&
         shared.memory_budget > 0.6 * half && shared.memory_budget < 1.4 * half &&
         bound.threads == (rank == 0 ? 1 : std::clamp(cores - 1, 1U, quota)) &&
         bound.memory_budget == 123;
}

// Rank 0's shard would take hours.
bool one_failure_stops_all(int rank) {
  const camelot::FormCounter counter(camelot::classic::Instance::random(2147483629, 8, 1));
  const std::string folder = "long" + std::to_string(rank);
  std::ignore = camelot::Job::create(folder, counter.plan({.levels = 7}), {.shards = 2});
  camelot::Context context{.device = camelot::Device::cpu, .threads = 1};
  if (rank == 1)
    context.progress = [](const camelot::Progress&) { throw camelot::DeviceError("on fire"); };
  try {
    camelot::mpi::work(folder, MPI_COMM_WORLD, {}, context);
  } catch (const camelot::Error& error) {
    return std::string_view(error.what()).ends_with("on fire");
  }
  return false;
}

}  // namespace

int main() {
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (!passes(rank) || !works_on_a_problem(rank) || !divides_the_allocation(rank) ||
      !one_failure_stops_all(rank))
    return 1;
  if (rank == 0) std::cout << "ok\n";
  MPI_Finalize();
}
