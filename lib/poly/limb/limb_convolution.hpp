// Engine::convolve() over a field of one limb, by the transforms of limb_transforms.hpp.
#pragma once

#include <cstddef>

#include "poly/engine.hpp"
#include "poly/limb/limb_transforms.hpp"

namespace camelot::detail {

class LimbConvolver {
 public:
  // Whether the field has one limb, and this processor has the transforms.
  [[nodiscard]] static bool serves(FieldRef field) {
    return field.words == 2 && poly_cpu::limb_transforms() != nullptr;
  }

  explicit LimbConvolver(FieldRef field) : field_(field) {}

  // Whether it takes the job in less time than that many products by the schoolbook method.
  [[nodiscard]] bool beats_schoolbook(const Convolution& job, double products) const;
  void operator()(const Convolution& job, const Context& context);

 private:
  [[nodiscard]] unsigned primes_for(const Convolution& job) const;
  void prepare_join(unsigned count);
  // Kept between convolutions, since fresh pages cost as much as a pass over them.
  [[nodiscard]] double* workspace(std::size_t size, const Context& context);

  FieldRef field_;
  poly_cpu::LimbJoin join_;
  HostWords workspace_;
  std::size_t workspace_size_ = 0;
};

}  // namespace camelot::detail
