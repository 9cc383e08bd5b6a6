#include "job/mpi/ranks.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <numeric>
#include <thread>

#include "camelot/core/error.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

void require_success(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(status, cause.data(), &length);
  throw Error(text("MPI failed: {}", cause.data()));
}

// A request is the number of tasks that a rank would like, or one of these as its last.
constexpr std::uint64_t kFinished = 0, kGaveUp = ~std::uint64_t{0};
constexpr int kRequestTag = 1, kGrantTag = 2;

}  // namespace

MpiPeers::MpiPeers(MPI_Comm parent) {
  require_success(MPI_Comm_dup(parent, &ranks_));
  require_success(MPI_Comm_rank(ranks_, &rank_));
  require_success(MPI_Comm_size(ranks_, &size_));
}

MpiPeers::~MpiPeers() { MPI_Comm_free(&ranks_); }

void MpiPeers::meet(Call call, std::uint64_t detail) {
  const auto kind = static_cast<std::uint64_t>(call);
  // The greatest of a word and of its complement tell whether all are equal.
  std::array<std::uint64_t, 5> words{kind, ~kind, detail, ~detail,
                                     call == Call::failure ? rank_ + 1U : 0};
  broken_ = true;
  // Some versions of MPI compare unsigned words as signed ones. Either order serves.
  require_success(
      MPI_Allreduce(MPI_IN_PLACE, words.data(), words.size(), MPI_INT64_T, MPI_MAX, ranks_));
  if (call == Call::failure) return;
  if (words[4] != 0) throw Error(text("rank {} failed", words[4] - 1));
  if (words[0] != ~words[1] || words[2] != ~words[3])
    throw InvalidArgument(
        "the ranks differ in their graphs, their questions or their builds of Camelot");
  broken_ = false;
}

void MpiPeers::together(const std::function<void()>& steps) {
  try {
    steps();
  } catch (...) {
    if (!broken_) meet(Call::failure);
    throw;
  }
  meet(Call::end);
}

double MpiPeers::most(double value) {
  meet(Call::most);
  require_success(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, ranks_));
  return value;
}

void MpiPeers::add_up(std::span<std::uint64_t> words) {
  constexpr std::size_t kAtOnce = 1 << 22;
  meet(Call::add_up, words.size());
  for (std::size_t at = 0; at < words.size(); at += kAtOnce) {
    const auto count = static_cast<int>(std::min(kAtOnce, words.size() - at));
    require_success(MPI_Allreduce(MPI_IN_PLACE, &words[at], count, MPI_UINT64_T, MPI_SUM, ranks_));
  }
}

std::vector<std::uint64_t> MpiPeers::gather(std::span<const std::uint64_t> words) {
  meet(Call::gather);
  const auto own = static_cast<int>(words.size());
  std::vector<int> counts(size_), starts(size_ + 1);
  require_success(MPI_Allgather(&own, 1, MPI_INT, counts.data(), 1, MPI_INT, ranks_));
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<std::uint64_t> all(starts.back());
  require_success(MPI_Allgatherv(words.data(), own, MPI_UINT64_T, all.data(), counts.data(),
                                 starts.data(), MPI_UINT64_T, ranks_));
  return all;
}

std::size_t MpiPeers::share_until(Clock::time_point deadline, std::size_t tasks,
                                  const std::function<void()>& work) {
  meet(Call::share, tasks);
  deadline_ = deadline;
  tasks_ = tasks, next_ = 0, past_ = is_first() ? tasks : 0;
  none_left_ = is_first(), working_ = true, failed_ = false;
  std::exception_ptr failure;
  const auto finish = [&] {
    const std::scoped_lock lock(mutex_);
    working_ = false;
    failed_ = failure != nullptr;
    if (failed_) next_ = past_;
    changed_.notify_all();
  };
  std::jthread worker;
  try {
    worker = std::jthread([&] {
      try {
        work();
      } catch (...) {
        failure = std::current_exception();
      }
      finish();
    });
  } catch (const std::system_error&) {
    failure = std::current_exception();
    finish();
  }
  try {
    is_first() ? hand_out_tasks() : fetch_tasks();
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    broken_ = none_left_ = true, next_ = past_;
    changed_.notify_all();
    throw;
  }
  if (worker.joinable()) worker.join();
  if (failure) std::rethrow_exception(failure);
  // This throws if a rank has failed, and so has left tasks undone.
  return static_cast<std::size_t>(from_first(past_));
}

// Only the first rank does, and the others end the lots that they were given.
void MpiPeers::mind_deadline() {
  if (is_first() && next_ != 0 && Clock::now() >= deadline_) past_ = next_;
}

std::size_t MpiPeers::claim() {
  std::unique_lock lock(mutex_);
  mind_deadline();
  if (next_ == past_ && !none_left_) {
    ++waiting_;
    changed_.notify_all();
    changed_.wait(lock, [&] { return next_ != past_ || none_left_; });
    --waiting_;
  }
  return next_ != past_ ? next_++ : tasks_;
}

// It sleeps between looks, since a rank that waits in MPI keeps a core busy.
void MpiPeers::hand_out_tasks() {
  constexpr std::chrono::microseconds kShortest{20}, kLongest{400};
  auto pause = kShortest;
  for (int others = size_ - 1; others != 0;) {
    int arrived = 0;
    MPI_Status status;
    require_success(MPI_Iprobe(MPI_ANY_SOURCE, kRequestTag, ranks_, &arrived, &status));
    if (arrived == 0) {
      std::this_thread::sleep_for(pause);
      pause = std::min(kLongest, pause + pause / 4);
      continue;
    }
    pause = kShortest;
    std::uint64_t wanted = 0;
    require_success(MPI_Recv(&wanted, 1, MPI_UINT64_T, status.MPI_SOURCE, kRequestTag, ranks_,
                             MPI_STATUS_IGNORE));
    std::unique_lock lock(mutex_);
    if (wanted == kGaveUp) next_ = past_;
    if (wanted == kGaveUp || wanted == kFinished) {
      --others;
      continue;
    }
    mind_deadline();
    // The last tasks go out in smaller lots, so that the ranks end together.
    const std::size_t left = past_ - next_;
    const std::array<std::uint64_t, 2> lot{
        next_, next_ + std::min({wanted, left, left / (2 * size()) + 1})};
    next_ = lot[1];
    lock.unlock();
    require_success(
        MPI_Send(lot.data(), lot.size(), MPI_UINT64_T, status.MPI_SOURCE, kGrantTag, ranks_));
  }
}

// Lots grow until each lasts long enough to hide the wait for it.
void MpiPeers::fetch_tasks() {
  constexpr std::chrono::milliseconds kGoodLot{20};
  std::uint64_t wanted = 1;
  for (auto granted_at = Clock::now() - 4 * kGoodLot;; granted_at = Clock::now()) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock,
                  [&] { return !working_ || (waiting_ != 0 && next_ == past_ && !none_left_); });
    if (!working_) break;
    const auto lasted = Clock::now() - granted_at;
    wanted = lasted < kGoodLot ? 2 * wanted : lasted > 2 * kGoodLot ? wanted / 2 : wanted;
    wanted = std::clamp<std::uint64_t>(wanted, waiting_, tasks_ + waiting_);
    lock.unlock();
    std::array<std::uint64_t, 2> lot{};
    require_success(MPI_Sendrecv(&wanted, 1, MPI_UINT64_T, 0, kRequestTag, lot.data(), lot.size(),
                                 MPI_UINT64_T, 0, kGrantTag, ranks_, MPI_STATUS_IGNORE));
    lock.lock();
    next_ = lot[0], past_ = lot[1], none_left_ = next_ == past_;
    changed_.notify_all();
  }
  const std::uint64_t last = failed_ ? kGaveUp : kFinished;
  require_success(MPI_Send(&last, 1, MPI_UINT64_T, 0, kRequestTag, ranks_));
}

}  // namespace camelot::detail
