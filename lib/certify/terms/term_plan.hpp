// The leaves of a certificate that are terms: their costs, their device, and their proving.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "camelot/core/forecast.hpp"
#include "certify/terms/term_prover.hpp"

namespace camelot::detail {

struct TermPlan {
  // For so many of the header's parts. Throws DeviceError if a GPU is demanded and is missing.
  [[nodiscard]] Forecast forecast(const check::Header& header, std::size_t parts,
                                  const Context& context) const;
  // It calls `finished` on this thread, in the order given.
  void prove(const check::Verifier& verifier, std::span<const std::uint32_t> parts,
             const Context& context,
             const std::function<void(std::size_t, std::string_view)>& finished) const;

  std::vector<TermCost> costs;  // For each leaf.
};

}  // namespace camelot::detail
