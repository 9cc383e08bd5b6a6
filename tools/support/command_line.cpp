#include "support/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "camelot/core/context.hpp"
#include "camelot/core/error.hpp"

namespace camelot::cli {
namespace {

template <class Number>
std::optional<Number> read_whole(const std::string& text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

void add_version(CLI::App& app, const std::string& program) {
  app.set_version_flag("--version", program + " " + std::string(version()));
}

// What is wrong with the first word that the parser had no use for.
std::optional<std::string> unknown_word(const CLI::App& app) {
  const auto words = app.remaining(/*recurse=*/true);
  if (words.empty()) return std::nullopt;
  const auto chosen = app.get_subcommands();
  const auto flag = std::ranges::find_if(
      words, [](const auto& word) { return word.size() > 1 && word[0] == '-'; });
  if (chosen.empty() && app.get_require_subcommand_max() != 0 && flag != words.begin())
    return "unknown command " + words[0];
  if (flag == words.end()) return "unexpected argument " + words[0];
  return "unknown flag " + *flag + (chosen.empty() ? "" : " for " + chosen[0]->get_name());
}

}  // namespace

CommandLine::CommandLine(const std::string& program, const std::string& description)
    : root_(std::make_shared<CLI::App>(description, program)), app_(root_.get()) {
  add_version(*app_, program);
}

CommandLine::CommandLine(std::shared_ptr<CLI::App> root, CLI::App* app)
    : root_(std::move(root)), app_(app) {}

CommandLine CommandLine::subcommand(const std::string& name, const std::string& description,
                                    std::function<int()>& chosen, std::function<int()> action) {
  app_->require_subcommand(0, 1);
  CLI::App* added = app_->add_subcommand(name, description);
  add_version(*added, root_->get_name());
  added->callback([&chosen, action = std::move(action)] { chosen = action; });
  return {root_, added};
}

void CommandLine::flag(const std::string& name, std::function<void()> set,
                       const std::string& help) {
  app_->add_flag_callback(name, std::move(set), help);
}

void CommandLine::text(const std::string& name, std::string& target, const std::string& help,
                       Need need) {
  app_->add_option(name, target, help)
      ->required(need == Need::required)
      ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
}

void CommandLine::texts(const std::string& name, std::vector<std::string>& target, int at_least,
                        const std::string& help) {
  app_->add_option(name, target, help)->required()->expected(at_least, -1);
}

void CommandLine::choice(const std::string& name, const std::vector<std::string>& words,
                         std::function<void(std::size_t)> take, const std::string& help) {
  const std::string all = CLI::detail::join(words, "|");
  const auto read = [=, take = std::move(take)](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) throw InvalidArgument(name + " takes " + all + ", got " + word);
    take(found - words.begin());
  };
  app_->add_option_function<std::string>(name, read, help)->type_name(all);
}

void CommandLine::repeated(const std::string& name, std::vector<std::string>& target,
                           const std::string& help) {
  // As a vector, CLI11 would take a text in brackets for a list.
  app_->add_option_function<std::string>(
          name, [&target](const std::string& text) { target.push_back(text); }, help)
      ->trigger_on_parse()
      ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
}

void CommandLine::seconds(const std::string& name, std::function<void(double)> take,
                          const std::string& help) {
  const auto read = [name, take = std::move(take)](const std::string& text) {
    const double value = read_whole<double>(text).value_or(-1);
    if (!(value >= 0)) throw InvalidArgument(name + " takes a number of seconds, got " + text);
    take(value);
  };
  app_->add_option_function<std::string>(name, read, help)->type_name("SECONDS");
}

void CommandLine::bytes(const std::string& name, std::uint64_t& target, const std::string& help) {
  app_->add_option(name, target, help)
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
      ->check([](const std::string& text) {
        return read_whole<std::int64_t>(text).value_or(-1) < 0 ? "not a size" : "";
      })
      ->type_name("SIZE");
}

void CommandLine::bounded(const std::string& name, std::uint64_t most, const std::string& help,
                          Need need, std::function<void(std::uint64_t)> take) {
  const auto read = [=, take = std::move(take)](const std::string& text) {
    const auto value = read_whole<std::uint64_t>(text);
    if (!value) throw InvalidArgument(name + " takes a whole number, 0 or more, got " + text);
    if (*value > most) throw InvalidArgument(name + " is too large: " + text);
    take(*value);
  };
  app_->add_option_function<std::string>(name, read, help)
      ->type_name("N")
      ->required(need == Need::required);
}

std::vector<std::string> CommandLine::given_flags() const {
  std::vector<std::string> flags;
  auto apps = app_->get_subcommands();
  apps.push_back(app_);
  for (const CLI::App* app : apps) {
    for (const CLI::Option* option : app->parse_order()) {
      if (!option->get_lnames().empty()) flags.push_back("--" + option->get_lnames()[0]);
    }
  }
  return flags;
}

bool CommandLine::parse(int argc, char** argv) {
  const std::string hint = "; see " + app_->get_name() + " --help";
  try {
    app_->parse(argc, argv);
  } catch (const CLI::Success& request) {
    app_->exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument(unknown_word(*app_).value_or(error.what()) + hint);
  }
  if (app_->get_require_subcommand_max() != 0 && app_->get_subcommands().empty()) {
    throw InvalidArgument("a command is required" + hint);
  }
  return true;
}

}  // namespace camelot::cli
