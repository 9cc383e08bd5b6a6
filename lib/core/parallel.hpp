// Running a loop on several threads.
#pragma once

#include <cstddef>
#include <functional>

#include "camelot/core/context.hpp"

namespace camelot::detail {

// Calls body(task, worker) once for each task < tasks, handing tasks out in order. `worker` is
// below thread_count(context), and no two calls with the same one overlap, so it can index scratch
// space. Cancellation is checked before each task. The first exception stops the loop and is
// rethrown. Waking a thread takes microseconds, so small jobs should be one task.
//
// The threads are oneTBB's: at most one for each core, shared by nested and concurrent loops. So a
// task must never wait for another to start.
void parallel_for(const Context& context, std::size_t tasks,
                  const std::function<void(std::size_t task, unsigned worker)>& body);

// Runs `work`, whose nested loops then share the context's threads, and not all of the machine's.
void within_threads(const Context& context, const std::function<void()>& work);

// Calls body(begin, end) on consecutive ranges of at most `grain` items that cover [0, count).
void parallel_ranges(const Context& context, std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t begin, std::size_t end)>& body);

}  // namespace camelot::detail
