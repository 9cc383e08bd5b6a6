// Writing the header of a certificate of version 2.
#pragma once

#include <string>

#include "certify/check/header.hpp"

namespace camelot::detail {

// Only the labels that its patterns and leaves use are listed.
[[nodiscard]] std::string header_bytes(check::Header header);

}  // namespace camelot::detail
