#include "camelot/job/mpi.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <exception>
#include <functional>
#include <future>
#include <numeric>
#include <optional>
#include <string>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "job/shard_files.hpp"
#include "proof/polynomial/protocol.hpp"

namespace camelot {
namespace {

constexpr int kRoot = 0;

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error(std::string("MPI failed: ") + text.data());
}

// Ranks with a communicator of their own, so that their messages cannot meet the caller's.
class Team {
 public:
  explicit Team(MPI_Comm parent, bool this_machine_only = false) {
    check(this_machine_only
              ? MPI_Comm_split_type(parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &ranks_)
              : MPI_Comm_dup(parent, &ranks_));
    check(MPI_Comm_rank(ranks_, &rank_));
    check(MPI_Comm_size(ranks_, &size_));
  }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { MPI_Comm_free(&ranks_); }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  // Runs `step` on every rank. A rank that fails throws its own error, and the others name it.
  void together(const std::function<void()>& step) const {
    std::exception_ptr failure;
    std::string message;
    try {
      step();
    } catch (const std::exception& error) {
      failure = std::current_exception();
      message = error.what();
    }
    int first = failure ? rank_ : size_;
    check(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks_));
    if (first == size_) return;
    broadcast(message, first);
    if (failure) std::rethrow_exception(failure);
    throw Error(detail::text("rank {} failed: {}", first, message));
  }

  // As together(), for work that may take hours: once a rank fails, the others are cancelled. The
  // work runs on another thread, so that this one can go on making the MPI calls.
  void together_or_not_at_all(const Context& context,
                              const std::function<void(const Context&)>& step) const {
    constexpr std::chrono::milliseconds kListen{50};
    std::atomic<bool> stop = false;
    std::atomic<bool> failed = false;
    Context stoppable = context;
    stoppable.cancel = &stop;
    auto outcome = std::async(std::launch::async | std::launch::deferred, [&] {
      try {
        step(stoppable);
      } catch (const Cancelled&) {
        if (!stop) failed = true;
        if (failed) throw;
      } catch (...) {
        failed = true;
        throw;
      }
    });
    for (std::array<int, 2> running_failed{1, 0}; running_failed[0] != 0 && !stop;) {
      // With no thread to spare, the step runs here.
      if (outcome.wait_for(std::chrono::seconds(0)) == std::future_status::deferred) outcome.wait();
      running_failed[0] = outcome.wait_for(kListen) == std::future_status::ready ? 0 : 1;
      if (context.cancel != nullptr && *context.cancel) failed = true;
      running_failed[1] = failed ? 1 : 0;
      sum(running_failed);
      stop = running_failed[1] != 0;
    }
    together([&] {
      outcome.get();
      if (failed) detail::check_cancelled(context);
    });
  }

  void sum(std::span<int> numbers) const {
    check(MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_INT,
                        MPI_SUM, ranks_));
  }

  template <class Array>
  void broadcast(Array& items, int from = kRoot) const {
    int count = static_cast<int>(items.size());
    check(MPI_Bcast(&count, 1, MPI_INT, from, ranks_));
    items.resize(count);
    check(MPI_Bcast(items.data(), count * sizeof items[0], MPI_BYTE, from, ranks_));
  }

  // Item i belongs to rank i mod size.
  [[nodiscard]] std::vector<std::size_t> share_of(const std::vector<std::size_t>& items) const {
    std::vector<std::size_t> mine;
    for (std::size_t i = rank_; i < items.size(); i += size_) mine.push_back(items[i]);
    return mine;
  }

  // Passes each shard, one at a time, from `get` on its owner to `put` on the root. The messages
  // are all exchanged even if one of those throws.
  void collect(const std::vector<std::size_t>& shards, const std::function<Shard(std::size_t)>& get,
               const std::function<void(std::size_t, Shard)>& put) const {
    std::exception_ptr failure;
    const auto attempt = [&](const auto& step) {
      try {
        if (!failure) step();
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
    };
    for (std::size_t i = 0; i < shards.size(); ++i) {
      const int owner = static_cast<int>(i % size_);
      Shard values;
      if (rank_ == owner) attempt([&] { values = get(shards[i]); });
      if (rank_ == owner && rank_ != kRoot) send(values);
      if (rank_ != kRoot) continue;
      if (owner != kRoot) values = receive(owner);
      attempt([&] { put(shards[i], std::move(values)); });
    }
    together([&] {
      if (failure) std::rethrow_exception(failure);
    });
  }

 private:
  // Synchronous, so that shards do not pile up in the root's memory.
  void send(const Shard& values) const {
    check(
        MPI_Ssend(values.data(), static_cast<int>(values.size()), MPI_UINT32_T, kRoot, 0, ranks_));
  }

  [[nodiscard]] Shard receive(int from) const {
    MPI_Status status;
    int count = 0;
    check(MPI_Probe(from, 0, ranks_, &status));
    check(MPI_Get_count(&status, MPI_UINT32_T, &count));
    Shard values(count);
    check(MPI_Recv(values.data(), count, MPI_UINT32_T, from, 0, ranks_, MPI_STATUS_IGNORE));
    return values;
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

// This rank's cores, where one that several ranks may run on is divided among them.
unsigned core_share(const Team& neighbours) {
  cpu_set_t own;
  if (sched_getaffinity(0, sizeof own, &own) != 0) std::memset(&own, 0xff, sizeof own);
  std::array<int, CPU_SETSIZE> users{};
  for (int core = 0; core < CPU_SETSIZE; ++core) users[core] = CPU_ISSET(core, &own) ? 1 : 0;
  neighbours.sum(users);
  double share = 1e-6;  // Thirds must add up to a whole.
  for (int core = 0; core < CPU_SETSIZE; ++core)
    share += CPU_ISSET(core, &own) ? 1.0 / users[core] : 0;
  return std::min(static_cast<unsigned>(share), detail::core_quota() / neighbours.size());
}

std::vector<std::size_t> all_shards(Sharding sharding) {
  std::vector<std::size_t> shards(sharding.shards);
  std::iota(shards.begin(), shards.end(), 0);
  return shards;
}

}  // namespace

Context mpi::share_machine(MPI_Comm ranks, Context context) {
  const Team neighbours(ranks, /*this_machine_only=*/true);
  if (context.device != Device::cpu) context.gpu = neighbours.rank() % std::max(1, gpu_count());
  const unsigned cores = core_share(neighbours);
  if (context.threads == 0) context.threads = std::clamp(cores, 1U, detail::thread_count(context));
  if (context.memory_budget == 0 && neighbours.size() > 1) {
    context.memory_budget =
        std::max<std::uint64_t>(1, detail::available_memory(context, false) / neighbours.size());
  }
  return context;
}

std::vector<std::size_t> mpi::work(const std::filesystem::path& folder, MPI_Comm ranks,
                                   const WorkOptions& options, const Context& context) {
  std::optional<Job> job;
  Team(ranks).together([&] { job = Job::open(folder, context); });
  return work(*job, ranks, options, context);
}

std::vector<std::size_t> mpi::work(const JobFolder& job, MPI_Comm ranks, const WorkOptions& options,
                                   const Context& context) {
  const Team team(ranks);
  std::vector<std::size_t> due;
  team.together([&] {
    if (team.rank() == kRoot) {
      due = options.redo ? all_shards(job.sharding()) : job.due_shards(context);
    }
  });
  std::string root_job = to_hex(job.digest());
  team.broadcast(root_job);
  team.broadcast(due);
  team.together([&] {
    if (root_job != to_hex(job.digest())) {
      throw InvalidArgument(job.folder().string() + " holds another job than rank 0's");
    }
  });
  team.together_or_not_at_all(
      context, [&](const Context& own) { job.work(team.share_of(due), options, own); });

  const detail::ShardFiles files(job);
  const auto read = [&](std::size_t index) { return files.read(index).values; };
  team.collect(due, read, [&](std::size_t index, const Shard& values) {
    if (values.size() != files.size(index)) {
      throw IoError(detail::text("shard {} could not be read back by its rank", index));
    }
    if (read(index) != values) files.save(index, values);
  });
  return due;
}

std::vector<Shard> detail::gather_any_shards(const AnyPolynomial& polynomial, Sharding sharding,
                                             MPI_Comm ranks, const Context& context) {
  const Team team(ranks);
  std::vector<Shard> shards;
  team.together([&] {
    require_valid(polynomial);
    std::ignore = shard_points(polynomial.primes, polynomial.length(), sharding);
    shards.resize(sharding.shards);
    for (const auto index : team.share_of(all_shards(sharding))) {
      shards[index] = evaluate_any_shard(polynomial, sharding, index, context);
    }
  });
  team.collect(
      all_shards(sharding), [&](std::size_t index) { return std::move(shards[index]); },
      [&](std::size_t index, Shard values) { shards[index] = std::move(values); });
  if (team.rank() != kRoot) shards.clear();
  return shards;
}

}  // namespace camelot
