// Any bytes, with their input's digest and their checksum put right, give an error or a job that
// can be written, read again and sized.
#include <cstdlib>

#include "camelot/core/error.hpp"
#include "certify/check/first_version.hpp"
#include "core/sha256.hpp"
#include "counter/polynomial_task.hpp"
#include "counter/statement.hpp"
#include "job/job_file.hpp"

namespace {

namespace detail = camelot::detail;

void renew_digest(std::string& bytes) {
  const bool sumcheck = bytes.starts_with("CAMELOTK");
  detail::ByteReader reader(bytes);
  std::ignore = reader.words(3, "the magic number and the version");
  if (sumcheck && detail::is_second_sumcheck(reader.rest())) {
    reader = detail::ByteReader(reader.rest().substr(detail::check::Header(reader.rest()).size));
  } else if (sumcheck) {
    reader = detail::ByteReader(
        reader.rest().substr(detail::SumcheckHeader(reader.rest()).bytes.size()));
  } else {
    std::ignore = detail::read_statement(reader);
  }
  std::ignore = reader.words(2, "the sharding");
  std::ranges::copy(detail::sha256(std::as_bytes(std::span(reader.rest()))),
                    bytes.begin() + (sumcheck ? 24 : 12));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const camelot::Context context{
      .device = camelot::Device::cpu, .threads = 1, .memory_budget = 1 << 20};
  std::string bytes(reinterpret_cast<const char*>(data), size);
  bytes.resize(size - std::min(size, sizeof(camelot::Digest)));
  renew_digest(bytes);
  detail::seal(bytes);
  const auto job = detail::parse_job(bytes, context);
  if (detail::parse_job(detail::job_bytes(job), context).statement != job.statement) std::abort();
  if (job.statement.scheme == camelot::Scheme::sumcheck) {
    const auto task = detail::stored_sumcheck(job.sumcheck, context);
    if (task->parts() != 0 && task->part_size(0) == 0) std::abort();
  } else if (!(detail::PolynomialTask(job.input, job.statement, context)
                   .forecast(1, context)
                   .seconds >= 0)) {
    std::abort();
  }
  return 0;
} catch (const camelot::ParseError&) {
  return 0;
} catch (const camelot::InvalidArgument&) {  // Job::open() reports these as ParseError.
  return 0;
} catch (const camelot::ResourceError&) {
  return 0;
}
