// The primitives on the GPU, for fields of one or two words.
#include <bit>
#include <optional>

#include "core/cuda.cuh"
#include "core/execution.hpp"
#include "poly/engine.hpp"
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

constexpr unsigned kEuclidThreads = 512;

constexpr Cutoffs kGpuCutoffs{.split_product = 2048,
                              .division_block = std::size_t{1} << 22,
                              .horner = 32,
                              .euclid_steps = kEuclidThreads - 8,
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

// One coefficient of F or G and of that row of the matrix, all times `scale`.
template <class Element>
struct EuclidRow {
  Element coefficient;
  Element lead;  // Coefficient 0.
  Element matrix[2];
  Element scale;
};

// Thread i holds coefficient i of everything. An inversion in each step would take ten times as
// long as the step, so the rows are scaled instead, and put right at the end.
template <class Arithmetic>
struct BlockEuclidState {
  using Element = typename Arithmetic::Element;

  [[nodiscard]] __device__ bool g_leads() const { return g.lead != 0; }
  __device__ void swap_rows() {
    const auto other = f;
    f = g;
    g = other;
  }
  __device__ void eliminate(std::size_t) {
    const auto cross = [&](Element of_g, Element of_f) {
      return field.raw.sub(field.raw.mul(of_g, f.lead), field.raw.mul(of_f, g.lead));
    };
    g.coefficient = cross(g.coefficient, f.coefficient);
    g.matrix[0] = cross(g.matrix[0], f.matrix[0]);
    g.matrix[1] = cross(g.matrix[1], f.matrix[1]);
    g.scale = field.raw.mul(g.scale, f.lead);
  }
  // The shifts are rotations: what comes round is 0, as G[0] is and the top of the matrix.
  __device__ void shift() {
    // Two sets in turn, so that one barrier a step is enough.
    __shared__ Element shifted[2][3][kEuclidThreads];
    auto& rows = shifted[turn ^= 1];
    const unsigned i = threadIdx.x;
    rows[0][i] = g.coefficient;
    rows[1][i] = f.matrix[0];
    rows[2][i] = f.matrix[1];
    __syncthreads();
    g.lead = rows[0][1];
    g.coefficient = rows[0][(i + 1) % kEuclidThreads];
    f.matrix[0] = rows[1][(i - 1) % kEuclidThreads];
    f.matrix[1] = rows[2][(i - 1) % kEuclidThreads];
  }

  Arithmetic field;
  EuclidRow<Element> f;
  EuclidRow<Element> g;
  unsigned turn = 0;
};

template <class Arithmetic>
__global__ void __launch_bounds__(kEuclidThreads)
    euclid_kernel(Arithmetic field, EuclidSteps job, Degrees* after) {
  const unsigned i = threadIdx.x;
  const auto steps = static_cast<unsigned>(job.f.length);
  const auto unit = i == 0 ? field.one() : 0;
  BlockEuclidState<Arithmetic> state{field,
                                     {i < steps ? field.load(job.f.data, i) : 0,
                                      field.load(job.f.data, 0),
                                      {unit, 0},
                                      field.one()},
                                     {i < steps ? field.load(job.g.data, i) : 0,
                                      field.load(job.g.data, 0),
                                      {0, unit},
                                      field.one()}};
  const Degrees degrees = run_euclid_steps(state, job);
  if (i == 0) *after = degrees;
  if (i > steps) return;
  const auto inverse = field.inv(times(field, state.f.scale, state.g.scale));
  const auto for_f = times(field, inverse, state.g.scale);
  const auto for_g = times(field, inverse, state.f.scale);
#pragma unroll
  for (unsigned column = 0; column < 2; ++column) {
    field.store(job.matrix.at(column, i), 0, times(field, state.f.matrix[column], for_f));
    field.store(job.matrix.at(2 + column, i), 0, times(field, state.g.matrix[column], for_g));
  }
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
 public:
  GpuEngine(FieldRef field, const Context& context)
      : Engine(field, context, true), field_(field), convolver_(field, context, true) {
    cutoffs = kGpuCutoffs;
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
    DeviceVector<Degrees> after(1, context());
    euclid_kernel<<<1, kEuclidThreads, 0, context().stream>>>(field_, job, after.data());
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
