// How an engine multiplies depends on its field's width.
//
// Up to 32 bits: one NTT if p is below 2^31 and has the roots, and otherwise one to three primes of
// 30 or 31 bits, as the coefficients' size needs. The schoolbook method is taken where its count of
// terms is cheaper: with three primes on the CPU, up to 232 by 232, and long division up to about
// 260 by 260.
//
// From 33 to 64 bits: on the CPU, transforms in doubles. Those need the fused multiply-add of AVX2,
// AVX-512 or NEON. Without it, under -ffast-math, or on the GPU, the product goes by word primes,
// as wider ones always do. Their residues take a little over twice the memory of the operands and
// the result.
#include "poly/engine.hpp"

#include "camelot/core/detail/huge_pages.hpp"
#include "camelot/core/error.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/integer.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

constexpr std::size_t kVectorBytes = 64;

}  // namespace

HostWords allocate_words(std::size_t count) {
  const std::size_t needed = std::max<std::size_t>(count, 1) * sizeof(std::uint32_t);
  const std::size_t alignment = needed < kHugePage ? kVectorBytes : kHugePage;
  const std::size_t bytes = round_up(needed, alignment);
  HostWords words(static_cast<std::uint32_t*>(std::aligned_alloc(alignment, bytes)));
  if (!words) throw ResourceError(text("cannot allocate {}", format_bytes(bytes)));
  prefer_huge_pages(words.get(), bytes);
  return words;
}

std::size_t Convolution::terms() const {
  std::size_t longest_left = 0;
  std::size_t longest_right = 0;
  for (const Rows& entry : left) longest_left = std::max(longest_left, entry.length);
  for (const Rows& entry : right) longest_right = std::max(longest_right, entry.length);
  return inner * std::min(longest_left, longest_right);
}

Array Engine::allocate(std::size_t length) const {
  Array array{{.length = length, .step = static_cast<std::ptrdiff_t>(field_.words)}};
  if (in_gpu_memory_) {
    array.device = DeviceBuffer(length, field_.words * sizeof(std::uint32_t), context_);
    array.data = static_cast<std::uint32_t*>(array.device.data());
  } else {
    array.host = allocate_words(length * field_.words);
    array.data = array.host.get();
  }
  return array;
}

Array Engine::copy_of(Rows a, std::size_t length) {
  Array copy = allocate(length);
  assign(copy, a);
  return copy;
}

Array Engine::constant(std::uint32_t value) {
  Array element = allocate(1);
  ramp(element, value, 0);
  return element;
}

Array Engine::trimmed(Array a) {
  a.length = find_last(a, false);
  return a;
}

void Engine::assign(Rows out, Rows a, std::size_t rows) {
  if (a.length != 0) map(ElementOp::copy, out.first(a.length), a, a, rows);
  if (a.length < out.length) zero(out.slice(a.length), rows);
}

std::unique_ptr<Engine> make_engine(FieldRef field, const Context& context, bool on_gpu) {
  if constexpr (kWithCuda) {
    if (on_gpu && field.words <= 2) return make_gpu_engine(field, context);
  }
  if (field.words > 1) return make_wide_engine(field, context, on_gpu);
  return make_cpu_engine(field, context);
}

}  // namespace camelot::detail
