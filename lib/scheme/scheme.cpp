#include "scheme/scheme.hpp"

#include <algorithm>

#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/text.hpp"

namespace camelot::detail {
namespace {

struct ZeroEvaluator final : Evaluator {
  void evaluate(Modulus, std::span<const std::uint32_t> points, std::span<std::uint32_t> values,
                const Context& context) override {
    std::ranges::fill(values, 0);
    ProgressMeter(context, "evaluating", points.size()).advance(points.size());
  }
};

}  // namespace

void require_room(const SchemePolynomial& polynomial, bool on_gpu, const Context& context) {
  if (on_gpu) require_gpu(context);
  const Cost cost = polynomial.cost({on_gpu, thread_count(context)}, 1);
  const auto work = text("evaluating at {} levels", polynomial.levels());
  require_memory(context, false, cost.host_bytes, work);
  if (on_gpu) require_memory(context, true, cost.least_gpu_bytes, work);
}

std::unique_ptr<Evaluator> zero_evaluator() { return std::make_unique<ZeroEvaluator>(); }

Machine choose_machine(const SchemePolynomial& polynomial, double points, const Context& context) {
  const unsigned threads = thread_count(context);
  if (context.device != Device::automatic) return {use_gpu(context, 0, 0), threads};
  const Cost on_gpu = polynomial.cost({true, threads}, points);
  const Cost on_cpu = polynomial.cost({false, threads}, points);
  return {use_gpu(context, on_cpu.seconds, on_gpu.seconds) &&
              on_gpu.least_gpu_bytes <= available_memory(context, true),
          threads};
}

}  // namespace camelot::detail
