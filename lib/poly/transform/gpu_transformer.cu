// A transform on the GPU, at every width. Primes below 2^31 take the butterflies of gpu_ntt.cu.
//
// Otherwise a pass takes a run of the index's bits: a block loads a tile that spans them, and in
// each round a thread holds the elements that differ in a few adjacent ones.
#include <bit>
#include <optional>

#include "core/cuda.cuh"
#include "core/execution.hpp"
#include "field/device_arithmetic.cuh"
#include "poly/gpu/gpu_ntt.hpp"
#include "poly/transform/transformer.hpp"

namespace camelot::detail {
namespace {

template <class Element>
struct PassShape {
  static constexpr bool kNarrow = sizeof(Element) <= 8;
  static constexpr int kRoundBits = kNarrow ? 4 : 1;
  // A tile takes at most 32 kB, and its rows at least 64 bytes.
  static constexpr int kTileBits = kNarrow ? 12 : std::bit_width(32768 / sizeof(Element)) - 1;
  static constexpr int kColumnBits = kNarrow ? 4 : 1;
  static constexpr unsigned kTile = 1U << kTileBits;

  // Spreads every round over the banks.
  __host__ __device__ static constexpr unsigned padded(unsigned i) { return i + i / 16; }
};

// A tile's lowest `columns` bits are the index's, and its others are the index's from bit `low`.
// The pass takes the levels of the tile's bits [begin, end).
struct NetworkPass {
  std::uint32_t* data;
  const std::uint32_t* twiddles;  // Lifted.
  std::size_t count;              // Elements in the whole batch.
  unsigned mask;                  // The length, less 1.
  int columns;
  int low;
  int begin;
  int end;

  [[nodiscard]] __device__ std::size_t corner(int tile_bits) const {
    const int spread = low - columns;
    return (std::size_t{blockIdx.x >> spread} << (spread + tile_bits)) +
           ((blockIdx.x & ((1U << spread) - 1)) << columns);
  }
  [[nodiscard]] __device__ unsigned offset(unsigned place) const {
    return (place >> columns << low) + (place & ((1U << columns) - 1));
  }
};

// The pass's levels among the tile's bits [first, first + kBits). x[0] is element `index`.
template <bool kBackward, int kBits, class Arithmetic, class Element>
__device__ __forceinline__ void round_butterflies(const Arithmetic& field, const NetworkPass& pass,
                                                  Element (&x)[1 << kBits], unsigned index,
                                                  int first) {
#pragma unroll
  for (int turn = 0; turn < kBits; ++turn) {
    const int bit = kBackward ? turn : kBits - 1 - turn;
    if (first + bit < pass.begin || first + bit >= pass.end) continue;
    const int above = first + bit - pass.columns + pass.low + 1;
#pragma unroll
    for (int pair = 0; pair < 1 << (kBits - 1); ++pair) {
      const int part = pair >> bit;
      const Element w = field.load(pass.twiddles, (index >> above | part) & pass.mask >> above);
      Element& u = x[pair + (part << bit)];
      Element& v = x[pair + ((part + 1) << bit)];
      const Element y = kBackward ? v : field.raw.mul(v, w);
      v = field.raw.sub(u, y);
      u = field.raw.add(u, y);
      if (kBackward) v = field.raw.mul(v, w);
    }
  }
}

// Every address is a base and a multiple of a step, since the sums already saturate the ALUs.
template <bool kBackward, class Arithmetic>
__global__ void __launch_bounds__(kBlockThreads,
                                  PassShape<typename Arithmetic::Element>::kNarrow ? 3 : 1)
    network_tile_kernel(const __grid_constant__ Arithmetic field, const NetworkPass pass) {
  using Element = typename Arithmetic::Element;
  using Shape = PassShape<Element>;
  constexpr int kBits = Shape::kRoundBits;
  constexpr unsigned kGroups = Shape::kTile >> kBits;
  __shared__ Element tile[Shape::padded(Shape::kTile)];
  const std::size_t corner = pass.corner(Shape::kTileBits);
  // Only a tile of consecutive elements can pass the end.
  const auto present = static_cast<int>(min(pass.count - corner, std::size_t{Shape::kTile})) -
                       static_cast<int>(threadIdx.x);
  const std::size_t mine = corner + pass.offset(threadIdx.x);
  const unsigned far = pass.offset(kBlockThreads);
  Element* staged = tile + Shape::padded(threadIdx.x);
#pragma unroll
  for (int k = 0; k < Shape::kTile / kBlockThreads; ++k) {
    staged[k * Shape::padded(kBlockThreads)] =
        k * int{kBlockThreads} < present ? field.load(pass.data, mine + k * far) : Element{};
  }
  const int lowest = pass.begin / kBits;
  const int highest = (pass.end - 1) / kBits;
#pragma unroll 1
  for (int turn = 0; turn <= highest - lowest; ++turn) {
    const int first = kBits * (kBackward ? lowest + turn : highest - turn);
    const unsigned step = Shape::padded(1U << first);
    __syncthreads();
#pragma unroll 1
    for (unsigned done = 0; done < kGroups; done += kBlockThreads) {
      const unsigned group = done + threadIdx.x;
      if (kGroups < kBlockThreads && group >= kGroups) break;
      const unsigned place = (group >> first << (first + kBits)) + (group & ((1U << first) - 1));
      Element* held = tile + Shape::padded(place);
      Element x[1 << kBits];
#pragma unroll
      for (int k = 0; k < 1 << kBits; ++k) x[k] = held[k * step];
      round_butterflies<kBackward, kBits>(
          field, pass, x, static_cast<unsigned>(corner) + pass.offset(place), first);
#pragma unroll
      for (int k = 0; k < 1 << kBits; ++k) held[k * step] = x[k];
    }
  }
  __syncthreads();
  // A rolled loop, so that the addresses of the loads are not kept in registers for it.
#pragma unroll 4
  for (int k = 0; k < Shape::kTile / kBlockThreads; ++k) {
    if (k * int{kBlockThreads} < present)
      field.store(pass.data, mine + k * far, staged[k * Shape::padded(kBlockThreads)]);
  }
}

constexpr unsigned kSide = 32;

// An index is a row, a middle and a column. The tile of one middle changes places with that of
// the reversed middle, so that both reads and writes are of whole rows.
template <class Element>
__global__ void __launch_bounds__(kBlockThreads)
    reverse_tile_kernel(Element* data, unsigned middles) {
  __shared__ Element tiles[2][kSide][kSide + 1];
  const unsigned middle = blockIdx.x % middles;
  const std::size_t pair[] = {middle, reverse_bits(middle, middles)};
  if (pair[1] < middle) return;
  data += std::size_t{blockIdx.x - middle} * kSide * kSide;
  const unsigned column = threadIdx.x % kSide;
#pragma unroll
  for (unsigned k = 0; k < 2 * kSide; k += kBlockThreads / kSide) {
    const unsigned row = k % kSide + threadIdx.x / kSide;
    tiles[k / kSide][row][column] = data[(row * middles + pair[k / kSide]) * kSide + column];
  }
  __syncthreads();
#pragma unroll
  for (unsigned k = 0; k < 2 * kSide; k += kBlockThreads / kSide) {
    const unsigned row = k % kSide + threadIdx.x / kSide;
    data[(row * middles + pair[k / kSide]) * kSide + column] =
        tiles[1 - k / kSide][reverse_bits(column, kSide)][reverse_bits(row, kSide)];
  }
}

void reverse_order(std::uint32_t* data, std::size_t length, std::size_t batch, std::size_t words,
                   Stream stream) {
  if (length >= kSide * kSide && words <= 2) {
    const auto middles = static_cast<unsigned>(length / (kSide * kSide));
    const auto blocks = static_cast<unsigned>(middles * batch);
    if (words == 1) {
      reverse_tile_kernel<<<blocks, kBlockThreads, 0, stream>>>(data, middles);
    } else {
      auto* limbs = reinterpret_cast<std::uint64_t*>(data);
      reverse_tile_kernel<<<blocks, kBlockThreads, 0, stream>>>(limbs, middles);
    }
    return check_launch("bit reversal");
  }
  launch_for_each("bit reversal", batch * length * words, stream, [=] __device__(std::size_t word) {
    const std::size_t i = word / words & (length - 1);
    const std::size_t j = reverse_bits(i, length);
    if (i >= j) return;
    const std::uint32_t mine = data[word];
    data[word] = data[word + (j - i) * words];
    data[word + (j - i) * words] = mine;
  });
}

// out[i] = in[i] * weights[i & mask], with lifted weights. Without those the weight is `factor`,
// and without `in` the result is that factor, lifted.
template <class Arithmetic>
struct Weigh {
  __device__ void operator()(std::size_t i) const {
    const auto w = weights != nullptr ? field.load(weights, i & mask) : field.lift(factor);
    field.store(out, i, in != nullptr ? field.raw.mul(field.load(in, i), w) : w);
  }
  Arithmetic field;
  std::uint32_t* out;
  const std::uint32_t* in;
  typename Arithmetic::Element factor;
  const std::uint32_t* weights = nullptr;
  std::size_t mask = 0;
};

template <class Arithmetic>
class GpuTransformer final : public Transformer {
  using Element = typename Arithmetic::Element;

 public:
  GpuTransformer(const Arithmetic& field, const TransformSpec& spec, const Context& context,
                 bool lasting)
      : field_(field),
        spec_(spec),
        home_{.gpu = context.gpu, .stream = lasting ? nullptr : context.stream},
        lasting_(lasting),
        weight_count_(spec.weights()) {
    const FieldRef ref = spec.field.ref();
    const bool own_tables = ref.words == 1 && NttPrime::has_transform(*ref.prime, spec.length);
    const std::size_t entries = weight_count_ + (own_tables ? 0 : spec.length / 2);
    require_budget(context, true, 4.0 * ref.words * entries, "a transform");
    if (own_tables) {
      const std::uint32_t root = (spec.inverse ? spec.field.inv(spec.root) : spec.root)[0];
      tables_.emplace(NttPrime(ref.word_modulus(), root, std::countr_zero(spec.length)), home_);
    } else {
      twiddles_ = powers(spec.field.one(), spec.root, spec.length / 2, true);
    }
    if (weight_count_ != 0) weights_ = powers(spec.weight, spec.ratio, weight_count_, false);
    if (lasting) gpu::synchronize(home_);
  }

  ~GpuTransformer() override {
    if (!lasting_) return;
    try {
      // Any stream may still be reading the tables.
      const GpuScope scope(home_);
      cudaDeviceSynchronize();
    } catch (...) {  // NOLINT(bugprone-empty-catch): CUDA has gone, and the work with it.
    }
  }

  void run(std::uint32_t* data, std::size_t batch, const Context& context) const override {
    const GpuScope scope(context);
    const std::size_t count = batch * spec_.length;
    const auto weigh = [&] {
      launch_for_each(
          "weighing", weight_count_ == 0 ? 0 : count, context.stream,
          Weigh<Arithmetic>{field_, data, data, {}, weights_.data(), weight_count_ - 1});
    };
    const auto reverse = [&] {
      if (spec_.order != NttOrder::natural) return;
      reverse_order(data, spec_.length, batch, spec_.field.words(), context.stream);
    };
    spec_.inverse ? reverse() : weigh();
    if (tables_) {
      poly_gpu::transform(tables_->prime(), {data, spec_.length, 1}, batch, spec_.inverse,
                          context.stream);
    } else {
      run_passes(data, count, context.stream);
    }
    spec_.inverse ? weigh() : reverse();
  }

 private:
  [[nodiscard]] static Element narrowed(const AnyElement& x) {
    Element element;
    std::memcpy(&element, x.data(), sizeof element);
    return element;
  }

  // See fill_powers(). The entries are lifted.
  [[nodiscard]] DeviceVector<std::uint32_t> powers(const AnyElement& first, const AnyElement& base,
                                                   std::size_t count, bool reversed) const {
    const std::size_t words = spec_.field.words();
    DeviceVector<std::uint32_t> table(count * words, home_);
    launch_for_each("powers", 1, home_.stream,
                    Weigh<Arithmetic>{field_, table.data(), nullptr, narrowed(first)});
    fill_powers(spec_.field, count, base, reversed,
                [&](std::size_t known, const AnyElement& factor) {
                  launch_for_each("powers", known, home_.stream,
                                  Weigh<Arithmetic>{field_, table.data() + known * words,
                                                    table.data(), narrowed(factor)});
                });
    return table;
  }

  void run_passes(std::uint32_t* data, std::size_t count, Stream stream) const {
    using Shape = PassShape<Element>;
    std::vector<NetworkPass> passes;
    const auto add = [&](int columns, int low, int begin, int end) {
      passes.push_back({data, twiddles_.data(), count, static_cast<unsigned>(spec_.length - 1),
                        columns, low, begin, end});
    };
    constexpr int kRowBits = Shape::kTileBits - Shape::kColumnBits;
    const int levels = std::countr_zero(spec_.length);
    add(0, 0, 0, std::min(levels, Shape::kTileBits));
    for (int done = Shape::kTileBits; done < levels; done += kRowBits) {
      const int top = std::min(levels, done + kRowBits);
      add(Shape::kColumnBits, top - kRowBits, Shape::kTileBits - (top - done), Shape::kTileBits);
    }
    if (!spec_.inverse) std::reverse(passes.begin(), passes.end());
    const auto tiles = static_cast<unsigned>((count + Shape::kTile - 1) / Shape::kTile);
    for (const NetworkPass& pass : passes) {
      const auto kernel = spec_.inverse ? network_tile_kernel<true, Arithmetic>
                                        : network_tile_kernel<false, Arithmetic>;
      kernel<<<tiles, kBlockThreads, 0, stream>>>(field_, pass);
    }
    check_launch("ntt");
  }

  Arithmetic field_;
  TransformSpec spec_;
  Context home_;  // Where the tables are made and freed.
  bool lasting_;
  std::size_t weight_count_;
  std::optional<poly_gpu::DeviceTwiddles> tables_;  // Either this or the next serves.
  DeviceVector<std::uint32_t> twiddles_;
  DeviceVector<std::uint32_t> weights_;
};

}  // namespace

std::unique_ptr<Transformer> make_gpu_transformer(const TransformSpec& spec, const Context& context,
                                                  bool lasting) {
  const GpuScope scope(context);
  std::unique_ptr<Transformer> made;
  const auto make = [&]<class Arithmetic>(const Arithmetic& field) {
    made = std::make_unique<GpuTransformer<Arithmetic>>(field, spec, context, lasting);
  };
  const FieldRef field = spec.field.ref();
  if (field.words == 1) {
    make(WordArithmetic(field));
  } else if (is_goldilocks(field)) {
    make(GoldilocksArithmetic(field));
  } else if (field.words == 2) {
    make(LimbArithmetic(field));
  } else if (field.words <= 8) {
    make(PaddedArithmetic<4>(field));
  } else if (field.words <= 16) {
    make(PaddedArithmetic<8>(field));
  } else {
    make(PaddedArithmetic<kMaxLimbs>(field));
  }
  return made;
}

}  // namespace camelot::detail
