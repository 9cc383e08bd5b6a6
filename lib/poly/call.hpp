// One public call: the choice of its engine, and the way of its data there and back.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "camelot/poly/detail/erased.hpp"
#include "poly/engine.hpp"

namespace camelot::detail {

// The most coefficients in a product, a dividend, a series or a transform.
inline constexpr std::size_t kMaxLength = std::size_t{1} << 30;
// The most points, and the most coefficients in an argument of Euclid's algorithm.
inline constexpr std::size_t kMaxPoints = std::size_t{1} << 25;

// Throws InvalidArgument with the call's name before `problem`.
[[noreturn]] void refuse(const Request& request, const std::string& problem);
void require_at_most(const Request& request, const char* what, std::size_t size, std::size_t limit);

// Chooses the device, given the predicted times on one core and on the GPU. Throws if the call is
// cancelled, or if its data is on the GPU and its context has no usable one.
[[nodiscard]] bool runs_on_gpu(const Request& request, double core_seconds, double gpu_seconds);

// What a call needs, for choosing its device and checking its memory.
struct Demand {
  std::size_t time = 0;    // The length of a product that takes about as long.
  std::size_t memory = 0;  // Elements of working space.
};

class Call {
 public:
  Call(const Request& request, Demand demand);

  [[nodiscard]] Engine& engine() const { return *engine_; }

  // The elements in the engine's memory: the caller's own if they are there already.
  [[nodiscard]] Array read(Input input) const;
  // Hands over consecutive elements.
  void write(const Output& output, Rows result) const;
  // Hands over the `length` elements that compute() puts in its argument. On the host the output
  // overlaps no input, so it is used directly, or made ready while the GPU works.
  void produce(const Output& output, std::size_t length,
               const std::function<void(Rows)>& compute) const;
  // The words of consecutive elements, on the host.
  [[nodiscard]] std::vector<std::uint32_t> fetch(Rows elements) const;
  // Throws InvalidArgument, naming points[index] as one that occurs twice.
  [[noreturn]] void refuse_repeated(Rows points, std::size_t index) const;

 private:
  [[nodiscard]] std::size_t bytes(std::size_t elements) const;
  void transfer(void* to, bool to_gpu, const void* from, bool from_gpu, std::size_t elements) const;

  const Request& request_;
  std::shared_ptr<void> gpu_scope_;  // Untyped, since a build without CUDA has no GpuScope.
  std::unique_ptr<Engine> engine_;
};

}  // namespace camelot::detail
