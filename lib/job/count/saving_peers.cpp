#include "job/count/saving_peers.hpp"

#include <bit>

#include "core/bytes.hpp"
#include "core/execution.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"

namespace camelot::detail {

SavingPeers::SavingPeers(CountTeam& team, const CountFolder* folder, RunLength length,
                         const Context& context)
    : team_(team), folder_(folder), context_(context), length_(length) {
  least_seconds = team.least_seconds;
  begin_pass(0);
  size_ = static_cast<std::size_t>(most(kFinerTasks * team.size()));
  threads = static_cast<unsigned>(most(team.threads));
  task_seconds = most(length.seconds);
}

void SavingPeers::note_call(Call call, std::uint64_t detail) {
  std::string bytes;
  append_field(bytes, calls_), append_field(bytes, call), append_field(bytes, detail);
  calls_ = sha256(std::as_bytes(std::span(bytes)));
}

void SavingPeers::require_same_plan(bool holds) const {
  if (holds) return;
  throw IoError(
      text("the progress in {} is that of another plan; resume with the device, the method, the "
           "memory and the build of Camelot that began it, or give a new folder",
           folder_->path().string()));
}

const std::optional<SavedPass>& SavingPeers::next_saved() const {
  if (!next_) next_.emplace(folder_ != nullptr ? folder_->read_pass(passes_) : std::nullopt);
  return *next_;
}

// What the tables held before a pass is in its saved sums already.
bool SavingPeers::is_first() const { return team_.is_first() && !next_saved(); }

void SavingPeers::begin_pass(std::size_t tasks) {
  note_call(Call::share, tasks);
  (void)next_saved();
  saved_ = std::move(*next_);
  next_.reset();
  ++passes_;
  tasks_ = tasks, agreed_taken_ = sums_taken_ = 0;
  fresh_ = {.before = calls_};
  if (saved_) require_same_plan(saved_->before == calls_ && saved_->done <= tasks);
  // What this pass agrees on may change the later ones.
  if (folder_ != nullptr && !is_repeated()) folder_->remove_passes_from(passes_);
  done_ = first_task_ = static_cast<std::size_t>(team_.from_first(saved_ ? saved_->done : 0));
}

void SavingPeers::end_pass() {
  team_.require_same(passes_);  // Nothing is saved if another process has failed.
  if (folder_ == nullptr) return;
  if (saved_) require_same_plan(sums_taken_ == saved_->sums.size());
  if (is_repeated()) return require_same_plan(saved_->after == calls_);
  fresh_.after = calls_, fresh_.done = done_;
  folder_->save_pass(passes_ - 1, fresh_);
}

double SavingPeers::finish() {
  end_pass();
  return idle_seconds_;
}

double SavingPeers::most(double value) {
  value = team_.most(value);
  if (is_repeated()) {
    require_same_plan(agreed_taken_ < saved_->agreed.size());
    value = std::bit_cast<double>(saved_->agreed[agreed_taken_++]);
  }
  Words64 bits{std::bit_cast<std::uint64_t>(value)};
  team_.from_first(bits);
  fresh_.agreed.push_back(bits[0]);
  note_call(Call::most, bits[0]);
  return std::bit_cast<double>(bits[0]);
}

void SavingPeers::require_same(std::uint64_t value) {
  team_.require_same(value);
  note_call(Call::same, value);
}

void SavingPeers::share(std::size_t tasks, const std::function<void()>& work) {
  using Seconds = std::chrono::duration<double>;
  if (is_cut_short()) throw RunAbandoned();
  end_pass();
  begin_pass(tasks);
  if (done_ == tasks) return;
  if (!deadline_) {
    const double least = length_.times_return * Seconds(CountTeam::Clock::now() - start_).count();
    deadline_ = CountTeam::deadline_after(std::max(length_.seconds, least));
  }
  const auto stage = text("counting, pass {}", passes_ - 1);
  if (context_.progress) context_.progress({stage, done_, tasks});
  done_ += team_.share_until(*deadline_, tasks - done_, work);
  if (is_cut_short()) idle_seconds_ = Seconds(CountTeam::Clock::now() - *deadline_).count();
}

std::size_t SavingPeers::claim() { return first_task_ + team_.claim(); }

std::span<const std::uint64_t> SavingPeers::take_saved() {
  if (!saved_) return {};
  const auto rest = std::span(saved_->sums).subspan(sums_taken_);
  require_same_plan(!rest.empty() && rest[0] < rest.size());
  sums_taken_ += 1 + rest[0];
  return rest.subspan(1, rest[0]);
}

void SavingPeers::keep(std::span<const std::uint64_t> words) {
  if (folder_ == nullptr || is_repeated()) return;
  // The file's bytes are one more copy.
  require_memory(context_, false, 2.0 * words.size_bytes(), "saving the count's progress");
  fresh_.sums.push_back(words.size());
  fresh_.sums.insert(fresh_.sums.end(), words.begin(), words.end());
}

void SavingPeers::add_up(std::span<std::uint64_t> words) {
  note_call(Call::words, words.size());
  const auto earlier = take_saved();
  require_same_plan(!saved_ || earlier.size() == words.size());
  for (std::size_t i = 0; i < earlier.size(); ++i) words[i] += earlier[i];
  team_.add_up(words);
  keep(words);
}

void SavingPeers::add_up(std::span<__uint128_t> sums) {
  note_call(Call::wide_words, sums.size());
  const auto earlier = take_saved();
  require_same_plan(!saved_ || earlier.size() == 2 * sums.size());
  for (std::size_t i = 0; i < earlier.size(); ++i)
    sums[i / 2] += __uint128_t{earlier[i]} << i % 2 * 64;
  team_.add_up(sums);
  Words64 halves;
  for (const auto sum : sums) halves.push_back(sum), halves.push_back(sum >> 64);
  keep(halves);
}

void SavingPeers::add_up(std::vector<Natural>& sums) {
  note_call(Call::naturals);
  require_same_plan(add_naturals(sums, take_saved()));
  team_.add_up(sums);
  Words64 words;
  append_naturals(words, sums);
  keep(words);
}

std::vector<std::uint64_t> SavingPeers::gather(std::span<const std::uint64_t> words) {
  note_call(Call::gather);
  const auto earlier = take_saved();
  Words64 all(earlier.begin(), earlier.end());
  all.insert(all.end(), words.begin(), words.end());
  all = team_.gather(all);
  keep(all);
  return all;
}

}  // namespace camelot::detail
