// A team, with the earlier runs of the same count as one more peer.
//
// What a pass finds can be seen only in the sums after it. So to save in the middle of a pass, no
// more of its tasks are given out, the sums are saved, and the run is abandoned. The next run
// starts from the top. It is given the saved measurements, so it makes the same plan, and the saved
// sums in place of their tasks. A digest of all calls shows that it has gone the same way.
#pragma once

#include <optional>

#include "camelot/core/context.hpp"
#include "job/count/folder.hpp"
#include "job/count/team.hpp"

namespace camelot::detail {

// Thrown at the pass after one that was cut short.
struct RunAbandoned {};

// A run works for these seconds, or for this many times as long as it took to get back to its work.
struct RunLength {
  double seconds, times_return;
};

class SavingPeers final : public Peers {
 public:
  // Only the team's first has the `folder`.
  SavingPeers(CountTeam& team, const CountFolder* folder, RunLength length, const Context& context);

  // Whether a pass was cut short. What the count then makes of its sums means nothing.
  [[nodiscard]] bool is_cut_short() const { return done_ < tasks_; }
  // Saves the last pass. Returns the seconds for which some had no task while others ended theirs.
  double finish();

  [[nodiscard]] std::size_t size() const override { return size_; }
  [[nodiscard]] std::size_t workers() const override { return size_ / kFinerTasks; }
  [[nodiscard]] bool is_first() const override;
  [[nodiscard]] double most(double value) override;
  void require_same(std::uint64_t value) override;
  void share(std::size_t tasks, const std::function<void()>& work) override;
  [[nodiscard]] std::size_t claim() override;
  void add_up(std::span<std::uint64_t> words) override;
  void add_up(std::span<__uint128_t> sums) override;
  void add_up(std::vector<Natural>& sums) override;
  [[nodiscard]] std::vector<std::uint64_t> gather(std::span<const std::uint64_t> words) override;

 private:
  // Tasks are cut as for a larger team, since a save waits for those that have begun.
  static constexpr std::size_t kFinerTasks = 16;

  enum class Call : std::uint64_t { most, same, share, words, wide_words, naturals, gather };

  void note_call(Call call, std::uint64_t detail = 0);
  void begin_pass(std::size_t tasks);
  void end_pass();
  [[nodiscard]] const std::optional<SavedPass>& next_saved() const;
  // The next list of the saved sums; empty if none were saved.
  [[nodiscard]] std::span<const std::uint64_t> take_saved();
  void keep(std::span<const std::uint64_t> words);
  void require_same_plan(bool holds) const;
  [[nodiscard]] bool is_repeated() const { return saved_ && saved_->done == tasks_; }

  CountTeam& team_;
  const CountFolder* folder_;
  const Context& context_;
  RunLength length_;
  double idle_seconds_ = 0;
  CountTeam::Clock::time_point start_ = CountTeam::Clock::now();
  std::optional<CountTeam::Clock::time_point> deadline_;
  std::size_t size_ = 1;
  Digest calls_{};

  // The present pass. The first is the planning, and has no tasks.
  std::size_t passes_ = 0, tasks_ = 0, first_task_ = 0, done_ = 0;
  std::optional<SavedPass> saved_;
  std::size_t agreed_taken_ = 0, sums_taken_ = 0;
  SavedPass fresh_;
  mutable std::optional<std::optional<SavedPass>> next_;
};

}  // namespace camelot::detail
