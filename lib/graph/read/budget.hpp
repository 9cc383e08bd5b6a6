// The memory that one reading holds.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "camelot/core/context.hpp"
#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"

namespace camelot::detail {

// Lengths of text at which reading changes its ways. Tests shrink them.
struct ReadSizes {
  std::size_t piece = 1 << 20;   // What one thread parses at a time.
  std::size_t mapped = 1 << 20;  // A longer file is mapped, and not copied.
  // Longer text from a pipe or from gzip is not held. 0 stands for a size that fits the memory.
  std::size_t held = 0;
};

// Whatever grows with the file asks here before it allocates. Threads may share it.
class ReadBudget {
 public:
  explicit ReadBudget(const Context& context, const ReadSizes& sizes = {})
      : context_(context), sizes_(sizes) {}

  [[nodiscard]] const ReadSizes& sizes() const { return sizes_; }

  // Throws ResourceError unless `bytes` more may be held.
  void take(double bytes) {
    // How much more the rest of the file will need is not known, so the advice has no figure.
    if (context_.memory_budget != 0 && held_ + bytes > context_.memory_budget) {
      throw ResourceError(
          text("reading the graph needs more than the {} of memory that is allowed",
               format_bytes(context_.memory_budget)),
          {{Setting::memory_budget, "SIZE", "to allow more, or leave it out to use what is free"}});
    }
    require_memory(context_, false, bytes, "reading the graph");
    held_ += bytes;
  }
  void give_back(double bytes) { held_ -= bytes; }

  // Lets a vector or a string grow by `more` items.
  template <class Container>
  void make_room(Container& items, std::size_t more = 1) {
    if (items.size() + more > items.capacity()) [[unlikely]] {
      reserve(items, std::max(items.size() + more, 2 * items.size()));
    }
  }
  template <class Container>
  [[gnu::noinline]] void reserve(Container& items, std::size_t count) {
    if (count <= items.capacity()) return;
    constexpr double kItemBytes = sizeof(typename Container::value_type);
    const auto before = items.capacity();
    take(kItemBytes * count);
    items.reserve(count);
    give_back(kItemBytes * before);
  }
  template <class Container>
  void release(Container& items) {
    give_back(1.0 * sizeof(typename Container::value_type) * items.capacity());
    Container().swap(items);
  }
  template <class Container>
  void push(Container& items, typename Container::value_type item) {
    make_room(items);
    items.push_back(std::move(item));
  }

  // What was taken for one graph of several is given back by restoring this.
  [[nodiscard]] double held() const { return held_; }
  void restore(double held) { held_ = held; }

 private:
  const Context& context_;
  ReadSizes sizes_;
  std::atomic<double> held_{0};
};

}  // namespace camelot::detail
