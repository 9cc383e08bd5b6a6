// Timing and reporting for the benchmark programs.
//
// Each program takes any number of words, and runs the rows whose name contains one of them (all
// rows if there is none). It writes one JSON object a row to standard output.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace camelot::bench {

struct Row {
  std::string name;        // Starts with "cpu/" or "gpu/", which decides the hardware reported.
  double value = 0;        // What was measured, in `unit`.
  std::string unit = "s";  // A time, a size such as "GB", or a rate such as "G/s".
  // Peers timed in the same run, in the same unit.
  std::vector<std::pair<std::string, double>> peers{};
};

class Suite {
 public:
  Suite(int argc, char** argv) : filters_(argv + 1, argv + argc) {}
  // Whether to run the row. False for "gpu/" rows where there is no GPU.
  [[nodiscard]] bool wants(const std::string& name) const;
  // The same, without looking for a GPU.
  [[nodiscard]] bool asks_for(const std::string& name) const;

 private:
  std::vector<std::string> filters_;
};

void report(const Row& row);

// Seconds that one call takes on the clock. GPU work must end with camelot::synchronize().
double time_once(const std::function<void()>& work);

// The median of up to `runs` calls after one to warm up. Stops early once 2 s are spent.
double time_median(const std::function<void()>& work, int runs = 9);

// The least processor time of `runs` calls, for single-threaded work on a busy machine.
double time_processor(const std::function<void()>& work, int runs = 3);

// Ends the program if a benchmark computed a wrong result.
void require(bool correct, const std::string& what);

}  // namespace camelot::bench
