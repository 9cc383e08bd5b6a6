#include "camelot/poly/dynamic_poly.hpp"

#include <ostream>

#include "camelot/poly/gcd.hpp"
#include "camelot/poly/points.hpp"
#include "camelot/poly/roots.hpp"
#include "camelot/poly/series.hpp"
#include "poly/dynamic_calls.hpp"

namespace camelot {

using detail::arithmetic_of;
using detail::BatchOperation;
using detail::common_field;
using detail::data_of;
using detail::dynamic_input;
using detail::dynamic_output;
using detail::dynamic_request;

namespace {

detail::Input input_of(const DynamicPoly& f) { return dynamic_input(f.coefficients()); }

// The vector that call(output) writes.
template <class Call>
DynamicVector result_of(const DynamicField& field, const Call& call) {
  DynamicVector result(field, 0);
  call(dynamic_output(result));
  return result;
}

void combine(const char* call, BatchOperation operation, DynamicVector& a, const DynamicVector& b) {
  const detail::AnyField& field = arithmetic_of(common_field(call, a.field(), b.field()));
  if (b.size() > a.size()) detail::resize(a, b.size());
  field.combine(operation, data_of(a), data_of(a), data_of(b), b.size());
}

void divide(const DynamicPoly& a, const DynamicPoly& b, const detail::Output& quotient,
            const detail::Output& remainder, const Context& context) {
  detail::erased_quorem(dynamic_request("quorem", a.field(), b.field(), context), input_of(a),
                        input_of(b), quotient, remainder);
}

// Of the two rows of value, s and t, the first `wanted` polynomials are found. The rest are zero.
std::pair<DynamicBezout, DynamicBezout> euclid(const char* call, const DynamicPoly& a,
                                               const DynamicPoly& b, std::size_t degree,
                                               std::size_t wanted, const Context& context) {
  std::vector parts(6, DynamicVector(a.field(), 0));
  std::array<detail::RemainderOutput, 2> outputs;
  for (std::size_t i = 0; i < wanted; ++i) outputs[i / 3][i % 3] = dynamic_output(parts[i]);
  detail::erased_half_gcd(dynamic_request(call, a.field(), b.field(), context), input_of(a),
                          input_of(b), degree, outputs);
  const auto take = [&](std::size_t i) { return DynamicPoly(std::move(parts[i])); };
  return {{take(0), take(1), take(2)}, {take(3), take(4), take(5)}};
}

DynamicBezout monic(DynamicBezout row) {
  const DynamicElement scale =
      row.value.is_zero() ? row.value.leading() : row.value.leading().inv();
  for (DynamicPoly* part : {&row.value, &row.s, &row.t}) *part *= scale;
  return row;
}

const std::uint32_t* checked_words(const DynamicField& field,
                                   const std::optional<DynamicElement>& x) {
  if (!x) return nullptr;
  common_field("DynamicNttPlan", field, x->field());
  return data_of(*x);
}

}  // namespace

DynamicPoly::DynamicPoly(DynamicVector coefficients) : coefficients_(std::move(coefficients)) {
  trim();
}

void DynamicPoly::trim() {
  std::size_t size = coefficients_.size();
  while (size != 0 && arithmetic_of(field()).is_zero(data_of(coefficients_), size - 1)) --size;
  detail::resize(coefficients_, size);
}

const DynamicElement DynamicPoly::operator[](std::size_t power) const {
  return power < coefficients_.size() ? coefficients_[power] : DynamicElement(field());
}

void DynamicPoly::set(std::size_t power, const DynamicElement& coefficient) {
  common_field("set", field(), coefficient.field());
  if (power >= coefficients_.size()) {
    if (coefficient.is_zero()) return;
    detail::resize(coefficients_, std::max(power, power + 1));  // power + 1 may wrap round.
  }
  coefficients_.set(power, coefficient);
  trim();
}

DynamicElement DynamicPoly::operator()(const DynamicElement& x) const {
  const detail::AnyField& any = arithmetic_of(common_field("a value", field(), x.field()));
  detail::AnyElement value{};
  for (std::size_t i = coefficients_.size(); i-- > 0;) {
    value = any.add(any.mul(value, detail::DynamicAccess::words(x)),
                    any.load(data_of(coefficients_), i));
  }
  return detail::element_of(field(), value);
}

DynamicPoly DynamicPoly::pow(const Natural& exponent, const Context& context) const {
  return DynamicPoly(result_of(field(), [&](const auto& out) {
    detail::erased_pow(dynamic_request("pow", field(), context), input_of(*this), exponent, out);
  }));
}

DynamicPoly& DynamicPoly::operator+=(const DynamicPoly& other) {
  combine("a sum", BatchOperation::add, coefficients_, other.coefficients_);
  trim();
  return *this;
}

DynamicPoly& DynamicPoly::operator-=(const DynamicPoly& other) {
  combine("a difference", BatchOperation::sub, coefficients_, other.coefficients_);
  trim();
  return *this;
}

DynamicPoly& DynamicPoly::operator*=(const DynamicPoly& other) {
  return *this = multiply(*this, other);
}

DynamicPoly& DynamicPoly::operator/=(const DynamicPoly& divisor) {
  return *this = DynamicPoly(
             result_of(field(), [&](const auto& out) { divide(*this, divisor, out, {}, {}); }));
}

DynamicPoly& DynamicPoly::operator%=(const DynamicPoly& divisor) {
  return *this = DynamicPoly(
             result_of(field(), [&](const auto& out) { divide(*this, divisor, {}, out, {}); }));
}

DynamicPoly& DynamicPoly::operator+=(const DynamicElement& scalar) {
  set(0, (*this)[0] + scalar);
  return *this;
}

DynamicPoly& DynamicPoly::operator*=(const DynamicElement& scalar) {
  arithmetic_of(common_field("a product", field(), scalar.field()))
      .scale(data_of(coefficients_), data_of(coefficients_), detail::DynamicAccess::words(scalar),
             coefficients_.size());
  trim();
  return *this;
}

std::string to_string(const DynamicPoly& f) {
  return detail::polynomial_text(f, f.field()(0), f.field()(1));
}

std::ostream& operator<<(std::ostream& out, const DynamicPoly& f) { return out << to_string(f); }

DynamicPoly derivative(const DynamicPoly& f) {
  if (f.is_zero()) return f;
  const detail::AnyField& field = arithmetic_of(f.field());
  DynamicVector result(f.field(), f.coefficients().size() - 1);
  detail::AnyElement power{};
  for (std::size_t i = 0; i < result.size(); ++i) {
    power = field.add(power, field.one());
    field.store(data_of(result), i, field.mul(field.load(input_of(f).words, i + 1), power));
  }
  return DynamicPoly(std::move(result));
}

DynamicPoly multiply(const DynamicPoly& a, const DynamicPoly& b, const Context& context) {
  return DynamicPoly(result_of(a.field(), [&](const auto& out) {
    detail::erased_multiply(dynamic_request("multiply", a.field(), b.field(), context), input_of(a),
                            input_of(b), out);
  }));
}

DynamicQuotientRemainder quorem(const DynamicPoly& a, const DynamicPoly& b,
                                const Context& context) {
  DynamicVector quotient(a.field(), 0);
  DynamicVector remainder(a.field(), 0);
  divide(a, b, dynamic_output(quotient), dynamic_output(remainder), context);
  return {DynamicPoly(std::move(quotient)), DynamicPoly(std::move(remainder))};
}

DynamicPoly pow_mod(const DynamicPoly& f, const Natural& exponent, const DynamicPoly& modulus,
                    const Context& context) {
  return DynamicPoly(result_of(f.field(), [&](const auto& out) {
    detail::erased_pow_mod(dynamic_request("pow_mod", f.field(), modulus.field(), context),
                           input_of(f), exponent, input_of(modulus), out);
  }));
}

DynamicPoly inverse_series(const DynamicPoly& f, std::size_t terms, const Context& context) {
  return DynamicPoly(result_of(f.field(), [&](const auto& out) {
    detail::erased_inverse_series(dynamic_request("inverse_series", f.field(), context),
                                  input_of(f), terms, out);
  }));
}

DynamicPoly log_series(const DynamicPoly& f, std::size_t terms, const Context& context) {
  return DynamicPoly(result_of(f.field(), [&](const auto& out) {
    detail::erased_log_series(dynamic_request("log_series", f.field(), context), input_of(f), terms,
                              out);
  }));
}

DynamicPoly exp_series(const DynamicPoly& f, std::size_t terms, const Context& context) {
  return DynamicPoly(result_of(f.field(), [&](const auto& out) {
    detail::erased_exp_series(dynamic_request("exp_series", f.field(), context), input_of(f), terms,
                              out);
  }));
}

DynamicVector roots(const DynamicPoly& f, const Context& context) {
  return result_of(f.field(), [&](const auto& out) {
    detail::erased_roots(dynamic_request("roots", f.field(), context), input_of(f), out);
  });
}

DynamicElement resultant(const DynamicPoly& a, const DynamicPoly& b, const Context& context) {
  DynamicElement value(a.field());
  detail::erased_resultant(dynamic_request("resultant", a.field(), b.field(), context), input_of(a),
                           input_of(b), data_of(value));
  return value;
}

DynamicPoly gcd(const DynamicPoly& a, const DynamicPoly& b, const Context& context) {
  return monic(euclid("gcd", a, b, 0, 1, context).first).value;
}

DynamicBezout xgcd(const DynamicPoly& a, const DynamicPoly& b, const Context& context) {
  return monic(euclid("xgcd", a, b, 0, 3, context).first);
}

std::pair<DynamicBezout, DynamicBezout> half_gcd(const DynamicPoly& a, const DynamicPoly& b,
                                                 std::size_t degree, const Context& context) {
  return euclid("half_gcd", a, b, degree, 6, context);
}

DynamicVector evaluate(const DynamicPoly& f, const DynamicVector& points, const Context& context) {
  return result_of(f.field(), [&](const auto& out) {
    detail::erased_evaluate(dynamic_request("evaluate", f.field(), points.field(), context),
                            input_of(f), dynamic_input(points), out);
  });
}

DynamicPoly interpolate(const DynamicVector& points, const DynamicVector& values,
                        const Context& context) {
  return DynamicPoly(result_of(points.field(), [&](const auto& out) {
    detail::erased_interpolate(
        dynamic_request("interpolate", points.field(), values.field(), context),
        dynamic_input(points), dynamic_input(values), out);
  }));
}

DynamicNttPlan::DynamicNttPlan(const DynamicField& field, std::size_t length,
                               const NttOptions<DynamicElement>& options)
    : field_(field),
      plan_(dynamic_request("DynamicNttPlan", field, {}), length, options.order,
            checked_words(field, options.root), checked_words(field, options.coset)) {}

DynamicElement DynamicNttPlan::root() const {
  DynamicElement value(field_);
  plan_.root(data_of(value));
  return value;
}

void DynamicNttPlan::forward(DynamicVector& data, const Context& context) const {
  plan_.run(dynamic_request("forward", field_, data.field(), context), data_of(data), data.size(),
            false);
}

void DynamicNttPlan::inverse(DynamicVector& data, const Context& context) const {
  plan_.run(dynamic_request("inverse", field_, data.field(), context), data_of(data), data.size(),
            true);
}

}  // namespace camelot
