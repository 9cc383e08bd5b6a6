// The memory that one reading holds.
#pragma once

#include <algorithm>
#include <cstddef>

#include "camelot/core/context.hpp"
#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"

namespace camelot::detail {

// Whatever grows with the file asks here before it allocates.
class ReadBudget {
 public:
  explicit ReadBudget(const Context& context) : context_(context) {}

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
  void reserve(Container& items, std::size_t count) {
    if (count <= items.capacity()) return;
    constexpr double kItemBytes = sizeof(typename Container::value_type);
    const auto before = items.capacity();
    take(kItemBytes * count);
    items.reserve(count);
    give_back(kItemBytes * before);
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
  double held_ = 0;
};

}  // namespace camelot::detail
