// Making sumcheck certificates, from a graph in host memory to the last part's bytes. The rows on
// published graphs run only if CAMELOT_TEST_DATA names a folder that has them under graphs/.
#include <sys/resource.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "camelot/camelot.hpp"
#include "certify/peel/plan.hpp"
#include "plain_search.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;

namespace {

struct CertifyCase {
  std::string name, file, pattern;
  bool induced = false;
  std::uint64_t count = 0;  // If it is published.
};

Graph paley_graph(Vertex order) {
  std::vector<Edge> edges;
  for (Vertex u = 0; u < order; ++u) {
    for (Vertex x = 1; x < order; ++x) edges.emplace_back(u, (u + x * x) % order);
  }
  return {order, edges};
}

std::optional<Graph> load(const std::string& file) {
  if (file == "Paley") return paley_graph(281);
  if (file == "random") return bench::random_graph(1000, 2, 1000);
  const char* data = std::getenv("CAMELOT_TEST_DATA");
  if (data == nullptr) return std::nullopt;
  return read_graph(std::filesystem::path(data) / "graphs" / file);
}

class Certifier {
 public:
  Certifier(const CertifyCase& question, Graph graph)
      : graph_(std::move(graph)),
        pattern_(Pattern::parse(question.pattern).induced(question.induced)) {}

  void operator()(const Context& context) {
    const detail::PeelPlan plan(graph_, pattern_, /*parts=*/1, context);
    const std::string header = to_hex(graph_.digest());
    forecast = plan.forecast(plan.part_count(), context).seconds;
    count = 0;
    for (std::uint32_t part = 0; part < plan.part_count(); ++part) {
      plan.prove(header, {&part, 1}, context, [&](const auto& proved) { count += proved.count; });
    }
  }

  [[nodiscard]] Natural plain_count() const {
    return bench::plain_search(graph_, pattern_.vertex_count(), !pattern_.is_induced());
  }
  [[nodiscard]] Natural library_count(const Context& context) const {
    return SubgraphCounter(graph_).count(pattern_, context);
  }

  Natural count;
  double forecast = 0;

 private:
  Graph graph_;
  Pattern pattern_;
};

const Context kOneThread{.device = Device::cpu, .threads = 1};

void one_thread_row(const std::string& name, Certifier& certify) {
  bench::Row row{name, bench::time_processor([&] { certify(kOneThread); }, 1)};
  const auto search = [&] { bench::require(certify.plain_count() == certify.count, name); };
  row.peers = {{"plain bitsets", bench::time_processor(search, 1)}, {"forecast", certify.forecast}};
  bench::report(row);
}

void two_thread_row(const std::string& name, Certifier& certify) {
  const auto seconds = [&](unsigned threads) {
    return bench::time_median([&] { certify({.device = Device::cpu, .threads = threads}); }, 3);
  };
  const bench::Row row{name, seconds(2), "s", {{"one thread", seconds(1)}}};
  bench::report(row);
}

void gpu_row(const std::string& name, const CertifyCase& question, Certifier& certify) {
  const Context context{.device = Device::gpu};
  bench::Row row{name, bench::time_median([&] { certify(context); }, 3)};
  bench::require(
      certify.count == (question.count != 0 ? question.count : certify.library_count(context)),
      name);
  row.peers = {{"forecast", certify.forecast}};
  bench::report(row);
}

// It runs first, since the peak of memory is the whole process's.
void large_rows(const bench::Suite& suite) {
  const CertifyCase question{"K4, cnr-2000", "large/cnr-2000.txt.gz", "K4"};
  const std::string name = "cpu/certify with reading: " + question.name;
  if (!suite.wants(name) || std::getenv("CAMELOT_TEST_DATA") == nullptr) return;
  const auto read = [&] { return Certifier(question, load(question.file).value_or(Graph())); };
  Natural count;
  const double counting = bench::time_processor([&] { count = read().library_count(kOneThread); });
  double forecast = 0;
  const auto work = [&] {
    Certifier certify = read();
    certify(kOneThread);
    forecast = certify.forecast;
    bench::require(certify.count == count, name);
  };
  const double seconds = bench::time_processor(work, 1);
  bench::report({name, seconds, "s", {{"count with reading", counting}, {"forecast", forecast}}});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  bench::report({name + ", peak memory", 1024e-9 * usage.ru_maxrss, "GB"});
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  const auto rows = [&](const std::string& prefix, const std::vector<CertifyCase>& questions,
                        const auto& run) {
    for (const CertifyCase& question : questions) {
      if (!suite.wants(prefix + question.name)) continue;
      if (const auto graph = load(question.file)) {
        Certifier certify(question, *graph);
        run(prefix + question.name, question, certify);
      }
    }
  };
  const CertifyCase dense{"K6, C125.9", "C125.9.clq", "K6"};
  const CertifyCase cycles{"induced C6, email-Eu-core", "email-Eu-core.txt", "C6", true, 172970170};

  large_rows(suite);
  rows("cpu/certify: ",
       {dense,
        {"K7, C125.9", "C125.9.clq", "K7"},
        {"induced C6, brock200_2", "brock200_2.clq", "C6", true},
        cycles,
        {"K8, Paley graph of order 281", "Paley", "K8"},
        {"K10, email-Eu-core", "email-Eu-core.txt", "K10"},
        {"K12, brock200_2", "brock200_2.clq", "K12"},
        {"K13, brock200_2", "brock200_2.clq", "K13"}},
       [](const auto& name, const auto&, auto& certify) { one_thread_row(name, certify); });
  rows("cpu/certify on two threads: ", {dense, cycles},
       [](const auto& name, const auto&, auto& certify) { two_thread_row(name, certify); });
  rows("gpu/certify: ",
       {{"K7, DSJC500_5", "large/DSJC500_5.clq", "K7", false, 763310525},
        {"K6, G(1000)", "random", "K6"},
        {"K7, G(1000)", "random", "K7"},
        {"K6, facebook", "large/facebook_combined.txt.gz", "K6", false, 7830937838},
        {"K7, facebook", "large/facebook_combined.txt.gz", "K7", false, 101416510158},
        {"K7, Slashdot", "large/soc-Slashdot0902.txt.gz", "K7", false, 211046472},
        {"K7, astro-ph", "large/astro-ph.graph", "K7", false, 1481000436},
        {"K6, cnr-2000", "large/cnr-2000.txt.gz", "K6", false, 10186341103},
        cycles},
       gpu_row);
}
