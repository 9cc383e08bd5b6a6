// The stages of one part's proof, on whichever device makes the tables.
#pragma once

#include <cstdint>
#include <string_view>

#include "certify/peel/cost.hpp"
#include "certify/peel/plan.hpp"
#include "certify/peel/stage.hpp"

namespace camelot::detail {

// `work` is measured in the cost's seconds on one core. `tables` may be null for two slots or one.
[[nodiscard]] PeelPart prove_part(const PeelInstance& instance, const PeelCost& cost,
                                  std::string_view header, unsigned primes, std::uint32_t part,
                                  TableMaker* tables, Work& work, const Context& context);

}  // namespace camelot::detail
