// Fields, polynomials, matrices and codes. Python never changes one, so threads may share them.
#include <cmath>

#include "camelot/code/dynamic_code.hpp"
#include "camelot/poly/dynamic_poly.hpp"
#include "runner.hpp"

namespace camelot::python {
namespace {

using Element = DynamicElement;
using Vector = DynamicVector;
using Polynomial = DynamicPoly;
using Grid = DynamicMatrix;
using Code = DynamicReedSolomon;
using Positions = std::vector<std::size_t>;

// Bounds on the steps of an operation, from its operands: quadratic for sequences, cubic for
// matrices.
double product_steps(const DynamicField& field) {
  return std::pow(field.modulus().words().size(), 2);
}
double steps_of(const Vector& a) { return product_steps(a.field()) * std::pow(a.size(), 2); }
double steps_of(const Polynomial& a) { return steps_of(a.coefficients()); }
double steps_of(const Grid& a) {
  return product_steps(a.field()) * std::pow(std::max(a.rows(), a.cols()), 3);
}
double steps_of(const Code& a) { return product_steps(a.field()) * std::pow(a.length(), 2); }
double steps_of(const Positions&) { return 0; }
double steps_of(const Natural&) { return kUnbounded; }
double steps_of(std::size_t) { return kUnbounded; }

// Binds work(operands..., context) as name(runner, operands...).
template <class... Operands>
void def_call(nb::module_& module, const char* name, auto work) {
  module.def(name, [work](const Runner& runner, const Operands&... operands) {
    return runner((steps_of(operands) + ...),
                  [&](const Context& context) { return work(operands..., context); });
  });
}

template <class T>
nb::class_<T> def_linear(nb::module_& module, const char* name) {
  return nb::class_<T>(module, name)
      .def("add", [](const T& a, const T& b) { return a + b; })
      .def("subtract", [](const T& a, const T& b) { return a - b; })
      .def("scale", [](const T& a, const Element& b) { return a * b; })
      .def("equals", [](const T& a, const T& b) { return a == b; });
}

void bind_field(nb::module_& module) {
  using Words = nb::ndarray<const std::uint64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
  nb::class_<DynamicField>(module, "Field")
      .def(nb::init<Natural>())
      .def("element", [](const DynamicField& field, const Natural& value) { return field(value); })
      .def("from_words",
           [](const DynamicField& field, const Words& words) {
             return Vector(field, std::span(words.data(), words.size()));
           })
      .def("from_integers", [](const DynamicField& field, const std::vector<Natural>& values) {
        return Vector(field, std::span(values));
      });
  def_linear<Element>(module, "Element")
      .def("value", &Element::value)
      .def("inverse", &Element::inv)
      .def("power", &Element::pow)
      .def("sqrt", &Element::sqrt);
  nb::class_<Vector>(module, "Vector")
      .def("words", [](const Vector& a) { return to_array(a.to_uint64(), {a.size()}); })
      .def("integers", &Vector::values);
}

void bind_polynomials(nb::module_& module) {
  using P = Polynomial;
  def_linear<P>(module, "Polynomial")
      .def(nb::init<Vector>())
      .def_prop_ro("degree", &P::degree)
      .def("coefficients", [](const P& f) { return f.coefficients(); })
      .def("coefficient", [](const P& f, std::size_t power) -> Element { return f[power]; })
      .def("at", &P::operator())
      .def("derivative", [](const P& f) { return derivative(f); })
      .def("text", [](const P& f) { return to_string(f); });
  def_call<P, P>(module, "poly_multiply", [](auto&... all) { return multiply(all...); });
  def_call<P, P>(module, "quorem", [](auto&... all) {
    auto [quotient, remainder] = quorem(all...);
    return std::pair(std::move(quotient), std::move(remainder));
  });
  def_call<P, Natural>(module, "poly_power", [](auto& f, auto&... rest) { return f.pow(rest...); });
  def_call<P, Natural, P>(module, "pow_mod", [](auto&... all) { return pow_mod(all...); });
  def_call<P, std::size_t>(module, "inverse_series",
                           [](auto&... all) { return inverse_series(all...); });
  def_call<P, std::size_t>(module, "log_series", [](auto&... all) { return log_series(all...); });
  def_call<P, std::size_t>(module, "exp_series", [](auto&... all) { return exp_series(all...); });
  module.def("roots", [](const Runner& runner, const P& f) {
    return runner(kUnbounded, [&](const Context& context) { return roots(f, context); });
  });
  def_call<P, P>(module, "resultant", [](auto&... all) { return resultant(all...); });
  def_call<P, P>(module, "gcd", [](auto&... all) { return gcd(all...); });
  def_call<P, P>(module, "xgcd", [](auto&... all) {
    auto [value, s, t] = xgcd(all...);
    return std::vector{std::move(value), std::move(s), std::move(t)};
  });
  def_call<P, Vector>(module, "evaluate", [](auto&... all) { return evaluate(all...); });
  def_call<Vector, Vector>(module, "interpolate", [](auto&... all) { return interpolate(all...); });
  module.def("ntt", [](const Runner& runner, Vector data, std::size_t length, bool inverse) {
    return runner(steps_of(data), [&](const Context& context) {
      const DynamicNttPlan plan(data.field(), length);
      inverse ? plan.inverse(data, context) : plan.forward(data, context);
      return std::move(data);
    });
  });
}

void bind_matrices(nb::module_& module) {
  def_linear<Grid>(module, "Matrix")
      .def(nb::init<std::size_t, std::size_t, Vector>())
      .def_prop_ro("shape", [](const Grid& a) { return std::pair(a.rows(), a.cols()); })
      .def("entries", &Grid::entries)
      .def("entry",
           [](const Grid& a, std::size_t row, std::size_t col) -> Element { return a(row, col); })
      .def("transposed", &Grid::transposed);
  module.def("identity", &Grid::identity);
  def_call<Grid, Grid>(module, "matrix_multiply", [](auto&... all) { return multiply(all...); });
  def_call<Grid, Natural>(module, "matrix_power",
                          [](auto& a, auto&... rest) { return a.pow(rest...); });
  def_call<Grid>(module, "characteristic_polynomial",
                 [](auto&... all) { return characteristic_polynomial(all...); });
  def_call<Grid>(module, "rank", [](auto&... all) { return rank(all...); });
  def_call<Grid>(module, "determinant", [](auto&... all) { return determinant(all...); });
  def_call<Grid, Grid>(module, "solve", [](auto&... all) { return solve(all...); });
  def_call<Grid>(module, "inverse", [](auto&... all) { return inverse(all...); });
  def_call<Grid>(module, "kernel", [](auto&... all) { return kernel(all...); });
  def_call<Grid>(module, "echelon_form", [](auto&... all) {
    auto [reduced, pivots] = echelon_form(all...);
    return std::pair(std::move(reduced), std::move(pivots));
  });
}

void bind_codes(nb::module_& module) {
  const auto unlocked = nb::call_guard<Unlocked>();
  nb::class_<Code>(module, "Code")
      .def(nb::init<DynamicField, std::size_t, std::size_t>(), unlocked)
      .def(nb::init<Vector, std::size_t>(), unlocked)
      .def_prop_ro("length", &Code::length)
      .def_prop_ro("message_length", &Code::message_length);
  def_call<Code, Grid>(module, "encode",
                       [](auto& code, auto&... rest) { return code.encode_many(rest...); });
  def_call<Code, Grid, Positions>(module, "decode", [](auto& code, auto&... rest) {
    auto found = code.decode_many(rest...);
    return found ? std::optional(std::pair(std::move(found->message), std::move(found->errors)))
                 : std::nullopt;
  });
}

}  // namespace

void bind_algebra(nb::module_& module) {
  bind_field(module);
  bind_polynomials(module);
  bind_matrices(module);
  bind_codes(module);
}

}  // namespace camelot::python
