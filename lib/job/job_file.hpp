// The file `job`. docs/formats.md gives its layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "camelot/job/job.hpp"
#include "core/bytes.hpp"
#include "counter/sumcheck_task.hpp"

namespace camelot::detail {

struct JobFile {
  Statement statement;
  Sharding sharding;
  ProofInput input;
  StoredSumcheck sumcheck{};  // If it is of that scheme.
};

[[nodiscard]] std::string job_bytes(const JobFile& job);

// The statement is valid and about the input. Throws ParseError, or ResourceError if the input does
// not fit in memory.
[[nodiscard]] JobFile parse_job(std::string_view bytes, const Context& context);

// The magic numbers of a ProblemJob's file, and of a count's.
inline constexpr std::string_view kProblemJob = "CAMELOTU", kCountJob = "CAMELOTN";
inline constexpr std::uint64_t kMaxJobBytes = std::uint64_t{1}
                                              << 33;  // A graph of a billion edges.

// Makes the folder of a job, unless it holds these bytes already.
void write_job(const std::filesystem::path& folder, const std::string& bytes);

// The path of the folder's file. Throws IoError if there is none, and ResourceError if it does not
// fit in memory.
[[nodiscard]] std::filesystem::path job_file_in(const std::filesystem::path& folder,
                                                const Context& context);

template <class Parse>
auto parse_job_file(const std::filesystem::path& folder, const Context& context,
                    const Parse& parse) {
  return parse_file(job_file_in(folder, context), kMaxJobBytes, parse);
}

// The checksum that ends a well-formed job file, which is also the job's digest.
[[nodiscard]] Digest job_digest(std::string_view bytes);

// A reader of what lies between a file's version and its checksum, once both are found right.
[[nodiscard]] ByteReader unseal(std::string_view bytes, std::string_view magic, const char* kind);

}  // namespace camelot::detail
