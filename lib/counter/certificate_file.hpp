#pragma once

#include "camelot/counter/certificate.hpp"
#include "core/files.hpp"

namespace camelot::detail {

inline constexpr FileKind kCertificateFile{"a certificate", is_certificate_file};

}  // namespace camelot::detail
