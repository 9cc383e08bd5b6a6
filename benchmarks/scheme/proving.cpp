// Whole certificates of both kinds, their verification, and the plain count beside them.
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "camelot/counter/counter.hpp"
#include "camelot/graph/read.hpp"
#include "core/gpu.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;

namespace {

constexpr std::uint32_t kPrime = 2147483629;
const Context kOneThread{.device = Device::cpu, .threads = 1};

// Times `prove` after CUDA's start, and on the GPU reports the memory that it took.
template <class Prove>
Certificate time_proof(const std::string& name, const Prove& prove) {
  const bool on_gpu = name.starts_with("gpu/");
  if (on_gpu) release_gpu_memory();
  std::optional<Certificate> certificate;
  const auto work = [&] {
    certificate = prove(on_gpu ? Context{.device = Device::gpu} : kOneThread);
  };
  double seconds = on_gpu ? bench::time_once(work) : bench::time_processor(work, 1);
  if (on_gpu && seconds < 0.5) seconds = bench::time_median(work, 3);
  bench::report({name, seconds});
  if constexpr (detail::kWithCuda) {
    if (on_gpu) bench::report({name + ", memory", detail::gpu::reserved_memory({}) / 1e9, "GB"});
  }
  return *certificate;
}

void prove_weights(const bench::Suite& suite, unsigned k, unsigned levels) {
  const auto job = "n = " + std::to_string(1U << k) + ", levels " + std::to_string(levels);
  if (!suite.wants("gpu/prove/" + job)) return;
  const FormCounter counter(classic::Instance::random(kPrime, k, 1));
  const auto certificate = time_proof("gpu/prove/" + job, [&](const Context& context) {
    return counter.prove({.levels = levels}, context);
  });
  bench::require(counter.verify(certificate, {}, {.device = Device::cpu}).accepted, job);
}

// The verifier tests any polynomial at the same cost, so this one needs no GPU to make.
void verify_weights(const bench::Suite& suite) {
  const std::string name = "cpu/verify/n = 256, levels 5";
  if (!suite.wants(name)) return;
  const auto random = classic::Instance::random(kPrime, 8, 1);
  std::vector weights(random.weights().begin(), random.weights().end());
  std::fill_n(weights.begin(), random.side() * random.side(), 0);  // So that P is 0.
  const FormCounter counter({kPrime, 8, weights});
  const auto statement = counter.plan({.levels = 5}, kOneThread).statement();
  const Certificate zero(statement, 0,
                         {statement.primes, std::vector<std::uint32_t>(3 * 16807 - 2)});
  const auto work = [&] { bench::require(counter.verify(zero, {}, kOneThread).accepted, name); };
  bench::report({name, bench::time_processor(work, 1)});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  bench::report({name + ", peak memory", usage.ru_maxrss * 1024 / 1e9, "GB"});
}

void classic_evaluate(const bench::Suite& suite) {
  const std::string name = "gpu/classic/evaluate, k = 7, a point";
  if (!suite.wants(name)) return;
  constexpr std::size_t kPoints = 50000;
  const auto instance = classic::Instance::random(kPrime, 7, 1);
  classic::Evaluations values;
  const double seconds = bench::time_median(
      [&] { values = classic::evaluate(instance, 1000000, kPoints, 0, {.device = Device::gpu}); },
      1);
  bench::require(
      classic::evaluate(instance, values.x.back(), 1, 0, kOneThread).y[0] == values.y.back(), name);
  bench::report({name, seconds / kPoints});
}

void prove_graph(const bench::Suite& suite, const char* file, const char* pattern_name,
                 bool induced, std::uint64_t count, bool prove_on_cpu) {
  const char* folder = std::getenv("CAMELOT_TEST_DATA");
  if (folder == nullptr) return;
  const auto job = std::string(induced ? "induced " : "") + pattern_name + ", " + file;
  const auto pattern = Pattern::parse(pattern_name).induced(induced);
  const SubgraphCounter counter(read_graph(std::filesystem::path(folder) / "graphs" / file));
  for (const bool on_gpu : {false, true}) {
    const auto row = (on_gpu ? "gpu/pays/" : "cpu/pays/") + job;
    if (const auto name = row + ": count"; suite.wants(name)) {
      const auto work = [&] {
        bench::require(
            SubgraphCounter(bench::unprepared(counter.graph()))
                    .count(pattern, on_gpu ? Context{.device = Device::gpu} : kOneThread) == count,
            name);
      };
      bench::report({name, on_gpu ? bench::time_median(work) : bench::time_processor(work, 1)});
    }
    if (const auto name = row + ": certify"; suite.wants(name)) {
      const auto certificate = time_proof(
          name, [&](const Context& context) { return counter.certify(pattern, context); });
      const auto check = [&] {
        bench::require(counter.verify(pattern, certificate, {}, kOneThread).accepted &&
                           certificate.count() == count,
                       name);
      };
      const double seconds = bench::time_processor(check);
      if (!on_gpu) bench::report({row + ": check", seconds});
    }
    const auto name = row + ": prove";
    if (!suite.wants(name) || !(on_gpu || prove_on_cpu)) continue;
    const auto certificate = time_proof(
        name, [&](const Context& context) { return counter.prove(pattern, {}, context); });
    bench::require(certificate.count() == count, name);
    if (!on_gpu) continue;
    const auto verify = [&] {
      bench::require(counter.verify(pattern, certificate, {}, kOneThread).accepted, name);
    };
    bench::report({"cpu/pays/" + job + ": verify", bench::time_processor(verify, 1)});
  }
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  verify_weights(suite);  // First, because it reports the process's peak memory.
  for (const auto& [k, levels] : {std::pair{6U, 3U}, {7, 4}, {8, 4}, {8, 5}})
    prove_weights(suite, k, levels);
  classic_evaluate(suite);
  prove_graph(suite, "out.dolphins", "P6", true, 15807, true);
  prove_graph(suite, "email-Eu-core.txt", "K6", false, 2701759, true);
  prove_graph(suite, "email-Eu-core.txt", "C6", true, 172970170, false);
  prove_graph(suite, "brock200_2.clq", "C6", true, 154046347, false);
  prove_graph(suite, "C125.9.clq", "K6", false, 953755070, false);
  prove_graph(suite, "C125.9.clq", "K7", false, 8605011978, false);
}
