// Whole certificates of formulas and tables, in the graphs of CAMELOT_TEST_DATA.
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "camelot/camelot.hpp"
#include "support/bench.hpp"

int main(int argc, char** argv) {
  using namespace camelot;
  const bench::Suite suite(argc, argv);
  const char* const data = std::getenv("CAMELOT_TEST_DATA");
  if (data == nullptr) return 0;
  const Context context{.device = Device::cpu, .threads = 1};
  const auto row = [&](const std::string& name, const char* file, const Query& query) {
    if (!suite.wants("cpu/certified/" + name)) return;
    const auto read = [&] {
      return read_graph_file(std::filesystem::path(data) / "graphs" / file, {}, context).graph;
    };
    std::optional<Certificate> certificate;
    const auto certify = [&] { certificate = SubgraphCounter(read()).certify(query, context); };
    const auto count = [&] { std::ignore = QueryPlan(read(), query, context).run(); };
    const SubgraphCounter counter(read());
    const auto verify = [&] {
      bench::require(counter.verify(query, *certificate, {}, context).accepted, name);
    };
    bench::Row measured{"cpu/certified/" + name, bench::time_processor(certify, 1)};
    measured.peers = {{"count", bench::time_processor(count)},
                      {"reading", bench::time_processor([&] { std::ignore = read(); })},
                      {"check", bench::time_processor(verify)}};
    bench::report(measured);
    bench::report(
        {"cpu/certified/" + name + ", length", 1e-6 * certificate->to_bytes().size(), "MB"});
  };
  const auto of = [](const char* pattern) { return Query{{Pattern::parse(pattern)}}; };
  const char *const email = "email-Eu-core.txt", *const facebook = "large/facebook_combined.txt.gz";
  row("star6, Slashdot", "large/soc-Slashdot0902.txt.gz", of("star6"));
  row("P4, facebook", facebook, of("P4"));
  row("C5, facebook", facebook, of("C5"));
  row("C8, facebook", facebook, of("C8"));
  row("C6, email-Eu-core", email, of("C6"));
  row("census of 5, email-Eu-core", email, census_query(5));
  row("orbits of 5, email-Eu-core", email, orbit_query(5));
  row("census of 6, email-Eu-core", email, census_query(6));
  row("K4, cnr-2000", "large/cnr-2000.txt.gz", of("K4"));
  row("C4, cnr-2000", "large/cnr-2000.txt.gz", of("C4"));

  const auto gpu_row = [&](const std::string& name, const char* file, const Query& query) {
    if (!gpu_available() || !suite.wants("gpu/certified/" + name)) return;
    const auto path = std::filesystem::path(data) / "graphs" / file;
    const auto certify = [&](Device device) {
      return SubgraphCounter(read_graph(path)).certify(query, {.device = device});
    };
    std::optional<Certificate> on_gpu;
    bench::Row measured{"gpu/certified/" + name,
                        bench::time_median([&] { on_gpu = certify(Device::gpu); }, 3)};
    const auto on_cpu = [&] { bench::require(certify(Device::cpu) == *on_gpu, name); };
    measured.peers = {{"all CPU threads", bench::time_once(on_cpu)}};
    bench::report(measured);
  };
  gpu_row("C5, Slashdot", "large/soc-Slashdot0902.txt.gz", of("C5"));
  gpu_row("C8, facebook", facebook, of("C8"));
  gpu_row("census of 6, email-Eu-core", email, census_query(6));
  gpu_row("C4, cnr-2000", "large/cnr-2000.txt.gz", of("C4"));
}
