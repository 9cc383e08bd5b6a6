// The vector loops of the CPU engine, on one-word elements and one thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include "camelot/field/modulus.hpp"
#include "poly/engine.hpp"

namespace camelot::detail::poly_cpu {

// As the primitives of Engine.
struct WordLoops {
  void (*map)(Modulus field, ElementOp op, Rows out, Rows a, Rows b, std::size_t rows);
  void (*ss_level)(Modulus field, const SsLevel& level);
  // Items [begin, end) of the job.
  void (*schoolbook)(Modulus field, const Convolution& job, std::size_t begin, std::size_t end);
};

// Those for this processor.
[[nodiscard]] const WordLoops& word_loops();

}  // namespace camelot::detail::poly_cpu
