// The subcommands of `camelot`. Each has a struct of its own arguments.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "support/program.hpp"

namespace camelot::cli {

class Sharing;

// The arguments of every command. They may also stand before its name.
struct Common {
  DeviceFlags device;
  bool json = false;
  std::string format;
  std::optional<double> max_seconds;
  std::vector<std::string> given;  // The flags.
  Sharing* sharing = nullptr;      // Set if other processes run the same command.

  // Under --json, an error is the result.
  void report(const std::string& error) const;
  // Throws if one of the blank-separated `flags` was given, since it would be ignored.
  void refuse(std::string_view flags, std::string_view where) const;
  // Throws if `work` is forecast to take more than --max-seconds.
  void require_time(double seconds, std::string_view work) const;
};

class Commands {
 public:
  explicit Commands(Common& common, const char* program = "camelot");

  // declare() adds the command's own flags, and action() returns its exit status.
  template <class Arguments>
  void add(const char* name, void (*declare)(CommandLine&, Arguments&),
           int (*action)(const Arguments&), const char* help) {
    const auto arguments = std::make_shared<Arguments>();
    const auto act = [this, arguments, action] {
      static_cast<Common&>(*arguments) = common_;
      return action(*arguments);
    };
    commands_.push_back({name, program_.subcommand(name, help, chosen_, act),
                         [arguments, declare](CommandLine& line) { declare(line, *arguments); }});
  }
  [[nodiscard]] int run(int argc, char** argv);

 private:
  struct Command {
    std::string_view name;
    CommandLine line;
    std::function<void(CommandLine&)> declare;
  };

  Common& common_;
  CommandLine program_;
  std::vector<Command> commands_;
  std::function<int()> chosen_;
};

void add_count_command(Commands& commands);
void add_find_command(Commands& commands);
void add_network_commands(Commands& commands);
void add_proof_commands(Commands& commands);
void add_job_commands(Commands& commands);
void add_info_command(Commands& commands);
void add_convert_command(Commands& commands);

}  // namespace camelot::cli
