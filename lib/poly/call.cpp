#include "poly/call.hpp"

#include <cstring>
#include <future>

#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

// Clearing a vector of this many bytes takes longer than starting a thread for it.
constexpr std::size_t kSlowAllocation = std::size_t{1} << 22;

}  // namespace

void refuse(const Request& request, const std::string& problem) {
  throw InvalidArgument(text("{}: {}", request.name, problem));
}

void require_at_most(const Request& request, const char* what, std::size_t size,
                     std::size_t limit) {
  if (size <= limit) return;
  refuse(request, text("{} is {}, past the limit of {}", what, size, limit));
}

void require_length(const char* call, const char* what, std::size_t actual, std::size_t expected) {
  if (actual == expected) return;
  throw InvalidArgument(
      text("{}: the length of {} must be {}, got {}", call, what, expected, actual));
}

bool runs_on_gpu(const Request& request, double core_seconds, double gpu_seconds) {
  const Context& context = request.context;
  check_cancelled(context);
  if (!request.device_data) {
    return use_gpu(context, shared_seconds(context, core_seconds), gpu_seconds);
  }
  if (context.device == Device::cpu) refuse(request, "the data is on the GPU, the context is not");
  require_gpu(context);
  return true;
}

Call::Call(const Request& request, Demand demand) : request_(request) {
  const Context& context = request.context;
  const double words = 1.0 * demand.time * request.field.words;
  const bool on_gpu = runs_on_gpu(request, kProfile.poly.word * words,
                                  kProfile.poly.gpu_call + kProfile.poly.gpu_word * words);
  if constexpr (kWithCuda) {
    if (on_gpu) gpu_scope_ = std::make_shared<GpuScope>(context);
  }
  engine_ = make_engine(request.field, context, on_gpu);
  require_budget(context, engine_->in_gpu_memory(), bytes(demand.memory), request.name);
}

std::size_t Call::bytes(std::size_t elements) const {
  return elements * request_.field.words * sizeof(std::uint32_t);
}

void Call::transfer(void* to, bool to_gpu, const void* from, bool from_gpu,
                    std::size_t elements) const {
  if (elements == 0 || to == from) return;
  if (!to_gpu && !from_gpu) {
    std::memcpy(to, from, bytes(elements));
  } else if constexpr (kWithCuda) {
    const auto move = !from_gpu ? gpu::upload : to_gpu ? gpu::copy : gpu::download;
    move(to, from, bytes(elements), request_.context);
  }
}

Array Call::read(Input input) const {
  if (request_.device_data == engine_->in_gpu_memory()) {
    return {{const_cast<std::uint32_t*>(input.words), input.size,
             static_cast<std::ptrdiff_t>(request_.field.words)}};
  }
  Array array = engine_->allocate(input.size);
  transfer(array.data, engine_->in_gpu_memory(), input.words, request_.device_data, input.size);
  return array;
}

void Call::write(const Output& output, Rows result) const {
  transfer(output(result.length), request_.device_data, result.data, engine_->in_gpu_memory(),
           result.length);
}

void Call::produce(const Output& output, std::size_t length,
                   const std::function<void(Rows)>& compute) const {
  if (!request_.device_data && !engine_->in_gpu_memory()) {
    return compute({output(length), length, static_cast<std::ptrdiff_t>(request_.field.words)});
  }
  const bool overlap = !request_.device_data && bytes(length) >= kSlowAllocation &&
                       thread_count(request_.context) > 1;
  auto target = std::async(
      overlap ? std::launch::async | std::launch::deferred : std::launch::deferred, output, length);
  const Array result = engine_->allocate(length);
  compute(result);
  write([&](std::size_t) { return target.get(); }, result);
}

std::vector<std::uint32_t> Call::fetch(Rows elements) const {
  std::vector<std::uint32_t> words(elements.length * request_.field.words);
  transfer(words.data(), false, elements.data, engine_->in_gpu_memory(), elements.length);
  return words;
}

void Call::refuse_repeated(Rows points, std::size_t index) const {
  refuse(request_, text("the points must be distinct, but {} is repeated",
                        request_.element_text(fetch(points.slice(index, 1)).data())));
}

}  // namespace camelot::detail
