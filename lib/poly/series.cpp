// Both series come from x g' = g (x f'), where g = exp(f).
#include "camelot/poly/series.hpp"

#include "core/text.hpp"
#include "field/any_field.hpp"
#include "poly/ring.hpp"

namespace camelot::detail {
namespace {

// Throws InvalidArgument unless the series exists.
void require_series(const Request& request, Input f, std::size_t terms, unsigned constant) {
  const AnyField field(request.field);
  const Natural found = f.size == 0 ? 0 : field.value(field.load(f.words));
  if (found != constant) {
    refuse(request, text("the series does not exist: the constant term must be {}, got {}",
                         constant, to_string(found)));
  }
  if (field.prime() < terms) {
    refuse(request, text("the series does not exist to {0} terms modulo {1}: the term of x^{1} "
                         "would divide by {1}",
                         terms, to_string(field.prime())));
  }
  require_at_most(request, "the number of terms", terms, kMaxLength);
}

// x f'.
Array times_exponents(Engine& engine, Rows f) {
  Array scaled = engine.allocate(f.length);
  if (f.length != 0) engine.ramp(scaled, 0, 1);
  engine.multiply(scaled, scaled, f);
  return scaled;
}

// Divides the terms from x^first on by their exponents. A constant term becomes 0.
void divide_by_exponents(Engine& engine, Rows terms, std::size_t first) {
  const Array inverses = engine.allocate(terms.length);
  engine.ramp(inverses, static_cast<std::uint32_t>(first), 1);
  engine.invert(inverses, inverses);
  engine.multiply(terms, terms, inverses);
}

// Newton's iteration, g += g (f - log g), with 1 / g kept up as it goes.
void exponential(Engine& engine, Rows g, Rows f) {
  const Array slope = times_exponents(engine, f);
  const Array inverse = engine.allocate(g.length);
  engine.ramp(g.first(1), 1, 0);
  engine.ramp(inverse.first(1), 1, 0);
  for (std::size_t known = 1; known < g.length; known *= 2) {
    const Rows next = g.slice(known, known);
    const std::size_t half = known / 2;
    if (known > 1 && next.length > half) {
      extend_inverse(engine, inverse.slice(half, next.length - half), inverse.first(half),
                     g.first(known));
    }
    const Array error = engine.allocate(next.length);
    multiply_window(engine, next, slope, g.first(known), known);
    multiply_window(engine, error, next, inverse);
    divide_by_exponents(engine, error, known);
    multiply_window(engine, next, error, g.first(known));
  }
}

}  // namespace

void erased_log_series(const Request& request, Input f, std::size_t terms, const Output& series) {
  require_series(request, f, terms, 1);
  const Call call(request, product_demand(3 * terms));
  if (terms == 0) return;
  const Array given = call.read({f.words, std::min(f.size, terms)});
  call.produce(series, terms, [&](Rows result) {
    divide_series(call.engine(), result, times_exponents(call.engine(), given), given);
    divide_by_exponents(call.engine(), result, 0);
  });
}

void erased_exp_series(const Request& request, Input f, std::size_t terms, const Output& series) {
  require_series(request, f, terms, 0);
  const Call call(request, product_demand(4 * terms));
  if (terms == 0) return;
  const Array given = call.read({f.words, std::min(f.size, terms)});
  call.produce(series, terms, [&](Rows result) { exponential(call.engine(), result, given); });
}

}  // namespace camelot::detail
