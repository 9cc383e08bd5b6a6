#include "count/match/listing.hpp"

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>

#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"

namespace camelot::detail {
namespace {

// Of copies that wait: in one task, and in all that have ended.
constexpr std::size_t kTaskWords = 1 << 18, kParkedWords = 1 << 21;

}  // namespace

class Listing::Worker {
 public:
  Worker(Listing& owner, const MatchPlan& plan)
      : owner_(owner),
        pace_(owner.context_),
        take_([this](const auto& copies) {
          return has_turn_ ? owner_.hand_over(copies) : keep(copies);
        }),
        matcher_(plan, pace_, &take_) {
    matcher_.halt = &owner.stopped_;
  }

  void run(std::size_t task, std::size_t first, std::size_t end) {
    task_ = task;
    has_turn_ = false;
    while (first < end && matcher_.run(first)) ++first;
    owner_.finish(task, rows_);
  }

 private:
  bool keep(const Matcher::Copies& copies) {
    std::size_t used = rows_.size();
    const std::size_t needed = used + copies.images.size() * copies.row.size();
    if (needed > kTaskWords) owner_.wait_for_turn(task_);
    if (owner_.stopped_) return false;
    has_turn_ = owner_.turn_ == task_;
    if (has_turn_) return owner_.hand_over_all(rows_) && owner_.hand_over(copies);
    rows_.resize(needed);
    return copies.all_of([&](std::span<const Vertex> row) {
      for (const Vertex v : row) rows_[used++] = v;
      return true;
    });
  }

  Listing& owner_;
  Pace pace_;
  const Matcher::Take take_;
  Matcher matcher_;
  std::vector<Vertex> rows_;
  std::size_t task_ = 0;
  bool has_turn_ = false;
};

void Listing::add(MatchPlan plan) {
  constexpr std::size_t kMostTasks = 1 << 14;
  if (stopped_ || plan.roots == 0) return;
  const double each = plan.bytes_for_a_thread() + 4.0 * kTaskWords;
  require_memory(context_, false, plan.bytes_for_a_thread(), "matching");
  unsigned threads = thread_count(context_);
  if (threads > 1 && (context_.memory_budget != 0 || each > 1 << 24))
    threads = std::clamp<double>((available_memory(context_, false) - 4.0 * kParkedWords) / each, 1,
                                 threads);
  plan.split_for(threads);
  width_ = plan.candidates.labels.size;
  turn_ = 0;
  const std::size_t units = plan.units(), run = units / kMostTasks + 1,
                    tasks = ceil_div(units, run);
  ProgressMeter meter(context_, "finding", tasks);
  std::vector<std::unique_ptr<Worker>> workers(threads);
  parallel_for(inner_context(context_, threads), tasks, [&](std::size_t task, unsigned worker) {
    if (stopped_) return;
    try {
      if (!workers[worker]) workers[worker] = std::make_unique<Worker>(*this, plan);
      workers[worker]->run(task, task * run, std::min(units, (task + 1) * run));
      meter.advance(1);
    } catch (...) {
      stop();
      throw;
    }
  });
}

bool Listing::hand_over(Matcher::Copies copies) {
  copies.images = copies.images.first(std::min<std::size_t>(copies.images.size(), limit_ - count_));
  std::size_t taken = 0;
  const bool goes_on =
      copies.all_of([&](std::span<const Vertex> row) { return ++taken, visit_(row); });
  count_ += taken;
  if (!goes_on || count_ == limit_) stop();
  return !stopped_;
}

bool Listing::hand_over_all(std::vector<Vertex>& rows) {
  for (std::size_t at = 0; at < rows.size() && !stopped_; at += width_) {
    ++count_;
    if (!visit_(std::span(rows).subspan(at, width_)) || count_ == limit_) stop();
  }
  rows.clear();
  return !stopped_;
}

// The task before it may have been cancelled before it began, so this looks at the flag too.
void Listing::wait_for_turn(std::size_t task) {
  std::unique_lock lock(mutex_);
  const auto may_go = [&] { return turn_ == task || stopped_; };
  while (!turned_.wait_for(lock, std::chrono::milliseconds(20), may_go)) check_cancelled(context_);
}

void Listing::finish(std::size_t task, std::vector<Vertex>& rows) {
  std::unique_lock lock(mutex_);
  if (turn_ != task && parked_words_ + rows.size() <= kParkedWords) {
    parked_words_ += rows.size();
    parked_[task] = std::exchange(rows, {});
    return;
  }
  lock.unlock();
  wait_for_turn(task);
  while (hand_over_all(rows)) {
    lock.lock();
    const auto next = parked_.find(++task);
    if (next == parked_.end()) {
      turn_ = task;
      return turned_.notify_all();
    }
    rows = std::move(next->second);
    parked_words_ -= rows.size();
    parked_.erase(next);
    lock.unlock();
  }
}

void Listing::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  turned_.notify_all();
}

}  // namespace camelot::detail
