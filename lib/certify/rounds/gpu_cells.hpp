// The cells of cells.hpp on the GPU. It needs no CUDA header, and a build with CUDA.
#pragma once

#include <cstdint>
#include <memory>

#include "camelot/core/device_vector.hpp"
#include "certify/rounds/cells.hpp"

namespace camelot::detail {

// There are fewer than 2^32.
struct DeviceCells {
  unsigned bits = 0, fixed_bits = 0;
  // The row times 2^bits, plus the column, in increasing order. Its lowest `fixed_bits` are 0.
  DeviceVector<std::uint64_t> keys{};
  DeviceVector<Element127> t{}, m{};
};

[[nodiscard]] std::unique_ptr<CellTable> device_cell_table(Field127 field, Background background,
                                                           DeviceCells cells,
                                                           const Context& context);

}  // namespace camelot::detail
