// The subcommands of `camelot`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "camelot/count/motifs.hpp"
#include "camelot/graph/read.hpp"
#include "camelot/job/job.hpp"
#include "support/program.hpp"

namespace camelot::cli {

// What the rows of a table stand for.
enum class Per { vertex, edge };

struct Arguments {
  DeviceFlags device;
  bool json = false;
  std::vector<std::string> given;  // The flags.
  Replace replace = Replace::own_kind;

  std::string input;  // A graph, or what `info`, `work` and `assemble` take.
  std::string format;
  std::string columns;
  std::string colours;
  ReadOptions read;
  std::string form;
  std::string pattern;
  std::string pattern_colours;
  bool induced = false;

  std::string certificate;
  std::string output;
  unsigned size = 0;
  bool each = false;
  std::optional<Per> per;
  bool edges = false;
  bool connected = false;
  bool names = false;
  std::string svg;
  MotifOptions motifs;
  ProofOptions proof;
  VerifyOptions verify;
  Sharding sharding;
  std::optional<std::size_t> shard;
  bool due = false;
  WorkOptions work;

  // Throws if one of the blank-separated `flags` was given, since it would be ignored.
  void refuse(std::string_view flags, std::string_view where) const;
};

// The program's subcommands, as they are declared.
class Commands {
 public:
  explicit Commands(Arguments& arguments);

  // Where the declared flags are stored.
  [[nodiscard]] Arguments& arguments() { return arguments_; }
  // A subcommand with the flags that all share. `action` returns its exit status.
  CommandLine add(const char* name, int (*action)(const Arguments&), const char* help);
  [[nodiscard]] int run(int argc, char** argv);

 private:
  Arguments& arguments_;
  CommandLine program_;
  std::function<int()> chosen_;
};

void add_count_commands(Commands& commands);
void add_network_commands(Commands& commands);
void add_proof_commands(Commands& commands);

}  // namespace camelot::cli
