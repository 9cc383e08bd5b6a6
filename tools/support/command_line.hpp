// Declaring a program's arguments. It keeps CLI11, which is slow to compile, in one file, and reads
// numbers strictly: CLI11 alone would take -1 as a huge count and 010 as eight.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}  // namespace CLI

namespace camelot::cli {

enum class Need { optional, required };

// A program or one of its subcommands. A name without a dash is a positional argument. Targets must
// outlive parse().
class CommandLine {
 public:
  CommandLine(const std::string& program, const std::string& description);

  // `chosen` becomes `action` if the user picks this subcommand.
  CommandLine subcommand(const std::string& name, const std::string& description,
                         std::function<int()>& chosen, std::function<int()> action);

  void flag(const std::string& name, std::function<void()> set, const std::string& help);
  void flag(const std::string& name, bool& target, const std::string& help) {
    flag(name, [&target] { target = true; }, help);
  }
  void text(const std::string& name, std::string& target, const std::string& help,
            Need need = Need::optional);
  void texts(const std::string& name, std::vector<std::string>& target, int at_least,
             const std::string& help);
  // A flag that takes one text each time that it is given.
  void repeated(const std::string& name, std::vector<std::string>& target, const std::string& help);
  // `take` gets the position of the user's word in `words`.
  void choice(const std::string& name, const std::vector<std::string>& words,
              std::function<void(std::size_t)> take, const std::string& help);
  void seconds(const std::string& name, std::function<void(double)> take, const std::string& help);
  // A size such as 500MB.
  void bytes(const std::string& name, std::uint64_t& target, const std::string& help);

  // A decimal number that fits `Number`. `Target` is that or an optional of it.
  template <class Number = void, class Target>
  void number(const std::string& name, Target& target, const std::string& help,
              Need need = Need::optional) {
    using Stored = std::conditional_t<std::is_void_v<Number>, Target, Number>;
    bounded(name, std::numeric_limits<Stored>::max(), help, need,
            [&target](std::uint64_t value) { target = static_cast<Stored>(value); });
  }

  // False if the user asked only for help or the version, which it has printed. Throws
  // InvalidArgument for bad usage.
  [[nodiscard]] bool parse(int argc, char** argv);
  // After parse(): the flags that were given, each by its first long name.
  [[nodiscard]] std::vector<std::string> given_flags() const;

 private:
  CommandLine(std::shared_ptr<CLI::App> root, CLI::App* app);
  void bounded(const std::string& name, std::uint64_t most, const std::string& help, Need need,
               std::function<void(std::uint64_t)> take);

  std::shared_ptr<CLI::App> root_;
  CLI::App* app_;
};

}  // namespace camelot::cli
