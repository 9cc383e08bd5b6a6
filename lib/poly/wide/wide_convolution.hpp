// Engine::convolve() over a field of more than one word.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "field/residue/residue_basis.hpp"
#include "poly/engine.hpp"
#include "poly/limb/limb_convolution.hpp"

namespace camelot::detail {

// The operands and results are in the memory of the engine `home`. If that is the host's and
// `on_gpu`, all but the smallest products are copied to the GPU and computed there.
class WideConvolver {
 public:
  WideConvolver(FieldRef field, Context context, bool on_gpu);

  void operator()(const Convolution& job, Engine& home);

 private:
  template <class Arithmetic>
  void convolve_directly(const Convolution& job) const;
  void convolve_by_residues(const Convolution& job, Engine& home);
  // Makes the basis large enough, with an engine for each of its primes.
  void prepare(std::size_t terms);
  // These move the job's rows to and from consecutive planes, one entry after another.
  [[nodiscard]] ResiduePlanes split_operands(const Convolution& job, Engine& home) const;
  void join_outputs(const Convolution& job, const ResiduePlanes& planes, Engine& home) const;

  FieldRef field_;
  Context context_;
  bool on_gpu_;
  std::optional<LimbConvolver> floats_;  // Where it serves, it takes the place of the word primes.
  std::optional<ResidueBasis> basis_;
  std::vector<std::unique_ptr<Engine>> engines_;
};

}  // namespace camelot::detail
