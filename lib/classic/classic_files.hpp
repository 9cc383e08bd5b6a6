// The classic formats in memory. Parsers throw ParseError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "camelot/classic/classic.hpp"
#include "core/files.hpp"

namespace camelot::detail {

extern const FileKind kInstanceFile, kEvaluationFile, kProofFile;

// Throw InvalidArgument if the rules in camelot/classic/classic.hpp are broken.
void require_classic_prime(std::uint32_t prime);
void require_classic_k(std::int64_t k);
void require_valid(const classic::Evaluations& evaluations);

[[nodiscard]] std::string instance_bytes(const classic::Instance& instance);
[[nodiscard]] classic::Instance parse_instance(std::string_view bytes);
[[nodiscard]] classic::Evaluations parse_evaluations(std::string_view bytes);
[[nodiscard]] Proof parse_classic_proof(std::string_view bytes);

}  // namespace camelot::detail
