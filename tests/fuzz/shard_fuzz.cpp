// Any bytes, as they are and with their checksum put right, are either no shard or one that is
// written back to those very bytes.
#include <cstdlib>

#include "camelot/job/job.hpp"
#include "counter/statement.hpp"
#include "job/shard_files.hpp"

namespace {

void check(const camelot::Job& job, const std::string& bytes) {
  const camelot::detail::ShardFiles format(job);
  for (std::size_t index = 0; index < job.sharding().shards; ++index) {
    const auto values = format.parse(index, bytes);
    if (values.size() > format.size(index)) std::abort();
    if (!values.empty() && format.bytes(index, values) != bytes) std::abort();
  }
}

void check(const std::string& bytes) {
  static const auto polynomial = camelot::Job::open(CAMELOT_FIXTURES "/version1/job");
  static const auto sumcheck = camelot::Job::open(CAMELOT_FIXTURES "/sumcheck1/job");
  check(polynomial, bytes);
  check(sumcheck, bytes);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(reinterpret_cast<const char*>(data), size);
  check(bytes);
  bytes.resize(size - std::min(size, sizeof(camelot::Digest)));
  camelot::detail::seal(bytes);
  check(bytes);
  return 0;
}
