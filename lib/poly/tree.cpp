#include "poly/tree.hpp"

#include <bit>

#include "camelot/poly/points.hpp"
#include "core/execution.hpp"
#include "core/integer.hpp"
#include "poly/ring.hpp"
#include "poly/short_inputs.hpp"

namespace camelot::detail {
namespace {

// a[i] = a[0] * ... * a[i], in 2 log n batched steps (Brent and Kung 1982).
void running_products(Engine& engine, Rows a) {
  if (a.length < 2) return;
  const Rows odd = a.slice(1).every(2);
  engine.multiply(odd, odd, a.every(2));
  running_products(engine, odd);
  const Rows even = a.slice(2).every(2);
  engine.multiply(even, even, odd);
}

bool equally_spaced(Engine& engine, Rows points) {
  const Array gaps = engine.allocate(points.length - 1);
  engine.subtract(gaps, points.slice(1), points);
  const Array changes = engine.allocate(gaps.slice(1).length);
  engine.subtract(changes, gaps.slice(1), gaps);
  return engine.find_last(changes, false) == 0;
}

// With spacing d, weight i is (i! d^i) ((n - 1 - i)! (-d)^(n - 1 - i)).
Array equally_spaced_weights(Engine& engine, Rows points) {
  const Array factorials = engine.allocate(points.length);
  engine.subtract(factorials, points, points.repeated(points.length));
  engine.ramp(factorials.first(1), 1, 0);
  running_products(engine, factorials);
  Array weights = engine.allocate(points.length);
  engine.multiply(weights, factorials, factorials.reversed());
  const Rows negative = weights.reversed().slice(1).every(2);
  engine.negate(negative, negative);
  return weights;
}

// Evaluation that picks between Horner's rule and a tree.
Array evaluate_at(Engine& engine, Rows f, Rows points) {
  if (points.length == 0) return {};
  // Horner's rule is batched over the points, so it needs enough of them.
  if (f.length > std::min(engine.cutoffs.horner, points.length)) {
    return PointTree(engine, points).evaluate(f);
  }
  Array values = engine.copy_of({}, points.length);
  for (std::size_t i = f.length; i-- > 0;) {
    check_cancelled(engine.context());
    engine.multiply(values, values, points);
    engine.add(values, values, f.slice(i).repeated(points.length));
  }
  return values;
}

}  // namespace

Demand PointTree::demand(std::size_t points) {
  constexpr std::size_t kWorkingArrays = 20;
  const auto levels = static_cast<std::size_t>(std::bit_width(points));
  return {.time = 2 * levels * points, .memory = (levels + kWorkingArrays) * std::bit_ceil(points)};
}

std::size_t PointTree::nodes(std::size_t size) const { return ceil_div(points_.length, size); }

Rows PointTree::children(std::size_t size, std::size_t side) const {
  return levels_[std::countr_zero(size)].split(side * (size + 1), size + 1, 2 * (size + 1));
}

PointTree::PointTree(Engine& engine, Rows points) : engine_(engine), points_(points) {
  const Array one = engine.constant(1);
  for (std::size_t size = 1; size < 2 * points.length; size *= 2) {
    const std::size_t real = nodes(size);
    const std::size_t padded = real == 1 ? 1 : round_up(real, 2);
    const Rows level = levels_.emplace_back(engine.allocate(padded * (size + 1)));
    const Rows constants = level.every(size + 1);
    const Rows tops = level.slice(size).every(size + 1).first(real);
    if (size == 1) {
      engine.negate(tops, points);
    } else {
      engine.convolve({.size = size,
                       .batch = real,
                       .left = {children(size / 2, 0)},
                       .right = {children(size / 2, 1)},
                       .out = {level.split(0, size, size + 1)}});
      // The top coefficient has wrapped round onto the constant term, which is 1.
      engine.subtract(tops, constants, one.repeated(real));
    }
    engine.zero(level.slice(real * (size + 1)));
    engine.assign(constants, one.repeated(padded));
  }
}

Array PointTree::vanishing_polynomial() const {
  return engine_.copy_of(root().reversed(), root().length);
}

Array PointTree::evaluate(Rows f) const {
  return evaluate_reversed(engine_.copy_of(f.reversed(), f.length));
}

Array PointTree::evaluate_reversed(Rows f) const {
  // f(x_i) is term f.length - 1 of the series f / (1 - x_i z). A node of `size` points keeps the
  // `size` terms up to that one of f divided by the node.
  Array terms = engine_.allocate(root_size());
  {
    const Array series = engine_.allocate(f.length);
    divide_series(engine_, series, f, root());
    engine_.assign(terms.reversed(), series.reversed());
  }
  Array next = engine_.allocate(root_size());
  for (std::size_t size = root_size() / 2; size != 0; size /= 2) {
    engine_.convolve({.size = 2 * size,
                      .batch = nodes(2 * size),
                      .rows = 2,
                      .left = {children(size, 1), children(size, 0)},
                      .right = {terms.split(0, 2 * size, 2 * size)},
                      .out = {next.split(0, size, 2 * size), next.split(size, size, 2 * size)},
                      .first = size});
    std::swap(terms, next);
  }
  terms.length = points_.length;
  return terms;
}

Array PointTree::distinct_weights(const Call& call) const {
  Array weights;
  if (equally_spaced(engine_, points_)) {
    weights = equally_spaced_weights(engine_, points_);
  } else {
    const Array derivative = engine_.allocate(points_.length);
    engine_.ramp(derivative, static_cast<std::uint32_t>(points_.length), -1);
    engine_.multiply(derivative, derivative, root());
    weights = evaluate_reversed(derivative);
  }
  if (const std::size_t end = engine_.find_last(weights, true); end != 0) {
    call.refuse_repeated(points_, end - 1);
  }
  return weights;
}

Array PointTree::interpolate(Rows values, Array weights) const {
  // A node keeps the numerator of the sum of (value_i / weight_i) / (1 - x_i z) over its points.
  Array sums = engine_.allocate(root_size());
  Array next = engine_.allocate(root_size());
  engine_.invert(weights, weights);
  engine_.multiply(sums.first(points_.length), values, weights);
  for (std::size_t size = 1; size < root_size(); size *= 2) {
    if (nodes(size) % 2 == 1) engine_.zero(sums.slice(nodes(size) * size, size));
    engine_.convolve({.size = 2 * size,
                      .batch = nodes(2 * size),
                      .inner = 2,
                      .left = {sums.split(0, size, 2 * size), sums.split(size, size, 2 * size)},
                      .right = {children(size, 1), children(size, 0)},
                      .out = {next.split(0, 2 * size, 2 * size)}});
    std::swap(sums, next);
  }
  engine_.assign(weights, sums.first(points_.length).reversed());
  return weights;
}

void erased_evaluate(const Request& request, Input f, Input points, const Output& values) {
  require_at_most(request, "the polynomial's length", f.size, kMaxLength);
  require_at_most(request, "the number of points", points.size, kMaxPoints);
  if (short_evaluate(request, f, points, values)) return;
  const Demand tree = PointTree::demand(points.size);
  const Demand division = product_demand(f.size);
  const Call call(request, {tree.time + division.time, tree.memory + division.memory});
  call.write(values, evaluate_at(call.engine(), call.read(f), call.read(points)));
}

void erased_interpolate(const Request& request, Input points, Input values, const Output& f) {
  require_length(request.name, "the values", values.size, points.size);
  require_at_most(request, "the number of points", points.size, kMaxPoints);
  const Call call(request, PointTree::demand(points.size));
  if (points.size == 0) return;
  const Array nodes = call.read(points);
  const PointTree tree(call.engine(), nodes);
  call.write(f, tree.interpolate(call.read(values), tree.distinct_weights(call)));
}

}  // namespace camelot::detail
