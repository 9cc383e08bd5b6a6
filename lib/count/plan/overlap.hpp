// Running a question's passes two at a time. Threads that one pass leaves idle, in its serial steps
// or behind a hub, then work for the other.
#pragma once

#include <atomic>
#include <future>

#include "core/execution.hpp"
#include "core/profile.hpp"
#include "count/plan/ways.hpp"

namespace camelot::detail {

// Calls run(i) for each i < count, which take these seconds in all. The calls may read the
// searcher's ranked graph, but no two may make it keep anything else.
inline void overlap(Question& question, std::size_t count, double seconds,
                    const std::function<void(std::size_t)>& run) {
  constexpr std::size_t kMostVertices = 1 << 20;  // Each pass sizes its memory as if it were alone.
  constexpr unsigned kFewestThreads = 6;  // Fewer lose more to one more thread than they gain.
  Searcher& searcher = question.searcher;
  const Context& context = searcher.context();
  // Each takes all of its threads, so only the machine bounds their sum.
  const bool overlaps = count > 1 && seconds > kProfile.cpu.task && !searcher.on_gpu() &&
                        question.tactics.peers == nullptr && context.memory_budget == 0 &&
                        searcher.graph().vertex_count() <= kMostVertices &&
                        thread_count(context) >= std::max(thread_count({}), kFewestThreads);
  std::atomic<std::size_t> next{0};
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) run(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  // Not a task of the pool, which would leave a core idle while this thread waited for it.
  std::future<void> other;
  if (overlaps) {
    (void)searcher.ranked();
    other = std::async(std::launch::async | std::launch::deferred, work);
  }
  work();
  if (overlaps) other.get();
}

}  // namespace camelot::detail
