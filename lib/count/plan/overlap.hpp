// Running a question's passes two at a time. Threads that one pass leaves idle, in its serial steps
// or behind a hub, then work for the other.
#pragma once

#include "core/parallel.hpp"
#include "core/profile.hpp"
#include "count/plan/ways.hpp"

namespace camelot::detail {

// Calls run(i) for each i < count, which take these seconds in all. The calls may read the
// searcher's ranked graph, but no two may make it keep anything else.
inline void overlap(Question& question, std::size_t count, double seconds,
                    const std::function<void(std::size_t)>& run) {
  constexpr std::size_t kMostVertices = 1 << 20;  // Each pass sizes its memory as if it were alone.
  Searcher& searcher = question.searcher;
  const Context& context = searcher.context();
  // Each takes all of its threads, so only the machine bounds their sum.
  const bool overlaps = count > 1 && seconds > kProfile.cpu.task && !searcher.on_gpu() &&
                        question.tactics.peers == nullptr && context.memory_budget == 0 &&
                        searcher.graph().vertex_count() <= kMostVertices &&
                        thread_count(context) >= std::max(thread_count({}), 2U);
  if (overlaps) (void)searcher.ranked();
  parallel_for(inner_context(context, overlaps ? 2 : 1), count,
               [&](std::size_t i, unsigned) { run(i); });
}

}  // namespace camelot::detail
