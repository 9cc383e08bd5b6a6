// MPI's ranks as the peers of a count.
#pragma once

#include <mpi.h>

#include <condition_variable>
#include <mutex>

#include "job/count/shared.hpp"

namespace camelot::detail {

// Only the thread that made it makes MPI calls. The first rank hands out the tasks.
class MpiPeers final : public CountTeam {
 public:
  explicit MpiPeers(MPI_Comm parent);
  ~MpiPeers() override;

  // Runs `steps`, which make the other calls. If they throw on one rank, they do on all.
  void together(const std::function<void()>& steps);

  [[nodiscard]] std::size_t size() const override { return size_; }
  [[nodiscard]] bool is_first() const override { return rank_ == 0; }
  [[nodiscard]] double most(double value) override;
  void require_same(std::uint64_t value) override { meet(Call::same, value); }
  std::size_t share_until(Clock::time_point deadline, std::size_t tasks,
                          const std::function<void()>& work) override;
  [[nodiscard]] std::size_t claim() override;
  using CountTeam::add_up;
  void add_up(std::span<std::uint64_t> words) override;
  [[nodiscard]] std::vector<std::uint64_t> gather(std::span<const std::uint64_t> words) override;

 private:
  enum class Call : std::uint64_t { most, same, share, add_up, gather, end, failure };

  // Every call starts with this, so no rank waits for one that has failed or gone another way.
  void meet(Call call, std::uint64_t detail = 0);
  void mind_deadline();
  void hand_out_tasks();
  void fetch_tasks();

  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 1;
  bool broken_ = false;  // All ranks know of a failure.

  // Within share(). This rank may give out the tasks from `next_` to `past_`.
  std::mutex mutex_;
  std::condition_variable changed_;
  Clock::time_point deadline_;
  std::size_t tasks_ = 0, next_ = 0, past_ = 0, waiting_ = 0;
  bool none_left_ = false, working_ = false, failed_ = false;
};

// As count_as_team(). If it throws on one rank, it does on all.
[[nodiscard]] CountTable count_among(MpiPeers& peers, const SharedCount& count,
                                     const Context& context);

}  // namespace camelot::detail
