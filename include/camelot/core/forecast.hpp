/// @file
/// @brief Predicted costs.
#pragma once

#include <cstdint>

#include "camelot/core/context.hpp"

namespace camelot {

/// @brief What some work is predicted to cost. The time is a guide, from typical hardware.
struct Forecast {
  Device device = Device::cpu;   ///< Where it will run; never Device::automatic.
  std::uint64_t points = 0;      ///< Evaluations of the polynomial, over all primes.
  double seconds = 0;            ///< Time on the clock.
  double host_bytes = 0;         ///< Working memory on the host.
  double gpu_bytes = 0;          ///< Working memory on the GPU.
  std::uint64_t parts = 0;       ///< Parts of a sumcheck certificate, which has no points.
  double certificate_bytes = 0;  ///< The length of a sumcheck certificate that is to be made.
};

}  // namespace camelot
