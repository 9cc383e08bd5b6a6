// What a Certificate of the sumcheck kind holds, and its copies share.
#pragma once

#include <optional>
#include <string>

#include "certify/check/header.hpp"

namespace camelot::detail {

struct SumcheckFile {
  std::string bytes;
  std::optional<check::Header> header;  // Of version 2. It refers to the bytes.
};

}  // namespace camelot::detail
