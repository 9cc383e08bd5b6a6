#include "support/bench.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iostream>
#include <limits>
#include <nlohmann/json.hpp>

#include "camelot/core/context.hpp"

namespace camelot::bench {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown CPU";
}

}  // namespace

bool Suite::asks_for(const std::string& name) const {
  const auto matches = [&](const std::string& word) { return name.find(word) != name.npos; };
  return filters_.empty() || std::ranges::any_of(filters_, matches);
}

bool Suite::wants(const std::string& name) const {
  return asks_for(name) && (!name.starts_with("gpu/") || gpu_available());
}

void report(const Row& row) {
  nlohmann::ordered_json object{{"name", row.name}, {"value", row.value}, {"unit", row.unit}};
  for (const auto& [peer, value] : row.peers) object["peers"][peer] = value;
  object["hardware"] = row.name.starts_with("gpu/") ? gpu_name() : cpu_name();
  std::cout << object << '\n' << std::flush;
}

double time_once(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double time_median(const std::function<void()>& work, int runs) {
  constexpr double kEnoughSeconds = 2;
  work();
  std::vector<double> times;
  for (double spent = 0; std::ssize(times) < runs && spent < kEnoughSeconds;) {
    spent += times.emplace_back(time_once(work));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double time_processor(const std::function<void()>& work, int runs) {
  double least = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const auto start = std::clock();
    work();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

void require(bool correct, const std::string& what) {
  if (correct) return;
  std::cerr << "wrong result: " << what << '\n';
  std::exit(EXIT_FAILURE);
}

}  // namespace camelot::bench
