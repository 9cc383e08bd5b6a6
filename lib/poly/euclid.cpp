// Euclid's algorithm as a sequence of steps that each remove one coefficient (see EuclidSteps).
// The next n steps depend only on the top n coefficients, so halving n gives a quasi-linear method
// with no special case for long quotients (Bernstein and Yang 2019). The steps keep Euclid's own
// scaling, and the matrices only the coefficients that the degrees allow.
#include "poly/euclid.hpp"

#include <bit>

#include "camelot/poly/gcd.hpp"
#include "field/any_field.hpp"
#include "poly/cpu/row_loops.hpp"
#include "poly/host_euclid.hpp"
#include "poly/ring.hpp"
#include "poly/short_inputs.hpp"

namespace camelot::detail {
namespace {

// Runs of this many base cases or more first look whether there is anything to remove.
constexpr std::size_t kLookAheadBases = 8;

// The matrix of some steps, as four rows, and the degrees they lead to.
struct Transition {
  Array matrix;
  Degrees after;

  [[nodiscard]] std::array<Rows, 4> entries() const {
    return {matrix.row(0), matrix.row(1), matrix.row(2), matrix.row(3)};
  }
};

// The exponent e for which entry (row, column) of the matrix is z^e times a cofactor at 1 / z.
std::ptrdiff_t entry_degree(Degrees before, Degrees after, std::size_t row, std::size_t column) {
  return (column == 0 ? before.g : before.f) - (row == 0 ? after.g : after.f);
}

std::size_t matrix_length(Degrees before, Degrees after) {
  const std::ptrdiff_t steps = before.f + before.g - after.f - after.g;
  const std::ptrdiff_t highest = std::max(before.f, before.g) - std::min(after.f, after.g);
  return static_cast<std::size_t>(std::min(steps, highest)) + 1;
}

Array allocate_rows(Engine& engine, std::size_t rows, std::size_t length) {
  Array array = engine.allocate(rows * length);
  static_cast<Rows&>(array) = array.split(0, length, length);
  return array;
}

// The steps where G is 0, which only shift.
Transition skip_zeros(Engine& engine, std::size_t most, Degrees before, std::ptrdiff_t stop) {
  const auto steps = std::min(most, static_cast<std::size_t>(before.g - stop + 1));
  Array matrix = allocate_rows(engine, 4, steps + 1);
  engine.zero(matrix, 4);
  engine.ramp(matrix.slice(steps), 1, 0);
  engine.ramp(matrix.row(3).first(1), 1, 0);
  return {std::move(matrix), {before.f, before.g - static_cast<std::ptrdiff_t>(steps)}};
}

// Does what Engine::euclid_steps() does, for any number of steps.
Transition take_steps(Engine& engine, Rows f, Rows g, Degrees before, std::ptrdiff_t stop,
                      std::uint32_t* resultant = nullptr) {
  const std::size_t steps = f.length;
  const std::size_t base = engine.cutoffs.euclid_steps;
  if (steps <= base) {
    Array matrix = allocate_rows(engine, 4, steps + 1);
    const Degrees after = engine.euclid_steps({f, g, matrix, before, stop, {}, resultant});
    matrix.length = matrix_length(before, after);
    return {std::move(matrix), after};
  }
  if (steps >= kLookAheadBases * base && engine.find_last(g, false) == 0) {
    Transition skipped = skip_zeros(engine, steps, before, stop);
    if (resultant != nullptr) {
      const AnyField field(engine.field());
      const auto lost = before.g - std::max<std::ptrdiff_t>(skipped.after.g, 0);
      const AnyElement factor = field.pow(field.load(f.data), lost);
      field.store(resultant, 0, field.mul(field.load(resultant), factor));
    }
    return skipped;
  }

  const std::size_t early = base * std::bit_floor((steps - 1) / base);
  Transition first = take_steps(engine, f.first(early), g.first(early), before, stop, resultant);
  if (first.after.g < stop) return first;

  const std::size_t degree = first.matrix.length - 1;
  const Array pair = allocate_rows(engine, 2, steps - early);
  engine.convolve({.size = std::bit_ceil(degree + pair.length),
                   .rows = 2,
                   .inner = 2,
                   .left = first.entries(),
                   .right = {f.slice(early - degree), g.slice(early - degree)},
                   .out = {pair.row(0), pair.row(1)},
                   .first = degree});
  const Transition second =
      take_steps(engine, pair.row(0), pair.row(1), first.after, stop, resultant);

  Transition both{allocate_rows(engine, 4, matrix_length(before, second.after)), second.after};
  const std::size_t longest =
      std::max({both.matrix.length, first.matrix.length, second.matrix.length});
  engine.convolve({.size = std::bit_ceil(longest),
                   .rows = 2,
                   .inner = 2,
                   .columns = 2,
                   .left = second.entries(),
                   .right = first.entries(),
                   .out = both.entries()});
  return both;
}

// Euclid's algorithm after one division, which is quicker than steps for a long quotient.
std::array<Cofactors, 2> divide_first(Engine& engine, Rows a, Rows b, std::size_t stop) {
  const Array quotient = quotient_of(engine, a, b);
  auto pair = euclid_until(engine, b, engine.trimmed(remainder_of(engine, a, b, quotient)), stop);
  for (Cofactors& row : pair) {
    // s b + t (a - quotient b) = t a + (s - t quotient) b.
    const std::size_t length = std::max(row.s.length, row.t.length + quotient.length);
    const Array product = engine.allocate(length);
    multiply_window(engine, product, row.t, quotient);
    Array of_b = engine.copy_of(row.s, length);
    engine.subtract(of_b, of_b, product);
    row.s = std::move(row.t);
    row.t = engine.trimmed(std::move(of_b));
  }
  return pair;
}

}  // namespace

Degrees any_euclid_steps(FieldRef field, const EuclidSteps& job) {
  if (field.words <= 2) return poly_cpu::vector_euclid_steps(field, job);
  return dividing_euclid_steps(HostArithmetic(field), job);
}

Array Cofactors::remainder(Engine& engine, Rows a, Rows b) const {
  Array sum = engine.allocate(length);
  const Array term = engine.allocate(length);
  multiply_window(engine, sum, s, a);
  multiply_window(engine, term, t, b);
  engine.add(sum, sum, term);
  return engine.trimmed(std::move(sum));
}

Demand euclid_demand(std::size_t length) {
  constexpr std::size_t kArrays = 64;  // Twelve transforms for each of three primes, and the data.
  const auto levels = static_cast<std::size_t>(std::bit_width(length));
  return {.time = 4 * levels * length, .memory = kArrays * std::bit_ceil(length)};
}

std::array<Cofactors, 2> euclid_until(Engine& engine, Rows a, Rows b, std::size_t stop) {
  if (b.length <= stop) {
    return {{{engine.constant(1), {}, a.length}, {{}, engine.constant(1), b.length}}};
  }
  if (a.length < b.length || a.length > 2 * b.length) {
    return divide_first(engine, a, b, stop);
  }
  // The divisor f of the first division is b. No step is taken once g's degree is below `stop`.
  const Degrees before{static_cast<std::ptrdiff_t>(b.length) - 1,
                       static_cast<std::ptrdiff_t>(a.length) - 1};
  const std::size_t steps = a.length + b.length - 1 - 2 * stop;
  const Transition all =
      take_steps(engine, engine.copy_of(b.reversed(), steps), engine.copy_of(a.reversed(), steps),
                 before, static_cast<std::ptrdiff_t>(stop));
  const auto cofactor = [&](std::size_t row, std::size_t column) {
    const std::ptrdiff_t degree = entry_degree(before, all.after, row, column);
    Array result =
        engine.allocate(static_cast<std::size_t>(std::max<std::ptrdiff_t>(degree + 1, 0)));
    engine.assign(result.reversed(), all.matrix.row(2 * row + column));
    return engine.trimmed(std::move(result));
  };
  return {{{cofactor(0, 1), cofactor(0, 0), static_cast<std::size_t>(all.after.f + 1)},
           {cofactor(1, 1), cofactor(1, 0), static_cast<std::size_t>(all.after.g + 1)}}};
}

void erased_half_gcd(const Request& request, Input a, Input b, std::size_t degree,
                     const std::array<RemainderOutput, 2>& outputs) {
  const std::size_t length = std::max(a.size, b.size);
  require_at_most(request, "the length", length, kMaxPoints);
  const auto wanted = [](const Output& output) { return static_cast<bool>(output); };
  if (degree == 0 && outputs[0][0] && !outputs[0][1] && !outputs[0][2] &&
      std::ranges::none_of(outputs[1], wanted) && short_gcd(request, a, b, outputs[0][0])) {
    return;
  }
  const Call call(request, euclid_demand(length));
  const Array first = call.read(a);
  const Array second = call.read(b);
  const auto pair = euclid_until(call.engine(), first, second, degree);
  for (std::size_t row = 0; row < 2; ++row) {
    const auto& [value, s, t] = outputs[row];
    if (value) call.write(value, pair[row].remainder(call.engine(), first, second));
    if (s) call.write(s, pair[row].s);
    if (t) call.write(t, pair[row].t);
  }
}

void erased_resultant(const Request& request, Input a, Input b, std::uint32_t* resultant) {
  require_at_most(request, "the length", std::max(a.size, b.size), kMaxPoints);
  Context host = request.context;
  host.device = Device::cpu;
  const Request on_host{request.name, request.field, host, false, {}};
  const Call call(on_host, euclid_demand(std::max(a.size, b.size)));
  Engine& engine = call.engine();
  const AnyField field(request.field);
  AnyElement value{};
  if (a.size != 0 && b.size != 0) {
    value = field.one();
    const std::size_t steps = a.size + b.size - 1;
    const Degrees before{static_cast<std::ptrdiff_t>(a.size) - 1,
                         static_cast<std::ptrdiff_t>(b.size) - 1};
    const Transition all =
        take_steps(engine, engine.copy_of(call.read(a).reversed(), steps),
                   engine.copy_of(call.read(b).reversed(), steps), before, 0, value.data());
    if (all.after.f != 0) value = {};  // They have a common factor.
  }
  field.store(resultant, 0, value);
}

}  // namespace camelot::detail
