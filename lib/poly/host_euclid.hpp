// Engine::euclid_steps() in host memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "poly/primitives.hpp"

namespace camelot::detail {

// The State of run_euclid_steps().
//
// An inverse of a word or a limb takes longer than a row of products on vectors. So with kScales a
// step multiplies G by F[0] instead of dividing by it, and each row keeps the scale that it has
// gathered.
//
// combine(scale, factor, later) gives a function of (target, source, count), which replaces `count`
// elements by the raw target * scale - source * (factor + later z). It may run on to the end of a
// vector. Without kScales the scale is 1, `later` is 0, and the factor is an element, not lifted.
template <bool kScales, class Arithmetic, class Combine>
class HostEuclid {
  using Element = typename Arithmetic::Element;

 public:
  HostEuclid(const Arithmetic& field, const EuclidSteps& job, const Combine& combine)
      : field_(field),
        job_(job),
        combine_(combine),
        store_(6 * room() + job.f.step),
        f_(start(job.f, 0)),
        g_(start(job.g, 1)) {}

  [[nodiscard]] bool g_leads() const { return lead(g_) != Element{}; }

  void swap_rows() {
    std::swap(f_, g_);
    std::swap(degrees_.f, degrees_.g);
    if constexpr (!kScales) inverse_ = field_.inv(lead(f_));
    if (degrees_.f % 2 == 1 && degrees_.g % 2 == 1) numerator_ = field_.raw.sub({}, numerator_);
  }

  void eliminate(std::size_t count) {
    Element scale = kScales ? lead(f_) : field_.one();
    Element factor = kScales ? lead(g_) : times(field_, lead(g_), inverse_);
    Element later{};
    // If the next step will not swap, this one does its work too, in three products for four.
    const bool two = kScales && left_ > 1 && degrees_.g > std::max(degrees_.f, job_.stop);
    if (two) {
      later = field_.raw.sub(field_.raw.mul(scale, field_.load(g_.coefficients, 1)),
                             field_.raw.mul(factor, field_.load(f_.coefficients, 1)));
      factor = field_.raw.mul(factor, scale);
      scale = field_.raw.square(scale);
    }
    if constexpr (kScales) {
      g_.scale = field_.raw.mul(g_.scale, scale);
      count = std::max(count, std::min<std::size_t>(left_, degrees_.g + 1));
    }
    const auto apply = combine_(scale, factor, later);
    apply(g_.coefficients, f_.coefficients, count);
    if (job_.matrix.length == 0) return;
    g_.length = std::max(g_.length, f_.length + (two ? 1 : 0));
    // A cofactor's degree is at most what the pair has lost.
    const std::size_t lost = std::max(job_.degrees.f, job_.degrees.g) - degrees_.f;
    for (const int column : {0, 1})
      apply(g_.matrix[column], f_.matrix[column], std::min(g_.length, lost + 1));
  }

  void shift() {
    --left_;
    if (--degrees_.g >= 0 && job_.resultant != nullptr) {
      numerator_ = field_.raw.mul(numerator_, lead(f_));
      denominator_ = field_.raw.mul(denominator_, f_.scale);
    }
    g_.coefficients += job_.f.step;
    for (auto& entry : f_.matrix) entry -= job_.f.step;
    ++f_.length;
  }

  // Writes the job's results.
  void finish() const {
    if (job_.resultant != nullptr) {
      const Element factor = times(field_, numerator_, field_.inv(denominator_));
      field_.store(job_.resultant, 0, times(field_, field_.load(job_.resultant, 0), factor));
    }
    if (job_.matrix.length == 0) {
      const Multiple last{job_.last.data, f_.coefficients, job_.f.length, false};
      return run_multiple(field_, last, field_.inv(f_.scale));
    }
    const Element both = field_.inv(times(field_, f_.scale, g_.scale));
    for (int i = 0; i < 4; ++i) {
      const Multiple entry{job_.matrix.at(i, 0), (i < 2 ? f_ : g_).matrix[i % 2], job_.f.length + 1,
                           false};
      run_multiple(field_, entry, times(field_, both, (i < 2 ? g_ : f_).scale));
    }
  }

 private:
  struct Row {
    std::uint32_t* coefficients;
    std::array<std::uint32_t*, 2> matrix;
    std::size_t length;  // A bound on those of the two entries.
    Element scale;       // The row is this times Euclid's own.
  };

  // Shifts move pointers, so each array has zeros to move into on both sides.
  [[nodiscard]] std::size_t room() const {
    constexpr std::size_t kVectorWords = 16;
    return (2 * job_.f.length + 1) * job_.f.step + kVectorWords;
  }
  Row start(Rows from, std::size_t index) {
    const std::size_t size = job_.f.length * job_.f.step;
    std::uint32_t* first = store_.data() + job_.f.step + 3 * index * room();
    const Row row{first, {first + room() + size, first + 2 * room() + size}, 1, field_.one()};
    std::copy_n(from.data, size, first);
    field_.store(row.matrix[index], 0, field_.one());
    return row;
  }
  [[nodiscard]] Element lead(const Row& row) const { return field_.load(row.coefficients, 0); }

  Arithmetic field_;
  const EuclidSteps& job_;
  const Combine& combine_;
  std::vector<std::uint32_t> store_;
  Row f_;
  Row g_;
  Degrees degrees_ = job_.degrees;
  std::size_t left_ = job_.f.length;
  Element inverse_ = kScales ? Element{} : field_.inv(lead(f_));
  // Of what the resultant has lost. The constants that their raw products lack cancel.
  Element numerator_ = field_.one();
  Element denominator_ = field_.one();
};

template <bool kScales, class Arithmetic, class Combine>
Degrees host_euclid_steps(const Arithmetic& field, const EuclidSteps& job, const Combine& combine) {
  HostEuclid<kScales, Arithmetic, Combine> state(field, job, combine);
  const Degrees after = run_euclid_steps(state, job);
  state.finish();
  return after;
}

// With an inverse at each swap, for a field whose products are too slow to take twice as many.
template <class Arithmetic>
Degrees dividing_euclid_steps(const Arithmetic& field, const EuclidSteps& job) {
  using Element = typename Arithmetic::Element;
  const auto combine = [&](const Element& /*one*/, const Element& factor, const Element& /*zero*/) {
    return [&](std::uint32_t* target, const std::uint32_t* source, std::size_t count) {
      run_multiple(field, {target, source, count, true}, factor);
    };
  };
  return host_euclid_steps<false>(field, job, combine);
}

// In a field of any width.
[[nodiscard]] Degrees any_euclid_steps(FieldRef field, const EuclidSteps& job);

}  // namespace camelot::detail
