// The matrix product over a field of any width, once its device is chosen.
#pragma once

#include <cstdint>

#include "camelot/matrix/product.hpp"

namespace camelot::detail {

// About how many word-sized products one wide product takes.
[[nodiscard]] inline double word_products_for(FieldRef field) {
  constexpr double kPrimesPerWord = 2.3;
  return field.words == 1 ? 1 : kPrimesPerWord * static_cast<double>(field.words);
}

// On the host, for a field of two words and no empty side. Returns false, having done nothing, on a
// processor without vectors.
[[nodiscard]] bool limb_product(FieldRef field, std::uint32_t* c, const std::uint32_t* a,
                                const std::uint32_t* b, const ProductShape& shape, bool transposed,
                                const Context& context);

// For checked arguments and a result that is not empty, in GPU memory if `on_gpu` and else in host
// memory.
void any_product(FieldRef field, std::uint32_t* c, const std::uint32_t* a, const std::uint32_t* b,
                 const ProductShape& shape, const ProductOptions& options, const Context& context,
                 bool on_gpu);

}  // namespace camelot::detail
