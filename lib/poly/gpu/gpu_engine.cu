// The primitives on the GPU, for fields of one or two words.
#include <bit>
#include <optional>

#include "core/cuda.cuh"
#include "core/execution.hpp"
#include "poly/engine.hpp"
#include "poly/gpu/gpu_euclid.cuh"
#include "poly/gpu/gpu_ntt.hpp"
#include "poly/primes.hpp"
#include "poly/primitives.hpp"
#include "poly/wide/wide_convolution.hpp"

namespace camelot::detail {
namespace {

// The schoolbook method has the higher throughput up to this many terms in a coefficient.
constexpr std::size_t kSchoolbookTerms = 48;
// Its single launch also has the lower latency, for jobs this small.
constexpr std::size_t kSmallJobTerms = 1024;
constexpr std::size_t kSmallJobProducts = std::size_t{1} << 24;

constexpr Cutoffs kGpuCutoffs{.split_product = 2048,
                              .division_block = std::size_t{1} << 22,
                              .horner = 32,
                              .euclid_steps = 8184,
                              .ss_schoolbook = 64,
                              .ss_chunk = std::size_t{1} << 24};

template <class Arithmetic>
__global__ void __launch_bounds__(kBlockThreads)
    schoolbook_kernel(Arithmetic field, const __grid_constant__ Convolution job) {
  const Rows out = job.out[blockIdx.y];
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (auto index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
       index < job.batch * out.length; index += stride) {
    const std::size_t item = index / out.length;
    const std::size_t i = index - item * out.length;
    schoolbook_element(field, job, item, blockIdx.y, i);
  }
}

template <class Arithmetic>
__global__ void __launch_bounds__(kBlockThreads)
    find_last_kernel(Rows a, bool zero, unsigned* end) {
  unsigned last = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < a.length;
       i += gridDim.x * blockDim.x) {
    if ((Arithmetic::load(a.at(0, i), 0) == 0) == zero) last = i + 1;
  }
  last = __reduce_max_sync(~0U, last);
  if (threadIdx.x % warpSize == 0 && last != 0) atomicMax(end, last);
}

template <class Arithmetic>
void launch_map(Arithmetic field, ElementOp op, Rows out, Rows a, Rows b, std::size_t rows,
                Stream stream) {
  launch_for_each("map", rows * out.length, stream, [=] __device__(std::size_t index) {
    const std::size_t row = rows == 1 ? 0 : index / out.length;
    const std::size_t i = index - row * out.length;
    map_element(field, op, out, a, b, row, i);
  });
}

template <class Arithmetic>
void launch_ramp(Arithmetic field, Rows out, std::uint32_t first, int increment, Stream stream) {
  const auto shift = field.inv(1);  // A product with it gives a form.
  launch_for_each("ramp", out.length, stream, [=] __device__(std::size_t i) {
    const typename Arithmetic::Element value = first + static_cast<std::uint32_t>(i) * increment;
    field.store(out.at(0, i), 0, times(field, value, shift));
  });
}

template <class Arithmetic>
void launch_ss_level(Arithmetic field, const SsLevel& level, Stream stream) {
  const int distance_bits = std::countr_zero(level.half * level.ring);
  launch_for_each("ss_level", level.in.length / 2, stream, [=] __device__(std::size_t pair) {
    const std::size_t block = pair >> distance_bits;
    ss_butterfly(field, level, pair, block, level.shift(block & (level.blocks - 1)));
  });
}

// Engine::convolve() by transforms, in a one-word field.
class WordConvolver {
 public:
  WordConvolver(FieldRef field, const Context&, bool)
      : primes_(field.word_modulus(), /*prefer_30_bits=*/false) {}

  void operator()(const Convolution& job, Engine& home) {
    const PrimeSet::Plan plan = primes_.plan(job, job.size);
    std::array<poly_gpu::TransformPrime, kMaxCrtPrimes> primes{};
    for (unsigned i = 0; i < plan.recombination.count; ++i) {
      auto& tables = tables_[plan.numbers[i]];
      if (!tables) tables.emplace(primes_.prime(plan.numbers[i]), home.context());
      primes[i] = tables->prime();
    }
    poly_gpu::convolve(job, plan.recombination, primes, home.context());
  }

 private:
  PrimeSet primes_;
  std::array<std::optional<poly_gpu::DeviceTwiddles>, PrimeSet::kOwn + 1> tables_;
};

template <class Arithmetic, class Convolver>
class GpuEngine final : public Engine {
  using Element = typename Arithmetic::Element;
  using Links = poly_gpu::EuclidLinks<Element>;

 public:
  GpuEngine(FieldRef field, const Context& context)
      : Engine(field, context, true), field_(field), convolver_(field, context, true) {
    cutoffs = kGpuCutoffs;
    // The links grow as the square of the steps, and may take a small share of a budget.
    while (context.memory_budget != 0 && cutoffs.euclid_steps > poly_gpu::kStripLength &&
           Links(cutoffs.euclid_steps).entries() * sizeof(Element) > context.memory_budget / 16)
      cutoffs.euclid_steps = cutoffs.euclid_steps / 2 - 4;
    if (field.words > 1) cutoffs.longest_convolution = std::size_t{1} << 24;
  }

  void map(ElementOp op, Rows out, Rows a, Rows b, std::size_t rows) override {
    launch_map(field_, op, out, a, b, rows, context().stream);
  }

  void ramp(Rows out, std::uint32_t first, int increment) override {
    launch_ramp(field_, out, first, increment, context().stream);
  }

  std::size_t find_last(Rows a, bool zero) override {
    if (a.length == 0) return 0;
    constexpr std::size_t kElementsByThread = 16;
    auto end = device_zeros<unsigned>(1, context());
    find_last_kernel<Arithmetic>
        <<<stride_blocks(a.length / kElementsByThread), kBlockThreads, 0, context().stream>>>(
            a, zero, end.data());
    check_launch("find_last");
    return end.to_host()[0];
  }

  void convolve(const Convolution& job) override {
    check_cancelled(context());
    const std::size_t terms = job.terms();
    const std::size_t coefficients = job.batch * job.out[0].length;
    const bool small_job = terms <= kSmallJobTerms && terms * coefficients <= kSmallJobProducts;
    if (job.schoolbook || terms <= kSchoolbookTerms || small_job) {
      const dim3 grid(stride_blocks(coefficients), job.outputs());
      schoolbook_kernel<<<grid, kBlockThreads, 0, context().stream>>>(field_, job);
      return check_launch("schoolbook");
    }
    convolver_(job, *this);
  }

  Degrees euclid_steps(const EuclidSteps& job) override {
    Stream stream = context().stream;
    Links links(job.f.length);
    DeviceVector<Element> entries(links.entries(), context());
    links.data = entries.data();
    check_cuda(cudaMemsetAsync(entries.data(), 0xff, entries.size() * sizeof(Element), stream),
               "euclid");
    DeviceVector<Degrees> after(1, context());
    const auto launch = [&](auto arithmetic) {
      poly_gpu::euclid_kernel<<<links.blocks(), poly_gpu::kStripThreads, 0, stream>>>(
          arithmetic, job, links, after.data());
    };
    if constexpr (std::is_same_v<Arithmetic, WordArithmetic>) {
      *field().prime >> 31 == 0 ? launch(poly_gpu::ShortWordArithmetic(field())) : launch(field_);
    } else {
      launch(field_);
    }
    check_launch("euclid");
    return after.to_host()[0];
  }

  void ss_level(const SsLevel& level) override { launch_ss_level(field_, level, context().stream); }

 private:
  Arithmetic field_;
  Convolver convolver_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(FieldRef field, const Context& context) {
  if (field.words == 2)
    return std::make_unique<GpuEngine<LimbArithmetic, WideConvolver>>(field, context);
  return std::make_unique<GpuEngine<WordArithmetic, WordConvolver>>(field, context);
}

}  // namespace camelot::detail
