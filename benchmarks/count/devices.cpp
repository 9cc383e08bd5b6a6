// Counting on the GPU, from a graph in host memory to the answer, the choice of device, and the
// accuracy of forecasts. It needs the published graphs of CAMELOT_TEST_DATA.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "camelot/count/count.hpp"
#include "camelot/graph/read.hpp"
#include "core/text.hpp"
#include "support/bench.hpp"
#include "support/graph_inputs.hpp"

using namespace camelot;

namespace {

struct Question {
  std::string pattern, file;  // A pattern may start with "induced ".
  const char* count = nullptr;

  [[nodiscard]] std::string name() const {
    return pattern + " in " + std::filesystem::path(file).filename().string();
  }
  [[nodiscard]] Pattern parsed() const {
    const auto space = pattern.find(' ');
    return Pattern::parse(pattern.substr(space + 1)).induced(space != pattern.npos);
  }
};

const std::string kRandom = "G(1000)", kFacebook = "large/facebook_combined.txt.gz",
                  kSlashdot = "large/soc-Slashdot0902.txt.gz", kCnr = "large/cnr-2000.txt.gz",
                  kAstro = "large/astro-ph.graph", kDsjc = "large/DSJC500_5.clq",
                  kEmail = "email-Eu-core.txt";

const std::vector<Question> kTargets{{"K7", kDsjc, "763310525"},
                                     {"K6", kRandom, nullptr},
                                     {"K7", kRandom, nullptr},
                                     {"K6", kFacebook, "7830937838"},
                                     {"K7", kFacebook, "101416510158"},
                                     {"K7", kSlashdot, "211046472"},
                                     {"K7", kAstro, "1481000436"},
                                     {"K6", kCnr, "10186341103"},
                                     {"C4", kCnr, "81330781033"},
                                     {"C5", kFacebook, "15676700606"},
                                     {"C5", kSlashdot, "4576031183"},
                                     {"house", kFacebook, "62775353409"},
                                     {"induced C6", kEmail, "172970170"},
                                     {"induced C6", "brock200_2.clq", "154046347"}};

Graph load(const std::string& file) {
  if (file == kRandom) return bench::random_graph(1000, 2, 1);
  return read_graph(std::filesystem::path(std::getenv("CAMELOT_TEST_DATA")) / "graphs" / file);
}

// Counts that no published table has are checked against the CPU's.
void gpu_rows(const bench::Suite& suite) {
  for (const auto& question : kTargets) {
    const auto name = "gpu/count/" + question.name();
    if (!suite.wants(name)) continue;
    const Graph graph = load(question.file);
    Natural count;
    const auto count_on = [&](Device device) {
      return CountPlan(bench::unprepared(graph), question.parsed(), {.device = device}).count();
    };
    bench::report({name, bench::time_median([&] { count = count_on(Device::gpu); })});
    bench::require(count == (question.count != nullptr ? Natural::from_string(question.count)
                                                       : count_on(Device::cpu)),
                   name);
  }
}

// Prints the seconds of a process's first count, which starts CUDA if it uses the GPU.
void time_first_count(const Question& question, Device device) {
  const Graph graph = load(question.file);
  std::cout << bench::time_once([&] {
    bench::require(
        CountPlan(bench::unprepared(graph), question.parsed(), {.device = device}).count() != 0,
        question.name());
  });
}

// The least time of a few fresh processes.
double first_count_seconds(std::size_t target, Device device) {
  const auto command =
      detail::text("/proc/{}/exe --first {} {}", getpid(), target, static_cast<int>(device));
  double least = INFINITY;
  for (int run = 0; run < 3 && (run == 0 || least < 1.5); ++run) {
    // NOLINTNEXTLINE(bugprone-command-processor): the command holds only numbers.
    FILE* const child = popen(command.c_str(), "r");
    std::array<char, 32> printed{};
    bench::require(child != nullptr && fgets(printed.data(), printed.size(), child) != nullptr &&
                       pclose(child) == 0,
                   command);
    least = std::min(least, std::stod(printed.data()));
  }
  return least;
}

bool child_finds_gpu() {
  const pid_t child = fork();
  if (child == 0) _exit(gpu_available() ? 0 : 1);
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

// CUDA starts sooner while another process holds the GPU, so this one must not have touched it.
void automatic_rows(const bench::Suite& suite) {
  if (!child_finds_gpu()) return;
  std::vector<bench::Row> rows;
  for (std::size_t i = 0; i < kTargets.size(); ++i) {
    const auto name = "gpu/automatic/" + kTargets[i].name();
    if (!suite.asks_for(name)) continue;
    rows.push_back({name,
                    first_count_seconds(i, Device::automatic),
                    "s",
                    {{"CPU", first_count_seconds(i, Device::cpu)},
                     {"GPU", first_count_seconds(i, Device::gpu)}}});
  }
  for (const auto& row : rows) bench::report(row);
}

// The real time over the forecast: its least, median and greatest value among the questions.
void forecast_rows(const bench::Suite& suite, Device device,
                   const std::vector<Question>& questions) {
  const std::string prefix = device == Device::gpu ? "gpu/forecast/" : "cpu/forecast/";
  std::vector<double> ratios;
  for (const auto& question : questions) {
    if (!suite.wants(prefix + question.name())) continue;
    const CountPlan plan(load(question.file), question.parsed(), {.device = device, .threads = 1});
    const double forecast = plan.forecast().seconds;
    const auto work = [&] { bench::require(plan.count() != 0, question.name()); };
    const double seconds =
        device == Device::gpu ? bench::time_once(work) : bench::time_processor(work, 1);
    std::cerr << question.name() << ": forecast " << forecast << " s, took " << seconds << " s\n";
    ratios.push_back(seconds / forecast);
  }
  if (ratios.size() != questions.size()) return;
  std::ranges::sort(ratios);
  bench::report({prefix + "time over forecast, least", ratios.front(), "times"});
  bench::report({prefix + "time over forecast, median", ratios[ratios.size() / 2], "times"});
  bench::report({prefix + "time over forecast, greatest", ratios.back(), "times"});
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Suite suite(argc, argv);
  if (std::getenv("CAMELOT_TEST_DATA") == nullptr) {
    std::cerr
        << "CAMELOT_TEST_DATA is not set, so counting on the GPU and forecasts are left out\n";
    return 0;
  }
  if (argc == 4 && argv[1] == std::string("--first")) {
    time_first_count(kTargets.at(std::stoul(argv[2])), static_cast<Device>(std::stoi(argv[3])));
    return 0;
  }
  automatic_rows(suite);
  gpu_rows(suite);
  forecast_rows(suite, Device::cpu,
                {{"K8", kDsjc},
                 {"K8", "C125.9.clq"},
                 {"K9", kFacebook},
                 {"induced C7", "brock200_2.clq"},
                 {"induced C8", "YeastS.net"},
                 {"induced P6", kEmail},
                 {"induced C5", kSlashdot},
                 {"wheel6", kFacebook},
                 {"prism", kEmail},
                 {"C6", kFacebook},
                 {"P7", "as20000102.txt"},
                 {"house", kCnr},
                 {"K3,3", kEmail},
                 {"C8", "CA-GrQc.txt"}});
  forecast_rows(suite, Device::gpu,
                {{"K8", kRandom},
                 {"K11", "C125.9.clq"},
                 {"K12", kFacebook},
                 {"induced C8", kEmail},
                 {"induced C9", "brock200_2.clq"},
                 {"induced C6", kAstro},
                 {"induced C5", kSlashdot},
                 {"K3,3", kAstro},
                 {"wheel6", kFacebook}});
}
