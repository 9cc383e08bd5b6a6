// A loop over a pin's rows, on the GPU.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "certify/terms/team_program.hpp"
#include "count/kernels/roots.hpp"

namespace camelot::detail {

struct GroupSums {
  Elements127 sums;
  // If a table was kept: its rows in runs as long as `eq`, each run combined by it into one. Call
  // it, and drop it, on the same thread.
  std::function<Elements127(const Elements127& eq)> merged{};
};

// Matrices that will not change, each with its copy on the GPU once it has been used there.
struct UploadedRows;
using LastingRows = std::map<const SparseRows*, std::shared_ptr<const UploadedRows>>;

// It takes at most `bytes` of the GPU's memory, if one team fits in that. Calls on several threads
// run side by side, unless the context names a stream.
[[nodiscard]] GroupSums gpu_group_sums(Field127 field, std::size_t vertices,
                                       const RowGroups& groups, LastingRows& lasting, double bytes,
                                       const Pass& pass);

}  // namespace camelot::detail
