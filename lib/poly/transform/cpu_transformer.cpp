// A transform on the CPU: the weights, the order, and the network that suits the field.
#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "core/execution.hpp"
#include "core/integer.hpp"
#include "core/parallel.hpp"
#include "poly/cpu/cpu_ntt.hpp"
#include "poly/transform/goldilocks.hpp"
#include "poly/transform/lane_network.hpp"
#include "poly/transform/transformer.hpp"

namespace camelot::detail {
namespace {

// Words in a thread's share of a batch, or of a pass over one array.
constexpr std::size_t kTaskWords = std::size_t{1} << 17;

// Reverses the bits of the indices. An index is a row, a middle and a column, and the tile of one
// middle changes places with that of the reversed middle, so whole cache lines move at once.
template <class Element>
void reverse_tiles(std::uint32_t* data, std::size_t length, const Context& context) {
  constexpr std::size_t kSide = 32;
  constexpr std::size_t kWords = sizeof(Element) == sizeof(std::uint32_t) ? 1 : 2;
  const std::size_t middles = length / (kSide * kSide);
  std::array<std::uint8_t, kSide> reversed{};
  for (std::size_t i = 0; i < kSide; ++i) reversed[i] = reverse_bits(i, kSide);
  const auto row_at = [&](std::size_t middle, std::size_t row) {
    return data + (row * middles + middle) * kSide * kWords;
  };
  parallel_ranges(
      context, middles, kTaskWords / (kSide * kSide), [&](std::size_t begin, std::size_t end) {
        Element tiles[2][kSide][kSide];
        for (std::size_t middle = begin; middle < end; ++middle) {
          const std::size_t pair[] = {middle, reverse_bits(middle, middles)};
          if (pair[1] < middle) continue;
          for (std::size_t side = 0; side < 2; ++side) {
            for (std::size_t row = 0; row < kSide; ++row) {
              std::memcpy(tiles[side][reversed[row]], row_at(pair[side], row),
                          kSide * sizeof(Element));
            }
          }
          for (std::size_t side = 0; side < 2; ++side) {
            for (std::size_t column = 0; column < kSide; ++column) {
              std::uint32_t* to = row_at(pair[1 - side], reversed[column]);
              for (std::size_t row = 0; row < kSide; ++row) {
                std::memcpy(to + row * kWords, &tiles[side][row][column], sizeof(Element));
              }
            }
          }
        }
      });
}

void reverse_order(std::uint32_t* data, std::size_t length, std::size_t words,
                   const Context& context) {
  constexpr std::size_t kOneTile = 1024;
  if (length >= kOneTile && words == 1) return reverse_tiles<std::uint32_t>(data, length, context);
  if (length >= kOneTile && words == 2) return reverse_tiles<std::uint64_t>(data, length, context);
  for (std::size_t i = 1, j = 0; i < length; ++i) {
    j ^= length - (length >> (std::countr_zero(i) + 1));  // Counts up from the top bit.
    if (i < j) std::swap_ranges(data + i * words, data + (i + 1) * words, data + j * words);
  }
}

class CpuTransformer final : public Transformer {
 public:
  CpuTransformer(const TransformSpec& spec, const Context& context) : spec_(spec) {
    const AnyField& field = spec_.field;
    const FieldRef ref = field.ref();
    const std::size_t length = spec.length;
    const bool vectors = length >= LaneNetwork::kShortest;
    const bool own_tables =
        vectors && ref.words == 1 && NttPrime::has_transform(*ref.prime, length);
    const bool goldilocks =
        spec.order == NttOrder::natural && GoldilocksTransform::serves(ref, length);
    bytes_ = own_tables   ? 0
             : goldilocks ? GoldilocksTransform::bytes(length)
                          : LaneNetwork::bytes(ref, length);
    require_memory(context, false, bytes_ + 4.0 * ref.words * spec.weights(), "a transform");

    if (own_tables) {
      const std::uint32_t root = (spec.inverse ? field.inv(spec.root) : spec.root)[0];
      tables_.emplace(NttPrime(ref.word_modulus(), root, std::countr_zero(length)), length);
      backward_ = spec.inverse;
    } else if (goldilocks) {
      goldilocks_.emplace(field, length, spec.root, std::exchange(spec_.weight, field.one()));
    } else if (vectors) {
      const auto radix =
          power_of_two_modulo(LaneNetwork::radix_bits(ref), prime_of<kMaxLimbs>(ref));
      AnyElement first;
      std::memcpy(first.data(), radix.limbs, sizeof first);
      HostWords twiddles = powers(first, spec.root, length / 2, true);
      if (LaneNetwork::is_wide(ref)) {
        field.store(twiddles.get(), length / 2, field.mul(first, spec.weight));
        spec_.weight = field.one();
      }
      network_.emplace(ref, length, std::move(twiddles));
      backward_ = spec.inverse && !LaneNetwork::is_wide(ref);
    } else {
      twiddles_ = powers(field.one(), spec.root, length / 2, true);
    }
    weight_count_ = spec_.weights();
    if (weight_count_ > 1) weights_ = powers(spec_.weight, spec.ratio, length, false);
  }

  void run(std::uint32_t* data, std::size_t batch, const Context& context) const override {
    const std::size_t size = spec_.length * spec_.field.words();
    const std::size_t grain = ceil_div(kTaskWords, size);
    const unsigned threads = batch <= grain ? 1 : thread_count(context);
    // One array's network can take many threads, unless it is that of the 31-bit primes.
    if (threads == 1 || (batch < threads && (network_ || goldilocks_))) {
      for (std::size_t item = 0; item < batch; ++item) run_one(data + item * size, context);
      return;
    }
    if (LaneNetwork::is_wide(spec_.field.ref()) || goldilocks_) {
      require_memory(context, false, bytes_ * threads, "a batch of transforms");
    }
    const Context alone = inner_context(context, 1);
    parallel_ranges(context, batch, grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t item = begin; item < end; ++item) run_one(data + item * size, alone);
    });
  }

 private:
  // See fill_powers(). Zeros follow, as LaneNetwork needs.
  [[nodiscard]] HostWords powers(const AnyElement& first, const AnyElement& base, std::size_t count,
                                 bool reversed) const {
    const AnyField& field = spec_.field;
    const std::size_t padding = (LaneNetwork::kShortest + 1) * field.words();
    HostWords table = allocate_words(count * field.words() + padding);
    std::fill_n(table.get() + count * field.words(), padding, 0);
    field.store(table.get(), 0, first);
    fill_powers(field, count, base, reversed, [&](std::size_t known, const AnyElement& factor) {
      field.scale(table.get() + known * field.words(), table.get(), factor, known);
    });
    return table;
  }

  // The backward network takes bit-reversed order to natural order, and the forward one gives it.
  void run_one(std::uint32_t* data, const Context& context) const {
    check_cancelled(context);
    const bool natural = spec_.order == NttOrder::natural;
    const auto reverse = [&] { reverse_order(data, spec_.length, spec_.field.words(), context); };
    if (!spec_.inverse) weigh(data, context);
    if (spec_.inverse && natural == backward_) reverse();
    if (tables_) {
      poly_cpu::ntt_loops().transform(*tables_, {data, spec_.length, 1}, backward_);
    } else if (goldilocks_) {
      goldilocks_->run(data, context);
    } else if (network_) {
      network_->run(data, backward_, context);
    } else {
      with_host_arithmetic(spec_.field.ref(), [&](const auto& field) { run_short(field, data); });
    }
    if (!goldilocks_ && (spec_.inverse ? !backward_ : natural)) reverse();
    if (spec_.inverse) weigh(data, context);
  }

  template <class Arithmetic>
  void run_short(const Arithmetic& field, std::uint32_t* data) const {
    for (std::size_t half = spec_.length / 2; half != 0; half /= 2) {
      for (std::size_t block = 0; 2 * half * block < spec_.length; ++block) {
        const typename Arithmetic::Element w = field.lift(field.load(twiddles_.get(), block));
        for (std::size_t i = 2 * half * block; i < (2 * block + 1) * half; ++i) {
          const auto u = field.load(data, i);
          const auto v = field.raw.mul(field.load(data, i + half), w);
          field.store(data, i, field.raw.add(u, v));
          field.store(data, i + half, field.raw.sub(u, v));
        }
      }
    }
  }

  void weigh(std::uint32_t* data, const Context& context) const {
    if (weight_count_ == 0) return;
    const AnyField& field = spec_.field;
    parallel_ranges(context, spec_.length, kTaskWords, [&](std::size_t begin, std::size_t end) {
      std::uint32_t* part = data + begin * field.words();
      if (weight_count_ == 1) return field.scale(part, part, spec_.weight, end - begin);
      field.combine(BatchOperation::mul, part, part, weights_.get() + begin * field.words(),
                    end - begin);
    });
  }

  TransformSpec spec_;
  double bytes_ = 0;
  bool backward_ = false;
  std::optional<poly_cpu::NttTables> tables_;  // One of these four serves.
  std::optional<GoldilocksTransform> goldilocks_;
  std::optional<LaneNetwork> network_;
  HostWords twiddles_;
  std::size_t weight_count_ = 0;
  HostWords weights_;
};

}  // namespace

std::unique_ptr<Transformer> make_cpu_transformer(const TransformSpec& spec,
                                                  const Context& context) {
  return std::make_unique<CpuTransformer>(spec, context);
}

}  // namespace camelot::detail
