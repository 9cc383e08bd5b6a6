#include "support/program.hpp"

#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cctype>
#include <chrono>
#include <csignal>
#include <iostream>
#include <new>
#include <span>
#include <system_error>
#include <tuple>

#include "core/execution.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "graph/unicode.hpp"

namespace camelot::cli {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

struct Unit {
  double size;
  const char* name;
};

// In the largest unit that is not above `amount`.
std::string in_units(double amount, std::span<const Unit> units) {
  while (units.size() > 1 && amount >= units[1].size) units = units.subspan(1);
  amount /= units[0].size;
  if (!(amount < 1e6)) return detail::text("over a million {}", units[0].name);
  if (amount >= 10) return detail::text("{:.0f} {}", amount, units[0].name);
  return detail::text("{:.2g} {}", amount, units[0].name);
}

std::string size_text(double bytes) {
  constexpr Unit kUnits[] = {{1e6, "MB"}, {1e9, "GB"}, {1e12, "TB"}};
  return in_units(std::max(bytes, kUnits[0].size), kUnits);
}

class ProgressBar {
 public:
  void update(const Progress& progress) {
    const auto now = Clock::now();
    if (progress.stage != stage_ || progress.done < done_) {
      stage_ = progress.stage;
      start_ = now;
      start_done_ = progress.done;
    }
    done_ = progress.done;
    if (now - drawn_at_ < kRedraw || progress.total == 0) return;
    drawn_at_ = now;
    const double share =
        std::min(1.0, static_cast<double>(done_) / static_cast<double>(progress.total));
    std::string bar(static_cast<std::size_t>(share * kWidth), '#');
    bar.resize(kWidth, '.');
    std::string line = detail::text("{} [{}] {}%", stage_, bar, static_cast<int>(share * 100));
    if (done_ > start_done_ && done_ < progress.total) {
      const double rate = static_cast<double>(done_ - start_done_) /
                          std::chrono::duration<double>(now - start_).count();
      line += ", " + time_text(static_cast<double>(progress.total - done_) / rate) + " left";
    }
    std::cerr << kEraseLine + line;
    shown_ = true;
  }

  void clear() {
    if (shown_) std::cerr << kEraseLine;
    shown_ = false;
  }

 private:
  static constexpr std::chrono::milliseconds kRedraw{200};
  static constexpr std::size_t kWidth = 30;
  static constexpr const char* kEraseLine = "\r\x1b[K";

  std::string stage_;
  std::uint64_t done_ = 0;
  std::uint64_t start_done_ = 0;
  Clock::time_point start_;
  Clock::time_point drawn_at_ = Clock::now();
  bool shown_ = false;
};

// A process has one terminal and one set of signal handlers.
ProgressBar progress_bar;
std::atomic<bool> interrupted{false};
std::atomic<int> interrupting_signal{SIGINT};

void die_by_signal(int = 0) {
  std::signal(interrupting_signal, SIG_DFL);
  std::raise(interrupting_signal);
}

// Files are replaced whole, so it is safe to die anywhere. The second of grace only lets the
// library finish a write and the terminal be tidied.
void on_interrupt(int number) {
  interrupting_signal = number;
  if (interrupted.exchange(true)) die_by_signal();
  std::signal(SIGALRM, die_by_signal);
  alarm(1);
}

std::atomic<bool> out_of_time{false};
constexpr std::string_view kOutOfTime = "stopped at the limit of --max-seconds\n";

// The second call is for work that cannot notice, such as a wait for input.
void on_time_limit(int) {
  interrupted = true;
  if (!out_of_time.exchange(true)) return;
  std::ignore = write(STDERR_FILENO, kOutOfTime.data(), kOutOfTime.size());
  _exit(kNoResources);
}

void handle_signals() {
  for (const int number : {SIGINT, SIGTERM}) {
    if (std::signal(number, on_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails the write, like a full disk.
}

std::string flag_of(Setting setting) {
  auto flag = detail::text("--{}", to_string(setting));
  std::ranges::replace(flag, '_', '-');
  return flag;
}

// Advice may quote a file, and is meant to be pasted into a shell.
std::string shell_word(const std::string& value) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view(",._-+/").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(value, is_plain)) return value;
  std::string word = "'";
  for (const char c : value) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + '\'';
}

// Such as "pass --header yes if it is a header, or --header no if it is an edge".
std::string flags_for(std::span<const Advice> advice) {
  std::string text = "pass";
  for (std::size_t i = 0; i < advice.size(); ++i) {
    const auto& [setting, value, purpose] = advice[i];
    text += detail::text(" {}{}{}", flag_of(setting), value.empty() ? "" : " ", shell_word(value));
    const bool last = i + 1 == advice.size();
    if (!last && advice[i + 1].purpose == purpose) continue;
    text += detail::text("{}{}{}", purpose.empty() ? "" : " ", purpose, last ? "" : ", or");
  }
  return text;
}

std::string message_of(const Error& error) {
  std::string message = error.what();
  if (error.advice().empty()) return message;
  return message + (message.find('\n') == message.npos ? "; " : "\n  ") + flags_for(error.advice());
}

// Whether writing `output` would replace what `input` names, as the readers understand it.
bool replaces(const fs::path& output, const std::string& input) {
  std::error_code absent;
  if (fs::is_directory(input, absent)) {
    if (fs::equivalent(fs::absolute(output).parent_path(), input, absent)) return true;
    return std::ranges::any_of(fs::directory_iterator(input, absent), [&](const auto& entry) {
      return fs::equivalent(output, entry, absent);
    });
  }
  const auto file = fs::exists(input, absent) ? input : input.substr(0, input.rfind('#'));
  if (file != "-") return fs::equivalent(output, file, absent);
  return fs::is_regular_file(output, absent) && is_open_as(STDIN_FILENO, output);
}

}  // namespace

int run_program(const char* name, const std::function<int()>& body,
                const std::function<void(const std::string&)>& on_error) {
  const auto fail = [&](int status, const std::string& message) {
    note(name + (": " + message));
    if (on_error) on_error(message);
    return status;
  };
  handle_signals();
  try {
    const int status = body();
    clear_progress();
    return std::cout.flush() ? status : fail(kNoResources, "cannot write to standard output");
  } catch (const Cancelled&) {
    if (out_of_time)
      return fail(kNoResources, std::string(kOutOfTime.substr(0, kOutOfTime.size() - 1)));
    note(name + std::string(": interrupted"));
    die_by_signal();
    return kNoResources;
  } catch (const InvalidArgument& error) {
    return fail(kBadInput, message_of(error));
  } catch (const ParseError& error) {
    return fail(kBadInput, message_of(error));
  } catch (const IoError& error) {
    return fail(kBadInput, message_of(error));
  } catch (const Error& error) {
    return fail(kNoResources, message_of(error));
  } catch (const std::bad_alloc&) {
    return fail(kNoResources, "out of memory");
  } catch (const std::exception& error) {
    return fail(kNoResources, error.what());
  }
}

void stop_after(double seconds) {
  // The least leaves time to read a small graph, and to refuse by the forecast.
  const auto micros = static_cast<std::int64_t>(1e6 * std::clamp(seconds, 0.2, 1e8));
  const itimerval timer{{1, 0}, {micros / 1'000'000, micros % 1'000'000}};
  std::signal(SIGALRM, on_time_limit);
  setitimer(ITIMER_REAL, &timer, nullptr);
}

void clear_progress() { progress_bar.clear(); }

void note(const std::string& line) {
  clear_progress();
  std::string shown;
  std::string_view rest = line;
  for (auto end = rest.find("\n  "); end != rest.npos; end = rest.find("\n  ")) {
    shown += printable(rest.substr(0, end)) + '\n';
    rest.remove_prefix(end + 1);
  }
  std::cerr << shown + printable(rest) + '\n';
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto length = detail::printable_length(text);
    if (length == 0) shown += detail::text("\\x{:02x}", static_cast<unsigned char>(text[0]));
    shown += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string time_text(double seconds) {
  constexpr double kLeast = 0.01;
  constexpr Unit kUnits[] = {
      {1, "s"}, {60, "min"}, {3600, "h"}, {86400, "days"}, {31557600, "years"}};
  return in_units(std::max(seconds, kLeast), kUnits);
}

std::string describe(const Forecast& forecast, const Context& context) {
  const bool on_gpu = forecast.device == Device::gpu;
  return (forecast.parts != 0 ? quantity(forecast.parts, "part")
                              : quantity(forecast.points, "point")) +
         " on " + (on_gpu ? gpu_name(context.gpu) : "the CPU") + ", about " +
         time_text(forecast.seconds) + " and " + size_text(forecast.host_bytes) +
         (on_gpu ? ", with " + size_text(forecast.gpu_bytes) + " on the GPU" : "") +
         (forecast.certificate_bytes != 0
              ? ", for a certificate of about " + detail::format_bytes(forecast.certificate_bytes)
              : "");
}

bool is_open_as(int descriptor, const fs::path& path) {
  struct stat opened{}, named{};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

void require_writable(const fs::path& output, const detail::FileKind& kind, Replace replace,
                      const std::vector<std::string>& inputs) {
  const std::string cannot = "cannot write " + output.string() + ": ";
  std::error_code absent;
  if (!output.has_filename() || fs::is_directory(output, absent)) {
    throw IoError(cannot + "it is not the name of a file");
  }
  for (const auto& input : inputs) {
    if (replaces(output, input)) throw IoError(cannot + "it is also an input");
  }
  detail::require_writable_file(output);
  kind.require_replaceable(output, replace);
}

void add_force(CommandLine& line, Replace& replace) {
  line.flag(
      "--force", [&replace] { replace = Replace::anything; },
      "Let the output replace a file of another kind");
}

void DeviceFlags::add_to(CommandLine& line) {
  line.choice(
      "--device", {"auto", "cpu", "gpu"},
      [this](std::size_t i) {
        context_.device = std::array{Device::automatic, Device::cpu, Device::gpu}[i];
      },
      "Where to compute; auto takes a GPU if the work gains from one");
  line.number<int>("--gpu", gpu_, "Use this GPU, numbered from 0; implies --device gpu");
  line.number("--threads", context_.threads, "The most CPU threads to use (default: all)");
  line.bytes("--memory", context_.memory_budget, "The most memory to plan for, such as 8GB");
}

Context DeviceFlags::cpu_context(std::string_view work) const {
  if (gpu_ || context_.device == Device::gpu) {
    throw InvalidArgument(detail::text("no GPU can be used for {}", work),
                          {{Setting::device, "cpu"}});
  }
  return context();
}

Context DeviceFlags::context() const {
  Context result = context_;
  if (gpu_) {
    if (result.device == Device::cpu) throw InvalidArgument("--gpu contradicts --device cpu");
    result.device = Device::gpu;
    result.gpu = *gpu_;
  }
  if (result.device == Device::gpu) std::ignore = gpu_name(result.gpu);
  result.cancel = &interrupted;
  if (isatty(STDERR_FILENO) != 0) {
    result.progress = [](const Progress& progress) { progress_bar.update(progress); };
  }
  return result;
}

}  // namespace camelot::cli
