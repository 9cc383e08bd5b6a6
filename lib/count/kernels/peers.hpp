// The processes that share one count. Each has the whole graph and makes the same plan. They take
// the tasks of each long pass as they become free, and then add up what they found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "camelot/field/natural.hpp"

namespace camelot::detail {

// Every process makes the same calls in the same order, from one thread at a time. Only claim() is
// its own affair. A call throws if another process has failed, or has made a different call.
class Peers {
 public:
  Peers() = default;
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  virtual ~Peers() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  // Those that work at one time, where the size counts a job's later runs too.
  [[nodiscard]] virtual std::size_t workers() const { return size(); }
  [[nodiscard]] virtual bool is_first() const = 0;
  // The greatest of their values. Plans rest on this wherever a clock or a machine could differ.
  [[nodiscard]] virtual double most(double value) = 0;
  virtual void require_same(std::uint64_t value) = 0;
  // Runs `work`, within which any thread may claim(). Between them, the processes' claims give each
  // number below `tasks` once, roughly in rising order. After that they give `tasks`.
  virtual void share(std::size_t tasks, const std::function<void()>& work) = 0;
  [[nodiscard]] virtual std::size_t claim() = 0;
  // Replaces each word by its sum over the processes, modulo 2^64.
  virtual void add_up(std::span<std::uint64_t> words) = 0;
  // Every process's words, end to end.
  [[nodiscard]] virtual std::vector<std::uint64_t> gather(std::span<const std::uint64_t> words) = 0;

  // Modulo 2^128.
  virtual void add_up(std::span<__uint128_t> sums);
  // The lists may differ in length.
  virtual void add_up(std::vector<Natural>& sums);

  // A pass that is predicted to take less is not worth sharing, so each process does all of it.
  double least_seconds = 2e-3;
  // What a GPU's task should take, where smaller ones would waste more of it.
  double task_seconds = 2;
  // The threads to plan for, which no process has fewer than.
  unsigned threads = 1;
};

}  // namespace camelot::detail
