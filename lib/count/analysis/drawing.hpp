#pragma once

#include "core/files.hpp"

namespace camelot::detail {

// What census_svg() and motifs_svg() give.
extern const FileKind kChartFile;

}  // namespace camelot::detail
