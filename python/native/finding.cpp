// Listing: all the copies at once, or a batch at a time.
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "camelot/count/find.hpp"
#include "core/execution.hpp"
#include "runner.hpp"

namespace camelot::python {
namespace {

auto copy_array(std::vector<Vertex> rows, const Pattern& pattern) {
  const std::size_t width = pattern.vertex_count(), height = rows.size() / width;
  return to_array(std::move(rows), {height, width});
}

// A search on a thread of its own, which stays at most two batches ahead of its reader.
class CopyStream {
 public:
  CopyStream(const Runner& runner, Graph graph, Pattern pattern, const FindOptions& options,
             std::size_t rows)
      : pattern_(std::move(pattern)), words_(rows * pattern_.vertex_count()) {
    Context context = runner.context();
    context.cancel = &closed_;
    thread_ = std::thread(
        [this, graph = std::move(graph), options, context] { search(graph, options, context); });
  }
  CopyStream(const CopyStream&) = delete;
  CopyStream& operator=(const CopyStream&) = delete;
  ~CopyStream() {
    {
      const std::scoped_lock lock(mutex_);
      closed_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  // It has no rows at the end.
  auto next(const Runner& runner) {
    return copy_array(runner(kUnbounded,
                             [&](const Context& context) {
                               std::unique_lock lock(mutex_);
                               while (!changed_.wait_for(lock, std::chrono::milliseconds(20),
                                                         [&] { return !ready_.empty() || ended_; }))
                                 detail::check_cancelled(context);
                               if (ready_.empty() && failure_) std::rethrow_exception(failure_);
                               changed_.notify_all();
                               return std::exchange(ready_, {});
                             }),
                      pattern_);
  }

 private:
  void search(const Graph& graph, const FindOptions& options, const Context& context) {
    std::vector<Vertex> rows;
    const auto hand_over = [&] {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return ready_.empty() || closed_; });
      ready_ = std::exchange(rows, {});
      changed_.notify_all();
      return !closed_;
    };
    const auto keep = [&](std::span<const Vertex> copy) {
      rows.insert(rows.end(), copy.begin(), copy.end());
      return rows.size() < words_ || hand_over();
    };
    std::exception_ptr failure;
    try {
      find_copies(graph, pattern_, keep, options, context);
      hand_over();
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    failure_ = failure;
    ended_ = true;
    changed_.notify_all();
  }

  const Pattern pattern_;
  const std::size_t words_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Vertex> ready_;
  std::exception_ptr failure_;
  bool ended_ = false;
  std::atomic<bool> closed_{false};
  std::thread thread_;
};

std::vector<Vertex> all_copies(const Graph& graph, const Pattern& pattern,
                               const FindOptions& options, const Context& context) {
  // A cell takes 4 bytes here, twice while the list grows, and 8 in the DataFrame.
  constexpr double kCellBytes = 16;
  std::vector<Vertex> rows;
  const auto keep = [&](std::span<const Vertex> copy) {
    if (rows.size() + copy.size() > rows.capacity()) {
      const std::size_t room = 2 * rows.size() + 1024;
      detail::require_memory(context, false, kCellBytes * room,
                             "holding all the copies, with no limit and no batches,");
      rows.reserve(room);
    }
    rows.insert(rows.end(), copy.begin(), copy.end());
    return true;
  };
  find_copies(graph, pattern, keep, options, context);
  return rows;
}

}  // namespace

void bind_finding(nb::module_& module) {
  nb::class_<FindOptions>(module, "FindOptions")
      .def(
          "__init__",
          [](FindOptions* self, std::optional<std::uint64_t> limit, std::optional<Vertex> through,
             bool maps) { new (self) FindOptions{limit, through, maps}; },
          nb::arg().none(), nb::arg().none(), nb::arg());
  module.def("find", [](const Runner& runner, const Graph& graph, const Pattern& pattern,
                        const FindOptions& options) {
    const auto search = [&](const Context& context) {
      return all_copies(graph, pattern, options, context);
    };
    return copy_array(runner(kUnbounded, search), pattern);
  });
  nb::class_<CopyStream>(module, "CopyStream")
      .def(nb::init<const Runner&, Graph, Pattern, const FindOptions&, std::size_t>())
      .def("next", &CopyStream::next);
  module.def("largest_clique", [](const Runner& runner, const Graph& graph) {
    return runner(kUnbounded,
                  [&](const Context& context) { return largest_clique(graph, context); });
  });
}

}  // namespace camelot::python
