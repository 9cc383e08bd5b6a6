/// @file
/// @brief Which files an output may replace.
#pragma once

namespace camelot {

/// @brief What may be lost when a file is written where one is already.
enum class Replace {
  own_kind,  ///< Only an empty file, or an earlier output of the same kind.
  anything,  ///< Whatever is there.
};

}  // namespace camelot
