// The rounding that exact arithmetic on doubles needs.
#pragma once

#include <cfenv>

namespace camelot::detail {

// Rounds to the nearest for as long as it lives, whatever the thread's owner had chosen.
class NearestRounding {
 public:
  NearestRounding() {
    const volatile double large = 0x1p52;
    changed_ = large + 0.75 == large + 0.25;
    if (!changed_) return;
    std::fegetenv(&saved_);
    std::fesetround(FE_TONEAREST);
  }
  NearestRounding(const NearestRounding&) = delete;
  NearestRounding& operator=(const NearestRounding&) = delete;
  ~NearestRounding() {
    if (changed_) std::fesetenv(&saved_);
  }

 private:
  bool changed_;
  std::fenv_t saved_{};
};

}  // namespace camelot::detail
