// For primes of up to 64 bits, all but the shortest of these run on vectors. Euclid's plain steps
// go two at a time and multiply by leading coefficients, so that they need one inverse in all. A
// context that demands the GPU or sets a memory budget takes none of these ways.
#include "poly/short_inputs.hpp"

#include "core/execution.hpp"
#include "poly/cpu/row_loops.hpp"
#include "poly/host_euclid.hpp"

namespace camelot::detail {
namespace {

// The most products of elements, in fields of one word, of two, and of more. Past these an
// engine's vectors or transforms repay its making.
using Limits = std::array<std::size_t, 3>;
constexpr Limits kMultiplyLimits{400, 1200, 2000};
constexpr Limits kQuoremLimits{5000, 100000, 8000};
constexpr Limits kEvaluateLimits{600, 4000, 1000};
constexpr Limits kVectorQuoremLimits{
    70000, poly_cpu::Division::kMostLimbTerms * poly_cpu::Division::kMostLimbTerms, 0};
constexpr Limits kVectorEvaluateLimits{200000, 1500000, 0};
constexpr Limits kGcdLimits{4000000, 2000000, 40000};

bool is_short(const Request& request, std::size_t a, std::size_t b, const Limits& limits) {
  const Context& context = request.context;
  if (request.device_data || context.device == Device::gpu || context.memory_budget != 0)
    return false;
  if (a == 0 || b == 0 || a * b > limits[std::min<std::size_t>(request.field.words, 3) - 1])
    return false;
  check_cancelled(context);
  return true;
}

// Coefficient k of a * b.
template <class Arithmetic>
auto coefficient(const Arithmetic& field, Input a, Input b, std::size_t k) {
  typename Arithmetic::Sum sum{};
  const std::size_t end = std::min(k + 1, b.size);
  for (std::size_t j = k < a.size ? 0 : k + 1 - a.size; j < end; ++j) {
    field.accumulate(sum, field.load(a.words, k - j), field.load(b.words, j));
  }
  return field.total(sum);
}

}  // namespace

bool short_multiply(const Request& request, Input a, Input b, const Output& product) {
  if (!is_short(request, a.size, b.size, kMultiplyLimits)) return false;
  const std::size_t length = a.size + b.size - 1;
  std::uint32_t* out = product(length);
  with_host_arithmetic(request.field, [=](const auto field) {
    for (std::size_t k = 0; k < length; ++k) field.store(out, k, coefficient(field, a, b, k));
  });
  return true;
}

bool short_quorem(const Request& request, Input a, Input b, const Output& quotient,
                  const Output& remainder) {
  const std::size_t length = a.size < b.size ? 0 : a.size - b.size + 1;
  const bool vectors = std::min(length, b.size) >= 24 && poly_cpu::has_vector_rows(request.field);
  if (!is_short(request, length, b.size, vectors ? kVectorQuoremLimits : kQuoremLimits))
    return false;
  std::vector<std::uint32_t> unwanted(quotient ? 0 : length * request.field.words);
  std::uint32_t* whole = quotient ? quotient(length) : unwanted.data();
  std::uint32_t* rest = remainder ? remainder(b.size - 1) : nullptr;
  if (vectors) {
    poly_cpu::vector_divide(request.field, {a, b, whole, rest});
    return true;
  }
  with_host_arithmetic(request.field, [=](const auto field) {
    // Without its leading coefficient, b meets only the terms of the quotient that are known.
    const auto left_over = [&](std::size_t k) {
      return field.raw.sub(field.load(a.words, k),
                           coefficient(field, {whole, length}, {b.words, b.size - 1}, k));
    };
    const auto inverse = field.lift(field.inv(field.load(b.words, b.size - 1)));
    for (std::size_t k = length; k-- > 0;) {
      field.store(whole, k, field.raw.mul(left_over(k + b.size - 1), inverse));
    }
    for (std::size_t k = 0; rest != nullptr && k + 1 < b.size; ++k)
      field.store(rest, k, left_over(k));
  });
  return true;
}

bool short_evaluate(const Request& request, Input f, Input points, const Output& values) {
  // Vectors need points to fill them.
  const bool vectors = points.size >= (request.field.words == 1 ? 24 : 8) &&
                       f.size <= 8 * points.size && poly_cpu::has_vector_rows(request.field);
  if (!is_short(request, f.size, points.size, vectors ? kVectorEvaluateLimits : kEvaluateLimits))
    return false;
  std::uint32_t* out = values(points.size);
  if (vectors) {
    poly_cpu::vector_evaluate(request.field, {f, points, out});
    return true;
  }
  with_host_arithmetic(request.field, [=](const auto field) {
    for (std::size_t i = 0; i < points.size; ++i) {
      const auto x = field.lift(field.load(points.words, i));
      auto value = field.load(f.words, f.size - 1);
      for (std::size_t k = f.size - 1; k-- > 0;) {
        value = field.raw.add(field.raw.mul(value, x), field.load(f.words, k));
      }
      field.store(out, i, value);
    }
  });
  return true;
}

bool short_gcd(const Request& request, Input a, Input b, const Output& divisor) {
  if (!is_short(request, a.size, b.size, kGcdLimits)) return false;
  if (a.size > 4 * b.size + 64 || b.size > 4 * a.size + 64) return false;  // Division is quicker.
  const auto words = static_cast<std::ptrdiff_t>(request.field.words);
  const std::size_t steps = a.size + b.size - 1;
  std::vector<std::uint32_t> store(2 * steps * words);
  const auto from_top = [&](Input from, std::uint32_t* to) {
    for (std::size_t i = 0; i < from.size; ++i) {
      std::copy_n(from.words + (from.size - 1 - i) * words, words, to + i * words);
    }
    return Rows{to, steps, words};
  };
  EuclidSteps job{
      from_top(b, store.data()),
      from_top(a, store.data() + steps * words),
      {},
      {static_cast<std::ptrdiff_t>(b.size) - 1, static_cast<std::ptrdiff_t>(a.size) - 1}};
  job.last = job.f;
  const Degrees after = any_euclid_steps(request.field, job);
  const auto length = static_cast<std::size_t>(after.f) + 1;
  from_top({job.last.data, length}, divisor(length));
  return true;
}

}  // namespace camelot::detail
