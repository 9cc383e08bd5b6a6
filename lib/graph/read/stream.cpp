#include "graph/read/stream.hpp"

#include <algorithm>
#include <array>

namespace camelot::detail {
namespace {

// A CR at the very end may yet be followed by its LF.
std::string_view whole_lines(std::string_view text) {
  const auto last = text.find_last_not_of('\r');
  return text.substr(0, last == text.npos ? 0 : text.find_last_of("\r\n", last) + 1);
}

}  // namespace

std::size_t Source::size() const { return stream != nullptr ? stream->size() : text.size(); }

bool TextStream::grow() {
  constexpr std::size_t kHeadBytes = 16 << 20;
  const ReadSizes& sizes = budget_.sizes();
  if (wanted_ == 0) {
    // Asking for the free memory would slow short files.
    if (!input_.append_until(held_, sizes.held != 0 ? sizes.held : sizes.mapped)) return false;
    memory_ = available_memory(context_, false);
    wanted_ = sizes.held != 0 ? sizes.held
                              : std::max(sizes.mapped, std::min(kHeadBytes, memory_ / kShareHeld));
  } else {
    wanted_ *= 2;
  }
  if (!input_.append_until(held_, wanted_)) return false;
  head_ = whole_lines(std::string_view(held_).substr(0, wanted_));
  size_ = head_.size();
  return true;
}

// False if the text ends before `size` bytes have followed those that are carried.
bool TextStream::fill(Bulk<char>& window, std::string_view carried, std::size_t size) {
  window.clear();
  // Most windows carry less than this, and so keep their memory.
  budget_.reserve(window, size + std::max(carried.size(), size / 16));
  window.resize(carried.size() + size);
  std::size_t filled = carried.copy(window.data(), carried.size());
  while (filled < window.size()) {
    const std::size_t more = input_.read_some(std::span(window).subspan(filled));
    if (more == 0) return window.resize(filled), false;
    filled += more;
  }
  return true;
}

void TextStream::report(std::size_t done, std::optional<double> share) const {
  if (!context_.progress) return;
  if (share) return context_.progress({"reading", done, static_cast<std::uint64_t>(done / *share)});
  // The length of a pipe is not known.
  std::uint64_t round = 1'000'000'000;
  while (round < done) round *= 10;
  context_.progress({text("reading the first {}", format_bytes(round)), done, round});
}

void TextStream::read_on(const Source& head, TextPlace start, const ReadWindow& read) {
  constexpr std::size_t kPiecesOfAThread = 6, kShareOfAWindow = 32;
  has_begun_ = true;
  const std::size_t size =
      std::min(kPiecesOfAThread * thread_count(context_) * budget_.sizes().piece,
               memory_ / kShareOfAWindow + 1);
  const auto read_window = [&](const Source& window) {
    if (&window != &head) require_text(window.text, context_);
    start = read(window, start);
  };
  std::array<Bulk<char>, 2> windows;
  Source later = head;
  const Source* current = &head;
  std::string_view tail = std::string_view(held_).substr(head_.size());
  for (std::size_t turn = 0; current->is_cut; ++turn) {
    Bulk<char>& next = windows[turn % 2];
    const auto share = input_.share_read();
    bool more = false;
    // A line that is longer than a window doubles it.
    parallel_for(context_, 2, [&](std::size_t task, unsigned) {
      if (task == 0) {
        more = fill(next, tail, std::max(size, tail.size()));
      } else {
        read_window(*current);
      }
    });
    report(size_, share);
    const std::string_view unread(start.at, current->text.data() + current->text.size());
    budget_.make_room(next, unread.size());
    next.insert(next.begin(), unread.begin(), unread.end());
    const std::string_view all(next.data(), next.size());
    later.text = more ? whole_lines(all) : all;
    later.is_cut = more;
    tail = all.substr(later.text.size());
    size_ += later.text.size() - unread.size();
    start.at = all.data();
    current = &later;
  }
  read_window(later);
  report(size_, 1);
  for (auto& window : windows) budget_.release(window);
}

void TextStream::check_rest() {
  std::array<char, 1 << 16> block;
  while (input_.is_packed() && input_.read_some(block) != 0) continue;
}

}  // namespace camelot::detail
