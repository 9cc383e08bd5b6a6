// A search's measure of its own work. It notices cancellation, and can thin the search to a sample.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "camelot/core/context.hpp"

namespace camelot::detail {

class Pace {
 public:
  explicit Pace(const Context& context) : context_(context) {}

  // Records work, in steps of roughly a nanosecond. One root can take hours, so inner loops call
  // this. Throws Cancelled.
  void tick(std::size_t steps) {
    steps_ += steps;
    if (steps_ >= next_check_) check();
  }

  // The same at a node of the search. A sample that stands in for the GPU charges more for it, as a
  // warp's cost is mostly by the node.
  void tick_node(std::size_t steps) { tick(steps + node_steps_); }
  void charge_nodes(std::size_t steps) { node_steps_ = steps; }

  // Calls body(i) for each i < count; in a sample, for only some, which stand for the rest. So the
  // calls must not share the cost of anything.
  template <class Body>
  void branch(std::size_t count, const Body& body) {
    if (sampling()) return sample_branch(count, body);
    for (std::size_t i = 0; i < count; ++i) body(i);
  }
  [[nodiscard]] bool sampling() const { return limit_ != 0; }
  void sample_branch(std::size_t count, const std::function<void(std::size_t)>& body);

  // For branches of very different costs, which `weights` guess at.
  void sample_weighted(std::vector<double> weights, const std::function<void(std::size_t)>& body);

  // Runs `search` as a sample of about `budget` steps, and estimates the steps of the whole of it,
  // as in Knuth (1975). What it computes is then of no use.
  double probe(std::uint64_t budget, const std::function<void()>& search);
  // Those really taken.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  void check();

  const Context& context_;
  std::uint64_t steps_ = 0, next_check_ = 0, node_steps_ = 0;
  std::uint64_t limit_ = 0;  // In a sample, each loop stops once the steps pass this.
  double skipped_ = 0;       // The estimated steps of the branches left out.
  std::minstd_rand random_;
};

}  // namespace camelot::detail
