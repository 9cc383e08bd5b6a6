// Engine::euclid_steps() as a pipeline of warps.
//
// After n steps, z^n (F, G) is M times the first pair. So that pair and each column of M are a pair
// (A, B) which a step takes to (z A, B - c A), and coefficients only ever move up. Each warp keeps
// a strip of one pair in registers. For a step it needs B[n] of the first pair, the *lead*, and the
// coefficient that leaves the strip below. Both come through global memory, from earlier blocks.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/integer.hpp"
#include "field/arithmetic.hpp"
#include "poly/engine.hpp"

namespace camelot::detail::poly_gpu {

inline constexpr unsigned kStripThreads = 32;
inline constexpr int kOwned = 2;  // Adjacent coefficients of A, and of B, in a thread.
inline constexpr unsigned kStripLength = kStripThreads * kOwned;
inline constexpr unsigned kStepGroup = 4;  // Steps are taken this many at a time.

// A field below 2^31, where a sum of two products needs only one reduction.
struct ShortWordArithmetic : WordArithmetic {
  using WordArithmetic::WordArithmetic;
};

// The raw a b + c d.
template <class Arithmetic, class Element>
__device__ __forceinline__ Element two_products(const Arithmetic& field, Element a, Element b,
                                                Element c, Element d) {
  if constexpr (std::is_same_v<Arithmetic, ShortWordArithmetic>) {
    const std::uint64_t sum = std::uint64_t{a} * b + std::uint64_t{c} * d;
    const Element quotient = static_cast<Element>(sum) * (0 - field.raw.prime_inverse());
    const Element high = (sum + std::uint64_t{quotient} * field.raw.prime()) >> 32;
    return __viaddmin_u32(high, 0 - field.raw.prime(), high);
  } else {
    return field.raw.add(field.raw.mul(a, b), field.raw.mul(c, d));
  }
}

// A row of leads, and a row for each strip of what leaves it, with an entry for each step.
template <class Element>
struct EuclidLinks {
  static constexpr Element kAbsent = ~Element{};  // Every entry at first, and no element.

  explicit EuclidLinks(std::size_t most_steps)
      : steps(round_up(most_steps, kStepGroup)), strips(steps / kStripLength + 1) {}

  [[nodiscard]] unsigned blocks() const { return 3 * strips; }
  [[nodiscard]] std::size_t entries() const { return std::size_t{1 + blocks()} * steps; }

  unsigned steps;
  unsigned strips;  // Of each pair.
  volatile Element* data = nullptr;
};

// An inversion would take ten times as long as a step, so a step scales B instead. With no branch,
// the strips of the first pair take every step, and those of M treat the leads after the last as 0.
template <class Arithmetic, bool kOfMatrix>
class EuclidStrip {
  using Element = typename Arithmetic::Element;
  using Links = EuclidLinks<Element>;

 public:
  __device__ EuclidStrip(const Arithmetic& field, const EuclidSteps& job, const Links& links)
      : field_(field), job_(job), links_(links) {
#pragma unroll
    for (int k = 0; k < kOwned; ++k) {
      const unsigned i = first_ + threadIdx.x * kOwned + k;
      if constexpr (kOfMatrix) {
        a_[k] = i == 0 && column() == 0 ? field.one() : 0;
        b_[k] = i == 0 && column() == 1 ? field.one() : 0;
      } else {
        a_[k] = i < job.f.length ? field.load(job.f.data, i) : 0;
        b_[k] = i < job.f.length ? field.load(job.g.data, i) : 0;
      }
    }
  }

  // Takes the steps whose leads earlier strips find, as they arrive. A lane fetches for one step.
  __device__ __forceinline__ void follow() {
    const unsigned end = kOfMatrix ? links_.steps : first_;
    const volatile Element* below = leaving_ - links_.steps;
    Element next_lead;
    Element next_entering;
    const auto fetch = [&](unsigned step) {
      next_lead = Links::kAbsent;
      next_entering = 0;
      if (step < end) next_lead = links_.data[step];
      if (step < end && first_ != 0) next_entering = below[step];
    };
    fetch(threadIdx.x);
    for (unsigned done = 0; done < end;) {
      const Element leads = next_lead;
      const Element entering = next_entering;
      const unsigned absent =
          __ballot_sync(~0U, leads == Links::kAbsent || entering == Links::kAbsent);
      const unsigned ready = __clz(__brev(absent)) / kStepGroup * kStepGroup;
      fetch(done + ready + threadIdx.x);
      for (unsigned lane = 0; lane < ready; lane += kStepGroup, done += kStepGroup) {
        volatile Element* leaving = leaving_ + done;
#pragma unroll
        for (unsigned k = 0; k < kStepGroup; ++k) {
          step(leaving[k], __shfl_sync(~0U, leads, lane + k), __shfl_sync(~0U, entering, lane + k));
        }
      }
    }
  }

  // Takes the steps whose leads are in this strip.
  __device__ __forceinline__ void lead() {
    const unsigned count = min(unsigned{kStripLength}, links_.steps - first_);
    for (unsigned done = 0; done < count; done += kStepGroup) {
      volatile Element* leads = links_.data + (first_ + done);
      volatile Element* leaving = leaving_ + (first_ + done);
#pragma unroll
      for (unsigned k = 0; k < kStepGroup; ++k) {
        const Element lead = __shfl_sync(~0U, b_[k % kOwned], done / kOwned + k / kOwned);
        if (threadIdx.x == 0) leads[k] = lead;
        step(leaving[k], lead, 0);
      }
    }
  }

  // Takes out the scales, and the shifts of the steps after the last.
  __device__ __forceinline__ void finish(Degrees* after) const {
    const unsigned idle = links_.steps - (job_.f.length - left_);
    if (blockIdx.x == links_.strips && threadIdx.x == 0) *after = {f_, g_ + static_cast<int>(idle)};
    const Element inverse = field_.inv(times(field_, a_scale_, b_scale_));
    const auto store = [&](unsigned entry, unsigned i, Element x, Element other_scale) {
      if (i > job_.f.length) return;
      field_.store(job_.matrix.at(entry, i), 0,
                   times(field_, x, times(field_, inverse, other_scale)));
    };
#pragma unroll
    for (int k = 0; k < kOwned; ++k) {
      const unsigned i = first_ + threadIdx.x * kOwned + k;
      // The zeros that the shifts brought in go round to the top.
      store(column(), i - idle + (i < idle ? links_.strips * kStripLength : 0), a_[k], b_scale_);
      store(2 + column(), i, b_[k], a_scale_);
    }
  }

 private:
  [[nodiscard]] __device__ unsigned column() const { return blockIdx.x / links_.strips - 1; }

  // A swap would only change the sign of the new B, which its scale takes instead.
  __device__ __forceinline__ void step(volatile Element& leaving, Element lead, Element entering) {
    if constexpr (kOfMatrix) {
      const bool wanted = g_ >= static_cast<int>(job_.stop) && left_ != 0;
      lead = wanted ? lead : 0;
      left_ -= wanted;
    }
    const bool swap = lead != 0 && g_ < f_;
    const Element top = swap ? b_[kOwned - 1] : a_[kOwned - 1];
    const Element below = __shfl_up_sync(~0U, top, 1);
    if (threadIdx.x == kStripThreads - 1) leaving = top;
    Element moved = threadIdx.x == 0 ? entering : below;
#pragma unroll
    for (int k = 0; k < kOwned; ++k) {
      const Element a = a_[k];
      a_[k] = moved;
      moved = swap ? b_[k] : a;
      b_[k] = two_products(field_, b_[k], minus_lead_, a, lead);
    }
    if constexpr (kOfMatrix) {
      const Element scale = two_products(field_, swap ? a_scale_ : b_scale_,
                                         swap ? lead : minus_lead_, Element{}, Element{});
      a_scale_ = swap ? b_scale_ : a_scale_;
      b_scale_ = scale;
    }
    minus_lead_ = swap ? prime_ - lead : minus_lead_;
    const int reduced = swap ? f_ : g_;
    f_ = swap ? g_ : f_;
    g_ = reduced - 1;
  }

  const Arithmetic& field_;
  const EuclidSteps& job_;
  const Links& links_;
  unsigned first_ = blockIdx.x % links_.strips * kStripLength;
  volatile Element* leaving_ = links_.data + (1 + blockIdx.x) * links_.steps;
  Element a_[kOwned];
  Element b_[kOwned];
  Element prime_ = field_.raw.sub(0, 1) + 1;
  Element minus_lead_ = prime_ - field_.load(job_.f.data, 0);  // Of F.
  Element a_scale_ = field_.one();  // Each row is its scale times Euclid's own.
  Element b_scale_ = field_.one();
  int f_ = static_cast<int>(job_.degrees.f);
  int g_ = static_cast<int>(job_.degrees.g);
  unsigned left_ = job_.f.length;
};

// A block waits only for those before it, which start first.
template <class Arithmetic>
__global__ void __launch_bounds__(kStripThreads)
    euclid_kernel(const Arithmetic field, const EuclidSteps job,
                  const EuclidLinks<typename Arithmetic::Element> links, Degrees* after) {
  if (blockIdx.x < links.strips) {
    EuclidStrip<Arithmetic, false> strip(field, job, links);
    strip.follow();
    strip.lead();
  } else {
    EuclidStrip<Arithmetic, true> strip(field, job, links);
    strip.follow();
    strip.finish(after);
  }
}

}  // namespace camelot::detail::poly_gpu
