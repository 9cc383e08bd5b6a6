#include "core/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <latch>
#include <system_error>
#include <thread>
#include <vector>

#include "core/execution.hpp"
#include "core/integer.hpp"

namespace camelot::detail {
namespace {

// A child of fork() inherits the pool's state, perhaps locked, but none of its threads.
bool forked = false;
[[maybe_unused]] const int kWatchForks = pthread_atfork(nullptr, nullptr, [] { forked = true; });

void run_on_new_threads(std::size_t workers, const auto& work) {
  std::vector<std::jthread> threads;
  try {
    for (unsigned worker = 1; worker < workers; ++worker) threads.emplace_back(work, worker);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do.
  }
  work(0);
}

// oneTBB ends the process if it cannot start a thread. So it is used only if a limit on processes
// leaves room for all of its threads twice over.
bool has_room_for_pool() {
  static const bool room = [] {
    std::latch all_started(1);
    std::vector<std::jthread> threads;
    const std::size_t wanted = 2 * tbb::info::default_concurrency();
    try {
      while (threads.size() < wanted) threads.emplace_back([&] { all_started.wait(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the size tells.
    }
    all_started.count_down();
    return threads.size() == wanted;
  }();
  return room;
}

void run_on_pool(std::size_t workers, const auto& work) {
  // An arena that is never destroyed keeps oneTBB from closing its pool at exit(), which in a child
  // of fork() would touch the stacks of threads that are gone.
  static tbb::task_arena* const keeper = new tbb::task_arena(1);
  keeper->initialize();
  // Isolated, so that a thread which waits here, perhaps holding a lock, takes no outer task.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context own(tbb::task_group_context::isolated);  // No caller can cancel it.
    tbb::task_group group(own);
    for (unsigned worker = 1; worker < workers; ++worker) group.run([&, worker] { work(worker); });
    work(0);
    group.wait();
  });
}

}  // namespace

void parallel_for(const Context& context, std::size_t tasks,
                  const std::function<void(std::size_t, unsigned)>& body) {
  const std::size_t workers = tasks < 2 ? 1 : std::min<std::size_t>(thread_count(context), tasks);
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto work = [&](unsigned worker) {
    try {
      for (std::size_t task = next++; task < tasks && !failed; task = next++) {
        check_cancelled(context);
        body(task, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  if (workers == 1) {
    work(0);
  } else if (forked || !has_room_for_pool()) {
    run_on_new_threads(workers, work);
  } else {
    run_on_pool(workers, work);
  }
  if (failure) std::rethrow_exception(failure);
}

void within_threads(const Context& context, const std::function<void()>& work) {
  const auto threads = static_cast<int>(thread_count(context));
  if (threads == 1 || forked || !has_room_for_pool() ||
      threads >= tbb::this_task_arena::max_concurrency())
    return work();
  tbb::task_arena(threads).execute(work);
}

void parallel_ranges(const Context& context, std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for(context, ceil_div(count, grain), [&](std::size_t task, unsigned) {
    body(task * grain, std::min(count, (task + 1) * grain));
  });
}

}  // namespace camelot::detail
