// One search's table on the CPU.
#pragma once

#include <functional>

#include "certify/peel/row_sums.hpp"

namespace camelot::detail {

// Adds each of T's terms to the sums; if `upper_half`, only those on or above the diagonal.
using TermSearch = std::function<void(RowSums& sums, bool upper_half, const Pass& pass)>;

// If T outgrows its places, rows leave as they come, for the sums of their blocks.
[[nodiscard]] FoldedTable host_table(const PeelInstance& instance, const PeelStage& stage,
                                     const ColumnFold& fold, std::size_t places,
                                     const TermSearch& search, const Pass& pass);

}  // namespace camelot::detail
