// What Camelot's commands share: exit statuses, interrupts, progress and the choice of device.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camelot/core/context.hpp"
#include "camelot/core/error.hpp"
#include "camelot/proof/forecast.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "support/command_line.hpp"

namespace camelot::cli {

using detail::quantity;

inline constexpr int kDone = 0;
inline constexpr int kRejected = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kNoResources = 3;

// Runs `body` and returns its exit status. An exception becomes a message and a status, and is also
// told to `on_error`. SIGINT and SIGTERM cancel the work and then end the process by that signal.
int run_program(const char* name, const std::function<int()>& body,
                const std::function<void(const std::string&)>& on_error = {});

// Cancels the work after so long. run_program() then ends with kNoResources.
void stop_after(double seconds);

// Writes a line to standard error, in place of any progress bar, and as printable() gives it. A
// line break is kept if two spaces follow it.
void note(const std::string& line);

// The text with each byte of a control character or of malformed UTF-8 written as \xNN.
[[nodiscard]] std::string printable(std::string_view text);

// Takes the progress bar off the terminal, before a result is printed.
void clear_progress();

// Such as "3.5 min".
[[nodiscard]] std::string time_text(double seconds);

// Such as "145 points on the CPU, about 3 s and 20 MB".
[[nodiscard]] std::string describe(const Forecast& forecast, const Context& context);

[[nodiscard]] bool is_open_as(int descriptor, const std::filesystem::path& path);

// Throws now, and not after hours of work, if `output` cannot be written, is one of `inputs`, or is
// a file that `replace` protects. Files are compared, not names. An input may be `-`, `FILE#K`, or
// a folder for all that it holds.
void require_writable(const std::filesystem::path& output, const detail::FileKind& kind,
                      Replace replace, const std::vector<std::string>& inputs = {});

void add_force(CommandLine& line, Replace& replace);

// The flags --device, --gpu, --threads and --memory.
class DeviceFlags {
 public:
  void add_to(CommandLine& line);
  [[nodiscard]] bool names_gpu() const { return gpu_.has_value(); }
  // The same as context(), for `work` that has no GPU method. Throws if a GPU is demanded.
  [[nodiscard]] Context cpu_context(std::string_view work) const;
  // With a progress bar if standard error is a terminal, and cancelled by an interrupt. Throws
  // DeviceError if a GPU is demanded and not usable.
  [[nodiscard]] Context context() const;

 private:
  Context context_;
  std::optional<int> gpu_;
};

}  // namespace camelot::cli
