// Running the library's calls without the interpreter's lock, and stopping them on a signal.
#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <optional>
#include <type_traits>

#include "camelot/core/context.hpp"
#include "camelot/core/forecast.hpp"
#include "casts.hpp"

namespace camelot::python {

// Gives up the interpreter's lock for its lifetime. A daemon thread that outlasts the interpreter
// then waits here for the process to end.
class Unlocked {
 public:
  Unlocked() : state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_;
};

// The steps of work that has no useful bound.
inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

class Runner {
 public:
  // `progress` is None, or takes a stage, the units done and their total. The seconds count
  // from now.
  Runner(int device, int gpu, unsigned threads, std::uint64_t memory, double max_seconds,
         nb::object progress);

  [[nodiscard]] const Context& context() const { return context_; }
  // Throws if the forecast is past the limit. It touches no Python.
  void admit(const std::function<Forecast()>& forecast) const;

  // Returns work(context), which must not touch Python. `steps` bounds its length, roughly.
  template <class Work>
  auto operator()(double steps, const Work& work) const {
    std::optional<std::invoke_result_t<Work, const Context&>> result;
    run(steps, [&](const Context& context) { result.emplace(work(context)); });
    return std::move(*result);
  }

 private:
  using Job = std::function<void(const Context&)>;

  void run(double steps, const Job& job) const;
  [[nodiscard]] bool run_watched(const Job& job) const;

  Context context_;
  double max_seconds_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  nb::object progress_;
};

}  // namespace camelot::python
