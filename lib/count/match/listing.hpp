// Hands over the copies that several threads find, in the order of one, and in bounded memory.
#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "count/match/matcher.hpp"

namespace camelot::detail {

// The earliest unfinished task has the turn, and hands its copies over as it finds them. Later ones
// keep theirs, and wait if too many are kept.
class Listing {
 public:
  using Visit = std::function<bool(std::span<const Vertex>)>;

  // It refers to its arguments.
  Listing(const Visit& visit, std::uint64_t limit, const Context& context)
      : visit_(visit), limit_(limit), context_(context) {}

  // Lists the plan's copies after those so far, unless the listing has been stopped.
  void add(MatchPlan plan);
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  class Worker;

  // Only for the task that has the turn.
  bool hand_over(Matcher::Copies copies);
  bool hand_over_all(std::vector<Vertex>& rows);
  void wait_for_turn(std::size_t task);
  void finish(std::size_t task, std::vector<Vertex>& rows);
  void stop();

  const Visit& visit_;
  const std::uint64_t limit_;
  const Context& context_;
  std::size_t width_ = 0, parked_words_ = 0;
  std::mutex mutex_;
  std::condition_variable turned_;
  std::map<std::size_t, std::vector<Vertex>> parked_;  // Tasks that ended before their turn.
  // Each is written by one thread while the others read the next.
  alignas(64) std::uint64_t count_ = 0;
  alignas(64) std::atomic<std::size_t> turn_{0};
  std::atomic<bool> stopped_{false};
};

}  // namespace camelot::detail
