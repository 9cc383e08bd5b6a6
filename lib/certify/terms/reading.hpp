// The end of a certificate of version 2: the values of its claims on the graph, and the sumchecks
// that reduce them to one for each vector and matrix.
#pragma once

#include <string>

#include "certify/check/verifier.hpp"

namespace camelot::detail {

// Appends them to the header and the parts. Throws ParseError if a part is malformed.
void append_reading(const check::Verifier& verifier, std::string& file, const Context& context);

// For one prime, on one core.
[[nodiscard]] double reading_seconds(const check::Header& header);

}  // namespace camelot::detail
