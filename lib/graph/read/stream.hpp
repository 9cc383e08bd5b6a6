// Long text from a pipe or from gzip, read in one pass.
//
// Its head is held, and settles the format and the layout. Whatever looks past the end of the head
// throws NeedsMoreText, and the reading starts again on a longer one. The rest passes by in
// windows: one thread fetches the next while the others parse the last.
#pragma once

#include <functional>
#include <string>

#include "graph/formats/formats.hpp"
#include "graph/read/input.hpp"

namespace camelot::detail {

// Rows far down show that those which have passed were misread. A pipe gets this refusal.
struct NeedsWholeText {
  LineError refusal;
};

// Reads a window's rows from the place on, and returns where it stopped. That is before the end if
// the last row goes on, within quotes.
using ReadWindow = std::function<TextPlace(const Source& window, TextPlace start)>;

class TextStream {
 public:
  // `held` has what was taken from `input` so far, and keeps the head.
  TextStream(TextInput& input, std::string& held, ReadBudget& budget, const Context& context)
      : input_(input), held_(held), budget_(budget), context_(context) {}

  // Makes the head longer. False if the text has ended, so that all of it is held.
  bool grow();
  // Whole lines.
  [[nodiscard]] std::string_view head() const { return head_; }
  // Whether a fault that was found cannot be cleared by a longer head, or none should be tried.
  [[nodiscard]] bool is_settled() const { return has_begun_ || wanted_ >= memory_ / kShareHeld; }
  [[nodiscard]] std::size_t size() const { return size_; }
  // What was free or allowed at the start.
  [[nodiscard]] std::size_t memory() const { return memory_; }

  // Calls `read` for the head from `start`, and then for each window.
  void read_on(const Source& head, TextPlace start, const ReadWindow& read);
  // Damaged gzip gives garbled text, and shows only at its end. Throws LineError if so.
  void check_rest();

 private:
  static constexpr std::size_t kShareHeld = 8;

  bool fill(Bulk<char>& window, std::string_view carried, std::size_t size);
  void report(std::size_t done, std::optional<double> share) const;

  TextInput& input_;
  std::string& held_;
  ReadBudget& budget_;
  const Context& context_;
  std::string_view head_;
  std::size_t wanted_ = 0, size_ = 0, memory_ = 0;
  bool has_begun_ = false;
};

// Calls `read` for the source from `start`, and then for any more that its stream has.
inline void each_window(const Source& source, TextPlace start, const ReadWindow& read) {
  if (source.stream != nullptr) return source.stream->read_on(source, start, read);
  read(source, start);
}

}  // namespace camelot::detail
