#include "certify/rounds/rounds.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace camelot::detail {
namespace {

RoundSums sum_pairs(Field127 field, const Element127* t, const Element127* m, std::size_t length) {
  ProductSum at0, at2;
  for (std::size_t i = 0; i < length; i += 2) {
    if ((t[i] | t[i + 1]) == 0) continue;
    at0.add(t[i], m[i]);
    at2.add(field.doubled_less(t[i + 1], t[i]), field.doubled_less(m[i + 1], m[i]));
  }
  return {field.reduce(at0), field.reduce(at2)};
}

// Leaves the result in the first half.
void fold_pairs(Field127 field, Element127* values, std::size_t length, Element127 r) {
  for (std::size_t i = 0; i < length; i += 2) {
    const Element127 even = values[i], odd = values[i + 1];
    values[i / 2] = even == odd ? even : field.line(even, odd, r);
  }
}

}  // namespace

void eq_table(Field127 field, const Elements127& point, std::span<Element127> table,
              const Context& context) {
  table[0] = 1;
  std::size_t filled = 1;
  for (const Element127 r : point) {
    parallel_ranges(context, filled, kElementGrain, [=](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const Element127 whole = table[i], odd = field.mul(whole, r);
        table[filled + i] = odd;
        table[i] = field.sub(whole, odd);
      }
    });
    filled *= 2;
  }
}

void multiply_each(Field127 field, const Elements127& values, const Elements127& factors,
                   Elements127& result, const Context& context) {
  parallel_ranges(context, values.size(), kElementGrain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      result[i] = values[i] <= 1 ? values[i] * factors[i] : field.mul(values[i], factors[i]);
    }
  });
}

void multiply_each(Field127 field, const Elements127& values, Element127 factor,
                   Elements127& result, const Context& context) {
  parallel_ranges(context, values.size(), kElementGrain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      result[i] = values[i] == 0 || factor == 1 ? values[i] : field.mul(values[i], factor);
    }
  });
}

FoldedProduct prove_product(Transcript& transcript, std::span<Element127> t,
                            std::span<Element127> m, const Context& context) {
  const Field127 field = transcript.field();
  FoldedProduct result;
  // Each block folds within its own memory until it is one entry, so threads never meet.
  while (t.size() > 1) {
    const std::size_t block = std::min(t.size(), kElementGrain), blocks = t.size() / block;
    std::vector<RoundSums> parts(blocks);
    for (std::size_t length = block; length != 0; length /= 2) {
      const auto step = [&](std::size_t b, unsigned) {
        for (Element127* values : {&t[b * block], &m[b * block]}) {
          if (length != block) fold_pairs(field, values, 2 * length, result.point.back());
        }
        if (length != 1) parts[b] = sum_pairs(field, &t[b * block], &m[b * block], length);
      };
      parallel_for(context, blocks, step);
      if (length == 1) break;
      RoundSums sums;
      for (const RoundSums& part : parts) sums = add_sums(field, sums, part);
      result.point.push_back(transcript.challenge(sums));
    }
    for (std::span<Element127>* values : {&t, &m}) {
      for (std::size_t b = 0; b < blocks; ++b) (*values)[b] = (*values)[b * block];
      *values = values->first(blocks);
    }
  }
  result.t = t[0];
  return result;
}

}  // namespace camelot::detail
