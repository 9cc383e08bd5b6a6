// Quadratic methods whose rows run on vectors, for fields of one or two words, on one thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include "camelot/poly/detail/erased.hpp"
#include "poly/engine.hpp"
#include "poly/limb/limb_transforms.hpp"

namespace camelot::detail::poly_cpu {

// As Engine::euclid_steps().
[[nodiscard]] Degrees vector_euclid_steps(FieldRef field, const EuclidSteps& job);

struct Evaluation {
  Input f;  // Not empty.
  Input points;
  std::uint32_t* values;
};

struct Division {
  // In a field of two words, the quotient or the divisor has no more coefficients than this.
  static constexpr std::size_t kMostLimbTerms = 280;

  Input a;
  Input b;  // Not empty, and no longer than `a`.
  std::uint32_t* quotient;
  std::uint32_t* remainder;  // May be null.
};

// Whether this processor has the next two for the field.
[[nodiscard]] inline bool has_vector_rows(FieldRef field) {
  return field.words == 1 || (field.words == 2 && limb_transforms() != nullptr);
}
void vector_evaluate(FieldRef field, const Evaluation& job);
void vector_divide(FieldRef field, const Division& job);

}  // namespace camelot::detail::poly_cpu
