// Any bytes give a ParseError or a certificate with those very bytes. With the digest of a graph
// put in, the verifier accepts them only with the true count. Start from tests/fixtures/sumcheck*.
#include <cstdlib>

#include "camelot/core/error.hpp"
#include "camelot/counter/counter.hpp"
#include "camelot/graph/read.hpp"

namespace {

void check(const camelot::Graph& graph, std::string bytes) {
  const camelot::Digest digest = graph.digest();
  std::ranges::copy(digest, bytes.begin() + 12);
  const auto certificate = camelot::Certificate::from_bytes(bytes);
  const camelot::Pattern& pattern = *certificate.statement().pattern;
  if ((!pattern.colours().empty() && !graph.is_coloured()) || pattern.has_edge_colours()) return;
  const camelot::SubgraphCounter counter(graph);
  const camelot::Context context{.device = camelot::Device::cpu, .threads = 1};
  if (counter.verify(pattern, certificate, {.max_seconds = 0.1}, context).accepted &&
      certificate.count() != counter.count(pattern, context))
    std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  static const auto plain = camelot::read_graph(CAMELOT_FIXTURES "/version1/petersen.txt");
  static const auto marked = camelot::Graph::directed(10, plain.edges())
                                 .with_colours({"a", "a", "a", "a", "a", "b", "b", "b", "b", "b"});
  std::string bytes(reinterpret_cast<const char*>(data), size);
  bytes.replace(0, 8, "CAMELOTS");
  if (camelot::Certificate::from_bytes(bytes).to_bytes() != bytes) std::abort();
  check(plain, bytes);
  check(marked, bytes);
  return 0;
} catch (const camelot::ParseError&) {
  return 0;
} catch (const camelot::ResourceError&) {
  return 0;
}
