// Working memory on either device, which one thread takes and returns many times a millisecond.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "camelot/core/context.hpp"

namespace camelot::detail {

// What the pools of one evaluation hold together, and may.
struct Ledger {
  const Context& context;
  bool on_gpu;
  double limit;
  std::atomic<std::size_t> held{0};
};

class Pool {
 public:
  struct Return {
    Pool* pool;
    unsigned grade;
    void operator()(void* data) const noexcept;
  };
  template <class T>
  using Block = std::unique_ptr<T[], Return>;

  explicit Pool(Ledger& ledger) : ledger_(ledger) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { trim(); }

  // Not initialised, and on a cache line. Throws ResourceError past the ledger's limit.
  template <class T>
  [[nodiscard]] Block<T> take(std::size_t count) {
    const unsigned grade = grade_of(count * sizeof(T));
    return {static_cast<T*>(take_grade(grade)), Return{this, grade}};
  }

 private:
  [[nodiscard]] static unsigned grade_of(std::size_t bytes);
  [[nodiscard]] void* take_grade(unsigned grade);
  void release(void* data, unsigned grade) noexcept;
  void trim() noexcept;

  Ledger& ledger_;
  std::array<std::vector<void*>, 128> spare_;
  std::size_t spare_bytes_ = 0;
};

}  // namespace camelot::detail
