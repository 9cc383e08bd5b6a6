// A plain residue v is also the form of v / 2^32, so these are the batch operations on forms, with
// a constant factor before or after.
#include "camelot/field/residues.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "camelot/core/error.hpp"
#include "core/text.hpp"
#include "field/batch/batch_entries.hpp"

namespace camelot {
namespace {

using detail::BatchOperation;
using InResidues = std::span<const std::uint32_t>;
using OutResidues = std::span<std::uint32_t>;

void require_operand(const char* call, Modulus field, InResidues out, InResidues a) {
  if (a.size() != out.size()) {
    throw InvalidArgument(
        detail::text("{}: lengths must match, got {} and {}", call, out.size(), a.size()));
  }
  const std::less<> below;
  if (a.data() != out.data() && below(a.data(), out.data() + out.size()) &&
      below(out.data(), a.data() + a.size())) {
    throw InvalidArgument(detail::text("{}: the output partly overlaps an input", call));
  }
  std::uint32_t unreduced = 0;  // With no early exit, the loop runs on vectors.
  for (const std::uint32_t word : a) unreduced |= word >= field.prime() ? word : 0;
  if (unreduced == 0) return;
  throw InvalidArgument(
      detail::text("{}: {} is not reduced modulo {}", call, std::ranges::max(a), field.prime()));
}

void on_forms(Modulus field, BatchOperation operation, OutResidues out, InResidues a, InResidues b,
              const Natural& exponent = {}) {
  if (out.empty()) return;
  const std::uint32_t prime = field.prime();
  const auto digits = exponent.words();
  detail::run_batch_range(
      {1, &prime},
      {operation, out.size(), out.data(), a.data(), b.data(), digits.data(), digits.size()}, 0,
      out.size());
}

void on_two(const char* call, Modulus field, BatchOperation operation, OutResidues out,
            InResidues a, InResidues b) {
  require_operand(call, field, out, a);
  require_operand(call, field, out, b);
  on_forms(field, operation, out, a, b);
}

// Multiplies by factor / 2^32.
void times_form(Modulus field, OutResidues out, InResidues a, std::uint32_t factor) {
  detail::run_multiple(detail::WordArithmetic(field), {out.data(), a.data(), out.size(), false},
                       factor);
}

std::uint32_t residue_of(Modulus field, const Integer& number) {
  return static_cast<std::uint32_t>(number.modulo(field.prime()).to_uint64());
}

}  // namespace

void batch_add(Modulus field, OutResidues out, InResidues a, InResidues b) {
  on_two("batch_add", field, BatchOperation::add, out, a, b);
}

void batch_add(Modulus field, OutResidues out, InResidues a, const Integer& b) {
  require_operand("batch_add", field, out, a);
  const std::uint32_t term = residue_of(field, b);
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = field.add(a[i], term);
}

void batch_sub(Modulus field, OutResidues out, InResidues a, InResidues b) {
  on_two("batch_sub", field, BatchOperation::sub, out, a, b);
}

void batch_mul(Modulus field, OutResidues out, InResidues a, InResidues b) {
  on_two("batch_mul", field, BatchOperation::mul, out, a, b);
  times_form(field, out, out, field.to_form(field.one()));
}

void batch_mul(Modulus field, OutResidues out, InResidues a, const Integer& b) {
  require_operand("batch_mul", field, out, a);
  times_form(field, out, a, field.to_form(residue_of(field, b)));
}

void batch_pow(Modulus field, OutResidues out, InResidues a, const Natural& exponent) {
  require_operand("batch_pow", field, out, a);
  times_form(field, out, a, field.to_form(field.one()));
  on_forms(field, BatchOperation::pow, out, out, out, exponent);
  times_form(field, out, out, 1);
}

void batch_inv(Modulus field, OutResidues out, InResidues a) {
  require_operand("batch_inv", field, out, a);
  std::vector<std::uint32_t> inverses(a.size());
  on_forms(field, BatchOperation::inv, inverses, a, a);
  times_form(field, out, inverses, field.from_form(1));
}

}  // namespace camelot
