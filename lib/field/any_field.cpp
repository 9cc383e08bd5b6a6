#include "field/any_field.hpp"

#include <algorithm>

#include "field/batch/batch_entries.hpp"

namespace camelot::detail {

AnyField::AnyField(FieldRef field)
    : field_(field), arithmetic_(with_host_arithmetic(field, [](const auto& arithmetic) {
        return decltype(arithmetic_)(arithmetic);
      })) {}

AnyElement AnyField::load(const std::uint32_t* array, std::size_t i) const {
  AnyElement x{};
  std::copy_n(array + i * words(), words(), x.data());
  return x;
}

void AnyField::store(std::uint32_t* array, std::size_t i, const AnyElement& x) const {
  std::copy_n(x.data(), words(), array + i * words());
}

template <class Operation>
AnyElement AnyField::apply(const AnyElement& a, const AnyElement& b, Operation operation) const {
  AnyElement result{};
  const auto run = [&](const auto& field) {
    field.store(result.data(), 0,
                operation(field, field.load(a.data(), 0), field.load(b.data(), 0)));
  };
  std::visit(run, arithmetic_);
  return result;
}

AnyElement AnyField::one() const {
  return apply({}, {}, [](const auto& field, const auto&, const auto&) { return field.one(); });
}

AnyElement AnyField::residue(std::uint64_t value) const {
  if (words() == 1) value %= *field_.prime;
  if (words() == 2) value %= LimbArithmetic::load(field_.prime, 0);
  return {static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32)};
}

AnyElement AnyField::add(const AnyElement& a, const AnyElement& b) const {
  return apply(a, b,
               [](const auto& field, const auto& x, const auto& y) { return field.raw.add(x, y); });
}

AnyElement AnyField::sub(const AnyElement& a, const AnyElement& b) const {
  return apply(a, b,
               [](const auto& field, const auto& x, const auto& y) { return field.raw.sub(x, y); });
}

AnyElement AnyField::mul(const AnyElement& a, const AnyElement& b) const {
  return apply(a, b,
               [](const auto& field, const auto& x, const auto& y) { return times(field, x, y); });
}

AnyElement AnyField::inv(const AnyElement& a) const {
  if (is_zero(a.data())) throw_inverse_of_zero();
  return apply(a, a, [](const auto& field, const auto& x, const auto&) { return field.inv(x); });
}

AnyElement AnyField::pow(const AnyElement& a, const Natural& exponent) const {
  AnyElement power{};
  const auto digits = exponent.words();
  run_batch_range(
      field_,
      {BatchOperation::pow, 1, power.data(), a.data(), a.data(), digits.data(), digits.size()}, 0,
      1);
  return power;
}

unsigned AnyField::two_adicity() const {
  unsigned bit = 1;
  while ((field_.prime[bit / 32] >> bit % 32 & 1) == 0) ++bit;
  return bit;
}

Natural AnyField::order_over(unsigned bits) const {
  Natural quotient = prime() - 1;
  for (; bits != 0; bits -= std::min(bits, 31U)) quotient /= 1U << std::min(bits, 31U);
  return quotient;
}

AnyElement AnyField::root_of_unity(unsigned levels) const {
  // The least non-residue is a prime. By Euler's form of reciprocity, a prime g is a residue
  // exactly if p or -p is an odd square modulo 4g.
  const auto is_residue = [&](std::uint32_t g) {
    const std::uint32_t rest = prime() % (4 * g);
    for (std::uint64_t x = 1; x < 2 * g; x += 2) {
      if (const auto square = x * x % (4 * g); square == rest || square == 4 * g - rest)
        return true;
    }
    return false;
  };
  AnyElement base = add(one(), one());
  for (std::uint32_t g = 2; !is_prime(g) || is_residue(g); ++g) base = add(base, one());
  return pow(base, order_over(levels));
}

// Tonelli and Shanks. Throughout, root^2 = a * error, and the order of `error` is a power of two.
std::optional<AnyElement> AnyField::sqrt(const AnyElement& a) const {
  if (is_zero(a.data())) return a;
  const AnyElement unit = one();
  unsigned levels = two_adicity();
  const AnyElement power = pow(a, order_over(levels + 1));
  AnyElement root = mul(a, power);
  AnyElement error = mul(root, power);
  std::optional<AnyElement> generator;  // Of order 2^levels.
  while (error != unit) {
    unsigned order = 0;
    for (AnyElement x = error; x != unit; x = mul(x, x)) ++order;
    if (order == levels) return std::nullopt;
    AnyElement step = generator ? *generator : root_of_unity(levels);
    for (; levels > order + 1; --levels) step = mul(step, step);
    levels = order;
    generator = mul(step, step);
    root = mul(root, step);
    error = mul(error, *generator);
  }
  const AnyElement other = sub({}, root);
  return value(root) < value(other) ? root : other;
}

bool erased_sqrt(FieldRef field, std::uint32_t* root, const std::uint32_t* a) {
  const AnyField any(field);
  const auto found = any.sqrt(any.load(a));
  if (found) any.store(root, 0, *found);
  return found.has_value();
}

void AnyField::combine(BatchOperation operation, std::uint32_t* out, const std::uint32_t* a,
                       const std::uint32_t* b, std::size_t count) const {
  if (count != 0) run_batch_range(field_, {operation, count, out, a, b}, 0, count);
}

void AnyField::scale(std::uint32_t* out, const std::uint32_t* a, const AnyElement& factor,
                     std::size_t count) const {
  const auto run = [&](const auto& field) {
    run_multiple(field, {out, a, count, false}, field.load(factor.data(), 0));
  };
  std::visit(run, arithmetic_);
}

void AnyField::subtract_multiple(std::uint32_t* out, const std::uint32_t* a,
                                 const std::uint32_t* factor, std::size_t count) const {
  const auto run = [&](const auto& field) {
    run_multiple(field, {out, a, count, true}, field.load(factor, 0));
  };
  std::visit(run, arithmetic_);
}

}  // namespace camelot::detail
