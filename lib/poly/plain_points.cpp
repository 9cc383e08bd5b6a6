#include "poly/plain_points.hpp"

#include <algorithm>

#include "camelot/core/error.hpp"
#include "camelot/poly/points.hpp"
#include "core/text.hpp"

namespace camelot::detail {

void require_reduced(std::span<const std::uint32_t> numbers, std::uint32_t prime,
                     const char* what) {
  const auto bad = std::ranges::find_if(numbers, [&](auto number) { return number >= prime; });
  if (bad == numbers.end()) return;
  throw InvalidArgument(text("{} {} is {}, which is not reduced modulo {}", what,
                             bad - numbers.begin(), *bad, prime));
}

Request residue_request(const char* name, const std::uint32_t& prime, const Context& context) {
  const FieldRef field{1, &prime};
  return {name, field, context, false, [field](const std::uint32_t* form) {
            return std::to_string(field.word_modulus().from_form(*form));
          }};
}

std::vector<std::uint32_t> point_forms(Modulus modulus, std::span<const std::uint32_t> points) {
  std::vector<std::uint32_t> forms(points.begin(), points.end());
  for (auto& point : forms) point = modulus.to_form(point);
  return forms;
}

std::vector<std::uint32_t> evaluate_residues(Modulus modulus,
                                             std::span<const std::uint32_t> coefficients,
                                             std::span<const std::uint32_t> points,
                                             const Context& context) {
  const std::uint32_t prime = modulus.prime();
  std::vector<std::uint32_t> values;
  erased_evaluate(residue_request("evaluate", prime, context), input(coefficients),
                  input(point_forms(modulus, points)), output(values));
  return values;
}

std::vector<std::uint32_t> interpolate_residues(Modulus modulus,
                                                std::span<const std::uint32_t> points,
                                                std::span<const std::uint32_t> values,
                                                const Context& context) {
  const std::uint32_t prime = modulus.prime();
  std::vector<std::uint32_t> coefficients;
  erased_interpolate(residue_request("interpolate", prime, context),
                     input(point_forms(modulus, points)), input(values), output(coefficients));
  return coefficients;
}

}  // namespace camelot::detail

namespace camelot {

std::vector<std::uint32_t> evaluate(Modulus field, std::span<const std::uint32_t> coefficients,
                                    std::span<const std::uint32_t> points, const Context& context) {
  detail::require_reduced(coefficients, field.prime(), "evaluate: coefficient");
  detail::require_reduced(points, field.prime(), "evaluate: point");
  return detail::evaluate_residues(field, coefficients, points, context);
}

std::vector<std::uint32_t> interpolate(Modulus field, std::span<const std::uint32_t> points,
                                       std::span<const std::uint32_t> values,
                                       const Context& context) {
  detail::require_reduced(points, field.prime(), "interpolate: point");
  detail::require_reduced(values, field.prime(), "interpolate: value");
  return detail::interpolate_residues(field, points, values, context);
}

}  // namespace camelot
