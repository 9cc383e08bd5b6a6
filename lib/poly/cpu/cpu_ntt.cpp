#include "poly/cpu/cpu_ntt.hpp"

#include <algorithm>
#include <bit>

#include "poly/cpu/word_loops.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "poly/cpu/cpu_ntt.cpp"
#include <hwy/foreach_target.h>

#include "poly/cpu/shoup-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camelot::detail::HWY_NAMESPACE {
namespace {

using poly_cpu::kLeafLength;
using poly_cpu::NttTables;
using Field = WidestField;
using Words = Field::Words;
constexpr std::size_t kLanes = Field::kLanes;

// Gives runs of consecutive twiddles: from the table, or as its entries times the run's first.
class TwiddleSource {
 public:
  struct Run {
    const std::uint32_t* values;
    const std::uint32_t* quotients;

    template <std::size_t kPeriod = 1>
    [[nodiscard]] HWY_INLINE Factor factor(std::size_t i) const {
      return periodic_factor<kPeriod>(values + i, quotients + i);
    }
  };

  TwiddleSource(const NttTables& tables, bool inverse) : tables_(tables), inverse_(inverse) {}

  [[nodiscard]] const Modulus& prime() const { return tables_.prime.modulus(); }

  // `count` is a power of two that divides `first`. The run lasts until the next call.
  Run run(std::size_t first, std::size_t count) {
    const poly_cpu::Twiddles& twiddles = inverse_ ? tables_.inverse : tables_.forward;
    const Run table{twiddles.values.data(), twiddles.quotients.data()};
    if (first < tables_.reach / 2) return {table.values + first, table.quotients + first};
    const Shoup<> q(prime());
    const std::uint32_t base = tables_.prime.twiddle(first, inverse_);
    const Factor to_value = form_factor(prime(), base);
    const Factor to_form = form_factor(prime(), prime().to_form(base));
    const Words to_quotient = Field::splat(shoup_quotient(prime(), 1));
    // One more than asked for, since the odd lanes' quotients are loaded from one place on.
    for (std::size_t i = 0; i <= count; i += 2 * kLanes) {
      const Pair entries = load_pair(table.values + i);
      const Pair forms = q.reduce(q.mul(entries, to_form, to_form));
      store_pair(q.reduce(q.mul(entries, to_value, to_value)), values_ + i);
      store_pair({hn::Mul(forms[0], to_quotient), hn::Mul(forms[1], to_quotient)}, quotients_ + i);
    }
    return {values_, quotients_};
  }

 private:
  const NttTables& tables_;
  bool inverse_;
  HWY_ALIGN std::uint32_t values_[kLeafLength / 2 + poly_cpu::kOverread];
  HWY_ALIGN std::uint32_t quotients_[kLeafLength / 2 + poly_cpu::kOverread];
};

// Consecutive blocks of one level.
struct Blocks {
  std::uint32_t* data;
  std::size_t length;  // Of each.
  std::size_t first;   // The number of the first in its level.
  std::size_t count;
};

// With kSpare it is never complete.
template <bool kInverse, bool kSpare>
class WordTransform {
 public:
  // Unless `complete`, it ends or starts at the spectrum.
  WordTransform(const NttTables& tables, bool complete)
      : outer_(tables, kInverse), inner_(tables, kInverse), complete_(complete) {}

  // All levels from one block down, depth first. The first level reads from `from`.
  void run(std::uint32_t* data, const std::uint32_t* from, std::size_t length, std::size_t block) {
    if (length <= kLeafLength) return leaf({data, length, block, 1}, from);
    const std::size_t parts = parts_of(length, kLeafLength);
    if (!kInverse) split({data, length, block, 1}, from, parts);
    for (std::size_t k = 0; k < parts; ++k) {
      std::uint32_t* part = data + k * (length / parts);
      run(part, part, length / parts, block * parts + k);
    }
    if (kInverse) split({data, length, block, 1}, data, parts);
  }

 private:
  // How to split next so that splits into 4 end at `least`.
  static std::size_t parts_of(std::size_t length, std::size_t least) {
    return std::countr_zero(length / least) % 2 == 1 ? 2 : 4;
  }

  HWY_NOINLINE void leaf(Blocks blocks, const std::uint32_t* from) {
    if (blocks.length == 2 * kLanes)
      return !kSpare && complete_ ? last_levels<kLanes>(blocks) : last_levels<0>(blocks);
    const std::size_t parts = parts_of(blocks.length, 2 * kLanes);
    if (!kInverse) split(blocks, from, parts);
    leaf({blocks.data, blocks.length / parts, blocks.first * parts, blocks.count * parts},
         blocks.data);
    if (kInverse) split(blocks, blocks.data, parts);
  }

  // One level of one block. With kUnit it is block 0, whose twiddle is 1.
  template <bool kUnit>
  static HWY_INLINE void halve(const Shoup<kSpare>& q, std::uint32_t* data,
                               const std::uint32_t* from, std::size_t half, const Factor& w) {
    for (std::size_t i = 0; i < half; i += 2 * kLanes) {
      Pair u = load_pair(from + i);
      Pair v = load_pair(from + half + i);
      q.template butterfly<kInverse, kUnit>(u, v, w, w);
      store_pair(u, data + i);
      store_pair(v, data + half + i);
    }
  }

  // Two levels of one block, given its twiddle and those of its halves.
  template <bool kUnit>
  static HWY_INLINE void quarter(const Shoup<kSpare>& q, std::uint32_t* data,
                                 const std::uint32_t* from, std::size_t part,
                                 const std::array<Factor, 3>& w) {
    for (std::size_t i = 0; i < part; i += 2 * kLanes) {
      Pair x[4];
      for (std::size_t k = 0; k < 4; ++k) x[k] = load_pair(from + k * part + i);
      for (const bool whole_block : {!kInverse, kInverse}) {
        if (whole_block) {
          q.template butterfly<kInverse, kUnit>(x[0], x[2], w[0], w[0]);
          q.template butterfly<kInverse, kUnit>(x[1], x[3], w[0], w[0]);
        } else {
          q.template butterfly<kInverse, kUnit>(x[0], x[1], w[1], w[1]);
          q.template butterfly<kInverse>(x[2], x[3], w[2], w[2]);
        }
      }
      for (std::size_t k = 0; k < 4; ++k) store_pair(x[k], data + k * part + i);
    }
  }

  // Splits each block into 2 or 4 `parts`.
  HWY_NOINLINE void split(Blocks blocks, const std::uint32_t* from, std::size_t parts) {
    const Shoup<kSpare> q(outer_.prime());
    const auto outer = outer_.run(blocks.first, blocks.count);
    const auto inner = parts == 2 ? outer : inner_.run(2 * blocks.first, 2 * blocks.count);
    const std::size_t part = blocks.length / parts;
    std::uint32_t* data = blocks.data;
    for (std::size_t i = 0; i < blocks.count; ++i, data += blocks.length, from += blocks.length) {
      const bool unit = blocks.first + i == 0;
      if (parts == 2) {
        const Factor w = outer.factor(i);
        unit ? halve<true>(q, data, from, part, w) : halve<false>(q, data, from, part, w);
      } else {
        const std::array w{outer.factor(i), inner.factor(2 * i), inner.factor(2 * i + 1)};
        unit ? quarter<true>(q, data, from, part, w) : quarter<false>(q, data, from, part, w);
      }
    }
  }

  // The levels of blocks of two vectors: the first only, or with kEnd = kLanes all of them. Then
  // interleaving the two vectors after each level lines up the next level's partners, and after the
  // last one restores the order. A level has kPeriod twiddles in each block.
  template <std::size_t kEnd, std::size_t kPeriod = 1>
  HWY_INLINE void last_levels(Blocks blocks) {
    if constexpr (kInverse && kPeriod < kEnd) last_levels<kEnd, 2 * kPeriod>(blocks);
    const Shoup<kSpare> q(outer_.prime());
    const auto twiddles = outer_.run(blocks.first * kPeriod, blocks.count * kPeriod);
    for (std::size_t i = 0; i < blocks.count; i += 2) {
      std::uint32_t* at = blocks.data + 2 * i * kLanes;
      Pair u;
      Pair v;
      for (std::size_t k = 0; k < 2; ++k) {
        if constexpr (kInverse && kEnd != 0) {
          hn::LoadInterleaved2(Field::Tag(), at + 2 * k * kLanes, u[k], v[k]);
        } else {
          u[k] = Field::load(at + 2 * k * kLanes);
          v[k] = Field::load(at + (2 * k + 1) * kLanes);
        }
      }
      q.template butterfly<kInverse>(u, v, twiddles.factor<kPeriod>(i * kPeriod),
                                     twiddles.factor<kPeriod>((i + 1) * kPeriod));
      // Values must end below q, and spectra below 2q.
      if constexpr (!kInverse && (kPeriod == kEnd || kSpare)) {
        u = q.reduce(u);
        v = q.reduce(v);
      }
      for (std::size_t k = 0; k < 2; ++k) {
        if constexpr (!kInverse && kEnd != 0) {
          hn::StoreInterleaved2(u[k], v[k], Field::Tag(), at + 2 * k * kLanes);
        } else {
          store_pair({u[k], v[k]}, at + 2 * k * kLanes);
        }
      }
    }
    if constexpr (!kInverse && kPeriod < kEnd) last_levels<kEnd, 2 * kPeriod>(blocks);
  }

  TwiddleSource outer_;
  TwiddleSource inner_;
  bool complete_;
};

template <bool kInverse>
void run_block(const NttTables& tables, bool complete, std::uint32_t* data,
               const std::uint32_t* from, std::size_t length, std::size_t block) {
  if (!complete && has_spare_bit(tables.prime.modulus())) {
    WordTransform<kInverse, true>(tables, complete).run(data, from, length, block);
  } else {
    WordTransform<kInverse, false>(tables, complete).run(data, from, length, block);
  }
}

template <bool kComplete>
void forward_kernel(const NttTables& tables, std::uint32_t* data, std::size_t size, Rows source,
                    std::uint32_t bound) {
  // While the upper half of a block is zero, its butterflies only copy the lower half. So every
  // block of this length starts as the source.
  const std::size_t length = std::max(std::bit_ceil(source.length), poly_cpu::kShortestTransform);
  const Modulus prime = tables.prime.modulus();
  const bool spare = !kComplete && has_spare_bit(prime);
  const bool too_large = bound > (spare ? 4 : 2) * prime.prime();
  if (too_large || source.length < length) {
    std::fill(std::copy_n(source.data, source.length, data), data + length, 0);
    source.data = data;
  }
  if (too_large) {
    const Shoup<> q(prime);
    const Factor one = form_factor(prime, prime.one());
    for (std::size_t i = 0; i < source.length; i += 2 * kLanes) {
      store_pair(q.mul(load_pair(data + i), one, one), data + i);
    }
  }
  for (std::size_t block = size / length; block-- > 0;) {
    run_block<false>(tables, kComplete, data + block * length, source.data, length, block);
  }
}

void inverse_kernel(const NttTables& tables, std::uint32_t* data, std::size_t size) {
  run_block<true>(tables, false, data, data, size, 0);
}

void transform_kernel(const NttTables& tables, Rows data, bool inverse) {
  if (inverse) return run_block<true>(tables, true, data.data, data.data, data.length, 0);
  forward_kernel<true>(tables, data.data, data.length, data, tables.prime.modulus().prime());
}

// Spectra are multiplied this many words at a time.
constexpr std::size_t kProductRun = 256;

// Writes each block a, modulo x^L - c, as c a and then a. Its L words from L - j are then x^j a.
HWY_INLINE void unroll_blocks(const Shoup<>& q, std::uint32_t* to, const std::uint32_t* from,
                              std::size_t count, TwiddleSource::Run twiddles) {
  for (std::size_t i = 0; i < count; i += 2 * kLanes) {
    // Two neighbours are the halves of one block, with opposite constants.
    const Factor w = twiddles.factor(i / (2 * kLanes));
    const Pair blocks = load_pair(from + i);
    const Pair plain = q.centre(blocks);
    const Pair wrapped = q.centre(q.mul(blocks, w, w));
    store_pair({wrapped[0], plain[0]}, to + 2 * i);
    store_pair({hn::Sub(Field::splat(0), wrapped[1]), plain[1]}, to + 2 * (i + kLanes));
  }
}

// The product of an unrolled block and a centred one.
HWY_INLINE Words block_product(const Field& field, const Shoup<>& q, const std::uint32_t* unrolled,
                               const std::uint32_t* block) {
  // So many centred products are below q 2^32 in magnitude, as folded sums are.
  constexpr std::size_t kTerms = std::min<std::size_t>(kLanes, 8);
  Words total = Field::splat(0);
  for (std::size_t first = 0; first < kLanes; first += kTerms) {
    auto sums = Field::no_sums();
    for (std::size_t j = first; j < first + kTerms; ++j) {
      const Words factor = Field::splat(block[j]);
      const std::uint32_t* window = unrolled + kLanes - j;
      Field::accumulate(sums, Field::load(window), Field::load(window + 1), factor, factor);
    }
    total = first == 0 ? field.reduce(sums) : q.reduce(hn::Add(total, field.reduce(sums)));
  }
  return total;
}

void spectra_kernel(const NttTables& tables, const Convolution& job, std::uint32_t* spectra,
                    std::size_t distance) {
  const Field field(tables.prime.modulus());
  const Shoup<> q(tables.prime.modulus());
  TwiddleSource source(tables, false);
  const std::size_t leaf = std::min(job.size, kLeafLength);
  const std::size_t run = std::min(job.size, kProductRun);
  const unsigned lefts = job.rows * job.inner;
  HWY_ALIGN std::uint32_t ready[2 * Convolution::kMaxEntries][2 * kProductRun + kLanes];
  TwiddleSource::Run twiddles{};
  for (std::size_t done = 0; done < job.size; done += run) {
    if (done % leaf == 0) twiddles = source.run(done / (2 * kLanes), leaf / (2 * kLanes));
    for (unsigned operand = 0; operand < job.operands(); ++operand) {
      const std::uint32_t* from = spectra + operand * distance + done;
      if (operand >= lefts) {
        unroll_blocks(q, ready[operand], from, run, twiddles);
        ready[operand][2 * run] = 0;  // The last window's odd lanes reach this word.
        continue;
      }
      for (std::size_t i = 0; i < run; i += 2 * kLanes) {
        store_pair(q.centre(load_pair(from + i)), ready[operand] + i);
      }
    }
    twiddles = {twiddles.values + run / (2 * kLanes), twiddles.quotients + run / (2 * kLanes)};
    for (unsigned output = 0; output < job.outputs(); ++output) {
      std::uint32_t* to = spectra + output * distance + done;
      for (unsigned term = 0; term < job.inner; ++term) {
        const std::uint32_t* left = ready[job.left_operand(output, term)];
        const std::uint32_t* right = ready[job.right_operand(output, term)];
        for (std::size_t i = 0; i < run; i += kLanes) {
          const Words product = block_product(field, q, right + 2 * i, left + i);
          Field::store(term == 0 ? product : q.reduce(hn::Add(product, Field::load(to + i))),
                       to + i);
        }
      }
    }
  }
}

// A pass for each digit keeps the chains of dependent instructions short.
void recombine_kernel(const Recombination& crt, std::uint32_t* out, const std::uint32_t* residues,
                      std::size_t distance, std::size_t count) {
  constexpr std::size_t kRun = 512;
  const Field field(crt.field);
  HWY_ALIGN std::uint32_t digits[kMaxCrtPrimes][kRun];
  for (std::size_t done = 0; done < count; done += kRun) {
    const std::size_t run = std::min(kRun, count - done);
    for (unsigned i = 0; i < crt.count; ++i) {
      const Shoup<> q(crt.primes[i]);
      const Factor own = form_factor(crt.primes[i], crt.own[i]);
      for (std::size_t k = 0; k < run; k += 2 * kLanes) {
        store_pair(q.reduce(q.mul(load_pair(residues + i * distance + done + k), own, own)),
                   digits[i] + k);
      }
      for (unsigned j = 0; j < i; ++j) {
        const Factor earlier = form_factor(crt.primes[i], crt.primes[i].neg(crt.earlier[i][j]));
        for (std::size_t k = 0; k < run; k += 2 * kLanes) {
          const Pair term = q.reduce(q.mul(load_pair(digits[j] + k), earlier, earlier));
          store_pair(q.add(load_pair(digits[i] + k), term), digits[i] + k);
        }
      }
    }
    // The first weight is 1, and two products of 31-bit magnitudes leave room for that digit.
    Words weights[kMaxCrtPrimes];
    for (unsigned i = 0; i < kMaxCrtPrimes; ++i)
      weights[i] = field.centre(Field::splat(crt.weight[i]));
    for (std::size_t k = 0; k < run; k += kLanes) {
      auto sums = Field::no_sums();
      for (unsigned i = 0; i < kMaxCrtPrimes && i < crt.count; ++i) {
        const Words digit = Field::load(digits[i] + k);
        Field::accumulate(sums, digit, Field::odd_lanes(digit), weights[i], weights[i]);
      }
      field.fold(sums);
      Field::store(field.reduce(sums), digits[0] + k);
    }
    std::copy_n(digits[0], run, out + done);
  }
}

constexpr poly_cpu::NttLoops kNttLoops{kLanes,         transform_kernel, forward_kernel<false>,
                                       spectra_kernel, inverse_kernel,   recombine_kernel};
const poly_cpu::NttLoops* transforms() { return &kNttLoops; }

}  // namespace
}  // namespace camelot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camelot::detail {
namespace {

poly_cpu::Twiddles make_twiddles(const NttPrime& ntt_prime, std::size_t count, bool inverse) {
  const Modulus prime = ntt_prime.modulus();
  // Vector loads run past the last entry.
  std::vector<std::uint32_t> forms(count + poly_cpu::kOverread);
  std::vector<std::uint32_t> values(forms.size());
  const auto scale = [&](std::uint32_t* out, std::size_t length, std::uint32_t factor) {
    poly_cpu::word_loops().map(prime, ElementOp::multiply, {out, length, 1},
                               {forms.data(), length, 1}, {&factor, length, 0}, 1);
  };
  forms[0] = prime.one();
  for (std::size_t known = 1; known < count; known *= 2) {
    scale(forms.data() + known, known, ntt_prime.twiddle(known, inverse));
  }
  scale(values.data(), count, 1);
  for (auto& form : forms) form = HWY_STATIC_DISPATCH(shoup_quotient)(prime, form);
  return {std::move(values), std::move(forms)};
}

}  // namespace

HWY_EXPORT(transforms);
const poly_cpu::NttLoops& poly_cpu::ntt_loops() { return *HWY_DYNAMIC_DISPATCH(transforms)(); }

poly_cpu::NttTables::NttTables(const NttPrime& ntt_prime, std::size_t longest)
    : prime(ntt_prime),
      reach(std::min(longest, kLeafLength)),
      forward(make_twiddles(prime, reach / 2, false)),
      inverse(make_twiddles(prime, reach / 2, true)) {}

}  // namespace camelot::detail
#endif
