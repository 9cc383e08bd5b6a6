// The checks of a transform, its choice of device, and the tables that a plan keeps.
#include "camelot/poly/ntt.hpp"

#include <bit>
#include <map>
#include <mutex>

#include "camelot/poly/ntt_plan.hpp"
#include "core/execution.hpp"
#include "core/gpu.hpp"
#include "core/profile.hpp"
#include "core/text.hpp"
#include "poly/call.hpp"
#include "poly/transform/transformer.hpp"

namespace camelot::detail {
namespace {

void require_root(const Request& request, std::size_t length) {
  require_at_most(request, "the length", length, kMaxLength);
  if (!std::has_single_bit(length)) {
    refuse(request, text("the length must be a power of two, got {}", length));
  }
  if (const std::uint32_t low = request.field.prime[0] - 1; low % length != 0) {
    refuse(request, text("the length {} does not divide p - 1; the longest transform in this field "
                         "has length {}",
                         length, low & (0 - low)));
  }
}

// The forward transform. Null stands for the usual root, and for no coset.
TransformSpec checked_spec(const Request& request, std::size_t length, NttOrder order,
                           const std::uint32_t* root, const std::uint32_t* coset) {
  require_root(request, length);
  const AnyField field(request.field);
  const AnyElement one = field.one();
  if (coset != nullptr && field.is_zero(coset)) refuse(request, "the coset's shift must not be 0");
  if (root != nullptr) {
    const AnyElement power = field.pow(field.load(root), (length + 1) / 2);
    if (power != (length == 1 ? one : field.sub({}, one))) {
      refuse(request, text("the root must have order exactly {}, and {} has not", length,
                           request.element_text(root)));
    }
  }
  return {field,
          length,
          order,
          false,
          root != nullptr ? field.load(root) : field.root_of_unity(std::countr_zero(length)),
          one,
          coset != nullptr ? field.load(coset) : one};
}

TransformSpec directed(TransformSpec spec, bool inverse) {
  if (!inverse) return spec;
  const AnyField& field = spec.field;
  spec.inverse = true;
  spec.root = field.inv(spec.root);
  spec.weight = field.inv(field.integer(spec.length));
  spec.ratio = field.inv(spec.ratio);
  return spec;
}

bool transforms_on_gpu(const Request& request, std::size_t count, std::size_t length) {
  const double words = 1.0 * count * request.field.words;
  const double seconds = kProfile.poly.butterfly_word * words / 2 * std::countr_zero(length);
  return runs_on_gpu(request, seconds,
                     kProfile.field.gpu_share * seconds + 2 * kProfile.gpu.copy_word * words);
}

std::unique_ptr<Transformer> make_transformer(const TransformSpec& spec, const Context& context,
                                              bool on_gpu, bool lasting) {
  if constexpr (kWithCuda) {
    if (on_gpu) return make_gpu_transformer(spec, context, lasting);
  }
  return make_cpu_transformer(spec, context);
}

void run_transformer(const Transformer& transformer, const Request& request, bool on_gpu,
                     std::uint32_t* data, std::size_t count, std::size_t length) {
  const Context& context = request.context;
  if (on_gpu == request.device_data) return transformer.run(data, count / length, context);
  if constexpr (kWithCuda) {
    const std::size_t words = count * request.field.words;
    require_budget(context, true, 1.0 * words * sizeof *data, request.name);
    DeviceVector<std::uint32_t> copy({data, words}, context);
    transformer.run(copy.data(), count / length, context);
    gpu::download(data, copy.data(), words * sizeof *data, context);
  }
}

}  // namespace

void erased_ntt_root(const Request& request, std::size_t length, std::uint32_t* root) {
  const TransformSpec spec = checked_spec(request, length, {}, nullptr, nullptr);
  spec.field.store(root, 0, spec.root);
}

void erased_ntt(const Request& request, std::uint32_t* data, std::size_t length, NttOrder order,
                bool inverse) {
  if (length == 0) return;
  const TransformSpec spec = checked_spec(request, length, order, nullptr, nullptr);
  const bool on_gpu = transforms_on_gpu(request, length, length);
  if (length == 1) return;
  run_transformer(*make_transformer(directed(spec, inverse), request.context, on_gpu, false),
                  request, on_gpu, data, length, length);
}

struct ErasedNttPlan::State {
  explicit State(const TransformSpec& forward) : spec(forward) {}

  TransformSpec spec;
  std::mutex mutex;
  // By the GPU's number, or -1 for the CPU, and by whether it is the inverse.
  std::map<std::pair<int, bool>, std::shared_ptr<const Transformer>> built;
};

ErasedNttPlan::ErasedNttPlan(const Request& request, std::size_t length, NttOrder order,
                             const std::uint32_t* root, const std::uint32_t* coset)
    : state_(std::make_shared<State>(checked_spec(request, length, order, root, coset))) {}

std::size_t ErasedNttPlan::length() const noexcept { return state_->spec.length; }

void ErasedNttPlan::root(std::uint32_t* out) const noexcept {
  state_->spec.field.store(out, 0, state_->spec.root);
}

void ErasedNttPlan::run(const Request& request, std::uint32_t* data, std::size_t count,
                        bool inverse) const {
  if (count % length() != 0) {
    refuse(request, text("{} elements are not whole arrays of length {}", count, length()));
  }
  const bool on_gpu = transforms_on_gpu(request, count, length());
  if (count == 0 || length() == 1) return;
  std::shared_ptr<const Transformer> transformer;
  {
    // Tables are built on this thread alone, so no task of the pool can wait for the lock under it.
    const std::scoped_lock lock(state_->mutex);
    auto& kept = state_->built[{on_gpu ? request.context.gpu : -1, inverse}];
    if (!kept)
      kept = make_transformer(directed(state_->spec, inverse), request.context, on_gpu, true);
    transformer = kept;
  }
  run_transformer(*transformer, request, on_gpu, data, count, length());
}

}  // namespace camelot::detail
