// Peers that can end a pass early: MPI's ranks, or one process alone.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

#include "count/kernels/peers.hpp"

namespace camelot::detail {

class CountTeam : public Peers {
 public:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] static Clock::time_point deadline_after(double seconds) {
    constexpr double kLongest = 1e9;
    const std::chrono::duration<double> wait(std::min(kLongest, seconds));
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
  }

  // As share(), but after the deadline no task but the first is given out. Returns how many were,
  // which are the first ones.
  virtual std::size_t share_until(Clock::time_point deadline, std::size_t tasks,
                                  const std::function<void()>& work) = 0;
  void share(std::size_t tasks, const std::function<void()>& work) final {
    share_until(Clock::time_point::max(), tasks, work);
  }
  // The first one's value or words, for all.
  [[nodiscard]] double from_first(double value) { return most(is_first() ? value : -1e300); }
  void from_first(std::vector<std::uint64_t>& words) {
    const auto size = static_cast<std::size_t>(from_first(words.size()));
    if (!is_first()) words.assign(size, 0);
    add_up(std::span(words));
  }
};

// Longer than was asked, if the last save kept some of the team idle for long.
[[nodiscard]] inline double seconds_between_saves(double asked, double idle) {
  constexpr double kTimesIdle = 5;
  return asked == 0 ? 0 : std::max(asked, kTimesIdle * idle);
}

class LoneProcess final : public CountTeam {
 public:
  [[nodiscard]] std::size_t size() const override { return 1; }
  [[nodiscard]] bool is_first() const override { return true; }
  [[nodiscard]] double most(double value) override { return value; }
  void require_same(std::uint64_t) override {}
  std::size_t share_until(Clock::time_point deadline, std::size_t tasks,
                          const std::function<void()>& work) override {
    deadline_ = deadline, tasks_ = tasks, next_ = 0;
    work();
    return std::min<std::size_t>(next_, tasks);
  }
  [[nodiscard]] std::size_t claim() override {
    return next_ != 0 && Clock::now() >= deadline_ ? tasks_ : std::min(next_++, tasks_);
  }
  using CountTeam::add_up;
  void add_up(std::span<std::uint64_t>) override {}
  [[nodiscard]] std::vector<std::uint64_t> gather(std::span<const std::uint64_t> words) override {
    return {words.begin(), words.end()};
  }

 private:
  Clock::time_point deadline_;
  std::size_t tasks_ = 0;
  std::atomic<std::size_t> next_{0};
};

}  // namespace camelot::detail
