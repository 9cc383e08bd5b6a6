// The outer loop of every search: over the graph's vertices, on several threads or as a sample.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>

#include "camelot/field/natural.hpp"
#include "camelot/graph/graph.hpp"
#include "core/execution.hpp"
#include "count/kernels/pace.hpp"
#include "count/kernels/peers.hpp"

namespace camelot::detail {

// For sums that grow by under 2^64 a step, and so cannot wrap in any feasible time.
using Tally = __uint128_t;

[[nodiscard]] Natural as_natural(Tally value);

// This thread's processor time.
[[nodiscard]] double thread_seconds();

// One loop over the vertices.
struct Pass {
  const Context& context;
  ProgressMeter& meter;
  double seconds;       // Predicted.
  std::uint64_t units;  // Its share of the progress.
  // If other processes take some of its tasks, what it finds must be added up with theirs.
  Peers* peers = nullptr;

  // A pass that takes this share of the time and the progress.
  [[nodiscard]] Pass part(double share) const {
    return {context, meter, seconds * share, static_cast<std::uint64_t>(units * share), peers};
  }
};

// Reports the progress of a series of passes, weighted by their predicted times.
class Work {
 public:
  Work(const Context& context, double seconds, std::string_view stage = "counting",
       Peers* peers = nullptr);
  [[nodiscard]] Pass pass(double seconds);
  // Passes need not report all their units.
  void finish() const;

 private:
  static constexpr std::uint64_t kUnits = 1'000'000;

  const Context& context_;
  std::string_view stage_;
  ProgressMeter meter_;
  double seconds_;
  Peers* peers_;
  std::uint64_t left_ = kUnits;
};

// One thread's state in a pass.
class RootVisitor {
 public:
  explicit RootVisitor(const Context& context) : pace_(context) {}
  RootVisitor(const RootVisitor&) = delete;
  RootVisitor& operator=(const RootVisitor&) = delete;
  virtual ~RootVisitor() = default;

  virtual void visit(Vertex root) = 0;
  // The sum over the roots visited. Called once, after all threads have ended; never in a sample.
  virtual Natural finish() = 0;

  [[nodiscard]] Pace& pace() { return pace_; }

 private:
  Pace pace_;
};

struct RootSearch {
  std::size_t roots = 0;
  double visitor_bytes = 0;
  std::function<std::unique_ptr<RootVisitor>(const Context&)> make_visitor{};
  // For samples: a guess at each root's share of the work, where degrees say too little.
  std::function<double(Vertex)> weight{};
  // For samples: see Pace::tick_node(). If it is set, only the estimate's steps mean anything.
  std::size_t node_steps = 0;
};

// Roots are dealt to so many tasks in turn, in runs.
struct Dealing {
  std::size_t tasks, run;
};

// Visits the roots of the tasks that claim() gives below the last, or of all if it is empty, and
// gives their sum. It uses fewer threads if their visitors would not fit in memory, and throws
// ResourceError if one would not.
Natural sum_over_tasks(const RootSearch& search, Dealing dealing, const Pass& pass,
                       const std::function<std::size_t()>& claim);

// Visits each root once, here or in one of the pass's peers, and gives the sum of all.
Natural sum_over_roots(const RootSearch& search, const Pass& pass);

struct Estimate {
  double steps = 0;    // The same on every machine.
  double seconds = 0;  // On one thread of this one.

  void operator+=(const Estimate& other) {
    steps += other.steps;
    seconds += other.seconds;
  }
};

// Estimates sum_over_roots() by running a thinned search from some roots. It takes about a
// hundredth of the lesser of its time on the clock and `worth_seconds`, and under 0.1 s unless
// roots are costly to set up. The seconds are infinite if a visitor would not fit in memory.
[[nodiscard]] Estimate sample_roots(const RootSearch& search, const Context& context,
                                    double worth_seconds = std::numeric_limits<double>::infinity());

}  // namespace camelot::detail
