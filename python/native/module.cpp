// camelot_sdk._core: numbers, errors and the runner. The package's Python files are its only users.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "runner.hpp"

namespace camelot::python {
namespace {

// A daemon thread that asks for the lock after the interpreter has ended is stopped by unwinding
// its stack, which would abort at the first destructor or catch (...). This stops the unwinding.
[[gnu::noinline]] void run_or_hang(const std::function<void()>& with_python) {
  struct Trap {
    bool armed = true;
    ~Trap() {
      while (armed) pause();  // NOLINT(bugprone-infinite-loop): until the process ends.
    }
  } trap;
  try {
    with_python();
  } catch (const std::exception&) {
    trap.armed = false;
    throw;
  }
  trap.armed = false;
}

// The calls that are running. They must stop before exit() destroys what they use.
std::atomic<bool> exiting{false};
std::atomic<int> running{0};

void stop_calls() {
  exiting = true;
  for (int waits = 0; running != 0 && waits < 5000; ++waits) usleep(1000);
}

struct Running {
  Running() { ++running; }
  ~Running() { --running; }
};

bool is_main_thread() {
  const auto threading = nb::module_::import_("threading");
  return threading.attr("current_thread")().is(threading.attr("main_thread")());
}

const char* class_of(const Error& error) {
  if (dynamic_cast<const InvalidArgument*>(&error) != nullptr) return "InvalidArgument";
  if (dynamic_cast<const ParseError*>(&error) != nullptr) return "ParseError";
  if (dynamic_cast<const IoError*>(&error) != nullptr) return "IoError";
  if (dynamic_cast<const ResourceError*>(&error) != nullptr) return "ResourceError";
  if (dynamic_cast<const DeviceError*>(&error) != nullptr) return "DeviceError";
  return "Error";
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    nb::list advice;
    for (const auto& [setting, value, purpose] : error.advice()) {
      advice.append(nb::make_tuple(to_string(setting), value, purpose));
    }
    const auto errors = nb::module_::import_("camelot_sdk._errors");
    const auto message = errors.attr("with_advice")(std::string(error.what()), advice);
    PyErr_SetObject(errors.attr(class_of(error)).ptr(), message.ptr());
  }
}

}  // namespace

// Wide numbers cross as hexadecimal text, which takes linear time and is in the stable ABI.
PyObject* integer_from(const Natural& number) noexcept {
  if (number.bit_width() <= 64) return PyLong_FromUnsignedLongLong(number.to_uint64());
  std::string digits;
  for (auto i = number.words().size(); i-- > 0;)
    digits += detail::text("{:08x}", number.words()[i]);
  return PyLong_FromString(digits.c_str(), nullptr, 16);
}

bool read_integer(PyObject* integer, Natural& number) noexcept {
  const nb::object text = nb::steal(PyNumber_ToBase(integer, 16));
  const char* start = text.is_valid() ? PyUnicode_AsUTF8AndSize(text.ptr(), nullptr) : nullptr;
  if (start == nullptr || *start == '-') return false;
  const std::string_view digits(start + 2);
  std::vector<std::uint32_t> words(digits.size() / 8 + 1);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const char digit = digits[digits.size() - 1 - i];
    const std::uint32_t value = digit <= '9' ? digit - '0' : digit - 'a' + 10;
    words[i / 8] |= value << (i % 8 * 4);
  }
  number = Natural::from_words(words);
  return true;
}

Unlocked::~Unlocked() {
  run_or_hang([this] { PyEval_RestoreThread(state_); });
}

Runner::Runner(int device, int gpu, unsigned threads, std::uint64_t memory, double max_seconds,
               nb::object progress)
    : context_{.device = static_cast<Device>(device),
               .threads = threads,
               .gpu = gpu,
               .memory_budget = memory,
               .cancel = &exiting},
      max_seconds_(max_seconds),
      progress_(std::move(progress)) {}

void Runner::admit(const std::function<Forecast()>& forecast) const {
  const double seconds = max_seconds_ == kUnbounded ? 0 : forecast().seconds;
  if (seconds <= max_seconds_) return;
  throw ResourceError(
      detail::text("counting is forecast to take {:.2g} s, which is past the limit of {} s",
                   seconds, max_seconds_),
      {{Setting::max_seconds, detail::text("{:.0f}", 1 + 3 * seconds), "to allow that"}});
}

void Runner::run(double steps, const Job& job) const {
  // Work this short ends well within a second, and a thread could cost more than it does.
  constexpr double kBriefSteps = 2e7;
  const bool brief = steps <= kBriefSteps;
  if (!progress_.is_none() || !brief) {
    bool watched = false;
    run_or_hang([&] {
      watched = (!progress_.is_none() || max_seconds_ != kUnbounded || is_main_thread()) &&
                run_watched(job);
    });
    if (watched) return;
  }
  const Unlocked unlocked;
  const Running counted;
  job(context_);
}

// Python runs signal handlers only on its main thread, so the work moves to another. A handler that
// raises stops it, and one that returns lets it go on. False if no thread is to be had.
bool Runner::run_watched(const Job& job) const {
  constexpr std::chrono::milliseconds kPoll{50};
  struct Report {
    std::string stage;
    std::uint64_t done, total;
  };
  std::atomic<bool> cancel{false};
  std::mutex mutex;
  Report latest{"starting", 0, 1};
  bool fresh = false;
  Context context = context_;
  context.cancel = &cancel;
  if (!progress_.is_none()) {
    context.progress = [&](const Progress& progress) {
      if (exiting) cancel = true;
      const std::scoped_lock lock(mutex);
      latest = {std::string(progress.stage), progress.done, progress.total};
      fresh = true;
    };
  }
  // One piece of the work can be long, so the last report is given again while it lasts.
  const auto take_report = [&](unsigned polls) {
    constexpr unsigned kSilentPolls = 10;
    const std::scoped_lock lock(mutex);
    const bool due =
        std::exchange(fresh, false) || (!progress_.is_none() && polls % kSilentPolls == 0);
    return due ? std::optional(latest) : std::nullopt;
  };

  std::future<void> outcome;
  try {
    outcome = std::async(std::launch::async, [&] {
      const Running counted;
      job(context);
    });
  } catch (const std::system_error&) {
    return false;
  }
  const auto wait = [&] {
    const Unlocked unlocked;
    return outcome.wait_for(kPoll) == std::future_status::ready;
  };
  try {
    bool finished = false;
    for (unsigned polls = 1; !finished; ++polls) {
      finished = wait();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (const auto report = take_report(polls))
        progress_(report->stage, report->done, report->total);
      if (!finished &&
          std::chrono::steady_clock::now() - started_ > std::chrono::duration<double>(max_seconds_))
        throw ResourceError(detail::text("stopped at the limit of {} s", max_seconds_));
    }
  } catch (const std::exception&) {
    cancel = true;
    const Unlocked unlocked;
    outcome.wait();
    throw;
  }
  outcome.get();
  return true;
}

}  // namespace camelot::python

NB_MODULE(_core, module) {
  using namespace camelot;
  using namespace camelot::python;
  using namespace nb::literals;
  nb::set_leak_warnings(
      false);  // What a notebook or a daemon thread still holds at exit is no leak.
  nb::register_exception_translator(translate);
  Py_AtExit(stop_calls);
  nb::class_<Runner>(module, "Runner")
      .def(nb::init<int, int, unsigned, std::uint64_t, double, nb::object>(), "device"_a, "gpu"_a,
           "threads"_a, "memory"_a, "max_seconds"_a, "progress"_a.none());
  module.def("version", [] { return std::string(version()); });
  module.def("gpu_count", &gpu_count, nb::call_guard<Unlocked>());
  module.def("gpu_available", &gpu_available, nb::call_guard<Unlocked>());
  module.def("gpu_name", &gpu_name, nb::call_guard<Unlocked>());
  bind_graphs(module);
  bind_tables(module);
  bind_counting(module);
  bind_finding(module);
  bind_algebra(module);
}
