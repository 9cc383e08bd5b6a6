#include "count/kernels/shares.hpp"

#include <algorithm>
#include <atomic>
#include <barrier>
#include <bit>
#include <cfloat>
#include <mutex>
#include <thread>

#include "camelot/core/error.hpp"
#include "core/gpu.hpp"
#include "core/integer.hpp"

namespace camelot::detail {
namespace {

class ThreadPeers final : public Peers {
 public:
  struct Team {
    explicit Team(std::size_t count) : size(count), barrier(static_cast<std::ptrdiff_t>(count)) {}

    std::size_t size;
    std::barrier<> barrier;
    std::mutex mutex;
    std::vector<std::uint64_t> words;
    std::atomic<std::size_t> next_task{0};
    std::atomic<bool> failed{false};
  };

  ThreadPeers(Team& team, bool first) : team_(team), first_(first) {}

  [[nodiscard]] std::size_t size() const override { return team_.size; }
  [[nodiscard]] bool is_first() const override { return first_; }
  [[nodiscard]] double most(double value) override {
    for (const auto word : gather({{std::bit_cast<std::uint64_t>(value)}}))
      value = std::max(value, std::bit_cast<double>(word));
    return value;
  }
  void require_same(std::uint64_t) override {}  // They have one plan and one graph.
  void share(std::size_t tasks, const std::function<void()>& work) override {
    tasks_ = tasks;
    in_turn([&] { team_.next_task = 0; });
    work();
  }
  [[nodiscard]] std::size_t claim() override {
    return team_.failed ? tasks_ : std::min(team_.next_task++, tasks_);
  }
  void add_up(std::span<std::uint64_t> words) override {
    in_turn([&] {
      team_.words.resize(words.size());
      std::ranges::transform(words, team_.words, team_.words.begin(), std::plus());
    });
    std::ranges::copy(team_.words, words.begin());
  }
  [[nodiscard]] std::vector<std::uint64_t> gather(std::span<const std::uint64_t> words) override {
    in_turn([&] { team_.words.insert(team_.words.end(), words.begin(), words.end()); });
    return team_.words;
  }

 private:
  void meet() {
    team_.barrier.arrive_and_wait();
    if (team_.failed) throw Error("a peer failed");
  }
  // Each makes its change to words that start empty. They then stay until the next call.
  void in_turn(const std::function<void()>& change) {
    meet();
    if (first_) team_.words.clear();
    meet();
    std::unique_lock lock(team_.mutex);
    change();
    lock.unlock();
    meet();
  }

  Team& team_;
  bool first_;
  std::size_t tasks_ = 0;
};

}  // namespace

void share_gpu_tasks(const Pass& pass, std::size_t tasks, const std::function<void()>& work) {
  // The work may run on another thread, which has its own current GPU and perhaps its own stream.
  const auto finish = [&](const std::function<void()>& steps) {
    if constexpr (kWithCuda) {
      const GpuScope scope(pass.context);
      steps();
      gpu::synchronize(pass.context);
    }
  };
  finish([] {});
  pass.peers->share(tasks, [&] { finish(work); });
}

void for_each_share(const Pass& pass, std::size_t pieces, std::size_t arcs,
                    const std::function<void(std::size_t, RootShare, const Pass&)>& work) {
  // Each share looks through all the arcs, and leaves the GPU idle as its last warps end.
  constexpr std::size_t kGoodArcs = 1 << 14, kMostShares = 1 << 12;
  Peers* const peers = pass.peers;
  if (peers == nullptr) {
    for (std::size_t piece = 0; piece < pieces; ++piece) work(piece, {}, pass.part(1.0 / pieces));
    return;
  }
  const auto most = std::max(peers->size(), std::min(arcs / kGoodArcs, kMostShares));
  const auto wanted = static_cast<std::size_t>(
      std::min<double>(most, 1 + pass.seconds / (peers->task_seconds + DBL_MIN)));
  const auto shares = static_cast<unsigned>(ceil_div(round_up(wanted, peers->workers()), pieces));
  const std::size_t tasks = pieces * shares;
  share_gpu_tasks(pass, tasks, [&] {
    // The last pieces are the longest.
    for (auto task = peers->claim(); task < tasks; task = peers->claim()) {
      work(pieces - 1 - task / shares, {static_cast<unsigned>(task % shares), shares},
           pass.part(1.0 / tasks));
    }
  });
}

void run_as_peers(std::size_t count, const std::function<void(Peers&, std::size_t)>& work) {
  ThreadPeers::Team team(count);
  std::exception_ptr failure;
  const auto give_up = [&] {
    if (!team.failed.exchange(true)) failure = std::current_exception();
    team.barrier.arrive_and_drop();
  };
  const auto run = [&](std::size_t i) {
    try {
      ThreadPeers peers(team, i == 0);
      work(peers, i);
    } catch (...) {
      give_up();
    }
  };
  // They wait for each other, so none may wait for a thread of a pool.
  std::vector<std::jthread> threads(count);
  for (std::size_t i = 1; i < count; ++i) {
    try {
      threads[i] = std::jthread(run, i);
    } catch (const std::system_error&) {
      give_up();
    }
  }
  run(0);
  threads.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace camelot::detail
